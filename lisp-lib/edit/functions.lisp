;;; Inlining a function: its statements run before the one that refers to it, as those of an inlined subroutine would.

(defun inline-function (unit name)
  "UNIT with the body of the function or statement function NAME in place of each reference to it. The function must be
short, and change nothing but its own variables.

(define unit (inline-function (read-unit \"examples/cookbook\" 'heat) 'bump))
(contains-node? '(function) (unit-body unit)) => nil"
  (let ((name (fortran-name name)))
    (unless (first-reference unit name)
      (refuse! (format "inline ~a" name) unit nil "~a does not refer to such a function" (unit-name unit)))
    (let next ((unit unit))
      (if-let (`(,statement ,reference) (first-reference unit name))
          (next (with-reference-inlined unit statement reference))
          (drop-unused-symbols unit)))))

(defun first-reference (unit name)
  "The first (STATEMENT REFERENCE) of UNIT to the function NAME that holds no other, or nil."
  (any (lambda (statement)
         (when-let (reference (last (filter (lambda (node) (eq? (second node) name))
                                            (collect-nodes '(function statement-function)
                                                           (statement-header statement)))))
           (list statement reference)))
       (unit-statements unit)))

(defun with-reference-inlined (unit statement reference)
  "UNIT with the function REFERENCE in STATEMENT inlined."
  (let* ((call `(call ,(statement-id statement) ,@(rest reference))) (action (format "inline ~a" (second reference)))
         (own? (eq? (car reference) 'statement-function)))
    (when-let (refusal (and (not own?) (inlining-obstacle unit call)))
      (refuse! action unit statement "~a" (refusal-message refusal)))
    (check-can-hoist action unit statement reference)
    (edit-nest unit statement
     (lambda ()
       (let* ((`(,setup ,value)
               (if own? (expanded-definition action unit statement reference) (inlined-value action unit call)))
              (header (substitute `((,reference ,value)) (statement-header statement))))
         (when (and setup (not (evaluated-first? statement reference)))
           (refuse! action unit statement "its statements cannot run before this one"))
         `((,statement
            (,@setup ,(if-let (blocks (statement-blocks statement)) (with-blocks header blocks) header)))))))))

(defun check-can-hoist (action unit statement reference)
  "Refuse ACTION unless the function REFERENCE can be taken out of STATEMENT of UNIT."
  (when (statement-flags unit statement)
    (refuse! action unit statement "this statement is included, behind !$ or made by a macro"))
  (when (any (lambda (around) (statement-is? around 'where 'forall 'do-concurrent))
             (statement-ancestors unit statement))
    (refuse! action unit statement "it stands in a WHERE, FORALL or DO CONCURRENT"))
  (when (any directive? (unit-statements unit))
    (refuse! action unit statement "a directive of ~a would not know the new variables" (unit-name unit))))

(defun evaluated-first? (statement reference)
  "Whether STATEMENT evaluates REFERENCE once, before it changes anything."
  (and (not (statement-is? statement 'while 'where 'forall 'do-concurrent))
       (not (matches? statement `(io ,_ read . ,_)))
       (not (occurs? reference (collect-nodes '(implied-do) (statement-header statement))))))

(defun as-operand (expression)
  "EXPRESSION as a value that can stand anywhere, and that no call can change."
  (if (or (integer? expression) (matches? expression `(,(or 'paren 'literal 'intrinsic) . ,_)))
      expression
      `(paren ,expression)))

(defun expanded-definition (action unit statement `(,_ ,name . ,arguments))
  "(nil VALUE) for the statement function NAME on ARGUMENTS in STATEMENT of UNIT."
  (let* ((entry (find-symbol unit name))
         (value (substitute (map (lambda (formal argument)
                                   `((var ,formal) ,(if (designator? argument) argument (as-operand argument))))
                                 (symbol-ref entry :formals) arguments)
                            (symbol-ref entry :value))))
    (when (contains-node? '(function bound-function defined-operation) arguments)
      (refuse! action unit statement "an argument calls a procedure"))
    (unless (and (type-bytes (symbol-ref entry :type)) (equal? (expression-type unit value) (symbol-ref entry :type))
                 (equal? (map (partial expression-type unit) arguments)
                         (map (partial symbol-type unit) (symbol-ref entry :formals))))
      (refuse! action unit statement "it converts its arguments or its value to another type"))
    (when-let (refusal (naming-obstacle unit statement
                                        (difference (collect-nodes '(var element) value)
                                                    (collect-nodes '(var element) arguments))
                                        unit))
      (refuse! action unit statement "~a" (refusal-message refusal)))
    (list nil (as-operand value))))

(defun inlined-value (action unit call)
  "(STATEMENTS VALUE) for the function of CALL in UNIT. A function of one assignment needs no variable for its result."
  (let* ((callee (program-unit (unit-program unit) (first (procedure-definitions unit (third call)))))
         (result (unit-ref callee :result))
         (stored (unique (map (lambda (statement)
                                (designator-name (if (do-loop? statement) (loop-variable statement) (third statement))))
                              (filter (lambda (statement) (statement-is? statement 'assign 'do))
                                      (unit-statements callee))))))
    (when-let (other (find (lambda (name)
                             (not (equal? (take (symbol-ref (find-symbol callee name) :storage) 2)
                                          `(local ,(unit-key callee)))))
                           stored))
      (refuse! action unit call "it changes ~a" other))
    (unless (member result stored) (refuse! action unit call "it does not set its result"))
    (let* ((own `(var ,(fresh-name unit (str result "_" (unit-name callee)))))
           (statements (inlined-statements unit call)))
      (match (last statements)
        (`(assign ,_ ,(? (partial equal? own)) ,value)
         :when (and (not (occurs? own (list (butlast statements) value)))
                    (equal? (expression-type (unit-with unit :symbols (append (unit-symbols unit) *new-symbols*)) value)
                            (symbol-type callee result)))
         (list (butlast statements) (as-operand value)))
        (_ (list statements own))))))
