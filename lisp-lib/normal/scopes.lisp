;;; Names with a scope of their own within a nest: those of ASSOCIATE, of BLOCK and of statement functions.

(defun without-scopes (form)
  "FORM without the constructs and the statement functions that only name things."
  (let ((unit (normal-form-unit form)) (loop (normal-form-loop form)))
    (if (contains-node? '(associate block statement-function) loop)
        (with-normal-loop form (lambda ()
                                 (first (without-blocks unit (without-idle-associations
                                                              (list (without-statement-functions unit loop)))))))
        form)))

(defun without-idle-associations (body)
  "The statements BODY of a view, without the ASSOCIATE constructs whose names have all given way to their selectors."
  (rewrite-statements (match-lambda
                       (`(associate ,_ nil ,selectors ,inner)
                        :when (and (not (intersection (map second selectors) (mentioned-names inner)))
                                   (not (calls-procedure? selectors)))
                        inner)
                       (other (list other)))
                      body))

(defun without-blocks (unit body)
  "BODY with the statements of each BLOCK that only declares a few numbers, and with new variables for those; within
`edit-unit`."
  (rewrite-statements
   (match-lambda
    ((and construct `(block ,id nil ,locals ,inner))
     (let* ((`(,declarations ,statements) (partition (lambda (own) (statement-is? own 'declaration)) inner))
            (variables (map (compose (partial find-variable unit) second) locals)))
       (if (and (not (any (partial statement-flags unit) (cons construct declarations)))
                (every (lambda (variable) (and variable (small-local? variable))) variables)
                (every (lambda (declaration) (member (third declaration) '(integer real double complex logical)))
                       declarations)
                (not (any (lambda (name) (and (not (member `(var ,name) locals)) (find-symbol unit name)
                                              (not (name-visible? unit (find-statement unit id) name))))
                          (mentioned-names statements))))
           (with-renamed (map (lambda (variable)
                                (list (variable-name variable)
                                      (declare-variable! unit (variable-label variable) :type (variable-type variable)
                                                         :shape (variable-shape variable))))
                              variables)
                         statements)
           (list construct))))
    (other (list other)))
   body))

(defun small-local? (variable)
  "Whether VARIABLE is a few numbers with no attribute."
  (and (type-bytes (variable-type variable)) (<= (or (variable-bytes variable) 1e9) 1024)
       (null? (variable-attributes variable))))

(defun with-renamed (names tree)
  "TREE with the variables renamed as NAMES has it, each (OLD NEW)."
  (rewrite (match-lambda (`(,(and head (or 'var 'element)) ,name . ,subscripts)
                          `(,head ,(lookup name names name) ,@subscripts))
                         (other other))
           tree))

(defun without-statement-functions (unit loop)
  "LOOP with the formulas of its statement functions, where they have the same type and names there."
  (first (rewrite-statements (lambda (statement) (list (with-header (partial with-formulas unit statement) statement)))
                             (list loop))))

(defun with-formulas (unit statement tree)
  "As `without-statement-functions`, for a TREE in STATEMENT."
  (rewrite (match-lambda
            ((and node `(statement-function ,name . ,arguments))
             (let* ((entry (find-symbol unit name))
                    (formula (rewrite (match-lambda (`(paren ,(and plain `(var ,_))) plain) (other other))
                                      (expand-statement-function unit name arguments))))
               (if (and (equal? (expression-type unit formula) (symbol-ref entry :type))
                        (not (any (lambda (value) (eq? (type-class (expression-type unit value)) 'character))
                                  (cons formula arguments)))
                        (not (calls-procedure? (list arguments formula)))
                        (not (contains-node? '(component) formula)) (not (any (partial folds? unit) arguments))
                        (not (naming-obstacle unit statement (symbol-ref entry :value) unit)))
                   `(paren ,(with-formulas unit statement formula))
                   node)))
            (other other))
           tree))
