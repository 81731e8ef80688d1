;;; The calls that statements make, and the call graph as the outlines of the units give it.

(defun unit-outline (unit)
  "The `program-outline` of UNIT."
  (outline-of (unit-program unit) (unit-ref unit :index)))

(defun without-callers (unit)
  "UNIT with nothing assumed about how it is called."
  (unit-with unit :isolated t))

(defun may-call? (statement)
  "Whether STATEMENT itself may call a procedure."
  (or (statement-is? statement 'call 'bound-call 'defined-assign 'where 'forall)
      (contains-node? '(function bound-function defined-operation) (statement-header statement))))

(defun may-call-within? (statement)
  "Whether STATEMENT, or one in it, may call a procedure."
  (contains-node? '(call bound-call defined-assign function bound-function defined-operation statement-function)
                  statement))

(defun calls-in (statement)
  "The (PROCEDURE ARGUMENT...) of each call that STATEMENT itself makes."
  (append (and (statement-is? statement 'call 'bound-call 'defined-assign) (list (cddr statement)))
          (map cdr (collect-nodes '(function bound-function defined-operation) (statement-header statement)))))

(defun statement-function-calls (unit statement)
  "The calls that a statement function in STATEMENT may make."
  (and (contains-node? '(statement-function) statement)
       (map cdr (collect-nodes '(function) (unit-symbols unit)))))

(defun target-definitions (unit target)
  "The indices of the units that define TARGET."
  (program-definitions (unit-program unit) (second target)))

(defun procedure-definitions (unit name)
  "The indices of the units that a call of NAME in UNIT may run."
  (append-map (partial target-definitions unit) (call-targets unit name)))

(defun called-units (unit statement)
  "The indices of the units that STATEMENT, or a statement in it, calls."
  (unique (append-map (lambda (inner)
                        (append-map (lambda (`(,name . ,_)) (procedure-definitions unit name))
                                    (append (calls-in inner) (statement-function-calls unit inner))))
                      (all-statements (list statement)))))

(defun all-callees (program indices)
  "INDICES and all that those units may call."
  (let next ((pending indices) (found empty-set))
    (match pending
      (nil (set->list found))
      (`(,index . ,more) :when (set-member? found index) (next more found))
      (`(,index . ,more) (next (append (getf (outline-of program index) :callees) more) (set-add found index))))))

(defhook has-array-work? (unit)
  "Whether UNIT has an array statement that may be large enough for threads.")

(defun array-work-in? (program index)
  "Whether the unit INDEX of PROGRAM `has-array-work?`."
  (program-fact program `(array-work ,index) (lambda () (has-array-work? (unit-as-read program index)))))

(defun has-loops? (program index)
  "Whether the unit INDEX of PROGRAM has a loop, or may be given one on threads."
  (let ((outline (outline-of program index)))
    (or (positive? (getf outline :loops))
        (and (not (intersection '(pure elemental) (getf outline :attributes))) (array-work-in? program index)))))

(defun reaches-loops? (program index)
  "Whether the unit INDEX of PROGRAM, or one that it may call, has a loop."
  (program-fact program `(reaches-loops ,index)
                (lambda () (any (partial has-loops? program) (all-callees program (list index))))))

(defun calls-loops? (unit loop)
  "Whether LOOP calls a procedure in which a loop might be threaded."
  (and (contains-node? '(call function bound-call bound-function defined-operation defined-assign
                              statement-function)
                       loop)
       (any (partial reaches-loops? (unit-program unit)) (called-units unit loop))))

(defun closed-program? (program)
  "Whether all the Fortran that can run is in PROGRAM."
  (and (program-complete? program)
       (program-fact program 'closed
                     (lambda ()
                       (every (lambda (index)
                                (every procedure-description (getf (program-outline program index) :unresolved)))
                              (range (program-size program)))))))

(defun bind-arguments (dummies arguments)
  "The list of (DUMMY ACTUAL) for a call with ARGUMENTS to a procedure with the names DUMMIES."
  (map-indexed (lambda (i argument)
                 (match argument
                   (`(keyword ,dummy ,value) (list dummy value))
                   (_ (list (nth i dummies) argument))))
               arguments))
