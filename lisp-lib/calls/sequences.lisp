;;; Where the elements of a dummy lie when it is laid over the storage of its actual. A mapping is a system over the
;;; subscripts of both.

(defrecord overlay "The array at PART of an actual, with BOUNDS, that is passed from the subscripts STARTS on."
  (part bounds starts))

(defun overlay-dims (overlay)
  "The subscripts of the element of OVERLAY under discussion."
  (map (partial dimension-value (overlay-part overlay)) (range (length (overlay-bounds overlay)))))

(defun sequence-mappings (unit context reference bounds system kind)
  "The mappings for the elements SYSTEM of a dummy with BOUNDS, which is given the address of the actual behind
REFERENCE. For the KIND `fill` each is exact; else they hold all cases between them."
  (let* ((parts (reference-parts reference))
         (actual (last-part-bounds unit context (reference-variable reference) parts))
         (starts (if (cdr (last parts))
                     (map (partial value-of unit context) (cdr (last parts)))
                     (map first actual)))
         (overlay (make-overlay :part (1- (length parts)) :bounds actual :starts starts))
         (offsets (map (lambda (k `(,lower ,_)) (and lower (poly- (dimension-value +dummy-part+ k) lower)))
                       (range (length bounds)) bounds))
         (distance (storage-distance offsets bounds))
         (fill? (eq? kind 'fill)))
    (cond ((or (null? actual) (not (every identity starts))) (and (not fill?) '(nil)))
          ((and (every identity offsets) (same-leading-extents? context bounds actual))
           (overlaid-mappings overlay offsets distance system fill?))
          ((and distance (or fill? (null? (rest actual)) (linear-value? distance)))
           (limited-mappings overlay distance bounds system fill?))
          (else (and (not fill?) (limited-mappings overlay (arbitrary-value) bounds system nil))))))

(defun storage-distance (offsets bounds)
  "How many elements apart two elements of an array with BOUNDS are, if their subscripts differ by OFFSETS; or nil."
  (and (every identity offsets)
       (if (rest offsets)
           (when-let* ((extent (extent-value (first bounds)))
                       (columns (storage-distance (rest offsets) (rest bounds)))
                       (small? (< (* 1.0 (poly-magnitude extent) (poly-magnitude columns)) 1e12)))
             (poly+ (first offsets) (poly* extent columns)))
           (first offsets))))

(defun linear-value? (value)
  "Whether VALUE has no product of atoms."
  (null? (system-products `((= ,value)))))

(defun same-leading-extents? (context dummy actual)
  "Whether the bounds DUMMY and ACTUAL provably agree in all of DUMMY's extents but the last."
  (and (<= (length dummy) (length actual))
       (every (lambda (a b)
                (when-let* ((x (extent-value a)) (y (extent-value b)))
                  (implies? (context-facts context) (equated x y))))
              (butlast dummy) actual)))

(defun limited-mappings (overlay distance bounds system fill?)
  "The `overlaid-mappings` of a dummy with BOUNDS, taken as one column in which its element is at DISTANCE."
  (let* ((extents (map extent-value bounds))
         (limits (and (not fill?)
                      (range-system distance 0 (and (every identity extents)
                                                    (poly- (fold product-value 1 extents) 1))))))
    (map (partial append limits) (overlaid-mappings overlay (list distance) distance (append limits system) fill?))))

(defun overlaid-mappings (overlay offsets distance system fill?)
  "The mappings for the elements SYSTEM, which are OFFSETS along the dimensions of OVERLAY, and DISTANCE along its
storage. In the first, each offset stays within its dimension."
  (let* ((reached (map-indexed (lambda (k start) (poly+ start (or (nth k offsets) 0))) (overlay-starts overlay)))
         (uppers (map second (take (butlast (overlay-bounds overlay)) (length offsets))))
         (spills (filter (partial feasible? system)
                         (if (rest offsets)
                             (overflowing-mappings overlay reached uppers)
                             (spilled-mappings overlay (first offsets)))))
         (exact (and spills distance (linear-value? distance) (storage-mapping overlay distance))))
    (cons (append (map equated (overlay-dims overlay) reached)
                  (filter-map (lambda (dim upper) (and upper (at-most dim upper))) (overlay-dims overlay) uppers))
          (cond ((not fill?) (map (partial append exact) spills))
                (exact (list exact))
                (else (and spills distance (slab-mappings overlay distance system)))))))

(defun storage-mapping (overlay distance)
  "The exact mapping of the element at DISTANCE from the start of OVERLAY, if its extents are constant; or nil."
  (let ((leading (butlast (overlay-bounds overlay))))
    (when-let (own (and (every (compose integer? extent-value) leading)
                        (storage-distance (map poly- (overlay-dims overlay) (overlay-starts overlay))
                                          (overlay-bounds overlay))))
      (cons (equated own distance) (bounds-system leading (overlay-part overlay))))))

(defun slab-mappings (overlay distance system)
  "Mappings that fill all of the first two, three or more dimensions of OVERLAY, if it starts with them and the stretch
SYSTEM of a dummy with one dimension holds both their ends. The dummy's element is at DISTANCE."
  (let* ((own (dimension-value +dummy-part+ 0))
         (bounds (overlay-bounds overlay))
         (whole (take-while identity (map (lambda (start ends) (and (equal? start (first ends)) (extent-value ends)))
                                          (overlay-starts overlay) bounds))))
    (and (not (contains-node? '(dim) (poly- own distance)))
         (map (lambda (rank)
                (let ((end (poly+ (poly- own distance 1) (fold product-value 1 (take whole rank)))))
                  (append (list (equated distance 0))
                          (substitute-system system `((,(first (poly-atoms own)) ,end)))
                          (bounds-system (take bounds rank) (overlay-part overlay))
                          (map equated (drop (overlay-dims overlay) rank) (drop (overlay-starts overlay) rank)))))
              (range 2 (1+ (length whole)))))))

(defun overflowing-mappings (overlay reached uppers)
  "For each of the subscripts REACHED in OVERLAY, the mapping in which it is past its one of UPPERS."
  (map (lambda (value upper)
         (cons (at-least (last (overlay-dims overlay)) (last reached)) (and upper (list (greater value upper)))))
       reached uppers))

(defun spilled-mappings (overlay offset)
  "For each dimension of OVERLAY after the first, the mapping in which OFFSET runs into it. The start is within bounds,
so OFFSET has then run out of each dimension before."
  (let ((dims (overlay-dims overlay)) (starts (overlay-starts overlay)))
    (let next ((k 1) (distance offset) (stride 1) (passed nil))
      (when (< k (length dims))
        (let* ((ends (nth (1- k) (overlay-bounds overlay)))
               (extent (and stride (extent-value ends)))
               (distance (and extent (poly+ distance (product-value stride (poly- (nth (1- k) starts) (first ends))))))
               (size (and extent (product-value stride extent)))
               (passed (if size (cons (at-least distance size) passed) passed)))
          (cons (append passed (list (at-least (nth k dims) (nth k starts)))
                        (map equated (drop dims (1+ k)) (drop starts (1+ k))))
                (next (1+ k) distance size passed)))))))
