;;; Atomic updates in the procedures that a loop calls. They are written before any loop is threaded, and a loop that
;;; relies on them is threaded only if its unit has been told that they are there.

(defun may-turn-atomic? (program adder)
  "Whether the updates of ADDER, which is (INDEX DUMMY), can be made atomic at no great cost to any caller in PROGRAM."
  (and (phase-enabled? 'atomic-callees) (program-complete? program)
       (hidden-by-callers? program (first adder) (updates-per-call program adder) nil)))

(defun hidden-by-callers? (program index updates repeated?)
  "Whether each call of the unit INDEX of PROGRAM, which makes UPDATES atomic updates, runs once or in a loop with the
work to hide them. REPEATED? says that they come from a loop which lacks that work."
  (let ((outline (outline-of program index)))
    (cond ((eq? (getf outline :kind) 'program) (not repeated?))
          ((getf outline :recursive) nil)
          (else (program-fact program `(hidden-by-callers ,index ,updates ,repeated?)
                              (lambda ()
                                (every (lambda (caller)
                                         (hidden-by-caller? (unit-as-read program caller) index updates repeated?))
                                       (getf outline :callers))))))))

(defun hidden-by-caller? (unit index updates repeated?)
  "As `hidden-by-callers?`, for the calls in UNIT."
  (every (lambda (statement)
           (let ((loop (last (filter any-loop? (statement-ancestors unit statement))))
                 (total (work-product (list updates (likely-runs unit nil statement)))))
             (or (and loop (>= (usual-work (statement-work unit loop)) (* +atomic-repaid+ total)))
                 (hidden-by-callers? (unit-program unit) (unit-ref unit :index) total
                                     (or repeated? (and loop t) (not (set-empty? (backward-labels unit))))))))
         (filter (lambda (statement) (member index (called-units unit (statement-header statement))))
                 (filter may-call? (unit-statements unit)))))

(defun threading-adders (unit threading)
  "The `adders` whose updates THREADING, which is for a loop of UNIT, takes to be atomic."
  (append-map (partial adders unit (threading-loop threading)) (updated-by 'update (threading-sharings threading))))

(defun adders-told? (unit loop)
  "Whether the callees of LOOP have the atomic updates that its threading relies on."
  (let ((threading (and (passed-sums unit loop) (loop-threading unit loop))))
    (or (not threading) (subset? (threading-adders unit threading) (unit-ref unit :adders)))))

(defun takes-sums? (program index)
  "Whether the unit INDEX of PROGRAM only accumulates into one of its array dummies."
  (any (lambda (mod-ref)
         (and (mod-ref-dummy mod-ref) (mod-ref-reduction mod-ref) (variable-shape (mod-ref-variable mod-ref))))
       (summary-mod-refs (procedure-summary program index))))

(defun wanted-adders (program index)
  "The `threading-adders` of the loops that the unit INDEX of PROGRAM is likely to thread."
  (when-let* ((outline (outline-of program index))
              (unit (and (positive? (getf outline :loops)) (any (partial takes-sums? program) (getf outline :callees))
                         (viewed (program-current-unit program index)))))
    (parameterize ((*work-plan* (per-thread-field unit per-thread-data-plan)))
      (let next ((loops (outer-loops (unit-body unit))))
        (append-map (lambda (loop)
                      (let ((`(,changed ,version) (as-unblocked unit loop)))
                        (if-let (threading (and (do-loop? loop) (passed-sums unit loop) (not (kept-off-threads? unit))
                                                (would-thread-calls? unit loop) (loop-threading changed version)))
                            (threading-adders changed threading)
                            (next (inner-loops loop)))))
                    (and (not (flow-obstacle unit)) loops))))))

(defun with-atomic-dummies (unit names)
  "The procedure UNIT with its own updates of the dummies NAMES made atomic, or nil if they cannot be."
  (and (every (partial can-add-atomically? unit) names)
       (with-atomic-statements unit (map (partial find-variable unit) names))))

(defphase atomic-callees (program)
  "Make atomic the updates in procedures by which a threaded loop scatters into a large array."
  (when-let* ((whole? (and (phase-enabled? 'thread) (program-complete? program) (not *chosen-units*)))
              (wanted (filter rest (map (lambda (index) (cons index (wanted-adders program index)))
                                        (own-units program))))
              (changed (map (lambda (`(,index . ,own))
                              (with-atomic-dummies (program-current-unit program index) (map second own)))
                            (group-by first (unique (append-map rest wanted)))))
              (all? (every identity changed)))
    (dolist (unit changed)
      (program-store-unit! (with-changed-callees unit (map (lambda (adder) (unit-ref adder :index)) changed))))
    (dolist (`(,index . ,adders) wanted)
      (program-store-unit! (unit-with (program-current-unit program index) :adders adders)))))
