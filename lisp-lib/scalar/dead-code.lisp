;;; Removing assignments that nothing reads, and statements that nothing reaches.

(defun dead-assignment? (unit statement)
  "Whether STATEMENT only stores into a scalar that is not read afterwards."
  (match statement
    (`(assign ,id ,(and target `(var ,name)) ,_)
     (when-let (variable (find-variable unit name))
       (and (plain-scalar? variable) (own-expressions statement) (plain-operands? unit target)
            (null? (statement-hazards unit statement))
            (not (intersection '(target bind-c allocatable) (variable-attributes variable)))
            (set-empty? (set-intersection (overlapping-names unit variable) (fact-after (live-variables unit) id))))))
    (_ nil)))

(defphase dead-code (unit)
  "Remove the assignments to scalars whose values are never read."
  :on nil
  (let ((result (edit-statements unit
                                 (lambda (statement) (and (not (dead-assignment? unit statement)) (list statement))))))
    (if (eq? result unit) unit (dead-code-phase result))))

(defun unreachable-statements (unit body)
  "The outermost statements of BODY that cannot run and can be removed."
  (append-map (lambda (statement)
                (if (and (not (set-member? (reachable-nodes unit) (statement-id statement)))
                         (editable? unit statement) (removable? unit statement))
                    (list statement)
                    (and (statement-is? statement 'do 'while 'if 'select)
                         (append-map (partial unreachable-statements unit) (statement-blocks statement)))))
              body))

(defphase unreachable-code (unit)
  "Remove the statements that no path leads to."
  :on nil
  (edit-unit unit (lambda () (and (editable-statements unit)
                                  (map (lambda (statement) (list statement nil))
                                       (unreachable-statements unit (unit-body unit)))))))
