;;; The spellings of a loop that is not a DO, each as a cycle that steps its index last.

(defun cycle-at (unit statements)
  "The cycle with which the list STATEMENTS starts, or nil."
  (match statements
    (`((while ,_ ,_ ,(? pair? test) ,body) . ,_) (make-cycle :old (take statements 1) :test test :body body))
    (`((while ,_ ,name nil ,body) . ,_)
     (cycle-left-by (take statements 1) body
                    (lambda (jump) (and (matches? jump `(exit ,_ ,(or 'nil (? (partial eq? name))))) '(nil)))))
    (`((label ,id ,_) . ,later)
     :when (and (set-member? (backward-labels unit) id) (null? (rest (table-ref (jumps-by-label unit) id))))
     (labelled-cycle unit (first statements) later))
    (_ nil)))

(defun labelled-cycle (unit label later)
  "The cycle that starts at the statement LABEL, which the statements LATER follow; or nil."
  (let* ((back? (lambda (statement)
                  (and (matches? statement `(goto ,_ ,(? (partial eq? (third label)))))
                       (only-jump? unit label statement))))
         (closes? (lambda (statement) (or (back? statement) (and (matches? statement `(if ,_ nil ,_ (,_ . ,_) nil))
                                                                 (back? (last (nth 4 statement)))))))
         (between (take-while (complement closes?) later))
         (end (nth (length between) later))
         (old `(,label ,@between ,end))
         (body (drop-while (lambda (statement) (statement-is? statement 'continue)) between)))
    (match (list body end)
      (`(nil (if ,_ ,_ ,test ,then ,_)) (make-cycle :old old :test test :body (butlast then)))
      (`(,_ (if ,_ ,_ ,test (,_) ,_)) (make-cycle :old old :test test :body body :bottom? t))
      (`(,_ (goto . ,_)) (cycle-left-by old body (match-lambda (`(goto ,_ ,exit) (list exit)) (_ nil))))
      (_ nil))))

(defun cycle-left-by (old body way-out)
  "The cycle OLD that repeats BODY until a test at its start or its end leaves it; or nil. WAY-OUT gives the label that
a jump goes to in a list, or nil if that does not leave."
  (let ((leaves? (match-lambda (`(if ,_ nil ,_ (,jump) nil) (way-out jump)) (_ nil)))
        (cycle (lambda (test . fields)
                 (apply make-cycle :old old :test `(not ,(fourth test)) :exit (first (way-out (first (nth 4 test))))
                        fields))))
    (match body
      (`(,(? leaves? test) . ,others) (cycle test :body others))
      (`(,(and stepping `(assign . ,_)) ,(? leaves? test) . ,others)
       (cycle test :body `(,@others ,stepping) :lead 'before-test))
      (_ (and body (leaves? (last body)) (cycle (last body) :body (butlast body) :bottom? t))))))

(defun stepping-last (unit cycle before)
  "(CYCLE BEFORE) for CYCLE and the statement BEFORE it. If it steps its index first, it starts a step further on."
  (or (when-let* ((`(assign ,id (var ,index) ,(? (partial constant-value unit) start)) before)
                  (stepping (if (cycle-lead cycle) (last (cycle-body cycle)) (first (cycle-body cycle))))
                  (step (and stepping (equal? (symbol-type unit index) +default-integer+)
                             (own-increment unit stepping index)))
                  (near? (and (integer? step) (/= step 0)
                              (< (+ (abs step) (abs (constant-value unit start))) +bound-margin+)))
                  (moved (if (cycle-lead cycle) cycle (cycle-stepped-later unit cycle index step))))
        (list moved `(assign ,id (var ,index) ,(plus start step))))
      (and (not (cycle-lead cycle)) (list (or (cycle-stepped-at-end unit cycle) cycle) before))))

(defun cycle-stepped-at-end (unit cycle)
  "CYCLE, which steps its index on the way, with that statement last and the next value in those after it; or nil."
  (any (lambda (stepping)
         (when-let* ((`(assign ,_ (var ,index) ,_) stepping)
                     (later (and (mentions? (cycle-test cycle) index)
                                 (rest (drop-while (complement (partial eq? stepping)) (cycle-body cycle)))))
                     (step (own-increment unit stepping index)))
           (and (integer? step) (every (partial only-reads-by-name? unit index) later)
                (cycle-with cycle :body `(,@(take-while (complement (partial eq? stepping)) (cycle-body cycle))
                                          ,@(substitute-variable index `(paren ,(plus `(var ,index) step)) later)
                                          ,stepping)))))
       (cycle-body cycle)))

(defun only-reads-by-name? (unit index statement)
  "Whether STATEMENT comes to its end or stops, and does nothing with the scalar INDEX but to take its value by name."
  (let ((variable (find-variable unit index)))
    (and (not (used-aliases unit nil variable)) (not (contains-node? '(label namelist implied-do) statement))
         (not (member 'allocation (map statement-kind (all-statements (list statement)))))
         (every (lambda (inner)
                  (and (or (statement-is? inner 'stop)
                           (every (partial stays-within? (list statement)) (jump-targets unit inner)))
                       (every (lambda (reference)
                                (or (not (eq? (reference-name reference) index))
                                    (not (or (write-reference? reference) (reference-indirect reference)
                                             (reference-call reference)))))
                              (statement-references unit inner))))
                (all-statements (list statement))))))

(defun cycle-stepped-later (unit cycle index step)
  "CYCLE, which starts by adding STEP to INDEX, with that statement last; or nil."
  (when-let (`(,bound ,strict?) (and (rest (cycle-body cycle)) (index-bound (cycle-test cycle) index step)))
    (and (equal? (expression-type unit bound) +default-integer+)
         (every (lambda (target) (or (stays-within? (cycle-body cycle) target) (starts-next? cycle target)))
                (append-map (partial jump-targets unit) (all-statements (cycle-body cycle))))
         (or (and strict? (= (abs step) 1)) (runs-through? unit cycle))
         (cycle-with cycle :lead 'after-test :body `(,@(rest (cycle-body cycle)) ,(first (cycle-body cycle)))
                     :test `(,(if (positive? step) '<= '>=) (var ,index)
                             ,(plus bound step (if strict? (- (sign step)) 0)))))))

(defun starts-next? (cycle target)
  "Whether the TARGET of a jump is the next iteration of CYCLE."
  (and (eq? (first target) 'cycle) (same-statement? (second target) (first (cycle-old cycle)))))

(defun stays-within? (body target)
  "Whether the TARGET of a jump is a statement within BODY."
  (and (rest target) (any (partial same-statement? (second target)) (all-statements body))))

(defun step-back (cycle counting)
  "In a list, the statement that leaves in the index of COUNTING what CYCLE did, if the DO loop goes a step too far."
  (and (eq? (cycle-lead cycle) 'after-test)
       (let ((index `(var ,(counting-index counting))))
         (list (new-assignment index (minus index (counting-step counting)))))))

(defun without-idle-steps (unit steps)
  "UNIT without those of STEPS, each a `step-back`, whose value nothing reads."
  (edit-unit unit
             (lambda ()
               (filter-map (lambda (statement)
                             (and (not (set-member? (fact-after (live-variables unit) (statement-id statement))
                                                    (variable-name (find-variable unit (second (third statement))))))
                                  (list statement nil)))
                           steps))))
