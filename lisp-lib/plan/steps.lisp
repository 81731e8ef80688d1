;;; Plans, and carrying them out. A step is (TRANSFORMATION PLACE ARGUMENT...), or (maybe STEP...) for steps
;;; that are done together or not at all. PLACE is the index of a loop around the hot statement,
;;; `root`, `innermost`, `every-innermost`, or `within-strips` for the loop below the innermost loop over strips.
;;; (throughout FUNCTION ARGUMENT...) is for steps that FUNCTION chooses as it goes, given the isolated nest.

(defrecord plan "STEPS that rewrite the loop ROOT for the sake of the statement HOT. They pay when the
loops LONG have LEAST iterations, and the conditions PAYS-IF hold. ONLY-ONCE? says that no other statement of ROOT is
planned for afterwards. A LIGHT? plan sets nothing up, and so pays however little work ROOT has. The steps are right
only if the conditions NEEDS hold before ROOT. A DUE? plan does what a compiler does itself for the serial nest, but
no longer within a parallel region; without it, threads would slow the nest down."
  (root hot steps long least pays-if only-once? light? needs due?))

(defun hot-copies (unit hot)
  "The statements of UNIT that come from the statement HOT, in source order."
  (filter (lambda (statement) (= (source-id (statement-id statement)) (source-id (statement-id hot))))
          (unit-statements unit)))

(defun main-chain (unit hot)
  "The loops around the copy of HOT that does most of its work: the first of those in the longest body."
  (max-by (lambda (chain) (length (collect-nodes '(element) (last chain))))
          (reverse (map (partial counted-loops-around unit) (hot-copies unit hot)))))

(defun step-loops (unit hot place)
  "The loops of UNIT that PLACE stands for."
  (let ((chain (main-chain unit hot)))
    (case place
      ((every-innermost) (unique (map (lambda (copy) (last (counted-loops-around unit copy))) (hot-copies unit hot))))
      ((root) (take chain 1))
      ((innermost) (list (last chain)))
      ((within-strips) (take (reverse (take-while (complement (partial strip-loop? unit)) (reverse chain))) 1))
      (else (filter (lambda (loop) (equal? (loop-variable loop) place)) chain)))))

(defun attempt (work)
  "The result of calling WORK, or nil if a transformation refuses."
  (block refused
    (parameterize ((*on-refusal* (lambda (refusal)
                                   (when *trace-plans* (warn "refused: ~a" (refusal-message refusal)))
                                   (return-from refused nil))))
      (work))))

(defparameter *trace-plans* nil "Whether each step of a plan, and each refusal, is shown on standard error.

*trace-plans* => nil")

(defun run-steps (unit hot steps)
  "UNIT after STEPS. What was done is added to its :steps, latest first."
  (fold (lambda (unit step)
          (match step
            (`(maybe . ,group) (or (attempt (lambda () (run-steps unit hot group))) unit))
            (`(with-plain-leftover ,place . ,group)
             (with-plain-leftover (first (step-loops unit hot place)) (run-steps unit hot group)))
            (`(prove-strips) (with-proved-strips unit))
            (`(throughout ,name . ,arguments) (apply (library-value name) unit arguments))
            (`(,name every-innermost)
             (fold (lambda (unit loop) (or (attempt (lambda () (run-step unit name loop nil))) unit))
                   unit (step-loops unit hot 'every-innermost)))
            (`(,name ,place . ,arguments) (run-step unit name (first (step-loops unit hot place)) arguments))))
        unit steps))

(defun with-plain-leftover (loop unit)
  "UNIT, in which the body of LOOP has been reordered and LOOP then jammed, with the body as it was in the few
iterations that are left over. That is shorter to read."
  (match (and loop (find-statement unit (statement-id loop)) (next-statement unit (find-loop unit loop)))
    ((? (lambda (next) (and next (do-loop? next) (leftover-loop? next)
                            (= (source-id (statement-id next)) (source-id (statement-id loop)))
                            (not (equal? (loop-step loop) (loop-step (find-loop unit loop))))))
        leftover)
     (with-body-as-before unit leftover (loop-body loop)))
    (_ unit)))

(defun run-step (unit name loop arguments)
  "UNIT after the transformation NAME of LOOP."
  (when *trace-plans* (warn "~a: ~a ~a ~a" (unit-name unit) name (and loop (loop-index loop)) arguments))
  (unless loop (*on-refusal* (make-refusal :kind 'shape :message "there is no such loop")))
  (apply (library-value name)
         (unit-with unit :steps (cons `(,name ,(display-name (loop-index loop)) ,@arguments) (unit-ref unit :steps)))
         loop arguments))

(defun with-proved-strips (unit)
  "UNIT with proofs for the loops that lead a nest of strips, which are easier to find before the strips are packed and
jammed. Strips of the root have inherited one, if there is any."
  (with-proved unit (remove (lambda (loop) (and (member loop (unit-body unit))
                                                (eq? (strip-subject unit loop) (nest-root (unit-nest unit)))))
                            (append-map (partial leading-strips unit) (outer-loops (unit-body unit))))))

(defun leading-strips (unit loop)
  "The loops over strips that a directive on LOOP, or on a loop in it, could share out."
  (if (strip-loop? unit loop)
      (filter (partial strip-loop? unit) (take (perfect-nest loop) 2))
      (append-map (partial leading-strips unit) (inner-loops loop))))

(defun step-text (step)
  "What the STEP that was done comes to, for the comment above the nest; nil for a detail."
  (match step
    (`(,(or 'strip-mine 'strip-mine-across 'strip-mine-aligned) ,index ,size . ,_)
     (format "~a in strips of ~a" index size))
    (`(sink ,index ,(or 'all 'most 'direct)) (format "~a innermost" index))
    (`(write-out-sum ,index ,_) (format "~a written out" index))
    (`(unroll ,index ,factor) (format "~a unrolled ~a times" index factor))
    (`(,(or 'pack-array 'pack-along) ,_ ,array . ,_) (format "~a packed" (display-name array)))
    (`(unroll-and-jam ,index ,factor) (format "~a jammed ~a times" index factor))
    (`(skew ,index ,_) (format "skewed along ~a" index))
    (`(split-at-test ,index) (format "~a split at its test" index))
    (`(split-around ,index ,point) (format "~a split around ~a" index (fortran-text point)))
    (`(replace-scalars . ,_) "elements kept in scalars")
    (`(,(and name (or 'pipeline 'time-tile)) ,index ,steps ,rows)
     (format "~a ~a in blocks of ~a over bands of ~a" index (if (eq? name 'pipeline) "pipelined" "tiled") steps rows))
    (`(,(or 'blocked-nest 'blocked-columns) ,_ ,size) (format "steps in blocks of ~a" size))
    (`(reorder-sums) "sums reordered")
    (`(defer-checks) "checks made afterwards")
    (`(speculate) "undone if a check fails")
    (`(as-written . ,_) "vectorized")
    (`(plainly-written . ,_) "respelled")
    (_ (or (table-step-text step) (lane-step-text step)))))

(defun as-written (unit loop)
  "UNIT itself: the step of a plan that only marks LOOP to be vectorized."
  unit)
