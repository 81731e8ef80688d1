;;; The extents of an array expression, as far as a compiler knows them: a list with an integer or nil for each
;;; dimension. It is empty for a scalar, and for what is not known to be an array.

(defun expression-extents (unit expression)
  "The extents of EXPRESSION."
  (match expression
    ((? type-parameter?) nil)
    ((? designator?) (append-map (partial part-extents unit) (designator-parts expression)))
    (`(array ,_ . ,items) (list (item-count unit items)))
    (`(keyword ,_ ,value) (expression-extents unit value))
    ((? elementwise-operands) (common-extents unit (elementwise-operands expression)))
    (`(intrinsic ,name . ,arguments) (intrinsic-extents unit name (map argument-value arguments)))
    (`(,(or 'function 'bound-function 'defined-operation) ,name . ,arguments) (result-extents unit name arguments))
    (_ nil)))

(defun type-parameter? (expression)
  "Whether EXPRESSION asks for %KIND or %LEN. That is written as a component, but is one number for a whole array."
  (matches? expression `(component ,_ ,(or 'intrinsic%kind 'intrinsic%len))))

(defun common-extents (unit expressions)
  "The extents of those of EXPRESSIONS that are arrays, which conform."
  (fold (lambda (known extents) (if known (map (lambda (a b) (or a b)) known extents) extents))
        nil (filter identity (map (partial expression-extents unit) expressions))))

(defun element-count (extents)
  "The product of EXTENTS as a float, or nil if one of them is not known."
  (and (every identity extents) (apply * 1.0 extents)))

(defun part-extents (unit `(,name . ,subscripts))
  "The extents that this part of a designator contributes."
  (let ((shape (symbol-ref (find-symbol unit name) :shape)))
    (if subscripts
        (append-map (lambda (subscript `(bounds ,lower ,upper))
                      (match subscript
                        (`(range ,from ,to ,step)
                         (list (constant-trips unit (or from lower) (or to upper) (or step 1))))
                        (_ (expression-extents unit subscript))))
                    subscripts shape)
        (map (partial constant-extent unit) shape))))

(defun constant-trips (unit from to step)
  "How many values lie from the expression FROM to TO by STEP, if that is constant."
  (when-let* ((from (constant-value unit from)) (to (constant-value unit to)) (step (constant-value unit step)))
    (and (/= step 0) (max 0 (quotient (+ (- to from) step) step)))))

(defun item-count (unit items)
  "How many values the ITEMS of an array constructor give, if that is constant."
  (let ((counts (map (match-lambda
                      (`(implied-do ,_ ,from ,to ,step . ,inner)
                       (element-count (list (constant-trips unit from to (or step 1)) (item-count unit inner))))
                      (`(type-spec . ,_) 0)
                      (item (element-count (expression-extents unit item))))
                     items)))
    (and (every identity counts) (round (min 1e15 (sum counts))))))

(defun intrinsic-extents (unit name arguments)
  "The extents of the intrinsic NAME, which is not elemental, on ARGUMENTS."
  (let ((own (expression-extents unit (first arguments))))
    (case name
      ((cshift eoshift) own)
      ((transpose) (reverse own))
      ((matmul) (append (butlast own) (rest (expression-extents unit (second arguments)))))
      ((spread) (append own (list (constant-value unit (third arguments)))))
      ((unpack) (expression-extents unit (second arguments)))
      ((pack) '(nil))
      ((reshape) (match (second arguments)
                   (`(array ,_ . ,items) (map (partial constant-value unit) items))
                   (_ (list (when-let (count (element-count own)) (round count))))))
      ((sum product maxval minval count any all norm2)
       (when-let (k (constant-value unit (second arguments))) (append (take own (max 0 (1- k))) (drop own (max 0 k)))))
      (else nil))))

(defun elemental-procedure? (unit name)
  "Whether all that a call of NAME may run is elemental."
  (when-let (targets (symbol-ref (find-symbol unit name) :targets))
    (every (lambda (target) (member 'elemental (getf (cddr target) :attributes))) targets)))

(defun result-symbol (unit name)
  "The result of the function NAME, if all that it may run have results of one rank; else nil."
  (let ((results (map (lambda (target) (getf (cddr target) :result)) (symbol-ref (find-symbol unit name) :targets))))
    (and (null? (rest (unique (map (lambda (result) (length (symbol-ref result :shape))) results))))
         (first results))))

(defun result-extents (unit name arguments)
  "The extents of the function NAME on ARGUMENTS. Explicit bounds that follow the arguments are taken to be as large
as the largest constant one."
  (let ((result (result-symbol unit name)))
    (cond ((elemental-procedure? unit name) (common-extents unit arguments))
          ((deferred-symbol? result) (map (constantly nil) (symbol-ref result :shape)))
          (else (map (lambda (bounds) (or (constant-extent unit bounds) (largest-argument unit arguments)))
                     (symbol-ref result :shape))))))

(defun largest-argument (unit arguments)
  "The largest constant among the integers and the extents of ARGUMENTS, or nil."
  (when-let (sizes (filter identity (append-map (lambda (argument)
                                                  (cons (constant-value unit (argument-value argument))
                                                        (expression-extents unit argument)))
                                                arguments)))
    (apply max 0 sizes)))
