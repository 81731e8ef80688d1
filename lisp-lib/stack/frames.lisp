;;; The stack that a call takes under -fopenmp, which puts every local of constant size there.

(defparameter *stack-budget* 1000000 "The bytes that private copies, or the local arrays of callees, may take.")
(defparameter *main-stack* 8000000
  "The bytes of the main thread's stack. Raise it for a program that is run with a higher `ulimit -s`.

*main-stack* => 8000000")

(define +unknown-bytes+ 1000000000 "What a variable of a constant size that is not known is taken to need.")

(defun constant-size? (unit variable)
  "Whether the size of the local VARIABLE is fixed when UNIT is compiled."
  (let* ((entry (find-symbol unit (variable-name variable)))
         (sizes (list (symbol-ref entry :shape) (symbol-ref entry :value))))
    (and (not (deferred-shape? variable))
         (or (variable-bytes variable)
             (and (eq? (unit-kind unit) 'program) (not (block-local? variable)))
             (not (or (calls-procedure? sizes) (any (partial find-variable unit) (mentioned-names sizes))))))))

(defun element-size (unit variable)
  "The most bytes that one element of VARIABLE takes, or nil if that is not known."
  (or (element-bytes unit (find-symbol unit (variable-name variable)))
      (and (member (type-class (variable-type variable)) '(integer real complex logical)) +largest-number+)))

(defun known-bytes (unit variable)
  "The most that VARIABLE takes, if its declaration tells."
  (or (variable-bytes variable)
      (when-let* ((size (element-size unit variable))
                  (count (element-count (map (partial constant-extent unit) (variable-shape variable)))))
        (round (min 1e15 (* size count))))))

(defun local-bytes (unit variable)
  "The stack that the local VARIABLE of constant size takes. What is not known counts as large."
  (or (known-bytes unit variable) +unknown-bytes+))

(defanalysis stack-locals (unit)
  "The local arrays, structures and strings that -fopenmp puts on the stack."
  (filter (lambda (variable)
            (and (eq? (car (variable-area variable)) 'local) (not (plain-scalar? variable))
                 (not (variable-whole variable)) (not (variable-has? variable 'dummy))
                 (not (outlives-call? unit variable)) (constant-size? unit variable)))
          (unit-variables unit)))

(defun locals-bytes (unit variables)
  "The stack that the local VARIABLES of UNIT take."
  (sum (map (partial local-bytes unit) variables)))

(defun frame-bytes (unit)
  "The stack that the locals and the temporaries of UNIT take, if none is saved."
  (+ (locals-bytes unit (stack-locals unit)) (round (temporary-bytes unit (unit-statements unit)))))

(defun deepest-stack (program index kind frame)
  "The most stack that a call of the unit INDEX of PROGRAM takes, when (FRAME UNIT) is what a unit itself does.
It is remembered under KIND. Each member of a recursive group counts once."
  (let ((group (getf (outline-of program index) :component)))
    (program-fact program (list kind (first group))
                  (lambda ()
                    (+ (sum (map (lambda (member) (callee-fact program member (list kind) frame)) group))
                       (apply max 0 (map (lambda (callee) (deepest-stack program callee kind frame))
                                         (group-callees program group))))))))

(defun procedure-stack (program index)
  "The most stack that a call of the unit INDEX of PROGRAM takes, with its callees, if nothing is saved."
  (deepest-stack program index 'stack frame-bytes))

(defun known-stack (program index)
  "As `procedure-stack`, for the local arrays and structures whose size is known."
  (deepest-stack program index 'known-stack
                 (lambda (unit) (sum (filter-map (partial known-bytes unit) (stack-locals unit))))))
