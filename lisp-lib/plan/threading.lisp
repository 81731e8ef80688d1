;;; Which loops to thread: the outermost that are legal and have enough work.

(defrecord threading "How LOOP can be threaded: the SHARINGS of its variables, the conditions that it is
LEGAL under, and the condition, if any, that it is WORTH it. OVERLAP is the overlap-test, if any, that
it needs too."
  (loop sharings legal worth overlap))

(defanalysis loop-threading (unit loop)
  "How the counted LOOP can be threaded with profit, or nil."
  (or (threading-as-known unit loop)
      (when-let* ((open? (and (has-targets? unit) (open-to-directives? unit loop)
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
  (and (open-to-directives? unit loop)
       (not (thread-order-obstacle unit loop))
       (not (leftover-loop? loop))
       (or (eq? *min-work* 0) (long-enough? unit loop 2))
       (not (within-strips-only? unit loop))
       (when-let* ((worth (work-test unit loop))
                   (`(,sharings ,guard) (guarded-sharings unit loop)))
         (let* ((demand (stack-demand unit loop sharings))
                (needs (map (partial clause-conditions unit loop) sharings))
                (legal (unique (append (append-map first needs) (guard-conditions unit loop guard)
                                       (size-conditions unit demand))))
                (tests (if (eq? worth t) legal (cons worth legal))))
           (and (< (first demand) *stack-budget*)
                (every identity needs)
                (not (test-obstacle unit loop tests))
                (conditions-can-hold? unit loop tests)
                (or (null? legal) (not (text-obstacle unit loop)))
                (not (and (live-index? unit loop) (member 'frozen (statement-flags unit loop))))
                (or (eq? *min-work* 0) (and (copies-pay? unit loop sharings) (not (only-repeats? sharings))))
                (make-threading :loop loop :sharings sharings :legal legal :worth (and (not (eq? worth t)) worth)))))))

(defun within-strips-only? (unit loop)
  "Whether LOOP does too small a part of a nest in strips to be threaded, or is a loop over strips that
`restructure` could not prove parallel while that was still easy."
  (if (strip-loop? unit loop)
      (and (within-rewritten? unit loop) (not (has-proof? unit loop)))
      (any (partial strip-loop? unit) (statement-ancestors unit loop))))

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
                  (cond ((not (and own (announced? unit statement))) (inner))
                        ((and (few-trips? unit statement) (not (strip-loop? unit statement))
                              (not (collapsible? unit own)))
                         (or (inner) (list own)))
                        (else (list own)))))
              body))

(defun will-thread? (unit loop)
  "Whether the phase `thread` would take LOOP, were no loop around it taken."
  (and (loop-threading unit loop) (announced? unit loop) (not (called-in-parallel? unit))
       (not (any (lambda (around) (and (do-loop? around) (loop-threading unit around)))
                 (statement-ancestors unit loop)))))
