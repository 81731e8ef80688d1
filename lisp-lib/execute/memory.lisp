;;; The executor's memory. Storage is a table from byte offsets to scalars, so that COMMON, EQUIVALENCE
;;; and an element passed as an array overlap as they do in a compiled program.

(defrecord storage "The CELLS of one area, its NUMBER among the areas, and its size in BYTES if that is fixed."
  (number cells bytes))

(defrecord view "A variable or a part of one, called NAME: scalars of TYPE in STORAGE from the offset BASE.
AXES has the (LOWER EXTENT STRIDE) of each dimension."
  (name storage base type axes))

(define *storages* 0 "How many areas have been made.")
(define *access-watchers* nil "Functions that are told of each access: (WATCHER VIEW OFFSET WRITE?).")

(defun new-storage (&optional bytes)
  "An area with nothing stored in it."
  (make-storage :number (inc! *storages*) :cells (make-table) :bytes bytes))

(defun cell-bytes (type)
  "The size of a scalar of TYPE, which the executor must cover."
  (converted type (if (eq? (type-class type) 'logical) 'false 0))
  (type-bytes type))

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

(defun view-offsets (view)
  "The offset of each element of VIEW, in Fortran's order."
  (charge-steps! (quotient (product (view-extents view)) 4))
  (fold (lambda (offsets `(,_ ,extent ,stride))
          (append-map (lambda (k) (map (partial + (* k stride)) offsets)) (range extent)))
        (list (view-base view)) (view-axes view)))

(defun note-access! (view offset write?)
  "Check that OFFSET lies in the storage of VIEW, and tell the watchers."
  (when (>= offset (or (storage-bytes (view-storage view)) (1+ offset)))
    (error "~a is used past the end of the array that was passed for it" (view-name view)))
  (dolist (watcher *access-watchers*) (watcher view offset write?)))

(defun read-cell (view offset)
  "The scalar of VIEW at OFFSET; zero if nothing has been stored there."
  (note-access! view offset nil)
  (let ((value (table-ref (storage-cells (view-storage view)) offset)) (type (view-type view)))
    (cond ((null? value) (converted type (if (eq? (type-class type) 'logical) 'false 0)))
          ((if (eq? (type-class type) 'real)
               (equal? (value-type value) type)
               (eq? (car (value-type value)) (type-class type)))
           value)
          (else (uncovered "reading ~a as another type than was stored" (view-name view))))))

(defun write-cell! (view offset value)
  "Store the scalar VALUE in VIEW at OFFSET."
  (note-access! view offset t)
  (table-set! (storage-cells (view-storage view)) offset (converted (view-type view) value)))

(defun loaded (operand)
  "The value of OPERAND, which may be a view."
  (cond ((not (view? operand)) (if (eq? operand 'absent)
                                   (error "a variable is not allocated, or an argument is absent")
                                   operand))
        ((view-axes operand) (make-array-value :extents (view-extents operand)
                                               :elements (map (partial read-cell operand) (view-offsets operand))))
        (else (read-cell operand (view-base operand)))))

(defun store! (view value)
  "Assign VALUE to VIEW."
  (if (view-axes view)
      (for-each (partial write-cell! view) (view-offsets view) (conforming (view-extents view) value))
      (write-cell! view (view-base view) value)))

(defun holding (name type value)
  "A new variable of TYPE that holds VALUE."
  (let ((view (new-view name type (and (array-value? value) (map (partial list 1) (array-value-extents value))))))
    (store! view value)
    view))

(defun subscripted (view subscripts)
  "The element or section of VIEW at SUBSCRIPTS, each an integer or (range FIRST LAST STEP)."
  (let ((base (view-base view)))
    (let ((axes (filter-map (lambda (`(,lower ,extent ,stride) subscript)
                              (let ((offset (lambda (index)
                                              (unless (integer? index) (uncovered "vector subscripts"))
                                              (unless (< -1 (- index lower) extent)
                                                (error "the subscript ~a of ~a is outside ~a:~a" index (view-name view)
                                                       lower (+ lower extent -1)))
                                              (* stride (- index lower)))))
                                (match subscript
                                  (`(range ,from ,to ,step)
                                   (let* ((from (or from lower)) (step (or step 1))
                                          (trips (max 0 (quotient (+ (- (or to (+ lower extent -1)) from) step) step))))
                                     (when (positive? trips)
                                       (offset (+ from (* step (1- trips))))
                                       (inc! base (offset from)))
                                     (list 1 trips (* stride step))))
                                  (index (inc! base (offset index)) nil))))
                            (view-axes view) subscripts)))
      (view-with view :base base :axes axes))))

(defun dense? (view)
  "Whether the elements of VIEW follow each other with no gaps."
  (equal? (map third (view-axes view))
          (map third (dense-axes (view-type view) (map (partial list 1) (view-extents view))))))
