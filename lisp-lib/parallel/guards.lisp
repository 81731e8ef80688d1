;;; Run-time tests that rule out what analysis could not. A guard is a list of clauses that must all
;;; hold, and a clause is a list of constraints of which one must.

(define +most-guard-clauses+ 4 "A loop that needs a longer test stays serial.")

(defparameter *guarding* t "Whether run-time tests are looked for.")

(define +guarded-cases+ 24 "A test is looked for against about this many cases, and more for each statement.")
(define +roomy-trips+ 8 "A test that passes only when some loop is shorter than this is useless.")
(define +largest-tested-value+ 999999999999 "A test that computes with a 64-bit value fails past this.")

(defun atom-expression (unit context atom)
  "An expression that is safe to evaluate in CONTEXT and has the value ATOM, or nil."
  (let ((spell (partial value-expression unit context))
        (named (lambda (name)
                 (when-let (variable (and name (find-variable unit name)))
                   (and (equal? (variable-value context variable) (poly-atom atom))
                        (testable-variable? unit variable)
                        (scalar-integer? unit `(var ,name))
                        `(var ,name))))))
    (match atom
      (`(entry ,name) (named name))
      (`(unknown ,_ ,_ ,name) (named name))
      (`(term load ,version (part ,name . ,subscripts))
       (when-let (variable (find-variable unit name))
         (and (equal? version (variable-value context variable)) (testable-variable? unit variable)
              (every (lambda (subscript `(bounds ,low ,high))
                       (and (every integer? (list low subscript high)) (<= low subscript high)))
                     subscripts (variable-shape variable))
              `(element ,name ,@subscripts))))
      (`(term ,(and kind (or 'max 'min)) ,a ,b)
       (when-let* ((free? (intrinsic-available? unit kind)) (x (spell a)) (y (spell b))) `(intrinsic ,kind ,x ,y)))
      (`(term quotient ,a ,divisor) (when-let (x (spell a)) `(/ ,x ,divisor)))
      (_ nil))))

(defun value-expression (unit context value)
  "An expression for the polynomial VALUE in CONTEXT, or nil."
  (let ((spell (partial atom-expression unit context)))
    (and (every spell (poly-atoms value)) (poly->expression value spell))))

(defun section-lengths (unit statement)
  "How far the subscript moves in each section that STATEMENT itself names with both ends."
  (when-let (context (statement-context unit statement))
    (filter-map (lambda (`(range ,from ,to ,step))
                  (when-let* ((direction (constant-value unit (or step 1)))
                              (low (and from (integer-value unit context from)))
                              (high (and to (integer-value unit context to))))
                    (poly* (sign direction) (poly- high low))))
                (collect-nodes '(range) (statement-header statement)))))

(defun compatible-part (wishes known)
  "Those of the constraints WISHES that can hold along with the system KNOWN and the ones before them."
  (if (feasible? wishes known)
      wishes
      (fold (lambda (kept wish) (if (feasible? (cons wish kept) known) (cons wish kept) kept)) nil wishes)))

(defanalysis roomy-system (unit loop)
  "That LOOP, and in some iteration the loops and sections in it, are of a fair length, as far as they can be."
  (let* ((spans (filter-map (partial loop-span unit) (nest-loops loop)))
         (lengths (remove integer? (unique (append (filter-map span-length spans)
                                                   (append-map (partial section-lengths unit)
                                                               (statements-inside loop)))))))
    (compatible-part (append (with-definitions (append-map span-bounds spans) lengths)
                             (append-map (lambda (least) (map (lambda (extent) (at-least extent least)) lengths))
                                         (list 0 1 3 +roomy-trips+)))
                     (append (likely-facts unit) (numeric-facts unit loop)))))

(defun linear-constraint? (`(,_ ,poly))
  "Whether this constraint has no product of atoms."
  (every (lambda (term) (null? (cddr term))) (poly-terms poly)))

(defun fits-64-bits? (unit context `(,_ ,poly))
  "Whether the constraint on POLY can be tested in CONTEXT without overflow, once its wide operands are limited."
  (< (largest-step (value-expression unit context poly)
                   (lambda (leaf) (if (narrow-integer? unit leaf) +largest-default-integer+ +largest-tested-value+)))
     9e18))

(defun narrow-integer? (unit expression)
  "Whether the integer EXPRESSION is known to have no more than 32 bits."
  (matches? (expression-type unit expression) `(integer ,(or 1 2 4))))

(defun excluding-clause (unit loop risk guard)
  "Constraints on what is known before LOOP, each of which rules out the system RISK and can hold along
with GUARD; t if none is needed."
  (let* ((context (statement-context unit loop))
         (facts (context-facts context))
         (testable (filter linear-constraint?
                           (without-atoms risk (lambda (atom) (not (atom-expression unit context atom))))))
         (usual (append (flatten-once (remove rest guard)) (roomy-system unit loop) (likely-facts unit) facts))
         (useful? (lambda (constraint)
                    (and (fits-64-bits? unit context constraint)
                         (feasible? (with-definitions (cons constraint usual) constraint))))))
    (or (not (feasible? testable facts))
        (likely-constraints (filter useful? (append-map negations (simplify-system testable facts)))))))

(defun likely-constraints (clause)
  "CLAUSE without the constraints that ask one value to be past an array's size, if it has others."
  (or (remove (lambda (`(,_ ,poly))
                (and (null? (rest (poly-atoms poly))) (< (poly-constant poly) (- +roomy-trips+))))
              clause)
      clause))

(defun clause-implied? (clause others facts)
  "Whether CLAUSE holds wherever one of the clauses OTHERS does."
  (any (lambda (other)
         (every (lambda (constraint) (any (partial implies? (cons constraint facts)) clause)) other))
       others))

(defun with-clause (guard clause facts)
  "GUARD with CLAUSE, and without what that makes needless."
  (if (clause-implied? clause guard facts)
      guard
      (cons clause (remove (lambda (old) (clause-implied? old (list clause) facts)) guard))))

(defun guard-against (unit loop risks guard)
  "GUARD in a list, with the clauses under which none of the systems that RISKS goes through holds; nil
if there is no useful test. The search is given up sooner in a short loop, and in one that calls
into the program. Tests that blocks fit do not count, nor do the risks that a clause denies in so many words."
  (let* ((facts (context-facts (statement-context unit loop)))
         (`(,fits ,guard) (partition fit-atom guard))
         (budget (if (any (lambda (call) (procedure-definitions unit (third call))) (collect-nodes '(call) loop))
                     8
                     (+ +guarded-cases+ (* 3 (length (statements-inside loop))))))
         (excluded? (lambda (risk) (and guard (not (guard-satisfiable? guard risk)))))
         (fitted? (lambda (risk)
                    (or (any (match-lambda (`((>= ,poly)) (member (greater 0 poly) risk)) (_ nil)) (append fits guard))
                        (when-let (clause (fitting-clause unit loop risk)) (push! clause fits) t))))
         (hopeless? (lambda (risk)
                      (let ((clause (or (excluded? risk) (excluding-clause unit loop risk guard))))
                        (when (pair? clause) (set! guard (with-clause guard clause facts)))
                        (when (> (length guard) +most-guard-clauses+) (set! guard (shortened-guard guard facts)))
                        (or (null? clause) (negative? (inc! budget (if (eq? clause t) -1 -4)))
                            (> (length guard) +most-guard-clauses+))))))
    (and (not (risks (lambda (risk) (and (not (fitted? risk)) (hopeless? risk))))) (list (append fits guard)))))

(defun shortened-guard (guard facts)
  "A guard of single constraints that implies GUARD. Those that relate several values are taken first."
  (if guard
      (let* ((open (lambda (constraint)
                     (remove (lambda (clause) (clause-implied? clause `((,constraint)) facts)) guard)))
             (best (min-by (lambda (constraint)
                             (list (- (length (system-atoms (list constraint)))) (length (open constraint))))
                           (unique (flatten-once guard)))))
        (with-clause (shortened-guard (open best) (cons best facts)) (list best) facts))
      nil))

(defun guard-satisfiable? (guard system)
  "Whether GUARD can hold together with SYSTEM."
  (let* ((`(,choices ,single) (partition rest guard))
         (known (append (flatten-once single) system)))
    (and (feasible? known)
         (or (null? choices)
             (any (lambda (constraint) (guard-satisfiable? (rest choices) (cons constraint known))) (first choices))))))

(defun guarded-sharing (unit loop variable guard)
  "(SHARING CLAUSE...): a way to share VARIABLE in LOOP, and GUARD with the test that this needs; or nil."
  (any (lambda (sharing)
         (cond ((not (sharing-refusal sharing)) (cons sharing guard))
               ((and (sharing-risks sharing) *guarding*)
                (when-let (`(,extended) (guard-against unit loop (sharing-risks sharing) guard))
                  (cons sharing extended)))
               (else nil)))
       (let ((options (sharing-options unit loop variable)))
         (if (rest options) (best-first unit loop variable (filter sharing-risks options)) options))))

(defanalysis guarded-sharings (unit loop)
  "(SHARINGS GUARD): how the variables of LOOP can be shared, and the test that this needs. Nil if no
cheap test makes LOOP parallel."
  (block search
    (and (not (loop-obstacle unit loop))
         (let* ((guard nil)
                (sharings (map (lambda (variable)
                                 (let ((found (or (guarded-sharing unit loop variable guard) (return-from search nil))))
                                   (set! guard (rest found))
                                   (first found)))
                               (variables-to-share unit loop)))
                (facts (and guard (context-facts (statement-context unit loop)))))
           (and (or (null? guard)
                    (and (repeats-under? unit loop guard (append (roomy-system unit loop) (likely-facts unit) facts))
                         (any (partial stores-under? unit loop guard access-system) sharings)
                         (not (any (partial idles-array? unit loop guard) sharings))))
                (list (distinct-sharings sharings) guard))))))

(defun repeats-under? (unit loop guard known)
  "Whether GUARD can hold along with the system KNOWN, while LOOP has a second iteration, and so does each loop in it
whose step is not constant. No step is 0."
  (let next ((loops (take (filter (lambda (inner)
                                    (when-let (span (loop-span unit inner))
                                      (or (eq? inner loop) (not (integer? (span-step span))))))
                                  (nest-loops loop))
                          +most-guard-clauses+))
             (known known))
    (if-let (span (and loops (loop-span unit (first loops))))
        (let ((range (with-definitions (or (span-bounds span) (span-range span)))))
          (any (lambda (order) (next (rest loops) (append order range (other-instance (span-depth span) range) known)))
               (later-iteration-cases span)))
        (guard-satisfiable? guard known))))

(defun stores-under? (unit loop guard system-of sharing)
  "Whether LOOP, with its callees, can still store a result in the variable of SHARING when GUARD holds. SYSTEM-OF gives
the system of an access."
  (and (or (sharing-operator sharing) (not (plain-scalar? (sharing-variable sharing))))
       (any (lambda (access)
              (and (write-access? access) (guard-satisfiable? guard (with-definitions (system-of access)))))
            (variable-accesses unit loop (sharing-variable sharing)))))

(defun idles-array? (unit loop guard sharing)
  "Whether GUARD makes SHARING work only because all the stores of LOOP would then be out of the bounds of its array, or
because only callees use that, and they then store nothing."
  (let ((variable (sharing-variable sharing)))
    (and (sharing-refusal sharing) (variable-shape variable)
         (not (stores-under? unit loop guard (partial bounded-access-system unit) sharing))
         (or (stores-under? unit loop guard access-system sharing)
             (every (lambda (use) (reference-call (second use))) (variable-uses unit loop variable))))))

(defun guard-comparisons (unit loop guard)
  "GUARD, but for its `fit-conditions`, as logical expressions at LOOP, in integers without limits."
  (let ((spell (lambda (constraint)
                 (strict-comparison
                  (constraint->condition constraint (partial atom-expression unit (statement-context unit loop)))))))
    (map (match-lambda
          (`((>= ,a) (>= ,b)) :when (eq? (poly+ a b) -2) (spell `(/= ,(poly+ b 1))))
          (clause (disjunction (map spell clause))))
         (reverse (remove fit-atom guard)))))

(defun strict-comparison (comparison)
  "COMPARISON without an added 1, which could overflow."
  (match comparison
    (`(>= ,left (+ ,right 1)) `(> ,left ,right))
    (_ comparison)))

(defun guard-conditions (unit loop guard)
  "GUARD and the `counting-conditions` as logical expressions that can stand before LOOP: their kinds match, and
they do not overflow."
  (let* ((context (and guard (statement-context unit loop)))
         (comparisons (guard-comparisons unit loop guard))
         (risky (remove (partial safe-as-written? unit context)
                        (append-map rest (collect-nodes '(== /= <= > >=) comparisons))))
         (wide (remove (partial narrow-integer? unit)
                       (unique (append-map operation-leaves (filter integer-operation? risky))))))
    (append (append-map (lambda (leaf) `((<= ,leaf ,(wide-literal +largest-tested-value+))
                                         (>= ,leaf ,(wide-literal (- +largest-tested-value+)))))
                        wide)
            (counting-conditions unit loop) (fit-conditions unit loop guard)
            (substitute (map (lambda (side) (list side (widened-within unit side))) risky) comparisons))))

(defun conditions-can-hold? (unit loop conditions)
  "Whether the logical expressions CONDITIONS may all be true before LOOP, when that has something to do."
  (or (null? conditions)
      (let* ((context (statement-context unit loop))
             (known (append (likely-facts unit) (context-facts context)))
             (extent (span-length (loop-span unit loop))))
        (can-all-hold? unit context conditions (if extent (cons (at-least extent 0) known) known)))))

(defun can-all-hold? (unit context conditions known)
  "False only if the logical expressions CONDITIONS, in CONTEXT, provably contradict the system KNOWN."
  (let ((going-on (lambda (parts system) (can-all-hold? unit context (append parts (rest conditions)) system)))
        (integers? (lambda (. sides) (every (partial scalar-integer? unit) sides))))
    (match (first conditions)
      (nil (let ((defined (with-definitions known)))
             (and (feasible? defined) (feasible? (sharpen-nonzeros known defined)) t)))
      ((or `(paren ,inner) `(not (not ,inner))) (going-on (list inner) known))
      (`(not (paren ,inner)) (going-on `((not ,inner)) known))
      (`(and . ,parts) (going-on parts known))
      (`(or . ,parts) (any (lambda (part) (going-on (list part) known)) parts))
      (`(not (and ,a ,b)) (going-on `((or (not ,a) (not ,b))) known))
      (`(not (or ,a ,b)) (going-on `((not ,a) (not ,b)) known))
      ((or `(/= ,a ,b) `(not (== ,a ,b))) :when (integers? a b) (going-on `((or (< ,a ,b) (> ,a ,b))) known))
      (`(literal (logical ,_) ,text ,_) (and (string-prefix? ".t" (string-downcase text)) (going-on nil known)))
      (`(>= ,(? work-factors work) ,(? integer? needed))
       (if (every (lambda (other) (matches? other `(>= ,(? work-factors) ,_))) conditions)
           (and (product-can-reach? unit context (work-factors work) needed known) (going-on nil known))
           (can-all-hold? unit context (append (rest conditions) (take conditions 1)) known)))
      (condition (going-on nil (append (condition-system (condition-of unit context condition) t) known))))))

(defun work-factors (expression)
  "The numbers of iterations that EXPRESSION multiplies, if it is the product in a `work-test`."
  (match expression
    (`(* (literal (real 8) "1d0" ,_) ,trips) (list trips))
    (`(* ,others ,trips) (when-let (factors (work-factors others)) (cons trips factors)))
    (_ nil)))

(defun product-can-reach? (unit context factors needed known)
  "Whether the integer expressions FACTORS may be positive with a product of NEEDED, for all that KNOWN says."
  (let* ((values (map (partial value-of unit context) factors))
         (system (with-definitions known (list known values)))
         (highs (map (lambda (value) (second (poly-range value system))) values)))
    (and (feasible? (map (lambda (value) (at-least value 1)) values) system)
         (or (not (every identity highs)) (>= (apply * 1.0 highs) needed)))))

(defun counting-conditions (unit loop)
  "Logical expressions under which OpenMP counts the iterations of LOOP without overflow."
  (or (distance-conditions unit loop) (running-conditions unit loop)))

(defun distance-conditions (unit loop)
  "Logical expressions under which the distance between the bounds of LOOP, and a step more, fits the kind of its
index, in which OpenMP counts the iterations. A default index with a short step would need millions of them to fail."
  (let* ((`(,from ,to ,step) (loop-control loop))
         (stride (constant-value unit step))
         (largest (match (symbol-type unit (loop-index loop))
                    (`(integer ,(and kind (or 1 2))) (if (= kind 1) 127 32767))
                    ('(integer 4) (and (may-step-far? unit loop) +largest-default-integer+))
                    (_ nil))))
    (and largest
         (map (lambda (`(<= ,distance ,limit)) `(<= ,(widened-within unit distance) ,limit))
              (remove (partial proves? unit loop)
                      (append-map (lambda (distance)
                                    (if stride
                                        `((<= ,distance ,(- largest (abs stride))))
                                        `((<= ,(plus distance step) ,largest) (<= ,(minus distance step) ,largest))))
                                  (list (minus to from) (minus from to))))))))

(defun may-step-far? (unit loop)
  "Whether the step of LOOP may be so long that a few iterations cross the range of a default integer."
  (let ((`(,from ,to ,step) (loop-control loop)))
    (if-let (stride (constant-value unit step))
        (and (>= (abs stride) +long-step+) (not (strip-loop? unit loop))
             (not (proves? unit loop `(>= ,(if (positive? stride) from to) 0))))
        (extreme? unit (all-extremes unit) step))))
