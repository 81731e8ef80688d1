;;; Loop bounds as expressions: their extremes, and as constraints whose atoms are expressions.

(defun literal-step (loop)
  "The step of LOOP if it is written as a number, else nil."
  (match (loop-step loop)
    ((? integer? step) (and (/= step 0) step))
    (`(neg ,(? integer? step)) (and (/= step 0) (- step)))
    (_ nil)))

(defun descending? (loop)
  "Whether LOOP plainly counts down."
  (negative? (or (literal-step loop) 1)))

(defun loop-low (loop) "The bound of LOOP that no index is below."
  (if (descending? loop) (loop-last loop) (loop-first loop)))
(defun loop-high (loop) "The bound of LOOP that no index is above."
  (if (descending? loop) (loop-first loop) (loop-last loop)))

(defun two-way-range (loop)
  "(LOW HIGH) if LOOP runs from the one to the other when its step is 1, and back when that is -1, as MERGE chooses."
  (match (loop-control loop)
    (`((intrinsic merge ,a ,b ,(and test `(,relation ,step ,limit))) (intrinsic merge ,b ,a ,test) ,step)
     (cond ((member (list relation limit) '((> 0) (>= 0) (== 1))) (list a b))
           ((member (list relation limit) '((< 0) (<= 0) (== (neg 1)))) (list b a))
           (else nil)))
    (_ nil)))

(defun loop-between (loop low high)
  "LOOP between LOW and HIGH, in its own direction."
  (if (descending? loop) (loop-with loop :from high :to low) (loop-with loop :from low :to high)))

(defun loop-copy (loop body)
  "A further loop with the header of LOOP, around BODY."
  `(do ,(fresh-id (statement-id loop)) nil ,(loop-variable loop) ,@(loop-control loop) ,body))

(defun tidy-bound (expression)
  "The integer EXPRESSION with its sums collected and its MINs and MAXes flattened."
  (simplify-integer
   (rewrite (match-lambda (`(intrinsic ,(or 'min 'min0) . ,choices) (apply minimum-of (map simplify-integer choices)))
                          (`(intrinsic ,(or 'max 'max0) . ,choices) (apply maximum-of (map simplify-integer choices)))
                          (other other))
            expression)))

(defun bound-at (expression index value)
  "The integer EXPRESSION when the variable INDEX has VALUE."
  (tidy-bound (substitute `(((var ,index) (paren ,value))) expression)))

(defun limits (kind bound)
  "The expressions that BOUND is the `min` or `max` of, going by KIND."
  (match (tidy-bound bound)
    (`(intrinsic ,(? (partial eq? kind)) . ,choices) choices)
    (`(,(and sign (or '+ '-)) (intrinsic ,(? (partial eq? kind)) . ,choices) ,(? integer? offset))
     (map (lambda (choice) (simplify-integer (list sign choice offset))) choices))
    (other (list other))))

(defun index-coefficient (expression index)
  "The integer by which EXPRESSION multiplies the variable INDEX; nil if it is not linear in it."
  (let* ((poly (expression->poly expression)) (atom `(var ,index)))
    (and (not (mentions? (without atom (poly-atoms poly)) index))
         (poly-coefficient poly atom))))

(defun monotony (expression index)
  "1, -1 or 0 as EXPRESSION never falls, never rises or stays as INDEX grows; nil if that is not plain."
  (let ((signs (without 0 (unique (match expression
                                    (`(var ,name) (list (if (eq? name index) 1 0)))
                                    (_ :when (not (mentions? expression index)) nil)
                                    (`(intrinsic ,(or 'min 'max 'min0 'max0) . ,choices)
                                     (map (lambda (choice) (monotony choice index)) choices))
                                    (_ (term-monotonies expression index)))))))
    (match signs (nil 0) (`(,only) only) (_ nil))))

(defun term-monotonies (expression index)
  "The monotony of each term of the sum EXPRESSION."
  (map (lambda (`(,coefficient ,atom))
         (when-let (direction (and (not (equal? atom expression)) (monotony atom index)))
           (* direction (sign coefficient))))
       (poly-terms (expression->poly expression))))

(defun extreme-over (loop side expression)
  "The `low` or `high` end of the values that EXPRESSION has over the range of LOOP, or nil."
  (when-let (direction (monotony expression (loop-index loop)))
    (if (zero? direction)
        expression
        (bound-at expression (loop-index loop)
                  (if (eq? (positive? direction) (eq? side 'high)) (loop-high loop) (loop-low loop))))))

(defun bound-constraints (loop)
  "The polynomials that are not negative exactly within the bounds of LOOP."
  (let ((index (poly-atom (loop-variable loop))))
    (append (map (lambda (low) (poly- index (expression->poly low))) (limits 'max (loop-low loop)))
            (map (lambda (high) (poly- (expression->poly high) index)) (limits 'min (loop-high loop))))))

(defun floor-expression (poly divisor)
  "POLY divided by the positive DIVISOR and rounded down, as an expression."
  (let ((dividend (poly->expression poly)))
    (cond ((= divisor 1) dividend)
          ((integer? poly) (floor-div poly divisor))
          (else `(/ (- ,dividend (intrinsic modulo ,dividend ,divisor)) ,divisor)))))

(defun solved-bounds (index constraints)
  "(LOWS HIGHS): the bounds that the polynomials CONSTRAINTS, none negative, put on the variable INDEX."
  (let ((atom `(var ,index)) (lows nil) (highs nil))
    (dolist (poly (reverse constraints))
      (let* ((coefficient (poly-coefficient poly atom))
             (others (poly- poly (poly* coefficient (poly-atom atom)))))
        (cond ((positive? coefficient) (push! (floor-expression (poly- (1- coefficient) others) coefficient) lows))
              ((negative? coefficient) (push! (floor-expression others (- coefficient)) highs)))))
    (list lows highs)))

(defun clipped-loop (loop lows highs)
  "LOOP, which has unit step, kept at or above each of LOWS and at or below each of HIGHS."
  (loop-between loop
                (if lows (apply maximum-of (append (limits 'max (loop-low loop)) lows)) (loop-low loop))
                (if highs (apply minimum-of (append (limits 'min (loop-high loop)) highs)) (loop-high loop))))

(defun range-frame (low high)
  "(ORIGIN EXTENT) such that LOW to HIGH lies in the EXTENT values from ORIGIN; constant if it can be."
  (or (any (lambda (origin)
             (any (lambda (end) (let ((gap (minus end origin))) (and (integer? gap) (list origin (max 0 (1+ gap))))))
                  (limits 'min high)))
           (limits 'max low))
      (let ((origin (first (limits 'max low))))
        (list origin (maximum-of (plus (minus high origin) 1) 0)))))

(defun runs-condition (loop)
  "The condition that LOOP, whose step is a number, has an iteration."
  `(<= ,(loop-low loop) ,(loop-high loop)))

(defun shifted-bound (bound offset)
  "BOUND plus OFFSET, which goes inside a MIN or MAX."
  (match bound
    (`(intrinsic ,(and kind (or 'min 'max)) . ,choices)
     `(intrinsic ,kind ,@(map (lambda (choice) (plus choice offset)) choices)))
    (_ (plus bound offset))))

(defun rectangular? (loops)
  "Whether the bounds of none of LOOPS mention the index of another."
  (not (intersection (map loop-index loops) (mentioned-names (map loop-control loops)))))

(defun testable-trips? (unit trips)
  "Whether TRIPS can be evaluated ahead of its loop without any risk."
  (match trips
    ((or (? integer?) `(literal (integer ,_) ,_ ,(? integer?))) t)
    ((or `(intrinsic int ,operand) `(intrinsic int ,operand 8)) (testable-trips? unit operand))
    (`(var ,name)
     (and (scalar-integer? unit trips)
          (if-let (variable (find-variable unit name))
              (or (testable-variable? unit variable) (testable-where-held? unit variable))
              t)))
    (`(element ,name . ,subscripts)
     (when-let (variable (find-variable unit name))
       (and (testable-variable? unit variable) (variable-bytes variable) (scalar-integer? unit trips)
            (every (lambda (subscript `(bounds ,low ,high))
                     (and (every integer? (list low subscript high)) (<= low subscript high)))
                   subscripts (variable-shape variable)))))
    (`(intrinsic modulo ,dividend ,(? integer? divisor)) (and (/= divisor 0) (testable-trips? unit dividend)))
    ((or `(/ ,dividend ,(? integer? divisor)) `(intrinsic mod ,dividend ,(? integer? divisor)))
     (and (/= divisor 0) (testable-trips? unit dividend)))
    (`(intrinsic ,(or 'size 'ubound 'lbound) (var ,name) . ,options)
     (and (every (compose (partial constant-value unit) argument-value) options)
          (or (not (symbol-has? (find-symbol unit name) 'optional)) (part-holder unit name))
          (not (and (unit-has? unit 'has-entries) (equal? (symbol-ref (find-symbol unit name) :storage) '(dummy))))))
    ((or `(,(or '+ '- '* 'neg 'paren) . ,operands) `(intrinsic ,(or 'min 'max) . ,operands))
     (every (partial testable-trips? unit) operands))
    (_ nil)))

(defun safe-bounds? (unit loop)
  "Whether the bounds of LOOP can be evaluated where the program would not have."
  (every (partial testable-trips? unit) (loop-control loop)))
