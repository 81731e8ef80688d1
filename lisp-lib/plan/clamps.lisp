;;; After `if (x > 700) x = 700`, gfortran works out what follows for the constant on a path of its own. That puts a
;;; later EXP under a test, where it has no vector form. So the constant is written as a formula with the same value.

(defun with-clamps-veiled (unit old)
  "UNIT with formulas for the constants that its SIMD loop OLD chooses on the way to an elementary function."
  (let* ((loop (find-loop unit old)) (body (veiled-clamps unit (loop-body loop))))
    (if (and (not (equal? body (loop-body loop))) (not *comments-only*) (not (unit-has? unit 'promoted-kinds))
             (intrinsic-available? unit 'sign) (not (vector-obstacle? unit loop)) (not (text-obstacle unit loop)))
        (replace-statement unit loop (list (loop-with loop :body body)))
        unit)))

(defun veiled-clamps (unit body)
  "BODY as `with-clamps-veiled` gives it."
  (match body
    (nil nil)
    (`((if ,id ,name ,test ,then ,otherwise) . ,later)
     (let ((veiled (lambda (holds?) (partial veiled-setting unit test holds? later))))
       (cons `(if ,id ,name ,test ,(with-first (veiled t) then) ,(with-first (veiled nil) otherwise))
             (veiled-clamps unit later))))
    (`(,statement . ,later) (cons statement (veiled-clamps unit later)))))

(defun with-first (change items)
  "ITEMS with what CHANGE makes of the first."
  (and items (cons (change (first items)) (rest items))))

(defun veiled-setting (unit test holds? later statement)
  "STATEMENT, which runs just after TEST is found true if HOLDS? or else false, with a formula for a constant that it
passes to an elementary function in LATER."
  (or (when-let* ((`(assign ,id ,(and target `(var ,name)) ,value) statement)
                  (`(,(or '> '>= '< '<=) ,tested ,_) test)
                  (type (expression-type unit target))
                  (open? (and (member type '((real 4) (real 8))) (equal? (expression-type unit tested) type)
                              (constant-sign unit value)
                              (scalar-expression? unit test) (not (calls-procedure? test)) (not (folds? unit tested))
                              (reaches-elementary? (list name) later))))
        (let ((real (if (and (integer? value) (< (abs value) 1000000)) (whole-real type (abs value)) value)))
          ;; SIGN alone needs no masks, so it has a vector form on more machines.
          `(assign ,id ,target ,(if (and holds? (eq? (tested-sign unit test) (constant-sign unit value))
                                         (equal? (expression-type unit real) type))
                                    `(intrinsic sign ,real ,tested)
                                    `(+ ,value (intrinsic sign ,(whole-real type 0) ,tested))))))
      statement))

(defun constant-sign (unit value)
  "1, 0 or -1 if VALUE is plainly a constant with that sign, and no negative zero; else nil."
  (match value
    ((? integer?) (sign value))
    (`(literal (real ,_) . ,_) (if (zero-literal? value) 0 1))
    (`(paren ,inner) (constant-sign unit inner))
    (`(neg ,inner) (and (eq? (constant-sign unit inner) 1) -1))
    (`(var ,name) (let ((entry (find-symbol unit name)))
                    (and (eq? (symbol-ref entry :class) 'constant)
                         (match (symbol-ref entry :value)
                           ((? mentioned-names) nil)
                           (number (constant-sign unit number))))))
    (_ nil)))

(defun tested-sign (unit `(,relation ,_ ,limit))
  "1 or -1 if this comparison shows that its first operand has that sign; else nil."
  (let ((side (if (member relation '(> >=)) 1 -1))) (and (eq? (constant-sign unit limit) side) side)))

(defun reaches-elementary? (names body)
  "Whether the value of one of the scalars NAMES goes into an elementary function in the statements BODY."
  (when-let (`(,statement . ,later) body)
    (let ((feeds? (lambda (tree) (intersection names (mentioned-names tree)))))
      (or (any (lambda (call) (and (>= (operation-cost call) +elementary-function-cost+) (feeds? call)))
               (collect-nodes '(intrinsic **) statement))
          (reaches-elementary? (match statement
                                 (`(assign ,_ (var ,name) ,(? feeds?)) (cons name names))
                                 (_ names))
                               later)))))
