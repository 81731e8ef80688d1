;;; The array temporaries of a statement. gfortran keeps one of constant size in static memory, but under
;;; -fopenmp on the stack. One whose size is known only at run time goes to the heap either way.

(define +largest-number+ 32 "The bytes of the widest number.")

(defun value-bytes (unit expression)
  "The size of one element of EXPRESSION, or a guess where its type is not plain."
  (or (type-bytes (expression-type unit expression))
      (and (designator? expression) (element-bytes unit (find-symbol unit (car (last (designator-parts expression))))))
      (match expression
        (`(array ,_ ,item . ,_) (value-bytes unit item))
        (`(implied-do ,_ ,_ ,_ ,_ ,item . ,_) (value-bytes unit item))
        (`(,(or 'function 'intrinsic) ,_ ,argument . ,_) (value-bytes unit (argument-value argument)))
        (_ 8))))

(defun scalarized-leaves (unit expression &optional later)
  "The operands that a loop over the elements of EXPRESSION takes its values from, before the list LATER."
  (if-let (operands (match expression
                      (`(,(or 'function 'defined-operation) ,name . ,arguments)
                       (and (elemental-procedure? unit name) (map argument-value arguments)))
                      (_ (elementwise-operands expression))))
      (fold (lambda (later operand) (scalarized-leaves unit operand later)) later (reverse operands))
      (cons expression later)))

(defun held-leaf? (unit leaf)
  "Whether the array LEAF has no storage until the compiler gives it some."
  (and (not (designator? leaf)) (expression-extents unit leaf)
       (not (and (matches? leaf `(function . ,_)) (deferred-symbol? (result-symbol unit (second leaf)))))))

(defun loop-temporaries (unit expressions held)
  "The bytes for one loop over the conforming EXPRESSIONS, when those in HELD are stored as well."
  (let* ((leaves (append-map (partial scalarized-leaves unit) expressions))
         (stored (append held (filter (partial held-leaf? unit) leaves)))
         (extents (and stored (common-extents unit leaves))))
    (+ (* (or (and extents (element-count extents)) 0) (sum (map (partial value-bytes unit) stored)))
       (sum (map (partial leaf-temporaries unit) leaves)))))

(defun leaf-temporaries (unit leaf)
  "The bytes for the operands of LEAF."
  (let ((each (lambda (expressions) (sum (map (lambda (e) (loop-temporaries unit (list e) nil)) expressions)))))
    (match leaf
      ((? designator?) (argument-temporaries unit nil (filter pair? (append-map cdr (designator-parts leaf)))))
      (`(structure ,_ . ,values) (argument-temporaries unit nil values))
      (`(array ,_ . ,items) (each items))
      (`(implied-do ,_ ,_ ,_ ,_ . ,items) (each items))
      (`(intrinsic ,name . ,arguments)
       (cond ((eq? (intrinsic-family name) 'inquiry) 0)
             ((scalar-intrinsic? unit name arguments) (loop-temporaries unit (map argument-value arguments) nil))
             (else (argument-temporaries unit nil arguments))))
      (`(,(or 'function 'bound-function 'defined-operation) ,name . ,arguments)
       (argument-temporaries unit name arguments))
      (_ 0))))

(defun packed-actuals (unit name arguments)
  "The ARGUMENTS of a call of NAME that are variables and may be copied."
  (unique (append-map (lambda (target) (copied-actuals unit target arguments t))
                      (symbol-ref (find-symbol unit name) :targets))))

(defun argument-temporaries (unit name arguments)
  "The bytes for handing ARGUMENTS to the procedure NAME, or to an intrinsic if that is nil."
  (let ((packed (and name (packed-actuals unit name arguments))))
    (sum (map (lambda (value)
                (loop-temporaries unit (list value)
                                  (and (or (member value packed) (elementwise-operands value)) (list value))))
              (map argument-value arguments)))))

(defun sides-overlap? (unit target value)
  "Whether VALUE may use an element of the array TARGET other than the one that it is computed for."
  (when-let (variable (and (designator? target) (find-variable unit (designator-name target))))
    (any (lambda (leaf)
           (and (not (equal? leaf target)) (expression-extents unit leaf) (not (other-plane? unit leaf target))
                (any (partial set-member? (overlapping-names unit variable)) (mentioned-names leaf))))
         (scalarized-leaves unit value))))

(defun other-plane? (unit a b)
  "Whether the sections A and B of one array differ in a component, or in a subscript by a constant."
  (match (list a b)
    (`((element ,name . ,these) (element ,name . ,those))
     (any (lambda (x y) (and (scalar-integer? unit x) (scalar-integer? unit y)
                             (let ((gap (minus x y))) (and (integer? gap) (/= gap 0)))))
          these those))
    (`((component ,base ,this . ,_) (component ,base ,that . ,_)) (not (eq? this that)))
    (_ nil)))

(defun stored-directly? (unit target value)
  "Whether the function VALUE puts its result straight into TARGET."
  (and (designator? target) (not (elementwise-operands value)) (not (sides-overlap? unit target value))
       (match value
         (`(intrinsic . ,_) (equal? (expression-type unit target) (expression-type unit value)))
         (`(function ,name . ,_)
          (and (not (elemental-procedure? unit name)) (simply-contiguous? unit target)
               (when-let (variable (find-variable unit (designator-name target)))
                 (or (not (within-unknown-reach? unit variable))
                     (every (lambda (callee) (member 'pure (getf (cddr callee) :attributes)))
                            (symbol-ref (find-symbol unit name) :targets))))))
         (_ nil))))

(defun forall-temporaries (unit `(forall ,_ ,_ ,controls ,mask ,body))
  "The bytes for a FORALL: its mask, and the values of each assignment that reads what it stores."
  (* (or (element-count (map (lambda (`(control ,_ ,from ,to ,step . ,_)) (constant-trips unit from to (or step 1)))
                             controls))
         0)
     (+ (if mask 1 0)
        (sum (map (match-lambda
                   (`(assign ,_ ,(? designator? target) ,value)
                    :when (mentions? (substitute `((,target 0)) value) (designator-name target))
                    (* (value-bytes unit target) (or (element-count (expression-extents unit target)) 0)))
                   (_ 0))
                  (all-statements body))))))

(defun gathered? (unit expression)
  "Whether EXPRESSION is a variable with a vector subscript."
  (and (designator? expression)
       (any (lambda (subscript) (and (not (matches? subscript `(range . ,_))) (expression-extents unit subscript)))
            (append-map cdr (designator-parts expression)))))

(defun statement-temporaries (unit statement)
  "The bytes of stack for the temporaries of STATEMENT itself."
  (match statement
    (`(assign ,_ ,target ,value)
     (if (stored-directly? unit target value)
         (leaf-temporaries unit value)
         (loop-temporaries unit (list target value) (and (sides-overlap? unit target value) (list target)))))
    (`(,(or 'call 'bound-call 'defined-assign) ,_ ,name . ,arguments) (argument-temporaries unit name arguments))
    (`(intrinsic-call ,_ ,_ . ,arguments) (argument-temporaries unit nil arguments))
    (`(where ,_ ,_ ,mask . ,blocks)
     (let ((inner (all-statements (flatten-once blocks))))
       (+ (loop-temporaries unit (list mask) (and (rest inner) (list mask)))
          (sum (map (partial statement-temporaries unit) (flatten-once blocks))))))
    (`(forall . ,_) (forall-temporaries unit statement))
    (`(io ,_ ,_ ,_ . ,items)
     (sum (map (lambda (item) (loop-temporaries unit (list item) (and (gathered? unit item) (list item)))) items)))
    (`(,(or 'associate 'allocation) ,_ ,_ ,values . ,_) (argument-temporaries unit nil values))
    (`(,(or 'select-type 'select-rank) ,_ ,_ ,selector . ,_) (argument-temporaries unit nil (list selector)))
    (_ (sum (map (lambda (expression) (loop-temporaries unit (list (argument-value expression)) nil))
                 (evaluated-expressions statement))))))

(defun evaluated-expressions (statement)
  "The expressions that the header of STATEMENT evaluates, if it is no assignment and no call."
  (match statement
    (`(,(or 'if 'while 'select) ,_ ,_ ,expression . ,_) (and expression (list expression)))
    (`(do ,_ ,_ ,_ ,from ,to ,step ,_) (list from to step))
    (`(point ,_ ,_ ,target) (list target))
    (`(computed-goto ,_ ,index . ,_) (list index))
    (_ nil)))

(defanalysis array-temporaries (unit)
  "Each (STATEMENT BYTES) for the statements of UNIT that have temporaries on the stack."
  (and (or (contains-node? '(range array forall) (unit-body unit))
           (any (lambda (entry) (>= (or (element-count (part-extents unit (list (second entry)))) 0) 1000))
                (append (active-symbols unit) (added-symbols unit))))
       (filter (compose positive? second)
               (map (lambda (statement) (list statement (statement-temporaries unit statement)))
                    (remove (partial plainly-scalar? unit) (running-statements (unit-body unit)))))))

(defun plainly-scalar? (unit statement)
  "Whether STATEMENT names no section, constructor or whole array."
  (let ((header (if (statement-is? statement 'where 'forall) statement (statement-header statement))))
    (not (or (contains-node? '(range array forall component function bound-function defined-operation) header)
             (any (lambda (`(var ,name)) (symbol-ref (find-symbol unit name) :shape)) (collect-nodes '(var) header))))))
