;;; The phase that threads a version of a loop without the hazards that flags turn on, its early exits, or the arrays
;;; that it scatters into and that are too large for a stack. It also names the globals that a test of blocks needs.

(define +least-quiet-share+ 0.25 "Flags that leave less than this share of a loop's work are seldom off.")

(define +search-repaid+ 6 "An iteration must do this many times the work of a search that runs ahead of it.")

(defanalysis unblocking (unit loop)
  "(UNIT VERSION TEXT...): UNIT with a VERSION of the counted LOOP that lacks what keeps that off threads, and what the
report says of it. Nil if there is none, or no need for one."
  (and (may-be-blocked? unit loop) (phase-enabled? 'unblock) (not (flow-obstacle unit))
       (not (along-given-matrix? unit loop))
       (not (any (lambda (around) (member 'flagged (map note-word (remarks-above unit around))))
                 (cons loop (statement-ancestors unit loop))))
       (let ((unordered (and (thread-order-obstacle unit loop)
                             (or (with-flags-off unit loop nil) (with-exit-found unit loop)))))
         (fold (lambda (so-far step)
                 (if-let (`(,changed ,version . ,texts) (step (or (first so-far) unit) (or (second so-far) loop)))
                     `(,changed ,version ,@(drop so-far 2) ,@texts)
                     so-far))
               unordered (list with-extents-named with-scatters-on-heap)))))

(defun may-be-blocked? (unit loop)
  "False if neither LOOP nor a loop in it can have an `unblocking`."
  (or (order-obstacle unit loop) (scatter-names unit loop) (passes-cells? loop)))

(defun with-extents-named (unit loop)
  "As `unblocking`, for a LOOP whose test that blocks fit needs globals that only its callees name."
  (when-let* ((outsiders (and (passes-cells? loop) (open-to-directives? unit loop) (not (loop-obstacle unit loop))
                              (unnamed-extents unit loop)))
              (needed? (not (guarded-sharings unit loop)))
              (named (with-outsiders unit outsiders))
              (extents (with-own-names named (map (partial list 'var) outsiders))))
    (and (null? (outsiders-in extents)) (list (with-uses named extents) loop))))

(defun with-flags-off (unit loop tolerated)
  "As `unblocking`, for the hazards and exits that are behind flags. Those of the statements TOLERATED may stay."
  (when-let* ((hushed (hush unit loop (append tolerated (failing-statements unit loop))))
              (open? (and (or (hushed-needs hushed) (hushed-names hushed)) (open-to-versions? unit loop)))
              (`(,changed ,version ,tests) (unswitched unit loop hushed)))
    (and (>= (usual-work (statement-work changed version))
             (* +least-quiet-share+ (usual-work (statement-work unit loop))))
         (list changed version (if tests
                                   (str "a version for when " (source-text changed (conjunction tests)))
                                   "constants turn off what its callees do in order")))))

(defun failing-statements (unit loop)
  "The statements of the `failing-tails` of LOOP, if those may run on threads."
  (and (not *strict-stop*) (all-statements (flatten-once (failing-tails unit loop)))))

(defun with-exit-found (unit loop)
  "As `unblocking`, for a LOOP with exits that can be found first. It may have flags too."
  (when-let* ((leaving (and (early-exit unit loop) (leaving-statements unit loop)))
              (hushed (hush unit loop (append leaving (failing-statements unit loop))))
              (`(,unit ,loop . ,texts) (if (or (hushed-needs hushed) (hushed-names hushed))
                                           (with-flags-off unit loop leaving)
                                           (list unit loop)))
              (search (and (open-to-versions? unit loop) (exit-search unit loop)))
              (cheap? (and (search-pays? unit (staying-body unit loop) search) (work-test unit loop))))
    `(,@(split-at-exit unit loop search) ,@texts "the iteration that leaves it found first")))

(defun search-pays? (unit body search)
  "Whether the statements SEARCH, which run ahead on one thread, do little beside the loop BODY."
  (>= (usual-work (block-work unit body)) (* +search-repaid+ (usual-work (block-work unit search)))))

(defanswer as-unblocked (unit loop)
  "(UNIT LOOP) as the phase `unblock` could make them."
  (take (or (and (do-loop? loop) (unblocking unit loop)) (list unit loop)) 2))

(defun unblocked-threading (unit loop)
  "The `loop-threading` of LOOP, or of its version `as-unblocked`."
  (apply loop-threading (as-unblocked unit loop)))

(defanswer threaded-somehow? (unit loop)
  "Whether LOOP of UNIT, or a version that the phases can make of it, can be threaded."
  (let ((program (unit-program unit)))
    (or (unblocked-threading unit loop)
        (when-let (areas (and (phase-enabled? 'threadprivate) (closed-program? program) (may-have-work-areas? unit)
                              (freeing-areas unit loop)))
          (not (candidate-obstacle (map (compose awake (partial program-unit program)) (range (program-size program)))
                                   (awake unit) (cons loop areas)))))))

(defun gains-by-unblocking? (unit version)
  "Whether the loop VERSION of UNIT is to be threaded itself."
  (let ((`(,unit ,version) (as-stood-in unit version)))
    (and (will-thread? unit version)
         (any (lambda (threading) (same-statement? (threading-loop threading) version))
              (chosen-threadings unit (list version))))))

(defun may-copy-back-on-threads? (unit loop)
  "Whether a copy for a scatter of LOOP could be stored back while other threads update other elements."
  (and (scatter-names unit loop) (called-in-parallel? unit)))

(defun with-unblocking (unit loops)
  "UNIT with the `unblocking` of those of LOOPS, or of the loops in them, that can then be threaded."
  (fold (lambda (unit old)
          (let ((loop (find-loop unit old)))
            (match (and (not (may-copy-back-on-threads? unit loop)) (unblocking unit loop))
              (`(,changed ,version . ,texts) :when (gains-by-unblocking? changed version)
               (fold (lambda (changed text) (record-action changed loop text)) changed texts))
              (_ (with-unblocking unit (inner-loops loop))))))
        unit (filter (partial may-be-blocked? unit) loops)))

(defphase unblock (unit)
  "Write a version of a loop without its flagged hazards, early exits or large scatters, where that can be threaded."
  (if (and (unit-loops unit) (phase-enabled? 'thread) (not (flow-obstacle unit)))
      (with-unblocking unit (outer-loops (unit-body unit)))
      unit))
