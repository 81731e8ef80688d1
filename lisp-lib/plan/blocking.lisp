;;; Plans for dense nests. One loop, the vector loop, is to be innermost and vectorized. The loops around it
;;; that reuse its elements are jammed, and tiled so that those elements stay in the cache.

(defun inside-of (loop chain)
  "The loops of CHAIN within LOOP."
  (rest (drop-while (complement (partial same-statement? loop)) chain)))

(defun jammable? (unit inner vector loop)
  "Whether jamming LOOP around the loop VECTOR would save the light body INNER some loads or stores."
  (and loop
       (<= (arithmetic-cost unit inner) +largest-jammed-cost+)
       (every (lambda (statement) (statement-is? statement 'assign 'if)) (statements-inside inner))
       (not (calls-procedure? (loop-body inner)))
       (member (literal-step loop) '(1 -1))
       ;; A side of a triangle is half as long on average.
       (long-enough? unit loop (* +least-jammed-trips+
                                  (if (rectangular? (cons loop (counted-loops-around unit loop))) 1 2)))
       (or (reused-along? unit inner vector loop)
           (and (eq? loop inner) (any (partial update-parts unit) (loop-body inner))))))

(defun jam-candidates (unit chain vector)
  "(DEPTH OUTER): the loop that will be next to the loop VECTOR of CHAIN and the one around it, each if it is
worth jamming. The outer one is parallel, and will be tiled. Further loops that sum may stand between them."
  (let* ((inner (last chain))
         (others (reverse (without vector chain)))
         (depth (first others))
         (jammed? (jammable? unit inner vector depth))
         (outer (and jammed? (first (drop-while (partial sums-along? unit inner) (rest others))))))
    (if jammed?
        (list depth (and (jammable? unit inner vector outer) (eq? (literal-step outer) 1)
                         (eq? (loop-nature unit outer) 'parallel)
                         (not (mentions? (loop-control depth) (loop-index outer)))
                         (passed? (sunk-through unit outer 'all) depth)
                         outer))
        '(nil nil))))

(defun within-strips (unit chain)
  "The loops of CHAIN below its innermost loop over strips; none if it has none."
  (when-let (strips (last (filter (partial strip-loop? unit) chain)))
    (inside-of strips chain)))

(defun cost-as-vector-loop (unit chain vector)
  "The cost of an iteration of the innermost body of CHAIN once the loop VECTOR has sunk into it."
  (let* ((inner (last chain)) (packed (copied-elements unit chain vector)))
    (+ (if (member (loop-nature unit vector) '(parallel reduction))
           (/ (1+ (arithmetic-along unit inner vector)) (vector-width))
           (+ +latency+ (arithmetic-cost unit inner)))
       (access-cost unit inner (loop-index vector)
                    (lambda (element)
                      (cond ((member element packed) (/ +packed-cost+ (vector-width)))
                            ;; A few streams stay in the cache from one step of the old inner loop to the next.
                            ((member (stride-along unit inner (loop-index inner) element) '(unit fixed))
                             +stream-cost+)
                            (else +miss-cost+)))))))

(defun vector-loop-candidates (unit chain)
  "The outer loops of CHAIN that would make a faster innermost loop, best first."
  (let* ((inner (last chain))
         (shaped (filter (lambda (loop) (and (eq? (literal-step loop) 1) (long-enough? unit loop +least-vector-trips+)))
                         (butlast chain)))
         (present (and shaped (+ (cost-as-written unit inner)
                                 (if (long-enough? unit inner)
                                     0
                                     ;; Much of a short loop fills no vector.
                                     (+ +stream-cost+ (/ (arithmetic-cost unit inner) 4.0)))))))
    (filter (lambda (loop) (and (passed? (sunk-through unit loop 'all) inner) (not (sink-obstacle unit loop 'all))))
            (sort-by (partial cost-as-vector-loop unit chain)
                     (filter (lambda (loop) (if *vector-loop*
                                                (eq? (loop-index loop) *vector-loop*)
                                                (and (< (* +least-gain+ (cost-as-vector-loop unit chain loop)) present)
                                                     (not (crowded? unit chain loop)))))
                             (reverse shaped))))))

(defun moving-start? (unit loop)
  "Whether the first value of LOOP follows the index of a loop around it."
  (any (lambda (around) (mentions? (loop-first loop) (loop-index around))) (counted-loops-around unit loop)))

(define +short-column+ 100 "Many columns of fewer elements stay in the first-level cache together.")

(defun strip-size (unit chain vector outer)
  "How many iterations of VECTOR to run side by side."
  (let* ((strided (strided-elements unit (last chain) (loop-index vector)))
         (packed (copied-elements unit chain vector)))
    (cond (*strip*)
          ((difference strided packed)
           (* (cond ((not (long-enough? unit (last chain) +short-column+)) 8)
                    ((any (lambda (element) (spread-conditions unit vector (second element) 0)) strided) 2)
                    (else 4))
              (vector-width)))
          (outer (blocked-strip))
          (packed (* 16 (vector-width)))
          ((any variable-shape (crossing-temporaries unit vector (sunk-through unit vector 'all))) (* 8 (vector-width)))
          ((moving-start? unit vector)
           (quotient (blocked-strip) 2))
          ;; Strips of a triangle differ in length, and many share out better.
          ((mentions? (loop-control (last chain)) (loop-index vector)) (quotient (blocked-strip) 4))
          ;; Beside such work a strip's start costs nothing, and a few hundred iterations are enough for threads.
          ((and (not (most-trips unit vector)) (leads-threads? unit vector)
                (>= (arithmetic-cost unit (last chain)) +elementary-function-cost+))
           (quotient (blocked-strip) 4))
          (else (shared-size unit vector (blocked-strip) (* 4 (vector-width)) *cores*)))))

(defun strip-step (loop size outer)
  "The step that cuts LOOP into strips which the loop OUTER, if any, can sink through."
  (if (and outer (mentions? (loop-first loop) (loop-index outer)))
      `(strip-mine-across ,(loop-variable loop) ,size ,(loop-index outer))
      `(strip-mine ,(loop-variable loop) ,size)))

(defun reuse-steps (unit chain vector)
  "The steps that tile, pack and jam the loops of CHAIN around VECTOR, once that is innermost."
  (let* ((`(,depth ,outer) (jam-candidates unit chain vector))
         (between (and outer (butlast (without vector (inside-of outer chain)))))
         (packed (unique (map second (packable-elements unit chain vector))))
         (long? (and outer (long-enough? unit depth (1+ (depth-tile)))))
         (jam (lambda (loop factor . after)
                (and loop (> factor 1) `((maybe (unroll-and-jam ,(loop-variable loop) ,factor) ,@after))))))
    `(,@(and outer (or (eq? (literal-step depth) 1) (not long?))
             (let ((tiling `(,@(and long? (list (strip-step depth (depth-tile) nil)))
                             ,(strip-step outer (outer-size unit vector outer) nil)
                             (sink ,(loop-variable outer)
                                   ,(if between (cons :strips (map loop-index between)) 'strips)))))
               ;; A copy that no tile reads again would only cost time.
               (if (and packed (member vector (inside-of outer chain))) tiling `((maybe ,@tiling)))))
      (prove-strips)
      ,@(map (lambda (name) `(pack-array within-strips ,name))
             packed)
      ,@(let ((jams `(,@(and depth (jam depth (fitted-factor unit depth (inner-jam-factor) +longest-whole-jam+)
                                        '(merge-updates every-innermost)))
                      ,@(and outer (jam outer (fitted-factor unit outer (outer-jam-factor) (outer-jam-factor)))))))
          (if (and outer (not (much-left-over? unit outer)))
              `((with-plain-leftover ,(loop-variable outer) ,@jams))
              jams)))))

(defun outer-size (unit vector outer)
  "The size of a tile along the loop OUTER. With the strips of the loop VECTOR, there are to be tiles for all cores."
  (or *outer-tile*
      (shared-size unit outer (outer-tile (mentions? (loop-control vector) (loop-index outer))) (outer-jam-factor)
                   (ceiling (/ *cores* (* 1.0 (strip-count unit vector (blocked-strip))))) vector)))

(defun outermost-of (chain loops)
  "The first loop of CHAIN that is among LOOPS."
  (find (lambda (loop) (member loop loops)) chain))

(defun with-tile-for (unit chain vector work)
  "Call WORK with the sizes of tiles that suit the loops CHAIN once VECTOR is innermost."
  (parameterize ((*product-tile* (and (second (jam-candidates unit chain vector)) (not (or *jam* *outer-jam*))
                                      (null? (rest (loop-body (last chain))))
                                      (<= (arithmetic-cost unit (last chain)) +largest-product-cost+))))
    (work)))

(defun masks-call? (statement)
  "Whether STATEMENT is an IF around a call of a function, be it an elementary one or the user's."
  (or (masks-function? statement) (and (statement-is? statement 'if) (contains-node? '(function) statement))))

(defun vector-loop-plan (unit chain hot vector)
  "The plan that sinks strips of VECTOR to the bottom of CHAIN."
  (let* ((`(,depth ,outer) (jam-candidates unit chain vector))
         (usual (strip-size unit chain vector outer))
         (size (if (or outer *strip*) usual (several-strips unit vector usual))))
    (make-plan :root (outermost-of chain (list vector outer)) :hot hot
               :long (if (subset? (strided-elements unit (last chain) (loop-index vector))
                                  (copied-elements unit chain vector))
                         (list vector)
                         (list vector (last chain)))
               :pays-if (append (uncrowded-conditions unit chain vector) (few-candidates unit vector))
               :steps `(,(if (and (not outer) (moving-start? unit vector))
                             `(strip-mine-aligned ,(loop-variable vector) ,size)
                             (strip-step vector size outer))
                        ,@(when-let (held (held-elements unit chain vector))
                            `((maybe (hold-elements ,(loop-variable vector) ,held))))
                        (sink ,(loop-variable vector) ,(if (sums-a-column? unit vector (last chain)) 'all 'most))
                        ,@(and (any masks-call? (loop-body (last chain)))
                               `((maybe (take-out-switches innermost ,masks-call?))))
                        ,@(reuse-steps unit chain vector)
                        (replace-scalars every-innermost)))))

(defun in-place-plan (unit chain hot)
  "The plan that keeps the innermost loop of CHAIN where it is, or nil if nothing would be gained."
  (let* ((inner (last chain))
         (nature (loop-nature unit inner))
         (stripped? (within-strips unit chain))
         (`(,depth ,outer) (if (and (member nature '(parallel reduction)) (or stripped? (streams? unit inner)))
                               (jam-candidates unit chain inner)
                               '(nil nil)))
         (depth (and depth (or (eq? nature 'reduction) (reused-along? unit inner inner depth (stored-elements inner)))
                     (not (jam-obstacle unit depth 2)) depth))
         (steps (cond ((not depth) (and stripped? (packable-elements unit chain inner) (reuse-steps unit chain inner)))
                      ((eq? nature 'parallel) (reuse-steps unit chain inner))
                      (else `((unroll-and-jam ,(loop-variable depth) ,(max 2 (inner-jam-factor))))))))
    (cond (steps (make-plan :root (if (and outer (eq? nature 'parallel))
                                      outer
                                      (or depth inner)) :hot hot :long (list inner)
                            :due? (accumulates-on-threads? unit inner)
                            :steps (append steps '((replace-scalars every-innermost)))))
          (else (register-plan unit chain hot)))))

(defun tiled-in-place-plan (unit chain hot)
  "The plan that tiles a product whose innermost loop, the last of CHAIN, is already the one to vectorize; or nil."
  (let ((inner (last chain)))
    (when-let* ((open? (and (cddr chain) (eq? (literal-step inner) 1)
                            (not (within-strips unit chain)) (eq? (loop-nature unit inner) 'parallel)))
                (`(,depth ,(? identity outer)) (jam-candidates unit chain inner))
                (fixed? (not (mentions? (loop-control inner) (loop-index depth))))
                (streaming? (subset? (strided-elements unit inner (loop-index inner))
                                     (packable-elements unit chain inner))))
      (with-tile-for unit chain inner
                     (lambda ()
                       (make-plan :root outer :hot hot :long (list inner outer)
                                  :steps `(,(strip-step inner (blocked-strip) outer)
                                           (sink ,(loop-variable depth) strips)
                                           ,@(reuse-steps unit chain inner)
                                           (replace-scalars every-innermost))))))))

(defun accumulates-on-threads? (unit inner)
  "Whether the innermost loop INNER would go through memory for the elements that it adds to, once threads run it."
  (and (not (unit-nest unit)) (streams? unit inner) (not (innermost-obstacle unit inner)) (accumulators unit inner)
       (any (partial will-thread? unit) (counted-loops-around unit inner))))

(defun register-plan (unit chain hot)
  "The plan that lets the innermost loop of CHAIN accumulate in registers, or nil."
  (let* ((inner (last chain))
         (parent (last (butlast chain)))
         (threaded? (and parent (member (loop-nature unit parent) '(parallel reduction))))
         (plan (lambda (steps) (make-plan :root (or parent inner) :hot hot :steps steps
                                          :long (and (streams? unit inner) (list inner))))))
    (cond ((not parent) nil)
          ((not (replacement-obstacle unit inner))
           (and (accumulators unit inner) (or threaded? (and (streams? unit inner) (not *strict-fp*)))
                (plan-with (plan '((replace-scalars innermost))) :due? (accumulates-on-threads? unit inner))))
          ((and (not threaded?) (not (loop-threading unit inner)) (simd-sharings unit inner)
                (or (paired-cosines unit inner)
                    (any (compose floating-type? variable-type sharing-variable)
                         (filter sharing-operator (loop-sharings unit inner)))))
           (plan-with (plan '((as-written innermost))) :root inner :light? t))
          (else nil))))

(defun untesting-plan (unit chain hot)
  "The plan that takes a test of its index out of the innermost loop of CHAIN, or nil."
  (and (rest chain) (index-test (last chain)) (not (index-test-obstacle unit (last chain)))
       (make-plan :root (last (butlast chain)) :hot hot :long (list (last chain)) :only-once? t
                  :steps '((split-at-test innermost) (replace-scalars every-innermost)))))

(defun masked-by-index? (unit chain hot)
  "Whether HOT stands under a test that the `untesting-plan` removes. Any other plan would need vectors with masks."
  (and (untesting-plan unit chain hot)
       (any (partial same-statement? hot) (statements-inside (first (index-test (last chain)))))))

(defun skips-itself? (unit loop)
  "Whether a loop in LOOP does most of its work only where its index is not that of LOOP, and can be split there. Lanes
for LOOP would need masks."
  (any (lambda (inner)
         (when-let (`(,test ,comparison) (index-test inner))
           (and (mentions? comparison (loop-index loop))
                (>= (* 2 (length (all-statements (list test)))) (length (statements-inside inner)))
                (not (index-test-obstacle unit inner)))))
       (filter do-loop? (inner-loops loop))))

(defun block-plans (unit chain hot)
  "The plans for the loops CHAIN around the statement HOT, best first."
  (filter identity
          (cons (untesting-plan unit chain hot)
                (and (not (nest-obstacle unit (last chain))) (not (masked-by-index? unit chain hot))
                     (append (and (not (within-strips unit chain))
                                  (map (lambda (vector)
                                         (with-tile-for unit chain vector
                                                        (partial vector-loop-plan unit chain hot vector)))
                                       (remove (partial skips-itself? unit) (vector-loop-candidates unit chain))))
                             (and (long-enough? unit (last chain) +least-vector-trips+)
                                  (list* (tiled-in-place-plan unit chain hot)
                                         (crossing-plan unit chain hot)
                                         (outward-strips-plan unit chain hot)
                                         (or (wavefront-plans unit chain hot)
                                             (list (in-place-plan unit chain hot))))))))))
