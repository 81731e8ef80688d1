;;; Running three-address code.

(define *lowered* nil "A table from each expression that has run to its three-address code.")

(defun evaluate (expression)
  "The value of EXPRESSION in the running call."
  (loaded (operand-of expression)))

(defun evaluate-integer (expression)
  "The value of the integer EXPRESSION as a Lisp number."
  (as-number (evaluate expression)))

(defun operand-of (expression)
  "EXPRESSION in the running call: a view or a holder if it names storage, and otherwise its value."
  (match expression
    ((? integer?) expression)
    (`(var ,name) (name-operand name))
    (_ (let* ((`(,code ,result) (table-ensure! *lowered* expression (lambda () (three-address expression))))
              (temporaries (make-vector (1+ (length code))))
              (fetch (match-lambda (`(temp ,number) (vector-ref temporaries number)) (leaf (leaf-operand leaf)))))
         (dolist (`((temp ,number) ,operator . ,operands) code)
           (vector-set! temporaries number (operation-result operator (map fetch operands))))
         (fetch result)))))

(defun leaf-operand (leaf)
  "The operand for an expression with no operator."
  (match leaf
    (`(var ,name) (name-operand name))
    (`(literal . ,fields) (table-ensure! *statics* leaf (lambda () (apply literal-value fields))))
    (`(implied-do . ,_) (apply implied-values (rest leaf)))
    (_ leaf)))

(defun implied-values (`(var ,name) from to step . items)
  "The array of the values of ITEMS in an implied DO. In a constructor, the index is its own."
  (let* ((`(,from ,to ,step) (map evaluate-integer (list from to step)))
         (counter (if (equal? (symbol-ref (find-symbol (running-unit) name) :storage) '(construct))
                      (bind-index! name from)
                      (name-view name)))
         (trips (iteration-count from to step))
         (elements (append-map (lambda (k)
                                 (charge-steps! 1)
                                 (store! counter (+ from (* k step)))
                                 (append-map (compose value-elements evaluate) items))
                               (range trips))))
    (store! counter (+ from (* trips step)))
    (as-vector elements)))

(defun optional-integer (operand)
  "The integer OPERAND as a Lisp number, or nil if it is left out."
  (and operand (as-number (loaded operand))))

(defun operation-result (operator operands)
  "The result of one instruction."
  (match operator
    (`(element ,name) (subscripted (name-view name) (map loaded operands)))
    (`(component ,name) (selected (as-view name (first operands)) (find-symbol (running-unit) name)
                                  (map loaded (rest operands))))
    (`(range) (cons 'range (map optional-integer operands)))
    (`(substring) (apply substring-view (as-view 'string (first operands)) (map optional-integer (rest operands))))
    (`(keyword ,name) `(keyword ,name ,@operands))
    (`(intrinsic ,name) (intrinsic-result name operands))
    (`(function ,name) (call-named name operands))
    (`(bound-function ,name) (call-bound name (first operands) (rest operands)))
    (`(defined-operation ,name) (call-operator name operands))
    (`(statement-function ,name) (statement-function-result (find-symbol (running-unit) name) (map loaded operands)))
    (`(structure ,name) (constructed (or (type-called name) (uncovered "the type ~a" name)) operands))
    (`(array ,text) (constructed-array text operands))
    (`(type-spec ,name) `(type-spec ,name ,@operands))
    (`(complex) (let ((parts (map loaded operands)))
                  (converted `(complex ,(if (any float? parts) 8 4)) (cons 'complex parts))))
    (`(,head) (intrinsic-operation head (map loaded operands)))))

(defun intrinsic-operation (head values)
  "The intrinsic operator HEAD on VALUES."
  (case head
    ((paren pos) (computed (first values)))
    ((neg) (elementwise negated-value values))
    ((not) (elementwise (partial binary-value 'eqv 'false) values))
    (else (if (any array-value? values)
              (elementwise (partial binary-value head) values)
              (binary-value head (first values) (second values))))))

(defun negated-value (value)
  "Minus the number VALUE."
  (match value
    (`(complex . ,parts) (cons 'complex (map negated-value parts)))
    (_ (like-typed value (- (as-number value))))))

(defun constructed-array (text operands)
  "The array that a constructor makes of OPERANDS, with the type that TEXT or a first `type-spec` gives, if any."
  (let* ((spec? (matches? (first operands) `(type-spec . ,_)))
         (type (cond (spec? (specified-type (first operands))) (text (spelled-run-type text)) (else nil)))
         (values (map loaded (if spec? (rest operands) operands)))
         (elements (append-map value-elements values)))
    (as-vector (if type (map (partial converted type) elements) elements) (or type (any value-type values)))))

(defun statement-function-result (entry values)
  "The statement function ENTRY on VALUES."
  (for-each bind-index! (symbol-ref entry :formals) values)
  (let ((value (evaluate (symbol-ref entry :value))))
    (if (string? value) (uncovered "statement functions of characters") (converted (symbol-ref entry :type) value))))
