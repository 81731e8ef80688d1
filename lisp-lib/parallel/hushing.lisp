;;; Statements as they are when the flags of their hazards are off. A need is what keeps one branch from running: a list
;;; of lists of flags, those of the innermost IF first. Any one flag will do, if it holds throughout.

(defrecord hushed "The statements BODY do what others did if NEEDS are met. The flags of the procedures NAMES are then
off wherever BODY calls them."
  (body needs names))

(defrecord hushing "How to hush statements of UNIT, which are those of LOOP or else all. TESTABLE? is true of a flag
that may do. TOLERATED holds the ids of the statements whose hazards and jumps may stay. A branch under one of the
lists of flags KNOWN goes even if it has none."
  (unit loop testable? tolerated known))

(defun hush (unit loop tolerated)
  "The hushed body of LOOP, or of UNIT if that is nil, with no hazard or exit but in the statements TOLERATED; or nil."
  (let* ((body (if loop (loop-body loop) (unit-body unit)))
         (unfit (delay (unfit-names unit (if loop (list loop) body))))
         (hushing (make-hushing :unit unit :loop loop :tolerated (list->set (map statement-id tolerated))
                                :testable? (lambda (flag)
                                             (and (plain-flag? unit flag)
                                                  (or loop (map-operands (partial exported-operand unit) flag))
                                                  (not (intersection (mentioned-names (list flag)) (force unfit))))))))
    (parameterize ((*any-stop* (if loop (any-stop-fails? unit loop) *any-stop*)))
      (when-let (plain (hush-block hushing body nil))
        (hush-block (hushing-with hushing :known (map first (hushed-needs plain))) body nil)))))

(defun unfit-names (unit body)
  "The variables that the statements BODY plainly assign, or that are sizes. A size is seldom 0 all the time."
  (append (mentioned-names (map fourth (collect-nodes '(do) body)))
          (filter-map (match-lambda (`(assign ,_ (var ,name) ,_) name) (_ nil)) (collect-nodes '(assign) body))
          (filter (partial find-variable unit)
                  (mentioned-names (append (map loop-control (collect-nodes '(do) body))
                                           (map (lambda (entry) (symbol-ref entry :shape)) (unit-symbols unit)))))))

(defun joined-hushed (body parts)
  "BODY with what all the hushed PARTS need; nil if one of them is."
  (and (every identity parts)
       (make-hushed :body body :needs (unique (append-map hushed-needs parts))
                    :names (unique (append-map hushed-names parts)))))

(defun hush-block (hushing body outer)
  "The statements BODY hushed, or nil. OUTER is the need that would keep all of them from running."
  (let next ((pending body) (parts nil))
    (if pending
        (let* ((skipped (skipped-by hushing (first pending) (rest pending)))
               (part (if skipped
                         (hush-skipping hushing (first pending) skipped outer)
                         (hush-statement hushing (first pending) outer))))
          (and part (next (drop pending (1+ (length skipped))) (cons part parts))))
        (joined-hushed (append-map hushed-body (reverse parts)) (reverse parts)))))

(defun branch-flags (hushing branch truth)
  "The flags each of which gives the test of the IF BRANCH the value TRUTH."
  (let ((unit (hushing-unit hushing)))
    (and (not (conditional-statement? unit branch))
         (not (and (construct-name branch) (contains-node? '(exit) branch)))
         (remove (lambda (flag) (equal? (flag-value unit flag) '(nil)))
                 (ways-to (hushing-testable? hushing) truth (fourth branch))))))

(defun skipped-by (hushing statement later)
  "Those of the statements LATER that a flag makes STATEMENT jump over, as in `if (.not. debug) return`."
  (let ((unit (hushing-unit hushing)))
    (match statement
      (`(if ,_ ,_ ,_ (,(and jump `(,(or 'return 'cycle 'goto) . ,_))) nil)
       (and (not (falls-through? unit jump)) (not (leaves-loop? hushing jump)) (branch-flags hushing statement t)
            (if (entered-by-jump? unit later)
                (take-while (lambda (other) (not (contains-node? '(label) (list other)))) later)
                later)))
      (_ nil))))

(defun hush-skipping (hushing branch skipped outer)
  "The IF BRANCH and the statements SKIPPED, which it may jump over, hushed; or nil."
  (let ((need (cons (branch-flags hushing branch t) outer)))
    (if-let (kept (hush-block hushing skipped need))
        (joined-hushed (cons branch (hushed-body kept)) (list kept (hush-calls hushing branch outer)))
        (without-branch hushing branch (make-hushed :body (nth 4 branch)) need))))

(defun hush-statement (hushing statement outer)
  "STATEMENT hushed, or nil."
  (cond ((statement-is? statement 'if) (hush-if hushing statement outer))
        ((statement-is? statement 'where 'forall)
         (and (not (hazard-within (hushing-unit hushing) statement)) (make-hushed :body (list statement))))
        ((statement-blocks statement)
         (let ((blocks (map (lambda (body) (hush-block hushing body outer)) (statement-blocks statement))))
           (hushed-construct statement blocks (hush-calls hushing statement outer))))
        (else (joined-hushed (list statement) (list (hush-calls hushing statement outer))))))

(defun hushed-construct (construct blocks header)
  "CONSTRUCT hushed, given its hushed BLOCKS and HEADER; nil if one of them is."
  (and (every identity blocks)
       (joined-hushed (list (with-blocks construct (map hushed-body blocks))) (cons header blocks))))

(defun hush-if (hushing branch outer)
  "The IF BRANCH hushed, or nil. The innermost IF that has a flag loses its block."
  (let* ((bodies (statement-blocks branch))
         (needs (map (lambda (body truth)
                       (cons (and body (not (entered-by-jump? (hushing-unit hushing) body))
                                  (branch-flags hushing branch truth))
                             outer))
                     bodies '(nil t)))
         (blocks (map (partial hush-block hushing) bodies needs))
         (goes? (lambda (k)
                  (when-let (flags (first (nth k needs)))
                    (and (nth (- 1 k) blocks) (or (not (nth k blocks)) (member flags (hushing-known hushing))))))))
    (if-let (k (find goes? '(0 1)))
        (without-branch hushing branch (nth (- 1 k) blocks) (nth k needs))
        (hushed-construct branch blocks (hush-calls hushing branch outer)))))

(defun without-branch (hushing branch kept need)
  "The hushed block KEPT in place of the IF BRANCH, if NEED is met. A callee still evaluates its test."
  (let ((tested? (or (not (hushing-loop hushing)) (calls-procedure? (list (fourth branch))))))
    (joined-hushed (append (and tested? (list (statement-header branch))) (hushed-body kept))
                   (list (make-hushed :needs (list need)) kept (hush-calls hushing branch (rest need))))))

(defun leaves-loop? (hushing statement)
  "Whether STATEMENT itself may leave the loop of HUSHING."
  (when-let (loop (hushing-loop hushing))
    (any (lambda (target) (leaves? (hushing-unit hushing) target loop))
         (jump-targets (hushing-unit hushing) statement))))

(defun hush-calls (hushing statement outer)
  "What STATEMENT itself needs of its callees' flags, as a hushed with no body; nil if it keeps an order all the same."
  (let* ((unit (hushing-unit hushing))
         (tolerated? (set-member? (hushing-tolerated hushing) (statement-id statement)))
         (calls (and (any hazard-call-path (statement-hazards unit statement))
                     (filter (lambda (`(,name . ,_)) (has-flags? unit name)) (calls-in statement))))
         (quiet (map (partial callee-name (unit-program unit))
                     (append-map (lambda (`(,name . ,_)) (procedure-definitions unit name)) calls))))
    (and (or tolerated?
             (and (not (leaves-loop? hushing statement))
                  (every (lambda (hazard)
                           (or (member (first (hazard-call-path hazard)) quiet)
                               (if-let (loop (hushing-loop hushing))
                                   (aims-cursor? unit loop statement hazard)
                                   (own-business? unit hazard))))
                         (unchecked-hazards unit statement))))
         (make-hushed :names (map first calls)
                      :needs (map (lambda (need) (append need outer)) (append-map (partial call-needs unit) calls))))))

(defun has-flags? (unit name)
  "Whether a call of NAME in UNIT runs a procedure whose hazards are all behind flags."
  (let ((entry (find-symbol unit name)))
    (match (procedure-definitions unit name)
      (`(,index)
       (and (= (length (symbol-ref entry :targets)) 1) (not (string-contains? (str name) "%"))
            (not (symbol-has? entry 'indirect)) (not (symbol-has? entry 'maybe-intrinsic))
            (procedure-needs (unit-program unit) index)
            (not (member name (map second (collect-nodes '(function defined-operation) (unit-symbols unit)))))))
      (_ nil))))

(defun call-needs (unit `(,name . ,arguments))
  "What the call of NAME on ARGUMENTS needs, in the terms of UNIT. A need that a constant meets is left out."
  (let* ((index (first (procedure-definitions unit name)))
         (`(,types . ,needs) (procedure-needs (unit-program unit) index))
         (imported (partial imported-operand unit (call-bindings unit name index arguments) types)))
    (remove (partial any (partial any (lambda (flag) (equal? (flag-value unit flag) '(t)))))
            (with-own-names unit (map-flags (lambda (flag) (simplest-flag unit (map-operands imported flag))) needs)))))

(defun map-flags (f needs)
  "NEEDS with F applied to each flag, and without those for which it gives nil."
  (map (partial map (partial filter-map f)) needs))

(defun without-flags-of (unwanted? unit needs)
  "NEEDS without the flags that hold a variable of UNIT which is UNWANTED?."
  (map-flags (lambda (flag)
               (and (not (any unwanted? (filter-map (partial find-variable unit)
                                                    (filter symbol? (mentioned-names (list flag))))))
                    flag))
             needs))

(defun steady-needs (unit body needs)
  "NEEDS without the flags that are false, or that the statements BODY of UNIT may change."
  (let ((written (names-written-in unit body)))
    (without-flags-of (lambda (variable) (set-member? written (variable-name variable)))
                      unit (map-flags (lambda (flag) (and (not (equal? (flag-value unit flag) '(nil))) flag)) needs))))

(defun procedure-needs (program index)
  "(TYPES NEED...), if the unit INDEX of PROGRAM keeps its callers' loops serial, but not in a call that starts with
each NEED met. TYPES has the type of each dummy."
  (when-let (needs (and (ordering-hazards program index) (not (summary-opaque (procedure-summary program index)))
                        (not (getf (outline-of program index) :recursive)) (not (checker? program index))
                        (callee-fact program index '(needs) exported-needs)))
    (and (or (null? (ordering-hazards program (quiet-index index))) (checker? program (quiet-index index))) needs)))

(defun exported-needs (unit)
  "The `procedure-needs` of UNIT, as far as its own statements tell."
  (when-let* ((hushed (hushed-procedure unit)) (quiet (quiet-unit unit)))
    (let ((needs (map-flags (partial map-operands (partial exported-operand unit))
                            (steady-needs quiet (unit-body quiet) (unwritten-locals unit (hushed-needs hushed))))))
      (and (every flatten-once needs)
           (cons (map (lambda (dummy) (list dummy (symbol-type unit dummy))) (unit-ref unit :dummies)) needs)))))

(defun unwritten-locals (unit needs)
  "NEEDS without the flags that hold a local which UNIT may change. A call with its flags on may have done that."
  (let ((written (names-written-in unit (unit-body unit))))
    (without-flags-of (lambda (variable) (and (set-member? written (variable-name variable))
                                              (not (global-variable? variable)) (not (own-dummy? variable))))
                      unit needs)))

(defanalysis hushed-procedure (unit)
  "The body of the procedure UNIT hushed, or nil. It has one such form, whatever is asserted of its STOPs."
  (let ((hushed (lambda (any-stop?)
                  (parameterize ((*any-stop* any-stop?))
                    (hush unit nil (all-statements (flatten-once (unit-tails unit))))))))
    (and (not (flow-obstacle unit)) (or (hushed nil) (and *any-stop* (hushed t))))))

(defanswer quiet-unit (unit)
  "The procedure UNIT without the branches that its flags turn on."
  (let ((hushed (parameterize ((*any-stop* t)) (hushed-procedure unit))))
    (unit-with unit :body (hushed-body hushed) :quiet `((nil ,@(hushed-names hushed))))))
