;;; Propagating constants and copies.

(defun with-constants (unit known expression whole?)
  "EXPRESSION with the integers KNOWN put in and folded, in subscripts and comparisons of integers, and
in all of it if WHOLE?. Elsewhere a constant could make the compiler refuse what never runs, such as 1.0/0."
  (let ((integer-typed? (lambda (e) (equal? (expression-type unit e) +default-integer+)))
        (within (lambda (whole?) (lambda (e) (with-constants unit known e whole?)))))
    (match expression
      (_ :when (and whole? (any (lambda (name) (assoc name known)) (mentioned-names expression))
                    (integer? (folded unit known expression)))
         (folded unit known expression))
      (`(element ,name . ,subscripts) :when (find-variable unit name) `(element ,name ,@(map (within t) subscripts)))
      (`(,(and relation (or '== '/= '< '<= '> '>=)) . ,sides)
       `(,relation ,@(map (within (every integer-typed? sides)) sides)))
      (`(,(and head (or '+ '- '* '/ 'neg 'paren 'and 'or 'not)) . ,operands)
       (let ((changed `(,head ,@(map (within (and whole? (integer-typed? expression))) operands))))
         (if (and (not (equal? changed expression))
                  (or (matches? changed `(/ ,_ 0)) (not (any (partial find-variable unit) (mentioned-names changed)))))
             expression
             changed)))
      (_ expression))))

(defun constant-statements (unit statement)
  "What STATEMENT becomes once the constants that reach it are put in."
  (let* ((known (set->list (fact-before (constant-variables unit) (statement-id statement))))
         (outcome (and (statement-is? statement 'if) (null? (construct-name statement))
                       (folded unit known (fourth statement))))
         (whole? (or (not (statement-is? statement 'assign))
                     (equal? (expression-type unit (third statement)) +default-integer+))))
    (cond ((and (member outcome '(true false)) (removable? unit statement))
           (nth (if (eq? outcome 'true) 4 5) statement))
          (else (list (map-own-expressions (lambda (expression)
                                             (with-constants unit known expression
                                                             (or whole? (not (eq? expression (fourth statement))))))
                                           statement))))))

(defphase constants (unit)
  "Put in the integers that are constant, fold them, and drop the branches that cannot be taken."
  :on nil
  (edit-statements unit (partial constant-statements unit)))

(defun with-copies (unit copies expression)
  "EXPRESSION with the value of each of COPIES in place of its target, wherever only its value matters."
  (match expression
    (`(var ,_) (lookup expression copies expression))
    (`(element ,name . ,subscripts) `(element ,name ,@(map (partial with-copies unit copies) subscripts)))
    (`(intrinsic ,name . ,arguments)
     :when (eq? (intrinsic-family name) 'elemental)
     `(intrinsic ,name ,@(map (partial with-copies unit copies) arguments)))
    (`(,(or (? binary-operator?) 'neg 'not 'paren) . ,operands)
     (cons (car expression) (map (partial with-copies unit copies) operands)))
    (_ expression)))

(defphase copies (unit)
  "Use a variable in place of its copy, and substitute short integer sums forward."
  :on nil
  (let ((result (edit-statements unit (lambda (statement)
                                        (let ((copies (set->list (fact-before (available-copies unit)
                                                                              (statement-id statement)))))
                                          (list (map-own-expressions (partial with-copies unit copies) statement)))))))
    (if (eq? result unit) unit (copies-phase result))))
