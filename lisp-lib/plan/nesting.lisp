;;; Which of a loop and the loops under it, in callees too, has the threads.

(defanswer would-thread-calls? (unit loop)
  "Whether LOOP, which calls procedures with loops, is to be threaded in their place."
  (apply takes-threads-of-callees? (as-unblocked unit loop)))

(defun takes-threads-of-callees? (unit loop)
  "As `would-thread-calls?`, for LOOP as it stands."
  (and (not (thread-order-obstacle unit loop))
       (or (eq? *min-work* 0)
           (not (or (better-under? unit loop) (and (not (has-work-areas? unit loop)) (starves-others? unit loop)))))
       (or (loop-threading unit loop) (apply loop-threading (as-stood-in unit loop)))))

(defun better-under? (unit loop)
  "Whether LOOP is known to have few iterations, and the loops under it can have the threads."
  (and (short-of-trips? unit loop) (threads-under? unit loop)))

(defun short-of-trips? (unit loop)
  "Whether LOOP has too few iterations to be threaded. One that was measured to have a few large ones is left to a test
at run time, since they are enough on a few cores."
  (and (few-trips? unit loop) (not (and (measured-trips unit loop) (gives-way? unit loop)))))

(defun starves-others? (unit loop)
  "Whether threading LOOP would keep threads out of a heavy procedure that others call too."
  (let* ((program (unit-program unit))
         (called (called-units unit loop))
         (shared? (lambda (index) (and (rest (getf (outline-of program index) :callers))
                                       (>= (usual-work (procedure-work program index)) *fork-work*)))))
    (and (any (lambda (index) (first-reached program index 'shared-heavy-callee shared?)) called)
         (let* ((below (all-callees program called)) (inside (list->set (cons (unit-ref unit :index) below))))
           (any (lambda (index)
                  (and (not (every (partial set-member? inside) (getf (outline-of program index) :callers)))
                       (>= (usual-work (procedure-work program index)) *fork-work*)))
                below)))))

(defun kept-off-threads? (unit)
  "Whether UNIT is to open no region, since it may run in a caller's and has no way or no reason to test that."
  (and (called-in-parallel? unit)
       (not (and (not (per-thread-field unit per-thread-data-in-parallel))
                 (runs-outside-regions? (unit-program unit) (unit-ref unit :index))
                 (not (under-thread-data? (unit-program unit) (unit-ref unit :index)))
                 (can-test-region? unit)))))

(defun under-thread-data? (program index)
  "Whether the unit INDEX of PROGRAM has a caller, direct or not, with a region in which THREADPRIVATE data may be used.
The run that wrote that region has left its callees serial."
  (program-fact program `(under-thread-data ,index)
                (lambda ()
                  (let ((group (getf (outline-of program index) :component)))
                    (any (lambda (caller)
                           (or (and (contains-node? '(directive) (unit-body (program-lean-unit program caller)))
                                    (first-reached program caller 'thread-data (partial has-thread-data? program)))
                               (under-thread-data? program caller)))
                         (difference (append-map (lambda (member) (getf (outline-of program member) :callers)) group)
                                     group))))))

(defun has-thread-data? (program index)
  "Whether the unit INDEX of PROGRAM names a variable that is THREADPRIVATE."
  (any (lambda (entry) (symbol-has? entry 'threadprivate)) (unit-symbols (program-lean-unit program index))))

(defun can-test-region? (unit)
  "Whether each call of UNIT can find out for itself if a region is open."
  (and (not *comments-only*) (can-ask-team? unit) (can-have-new-locals? unit)))

(defanswer gives-way? (unit loop)
  "Whether LOOP may be over a few large blocks, whose own loops could be threaded."
  (and (or (calls-loops? unit loop) (inner-loops loop)) (over-blocks? unit loop) (open-trips? unit loop)
       (not *comments-only*) (not (text-obstacle unit loop)) (not (within-rewritten? unit loop)) (can-ask-team? unit)
       (testable-trips? unit (estimated-trips unit loop))
       (not (placement-obstacle unit loop (estimated-trips unit loop)))
       (threads-under? unit loop)))

(defun open-trips? (unit loop)
  "Whether only a test at run time can tell if LOOP has an iteration for each thread. A side of a cube has."
  (let ((trips (estimated-trips unit loop)))
    (and (pair? trips) (literal-step loop)
         (not (member trips (append-map cddr (statement-work unit loop))))
         (< (first (trips-range unit loop trips)) *threads*)
         (if-let (most (measured-trips unit loop)) (< 1 most *threads*) (not (few-trips? unit loop))))))

(defun over-blocks? (unit loop)
  "Whether an iteration of LOOP looks like the work on a whole grid, rather than on a row or a plane of one."
  (let* ((terms (map (lambda (`(,cost ,_ . ,trips)) (cons cost trips)) (loop-work unit loop)))
         (calls? (calls-loops? unit loop))
         (side (if (and calls? (indexes-records? unit loop)) *fork-work* +usual-trips+)))
    (any (lambda (term)
           (and (>= (likely-work (list term) side) *fork-work*)
                (or calls? (member 'unknown term) (>= (count (complement few?) (rest term)) 3))))
         terms)))

(defun few? (trips)
  "Whether TRIPS is a number too small to be the side of a grid."
  (and (integer? trips) (< trips +least-trips+)))

(defun likely-work (work &optional (side +usual-trips+))
  "The estimate WORK as a number, with SIDE for each count that is not a number."
  (sized-work work (constantly side)))

(defun indexes-records? (unit loop)
  "Whether the index of LOOP chooses a record whose components are used."
  (any (lambda (node)
         (and (mentions? (cddr node) (loop-index loop))
              (or (part-steps unit (second node)) (eq? (type-class (symbol-type unit (second node))) 'derived))))
       (collect-nodes '(element) loop)))

(defun threads-under? (unit loop)
  "Whether most of the work of LOOP is in loops under it that can be threaded."
  (>= (threaded-share unit (loop-body loop)) +most-of-the-work+))

(defun threaded-share (unit body)
  "The share of the work of the statements BODY that is in loops which can be threaded, in callees too."
  (let* ((weights (map (lambda (statement) (likely-work (statement-work unit statement))) body))
         (total (sum weights))
         (slight (* +slight-share+ (apply max 0 weights))))
    (if (positive? total)
        (/ (sum (map (lambda (statement weight) (if (> weight slight) (* weight (own-share unit statement)) 0))
                     body weights))
           total)
        0)))

(defun own-share (unit statement)
  "The `threaded-share` of STATEMENT."
  (cond ((and (do-loop? statement) (unblocked-threading unit statement)) 1)
        ((statement-is? statement 'where 'forall 'do-concurrent) 1)
        ((statement-blocks statement) (threaded-share unit (flatten-once (statement-blocks statement))))
        ((called-units unit statement)
         (apply max (map (partial procedure-share (unit-program unit)) (called-units unit statement))))
        (else (if (and (array-trips unit statement) (not (place-obstacle unit statement))) 1 0))))

(defun procedure-share (program index)
  "The `threaded-share` of a call of the unit INDEX of PROGRAM."
  (let ((outline (outline-of program index)))
    (if (or (getf outline :recursive) (getf outline :library) (not (reaches-loops? program index)))
        0
        (callee-fact program index '(threaded-share)
                     (lambda (unit)
                       (let ((view (as-planned (viewed unit))))
                         (if (can-test-region? view) (threaded-share view (unit-body view)) 0)))))))

(defun runs-repeatedly? (program index)
  "Whether the unit INDEX of PROGRAM may be called from within a loop."
  (and (not (eq? (getf (outline-of program index) :kind) 'program))
       (or (getf (outline-of program index) :recursive)
           (along-calls? program index 'runs-repeatedly
                         (lambda (caller callee)
                           (or (runs-repeatedly? program caller) (member callee (looped-callees program caller))))))))

(defun looped-callees (program index)
  "The units that the unit INDEX of PROGRAM may call more than once from one place."
  (program-fact program `(looped-callees ,index)
                (lambda ()
                  (let ((unit (unit-as-read program index)))
                    (if (set-empty? (backward-labels unit))
                        (append-map (partial called-units unit) (filter any-loop? (unit-statements unit)))
                        (getf (unit-outline unit) :callees))))))
