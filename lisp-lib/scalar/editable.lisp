;;; Which statements the scalar phases may change, and where in them.

(defanalysis reachable-nodes (unit)
  "The set of the nodes of UNIT's flow graph that can run."
  (list->set (reachable (flow-graph unit) '(entry))))

(defun editable? (unit statement)
  "Whether a scalar phase may change, remove or add a statement before STATEMENT."
  (and (not (statement-flags unit statement))
       (not (governed? unit statement))
       (not (closed? unit statement))
       (not (remarks-above unit statement))
       (every (lambda (around) (and (statement-is? around 'do 'while 'if 'select) (not (statement-flags unit around))))
              (statement-ancestors unit statement))))

(defanalysis editable-statements (unit)
  "The statements of UNIT that can run and that the scalar phases may change."
  (and (not (flow-obstacle unit))
       (not (unit-has? unit 'varies-with-openmp))
       (null? (environment-users (unit-program unit)))
       (not (contains-node? '(directive opaque) (unit-body unit)))
       (filter (lambda (statement)
                 (and (set-member? (reachable-nodes unit) (statement-id statement)) (editable? unit statement)))
               (running-statements (unit-body unit)))))

(defun map-own-expressions (f statement)
  "STATEMENT with F applied to each of its `own-expressions`, but for the step of a loop."
  (match statement
    (_ :when (null? (own-expressions statement)) statement)
    (`(assign ,id (element ,name . ,subscripts) ,value) `(assign ,id (element ,name ,@(map f subscripts)) ,(f value)))
    (`(assign ,id ,target ,value) `(assign ,id ,target ,(f value)))
    (`(if ,id ,name ,test . ,blocks) `(if ,id ,name ,(f test) ,@blocks))
    (_ (loop-with statement :from (f (loop-first statement)) :to (f (loop-last statement))))))

(defun edit-statements (unit f)
  "UNIT with each of its `editable-statements` replaced, innermost first, by the list that F returns for it."
  (let ((editable (list->set (map statement-id (editable-statements unit)))))
    (edit-unit unit (lambda ()
                      (filter-map (lambda (top)
                                    (let ((new (rewrite-statements (lambda (statement)
                                                                     (if (set-member? editable (statement-id statement))
                                                                         (f statement)
                                                                         (list statement)))
                                                                   (list top))))
                                      (and (not (equal? new (list top))) (list top new))))
                                  (unit-body unit))))))

(defun removable? (unit statement)
  "Whether the text of STATEMENT, and all in it, can go without breaking anything else."
  (and (not (text-obstacle unit statement))
       (not (any (lambda (inner) (or (statement-is? inner 'label) (remark? inner)))
                 (all-statements (list statement))))))
