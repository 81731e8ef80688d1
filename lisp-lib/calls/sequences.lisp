;;; Where the elements of a dummy lie when it is laid over the storage of its actual. A mapping is a system over the
;;; subscripts of both.

(defrecord overlay "The array at PART of an actual, with BOUNDS, that is passed from the subscripts STARTS on.
It is the VARIABLE, if it is no component. EXTENTS are those of the dummy, as far as it is used, or nil."
  (part bounds starts variable extents))

(defun overlay-dims (overlay)
  "The subscripts of the element of OVERLAY under discussion."
  (map (partial dimension-value (overlay-part overlay)) (range (length (overlay-bounds overlay)))))

(defun sequence-mappings (unit context reference bounds system kind)
  "The mappings for the elements SYSTEM of a dummy with BOUNDS, which is given the address of the actual behind
REFERENCE. For the KIND `fill` each is exact; else they hold all cases between them."
  (let* ((parts (reference-parts reference))
         (variable (and (null? (rest parts)) (reference-variable reference)))
         (actual (last-part-bounds unit context (reference-variable reference) parts))
         (actual (if (cdr (last parts)) (settled-bounds unit variable actual) actual))
         (starts (if (cdr (last parts))
                     (map (partial value-of unit context) (cdr (last parts)))
                     (map first actual)))
         (overlay (make-overlay :part (1- (length parts)) :bounds actual :starts starts :variable variable
                                :extents (and variable (not (eq? kind 'fill)) (block-extents bounds system actual))))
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

(defun block-extents (bounds system actual)
  "The extents of a dummy with BOUNDS, of which the last ends with the elements SYSTEM; or nil. An end that is a
multiple of one of the bounds ACTUAL is meant to stride across them."
  (when-let* ((`(,lower ,declared) (last bounds))
              (dim (first (poly-atoms (dimension-value +dummy-part+ (1- (length bounds))))))
              (upper (or (find (lambda (end)
                                 (not (or (equal? end declared) (contains-node? '(dim) end)
                                          (varies? (if declared 1 +arbitrary-depth+) end)
                                          (any (lambda (atom) (occurs? atom actual))
                                               (flatten-once (system-products `((= ,end))))))))
                               (filter-map (partial dimension-end dim -1) system))
                         declared))
              (extents (map extent-value (append (butlast bounds) `((,lower ,upper))))))
    (and (every identity extents) extents)))

(defun overrun-constraints (overlay extents dimensions)
  "That a block with EXTENTS is longer than what the DIMENSIONS of OVERLAY hold from its start on. That is said only
of a block that a loop moves along a later dimension, and where no linear test of variables could deny it."
  (when-let* ((variable (and extents (varies? 1 (drop (overlay-starts overlay) (1+ (last dimensions))))
                             (overlay-variable overlay)))
              (sides (map (lambda (k) `(side ,k ,(nth k (overlay-starts overlay)) ,@(nth k (overlay-bounds overlay))))
                          dimensions))
              (plain? (and (every (partial every identity) sides)
                           (not (varies? +arbitrary-depth+ (list sides extents)))))
              (atom `(term overrun (extents ,@extents) (room ,(variable-name variable) ,@sides)))
              (excess (overrun-excess atom)))
    (and (not (integer? excess))
         (or (deferred-shape? variable) (assumed-shape? variable) (not (linear-value? excess)))
         (list (greater (poly-atom atom) 0)))))

(defun overrun-excess (`(term overrun (extents . ,extents) (room ,_ . ,sides)))
  "By how many elements this block is longer than its room."
  (poly- (fold product-value 1 extents) 1
         (fold (lambda (later `(side ,_ ,start ,lower ,upper))
                 (poly+ (poly- upper start) (product-value (extent-value (list lower upper)) later)))
               0 (reverse sides))))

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
  (map (lambda (k value upper)
         (append (list (at-least (last (overlay-dims overlay)) (last reached))) (and upper (list (greater value upper)))
                 (overrun-constraints overlay (take (drop (overlay-extents overlay) k) 1) (list k))))
       (range (length reached)) reached uppers))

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
               (passed (append (overrun-constraints overlay (overlay-extents overlay) (range k))
                               (and size (list (at-least distance size))) passed)))
          (cons (append passed (list (at-least (nth k dims) (nth k starts)))
                        (map equated (drop dims (1+ k)) (drop starts (1+ k))))
                (next (1+ k) distance size passed)))))))
