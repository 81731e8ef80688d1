;;; The normal form of a nest: what the planner sees, however the nest is spelled. docs/normalising.md has examples.

(defrecord normal-form "LOOP of UNIT, between the statements BEFORE and AFTER, does what a nest did if CONDITIONS hold.
LOOP has the id of that nest. GRIDS are the flattened arrays that it names by their true shape. No new variable has a
name in the set TAKEN. If it SCANS, a test of data may become a condition. If it DEFERS, checks may be made after
LOOP; DEFERRED says that they are. If it ALLOCATES, a helper's automatic arrays may be allocated before LOOP."
  (unit loop conditions scans defers deferred allocates before after grids (taken empty-set)))

(defun with-normal-loop (form make)
  "FORM with the loop that MAKE returns, within `edit-unit`; FORM itself if that is nil or no different."
  (let* ((unit (normal-form-unit form))
         (loop (normal-form-loop form))
         (changed (edit-unit unit (lambda ()
                                    (avoid-names! (normal-form-taken form))
                                    (when-let (new (make)) (and (not (equal? new loop)) `((,loop (,new)))))))))
    (if (eq? changed unit)
        form
        (let ((new (find-loop changed loop)))
          (normal-form-with form :unit (as-respelled changed unit loop new) :loop new)))))

(defun with-normal-statements (form rewrite-statement)
  "FORM with each of its statements replaced, innermost first, by the list that REWRITE-STATEMENT returns."
  (with-normal-loop form (lambda () (first (rewrite-statements rewrite-statement (list (normal-form-loop form)))))))

(defun with-conditions (form conditions)
  "FORM, which now needs CONDITIONS too."
  (let ((all (unique (append (normal-form-conditions form) conditions))))
    (normal-form-with form :conditions (remove (lambda (weak) (any (partial weaker? (normal-form-unit form) weak) all))
                                               all))))

(defun weaker? (unit weak strong)
  "Whether the conditions WEAK and STRONG order the same integers, and STRONG by more."
  (and (every (lambda (test) (and (member (car test) '(< <= > >=)) (every (partial scalar-integer? unit) (rest test))))
              (list weak strong))
       (let ((gap (minus (first (margins weak)) (first (margins strong))))) (and (integer? gap) (positive? gap)))))

(defun assuring-conditions (unit root statement comparisons)
  "(CONDITION...) in a list: tests before the nest ROOT under which the integer COMPARISONS hold whenever its
STATEMENT runs. It is nil if there are none, or if they cannot pass."
  (let ((tests (append-map (lambda (comparison)
                             (cond ((every (lambda (margin) (proves? unit statement `(>= ,margin 0)))
                                           (margins comparison))
                                    nil)
                                   ((and (eq? (car comparison) '==) (invariant-in? unit root comparison))
                                    (list (and (every (partial testable-trips? unit) (rest comparison)) comparison)))
                                   (else (map (lambda (margin) (or (hoisted-margin unit root statement margin)
                                                                   (tabled-margin unit root statement margin)))
                                              (margins comparison)))))
                           comparisons)))
    (and (every identity tests)
         (let ((open (remove (partial proves? unit root) (unique tests))))
           (and (or (null? open)
                    (and (do-loop? root) (not (test-obstacle unit root open)) (conditions-can-hold? unit root open)))
                (list open))))))

(defun in-bounds-conditions (unit root comparisons)
  "The `assuring-conditions` for COMPARISONS of subscripts that the nest ROOT may end before it reaches. The program
may never work those out, so they are compared in 64 bits."
  (when-let (`(,conditions) (assuring-conditions unit root root comparisons))
    (let ((safe? (partial safe-as-written? unit (statement-context unit root))))
      (list (map (match-lambda (`(,(and relation (or '<= '>=)) . ,sides)
                                (cons relation (map (lambda (side) (if (safe? side) side (widened-within unit side)))
                                                    sides)))
                               (other other))
                 conditions)))))

(defun margins (comparison)
  "The expressions that are not negative just when the integer COMPARISON, which is no /=, holds."
  (match comparison
    (`(>= ,a ,b) (list (minus a b)))
    (`(> ,a ,b) (list (plus (minus a b) -1)))
    (`(<= ,a ,b) (list (minus b a)))
    (`(< ,a ,b) (list (plus (minus b a) -1)))
    (`(== ,a ,b) (list (minus a b) (minus b a)))))

(defun hoisted-margin (unit root statement margin)
  "A test before ROOT that MARGIN is never negative at its STATEMENT, or nil."
  (when-let (least (fold (lambda (margin loop)
                           (cond ((not (and margin (do-loop? loop) (mentions? margin (loop-index loop)))) margin)
                                 ((literal-step loop) (extreme-over loop 'low margin))
                                 (else nil)))
                         margin (reverse (loops-within unit root statement))))
    (and (testable-trips? unit least) (invariant-in? unit root least)
         (constraint->condition (at-least (expression->poly least) 0)))))

(defun present-bound (unit statement name side k)
  "The `lbound` or `ubound`, as SIDE says, of the dimension K of the array NAME at STATEMENT, counted from 0. It is
as the declaration has it, if that still holds."
  (let* ((variable (find-variable unit name))
         (context (statement-context unit statement))
         (place (if (eq? side 'lbound) 0 1))
         (value (nth place (nth k (array-bounds unit context variable))))
         (declared (nth (1+ place) (nth k (variable-shape variable)))))
    (cond ((and declared value (not (global-variable? variable)) (fixed-integer? unit statement declared)
                (equal? (integer-value unit context declared) value))
           declared)
          ((and (integer? value) (< (abs value) 1000000000)) value)
          (else `(intrinsic ,side (var ,name) ,(1+ k))))))

(defun fixed-integer? (unit statement expression &key wide)
  "Whether EXPRESSION is a default integer, or one of 64 bits if that may be WIDE, that can be evaluated anywhere in
STATEMENT, with one value."
  (and (testable-trips? unit expression)
       (if wide (roomy-integer? unit expression) (equal? (expression-type unit expression) +default-integer+))
       (invariant-in? unit statement expression) (not (naming-obstacle unit statement expression unit))))

(defun folds? (unit expression)
  "Whether EXPRESSION names no variable. A compiler works it out, and may refuse what it then finds, such as n/0."
  (not (any (partial find-variable unit) (mentioned-names expression))))

(defun only-addresses? (name tree)
  "Whether TREE has the integer NAME only in sums and products that are subscripts, loop bounds or compared."
  (let ((others (partial remove (partial affine-in? nil))))
    (not (mentions? (rewrite (match-lambda (`(element ,array . ,subscripts) `(element ,array ,@(others subscripts)))
                                           (`(do ,_ ,_ ,_ ,from ,to . ,more) (append (others (list from to)) more))
                                           (`(,(or '== '/= '< '<= '> '>=) . ,sides) (cons 'sides (others sides)))
                                           (other other))
                             tree)
                    name))))

(define +unwritten-sources+ 9000000 "No unit has so many statements, so ids from here on lead to no source.")
(define *unwritten* 0 "How many ids `as-if-written` has given out for the nest in hand.")

(defun as-if-written (body)
  "The new statements BODY with ids that let the planner tell its assignments apart, as it does the user's."
  (rewrite-statements (match-lambda (`(assign ,_ . ,sides)
                                     (inc! *unwritten*)
                                     `((assign ,(fresh-id (+ +unwritten-sources+ *unwritten*)) ,@sides)))
                                    (other (list other)))
                      body))

(defun as-unwritten (body)
  "BODY with new statements again for those of `as-if-written`."
  (rewrite-statements (lambda (statement)
                        (list (if (> (source-id (statement-id statement)) +unwritten-sources+)
                                  (apply new-statement (statement-kind statement) (cddr statement))
                                  statement)))
                      body))

(defun own-scalar? (unit loop variable)
  "Whether VARIABLE is a scalar that LOOP names plainly wherever it uses it, and that nothing else can see."
  (and (plain-scalar? variable) (always-readable? variable) (not (used-aliases unit loop variable))
       (every (lambda (`(,statement ,reference))
                (and (not (reference-indirect reference))
                     (not (and (reference-call reference) (write-reference? reference)))
                     (statement-is? statement 'assign 'if 'do)
                     (not (and (do-loop? statement) (write-reference? reference)))
                     (equal? (reference-designator reference) `(var ,(variable-name variable)))))
              (variable-uses unit loop variable))))

(defun passed-to-be-defined? (unit name statement)
  "Whether a call in STATEMENT, or within it, `may-define?` the variable NAME."
  (any (partial may-define? unit name) (append-map calls-in (all-statements (list statement)))))

(defun structured? (loop . kinds)
  "Whether LOOP holds no jump but a STOP, no construct but IFs, counted loops and those of KINDS, and no implied DO."
  (and (every (lambda (statement) (or (statement-is? statement 'assign 'call 'bound-call 'if 'do 'stop 'io)
                                      (member (statement-kind statement) kinds)))
              (statements-inside loop))
       (not (contains-node? '(implied-do jump) loop))))
