;;; The cost model looks at one typical iteration of each loop, the middle one. There every integer has a sample: a
;;; number, plus a multiple of (step ID) for each loop that moves it evenly and of (jump ID) for each that moves it
;;; otherwise. So an address is the same sample however its subscripts are spelled.

(define +largest-sample+ 100000000 "No sample goes past this, so that no address overflows.")
(define +largest-pitch+ 1000000000 "Nor do the bytes between neighbours along a dimension.")

(defrecord scene "The sizes that nests are compared at. They are those at the statement ANCHOR of UNIT, with SIZE for
one that is not known, and 1 for the names STARTS. LONGEST is the largest, and VALUES a table of the samples so far."
  (unit anchor size starts longest values))

(defun usual-size (statements loops)
  "The extent that is assumed of the arrays in STATEMENTS, which LOOPS are in or around, for which they would not fit in
a core's caches."
  (let ((rank (apply max 1 (map (lambda (element) (length (cddr element))) (collect-nodes '(element) statements))))
        (walkers (filter (lambda (loop) (mentions? (collect-nodes '(element) loop) (loop-index loop))) loops)))
    (case rank
      ((1) (if (any (lambda (loop) (intersection (inner-loops loop) walkers)) walkers) 2000 200000))
      ((2) 1000)
      ((3) 120)
      (else 40))))

(defun start-names (loops)
  "The names that only shorten LOOPS as they grow, as the first row of a range does."
  (let ((names (lambda (wanted)
                 (append-map (lambda (loop)
                               (append-map (lambda (`(,coefficient . ,atoms))
                                             (and (= (sign coefficient) wanted) (mentioned-names atoms)))
                                           (poly-terms (expression->poly `(- ,(loop-high loop) ,(loop-low loop))))))
                             loops))))
    (append (mentioned-names (map loop-step loops)) (difference (names -1) (names 1)))))

(defanalysis scene-at (unit statements size)
  "The scene for STATEMENTS of UNIT, in which unknown sizes are SIZE, or the usual ones if that is nil."
  (let* ((loops (append (counted-loops-around unit (first statements)) (filter do-loop? (all-statements statements))))
         (size (or size (usual-size statements loops)))
         (scene (make-scene :unit unit :anchor (first statements) :size size :starts (start-names loops)
                            :values (make-table)))
         (ends (map (lambda (loop) (poly-constant (sample scene unit (loop-high loop)))) loops)))
    (scene-with scene :longest (apply max size ends))))

(defun fresh-scene (scene)
  "SCENE for another walk."
  (scene-with scene :values (table-copy (scene-values scene))))

(defun tamed (number)
  "NUMBER, kept within the `+largest-sample+`."
  (max (- +largest-sample+) (min +largest-sample+ number)))

(defun known-size (scene expression &optional (end second))
  "The most that the integer EXPRESSION is known to be in SCENE, or nil; the least, if END is `first`."
  (let ((unit (scene-unit scene)))
    (and (every (partial find-symbol unit) (mentioned-names expression))
         (testable-trips? unit expression)
         (not (and (inquired-names expression) (test-obstacle unit (scene-anchor scene) (list expression))))
         (when-let (most (end (trips-range unit (scene-anchor scene) expression)))
           (and (< most +largest-sample+) most)))))

(defun assumed-size (scene expression)
  "The sample of the EXPRESSION that no loop of SCENE changes."
  (table-ensure! (scene-values scene) expression
                 (lambda () (if (intersection (mentioned-names expression) (scene-starts scene))
                                (max 1 (or (known-size scene expression first) 1))
                                (or (known-size scene expression) (scene-size scene))))))

(defun sample (scene unit expression)
  "The sample of the integer EXPRESSION of UNIT."
  (let ((within (partial sample scene unit)))
    (match expression
      ((? integer?) (tamed expression))
      (`(var ,_) (or (table-ref (scene-values scene) expression)
                     (if-let (value (constant-value unit expression)) (tamed value) (assumed-size scene expression))))
      (`(literal ,_ ,_ ,(? integer? value)) (tamed value))
      ((or `(,(or 'paren 'pos) ,operand) `(intrinsic int ,(? (partial scalar-integer? unit) operand) . ,_))
       (within operand))
      (`(neg ,operand) (poly- (within operand)))
      (`(+ ,a ,b) (poly+ (within a) (within b)))
      (`(- ,a ,b) (poly- (within a) (within b)))
      (`(* ,a ,b) (sample-product (within a) (within b)))
      (`(/ ,a ,b) (sample-quotient (within a) (poly-constant (within b))))
      (`(intrinsic ,(or 'min 'min0) . ,choices) (min-by poly-constant (map within choices)))
      (`(intrinsic ,(or 'max 'max0) . ,choices) (max-by poly-constant (map within choices)))
      (`(intrinsic ,(or 'mod 'modulo) ,a ,b)
       (poly+ (quotient (1- (abs (poly-constant (within b)))) 2) (jumps-of (list (within a)))))
      (`(intrinsic lbound . ,_) 1)
      (_ (opaque-sample scene expression)))))

(defun opaque-sample (scene expression)
  "The sample of an EXPRESSION that cannot be worked out. It jumps with each loop that moves a part of it."
  (let ((jumps (jumps-of (filter-map (partial table-ref (scene-values scene)) (collect-nodes '(var) expression)))))
    (if (eq? jumps 0) (assumed-size scene expression) (poly+ (quotient (scene-size scene) 2) jumps))))

(defun jumps-of (samples)
  "The sum of (jump ID) for the loops that move any of SAMPLES."
  (apply poly+ (map (lambda (id) (poly-atom `(jump ,id))) (unique (map second (append-map poly-atoms samples))))))

(defun scaled-sample (scale sample)
  "SAMPLE with the function SCALE applied to its number and to each multiple."
  (apply poly+ (scale (poly-constant sample))
         (map (lambda (`(,multiple ,atom)) (poly* (scale multiple) (poly-atom atom))) (poly-terms sample))))

(defun sample-product (a b)
  "The product of the samples A and B, as far as it is linear."
  (let ((x (poly-constant a)) (y (poly-constant b)))
    (scaled-sample tamed (poly+ (poly* x b) (poly* y (poly- a x))))))

(defun sample-quotient (sample divisor)
  "SAMPLE over the number DIVISOR. What moves it by less than DIVISOR makes it jump."
  (let ((whole (scaled-sample (lambda (number) (quotient number (if (zero? divisor) 1 divisor))) sample)))
    (poly+ whole (jumps-of (map poly-atom (difference (poly-atoms sample) (poly-atoms whole)))))))

(defun set-sample! (scene unit target value)
  "Note in SCENE that the expression VALUE is assigned to TARGET."
  (when (matches? target `(var ,_))
    (table-set! (scene-values scene) target
                (if (scalar-integer? unit target)
                    (scaled-sample tamed (sample scene unit value))
                    (opaque-sample scene value)))))

(defun enter-loop! (scene unit loop)
  "Give the index of LOOP, and the counters that step with it, their samples. Return how many iterations it has."
  (let* ((`(,from ,to ,step) (map (partial sample scene unit) (loop-control loop)))
         (step (if (zero? (poly-constant step)) 1 (poly-constant step)))
         (span (/ (+ (poly-constant (poly- to from)) (sign step)) (* 1.0 step)))
         (trips (cond ((listed-subject unit loop)
                       (table-ref (scene-values scene) `(trips ,(listed-subject unit loop)) +unknown-trips+))
                      ((follows-data? unit loop) (if (strip-loop? unit loop) 1 +unknown-trips+))
                      ((<= span 0) 0)
                      ((strip-loop? unit loop) (max 1 span))
                      (else (ceiling span))))
         (position (poly-atom `(step ,(statement-id loop)))))
    (table-set! (scene-values scene) `(trips ,(loop-index loop)) trips)
    (table-set! (scene-values scene) (loop-variable loop)
                (poly+ from (round (* 0.5 step (max 0 (1- trips)))) (poly* step position)))
    (dolist (statement (loop-body loop))
      (when-let (`(assign ,_ ,(and counter `(var ,_)) (,(or '+ '-) ,counter ,increment)) statement)
        (when (scalar-integer? unit counter)
          (table-set! (scene-values scene) counter
                      (poly+ (sample scene unit counter)
                             (poly* (poly-constant (sample scene unit increment)) position))))))
    trips))

(defun follows-data? (unit loop)
  "Whether a bound of LOOP is read from an array, as that of a row of a sparse matrix is."
  (if (contains-node? '(element function) (loop-control loop))
      (not (safe-bounds? unit loop))
      (names-role? unit 'bounds (loop-control (or (own-strips unit loop) loop)))))

(defun array-pitches (scene unit name)
  "The bytes between neighbours along each dimension of the array NAME. Those of a part may be whole records apart."
  (table-ensure! (scene-values scene) `(pitches ,name)
                 (lambda ()
                   (let ((shape (symbol-ref (find-symbol unit name) :shape))
                         (least (lambda (k) (record-pitch unit name k))))
                     (reverse (fold (lambda (pitches extent)
                                      (cons (min +largest-pitch+
                                                 (max (least (length pitches)) (* (max 1 extent) (first pitches))))
                                            pitches))
                                    (list (max (least 0) (bytes-of unit name)))
                                    (map-indexed (partial sampled-extent scene unit name) (butlast shape))))))))

(defun record-pitch (unit name k)
  "The bytes of a record, if the dimension K of NAME, from 0, is the first that goes from one to the next; else 1."
  (match (reverse (part-steps unit name))
    (`((,_ ,(? (partial = k))) (,record ,(? positive?)) . ,_) (bytes-of unit record))
    (_ 1)))

(defun sampled-extent (scene unit name k bounds)
  "The extent of the array NAME along its dimension K, from 0, which is declared with BOUNDS."
  (min +largest-sample+ (or (constant-extent unit bounds)
                            (known-size scene `(intrinsic size (var ,name) ,(1+ k)))
                            (walked-extent (scene-unit scene) name k)
                            (+ 3 (scene-longest scene)))))

(defanalysis walked-extent (unit name k)
  "The length of the loops that walk the dimension K of the array NAME, if UNIT has only constant ones from 0 or 1 for
that. The array is then likely to be no longer."
  (when-let* ((variable (find-variable unit name))
              (lengths (filter-map (lambda (`(,statement ,reference))
                                     (match (reference-designator reference)
                                       (`(element ,_ . ,subscripts) (walked-length unit statement (nth k subscripts)))
                                       (_ nil)))
                                   (variable-uses unit nil variable))))
    (and (every integer? lengths) (apply max lengths))))

(defun walked-length (unit statement subscript)
  "The constant length of the loop around STATEMENT that takes SUBSCRIPT from 0 or 1 on. It is nil if SUBSCRIPT says
nothing of an extent, and else `unknown`."
  (cond ((or (integer? subscript) (equal? subscript '(range nil nil nil))) nil)
        ((when-let (loop (find (lambda (loop) (equal? (loop-variable loop) subscript))
                               (counted-loops-around unit statement)))
           (and (member (loop-first loop) '(0 1)) (eq? (loop-step loop) 1)
                (constant-value unit (trip-count unit loop)))))
        (else 'unknown)))

(defun bytes-of (unit name)
  "The bytes of one element of the variable NAME."
  (let ((entry (find-symbol unit name)))
    (max 1 (min +largest-pitch+ (or (type-bytes (symbol-ref entry :type)) (symbol-ref entry :bytes) 8)))))

(defun sampled-address (scene unit `(element ,name . ,subscripts))
  "The sample of the offset in bytes of this element. A section stands for its first one."
  (apply poly+ (map (lambda (pitch subscript)
                      (poly* pitch (scaled-sample tamed (sample scene unit (match subscript
                                                                             (`(range ,from . ,_) (or from 1))
                                                                             (_ subscript))))))
                    (array-pitches scene unit name) subscripts)))

(defun motion (sample loop)
  "By how much each iteration of LOOP moves SAMPLE, or `jump`."
  (if (zero? (poly-coefficient sample `(jump ,(statement-id loop))))
      (poly-coefficient sample `(step ,(statement-id loop)))
      'jump))
