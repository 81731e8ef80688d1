;;; IFs that the loop bounds or the known facts can stand for, and IFs whose outcome the nest does not change.

(defun without-settled-tests (form)
  "FORM without the comparisons of integers whose outcome is known."
  (let* ((unit (normal-form-unit form))
         (settled? (lambda (statement test) (and (integer-comparison? unit test) (proves? unit statement test)))))
    (with-branches-chosen form
                          (lambda (statement)
                            (let ((tests (test-parts unit (fourth statement))))
                              (cond ((calls-procedure? tests) (fourth statement))
                                    ((any (lambda (test) (settled? statement (negated unit test))) tests) nil)
                                    (else (or (conjunction (remove (partial settled? statement) tests)) t))))))))

(defun test-parts (unit condition)
  "The conditions that must all hold for CONDITION to, with each .NOT. taken inwards."
  (match condition
    (`(,(or 'and 'paren) . ,operands) (append-map (partial test-parts unit) operands))
    (`(not ,inner) (match (negated unit inner)
                     ((and same `(not ,_)) (list same))
                     (opposite (test-parts unit opposite))))
    (_ (list condition))))

(defun with-branches-chosen (form outcome)
  "FORM with what OUTCOME gives for the test of each of its IFs: t, nil or a condition."
  (let ((parts (partial test-parts (normal-form-unit form))) (loop (normal-form-loop form)))
    (if (and (contains-node? '(if) loop) (not (contains-node? '(label) loop)))
        (with-normal-statements form
                                (match-lambda
                                 ((and statement `(if ,_ nil ,test ,then ,otherwise))
                                  (match (outcome statement)
                                    (t then)
                                    (nil otherwise)
                                    (new (list (if (equal? (parts new) (parts test))
                                                   statement
                                                   (replace-nth 3 statement new))))))
                                 (other (list other))))
        form)))

(defun integer-comparison? (unit test)
  "Whether TEST compares two integers of 32 or 64 bits that can be evaluated anywhere."
  (and (matches? test `(,(or '== '/= '< '<= '> '>=) ,_ ,_))
       (every (lambda (side) (and (testable-trips? unit side) (roomy-integer? unit side))) (rest test))))

(defun without-idle-guards (form)
  "FORM without the IFs around a loop that only ask whether it runs, nor the assignments that give its index a start."
  (let ((unit (normal-form-unit form)) (root (normal-form-loop form)))
    (if (and (contains-node? '(if) root) (structured? root))
        (with-normal-statements form (lambda (construct) (list (map-blocks (partial unguarded unit) construct))))
        form)))

(defun unguarded (unit body)
  "BODY, a block of UNIT, as `without-idle-guards` gives it."
  (match body
    (nil nil)
    (`((assign ,_ ,index ,(? (partial testable-trips? unit))) ,(? (partial idle-guard? unit) guard) . ,later)
     :when (let ((loop (first (nth 4 guard))))
             (and (equal? index (loop-variable loop)) (not (occurs? index (loop-control loop)))))
     (unguarded unit (cons guard later)))
    (`(,statement . ,later)
     (cons (if (idle-guard? unit statement) (first (nth 4 statement)) statement) (unguarded unit later)))))

(defun idle-guard? (unit statement)
  "Whether STATEMENT is an IF around one loop, which has no iteration if its test fails."
  (when-let (`(if ,id nil ,test (,(? do-loop? loop)) nil) statement)
    (and (integer-comparison? unit test) (literal-step loop) (safe-bounds? unit loop)
         (not (placement-obstacle unit statement (loop-control loop)))
         (not (control-obstacle unit (find-loop unit loop)))
         (definable? unit (find-loop unit loop) (find-variable unit (loop-index loop)))
         (proves? unit (find-statement unit id) `(or ,test (not ,(runs-condition loop)))))))

(defun with-tests-as-bounds (form)
  "FORM with narrower loops where an IF around all that they do limits an index."
  (let ((unit (normal-form-unit form)))
    (if (and (contains-node? '(if) (normal-form-loop form)) (structured? (normal-form-loop form)))
        (with-normal-statements form (lambda (statement)
                                       (list (if (do-loop? statement) (narrowed-loop unit statement) statement))))
        form)))

(defun narrowed-loop (unit loop)
  "LOOP with as many as can be of the tests at the bottom of its perfect nest in its bounds."
  (let ((loops (perfect-nest loop)) (written (find-loop unit loop)))
    (match (loop-body (last loops))
      (`((if ,id nil ,test ,then nil))
       (or (any (lambda (limit)
                  (when-let (`(,lows ,highs) (and (not (calls-procedure? (list test (map loop-control loops))))
                                                  (not (any (partial live-index? unit) (nest-loops written)))
                                                  (index-limits unit written loop limit)))
                    (let ((others (conjunction (without limit (test-parts unit test)))))
                      (narrowed-loop unit (first (wrapped-in (cons (clipped-loop loop lows highs) (rest loops))
                                                             (if others `((if ,id nil ,others ,then nil)) then)))))))
                (test-parts unit test))
           (every-other unit loop)
           loop))
      (_ loop))))

(defun index-type (unit loop) "The type of the index of LOOP." (symbol-type unit (loop-index loop)))

(defun index-limits (unit written loop test)
  "(LOWS HIGHS) for the index of LOOP, which UNIT has as WRITTEN, that hold just when TEST does; or nil."
  (when-let* ((plain? (and (integer-comparison? unit test) (member (literal-step loop) '(1 -1))
                           (every (lambda (side) (equal? (wider-type (expression-type unit side) (index-type unit loop))
                                                         (index-type unit loop)))
                                  (rest test))))
              (gap (minus (second test) (third test)))
              (factor (find (partial eq? (index-coefficient gap (loop-index loop))) '(1 -1)))
              (point (minus (loop-variable loop) (times factor gap)))
              (steady? (and (invariant-in? unit written point)
                            (or (eq? (car test) '/=) (moderate-point? unit written point)))))
    (case (car test)
      ((==) nil)
      ((/=) (cond ((eq? (minus point (loop-low loop)) 0) `((,(plus point 1)) nil))
                  ((eq? (minus point (loop-high loop)) 0) `(nil (,(plus point -1))))
                  (else nil)))
      (else (solved-bounds (loop-index loop) (map expression->poly (margins test)))))))

(defun with-ends-apart (form)
  "FORM with an iteration of its own for the first or the last of an inner nest, if that takes another branch there."
  (let ((unit (normal-form-unit form)) (root (normal-form-loop form)))
    (if (and (contains-node? '(if) root) (structured? root))
        (with-normal-statements form (lambda (statement)
                                       (or (and (do-loop? statement) (not (same-statement? statement root))
                                                (peeled-end unit statement))
                                           (list statement))))
        form)))

(defun peeled-end (unit loop)
  "The statements for LOOP with the end apart that one of its tests singles out; or nil."
  (when-let* ((end (and (inner-loops loop) (or (branching-end unit loop) (checked-end unit loop))))
              (written (find-loop unit loop))
              (open? (and (eq? (literal-step loop) 1) (not (control-obstacle unit written))
                          (equal? (index-type unit loop) +default-integer+)
                          (every (partial fixed-integer? unit written) (loop-control loop))
                          (not (folds? unit end)) (own-index? unit written)
                          (proves? unit written (runs-condition written)))))
    (let ((own (as-if-written (with-integers-replaced unit `((,(loop-variable loop) ,end))
                                                      (duplicate-statements unit (loop-body loop))))))
      (if (eq? end (loop-first loop))
          (append own (list (loop-with loop :from (plus end 1))))
          (cons (loop-with loop :to (plus end -1)) own)))))

(defun branching-end (unit loop)
  "The first or last value of the index of LOOP, if its `index-test` picks that and has two branches; else nil."
  (when-let* ((`((if ,_ ,_ ,test ,(? pair?) ,(? pair?)) ,comparison) (index-test loop))
              (point (and (equal? test comparison) (integer-comparison? unit test) (tested-point loop test))))
    (find (lambda (end) (eq? (minus point end) 0)) (list (loop-first loop) (loop-last loop)))))

(defun checked-end (unit loop)
  "The same, if LOOP has a STOP under a comparison that turns there, as a check of the diagonal is."
  (any (match-lambda
        ((and statement `(if ,_ nil ,test . ,_))
         :when (and (contains-node? '(stop) statement) (integer-comparison? unit test)
                    (mentions? test (loop-index loop)))
         (find (lambda (end) (member (bound-at (apply minus (rest test)) (loop-index loop) end) '(-1 0 1)))
               (list (loop-first loop) (loop-last loop))))
        (_ nil))
       (loop-body loop)))

(defun own-index? (unit construct &optional (name (loop-index construct)))
  "Whether the statements of CONSTRUCT read the index NAME only by that name."
  (let ((index (find-variable unit name)))
    (and (not (used-aliases unit construct index))
         (not (any (compose reference-indirect second) (variable-uses unit construct index))))))

(defun steady-test (form)
  "A condition that the nest of FORM does not change, and that an IF tests where it is in the way of a plan; or nil."
  (let ((unit (normal-form-unit form)) (loop (normal-form-loop form)))
    (any (lambda (statement)
           (and (matches? statement `(if ,_ nil . ,_)) (obstructs? unit loop statement)
                (find (lambda (test) (and (harmless-condition? unit test) (invariant-in? unit loop test)
                                          (not (placement-obstacle unit loop test))))
                      (test-parts unit (fourth statement)))))
         (and (not (contains-node? '(label) loop)) (statements-inside loop)))))

(defun obstructs? (unit root test)
  "Whether the IF TEST of the nest ROOT is in or around one of its deepest loops, guards a hazard, or stands between the
sweeps of a time step."
  (let* ((loops (nest-loops root))
         (depth (apply max (map (partial loop-depth unit) loops)))
         (around (last (counted-loops-around unit test))))
    (or (any (lambda (loop) (= (loop-depth unit loop) depth))
             (cons around (filter do-loop? (statements-inside test))))
        (hazard-within unit test)
        (and (same-statement? around root) (not (mentions? (collect-nodes '(element) root) (loop-index root)))))))

(defun harmless-condition? (unit condition)
  "Whether CONDITION can be evaluated where the program would not have. A real may be tested only if it is an argument
or a global, since a local that has no value yet can trap."
  (match condition
    (`(,(or 'and 'or 'eqv 'neqv 'not 'paren) . ,operands) (every (partial harmless-condition? unit) operands))
    (`(,(or '== '/= '< '<= '> '>=) . ,sides) :when (not (every (partial scalar-integer? unit) sides))
     (and (not *strict-fp*) (every (partial given-number? unit) sides)))
    (_ (safe-condition? unit condition))))

(defun given-number? (unit expression)
  "Whether EXPRESSION is a constant, or a scalar that UNIT is given."
  (match expression
    ((or (? integer?) `(literal . ,_)) t)
    (`(,(or 'neg 'paren) ,inner) (given-number? unit inner))
    (`(var ,name) (if-let (variable (find-variable unit name))
                      (and (plain-scalar? variable) (testable-variable? unit variable) (outlives-call? unit variable))
                      (scalar-expression? unit expression)))
    (_ nil)))

(defun with-outcome (form test holds?)
  "FORM for when its `steady-test` TEST is true, if HOLDS?, or else false."
  (let* ((unit (normal-form-unit form))
         (`(,true ,false) ((if holds? identity reverse) (list test (negated unit test))))
         (outcome (lambda (statement)
                    (let ((tests (test-parts unit (fourth statement))))
                      (cond ((calls-procedure? tests) (fourth statement))
                            ((member false tests) nil)
                            (else (or (conjunction (without true tests)) t)))))))
    (with-conditions (with-branches-chosen (beside-itself form true) outcome) (list true))))

(defun beside-itself (form test)
  "FORM `with-copy-beside` its loop."
  (normal-form-with form :unit (with-copy-beside (normal-form-unit form) (normal-form-loop form) test)))

(define +unknown-test+ '(text "either") "A condition of which no analysis knows anything. It is never written out.")

(defun with-copy-beside (unit loop test)
  "UNIT with LOOP under TEST, and a copy for when that fails. Whatever LOOP then loses, analyses still see what a run of
the user's text may read from it, leave for it, or jump to."
  (edit-unit unit (lambda () `((,loop (,(new-if test (list loop) (duplicate-statements unit (list loop)))))))))
