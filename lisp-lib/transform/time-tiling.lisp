;;; Time tiling. Each step of a loop sweeps over the same rows. Blocks of steps go through the rows
;;; band by band, each step trailing the one before, and as a pipeline the blocks overlap.

(defrecord sweep "A STATEMENT of a step: a loop over rows, or else one that works on the row ROW alone.
It trails the first of its step by SHIFT rows."
  (statement row (shift 0)))

(defrecord schedule "The SWEEPS of a step, and the SKEW: the rows by which a step trails the one before."
  (sweeps skew))

(defun recorded-elements (loop)
  "The elements in which the time LOOP only records something of each step."
  (filter (lambda (element) (and (mentions? element (loop-index loop)) (= (mention-count (second element) loop) 1)))
          (stored-elements loop)))

(defun statement-rows (loop statement)
  "The `row-of` what STATEMENT stores into the grids of LOOP, or else of what it reads of those."
  (let ((grids (map second (difference (stored-elements loop) (recorded-elements loop))))
        (stored (filter-map (match-lambda (`(assign ,_ ,(and target `(element . ,_)) ,_) target) (_ nil))
                            (all-statements (list statement)))))
    (any (lambda (elements) (map (partial row-of loop) (filter (lambda (element) (member (second element) grids))
                                                               elements)))
         (list stored (collect-nodes '(element) statement)))))

(defun row-of (loop `(element ,name . ,subscripts))
  "The last subscript of this element of LOOP, but for those that no loop moves in its array, as of time levels."
  (let ((moving (map loop-index (rest (nest-loops loop))))
        (alike (map cddr (filter (lambda (element) (eq? (second element) name)) (stored-elements loop)))))
    (or (any (lambda (k) (and (intersection moving (mentioned-names (map (partial nth k) alike))) (nth k subscripts)))
             (reverse (range (length subscripts))))
        (last subscripts))))

(defun statement-sweep (unit loop statement)
  "STATEMENT of LOOP as a sweep, going by its `statement-rows`; or nil. One that has none goes with the first sweep."
  (let* ((rows (statement-rows loop statement))
         (row (or (first rows)
                  (and (not (any-loop? statement)) (inner-loops loop) (do-loop? (first (inner-loops loop)))
                       (loop-first (first (inner-loops loop)))))))
    (cond ((and (do-loop? statement) (eq? (literal-step statement) 1) (safe-bounds? unit statement)
                (invariant-in? unit loop (loop-control statement))
                (or (mentions? rows (loop-index statement)) (null? (rest (loop-body loop)))))
           (make-sweep :statement statement))
          ((and row (testable-trips? unit row) (roomy-integer? unit row)
                (invariant-in? unit loop row) (plausible-row? unit loop statement row))
           (make-sweep :statement statement :row row))
          (else nil))))

(defun plausible-row? (unit loop statement row)
  "Whether ROW is known to be near the other rows of LOOP. Under a test in STATEMENT, it may be huge(0) for `none`."
  (or (not (contains-node? '(if select while) statement))
      (subset? (filter (partial find-variable unit) (mentioned-names row))
               (mentioned-names (map loop-control (nest-loops loop))))))

(defun sweep-low (sweep) "The first row of SWEEP." (or (sweep-row sweep) (loop-first (sweep-statement sweep))))
(defun sweep-high (sweep) "The last row of SWEEP." (or (sweep-row sweep) (loop-last (sweep-statement sweep))))

(defun row-value (unit sweep)
  "The row that SWEEP is at, as a symbolic value."
  (if-let (row (sweep-row sweep))
      (value-of unit (statement-context unit (sweep-statement sweep)) row)
      (span-index (loop-span unit (sweep-statement sweep)))))

(defun row-temporary? (unit loop variable)
  "Whether VARIABLE is a scalar that holds nothing from one row of a sweep of LOOP to another."
  (and (plain-scalar? variable)
       (temporary-of? unit loop variable)
       (every (lambda (statement) (set-before-use? (variable-name variable) (list statement))) (loop-body loop))
       (not (any (lambda (statement) (equal? (third statement) `(var ,(variable-name variable))))
                 (loop-body loop)))))

(defun swept-arrays (unit loop)
  "The variables that LOOP writes and that tie its rows together."
  (remove (lambda (variable) (or (row-temporary? unit loop variable) (scalar-reduction? unit loop variable)))
          (variables-to-share unit loop)))

(defun sweep-lag (unit loop a b)
  "The `largest-lag` from the sweep A of LOOP to the sweep B, in any steps."
  (let* ((within (lambda (sweep variable)
                   (filter (lambda (access) (same-statement? (owning-statement unit loop (access-statement access))
                                                             (sweep-statement sweep)))
                           (variable-accesses unit loop variable))))
         (lags (filter-map (lambda (variable)
                             (largest-lag (within a variable) (row-value unit a) (within b variable) (row-value unit b)
                                          (loop-depth unit loop)))
                           (swept-arrays unit loop))))
    (or (find pair? lags) (and lags (apply max lags)))))

(defanalysis step-schedule (unit loop)
  "The schedule by which the steps of LOOP can trail each other, or a refusal."
  (block search
    (let* ((fail (lambda (refusal) (return-from search refusal)))
           (sweeps (map (lambda (statement)
                          (or (statement-sweep unit loop statement)
                              (fail (refuse unit statement 'shape
                                            "this is neither a sweep over fixed rows nor the update of one row"))))
                        (loop-body loop)))
           (lag (lambda (a b)
                  (let ((found (sweep-lag unit loop a b))) (if (pair? found) (fail (lag-refusal unit found)) found))))
           (reach (lambda (a b) (if-let (rows (lag a b)) (+ rows (sweep-shift a)) 0))))
      (when (every sweep-row sweeps) (fail (refuse unit loop 'shape "it holds no sweep over rows")))
      (dolist (variable (swept-arrays unit loop))
        (when (or (used-aliases unit loop variable) (null? (variable-shape variable)))
          (fail (or (sharing-refusal (nearest-sharing unit loop variable))
                    (refuse unit loop 'dependence
                            (format "~a passes from row to row" (variable-label variable)) :variable variable)))))
      (let ((shifted
             (fold (lambda (earlier b)
                     (append earlier (list (sweep-with b :shift (apply max 0 (map (lambda (a) (reach a b)) earlier))))))
                   nil sweeps)))
        (make-schedule :sweeps shifted
                       :skew (apply max 0
                                    (append-map (lambda (b) (map (lambda (a) (- (reach a b) (sweep-shift b))) shifted))
                                                shifted)))))))

(defun time-tile-obstacle (unit loop steps rows)
  "Why LOOP cannot run STEPS steps at a time over bands of ROWS rows, or nil."
  (or (nest-obstacle unit loop) (step-obstacle unit loop '(1))
      (count-obstacle unit loop steps 1) (count-obstacle unit loop rows 1)
      (let ((schedule (step-schedule unit loop))) (and (refusal? schedule) schedule))))

(defun banded-sweep (sweep start rows)
  "The part of SWEEP in the band of ROWS rows from the expression START."
  (let* ((low (minus start (sweep-shift sweep))) (high (plus low (1- rows))))
    (if-let (row (sweep-row sweep))
        (new-if `(and (>= ,row ,low) (<= ,row ,high)) (list (sweep-statement sweep)))
        (clipped-loop (sweep-statement sweep) (list low) (list high)))))

(defun time-tiled-loop (unit loop steps rows)
  "A loop over blocks of STEPS steps of LOOP, around one over bands of ROWS rows."
  (let* ((schedule (step-schedule unit loop))
         (sweeps (schedule-sweeps schedule))
         (ends (lambda (end) (map (lambda (sweep) (plus (end sweep) (sweep-shift sweep))) sweeps)))
         (origin (apply minimum-of (ends sweep-low)))
         (block `(var ,(declare-variable! unit (str (display-name (loop-index loop)) "_block"))))
         (band `(var ,(declare-variable! unit 'band :type (if (any (partial wide-index? unit) (nest-loops loop))
                                                               +wide-integer+
                                                               +default-integer+))))
         (first-step (plus (loop-first loop) (times steps block)))
         (start (plus origin (times rows band)
                      (times (schedule-skew schedule) (minus first-step (loop-variable loop)))))
         (length-swept (plus (minus (apply maximum-of (ends sweep-high)) origin)
                             (* (schedule-skew schedule) (1- steps)))))
    (loop-with (loop-copy loop nil) :index (second block) :from 0
               :to (divided (minus (loop-last loop) (loop-first loop)) steps)
               :body (list (new-loop (second band) 0 (divided length-swept rows) 1
                                     (list (loop-with loop :from first-step
                                                      :to (minimum-of (plus first-step (1- steps))
                                                                      (tidy-bound (loop-last loop)))
                                                      :body (map (lambda (sweep) (banded-sweep sweep start rows))
                                                                 sweeps))))))))

(deftransformation time-tile (unit loop steps rows)
  "Take STEPS iterations of LOOP at a time through the sweeps in it, ROWS rows at a time.

(loop-indices (time-tile (read-unit \"examples/kernels.f90\" 'smooth) 'step 8 512)) => (step_block band step i i)"
  :obstacle time-tile-obstacle
  :rewrite (lambda (unit loop steps rows) (list (time-tiled-loop unit loop steps rows))))

(defun pipeline-obstacle (unit loop steps rows)
  "Why the blocks of steps of LOOP cannot run as a pipeline, or nil."
  (or (time-tile-obstacle unit loop steps rows) (waves-obstacle unit loop (pipeline-sharings unit loop))))

(defun waves-obstacle (unit loop sharings)
  "Why pieces of LOOP cannot run on threads with SHARINGS, whatever their order; or nil."
  (or (place-obstacle unit loop)
      (per-thread-obstacle unit loop)
      (floating-point-obstacle unit loop)
      (compiler-obstacle unit loop)
      (any (lambda (sharing) (pipeline-clause-obstacle unit loop sharing)) sharings)
      (when-let (fault (region-fault unit loop)) (fault-refusal unit loop fault))
      (and (or (not (open-to-directives? unit loop)) (called-in-parallel? unit) (called-units unit loop))
           (refuse unit loop 'directive "it calls procedures, or may run inside a parallel region"))))

(defun pipeline-clause-obstacle (unit loop sharing)
  "Why SHARING cannot be a plain clause of the pipeline of LOOP, or nil."
  (let ((variable (sharing-variable sharing)))
    (and (not (safe-clause? unit loop sharing))
         (or (clause-obstacle unit loop sharing)
             (refuse unit loop 'reduction
                     (format (if (merged-by-hand? unit loop sharing)
                                 "a REDUCTION clause may get ~a wrong"
                                 "~a may not be there to store into")
                             (variable-label variable))
                     :variable variable)))))

(defun pipeline-sharings (unit loop)
  "The sharings that give each block of steps of LOOP its own indices, temporaries and reductions."
  (map (lambda (variable)
         (if (scalar-reduction? unit loop variable)
             (variable-sharing unit loop variable)
             (make-sharing :variable variable :kind 'private)))
       (cons (find-variable unit (loop-index loop))
             (difference (variables-to-share unit loop) (swept-arrays unit loop)))))

(define +least-waves+ 24
  "A block of steps takes about this many waves, if it has the bands. Fewer would leave threads idle, and more would
lose what one band leaves in the cache for the next.")

(defun pipelined-statements (unit loop steps rows)
  "The time-tiled LOOP in waves. In each, the blocks run side by side through a few bands. A block stays behind the one
before by that many bands, and by those that it reaches into."
  (let* ((blocks (time-tiled-loop unit loop steps rows))
         (bands (first (loop-body blocks)))
         (`(,front ,stride) (map (lambda (stem) `(var ,(declare-variable! unit stem :like (loop-index bands))))
                                 '(wave_start wave_bands)))
         (lag (plus stride (ceiling-div (* (schedule-skew (step-schedule unit loop)) steps) rows)))
         (start (minus front (times lag (loop-variable blocks))))
         (wave (clipped-loop (loop-with blocks :body (list (clipped-loop bands (list start)
                                                                         (list (plus start stride -1)))))
                             (list (divided (plus (minus front (loop-last bands)) lag -1) lag))
                             (list (divided (plus front stride -1) lag)))))
    (list (new-assignment stride (maximum-of 1 (divided (loop-last bands) +least-waves+)))
          (new-loop (second front) 0 (plus (loop-last bands) (times lag (loop-last blocks))) stride
                    (with-plain-control unit wave
                                        (partial list (wave-directive (pipeline-sharings unit loop)
                                                                      (list (loop-variable bands)))))))))

(deftransformation pipeline (unit loop steps rows)
  "As `time-tile`, with the blocks of steps on threads, each a few bands behind the one before.

(define unit (pipeline (read-unit \"examples/kernels.f90\" 'smooth) 'step 8 512))
(loop-indices unit) => (wave_start step_block band step i i)"
  :obstacle pipeline-obstacle :rewrite pipelined-statements)
