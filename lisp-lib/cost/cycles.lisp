;;; The one function that scores a nest, whether it is the user's or a candidate of the planner's.

(defrecord estimate "What one run of some statements takes. A core needs PLAIN cycles, or DIRECTED with SIMD directives.
THREADED promises the cycles once their loops are on threads. They touch BOXES, and TRAFFIC has the bytes that come into
each cache. OPERATIONS counts their arithmetic as it is written."
  (plain directed threaded boxes traffic operations))

(defun serial-estimate (plain directed boxes operations)
  "The estimate for statements that have no loop to thread and whose BOXES each come in once."
  (make-estimate :plain plain :directed directed :threaded (delay plain) :boxes boxes :operations operations
                 :traffic (make-list (length (cache-sizes)) (fetched-bytes boxes))))

(defun sequence-estimate (estimates)
  "The estimate for running those of ESTIMATES one after another."
  (match estimates
    (nil (serial-estimate 0 0 nil 0))
    (`(,only) only)
    (_ (let ((boxes (joined-boxes (append-map estimate-boxes estimates)))
             (total (lambda (field) (sum (map field estimates)))))
         (make-estimate :plain (total estimate-plain) :directed (total estimate-directed)
                        :threaded (delay (total (compose force estimate-threaded)))
                        :operations (total estimate-operations) :boxes boxes
                        :traffic (repeated-traffic (apply map + (map estimate-traffic estimates)) boxes boxes 1))))))

(defun repeated-estimate (estimate times boxes)
  "The estimate for TIMES runs of ESTIMATE, which touch BOXES together."
  (let ((scaled (lambda (cycles) (work-product (list times cycles)))))
    (make-estimate :plain (scaled (estimate-plain estimate)) :directed (scaled (estimate-directed estimate))
                   :threaded (delay (scaled (force (estimate-threaded estimate))))
                   :operations (scaled (estimate-operations estimate)) :boxes boxes
                   :traffic (repeated-traffic (estimate-traffic estimate) (estimate-boxes estimate) boxes times))))

(defun body-estimate (scene unit body)
  "The estimate for the statements BODY of UNIT."
  (sequence-estimate (filter-map (partial statement-estimate scene unit) body)))

(defun statement-estimate (scene unit statement)
  "The estimate for STATEMENT of UNIT, or nil if it costs nothing."
  (match statement
    ((? remark?) nil)
    ((? do-loop?) (loop-estimate scene unit statement))
    (`(,(or 'while 'do-concurrent 'forall) . ,_)
     (let ((body (body-estimate scene unit (last statement))))
       (repeated-estimate body +unknown-trips+ (estimate-boxes body))))
    ((? statement-blocks)
     (max-by estimate-plain (map (partial body-estimate scene unit) (likely-blocks scene unit statement))))
    (_ (simple-estimate scene unit statement))))

(defun likely-blocks (scene unit construct)
  "The blocks of CONSTRUCT, but for one that a test of the samples turns off."
  (match construct
    ;; A strip is left unlisted only where that is faster.
    (`(if ,_ ,_ ,test (,_) (,listing)) :when (names-role? unit 'count test) `((,listing)))
    (`(if ,_ ,_ ,test ,then ,otherwise)
     (case (sampled-truth scene unit test)
       ((true) (list then))
       ((false) (list otherwise))
       (else (list then otherwise))))
    (_ (statement-blocks construct))))

(defun sampled-truth (scene unit test)
  "`true` or `false` if TEST only orders integers that a loop moves, or is `at-huge?`; else nil."
  (match test
    ((? at-huge?) 'false)
    (`(paren ,inner) (sampled-truth scene unit inner))
    (`(and ,a ,b) (let ((both (list (sampled-truth scene unit a) (sampled-truth scene unit b))))
                    (cond ((member 'false both) 'false) ((every identity both) 'true) (else nil))))
    (`(,(and relation (or '< '<= '> '>=)) ,a ,b)
     (when-let (gap (and (scalar-integer? unit a) (scalar-integer? unit b) (sample scene unit `(- ,a ,b))))
       (and (poly-atoms gap) (every (lambda (atom) (eq? (first atom) 'step)) (poly-atoms gap))
            (if ((library-value relation) (poly-constant gap) 0) 'true 'false))))
    (_ nil)))

(defun simple-estimate (scene unit statement)
  "The estimate for a STATEMENT that holds no others."
  (let* ((work (sampled-work scene unit (statement-work unit statement)))
         (cycles (max (/ work +scalar-operations-per-cycle+) (* +latency+ (summed-terms scene unit statement)))))
    (serial-estimate cycles cycles (visit-boxes unit (flat-body-visits (flat-body-of scene unit (list statement))))
                     work)))

(defun summed-terms (scene unit statement)
  "How many reals STATEMENT adds one after another in an intrinsic."
  (if (any (lambda (node) (and (member (second node) '(sum dot_product norm2))
                               (floating-type? (expression-type unit node))))
           (collect-nodes '(intrinsic) statement))
      (sampled-work scene unit `((1 ,@(array-trips unit statement))))
      0))

(defun sampled-work (scene unit work)
  "The `statement-work` WORK as a number."
  (let ((sampled (lambda (trip) (if (eq? trip 'unknown) trip (poly-constant (sample scene unit trip))))))
    (usual-work (map (lambda (`(,cost . ,trips)) (cons cost (map sampled trips))) work))))

(defun loop-estimate (scene unit loop &optional inside)
  "The estimate for LOOP. If the function INSIDE is given, it returns that of the body."
  (let ((trips (enter-loop! scene unit loop)))
    (cond ((zero? trips) (serial-estimate 1 1 nil 0))
          ((and (not inside) (straight? unit (loop-body loop))) (innermost-estimate scene unit loop trips))
          (else (let* ((body (if inside (inside) (body-estimate scene unit (loop-body loop))))
                       (boxes (swept-boxes (estimate-boxes body) loop trips)))
                  (on-threads unit loop (shared-trips scene unit loop trips) (estimate-boxes body)
                              (repeated-estimate body trips boxes)))))))

(defun shared-trips (scene unit loop trips)
  "The iterations that threads share out, of LOOP with TRIPS. Two loops over strips are collapsed."
  (let ((inner (second (perfect-nest loop))))
    (if (and inner (strip-loop? unit loop) (strip-loop? unit inner) (has-proof? unit inner))
        (* trips (max 1 (enter-loop! scene unit inner)))
        trips)))

(defun swept-boxes (boxes loop trips)
  "All that BOXES cover in TRIPS iterations of LOOP."
  (joined-boxes (map (lambda (box) (swept-box box loop trips)) boxes)))

(defun innermost-estimate (scene unit loop trips)
  "The estimate for TRIPS iterations of a LOOP whose body is `straight?`."
  (let* ((flat (flat-body-of scene unit (loop-body loop)))
         (boxes (visit-boxes unit (flat-body-visits flat)))
         (`(,plain ,directed) (innermost-cycles unit loop flat trips))
         (calls (* trips (/ (sampled-work scene unit (filter rest (block-work unit (loop-body loop))))
                            +scalar-operations-per-cycle+))))
    (on-threads unit loop trips boxes
                (serial-estimate (+ calls (if (unit-nest unit) directed plain)) (+ calls directed)
                                 (swept-boxes boxes loop trips) (* trips (arithmetic-cost unit loop))))))

(defun on-threads (unit loop trips boxes estimate)
  "The ESTIMATE for TRIPS iterations of LOOP, each of which touches BOXES, with what threads would make of it."
  (estimate-with estimate
                 :threaded (delay (cond ((and (< (estimate-plain estimate) (* 2 +fork-cycles+))
                                              (not (forks-always? unit loop)))
                                         (estimate-plain estimate))
                                        ((or (forks-always? unit loop) (and (> trips 1) (goes-on-threads? unit loop)))
                                         (+ +fork-cycles+ (* (estimate-directed estimate) (thread-share trips)
                                                             (false-sharing loop trips boxes))))
                                        (else (force (estimate-threaded estimate)))))))

(defun forks-always? (unit loop)
  "Whether LOOP already has a directive that starts threads, with no IF clause."
  (when-let (directive (loop-directive unit loop))
    (and (member 'parallel (directive-words directive)) (not (member 'if (map second (filter pair? directive)))))))

(defun goes-on-threads? (unit loop)
  "Whether LOOP is likely to be put on threads, if no loop around it is."
  (cond ((loop-directive unit loop) (member 'do (directive-words (loop-directive unit loop))))
        ((contains-node? '(omp) loop) nil)
        ((and (strip-loop? unit loop) (has-proof? unit loop)) t)
        ((or (strip-loop? unit loop) (any (partial strip-loop? unit) (statement-ancestors unit loop))) nil)
        (else (member (loop-nature unit loop) '(parallel reduction)))))

(defun thread-share (trips)
  "The share of TRIPS iterations that the busiest core does."
  (min 1 (/ (ceiling (/ trips *cores*)) trips)))

(defun false-sharing (loop trips boxes)
  "By how much threads slow each other down where their shares of TRIPS iterations of LOOP store into the same lines."
  (apply max 1 (filter-map (lambda (box)
                             (let ((stride (motion (box-centre box) loop)))
                               (and (box-written? box) (rest (box-sides box)) (integer? stride) (/= stride 0)
                                    (1+ (/ +shared-line-bytes+ (* 1.0 (abs stride) (ceiling (/ trips *cores*))))))))
                           boxes)))

(defun estimate-cycles (estimate)
  "The time that ESTIMATE comes to. Transfers mostly overlap with arithmetic, and the cores share their way to memory."
  (let* ((core (force (estimate-threaded estimate)))
         (share (min 1 (/ core (max 1 (estimate-directed estimate)))))
         (levels (transfer-cycles (estimate-traffic estimate) (estimate-boxes estimate)))
         (transfer (+ (* share (sum (butlast levels))) (* (max share +least-memory-share+) (last levels)))))
    (+ (max core transfer) (* +unhidden-share+ (min core transfer)))))

(defun placed-estimate (scene nest body)
  "The estimate for the statements BODY of the unit NEST in the place of those of SCENE, over all its runs there."
  (let ((unit (scene-unit scene)) (scene (fresh-scene scene)))
    (let within ((loops (counted-loops-around unit (scene-anchor scene))))
      (if loops
          (loop-estimate scene unit (first loops) (lambda () (within (rest loops))))
          (body-estimate scene nest body)))))

(defun predicted-cycles (unit statements &key nest size)
  "The cycles that the list STATEMENTS of UNIT will take on this machine, once threaded and vectorized, over all its
runs in the loops around it. With NEST, an isolated copy, it is the time of that in their place. Sizes that are not
known are taken to be SIZE, or usual ones."
  (let ((untouched (untouched-estimate unit statements size)))
    (if nest
        (let ((estimate (placed-estimate (scene-at unit statements size) nest (unit-body nest))))
          ;; A rewritten nest does no less, though its middle iteration may be a light one. Tests and branches may go.
          (* (estimate-cycles estimate)
             (if (assoc 'split-at-threshold (unit-ref nest :steps))
                 1
                 (max 1 (/ (* +least-work-kept+ (estimate-operations untouched))
                           (max 1 (estimate-operations estimate)))))))
        (estimate-cycles untouched))))

(defanalysis untouched-estimate (unit statements size)
  "The estimate for STATEMENTS of UNIT as they are, at SIZE."
  (placed-estimate (scene-at unit statements size) unit statements))

(defun filling-cycles (unit statement nest)
  "The cycles that the isolated NEST takes before STATEMENT of UNIT, if what it stores into is newly allocated."
  (let ((estimate (placed-estimate (scene-at unit (list statement) nil) nest (unit-body nest))))
    (* +fresh-memory-factor+ (estimate-cycles estimate))))

(defun brief? (unit loop)
  "Whether one run of LOOP, whose work is known to be near the least for threads, ends before they would repay a fork."
  (when-let (high (second (work-range unit loop (statement-work unit loop))))
    (and (< high (* +vector-discount+ (work-threshold))) (not (may-call-within? loop))
         (let ((scene (fresh-scene (scene-at unit (list loop) nil))))
           (for-each (partial enter-loop! scene unit) (counted-loops-around unit loop))
           (< (estimate-plain (loop-estimate scene unit loop)) (* 2 +fork-cycles+))))))
