;;; Flags: conditions that can be tested ahead of the statements which they turn on.

(define +opposite-relations+ '((== /=) (/= ==) (< >=) (>= <) (> <=) (<= >)) "Each comparison with its negation.")

(defun opposite (condition)
  "The condition that is true when CONDITION, which compares no reals, is false."
  (match condition
    (`(not ,inner) (strip-parentheses inner))
    (`(,(and head (or 'and 'or)) . ,operands) (cons (if (eq? head 'and) 'or 'and) (map opposite operands)))
    (`(,relation ,a ,b) :when (assoc relation +opposite-relations+) `(,(lookup relation +opposite-relations+) ,a ,b))
    (_ `(not ,condition))))

(defun ways-to (testable? truth condition)
  "The parts of CONDITION that are TESTABLE?, as conditions each of which gives it the value TRUTH."
  (match condition
    (`(paren ,inner) (ways-to testable? truth inner))
    (`(not ,inner) (ways-to testable? (not truth) inner))
    (`(,(and head (or 'and 'or)) . ,parts) :when (eq? truth (eq? head 'or))
     (append-map (partial ways-to testable? truth) parts))
    (_ (and (testable? condition) (list (if truth condition (opposite condition)))))))

(defun plain-flag? (unit expression)
  "Whether EXPRESSION is a scalar that UNIT can evaluate anywhere, with no effect, overflow or trap."
  (let ((plain? (partial plain-flag? unit)))
    (match expression
      ((or (? integer?) `(literal (,(or 'integer 'logical 'character) ,_) . ,_) `(neg ,(? integer?))) t)
      (`(,(or 'paren 'not 'and 'or 'eqv 'neqv '== '/= '< '<= '> '>=) . ,operands) (every plain? operands))
      (`(intrinsic present (var ,_)) (not (unit-has? unit 'has-entries)))
      (`(intrinsic ,name . ,_) :when (not (intrinsic-available? unit name)) nil)
      (`(intrinsic ,(or 'iand 'ior) . ,operands) (every plain? operands))
      (`(intrinsic btest ,bits ,at) (and (plain? bits) (<= 0 (or (constant-value unit at) -1) 7)))
      (`(intrinsic mod ,dividend ,divisor) (and (plain? dividend) (positive? (or (constant-value unit divisor) 0))))
      ((? designator?) (and (member (type-class (expression-type unit expression)) '(integer logical character))
                            (steady-designator? unit expression)))
      (_ (and (constant-value unit expression) t)))))

(defun steady-designator? (unit designator)
  "Whether DESIGNATOR is one value that is always there, and that all threads see alike."
  (let* ((parts (designator-parts designator)) (variable (find-variable unit (car (first parts)))))
    (and (every (partial fixed-part? unit) parts)
         (if variable
             (and (testable-variable? unit variable) (not (per-thread? unit variable))
                  (member (car (variable-area variable)) '(local common module))
                  (not (intersection '(asynchronous coarray maybe-shared) (variable-attributes variable)))
                  (null? (effects-hazards (collect-effects (lambda () (note-oddities! unit variable))))))
             (eq? (symbol-ref (find-symbol unit (car (first parts))) :class) 'constant)))))

(defun fixed-part? (unit `(,name . ,subscripts))
  "Whether this part of a designator is a scalar, or a constant element within constant bounds."
  (let* ((entry (find-symbol unit name)) (shape (symbol-ref entry :shape)))
    (and entry (not (deferred-symbol? entry)) (not (symbol-has? entry 'assumed-rank))
         (= (length subscripts) (length shape))
         (not (and shape (equal? (symbol-ref entry :storage) '(dummy))))
         (every (lambda (subscript `(bounds ,low ,high))
                  (let ((values (map (partial constant-value unit) (list low subscript high))))
                    (and (every identity values) (apply <= values))))
                subscripts shape))))

(defun flag-value (unit flag)
  "A list of the truth value that FLAG always has in UNIT, or nil."
  (match flag
    (`(literal (logical ,_) ,text ,_) (list (string-prefix? ".t" (string-downcase text))))
    (`(var ,(? symbol? name))
     (let ((entry (find-symbol unit name)))
       (and (eq? (symbol-ref entry :class) 'constant) (flag-value unit (symbol-ref entry :value)))))
    (`(paren ,inner) (flag-value unit inner))
    (`(not ,inner) (when-let (`(,truth) (flag-value unit inner)) (list (not truth))))
    (`(,(and head (or 'and 'or)) . ,parts)
     (let ((values (map (partial flag-value unit) parts)) (deciding (list (eq? head 'or))))
       (cond ((member deciding values) deciding) ((every identity values) (first values)) (else nil))))
    (`(,relation ,a ,b) :when (assoc relation +opposite-relations+)
     (when-let* ((x (constant-value unit a)) (y (constant-value unit b)))
       (list (and (member relation (cond ((< x y) '(< <= /=)) ((> x y) '(> >= /=)) (else '(== <= >=)))) t))))
    (_ nil)))

(defun simplest-flag (unit flag)
  "FLAG without the operands that have no say, and with each negation taken to its operands."
  (let ((simplest (partial simplest-flag unit)))
    (match flag
      (`(paren ,inner) (simplest inner))
      (`(not ,inner) (opposite (simplest inner)))
      (`(,(and head (or 'and 'or)) . ,operands)
       (match (remove (lambda (operand) (equal? (flag-value unit operand) (list (eq? head 'and)))) operands)
         (nil flag)
         (`(,only) (simplest only))
         (_ (cons head (map simplest operands)))))
      (_ flag))))

(defun names-written-in (unit body)
  "The set of the variables that the statements BODY may write."
  (apply set-union empty-set (map (partial written-names unit) body)))
