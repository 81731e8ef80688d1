;;; Integer arithmetic that the program itself never did is done in 64 bits, where it cannot overflow.

(define +wide-integer+ '(integer 8) "The type in which new integer arithmetic is safe.")
(define +largest-default-integer+ 2147483647 "No literal without a kind may be larger.")
(define +long-step+ 256 "With a step as long as this, a loop of a plausible length can span all default integers.")

(defun wide-literal (value)
  "The integer VALUE as a 64-bit constant."
  (if (negative? value)
      `(neg ,(wide-literal (- value)))
      `(literal ,+wide-integer+ ,(format "~a_8" value) ,value)))

(defun legal-literal (value)
  "The integer VALUE as a constant of a kind that holds it."
  (if (> (abs value) +largest-default-integer+) (wide-literal value) value))

(defun integer-operation? (expression)
  "Whether EXPRESSION is arithmetic that gives the same value in any kind that holds it."
  (matches? expression (or `(,(or '+ '- '* '/ 'neg 'paren) . ,_) `(intrinsic ,(or 'max 'min) . ,_))))

(defun widened (unit expression)
  "The integer EXPRESSION as a 64-bit value, with every operation done in 64 bits."
  (match expression
    ((? integer?) (wide-literal expression))
    (`(intrinsic int ,inner 8) :when (scalar-integer? unit inner) (widened unit inner))
    (`(intrinsic ,(and name (or 'max 'min)) . ,operands) `(intrinsic ,name ,@(map (partial widened unit) operands)))
    (`(,(and head (or 'neg 'paren)) ,operand) (list head (widened unit operand)))
    (`(,(and head (or '+ '- '* '/)) ,left ,right)
     (if (or (integer-operation? left) (not (or (integer? left) (integer-operation? right))))
         (list head (widened unit left) (widened-within unit right))
         (list head (widened-within unit left) (widened unit right))))
    (_ :when (equal? (expression-type unit expression) +wide-integer+) expression)
    (_ (if (intrinsic-available? unit 'int) `(intrinsic int ,expression 8) `(* ,(wide-literal 1) ,expression)))))

(defun widened-within (unit expression)
  "The integer EXPRESSION with its operations, if it has any, done in 64 bits."
  (cond ((integer? expression) (legal-literal expression))
        ((integer-operation? expression) (widened unit expression))
        (else expression)))

(defun operation-leaves (expression)
  "The operands of the integer EXPRESSION that are neither numbers nor operations."
  (cond ((integer? expression) nil)
        ((integer-operation? expression) (append-map operation-leaves (filter pair? (rest expression))))
        (else (list expression))))

(defun largest-step (expression limit)
  "A bound on the size of each value that is computed for the integer EXPRESSION. (LIMIT LEAF) bounds an operand."
  (let ((operands (lambda (parts) (map (lambda (part) (largest-step part limit)) parts))))
    (match expression
      ((? integer?) (* 1.0 (max 1 (abs expression))))
      (`(,(or '+ '-) . ,parts) (sum (operands parts)))
      (`(* . ,parts) (min 1e30 (product (operands parts))))
      ((or `(,(or '/ 'neg 'paren) . ,parts) `(intrinsic ,(or 'max 'min) . ,parts)) (apply max (operands parts)))
      (_ (* 1.0 (max 1 (limit expression)))))))

(defun safe-as-written? (unit context expression)
  "Whether the integer EXPRESSION is of one kind, and cannot overflow in CONTEXT."
  (let ((limit (lambda (leaf)
                 (match (when-let (value (integer-value unit context leaf))
                          (poly-range value (with-definitions (context-facts context) value)))
                   (`(,(? integer? low) ,(? integer? high)) (max (abs low) (abs high)))
                   (_ +largest-default-integer+)))))
    (and (every (lambda (leaf) (equal? (expression-type unit leaf) +default-integer+)) (operation-leaves expression))
         (<= (largest-step expression limit) +largest-default-integer+))))
