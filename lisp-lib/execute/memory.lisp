;;; The executor's memory. Storage is a table from byte offsets to scalars, so that COMMON, EQUIVALENCE
;;; and an element passed as an array overlap as they do in a compiled program. Each character has a cell, and so has
;;; each part of a complex number.

(defrecord storage "The CELLS of one area, its NUMBER among the areas, and its size in BYTES if that is fixed."
  (number cells bytes))

(defrecord view "A variable or a part of one, called NAME: scalars of TYPE in STORAGE from the offset BASE.
AXES has the (LOWER EXTENT STRIDE) of each dimension. If the elements lie elsewhere, as those of p%x and a(list) do,
LOCATE gives the view of the one for an offset. A polymorphic one has its DECLARED type too."
  (name storage base type axes locate declared))

(defrecord holder "An allocatable or a POINTER? called NAME. CELL is the view in which it keeps its target, so that a
race on that is seen. It is declared with TYPE and RANK, and may be POLYMORPHIC?."
  (name cell type rank pointer? polymorphic?))

(define *storages* 0 "How many areas have been made.")
(define *access-watchers* nil "Functions that are told of each access: (WATCHER VIEW OFFSET WRITE?).")

(defun new-storage (&optional bytes)
  "An area with nothing stored in it."
  (make-storage :number (inc! *storages*) :cells (make-table) :bytes bytes))

(defun cell-bytes (type)
  "How many offsets a scalar of TYPE takes."
  (match type
    (`(string ,size) size)
    (`(derived ,_) 1)
    (_ (or (type-bytes type) (uncovered "the type ~a" type)))))

(defun dense-axes (type ranges)
  "The axes of an array of TYPE with RANGES, each (LOWER UPPER), that has no gaps."
  (let ((stride (cell-bytes type)))
    (map (lambda (`(,lower ,upper))
           (let ((axis (list lower (max 0 (- upper lower -1)) stride)))
             (set! stride (* stride (second axis)))
             axis))
         ranges)))

(defun new-view (name type ranges)
  "A variable in an area of its own."
  (let ((axes (dense-axes type ranges)))
    (make-view :name name :storage (new-storage (* (cell-bytes type) (product (map second axes)))) :base 0
               :type type :axes axes)))

(defun view-extents (view) "The extent of each dimension of VIEW." (map second (view-axes view)))

(defun view-ranges (view)
  "The (LOWER UPPER) of each dimension of VIEW."
  (map (lambda (`(,lower ,extent ,_)) (list lower (+ lower extent -1))) (view-axes view)))

(defun value-ranges (value)
  "The (LOWER UPPER) of each dimension of VALUE."
  (and (array-value? value)
       (map (lambda (lower extent) (list lower (+ lower extent -1)))
            (or (array-value-lowers value) (map (constantly 1) (value-extents value))) (value-extents value))))

(defun view-offsets (view)
  "The offset of each element of VIEW, in Fortran's order."
  (charge-steps! (quotient (product (view-extents view)) 4))
  (fold (lambda (offsets `(,_ ,extent ,stride))
          (append-map (lambda (k) (map (partial + (* k stride)) offsets)) (range extent)))
        (list (view-base view)) (view-axes view)))

(defun element-view (view offset)
  "The scalar of VIEW at OFFSET."
  (if-let (locate (view-locate view)) (locate offset) (view-with view :base offset :axes nil)))

(defun element-views (view)
  "The view of each element of VIEW."
  (map (partial element-view view) (view-offsets view)))

(defun projected (view type part)
  "The view of TYPE that has, for each element of VIEW, the scalar that the function PART gives."
  (if (view-axes view)
      (view-with view :type type :declared nil :locate (lambda (offset) (part (element-view view offset))))
      (part view)))

(defun check-offset (view offset)
  "Signal an error unless OFFSET lies in the storage of VIEW."
  (when (>= offset (or (storage-bytes (view-storage view)) (1+ offset)))
    (error "~a is used past the end of the array that was passed for it" (view-name view))))

(defun cell-contents (view offset)
  "What was last stored in the cell of VIEW at OFFSET, or nil. The watchers are told."
  (check-offset view offset)
  (dolist (watcher *access-watchers*) (watcher view offset nil))
  (table-ref (storage-cells (view-storage view)) offset))

(defun set-cell! (view offset contents)
  "Put CONTENTS in the cell of VIEW at OFFSET. The watchers are told."
  (check-offset view offset)
  (dolist (watcher *access-watchers*) (watcher view offset t))
  (table-set! (storage-cells (view-storage view)) offset contents))

(defun typed-contents (view offset type)
  "The scalar of TYPE in the cell of VIEW at OFFSET; zero if nothing has been stored there."
  (let ((value (cell-contents view offset)))
    (cond ((null? value) (blank-value type))
          ((and (not (table? value))
                (or (equal? (scalar-type value) type) (and (symbol? value) (eq? (car type) 'logical))))
           value)
          (else (uncovered "reading ~a as another type than was stored" (view-name view))))))

(defun read-cell (view offset)
  "The scalar of VIEW at OFFSET."
  (match (view-type view)
    (_ :when (view-locate view) (loaded (element-view view offset)))
    (`(string ,size) (join (map (lambda (k) (typed-contents view (+ offset k) '(string 1))) (range size)) ""))
    (`(complex ,kind) `(complex ,(typed-contents view offset `(real ,kind))
                                ,(typed-contents view (+ offset kind) `(real ,kind))))
    (`(derived ,_) (loaded-record (element-view view offset)))
    (type (typed-contents view offset type))))

(defun write-cell! (view offset value)
  "Store the scalar VALUE in VIEW at OFFSET."
  (let ((value (converted (view-type view) value)))
    (match (view-type view)
      (_ :when (view-locate view) (store! (element-view view offset) value))
      (`(string ,size) (dotimes (k size) (set-cell! view (+ offset k) (substring value k (1+ k)))))
      (`(complex ,kind) (set-cell! view offset (second value)) (set-cell! view (+ offset kind) (third value)))
      (`(derived ,_) (store-record! (element-view view offset) value))
      (_ (set-cell! view offset value)))))

(defun new-holder (name entry type)
  "The allocatable or pointer NAME, which the symbol ENTRY declares with TYPE, with no target."
  (make-holder :name name :cell (make-view :name name :storage (new-storage)) :type type
               :rank (length (symbol-ref entry :shape)) :pointer? (not (symbol-has? entry 'allocatable))
               :polymorphic? (polymorphic-symbol? entry)))

(defun polymorphic-symbol? (entry)
  "Whether the symbol ENTRY is declared with CLASS."
  (and (member 'polymorphic (symbol-ref entry :type)) t))

(defun held (holder) "The target of HOLDER, or nil." (cell-contents (holder-cell holder) 0))

(defun hold! (holder target)
  "Give HOLDER the TARGET, which may be nil."
  (set-cell! (holder-cell holder) 0
             (if (and (view? target) (eq? (first (holder-type holder)) 'derived))
                 (seen-as target (holder-type holder) (holder-polymorphic? holder))
                 target)))

(defun seen-as (view type polymorphic?)
  "VIEW through a name of the derived TYPE, which keeps the type of VIEW only if it is POLYMORPHIC?."
  (cond (polymorphic? (view-with view :declared type))
        ((and (view-locate view) (not (equal? type (view-type view))))
         (projected view type (lambda (element) (seen-as element type nil))))
        (else (view-with view :type type :declared nil))))

(defun target-of (operand)
  "OPERAND, or its target if it is a holder. It must be there."
  (cond ((holder? operand)
         (or (held operand)
             (error "~a is not ~a" (holder-name operand) (if (holder-pointer? operand) "associated" "allocated"))))
        ((member operand '(absent disassociated)) (error "an argument is absent, or a pointer is not associated"))
        (else operand)))

(defun loaded (operand)
  "The value of OPERAND, which may be a view or a holder."
  (cond ((number? operand) operand)
        ((not (view? operand)) (let ((target (target-of operand))) (if (view? target) (loaded target) target)))
        ((view-axes operand)
         (make-array-value :extents (view-extents operand) :type (view-type operand)
                           :lowers (map first (view-axes operand))
                           :elements (map (partial read-cell operand) (view-offsets operand))))
        (else (read-cell operand (view-base operand)))))

(defun computed (operand)
  "The value of OPERAND as that of an expression, whose bounds start at 1."
  (let ((value (loaded operand)))
    (if (array-value? value) (array-value-with value :lowers nil) value)))

(defun store! (view value)
  "Assign VALUE to VIEW."
  (if (view-axes view)
      (for-each (partial write-cell! view) (view-offsets view) (conforming (view-extents view) value))
      (write-cell! view (view-base view) value)))

(defun holding (name type value)
  "A new variable of TYPE, or else of that of VALUE, that holds VALUE."
  (let ((view (new-view name (or type (value-type value) +default-integer+) (value-ranges value))))
    (store! view value)
    view))

(defun as-view (name operand)
  "The view that OPERAND stands for, or a new variable called NAME that holds it."
  (let ((target (target-of operand))) (if (view? target) target (holding name nil target))))

(defun subscript-offset (view `(,lower ,extent ,stride) index)
  "How far INDEX leads along this axis of VIEW."
  (unless (< -1 (- index lower) extent)
    (error "the subscript ~a of ~a is outside ~a:~a" index (view-name view) lower (+ lower extent -1)))
  (* stride (- index lower)))

(defun triplet-values (`(,lower ,extent ,_) `(range ,from ,to ,step))
  "(FIRST STEP COUNT) for a triplet along this axis."
  (let ((from (or from lower)) (step (or step 1)))
    (list from step (iteration-count from (or to (+ lower extent -1)) step))))

(defun iteration-count (from to step)
  "How many values lie between FROM and TO at intervals of STEP."
  (max 0 (quotient (+ (- to from) step) step)))

(defun subscripted (view subscripts)
  "The element or section of VIEW at SUBSCRIPTS, each an integer, an array of them or (range FIRST LAST STEP)."
  (if (any array-value? subscripts)
      (gathered view subscripts)
      (let* ((base (view-base view))
             (axes (filter-map (lambda (axis subscript)
                                 (if (matches? subscript `(range . ,_))
                                     (let ((`(,from ,step ,trips) (triplet-values axis subscript)))
                                       (when (positive? trips)
                                         (subscript-offset view axis (+ from (* step (1- trips))))
                                         (inc! base (subscript-offset view axis from)))
                                       (list 1 trips (* (third axis) step)))
                                     (progn (inc! base (subscript-offset view axis (truncated (as-number subscript))))
                                            nil)))
                               (view-axes view) subscripts)))
        (if axes (view-with view :base base :axes axes) (element-view view base)))))

(defun gathered (view subscripts)
  "As `subscripted`, where some of SUBSCRIPTS are arrays."
  (let* ((choices (map (lambda (axis subscript)
                         (if (matches? subscript `(range . ,_))
                             (let ((`(,from ,step ,trips) (triplet-values axis subscript)))
                               (as-vector (map (lambda (k) (+ from (* k step))) (range trips))))
                             subscript))
                       (view-axes view) subscripts))
         (offsets (list->vector
                   (fold (lambda (offsets `(,axis ,choice))
                           (append-map (lambda (index) (map (partial + (subscript-offset view axis index)) offsets))
                                       (as-numbers choice)))
                         (list (view-base view)) (zip (view-axes view) choices)))))
    (view-with view :base 0 :axes (dense-axes '(integer 1) (append-map (compose value-ranges computed) choices))
               :locate (lambda (k) (element-view view (vector-ref offsets k))))))

(defun substring-view (view from to)
  "The characters FROM to TO, either of which may be nil, of each element of VIEW."
  (let* ((size (second (view-type view))) (from (or from 1)) (to (or to size))
         (type `(string ,(max 0 (- to from -1)))))
    (when (and (<= from to) (not (<= 1 from to size)))
      (error "the substring ~a:~a of ~a is outside 1:~a" from to (view-name view) size))
    (projected view type (lambda (element) (view-with element :type type :base (+ (view-base element) from -1))))))

(defun dense? (view)
  "Whether the elements of VIEW follow each other with no gaps."
  (and (not (view-locate view))
       (every (lambda (`(,_ ,extent ,stride) dense) (or (<= extent 1) (= stride (third dense))))
              (view-axes view) (dense-axes (view-type view) (view-ranges view)))))
