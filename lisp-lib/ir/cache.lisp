;;; Analyses are cached per unit. Units are immutable, so a changed unit starts afresh. A result also
;;; holds only while the parameters that it read, and the definitions, are as they were.

(define *as-read* nil
  "The unit that the phases are working on, as it was read. Its analyses are kept throughout, since
its later versions and its callees ask for them.")

(define *cached-units* 6 "How many earlier versions of units keep their analyses.")

(define +history-keys+ '(:actions :switches :zone :steps)
  "The keys of a unit that only record what was done to it. No analysis may read them.")

(define +body-keys+ '(:body :nest :proofs :vector-loops :rewritten :apart :respelled)
  "The keys of a unit that hold or describe its body. No analysis with the scope `statement` may read them.")

(defmacro defanalysis (name parameters doc . body)
  "Define a function of a unit whose result is kept for that unit, for further arguments that are
equal?, and for as long as the parameters that it read have the same values.
BODY may start with a wider scope, if the result depends on less:
  :scope statement   only on the further arguments and the declarations of the names in them
  :scope tree        only on the further arguments

(defanalysis loop-count (unit) \"How many loops UNIT has.\" (length (unit-loops unit)))
(loop-count (read-unit \"examples/kernels.f90\" 'wave)) => 2"
  (let ((`(,scope . ,body) (if (eq? (first body) :scope) (rest body) (cons 'unit body))))
    `(define ,name ((internal make-analysis) ',scope (lambda ,parameters ,@body)) ,doc)))

(defun call-with-unit-as-read (unit work)
  "Call WORK on its own, so that what this thread did before makes no difference. UNIT may be nil."
  (parameterize ((*as-read* unit))
    (call-keeping-analyses unit work)))

(defmacro with-fresh-caches (&rest body)
  "Evaluate BODY without the analyses made so far, and forget those that it makes."
  `((internal call-with-fresh-caches) (lambda () ,@body)))

(defmacro apart-from-caches (&rest body)
  "Evaluate BODY, whose passing versions of units are not to push others out of the caches."
  `((internal call-apart-from-caches) (lambda () ,@body)))

(defun unit-as-read (program index)
  "The view of the unit INDEX of PROGRAM as it was read; with its analyses, if the phases are working on it."
  (if (and *as-read* (eq? (unit-ref *as-read* :index) index) (eq? (unit-program *as-read*) program))
      *as-read*
      (viewed (program-lean-unit program index))))

(defun program-fact (program key compute)
  "The value under KEY for PROGRAM, which all threads share; the first to ask calls COMPUTE.
Another unit's analyses are kept apart, so that they do not push out the caller's."
  (recent-fact (lambda (program key) (shared-fact program key compute)) program key))

(defun shared-fact (program key compute)
  "As `program-fact`, from PROGRAM's dictionary. That has an entry for each setting of what COMPUTE reads."
  (let next ((variant 0))
    (let ((place (list key (definitions-stamp) variant)))
      (match (dictionary-ref program place)
        (`(,value ,settings) (if (settings-hold? settings) value (next (1+ variant))))
        (nil (let ((entry (call-noting-settings (lambda () (call-with-fresh-caches compute)))))
               (when (rest entry) (dictionary-put! program place entry))
               (first entry)))))))

(defun outline-of (program index)
  "The `dispatching-outline` of the unit INDEX of PROGRAM."
  (recent-fact dispatching-outline program index))

(defun callee-fact (program index key compute)
  "The `program-fact` under KEY and INDEX that COMPUTE gives for that unit, with nothing assumed of its callers."
  (program-fact program (cons index key)
                (lambda ()
                  (call-visiting (list program index) (lambda () (callee-unit program index)) compute))))

(defhook quiet-unit (unit)
  "The procedure UNIT without the branches that its flags turn on.")

(defun quiet-index (index)
  "The index by which `callee-fact` and `outline-of` know the `quiet-unit` of the unit INDEX."
  (- -1 index))

(defun written-index (index)
  "The unit that INDEX, which may be a `quiet-index`, stands for in the source."
  (if (negative? index) (quiet-index index) index))

(defun callee-unit (program index)
  "The unit INDEX of PROGRAM, which may be a `quiet-index`, with nothing assumed of its callers."
  (let ((unit (without-callers (program-lean-unit program (written-index index)))))
    (if (negative? index) (quiet-unit unit) unit)))
