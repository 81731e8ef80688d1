;;; The size of an assumed-size array whose callers pass an allocatable one, from the bounds in its ALLOCATE.

(defun callers-size (unit variable)
  "(TYPE EXTENTS) if every call of UNIT that can run passes for its dummy VARIABLE an array of that TYPE with those
EXTENTS. They are expressions in dummies that UNIT leaves alone, and in (global VARIABLE ENTRY) for a module's."
  (when-let (`((,type ,extents))
             (and (callers-in-sight? unit variable)
                  (unique (map (lambda (`(,sizes)) (lookup (variable-name variable) sizes))
                               (caller-facts unit 'allocated-sizes allocated-sizes)))))
    (and (every (lambda (`(var ,name))
                  (let ((dummy (find-variable unit name)))
                    (and dummy (steady-integer? dummy) (not (written-by? unit (unit-body unit) dummy)))))
                (collect-nodes '(var) (without-globals extents)))
         (list type extents))))

(defun without-globals (tree)
  "TREE with 0 for each (global VARIABLE ENTRY)."
  (substitute (map (lambda (global) (list global 0)) (collect-nodes '(global) tree)) tree))

(defun allocated-sizes (unit)
  "(CALLEE ((DUMMY (TYPE EXTENTS))...)) for each call in UNIT, as `callers-size` has them."
  (facts-of-calls unit (lambda (statement name callee arguments)
                         (let ((bindings (call-bindings unit name callee arguments)))
                           (map (lambda (`(,dummy ,actual)) (list dummy (allocated-size unit bindings actual)))
                                (unshared-bindings unit name callee arguments))))))

(defun allocated-size (unit bindings actual)
  "(TYPE EXTENTS) for ACTUAL, one of the BINDINGS of a call in UNIT, if it is an allocatable array whose one ALLOCATE
has bounds that the callee can work out again; else nil."
  (when-let* ((`(var ,name) actual)
              (array (find-variable unit name))
              (`(,index ,id) (and (own-allocatable? array) (only-allocation (unit-program unit) (variable-area array))))
              (owner (if (= index (unit-ref unit :index)) unit (unit-as-read (unit-program unit) index)))
              (statement (find-statement owner id))
              (extents (stated-extents owner statement (adopt-variable owner array))))
    (let* ((passed (and (eq? owner unit) (short-lived? unit array) bindings))
           (names (map (lambda (node) (list node (bound-for-callee owner statement passed node)))
                       (unique (collect-nodes '(var) extents)))))
      (and (every second names) (list (variable-type array) (substitute names extents))))))

(defun short-lived? (unit array)
  "Whether ARRAY can only have been allocated in the present run of UNIT."
  (or (eq? (unit-kind unit) 'program)
      (and (not (global-variable? array)) (not (intersection '(saved hosted) (variable-attributes array)))
           (not (new-local-static? unit 16)))))

(defun only-allocation (program area)
  "(INDEX ID) of the one statement of PROGRAM that may allocate the array in AREA, if that is an ALLOCATE; or nil."
  (program-fact program `(only-allocation ,area)
                (lambda ()
                  (match (append-map (lambda (index) (allocations-of (program-unit program index) area))
                                     (range (program-size program)))
                    (`((,index (allocation ,id . ,_))) (list index id))
                    (_ nil)))))

(defun allocations-of (unit area)
  "(INDEX STATEMENT) for each place where UNIT, with that INDEX, may allocate the array in AREA. STATEMENT may be nil."
  (map (lambda (_)
         (list (unit-ref unit :index)
               (find (lambda (statement)
                       (any (lambda (`(,name ,_))
                              (when-let (variable (find-variable unit name)) (equal? (variable-area variable) area)))
                            (node-givings unit statement)))
                     (collect-nodes '(allocation) (unit-body unit)))))
       (append-map (match-lambda ('unseen '(unseen unseen)) (`(,own ,_) (and (equal? own area) (list own))))
                   (bound-givings unit))))

(defun stated-extents (unit statement array)
  "The extents that the ALLOCATE STATEMENT gives ARRAY, if they are sums and products of scalars; or nil."
  (when-let (`(element ,_ . ,ends) (find (lambda (object) (and (matches? object `(element . ,_))
                                                               (eq? (second object) (variable-name array))))
                                         (drop statement 4)))
    (let ((extents (map (match-lambda (`(range ,low ,high ,_) `(+ (- ,high (paren ,low)) 1)) (high high)) ends)))
      (when-let (plain (map (partial plain-arithmetic unit) extents))
        (and (every identity plain) (map simplify-integer plain))))))

(defun plain-arithmetic (unit expression)
  "EXPRESSION with numbers for its constants, if it only adds and multiplies default integers; or nil."
  (and (equal? (expression-type unit expression) +default-integer+)
       (or (constant-value unit expression)
           (match expression
             (`(var ,_) expression)
             (`(,(and head (or '+ '- '* 'neg 'paren)) . ,operands)
              (let ((plain (map (partial plain-arithmetic unit) operands)))
                (and (every identity plain) (cons head plain))))
             (_ nil)))))

(defun bound-for-callee (unit statement bindings `(var ,name))
  "What stands in a callee for the value that NAME has at the ALLOCATE STATEMENT of UNIT, or nil. BINDINGS are those of
the call, if it follows in the same run of UNIT."
  (let ((variable (find-variable unit name)))
    (cond ((not (and variable (steady-integer? variable))) nil)
          ((eq? (car (variable-area variable)) 'module)
           (and (settled-for-good? unit statement variable) `(global ,variable ,(find-symbol unit name))))
          (else (when-let (binding (find (lambda (`(,_ ,actual)) (equal? actual `(var ,name))) bindings))
                  (and (eq? (car (variable-area variable)) 'local)
                       (not (written-by? unit (statements-from unit statement) variable))
                       `(var ,(first binding))))))))

(defun steady-integer? (variable)
  "Whether VARIABLE is a default integer that is always there, and changes only under its own name."
  (and (plain-scalar? variable) (equal? (variable-type variable) +default-integer+) (not (variable-whole variable))
       (not (intersection '(pointer target allocatable optional equivalenced volatile asynchronous threadprivate bind-c
                                    coarray maybe-shared)
                          (variable-attributes variable)))))

(defun statements-from (unit statement &optional past?)
  "Statements of UNIT that hold all that may run after STATEMENT, and unless PAST? that too."
  (if (set-empty? (backward-labels unit))
      (let* ((around (statement-ancestors unit statement))
             (from (drop-while (complement (partial same-statement? (last (cons statement around)))) (unit-body unit))))
        (if (and past? (null? around)) (rest from) from))
      (unit-body unit)))

(defun written-by? (unit body variable)
  "Whether the statements BODY of UNIT, what they call, or a final procedure as UNIT returns may write VARIABLE."
  (any (lambda (reference)
         (let ((written (reference-variable reference)))
           (and (write-reference? reference)
                (or (equal? (variable-identity written) (variable-identity variable))
                    (and (eq? (car (variable-area written)) 'anything)
                         (or (not (variable-members written)) (in-bundle? variable written)))))))
       (append (effects-references (declaration-effects unit))
               (append-map (partial statement-references unit) (running-statements body)))))

(defun settled-for-good? (unit statement variable &key past)
  "Whether nothing writes the module VARIABLE from STATEMENT of UNIT on, or PAST it, in callers too."
  (let ((outline (unit-outline unit)) (program (unit-program unit)))
    (and (not (or (flow-obstacle unit) (getf outline :recursive) (getf outline :escapes) (unit-has? unit 'has-entries)))
         (not (written-by? unit (statements-from unit statement past) variable))
         (or (eq? (unit-kind unit) 'program)
             (program-fact program `(settled-after ,(unit-ref unit :index) ,(variable-identity variable))
                           (lambda ()
                             (and (getf outline :callers)
                                  (every (lambda (index)
                                           (settled-in-caller? (unit-as-read program index) unit variable))
                                         (getf outline :callers)))))))))

(defun settled-in-caller? (caller callee variable)
  "Whether nothing writes the module VARIABLE once a call of CALLEE in CALLER has returned."
  (when-let (calls (filter (lambda (statement)
                             (member (unit-ref callee :index) (called-units caller (statement-header statement))))
                           (unit-statements caller)))
    (every (lambda (call)
             (and (statement-is? call 'call) (null? (rest (calls-in call)))
                  (settled-for-good? caller call variable :past t)))
           calls)))
