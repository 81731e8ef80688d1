;;; A compiler has no vector form of EXP and its like under a test. Where the test is the same all along a vector loop,
;;; each outcome gets a loop of its own.

(define +most-switches+ 2 "No more tests than this leave one loop, since each doubles its text.")

(defun steady-settings (unit loop)
  "The assignments directly in LOOP that give a temporary the same value in each iteration."
  (fold (lambda (found statement)
          (match statement
            (`(assign ,_ (var ,name) ,value)
             :when (let ((variable (find-variable unit name)))
                     (and (plain-scalar? variable) (steady-with? unit loop found value)
                          (= (count write-use? (variable-uses unit loop variable)) 1)
                          (temporary-of? unit loop variable)))
             (append found (list statement)))
            (_ found)))
        nil (loop-body loop)))

(defun steady-with? (unit loop settings expression)
  "Whether EXPRESSION is the same throughout LOOP once the statements SETTINGS have run."
  (and (not (calls-procedure? expression)) (not (contains-node? '(statement-function) expression))
       (not (mentions? expression (loop-index loop)))
       (invariant-in? unit loop (substitute (map (lambda (setting) (list (third setting) 1)) settings) expression))))

(defun switches (unit loop wanted?)
  "The first few IFs directly in LOOP that are WANTED?, and whose tests its `steady-settings` decide."
  (when-let (tests (filter (lambda (statement) (and (matches? statement `(if ,_ nil . ,_)) (wanted? statement)))
                           (loop-body loop)))
    (let ((settings (steady-settings unit loop)))
      (take (filter (lambda (statement) (steady-with? unit loop settings (fourth statement))) tests) +most-switches+))))

(defun switched (unit loop tests)
  "Statements with a copy of LOOP for each outcome of its IFs TESTS, within `edit-unit`."
  (match tests
    (nil (duplicate-statements unit (list loop)))
    (`(,(and test `(if ,_ ,_ ,condition . ,branches)) . ,later)
     (list (apply new-if condition
                  (map (lambda (branch)
                         (switched unit (loop-with loop :body (replace-statements `((,test ,branch)) (loop-body loop)))
                                   later))
                       branches))))))

(defreordering take-out-switches (unit loop wanted?)
  "Test before LOOP, where it runs, its `switches` that are WANTED?."
  :carries all
  :obstacle (lambda (unit loop wanted?)
              (or (and (null? (switches unit loop wanted?)) (refuse unit loop 'shape "no test stays the same"))
                  (nest-obstacle unit loop) (step-obstacle unit loop '(1 -1))
                  (and (not (and (safe-bounds? unit loop) (invariant-in? unit loop (loop-control loop))))
                       (refuse unit loop 'loop-control "its bounds cannot be evaluated again"))))
  :rewrite (lambda (unit loop wanted?)
             (let* ((settings (steady-settings unit loop))
                    (body (append settings (switched unit (loop-with loop :body (difference (loop-body loop) settings))
                                                     (switches unit loop wanted?)))))
               (if (proves? unit loop (runs-condition loop)) body (list (new-if (runs-condition loop) body))))))
