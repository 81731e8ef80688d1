;;; Neighbouring statements that run over one shape, and the loops that their passes are fused into.

(defrecord array-run "The LOWERINGS of consecutive statements, whose STEPS all run over EXTENTS if the CONDITIONS hold
and the allocatables NEEDED are allocated. They store into the places WRITTEN, and SHAPED has (ARRAY EXTENTS) for each
array that they may allocate. The arrays named UNSTORED are computed where they are read."
  (lowerings extents steps conditions needed frame written shaped unstored))

(defrecord fusion "PASSES as one loop, with the steps that go BEFORE and AFTER it." (before passes after))

(define +longest-run+ 16 "No more statements than this share one test, so that the text stays readable.")

(defun covered-statements (run)
  "The statements that RUN stands for."
  (map lowering-statement (array-run-lowerings run)))

(defun unstored-sources (run)
  "The statements of RUN whose values are computed where they are read."
  (take (covered-statements run) (length (array-run-unstored run))))

(defun run-has? (run trait)
  "Whether a lowering of RUN has TRAIT."
  (any (lambda (lowering) (lowering-has? lowering trait)) (array-run-lowerings run)))

(defun block-runs (unit body)
  "The runs of the list of statements BODY."
  (let next ((body body) (found nil))
    (if-let (run (and body (or (substituting-run unit (take body +longest-run+)) (plain-run unit body))))
        (next (drop body (length (array-run-lowerings run))) (cons run found))
        (if body (next (rest body) found) (reverse found)))))

(defun plain-run (unit body)
  "The longest run with which the statements BODY start, or nil."
  (when-let* ((lowering (lowering-at unit (first body))) (run (run-alone unit lowering)))
    (longest-run unit (lambda (statement) (or (lowering-at unit statement) (scalar-lowering unit statement)))
                 run run (rest body))))

(defun run-alone (unit lowering)
  "The run of LOWERING alone, or nil if its passes plainly differ in shape."
  (extended-run unit (make-array-run :extents (lowering-extents lowering)) lowering))

(defun lowering-at (unit statement)
  "The lowering of STATEMENT, if it has one. A plain assignment to a scalar is its own only step."
  (cond ((do-loop? statement) (unrolled-lowering unit statement))
        ((not (statement-is? statement 'assign 'where 'forall 'if 'call)) nil)
        ((lowered-before? unit statement) nil)
        ((array-statement? unit statement)
         (let ((lowering (statement-lowering unit statement))) (and (lowering? lowering) lowering)))
        (else nil)))

(defun whole-copied? (unit expression)
  "Whether EXPRESSION is a variable or a component with no subscripts of its own, or the section that is all of an
allocatable or of the result of UNIT."
  (match expression
    (`(element ,name . ,subscripts)
     (and (equal? (unique subscripts) '((range nil nil nil)))
          (or (eq? name (unit-ref unit :result)) (symbol-has? (find-symbol unit name) 'allocatable))))
    (_ (matches? expression (or `(var ,_) `(component ,_ ,_))))))

(defun lowered-before? (unit statement)
  "Whether STATEMENT lies under a note, which says that telaio has dealt with it, or may be one of the copies of whole
arrays that it writes around a parallel region."
  (or (closed? unit statement)
      (member (statement-id statement) (first-fills unit))
      (and (statement-is? statement 'assign) (has-directives? unit)
           (every (partial whole-copied? unit) (cddr statement))
           (not (scalar-expression? unit (fourth statement))))
      (and (not (fills-scratch? unit statement))
           (any (lambda (around) (member 'rewritten (map note-word (remarks-above unit around))))
                (cons statement (statement-ancestors unit statement))))))

(defanalysis first-fills (unit)
  "The ids of the statements that give first values to the arrays that telaio has allocated under a note."
  (let ((ids nil) (allocated nil))
    (dolist (statement (unit-statements unit))
      (let ((allocates (statement-is? statement 'allocation)))
        (when (and allocated (not allocates)) (push! (statement-id statement) ids))
        (set! allocated (and allocates (or allocated (any closing-note? (remarks-above unit statement)))))))
    ids))

(defun fills-scratch? (unit statement)
  "Whether STATEMENT stores an operand in a `scratch-array!`, and may itself become loops."
  (match statement
    (`(assign ,_ (element ,name . ,subscripts) ,_)
     (and (symbol-has? (find-symbol unit name) 'new) (equal? (unique subscripts) '((range nil nil nil)))))
    (_ nil)))

(defanalysis has-directives? (unit)
  "Whether the source of UNIT has a directive."
  (contains-node? '(directive) (unit-body unit)))

(defun scalar-lowering (unit statement)
  "STATEMENT as its own only step, if it is a plain assignment to a scalar."
  (match statement
    (`(assign ,_ (var ,name) ,value)
     (and (when-let (variable (find-variable unit name))
            (and (plain-scalar? variable) (not (deferred-shape? variable))))
          (not (calls-procedure? value)) (not (array-statement? unit statement))
          (not (lowering-obstacle unit statement))
          (make-lowering :statement statement :steps (copy-statements (list statement)))))
    (_ nil)))

(defun longest-run (unit lowering-of best run later)
  "The run BEST, or a longer one. RUN is BEST with the scalar assignments that lie before the statements LATER, whose
lowerings LOWERING-OF gives."
  (if-let (longer (and later (< (length (array-run-lowerings run)) +longest-run+) (not (run-has? run 'alone))
                       (not (lowering-test (last (array-run-lowerings run))))
                       (when-let (lowering (lowering-of (first later)))
                         (and (can-follow? unit run lowering) (extended-run unit run lowering)))))
      (longest-run unit lowering-of (if (lowering-extents (last (array-run-lowerings longer))) longer best) longer
                   (rest later))
      best))

(defun can-follow? (unit run lowering)
  "Whether LOWERING seems to have the shape of RUN, and the test before RUN can speak for it too."
  (and (not (lowering-has? lowering 'alone))
       (or (null? (lowering-extents lowering))
           (likely-conform? unit (lowering-extents lowering) (array-run-extents run)))
       (not (places-meet? unit (array-run-written run) (value-places unit (lowering-frame lowering))))
       (not (places-meet? unit (written-places unit lowering) (value-places unit (array-run-frame run))))))

(defun written-places (unit lowering)
  "The places that LOWERING stores into."
  (append-map (lambda (step) (second (step-places unit step))) (lowering-steps lowering)))

(defun extended-run (unit run lowering)
  "RUN with LOWERING after it, or nil if the conditions for that cannot be tested before RUN or are plainly false."
  (let* ((target (lowering-target lowering))
         (allocates? (and target (can-allocate? unit run lowering)))
         (extents (array-run-extents run))
         (equal-to (lambda (these those) (map (lambda (own other) `(== ,other ,own)) these those)))
         (new-extents (third (find (lambda (step) (matches? step `(reallocate . ,_))) (lowering-steps lowering))))
         (passes (filter pass? (lowering-steps lowering)))
         (shaped (map first (array-run-shaped run)))
         (conditions
          (substitute (append-map (lambda (`(,array ,own)) (zip (array-sizes array own) own)) (array-run-shaped run))
                      (append (lowering-conditions lowering)
                              (append-map (compose (partial equal-to extents) pass-extents) passes)
                              (cond (allocates? (map (lambda (extent) `(>= ,extent 0))
                                                     (remove bound-inquiry? new-extents)))
                                    (target (equal-to (if passes extents new-extents) (array-sizes target new-extents)))
                                    (else nil)))))
         (needed (difference (append (lowering-needed lowering) (and target (not allocates?) (list target))) shaped)))
    (and (every (lambda (pass) (= (length (pass-extents pass)) (length extents))) passes)
         (not (any (lambda (array)
                     (places-meet? unit (designator-places unit array)
                                   (append-map touch-places
                                               (append-map (partial expression-touches unit)
                                                           (append conditions needed)))))
                   shaped))
         (not (member 'false (map (partial plain-truth unit) conditions)))
         (array-run-with
          run :lowerings (append (array-run-lowerings run) (list lowering))
          :steps (append (array-run-steps run)
                         (remove (lambda (step) (and (matches? step `(reallocate . ,_)) (not allocates?)))
                                 (lowering-steps lowering)))
          :conditions (union (array-run-conditions run) (remove (partial plain-truth unit) (unique conditions)))
          :needed (union (array-run-needed run) (unique needed))
          :frame (append (array-run-frame run) (lowering-frame lowering) (append-map subscripts-of needed))
          :written (append (array-run-written run) (written-places unit lowering))
          :shaped (append (and allocates? `((,target ,(if passes extents new-extents)))) (array-run-shaped run))))))

(defun array-sizes (array extents)
  "The inquiries for the extents of ARRAY, which has as many as EXTENTS."
  (map (partial bound-inquiry 'size array) (range 1 (1+ (length extents)))))

(defun plain-truth (unit `(,relation ,left ,right))
  "`true` or `false` for the comparison of LEFT and RIGHT if their difference is constant, and else nil."
  (when-let (gap (constant-value unit (minus left right)))
    (if (case relation ((==) (zero? gap)) ((>) (positive? gap)) (else (>= gap 0))) 'true 'false)))

(define *keeps-shapes* nil "Whether runs leave to their statements the allocation of what is `usually-allocated?`.")

(defun usually-allocated? (unit target)
  "Whether the allocatable TARGET has an ALLOCATE of its own, or stays as the assignments to it leave it."
  (match target
    (`(var ,name)
     (let ((variable (find-variable unit name)) (reshaping (table-ref (reshaping-statements unit) name)))
       (or (any (lambda (statement) (matches? statement `(allocation ,_ allocate . ,_))) reshaping)
           (and (or (eq? (unit-kind unit) 'program) (outlives-call? unit variable))
                (not (eq? name (unit-ref unit :result))) (not (variable-has? (whole-variable variable) 'intent-out))
                (every (lambda (statement) (statement-is? statement 'assign)) reshaping)))))
    (_ nil)))

(defun can-allocate? (unit run lowering)
  "Whether statements after RUN are to allocate the target of LOWERING where the assignment would. Otherwise the loops
are used only if it has its shape already. The lower bounds must be 1, and nothing may still need the old array."
  (let* ((statement (lowering-statement lowering))
         (target (lowering-target lowering))
         (value (fourth statement)))
    (and (not (do-loop? statement)) (not (and *keeps-shapes* (usually-allocated? unit target)))
         (not (matches? target `(var ,(? (partial exists-before? unit statement)))))
         (if-let (source (bounds-source unit value)) (always-from-one? unit source) t)
         (not (places-meet? unit (designator-places unit target)
                            (append-map touch-places
                                        (append-map (partial expression-touches unit)
                                                    (append (list value) (array-run-extents run) (array-run-frame run)
                                                            (array-run-conditions run) (array-run-needed run)
                                                            (map fourth (unstored-sources run)))))))
         (not (assoc target (array-run-shaped run))))))

(defanalysis run-fusions (unit steps extents)
  "The STEPS over EXTENTS as fusions. A pass joins the loop before it if it can, and a statement moves above that loop."
  (reverse (fold (lambda (`(,open . ,closed) step)
                   (if-let (longer (fusion-with-step unit extents open step))
                       (cons longer closed)
                       (list* (make-fusion :passes (list step)) open closed)))
                 (list (make-fusion)) steps)))

(defun fusion-with-step (unit extents fusion step)
  "FUSION with STEP, which is next; nil if that is a pass that needs a loop of its own."
  (let* ((passes (fusion-passes fusion))
         (commutes? (lambda (steps) (every (partial steps-commute? unit step) steps))))
    (cond ((pass? step) (and (commutes? (fusion-after fusion)) (can-fuse? unit extents passes step)
                             (fusion-with fusion :passes (append passes (list step)))))
          ((commutes? (append passes (fusion-after fusion)))
           (fusion-with fusion :before (append (fusion-before fusion) (list step))))
          (else (fusion-with fusion :after (append (fusion-after fusion) (list step)))))))

(defun passes-touches (unit passes)
  "The touches of PASSES as one loop, in order."
  (if (any pass-early (rest passes))
      (code-touches unit (passes-code passes))
      (append-map (partial step-touches unit) passes)))

(defun can-fuse? (unit extents passes pass)
  "Whether PASS can run in the loop of PASSES with no buffer that they would not need apart. With `*strict-fp*` it
cannot, since a compiler may then fuse a product of one statement with a sum of the next."
  (or (null? passes)
      (let ((buffers (lambda (some) (stores-to-buffer unit extents (passes-touches unit some))))
            (temporaries (lambda (mode some) (filter pair? (places-of mode (passes-touches unit some))))))
        (and (not *strict-fp*)
             (not (intersection (temporaries 'write passes)
                                (difference (temporaries 'read (list pass)) (temporaries 'write (list pass)))))
             (let ((together (buffers (append passes (list pass)))))
               (and (not (eq? together 'conflict))
                    (or (pass-early pass) (subset? together (append (buffers passes) (buffers (list pass)))))))))))

(defun contracted-stores (unit run fusion)
  "The designators that FUSION of RUN stores into only to read them in the same iteration, so that a scalar will do."
  (let ((touches (passes-touches unit (fusion-passes fusion)))
        (elsewhere (append-map (partial step-touches unit)
                               (remove (lambda (step) (or (matches? step `(reallocate . ,_))
                                                          (any (partial eq? step) (fusion-passes fusion))))
                                       (array-run-steps run)))))
    (filter-map (lambda (store)
                  (let* ((target (touch-designator store))
                         (own (filter (lambda (touch) (and (not (eq? (touch-mode touch) 'shape))
                                                           (places-meet? unit (touch-places store)
                                                                         (touch-places touch))))
                                      touches)))
                    (and (eq? (car target) 'element) (private-array? unit `(var ,(second target)))
                         (stores-number? unit store) (eq? (first own) store) (not (touch-guarded store)) (rest own)
                         (every (lambda (touch) (equal? (touch-designator touch) target)) own)
                         (not (run-has? run 'alone))
                         (not (places-meet? unit (touch-places store) (places-of 'read elsewhere)))
                         (can-go-unstored? unit run (second target)) (not (may-read-earlier-run? unit run target))
                         target)))
                (first-stores touches))))

(defun may-read-earlier-run? (unit run `(element ,name . ,_))
  "Whether the statements of RUN as they were, which run when its test fails, may read elements of the array NAME that
only an earlier run has assigned."
  (let ((sections (unique (filter (lambda (node) (eq? (second node) name))
                                  (collect-nodes '(var element) (map own-part (covered-statements run)))))))
    (and (array-run-conditions run) (rest sections) (not (same-sections-each-time? unit run sections)))))

(defun same-sections-each-time? (unit run sections)
  "Whether the designators SECTIONS name the same elements whenever RUN runs."
  (let ((loop (first (enclosing-loops unit (first (covered-statements run))))))
    (and (not (any jump-labels (unit-statements unit)))
         (or (not loop) (invariant-in? unit loop (append-map subscripts-of sections))))))

(defun conditional-stores (unit run fusion)
  "The designators that FUSION of RUN stores into under a mask or term by term, and that a scalar can stand for within
an iteration."
  (let ((touches (passes-touches unit (fusion-passes fusion))))
    (filter-map (lambda (store)
                  (let ((target (touch-designator store)))
                    (and (any (lambda (touch) (and (or (touch-guarded touch) (run-has? run 'unrolled))
                                                   (equal? (touch-designator touch) target)))
                              touches)
                         (or (run-has? run 'unrolled) (not (run-has? run 'alone))) (stores-number? unit store)
                         (not (rivals unit (array-run-extents run) store
                                      (append (filter (lambda (touch) (eq? (touch-mode touch) 'write)) touches)
                                              (drop-while (complement (partial eq? store)) touches))))
                         (can-always-store? unit touches target)
                         target)))
                (first-stores touches))))

(defun can-go-unstored? (unit run name)
  "Whether RUN need not store into the `private-array?` NAME."
  (and (unread-after? unit run (find-variable unit name)) (not (may-hide-type? unit name))))

(defun may-hide-type? (unit name)
  "Whether the local array NAME may hide a type or a generic name of UNIT's host. If only inquiries were left to
mention the array, gfortran would take it for that."
  (let ((program (unit-program unit)))
    (and (unit-ref unit :host) (not (deferred-symbol? (find-symbol unit name)))
         (any (lambda (index)
                (let ((host (program-lean-unit program index)))
                  (and (name-declared? host (display-name name)) (not (find-variable host (display-name name))))))
              (host-indices program (unit-ref unit :host))))))

(defun host-indices (program key)
  "The indices of the procedures or the modules of PROGRAM that have KEY."
  (or (program-definitions program key)
      (program-fact program `(modules-named ,key)
                    (lambda () (filter (lambda (index) (eq? (getf (outline-of program index) :key) key))
                                       (program-fact program 'module-indices (partial module-indices program)))))))

(defun unread-after? (unit run variable)
  "Whether no statement outside RUN can read what RUN leaves in VARIABLE, which is a `private-array?`."
  (let* ((final (last (covered-statements run)))
         (live ((if (statement-is? final 'if) fact-before fact-after) (live-variables unit) (statement-id final))))
    (and (not (outlives-call? unit
                              (variable-with variable :attributes (without 'saved (variable-attributes variable)))))
         (not (when-let (nest (unit-nest unit)) (set-member? (nest-live-out nest) (variable-name variable))))
         (or (not (set-member? live (variable-name variable)))
             (every (lambda (use) (or (write-use? use) (reads-only-in? run (variable-name variable) (first use))))
                    (variable-uses unit nil variable))))))

(defun reads-only-in? (run name statement)
  "Whether STATEMENT, which uses the array NAME, is wholly within RUN or does no more than to allocate or free it."
  (match statement
    (`(allocation ,_ ,_ nil . ,objects) (not (mentions? (map cddr objects) name)))
    (`(if . ,_) nil)
    (_ (any (partial same-statement? statement) (covered-statements run)))))
