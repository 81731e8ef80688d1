;;; Types, ranks and constant values of expressions.

(define +default-integer+ '(integer 4) "The type of an integer literal.")

(defun symbol-type (unit name)
  "The type of NAME in UNIT, or nil."
  (symbol-ref (find-symbol unit name) :type))

(defun wider-type (a b)
  "The type of an arithmetic operation on types A and B, or nil if either is unknown."
  (match (list a b)
    (`((,class ,m) (,class ,n)) (list class (and (integer? m) (integer? n) (max m n))))
    (`((integer ,_) (,(or 'real 'complex) ,_)) b)
    (`((,(or 'real 'complex) ,_) (integer ,_)) a)
    (`((,(or 'real 'complex) ,m) (,(or 'real 'complex) ,n)) (list 'complex (and m n (max m n))))
    (_ nil)))

(defun logical-like (type)
  "The logical type with the kind of TYPE, which is nil if TYPE is not known to be logical."
  (if (eq? (type-class type) 'logical) type '(logical nil)))

(defun expression-type (unit expression)
  "The type of EXPRESSION in UNIT, such as (real 8), or nil when it is not known.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(expression-type unit '(* 2 (element a 1))) => (real 8)"
  (match expression
    ((? integer?) +default-integer+)
    (`(literal ,type . ,_) type)
    (`(,(or 'var 'element 'function 'statement-function 'bound-function) ,name . ,_)
     (symbol-type unit name))
    (`(component ,_ ,name . ,_) (symbol-type unit name))
    (`(,(or 'paren 'neg 'pos 'not 'substring '//) ,operand . ,_) (expression-type unit operand))
    (`(keyword ,_ ,value) (expression-type unit value))
    (`(array nil (implied-do ,_ ,_ ,_ ,_ ,item)) (expression-type unit item))
    (`(,(or '+ '- '* '/ '**) ,left ,right)
     (wider-type (expression-type unit left) (expression-type unit right)))
    (`(,(or '== '/= '< '<= '> '>=) ,_ ,_) '(logical 4))
    (`(,(or 'and 'or 'eqv 'neqv) ,left ,right)
     (logical-like (wider-type (expression-type unit left) (expression-type unit right))))
    (`(intrinsic ,name . ,arguments) (intrinsic-type unit name arguments))
    (_ nil)))

(defun type-class (type)
  "`integer`, `real`, `complex`, `logical`, `character`, `derived`, or nil."
  (car type))

(defun floating-type? (type)
  "Whether arithmetic in TYPE rounds."
  (and (member (type-class type) '(real complex)) t))

(defun type-has? (type trait)
  "Whether TYPE is derived and holds TRAIT, or may for all that is known."
  (matches? type `(derived ,_ . ,(? (lambda (traits)
                                      (or (member trait traits) (member 'unknown traits)))))))

(defun type-bytes (type)
  "The size of one value of TYPE, or nil when that is not known."
  (match type
    (`(,(or 'integer 'logical 'real) ,(? integer? kind)) (if (= kind 10) 16 kind))
    (`(complex ,(? integer? kind)) (* 2 (type-bytes `(real ,kind))))
    (_ nil)))

(defun scalar-expression? (unit expression)
  "Whether EXPRESSION is certainly not an array."
  (let ((scalar? (partial scalar-expression? unit))
        (scalar-name? (lambda (name) (null? (symbol-ref (find-symbol unit name) :shape)))))
    (match expression
      ((or (? integer?) `(literal . ,_)) t)
      (`(var ,name) (and (scalar-name? name)
                         (match (symbol-ref (find-symbol unit name) :storage)
                           (`(associate ,selector)
                            (and (scalar? selector)
                                 (not (any (lambda (named) (symbol-has? (find-symbol unit named) 'assumed-rank))
                                           (cons name (mentioned-names selector))))))
                           (storage (not (eq? (car storage) 'unknown))))))
      (`(element ,_ . ,subscripts) (every scalar? subscripts))
      (`(component ,base ,name . ,subscripts)
       (and (scalar? base) (if subscripts (every scalar? subscripts) (scalar-name? name))))
      (`(,(or 'substring 'paren 'neg 'pos 'not) ,operand . ,_) (scalar? operand))
      (`(keyword ,_ ,value) (scalar? value))
      (`(statement-function . ,_) t)
      (`(function ,name . ,arguments) (scalar-function? unit name arguments))
      (`(intrinsic ,name . ,arguments) (scalar-intrinsic? unit name arguments))
      (`(,(? binary-operator?) ,left ,right) (and (scalar? left) (scalar? right)))
      (_ nil))))

(defun scalar-function? (unit name arguments)
  "Whether the function NAME certainly gives a scalar for ARGUMENTS."
  (let ((entry (find-symbol unit name)))
    (and (eq? (symbol-ref entry :class) 'procedure)
         (null? (symbol-ref entry :shape))
         (every (lambda (`(target ,_ . ,fields))
                  (and (null? (symbol-ref (getf fields :result) :shape))
                       (or (not (member 'elemental (getf fields :attributes)))
                           (every (partial scalar-expression? unit) arguments))))
                (symbol-ref entry :targets)))))

(defun binary-operator? (head)
  "Whether HEAD starts the node of an intrinsic binary operation."
  (case head ((+ - * / ** // == /= < <= > >= and or eqv neqv) t) (else nil)))

(defun names-in-complex? (tree)
  "Whether a complex literal in TREE has a named constant for a part. No expression can take the place of that."
  (and (mentioned-names (collect-nodes '(complex) tree)) t))

(defun constant-value (unit expression)
  "The integer that EXPRESSION always stands for in UNIT, or nil.

(constant-value (read-unit \"examples/totals.f90\" 'totals) '(+ (var n) 1)) => 13"
  (match expression
    ((? integer?) expression)
    (`(literal (integer ,_) ,_ ,value) value)
    (`(var ,name) (let ((entry (find-symbol unit name)))
                    (and (eq? (symbol-ref entry :class) 'constant)
                         (eq? (type-class (symbol-ref entry :type)) 'integer)
                         (constant-value unit (symbol-ref entry :value)))))
    (`(,(or 'paren 'pos) ,operand) (constant-value unit operand))
    (`(neg ,operand) (when-let (value (constant-value unit operand)) (- value)))
    (`(,(and operator (or '+ '- '* '/)) ,left ,right)
     (when-let* ((a (constant-value unit left)) (b (constant-value unit right)))
       (fold-integers operator a b)))
    (_ nil)))

(defun fold-integers (operator a b)
  "OPERATOR on the default integers A and B; nil if that is not defined."
  (and (< (max (abs a) (abs b)) 2147483648)
       (case operator
         ((+) (+ a b))
         ((-) (- a b))
         ((*) (* a b))
         (else (and (/= b 0) (quotient a b))))))

(defun scalar-integer? (unit expression)
  "Whether EXPRESSION is certainly a scalar integer."
  (and (eq? (type-class (expression-type unit expression)) 'integer)
       (scalar-expression? unit expression)))

(defun logical-literal (true?)
  "The constant .true. or .false."
  `(literal (logical 4) ,(if true? ".true." ".false.") nil))
