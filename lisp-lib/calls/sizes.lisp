;;; The size that all callers give an assumed-size array.

(defun callers-in-sight? (unit variable)
  "Whether VARIABLE is a dummy of UNIT, and all that is passed for it can be seen."
  (and (own-dummy? variable) (not (unit-ref unit :isolated)) (closed-program? (unit-program unit))
       (not (getf (unit-outline unit) :escapes)) (not (getf (unit-outline unit) :recursive))
       (not (unit-has? unit 'has-entries))))

(defun callers-extent (unit variable)
  "The last extent of the assumed-size dummy VARIABLE of UNIT, if every call that can run passes that same one."
  (when-let* ((known? (callers-in-sight? unit variable))
              (`((,type ,count)) (unique (map (lambda (`(,sizes)) (lookup (variable-name variable) sizes))
                                              (caller-facts unit 'argument-sizes argument-sizes))))
              (stride (or (element-stride unit (variable-name variable) (1- (variable-rank variable)))
                          (given-stride unit variable))))
    (and (equal? type (variable-type variable)) (< 0 stride count) (zero? (mod count stride)) (quotient count stride))))

(defun given-stride (unit variable)
  "The elements in all dimensions of the dummy VARIABLE but its last, if all callers of UNIT give the same extents."
  (let ((extents (map (lambda (`(bounds ,low ,high))
                        (match (likely-range unit (entry-context unit) (plus (minus high low) 1))
                          (`(,(? integer? only) ,only) (and (positive? only) only))
                          (_ nil)))
                      (butlast (variable-shape variable)))))
    (and (every identity extents) (product extents))))

(defun argument-sizes (unit)
  "(CALLEE ((DUMMY (TYPE ELEMENTS))...)) for each call in UNIT. A call that is not plain to see has no sizes."
  (facts-of-calls unit (lambda (statement name callee arguments)
                         (map (lambda (`(,dummy ,actual)) (list dummy (passed-size unit actual)))
                              (unshared-bindings unit name callee arguments)))))

(defun unshared-bindings (unit name callee arguments)
  "The `call-bindings` of the whole variables of which no part may be written through a pointer or as another
argument. Where one is, as in `call s(w, w(n))`, the dummy does not have all of the variable to itself."
  (let* ((bindings (call-bindings unit name callee arguments))
         (variable (lambda (`(,_ ,actual)) (and (designator? actual) (find-variable unit (designator-name actual))))))
    (filter (lambda (binding)
              (when-let (whole (and (matches? (second binding) `(var ,_)) (variable binding)))
                (let ((others (filter (lambda (other) (may-lie-in? unit (variable other) whole))
                                      (without binding bindings))))
                  (not (or (variable-has? whole 'target)
                           (and others (may-write-actual? unit name arguments (map second others))))))))
            bindings)))

(defun may-lie-in? (unit variable whole)
  "Whether VARIABLE, which may be nil, may be the variable WHOLE or a part of it."
  (and variable
       (or (equal? variable whole) (may-alias? unit variable whole) (eq? (car (variable-area variable)) 'construct)
           (and (global-variable? whole) (variable-has? variable 'dummy) (variable-shape variable)))))

(defun passed-size (unit actual)
  "(TYPE ELEMENTS) if ACTUAL is a whole array of constant size; else nil."
  (when-let* ((`(var ,name) actual)
              (variable (find-variable unit name))
              (bytes (and (variable-shape variable) (not (assumed-size? variable)) (variable-bytes variable)))
              (size (type-bytes (variable-type variable))))
    (list (variable-type variable) (quotient bytes size))))
