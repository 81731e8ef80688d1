;;; The statements that stand for a reduction for which the clause will not do.

(defrecord hand-merge "The statements that go BEFORE a region, at its START, at its END and AFTER it; the new
variables that are PRIVATE in it; and ADDITIONS to its loop, as `with-additions` takes them."
  (before start end after private additions))

(defun hand-merge (unit loop sharing)
  "The statements that stand for the reduction SHARING of LOOP, within `edit-unit`."
  (let* ((variable (sharing-variable sharing))
         (own `(var ,(variable-name variable)))
         (array? (variable-shape variable))
         (whole `(var ,(declare-variable! unit (str (variable-label variable) "_all") :like (variable-name variable)
                                          :attributes (and array? '(allocatable))
                                          :shape (map (constantly '(bounds nil nil)) (variable-shape variable))))))
    (make-hand-merge :before (list (new-assignment whole (copied-value unit own)))
                     :start (list (new-assignment own (first-copy-value (sharing-operator sharing) whole)))
                     :end (list (merging-statement unit loop sharing whole own))
                     :after (cons (new-assignment own whole)
                                  (and array? (list (new-statement 'allocation 'deallocate nil whole)))))))

(defun copied-value (unit `(var ,name))
  "The value of the variable NAME, to be assigned to an allocatable. gfortran would crash on a function's own name."
  (if-let (shape (and (eq? name (unit-ref unit :result)) (symbol-ref (find-symbol unit name) :shape)))
      `(element ,name ,@(map (constantly '(range nil nil nil)) shape))
      `(var ,name)))

(defun first-copy-value (operator whole)
  "What a thread's copy starts as under OPERATOR. Where merging WHOLE twice does no harm, it is WHOLE."
  (case operator
    ((+ ieor) 0)
    ((*) 1)
    ((eqv) '(literal (logical 4) ".true." nil))
    ((or neqv) '(literal (logical 4) ".false." nil))
    (else whole)))

(defun merging-statement (unit loop sharing whole own)
  "The statement that merges OWN, a thread's copy for the reduction SHARING of LOOP, into WHOLE."
  (let ((operator (sharing-operator sharing)) (variable (sharing-variable sharing)))
    (cond ((eq? operator 'or)
           ;; WHOLE may be undefined where the loop only stores .true., and its bits must then not get into the result.
           (new-statement (if (variable-shape variable) 'where 'if) nil own
                          (list (new-assignment whole '(literal (logical 4) ".true." nil))) nil))
          ((binary-operator? operator) (new-assignment whole `(,operator ,whole ,own)))
          ((and (real-extreme? sharing) (kept-by-comparison? unit loop variable))
           (new-statement (if (variable-shape variable) 'where 'if) nil `(,(if (eq? operator 'max) '> '<) ,own ,whole)
                          (list (new-assignment whole own)) nil))
          (else (new-assignment whole `(intrinsic ,operator ,whole ,own))))))
