;;; The views of the intrinsics that move elements about.

(define +transformational-dummies+
  '((cshift array shift dim) (eoshift array shift boundary dim) (spread source dim ncopies) (transpose matrix)
    (reshape source shape pad order)
    (matmul matrix_a matrix_b) (dot_product vector_a vector_b) (norm2 x dim)
    (sum array dim mask) (product array dim mask) (maxval array dim mask) (minval array dim mask)
    (maxloc array dim mask kind back) (minloc array dim mask kind back) (count mask dim kind) (any mask dim)
    (all mask dim))
  "The intrinsics that can be written as loops, with their dummies.")

(defun ordered-arguments (unit `(intrinsic ,name . ,arguments))
  "The arguments of a call of one of the `+transformational-dummies+`, in their order, with nil for an absent one."
  (let* ((dummies (cdr (assoc name +transformational-dummies+)))
         (mask-second? (and (eq? (third dummies) 'mask) (rest arguments) (stands-for-mask? unit (second arguments))))
         (bindings (bind-arguments (if mask-second? (without 'dim dummies) dummies) arguments)))
    (unless (subset? (map first bindings) dummies) (give-up "an argument of ~a is not known" name))
    (map (lambda (dummy) (lookup dummy bindings)) dummies)))

(defun stands-for-mask? (unit argument)
  "Whether ARGUMENT, the second of a reduction, is its MASK by position. It might be its DIM."
  (and (not (matches? argument `(keyword . ,_)))
       (case (type-class (expression-type unit argument))
         ((logical) t)
         ((integer) nil)
         (else (give-up "~a may be a mask or a dimension" (source-text unit argument))))))

(defun transformational-view (unit call)
  "The view of the CALL of a transformational intrinsic."
  (if (assoc (second call) +transformational-dummies+)
      (let ((arguments (ordered-arguments unit call)))
        (case (second call)
          ((cshift) (apply circular-shift-view unit arguments))
          ((eoshift) (apply end-off-shift-view unit arguments))
          ((spread) (apply spread-view unit arguments))
          ((transpose) (transposed-view (ranked-view unit (first arguments))))
          ((reshape) (apply reshaped-view unit arguments))
          ((matmul) (apply product-view unit call arguments))
          (else (reduction-view unit call))))
      (progn (unless (scalar-expression? unit call)
               (give-up "~a is not written as loops" (string-upcase (str (second call)))))
             (scalar-view (hoisted! unit call)))))

(defun ranked-view (unit expression)
  "The view of EXPRESSION, which must be an array."
  (let ((view (expression-view unit expression)))
    (unless (array-view-extents view) (give-up "the rank of ~a is not plain to see" (source-text unit expression)))
    view))

(defun dimension-number (unit dimension rank)
  "The DIM argument DIMENSION, which is at most RANK and 1 if absent, counted from 0."
  (match (if dimension (constant-value unit dimension) 1)
    ((? integer? k) :when (<= 1 k rank) (1- k))
    (_ (give-up "DIM is not a constant"))))

(defun transposed-view (view)
  "The transpose of VIEW."
  (make-array-view :extents (reverse (array-view-extents view)) :element (compose (array-view-element view) reverse)))

(defun reshaped-view (unit source shape pad order)
  "The view of RESHAPE, for a SOURCE of one dimension and a SHAPE that is written out."
  (let ((view (ranked-view unit source)))
    (unless (and (= (view-rank view) 1) (not pad) (not order)
                 (matches? shape `(array nil . ,(? (partial every (partial scalar-expression? unit))))))
      (give-up "this form of RESHAPE is not written as loops"))
    (let ((extents (map (lambda (extent) (framed! unit (bound-as-asked unit (framed! unit extent)))) (cddr shape))))
      (make-array-view :extents extents
                       :element (lambda (positions)
                                  (element-at view (list (fold (lambda (later `(,position ,extent))
                                                                 (plus position (times extent `(paren ,later))))
                                                               (last positions)
                                                               (rest (reverse (zip positions extents)))))))))))

(defun shift-amount (unit shift)
  "The SHIFT argument, which must be a scalar, as an integer expression to which a position can be added."
  (unless (scalar-expression? unit shift) (give-up "the shift is an array"))
  (match (constant-value unit shift)
    ((? integer? amount) :when (< (abs amount) 65536) amount)
    (_ (set! *lowering* (lowering-with *lowering* :wide t))
       (framed! unit shift)
       (unless (equal? (expression-type unit shift) +default-integer+)
         (let ((limit (wide-literal (expt 10 15))))
           (for-each add-condition! `((> ,limit ,shift) (> ,shift (neg ,limit))))))
       (widened unit shift))))

(defun shifted-view (unit array shift dimension make-element)
  "A view like that of ARRAY. MAKE-ELEMENT is given a function from a position along DIMENSION to the element there,
the position that SHIFT leads to, and the extent."
  (let* ((view (ranked-view unit array))
         (k (dimension-number unit dimension (view-rank view)))
         (amount (shift-amount unit shift)))
    (not-empty! unit (array-view-extents view))
    (add-trait! 'saves)
    (array-view-with view :element (lambda (positions)
                               (make-element (lambda (moved) (element-at view (replace-nth k positions moved)))
                                             (plus (nth k positions) amount) (nth k (array-view-extents view)))))))

(defun circular-shift-view (unit array shift dimension)
  "The view of CSHIFT."
  (shifted-view unit array shift dimension (lambda (at position extent) (at `(wrapped ,position ,extent)))))

(defun end-off-shift-view (unit array shift boundary dimension)
  "The view of EOSHIFT."
  (let ((type (expression-type unit array)))
    (when (and (eq? (type-class type) 'logical) (not (designator? array)))
      (give-up "the kind of a logical value is not plain to see"))
    (when boundary
      (all-present! unit (list boundary))
      (unless (scalar-expression? unit boundary) (give-up "the boundary is an array")))
    (let ((edge (temporary-for unit "boundary" array)))
      (add-step! (new-assignment edge (or boundary (if (eq? (type-class type) 'logical) (logical-literal nil) 0))))
      (shifted-view unit array shift dimension
                    (lambda (at position extent)
                      `(inside ,position ,extent ,(at `(clamped ,position ,extent)) ,edge))))))

(defun spread-view (unit source dimension copies)
  "The view of SPREAD."
  (let* ((view (reusable-view unit source))
         (k (dimension-number unit dimension (1+ (view-rank view))))
         (extent (framed! unit (bound-as-asked unit (framed! unit copies)))))
    (add-trait! 'saves)
    (make-array-view :extents (inserted-at k extent (array-view-extents view))
               :element (lambda (positions) (element-at view (removed-at k positions))))))

(defun inserted-at (k item items)
  "ITEMS with ITEM after the first K."
  (append (take items k) (cons item (drop items k))))
(defun removed-at (k items) "ITEMS without the one after the first K." (append (take items k) (drop items (1+ k))))

(defun cheap? (expression)
  "Whether an element of EXPRESSION costs little more to compute again than to load."
  (and (not (calls-procedure? expression)) (not (contains-node? '(/ **) expression))
       (not (any definition-of (mentioned-names expression)))
       (every (lambda (node) (member (second node) '(max min abs real dble int spread transpose size lbound ubound)))
              (collect-nodes '(intrinsic) expression))))

(defun reusable-view (unit expression)
  "A view of EXPRESSION whose elements are cheap: it is stored first, unless they are anyway."
  (if (cheap? expression)
      (expression-view unit expression)
      (if-let (extents (array-view-extents (without-trace (lambda () (expression-view unit expression)))))
          (let ((array (scratch-array! unit "operand" expression extents)))
            (add-step! (new-assignment (with-subscripts array (map (constantly '(range nil nil nil)) extents))
                                       expression))
            (scratch-view array extents))
          (scalar-view (hoisted! unit expression)))))

(defun scratch-view (array extents)
  "The view of the `scratch-array!` ARRAY."
  (make-array-view :extents extents
                   :element (lambda (positions) (with-subscripts array (map (partial plus 1) positions)))))
