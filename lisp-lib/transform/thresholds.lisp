;;; Tests that keep the row of a table from vectors, as those of a knapsack do: whether an item fits, and whether it
;;; is better.

(defun threshold-of (unit loop comparison)
  "(POINT ABOVE?) if COMPARISON of two integers holds just for the indices of LOOP from POINT on, if ABOVE?, or else
just for those below POINT. LOOP does not change POINT."
  (when-let* ((`(,(and relation (or '< '<= '> '>=)) ,left ,right) comparison)
              (plain? (and (mentions? comparison (loop-index loop)) (not (calls-procedure? comparison))
                           (every (lambda (e) (equal? (expression-type unit e) +default-integer+))
                                  (list left right (loop-variable loop)))
                           (every (partial scalar-expression? unit) (list left right))))
              (factor (find (partial eq? (index-coefficient (minus left right) (loop-index loop))) '(1 -1)))
              (point (minus (loop-variable loop) (times factor (minus left right))))
              (steady? (invariant-in? unit loop point)))
    (let ((above? (eq? (positive? factor) (and (member relation '(> >=)) t))))
      ;; The point may be huge(0), to which nothing can be added.
      (list (if (eq? above? (and (member relation '(< >)) t))
                (plus (minimum-of point (loop-high loop)) 1)
                (minimum-of point (plus (loop-high loop) 1)))
            above?))))

(defun threshold-test (unit loop)
  "(STATEMENT COMPARISON) for the first IF directly in LOOP that compares its index with a `threshold-of`, or nil."
  (any (lambda (statement)
         (when-let (comparison (and (matches? statement `(if ,_ nil . ,_)) (not (calls-procedure? (fourth statement)))
                                    (find (partial threshold-of unit loop)
                                          ;; Only the first operand is sure to be evaluated.
                                          (cons (first (tests-in (fourth statement)))
                                                (filter (partial safe-condition? unit)
                                                        (tests-in (fourth statement)))))))
           (list statement comparison)))
       (loop-body loop)))

(defun holds-threshold? (unit loop)
  "Whether an IF at any depth in LOOP is a `threshold-test` whose point is data of the loop around LOOP."
  (when-let (around (last (counted-loops-around unit loop)))
    (any (lambda (test)
           (when-let (`(,_ ,comparison) (threshold-test unit (loop-with loop :body (list test))))
             (let ((point (minus (second comparison) (third comparison))))
               (or (mentions? (collect-nodes '(element) point) (loop-index around))
                   (not (invariant-in? unit around (substitute `((,(loop-variable loop) 1) (,(loop-variable around) 1))
                                                               point)))))))
         (collect-nodes '(if) loop))))

(defun threshold-obstacle (unit loop)
  "Why LOOP cannot be split at a threshold, or nil."
  (or (shape-obstacle unit loop) (step-obstacle unit loop '(1 -1))
      (and (not (and (threshold-test unit loop) (safe-bounds? unit loop) (invariant-in? unit loop (loop-control loop))
                     (every (lambda (e) (equal? (expression-type unit e) +default-integer+)) (loop-control loop))
                     (not (contains-node? '(cycle exit goto label) loop))))
           (refuse unit loop 'shape "its body does not compare its index with a threshold"))))

(defun threshold-statements (unit loop)
  "LOOP as one loop below its threshold and one from there on, each with what is left of its test."
  (let* ((`(,(and test `(if ,id nil ,condition ,then ,otherwise)) ,comparison) (threshold-test unit loop))
         (`(,point ,above?) (threshold-of unit loop comparison))
         (cut `(var ,(declare-variable! unit (str (display-name (loop-index loop)) "_cut"))))
         (piece (lambda (low high holds?)
                  (when-let (body (replace-statements
                                   `((,test ,(match (decided condition comparison (if holds? 'true 'false))
                                               ('true then)
                                               ('false otherwise)
                                               (left `((if ,id nil ,left ,then ,otherwise))))))
                                   (loop-body loop)))
                    (loop-between (loop-copy loop (duplicate-statements unit body)) low high))))
         (statements (cons (new-assignment cut (maximum-of (loop-low loop) point))
                           (in-loop-order loop (filter identity (list (piece (loop-low loop) (plus cut -1) (not above?))
                                                                      (piece cut (loop-high loop) above?)))))))
    (if (proves? unit loop (runs-condition loop)) statements (list (new-if (runs-condition loop) statements)))))

(defreordering split-at-threshold (unit loop)
  "Split LOOP, which holds a test such as `if (w >= weight(i))`, so that the test is not needed."
  :obstacle threshold-obstacle :rewrite threshold-statements)

(defun earlier-reads (unit loop)
  "(ELEMENT GAP) for each element that LOOP, which counts down, reads of an array that it stores at one other. ELEMENT
lies GAP below that, and each iteration reads it. It is nil if LOOP reads any such array in another way."
  (let* ((stored (unique (stored-elements loop)))
         (moving? (lambda (`(element ,_ ,leading . ,others))
                    (and (eq? (index-coefficient leading (loop-index loop)) 1)
                         (invariant-in? unit loop (cons (minus leading (loop-variable loop)) others)))))
         (reads (append-map (lambda (home)
                              (map (lambda (element) (list element (minus (third home) (third element))))
                                   (without home (elements-of (second home) (loop-body loop)))))
                            stored)))
    (and (not (contains-node? '(range) loop)) (= (length stored) (length (unique (map second stored))))
         (every (lambda (element) (and (scalar-expression? unit element) (moving? element)))
                (append stored (map first reads)))
         (subset? (map (compose tidy-element first) reads) (certain-elements loop))
         reads)))

(defun earlier-conditions (unit loop)
  "The conditions under which LOOP has yet to store its `earlier-reads`."
  (unique (map (lambda (`(,_ ,gap)) `(>= ,gap 1)) (earlier-reads unit loop))))

(defun upwards-obstacle (unit loop size)
  "Why the strips of SIZE of LOOP cannot each count up, or nil."
  (or (innermost-obstacle unit loop) (step-obstacle unit loop '(-1)) (count-obstacle unit loop size 1)
      (and (not (and (earlier-reads unit loop) (scalar-statements? unit (loop-body loop)) (not (calls-procedure? loop))
                     (invariant-in? unit loop (loop-control loop))
                     (subset? (collect-nodes '(element) (earlier-conditions unit loop))
                              (append-map certain-parts (loop-control loop)))
                     (every (lambda (`(,_ ,gap))
                              (testable-trips? unit (rewrite (match-lambda (`(element . ,_) 1) (other other)) gap)))
                            (earlier-reads unit loop))
                     (every (lambda (variable)
                              (and (used-in-the-open? unit loop variable)
                                   (if (variable-shape variable)
                                       (and (type-bytes (variable-type variable))
                                            (not (occurs? `(var ,(variable-name variable)) (loop-body loop))))
                                       (temporary-of? unit loop variable))))
                            (written-variables unit loop))))
           (refuse unit loop 'shape "it does not only read ahead of its stores"))))

(defun upwards-statements (unit loop size)
  "LOOP in strips of SIZE. Each copies its `earlier-reads`, and then counts up."
  (let* ((index (loop-variable loop))
         (top `(var ,(declare-index! unit (str (display-name (loop-index loop)) "_top")
                                     (make-loop-role :kind 'strips :subject (loop-index loop)))))
         (strip (loop-with loop :from (maximum-of (plus top (- 1 size)) (loop-last loop)) :to top :step 1))
         (copies (map (lambda (`(,(and element `(element ,name . ,_)) ,_))
                        (list element `(element ,(declare-scratch! unit (str (display-name name) "_before") name
                                                                   `((1 ,size)))
                                                ,(plus (minus index top) size))))
                      (earlier-reads unit loop))))
    (list (loop-with (loop-copy loop (list (loop-copy strip (map (lambda (`(,old ,new)) (new-assignment new old))
                                                                 copies))
                                           (loop-with strip :body (substitute copies (loop-body loop)))))
                     :index (second top) :step (- size)))))

(defreordering strips-upwards (unit loop size)
  "Have each strip of SIZE of LOOP count up, since a compiler masks no vector that runs backwards. The caller sees to
the `earlier-conditions`."
  :obstacle upwards-obstacle :rewrite upwards-statements)
