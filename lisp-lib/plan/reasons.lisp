;;; Why a parallel loop is not threaded.

(defun why-not-threaded (unit loop final actions)
  "Why the parallel LOOP of UNIT is on no threads in FINAL, which the phases have made by ACTIONS."
  (let* ((threaded? (lambda (other) (any third (actions-on other actions))))
         (around (find threaded? (statement-ancestors unit loop)))
         (outcome (delay (threading-or-reason unit loop))))
    (cond (around (format "it runs within the threaded loop at line ~a" (statement-line unit around)))
          ((not (and (phase-enabled? 'thread) (with-nest-settings unit loop (lambda () *threading*))))
           "threading is turned off")
          ((string? (force outcome)) (force outcome))
          ((work-space-reason unit loop))
          ((kept-off-threads? final) "a caller's loop has the threads, and regions must not nest")
          (else (level-reason unit loop (any threaded? (statements-inside loop)) actions)))))

(defun work-space-reason (unit loop)
  "As `why-not-threaded`, for a LOOP that THREADPRIVATE, or the lack of it, keeps off threads; or nil."
  (let ((planned (as-planned (unit-with unit :per-thread nil))))
    (cond ((has-work-areas? planned loop) nil)
          ((has-work-areas? unit loop)
           (if (better-under? unit loop)
               "it has few iterations, so the loops under it have the threads"
               "its work space is not THREADPRIVATE, since other loops need it shared or need the room"))
          (else (when-let (refusal (per-thread-obstacle planned loop))
                  (format "it needs the main thread's ~a, which is THREADPRIVATE for another loop"
                          (refusal-variable refusal)))))))

(defun level-reason (unit loop within? actions)
  "As `why-not-threaded`, for a LOOP that could be. WITHIN? says that a loop in it is."
  (cond ((not (announced? unit loop))
         (if (few-trips? unit loop)
             "it has few iterations, so the procedures that it calls have the threads"
             "the procedures that it calls keep the threads, since they have work of their own elsewhere too"))
        (within? "the loops within it have the threads")
        ((not (allowed-here? unit loop)) "it may run on a caller's threads, and its text cannot be copied for that")
        ((any (lambda (other) (actions-on other actions)) (cons loop (statement-ancestors unit loop)))
         "its nest was rewritten, and no loop of the new nest pays on threads")
        (else "the unit was too costly to analyse, or another phase has changed it")))

(defun actions-on (statement actions)
  "Those of ACTIONS that concern STATEMENT."
  (filter (lambda (action) (= (first action) (statement-id statement))) actions))
