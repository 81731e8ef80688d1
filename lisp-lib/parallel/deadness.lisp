;;; Whether the value that a loop leaves in a host, module, COMMON or saved variable is ever read. The search goes on
;;; from the loop to the end of its unit, and from there after each call of that unit.

(defun dead-global? (unit loop variable)
  "Whether VARIABLE is seen beyond UNIT, and nothing in the program reads what LOOP leaves in it."
  (and (not (unit-nest unit)) (followable? unit variable) (not (read-after-loop? unit loop variable))))

(defun followable? (unit variable)
  "Whether VARIABLE is seen beyond UNIT, but only by statements that are in sight and that name it."
  (and (type-bytes (variable-type variable)) (not (variable-whole variable))
       (or (variable-foreign variable) (not (block-local? variable)))
       (subset? (variable-attributes variable)
                '(implicit hosted captured saved initialized allocatable in-namelist protected))
       (match (variable-area variable)
         (`(local ,owner ,name)
          :when (in-family? unit variable)
          (if (or (global-variable? variable) (variable-has? variable 'captured))
              (when-let (`(,exposed) (sealed-family (unit-program unit) owner)) (not (member name exposed)))
              (and (variable-has? variable 'saved)
                   (when-let (`(,exposed) (names-let-out unit)) (not (member name exposed))))))
         (`(,(or 'common 'module 'local) . ,_) (closed-program? (unit-program unit)))
         (_ nil))))

(defun in-family? (unit variable)
  "Whether VARIABLE is a local of UNIT or of its host."
  (match (variable-area variable)
    (`(local ,owner ,_) (or (eq? owner (unit-key unit)) (eq? owner (unit-ref unit :host))))
    (_ nil)))

(defun sealed-family (program owner)
  "(NAMES) if the variables of the unit OWNER, but for NAMES, are out of the reach of all that PROGRAM does not show.
Such code can name none of them; it would have to be handed one, or a procedure that OWNER contains."
  (program-fact program `(sealed ,owner)
                (lambda ()
                  (let* ((having (lambda (key)
                                   (filter (lambda (index) (eq? (getf (outline-of program index) key) owner))
                                           (range (program-size program)))))
                         (contained (having :host))
                         (found (map (lambda (index) (callee-fact program index '(let-out) names-let-out))
                                     (append (having :key) contained))))
                    (and (not (any (lambda (index) (getf (outline-of program index) :escapes)) contained))
                         (every identity found)
                         (list (unique (append-map first found))))))))

(defanalysis names-let-out (unit)
  "(NAMES) for what UNIT hands to code that may keep its address, or may take from an unknown module; nil if its text is
not all known."
  (and (not (flow-obstacle unit)) (not (unit-has? unit 'varies-with-openmp)) (not (unit-has? unit 'has-entries))
       (not (contains-node? '(opaque) (unit-body unit)))
       (list (append (filter-map (lambda (variable)
                                   (and (eq? (car (variable-area variable)) 'unknown) (variable-label variable)))
                                 (unit-variables unit))
                     (append-map (partial handed-names unit) (running-statements (unit-body unit)))))))

(defun handed-names (unit statement)
  "The names of the variables that STATEMENT passes to procedures, if one of those is unknown or keeps state."
  (and (any (lambda (hazard) (member (hazard-kind hazard) '(call unknown-module state alias opaque)))
            (statement-hazards unit statement))
       (map (compose display-name designator-name)
            (filter designator?
                    (map argument-value
                         (append-map rest (append (calls-in statement)
                                                  (map rest (collect-nodes '(intrinsic)
                                                                           (statement-header statement))))))))))

(defanalysis read-after-loop? (unit loop variable)
  "Whether the program may read what LOOP of UNIT leaves in the `followable?` VARIABLE."
  (read-onwards? unit loop (list (loop-exit-node unit loop)) variable))

(defun read-onwards? (unit start nodes variable)
  "Whether the value that the statement START leaves in VARIABLE may be read, in UNIT from NODES on or after it."
  (or (flow-obstacle unit) (unit-has? unit 'varies-with-openmp)
      (case (fate-in-unit unit start nodes variable)
        ((read) t)
        ((returned) (read-after-return? unit variable))
        (else nil))))

(defun fate-in-unit (unit start nodes variable)
  "The `value-fate` of what START, or an earlier call if that is nil, has left in VARIABLE when control is at NODES."
  (value-fate unit nodes (variable-name variable) (partial reads-old-value? unit start variable)))

(defun reads-old-value? (unit start variable statement)
  "Whether STATEMENT itself may read what START has left in VARIABLE."
  (any (lambda (reference)
         (and (may-see? unit reference variable) (not (reads-afresh? unit start statement reference))
              (or (not (coarse-reference? reference))
                  (read-on-entry? (unit-program unit) (written-index (passing-index (reference-call reference)))
                                  variable))))
       (statement-references unit statement)))

(defun coarse-reference? (reference)
  "Whether REFERENCE is a callee's use of a global array or of a bundle, of which the callee itself can tell more."
  (let ((variable (reference-variable reference)) (call (reference-call reference)))
    (and call (passing-index call) (not (reference-designator reference))
         (or (variable-members variable) (and (variable-shape variable) (not (variable-has? variable 'pointer)))))))

(defun may-see? (unit reference variable)
  "Whether REFERENCE may read the `followable?` VARIABLE. Another unit may make a COMMON variable a target."
  (let ((used (reference-variable reference)))
    (and (not (write-reference? reference))
         (or (equal? (variable-identity used) (variable-identity variable))
             (and (eq? (car (variable-area variable)) 'common) (variable-has? used 'pointer))
             (and (not (and (in-family? unit variable) (member (car (variable-area used)) '(anything unknown))))
                  (may-alias? unit used variable))))))

(defun reads-afresh? (unit start statement reference)
  "Whether the read REFERENCE of STATEMENT sees only what its callee has stored, or an iteration of a loop that is not
around START."
  (let ((variable (reference-variable reference)))
    (and (member (car (variable-area variable)) '(common module local)) (not (variable-has? variable 'pointer))
         (not (reference-copy reference))
         (or (and (reference-call reference) (null? (reference-accesses unit statement reference)))
             (any (lambda (loop) (and (not (and start (inside? unit start loop)))
                                      (null? (exposed-reads unit loop variable))))
                  (counted-loops-around unit statement))))))

(defun read-on-entry? (program index variable)
  "Whether a call of the unit INDEX of PROGRAM may read what the global VARIABLE held before, given what its callers
tell of it."
  (or (getf (outline-of program index) :recursive)
      (program-fact program `(read-on-entry ,index ,(variable-identity variable))
                    (lambda ()
                      (let* ((unit (unit-as-read program index)) (own (adopt-variable unit variable)))
                        (and (or (flow-obstacle unit) (unit-has? unit 'varies-with-openmp)
                                 (used-by-declarations? unit own) (eq? (fate-in-unit unit nil '(entry) own) 'read))
                             t))))))

(defun read-after-return? (unit variable)
  "Whether what VARIABLE holds when UNIT returns may be read."
  (let ((outline (unit-outline unit)) (program (unit-program unit)) (index (unit-ref unit :index)))
    (cond ((eq? (unit-kind unit) 'program) nil)
          ((or (getf outline :recursive) (unit-has? unit 'recursive)) t)
          ((not (global-variable? variable))
           (if (variable-has? variable 'saved)
               (or (used-by-declarations? unit variable) (eq? (fate-in-unit unit nil '(entry) variable) 'read))
               (outlives-call? unit variable)))
          ((getf outline :escapes) t)
          (else (any (lambda (caller)
                       (callee-fact program caller `(read-after ,index ,(variable-identity variable))
                                    (lambda (unit) (read-after-calls? unit index (adopt-variable unit variable)))))
                     (getf outline :callers))))))

(defun read-after-calls? (unit callee variable)
  "Whether what a call in UNIT of the unit CALLEE leaves in VARIABLE may be read."
  (or (and (not (variable-foreign variable)) (not (followable? unit variable)))
      (any (lambda (statement)
             (or (mentions? (statement-header statement) (variable-name variable))
                 (reads-old-value? unit statement variable statement)
                 (read-onwards? unit statement (successors (flow-graph unit) (statement-id statement)) variable)))
           (filter (partial runs-unit? unit callee) (running-statements (unit-body unit))))))

(defun runs-unit? (unit callee statement)
  "Whether STATEMENT itself may call the unit CALLEE."
  (and (may-call? statement)
       (member callee (called-units unit (if (statement-is? statement 'where 'forall)
                                             statement
                                             (statement-header statement))))))
