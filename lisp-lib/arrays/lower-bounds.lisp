;;; The lower bounds that assignments and ALLOCATE give to allocatable arrays.

(defun private-array? (unit designator)
  "Whether DESIGNATOR is the bare name of a local variable that nothing but UNIT's own statements can reach."
  (when-let (variable (match designator (`(var ,name) (find-variable unit name)) (_ nil)))
    (and (unaliased? unit variable) (eq? (car (variable-area variable)) 'local)
         (not (global-variable? variable)) (not (variable-has? variable 'dummy)) (not (variable-whole variable))
         (not (intersection '(captured in-namelist in-statement-function volatile asynchronous coarray threadprivate)
                            (variable-attributes variable)))
         (or (not (variable-has? variable 'saved)) (eq? (unit-kind unit) 'program)))))

(defun bounds-source (unit value)
  "The operand whose bounds some compiler may give to a variable that is assigned VALUE, or nil if they are 1. It is a
whole array or a function's result, alone or under a sign or a conversion."
  (match value
    ((or `(var ,_) `(component ,_ ,_)) (and (not (scalar-expression? unit value)) value))
    (`(function ,name . ,_) (and (not (elemental-procedure? unit name)) (not (scalar-expression? unit value))
                                (not (results-start-at-one? unit name)) value))
    (`(,(or 'bound-function 'defined-operation) . ,_) value)
    ((or `(,(or 'paren 'pos) ,inner) `(keyword ,_ ,inner)
         `(intrinsic ,(or 'real 'dble 'int 'cmplx 'logical 'float 'sngl 'transpose) ,inner . ,_))
     (bounds-source unit inner))
    (_ nil)))

(defun results-start-at-one? (unit name)
  "Whether all that a call of the function NAME may run declares its result with lower bounds of 1."
  (when-let (targets (symbol-ref (find-symbol unit name) :targets))
    (every (lambda (`(target ,_ . ,fields))
             (when-let (shape (symbol-ref (getf fields :result) :shape))
               (every (lambda (bounds) (eq? (second bounds) 1)) shape)))
           targets)))

(defanalysis reshaping-statements (unit)
  "A table from the name of each variable to the statements of UNIT that may give it other bounds."
  (let ((table (make-table)))
    (dolist (statement (running-statements (unit-body unit)))
      (dolist (variable (statement-shapes unit statement 'write))
        (table-push! table (variable-name variable) statement)))
    table))

(defanalysis always-from-one? (unit array)
  "Whether the lower bounds of the designator ARRAY are 1 whenever it is there."
  (bounds-of-one? unit nil array))

(defun bounds-of-one? (unit assumed array)
  "As `always-from-one?`, given that it is true of the arrays ASSUMED."
  (match array
    (_ :when (member array assumed) t)
    (`(var ,name)
     (let ((entry (find-symbol unit name)))
       (if (deferred-symbol? entry)
           (and (private-array? unit array) (< (length assumed) +longest-copy-chain+)
                (every (partial allocates-from-one? unit (cons array assumed) name)
                       (table-ref (reshaping-statements unit) name)))
           (and (symbol-ref entry :shape) (not (symbol-has? entry 'assumed-rank))
                (every (lambda (`(bounds ,lower ,_))
                         (if lower (eq? lower 1) (equal? (symbol-ref entry :storage) '(dummy))))
                       (symbol-ref entry :shape))))))
    (_ nil)))

(define +longest-copy-chain+ 3 "Bounds are followed through no more arrays than this.")

(defun allocates-from-one? (unit assumed name statement)
  "Whether the lower bounds that STATEMENT may give the array NAME are 1, if those of the arrays ASSUMED are."
  (let ((from-one? (lambda (value)
                     (if-let (source (bounds-source unit value)) (bounds-of-one? unit assumed source) t))))
    (and (not (any (lambda (call) (mentions? call name))
                   (remove (lambda (`(,callee . ,_)) (takes-only-values? unit callee)) (calls-in statement))))
         (match statement
           (`(allocation ,_ deallocate . ,_) t)
           (`(allocation ,_ allocate ,options . ,objects)
            (every (match-lambda
                    (`(element ,(? (partial eq? name)) . ,bounds)
                     (not (any (lambda (bound) (matches? bound `(range . ,_))) bounds)))
                    (`(var ,(? (partial eq? name)))
                     (every (lambda (`(keyword ,key ,value)) (or (not (member key '(source mold))) (from-one? value)))
                            options))
                    (_ t))
                   objects))
           (`(assign ,_ (var ,(? (partial eq? name))) ,value) (from-one? value))
           (_ nil)))))
