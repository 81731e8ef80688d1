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
      (contains-node? '(function bound-function defined-operation statement-function) (statement-header statement))))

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
       (map cdr (collect-nodes '(function bound-function defined-operation) (unit-symbols unit)))))

(defun target-definitions (unit target)
  "The indices of the units that define TARGET."
  (program-definitions (unit-program unit) (second target)))

(defun procedure-definitions (unit name)
  "The indices of the units that a call of NAME in UNIT may run."
  (append-map (partial target-definitions unit) (call-targets unit name)))

(defanalysis called-units (unit statement)
  "The indices of the units that STATEMENT, or a statement in it, calls."
  :scope statement
  (unique (append-map (lambda (inner)
                        (append-map (lambda (`(,name . ,_)) (procedure-definitions unit name))
                                    (append (calls-in inner) (statement-function-calls unit inner))))
                      (all-statements (list statement)))))

(defun all-callees (program indices)
  "INDICES and all that those units may call."
  (let ((found (make-table)))
    (let next ((pending indices))
      (match pending
        (nil (sort-by identity (table-keys found)))
        (`(,index . ,more) :when (table-has? found index) (next more))
        (`(,index . ,more) (table-set! found index t)
         (next (append (getf (outline-of program index) :callees) more)))))))

(defun group-callees (program group)
  "The units that the recursive GROUP, or a single unit in a list, calls outside itself."
  (difference (unique (append-map (lambda (member) (getf (outline-of program member) :callees)) group)) group))

(defun first-reached (program index key test)
  "The first true value of TEST on the index of the unit INDEX of PROGRAM or of one that it may call. It is remembered
under KEY."
  (let ((group (getf (outline-of program index) :component)))
    (program-fact program (list key (first group))
                  (lambda ()
                    (or (any test group)
                        (any (lambda (callee) (first-reached program callee key test))
                             (group-callees program group)))))))

(defun reached-indirectly (program)
  "The units of PROGRAM that are passed, pointed to or bound, and all that they may call."
  (program-fact program 'reached-indirectly
                (lambda () (all-callees program (filter (lambda (index) (getf (program-outline program index) :escapes))
                                                        (range (program-size program)))))))

(defhook has-array-work? (unit)
  "Whether UNIT has an array statement that may be large enough for threads.")

(defun array-work-in? (program index)
  "Whether the unit INDEX of PROGRAM `has-array-work?`."
  (callee-fact program index '(array-work) has-array-work?))

(defun has-loops? (program index)
  "Whether the unit INDEX of PROGRAM has a loop, or may be given one on threads."
  (let ((outline (outline-of program index)))
    (or (positive? (getf outline :loops))
        (and (not (intersection '(pure elemental) (getf outline :attributes))) (array-work-in? program index)))))

(defun reaches-loops? (program index)
  "Whether the unit INDEX of PROGRAM, or one that it may call, has a loop."
  (first-reached program index 'reaches-loops (partial has-loops? program)))

(defun calls-loops? (unit loop)
  "Whether LOOP calls a procedure in which a loop might be threaded."
  (and (contains-node? '(call function bound-call bound-function defined-operation defined-assign
                              statement-function)
                       loop)
       (any (partial reaches-loops? (unit-program unit)) (called-units unit loop))))

(defun quiet-names (unit statement)
  "The procedures whose flags are off when STATEMENT calls them. The key :quiet of UNIT has (ID NAME...) for the first
block of a construct, or for all of UNIT if ID is nil."
  (when-let (marks (unit-ref unit :quiet))
    (let ((around (and (find-statement unit (statement-id statement)) (statement-ancestors unit statement))))
      (append (cdr (assoc nil marks))
              (append-map (lambda (construct inner)
                            (when-let (`(,_ . ,names) (assoc (statement-id construct) marks))
                              (and (any (partial same-statement? inner) (first (statement-blocks construct))) names)))
                          around (cons statement around))))))

(defun closed-program? (program)
  "Whether all the Fortran that can run is in PROGRAM."
  (and (program-complete? program)
       (program-fact program 'closed
                     (lambda ()
                       (not (any (partial undescribed-keys program) (range (program-size program))))))))

(defun may-define? (unit name `(,procedure . ,arguments))
  "Whether this call passes the variable NAME to a procedure with an INTENT(OUT) or (INOUT) dummy. No expression and no
DO index may stand there, even if the procedure stores nothing."
  (and (member `(var ,name) (map argument-value arguments))
       (or (occurs? 'intent-out (find-symbol unit procedure)) (occurs? 'intent-inout (find-symbol unit procedure)))))

(defun bind-arguments (dummies arguments)
  "The list of (DUMMY ACTUAL) for a call with ARGUMENTS to a procedure with the names DUMMIES."
  (map-indexed (lambda (i argument)
                 (match argument
                   (`(keyword ,dummy ,value) (list dummy value))
                   (_ (list (nth i dummies) argument))))
               arguments))
