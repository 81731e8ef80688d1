;;; Plans for short sums over the coordinates of pairs of points, as in a search for the nearest one. The points that
;;; run side by side are first copied, so that each coordinate lies along a vector.

(define +longest-whole-sum+ 12 "A sum that is known to have no more terms is written out, and stays in a register.")

(define +most-coordinates+ 32 "A longer sum is itself fit for vectors.")

(defun coordinate-arrays (unit chain vector reuse)
  "The names of the arrays that jump with the loop VECTOR of CHAIN, if all have a column for each of its iterations that
is read again in each of the loop REUSE; else nil."
  (let* ((inner (last chain)) (strided (strided-elements unit inner (loop-index vector))))
    (and (every (lambda (element) (and (equal? (third element) (loop-variable inner))
                                       (member (loop-variable vector) (drop element 3))
                                       (reused-along? unit inner vector reuse (list element))))
                strided)
         (null? (intersection (map second strided) (map second (stored-elements (first chain)))))
         (unique (map second strided)))))

(defun packing-steps (place vector names)
  "The steps that copy the arrays NAMES before the loop PLACE, with the index of the loop VECTOR first."
  (map (lambda (name) `(pack-along ,(loop-variable place) ,name ,(loop-index vector))) names))

(defun written-out-terms (unit root loop)
  "(TERMS CONDITION...) if LOOP is known or expected to have the same few TERMS throughout the nest ROOT; else (nil)."
  (let ((trips (estimated-trips unit loop)))
    (match (and (eq? (literal-step loop) 1) (most-trips unit loop) (invariant-in? unit root trips)
                (only-addresses? (loop-index loop) (loop-body loop)) (not (placement-obstacle unit root trips))
                (trips-range unit loop trips))
      (`(,terms ,terms) :when (<= 2 terms +longest-whole-sum+)
       (cons terms (and (not (integer? trips)) `((== ,trips ,terms)))))
      (_ '(nil)))))

(define +most-listed+ 2048 "A list of more candidates than this is not kept for each point of a strip.")

(defun few-candidates (unit vector)
  "The conditions that the lists in which the iterations of the loop VECTOR seek an extreme are short enough to copy."
  (filter-map (lambda (array)
                (and (variable-shape array) (not (variable-bytes array)) (only-searched-whole? unit vector array)
                     (not (variable-has? array 'allocatable))
                     `(<= (intrinsic size (var ,(variable-name array))) ,+most-listed+)))
              (iteration-temporaries unit vector)))

(defun searching-plan (unit chain hot)
  "The plan that takes a strip of the points of the first loop of CHAIN through the second, whose iterations stay in
order, several at a time; or nil."
  (when-let* ((`(,vector ,mid ,inner) chain)
              (open? (and (eq? (literal-step vector) 1) (null? (rest (loop-body inner))) (long-enough? unit vector)
                          (not *vector-loop*) (not (sink-obstacle unit vector 'all))
                          (passed? (sunk-through unit vector 'all) inner) (rectangular? chain)
                          (member (loop-nature unit vector) '(parallel reduction))
                          (jammable? unit inner vector inner) (jammable? unit inner vector mid)))
              (`(,names) (if (strided-elements unit inner (loop-index vector))
                             (when-let (names (coordinate-arrays unit chain vector mid)) (list names))
                             '(nil))))
    (let* ((`(,terms . ,needs) (written-out-terms unit vector inner))
           (strip (or *strip* (* (if (long-enough? unit inner (1+ +most-coordinates+)) 16 32) (vector-width))))
           (light? (<= (arithmetic-cost unit (loop-with mid :body (without inner (loop-body mid))))
                       +largest-jammed-cost+)))
      (make-plan :root vector :hot hot :long (list vector) :needs needs
                 :pays-if (append needs (few-candidates unit vector))
                 :steps `(,(strip-step vector strip nil)
                          (prove-strips)
                          ,@(packing-steps vector vector names)
                          ,@(if terms
                                `((write-out-sum innermost ,terms) (maybe (unroll-short-loops ,(loop-variable mid))))
                                `((unroll innermost ,(fitted-factor unit inner 4 4)) (merge-updates every-innermost)))
                          ,@(and light? (or (not terms) (> terms 4))
                                 `((maybe (with-plain-leftover ,(loop-variable mid)
                                                               (unroll-and-jam ,(loop-variable mid) ,(if terms 2 4))))))
                          (sink ,(loop-variable vector) all)
                          (merge-updates every-innermost)
                          (replace-scalars every-innermost))))))

(defun write-out-sum (unit loop terms)
  "UNIT with the body of LOOP once for each of its iterations, which the plan has tested to be TERMS."
  (unless-refused unit 'write-out-sum (nest-obstacle unit loop))
  (reordered-unit unit loop 'around
                  (lambda ()
                    (append-map (lambda (k)
                                  (substitute-variable (loop-index loop) (plus (loop-first loop) k)
                                                       (duplicate-statements unit (loop-body loop))))
                                (range terms)))))

(defun transposing-plan (unit chain hot)
  "The plan that copies once all the points of the second loop of CHAIN, which each iteration of the first reads, and
then takes their sums by strips; or nil. What is done with the sums may be serial."
  (when-let* ((`(,around ,vector ,inner) chain)
              (open? (and (eq? (literal-step vector) 1) (long-enough? unit vector) (long-enough? unit around)
                          (not *vector-loop*)
                          (if (long-enough? unit inner (1+ +most-coordinates+))
                              (and (not (simd-sharings unit inner)) (eq? (loop-nature unit vector) 'parallel))
                              (jammable? unit inner vector inner))))
              (names (coordinate-arrays unit chain vector around))
              (needed? (or (any variable-shape (iteration-temporaries unit around))
                           (not (or (second (jam-candidates unit chain vector))
                                    (member around (vector-loop-candidates unit chain)))))))
    (let ((`(,terms . ,needs) (if (member (loop-nature unit vector) '(parallel reduction))
                                  (written-out-terms unit around inner)
                                  '(nil)))
          (factor (fitted-factor unit inner (inner-jam-factor) +longest-whole-jam+)))
      (make-plan :root around :hot hot :long (list around vector) :needs needs :pays-if needs
                 :steps `(,@(packing-steps around vector names)
                          (throughout with-outer-proof)
                          ,@(if terms
                                `((write-out-sum innermost ,terms))
                                `(,(strip-step vector (blocked-strip) nil)
                                  (sink ,(loop-variable vector) (,(loop-index inner)))
                                  (maybe (unroll-and-jam ,(loop-variable inner) ,factor))))
                          (merge-updates every-innermost))))))

(defun with-outer-proof (nest)
  "The isolated NEST with a proof for its last outermost loop, which is easier to find before it has strips."
  (with-proved nest (list (last (outer-loops (unit-body nest))))))

(defun dense-plans (unit chain hot)
  "The `block-plans` for the loops CHAIN around HOT, after those for a sum over the coordinates of a pair of points. A
search that tiles could not serve gets only its own plan."
  (let* ((pairs? (and (= (length chain) 3) (not (within-strips unit chain))
                      (not (nest-obstacle unit (first chain)))))
         (search (and pairs? (contraction? hot (list (last chain))) (searching-plan unit chain hot))))
    (if (and search (not (second (jam-candidates unit chain (first chain)))))
        (list search)
        (list* (and search (not (long-enough? unit (last chain) (1+ +most-coordinates+))) search)
               (and pairs? (transposing-plan unit chain hot))
               (block-plans unit chain hot)))))
