;;; The symbolic value of an expression at a point of a unit.

(defrecord context "What is known at a point inside DEPTH loops. VALUES is a property list from
names to values; an array's value only tells its versions apart. FACTS is a system that holds."
  (values facts (depth 0)))

(define +entry-context+ (make-context) "The context in which each variable has its value on entry.")

(defun current-value (context key)
  "The value under KEY, which is a variable's name or stands for a bound of one."
  (match (getf (context-values context) key)
    (nil (poly-atom `(entry ,key)))
    ('changing (arbitrary-value))
    (value value)))

(defun variable-value (context variable)
  "The value of VARIABLE in CONTEXT; a new one each time if it may change unseen."
  (if (or (member (car (variable-area variable)) '(construct unknown))
          (intersection '(volatile cray) (variable-attributes variable))
          (sized-by-block? variable))
      (arbitrary-value)
      (current-value context (variable-name variable))))

(defun sized-by-block? (variable)
  "Whether VARIABLE may have other bounds or another length each time that its BLOCK starts, with no store to show it."
  (and (or (eq? (type-class (variable-type variable)) 'character)
           (and (not (deferred-shape? variable))
                (or (variable-shape variable) (eq? (type-class (variable-type variable)) 'derived))))
       (not (variable-bytes variable)) (block-local? variable)))

(defun frozen-value (context value name)
  "VALUE as the result of one evaluation in CONTEXT, which can be kept."
  (if (and (pair? value)
           (or (varies? +arbitrary-depth+ value)
               (> (length (collect-nodes '(entry unknown term) value)) +largest-value+)))
      (new-unknown (context-depth context) name)
      value))

(defun value-of (unit context expression)
  "The scalar EXPRESSION, converted to an integer, as a polynomial."
  (or (integer-value unit context expression) (opaque-value unit context 'pure expression)))

(defun integer-value (unit context expression)
  "The value of EXPRESSION; nil unless it is a scalar integer."
  (match expression
    ((? integer?) expression)
    (`(var ,name) (name-value unit context name))
    (`(,(and operator (or '+ '- '* '/ '**)) ,left ,right)
     (when-let* ((a (integer-value unit context left)) (b (integer-value unit context right)))
       (operation-value operator a b)))
    (`(,(or 'paren 'pos) ,operand) (integer-value unit context operand))
    (`(neg ,operand) (when-let (value (integer-value unit context operand)) (poly- value)))
    (_ :when (not (scalar-integer? unit expression)) nil)
    (`(literal ,_ ,_ ,(? integer? value)) :when (< (abs value) 1e12) value)
    (`(intrinsic ,name . ,arguments)
     (or (intrinsic-value unit context name arguments) (opaque-value unit context 'pure expression)))
    ((? designator?) (loaded-value unit context (designator-parts expression)))
    (_ (opaque-value unit context 'pure expression))))

(defun name-value (unit context name)
  "The value of the scalar integer NAME in CONTEXT, or nil."
  (if-let (variable (find-variable unit name))
      (and (eq? (type-class (variable-type variable)) 'integer)
           (null? (variable-shape variable))
           (if (eq? (car (variable-area variable)) 'construct)
               (construct-name-value unit context name)
               (variable-value context variable)))
      (and (scalar-integer? unit `(var ,name))
           (match (constant-value unit `(var ,name))
             ((? integer? value) :when (< (abs value) 1e12) value)
             (_ (term-value 'constant name))))))

(defun construct-name-value (unit context name)
  "The value of a NAME that a construct gives, or nil."
  (match (symbol-ref (find-symbol unit name) :storage)
    (`(associate ,(? designator? selector))
     :when (and (every (lambda (part) (null? (cdr part))) (designator-parts selector))
                (not (selector-may-move? unit name)))
     (integer-value unit context selector))
    (`(associate ,selector)
     (and (not (designator? selector)) (not (pointer-call? unit selector)) (scalar-expression? unit `(var ,name))
          (current-value context name)))
    (_ (arbitrary-value))))

(defun operation-value (operator a b)
  "The arithmetic OPERATOR on the values A and B."
  (case operator
    ((+) (poly+ a b))
    ((-) (poly- a b))
    ((*) (product-value a b))
    ((/) (quotient-value a b))
    (else (if (and (integer? b) (<= 0 b (if (integer? a) 30 3)))
              (fold product-value 1 (make-list b a))
              (term-value 'power a b)))))

(defun intrinsic-value (unit context name arguments)
  "The value of the intrinsic NAME on integer ARGUMENTS, or nil if it is not followed."
  (let ((operands (lambda ()
                    (let ((found (map (partial integer-value unit context) arguments)))
                      (and (every identity found) found)))))
    (case name
      ((max max0 min min0)
       (when-let (`(,a . ,others) (operands))
         (fold (partial extreme-value (if (member name '(max max0)) 'max 'min)) a others)))
      ((int) (and (or (eq? (second arguments) 8)
                      (and (null? (rest arguments))
                           (matches? (expression-type unit (first arguments)) `(integer ,(or 1 2)))))
                  (first (operands))))
      ((mod) (when-let (`(,a ,b) (operands)) (remainder-value a b)))
      ((modulo) (when-let (`(,a ,b) (operands)) (term-value 'modulo a b)))
      ((iand) (when-let (`(,a 1) (operands)) (term-value 'modulo a 2)))
      ((abs iabs) (when-let (`(,a) (operands)) (extreme-value 'max a (poly- a))))
      ((merge) (chosen-value unit context arguments))
      ((size lbound ubound) (inquiry-value unit context name arguments))
      (else nil))))

(defun inquiry-value (unit context inquiry arguments)
  "The value of SIZE, LBOUND or UBOUND, or nil. An empty array has the bounds 1 and 0, however it was declared."
  (when-let* ((variable (match (first arguments) (`(var ,name) (find-variable unit name)) (_ nil)))
              (k (match (inquiry-arguments arguments)
                   (`(,_ ,_ ,kind) :when (not (member (constant-value unit (or kind 4)) '(4 8))) nil)
                   (`(,_ nil ,_) (and (= (variable-rank variable) 1) 1))
                   (`(,_ ,dim ,_) (constant-value unit dim))))
              (`(,lower ,upper) (nth (1- k) (array-bounds unit context variable))))
    (and lower upper
         (case inquiry
           ((size) (let ((extent (poly+ (poly- upper lower) 1)))
                     (if (and (assumed-shape? variable) (not (deferred-shape? variable)))
                         extent
                         (extreme-value 'max extent 0))))
           (else (cond ((implies? (context-facts context) (at-most lower upper)) (if (eq? inquiry 'lbound) lower upper))
                       ((eq? lower 1) (if (eq? inquiry 'lbound) 1 (extreme-value 'max upper 0)))
                       (else (term-value inquiry lower upper))))))))

(defun bound-key (variable side k)
  "The key of the `lower` or `upper` bound of VARIABLE's dimension K, counted from 1."
  (symbol-append (variable-name variable) "@" side "@" k))

(defun rebased-dummy? (variable)
  "Whether VARIABLE is a dummy that takes only its extents from its actual, and not its lower bounds."
  (and (variable-has? variable 'dummy) (not (variable-whole variable)) (not (deferred-shape? variable))
       (not (variable-has? variable 'assumed-rank))))

(defun array-bounds (unit context variable)
  "The (LOWER UPPER) of each dimension of VARIABLE as values, with nil for one that is not known."
  (let ((declared (lambda (bound)
                    (cond ((integer? bound) bound)
                          ((or (variable-foreign variable) (matches? bound `(text ,_))
                               (unit-has? unit 'has-entries) (block-local? variable))
                           nil)
                          (else (let ((value (value-of unit (entry-context unit) bound)))
                                  (and (not (varies? +arbitrary-depth+ value)) value)))))))
    (map-indexed (lambda (i `(bounds . ,bounds))
                   (map (lambda (side bound)
                          (cond (bound (declared bound))
                                ((or (variable-foreign variable) (block-local? variable)) nil)
                                ((and (eq? side 'lower) (rebased-dummy? variable)) 1)
                                (else (current-value context (bound-key variable side (1+ i))))))
                        '(lower upper) bounds))
                 (variable-shape variable))))

(defun loaded-value (unit context parts)
  "The value of the element or component PARTS: the same while the array and the subscripts are."
  (let ((variable (find-variable unit (car (first parts)))))
    (if (and (rest parts) (last-pointer-component unit parts))
        (arbitrary-value)
        (apply term-value 'load
               (if variable (variable-value context variable) (term-value 'constant (car (first parts))))
               (map-indexed (lambda (i `(,name . ,subscripts))
                              `(part ,(if (and variable (zero? i)) (variable-name variable) name)
                                     ,@(map (partial value-of unit context) subscripts)))
                            parts)))))

(defun opaque-value (unit context kind expression)
  "A term of KIND for EXPRESSION that is the same wherever its variables are."
  (if (or (calls-procedure? expression)
          (any (lambda (node) (symbol-has? (find-symbol unit (third node)) 'pointer))
               (collect-nodes '(component) expression)))
      (arbitrary-value)
      (apply term-value kind (format "~s" expression)
             (filter-map (lambda (name)
                           (when-let (variable (find-variable unit name)) (variable-value context variable)))
                         (mentioned-names expression)))))
