;;; Scatter-adds: arrays that a loop only accumulates into, at places that its data decide.

(defparameter *atomic* nil "(UNIT-INDEX LOOP-ID HOW NAME...) for the arrays that are taken to be updated atomically.")

(defun looked-up? (names tree)
  "Whether the expressions TREE take a value from an array, a function or one of the scalars NAMES."
  (or (contains-node? '(element component function intrinsic) tree) (intersection names (mentioned-names tree))))

(defun looked-up-names (given assignments)
  "The scalars GIVEN, and those that ASSIGNMENTS, in their order, give a value that is `looked-up?`."
  (fold (lambda (names assignment)
          (match assignment
            (`(assign ,_ (var ,name) ,value) :when (looked-up? names (list value)) (cons name names))
            (_ names)))
        given assignments))

(defun computed-by-calls (unit loop)
  "The names that the CALL statements of LOOP may write."
  (and (contains-node? '(call) loop)
       (set->list (names-written-in unit (filter (lambda (statement) (statement-is? statement 'call))
                                                 (statements-inside loop))))))

(defanalysis scatter-names (unit loop)
  "The arrays of which the text of LOOP updates an element that is `looked-up?`."
  :scope statement
  (let ((assignments (collect-nodes '(assign) loop)))
    (when-let (targets (filter-map (match-lambda (`(assign ,_ ,(and target `(element . ,_)) ,value)
                                                  (and (occurs? target value) target))
                                                 (_ nil))
                                   assignments))
      (let ((names (looked-up-names (computed-by-calls unit loop) assignments)))
        (unique (map second (filter (lambda (target) (looked-up? names (cddr target))) targets)))))))

(defanalysis passed-sums (unit loop)
  "The arrays that LOOP passes to a procedure which only accumulates into them."
  (and (may-call-within? loop)
       (unique (append-map (lambda (statement)
                             (filter-map (lambda (reference)
                                           (and (reference-call reference)
                                                (passing-reduction (reference-call reference))
                                                (variable-shape (reference-variable reference))
                                                (reference-name reference)))
                                         (statement-references unit statement)))
                           (filter may-call? (running-statements (loop-body loop)))))))

(defun summed-names (unit loop)
  "The `scatter-names` and the `passed-sums` of LOOP."
  (append (scatter-names unit loop) (passed-sums unit loop)))

(defanalysis large-scatters (unit loop)
  "The arrays that LOOP or its callees scatter into, and that it could reduce if a copy were known to fit on a thread's
stack."
  (and (summed-names unit loop) (not (loop-obstacle unit loop))
       (filter (lambda (variable)
                 (and (member (variable-name variable) (summed-names unit loop))
                      (accumulating-operator unit loop variable) (not (other-names unit loop variable))
                      (not (per-thread? unit variable)) (not (proved-sharing unit loop variable))
                      (not (any (partial asserted-of? unit loop variable) '(independent private)))
                      (or (uncopyable-because unit variable)
                          (> (or (copy-bytes unit loop variable) *stack-budget*) (/ *stack-budget* 4)))
                      (sharing-refusal (array-sharing unit loop variable))
                      (not (regrouping-obstacle unit loop variable))))
               (variables-to-share unit loop))))

(defun using-statements (unit construct variable)
  "The statements that use VARIABLE within CONSTRUCT, or in UNIT if that is nil."
  (unique (map first (variable-uses unit construct variable))))

(defun element-update? (unit variable statement)
  "Whether STATEMENT accumulates into one element of VARIABLE, whose subscripts call nothing."
  (match statement
    (`(assign ,_ ,(and target `(element ,name . ,subscripts)) ,value)
     (and (eq? name (variable-name variable)) (scalar-expression? unit target) (not (calls-procedure? subscripts))
          (accumulation-operator target value)))
    (_ nil)))

(defun takes-directives? (unit statement)
  "Whether directives can be put around STATEMENT."
  (and (not (statement-flags unit statement))
       (not (any (lambda (around) (statement-is? around 'where 'forall 'do-concurrent))
                 (statement-ancestors unit statement)))))

(defun element-updates (unit loop variable)
  "The statements of LOOP that use VARIABLE, if each is an `element-update?`."
  (let ((statements (using-statements unit loop variable)))
    (and (every (partial element-update? unit variable) statements) statements)))

(defun can-be-atomic? (unit construct variable)
  "Whether each update of the array VARIABLE within CONSTRUCT, or in UNIT if that is nil, can be one atomic addition, in
callees too."
  (and (matches? (variable-type variable) `(,(or 'integer 'real) ,(or 4 8)))
       (eq? (reduction-operator unit construct variable) '+)
       (every (lambda (`(,statement ,reference))
                (if (reference-call reference)
                    (passed-to-adder? unit reference)
                    (and (element-update? unit variable statement) (takes-directives? unit statement))))
              (variable-uses unit construct variable))))

(defun passed-to-adder? (unit reference)
  "Whether the call that makes REFERENCE hands the array itself to one procedure, which `can-add-atomically?` to it."
  (let* ((call (reference-call reference)) (index (passing-index call)) (dummy (passing-variable call))
         (program (unit-program unit)))
    (and index (not (negative? index)) (passing-certain call) (not (reference-copy reference))
         (variable-shape dummy) (equal? (variable-type dummy) (variable-type (reference-variable reference)))
         (not (getf (outline-of program index) :library)) (not (getf (outline-of program index) :recursive))
         (callee-fact program index `(adder ,(variable-name dummy))
                      (lambda (callee) (and (can-add-atomically? callee (variable-name dummy)) t))))))

(defun can-add-atomically? (unit name)
  "Whether the procedure UNIT can hold atomic updates of its dummy NAME, and a scalar of its own for what they add."
  (let ((variable (find-variable unit name)))
    (and (not (or (unit-has? unit 'pure) (unit-has? unit 'elemental) (flow-obstacle unit))) (can-have-new-locals? unit)
         (not (any (partial text-obstacle unit) (using-statements unit nil variable)))
         (can-be-atomic? unit nil variable))))

(defun use-dummy (`(,_ ,reference))
  "(INDEX DUMMY) if this use of a variable is a store by the unit INDEX into its DUMMY; else nil."
  (when-let (call (and (write-reference? reference) (reference-call reference)))
    (list (passing-index call) (variable-name (passing-variable call)))))

(defun adders (unit construct variable)
  "(INDEX DUMMY) for the procedures, at any depth, that get VARIABLE from CONSTRUCT, where it `can-be-atomic?`."
  (unique (append-map (lambda (`(,index ,dummy))
                        (cons (list index dummy)
                              (callee-fact (unit-program unit) index `(adders ,dummy)
                                           (lambda (callee) (adders callee nil (find-variable callee dummy))))))
                      (filter-map use-dummy (variable-uses unit construct variable)))))

(defun can-be-locked? (unit loop variable)
  "Whether LOOP only accumulates into VARIABLE, in statements that can each be a critical section. A caller's
threaded loop may hold the same lock."
  (and (reduction-operator unit loop variable) (not (called-in-parallel? unit))
       (every (lambda (statement)
                (and (statement-is? statement 'assign 'call) (takes-directives? unit statement)
                     (null? (jump-labels statement)) (null? (statement-hazards unit statement))))
              (using-statements unit loop variable))))

(defun call-with-atomics (unit loop variables how work)
  "Call WORK with the analyses of UNIT taking LOOP to update VARIABLES in the way HOW, which is `update` or `lock`."
  (parameterize ((*atomic* (list* (unit-ref unit :index) (statement-id loop) how (map variable-name variables))))
    (work)))

(defun updated-by (how sharings)
  "The variables that SHARINGS update in the way HOW."
  (map sharing-variable (filter (lambda (sharing) (eq? (sharing-atomic sharing) how)) sharings)))

(defun atomic-sharing (unit loop variable)
  "The sharing of VARIABLE by atomic updates or a lock, within `call-with-atomics` for it; or nil."
  (and (variable-shape variable) (member (variable-name variable) (summed-names unit loop))
       (equal? (take *atomic* 2) (list (unit-ref unit :index) (statement-id loop)))
       (member (variable-name variable) (drop *atomic* 3))
       (make-sharing :variable variable :kind 'shared :atomic (third *atomic*))))
