;;; Work arrays of sweeps in bands. A row of one is needed only while the sweeps pass it, so the rows inside a band take
;;; turns in a few of them, which stay in the cache. Those that a seam touches keep their own places.

(defrecord ring "The array VARIABLE, whose subscript number DIMENSION, from 0, is near the row of each sweep. REACHES
has (STAGE OFFSET) for the extremes of that. If BOX is not nil, only the elements within it take turns."
  (variable dimension reaches box))

(defun elements-named (tree variable)
  "The different elements and sections of VARIABLE in TREE."
  (unique (filter (lambda (element) (eq? (second element) (variable-name variable))) (collect-nodes '(element) tree))))

(defun row-body (sweep)
  "The statements that SWEEP runs for one row."
  (if (sweep-row sweep) (list (sweep-statement sweep)) (loop-body (sweep-statement sweep))))

(defun stage-ring (unit stages period variable)
  "The ring for the array VARIABLE, if STAGES, in a circle of PERIOD, use it only by name and near their rows; else
nil."
  (let* ((sweeps (map stage-sweep stages)) (statements (map sweep-statement sweeps)) (name (variable-name variable)))
    (and (rest (variable-shape variable))
         (not (occurs? `(var ,name) (without-inquired statements)))
         (not (contains-node? '(statement-function implied-do) statements))
         (not (mentions? (without-inquired (map cddr (collect-nodes '(element) statements))) name))
         (not (any (lambda (sharing) (and (equal? (sharing-variable sharing) variable) (own-copy? sharing)))
                   (append-map (partial sweep-sharings unit) sweeps)))
         (any (lambda (dimension)
                (when-let (reaches (and (every (partial rows-known? unit period variable dimension) sweeps)
                                        (append-map (partial stage-reaches unit period variable dimension) stages)))
                  (and (every second reaches) (make-ring :variable variable :dimension dimension :reaches reaches))))
              (reverse (range 1 (variable-rank variable)))))))

(defun rows-known? (unit period variable dimension sweep)
  "Whether the subscripts of VARIABLE along DIMENSION can be worked out before each statement of a row of SWEEP."
  (let ((safe (partial rewrite (match-lambda
                                (`(intrinsic ,(or 'mod 'modulo) ,a ,b) :when (and period (eq? (minus b period) 0)) a)
                                (other other)))))
    (every (lambda (statement)
             (every (lambda (element)
                      (let ((subscript (nth dimension (cddr element))))
                        (and (roomy-integer? unit subscript) (testable-trips? unit (safe subscript))
                             (invariant-in? unit statement subscript))))
                    (elements-named statement variable)))
           (row-body sweep))))

(defun stage-reaches (unit period variable dimension stage)
  "(STAGE OFFSET) for the `access-offsets` of each use of VARIABLE by STAGE along DIMENSION, with nil for one unknown."
  (let* ((sweep (stage-sweep stage)) (root (sweep-statement sweep)))
    (append-map (lambda (access)
                  (map (partial list stage)
                       (or (access-offsets unit root access dimension (row-value unit sweep)
                                           (period-value unit sweep period))
                           '(nil))))
                (append-map (partial apply reference-accesses unit) (uses-of unit root variable)))))

(defun ring-leads (ring)
  "By how much the rows of RING that the stages touch exceed the row of the band."
  (map (lambda (`(,stage ,offset)) (- offset (stage-shift stage))) (ring-reaches ring)))

(defun ring-rows (ring)
  "How many rows of RING are needed at a time."
  (- (apply max (ring-leads ring)) (apply min (ring-leads ring)) -1))

(defun ring-limits (unit ring)
  "(LOW HIGH) for the rows of RING that may take turns, with nil for no upper end."
  (let* ((variable (ring-variable ring))
         (k (ring-dimension ring))
         (place (sweep-statement (stage-sweep (first (first (ring-reaches ring))))))
         (low (first (nth k (array-bounds unit (statement-context unit place) variable)))))
    (or (nth k (ring-box ring))
        (list (if (integer? low) low `(intrinsic lbound (var ,(variable-name variable)) ,(1+ k))) nil))))

(defun ring-ends (unit names rings)
  "The statements that find the rows of RINGS that only the first pass over the band of NAMES touches."
  (when rings
    (let ((limits (lambda (end) (filter-map (compose end (partial ring-limits unit)) rings)))
          (band (band-names-band names))
          (seam (apply max (map (lambda (`(,stage ,offset)) (+ (stage-seam stage) (- offset (stage-shift stage))))
                                (append-map ring-reaches rings)))))
      (list (new-assignment ((band-names-declare names) 'ring_first) (apply maximum-of (plus band seam) (limits first)))
            (new-assignment ((band-names-declare names) 'ring_last)
                            (apply minimum-of
                                   (plus band (band-names-rows names) -1 (apply min (append-map ring-leads rings)))
                                   (limits second)))))))

(defun stage-with-slots (unit names rings stage)
  "STAGE with variables for the places of the rows of RINGS, each set where it is first needed; within `edit-unit`."
  (let* ((`(,low ,high) (map (band-names-declare names) '(ring_first ring_last)))
         (known nil) (slots 0))
    (with-row-body stage
                   (lambda (statement)
                     (let* ((setup nil)
                            (place (lambda (row count)
                                     (or (lookup (list row count) known)
                                         (let ((slot ((band-names-declare names) (str "slot" (inc! slots)))))
                                           (push! (list (list row count) slot) known)
                                           (set! setup (append setup (slot-statements slot row count low high)))
                                           slot))))
                            (placed (with-ring-rows unit rings place statement)))
                       (set! known (filter (lambda (`((,row ,_) ,_)) (invariant-in? unit statement row)) known))
                       (append setup (list placed)))))))

(defun slot-statements (slot row count low high)
  "The statements that give SLOT the place of ROW. Those from LOW to HIGH take turns in the first COUNT of them."
  (list (new-assignment slot row)
        (new-if `(and (>= ,slot ,low) (<= ,slot ,high))
                (list (new-assignment slot (if (= count 1) low `(+ ,low (intrinsic mod (- ,slot ,low) ,count))))))))

(defun stage-in-first-rows (unit rings stage)
  "STAGE as if the rows of RINGS were always their first few."
  (let ((seen nil))
    (with-row-body stage
                   (compose list (partial with-ring-rows unit rings
                                          (lambda (row count)
                                            (set! seen (union seen (list row)))
                                            (1+ (mod (index-of row seen) count))))))))

(defun with-row-body (stage replacement)
  "STAGE with the statements that REPLACEMENT returns for each of its body."
  (stage-with stage :body (append-map replacement (stage-body stage))))

(defun with-ring-rows (unit rings place statement)
  "STATEMENT with (PLACE ROW COUNT) for the row of each element that takes turns in one of RINGS, which has COUNT rows."
  (first (rewrite-statements
          (lambda (inner)
            (let* ((header (statement-header inner))
                   (moved (substitute (append-map (partial ring-elements unit place inner header) rings) header)))
              (list (if (statement-blocks inner) (with-blocks moved (statement-blocks inner)) moved))))
          (list statement))))

(defun ring-elements (unit place statement header ring)
  "(OLD NEW) for each element of RING in the HEADER of STATEMENT that takes turns, as `with-ring-rows` writes it."
  (let ((k (+ 2 (ring-dimension ring))))
    (filter-map (lambda (element)
                  (and (or (not (ring-box ring)) (eq? (box-side unit ring statement element) 'inside))
                       (list element (replace-nth k element (place (nth k element) (ring-rows ring))))))
                (elements-named header (ring-variable ring)))))
