;;; Running a flow graph. A task takes a block from its stack of branches. The entry part of a block
;;; pays for it, the code part runs its nodes, and the exit part pushes the branch that is taken.

(defrecord task "A thread of control. STATE is a vector of the stack of blocks to run and the nodes left
in the present one."
  (state))

(define *steps-left* 0 "How many more steps may be run.")
(define *running-place* nil "The unit and the statement that are being run.")
(define *printed* nil "The values that each PRINT has given so far, latest first.")
(define *stop* nil "A function that ends the run.")
(define *loop-observer* nil "A function that is told (LOOP start), (LOOP next) and (LOOP end), or nil.")

(defun charge-steps! (steps)
  "Take STEPS from the budget."
  (when (negative? (inc! *steps-left* (- steps)))
    (error "the budget of steps is spent")))

(defanalysis blocks-by-leader (unit)
  "A table from the first node of each basic block of UNIT to the block."
  (list->table (map (lambda (nodes) (list (first nodes) nodes)) (basic-blocks unit))))

(defun new-task (leader)
  "A task that starts at the block of the node LEADER."
  (make-task :state (list->vector (list (list leader) nil))))

(defun next-node (task)
  "The node that TASK runs next, or nil when it has ended. This enters a block if need be."
  (let ((state (task-state task)))
    (when (and (null? (vector-ref state 1)) (vector-ref state 0))
      (let* ((`(,leader . ,others) (vector-ref state 0)) (nodes (table-ref (blocks-by-leader (running-unit)) leader)))
        (charge-steps! (length nodes))
        (vector-set! state 0 others)
        (vector-set! state 1 nodes)))
    (first (vector-ref state 1))))

(defun step-task! (task)
  "Run the next node of TASK, which has one."
  (let* ((state (task-state task))
         (`(,node . ,later) (vector-ref state 1))
         (taken (run-node node)))
    (vector-set! state 1 later)
    (when-let (branch (and (null? later) (or taken (first (successors (flow-graph (running-unit)) node)))))
      (vector-set! state 0 (cons branch (vector-ref state 0))))))

(defun run-to-end! (task)
  "Run TASK until it ends."
  (while (next-node task) (step-task! task)))

(defun run-node (node)
  "Run NODE, and return the node to go on with if it chooses one."
  (let ((unit (running-unit)))
    (match node
      ((? integer?) (let ((statement (find-statement unit node)))
                      (set! *running-place* (list unit statement))
                      (and (not (conditional-statement? unit statement)) (run-statement unit statement))))
      (`(next ,id) (next-iteration unit (find-statement unit id)))
      ('stop (*stop*))
      (_ nil))))

(defun branch-to (unit statement body)
  "The node at which BODY, a block of STATEMENT, starts; if it is empty, the node after STATEMENT."
  (if body
      (statement-id (first body))
      (first (difference (successors (flow-graph unit) (statement-id statement))
                         (map (compose statement-id first) (statement-blocks statement))))))

(defun label-node (unit label)
  "The node of LABEL."
  (statement-id (table-ref (label-table unit) label)))

(defun run-statement (unit statement)
  "Run STATEMENT, and return the node to go on with if it chooses one."
  (match statement
    (`(assign ,_ ,target ,value) (assign! target (evaluate value)) nil)
    (`(if ,_ ,_ ,test ,then ,otherwise) (branch-to unit statement (if (eq? (evaluate test) 'true) then otherwise)))
    ((? do-loop?) (start-loop unit statement))
    (`(while ,id ,_ ,test ,body)
     (if (or (null? test) (eq? (evaluate test) 'true))
         (if body (statement-id (first body)) id)
         (branch-to unit statement nil)))
    (`(select ,_ ,_ ,selector ,cases) (branch-to unit statement (fourth (matching-case (evaluate selector) cases))))
    (`(arithmetic-if ,_ ,value . ,targets)
     (label-node unit (nth (1+ (sign (round (sign (as-number (evaluate value)))))) targets)))
    (`(computed-goto ,id ,index . ,targets)
     (let ((chosen (evaluate index)) (nodes (map (partial label-node unit) targets)))
       (if (<= 1 chosen (length nodes))
           (nth (1- chosen) nodes)
           (or (first (difference (successors (flow-graph unit) id) nodes))
               (statement-id (next-statement unit statement))))))
    (_ (run-plain-statement unit statement) nil)))

(defun run-plain-statement (unit statement)
  "Run STATEMENT, which has one successor."
  (match statement
    (`(call ,_ ,name . ,arguments) (call-procedure (callee-of name) (map operand-of arguments)))
    (`(io ,_ ,(or 'print 'write) ,specifiers . ,items) (run-output specifiers items))
    (`(allocation ,_ ,(or 'allocate 'deallocate) nil . ,objects)
     (for-each (partial run-allocation unit (third statement)) objects))
    (`(where . ,_) (run-where statement 'true))
    (`(block . ,_) (enter-block! statement))
    (`(associate ,_ ,_ ,selectors ,_)
     (dolist (`(keyword ,name ,selector) selectors)
       (table-set! (frame-slots (current-frame)) name (new-slot (as-view name (operand-of selector))))))
    ((or `(return ,_ nil) `(stop ,_ stop . ,_)) nil)
    ((? remark?) nil)
    (`(,(or 'label 'goto 'exit 'cycle 'continue 'declaration 'boundary) . ,_) nil)
    (`(,(or 'io 'intrinsic-call) ,_ ,verb . ,_) (uncovered "~a" (string-upcase (str verb))))
    (`(,kind . ,_)
     (uncovered "~a" (lookup kind '((point "pointers") (bound-call "type-bound procedures")
                                    (allocation "the options of ALLOCATE"))
                             (str "the statement " kind))))))

(defun as-view (name operand)
  "OPERAND, or a new variable called NAME that holds it."
  (if (view? operand) operand (holding name (value-type (first (value-elements operand))) operand)))

(defun assign! (target value)
  "Assign VALUE to the designator TARGET. An allocatable array takes the shape of its value."
  (let ((view (operand-of target)))
    (if (and (array-value? value) (matches? target `(var ,_))
             (symbol-has? (find-symbol (running-unit) (second target)) 'allocatable)
             (not (and (view? view) (equal? (view-extents view) (array-value-extents value)))))
        (vector-set! (name-slot (second target)) 0
                     (holding (second target) (symbol-type (running-unit) (second target)) value))
        (store! (if (view? view) view (loaded view)) value))))

(defun matching-case (value cases)
  "The one of CASES that VALUE selects, or nil."
  (or (find (lambda (`(case ,_ ,choices ,_))
              (any (lambda (choice)
                     (match (evaluate choice)
                       (`(range ,low ,high ,_) (<= (or low value) value (or high value)))
                       (only (equal? only value))))
                   choices))
            cases)
      (find (complement third) cases)))

(defun run-output (specifiers items)
  "Collect the values of ITEMS. A format is not applied."
  (when (any (lambda (specifier) (matches? specifier (or `(keyword unit (var ,_)) `(keyword nml ,_)))) specifiers)
    (uncovered "writing to a file or a variable"))
  (note-access! +output-view+ 0 t)
  (push! (map plain-value (append-map (compose value-elements evaluate) items)) *printed*))

(define +output-view+
  (make-view :name '|standard output| :storage (make-storage :number 0)) "What printing counts as a store into.")

(defun plain-value (value)
  "The scalar or array VALUE as plain Lisp data."
  (match value
    ((? array-value?) (map plain-value (array-value-elements value)))
    (`(single ,number) number)
    (_ value)))

(defun run-allocation (unit verb `(,head ,name . ,bounds))
  "Allocate or deallocate one object."
  (unless (member head '(var element)) (uncovered "derived types"))
  (vector-set! (name-slot name) 0
               (if (eq? verb 'allocate)
                   (new-view name (symbol-type unit name)
                             (map (lambda (bound) (match (evaluate bound) (`(range ,lower ,upper ,_) (list lower upper))
                                                    (upper (list 1 upper))))
                                  bounds))
                   'absent)))

(defun run-where (statement mask)
  "Run STATEMENT, a WHERE or an assignment in one, where MASK is true."
  (match statement
    (`(where ,_ ,_ ,test ,then ,otherwise)
     (let ((outcome (evaluate test)))
       (for-each (lambda (body wanted)
                   (let ((inner (elementwise (lambda (outer own) (as-truth (and (eq? outer 'true) (eq? own wanted))))
                                             (list mask outcome))))
                     (dolist (each body) (run-where each inner))))
                 (list then otherwise) '(true false))))
    (`(assign ,_ ,target ,value)
     (let ((view (operand-of target)))
       (for-each (lambda (offset flag element) (when (eq? flag 'true) (write-cell! view offset element)))
                 (view-offsets view) (value-elements mask) (conforming (view-extents view) (evaluate value)))))))

(defun loop-iterations (loop)
  "(FIRST STEP TRIPS) for LOOP, evaluated now."
  (let ((`(,from ,to ,step) (map evaluate (loop-control loop))))
    (unless (every integer? (list from to step)) (uncovered "loops over reals"))
    (list from step (max 0 (quotient (+ (- to from) step) step)))))

(defun start-loop (unit loop)
  "Run the DO statement of LOOP."
  (if-let (directive (parallel-directive unit loop))
      (run-parallel-loop unit loop directive)
      (let ((`(,from ,step ,trips) (loop-iterations loop)))
        (store! (name-view (loop-index loop)) from)
        (when *loop-observer* (*loop-observer* loop 'start))
        (continue-loop unit loop trips step))))

(defun next-iteration (unit loop)
  "Step the index of LOOP."
  (let ((`(,trips ,step) (table-ref (frame-loops (current-frame)) (statement-id loop)))
        (index (name-view (loop-index loop))))
    (store! index (+ (loaded index) step))
    (continue-loop unit loop (1- trips) step)))

(defun continue-loop (unit loop trips step)
  "The node at which LOOP goes on when it has TRIPS iterations left."
  (table-set! (frame-loops (current-frame)) (statement-id loop) (list trips step))
  (when *loop-observer* (*loop-observer* loop (if (positive? trips) 'next 'end)))
  (if (positive? trips) (body-entry-node loop) (loop-exit-node unit loop)))
