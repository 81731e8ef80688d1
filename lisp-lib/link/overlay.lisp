;;; Overlays. The large work arrays of a routine are its section. A routine's window is one more than
;;; the highest among the routines that can be active below it on the stack, so the sections of one
;;; window are never in use together, and share a COMMON block.

(define +least-overlaid+ 16384 "A local array of fewer bytes stays where it is.")

(defun overlay-section (unit)
  "The local arrays of UNIT that can share a window, those with the largest elements first."
  (and (member (unit-kind unit) '(subroutine function))
       (not (intersection '(has-entries has-contains) (unit-ref unit :attributes)))
       (not (getf (unit-outline unit) :library))
       (can-save-locals? unit)
       (sort-by (lambda (array) (- (type-bytes (variable-type array))))
                (filter (lambda (array)
                          (and (>= (or (variable-bytes array) 0) +least-overlaid+)
                               (type-bytes (variable-type array)) (savable? array) (not (block-local? array))
                               (not (intersection '(equivalenced target bind-c volatile) (variable-attributes array)))))
                        (stack-locals unit)))))

(defun overlay-windows (units)
  "(WINDOW (UNIT ARRAY...)...) for each window of the program UNITS, from 1 up. A routine that is passed
as an argument can be called from anywhere, so it and its callees stay in the root."
  (let* ((program (unit-program (first units)))
         (outline (partial program-outline program))
         (unplaced (all-callees program
                                (filter (lambda (index) (getf (outline index) :escapes)) (range (length units)))))
         (sections (filter rest
                           (map (lambda (unit) (cons unit (and (not (member (unit-ref unit :index) unplaced))
                                                               (overlay-section unit))))
                                units)))
         (overlaid (map (lambda (section) (unit-ref (first section) :index)) sections))
         (depths (make-table)))
    (labels ((depth (index)
               (let ((group (getf (outline index) :component)))
                 (table-ensure! depths index
                                (lambda () (+ (if (member index overlaid) 1 0)
                                              (apply max 0
                                                     (map depth
                                                          (difference (append-map (lambda (each)
                                                                                    (getf (outline each) :callers))
                                                                                  group)
                                                                      group)))))))))
      (sort-by first (group-by (lambda (section) (depth (unit-ref (first section) :index))) sections)))))

(defun section-bytes (`(,_ . ,arrays))
  "The size of a section."
  (sum (map variable-bytes arrays)))

(defun window-bytes (`(,_ . ,sections))
  "The size of a window: that of its largest section, in whole units of 32 bytes."
  (* 32 (ceiling-div (apply max (map section-bytes sections)) 32)))

(defun in-window (window section)
  "The unit of SECTION with its arrays in the COMMON block of WINDOW, padded to the size of that."
  (let* ((`(,unit . ,arrays) section)
         (gap (- (window-bytes window) (section-bytes section)))
         (padding (fresh-name unit 'window_padding))
         (declare (partial new-statement 'declaration)))
    (unit-with unit :declarations
               `(,@(unit-ref unit :declarations)
                 ,(new-note 'overlay "shared with routines that are never active together with this one")
                 ,@(and (positive? gap) (list (declare 'integer (format "integer(1) ~a(~a)" padding gap))))
                 ,(declare 'common (format "common /telaio_window_~a/ ~a" (first window)
                                           (join (append (map variable-name arrays)
                                                         (and (positive? gap) (list padding)))
                                                 ", ")))))))

(defun with-overlays (units)
  "Print the windows of the program UNITS, and return it with the sections of each sharing storage."
  (let* ((windows (overlay-windows units))
         (shared (filter cddr windows))
         (sections (append-map rest windows)))
    (print-section "Overlays"
                   `(,(str "root: " (join (map unit-name (remove (lambda (unit) (assoc unit sections)) units)) ", "))
                     ,@(append-map (lambda (window)
                                     (cons (format "window ~a: ~a" (first window) (size-text (window-bytes window)))
                                           (map (lambda (section)
                                                  (format "  ~a ~a  ~a" (padded (unit-name (first section)) 21)
                                                          (size-text (section-bytes section))
                                                          (join (map variable-name (rest section)) ", ")))
                                                (rest window))))
                                   windows)
                     ,(format "work arrays: ~a apart, ~a overlaid" (size-text (sum (map section-bytes sections)))
                              (size-text (sum (map window-bytes windows))))))
    (map (lambda (unit)
           (or (any (lambda (window) (when-let (section (assoc unit (rest window))) (in-window window section)))
                    shared)
               unit))
         units)))
