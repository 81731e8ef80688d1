;;; Induction variables. A counter that each iteration advances by a known amount is set afresh from
;;; the index as the iteration starts, and so no longer ties the iterations together.

(defun own-increment (unit statement name)
  "The polynomial that the assignment STATEMENT adds to the integer NAME, or nil."
  (match statement
    (`(assign ,_ (var ,target) ,value)
     :when (and (eq? target name) (equal? (expression-type unit value) (symbol-type unit name))
                (not (conditional-statement? unit statement)) (testable-trips? unit value)
                (eq? (index-coefficient value name) 1))
     (poly- (full-poly value) (poly-atom `(var ,name))))
    (_ nil)))

(defun full-poly (expression)
  "The integer EXPRESSION as a polynomial over expressions, with its products multiplied out."
  (match expression
    (`(* ,a ,b) (poly* (full-poly a) (full-poly b)))
    (`(+ ,a ,b) (poly+ (full-poly a) (full-poly b)))
    (`(- ,a ,b) (poly- (full-poly a) (full-poly b)))
    (`(paren ,inner) (full-poly inner))
    (`(neg ,inner) (poly* -1 (full-poly inner)))
    (_ (expression->poly expression))))

(defun iteration-increment (unit loop name)
  "What an iteration of LOOP adds to NAME, as a polynomial that is linear in its index and otherwise
invariant; nil if that is not plain. Terms cancel only if they are invariant too."
  (let ((amounts (map (lambda (statement)
                        (if (do-loop? statement)
                            (loop-increment unit statement name)
                            (own-increment unit statement name)))
                      (filter (lambda (statement) (set-member? (written-names unit statement) name)) (loop-body loop))))
        (index (loop-variable loop)))
    (when-let (total (and amounts (every identity amounts) (apply poly+ amounts)))
      (and (not (any (partial skips-within? unit loop) (statements-inside loop)))
           (invariant-in? unit loop (without index (append-map poly-atoms amounts)))
           (<= (poly-degree total index) (if (eq? (literal-step loop) 1) 1 0))
           total))))

(defun skips-within? (unit loop statement)
  "Whether STATEMENT may jump past a statement that is directly in LOOP."
  (any (lambda (target)
         (let ((own (owning-statement unit loop statement)))
           (or (eq? own statement) (not (do-loop? own)) (leaves? unit target own))))
       (jump-targets unit statement)))

(defun advance-over (loop increment done)
  "The expression for what DONE iterations of LOOP add, when one adds the polynomial INCREMENT.
It is true of integers without limits, and must be `widened` before it is written."
  (let* ((index (loop-variable loop))
         (slope (poly-coefficient increment index))
         (start (poly-substitute increment `((,index ,(full-poly (loop-first loop))))))
         (product (lambda (a b) (cond ((eq? a 0) 0) ((eq? a 1) b) (else (times a b))))))
    (plus (product (poly->expression start) done)
          (product (poly->expression slope) `(/ (* ,done ,(minus done 1)) 2)))))

(defun exact-trips (unit loop)
  "How often LOOP runs, as an expression that is never negative."
  (let ((trips (trip-count unit loop)))
    (if (proves? unit loop `(>= ,trips 0)) trips (maximum-of trips 0))))

(defun loop-increment (unit loop name)
  "What all of LOOP adds to NAME, as a polynomial; nil if that is not plain."
  (when-let (increment (and (literal-step loop) (safe-bounds? unit loop) (not (header-obstacle unit loop))
                            (not (conditional-statement? unit loop)) (not (early-exit unit loop))
                            (iteration-increment unit loop name)))
    (full-poly (advance-over loop increment (exact-trips unit loop)))))

(defun induction-variables (unit loop)
  "The names of the counters that LOOP advances by a known amount, and that it reads for more than that."
  (filter-map (lambda (variable)
                (let ((name (variable-name variable)))
                  (and (matches? (variable-type variable) `(integer ,(or 4 8))) (null? (variable-shape variable))
                       (set-member? (first (scalar-exposure unit loop)) name)
                       (not (used-aliases unit loop variable)) (not (copy-obstacle unit loop variable))
                       (testable-variable? unit variable) (definable? unit loop variable)
                       (not (reduction-operator unit loop variable))
                       (loop-increment unit loop name)
                       name)))
              (written-variables unit loop)))

(defun induction-obstacle (unit loop)
  "Why no counter of LOOP can be computed from its index, or nil."
  (or (and (not (do-loop? loop)) (refuse unit loop 'loop-control "it is not a counted DO loop"))
      (flow-obstacle unit) (text-obstacle unit loop) (hidden-intrinsic-obstacle unit loop)
      (and (or (governed? unit loop) (remarks-above unit loop))
           (refuse unit loop 'directive "the loop has a directive or an assertion"))
      (and (null? (induction-variables unit loop))
           (refuse unit loop 'shape "it advances no counter by a known amount"))))

(defun counter-statements (unit loop name)
  "(BEFORE AT-START AFTER): statements that keep the counter NAME of LOOP in closed form."
  (let* ((start `(var ,(declare-variable! unit (str (display-name name) "_start") :like name)))
         (increment (iteration-increment unit loop name))
         (wide (lambda (done) (widened-within unit (plus start (advance-over loop increment done)))))
         (done (divided (minus (loop-variable loop) (loop-first loop)) (literal-step loop))))
    (list (list (new-assignment start `(var ,name)))
          (list (new-assignment `(var ,name) (if (fits-default-kind? unit loop name increment)
                                                 (narrow-closed-form loop start increment)
                                                 (wide done))))
          (and (needed-after? unit loop (find-variable unit name))
               (list (new-assignment `(var ,name) (wide (exact-trips unit loop))))))))

(defun fits-default-kind? (unit loop name increment)
  "Whether the `narrow-closed-form` of the counter NAME cannot overflow: the index of the innermost LOOP is never
negative, nor is the counter, which goes by one term. Compilers vectorize that form, and not one in 64 bits."
  (let ((amount (poly->expression increment)))
    (and (innermost? loop) (member (literal-step loop) '(1 -1))
         (or (integer? amount) (and (matches? amount (or `(var ,_) `(neg (var ,_))))
                                    (not (mentions? amount (loop-index loop)))))
         (every (lambda (part) (equal? (expression-type unit part) +default-integer+))
                (list `(var ,name) amount (loop-variable loop) (loop-first loop)))
         (proves? unit loop `(>= ,(loop-low loop) 0))
         (not (any (partial jump-targets unit) (statements-inside loop)))
         (any (lambda (lower) (>= lower 0)) (lower-bounds-in unit (loop-body loop) name)))))

(defun narrow-closed-form (loop start increment)
  "START plus INCREMENT for each iteration of LOOP, which has unit step, before the current one."
  (let* ((ends (list (loop-variable loop) (loop-first loop)))
         (done (match (if (eq? (literal-step loop) 1) ends (reverse ends))
                 (`(,high 0) high)
                 (difference `(paren (- ,@difference))))))
    (match (poly->expression increment)
      (1 `(+ ,start ,done))
      (-1 `(- ,start ,done))
      (`(neg ,amount) `(- ,start (* ,amount ,done)))
      (amount (if (and (integer? amount) (negative? amount))
                  `(- ,start (* ,(- amount) ,done))
                  `(+ ,start (* ,amount ,done)))))))

(defun closed-form-statements (unit loop)
  "LOOP with its counters set from its index."
  (let ((parts (map (partial counter-statements unit loop) (induction-variables unit loop))))
    `(,@(append-map first parts)
      ,(loop-with loop :body (append (append-map second parts) (loop-body loop)))
      ,@(append-map third parts))))

(defreordering substitute-inductions (unit loop)
  "Compute the counters that LOOP advances from its index, in triangular nests too.

(define unit (read-unit \"examples/scalars.f90\" 'pack_triangle))
(list (loop-parallel? unit 'j) (loop-parallel? (substitute-inductions unit 'j) 'j)) => (nil t)"
  :obstacle induction-obstacle :rewrite closed-form-statements)

(defanalysis counted-by-closed-forms (unit loops)
  "UNIT with closed forms for the counters of LOOPS, and of the loops in them whose own are not followed.
The nests are taken together, a level at a time, since each change has the unit analysed again."
  (match (remove (partial induction-obstacle unit) loops)
    (nil (counted-within unit loops))
    (counting (counted-within (edit-unit unit (lambda () (map (partial closed-form-edit unit) counting))) loops))))

(defun closed-form-edit (unit loop)
  "The edit that gives LOOP its `closed-form-statements`."
  (list loop (closed-form-statements unit loop)))

(defun counted-within (unit loops)
  "UNIT after `counted-by-closed-forms` on the loops within LOOPS that hold further loops."
  (if-let (inner (remove innermost? (append-map inner-loops loops)))
      (counted-by-closed-forms unit (map (partial find-loop unit) inner))
      unit))
