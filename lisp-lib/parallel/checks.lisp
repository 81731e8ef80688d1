;;; Failing branches in the procedures that a loop calls. A checker is a procedure whose only hazards are such branches.
;;; It lets one thread at a time into them once a caller has announced that it may run it on threads.

(defun unit-tails (unit)
  "The `branch-tails` of all of UNIT."
  (let ((any-stop? (or *any-stop* (and (any stop-assertion? (unit-assertions unit)) t))))
    (append-map (lambda (statement) (branch-tails unit statement any-stop?)) (unit-statements unit))))

(defun ordering-hazards (program index)
  "The hazards of the unit INDEX of PROGRAM that keep its callers' loops off threads."
  (filter keeps-order? (summary-hazards (procedure-summary program index))))

(defun may-stop? (program index)
  "Whether the unit INDEX of PROGRAM has a hazard that may end the run."
  (intersection '(stop state) (map hazard-kind (ordering-hazards program index))))

(defun checker? (program index)
  "Whether the unit INDEX of PROGRAM has hazards, all of them in failing branches that can take a directive."
  (let ((kinds (map hazard-kind (ordering-hazards program index)))
        (outline (outline-of program index)))
    (and (intersection kinds '(stop state)) (subset? kinds '(io stop state))
         (not (getf outline :library)) (not (getf outline :recursive))
         (callee-fact program index '(checker) only-checks?))))

(defun only-checks? (unit)
  "Whether the procedure UNIT is a `checker?`, as far as its own statements tell."
  (and (not (or (unit-has? unit 'pure) (unit-has? unit 'elemental) (flow-obstacle unit)))
       (not (contains-node? '(boundary) (unit-body unit)))
       (null? (effects-hazards (declaration-effects unit)))
       (every (lambda (statement) (every (partial own-business? unit) (unchecked-hazards unit statement)))
              (outside-tails (unit-body unit) (unit-tails unit)))))

(defun called-variants (unit statement)
  "The units that STATEMENT itself calls, with the `quiet-index` of each that it calls only with its flags off."
  (let* ((quiet (quiet-names unit statement))
         (`(,hushed ,loud) (partition (lambda (name) (member name quiet)) (and quiet (map first (calls-in statement)))))
         (definitions (partial append-map (partial procedure-definitions unit))))
    (append-map (lambda (index)
                  (cond ((not (member index (definitions hushed))) (list index))
                        ((member index (definitions loud)) (list index (quiet-index index)))
                        (else (list (quiet-index index)))))
                (called-units unit (statement-header statement)))))

(defun statement-checkers (unit statement)
  "The checkers that STATEMENT itself calls, but for any that has the name of another of its callees."
  (and (any hazard-call-path (statement-hazards unit statement))
       (let* ((program (unit-program unit))
              (`(,checkers ,others) (parameterize ((*any-stop* (any-stop-fails? unit statement)))
                                      (partition (partial checker? program) (called-variants unit statement))))
              (taken (map (partial callee-name program) others)))
         (remove (lambda (index) (member (callee-name program index) taken)) checkers))))

(defun callee-name (program index)
  "The name of the unit INDEX of PROGRAM in a call path."
  (summary-name (procedure-summary program index)))

(defun unchecked-hazards (unit statement)
  "The hazards of STATEMENT itself that keep it off threads, but for those of the checkers that it calls."
  (let ((names (map (partial callee-name (unit-program unit)) (statement-checkers unit statement))))
    (remove (lambda (hazard) (member (first (hazard-call-path hazard)) names))
            (filter keeps-order? (statement-hazards unit statement)))))

(defanalysis called-checkers (unit loop)
  "The checkers that the statements of LOOP call."
  (and (hazard-within unit loop)
       (unique (append-map (partial statement-checkers unit) (running-statements (list loop))))))

(defhook as-unblocked (unit loop)
  "(UNIT LOOP) as the phase `unblock` could make them.")

(defun announced-checkers (program index)
  "The checkers that the unit INDEX of PROGRAM may call from a loop that it threads."
  (parameterize ((*any-stop* nil))
    (program-fact program `(announced-checkers ,index) (lambda () (threaded-checkers (planned-unit program index))))))

(defun threaded-checkers (unit)
  "The `announced-checkers` of UNIT."
  (and (not (getf (unit-outline unit) :library))
       (unique (append-map (lambda (loop)
                             (let ((checkers (and (hazard-within unit loop) (may-call-within? loop)
                                                  (apply called-checkers (as-unblocked unit loop)))))
                               (and checkers (would-thread-calls? unit loop) checkers)))
                           (unit-loops unit)))))

(defun checkers-told? (unit loop)
  "Whether the checkers that LOOP calls know that they may run on threads."
  (let ((checkers (called-checkers unit loop)))
    (or (null? checkers) (subset? checkers (announced-checkers (unit-program unit) (unit-ref unit :index))))))

(defun checks-on-threads? (program index)
  "Whether the unit INDEX of PROGRAM is a checker, at least with its flags off, that a loop which telaio threads may
reach."
  (and (may-stop? program index)
       (program-fact program `(checks-on-threads ,index)
                     (lambda ()
                       (let ((callers (getf (outline-of program index) :callers)))
                         (and (or (checker? program index)
                                  (and (procedure-needs program index) (checker? program (quiet-index index))))
                              (any (lambda (caller) (or (member index (map written-index
                                                                           (announced-checkers program caller)))
                                                        (checks-on-threads? program caller)))
                                   callers)
                              t))))))

(defun under-stop-assertion? (program index)
  "Whether the unit INDEX of PROGRAM, or a caller, direct or not, has the assertion `stop_is_failure`."
  (let ((group (getf (outline-of program index) :component)))
    (program-fact program `(under-stop-assertion ,(first group))
                  (lambda ()
                    (any (lambda (member)
                           (let ((unit (program-lean-unit program member)))
                             (or (any stop-assertion?
                                      (collect-nodes '(assertion)
                                                     (list (unit-ref unit :declarations) (unit-body unit))))
                                 (any (partial under-stop-assertion? program)
                                      (difference (getf (outline-of program member) :callers) group)))))
                         group)))))

(defun tails-on-threads (unit)
  "The failing tails of UNIT that the threads of a caller's loop may reach."
  (let ((program (unit-program unit)) (index (unit-ref unit :index)))
    (and (getf (unit-outline unit) :callers) (not (unit-ref unit :isolated))
         (contains-node? '(if select) (unit-body unit)) (contains-node? '(stop call intrinsic-call) (unit-body unit))
         (may-stop? program index)
         (parameterize ((*any-stop* (under-stop-assertion? program index)))
           (and (checks-on-threads? program index)
                (remove (lambda (tail) (governed? unit (first tail))) (unit-tails unit)))))))
