;;; The phase that threads loops, with the tests and last values that go with them.

(defun final-index-statements (unit loop)
  "Statements that give LOOP's index the value that it has after the loop."
  (if (every (lambda (part) (equal? (expression-type unit part) (symbol-type unit (loop-index loop))))
             (if (eq? (loop-step loop) 1) (list (loop-last loop)) (loop-control loop)))
      (final-index-by-bounds unit loop)
      (final-index-in-place loop)))

(defun final-index-in-place (loop)
  "The `final-index-statements` that work in the index itself, since the kinds of LOOP's bounds might overflow."
  (let ((index (loop-variable loop))
        (`(,from ,to ,step) (loop-control loop)))
    (cons (new-assignment index to)
          (if (eq? step 1)
              (list (new-assignment index `(+ ,index 1)) (new-if `(< ,index ,from) (list (new-assignment index from))))
              (list (new-assignment index `(/ (paren (+ (- ,index ,from) ,step)) ,step))
                    (new-if `(< ,index 0) (list (new-assignment index 0)))
                    (new-assignment index `(+ ,from (* ,index ,step))))))))

(defun final-index-by-bounds (unit loop)
  "The `final-index-statements` of a LOOP whose bounds have the kind of its index."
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
    (or (threading-legal threading) (tested-extents threading) (threading-trips threading) (called-in-parallel? unit)
        (and (threading-worth threading) (not *comments-only*)
             (not (within-rewritten? unit loop)) (not (text-obstacle unit loop)) (not (hides-clause? unit loop))
             (or (enclosing-loops unit loop)
                 (and (not (eq? (unit-kind unit) 'program))
                      (or (and (<= (length (statements-inside loop)) +largest-versioned-loop+)
                               (not (closed-program? (unit-program unit))))
                          (runs-repeatedly? (unit-program unit) (unit-ref unit :index)))))))))

(defun threaded-statements (unit threading version)
  "The statements that replace the loop of THREADING. VERSION, which is that loop or a copy, is the one on threads."
  (let* ((loop (threading-loop threading))
         (worth (threading-worth threading))
         (parallel (lambda (test)
                     (append (with-plain-control unit version
                                                 (lambda (plain)
                                                   (directed-loop unit (scheduled-loop unit threading) plain test)))
                             (and (live-index? unit loop) (final-index-statements unit version))))))
    (cond ((not (eq? version loop))
           (with-tests unit threading (lambda (test) (list (new-if test (parallel nil) (fallback unit threading))))))
          (worth (with-safe-test unit loop (list worth) parallel))
          (else (parallel nil)))))

(defun threading-tests (threading)
  "The conditions on the program's own variables under which THREADING applies."
  (append (and (threading-worth threading) (list (threading-worth threading))) (threading-legal threading)))

(defun with-tests (unit threading make)
  "The statements that MAKE returns for an expression which says that all the tests of THREADING hold."
  (let ((tests (threading-tests threading)) (extents (tested-extents threading))
        (of-team (lambda (test)
                   (with-team-test unit test (called-in-parallel? unit) (threading-trips threading) make))))
    (if (or tests extents) (with-overlap-test unit (threading-loop threading) tests extents of-team) (of-team nil))))

(define +failed-test-note+ "the same loop, for when the test above fails" "The note above a serial version.")

(defun fallback (unit threading)
  "The loop of THREADING for when its tests fail, with the threadings under it carried out."
  (let ((edit (lambda (inner)
                `(,(threading-loop inner) ,(threaded-statements unit inner (threaded-version unit inner))))))
    (cons (new-note 'serial (if (threading-trips threading) +few-trips-note+ +failed-test-note+))
          (replace-statements (map edit (threading-under threading)) (list (threading-loop threading))))))

(defun with-those-under (threadings)
  "THREADINGS and all that are under them."
  (append-map (lambda (threading) (cons threading (with-those-under (threading-under threading)))) threadings))

(defun threaded-version (unit threading)
  "The loop of THREADING, or a copy of it if the original is to stay for when a test fails."
  (let ((loop (threading-loop threading)))
    (if (versioned? unit threading) (first (duplicate-statements unit (list loop))) loop)))

(defun threading-text (unit threading)
  "What the report says of THREADING, which is for a loop of UNIT."
  (match (append (when-let (tests (threading-tests threading)) (list (source-text unit (conjunction tests))))
                 (and (threading-trips threading) (list "it has an iteration for each thread"))
                 (and (called-in-parallel? unit) (list "no caller's loop is on threads")))
    (nil "threaded")
    (conditions (str "threaded when " (join conditions " and ")))))

(define +failure-text+
  "if several iterations fail, another than the first may be the one that reports, which --strict-stop forbids"
  "What the report says of a threaded loop with a branch that fails.")

(defun threading-texts (unit threading)
  "All that the report says of THREADING, which is for a loop of UNIT."
  (append (list (threading-text unit threading))
          (and (tested-extents threading) (list (overlap-text (tested-extents threading))))
          (atomic-texts threading)
          (and (may-fail? unit (threading-loop threading)) (list +failure-text+))))

(defun apply-threadings (unit threadings)
  "UNIT with THREADINGS carried out and recorded."
  (let* ((versions nil)
         (changed (edit-unit unit (lambda ()
                                    (set! versions (map (partial threaded-version unit) threadings))
                                    (map (lambda (threading version)
                                           `(,(threading-loop threading) ,(threaded-statements unit threading version)))
                                         threadings versions)))))
    (fold (lambda (changed threading)
            (fold (lambda (changed text) (record-action changed (threading-loop threading) text :threaded t))
                  changed (threading-texts unit threading)))
          (with-vector-loops unit changed threadings versions)
          (with-those-under threadings))))

(defphase thread (unit)
  "Put an OpenMP directive on the outermost loops that are legal and have enough work."
  (check-assertions! unit)
  (tell-callees! unit)
  (let ((threadings (and (unit-loops unit) (chosen-threadings unit (unit-body unit)))))
    (warn-of-large-copies! unit threadings)
    (with-guarded-checks (cond ((and threadings (not (kept-off-threads? unit)))
                                (warn-of-faults! unit (map threading-loop threadings))
                                (with-queries-declared (apply-threadings unit threadings)))
                               (else unit)))))

(defun warn-of-large-copies! (unit threadings)
  "Warn of each outermost loop that is not among THREADINGS only for the stack that it would need."
  (dolist (loop (outer-loops (unit-body unit)))
    (when-let* ((open? (and (not (member loop (map threading-loop threadings))) (open-to-directives? unit loop)
                            (not (within-rewritten? unit loop)) (not (along-given-matrix? unit loop))
                            (not (order-obstacle unit loop)) (work-test unit loop)))
                (`(,sharings ,_) (guarded-sharings unit loop))
                (`(,bytes ,_) (stack-demand unit loop (remove sharing-operator sharings))))
      (when (>= bytes *stack-budget*)
        (program-warn! (unit-program unit) (unit-ref unit :index) (statement-line unit loop)
                       (format (str "this loop is not threaded: each thread would need ~a of stack for its arrays; "
                                    "make them allocatable")
                               (megabytes bytes)))))))
