;;; Analyses are cached per unit. Units are immutable, so a changed unit starts afresh.

(define *analysis-caches* nil "The units analysed last, each as (UNIT MEMO).")

(define *as-read* nil
  "((UNIT MEMO)) for the unit that the phases are working on, as it was read. Its analyses are kept
throughout, since its later versions and its callees ask for them.")

(defparameter *cached-units* 6 "How many versions of units keep their analyses.")

(defun same-program-text? (a b)
  "Whether units A and B differ only in what no analysis reads."
  (every (lambda (key) (eq? (unit-ref a key) (unit-ref b key)))
         '(:body :symbols :declarations :isolated :live-out :context :threadprivate :work-areas)))

(defun analysis-memo (unit)
  "The memo of UNIT's cached analyses, which becomes the first of the caches."
  (let ((latest (car *analysis-caches*)))
    (if (eq? (car latest) unit)
        (cadr latest)
        (let* ((same? (lambda (entry) (same-program-text? (car entry) unit)))
               (known (or (find same? *analysis-caches*) (find same? *as-read*)))
               (memo (if known (cadr known) (make-memo)))
               (others (remove (partial eq? known) *analysis-caches*)))
          (set! *analysis-caches* (cons (list unit memo) (take others *cached-units*)))
          memo))))

(defun switch-to? (unit)
  "Whether the first of the caches was not UNIT's. It is now."
  (and (not (eq? (car (car *analysis-caches*)) unit)) (analysis-memo unit)))

(defmacro defanalysis (name parameters doc . body)
  "Define a function of a unit whose result is kept for that unit.
Further parameters take statements, variables or atoms.

(defanalysis loop-count (unit) \"How many loops UNIT has.\" (length (unit-loops unit)))
(loop-count (read-unit \"examples/kernels.f90\" 'wave)) => 2"
  (let* ((unit (first parameters))
         (known `(,recall *analysis-caches* ,unit ',name ,@(rest parameters))))
    `(defun ,name ,parameters ,doc
       (car (or ,known
                (and (switch-to? ,unit) ,known)
                (,memo-set! (cadr (car *analysis-caches*)) (progn ,@body) ',name ,@(rest parameters)))))))

(defun forget-analyses! ()
  "Drop every cached analysis, as is needed after one has been redefined."
  (set! *as-read* nil)
  (set! *analysis-caches* nil))

(defmacro apart-from-caches (&rest body)
  "Evaluate BODY, whose passing versions of units are not to push others out of the caches."
  `(parameterize ((*analysis-caches* *analysis-caches*)) ,@body))

(defun unit-as-read (program index)
  "The unit INDEX of PROGRAM as it was read; with its analyses, if the phases are working on it."
  (let ((unit (car (car *as-read*))))
    (if (and unit (eq? (unit-ref unit :index) index) (eq? (unit-program unit) program))
        unit
        (program-unit program index))))

(define *recent-facts* (make-table) "The facts that this thread used last, so that they are not decoded again.")
(define +most-recent-facts+ 1000 "With more than this they are all dropped.")

(defun recent-fact (key compute)
  "The value under KEY, if this thread has had it lately; else that of calling COMPUTE."
  (when (> (table-count *recent-facts*) +most-recent-facts+)
    (set! *recent-facts* (make-table)))
  (table-ensure! *recent-facts* key compute))

(defun program-fact (program key compute)
  "The value under KEY in PROGRAM's dictionary; the first to ask calls COMPUTE.
Another unit's analyses are kept apart, so that they do not push out the caller's."
  (recent-fact (list program key)
               (lambda ()
                 (let ((known (dictionary-ref program key 'absent)))
                   (if (eq? known 'absent)
                       (let ((value (parameterize ((*analysis-caches* nil)) (compute))))
                         (dictionary-put! program key value)
                         value)
                       known)))))

(defun outline-of (program index)
  "The `program-outline` of the unit INDEX of PROGRAM."
  (recent-fact (list program index) (lambda () (program-outline program index))))
