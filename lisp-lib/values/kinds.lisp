;;; MIN, MAX and MOD take arguments of one kind. Passes build them without regard to that, and it is mended at the end.

(defun mixed-kinds? (unit node)
  "Whether the intrinsic NODE needs arguments of one kind, and has both default and 64-bit integers."
  (and (member (second node) '(min max mod modulo))
       (equal? (list->set (map (partial expression-type unit) (cddr node))) (set-of +default-integer+ +wide-integer+))))

(defun with-matched-kinds (before after)
  "The unit AFTER with 64-bit arguments in each call with `mixed-kinds?` that the unit BEFORE does not have."
  (let ((mixed (lambda (unit) (filter (partial mixed-kinds? unit) (collect-nodes '(intrinsic) (unit-body unit))))))
    (if (and (not (eq? (unit-body before) (unit-body after))) (mixed after))
        (let ((own (list->set (mixed before))))
          (rewrite-unit (lambda (node)
                          (if (and (eq? (car node) 'intrinsic) (mixed-kinds? after node) (not (set-member? own node)))
                              `(intrinsic ,(second node) ,@(map (partial as-wide after) (cddr node)))
                              node))
                        after))
        after)))

(defun as-wide (unit expression)
  "The integer EXPRESSION as a 64-bit value."
  (if (equal? (expression-type unit expression) +wide-integer+) expression (widened unit expression)))

(defun with-kinds-answered (unit)
  "UNIT with a number for each %KIND whose variable a pass has replaced by an expression, which has no such spelling."
  (if (find-symbol unit 'intrinsic%kind)
      (rewrite-unit (match-lambda (`(component ,(? (complement designator?) value) intrinsic%kind)
                                   (second (expression-type unit value)))
                                  (other other))
                    unit)
      unit))
