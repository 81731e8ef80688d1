;;; Plans for stencils: pipelines of time steps.

(defun pipeline-steps (loop steps rows)
  "The steps that pipeline LOOP."
  `((pipeline ,(loop-variable loop) ,steps ,rows)))

(defun may-pipeline? (unit loop)
  "Whether LOOP is serial, and no loop around it could be threaded instead."
  (and (not (eq? *time-block* 0)) *threading* (phase-enabled? 'thread)
       (not (member (loop-nature unit loop) '(parallel reduction)))
       (not (any (lambda (around) (and (do-loop? around) (loop-threading unit around)))
                 (statement-ancestors unit loop)))))

(defun time-loop? (unit loop)
  "Whether each iteration of LOOP stores into the same elements of arrays again, but for records of its steps."
  (let ((targets (difference (stored-elements loop) (recorded-elements loop))))
    (and (intersection targets (append-map stored-elements (inner-loops loop)))
         (not (mentions? targets (loop-index loop))))))

(defun row-bytes (unit chain)
  "About how much the time loop at the head of CHAIN touches in one row of its sweeps."
  (* 8.0 (length (unique (map second (filter (lambda (element) (mentions? element (loop-index (second chain))))
                                             (collect-nodes '(element) (first chain))))))
     (product (map (lambda (loop) (* 1.0 (or (second (trips-range unit loop (estimated-trips unit loop))) +usual-row+)))
                   (drop chain 2)))))

(defun pipeline-sizes (unit chain skew)
  "(STEPS ROWS) such that a block of steps keeps its band, and the rows that it trails by, in the cache."
  (let* ((cached (floor (/ (if (cddr chain) (* 0.75 *l2-bytes*) *l1-bytes*) (max 8.0 (row-bytes unit chain)))))
         (steps (or *time-block* (max 1 (min (if (cddr chain) 8 32) (quotient cached (* 2 (max skew 1))))))))
    (list steps (or *band-rows* (max 1 (* skew steps) (min (quotient cached 2) (if (cddr chain) 16 2048)))))))

(defun least-rows (chain)
  "How long the sweeps of CHAIN must be. Where a row is one point, they must outgrow the cache."
  (if (cddr chain) +least-trips+ (quotient *l2-bytes* 32)))

(defun time-plan (unit chain hot)
  "The plan that pipelines the time loop at the head of CHAIN, or nil."
  (when-let* ((loop (first chain))
              (schedule (and (rest chain) (time-loop? unit loop) (long-enough? unit loop 4)
                             (long-enough? unit (second chain) (max 64 (least-rows chain)))
                             (not (nest-obstacle unit loop)) (may-pipeline? unit loop)
                             (streams? unit (last chain))
                             (step-schedule unit loop)))
              (skew (and (schedule? schedule) (schedule-skew schedule))))
    (let* ((wavefront (and (cddr chain) (wavefront-steps unit chain)))
           (`(,steps ,rows) (if (and wavefront (null? (drop chain 3)))
                                (list (or *time-block* (if (long-enough? unit loop 64) 8 1))
                                      (or *band-rows* (* 4 +wavefront-rows+)))
                                (pipeline-sizes unit chain skew))))
      (and (positive? skew)
           (or (and (> steps 1) (long-enough? unit loop (* 2 steps)))
               (not (member (loop-nature unit (second chain)) '(parallel reduction))))
           (long-enough? unit (second chain) (* 4 rows))
           (make-plan :root loop :hot hot :long (rest chain) :least (least-rows chain) :only-once? t
                      :steps `(,@(pipeline-steps loop steps rows)
                               ,@(and wavefront `((maybe ,@wavefront)))))))))
