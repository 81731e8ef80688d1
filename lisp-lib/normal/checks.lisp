;;; A nest that may be left early, or may skip a step, can run ahead as if it never did. Each such path becomes a failed
;;; check. Whoever plans the nest so must undo its work when a check fails, and run the user's text.

(defun failed-check ()
  "The statement that stands for a path which the nest is hoped not to take."
  (new-statement 'stop 'error-stop nil))

(defun speculative-form (unit loop taken)
  "The `structured-form` of LOOP with a `failed-check` for each way out of it, and for each way round a step; nil if it
has none, or no such form."
  (let* ((exits (filter (partial plain-exit? unit loop) (statements-inside loop)))
         (beside (with-copy-beside unit loop +unknown-test+))
         (hoped (edit-unit beside (lambda () (map (lambda (exit) `(,exit (,(failed-check)))) exits)))))
    (when-let* ((form (structured-form hoped (find-loop hoped loop) taken))
                (checked (with-pivots-checked (with-bare-checks (without-skipped-steps form)))))
      (and (or exits (not (eq? checked form))) (structured? (normal-form-loop checked)) checked))))

(defun plain-exit? (unit loop statement)
  "Whether STATEMENT does nothing but leave LOOP."
  (and (statement-is? statement 'return 'exit 'cycle 'goto) (not (conditional-statement? unit statement))
       (every (lambda (target) (leaves? unit target loop)) (jump-targets unit statement))))

(defun without-skipped-steps (form)
  "FORM with a check for each IF of its outermost loop that goes by reals, and has the deepest loops in one branch."
  (let* ((unit (normal-form-unit form))
         (root (normal-form-loop form))
         (depth (apply max (map (partial loop-depth unit) (nest-loops root))))
         (heavy? (lambda (body) (any (lambda (inner) (and (do-loop? inner) (= (loop-depth unit inner) depth)))
                                     (all-statements body)))))
    (with-normal-loop
     form
     (lambda ()
       (loop-with root :body
                  (append-map (match-lambda
                               (`(if ,_ nil ,test ,then ,otherwise)
                                :when (and (tests-reals? unit test) (not (eq? (not (heavy? then))
                                                                              (not (heavy? otherwise)))))
                                (if (heavy? then)
                                    (cons (new-if (negated unit test) (list (failed-check))) then)
                                    (cons (new-if test (list (failed-check))) otherwise)))
                               (other (list other)))
                              (loop-body root)))))))

(defun tests-reals? (unit test)
  "Whether TEST only compares reals."
  (every (lambda (part) (and (matches? part (or `(,(or '== '/= '< '<= '> '>=) ,_ ,_) `(not (,_ ,_ ,_))))
                             (any (lambda (side) (floating-type? (expression-type unit side)))
                                  (rest (if (eq? (first part) 'not) (second part) part)))))
         (test-parts unit test)))

(defun with-bare-checks (form)
  "FORM with nothing else in a branch that ends in a STOP, and with the other branch after its IF."
  (let ((stops? (lambda (body) (and body (matches? (last body) `(stop ,_ ,(or 'stop 'error-stop) . ,_))))))
    (with-normal-statements form
                            (match-lambda
                             (`(if ,id nil ,test ,(? stops? then) ,otherwise)
                              (cons `(if ,id nil ,test ,(bare-check then) nil) otherwise))
                             (`(if ,id nil ,test ,then ,(? stops? otherwise))
                              (cons `(if ,id nil ,(negated (normal-form-unit form) test) ,(bare-check otherwise) nil)
                                    then))
                             (other (list other))))))

(defun bare-check (branch)
  "The one `failed-check` that stands for BRANCH, in a list."
  (if (matches? branch `((stop ,_ error-stop nil))) branch (list (failed-check))))

(defun with-pivots-checked (form)
  "FORM with a check of the row that its steps exchange, if a search that finds nothing would leave an old one."
  (let ((unit (normal-form-unit form)) (root (normal-form-loop form)))
    (or (any (lambda (exchange)
               (when-let* ((row (partner-row root exchange))
                           (stale? (not (row-within? unit root (first (exchange-statements exchange)) row
                                                     (loop-variable root) nil)))
                           (search (last (writers-of unit (loop-body root) (find-variable unit (second row)))))
                           (plain? (and (do-loop? search) (literal-step search) (roomy-integer? unit row)
                                        (always-readable? (find-variable unit (second row)))
                                        (steady-end? unit root (loop-high search))))
                           (check (new-if `(or (< ,row ,(loop-variable root)) (> ,row ,(loop-high search)))
                                          (list (new-statement 'stop 'error-stop +added-check+)))))
                 (with-loop-replaced form search (lambda () (list search check)))))
             (and (eq? (literal-step root) 1) (structured? root) (exchanges-in unit (loop-body root))))
        form)))
