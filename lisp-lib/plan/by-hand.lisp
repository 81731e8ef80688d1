;;; Threading the loop that a user names. Legality is checked as for the planner; whether it pays is the user's affair.

(defun thread-loop (unit address &key schedule chunk (collapse 1))
  "UNIT with an OpenMP directive on the loop at ADDRESS, or an error that says what keeps it serial. SCHEDULE is
`static`, `dynamic` or `guided`, CHUNK a number of iterations, and COLLAPSE how many loops of the nest count as one.

(define unit (read-unit \"examples/kernels.f90\" 'apply))
(fortran-text (first (unit-body (thread-loop unit 'i :schedule 'dynamic :chunk 8))))
  => \"!$omp parallel do schedule(dynamic, 8) private(s, k)\""
  (check-threading-options schedule chunk collapse)
  (let* ((view (viewed unit))
         (loop (find-loop view address))
         (parallel (make-parallel-loop :loop loop :sharings (checked-sharings view loop 'thread-loop) :depth collapse
                                       :schedule (and (or schedule chunk)
                                                      `(,(or schedule 'static) ,@(and chunk (list chunk)))))))
    (unless-refused view 'thread-loop
                    (or (region-obstacle view loop) (callee-region-obstacle view loop)
                        (requested-copies-obstacle view parallel) (requested-test-obstacle view parallel)
                        (schedule-obstacle view parallel) (requested-collapse-obstacle view parallel)))
    (let ((threaded (edit-unit view (lambda () `((,loop ,(requested-statements view parallel)))))))
      (unless-refused view 'thread-loop (edit-obstacle view threaded))
      (public-form (record-action (with-queries-declared (with-branches-renamed view threaded)) loop "threaded"
                                  :threaded t)))))

(defun check-threading-options (schedule chunk collapse)
  "Signal an error unless these are options of `thread-loop`."
  (unless (member schedule '(nil static dynamic guided))
    (error "thread-loop: :schedule must be static, dynamic or guided, got ~s" schedule))
  (dolist (`(,key ,value) `((:chunk ,(or chunk 1)) (:collapse ,collapse)))
    (unless (and (integer? value) (<= 1 value +largest-default-integer+))
      (error "thread-loop: ~a must be a positive integer, got ~s" key value))))

(defun checked-sharings (unit loop action)
  "The `loop-sharings` of LOOP. If it is not parallel, ACTION is refused."
  (unless-refused unit action (first (loop-refusals unit loop)))
  (loop-sharings unit loop))

(defun planner-at-work? ()
  "Whether phases of the library are changing the other units of the program in hand."
  (and *in-unit-phase* (intersection (enabled-phases) +library-phases+) t))

(defun may-run-in-region? (unit)
  "Whether a caller may run UNIT on threads: under a directive of its own, or one that the planner is about to write."
  (if (planner-at-work?) (called-in-parallel? unit) (called-under-directive? unit)))

(defun called-under-directive? (unit)
  "Whether a statement to which a directive applies may call UNIT, directly or not."
  (let ((program (unit-program unit)))
    (and (getf (unit-outline unit) :callers)
         (member (unit-ref unit :index)
                 (program-fact program 'called-under-directives
                               (lambda ()
                                 (all-callees program (append-map (partial governed-callees program)
                                                                  (range (program-size program))))))))))

(defun governed-callees (program index)
  "The units that the unit INDEX of PROGRAM calls under a directive."
  (let ((unit (program-unit program index)))
    (and (contains-node? '(directive) (unit-body unit))
         (append-map (partial called-units unit) (filter (partial governed? unit) (unit-statements unit))))))

(defun region-obstacle (unit loop)
  "Why no parallel region can be opened at LOOP, or nil."
  (let ((refusal (partial refuse unit loop 'directive)))
    (cond ((governed? unit loop) (refusal "a directive already applies to it, and parallel regions must not nest"))
          ((orphaned-directive unit) (refusal "a directive of this unit belongs to a caller's parallel region"))
          ((intersection '(conditional unreachable) (statement-flags unit loop))
           (refusal "it is not compiled in every build"))
          ((and (may-run-in-region? unit)
                (if (planner-at-work?) (kept-off-threads? unit) (not (can-test-region? unit))))
           (refusal "a caller may run it on threads, and parallel regions must not nest"))
          (else nil))))

(defun callee-region-obstacle (unit loop)
  "Why the procedures that LOOP calls, which `thread-loop` does not change, cannot run on threads; or nil."
  (cond ((and (called-checkers unit loop) (not (and (planner-at-work?) (phase-enabled? 'thread))))
         (refuse unit loop 'call
                 "it calls a procedure that may stop, which only the phase thread makes safe for threads"))
        ((and (planner-at-work?) (not (announced? unit loop)))
         (refuse unit loop 'call (str "the library's phases take the procedures that it calls to run on one thread; "
                                      "turn those phases off")))
        (else nil)))

(defun requested-copies-obstacle (unit parallel)
  "Why the threads of the parallel-loop PARALLEL cannot have their copies, or nil."
  (let* ((loop (parallel-loop-loop parallel))
         (sharings (parallel-loop-sharings parallel))
         (bytes (first (stack-demand unit loop sharings))))
    (if (>= bytes *stack-budget*)
        (refuse unit loop 'stack (format "each thread would need ~a of stack" (megabytes bytes)))
        (when-let (sharing (find (complement (partial clause-conditions unit loop)) sharings))
          (refuse unit loop 'copy (why-no-clause unit loop sharing) :variable (sharing-variable sharing))))))

(defun requested-conditions (unit parallel)
  "The conditions under which the clauses of PARALLEL are safe, and its iterations can be counted."
  (let ((loop (parallel-loop-loop parallel)) (sharings (parallel-loop-sharings parallel)))
    (unique (append (append-map (compose first (partial clause-conditions unit loop)) sharings)
                    (counting-conditions unit loop) (size-conditions unit (stack-demand unit loop sharings))))))

(defun requested-test-obstacle (unit parallel)
  "Why the statements that PARALLEL needs around its loop cannot be written, or nil."
  (let ((loop (parallel-loop-loop parallel)) (conditions (requested-conditions unit parallel)))
    (or (test-obstacle unit loop conditions)
        (and (or conditions (may-run-in-region? unit)
                 (and (live-index? unit loop) (member 'frozen (statement-flags unit loop))))
             (text-obstacle unit loop)))))

(defun schedule-obstacle (unit parallel)
  "Why the iterations of PARALLEL cannot be dealt out by its schedule, or nil."
  (and (member (first (parallel-loop-schedule parallel)) '(dynamic guided))
       (needs-order? (parallel-loop-sharings parallel))
       (refuse unit (parallel-loop-loop parallel) 'schedule
               "its first or last values need each thread to take its iterations in order; use the static schedule")))

(defun requested-collapse-obstacle (unit parallel)
  "Why the loops that PARALLEL counts as one cannot be, or nil."
  (let* ((loop (parallel-loop-loop parallel))
         (depth (parallel-loop-depth parallel))
         (inners (rest (take (perfect-nest loop) depth))))
    (if (< (length inners) (1- depth))
        (refuse unit loop 'shape (format "it is not a perfect nest of ~a loops" depth))
        (or (any (partial collapse-clause-obstacle unit loop (parallel-loop-sharings parallel)) inners)
            (and inners (member (first (parallel-loop-schedule parallel)) '(nil static))
                 (not (collapsed-count-fits? unit (cons loop inners)))
                 (refuse unit loop 'compiler "under a static schedule, the count of all these iterations may overflow"
                         :hint "use the dynamic or the guided schedule, or indices of 64 bits"))))))

(defun collapse-clause-obstacle (unit loop sharings inner)
  "Why a COLLAPSE clause on LOOP, which is parallel with SHARINGS, cannot take in the loop INNER; or nil."
  (let ((refusal (lambda (message) (refuse unit inner 'shape (format message (display-name (loop-index inner))))))
        (copies (lambda (sharings)
                  (list->set (remove (lambda (entry) (member (first entry) (map loop-index (perfect-nest loop))))
                                     (map sharing-entry (filter own-copy? sharings)))))))
    (cond ((or (first (loop-refusals unit inner)) (text-obstacle unit loop) (jump-obstacle unit loop)))
          ((not (and (invariant-in? unit loop (loop-control inner)) (safe-bounds? unit inner)
                     (safe-step? unit loop inner) (null? (counting-conditions unit inner))
                     (not (control-repeats-call? inner))))
           (refusal "the iterations of ~a cannot be counted before the nest starts"))
          ((or (live-index? unit inner) (member 'lastprivate (map sharing-kind sharings)) (any located? sharings))
           (refusal "a value is needed after the nest, which a COLLAPSE clause that takes in ~a may lose"))
          ((not (equal? (copies sharings) (copies (loop-sharings unit inner))))
           (refusal "the loop over ~a shares its variables in another way than the outer one"))
          (else nil))))

(defun requested-statements (unit parallel)
  "The statements that replace the loop of PARALLEL, within `edit-unit`."
  (let* ((loop (parallel-loop-loop parallel))
         (conditions (requested-conditions unit parallel))
         (threaded (lambda (version)
                     (append (with-plain-control unit version (lambda (plain) (directed-loop unit parallel plain nil)))
                             (and (live-index? unit loop) (final-index-statements unit version)))))
         (versions (lambda (test)
                     (list (new-if test (threaded (first (duplicate-statements unit (list loop))))
                                   (list (new-note 'serial +failed-test-note+) loop)))))
         (tested (lambda (test) (with-team-test unit test (may-run-in-region? unit) nil versions))))
    (cond (conditions (with-safe-test unit loop conditions tested))
          ((may-run-in-region? unit) (tested nil))
          (else (threaded loop)))))
