;;; Sinking: a loop moves inwards through an imperfect nest, by expansion, distribution and interchange.

(defun clips-exactly? (loop inner)
  "Whether the iterations of LOOP that reach one of INNER can be told by bounds on its index."
  (let ((index (loop-index loop)))
    (or (not (mentions? (loop-control inner) index))
        (and (member (literal-step loop) '(1 -1))
             (or (member (literal-step inner) '(1 -1)) (not (mentions? (loop-first inner) index)))
             (monotony (loop-low inner) index) (monotony (loop-high inner) index)
             (every (lambda (limit) (member (index-coefficient limit index) '(0 1 -1)))
                    (append (limits 'max (loop-low inner)) (limits 'min (loop-high inner))))))))

(defun sums-a-column? (unit loop inner)
  "Whether INNER, a statement of LOOP, only sums down columns of that iteration's own. It has its vectors as it is."
  (let ((own (filter (lambda (element) (mentions? element (loop-index loop)))
                     (collect-nodes '(element) (loop-body inner)))))
    (and own (member inner (loop-body loop)) (eq? (loop-step inner) 1)
         (every (lambda (statement) (matches? statement `(assign ,_ (var ,_) ,_))) (loop-body inner))
         (every (lambda (`(element ,_ ,leading . ,others))
                  (and (equal? leading (loop-variable inner)) (not (mentions? others (loop-index inner)))))
                own)
         (parallel-as-it-is? unit inner))))

(defun scatters-within? (unit loop inner)
  "Whether INNER, a loop in LOOP, stores at a subscript that it reads from an array, directly or through a scalar."
  (let ((read (filter-map (match-lambda (`(assign ,_ (var ,name) ,(? (partial contains-node? '(element)))) name)
                                        (_ nil))
                          (statements-inside loop))))
    (any (lambda (`(element ,_ . ,subscripts))
           (or (any (lambda (`(element ,name . ,_)) (find-variable unit name)) (collect-nodes '(element) subscripts))
               (intersection read (mentioned-names subscripts))))
         (stored-elements inner))))

(defun sunk-through (unit loop through)
  "The loops that LOOP passes when it sinks THROUGH `all` loops, `strips`, or those with some indices, among
which :strips may stand. With `most` it passes all but one that `sums-a-column?`, and with `direct` all but scatters."
  (passed-loops loop (lambda (inner)
                       (and (case through
                              ((all) t)
                              ((most) (not (sums-a-column? unit loop inner)))
                              ((direct) (not (and (member inner (loop-body loop)) (scatters-within? unit loop inner))))
                              ((strips) (strip-loop? unit inner))
                              (else (or (member (loop-index inner) through)
                                        (and (member :strips through) (strip-loop? unit inner)))))
                            (inner-bounds-fixed? unit loop inner)
                            (clips-exactly? loop inner)))))

(define +largest-expanded-bytes+ 32768
  "The largest work array that sinking copies for each iteration. Two strips may make ten thousand copies.")

(defun expansion-size-obstacle (unit loop variable)
  "A refusal if the declaration of VARIABLE shows that a copy for each iteration of LOOP could exhaust memory."
  (and (> (or (variable-bytes variable) 0) +largest-expanded-bytes+)
       (refuse unit loop 'not-private (format "~a is too large to copy for each iteration" (variable-label variable))
               :variable variable)))

(defun sink-obstacle (unit loop through)
  "Why LOOP cannot sink THROUGH its inner loops, or nil."
  (or (nest-obstacle unit loop)
      (and (not (and (literal-step loop) (safe-bounds? unit loop)))
           (refuse unit loop 'loop-control "its bounds cannot be evaluated again"))
      (let ((passed (sunk-through unit loop through)))
        (or (inward-obstacle unit loop passed)
            (any (lambda (variable)
                   (or (expansion-obstacle unit loop variable) (expansion-size-obstacle unit loop variable)))
                 (crossing-temporaries unit loop passed))))))

(defun common-counters (unit loop passed)
  "The names of the integers that go through the same values in every iteration of LOOP, as a running subscript does.
Once LOOP is within the loops PASSED, its iterations can share them."
  (filter-map (lambda (variable)
                (and (plain-scalar? variable) (scalar-integer? unit `(var ,(variable-name variable)))
                     (every (lambda (`(,statement ,_))
                              (common-count? unit loop passed (variable-name variable) statement))
                            (filter write-use? (variable-uses unit loop variable)))
                     (variable-name variable)))
              (crossing-temporaries unit loop passed)))

(defun common-count? (unit loop passed name statement)
  "Whether STATEMENT of LOOP gives NAME the same value in each iteration, and is the first or the last in its run to
mention it."
  (when-let* ((`(assign ,_ (var ,(? (partial eq? name))) ,value) statement)
              (run (find (lambda (run) (passed? run statement)) (nest-runs passed loop)))
              (users (filter (lambda (other) (mentions? other name)) run)))
    (let ((around (rest (loops-within unit loop statement))))
      (and (passed? (list (first users) (last users)) statement)
           (affine-in? nil value) (testable-trips? unit value)
           (not (mentions? (cons value (map loop-control around)) (loop-index loop)))
           (invariant-in? unit loop (substitute (map (lambda (own) (list own 1))
                                                     (cons `(var ,name) (map loop-variable around)))
                                                value))))))

(defun sunk-run (header counters run)
  "The loop HEADER around RUN, with the assignments to the common COUNTERS before it or after."
  (let* ((`(,counts ,others) (partition (match-lambda (`(assign ,_ (var ,name) ,_) (member name counters)) (_ nil))
                                        run))
         (`(,before ,after) (partition (lambda (count)
                                         (eq? count (find (lambda (user) (mentions? user (second (third count)))) run)))
                                       counts)))
    (append before (and others (list (loop-copy header others))) after)))

(defun sunk-body (header passed counters body)
  "BODY with the loop HEADER around each of its runs, which share the COUNTERS."
  (append-map (match-lambda
               (`(run . ,run) (sunk-run header counters run))
               (`(through ,inner)
                (let ((clipped (apply clipped-loop header
                                      (solved-bounds (loop-index header) (bound-constraints inner)))))
                  (list (loop-with (loop-between inner (extreme-over header 'low (loop-low inner))
                                                 (extreme-over header 'high (loop-high inner)))
                                   :body (sunk-body clipped passed counters (loop-body inner)))))))
              (body-segments passed body)))

(defun sunk-statements (unit loop through)
  "The statements of LOOP with it moved THROUGH its inner loops."
  (let* ((passed (sunk-through unit loop through))
         (counters (common-counters unit loop passed)))
    (sunk-body loop passed counters
               (fold (lambda (body variable)
                       (expanded-body unit loop variable (member through '(all most direct)) body))
                     (loop-body loop) (remove (lambda (variable) (member (variable-name variable) counters))
                                              (crossing-temporaries unit loop passed))))))

(defreordering sink (unit loop through)
  "Move LOOP inwards, THROUGH `all` the loops in it or those whose indices are listed. The nest need not
be perfect: LOOP is distributed, and its temporaries are expanded.

(loop-indices (sink (read-unit \"examples/kernels.f90\" 'apply) 'i 'all)) => (i k i i)"
  :obstacle sink-obstacle :rewrite sunk-statements)
