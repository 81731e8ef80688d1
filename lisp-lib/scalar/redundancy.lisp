;;; Computing an expression once: common subexpressions, and invariants of loops.

(defun outermost-among (wanted? expression)
  "The operations of EXPRESSION for which WANTED? is true, but for those within another."
  (fold (lambda (found operation)
          (if (and (wanted? operation) (not (any (partial occurs? operation) found)))
              (append found (list operation))
              found))
        nil (operations-in expression)))

(defun declare-like-expression! (unit stem expression)
  "A new scalar that can hold EXPRESSION, as an expression."
  (let ((type (expression-type unit expression)))
    `(var ,(declare-variable! unit stem :type type
                              :like (find (lambda (name)
                                            (and (find-variable unit name) (equal? (symbol-type unit name) type)))
                                          (mentioned-names expression))))))

(defun redundant-expressions (unit)
  "The expressions that a statement of UNIT computes again, where every statement that computes them can
be changed. None of them lies within another."
  (let* ((editable (list->set (map statement-id (editable-statements unit))))
         (fixed (apply set-union empty-set
                       (map (partial computed-expressions unit)
                            (remove (lambda (statement) (set-member? editable (statement-id statement)))
                                    (running-statements (unit-body unit))))))
         (again (unique (append-map (lambda (statement)
                                      (let ((ready
                                             (set-difference (set-intersection (fact-before (available-expressions unit)
                                                                                            (statement-id statement))
                                                                               (computed-expressions unit statement))
                                                             fixed)))
                                        (append-map (partial outermost-among (partial set-member? ready))
                                                    (own-expressions statement))))
                                    (editable-statements unit)))))
    (remove (lambda (expression) (any (partial occurs? expression) (without expression again))) again)))

(defphase common-subexpressions (unit)
  "Keep in a new variable each expression that is computed again while its operands are the same."
  :on nil
  (let ((redundant (and (editable-statements unit) (list->set (redundant-expressions unit))))
        (holder (memoized (partial declare-like-expression! unit 'shared_value))))
    (edit-statements unit (lambda (statement)
                            (let* ((own (set->list (set-intersection redundant (computed-expressions unit statement))))
                                   (ready (fact-before (available-expressions unit) (statement-id statement))))
                              `(,@(map (lambda (expression) (new-assignment (holder expression) expression))
                                       (remove (partial set-member? ready) own))
                                ,(map-own-expressions (partial substitute (zip own (map holder own))) statement)))))))

(defun hoistable-expressions (unit loop)
  "The largest expressions that every iteration of LOOP computes, and that it does not change."
  (and (do-loop? loop) (literal-step loop) (not (control-obstacle unit loop)) (not (text-obstacle unit loop))
       (not (jump-obstacle unit loop)) (not (order-obstacle unit loop)) (not (any remark? (statements-inside loop)))
       (unique (append-map (lambda (statement)
                             (append-map (partial outermost-among (lambda (expression)
                                                                    (and (set-member? (computed-expressions unit
                                                                                                            statement)
                                                                                      expression)
                                                                         (invariant-in? unit loop expression))))
                                         (own-expressions statement)))
                           (filter (lambda (statement) (statement-is? statement 'assign)) (loop-body loop))))))

(defphase hoist-invariants (unit)
  "Compute before a loop what is the same in all its iterations, provided that it has one."
  :on nil
  (edit-statements unit (lambda (statement)
                          (let* ((loop (find-statement unit (statement-id statement)))
                                 (held (map (lambda (expression)
                                              (list expression (declare-like-expression! unit 'invariant expression)))
                                            (hoistable-expressions unit loop)))
                                 (setup
                                  (map (lambda (`(,expression ,holder)) (new-assignment holder expression)) held)))
                            (if held
                                `(,@(if (proves? unit loop (runs-condition loop))
                                        setup
                                        (list (new-if (runs-condition loop) setup)))
                                  ,(loop-with statement :body (map (lambda (inner)
                                                                     (if (statement-is? inner 'assign)
                                                                         (map-own-expressions (partial substitute held)
                                                                                              inner)
                                                                         inner))
                                                                   (loop-body statement))))
                                (list statement))))))
