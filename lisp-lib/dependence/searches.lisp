;;; Searches: an IF that keeps an extreme value, and with it where that was met.

(defrecord search "The IF STATEMENT stores a value in the variable named BEST when it stands in RELATION to the one
there: `>`, `>=`, `<` or `<=`. The variables named in COMPANIONS are stored with it."
  (statement best relation companions))

(defun search-names (search)
  "The names of the variables that SEARCH stores."
  (cons (search-best search) (search-companions search)))

(defun search-operator (search)
  "What a report calls the reduction SEARCH."
  (if (member (search-relation search) '(> >=)) 'maxloc 'minloc))

(defun tests-in (condition)
  "The conditions that CONDITION joins by .and."
  (match (strip-parentheses condition)
    (`(and ,left ,right) (append (tests-in left) (tests-in right)))
    (other (list other))))

(defun kept-relation (test target value)
  "The relation in which VALUE stands to TARGET when TEST holds, if it compares just those two."
  (match test
    (`(,(and relation (or '> '>= '< '<=)) ,left ,right)
     (let ((sides (map strip-parentheses (list left right))) (value (strip-parentheses value)))
       (cond ((equal? sides (list value target)) relation)
             ((equal? sides (list target value)) (lookup relation '((> <) (>= <=) (< >) (<= >=))))
             (else nil))))
    (_ nil)))

(defun harmless-value? (expression)
  "Whether EXPRESSION can be evaluated for a value that leads only among some of the iterations."
  (match expression
    ((or (? integer?) `(literal . ,_) `(var ,_)) t)
    (`(element ,_ . ,subscripts) (every plain-subscript? subscripts))
    (`(component ,base ,_ . ,subscripts) (and (harmless-value? base) (every plain-subscript? subscripts)))
    ((or `(,(or '+ '- '* 'neg 'paren) . ,operands) `(array ,_ . ,operands)
         `(intrinsic ,(or 'abs 'real 'dble 'int) . ,operands))
     (every harmless-value? operands))
    (_ nil)))

(defun plain-subscript? (subscript)
  "Whether SUBSCRIPT is a number, a variable or a whole dimension."
  (matches? subscript (or (? integer?) `(var ,_) '(range nil nil nil))))

(defun companion-store? (statement)
  "Whether STATEMENT stores a harmless value, and always into the same elements."
  (match statement
    (`(assign ,_ (,(or 'var 'element) ,_ . ,subscripts) ,value)
     (and (every (lambda (subscript) (or (integer? subscript) (equal? subscript '(range nil nil nil)))) subscripts)
          (harmless-value? value)))
    (_ nil)))

(defun search-through (unit statement store)
  "The search that the IF STATEMENT is, if its assignment STORE keeps the extreme; else nil."
  (when-let* ((`(assign ,_ ,(and target `(var ,best)) ,value) store)
              (relation (any (lambda (test) (kept-relation test target value)) (tests-in (fourth statement))))
              (others (without store (nth 4 statement))))
    (and (every companion-store? others)
         (= (mention-count best statement) 2)
         (member (type-class (symbol-type unit best)) '(integer real))
         (equal? (symbol-type unit best) (expression-type unit value))
         (let ((companions (unique (map (compose second third) others))))
           (and (not (any (partial mentions? (cons (fourth statement) (map fourth others))) companions))
                (make-search :statement statement :best best :relation relation :companions companions))))))

(defanalysis statement-search (unit statement)
  "The search that the IF STATEMENT is, or nil."
  :scope statement
  (match statement
    (`(if ,_ ,_ ,_ ,(and stores `(,_ ,_ . ,_)) nil)
     (and (not (calls-procedure? statement)) (not (contains-node? '(statement-function) statement))
          (any (partial search-through unit statement) stores)))
    (_ nil)))

(defun used-only-by? (unit loop search name)
  "Whether LOOP uses the variable NAME nowhere but in SEARCH, and by no other name."
  (when-let (variable (find-variable unit name))
    (and (eq? (variable-name variable) name)
         (not (used-aliases unit loop variable))
         (every (lambda (`(,statement ,reference))
                  (and (not (reference-indirect reference))
                       (or (same-statement? statement (search-statement search))
                           (inside? unit statement (search-statement search)))))
                (variable-uses unit loop variable)))))

(defun search-for (unit loop variable)
  "The search that stores VARIABLE, if LOOP does nothing else with any of its variables; else nil."
  (when-let* ((store (find write-use? (variable-uses unit loop variable)))
              (branch (first (statement-ancestors unit (first store))))
              (search (and (statement-is? branch 'if) (statement-search unit branch))))
    (and (member (variable-name variable) (search-names search))
         (every (partial used-only-by? unit loop search) (search-names search))
         search)))
