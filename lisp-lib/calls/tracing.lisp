;;; Running the integer part of a unit, callees and all, as far as it follows from constants. What a statement may
;;; write is forgotten unless its value is known. traced-storage.lisp follows the elements of one array meanwhile.

(defrecord activation "A call of UNIT in a trace. VALUES is a table of the integers that are known. VIEWS has (NAME
START AXIS...) for each name of the traced array, and TOUCHING is the `holding-table` of the statements that use it by
one of NAMES. The OUTERMOST call follows its dummies and globals too."
  (unit values views names touching outermost))

(define +statement-fuel+ 16 "The fuel that a statement takes in a trace; an element takes one.")
(define *fuel* 0 "What the trace in progress has left.")
(define *abandon* nil "The function that ends the part of a trace in progress, with no result.")
(define *traced-units* nil "A table of the callees that the trace has loaded.")

(defun with-fuel (fuel work)
  "The result of WORK as a new trace with FUEL, or nil if that is given up."
  (parameterize ((*fuel* fuel) (*traced-units* (make-table)))
    (call-uncounted (lambda () (unless-given-up work)))))

(defun unless-given-up (work)
  "The result of WORK, or nil if it needs something that is not known."
  (block trace (parameterize ((*abandon* (lambda () (return-from trace nil)))) (work))))

(defun insist (value) "VALUE, without which the trace cannot go on." (or value (*abandon*)))
(defun spend! (fuel) "Use up FUEL." (set! *fuel* (- *fuel* fuel)) (insist (positive? *fuel*)))

(defanalysis traceable? (unit)
  "Whether UNIT does the same in all builds, and has one way in."
  (not (or (flow-obstacle unit) (intersection '(has-entries varies-with-openmp) (unit-ref unit :attributes))
           (has-conditional? unit (unit-ref unit :origins)) (getf (unit-outline unit) :recursive))))

(defun new-activation (unit values &optional outermost)
  "A call of UNIT that starts with the list of (NAME VALUE) VALUES."
  (make-activation :unit unit :values (list->table values) :touching (make-table) :outermost outermost))

(defun traced-value (call expression)
  "The integer, `true` or `false` that EXPRESSION comes to in CALL, or nil."
  (match expression
    ((? integer?) expression)
    (`(var ,name) (or (table-ref (activation-values call) name)
                      (and (scalar-integer? (activation-unit call) expression)
                           (small (constant-value (activation-unit call) expression)))))
    (`(,(or 'paren 'pos) ,operand) (traced-value call operand))
    (`(neg ,operand) (traced-value call `(- 0 ,operand)))
    (`(not ,operand) (lookup (traced-value call operand) '((true false) (false true))))
    (`(,(and operator (or 'and 'or)) . ,operands)
     (let ((values (map (partial traced-value call) operands)) (decisive (if (eq? operator 'or) 'true 'false)))
       (if (member decisive values) decisive (and (every identity values) (first values)))))
    (`(function ,name . ,arguments) (unless-given-up (lambda () (traced-result call name arguments))))
    ((or `(intrinsic ,operator . ,operands) `(,(? binary-operator? operator) . ,operands))
     (let ((values (map (partial traced-value call) operands)))
       (and (every integer? values) (integer-result operator values))))
    (_ nil)))

(defun small (value)
  "VALUE if it is a default integer, else nil."
  (and value (< (abs value) 2147483648) value))

(defun integer-result (operator values)
  "What the OPERATOR or intrinsic gives for the integers VALUES, or nil."
  (match (cons operator values)
    (`(,(or '+ '- '* '/) ,a ,b) (small (fold-integers operator a b)))
    (`(** ,a ,b) (and (<= 0 b 31) (< (expt (* 1.0 (abs a)) b) 2e9) (product (make-list b a))))
    (`(,(or '== '/= '< '<= '> '>=) ,a ,b)
     (if (member operator (case (sign (- a b)) ((0) '(== <= >=)) ((1) '(/= > >=)) (else '(/= < <=)))) 'true 'false))
    (`(,(or 'max 'max0) . ,_) (apply max values))
    (`(,(or 'min 'min0) . ,_) (apply min values))
    (`(,(or 'abs 'iabs) ,a) (abs a))
    (`(mod ,a ,b) (and (/= b 0) (remainder a b)))
    (`(,(or 'ishft 'shiftl) ,a ,by)
     (and (>= a 0) (< (abs by) 31) (small (if (negative? by) (quotient a (expt 2 (- by))) (* a (expt 2 by))))))
    (_ nil)))

(defun forget-names! (call names)
  "Forget what CALL knows of the set NAMES."
  (dolist (name (set->list names)) (table-remove! (activation-values call) name)))

(defun remember! (call name value)
  "Let CALL know that the variable NAME has VALUE, if that is an integer which only its own name can change."
  (when (and (integer? value) (followed-integer? (activation-unit call) name (activation-outermost call)))
    (table-set! (activation-values call) name value)))

(defanalysis followed-integer? (unit name outermost?)
  "Whether a trace keeps the value of NAME. Only the OUTERMOST? unit knows what its callers make overlap."
  (when-let (variable (find-variable unit name))
    (and (plain-integer? variable) (eq? name (variable-name variable))
         (or outermost? (not (or (may-be-argument? variable) (variable-has? variable 'captured)))))))

(defun plain-integer? (variable)
  "Whether VARIABLE is one integer, with room for any default one."
  (and (plain-scalar? variable) (matches? (variable-type variable) `(integer ,(or 4 8))) (plain-storage? variable)))

(defun plain-storage? (variable)
  "Whether VARIABLE is a whole variable that stays in one place, and that no pointer or EQUIVALENCE reaches."
  (and (not (variable-whole variable)) (not (assumed-shape? variable))
       (member (car (variable-area variable)) '(local common module))
       (subset? (variable-attributes variable)
                '(implicit dummy hosted captured saved initialized intent-in intent-out intent-inout))))

(defun trace-block (call body)
  "Run the statements BODY in CALL. Return nil, or the one of the `jump-targets` by which they are left."
  (let next ((statements body))
    (when statements
      (match (trace-statement call (first statements))
        (nil (next (rest statements)))
        (`(to ,label) :when (member label body) (next (member label body)))
        (target target)))))

(defun trace-statement (call statement)
  "As `trace-block`, for one STATEMENT. A construct that does not matter to the traced array may be left out."
  (spend! +statement-fuel+)
  (let ((unit (activation-unit call)))
    (cond ((not (statement-blocks statement)) (trace-simple call statement))
          ((or (touching? call statement) (not (self-contained? unit statement))) (trace-construct call statement))
          ((and (only-counts? unit statement) (unless-given-up (lambda () (not (trace-construct call statement))))) nil)
          (else (forget-names! call (written-names unit statement)) nil))))

(defanalysis self-contained? (unit construct)
  "Whether CONSTRUCT is left only at its end, or by ending the run."
  (every (lambda (target)
           (or (member target `((stop) (exit ,construct))) (not (leaves? unit target construct))))
         (append-map (partial jump-targets unit) (statements-inside construct))))

(defanalysis only-counts? (unit construct)
  "Whether CONSTRUCT is worth running for its integers: it is no loop, or one that sets nothing else."
  (or (not (any-loop? construct))
      (every (lambda (name) (followed-integer? unit name t)) (set->list (written-names unit construct)))))

(defun trace-simple (call statement)
  "As `trace-statement`, for a STATEMENT that holds no other."
  (let ((unit (activation-unit call)))
    (trace-uses! call statement)
    (match statement
      (`(assign ,_ (var ,name) ,expression)
       (let ((value (traced-value call expression)))
         (forget-names! call (may-write unit statement))
         (remember! call name value)
         nil))
      (_ (forget-names! call (may-write unit statement))
         (when-let (targets (jump-targets unit statement))
           (insist (not (or (rest targets) (falls-through? unit statement))))
           (first targets))))))

(defun trace-construct (call construct)
  "As `trace-statement`, for a CONSTRUCT that is to be run."
  (let ((target (match construct
                  (`(do . ,_) (trace-counted call construct))
                  (`(while . ,_) (trace-while call construct))
                  (`(if . ,_) (trace-branches call construct))
                  (_ (insist nil)))))
    (and (not (equal? target `(exit ,construct))) target)))

(defun trace-iteration (call loop)
  "As `trace-block`, for the body of LOOP."
  (spend! +statement-fuel+)
  (let ((target (trace-block call (loop-body loop))))
    (and (not (equal? target `(cycle ,loop))) target)))

(defun trace-counted (call loop)
  "As `trace-block`, for the counted LOOP."
  (trace-uses! call loop)
  (let* ((unit (activation-unit call))
         (`(,from ,to ,step) (map (lambda (bound) (insist (traced-value call bound))) (loop-control loop)))
         (trips (quotient (+ (- to from) step) (insist (and (/= step 0) step))))
         (target (and (positive? trips) (not (swept! call loop from step trips))
                      (let next ((done 0))
                        (and (< done trips)
                             (progn (forget-names! call (may-write unit loop))
                                    (remember! call (loop-index loop) (+ from (* done step)))
                                    (or (trace-iteration call loop) (next (1+ done)))))))))
    (forget-names! call (may-write unit loop))
    target))

(defun trace-while (call loop)
  "As `trace-block`, for the DO WHILE or endless LOOP."
  (trace-uses! call loop)
  (and (or (not (fourth loop)) (eq? (insist (traced-value call (fourth loop))) 'true))
       (or (trace-iteration call loop) (trace-while call loop))))

(defun trace-branches (call construct)
  "As `trace-block`, for the IF CONSTRUCT. Where its condition is not known, what both blocks do is kept."
  (trace-uses! call construct)
  (let ((`(,then ,else) (statement-blocks construct)))
    (case (traced-value call (fourth construct))
      ((true) (trace-block call then))
      ((false) (trace-block call else))
      (else (match (remove (lambda (outcome) (equal? (first outcome) '(stop)))
                           (map (partial branch-outcome call construct) (list then else)))
              (nil '(stop))
              (`((,target ,values ,stored) . ,others)
               (insist (every (lambda (other) (equal? (first other) target)) others))
               (forget-names! call (written-names (activation-unit call) construct))
               (dolist (`(,name ,value) (fold intersection values (map second others)))
                 (table-set! (activation-values call) name value))
               (keep-common! stored (map third others))
               target))))))

(defun branch-outcome (call construct body)
  "(TARGET VALUES STORED) for the block BODY of CONSTRUCT, run on a copy of CALL."
  (let* ((copy (activation-with call :values (table-copy (activation-values call))))
         (`(,target ,stored) (undoing-stores (lambda () (trace-block copy body)))))
    (list (and (not (equal? target `(exit ,construct))) target) (table->list (activation-values copy)) stored)))

(defun traced-callee (call name arguments)
  "The activation for a call of NAME with ARGUMENTS in CALL, which has forgotten what that call may change."
  (let* ((unit (activation-unit call))
         (index (insist (and (known-procedure? unit name) (not (rest (call-targets unit name)))
                             (not (symbol-has? (find-symbol unit name) 'maybe-intrinsic))
                             (match (procedure-definitions unit name) (`(,only) only) (_ nil)))))
         (callee (table-ensure! *traced-units* index
                                (lambda () (without-callers (program-lean-unit (unit-program unit) index)))))
         (bindings (call-bindings unit name index arguments)))
    (insist (traceable? callee))
    (new-activation callee (append (passed-values call callee bindings) (global-values call callee)))))

(defun passed-values (call callee bindings)
  "(DUMMY VALUE) for the integers that CALL gives CALLEE by BINDINGS."
  (filter-map (lambda (`(,name ,actual))
                (when-let* ((dummy (find-variable callee name))
                            (value (and (plain-integer? dummy)
                                        (equal? (expression-type (activation-unit call) actual) (variable-type dummy))
                                        (traced-value call actual))))
                  (list name value)))
              bindings))

(defun global-values (call callee)
  "(NAME VALUE) for the variables of CALLEE that CALL has too, and knows."
  (filter-map (lambda (`(,name ,value))
                (let ((variable (adopt-variable callee (find-variable (activation-unit call) name))))
                  (and (not (variable-foreign variable)) (plain-integer? variable)
                       (list (variable-name variable) value))))
              (table->list (activation-values call))))

(defun trace-body (call)
  "Run the unit of CALL to its end."
  (insist (member (trace-block call (unit-body (activation-unit call))) '(nil (return) (stop)))))

(defun traced-result (call name arguments)
  "The value of the integer function NAME for ARGUMENTS in CALL, or nil."
  (and (scalar-integer? (activation-unit call) `(function ,name ,@arguments))
       (let ((inner (traced-callee call name arguments)))
         (trace-body inner)
         (and (equal? (symbol-type (activation-unit inner) (unit-ref (activation-unit inner) :result))
                      (expression-type (activation-unit call) `(function ,name ,@arguments)))
              (table-ref (activation-values inner) (unit-ref (activation-unit inner) :result))))))

(define +prelude-fuel+ 20000 "The fuel for the statements on the way to a loop.")

(defun entry-activation (unit)
  "The call of UNIT, with the constants that all its callers give it."
  (let ((call (new-activation unit nil t)))
    (dolist (`(,name ,low ,high) (proved-ranges unit))
      (when (eq? low high) (remember! call name low)))
    call))

(defanalysis iteration-values (unit loop)
  "(NAME VALUE) for the integers that are the same whenever an iteration of LOOP starts."
  (let ((call (entry-activation unit)))
    (with-fuel +prelude-fuel+
               (lambda ()
                 (dolist (step (reverse (cons loop (statement-ancestors unit loop))))
                   (dolist (earlier (take-while (complement (partial same-statement? step))
                                                (statement-block unit step)))
                     (pass-through! call earlier))
                   (forget-names! call (if (any-loop? step) (written-names unit step) (may-write unit step))))
                 (table->list (activation-values call))))))

(defun pass-through! (call statement)
  "Leave in CALL what holds when control runs on from STATEMENT. At a label it may have come from anywhere."
  (let ((unit (activation-unit call)))
    (cond ((contains-node? '(label) (list statement))
           (dolist (other (unit-body unit)) (forget-names! call (written-names unit other))))
          ((unless-given-up (lambda () (not (trace-statement call statement)))))
          (else (forget-names! call (written-names unit statement))))))
