;;; Raising counted DO WHILE loops, and loops made of GOTOs, to DO loops.

(defrecord cycle "A loop that is not a DO. It replaces the statements OLD, and runs BODY, whose last
statement steps the index, while TEST holds. If BOTTOM?, the first iteration is not tested. EXIT is a
label to go to afterwards, or nil. As it is written, the index may be stepped first: `before-test` or `after-test`, as
LEAD says."
  (old test body bottom? exit lead))

(defrecord counting "How a cycle counts: INDEX goes by STEP as far as BOUND, which it does not reach if STRICT?.
START is the value that the statement just before gives it, if that can stand in a DO statement; else nil."
  (index step bound strict? start))

(define +bound-margin+ 1024 "No loop is taken to run to a bound that is this near to huge(0).")

(defun only-jump? (unit label jump)
  "Whether JUMP is the one statement that jumps to the statement LABEL."
  (equal? (map statement-id (table-ref (jumps-by-label unit) (statement-id label))) (list (statement-id jump))))

(defun index-bound (test index step)
  "(BOUND STRICT?) if TEST holds until the variable INDEX, which goes by STEP, is past BOUND, or is at it if
STRICT?; else nil."
  (match (strip-parentheses test)
    (`(not ,inner) (match (strip-parentheses inner)
                     (`(,(and relation (or '< '<= '> '>=)) . ,sides)
                      (index-bound (cons (lookup relation '((< >=) (<= >) (> <=) (>= <))) sides) index step))
                     (_ nil)))
    (`(,(and relation (or '< '<= '> '>=)) ,left ,right)
     (if (mentions? right index)
         (and (not (mentions? left index))
              (index-bound (list (lookup relation '((< >) (<= >=) (> <) (>= <=))) right left) index step))
         (and (equal? left `(var ,index)) (member relation (if (positive? step) '(< <=) '(> >=)))
              (list right (matches? relation (or '< '>))))))
    (_ nil)))

(defun counting-limit (counting)
  "The last value of the index of COUNTING that passes its test."
  (let ((bound (counting-bound counting)))
    (tidy-bound (if (counting-strict? counting) `(- ,bound ,(sign (counting-step counting))) bound))))

(defun counting-ends (counting)
  "(LOW HIGH): the first value and the limit of COUNTING, the lesser first if it runs."
  (let ((ends (list (or (counting-start counting) `(var ,(counting-index counting))) (counting-limit counting))))
    (if (positive? (counting-step counting)) ends (reverse ends))))

(defun named-by-internal? (unit index statement)
  "Whether STATEMENT calls an internal procedure that names the variable INDEX. gfortran looks into those for anything
that could define a DO index, whether it does or not."
  (any (lambda (number)
         (and (getf (outline-of (unit-program unit) number) :host)
              (callee-fact (unit-program unit) number `(names-outer ,index)
                           (lambda (callee)
                             (when-let (own (and (mentions? (unit-body callee) index) (find-variable callee index)))
                               (or (variable-has? own 'hosted) (global-variable? own)))))))
       (called-units unit statement)))

(defun cycle-counting (unit cycle before)
  "How CYCLE, which follows the statement BEFORE, counts; nil if it does not."
  (match (last (cycle-body cycle))
    ((and stepping `(assign ,_ (var ,index) ,_))
     (when-let* ((step (and (equal? (symbol-type unit index) +default-integer+) (own-increment unit stepping index)))
                 (`(,bound ,strict?) (and (integer? step) (/= step 0) (index-bound (cycle-test cycle) index step))))
       (and (equal? (expression-type unit bound) +default-integer+) (not (calls-procedure? bound))
            (plain-operands? unit (list bound `(var ,index)))
            (invariant-in? unit stepping bound)
            (not (any (partial may-define? unit index) (append-map calls-in (all-statements (cycle-body cycle)))))
            (not (any (partial named-by-internal? unit index) (cycle-body cycle)))
            (every (lambda (statement) (invariant-in? unit statement (list bound `(var ,index))))
                   (butlast (cycle-body cycle)))
            (make-counting :index index :step step :bound bound :strict? strict?
                           :start (starting-value unit cycle index before)))))
    (_ nil)))

(defun starting-value (unit cycle index before)
  "The value that the statement BEFORE gives INDEX, if the DO statement for CYCLE can compute it instead."
  (match before
    (`(assign ,_ (var ,(? (partial eq? index))) ,value)
     (and (editable? unit before) (equal? (expression-type unit value) +default-integer+) (testable-trips? unit value)
          (not (mentions? value index)) (every (lambda (old) (invariant-in? unit old value)) (cycle-old cycle))
          value))
    (_ nil)))

(defun cycle-entry (cycle)
  "The statement of CYCLE that runs first."
  (find (lambda (statement) (not (statement-is? statement 'label))) (cycle-old cycle)))

(defun holds-on-entry? (unit cycle counting before condition)
  "Whether CONDITION, on the `counting-ends` of COUNTING, holds when CYCLE is reached from BEFORE."
  (let ((statement (if (counting-start counting) before (cycle-entry cycle))))
    (and (statement-context unit statement) (proves? unit statement condition))))

(defun runs-through? (unit cycle)
  "Whether an iteration of CYCLE that starts always comes to its last statement."
  (every (lambda (statement)
           (and (every (partial stays-within? (cycle-body cycle)) (jump-targets unit statement))
                (subset? (map hazard-kind (effects-hazards (statement-effects unit statement))) '(allocation pointer))))
         (all-statements (cycle-body cycle))))

(defun safe-header? (unit cycle counting)
  "Whether a DO statement can evaluate the limit of COUNTING and store its index before CYCLE would have."
  (or (runs-through? unit cycle)
      (and (or (not (cycle-bottom? cycle)) (testable-trips? unit (counting-bound counting)))
           (or (counting-start counting)
               (definable? unit (cycle-entry cycle) (find-variable unit (counting-index counting)))))))

(defun span-fits? (unit cycle counting before)
  "Whether the distance between the ends of COUNTING, with a step added, is a default integer if CYCLE runs.
A DO loop counts its iterations from that, which CYCLE never computes."
  (let ((`(,low ,high) (counting-ends counting))
        (stride (abs (counting-step counting))))
    (or (any (lambda (lower) (>= (- lower stride) (- stride +bound-margin+)))
             (subscripted-lower-bounds unit cycle (counting-index counting)))
        (holds-on-entry? unit cycle counting before `(>= ,low ,(- stride +bound-margin+)))
        (holds-on-entry? unit cycle counting before `(<= (- ,high ,low) ,(- 2147483647 stride))))))

(defun subscripted-lower-bounds (unit cycle index)
  "The constant lower bounds of the dimensions that INDEX subscripts in every iteration of CYCLE."
  (and (runs-through? unit cycle) (not (assoc 'label (cycle-body cycle)))
       (lower-bounds-in unit (cycle-body cycle) index)))

(defun lower-bounds-in (unit body index)
  "The constant lower bounds of the dimensions that INDEX subscripts in the assignments directly in BODY."
  (append-map (match-lambda (`(assign ,_ . ,sides)
                             (append-map (partial lower-bounds-at unit index) (append-map operand-elements sides)))
                            (_ nil))
              body))

(defun lower-bounds-at (unit index `(element ,name . ,subscripts))
  "The constant lower bounds of the dimensions of this element whose subscript is INDEX."
  (when-let (array (and (not (contains-node? '(range) subscripts)) (find-variable unit name)))
    (let ((assumed (and (assumed-shape? array) (not (variable-has? array 'pointer)) 1)))
      (filter integer? (map (lambda (subscript `(bounds ,lower ,_))
                              (and (equal? subscript `(var ,index)) (or lower assumed)))
                            subscripts (variable-shape array))))))

(defun operand-elements (expression)
  "The array elements that EXPRESSION is, or is the arithmetic of."
  (match expression
    (`(element . ,_) (list expression))
    (`(,(or '+ '- '* '/ 'neg 'paren) . ,operands) (append-map operand-elements operands))
    (_ nil)))

(defun raisable? (unit cycle)
  "Whether the text and the jumps of CYCLE allow a DO loop in its place."
  (let* ((inside (all-statements (cycle-body cycle)))
         (within? (lambda (statement) (any (partial same-statement? statement) inside)))
         (own? (lambda (construct) (same-statement? construct (first (cycle-old cycle))))))
    (and (every (partial editable? unit) (cycle-old cycle))
         (not (any (partial text-obstacle unit) (cycle-old cycle)))
         (not (any remark? inside))
         (intrinsic-available? unit 'max) (intrinsic-available? unit 'min)
         (not (entered-by-jump? unit (cycle-body cycle)))
         (every (match-lambda (`(cycle ,loop) (or (within? loop) (and (cycle-lead cycle) (own? loop))))
                              (`(exit ,construct) (or (within? construct) (own? construct)))
                              (_ t))
                (append-map (partial jump-targets unit) inside)))))

(defun needs-entry-test? (unit cycle counting before)
  "Whether the DO loop for CYCLE has to stand under its test. A DO statement with no iterations still stores its
index, which may be a constant, and its limit and its count can overflow."
  (let* ((`(,low ,high) (counting-ends counting))
         (limit (counting-limit counting)))
    (not (or (cycle-bottom? cycle)
             (and (counting-start counting) (member (constant-value unit low) '(0 1))
                  (or (not (counting-strict? counting)) (matches? limit (or (? integer?) `(var ,_)))))
             (holds-on-entry? unit cycle counting before `(<= ,low ,high))))))

(defun limit-for-one-iteration (counting from)
  "The limit of COUNTING, but no nearer than FROM. A strict bound is compared first, so that it cannot overflow."
  (let* ((direction (sign (counting-step counting)))
         (farther (if (positive? direction) maximum-of minimum-of)))
    (if (counting-strict? counting)
        (simplify-integer `(- ,(farther (tidy-bound `(+ ,from ,direction)) (counting-bound counting)) ,direction))
        (farther from (counting-limit counting)))))

(defun raised-loop (unit cycle counting before)
  "The DO loop for CYCLE in a list, after what saves the first value of its index."
  (let* ((index (counting-index counting))
         (start (counting-start counting))
         (from (or start `(var ,(declare-variable! unit (str (display-name index) "_first") :like index))))
         (to (if (and (cycle-bottom? cycle)
                      (not (holds-on-entry? unit cycle counting before `(<= ,@(counting-ends counting)))))
                 (limit-for-one-iteration counting from)
                 (counting-limit counting)))
         (id-and-name (match (first (cycle-old cycle))
                        (`(while ,id ,name . ,_) (list id name))
                        (_ (list (fresh-id) nil)))))
    `(,@(and (not start) (list (new-assignment from `(var ,index))))
      (do ,@id-and-name (var ,index) ,from ,to ,(counting-step counting) ,(butlast (cycle-body cycle))))))

(defun under-test (cycle statements)
  "An IF that runs STATEMENTS when the test of CYCLE holds. They are copied, so that they are indented anew,
unless CYCLE holds a loop, which is remembered by its id."
  (new-if (cycle-test cycle)
          (if (contains-node? '(do while label) (cycle-body cycle)) statements (copy-statements statements))))

(defun raised-edits (unit cycle counting before after)
  "The edits that make CYCLE, with COUNTING, a DO loop. BEFORE and AFTER are the statements next to it."
  (let ((loop (raised-loop unit cycle counting before))
        (tested? (needs-entry-test? unit cycle counting before))
        (`(,old . ,others) (cycle-old cycle)))
    `((,old (,@(if tested? (list (under-test cycle loop)) loop)
             ,@(step-back cycle counting)
             ,@(and (cycle-exit cycle) (not (matches? after `(label ,_ ,(? (partial eq? (cycle-exit cycle))))))
                    (list (new-statement 'goto (cycle-exit cycle))))))
      ,@(map (lambda (statement) (list statement nil))
             (if (and (counting-start counting) (not tested?)) (cons before others) others))
      ,@(and tested? (cycle-lead cycle) `((,before (,before)))))))

(defun without-idle-labels (unit)
  "UNIT without the label statements that nothing jumps to any more."
  (let ((used (list->set (map (compose statement-id second) (label-jumps unit)))))
    (edit-unit unit (lambda () (and (not (contains-node? '(assign-label) (unit-body unit)))
                                    (filter-map (lambda (label) (and (not (set-member? used (statement-id label)))
                                                                     (editable? unit label) (list label nil)))
                                                (table-values (label-table unit))))))))

(defun raised-unit (unit tried)
  "(UNIT RAISED) with every cycle raised but those at the ids in the set TRIED. RAISED has (ID LOOP) for each: where it
started, and what it became. Cycles that are apart are raised together, since each change has the unit analysed again."
  (if-let (found (raisable-cycles unit (unit-body unit) tried))
      (let* ((edits nil)
             (changed (edit-unit unit (lambda ()
                                        (set! edits (map (partial apply raised-edits unit) found))
                                        (flatten-once edits))))
             (steps (filter-map (lambda (`(,cycle . ,_) `((,_ ,new) . ,_))
                                  (and (eq? (cycle-lead cycle) 'after-test) (assoc 'assign (reverse new))))
                                found edits))
             (`(,final ,raised) (raised-unit (without-idle-steps (without-idle-labels changed) steps) tried)))
        (list final
              (append (map (lambda (`((,old ,new) . ,_)) (list (statement-id old) (first (outer-loops new)))) edits)
                      raised)))
      (list unit nil)))

(defun raisable-cycles (unit body tried)
  "(CYCLE COUNTING BEFORE AFTER) for the cycles of BODY that can be raised, hold no other such, and do not start at one
of the ids TRIED. The last comes first."
  (let ((found nil) (nearest nil))
    (dolist (`(,before ,place ,statements) (reverse (suffixes body)))
      (let* ((inner (append-map (lambda (block) (raisable-cycles unit block tried))
                                (statement-blocks (first statements))))
             (own (and (not inner) (not (set-member? tried (statement-id (first statements))))
                       (raisable-cycle unit before statements))))
        (when-let (new (or inner (and own (or (not nearest) (<= (+ place (length (cycle-old (first own)))) nearest))
                                      (list own))))
          (set! found (append (reverse new) found))
          (set! nearest place))))
    (reverse found)))

(defun suffixes (body)
  "(BEFORE PLACE STATEMENTS) for each statement of BODY: the one before it, its position, and BODY from it on."
  (let next ((statements body) (before nil) (place 0) (found nil))
    (if statements
        (next (rest statements) (first statements) (1+ place) (cons (list before place statements) found))
        (reverse found))))

(defun raisable-cycle (unit before statements)
  "(CYCLE COUNTING BEFORE AFTER) if STATEMENTS, which follow BEFORE, start with a cycle that can be raised."
  (when-let* ((written (cycle-at unit statements))
              (`(,cycle ,before) (stepping-last unit written before))
              (counting (cycle-counting unit cycle before)))
    (and (or (counting-start counting) (not (cycle-lead cycle)))
         (raisable? unit cycle) (safe-header? unit cycle counting) (span-fits? unit cycle counting before)
         (list cycle counting before (nth (length (cycle-old cycle)) statements)))))
