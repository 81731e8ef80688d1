;;; Inlining and unrolling put constants where variables were. A compiler folds what is made of constants, and rejects
;;; a division by zero or an overflow there, though the program might never have used that value.

(define +bit-intrinsics+ '(btest dshiftl dshiftr ibclr ibits ibset ishft ishftc lshift rshift shifta shiftl shiftr)
  "The intrinsics whose constant positions a compiler checks, whatever their first argument is.")

(defun may-not-fold? (unit source tree)
  "Whether a compiler might reject an operation in TREE that is not in the statement SOURCE, for its constants."
  (match tree
    ((or (? (complement pair?)) `(literal . ,_) (? designator?)) nil)
    (_ (or (and (member (car tree) '(+ - * / ** intrinsic)) (doubtful-operation? unit tree) (not (occurs? tree source)))
           (any (partial may-not-fold? unit source) tree)))))

(defun doubtful-operation? (unit operation)
  "Whether OPERATION itself has constant operands that are not known to be fit for it."
  (let ((number (partial constant-number unit)) (constant? (partial made-of-constants? unit)))
    (match operation
      (`(intrinsic merge . ,_) nil)
      ((? constant?) (not (number operation)))
      (`(/ ,_ ,divisor) (and (constant? divisor) (zero? (or (number divisor) 1))))
      (`(intrinsic ,(or 'mod 'modulo 'atan2) ,_ ,divisor) (and (constant? divisor) (zero? (or (number divisor) 0))))
      (`(intrinsic ,(? (lambda (name) (member name +bit-intrinsics+))) ,value . ,others)
       (let ((places (map number (filter constant? others))))
         (not (and (every identity places)
                   (or (eq? (second operation) 'ishft) (every (complement negative?) places))
                   (< (sum (map abs places)) (* 8 (or (type-bytes (expression-type unit (without-steps value))) 0)))))))
      (_ nil))))

(defun made-of-constants? (unit tree)
  "Whether TREE names nothing but constants."
  (match tree
    ((or (? (complement pair?)) `(literal . ,_)) t)
    (`(,(or 'var 'element 'function) ,name . ,operands)
     (and (symbol? name) (eq? (symbol-ref (find-symbol unit name) :class) 'constant)
          (every (partial made-of-constants? unit) operands)))
    (_ (every (partial made-of-constants? unit) tree))))

(defun constant-number (unit expression)
  "About the value of the constant EXPRESSION, if that is known to exist and to fit its type; else nil."
  (when-let (value (try (rough-value unit expression) (catch _ nil)))
    (and (< (abs value) (match (expression-type unit expression)
                          (`(integer ,(? integer? kind)) (expt 2.0 (1- (* 8 kind))))
                          (`(real ,(or 8 10 16)) 1e308)
                          (_ 1e38)))
         value)))

(defun rough-value (unit expression)
  "The constant EXPRESSION as a float. It is nil, or an error, if there is none or none is known."
  (let* ((value (partial rough-value unit))
         (exact (match expression
                  ((? integer?) (float expression))
                  (`(literal (integer ,_) ,_ ,whole) (float whole))
                  (`(literal (real ,_) ,text ,_) (real-literal-value text))
                  (`(var ,name) (value (symbol-ref (find-symbol unit name) :value)))
                  (`(element ,name ,subscript) (value (constant-element unit name subscript)))
                  ((or `(,(or 'paren 'pos) ,inner) `(keyword ,_ ,inner)) (value inner))
                  (`(neg ,inner) (- (value inner)))
                  (`(,(and operator (or '+ '- '* '/ '**)) ,a ,b)
                   ((case operator ((+) +) ((-) -) ((*) *) ((/) /) (else expt)) (value a) (value b)))
                  (`(intrinsic ,(or 'real 'dble 'float 'int) ,inner . ,_) (value inner))
                  (`(intrinsic ,name . ,arguments) (rough-intrinsic name (map value arguments)))
                  (_ nil))))
    (if (and exact (eq? (type-class (expression-type unit expression)) 'integer))
        (float (if (negative? exact) (ceiling exact) (floor exact)))
        exact)))

(defun rough-intrinsic (name arguments)
  "The intrinsic NAME on the floats ARGUMENTS, or nil."
  (match (cons name arguments)
    (`(abs ,x) (abs x))
    (`(sqrt ,x) (and (>= x 0) (sqrt x)))
    (`(log ,x) (and (> x 0) (log x)))
    (`(exp ,x) (expt 2.718281828459045 x))
    (`(max . ,_) (apply max arguments))
    (`(min . ,_) (apply min arguments))
    (`(atan ,x) (and (= x 1) 0.7853981633974483))
    (`(acos ,x) (and (= x -1) 3.141592653589793))
    (_ nil)))

(defun real-literal-value (text)
  "The value of the real constant that is written TEXT."
  (let ((`(,digits . ,exponent) (split (join (split (first (split (string-downcase text) "_")) "d") "e") "e")))
    (string->number (str "0" digits (if (string-suffix? "." digits) "0" "") "e" (or (first exponent) 0)))))

(defun constant-element (unit name subscript)
  "The expression for the element SUBSCRIPT of the constant NAME, if its value lists each of its elements; else nil."
  (let ((entry (find-symbol unit name)))
    (match (list (symbol-ref entry :shape) (symbol-ref entry :value))
      (`(((bounds ,lower ,_)) (array ,_ . ,items))
       (and (not (contains-node? '(implied-do) items)) (every (partial scalar-expression? unit) items)
            (nth (- (constant-value unit subscript) (constant-value unit lower)) items)))
      (_ nil))))
