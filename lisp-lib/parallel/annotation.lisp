;;; Writing the directive, and the tests and last values that go with it.

(defparameter *largest-versioned-loop* 40 "A longer loop is not copied just to spare small sizes the cost of a fork.")

(defun list-clause (word variables &optional modifier)
  "A list of the clause WORD for VARIABLES, or nil if there are none."
  (and variables `((clause ,word ,modifier ,@(map (lambda (variable) `(var ,(variable-name variable))) variables)))))

(defun sharing-clauses (sharings)
  "The clauses that SHARINGS need."
  (let ((of-kind (lambda (. kinds)
                   (map sharing-variable (filter (lambda (sharing) (member (sharing-kind sharing) kinds)) sharings)))))
    (append (list-clause 'private (of-kind 'private))
            (list-clause 'firstprivate (of-kind 'firstprivate 'lastprivate))
            (list-clause 'lastprivate (of-kind 'lastprivate))
            (append-map (lambda (`(,operator . ,alike)) (list-clause 'reduction (map sharing-variable alike) operator))
                        (group-by sharing-operator (filter sharing-operator sharings))))))

(defun schedule-clauses (unit loop)
  "Tiles, which are few and long, go to whichever thread is free. A few strips, and iterations of unequal
length, are dealt out in turn."
  (let ((uneven? (lambda (inner) (let ((trips (estimated-trips unit inner)))
                                   (and (mentions? trips (loop-index loop)) (affine-in? nil trips))))))
    (cond ((with-nest-settings unit loop
                               (lambda () (and *schedule* `((clause schedule nil (text ,(str *schedule*))))))))
          ((and (strip-loop? unit loop) (any (partial strip-loop? unit) (rest (nest-loops loop))))
           '((clause schedule nil (text "dynamic"))))
          ((and (strip-loop? unit loop) (few-trips? unit loop)) '((clause schedule nil (text "static") 1)))
          ((any uneven? (remove (partial sunk-lanes? unit) (rest (nest-loops loop))))
           `((clause schedule nil (text "static") ,(if (member (literal-step loop) '(1 -1)) 8 1))))
          (else nil))))

(defun final-index-statements (unit loop)
  "Statements that give LOOP's index the value that it has after the loop."
  (let* ((index (loop-variable loop))
         (`(,from ,to ,step) (loop-control loop))
         (trips (trip-count unit loop))
         (after (if (eq? step 1) (plus to 1) (plus from (times `(paren ,trips) step)))))
    (match (constant-value unit trips)
      (nil (list (new-assignment index from)
                 (new-if (if (eq? step 1) `(>= ,to ,from) `(> ,trips 0)) (list (new-assignment index after)))))
      (known (list (new-assignment index (if (positive? known) after from)))))))

(defun versioned? (unit threading)
  "Whether to keep the serial loop as the other branch of a test. An IF clause would still call the
OpenMP library, which costs a short loop many times its own time."
  (let ((loop (threading-loop threading)))
    (or (threading-legal threading)
        (and (threading-worth threading)
             (not (and (eq? (unit-kind unit) 'program) (= (loop-depth unit loop) 1)))
             (<= (length (statements-inside loop)) *largest-versioned-loop*)
             (not (within-rewritten? unit loop))
             (not (text-obstacle unit loop))))))

(defun directed-loop (unit threading loop test)
  "LOOP, which is that of THREADING or a copy, with the directives that share it out if TEST is nil or holds."
  (let* ((original (threading-loop threading))
         (`(,merged ,sharings) (partition (partial merged-by-hand? unit original) (threading-sharings threading)))
         (clauses (append (and (collapsible? unit threading) '((clause collapse nil 2)))
                          (schedule-clauses unit original) (sharing-clauses sharings)))
         (condition (and test `((clause if nil ,test)))))
    (if (or merged (faults-met 'split unit original))
        (split-region (append (list-clause 'private (map sharing-variable merged))
                              (list-clause 'shared (copied-indices original sharings)) condition)
                      (map (partial hand-merge unit original) merged)
                      (list (apply new-directive 'do clauses) loop))
        (list (apply new-directive 'parallel 'do (append clauses condition)) loop))))

(defun copied-indices (loop sharings)
  "The indices of the loops in LOOP that SHARINGS copy in or out. A region would make them private unless told."
  (filter (lambda (variable) (member (variable-name variable) (map loop-index (nest-loops loop))))
          (map sharing-variable (filter (lambda (sharing) (member (sharing-kind sharing) '(firstprivate lastprivate)))
                                        sharings))))

(defun split-region (clauses merges statements)
  "STATEMENTS in a parallel region with CLAUSES, among the statements of MERGES."
  `(,@(append-map hand-merge-before merges)
    ,(apply new-directive 'parallel clauses)
    ,@(append-map hand-merge-start merges)
    ,@statements
    ,@(and merges `(,(new-directive 'critical) ,@(append-map hand-merge-end merges) ,(new-directive 'end 'critical)))
    ,(new-directive 'end 'parallel)
    ,@(append-map hand-merge-after merges)))

(defun threaded-statements (unit threading)
  "The statements that replace the loop of THREADING."
  (let* ((loop (threading-loop threading))
         (worth (threading-worth threading))
         (parallel (lambda (version test)
                     (append (directed-loop unit threading version test)
                             (and (live-index? unit loop) (final-index-statements unit version))))))
    (cond ((versioned? unit threading)
           (with-safe-test unit loop (append (and worth (list worth)) (threading-legal threading))
                           (lambda (test)
                             (list (new-if test (parallel (first (duplicate-statements unit (list loop))) nil)
                                           (list (new-note 'serial "the same loop, for when the test above fails")
                                                 loop))))))
          (worth (with-safe-test unit loop (list worth) (partial parallel loop)))
          (else (parallel loop nil)))))

(defun threading-text (threading)
  "What the report says of THREADING."
  (match (append (and (threading-worth threading) (list (threading-worth threading))) (threading-legal threading))
    (nil "threaded")
    (tests (str "threaded when " (fortran-text (conjunction tests))))))

(defun apply-threadings (unit threadings)
  "UNIT with THREADINGS carried out and recorded."
  (fold (lambda (unit threading) (record-action unit (threading-loop threading) (threading-text threading) :threaded t))
        (edit-unit unit (lambda () (map (lambda (threading)
                                          (list (threading-loop threading) (threaded-statements unit threading)))
                                        threadings)))
        threadings))

(defphase thread (unit)
  "Put an OpenMP directive on the outermost loops that are legal and have enough work."
  (check-assertions! unit)
  (tell-callees! unit)
  (let ((threadings (and (unit-loops unit) (chosen-threadings unit (unit-body unit)))))
    (warn-of-large-copies! unit threadings)
    (cond ((and threadings (not (called-in-parallel? unit)))
           (warn-of-faults! unit (map threading-loop threadings))
           (apply-threadings unit threadings))
          (else unit))))

(defun warn-of-large-copies! (unit threadings)
  "Warn of each outermost loop that is not among THREADINGS only for the stack that it would need."
  (dolist (loop (outer-loops (unit-body unit)))
    (when-let* ((open? (and (not (member loop (map threading-loop threadings))) (open-to-directives? unit loop)
                            (not (within-rewritten? unit loop))
                            (not (order-obstacle unit loop)) (work-test unit loop)))
                (`(,sharings ,_) (guarded-sharings unit loop))
                (`(,bytes ,_) (stack-demand unit loop (remove sharing-operator sharings))))
      (when (>= bytes *stack-budget*)
        (program-warn! (unit-program unit) (unit-ref unit :index) (statement-line unit loop)
                       (format (str "this loop is not threaded: each thread would need ~a of stack for its arrays; "
                                    "make them allocatable")
                               (megabytes bytes)))))))
