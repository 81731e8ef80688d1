;;; An assignment to a whole allocatable array allocates it again only if its shape differs. A test before the nest can
;;; show that it never does.

(defun without-reallocations (form)
  "FORM with sections for the allocatable vectors that it assigns whole, under tests that their lengths are right."
  (let* ((unit (normal-form-unit form))
         (loop (normal-form-loop form))
         (assignments (and (or (may-call-within? loop) (reshapes-only-what-exists? unit loop)) (structured? loop)
                           (filter (partial assigns-whole-vector? unit) (statements-inside loop)))))
    (or (when-let* ((changed (and assignments
                                  (with-normal-statements (with-reshapings-in-view form assignments)
                                                          (lambda (statement)
                                                            (list (if (passed? assignments statement)
                                                                      (to-section statement)
                                                                      statement))))))
                    (steady? (null? (reshapings-within (normal-form-unit changed) (normal-form-loop changed))))
                    (tests (map (partial same-length-conditions changed) assignments)))
          (and (every identity tests) (with-conditions changed (append-map first tests))))
        form)))

(defun with-reshapings-in-view (form statements)
  "FORM, whose STATEMENTS are to keep their targets' shapes. The user's text may have run, and did not."
  (let ((unit (normal-form-unit form)) (loop (normal-form-loop form)))
    (if (and (or (enclosing-loops unit loop) (not (set-empty? (backward-labels unit))))
             (any (lambda (statement) (statement-shapes unit statement 'write)) statements))
        (beside-itself form +unknown-test+)
        form)))

(defun reshapes-only-what-exists? (unit loop)
  "Whether LOOP, which holds no other, may allocate arrays again, and all of those are likely to be there before it.
Among loops, a copy of a whole array is better left for the plans that know it."
  (when-let (variables (and (innermost? loop) (map second (reshapings-within unit loop))))
    (every (lambda (variable) (or (outlives-call? unit variable) (exists-before? unit loop (variable-name variable))))
           variables)))

(defun assigns-whole-vector? (unit statement)
  "Whether STATEMENT gives a whole allocatable vector of numbers the value of an array."
  (when-let* ((`(assign ,_ (var ,name) ,value) statement) (variable (find-variable unit name)))
    (and (variable-has? variable 'allocatable) (not (variable-has? variable 'optional)) (= (variable-rank variable) 1)
         (member (type-class (variable-type variable)) '(integer real complex))
         (not (scalar-expression? unit value)) (not (calls-procedure? value)))))

(defun to-section (`(assign ,id (var ,name) ,value))
  "This assignment, to all the elements that its target has."
  `(assign ,id (element ,name (range nil nil nil)) ,value))

(defun same-length-conditions (form `(assign ,id (var ,name) ,value))
  "(CONDITION...) in a list: the tests before the nest of FORM that this target is there, and as long as its value."
  (let ((unit (normal-form-unit form)))
    (when-let* ((length (section-length unit (find-statement unit id) value))
                (`(,tests) (assuring-conditions unit (normal-form-loop form) (find-statement unit id)
                                                `((== (intrinsic size (var ,name) 1) ,length)))))
      (list (cons `(intrinsic allocated (var ,name)) tests)))))

(defun section-length (unit statement value)
  "The length of the vector VALUE at STATEMENT as an expression, if it is made element by element from a section."
  (match value
    (`(,(or 'var 'element) ,name . ,subscripts)
     (when-let* ((variable (find-variable unit name))
                 (shape (and (not (assumed-size? variable)) (variable-shape variable)))
                 (lens (section-lens unit statement name (or subscripts (whole-ranges shape))))
                 (plain? (null? (lower-bound-needs unit statement lens))))
       (first (lens-extents lens))))
    (_ (any (partial section-length unit statement) (elementwise-operands value)))))
