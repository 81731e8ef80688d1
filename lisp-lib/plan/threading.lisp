;;; Which loops to thread: the outermost that are legal and have enough work.

(defrecord threading "How LOOP can be threaded: the SHARINGS of its variables, the conditions that it is
LEGAL under, and the condition, if any, that it is WORTH it. OVERLAP is the overlap-test, if any, that
it needs too. A loop that `gives-way?` has its TRIPS, and the threadings UNDER it for when those are too few."
  (loop sharings legal worth overlap trips under))

(defanalysis loop-threading (unit loop)
  "How the counted LOOP can be threaded with profit, or nil."
  (or (atomic-threading unit loop) (threading-as-known unit loop)
      (when-let* ((open? (and (not *comments-only*) (has-targets? unit) (open-to-directives? unit loop)
                              (not (thread-order-obstacle unit loop))
                              (work-test unit loop) (not (text-obstacle unit loop))))
                  (test (loop-overlap-test unit loop))
                  (threading (call-with-test-passed unit test (lambda () (threading-as-known unit loop)))))
        (threading-with threading :overlap test))))

(defun tested-extents (threading)
  "The pairs of extents whose addresses THREADING compares."
  (when-let (test (threading-overlap threading)) (overlap-test-pairs test)))

(defun threading-as-known (unit loop)
  "As `loop-threading`, with no further test of addresses."
  (let ((outcome (threading-or-reason unit loop))) (and (threading? outcome) outcome)))

(defun threading-or-reason (unit loop)
  "The `threading-as-known` of LOOP, or a text that says why it has none."
  (cond ((cold? unit loop) +cold-reason+)
        ((left-behind? (unit-program unit) (unit-ref unit :index)) "nothing calls its procedure")
        ((not (open-to-directives? unit loop)) "it has a directive, or telaio has dealt with it before")
        ((along-given-matrix? unit loop) "it would repay threads only if the sides of its procedure's matrix were huge")
        ((thread-order-obstacle unit loop) "its iterations must run in order")
        ((or (any leftover-loop? (cons loop (counted-loops-around unit loop)))
             (not (or (eq? *min-work* 0) (long-enough? unit loop 2))))
         "it has too few iterations")
        ((within-strips-only? unit loop) "it does too small a part of a rewritten nest")
        ((measured-reason unit loop))
        ((not (or (work-test unit loop) (>= (or (longest-time unit loop) 0) +long-run+)))
         "it has too little work for threads")
        ((outgrown? unit loop) "at any size that would repay threads, its procedure has far more to do")
        ((among-brief-loops? unit loop) "in vectors it ends sooner than threads would repay their start")
        ((maps-fresh-pages? unit loop)
         "it updates an array that has never been stored into, and threads would interrupt each other at each page")
        ((mostly-formats? unit loop) "it does little but WRITE to strings, for which threads would wait on a lock")
        (else (if-let (`(,sharings ,guard) (guarded-sharings unit loop))
                  (tested-threading unit loop sharings guard)
                  "its variables cannot be shared"))))

(defun among-brief-loops? (unit loop)
  "Whether LOOP runs over and over, and it and all the nests beside it are `brief?`. One that stayed serial beside
others on threads would drag their data from core to core."
  (when-let (around (and (not *min-work*) (not (within-rewritten? unit loop)) (last (enclosing-loops unit loop))))
    (and (brief? unit loop) (not (may-call-within? around))
         (every (partial brief? unit) (outer-loops (last around))))))

(define +short-run+ 4e-6 "The seconds below which a run of a loop cannot repay a fork.")
(define +long-run+ 5e-5 "The seconds from which it does, whatever its estimated work.")

(define +cold-reason+ "the profile has it take too little of the run" "Why a cold loop is left as it is.")

(defun measured-reason (unit loop)
  "Why the profile says that LOOP would not repay threads, or nil."
  (cond ((eq? *min-work* 0) nil)
        ((member (measured-trips unit loop) '(0 1)) "the profile has it run one iteration at a time")
        ((< (or (longest-time unit loop) +short-run+) +short-run+) "the profile has each of its runs end too soon")))

(defun tested-threading (unit loop sharings guard)
  "As `threading-or-reason`, for a LOOP that has work for threads and is parallel with SHARINGS under GUARD."
  (let* ((demand (stack-demand unit loop sharings))
         (needs (map (partial clause-conditions unit loop) sharings))
         (legal (unique (append (append-map first needs) (guard-conditions unit loop guard)
                                (size-conditions unit demand) (allocatable-conditions unit loop sharings))))
         (threading (make-threading :loop loop :sharings sharings :legal legal
                                    :worth (let ((worth (work-test unit loop))) (and (not (eq? worth t)) worth))))
         (tests (threading-tests threading)))
    (cond ((>= (first demand) *stack-budget*) "each thread would need too much stack")
          ((not (every identity needs)) (why-no-clause unit loop (nth (position null? needs) sharings)))
          ((test-obstacle unit loop tests) "the test that it needs cannot be written before it")
          ((not (conditions-can-hold? unit loop tests)) "the test that it needs can never hold")
          ((and legal (text-obstacle unit loop))
           "it needs a test, and its text cannot be copied for when that fails")
          ((and (live-index? unit loop) (or (member 'frozen (statement-flags unit loop)) (end-hidden? unit loop)))
           "its index is used later, and its text cannot be changed")
          ((and (not (eq? *min-work* 0)) (or (not (copies-pay? unit loop sharings)) (only-repeats? sharings)))
           "copying its arrays for each thread would cost more than threads save")
          ((and *comments-only* (comments-reason unit threading)))
          (else threading))))

(defun why-no-clause (unit loop sharing)
  "Why SHARING has no `clause-conditions` at LOOP."
  (let ((name (variable-label (sharing-variable sharing))))
    (cond ((when-let (refusal (clause-obstacle unit loop sharing)) (refusal-message refusal)))
          ((copying-back-conditions unit loop sharing)
           (format "an intrinsic that the test of ~a needs is hidden by a name of this unit" name))
          (else (format "the threads' copies would be stored back into ~a, which may be bound to a constant"
                        name)))))

(defun within-strips-only? (unit loop)
  "Whether LOOP does too small a part of a nest in strips to be threaded, or is a loop over strips that
`restructure` could not prove parallel while that was still easy."
  (if (strip-loop? unit loop)
      (and (within-rewritten? unit loop) (not (has-proof? unit loop)))
      (or (any (partial strip-loop? unit) (statement-ancestors unit loop))
          (any (partial diagonals-loop? unit) (append (take (perfect-nest loop) 2) (statement-ancestors unit loop))))))

(defun only-repeats? (sharings)
  "Whether a loop with SHARINGS just overwrites the same arrays, which copies would only slow down."
  (and (any (lambda (sharing)
              (and (eq? (sharing-kind sharing) 'lastprivate) (variable-shape (sharing-variable sharing))))
            sharings)
       (not (any (lambda (sharing) (member (sharing-kind sharing) '(shared reduction))) sharings))))

(defun copies-pay? (unit loop sharings)
  "Whether LOOP does far more work than it takes to fill and to combine the threads' copies of arrays."
  (let* ((copied (filter (lambda (sharing) (and (member (sharing-kind sharing) '(firstprivate lastprivate reduction))
                                                (variable-shape (sharing-variable sharing))
                                                (not (stood-for unit (sharing-variable sharing)))))
                         sharings))
         (elements (lambda (variable)
                     (if-let (bytes (copy-bytes unit loop variable))
                         (/ bytes (max 1 (or (element-size unit variable) 1)))
                         (expt (* 1.0 +usual-trips+) (variable-rank variable))))))
    (or (null? copied)
        (> (let ((work (statement-work unit loop)))
             (max (first (work-range unit loop work)) (usual-work work)))
           (* +copy-repaid+ (sum (map (compose elements sharing-variable) copied)))))))

(defun chosen-threadings (unit body)
  "The threadings of the loops of BODY that are to be threaded."
  (append-map (lambda (statement)
                (let ((own (and (do-loop? statement) (with-nest-settings unit statement (lambda () *threading*))
                                (loop-threading unit statement)))
                      (inner (lambda () (append-map (partial chosen-threadings unit) (statement-blocks statement)))))
                  (cond ((not (and own (allowed-here? unit statement))) (inner))
                        ((strip-loop? unit statement) (list own))
                        ;; A loop over a few fields would give each thread other cells than neighbouring nests do.
                        ((short-of-trips? unit statement)
                         (or (and (or (not (calls-loops? unit statement)) (threads-under? unit statement)) (inner))
                             (list own)))
                        ((collapsible? unit own) (list own))
                        ((and (gives-way? unit statement) (serial-calls-told? unit statement))
                         (list (threading-with own :trips (estimated-trips unit statement) :under (inner))))
                        (else (list own)))))
              body))

(defun allowed-here? (unit loop)
  "Whether a region for LOOP could not nest: its callees know of it, and it can be skipped if a caller has one open."
  (and (announced? unit loop) (adders-told? unit loop)
       (not (and (called-in-parallel? unit) (text-obstacle unit loop)))))

(defun will-thread? (unit loop)
  "Whether the phase `thread` would take LOOP, were no loop around it taken."
  (and (loop-threading unit loop) (allowed-here? unit loop) (not (kept-off-threads? unit))
       (not (any (lambda (around) (and (do-loop? around) (loop-threading unit around)))
                 (statement-ancestors unit loop)))))
