;;; Parameters of the cost model that hold for one nest, as a recipe sets them.

(defparameter *nest-settings* nil "((UNIT-KEY PATH) (INDICES SETTING...)) for each nest that `tune-nest` was given.")

(defparameter *threading* t "Whether loops may be threaded.")
(defparameter *restructuring* t "Whether nests may be restructured.")
(defparameter *schedule* nil
  "The OpenMP schedule of threaded loops, `static` or `dynamic`; nil for the cost model's choice.")
(defparameter *order* nil "The indices of a perfect nest in the order to try first, or nil.")
(defparameter *vector-loop* nil "The index of the loop to make innermost, or nil for the cost model's choice.")

(defun tune-nest (unit path indices &rest settings)
  "Have the phases use SETTINGS for the outermost loop number PATH of the unit whose key is UNIT. INDICES
are those of all its loops; if they are not, the source has changed, and that is an error. The keys are
:strip, :depth-tile, :outer-tile, :jam, :outer-jam, :time-block, :band-rows, :order, :lanes, :schedule,
:threading and :restructuring. Legality is checked as ever.

(tune-nest 'no-such-unit 1 '(i j) :strip 64) => no-such-unit"
  (apply call-with-settings (constantly nil) settings)
  (set! *nest-settings* (with-entry *nest-settings* (list unit path) (cons indices settings)))
  unit)

(defun call-with-settings (work &key (strip *strip*) (depth-tile *depth-tile*) (outer-tile *outer-tile*) (jam *jam*)
                                (outer-jam *outer-jam*) (time-block *time-block*) (band-rows *band-rows*)
                                (order *order*)
                                (lanes *vector-loop*) (schedule *schedule*) (threading *threading*)
                                (restructuring *restructuring*))
  "Call WORK with these parameters."
  (parameterize ((*strip* strip) (*depth-tile* depth-tile) (*outer-tile* outer-tile) (*jam* jam) (*outer-jam* outer-jam)
                 (*time-block* time-block) (*band-rows* band-rows) (*order* order) (*vector-loop* lanes)
                 (*schedule* schedule) (*threading* threading) (*restructuring* restructuring))
    (work)))

(defanalysis settings-by-source (unit)
  "(IDS SETTING...) for each tuned nest of UNIT, with the set of the ids of its statements as they were read."
  (and (any (lambda (key) (eq? (first key) (unit-key unit))) (map first *nest-settings*))
       (let ((original (program-unit (unit-program unit) (unit-ref unit :index))))
         (filter identity
                 (map-indexed (lambda (k loop)
                                (when-let (`(,indices . ,settings)
                                           (lookup (list (unit-key unit) (1+ k)) *nest-settings*))
                                  (and (equal? indices (map loop-index (nest-loops loop)))
                                       (cons (list->set (map statement-id (all-statements (list loop)))) settings))))
                              (outer-loops (unit-body original)))))))

(defun nest-settings (unit loop)
  "The settings of the nest that LOOP comes from."
  (cdr (find (lambda (entry) (set-member? (first entry) (source-id (statement-id loop)))) (settings-by-source unit))))

(defun with-nest-settings (unit loop work)
  "Call WORK with the `nest-settings` of LOOP."
  (apply call-with-settings work (nest-settings unit loop)))

(defun check-recipe (program)
  "Signal an error if a nest that `tune-nest` names is not in PROGRAM as it was."
  (dolist (`((,key ,path) (,indices . ,_)) *nest-settings*)
    (unless (any (lambda (index)
                   (and (eq? (getf (program-outline program index) :key) key)
                        (when-let (loop (nth (1- path) (outer-loops (unit-body (program-unit program index)))))
                          (equal? indices (map loop-index (nest-loops loop))))))
                 (range (program-size program)))
      (error "the recipe no longer fits the source: nest ~a of ~a is not loops over ~a; run telaio tune again"
             path key (join indices ", ")))))
