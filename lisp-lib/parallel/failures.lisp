;;; Branches that end the run in failure. A loop that holds one fails on threads just when it fails in order, so it can
;;; be threaded if only one thread at a time gets to print its messages and stop.

(defparameter *any-stop* nil "Whether each STOP is taken for a failure, because a caller's assertion says so.")

(defun stop-assertion? (statement)
  "Whether STATEMENT is the assertion `stop_is_failure`."
  (matches? statement `(assertion ,_ stop_is_failure . ,_)))

(defun any-stop-fails? (unit statement)
  "Whether each STOP that STATEMENT can reach is taken for a failure."
  (or *any-stop* (and (any stop-assertion? (assertions-in-force unit statement)) t)))

(defun failing-status? (unit code)
  "Whether the stop CODE is a number that the system does not take for success."
  (when-let (status (constant-value unit code))
    (/= 0 (mod status 256))))

(defun message? (unit statement)
  "Whether STATEMENT always goes on to the next, and keeps no order but that of its own output."
  (and (statement-is? statement 'io 'assign 'if 'continue 'declaration)
       (or (not (statement-is? statement 'io)) (member (third statement) '(print write flush)))
       (null? (jump-labels statement))
       (every (lambda (hazard) (and (eq? (hazard-kind hazard) 'io) (null? (hazard-call-path hazard))))
              (filter keeps-order? (statement-hazards unit statement)))
       (every (partial message? unit) (flatten-once (statement-blocks statement)))))

(defun ends-in-failure? (unit statement any-stop?)
  "Whether STATEMENT certainly ends the run in failure, with nothing but messages. With ANY-STOP?, every STOP does."
  (and (not (conditional-statement? unit statement))
       (match statement
         (`(stop ,_ stop ,code . ,_) (or any-stop? (failing-status? unit code)))
         (`(stop ,_ error-stop ,code . ,_) (or any-stop? (not (constant-value unit code)) (failing-status? unit code)))
         (`(intrinsic-call ,_ abort) t)
         (`(intrinsic-call ,_ exit ,code) (or any-stop? (failing-status? unit code)))
         (`(call ,_ ,name . ,_) (and (null? (jump-labels statement)) (procedure-fails? unit name any-stop?)))
         (_ nil))
       (subset? (map hazard-kind (statement-hazards unit statement)) '(io internal-write stop state))
       (not (calls-procedure? (drop statement 3)))))

(defun procedure-fails? (unit name any-stop?)
  "Whether a call of NAME runs one procedure, which is no more than messages and a statement that `ends-in-failure?`."
  (match (procedure-definitions unit name)
    (`(,index)
     (and (not (symbol-has? (find-symbol unit name) 'indirect))
          (not (getf (outline-of (unit-program unit) index) :recursive))
          (callee-fact (unit-program unit) index (list 'fails any-stop?)
                       (lambda (callee)
                         (when-let (end (find (complement (partial message? callee)) (unit-body callee)))
                           (and (ends-in-failure? callee end any-stop?) t))))))
    (_ nil)))

(defun failing-tail (unit body any-stop?)
  "The statements of BODY from its first output to one that `ends-in-failure?`, if only messages stand between."
  (let* ((ordered (drop-while (lambda (statement) (not (hazard-within unit statement))) body))
         (messages (take-while (partial message? unit) ordered))
         (end (nth (length messages) ordered)))
    (and end (ends-in-failure? unit end any-stop?) (append messages (list end)))))

(defun outside-subscripts (expression)
  "EXPRESSION without the elements and function references in it."
  (rewrite (match-lambda (`(,(or 'element 'function 'bound-function) . ,_) nil)
                         (`(component ,base . ,_) base)
                         (other other))
           (list expression)))

(defun iteration-numbers (unit loop)
  "The names of the index of LOOP and of the integers that it computes from nothing else that varies."
  (fold (lambda (names statement)
          (match statement
            (`(assign ,_ (var ,name) ,value)
             :when (and (scalar-integer? unit `(var ,name)) (not (contains-node? '(element function) (list value)))
                        (intersection names (mentioned-names (list value))))
             (cons name names))
            (_ names)))
        (list (loop-index loop)) (statements-inside loop)))

(defun tests-index? (unit loop branch)
  "Whether the IF or SELECT CASE BRANCH asks for the number of the iteration of LOOP. It may then be all that keeps the
later iterations from running out of bounds."
  (intersection (iteration-numbers unit loop) (mentioned-names (outside-subscripts (fourth branch)))))

(defun branch-tails (unit branch any-stop?)
  "The `failing-tail` of each block of the statement BRANCH, if directives can be put around them."
  (and (statement-is? branch 'if 'select) (hazard-within unit branch)
       (not (any (partial statement-flags unit) (all-statements (list branch))))
       (not (any (lambda (around) (statement-is? around 'do-concurrent)) (statement-ancestors unit branch)))
       (filter-map (lambda (body) (failing-tail unit body any-stop?)) (statement-blocks branch))))

(defun tails-within (unit loop any-stop?)
  "The `branch-tails` in LOOP that need not keep it serial."
  (and (room-for-region? unit loop)
       (append-map (lambda (branch)
                     (when-let (tails (branch-tails unit branch any-stop?))
                       (and (not (tests-index? unit loop branch)) tails)))
                   (statements-inside loop))))

(defanalysis failing-tails (unit loop)
  "The lists of statements in LOOP that end the run in failure, and that are not to keep it serial."
  (and (hazard-within unit loop) (contains-node? '(stop call intrinsic-call) loop)
       (tails-within unit loop (any-stop-fails? unit loop))))

(defun outside-tails (body tails)
  "The statements of BODY, at any depth, that are in none of TAILS."
  (let ((within (list->set (map statement-id (all-statements (flatten-once tails))))))
    (remove (lambda (statement) (set-member? within (statement-id statement))) (running-statements body))))

(defun obstacle-outside (unit loop tails)
  "The `order-obstacle` of LOOP if it held neither the statements of TAILS nor the checks of its callees, and did
not aim its cursors."
  (any (lambda (statement)
         (or (and (any (lambda (target) (leaves? unit target loop)) (jump-targets unit statement))
                  (exit-refusal unit loop statement))
             (when-let (hazard (find (complement (partial aims-cursor? unit loop statement))
                                     (unchecked-hazards unit statement)))
               (hazard-refusal unit statement hazard))))
       (outside-tails (list loop) tails)))

(defanalysis thread-order-obstacle (unit loop)
  "As `order-obstacle`, for running LOOP on threads as it is written."
  (when-let (obstacle (order-obstacle unit loop))
    (cond ((not (and (do-loop? loop) (not (flow-obstacle unit))
                     (or (eq? (refusal-kind obstacle) 'internal-write) (may-fail? unit loop) (loop-cursors unit loop))))
           obstacle)
          ((obstacle-outside unit loop (failing-tails unit loop)))
          ((and *strict-stop* (may-fail? unit loop)) (refusal-with obstacle :hint "leave out --strict-stop"))
          (else nil))))

(defun may-fail? (unit loop)
  "Whether LOOP, or a procedure that it calls, has a branch that ends the run in failure and need not keep it serial."
  (or (failing-tails unit loop) (called-checkers unit loop)))
