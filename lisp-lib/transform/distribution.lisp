;;; Distribution, and its opposite, fusion.

(defun body-components (unit loop)
  "The statements of LOOP in groups that depend on each other in a cycle, in an order that keeps all dependences."
  (let* ((owner (lambda (access) (statement-id (owning-statement unit loop (access-statement access)))))
         (graph (make-graph (map statement-id (loop-body loop))
                            (unique (map (lambda (dependence) (map owner (list (dependence-source dependence)
                                                                               (dependence-sink dependence))))
                                         (loop-dependences unit loop))))))
    (map (lambda (ids) (filter (lambda (statement) (member (statement-id statement) ids)) (loop-body loop)))
         (graph-components graph))))

(defun distribution-obstacle (unit loop)
  "Why LOOP cannot be distributed, or nil."
  (or (nest-obstacle unit loop)
      (and (null? (rest (body-components unit loop)))
           (if-let (dependence (find (lambda (dependence)
                                       (let ((`(,from ,to)
                                              (map (lambda (access)
                                                     (owning-statement unit loop (access-statement access)))
                                                   (list (dependence-source dependence) (dependence-sink dependence)))))
                                         (> (statement-rank unit from) (statement-rank unit to))))
                                     (loop-dependences unit loop)))
               (dependence-refusal unit dependence "reverse")
               (refuse unit loop 'shape "it holds only one statement")))))

(defun distributed-loops (unit loop)
  "A copy of LOOP for each of its `body-components`."
  (map (partial loop-copy loop) (body-components unit loop)))

(deftransformation distribute (unit loop)
  "Give each strongly connected component of the dependences among LOOP's statements a loop of its own.

(loop-indices (distribute (read-unit \"examples/kernels.f90\" 'shift) 'i)) => (i i)"
  :obstacle distribution-obstacle
  :rewrite distributed-loops)

(defun largest-lag (sources source-row sinks sink-row depth)
  "The most by which SOURCE-ROW exceeds SINK-ROW where one of the accesses SOURCES and one of SINKS touch
the same element and one writes, in any iterations of the loops from DEPTH on. It is nil if they never
do, and (SOURCE SINK) if there is no most."
  (block search
    (let ((lag (poly- source-row (other-instance depth sink-row))) (most nil))
      (dolist (a (distinct-accesses sources))
        (dolist (b (distinct-accesses sinks))
          (when (and (or (write-access? a) (write-access? b)) (regions-may-meet? a b depth))
            (dolist (system (possible-cases (meeting-system a b depth) (meeting-subscripts a b depth)))
              (when-let (`(,_ ,high) (poly-range lag system))
                (unless (and high (<= high +largest-lag+)) (return-from search (list a b)))
                (set! most (max (or most high) high)))))))
      most)))

(define +largest-lag+ 16 "Loops that would have to trail each other by more iterations than this are left apart.")

(defun lag-refusal (unit `(,source ,sink))
  "A refusal for the accesses SOURCE and SINK, which may meet however far apart their iterations are."
  (refuse unit (access-statement source) 'dependence
          (format "would reverse the ~a dependence ~a -> ~a, lines ~a and ~a, which has no small distance"
                  (dependence-kind-of source sink) (access-text source) (access-text sink)
                  (statement-line unit (access-statement source)) (statement-line unit (access-statement sink)))
          :variable (access-variable source) :other (access-statement sink)))

(defun fusion-shift (unit loop next)
  "By how many iterations the loop NEXT must trail LOOP once they are one; or a refusal."
  (let ((lags (map (lambda (variable)
                     (cond ((or (used-aliases unit loop variable) (used-aliases unit next variable))
                            (refuse unit loop 'alias
                                    (format "~a may share storage" (variable-label variable)) :variable variable))
                           ((every (lambda (each)
                                     (or (null? (variable-uses unit each variable)) (only-an-index? unit each variable)
                                         (temporary-of? unit each variable)))
                                   (list loop next))
                            nil)
                           (else (largest-lag (variable-accesses unit loop variable) (span-index (loop-span unit loop))
                                              (variable-accesses unit next variable) (span-index (loop-span unit next))
                                              (loop-depth unit loop)))))
                   (union (written-variables unit loop) (written-variables unit next)))))
    (or (find refusal? lags)
        (when-let (accesses (find pair? lags)) (lag-refusal unit accesses))
        (apply max 0 (filter identity lags)))))

(defun fusion-obstacle (unit loop next)
  "Why LOOP cannot be fused with the statement NEXT, or nil."
  (cond ((not (and next (do-loop? next))) (refuse unit loop 'shape "no DO loop follows it"))
        ((any (lambda (each) (or (nest-obstacle unit each) (step-obstacle unit each '(1)))) (list loop next)))
        ((not (and (safe-bounds? unit next) (invariant-in? unit loop (loop-control next))
                   (invariant-in? unit next (loop-control loop))))
         (refuse unit next 'loop-control "one loop may change the bounds of the other"))
        ((kind-obstacle unit (list loop next)))
        ((and (not (eq? (loop-index loop) (loop-index next)))
              (or (mentions? next (loop-index loop)) (mentions? loop (loop-index next))))
         (refuse unit next 'loop-control "one loop uses the index of the other"))
        (else (let ((shift (fusion-shift unit loop next))) (and (refusal? shift) shift)))))

(defun fused-loop (unit loop next)
  "One loop for LOOP and NEXT. Where their ranges differ, each body is under a test."
  (let* ((shift (fusion-shift unit loop next))
         (index (loop-variable loop))
         (trailing (loop-with next :from (plus (loop-first next) shift) :to (plus (loop-last next) shift)
                              :body (substitute-variable (loop-index next) (minus index shift) (loop-body next))))
         (from (minimum-of (tidy-bound (loop-first loop)) (loop-first trailing)))
         (to (maximum-of (tidy-bound (loop-last loop)) (loop-last trailing)))
         (guarded (lambda (part)
                    (if-let (tests (append (and (not (eq? (minus from (loop-first part)) 0))
                                                `((>= ,index ,(loop-first part))))
                                           (and (not (eq? (minus to (loop-last part)) 0))
                                                `((<= ,index ,(loop-last part))))))
                        (list (new-if (conjunction tests) (loop-body part)))
                        (loop-body part)))))
    (loop-with loop :from from :to to :body (append (guarded loop) (guarded trailing)))))

(defun fuse (unit address)
  "Make one loop of the loop at ADDRESS and the loop that follows it, which is shifted if it must trail.

(loop-indices (fuse (read-unit \"examples/kernels.f90\" 'smooth) 'i)) => (step i)"
  (let* ((loop (find-loop unit address)) (next (next-statement unit loop)))
    (unless-refused unit 'fuse (fusion-obstacle unit loop next))
    (edit-nest unit loop (lambda () `((,loop (,(fused-loop unit loop next))) (,next nil))))))
