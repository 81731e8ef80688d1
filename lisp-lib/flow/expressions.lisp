;;; Available and very busy expressions, and available copies. These hold on all paths, so they start
;;; from everything and meet by intersection.

(defun own-expressions (statement)
  "The expressions that STATEMENT evaluates, if it is an assignment, an IF or a DO and calls nothing."
  (let ((expressions (match statement
                       (`(assign ,_ (var ,_) ,value) (list value))
                       (`(assign ,_ (element ,_ . ,subscripts) ,value) (cons value subscripts))
                       (`(if ,_ ,_ ,test . ,_) (list test))
                       ((? do-loop?) (loop-control statement))
                       (_ nil))))
    (and (not (calls-procedure? expressions)) (not (contains-node? '(implied-do) expressions)) expressions)))

(defun operations-in (expression)
  "The arithmetic in EXPRESSION that is certainly evaluated, outermost first."
  (match expression
    (`(,(or '+ '- '* '/) ,left ,right) (cons expression (append (operations-in left) (operations-in right))))
    ((or `(,(or 'paren 'neg '** '== '/= '< '<= '> '>=) . ,operands) `(element ,_ . ,operands))
     (append-map operations-in operands))
    (`(intrinsic ,name . ,operands)
     (and (eq? (intrinsic-family name) 'elemental) (not (eq? name 'merge)) (append-map operations-in operands)))
    (_ nil)))

(defun plain-operands? (unit expression)
  "Whether EXPRESSION is made of constants, and of scalars and elements that only this unit's statements change."
  (and (not (contains-node? '(component substring range keyword) expression))
       (every (lambda (name)
                (if-let (variable (find-variable unit name))
                    (and (member (car (variable-area variable)) '(local common module))
                         (not (intersection '(volatile pointer cray threadprivate) (variable-attributes variable))))
                    (eq? (symbol-ref (find-symbol unit name) :class) 'constant)))
              (mentioned-names expression))))

(defanalysis computed-expressions (unit statement)
  "The set of the scalar arithmetic expressions on variables that STATEMENT itself certainly evaluates."
  (list->set (filter (lambda (expression)
                       (and (type-bytes (expression-type unit expression)) (scalar-expression? unit expression)
                            (plain-operands? unit expression)
                            (any (partial find-variable unit) (mentioned-names expression))))
                     (and (not (conditional-statement? unit statement))
                          (append-map operations-in (own-expressions statement))))))

(defun node-writes (unit node)
  "The set of the variables that the flow graph's NODE may write."
  (match node
    ((? integer?) (may-write unit (find-statement unit node)))
    (`(next ,id) (overlapping-names unit (find-variable unit (loop-index (find-statement unit id)))))
    (_ empty-set)))

(defun solve-on-all-paths (unit direction made &key outlast-store)
  "The facts, which are trees, that hold on all paths in DIRECTION. (MADE STATEMENT) is the set that a
statement makes. A fact ends where a variable that it mentions is written: in the statement that makes
it too, unless it is to OUTLAST-STORE."
  (let* ((by-node (list->table (map (lambda (statement) (list (statement-id statement) (made statement)))
                                    (running-statements (unit-body unit)))))
         (everything (apply set-union empty-set (table-values by-node)))
         (mentioning (make-table))
         (ended (memoized (lambda (node)
                            (list->set (append-map (partial table-ref mentioning)
                                                   (set->list (node-writes unit node))))))))
    (dolist (fact (set->list everything))
      (dolist (variable (filter-map (partial find-variable unit) (mentioned-names fact)))
        (table-push! mentioning (variable-name variable) fact)))
    (solve-flow (flow-graph unit)
                :direction direction :boundary empty-set :initial everything :join set-intersection
                :transfer (lambda (node facts)
                            (let ((own (table-ref by-node node empty-set)))
                              (if (and (eq? direction 'forward) (not outlast-store))
                                  (set-difference (set-union facts own) (ended node))
                                  (set-union (set-difference facts (ended node)) own)))))))

(defanalysis available-expressions (unit)
  "The solution that gives, at each node of UNIT, the set of the expressions that every path to it has
computed, with no change to their operands since.

(define unit (read-unit \"examples/scalars.f90\" 'repeats))
(map fortran-text (set->list (fact-before (available-expressions unit) 'exit))) => (\"a*b\" \"a*b + 1\" \"a*b - 1\")"
  (solve-on-all-paths unit 'forward (partial computed-expressions unit)))

(defanalysis very-busy-expressions (unit)
  "The solution that gives, at each node of UNIT, the set of the expressions that every path from it
computes before their operands change.

(set-size (fact-after (very-busy-expressions (read-unit \"examples/scalars.f90\" 'repeats)) 'entry)) => 3"
  (solve-on-all-paths unit 'backward (partial computed-expressions unit)))

(defun copy-made (unit statement)
  "The set of the (TARGET VALUE) of STATEMENT, if it gives a scalar another's value or a short integer sum."
  (match statement
    (`(assign ,_ ,(and target `(var ,name)) ,value)
     :when (and (find-variable unit name) (plain-scalar? (find-variable unit name))
                (not (conditional-statement? unit statement))
                (equal? (expression-type unit value) (symbol-type unit name)) (plain-operands? unit (list target value))
                (scalar-expression? unit value) (invariant-in? unit statement value)
                (any (partial find-variable unit) (mentioned-names value))
                (or (matches? value `(var ,_))
                    (and (equal? (symbol-type unit name) +default-integer+) (affine-in? nil value)
                         (<= (length (mentioned-names value)) 3))))
     (set-of (list target value)))
    (_ empty-set)))

(defanalysis available-copies (unit)
  "The solution that gives, at each node of UNIT, the set of the (TARGET VALUE) that are still equal.

(set->list (fact-before (available-copies (read-unit \"examples/scalars.f90\" 'repeats)) 'exit)) => (((var z) (var x)))"
  (solve-on-all-paths unit 'forward (partial copy-made unit) :outlast-store t))
