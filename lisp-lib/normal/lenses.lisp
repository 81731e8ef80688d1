;;; A helper's dummy arrays, as parts of the caller's.

(defrecord lens "How a dummy array lies in the caller's ARRAY. DIMENSIONS has for each dimension of that a subscript,
or (moving START STEP END) where the dummy moves along it; EXTENTS says how far. One that starts at an element RUNS-ON
into the next column, unless a test says otherwise: of its subscripts, or of its declared size if it is BOUNDED."
  (array dimensions extents runs-on bounded))

(define *needs* nil "The comparisons of extents that the helper in hand relies on.")
(define *unwritable* nil "A function that gives up on the helper in hand.")

(defun stores-into? (callee variable)
  "Whether CALLEE may store into its VARIABLE."
  (any write-use? (variable-uses callee nil variable)))

(defun assignable? (unit designator)
  "Whether a statement of UNIT may assign to DESIGNATOR."
  (when-let (variable (find-variable unit (second designator)))
    (not (intersection '(intent-in protected) (variable-attributes variable)))))

(defun holds-its-place? (unit statement subscripts)
  "Whether SUBSCRIPTS, of an argument, stay the same while the procedure that STATEMENT calls is running."
  (or (not (or (subroutine-call? statement) (calls-with-effects? unit statement)))
      (invariant-in? unit statement subscripts)))

(defun dummy-lens (unit statement callee dummy actual)
  "The lens of the array DUMMY of CALLEE on ACTUAL at STATEMENT, or nil."
  (when-let* ((`(,(or 'var 'element) ,name . ,given) actual)
              (array (find-variable unit name))
              (plain? (and (variable-shape array) (not (under-array? (variable-steps array)))
                           (not (intersection '(optional volatile assumed-rank) (variable-attributes array)))
                           (not (deferred-shape? dummy)) (steady-bounds? callee dummy)
                           (or (not (stores-into? callee dummy)) (assignable? unit actual))
                           (holds-its-place? unit statement given)))
              (lens (if (and given (scalar-expression? unit actual))
                        (element-lens unit statement name given (variable-rank dummy))
                        (section-lens unit statement name (or given (whole-ranges (variable-shape array)))))))
    (and (member (length (lens-extents lens)) (list 1 (variable-rank dummy)))
         (if (and (lens-runs-on lens) (rest given) (sized-vector? dummy) (indexed-by-data? callee dummy))
             (lens-with lens :runs-on nil :bounded t)
             lens))))

(defun sized-vector? (dummy)
  "Whether DUMMY has one dimension, whose upper bound is declared."
  (and (= (variable-rank dummy) 1) (not (assumed-size? dummy)) (not (assumed-shape? dummy))))

(defun indexed-by-data? (callee dummy)
  "Whether CALLEE reads a subscript of its DUMMY from an array, directly or through a scalar."
  (let ((read (filter-map (match-lambda (`(assign ,_ (var ,name) (element . ,_)) name) (_ nil))
                          (unit-statements callee))))
    (any (lambda (`(element ,name . ,subscripts))
           (and (eq? name (variable-name dummy))
                (or (contains-node? '(element) subscripts) (intersection (mentioned-names subscripts) read))))
         (collect-nodes '(element) (unit-body callee)))))

(defun steady-bounds? (callee dummy)
  "Whether CALLEE leaves alone what the bounds of its array DUMMY are declared with."
  (not (any (partial stores-into? callee)
            (filter-map (partial find-variable callee) (mentioned-names (variable-shape dummy))))))

(defun whole-ranges (dimensions)
  "The subscript : for each of DIMENSIONS."
  (map (constantly '(range nil nil nil)) dimensions))

(defun section-lens (unit statement name subscripts)
  "The lens on the section SUBSCRIPTS of the array NAME at STATEMENT, or nil."
  (let ((dimensions (map-indexed (partial lens-dimension unit statement name) subscripts)))
    (and (every identity dimensions)
         (make-lens :array name :dimensions dimensions
                    :extents (map (lambda (`(moving ,start ,step ,end)) (divided (plus (minus end start) step) step))
                                  (filter moving? dimensions))))))

(defun element-lens (unit statement name subscripts rank)
  "The lens of RANK dimensions that starts at the element SUBSCRIPTS of the array NAME at STATEMENT, or nil."
  (when-let* ((leading (take subscripts rank))
              (lens (section-lens unit statement name (append (map (lambda (start) `(range ,start nil nil)) leading)
                                                              (drop subscripts rank))))
              (columns (section-lens unit statement name (whole-ranges leading))))
    (lens-with lens :extents (lens-extents columns) :runs-on t)))

(defun lens-dimension (unit statement name k subscript)
  "What a lens on the array NAME has for its dimension K, which the actual gives SUBSCRIPT at STATEMENT; or nil."
  (let ((plain? (lambda (part) (or (null? part) (and (scalar-expression? unit part) (roomy-integer? unit part))))))
    (match subscript
      (`(range ,from ,to ,step)
       (and (plain? from) (plain? to) (or (null? step) (positive? (or (constant-value unit step) 0)))
            (let ((`(,low ,high) (lens-ends unit statement name k)))
              (list 'moving (or from low) (or step 1) (or to high)))))
      (_ (and (plain? subscript) subscript)))))

(defun lens-ends (unit statement name k)
  "The bounds of the dimension K of the array NAME at STATEMENT. A lower one that is not known is taken to be its
`likely-lower-bound`, which `lower-bound-needs` then asks."
  (let* ((`(,lower ,upper) (map (lambda (side) (present-bound unit statement name side k)) '(lbound ubound)))
         (low (if (bounds-inquiry? lower) (likely-lower-bound unit name k) lower)))
    (list low (if (bounds-inquiry? upper) (plus low `(intrinsic size (var ,name) ,(1+ k)) -1) upper))))

(defun lower-bound-needs (unit statement lens)
  "The comparisons under which the `lens-ends` of LENS at STATEMENT are right."
  (filter identity (map-indexed (lambda (k dimension)
                                  (let ((lower (present-bound unit statement (lens-array lens) 'lbound k)))
                                    (and (moving? dimension) (bounds-inquiry? lower)
                                         `(== ,lower ,(likely-lower-bound unit (lens-array lens) k)))))
                                (lens-dimensions lens))))

(defun moving? (dimension)
  "Whether the dummy of a lens moves along DIMENSION."
  (matches? dimension `(moving . ,_)))

(defun column-conditions (form lenses statement)
  "The `assuring-conditions` that each element of STATEMENT of FORM in one of LENSES stays within its column."
  (assuring-conditions
   (normal-form-unit form) (normal-form-loop form) statement
   (append-map (lambda (`(element ,name . ,subscripts))
                 (append-map (lambda (lens) (and (eq? (lens-array lens) name) (column-limits lens subscripts)))
                             lenses))
               (collect-nodes '(element) (statement-header statement)))))

(defun column-limits (lens subscripts)
  "The comparisons by which SUBSCRIPTS, of the array of LENS, do not run on past a column."
  (append-map (lambda (subscript dimension)
                (and (moving? dimension)
                     (map (lambda (end) `(<= ,end ,(fourth dimension)))
                          (match subscript (`(range ,from ,to ,_) (list from to)) (_ (list subscript))))))
              (butlast subscripts) (lens-dimensions lens)))

(defun in-caller (unit callee meanings tree)
  "TREE, which is of CALLEE, in the names of UNIT. MEANINGS has (NAME MEANING) for its own."
  (let ((translate (partial in-caller unit callee meanings)))
    (match tree
      (`(intrinsic ,(? (lambda (name) (eq? (intrinsic-family name) 'inquiry)) inquiry) . ,arguments)
       :when (any (lambda (name) (lens? (lookup name meanings))) (mentioned-names arguments))
       (lens-inquiry unit callee meanings inquiry arguments))
      (`(,(or 'var 'element) ,name . ,subscripts)
       (match (lookup name meanings)
         (`(same ,expression)
          (if subscripts `(element ,(second expression) ,@(map translate subscripts) ,@(cddr expression)) expression))
         (lens (lens-element lens (dummy-bounds unit callee meanings name) (map translate subscripts)))))
      (`(literal . ,_) (with-known-kinds unit tree))
      ((? pair?) (map translate tree))
      (_ tree))))

(defun dummy-bounds (unit callee meanings name)
  "The (LOWER UPPER) of each dimension of the dummy NAME in the names of UNIT, with nil for no upper bound. What the
lens of an explicit shape relies on is added to `*needs*`."
  (let* ((extents (lens-extents (lookup name meanings)))
         (variable (find-variable callee name))
         (bounds (map-indexed (lambda (k `(bounds ,lower ,upper))
                                (let ((low (if lower (in-caller unit callee meanings lower) 1)))
                                  (list low (cond ((null? upper) (plus low (nth k extents) -1))
                                                  ((matches? upper `(text ,_)) nil)
                                                  (else (in-caller unit callee meanings upper))))))
                              (variable-shape variable))))
    (unless (every (lambda (bound) (or (null? bound) (roomy-integer? (with-new-symbols unit) bound)))
                   (flatten-once bounds))
      (*unwritable*))
    (unless (assumed-shape? variable)
      (for-each (lambda (`(,low ,high) extent) (push! `(== ,(plus (minus high low) 1) ,extent) *needs*))
                bounds (butlast extents)))
    (when (lens-bounded (lookup name meanings))
      (let ((`(,low ,high) (first bounds)) (`(moving ,start ,_ ,end) (first (lens-dimensions (lookup name meanings)))))
        (push! `(<= ,(plus start (minus high low)) ,end) *needs*)))
    bounds))

(defun with-new-symbols (unit)
  "UNIT with the symbols that the edit in progress has declared."
  (unit-with unit :symbols (append (unit-symbols unit) (reverse *new-symbols*))))

(defun lens-element (lens bounds subscripts)
  "What SUBSCRIPTS of the dummy with LENS and BOUNDS name; with none, all of it."
  (let ((offsets (map (lambda (subscript `(,low ,high))
                        (match subscript
                          (`(range ,from ,to ,(and step (or 'nil (? integer?))))
                           `(range ,(minus (or from low) low) ,(minus (or to high (*unwritable*)) low) ,(or step 1)))
                          ((? (partial contains-node? '(range))) (*unwritable*))
                          (_ (minus subscript low))))
                      (or subscripts (whole-ranges bounds)) bounds)))
    (when (< (length (lens-extents lens)) (length offsets))
      (when (contains-node? '(range) (rest offsets)) (*unwritable*))
      (set! offsets (list (flattened-offset offsets bounds))))
    `(element ,(lens-array lens)
              ,@(map (match-lambda
                      (`(moving ,start ,step ,_)
                       (let ((at (lambda (offset) (plus start (times step offset)))))
                         (match (pop! offsets)
                           (`(range ,from ,to ,by) (let ((stride (times step by)))
                                                     `(range ,(at from) ,(at to) ,(and (not (eq? stride 1)) stride))))
                           (offset (at offset)))))
                      (fixed fixed))
                     (lens-dimensions lens)))))

(defun flattened-offset (offsets bounds)
  "The distance from the start of an array with BOUNDS of the place that has OFFSETS along its dimensions."
  (if (rest offsets)
      (let* ((`(,low ,high) (first bounds))
             (columns (times (flattened-offset (rest offsets) (rest bounds)) (plus (minus high low) 1))))
        (match (first offsets)
          (`(range ,from ,to ,by) `(range ,(plus from columns) ,(plus to columns) ,by))
          (rows (plus rows columns))))
      (first offsets)))

(defun lens-inquiry (unit callee meanings inquiry arguments)
  "The size or the bound along one dimension that INQUIRY on ARGUMENTS asks of a dummy of CALLEE, in the names of UNIT."
  (match (cons inquiry (inquiry-arguments arguments))
    (`(,(or 'size 'lbound 'ubound) (var ,name) ,dimension ,kind)
     :when (and (lens? (lookup name meanings)) (or (null? kind) (member (constant-value callee kind) '(4 8))))
     (let* ((bounds (dummy-bounds unit callee meanings name))
            (k (if dimension (constant-value callee dimension) (and (eq? inquiry 'size) (null? (rest bounds)) 1)))
            (`(,low ,high) (or (and k (nth (1- k) bounds)) (*unwritable*)))
            (extent (plus (minus (or high (*unwritable*)) low) 1))
            (answer (case inquiry ((size) extent) ((lbound) low) (else high))))
       (unless (equal? (expression-type (with-new-symbols unit) answer) +default-integer+) (*unwritable*))
       (push! `(>= ,extent ,(if (or (eq? inquiry 'size) (eq? low 1)) 0 1)) *needs*)
       (if (and kind (eq? (constant-value callee kind) 8)) (widened unit answer) `(paren ,answer))))
    (_ (*unwritable*))))
