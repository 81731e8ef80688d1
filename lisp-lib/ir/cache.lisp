;;; Analyses are cached per unit. Units are immutable, so a changed unit starts afresh.

(define *analysis-caches* nil "The units analysed last, each with its table of results.")

(defparameter *cached-units* 6 "How many versions of units keep their analyses.")

(defun same-program-text? (a b)
  "Whether units A and B differ only in what no analysis reads."
  (every (lambda (key) (eq? (unit-ref a key) (unit-ref b key)))
         '(:body :symbols :declarations :isolated :live-out :context :threadprivate :work-areas)))

(defun analysis-table (unit)
  "The table of UNIT's cached analyses."
  (let ((latest (car *analysis-caches*)))
    (if (eq? (car latest) unit)
        (cadr latest)
        (let* ((known (find (lambda (entry) (same-program-text? (car entry) unit))
                            *analysis-caches*))
               (table (if known (cadr known) (make-table)))
               (others (remove (lambda (entry) (eq? entry known)) *analysis-caches*)))
          (set! *analysis-caches* (cons (list unit table) (take others *cached-units*)))
          table))))

(defun cache-key (argument)
  "A statement stands for itself by its id, and a variable by its name."
  (cond ((pair? argument) (second argument))
        ((variable? argument) (variable-name argument))
        (else argument)))

(defmacro defanalysis (name parameters doc . body)
  "Define a function of a unit whose result is kept for that unit.
Further parameters take statements, variables or atoms.

(defanalysis loop-count (unit) \"How many loops UNIT has.\" (length (unit-loops unit)))
(loop-count (read-unit \"examples/kernels.f90\" 'wave)) => 2"
  `(defun ,name ,parameters ,doc
     (table-ensure! (analysis-table ,(first parameters))
                    ,(if (rest parameters)
                         `(list ',name ,@(map (lambda (p) `(cache-key ,p)) (rest parameters)))
                         `',name)
                    (lambda () ,@body))))

(defun forget-analyses! ()
  "Drop every cached analysis, as is needed after one has been redefined."
  (set! *analysis-caches* nil))

(define *recent-facts* (make-table) "The facts that this thread used last, so that they are not decoded again.")
(define +most-recent-facts+ 400 "With more than this they are all dropped.")

(defun program-fact (program key compute)
  "The value under KEY in PROGRAM's dictionary; the first to ask calls COMPUTE.
Another unit's analyses are kept apart, so that they do not push out the caller's."
  (when (> (table-count *recent-facts*) +most-recent-facts+)
    (set! *recent-facts* (make-table)))
  (table-ensure! *recent-facts* (list program key)
                 (lambda ()
                   (let ((known (dictionary-ref program key 'absent)))
                     (if (eq? known 'absent)
                         (let ((value (parameterize ((*analysis-caches* nil)) (compute))))
                           (dictionary-put! program key value)
                           value)
                         known)))))
