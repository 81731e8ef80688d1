;;; The steps from a nest to its normal form, in their order.

(defun structured-form (unit loop taken)
  "The form of LOOP with IFs for its jumps, or nil if its text must stay as it is. Its new variables will have no name
in the set TAKEN."
  (when-let* ((open? (not (or (and (text-obstacle unit loop) (not (contains-node? '(block) loop)))
                              (remark-obstacle unit loop) (shares-new-locals? unit))))
              (form (with-own-index (without-scopes (make-normal-form :unit unit :loop loop :taken taken)))))
    (and (not (rewording-obstacle (normal-form-unit form) (normal-form-loop form))) (without-jumps form))))

(defun with-own-index (form)
  "FORM with a new index, if the last value of its own is needed afterwards."
  (let* ((unit (normal-form-unit form)) (loop (normal-form-loop form)) (index (loop-index loop)))
    (if (and (eq? (loop-step loop) 1) (not (header-obstacle unit loop)) (live-index? unit loop)
             (not (leaves-but-by-stop? unit loop)) (not (contains-node? '(implied-do) loop))
             (every (partial fixed-integer? unit loop) (loop-control loop)) (not (inquired-names (loop-control loop)))
             (own-scalar? unit loop (find-variable unit index)))
        (normal-form-with
         (with-normal-loop form (lambda ()
                                  (let ((own (declare-variable! unit (str (display-name index) "_") :like index)))
                                    (substitute `(((var ,index) (var ,own))) loop))))
         :after (list (new-assignment `(var ,index) (maximum-of (loop-first loop) (plus (loop-last loop) 1)))))
        form)))

(defun leaves-but-by-stop? (unit loop)
  "Whether the run may go on after LOOP has been left early."
  (any (lambda (statement) (and (not (statement-is? statement 'stop))
                                (any (lambda (target) (leaves? unit target loop)) (jump-targets unit statement))))
       (statements-inside loop)))

(defun normalised (form)
  "The normal form that the `structured-form` FORM has."
  (fold (lambda (form step) (step form))
        form
        (list uncollapsed respelled with-own-windows counting-up with-sweeps-turned with-diagonals-by-columns
              with-own-work-arrays where-allocated)))

(defun with-plain-sweeps (form)
  "As `normalised`, for a loop that only holds sweeps together, and keeps its iterations."
  (where-allocated (respelled form)))

(defun with-own-windows (form)
  "FORM `with-whole-windows` for its own loop, whose ends then run before and after it."
  (let ((cut (and (null? (normal-form-grids form)) (with-whole-windows form (list (normal-form-loop form))))))
    (if (and cut (not (eq? cut form))) (respelled cut) form)))

(defun respelled (form)
  "FORM after the steps that leave the iterations of its loop as they are."
  (parameterize ((*unwritten* 0))
    (fold (lambda (form step) (step form))
          form
          (list with-sums-as-written without-reallocations with-helpers-opened with-plain-temporaries
                with-rows-as-sections with-plain-formulas with-tested-sums-named with-products-as-sums
                with-short-extents with-counted-components with-walls-apart with-turns-in-rows without-idle-guards
                without-offsets with-checks-deferred with-test-scanned with-ends-apart without-settled-tests
                with-tests-as-bounds with-plain-interiors without-skipped-sums without-carried-scalars
                without-temporaries without-partial-sums with-coefficients-ahead with-rows-counted with-grids
                with-plain-origins))))

(defun with-plain-interiors (form)
  "FORM with the ends of its rows apart. Neighbours are then offsets."
  (let* ((form (with-centred-windows form))
         (peeled (without-wraps (with-edges-peeled
                                 (with-whole-windows form (rest (nest-loops (normal-form-loop form))))))))
    (if (eq? peeled form) form (without-offsets peeled))))

(defun with-helpers-opened (form)
  "FORM `without-helpers`. The phase `components` could not see the sums that those keep in components."
  (let ((opened (without-helpers form))) (if (eq? opened form) form (with-own-scalars opened))))

(defun where-allocated (form)
  "FORM under a test that the arrays are allocated whose bounds it asks for, if that is not known."
  (let* ((unit (normal-form-unit form))
         (loop (normal-form-loop form))
         (tests (first (existence-conditions unit loop (without-grids form loop)))))
    (if tests
        (normal-form-with (with-conditions form tests)
                          :unit (replace-statement unit loop (list (new-if (conjunction tests) (list loop)))))
        form)))

(defun in-users-terms (form nest)
  "NEST, which a plan has made of an isolated copy of the loop of FORM, with the arrays that the user has and with the
statements around that loop; nil if it cannot be put so. What was proved of the grids is carried over."
  (let* ((grids (map (lambda (grid) (list (grid-name grid) (grid-array grid))) (normal-form-grids form)))
         (proved (if grids (with-proved nest (filter (partial open-to-proof? nest) (unit-loops nest))) nest))
         (body (as-unwritten (without-grids form (append (normal-form-before form) (unit-body nest)
                                                         (normal-form-after form))))))
    (and (not (intersection (map first grids) (mentioned-names body)))
         (with-proofs (unit-with nest :body body :symbols (remove (lambda (entry) (assoc (second entry) grids))
                                                                  (unit-symbols nest)))
                      (substitute grids (unit-proofs proved))))))

(defun tests-in-users-terms (form conditions)
  "CONDITIONS on the loop of FORM, as they can be tested before its first statement."
  (substitute (filter-map (match-lambda (`(assign ,_ ,target ,(? integer? value)) (list target value)) (_ nil))
                          (normal-form-before form))
              (as-allocated (normal-form-before form) (without-grids form conditions))))

(defun open-to-proof? (nest loop)
  "Whether a later phase may ask if LOOP of the isolated NEST is parallel."
  (or (innermost? loop)
      (not (or (contains-node? '(omp) loop) (governed? nest loop)
               (any (partial strip-loop? nest) (cons loop (statement-ancestors nest loop)))))))
