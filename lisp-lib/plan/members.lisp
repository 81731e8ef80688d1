;;; Plans for a time loop around independent members. A strip of them goes through many steps while it is in the cache,
;;; on one thread and in vectors.

(define +batch-steps+ 256 "The steps of a batch. Output that a time loop makes in each step comes so many at once.")
(define +least-steps+ 4 "Fewer steps in a row do not repay copying a strip in and out.")
(define +longest-period+ 100000000 "New bounds do not overflow with a period up to this.")

(defun pause-of (unit loop)
  "The first periodic statement of the time LOOP that may look at its members or stop, or nil."
  (find (lambda (statement)
          (and (statement-period unit loop statement)
               (or (contains-node? '(call function do stop intrinsic-call) statement)
                   (any (lambda (name) (and (symbol-ref (find-symbol unit name) :shape)
                                            (set-member? (written-names unit loop) name)))
                        (mentioned-names statement)))))
        (loop-body loop)))

(defun steady-body (unit loop)
  "The statements of the time LOOP that are not periodic."
  (remove (partial statement-period unit loop) (loop-body loop)))

(defun member-elements (index written? body)
  "The lists of the elements in BODY of each array that is WRITTEN? and has INDEX in a subscript."
  (filter-map (lambda (`(,name . ,elements)) (and (written? name) (mentions? elements index) elements))
              (group-by second (unique (collect-nodes '(element) body)))))

(defun looks-like-members? (members written? body)
  "Whether BODY has arrays that are WRITTEN?, and names each by one subscript for an iteration of the loop MEMBERS."
  (when-let (arrays (member-elements (loop-index members) written?
                                   (as-one-member members (with-one-range members body))))
    (every (lambda (elements)
             (member-place (loop-index members)
                           (remove (lambda (element) (and (contains-node? '(range) element)
                                                          (not (mentions? element (loop-index members)))))
                                   elements)))
           arrays)))

(defun plain-loops (body)
  "The loops of BODY, outermost first, that lie in no other construct than a loop."
  (append-map (lambda (statement) (and (do-loop? statement) (cons statement (plain-loops (loop-body statement)))))
              body))

(defun find-members (unit loop)
  "The first long loop within the time LOOP whose iterations seem to keep to themselves, or nil."
  (let ((body (steady-body unit loop)) (written (written-names unit loop)))
    (find (lambda (inner)
            (and (eq? (loop-step inner) 1) (not (short-values unit inner))
                 (not (mentions? (loop-control inner) (loop-index loop)))
                 (looks-like-members? inner (partial set-member? written) body)
                 (invariant-in? unit loop (loop-control inner)) (long-enough? unit inner)))
          (plain-loops body))))

(defun steps-members? (callee)
  "Whether CALLEE has a long loop whose iterations name no neighbours."
  (and (short-and-plain? callee)
       (any (lambda (inner) (and (eq? (loop-step inner) 1) (not (short-values callee inner))
                                 (looks-like-members? inner (constantly t) (unit-body callee))))
            (plain-loops (unit-body callee)))))

(defun keeps-state? (unit loop members)
  "Whether each step of LOOP works on the same elements of its MEMBERS, or has the arithmetic for that not to matter."
  (or (not (any (lambda (element) (mentions? element (loop-index loop)))
                (filter (lambda (element) (mentions? element (loop-index members))) (loop-elements unit members))))
      (and (>= (written-arithmetic (loop-body members)) +least-stage-work+)
           (any (lambda (element) (not (mentions? element (loop-index loop))))
                (filter (lambda (element) (mentions? element (loop-index members))) (stored-elements members))))))

(defun others-meet-members? (unit members body)
  "Whether another long loop of BODY uses an array that the loop MEMBERS stores into."
  (let ((others (remove (partial holds-members? members) (with-one-range members body)))
        (stored (map second (filter (lambda (element) (mentions? element (loop-index members)))
                                    (stored-elements members)))))
    (any (lambda (other)
           (and (do-loop? other) (not (short-values unit other))
                (intersection stored (mentioned-names other))))
         others)))

(defun calls-members? (unit loop body)
  "Whether the statements BODY of the time LOOP call a procedure that `steps-members?`, on the same data in each step."
  (let ((calls (filter (lambda (statement) (and (not (do-loop? statement)) (calls-loops? unit statement))) body)))
    (and (not (mentions? (filter (partial contains-node? '(range)) (collect-nodes '(element) calls)) (loop-index loop)))
         (any (lambda (index) (callee-fact (unit-program unit) index '(steps-members) steps-members?))
              (append-map (partial called-units unit) calls)))))

(defun assigns-members? (unit loop body)
  "Whether the statements BODY of the time LOOP update long arrays as a whole, with no shift between their sections."
  (when-let (assignments (filter (partial long-array-statement? unit) body))
    (let ((sections (filter (partial contains-node? '(range)) (collect-nodes '(element) assignments))))
      (and (any (lambda (statement) (not (scalar-expression? unit (third statement)))) assignments)
           (not (mentions? sections (loop-index loop)))
           (null? (rest (without '(range nil nil nil) (unique (collect-nodes '(range) sections)))))
           (not (intersection '(cshift eoshift matmul transpose spread pack reshape) (called-intrinsics body)))
           (not (contains-node? '(point allocation) body))))))

(defanalysis may-step-members? (unit loop)
  "Whether LOOP is, at a glance, a time loop around independent members. They may be in a callee or in arrays."
  (let ((body (and (eq? (loop-step loop) 1) (steady-body unit loop))))
    (and (if-let (members (and (contains-node? '(do) body) (find-members unit loop)))
             (and (keeps-state? unit loop members) (not (contains-node? '(io stop) members))
                  (not (others-meet-members? unit members body))
                  (member (loop-nature unit members) '(parallel reduction)))
             (and (every (partial short-values unit) (outer-loops body))
                  (or (calls-members? unit loop body) (assigns-members? unit loop body))))
         (every (lambda (statement) (or (not (calls-loops? unit statement)) (only-plain-callees? unit statement))) body)
         (long-enough? unit loop +least-steps+) (not (early-exit unit loop)))))

(defanalysis left-to-members? (unit statement)
  "Whether STATEMENT is a time loop whose members will go through its steps by strips. Its sweeps are then not fused."
  (and (do-loop? statement) (phase-enabled? 'restructure) (may-step-members? unit statement)
       (when-let (proposal (with-nest-settings unit statement (lambda () (normal-proposal unit empty-set statement))))
         (assoc 'lift-members (unit-ref (proposal-nest proposal) :steps)))))

(defun open-to-members? (unit loop)
  "As `open-to-plans?`, for a time LOOP that may hold no loop of its own."
  (and *restructuring* (<= (length (statements-inside loop)) *largest-nest*) (not (closed? unit loop))
       (not (governed? unit loop)) (not (rewriting-obstacle unit loop)) (can-matter? unit loop)))

(defun member-plans (unit loop)
  "The plans that take the members of the time LOOP through its steps by strips, or else one by one."
  (and (phase-enabled? 'vectorize) (not *vector-loop*) (may-step-members? unit loop)
       (open-to-members? unit loop)
       (let* ((pause (pause-of unit loop))
              (period (and pause (first (statement-period unit loop pause))))
              (open (lambda (tests) (remove (partial proves? unit loop) tests)))
              (members (find-members unit loop))
              (ranges (and members (unique (append-map (partial range-conditions unit members)
                                                       (peer-loops members (steady-body unit loop))))))
              (needs (append ranges (and pause (open `((>= ,period 1) (<= ,period ,+longest-period+))))))
              (pays-if (open (map (lambda (steps) `(>= ,steps ,+least-steps+))
                                  (filter identity (list period (estimated-trips unit loop)))))))
         (and (safe-bounds? unit loop) (every (partial testable-trips? unit) (append-map rest ranges))
              (invariant-in? unit loop ranges) (not (placement-obstacle unit loop (append needs pays-if)))
              (conditions-can-hold? unit loop (append needs pays-if))
              (map (lambda (way) (make-plan :root loop :long (and members (list members)) :only-once? t :needs needs
                                            :pays-if pays-if :steps `((throughout through-steps ,way ,ranges))))
                   (cons 'in-strips (and (or (not members) (holds-long-loop? unit members)) '(one-by-one))))))))

(defun holds-long-loop? (unit loop)
  "Whether LOOP holds a loop that is not short, or a callee may."
  (or (calls-loops? unit loop) (any (lambda (inner) (not (short-values unit inner))) (rest (nest-loops loop)))))

(defun refuse-members (message)
  "Give up the plan in hand, with MESSAGE."
  (*on-refusal* (make-refusal :kind 'shape :message message)))

(defun header-only (loop)
  "LOOP without its body, which is all that a step needs to know of the members."
  (loop-with loop :body nil))

(defun through-steps (nest way ranges)
  "The isolated NEST with its members outside its time loop, and then as the function named WAY leaves them. The
conditions RANGES hold before it."
  (let* ((time (first (unit-loops nest)))
         (step (lambda (nest name . arguments) (run-step nest name (find-loop nest time) arguments)))
         (nest (if-let (pause (pause-of nest time)) (step nest 'split-periods pause) nest))
         (nest (fold (lambda (nest name) (tried nest name time))
                     nest '(write-out-calls propagate-sizes spell-small-arrays spell-small-arrays lower-arrays)))
         (members (header-only (or (find-members nest (find-loop nest time))
                                   (refuse-members "it has no independent members"))))
         (nest (step nest 'align-ranges members ranges))
         (nest (tried (tried nest 'unroll-short-loops time) 'tally-sums time members))
         (nest (fold (lambda (nest loop) (tried nest 'name-forcing loop))
                     nest (intersection (loop-body (find-loop nest time))
                                        (member-loops members (loop-body (find-loop nest time))))))
         (nest (if (every (partial holds-members? members) (loop-body (find-loop nest time)))
                   nest
                   (step nest 'batch-steps members (or *time-block* +batch-steps+))))
         (lifted (step nest 'lift-members members))
         (done ((library-value way) (tried lifted 'scalarize-arrays time) time members)))
    (when (holds-unsized? done) (refuse-members "a callee has an automatic array"))
    done))

(defun proved-members (nest members)
  "NEST with a proof that its loop MEMBERS is parallel."
  (let ((proved (with-proved nest (list (find-loop nest members)))))
    (if (has-proof? proved members) proved (refuse-members "its members cannot go on threads"))))

(defun one-by-one (nest time members)
  "NEST, whose loop MEMBERS is around its loop TIME. If those are rows of members, each row goes by strips."
  (let ((proved (proved-members nest members)))
    (unless (holds-long-loop? nest (find-loop nest time)) (refuse-members "its members have no long loop"))
    (or (when-let (cells (find-members proved (find-loop proved time)))
          (attempt (lambda ()
                     (in-strips (run-step proved 'lift-members (find-loop proved time) (list (header-only cells)))
                                time cells))))
        (if (any (lambda (inner) (and (innermost? inner) (simd-sharings proved inner)))
                 (rest (nest-loops (find-loop proved time))))
            proved
            (refuse-members "its members have no vector loop")))))

(defun in-strips (nest time members)
  "NEST, whose loop MEMBERS is around its loop TIME, with strips of members innermost."
  (let ((done (strips-sunk (proved-members nest members) members)))
    (when (any (lambda (loop) (or (not (innermost? loop)) (vector-obstacle? done loop)))
               (lane-loops members (find-loop done time)))
      (refuse-members "its strips cannot run in vectors"))
    done))

(defun member-step-text (step)
  "The `step-text` of a STEP of these plans."
  (match step
    (`(batch-steps ,index ,_ ,size) (format "~a in batches of ~a" index size))
    (`(split-periods ,index ,_) (format "~a by periods" index))
    (`(lift-members ,index ,members) (format "~a outside ~a" (display-name (loop-index members)) index))
    (`(hold-members . ,_) "their state copied")
    (`(keep-steady-parts . ,_) "coefficients worked out once")
    (_ nil)))
