;;; Where a constant may not take the place of a variable. A compiler works out what is then constant, and refuses a
;;; division by zero or the logarithm of zero even where it is never reached.

(define +harmless-intrinsics+ '(real dble float int abs min max merge sign) "These take any small number.")

(defun may-refuse-constant? (unit name value tree &optional others)
  "Whether a compiler may refuse TREE with the constant VALUE for NAME. The variables OTHERS become constants too."
  (let ((settled? (lambda (part)
                    (and (mentions? part name)
                         (not (any (partial find-variable unit)
                                   (difference (mentioned-names part) (cons name others))))))))
    (any (match-lambda
          ((or `(/ ,_ ,divisor) `(intrinsic ,(or 'mod 'modulo) ,_ ,(? positional? divisor)))
           (and (settled? divisor)
                (let ((known (substitute `(((var ,name) ,value)) divisor)))
                  (and (member (constant-value unit known) '(nil 0)) (not (plainly-positive? unit known))))))
          ((and power `(** ,_ ,exponent)) (and (settled? power) (not (member exponent '(2 3 4)))))
          (`(intrinsic ,called . ,arguments) (and (not (member called +harmless-intrinsics+)) (any settled? arguments)))
          ((or `(range ,_ ,_ ,step) `(implied-do ,_ ,_ ,_ ,step . ,_) `(control ,_ ,_ ,_ ,step . ,_)
               `(do ,_ ,_ ,_ ,_ ,_ ,step ,_))
           (and (settled? step) (member (constant-value unit (substitute `(((var ,name) ,value)) step)) '(nil 0))))
          (`(substring . ,operands) (any settled? operands)))
         (collect-nodes '(/ ** intrinsic substring range implied-do control do) tree))))

(defun plainly-positive? (unit constant)
  "Whether the expression CONSTANT is a number above zero, by its value or by its text."
  (if-let (value (constant-value unit constant))
      (positive? value)
      (match constant
        (`(literal (real ,_) ,text ,_)
         (let ((digits (fold (lambda (text mark) (first (split text mark))) (string-downcase text) '("_" "e" "d" "q"))))
           (any (lambda (digit) (string-contains? digits (str digit))) (range 1 10))))
        (`(var ,name) (and (not (find-variable unit name))
                           (when-let (value (symbol-ref (find-symbol unit name) :value))
                             (and (equal? (type-class (symbol-type unit name)) 'real) (plainly-positive? unit value)))))
        (`(** ,base ,(? integer? exponent)) (and (positive? exponent) (plainly-positive? unit base)))
        (`(,(or '+ '* 'paren) . ,operands) (every (partial plainly-positive? unit) operands))
        (`(/ . ,operands) (and (equal? (type-class (expression-type unit constant)) 'real)
                               (every (partial plainly-positive? unit) operands)))
        (_ nil))))

(defun risky-argument? (unit value callee name body)
  "Whether VALUE, an expression of UNIT, is a constant that a compiler may refuse in the place of NAME in the statements
BODY of CALLEE. What always runs is taken to be valid for one above zero."
  (and (not (any (partial find-variable unit) (mentioned-names value)))
       (may-refuse-constant? callee name (if (eq? unit callee) value (or (constant-value unit value) 0))
                             (if (plainly-positive? unit value)
                                 (filter (lambda (node) (or (eq? (car node) 'if) (eq? (second node) 'merge)))
                                         (collect-nodes '(if intrinsic) body))
                                 body)
                             (and (not (eq? unit callee)) (unit-ref callee :dummies)))))
