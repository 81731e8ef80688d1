;;; Scatter-adds: arrays that a loop only accumulates into, at places that its data decide.

(defparameter *atomic* nil "(UNIT-INDEX LOOP-ID NAME...) for the arrays that are taken to be updated atomically.")

(defun looked-up? (names tree)
  "Whether the expressions TREE take a value from an array, a function or one of the scalars NAMES."
  (or (contains-node? '(element component function intrinsic) tree) (intersection names (mentioned-names tree))))

(defun looked-up-names (assignments)
  "The scalars that ASSIGNMENTS, in their order, give a value that is `looked-up?`."
  (fold (lambda (names assignment)
          (match assignment
            (`(assign ,_ (var ,name) ,value) :when (looked-up? names (list value)) (cons name names))
            (_ names)))
        nil assignments))

(defanalysis scatter-names (unit loop)
  "The arrays of which the text of LOOP updates an element that is `looked-up?`."
  :scope statement
  (let ((assignments (collect-nodes '(assign) loop)))
    (when-let (targets (filter-map (match-lambda (`(assign ,_ ,(and target `(element . ,_)) ,value)
                                                  (and (occurs? target value) target))
                                                 (_ nil))
                                   assignments))
      (let ((names (looked-up-names assignments)))
        (unique (map second (filter (lambda (target) (looked-up? names (cddr target))) targets)))))))

(defanalysis large-scatters (unit loop)
  "The arrays that LOOP scatters into, and that it could reduce if a copy were known to fit on a thread's stack."
  (and (scatter-names unit loop) (not (loop-obstacle unit loop))
       (filter (lambda (variable)
                 (and (member (variable-name variable) (scatter-names unit loop))
                      (accumulating-operator unit loop variable) (not (other-names unit loop variable))
                      (not (per-thread? unit variable)) (not (proved-sharing unit loop variable))
                      (not (any (partial asserted-of? unit loop variable) '(independent private)))
                      (or (uncopyable-because unit variable)
                          (> (or (copy-bytes unit loop variable) *stack-budget*) (/ *stack-budget* 4)))
                      (sharing-refusal (array-sharing unit loop variable))
                      (not (regrouping-obstacle unit loop variable))))
               (variables-to-share unit loop))))

(defun element-updates (unit loop variable)
  "The statements of LOOP that use VARIABLE, if each is an assignment to one element whose subscripts call nothing."
  (let ((statements (unique (map first (variable-uses unit loop variable)))))
    (and (every (match-lambda (`(assign ,_ ,(and target `(element ,name . ,subscripts)) ,value)
                               (and (eq? name (variable-name variable)) (scalar-expression? unit target)
                                    (not (calls-procedure? subscripts)) (accumulation-operator target value)))
                              (_ nil))
                statements)
         statements)))

(defun can-be-atomic? (unit loop variable)
  "Whether each update of VARIABLE, one of the `large-scatters` of LOOP, can be one atomic addition."
  (and (matches? (variable-type variable) `(,(or 'integer 'real) ,(or 4 8)))
       (eq? (reduction-operator unit loop variable) '+)
       (when-let (updates (element-updates unit loop variable))
         (not (any (lambda (update)
                     (any (lambda (around) (statement-is? around 'where 'forall 'do-concurrent))
                          (statement-ancestors unit update)))
                   updates)))))

(defun call-with-atomics (unit loop variables work)
  "Call WORK with the analyses of UNIT taking LOOP to update VARIABLES atomically."
  (parameterize ((*atomic* (list* (unit-ref unit :index) (statement-id loop) (map variable-name variables))))
    (work)))

(defun atomic-sharing (unit loop variable)
  "The sharing of VARIABLE by atomic updates, within `call-with-atomics` for it; or nil."
  (and (member (variable-name variable) (scatter-names unit loop))
       (equal? (take *atomic* 2) (list (unit-ref unit :index) (statement-id loop)))
       (member (variable-name variable) (cddr *atomic*))
       (make-sharing :variable variable :kind 'shared :atomic t)))
