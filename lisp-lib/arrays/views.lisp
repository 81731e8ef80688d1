;;; An array expression as its extents and a way to write any one of its elements.

(defrecord array-view "EXTENTS has an integer expression for each dimension, which may be negative if it is empty.
ELEMENT is a function from as many positions, counted from 0, to the value there. A scalar takes any positions."
  (extents element))

(defun scalar-view (expression)
  "The view of the scalar EXPRESSION."
  (make-array-view :element (constantly expression)))

(defun element-at (view positions)
  "The element of VIEW at POSITIONS."
  ((array-view-element view) positions))

(defun view-rank (view) "The number of VIEW's dimensions." (length (array-view-extents view)))

(defun expression-view (unit expression)
  "The view of EXPRESSION. What is to be evaluated only once becomes a step of the lowering."
  (match expression
    ((or (? integer?) `(literal . ,_) `(complex . ,_)) (scalar-view expression))
    ((? designator?) (operand-view unit expression))
    (`(keyword ,name ,value) (combined-view (lambda (own) `(keyword ,name ,own)) (list (expression-view unit value))))
    (`(,(and head (or 'paren 'neg 'pos 'not (? binary-operator?))) . ,operands)
     (combined-view (partial list head) (map (partial expression-view unit) operands)))
    (`(intrinsic ,name . ,arguments)
     (case (intrinsic-family name)
       ((elemental) (when (member name '(max min ishftc cmplx index scan verify)) (all-present! unit arguments))
                    (combined-view (partial list 'intrinsic name) (argument-views unit name arguments)))
       ((transformational) (transformational-view unit expression))
       (else (unless (scalar-expression? unit expression) (give-up "~a is not written as loops" name))
             (scalar-view expression))))
    (_ :when (scalar-expression? unit expression) (scalar-view (hoisted! unit expression)))
    (`(function ,name . ,arguments)
     (if (elemental-procedure? unit name)
         (elemental-call-view unit expression)
         (inlined-view unit name arguments)))
    (`(bound-function ,name . ,arguments)
     (if (elemental-procedure? unit name)
         (elemental-binding-view unit name arguments)
         (inlined-view unit name arguments)))
    (`(array . ,_) (constructor-view unit expression))
    (_ (give-up "~a is not written as loops" (source-text unit expression)))))

(defun constructor-view (unit constructor)
  "The view of the array CONSTRUCTOR, which must be one implied DO of one scalar, or a row with scalars at its ends."
  (match constructor
    (`(array nil (implied-do ,index ,from ,to ,step ,item))
     :when (and (scalar-expression? unit item) (type-bytes (expression-type unit item))
                (equal? (expression-type unit index) +default-integer+)
                (not (contains-node? '(implied-do statement-function substring) item)))
     (let ((values (control-view unit `(control ,index ,from ,to ,step))))
       (add-trait! 'saves)
       (combined-view (lambda (value) `(paren ,(substitute `((,index ,value)) item))) (list values))))
    (`(array nil . ,items) :when (padded-row? unit items) (padded-view unit items))
    (_ (give-up "this array constructor is not written as loops"))))

(defun padded-row? (unit items)
  "Whether the ITEMS of a constructor are one array of one dimension and up to two plain scalars, all of one type."
  (and (<= 2 (length items) 3) (not (contains-node? '(implied-do type-spec array) items)) (not (calls-procedure? items))
       (equal? (filter-map (lambda (item) (and (not (scalar-expression? unit item))
                                               (length (expression-extents unit item))))
                           items)
               '(1))
       (matches? (unique (map (partial expression-type unit) items)) `((,(or 'integer 'real) ,(? integer?))))))

(defun padded-view (unit items)
  "The view of a constructor whose ITEMS are a `padded-row?`."
  (let* ((views (map (partial expression-view unit) items))
         (before (or (position array-view-extents views) (give-up "the rank of a constructor is not plain to see")))
         (row (nth before views))
         (extent (first (array-view-extents row))))
    (when (or (/= (view-rank row) 1) (lowering-depth *lowering*))
      (give-up "this array constructor is not written as loops"))
    (not-empty! unit (list extent))
    (add-condition! `(> ,extent 0))
    (add-trait! 'saves)
    (make-array-view :extents (list (plus extent (1- (length items))))
                     :element (lambda (`(,position))
                                (fold (lambda (other k)
                                        `(at ,(minus position (if (< k before) k (plus extent (1- k))))
                                             ,(element-at (nth k views) nil) ,other))
                                      (element-at row `((clamped ,(minus position before) ,extent)))
                                      (without before (range (length items))))))))

(defun combined-view (combine views)
  "The view whose elements COMBINE makes of those of VIEWS, which conform."
  (make-array-view :extents (plainest-extents (filter-map array-view-extents views))
             :element (lambda (positions) (apply combine (map (lambda (view) (element-at view positions)) views)))))

(defun plainest-extents (choices)
  "For each dimension, the first of the CHOICES of extents that makes no inquiry, or else the first."
  (when (rest (unique (map length choices))) (give-up "the ranks of the operands are not plain to see"))
  (and choices
       (map (lambda (alike)
              (or (find (lambda (extent) (not (contains-node? '(intrinsic) extent))) alike) (first alike)))
            (apply map list choices))))

(defun all-present! (unit arguments)
  "Use the loops only if none of ARGUMENTS, which are passed to optional dummies, stands for an absent one."
  (dolist (argument (map argument-value arguments))
    (match argument
      ((or `(var ,name) `(component ,_ ,name))
       (let ((entry (find-symbol unit name)))
         (cond ((or (symbol-has? entry 'optional) (symbol-has? entry 'pointer))
                (give-up "~a may stand for an absent argument" (source-text unit argument)))
               ((symbol-has? entry 'allocatable) (add-needed! argument))
               (else nil))))
      (_ nil))))

(defun argument-views (unit name arguments)
  "The views of the ARGUMENTS of the elemental intrinsic NAME."
  (map-arguments (partial expression-view unit) scalar-view name arguments))

(defun map-arguments (on-value on-kind name arguments)
  "The ARGUMENTS of the elemental intrinsic NAME through ON-VALUE. A KIND, which must stay the constant expression that
it is, goes through ON-KIND."
  (let ((place (case name
                 ((achar aint anint ceiling char floor iachar ichar int len_trim logical maskl maskr nint real uint) 1)
                 ((cmplx) 2)
                 ((index scan verify) 3)
                 (else nil))))
    (map (lambda (argument position)
           (if (match argument (`(keyword ,key ,_) (eq? key 'kind)) (_ (equal? position place)))
               (on-kind argument)
               (on-value argument)))
         arguments (range (length arguments)))))

(defun elemental-call-view (unit `(function ,name . ,arguments))
  "The view of a call of the elemental function NAME."
  (unless (plain-type? (symbol-type unit name)) (give-up "the type of ~a is not plain" (display-name name)))
  (absent-arguments-excluded! unit name arguments)
  (let ((view (combined-view (partial list 'function name) (map (partial expression-view unit) arguments))))
    (unless (array-view-extents view) (give-up "the rank of ~a is not plain to see" (display-name name)))
    view))

(defun absent-arguments-excluded! (unit name arguments)
  "As `all-present!` for the ARGUMENTS of the procedure NAME, if that has an optional dummy."
  (unless (takes-only-values? unit name) (all-present! unit arguments)))

(define *stored* nil "The targets of the statement that is being lowered.")

(defun operand-view (unit designator)
  "The view of DESIGNATOR as an operand. A scalar that the statement may store into is read beforehand."
  (let ((view (designator-view unit designator)))
    (if (and (null? (array-view-extents view))
             (any (lambda (target) (designators-overlap? unit target designator)) *stored*)
             (type-bytes (expression-type unit designator)))
        (scalar-view (hoisted! unit designator))
        view)))

(defun designator-view (unit designator &key reallocated)
  "The view of DESIGNATOR. If it may be REALLOCATED, what is known of its bounds does not count."
  (let ((name (car (last (designator-parts designator)))))
    (when (or (contains-node? '(substring) designator) (symbol-has? (find-symbol unit name) 'assumed-rank)
              (matches? (symbol-ref (find-symbol unit (designator-name designator)) :storage) `(unknown . ,_)))
      (give-up "~a is not written as loops" (source-text unit designator))))
  (match designator
    (`(,(or 'var 'element) ,name . ,subscripts)
     (when (and (null? (symbol-ref (find-symbol unit name) :shape)) (not (scalar-expression? unit designator)))
       (give-up "the rank of ~a is not plain to see" (display-name name)))
     (part-view unit `(var ,name) name subscripts reallocated))
    (`(component ,base ,name . ,subscripts)
     (let ((outer (designator-view unit base)))
       (if (array-view-extents outer)
           (progn (when (or (type-parameter? designator) (type-has? (expression-type unit base) 'unknown))
                    (give-up "~a may be a type parameter" (source-text unit designator)))
                  (for-each (partial framed! unit) subscripts)
                  (combined-view (lambda (own) `(component ,own ,name ,@subscripts)) (list outer)))
           (part-view unit `(component ,base ,name) name subscripts reallocated))))))

(defun part-view (unit array name subscripts reallocated?)
  "The view of the designator ARRAY, which ends in the bare NAME, with SUBSCRIPTS."
  (if-let (shape (symbol-ref (find-symbol unit name) :shape))
      (let* ((definition (definition-of name))
             (views (map (lambda (subscript k)
                           (if (matches? subscript `(range . ,_))
                               (range-view unit array (dimension-bounds unit array name k reallocated?) k subscript)
                               (subscript-view unit subscript)))
                         (or subscripts (map (constantly '(range nil nil nil)) shape)) (range 1 (1+ (length shape))))))
        (when definition (can-read! unit definition subscripts views))
        (make-array-view :extents (append-map array-view-extents views)
                         :element (compose (if definition
                                               (partial defined-element definition)
                                               (partial with-subscripts array))
                                           (partial subscripts-at views))))
      (scalar-view array)))

(defun subscripts-at (views positions)
  "The subscripts, which have VIEWS, of the element of a section at POSITIONS."
  (map (lambda (view) (element-at view (and (array-view-extents view) (list (pop! positions))))) views))

(defun can-read! (unit definition subscripts views)
  "See to it that DEFINITION has values for SUBSCRIPTS, which have VIEWS."
  (unless (array-view-element (definition-view definition)) (give-up "an array is read before it is assigned"))
  (dolist (subscript (remove (lambda (subscript) (matches? subscript `(range . ,_))) subscripts))
    (unless (scalar-expression? unit subscript) (give-up "an array that is not stored has a vector subscript"))
    (framed! unit subscript))
  (unless (definition-whole definition) (within-definition! definition views)))

(defun subscript-view (unit subscript)
  "The view of SUBSCRIPT, which is a scalar or a vector."
  (if (scalar-expression? unit subscript)
      (progn (when (calls-procedure? subscript) (give-up "a subscript calls a function"))
             (scalar-view (if (contains-node? '(intrinsic) subscript)
                              (framed! unit (bound-as-asked unit subscript))
                              subscript)))
      (let ((view (expression-view unit subscript)))
        (when (> (view-rank view) 1) (give-up "the rank of a subscript is not plain to see"))
        view)))

(defun dimension-bounds (unit array name k reallocated?)
  "(LOWER EXTENT EXACT?) for dimension K of ARRAY, whose symbol is NAME. Unless they are EXACT?, the bounds that follow
from these are right only if the dimension is not empty."
  (match (definition-of name)
    ((and (? identity) (? definition-whole) definition)
     (let ((start (nth (1- k) (definition-starts definition))))
       (list start (nth (1- k) (definition-extents definition)) (not (bound-inquiry? start)))))
    (_ (stored-bounds *lowered-unit* array name k reallocated?))))

(defun stored-bounds (unit array name k reallocated?)
  "As `dimension-bounds`, for an array in memory."
  (let* ((entry (find-symbol unit name))
         (`(bounds ,lower ,upper) (nth (1- k) (symbol-ref entry :shape)))
         (own? (and (eq? name (display-name name)) (not (symbol-has? entry 'new))
                    (when-let (variable (find-variable unit name)) (not (global-variable? variable)))))
         (constant (lambda (bound) (when-let (value (constant-value unit bound))
                                     (and (< (abs value) 1000000000)
                                          (if (and own? (equal? (expression-type unit bound) +default-integer+))
                                              bound
                                              value)))))
         (low (cond (lower (constant lower))
                    ((and (equal? (symbol-ref entry :storage) '(dummy)) (not (deferred-symbol? entry))) 1)
                    (else nil)))
         (high (and low (constant upper))))
    (list (or low (and (always-from-one? unit array) 1) (and (not reallocated?) (known-lower-bound unit array k))
              (bound-inquiry 'lbound array k))
          (if high (plus (minus high low) 1) (bound-inquiry 'size array k))
          (and low t))))

(defun known-lower-bound (unit array k)
  "LBOUND(ARRAY, K) where the statement that is being lowered starts, if that is a known number."
  (let ((value (integer-value unit (statement-context unit (lowering-statement *lowering*))
                              `(intrinsic lbound ,array ,k))))
    (and (integer? value) (< (abs value) 1000000000) value)))

(defun range-view (unit array `(,lower ,extent ,exact?) k `(range ,from ,to ,step))
  "The view of the subscripts FROM:TO:STEP of dimension K of ARRAY, which has EXTENT elements from LOWER on."
  (let* ((stride (if step (constant-value unit step) 1))
         (start (if from (bound-as-asked unit from) lower))
         (end (if to (bound-as-asked unit to) (plus lower extent -1))))
    (unless (and stride (< 0 (abs stride) 65536)) (give-up "a stride is not a constant"))
    (when (and (or from to (/= stride 1)) (not (and from to)) (not (and exact? (positive? stride)))
               (not (open-ended? unit array k)))
      (add-condition! `(> ,(bound-inquiry 'size array k) 0)))
    (for-each (partial framed! unit) (append (and from (list from)) (and to (list to)) (list start end)))
    (make-array-view :extents (list (divided (plus (minus end start) stride) stride))
               :element (lambda (`(,position)) (plus start (times stride position))))))

(defun open-ended? (unit array k)
  "Whether K is the last dimension of ARRAY, and that has an assumed size. It has a lower bound but no extent."
  (when-let (variable (match array (`(var ,name) (find-variable unit name)) (_ nil)))
    (and (assumed-size? variable) (= k (variable-rank variable)))))

(defun bound-as-asked (unit bound)
  "The integer expression BOUND with each term that is the size of a dimension as a `bound-inquiry`."
  (simplify-integer
   (poly->expression (expression->poly bound)
                    (match-lambda
                     (`(intrinsic size ,(and array (or `(var ,name) `(component ,_ ,name))) . ,others)
                      :when (matches? (list (length (symbol-ref (find-symbol unit name) :shape)) others)
                                      (or `(1 nil) `(,(? positive?) (,(or (? integer?) `(keyword dim ,(? integer?)))))))
                      (bound-inquiry 'size array (if others (argument-value (first others)) 1)))
                     (`(intrinsic int ,value)
                      :when (and (contains-node? '(intrinsic) value) (scalar-integer? unit value))
                      `(paren ,value))
                     (other other)))))
