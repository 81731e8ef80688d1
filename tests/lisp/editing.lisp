;;; telaio run tests/lisp/editing.lisp COUNT SEED IN OUT
;;; Writes to OUT the program IN after COUNT random renamings, outlinings and added arguments, none of which may change
;;; what it prints. Each is printed, with its refusal if it has one; any other error stops the script.

(load "tests/lisp/support.lisp")

(define *serial* 0)

(defun new-name ()
  "A name that no program has, with any first letter and at times long enough to overflow a line."
  (str (pick "a" "k" "q" "n") (pick "x" "x" "_long_enough_to_break_a_line_") (inc! *serial*) "z"))

(defun some (items) "One of ITEMS, or nil." (and items (apply pick items)))

(defun procedures (units)
  "The subroutines and functions among UNITS."
  (filter (lambda (unit) (member (unit-kind unit) '(subroutine function))) units))

(defun renamed-variable (units)
  (when-let* ((unit (some units))
              (entry (some (filter (lambda (entry)
                                     (member (symbol-ref entry :class) '(variable constant statement-function)))
                                   (unit-symbols unit)))))
    (reread (rename-variable unit (first (split (str (second entry)) "@")) (new-name)))))

(defun renamed-procedure (units)
  (when-let (unit (some (procedures units))) (rename-procedure units unit (new-name))))

(defun outlined-loop (units)
  (when-let (unit (some (filter unit-loops units))) (outline-loop units unit (some (unit-loops unit)) (new-name))))

(defun outlined-statements (units)
  (when-let* ((unit (some (filter unit-body units)))
              (block (some (filter pair? (cons (unit-body unit) (append-map statement-blocks (unit-statements unit))))))
              (run (take (drop block (below (length block))) (between 1 4))))
    (outline-statements units unit (statement-line unit (first run)) (statement-line unit (last run)) (new-name))))

(defun added-argument (units)
  "The value is passed down from a caller of a caller, if there is one. Half the time it is then taken away again."
  (when-let (unit (some (procedures units)))
    (let* ((name (new-name))
           (chain (cons unit (filter (lambda (other) (and (find-symbol other (unit-name unit)) (zero? (below 2))))
                                     (procedures units))))
           (added (add-argument units chain (str "integer, intent(in) :: " name) :value "7")))
      (if (zero? (below 4)) (remove-argument added chain name) added))))

(let ((units (fortran_front_end (third *arguments*))))
  (dotimes (_ *count*)
    (let ((step (pick 'renamed-variable 'renamed-variable 'renamed-procedure 'outlined-loop 'outlined-statements
                      'added-argument)))
      (try (when-let (changed ((eval step) units))
             (set! units changed)
             (println "done " step))
           (catch refusal
             (unless (string-contains? (error-message refusal) ": cannot ") (error "~a" (error-report refusal)))
             (println "refused " step " " (error-message refusal))))))
  (export-fortran units (fourth *arguments*)))
