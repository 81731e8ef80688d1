;;; The phase that writes array statements as loops, where those will be threaded or save a temporary array.

(define +lone-run-forks+ 20 "Statements that run only once must do the work that would repay this many forks.")
(define +product-cost+ 0.2 "The operations that a multiplication and an addition count as within MATMUL.")
(define +shortest-saving+ 16 "A temporary of fewer elements than this is not worth saving.")

(defanswer has-array-work? (unit)
  "Whether UNIT has an array statement that may be large enough for threads."
  (and (phase-enabled? 'arrays) (any (partial may-be-large? unit) (array-statements unit)) t))

(defanswer expression-cost (expression)
  "The operations that EXPRESSION takes, counting equal parts once. Subscripts are taken to be free."
  (let ((plain (rewrite (match-lambda (`(element . ,parts) `(element ,(format "~s" parts))) (`(former ,_ ,value) value)
                                      (other other))
                        expression)))
    (sum (map (lambda (node) (if (eq? (car node) 'function) +elementary-function-cost+ (operation-cost node)))
              (unique (collect-nodes '(+ - * / ** element intrinsic function) plain))))))

(defun may-be-large? (unit statement)
  "Whether the array statement STATEMENT names an array or a section that is not plainly small."
  (or *min-work* (statement-is? statement 'forall)
      (any (lambda (designator)
             (when-let (extents (expression-extents unit designator))
               (>= (or (element-count extents) +usual-trips+) +usual-trips+)))
           (collect-nodes '(var element component) (own-part statement)))))

(defun element-work (unit run)
  "The operations that RUN does for one element, without the loops within it."
  (let ((statements (all-statements (first (row-interior (passes-code (filter pass? (array-run-steps run))))))))
    (max 1 (sum (map (lambda (statement)
                       (+ (own-cost statement)
                          (usual-work (append-map (partial call-work unit) (without-steps (calls-in statement))))))
                     statements)))))

(defun likely-trips (unit run extent)
  "(LOW HIGH) for EXTENT where RUN starts, with nil for no upper end."
  (match (likely-range unit (statement-context unit (first (covered-statements run))) (with-plain-inquiries extent))
    (`(,low ,(? identity high)) (list (max 0 (or low 0)) (max 0 high)))
    (ends (let ((likely (likely-extent unit extent)))
            (list (max 0 (or (first ends) 0)) (and (integer? likely) (max 0 likely)))))))

(defun run-work-test (unit run)
  "Whether RUN has work for threads: t, nil, or a logical expression that tells at run time."
  (let* ((depth (take (append-map lowering-depth (array-run-lowerings run)) 1))
         (extents (append (array-run-extents run) depth))
         (ranges (map (partial likely-trips unit run) extents))
         (cost (if (run-has? run 'product) +product-cost+ (element-work unit run)))
         (needed (/ (* (work-threshold) (if (runs-once? unit run) +lone-run-forks+ 1)) cost))
         (open (filter-map (lambda (extent ends) (and (not (apply equal? ends)) extent)) extents ranges)))
    (cond ((and (runs-once? unit run) (not (run-has? run 'product)) (not (computes? unit run))) nil)
          ((>= (work-product (map first ranges)) needed) t)
          ((and (every second ranges) (< (work-product (map second ranges)) needed)) nil)
          ((member 0 (map second ranges)) nil)
          ((any (lambda (`(,array ,_)) (occurs? array extents)) (array-run-shaped run)) nil)
          (else (let ((least (round-number (/ needed
                                              (work-product (map first (filter (partial apply equal?) ranges)))))))
                  (match open
                    (`(,only)
                     (and (or *min-work* (rest extents) (long-row-possible? unit run least)) `(>= ,only ,least)))
                    (_ `(>= ,(real-product 1 open) ,least))))))))

(defun computes? (unit run)
  "Whether RUN does more than to fill and to copy arrays."
  (> (element-work unit run) (length (collect-nodes '(element) (passes-code (filter pass? (array-run-steps run)))))))

(defun long-row-possible? (unit run least)
  "Whether RUN, over one dimension, computes anything and may have LEAST elements. A side of a matrix is short."
  (and (computes? unit run)
       (or (< least +longest-matrix-side+)
           (not (or (takes-matrix? unit)
                    (any (lambda (`(element ,_ . ,subscripts)) (and (rest subscripts) (positions-in subscripts)))
                         (collect-nodes '(element) (passes-code (filter pass? (array-run-steps run))))))))))

(defun runs-once? (unit run)
  "Whether RUN lies in a main program and outside all loops."
  (and (eq? (unit-kind unit) 'program) (not *min-work*) (set-empty? (backward-labels unit))
       (null? (enclosing-loops unit (first (covered-statements run))))))

(defun threads-around (unit statement)
  "The loops around STATEMENT that are to be threaded in its place."
  (filter (lambda (loop) (and (will-thread? unit loop) (not (few-trips? unit loop)) (not (gives-way? unit loop))))
          (counted-loops-around unit statement)))

(defun threads-excluded? (unit statement)
  "Whether no loop in place of STATEMENT would be threaded."
  (or (place-obstacle unit (own-part statement)) (orphaned-directive unit) (not (phase-enabled? 'thread))
      (kept-off-threads? unit) (threads-around unit statement)
      (and (not (eq? (unit-kind unit) 'program)) (not (reaches-loops? (unit-program unit) (unit-ref unit :index))))))

(defun saves-memory? (unit run)
  "Whether RUN as loops does without a temporary array that is large enough to matter."
  (and (not *strict-fp*) (not (runs-once? unit run)) (not (run-has? run 'product))
       (or (run-has? run 'saves) (run-contractions unit run))
       (let ((most (map (compose second (partial likely-trips unit run)) (array-run-extents run))))
         (or *min-work* (not (every identity most)) (>= (work-product most) +shortest-saving+)))))

(defrecord run-plan "The run-choice CHOICE, whose loops are to be threaded if TEST is t or holds. It pays without
threads if it SAVES." (choice test saves))

(defun plan-for-run (unit run)
  "The run-plan for RUN, or nil if loops would not pay."
  (let* ((start (first (covered-statements run)))
         (saves? (saves-memory? unit run))
         (test (and (not (every (lambda (lowering)
                                  (or (lowering-has? lowering 'follows) (not (lowering-extents lowering))))
                                (array-run-lowerings run)))
                    (when-let (test (run-work-test unit run)) (and (not (threads-excluded? unit start)) test)))))
    (and (or test saves?) (not (within-plan? unit start))
         (not (any (partial floating-point-obstacle unit) (map own-part (covered-statements run))))
         (make-run-plan :choice (make-run-choice :run run :worth (and (pair? test) (not saves?) (list test))
                                                 :large (and (pair? test) saves? test)
                                                 :moving (not (threads-around unit start)) :serial (not test))
                        :test (if (and (pair? test) (not saves?)) t test) :saves saves?))))

(defun unit-runs (unit)
  "The runs of UNIT that hold a statement which is not plainly small."
  (let ((large (list->set (map statement-id (filter (partial may-be-large? unit) (array-statements unit))))))
    (let within ((body (and (not (set-empty? large)) (unit-body unit))))
      (let* ((runs (and (any (lambda (statement)
                               (set-member? large (statement-id (or (loop-term statement) statement))))
                             body)
                        (filter (lambda (run) (or (not (run-has? run 'unrolled)) (unrolling-pays? unit run)))
                                (block-runs unit body))))
             (unrolled (filter do-loop? (append-map covered-statements runs))))
        (append runs
                (append-map (lambda (statement)
                              (and (not (statement-is? statement 'where 'forall))
                                   (not (any (partial same-statement? statement) unrolled))
                                   (append-map within (statement-blocks statement))))
                            body))))))

(defun unrolling-pays? (unit run)
  "Whether RUN, which stands for a loop, is one nest that is meant for threads."
  (and (null? (rest (fusions-of unit run))) (when-let (plan (plan-for-run unit run)) (run-plan-test plan))))

(defun why-not-lowered (unit statement)
  "Why the array statement STATEMENT, which could be loops, is not."
  (let ((run (plain-run unit (list statement))))
    (cond (*comments-only* "--comments-only forbids loops in its place")
          ((not (phase-enabled? 'arrays)) "the phase arrays is off")
          ((cold? unit statement) +cold-reason+)
          ((lowered-before? unit statement) "telaio has dealt with it before")
          ((and run (run-has? run 'follows)) "it may end early, and loops on threads would not")
          ((and run (not (run-work-test unit run))) "it has too little work for threads")
          ((or (threads-around unit statement) (kept-off-threads? unit)) "it may already run on threads")
          (else "loops in its place would not be threaded"))))

(defun threads-array-statement? (unit statements)
  "Whether one of STATEMENTS of UNIT is an array statement that is likely to be threaded."
  (and (phase-enabled? 'arrays)
       (any (lambda (statement)
              (when-let* ((run (plain-run unit (list statement))) (plan (plan-for-run unit run))) (run-plan-test plan)))
            statements)))

(defun main-loops (lowered statements)
  "The outermost loops among STATEMENTS of the unit LOWERED, but for those over edges."
  (remove (lambda (loop) (table-has? (rewritten-table lowered) (statement-id loop))) (outer-loops statements)))

(defun written-test (plan statements)
  "The test of PLAN as its loops among STATEMENTS make it: by the variable that holds it, if it is not settled."
  (match (run-plan-test plan)
    ((? pair? test)
     (third (find (lambda (statement) (equal? (fourth statement) test)) (collect-nodes '(assign) statements))))
    (settled settled)))

(defun with-plans (unit plans)
  "(UNIT STATEMENTS...) as `with-runs-lowered` gives it for PLANS, with the work of the new loops noted."
  (let* ((`(,lowered . ,written) (with-runs-lowered unit (map run-plan-choice plans)))
         (entries (lambda (plan statements)
                    (map (lambda (loop) (list (statement-id loop) (written-test plan statements)))
                         (main-loops lowered statements)))))
    (cons (unit-with lowered
                     :rewritten (append (flatten-once (map entries plans written)) (unit-ref lowered :rewritten)))
          written)))

(defun threaded-once-written? (lowered statements)
  "Whether one of the loops among STATEMENTS, which stand in the unit LOWERED, will be threaded."
  (any (lambda (loop) (chosen-threadings lowered (list loop))) (outer-loops statements)))

(defun plan-holds? (unit lowered plan statements)
  "Whether the STATEMENTS for PLAN can stand in LOWERED, which was made from UNIT, and gain what was hoped."
  (and (not (any (partial written-obstacle unit lowered) (all-statements statements)))
       (every (lambda (loop) (will-thread? lowered (find-loop lowered loop)))
              (threads-around unit (first (covered-statements (run-choice-run (run-plan-choice plan))))))
       (or (run-plan-saves plan) (threaded-once-written? lowered statements))))

(defun with-paying-plans (unit plans)
  "UNIT with those of PLANS carried out and recorded that hold once their loops are written."
  (if plans
      (let* ((`(,plain . ,new) (with-plans unit plans))
             (lowered (refreshed-view plain))
             (written (map (partial map (lambda (statement) (find-statement lowered (statement-id statement)))) new))
             (kept (filter-map (lambda (plan statements) (and (plan-holds? unit lowered plan statements) plan))
                               plans written)))
        (if (= (length kept) (length plans))
            (fold (lambda (changed `(,plan ,statements))
                    (with-plan-recorded unit changed plan
                                        (and (run-plan-test plan) (threaded-once-written? lowered statements))))
                  (drop-unused-symbols lowered) (zip plans written))
            (with-paying-plans unit kept)))
      unit))

(defun with-plan-recorded (unit changed plan threaded?)
  "CHANGED with what PLAN does to the statements of UNIT added to the report."
  (let* ((choice (run-plan-choice plan))
         (run (run-choice-run choice))
         (test (find pair? (cons (run-plan-test plan) (run-choice-worth choice))))
         (texts (cons (run-text unit run)
                      (and threaded? (list (if test (str "threaded when " (source-text unit test)) "threaded"))))))
    (fold (lambda (changed `(,statement ,text)) (record-action changed statement text :threaded (and threaded? t)))
          changed (append-map (lambda (statement) (map (partial list (or (loop-term statement) statement)) texts))
                              (covered-statements run)))))

(defun ready-for-inlining (unit)
  "UNIT, awake if an array statement calls a function, which may read one of its `dormant-names`."
  (if (and (dormant-names unit) (any calls-procedure? (map own-part (array-statements unit)))) (awake unit) unit))

(defun with-callees-components (unit)
  "UNIT with the symbols of the components that its array statements may read once bindings are inlined."
  (let* ((calls (collect-nodes '(bound-function) (map own-part (array-statements unit))))
         (entries (unique (append-map (partial reachable-components unit) (unique (map second calls))))))
    (if entries (unit-with unit :symbols (append (unit-symbols unit) entries)) unit)))

(defphase arrays (unit)
  "Write array statements as loops, fused where they can be, if those will be threaded or save a temporary array."
  ;; What is known of sizes changes with the text, so this goes on until a second run would find nothing.
  (let* ((start (with-callees-components (ready-for-inlining unit)))
         (final (let again ((unit start))
                  (let ((changed (with-paying-plans unit (filter-map (partial plan-for-run unit) (unit-runs unit)))))
                    (if (eq? changed unit) unit (again changed))))))
    (with-heap-kept (if (eq? final start) unit final))))
