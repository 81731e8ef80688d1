;;; Building integer expressions. These fold and reorder, so they are not for reals.

(defun expression->poly (expression)
  "The integer EXPRESSION as a polynomial whose atoms are expressions."
  (match expression
    ((? integer?) expression)
    (`(,(or 'paren 'pos) ,operand) (expression->poly operand))
    (`(neg ,operand) (poly- (expression->poly operand)))
    (`(+ ,a ,b) (poly+ (expression->poly a) (expression->poly b)))
    (`(- ,a ,b) (poly- (expression->poly a) (expression->poly b)))
    (`(* ,a ,b) (let ((p (expression->poly a)) (q (expression->poly b)))
                  (if (or (integer? p) (integer? q))
                      (poly* p q)
                      (poly-atom expression))))
    (_ (poly-atom expression))))

(defun term->expression (coefficient factors)
  "The product of COEFFICIENT and the expressions FACTORS."
  (let ((product (fold (lambda (left right) `(* ,left ,right)) (first factors) (rest factors))))
    (if (= coefficient 1) product `(* ,coefficient ,product))))

(defun poly->expression (poly &optional (atom->expression identity))
  "POLY as an expression, with the positive terms first."
  (let* ((`(,added ,taken) (partition (lambda (term) (positive? (car term))) (poly-terms poly)))
         (constant (poly-constant poly))
         (spell (lambda (`(,c . ,atoms)) (term->expression (abs c) (map atom->expression atoms))))
         (leading? (and (null? added) (or (positive? constant) (null? taken))))
         (sum (fold (lambda (sum term) (if sum `(+ ,sum ,(spell term)) (spell term)))
                    (and leading? constant) added))
         (total (fold (lambda (sum term) (if sum `(- ,sum ,(spell term)) `(neg ,(spell term))))
                      sum taken)))
    (cond ((or leading? (zero? constant)) total)
          ((positive? constant) `(+ ,total ,constant))
          (else `(- ,total ,(- constant))))))

(defun simplify-integer (expression)
  "The integer EXPRESSION with its sums collected.

(simplify-integer '(- (+ (var i) 3) 1)) => (+ (var i) 2)"
  (poly->expression (expression->poly expression)))

(defun plus (. terms)
  "The sum of the integer expressions TERMS.

(plus '(var i) 1 2) => (+ (var i) 3)"
  (poly->expression (apply poly+ (map expression->poly terms))))

(defun minus (a b)
  "The integer expression A less B.

(minus '(+ (var i) 1) '(var i)) => 1"
  (simplify-integer `(- ,a ,b)))

(defun times (a b)
  "The product of the integer expressions A and B."
  (simplify-integer `(* ,a ,b)))

(defun divided (a b)
  "The integer expression A divided by B, truncated."
  (cond ((eq? b 1) a)
        ((eq? b -1) (minus 0 a))
        ((and (integer? a) (integer? b)) (quotient a b))
        (else `(/ ,a ,b))))

(defun extreme-of (name beyond? expressions)
  "The intrinsic NAME of EXPRESSIONS, without those that another is plainly BEYOND?."
  (let* ((flat (unique (append-map (match-lambda (`(intrinsic ,(? (partial eq? name)) . ,inner) inner)
                                                 (other (list other)))
                                   expressions)))
         (beaten? (lambda (e) (any (lambda (other) (let ((gap (minus other e)))
                                                     (and (integer? gap) (beyond? gap 0))))
                                   flat)))
         (kept (remove beaten? flat)))
    (if (rest kept) `(intrinsic ,name ,@kept) (first kept))))

(defun maximum-of (. expressions) "The largest of the integer EXPRESSIONS." (extreme-of 'max > expressions))
(defun minimum-of (. expressions) "The smallest of the integer EXPRESSIONS." (extreme-of 'min < expressions))

(defun conjunction (conditions)
  "CONDITIONS joined by .and.; nil when there are none."
  (and conditions (fold (lambda (a b) `(and ,a ,b)) (first conditions) (rest conditions))))

(defun disjunction (conditions)
  "CONDITIONS joined by .or."
  (fold (lambda (a b) `(or ,a ,b)) (first conditions) (rest conditions)))

(defun constraint->condition (constraint &optional (atom->expression identity))
  "The CONSTRAINT (>= POLY), (= POLY) or (/= POLY) as a comparison without negative terms."
  (let* ((`(,relation ,poly) constraint)
         (added (apply poly+ (filter-map (lambda (`(,c . ,atoms))
                                           (and (positive? c) (apply poly* c (map poly-atom atoms))))
                                         (poly-terms poly))))
         (spell (lambda (p) (poly->expression p atom->expression)))
         (operator (if (eq? relation '=) '== relation)))
    (if (eq? added 0)
        `(,(if (eq? operator '>=) '<= operator)
          ,(spell (poly- (poly-constant poly) poly)) ,(poly-constant poly))
        `(,operator ,(spell added) ,(spell (poly- added poly))))))

(defun substitute-variable (name value tree)
  "TREE with the integer variable NAME replaced by VALUE, and the subscripts and bounds that
this touches tidied.

(substitute-variable 'i '(+ (var i) 1) '(element a (- (var i) 1))) => (element a (var i))"
  (let* ((marker `(paren (paren (paren ,value))))
         (tidy (lambda (e) (cond ((not (occurs? marker e)) e)
                                 ((affine-in? marker e) (simplify-integer e))
                                 (else e)))))
    (substitute `((,marker ,value))
                (rewrite (match-lambda
                          (`(element ,array . ,subscripts) `(element ,array ,@(map tidy subscripts)))
                          (`(do ,id ,label ,index ,from ,to ,step ,body)
                           `(do ,id ,label ,index ,(tidy from) ,(tidy to) ,step ,body))
                          (other other))
                         (substitute `(((var ,name) ,marker)) tree)))))

(defun affine-in? (marker expression)
  "Whether EXPRESSION is built from MARKER, names and integers by sums and products alone."
  (match expression
    ((or (? integer?) `(var ,_)) t)
    (_ :when (equal? expression marker) t)
    (`(,(or '+ '- '* 'neg 'paren) . ,operands) (every (partial affine-in? marker) operands))
    (_ nil)))

(defun trip-count (unit loop)
  "How often LOOP runs, as an expression that is zero or less when it does not."
  (let ((step (or (constant-value unit (loop-step loop)) (loop-step loop))))
    (divided (plus (minus (loop-last loop) (loop-first loop)) step) step)))
