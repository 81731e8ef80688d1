;;; Reductions for which the clause will not do, so that each thread must merge a private copy by itself.

(defun real-extreme? (sharing)
  "Whether SHARING is a maximum or minimum of reals."
  (and (member (sharing-operator sharing) '(max min)) (floating-type? (variable-type (sharing-variable sharing)))))

(defun finite-constant? (unit expression)
  "Whether EXPRESSION is plainly a number, and so neither a NaN nor an infinity."
  (match expression
    ((or (? integer?) `(literal (,(or 'integer 'real) ,_) . ,_) `(intrinsic ,(or 'huge 'tiny 'epsilon) ,_)) t)
    (`(,(or 'paren 'neg 'pos) ,operand) (finite-constant? unit operand))
    (`(var ,name) (let ((entry (find-symbol unit name)))
                    (and (eq? (symbol-ref entry :class) 'constant) (finite-constant? unit (symbol-ref entry :value)))))
    (_ nil)))

(defun finite-reset? (unit variable statement)
  "Whether STATEMENT, in every build, sets all of VARIABLE to a finite constant."
  (match statement
    (`(assign ,_ (var ,(? (partial eq? (variable-name variable)))) ,value)
     (and (finite-constant? unit value) (not (conditional-statement? unit statement))))
    (_ nil)))

(defun statements-between (unit earlier statement)
  "The statements that may run after EARLIER, one of the `earlier-statements` of STATEMENT, and before STATEMENT."
  (let ((holds? (lambda (other) (or (same-statement? other statement) (inside? unit statement other))))
        (later (rest (drop-while (complement (partial same-statement? earlier)) (statement-block unit earlier)))))
    (append (take-while (complement holds?) later) (list (find holds? later)))))

(defun starts-finite? (unit loop variable)
  "Whether VARIABLE, which LOOP only raises or only lowers, was set to a finite constant and has only gone that way."
  (or (nest-lists? unit nest-finite-starts (variable-name variable))
      (when-let* ((plain? (not (or (unit-has? unit 'has-entries) (variable-aliases unit variable))))
                  (resets (filter (partial finite-reset? unit variable) (earlier-statements unit loop)))
                  (reset (max-by (partial statement-rank unit) resets))
                  (operator (reduction-operator unit loop variable)))
        (let ((between (statements-between unit reset loop)))
          (and (not (entered-by-jump? unit between))
               (every (lambda (statement)
                        (or (not (set-member? (may-write unit statement) (variable-name variable)))
                            (finite-reset? unit variable statement)
                            (let ((own (filter (lambda (use) (same-statement? (first use) statement))
                                               (variable-uses unit nil variable))))
                              (and own (every (lambda (use) (eq? (use-operator unit use) operator)) own)))))
                      (running-statements between)))))))

(defun kept-by-comparison? (unit loop variable)
  "Whether LOOP may change VARIABLE under an IF, which leaves a NaN alone where MAX and MIN need not."
  (any (lambda (`(,statement ,reference)) (or (reference-call reference) (statement-is? statement 'if)))
       (variable-uses unit loop variable)))

(defun merged-by-hand? (unit loop sharing)
  "Whether SHARING is a reduction that a REDUCTION clause on LOOP may get wrong."
  (and (sharing-operator sharing)
       (or (located? sharing)
           (faults-met 'merge unit loop sharing)
           (and (real-extreme? sharing) (kept-by-comparison? unit loop (sharing-variable sharing))
                (not (starts-finite? unit loop (sharing-variable sharing)))))
       t))

(defun room-for-region? (unit loop)
  "Whether lines that are added before and after LOOP are compiled whenever its directive is."
  (not (or (unit-has? unit 'varies-with-openmp) (contains-node? '(boundary) loop) (end-hidden? unit loop)
           (intersection '(conditional unreachable) (statement-flags unit loop)))))
