;;; How much work a loop does. An estimate is a list of terms (COST TRIP...), whose sum it is: COST is
;;; a number of simple operations, and each TRIP an integer expression or `unknown`.

(defparameter *fork-work* 60000 "The work below which threads cost more than they save.

*fork-work* => 60000")

(defun work-threshold ()
  "The work below which a loop is not threaded."
  (or *min-work* *fork-work*))

(defun mostly-formats? (unit loop)
  "Whether LOOP does little else than WRITE to strings. gfortran's library takes a lock for each."
  (and (not (eq? *min-work* 0))
       (any (lambda (statement) (not (every keeps-order? (statement-hazards unit statement))))
            (and (hazard-within unit loop) (running-statements (list loop))))
       (let ((plain (usual-work (statement-work unit loop))))
         (> (parameterize ((*write-cost* +write-repaid+)) (usual-work (statement-work unit loop))) (* 2 plain)))))

(defun operation-cost (node)
  "How many simple operations the operator of NODE counts as."
  (match node
    (`(/ . ,_) +division-cost+)
    (`(** ,_ ,(? integer?)) +integer-power-cost+)
    (`(intrinsic ,(or 'sqrt 'dsqrt 'mod) . ,_) +root-cost+)
    ((or `(** . ,_)
         `(intrinsic ,(or 'exp 'dexp 'log 'dlog 'alog 'log10 'sin 'dsin 'cos 'dcos 'tan 'atan 'atan2 'tanh 'erf) . ,_))
     +elementary-function-cost+)
    (_ 1)))

(defparameter *write-cost* 0 "The operations that a WRITE statement counts as.")

(defun own-cost (statement)
  "The operations of STATEMENT itself. Subscripts are taken to be free."
  (let ((plain (rewrite (match-lambda (`(element ,name . ,_) `(element ,name)) (other other))
                        (statement-header statement))))
    (+ (sum (map operation-cost (collect-nodes '(+ - * / ** element intrinsic function call if) plain)))
       (if (matches? statement `(io ,_ write . ,_)) *write-cost* 0))))

(defun at-huge? (test)
  "Whether TEST asks if a number is still HUGE, as after a search that has found nothing. That seldom happens."
  (matches? test (or `(>= ,_ (intrinsic huge ,_)) `(<= ,_ (neg (intrinsic huge ,_))))))

(defun block-work (unit body)
  "The estimate for running the statements BODY once."
  (map (lambda (`(,trips . ,terms)) (cons (min +most-work+ (sum (map car terms))) trips))
       (group-by cdr (append-map (partial statement-work unit) body))))

(defanalysis statement-work (unit statement)
  "The estimate for running STATEMENT once."
  :scope statement
  (append (case (statement-kind statement)
            ((do) (loop-work unit statement))
            ((while do-concurrent forall)
             (map (lambda (term) (append term '(unknown))) (block-work unit (last statement))))
            ((if) (cons (list (own-cost statement))
                        (append-map (partial block-work unit) (if (at-huge? (fourth statement))
                                                                  (list (last statement))
                                                                  (live-branches unit statement)))))
            (else (cons (cons (own-cost statement) (array-trips unit statement))
                        (append-map (lambda (body) (block-work unit body)) (statement-blocks statement)))))
          (append-map (lambda (call) (call-work unit call (quiet-names unit statement)))
                      (append (calls-in statement)
                              (map (lambda (call) (take call 1))
                                   (statement-function-calls unit (statement-header statement)))))))

(defun live-branches (unit `(if ,_ ,_ ,test ,then ,otherwise))
  "The blocks of this IF but for one that a comparison of constants turns off."
  (match test
    (`(,(and relation (or '== '/=)) ,(? (partial constant-value unit) a) ,(? (partial constant-value unit) b))
     (list (if (eq? (eq? relation '==) (= (constant-value unit a) (constant-value unit b))) then otherwise)))
    (_ (list then otherwise))))

(defun array-trips (unit statement)
  "The extents that the array assignment STATEMENT runs over, or the section that it reduces."
  (match statement
    (`(assign ,id ,(? (partial scalar-expression? unit)) ,value)
     (when-let (section (find (partial contains-node? '(range)) (collect-nodes '(element) value)))
       (and (not (calls-procedure? value)) (not (scalar-expression? unit section))
            (array-trips unit `(assign ,id ,section 0)))))
    (`(assign ,_ ,(and target `(,(or 'var 'element) ,name . ,subscripts)) ,_)
     (let ((shape (symbol-ref (find-symbol unit name) :shape)))
       (filter-map (lambda (subscript `(bounds ,low ,high) dimension)
                     (match subscript
                       (`(range ,from ,to ,_)
                        (cond ((and (or from low) (or to high)) (plus (minus (or to high) (or from low)) 1))
                              ((and subscripts (not from) (not to)) `(intrinsic size (var ,name) ,(1+ dimension)))
                              (else 'unknown)))
                       (_ nil)))
                   (or subscripts (make-list (length shape) '(range nil nil nil))) shape (range (length shape)))))
    (_ nil)))

(defanalysis estimated-trips (unit loop)
  "How often LOOP runs, as an expression, taking a step that is not constant for 1."
  :scope statement
  (let* ((step (or (constant-value unit (loop-step loop)) 1))
         (`(,from ,to . ,_) (or (two-way-range loop) (loop-control loop)))
         (trips (if (zero? step) 1 (trip-count unit (loop-with loop :from from :to to :step step)))))
    (or (constant-value unit trips) trips)))

(defun loop-work (unit loop)
  "In a triangular nest an inner loop is counted at half its longest."
  (let ((changed (written-names unit loop)) (index (loop-index loop)))
    (map (lambda (`(,cost . ,trips))
           (let ((widest (map (lambda (trip) (if (mentions? trip index) (longest-trips unit loop trip) trip)) trips)))
             `(,(if (equal? widest trips) cost (/ cost 2))
               ,(estimated-trips unit loop)
               ,@(map (lambda (trip) (if (any (partial set-member? changed) (mentioned-names (without-inquired trip)))
                                         'unknown
                                         trip))
                      widest))))
         (or (block-work unit (loop-body loop)) '((1))))))

(defun longest-trips (unit loop trips)
  "The most that TRIPS, which mentions LOOP's index, comes to."
  (let* ((trips (rewrite (match-lambda (`(intrinsic min . ,choices) (first choices)) (other other)) trips))
         (slope (poly-coefficient (expression->poly trips) (loop-variable loop)))
         (upward? (positive? (or (constant-value unit (loop-step loop)) 1))))
    (cond ((not (affine-in? nil trips))
           (if (contains-node? '(element function) trips) 'unknown (estimated-trips unit loop)))
          (else (simplify-integer (substitute `((,(loop-variable loop)
                                                 ,(if (eq? upward? (not (and (integer? slope) (negative? slope))))
                                                      (loop-last loop)
                                                      (loop-first loop))))
                                              trips))))))

(defun procedure-work (program index)
  "The estimate for a call of the unit INDEX of PROGRAM, in terms of its dummies."
  (if (getf (outline-of program index) :recursive)
      `((,+recursive-call-cost+ unknown))
      (callee-fact program index '(work) outward-work)))

(defun outward-work (unit)
  "The largest terms of the estimate for a call of UNIT, as its callers can know them."
  (map (lambda (`(,cost . ,trips)) (cons cost (take (map (partial outward-trips unit) trips) +most-factors+)))
       (take (sort-by (lambda (term) (- (usual-work (list term)))) (block-work unit (unit-body unit))) +most-terms+)))

(defun outward-trips (unit trips)
  "TRIPS as a caller of UNIT can know them: a number, a sum of dummies, or `unknown`."
  (cond ((constant-value unit trips))
        ((and (pair? trips) (affine-in? nil trips) (subset? (mentioned-names trips) (unit-ref unit :dummies))) trips)
        (else 'unknown)))

(defun call-work (unit `(,name . ,arguments) &optional quiet)
  "The estimate for one call, in the caller's terms. The flags of the procedures QUIET are off."
  (if-let (index (first (procedure-definitions unit name)))
      (let ((bindings (call-bindings unit name index arguments)))
        (map (lambda (`(,cost . ,trips))
               (cons cost (map (lambda (trip)
                                 (if (subset? (mentioned-names trip) (map first bindings))
                                     (substitute (map (lambda (`(,dummy ,actual)) `((var ,dummy) ,actual)) bindings)
                                                 trip)
                                     'unknown))
                               trips)))
             (procedure-work (unit-program unit) (if (member name quiet) (quiet-index index) index))))
      (library-call-work unit name arguments)))

(defun library-call-work (unit name arguments)
  "The estimate for a call of NAME with ARGUMENTS, if that is a routine of BLAS or LAPACK."
  (match (library-call-sizes unit name arguments)
    (nil nil)
    ('(unknown) `((,+recursive-call-cost+ unknown)))
    (sizes `((,(operation-cost '(+)) ,@sizes)))))

(defun usual-work (work)
  "The estimate WORK as a number, with usual sizes for what is not known."
  (sum (map (lambda (`(,cost . ,trips))
              (work-product (cons cost (map (match-lambda ((? integer? trip) (max trip 0))
                                                          ('unknown +unknown-trips+)
                                                          (_ +usual-trips+))
                                            trips))))
            work)))

(defun work-product (factors)
  "The product of FACTORS as a float, but no more than `+most-work+`."
  (fold (lambda (product factor) (min (* 1.0 +most-work+) (* product factor))) 1.0 factors))

(defanalysis known-ranges (unit loop)
  "A table for the `trips-range` of each expression that has been asked about at LOOP."
  (make-table))

(defun trips-range (unit loop trips)
  "(LOW HIGH) for TRIPS where LOOP starts, with nil for no upper end."
  (match (cond ((integer? trips) (list trips trips))
               (else (table-ensure! (known-ranges unit loop) trips (lambda () (symbolic-range unit loop trips)))))
    (`(,low ,high) (list (max 0 (or low 0)) (and high (max 0 high))))
    ('untestable (list +unknown-trips+ +unknown-trips+))
    (_ '(0 nil))))

(defun symbolic-range (unit loop trips)
  "The `likely-range` of the expression TRIPS where LOOP starts, or `untestable`."
  (if (and (testable-trips? unit trips) (not (test-obstacle unit loop (list trips))))
      (let ((range (likely-range unit (context-with (statement-context unit loop)
                                                    :facts (append (short-extent-facts unit) (numeric-facts unit loop)))
                                 trips)))
        (list (first range) (or (second range) (declared-most unit loop trips))))
      'untestable))

(defun declared-most (unit loop trips)
  "The most that TRIPS can be, if a loop of the nest LOOP walks that far along a dimension of constant extent; or nil.
Old programs declare A(1) for any length."
  (let ((walkers (filter (lambda (inner) (and (equal? (estimated-trips unit inner) trips)
                                              (not (early-exit unit inner))))
                         (and (do-loop? loop) (nest-loops loop)))))
    (when-let (extents (filter (partial < 1) (append-map (partial walked-extents unit) walkers)))
      (apply min extents))))

(defun walked-extents (unit loop)
  "The constant extents of the dimensions that each iteration of LOOP steps along. A dummy's last may be only nominal."
  (append-map (lambda (`(element ,name . ,subscripts))
                (let* ((entry (find-symbol unit name)) (shape (symbol-ref entry :shape)))
                  (filter-map (lambda (subscript dimension)
                                (and (equal? subscript (loop-variable loop)) (constant-extent unit dimension)))
                              subscripts
                              (if (equal? (symbol-ref entry :storage) '(dummy)) (butlast shape) shape))))
              (and (not (contains-node? '(goto cycle computed-goto arithmetic-if) loop))
                   (collect-nodes '(element) (unconditional-assignments loop)))))

(defun unconditional-assignments (loop)
  "The assignments in LOOP that only loops are around."
  (append-map (lambda (statement) (cond ((do-loop? statement) (unconditional-assignments statement))
                                        ((statement-is? statement 'assign) (list statement))
                                        (else nil)))
              (loop-body loop)))

(defun work-range (unit loop work)
  "(LOW HIGH) for WORK where LOOP starts."
  (let* ((terms
          (map (lambda (`(,cost . ,trips)) (cons (list cost cost) (map (partial trips-range unit loop) trips))) work))
         (total (lambda (end) (and (every (lambda (term) (every end term)) terms)
                                   (sum (map (lambda (term) (work-product (map end term))) terms))))))
    (list (total first) (total second))))

(defun work-test (unit loop &optional (threshold (work-threshold)))
  "Whether LOOP does THRESHOLD operations: t, nil, or a logical expression that tells at run time."
  (or (zero? threshold)
      (if (table-has? (rewritten-table unit) (statement-id loop))
          (table-ref (rewritten-table unit) (statement-id loop))
          (let* ((work (statement-work unit loop))
                 (`(,low ,high) (work-range unit loop work)))
            (cond ((>= low threshold) t)
                  ((and high (< high threshold)) nil)
                  (else (dominant-term-test unit loop work threshold)))))))

(defun dominant-term-test (unit loop work threshold)
  "A condition on the largest term of WORK under which LOOP reaches THRESHOLD, or nil."
  (let* ((open? (lambda (trips) (not (apply equal? (trips-range unit loop trips)))))
         (terms (map (lambda (`(,cost . ,trips))
                       (let ((`(,open ,fixed) (partition open? trips)))
                         (cons (work-product (cons cost (map (compose first (partial trips-range unit loop)) fixed)))
                               open)))
                     work))
         (`(,trips . ,alike) (max-by (lambda (group) (usual-work (cdr group))) (group-by cdr terms)))
         (needed (round-number (/ threshold (max 1.0 (sum (map car alike)))))))
    (match trips
      (nil (>= (sum (map car alike)) threshold))
      (`(,only) (and (or *min-work* (< needed +longest-matrix-side+) (not (walks-matrix? loop))) `(>= ,only ,needed)))
      (_ `(>= ,(real-product 1 trips) ,needed)))))

(defun walks-matrix? (loop)
  "Whether the index of LOOP subscripts an array of several dimensions."
  (any (lambda (`(element ,_ . ,subscripts)) (and (rest subscripts) (mentions? subscripts (loop-index loop))))
       (collect-nodes '(element) loop)))

(defun leftover-loop? (loop)
  "Whether LOOP does the few iterations that an unrolled one leaves."
  (and (/= (statement-id loop) (source-id (statement-id loop)))
       (matches? (minus (loop-high loop) (loop-low loop))
                 (or (? integer? (or -1 0 1 2)) `(- (intrinsic mod ,_ ,_) 1)))))

(defun testable-work (unit loop)
  "(FACTOR TRIP...): the largest term of the work of LOOP, with a number for all that cannot be tested before it."
  (let* ((`(,cost . ,trips) (max-by (compose usual-work list) (statement-work unit loop)))
         (`(,open ,fixed) (partition (lambda (count) (and (pair? count) (testable-trips? unit count)
                                                          (not (placement-obstacle unit loop count))))
                                     trips)))
    (cons (work-product (cons cost (map (lambda (count) (if (integer? count) count +unknown-trips+)) fixed))) open)))

(defun real-product (number factors)
  "NUMBER times the integer expressions FACTORS, in reals so that it cannot overflow."
  (fold (lambda (left right) `(* ,left ,right)) `(literal (real 8) ,(str (max 1 (round number)) "d0") nil) factors))
