;;; The statements that stand for a reduction for which the clause will not do.

(defrecord hand-merge "The statements that go BEFORE a region, at its START, at its END and AFTER it; the new
variables that are PRIVATE in it; and ADDITIONS to its loop, as `with-additions` takes them."
  (before start end after private additions))

(defun hand-merge (unit loop sharing)
  "The statements that stand for the reduction SHARING of LOOP, within `edit-unit`."
  (let* ((own `(var ,(variable-name (sharing-variable sharing))))
         (whole (shared-twin! unit own)))
    (make-hand-merge :before (twin-start unit own whole)
                     :start (list (new-assignment own (first-copy-value (sharing-operator sharing) whole)))
                     :end (list (merging-statement unit loop sharing whole own))
                     :after (twin-end unit own whole))))

(defun shared-twin! (unit `(var ,name))
  "A new variable like NAME, for all threads to merge their copies of it into. An array comes as a section, since
gfortran would free a whole one that is assigned an array of negative extent."
  (let* ((variable (find-variable unit name))
         (shape (variable-shape variable))
         (twin (declare-variable! unit (str (variable-label variable) "_all") :like name
                                  :attributes (and shape '(allocatable))
                                  :shape (map (constantly '(bounds nil nil)) shape))))
    (if shape `(element ,twin ,@(map (constantly '(range nil nil nil)) shape)) `(var ,twin))))

(defun twin-start (unit own twin)
  "The statements that give TWIN the value of OWN. Under flags such as -fno-realloc-lhs, no assignment allocates it."
  (let* ((shape (variable-shape (find-variable unit (second own))))
         (extents (map-indexed (lambda (k bounds)
                                 (or (constant-extent unit bounds)
                                     (and (intrinsic-available? unit 'size) `(intrinsic size ,own ,(1+ k)))))
                               shape))
         (value (copied-value unit own)))
    (cond ((null? shape) (list (new-assignment twin value)))
          ((every identity extents)
           (list (new-statement 'allocation 'allocate nil `(element ,(second twin) ,@extents))
                 (new-assignment twin value)))
          (else (list (new-statement 'allocation 'allocate `((keyword source ,value)) `(var ,(second twin))))))))

(defun twin-end (unit own twin)
  "The statements that give OWN the value of TWIN, and free that."
  (cons (new-assignment own twin)
        (and (variable-shape (find-variable unit (second own)))
             (list (new-statement 'allocation 'deallocate nil `(var ,(second twin)))))))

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
