;;; The `reduction` assertion: when it is false, and when it is worth offering.

(defun operator-text (operator)
  "The reduction OPERATOR as Fortran."
  (if (member operator '(and or eqv neqv)) (format ".~a." operator) (str operator)))

(defun reducible-classes (operator)
  "The classes of the types that OPERATOR can reduce."
  (case operator
    ((+ *) '(integer real complex))
    ((max min) '(integer real))
    ((iand ior ieor) '(integer))
    (else '(logical))))

(defun not-a-reduction (unit loop variable)
  "Why LOOP certainly does more than accumulate into VARIABLE with the operator that is asserted; or nil."
  (let* ((operator (asserted-operator unit loop variable))
         (actual (reduction-operator unit loop variable))
         (label (variable-label variable)))
    (cond ((not (member (type-class (variable-type variable)) (reducible-classes operator)))
           (format "~a does not apply to the type of ~a" (operator-text operator) label))
          ((eq? actual operator) nil)
          (actual (format "the loop accumulates into ~a with ~a" label (operator-text actual)))
          ((not (member variable (written-variables unit loop))) nil)
          ((and (plain-scalar? variable) (null? (exposed-reads unit loop variable)))
           (format "each iteration sets ~a before it reads it" label))
          (else (any (lambda (statement)
                       (when-let (why (misuse unit loop statement variable operator))
                         (format "line ~a ~a" (statement-line unit statement) (format why label))))
                     (and (plain-scalar? variable) (sure-statements unit (loop-body loop))))))))

(defun misuse (unit loop statement variable operator)
  "What STATEMENT of LOOP does with the scalar VARIABLE that no reduction with OPERATOR does, as a template for its
name; or nil."
  (let ((own `(var ,(variable-name variable))))
    (match statement
      (`(assign ,_ ,(? (partial equal? own)) ,value)
       (and (eq? operator '+) (not (member (factor-of own value) '(nil 1))) "scales ~a, or changes its sign"))
      (`(assign ,_ (element ,array . ,subscripts) ,value)
       (and (factor-of own value) (member (loop-variable loop) subscripts)
            (needed-after? unit loop (find-variable unit array))
            "keeps the value that ~a has in each iteration"))
      (`(io ,_ ,_ ,_ . ,items) (and (member own items) "transfers the value that ~a has in each iteration"))
      (_ nil))))

(defun factor-of (variable expression)
  "The number by which EXPRESSION multiplies VARIABLE, if it is plainly a term of it just once; else nil."
  (let ((scaled (lambda (factor operand) (when-let (inner (factor-of variable operand)) (* factor inner)))))
    (and (= (mention-count (second variable) (list expression)) 1)
         (match expression
           (`(var ,_) 1)
           (`(paren ,inner) (scaled 1 inner))
           (`(neg ,inner) (scaled -1 inner))
           (`(,(and sign (or '+ '-)) ,left ,right) (or (scaled 1 left) (scaled (if (eq? sign '+) 1 -1) right)))
           ((or `(* ,(? written-number number) ,inner) `(* ,inner ,(? written-number number)))
            (scaled (written-number number) inner))
           (_ nil)))))

(defun written-number (expression)
  "The value of EXPRESSION, if that is a plain number other than 0; an integer if it is 1."
  (match (match expression
           ((? integer?) expression)
           (`(literal (real ,_) ,text ,_) (string->number (join (split (first (split text "_")) "d") "e")))
           (_ nil))
    (nil nil)
    (number (cond ((zero? number) nil) ((= number 1) 1) (else number)))))

(defun likely-operator (unit loop variable)
  "The operator with which LOOP seems only to accumulate into VARIABLE, by way of other scalars and of calls; or nil."
  (and (plain-scalar? variable) (not (reduction-operator unit loop variable)) (not (copy-obstacle unit loop variable))
       (not (used-aliases unit loop variable)) (not (regrouping-obstacle unit loop variable))
       (match (carried-operators unit (loop-body loop) (variable-name variable) (variable-name variable))
         (`((,operator)) operator)
         (_ nil))))

(defun carried-operators (unit body from to)
  "In a list, the operators by which the statements BODY hand the value of the scalar FROM on to the scalar TO. Nil
unless each step uses up the value of the step before, nothing else looks at any, and no test can keep it from TO."
  (let next ((pending (running-statements body)) (holder from) (spent nil) (operators nil))
    (match pending
      (nil (and (eq? holder to) (list (unique operators))))
      (`(,statement . ,later)
       (let ((header (statement-header statement)))
         (if (intersection (cons holder spent) (mentioned-names header))
             (when-let* ((`(,target . ,used) (carrying-step unit header holder))
                         (once? (and (= (mention-count holder header) (if (and (eq? target holder)
                                                                               (statement-is? header 'assign))
                                                                          2
                                                                          1))
                                     (not (intersection (without target spent) (mentioned-names header)))
                                     (not (and (member target spent) (> (mention-count target header) 1)))
                                     (or (eq? from to) (eq? target holder) (member statement body)))))
               (next later target (without target (cons holder spent)) (append used operators)))
             (next later holder spent operators)))))))

(defun carrying-step (unit statement holder)
  "(NAME OPERATOR...) if STATEMENT leaves in the scalar NAME the value of HOLDER, combined with others by OPERATORS."
  (let ((value `(var ,holder)))
    (match statement
      (`(assign ,_ (var ,name) ,expression) :when (equal? (symbol-type unit name) (symbol-type unit holder))
       (match (strip-parentheses expression)
         ((? (partial equal? value)) (list name))
         (`(function . ,call) (when-let (`(,operators) (callee-operators unit call value t)) (cons name operators)))
         (other (when-let (operator (accumulation-operator value other)) (list name operator)))))
      (`(call ,_ . ,call) (when-let (`(,operators) (callee-operators unit call value nil)) (cons holder operators)))
      (_ nil))))

(defun callee-operators (unit `(,name . ,arguments) actual result?)
  "The `carried-operators` by which the procedure NAME takes ACTUAL, one of ARGUMENTS, to its result if RESULT?, and
else to the same argument."
  (match (procedure-definitions unit name)
    (`(,index)
     (when-let (`(,dummy ,_) (and (not (getf (outline-of (unit-program unit) index) :recursive))
                                  (find (lambda (`(,_ ,given)) (equal? given actual))
                                        (call-bindings unit name index arguments))))
       (callee-fact (unit-program unit) index (list 'carried-operators dummy result?)
                    (lambda (callee)
                      (carried-operators callee (unit-body callee) dummy
                                         (if result? (unit-ref callee :result) dummy))))))
    (_ nil)))

(defun reduction-advice (unit loop variable)
  "Advice that LOOP only accumulates into VARIABLE, if that is likely."
  (when-let (operator (likely-operator unit loop variable))
    (list (make-advice :kind 'reduction :operator (operator-text operator) :argument `(var ,(variable-name variable))
                       :proviso (format "the loop only accumulates into ~a with ~a, and any order will do"
                                        (variable-label variable) (operator-text operator))))))
