;;; From a callee's footprint on a dummy to regions of the actual argument.

(define +dummy-part+ -1 "The part of the dummy's own subscripts while they are being mapped.")

(defanswer call-regions (unit statement reference kind)
  "The regions that the callee behind REFERENCE of STATEMENT may `read`, may `write` or must `fill`."
  (let* ((call (reference-call reference))
         (footprint (procedure-footprint (unit-program unit) (passing-index call) (passing-variable call)))
         (bindings (and footprint (append (assumed-bounds footprint (passing-variable call)) (passing-bindings call))))
         (translate (lambda (value) (caller-value unit statement bindings (footprint-inputs footprint) value)))
         (regions (cond (footprint (filter-map (lambda (region) (caller-region region translate kind))
                                               (footprint-regions footprint kind)))
                        ((eq? kind 'fill) nil)
                        (else (list +whole-region+)))))
    (if (reference-designator reference)
        (let ((bounds (if footprint
                          (map (lambda (ends) (map translate ends)) (footprint-bounds footprint))
                          (make-list (variable-rank (passing-variable call)) '(nil nil))))
              (context (statement-context unit statement)))
          (filter (lambda (region) (feasible? (region-constraints region) (context-facts context)))
                  (append-map (lambda (region) (actual-regions unit context reference bounds region kind)) regions)))
        regions)))

(defun footprint-regions (footprint kind)
  "The regions of FOOTPRINT of KIND: `read`, `write` or `fill`."
  ((case kind ((read) footprint-read) ((write) footprint-write) (else footprint-fill)) footprint))

(defun assumed-bounds (footprint dummy)
  "The (KEY LOWER) of each assumed upper bound of DUMMY whose lower bound is constant."
  (filter-map (lambda (k `(,lower ,_)) (and (integer? lower) (list (bound-key dummy 'upper k) lower)))
              (range 1 (1+ (variable-rank dummy))) (footprint-bounds footprint)))

(defun caller-region (region translate kind)
  "REGION in the caller's values. A constraint that has none is dropped, and with it a filled region."
  (let ((system (map (lambda (`(,relation ,value))
                       (when-let (translated (translate value)) (list relation translated)))
                     (region-constraints region))))
    (and (or (not (eq? kind 'fill)) (every identity system))
         (region-with region :points nil :system (filter identity system)))))

(defun renumber-dimensions (system offset)
  "SYSTEM with the dummy's own subscripts set apart, and those of its components moved on by OFFSET."
  (substitute (map (lambda (`(dim ,part ,k))
                     `((dim ,part ,k) (dim ,(if (zero? part) +dummy-part+ (+ part offset)) ,k)))
                   (unique (collect-nodes '(dim) system)))
              system))

(defun actual-regions (unit context reference bounds region kind)
  "The regions of the actual behind REFERENCE that REGION of its dummy, which has BOUNDS, stands for."
  (let* ((parts (reference-parts reference))
         (dummy (passing-variable (reference-call reference)))
         (part (1- (length parts)))
         (system (renumber-dimensions (region-system region) part))
         (`(,named ,exact?) (designated-region unit context reference parts))
         (`(,around ,_) (designated-region unit context reference (append (butlast parts) `((,(car (last parts)))))))
         (build (lambda (base constraints spill?)
                  (when-let (known (without-dummy-dimensions (append constraints system) kind))
                    (make-region :path (append (region-path base) (region-path region)) :points (region-points base)
                                 :system (append (first known) (region-system base))
                                 :spill (or spill? (region-spill region)))))))
    (filter identity
            (cond ((/= (length (region-path named)) part) (and (not (eq? kind 'fill)) (list named)))
                  ((and (eq? kind 'fill) (not exact?)) nil)
                  ((null? (variable-shape dummy)) (list (build named nil nil)))
                  ((passed-by-address? unit reference dummy)
                   (map (lambda (`(,constraints ,spill?)) (build around constraints spill?))
                        (sequence-mappings unit context reference bounds kind)))
                  (else (let ((mapping (section-mapping unit context reference bounds kind)))
                          (and (or mapping (not (eq? kind 'fill)))
                               (list (if (or mapping (eq? kind 'fill))
                                         (build named mapping nil)
                                         named)))))))))

(defun without-dummy-dimensions (system kind)
  "(SYSTEM) over the actual's subscripts alone; nil for a filled region that this would enlarge."
  (match (project system (filter (lambda (atom) (matches? atom `(dim ,(? (partial eq? +dummy-part+)) ,_)))
                                 (system-atoms system)))
    (`(,projected ,exact?) (and (or exact? (not (eq? kind 'fill))) (list projected)))))

(defun passed-by-address? (unit reference dummy)
  "Whether DUMMY runs on through the storage from where the actual starts, with no copy made."
  (let ((parts (reference-parts reference)))
    (and (not (assumed-shape? dummy))
         (or (scalar-expression? unit (reference-designator reference))
             (and (null? (cdr (last parts)))
                  (every (partial whole-or-single? unit) (butlast parts))
                  (not (assumed-shape? (reference-variable reference))))))))

(defun last-part-bounds (unit context variable parts)
  "The bounds of the array that the last of PARTS, which start at VARIABLE, names."
  (if (rest parts)
      (map (lambda (`(bounds . ,ends)) (map (partial constant-value unit) ends))
           (symbol-ref (find-symbol unit (car (last parts))) :shape))
      (array-bounds unit context variable)))

(defun section-ranges (unit context actual)
  "The (FIRST LAST K) of each dimension K that the array section ACTUAL runs along with stride 1."
  (when-let* ((parts (and (designator? actual) (designator-parts actual)))
              (variable (find-variable unit (car (first parts))))
              (single? (every (partial whole-or-single? unit) (butlast parts)))
              (bounds (last-part-bounds unit context variable parts)))
    (let* ((end (lambda (written declared) (if written (value-of unit context written) declared)))
           (ranges (map (lambda (k subscript `(,lower ,upper))
                          (match subscript
                            (`(range ,from ,to ,(or 'nil 1)) (list (end from lower) (end to upper) k))
                            (_ (and (scalar-expression? unit subscript)
                                    (not (matches? subscript `(range . ,_))) 'fixed))))
                        (range (length bounds))
                        (or (cdr (last parts)) (make-list (length bounds) '(range nil nil nil)))
                        bounds)))
      (and (every identity ranges) (not (varies? +arbitrary-depth+ ranges)) (without 'fixed ranges)))))

(defun section-mapping (unit context reference bounds kind)
  "Constraints from the dummy's subscripts to those of the section that is passed, or nil.
Where a copy may be passed, all of the section is read and written back."
  (let* ((dummy (passing-variable (reference-call reference)))
         (part (1- (length (reference-parts reference))))
         (ranges (and (not (reference-indirect reference))
                      (section-ranges unit context (reference-designator reference))))
         (described? (and (assumed-shape? dummy) (not (variable-has? dummy 'contiguous)))))
    (and (= (length ranges) (length bounds))
         (or described? (and (not (eq? kind 'write)) (or (assumed-shape? dummy) (= (length ranges) 1))))
         (or described? (eq? kind 'fill) (not (variable-has? dummy 'value)))
         (every first ranges) (every first bounds)
         (map (lambda (m `(,from ,_ ,k) `(,lower ,_))
                (equated (dimension-value part k) (poly+ from (poly- (dimension-value +dummy-part+ m) lower))))
              (range (length ranges)) ranges bounds))))

(defun sequence-mappings (unit context reference bounds kind)
  "Each (CONSTRAINTS SPILL?) under which an element of the dummy, which has BOUNDS and is laid over
the actual's storage, is an element of the actual."
  (let* ((parts (reference-parts reference))
         (actual (last-part-bounds unit context (reference-variable reference) parts))
         (starts (if (cdr (last parts))
                     (map (partial value-of unit context) (cdr (last parts)))
                     (map first actual)))
         (dims (map (partial dimension-value (1- (length parts))) (range (length actual))))
         (offsets (map (lambda (k `(,lower ,_)) (and lower (poly- (dimension-value +dummy-part+ k) lower)))
                       (range (length bounds)) bounds))
         (fill? (eq? kind 'fill)))
    (cond ((or (null? actual) (not (every identity starts))) (and (not fill?) '((nil nil))))
          ((and (every identity offsets) (same-leading-extents? context bounds actual))
           (let ((mappings (aligned-mappings dims starts offsets actual)))
             (if fill? (take mappings 1) mappings)))
          (fill? nil)
          (else (let* ((offset (arbitrary-value))
                       (extents (map extent-value bounds))
                       (limits (cons `(>= ,offset)
                                     (and (every identity extents)
                                          (list (greater (fold product-value 1 extents) offset))))))
                  (map (lambda (`(,constraints ,spill?)) (list (append limits constraints) spill?))
                       (aligned-mappings dims starts (list offset) actual)))))))

(defun same-leading-extents? (context dummy actual)
  "Whether the bounds DUMMY and ACTUAL provably agree in all of DUMMY's extents but the last."
  (and (<= (length dummy) (length actual))
       (every (lambda (a b)
                (when-let* ((x (extent-value a)) (y (extent-value b)))
                  (implies? (context-facts context) (equated x y))))
              (butlast dummy) actual)))

(defun aligned-mappings (dims starts offsets actual)
  "First the mapping in which each of OFFSETS stays within its dimension, then those in which one does not."
  (let* ((reached (map-indexed (lambda (k start) (poly+ start (or (nth k offsets) 0))) starts))
         (checked (take (butlast actual) (length offsets)))
         (fits (filter-map (lambda (value `(,_ ,upper)) (and upper (at-most value upper))) reached checked)))
    (cons (list (append (map equated dims reached) fits) nil)
          (if (rest offsets)
              (map (lambda (value `(,_ ,upper))
                     (list (cons (at-least (last dims) (last reached)) (and upper (list (greater value upper)))) t))
                   reached checked)
              (spilled-mappings dims starts (first offsets) actual)))))

(defun spilled-mappings (dims starts offset actual)
  "For each dimension after the first, the mapping in which OFFSET, counted from STARTS, runs into it."
  (let next ((k 1) (distance offset) (stride 1))
    (when (< k (length dims))
      (let* ((ends (nth (1- k) actual))
             (extent (and stride (extent-value ends)))
             (distance (and extent (poly+ distance (product-value stride (poly- (nth (1- k) starts) (first ends))))))
             (size (and extent (product-value stride extent))))
        (cons (list (append (and size (list (at-least distance size)))
                            (list (greater (nth k dims) (poly- (nth k starts) 1)))
                            (map equated (drop dims (1+ k)) (drop starts (1+ k))))
                    t)
              (next (1+ k) distance size))))))
