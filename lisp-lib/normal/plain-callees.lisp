;;; Which procedures are plain enough to be written out, and the form in which they are.

(defun helper-reach (unit name)
  "The `callee-reach` of the one unit that a call of NAME in UNIT runs, if that is a `plain-callee`; else nil."
  (match (and (known-procedure? unit name) (null? (rest (call-targets unit name))) (procedure-definitions unit name))
    (`(,index) (and (not (getf (outline-of (unit-program unit) index) :recursive))
                    (not (member index (unit-ref unit :changed-callees)))
                    (callee-fact (unit-program unit) index '(helper)
                                 (lambda (callee)
                                   (when-let (plain (plain-callee (public-form callee) 'all))
                                     (callee-reach plain))))))
    (_ nil)))

(defun plain-callee (written which)
  "The view of the unit WRITTEN with only assignments, loops, IFs and STOPs, if they are few and call only functions of
scalars once WHICH of its own helpers are written out: `all`, `none` or those `hiding` work; else nil."
  (when-let* ((plain? (and (<= (length (all-statements (unit-body written))) +largest-inlined+)
                           (not (contains-node? '(substring structure implied-do text io allocation
                                                  statement-function)
                                                (without-stops (unit-body written))))
                           (not (flow-obstacle written))
                           (not (intersection '(has-entries varies-with-openmp promoted-kinds)
                                              (unit-ref written :attributes)))
                           (not (contains-node? '(assertion directive) (unit-ref written :declarations)))
                           (not (any (partial statement-flags written) (unit-statements written)))))
              (callee (without-constructors (with-counted-loops (viewed written))))
              (structured (jumpless-body callee (without-idle-associations (unit-body callee))
                                         (lambda (jump) (matches? jump `(return ,_ nil)))))
              (opened (with-own-helpers (by-elements-of-records (unit-with callee :body structured)) which))
              (flat (by-elements-of-records opened))
              (body (without-stops (unit-body flat))))
    (and (every plain-statement? (all-statements body))
         (<= (length (all-statements body)) (* 2 +largest-inlined+))
         (every (partial only-passes-scalars? flat) (all-statements body))
         (not (any (partial takes-bounds? flat) (all-statements body)))
         (not (contains-node? '(component array) body)) (not (names-in-complex? body)) (not (unknown-kinds? body))
         (not (any (lambda (literal) (eq? (type-class (second literal)) 'character)) (collect-nodes '(literal) body)))
         flat)))

(defun with-counted-loops (callee)
  "CALLEE with DO loops for its other loops, as far as that can be done."
  (let ((counted (counted-callee callee)))
    (if (or (contains-node? '(while) (unit-body counted)) (not (set-empty? (backward-labels counted))))
        (first (raised-unit counted empty-set))
        counted)))

(defun without-constructors (callee)
  "CALLEE with assignments to single elements for those that give a list of scalars to an array."
  (if (contains-node? '(array) (unit-body callee))
      (edit-unit callee (lambda ()
                          (filter-map (lambda (statement)
                                        (when-let (spelled (constructor-assignments callee statement))
                                          (list statement spelled)))
                                      (unit-statements callee))))
      callee))

(defun on-records? (callee statement)
  "Whether STATEMENT is `on-components?`, or works on a short array within a dummy, which may be one of many records."
  (or (on-components? callee statement)
      (and (statement-is? statement 'assign) (array-statement? callee statement) (not (may-call? statement))
           (any (lambda (name) (when-let (part (find-variable callee name))
                                 (and (variable-whole part) (variable-has? (whole-variable part) 'dummy)
                                      (variable-shape part) (few-numbers? part))))
                (mentioned-names statement)))))

(defun by-elements-of-records (callee)
  "CALLEE with loops for its statements that are `on-records?`, if those need no test."
  (if (any (partial on-records? callee) (unit-statements callee))
      (let* ((whole (new-if '(literal (logical 4) ".true." nil) (unit-body callee)))
             (unit (unit-with callee :body (list whole)))
             (form (with-loops-for (make-normal-form :unit unit :loop whole) (partial on-records? unit) 'exit)))
        (if (normal-form-conditions form)
            callee
            (unit-with (normal-form-unit form) :body (first (statement-blocks (normal-form-loop form))))))
      callee))

(defun plain-statement? (statement)
  "Whether STATEMENT is an assignment, a counted loop, an IF or a plain EXIT, or draws one random number."
  (or (statement-is? statement 'assign 'do 'if)
      (matches? statement (or `(exit ,_ nil) `(intrinsic-call ,_ random_number (var ,_))))))

(defun only-passes-scalars? (unit statement)
  "Whether the functions that STATEMENT calls, if any, are given scalars, and store into none of them."
  (and (not (contains-node? '(bound-function defined-operation) (statement-header statement)))
       (every (lambda (reference)
                (not (and (reference-call reference) (reference-designator reference)
                          (or (write-reference? reference) (passes-aggregate? reference)))))
              (statement-references unit statement))))

(defun with-own-helpers (callee which)
  "CALLEE with WHICH of its helpers written out, as `plain-callee` has it, if they need no test."
  (let ((whole (new-if '(literal (logical 4) ".true." nil) (unit-body callee))))
    (if (and (may-call-within? whole) (not (eq? which 'none)))
        (let* ((named (with-helpers-names callee (unit-statements callee)))
               (form (parameterize ((*all-helpers* (eq? which 'all)))
                       (without-helpers (make-normal-form :unit (unit-with named :body (list whole)) :loop whole
                                                          :defers t)))))
          (unit-with (normal-form-unit form) :body (first (statement-blocks (normal-form-loop form)))))
        callee)))
