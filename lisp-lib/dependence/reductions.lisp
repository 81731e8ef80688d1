;;; Reductions: variables whose every use only accumulates into them, with one operator.

(defun accumulation-operator (target expression)
  "The operator by which EXPRESSION combines TARGET with other things, or nil."
  (let* ((operator (match (strip-parentheses expression)
                     (`(,(or '+ '-) ,_ ,_) '+)
                     (`(,(and head (or '* 'and 'or 'eqv 'neqv)) ,_ ,_) head)
                     (`(intrinsic ,name . ,_) (lookup name +reduction-intrinsics+))
                     (_ nil))))
    (and operator (operand-of? operator target expression) operator)))

(defun operand-of? (operator target expression)
  "Whether EXPRESSION reaches TARGET through OPERATOR alone."
  (let ((within? (partial operand-of? operator target)))
    (match expression
      (_ :when (equal? expression target) t)
      (`(paren ,inner) (within? inner))
      (`(- ,left ,_) (and (eq? operator '+) (within? left)))
      (`(intrinsic ,name . ,arguments)
       (and (eq? operator (lookup name +reduction-intrinsics+)) (any within? arguments)))
      (`(,head ,left ,right) (and (eq? head operator) (or (within? left) (within? right))))
      (_ nil))))

(defun assignment-reduction (unit statement name)
  "The operator of the assignment STATEMENT, if it accumulates into the variable NAME."
  (match statement
    (`(assign ,_ ,(and target `(,(or 'var 'element) ,(? (partial eq? name)) . ,_)) ,value)
     (match (list (mention-count name statement) value)
       (`(1 (literal (logical ,_) ,text ,_))
        (and (eq? (type-class (expression-type unit target)) 'logical) (if (string-prefix? ".true" text) 'or 'and)))
       (`(2 ,_) (when-let (operator (and (keeps-type? unit target value) (accumulation-operator target value)))
                  (and (not (order-of-calls-matters? unit statement operator)) operator)))
       (_ nil)))
    (_ nil)))

(defun order-of-calls-matters? (unit statement operator)
  "Whether a function in the accumulation STATEMENT has side effects that may change which element it names, or
that a logical OPERATOR skips according to the value so far."
  (and (calls-procedure? (if (member operator '(and or)) statement (third statement)))
       (any (lambda (reference) (and (write-reference? reference) (reference-call reference)))
            (statement-references unit statement))))

(defun keeps-type? (unit target value)
  "Whether storing VALUE in TARGET does no more than round it."
  (let ((stored (expression-type unit target)) (computed (expression-type unit value)))
    (if (floating-type? stored)
        (or (eq? (type-class stored) (type-class computed))
            (and (null? computed) (eq? (type-class stored) 'real) (not (mentions-complex? unit value))))
        (and stored (or (equal? stored computed) (matches? (list stored computed) `((logical ,_) (logical ,_))))))))

(defun mentions-complex? (unit expression)
  "Whether EXPRESSION may have a complex part."
  (or (contains-node? '(complex function intrinsic) expression)
      (any (lambda (name) (eq? (type-class (symbol-type unit name)) 'complex)) (mentioned-names expression))))

(defun comparison-reduction (unit statement name)
  "`max` or `min`, if STATEMENT is an IF that keeps the extreme value in the variable NAME."
  (match statement
    (`(if ,_ ,_ ,test ((assign ,_ ,(and target `(,(or 'var 'element) ,(? (partial eq? name)) . ,_)) ,value)) nil)
     (and (= (mention-count name statement) 2)
          (not (calls-procedure? statement))
          (equal? (expression-type unit target) (expression-type unit value))
          (member (type-class (expression-type unit target)) '(integer real))
          (match (strip-parentheses test)
            (`(,(and relation (or '> '>= '< '<=)) ,left ,right)
             (let ((sides (map strip-parentheses (list left right))) (larger? (member relation '(> >=))))
               (cond ((equal? sides (list (strip-parentheses value) target)) (if larger? 'max 'min))
                     ((equal? sides (list target (strip-parentheses value))) (if larger? 'min 'max))
                     (else nil))))
            (_ nil))))
    (_ nil)))

(defun used-unseen? (unit statement name)
  "Whether a statement function in STATEMENT uses the variable NAME, which its text then does not show."
  (any (lambda (`(statement-function ,function . ,_)) (statement-function-uses? unit function name))
       (collect-nodes '(statement-function) (statement-header statement))))

(defun statement-function-uses? (unit function name)
  "Whether the statement function FUNCTION, or one that it calls, mentions NAME."
  (let ((definition (symbol-ref (find-symbol unit function) :value)))
    (or (mentions? definition name)
        (any (lambda (node) (statement-function-uses? unit (second node) name))
             (collect-nodes '(statement-function) definition)))))

(defun use-operator (unit `(,statement ,reference))
  "The operator with which this use of a variable accumulates, or nil."
  (let ((name (reference-name reference)))
    (cond ((or (reference-indirect reference) (used-unseen? unit statement name)) nil)
          ((reference-call reference)
           (and (= (mention-count name (statement-header statement)) 1)
                (reference-parts reference)
                (passing-reduction (reference-call reference))))
          (else (or (comparison-reduction unit statement name)
                    (comparison-reduction unit (first (statement-ancestors unit statement)) name)
                    (assignment-reduction unit statement name))))))

(defun reduction-operator (unit construct variable)
  "The operator with which every use of VARIABLE within CONSTRUCT, or in UNIT if that is nil,
accumulates into it; else nil."
  (when-let* ((uses (and (member (type-class (variable-type variable)) '(integer real complex logical))
                         (variable-uses unit construct variable)))
              (operator (use-operator unit (first uses))))
    (and (every (lambda (use) (eq? (use-operator unit use) operator)) (rest uses))
         (or construct (not (member (variable-name variable)
                                    (map reference-name (effects-references (declaration-effects unit))))))
         operator)))

(defun reorders-rounding? (variable operator)
  "Whether reducing VARIABLE in another order can change the last digits."
  (and (floating-type? (variable-type variable)) (member operator '(+ *)) t))
