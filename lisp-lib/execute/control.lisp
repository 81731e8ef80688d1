;;; Running a flow graph. A task takes a block from its stack of branches. The entry part of a block
;;; pays for it, the code part runs its nodes, and the exit part pushes the branch that is taken.

(defrecord task "A thread of control. STATE is a vector of the stack of blocks to run and the nodes left
in the present one."
  (state))

(define *steps-left* 0 "How many more steps may be run.")
(define *running-place* nil "The unit and the statement that are being run.")
(define *stop* nil "A function that ends the run, given the (VERB CODE...) of the STOP statement.")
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
                      (cond ((conditional-statement? unit statement) nil)
                            (*iteration* (run-in-iteration unit statement))
                            (else (run-statement unit statement)))))
      (`(next ,id) (next-iteration unit (find-statement unit id)))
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
    (`(assign ,_ ,target ,value) (let ((value (evaluate value))) (run-assignment (operand-of target) value)) nil)
    (`(if ,_ ,_ ,test ,then ,otherwise) (branch-to unit statement (if (true-value? (evaluate test)) then otherwise)))
    ((? do-loop?) (start-loop unit statement))
    (`(while ,id ,_ ,test ,body)
     (if (or (null? test) (true-value? (evaluate test)))
         (if body (statement-id (first body)) id)
         (branch-to unit statement nil)))
    (`(do-concurrent . ,_) (next-concurrent-iteration unit statement))
    (`(select-type . ,_) (branch-to unit statement (enter-select-type! unit statement)))
    (`(select ,_ ,_ ,selector ,cases) (branch-to unit statement (fourth (matching-case (evaluate selector) cases))))
    (`(arithmetic-if ,_ ,value . ,targets)
     (label-node unit (nth (1+ (sign (round (sign (as-number (evaluate value)))))) targets)))
    (`(computed-goto ,id ,index . ,targets)
     (let ((chosen (evaluate-integer index)) (nodes (map (partial label-node unit) targets)))
       (if (<= 1 chosen (length nodes))
           (nth (1- chosen) nodes)
           (or (first (difference (successors (flow-graph unit) id) nodes))
               (statement-id (next-statement unit statement))))))
    (_ (run-plain-statement statement) nil)))

(defun run-plain-statement (statement)
  "Run STATEMENT, which has one successor."
  (match statement
    (`(call ,_ ,name . ,arguments) (call-named name (map operand-of arguments) t))
    (`(bound-call ,_ ,name ,object . ,arguments) (call-bound name (operand-of object) (map operand-of arguments)))
    (`(intrinsic-call ,_ ,name . ,arguments) (run-intrinsic-subroutine name (map operand-of arguments)))
    (`(defined-assign ,_ ,name ,target ,value)
     (let ((source (operand-of value))) (run-defined-assignment name (operand-of target) source)))
    (`(point ,_ ,pointer ,target) (run-pointer-assignment pointer target))
    (`(io ,_ ,(or 'print 'write) ,specifiers . ,items) (run-output specifiers items))
    (`(allocation ,_ ,verb ,specifiers . ,objects) (run-allocation verb specifiers objects))
    (`(,(or 'where 'forall) . ,_) (run-masked statement '((true))))
    (`(block . ,_) (enter-block! statement))
    (`(associate ,_ ,_ ,selectors ,_)
     (dolist (`(keyword ,name ,selector) selectors) (associate! name (operand-of selector))))
    (`(stop ,_ ,(and verb (or 'stop 'error-stop)) ,code . ,_)
     (*stop* (cons verb (and code (list (plain-value (evaluate code)))))))
    ((or `(return ,_ nil) (? remark?) `(io ,_ flush . ,_)) nil)
    (`(,(or 'label 'goto 'exit 'cycle 'continue 'declaration 'boundary) . ,_) nil)
    (`(,(or 'io 'stop) ,_ ,verb . ,_) (uncovered "~a" (string-upcase (str verb))))
    (`(,kind . ,_) (uncovered "the statement ~a" kind))))

(defun matching-case (value cases)
  "The one of CASES that VALUE selects, or nil."
  (let ((beyond? (lambda (end side) (and end (= (scalar-order value (evaluate end)) side)))))
    (or (find (lambda (`(case ,_ ,choices ,_))
                (any (match-lambda (`(range ,low ,high ,_) (not (or (beyond? low -1) (beyond? high 1))))
                                   (only (zero? (scalar-order value (evaluate only)))))
                     choices))
              cases)
        (find (complement third) cases))))

(defun next-concurrent-iteration (unit loop)
  "Start the DO CONCURRENT LOOP, or go on with it. The frame keeps what its local names stand for outside it, and the
iterations that are left."
  (let* ((`(do-concurrent ,id ,_ ,controls ,mask ,locality ,body) loop)
         (running (frame-loops (current-frame)))
         (locals (filter-map (match-lambda (`(keyword ,(and kind (or 'local 'local_init)) (var ,name)) (list name kind))
                                           (_ nil))
                             locality))
         (`(,outer . ,left) (or (table-ref running id)
                                (cons (map (compose name-operand first) locals) (index-bindings controls mask)))))
    (for-each (lambda (`(,name ,kind) operand)
                (bind-name! name (if left (private-copy operand (eq? kind 'local_init)) operand)))
              locals outer)
    (for-each (partial apply bind-name!) (first left))
    (table-set! running id (and left (cons outer (rest left))))
    (cond ((null? left)
           (first (difference (successors (flow-graph unit) id) (list (statement-id (or (first body) loop))))))
          (else (statement-id (or (first body) loop))))))

(defun loop-iterations (loop)
  "(FIRST STEP TRIPS) for LOOP, evaluated now."
  (let ((`(,from ,to ,step) (map evaluate-integer (loop-control loop))))
    (unless (every integer? (list from to step)) (uncovered "loops over reals"))
    (list from step (iteration-count from to step))))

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
    (store! index (+ (as-number (loaded index)) step))
    (continue-loop unit loop (1- trips) step)))

(defun continue-loop (unit loop trips step)
  "The node at which LOOP goes on when it has TRIPS iterations left."
  (table-set! (frame-loops (current-frame)) (statement-id loop) (list trips step))
  (when *loop-observer* (*loop-observer* loop (if (positive? trips) 'next 'end)))
  (if (positive? trips) (body-entry-node loop) (loop-exit-node unit loop)))
