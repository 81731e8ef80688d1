;;; Subscripts that plainly have one value in several iterations, so that no assertion about them is offered.

(defun repeats-element? (unit loop `(,statement ,reference))
  "Whether the subscripts of REFERENCE, with what the iteration of LOOP has just stored in them, stay the same; or the
one that changes has a value twice in the first iterations, as `k/2` has."
  (let* ((written (append-map cdr (reference-parts reference)))
         (subscripts (with-stored-values unit loop statement written)))
    (and (not (reference-call reference))
         (match (remove (partial invariant-in? unit loop) subscripts)
           (nil (not (or (equal? subscripts written) (calls-procedure? subscripts))))
           (`(,subscript)
            (or (has-too-few-values? unit loop subscript)
                (and (invariant-in? unit loop (substitute `((,(loop-variable loop) 0)) (list subscript)))
                     (or (coarsens-index? unit loop subscript)
                         (items-repeat? unit (statement-context unit loop)
                                        `((implied-do ,(loop-variable loop) ,@(loop-control loop) ,subscript)))))))
           (_ nil)))))

(defun coarsens-index? (unit loop subscript)
  "Whether SUBSCRIPT has no variable but the index of LOOP, and rounds or drops bits."
  (and (not (any (partial find-variable unit) (without (loop-index loop) (mentioned-names (list subscript)))))
       (intersection '(int nint floor ceiling iand ibits ishft shifta shiftr rshift)
                     (map second (collect-nodes '(intrinsic) (list subscript))))))

(defun has-too-few-values? (unit loop subscript)
  "Whether SUBSCRIPT is clamped or masked to fewer values than LOOP has iterations."
  (when-let* ((`(,(? integer? low) ,(? integer? high)) (written-range unit subscript))
              (trips (apply constant-trips unit (loop-control loop))))
    (> trips (- high low -1))))

(defun written-range (unit expression)
  "(LOW HIGH) for the integer EXPRESSION by its text alone, with nil for an end that is open."
  (let ((ends (lambda (which operands) (map (compose which (partial written-range unit)) operands)))
        (of-all (lambda (f numbers) (and (every identity numbers) (apply f numbers))))
        (of-any (lambda (f numbers) (when-let (known (filter identity numbers)) (apply f known)))))
    (match expression
      ((? (partial constant-value unit)) (make-list 2 (constant-value unit expression)))
      (`(,(or 'paren '+) . ,terms) (list (of-all + (ends first terms)) (of-all + (ends second terms))))
      (`(intrinsic max . ,operands) (list (of-any max (ends first operands)) (of-all max (ends second operands))))
      (`(intrinsic min . ,operands) (list (of-all min (ends first operands)) (of-any min (ends second operands))))
      (`(intrinsic iand ,_ ,mask) :when (>= (or (constant-value unit mask) -1) 0) (list 0 (constant-value unit mask)))
      (_ '(nil nil)))))

(defun with-stored-values (unit loop statement expressions)
  "EXPRESSIONS, of STATEMENT, with the integers that the iteration of LOOP has last assigned to their operands."
  (rewrite (lambda (node)
             (match (when-let (variable (and (designator? node) (find-variable unit (designator-name node))))
                      (last-writer unit statement variable))
               ((and writer `(assign ,_ ,target ,value))
                :when (and (inside? unit writer loop) (scalar-integer? unit value) (not (calls-procedure? value))
                           (or (matches? target `(var ,_))
                               (equal? (with-stored-values unit loop writer (cddr target)) (cddr node))))
                `(paren ,@(with-stored-values unit loop writer (list (without-conversion unit value)))))
               (_ node)))
           expressions))

(defun without-conversion (unit value)
  "The integer that VALUE gives another kind, or else VALUE."
  (match value (`(intrinsic int ,(? (partial scalar-integer? unit) inner) . ,_) inner) (_ value)))
