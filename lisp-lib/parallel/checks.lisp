;;; Failing branches in the procedures that a loop calls. A checker is a procedure whose only hazards are such branches.
;;; It lets one thread at a time into them once a caller has announced that it may run it on threads.

(defun unit-tails (unit)
  "The `branch-tails` of all of UNIT."
  (append-map (lambda (statement) (branch-tails unit statement nil)) (unit-statements unit)))

(defun checker? (program index)
  "Whether the unit INDEX of PROGRAM has hazards, all of them in failing branches that can take a directive."
  (let ((kinds (map hazard-kind (summary-hazards (procedure-summary program index))))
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

(defun statement-checkers (unit statement)
  "The checkers that STATEMENT itself calls, but for any that has the name of another of its callees."
  (and (any hazard-call-path (statement-hazards unit statement))
       (let* ((program (unit-program unit))
              (`(,checkers ,others) (partition (partial checker? program)
                                               (called-units unit (statement-header statement))))
              (taken (map (partial callee-name program) others)))
         (remove (lambda (index) (member (callee-name program index) taken)) checkers))))

(defun callee-name (program index)
  "The name of the unit INDEX of PROGRAM in a call path."
  (summary-name (procedure-summary program index)))

(defun unchecked-hazards (unit statement)
  "The hazards of STATEMENT itself, but for those of the checkers that it calls."
  (let ((names (map (partial callee-name (unit-program unit)) (statement-checkers unit statement))))
    (remove (lambda (hazard) (member (first (hazard-call-path hazard)) names)) (statement-hazards unit statement))))

(defanalysis called-checkers (unit loop)
  "The checkers that the statements of LOOP call."
  (and (hazard-within unit loop)
       (unique (append-map (partial statement-checkers unit) (running-statements (list loop))))))

(defun announced-checkers (program index)
  "The checkers that the unit INDEX of PROGRAM may call from a loop that it threads."
  (program-fact program `(announced-checkers ,index)
                (lambda ()
                  (let ((unit (unit-as-read program index)))
                    (and (not (getf (unit-outline unit) :library))
                         (unique (append-map (lambda (loop)
                                               (let ((checkers (called-checkers unit loop)))
                                                 (and checkers (would-thread-calls? unit loop) checkers)))
                                             (unit-loops unit))))))))

(defun checkers-told? (unit loop)
  "Whether the checkers that LOOP calls know that they may run on threads."
  (let ((checkers (called-checkers unit loop)))
    (or (null? checkers) (subset? checkers (announced-checkers (unit-program unit) (unit-ref unit :index))))))

(defun checks-on-threads? (program index)
  "Whether the unit INDEX of PROGRAM is a checker that some loop which telaio threads may reach."
  (and (checker? program index)
       (program-fact program `(checks-on-threads ,index)
                     (lambda ()
                       (any (lambda (caller) (or (and (member index (announced-checkers program caller)) t)
                                                 (checks-on-threads? program caller)))
                            (getf (outline-of program index) :callers))))))

(defun tails-on-threads (unit)
  "The failing tails of UNIT that the threads of a caller's loop may reach."
  (and (getf (unit-outline unit) :callers) (not (unit-ref unit :isolated))
       (contains-node? '(if select) (unit-body unit)) (contains-node? '(stop call intrinsic-call) (unit-body unit))
       (checks-on-threads? (unit-program unit) (unit-ref unit :index))
       (remove (lambda (tail) (governed? unit (first tail))) (unit-tails unit))))
