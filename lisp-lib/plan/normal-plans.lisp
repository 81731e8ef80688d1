;;; Planning a nest in its normal form, and putting the plan in the place of the user's text.

(defun normal-proposal (unit taken loop)
  "The `best-proposal` for LOOP, however it is spelled."
  (if-let (start (and (not (calls-beyond-helpers? unit loop)) (worth-normalising? unit loop)
                      (apart-from-caches (structured-form unit loop taken))))
      (or (apart-from-caches (when-let (test (steady-test start))
                               (versions-proposal unit taken loop (map (partial with-outcome start test) '(t nil)))))
          (and (may-have-scan? start) (apart-from-caches (scanned-proposal unit loop start)))
          (if (and (order-obstacle unit loop) (not (contains-node? '(stop) loop)) (not (may-step-members? unit loop))
                   (not (draws-in-helpers? unit loop)))
              (best-proposal unit taken loop)
              (single-proposal unit loop start))
          (and (or (may-defer-checks? unit loop) (may-take-work-arrays? unit loop))
               (apart-from-caches (widened-proposal unit loop start))))
      (best-proposal unit taken loop)))

(defun single-proposal (unit loop start)
  "The proposal for LOOP of UNIT, which has the `structured-form` START, or nil."
  (match (apart-from-caches (let ((form (normalised start)))
                              (if (eq? (normal-form-unit form) unit) 'plain (planned-version unit loop form))))
    ('plain (best-proposal unit (normal-form-taken start) loop))
    (version (and version (placed-proposal unit loop (list version) t)))))

(defun may-defer-checks? (unit loop)
  "Whether LOOP may stop the run, and seems to go once over some data. A time loop could run on for long."
  (and (not (or *strict-stop* *strict-fp* (unit-nest unit))) (may-stop-within? unit loop)
       (mentions? (append (collect-nodes '(element) loop) (append-map calls-in (statements-inside loop)))
                  (loop-index loop))))

(defun may-stop-within? (unit loop)
  "Whether a statement of LOOP, or of its callees, may end the run."
  (and (hazard-within unit loop)
       (any (lambda (statement) (member 'stop (map hazard-kind (statement-hazards unit statement))))
            (statements-inside loop))))

(defun may-take-work-arrays? (unit loop)
  "Whether LOOP is parallel, and calls a helper with automatic arrays."
  (and (not (unit-nest unit)) (may-call-within? loop) (has-automatic-helper? unit loop) (parallel-as-it-is? unit loop)))

(defun widened-proposal (unit loop start)
  "The proposal for LOOP of UNIT, which has the `structured-form` START, with its checks made afterwards and with arrays
for the automatic ones of its helpers; or nil."
  (when-let* ((form (normalised (normal-form-with start :defers (may-defer-checks? unit loop) :allocates t)))
              (open? (if (normal-form-defers form)
                         (and (normal-form-deferred form) (goes-once? (normal-form-unit form) (normal-form-loop form)))
                         (normal-form-before form)))
              (version (planned-version unit loop form)))
    (placed-proposal unit loop (list version) (not (and (normal-form-deferred form) (loop-threading unit loop))))))

(defun goes-once? (unit loop)
  "Whether LOOP moves along arrays, and is no time loop."
  (and (mentions? (collect-nodes '(element) loop) (loop-index loop))
       (or (not (time-loop? unit loop)) (parallel-as-it-is? unit loop))))

(defun worth-normalising? (unit loop)
  "Whether the nest LOOP is open to plans in some spelling, and can matter."
  (and *restructuring*
       (<= (length (statements-inside loop)) *largest-nest*)
       (not (closed? unit loop)) (not (governed? unit loop))
       (or (not (order-obstacle unit loop)) (contains-node? '(if) loop) (may-step-members? unit loop)
           (may-defer-checks? unit loop) (draws-in-helpers? unit loop))
       (or (holds-sections? unit loop)
           (and (or (contains-node? '(do if) (loop-body loop)) (may-call-within? loop) (lane-plans unit loop))
                (worth-restructuring? unit loop)))))

(defun draws-in-helpers? (unit loop)
  "Whether LOOP calls procedures, and only its random numbers keep it in order. Its arithmetic can still go in stages."
  (and (may-call-within? loop) (not (early-exit unit loop)) (not (other-hazard unit loop))))

(defun calls-beyond-helpers? (unit loop)
  "Whether each spelling of LOOP will call a procedure with loops. The plans for such a nest need no normal form."
  (and (contains-node? '(call) loop)
       (any (lambda (call)
              (and (calls-loops? unit call) (not (helper-reach unit (third call))) (not (only-plain-callees? unit call))
                   (not (any (partial steady-choice? unit loop)
                             (take-while (complement (partial same-statement? loop))
                                         (statement-ancestors unit call))))))
            (filter (lambda (statement) (statement-is? statement 'call)) (statements-inside loop)))))

(defun steady-choice? (unit loop construct)
  "Whether CONSTRUCT is an IF with a condition that LOOP does not change."
  (and (statement-is? construct 'if) (any (partial invariant-in? unit loop) (test-parts unit (fourth construct)))))

(defun holds-sections? (unit loop)
  "Whether LOOP holds an array statement that stands for a long loop."
  (and (phase-enabled? 'arrays) (any (partial long-array-statement? unit) (statements-inside loop))))

(defun planned-version (written loop form)
  "(PROPOSAL GUARD) for FORM, the normal form of LOOP of the unit WRITTEN, both in the user's terms; or nil."
  (when-let* ((unit (normal-form-unit form))
              (proposal (form-proposal written loop form))
              (nest (in-users-terms form (proposal-nest proposal))))
    ;; Its saving competes with those of plans for the loops within the user's text.
    (list (proposal-with proposal
                         :plan (plan-with (proposal-plan proposal)
                                          :needs (append (normal-form-conditions form)
                                                         (plan-needs (proposal-plan proposal))))
                         :untouched (max (proposal-untouched proposal) (untouched-cycles written loop))
                         :in-form (proposal-untouched proposal)
                         :nest (unit-with nest :steps (append (and (normal-form-deferred form) '((defer-checks)))
                                                              (unit-ref nest :steps) (inlining-steps written loop form))
                                          :rewritten (work-entries-of unit (normal-form-loop form)
                                                                      (proposal-nest proposal))))
          (or (unique (tests-in-users-terms form (append (normal-form-conditions form) (proposal-guard unit proposal))))
              (and (inlining-steps written loop form) (list (runs-condition loop)))))))

(defun form-proposal (written loop form)
  "The best proposal for the normal FORM of LOOP of the unit WRITTEN, or nil. If it `sheds-tests?`, the plans for the
loops within it compete here, since those of WRITTEN cannot have them."
  (let ((own (best-proposal (normal-form-unit form) (normal-form-taken form) (normal-form-loop form))))
    (if (and own (or (faster-by? own +decisive-gain+) (not (sheds-tests? form))))
        own
        (when-let (found (filter identity (list own (respelling-proposal written loop form))))
          (min-by proposal-cycles found)))))

(defun inlining-steps (written loop form)
  "The step to note, in a list, if FORM has inlined a callee with loops of LOOP of the unit WRITTEN. The call must then
stay as another branch, or a second run would thread that callee."
  (and (do-loop? loop) (literal-step loop) (not (calls-procedure? (loop-control loop)))
       (any (partial reaches-loops? (unit-program written))
            (difference (called-units written loop) (called-units (normal-form-unit form) (normal-form-loop form))))
       `((write-out-calls ,(display-name (loop-index loop))))))

(define +interior-gain+ 1.3 "What a plain interior was measured to gain even on arrays that no cache holds.")

(defun sheds-edges? (written unit loop)
  "Whether the innermost LOOP of UNIT is the plain interior of one that treats its ends apart in the unit WRITTEN."
  (when-let (own (and (innermost? loop) (find-statement written (statement-id loop))))
    (and (not (equal? (loop-control own) (loop-control loop))) (minds-its-ends? written own)
         (not (minds-its-ends? unit loop)))))

(defun respelling-proposal (written loop form)
  "The best proposal for the normal FORM of LOOP of the unit WRITTEN, that form itself among them, if it pays beside the
user's text by a directive that this lacks; else nil."
  (let ((unit (normal-form-unit form)) (normal (normal-form-loop form)))
    (when-let* ((gains? (and (phase-enabled? 'thread) (not (order-obstacle unit normal))
                             (if (inner-loops normal) (open-to-plans? unit normal) (open-to-lanes? unit normal))
                             (or (sheds-tests? form) (gains-directive? written loop unit normal))))
                (hot (any hot-statement (reverse (filter innermost? (nest-loops normal)))))
                (plain (make-plan :root normal :hot hot :only-once? t
                                  :steps `((plainly-written ,(loop-variable normal)))))
                (scored (filter-map (partial scored-proposal unit (normal-form-taken form))
                                    (list* plain (nested-plan plain)
                                           (take (append (candidate-plans unit normal) (inner-plans unit plain))
                                                 +most-candidates+))))
                (fastest (min-by proposal-cycles scored))
                (best (proposal-with fastest
                                     :untouched (max (predicted-cycles written (list loop))
                                                     (if (any (partial sheds-edges? written unit) (nest-loops normal))
                                                         (* +interior-gain+ (proposal-cycles fastest))
                                                         0)))))
      (and (or (faster-by? best +least-gain+) (insisted-on? written loop)) best))))

(defun sheds-tests? (form)
  "Whether the nest of the normal FORM lacks a test that the loops within the user's would each have to keep."
  (let ((loop (normal-form-loop form)))
    (and (inner-loops loop) (or (normal-form-deferred form) (assoc 'scan (normal-form-conditions form)))
         (will-thread? (normal-form-unit form) loop))))

(defun nested-plan (plain)
  "The plan PLAIN, which only respells its root, and then the best plans for the loops within that."
  (plan-with plain :steps (append (plan-steps plain) '((throughout with-inner-proposals)))))

(defun with-inner-proposals (nest)
  "The isolated NEST with the best proposals for the loops within its root that need no test."
  (let ((proved (with-outer-proof nest)))
    (with-proposals proved (remove (compose plan-pays-if proposal-plan)
                                   (proposals-worth-reading proved (inner-loops (nest-loop proved)) +part-share+)))))

(defun inner-plans (unit plain)
  "The plans for loops within the root of the plan PLAIN, which only respells that, each as a part of it."
  (let ((hot (plan-hot plain)))
    (filter-map (lambda (plan)
                  (and (not (eq? (plan-root plan) (plan-root plain))) (null? (plan-pays-if plan))
                       (null? (plan-needs plan))
                       (plan-with plain :steps (append (plan-steps plain) (plan-steps plan)))))
                (when-let (chain (chain-from unit (plan-root plain) hot))
                  (with-numbers-of unit hot (lambda () (block-plans unit chain hot)))))))

(defun gains-directive? (written loop unit normal)
  "Whether the loop NORMAL of UNIT is to be threaded, and has a directive that LOOP of the unit WRITTEN would lack."
  (and (member (loop-nature unit normal) '(parallel reduction)) (will-thread? unit normal)
       (or (not (loop-threading written loop))
           (any (lambda (inner)
                  (and (innermost-once-unrolled? unit inner)
                       (if-let (own (find-statement written (statement-id inner)))
                           (or (not (and (innermost-once-unrolled? written own) (vectorizable-body? written own)))
                               (sheds-edges? written unit inner)
                               (and (vector-obstacle? written own) (not (vector-obstacle? unit inner))))
                           ;; A compiler adds the terms of SUM and DOT_PRODUCT one by one.
                           (eq? (loop-nature unit inner) 'reduction))
                       (simd-sharings unit inner)))
                (nest-loops normal)))))

(defun only-respells? (proposal)
  "Whether PROPOSAL does no more than to write its nest in the normal form."
  (matches? (plan-steps (proposal-plan proposal)) `((plainly-written . ,_))))

(defun plainly-written (unit loop)
  "UNIT itself: the step of a plan that only writes LOOP in its normal form."
  unit)

(defun versions-proposal (unit taken loop forms)
  "The proposal that has a version of LOOP for each of the structured FORMS that has a plan, or nil."
  (let ((versions (map (lambda (form)
                         (when-let* ((open? (not (order-obstacle (normal-form-unit form) (normal-form-loop form))))
                                     (version (planned-version unit loop
                                                               (normalised (normal-form-with form :taken taken)))))
                           (set! taken (set-union taken (proposal-names unit (first version))))
                           version))
                       forms)))
    (and (any identity versions) (placed-proposal unit loop (filter identity versions) (every identity versions)))))

(define +scan-gain+ 1.5 "What a nest must gain without a test of its data, to be written once more for that case.")

(defun scanned-proposal (unit loop start)
  "The proposal that runs LOOP without a test of its data if a scan allows it, and else by its own plan; or nil."
  (when-let* ((form (normalised (normal-form-with start :scans t)))
              (bare (and (assoc 'scan (normal-form-conditions form)) (planned-version unit loop form))))
    (let* ((taken (set-union (normal-form-taken start) (proposal-names unit (first bare))))
           (tested (planned-version unit loop (normalised (normal-form-with start :taken taken)))))
      (and (< (* +scan-gain+ (proposal-cycles (first bare)))
              (if tested (proposal-cycles (first tested)) (proposal-untouched (first bare))))
           (placed-proposal unit loop (filter identity (list bare tested)) (and tested t))))))

(defun placed-proposal (unit loop versions complete?)
  "One proposal for LOOP of UNIT, with the statements that choose among its planned VERSIONS; nil if their tests cannot
be made there. Unless they are COMPLETE?, the user's text may run at any size, and stays open to threads."
  (let* ((proposals (map first versions))
         (nest (joined-nest unit (map proposal-nest proposals)))
         (statements nil)
         (fallback (if (and complete? (not (any guesses? versions))
                            (not (any (compose plan-pays-if proposal-plan) proposals)))
                       (list (new-note 'serial "the nest as it was, for small sizes") loop)
                       (list loop))))
    (and (not (any (lambda (`(,_ ,guard)) (test-obstacle unit loop guard)) versions))
         (not (and (contains-node? '(omp) (unit-body nest)) (threading-fault unit loop)))
         (let ((declared (edit-unit nest
                                    (lambda ()
                                      (avoid-names! (nest-taken (unit-nest nest)))
                                      (set! statements (chosen-versions unit nest loop versions fallback))
                                      `((,(first (unit-body nest)) ,(take (unit-body nest) 1)))))))
           (proposal-with (max-by proposal-saving proposals)
                          :plan (plan-with (proposal-plan (first proposals)) :root loop)
                          :nest (unit-with nest :symbols (unit-symbols declared)) :statements statements)))))

(defun guesses? (`(,_ ,guard))
  "Whether the GUARD of this version guesses where an array starts."
  (any (lambda (test) (matches? test `(== (intrinsic lbound . ,_) ,(? integer?)))) guard))

(defun threading-fault (unit loop)
  "Why the storage that LOOP names cannot be used on threads. A pipeline of its normal form may not have seen that."
  (or (per-thread-obstacle unit loop) (region-fault unit loop)))

(defun joined-nest (unit nests)
  "One isolated nest with the statements, steps and proofs of NESTS, and with the symbols that they add to UNIT."
  (with-proofs (unit-with (first nests)
                          :body (append-map unit-body nests)
                          :rewritten (append-map (lambda (nest) (unit-ref nest :rewritten)) nests)
                          :steps (append-map (lambda (nest) (unit-ref nest :steps)) (reverse nests))
                          :symbols (append (unit-symbols unit)
                                           (unique (append-map (partial nest-symbols unit) nests))))
               (append-map unit-proofs nests)))

(defun chosen-versions (unit nest loop versions fallback)
  "The statements, within `edit-unit`, that run the first of VERSIONS of LOOP whose guard holds, or else FALLBACK."
  (let ((note (new-note 'rewritten (plan-text nest))))
    (match versions
      (`((,only nil)) (cons note (with-continued-note (proposal-nest only))))
      (_ (let ((statements (fold (lambda (otherwise `(,proposal ,guard))
                                   (let ((body (unit-body (proposal-nest proposal))))
                                     (if guard
                                         (with-scans (unit-with unit :symbols (unit-symbols nest)) loop guard
                                                     (lambda (test) (list (new-if test body otherwise))))
                                         body)))
                                 fallback (reverse versions))))
           `(,@(butlast statements) ,note ,(last statements)))))))

(defun within-plan? (unit statement)
  "Whether the phase `restructure` would now rewrite STATEMENT, or a loop around it, as a whole."
  (when-let (loops (and (phase-enabled? 'restructure)
                        (filter do-loop? (cons statement (statement-ancestors unit statement)))))
    (intersection (map statement-id loops) (planned-roots unit (find-loop unit (last loops))))))

(defanalysis planned-roots (unit loop)
  "The ids of the loops of the nest LOOP that its `best-proposals` rewrite."
  (map (compose statement-id plan-root proposal-plan) (best-proposals unit empty-set (list loop))))
