;;; Cutting a loop's range, or its body, by a condition: splitting, peeling and unswitching.

(defun loop-piece (unit loop lows highs body)
  "A copy of LOOP around a copy of BODY, kept within LOWS and HIGHS."
  (clipped-loop (loop-copy loop (duplicate-statements unit body)) lows highs))

(defun in-loop-order (loop pieces)
  "PIECES of LOOP's range, which are listed from low to high, in the order in which they run."
  (if (descending? loop) (reverse pieces) pieces))

(defun cut-obstacle (unit loop point)
  "A refusal unless the range of LOOP can be cut at the expression POINT."
  (or (step-obstacle unit loop '(1 -1))
      (and (not (and (roomy-integer? unit point) (testable-trips? unit point)
                     (invariant-in? unit loop point)))
           (refuse unit loop 'shape
                   (format "~a is not a plain integer that the loop leaves alone" (fortran-text point))))))

(defun moderate-point? (unit loop point)
  "Whether POINT is known to be far enough from huge(0) for a bound of LOOP, which a value that says `none` is not."
  (or (when-let (value (constant-value unit point)) (< (abs value) (quotient +largest-default-integer+ 2)))
      (any (partial near-index? loop point) (counted-loops-around unit loop))
      (and (proves? unit loop `(>= ,point ,(minus (loop-low loop) 1)))
           (proves? unit loop `(<= ,point ,(plus (loop-high loop) 1))))))

(defun near-index? (loop point outer)
  "Whether POINT is the index of the loop OUTER, or about how far that is from an end of OUTER or of LOOP."
  (or (equal? point (loop-variable outer))
      (any (lambda (end) (let ((gap (minus point (minus end (loop-variable outer)))))
                           (and (integer? gap) (< (abs gap) +largest-lag+))))
           (append (take (loop-control outer) 2) (and (not (mentions? (loop-control loop) (loop-index outer)))
                                                      (take (loop-control loop) 2))))))

(defun piece-under (unit loop point tests piece)
  "PIECE, which is LOOP cut at POINT and is empty unless TESTS hold. It stands under them if its bounds may overflow."
  (if (moderate-point? unit loop point) piece (new-if (conjunction tests) (list piece))))

(deftransformation split-loop (unit loop point)
  "Cut LOOP into one loop over the indices up to the expression POINT and one over those above it.

(map loop-last (unit-loops (split-loop (read-unit \"examples/kernels.f90\" 'shift) 'i 10)))
  => ((intrinsic min (var n) 10) (var n))"
  :obstacle (lambda (unit loop point) (or (shape-obstacle unit loop) (cut-obstacle unit loop point)))
  :rewrite (lambda (unit loop point)
             (in-loop-order loop (list (clipped-loop loop nil (list point))
                                       (piece-under unit loop point `((< ,point ,(loop-high loop)))
                                                    (loop-piece unit loop (list (plus point 1)) nil
                                                                (loop-body loop)))))))

(deftransformation split-around (unit loop point)
  "Cut LOOP into loops below, at and above POINT, which is the index of a loop around it."
  :obstacle (lambda (unit loop point) (or (shape-obstacle unit loop) (cut-obstacle unit loop point)))
  :rewrite (lambda (unit loop point)
             (let ((piece (lambda (lows highs) (loop-piece unit loop lows highs (loop-body loop)))))
               (in-loop-order loop (list (piece-under unit loop point `((> ,point ,(loop-low loop)))
                                                      (piece nil (list (minus point 1))))
                                         (piece (list point) (list point))
                                         (piece-under unit loop point `((< ,point ,(loop-high loop)))
                                                      (piece (list (plus point 1)) nil)))))))

(defun peeled-statements (unit loop end)
  "LOOP with its `first` or `last` iteration on its own."
  (let* ((step (literal-step loop))
         (value (if (eq? end 'first) (loop-first loop) (loop-last loop)))
         (alone (new-if (runs-condition loop)
                        (cons (new-assignment (loop-variable loop) value)
                              (duplicate-statements unit (loop-body loop))))))
    (if (eq? end 'first)
        (list alone (loop-with loop :from (plus value step)))
        (list (loop-with loop :to (minus value step)) alone))))

(deftransformation peel (unit loop end)
  "Take the `first` or the `last` iteration, as END says, out of LOOP.

(loop-first (find-loop (peel (read-unit \"examples/kernels.f90\" 'shift) 'i 'first) 'i)) => 3"
  :obstacle (lambda (unit loop end)
              (or (shape-obstacle unit loop) (step-obstacle unit loop '(1 -1))
                  (and (not (member end '(first last))) (refuse unit loop 'argument "the end must be first or last"))))
  :rewrite peeled-statements)

(defun tested-point (loop comparison)
  "The value that COMPARISON, by == or /=, holds the index of LOOP against; or nil."
  (match comparison
    (`(,_ ,(? (partial equal? (loop-variable loop))) ,point) point)
    (`(,_ ,point ,(? (partial equal? (loop-variable loop)))) point)
    (`(,_ ,left ,right)
     (when-let (factor (and (affine-in? nil left) (affine-in? nil right)
                            (find (partial eq? (index-coefficient (minus left right) (loop-index loop))) '(1 -1))))
       (minus (loop-variable loop) (times factor (minus left right)))))))

(defun index-test (loop)
  "(STATEMENT COMPARISON) for the first IF directly in LOOP that tests whether its index has some value, or nil."
  (any (lambda (statement)
         (when-let (comparison (and (statement-is? statement 'if) (not (calls-procedure? (fourth statement)))
                                    (find (partial tested-point loop) (equality-tests (fourth statement)))))
           (list statement comparison)))
       (loop-body loop)))

(defun equality-tests (condition)
  "The comparisons by == and /= that CONDITION is made of."
  (match condition
    (`(,(or '== '/=) ,_ ,_) (list condition))
    (`(,(or 'and 'or 'not 'paren) . ,operands) (append-map equality-tests operands))
    (_ nil)))

(defun decided (condition comparison truth)
  "What is left of CONDITION, which may be `true` or `false`, where its COMPARISON has the TRUTH value."
  (match condition
    (_ :when (equal? condition comparison) truth)
    (`(,(and head (or 'not 'paren)) ,inner)
     (match (decided inner comparison truth)
       ((? symbol? known) (if (eq? head 'paren) known (if (eq? known 'true) 'false 'true)))
       (left (list head left))))
    (`(,(and head (or 'and 'or)) . ,operands)
     (let ((left (map (lambda (operand) (decided operand comparison truth)) operands))
           (`(,neutral ,final) (if (eq? head 'and) '(true false) '(false true))))
       (match (without neutral left)
         ((? (partial member final)) final)
         (nil neutral)
         (`(,only) only)
         (both (cons head both)))))
    (_ condition)))

(defun tested-bodies (loop)
  "(AT-POINT ELSEWHERE): the body of LOOP where its index has the value of its `index-test`, and where it has not."
  (let* ((`(,(and test `(if ,id ,name ,condition ,then ,otherwise)) ,comparison) (index-test loop))
         (earlier (take-while (complement (partial eq? test)) (loop-body loop)))
         (later (drop (loop-body loop) (1+ (length earlier))))
         (skips? (lambda (body) (matches? (last body) `(cycle ,_ ,(or 'nil (? (partial eq? (third loop)))))))))
    (map (lambda (truth)
           (match (decided condition comparison truth)
             ((? symbol? known) (let ((branch (if (eq? known 'true) then otherwise)))
                                  (append earlier (if (skips? branch) (butlast branch) (append branch later)))))
             (left `(,@earlier (if ,id ,name ,left ,then ,otherwise) ,@later))))
         (if (eq? (car comparison) '==) '(true false) '(false true)))))

(defun index-test-obstacle (unit loop)
  "Why the test of its index cannot be taken out of LOOP, or nil."
  (or (rewriting-obstacle unit loop)
      (match (index-test loop)
        (`(,_ ,comparison) :when (every (partial roomy-integer? unit) (rest comparison))
         (or (jump-obstacle unit (loop-with loop :body (flatten-once (tested-bodies loop))))
             (cut-obstacle unit loop (tested-point loop comparison))))
        (_ (refuse unit loop 'shape "its body does not test its index for one value")))))

(defun idle? (unit loop body)
  "Whether BODY, as an iteration of LOOP, only sets its temporaries."
  (every (match-lambda (`(assign ,_ (var ,name) ,value)
                        (let ((variable (find-variable unit name)))
                          (and (plain-scalar? variable) (always-readable? variable) (not (calls-procedure? value))
                               (temporary-of? unit loop variable))))
                       (_ nil))
         body))

(defun untested-loops (unit loop)
  "LOOP as loops below, at and above the index that it tests for."
  (let* ((point (tested-point loop (second (index-test loop))))
         (`(,at-point ,elsewhere) (tested-bodies loop))
         (`(,low ,high) (list (loop-low loop) (loop-high loop)))
         (piece (lambda (lows highs body . tests)
                  (and (not (idle? unit loop body))
                       (piece-under unit loop point tests (loop-piece unit loop lows highs body))))))
    (in-loop-order loop (filter identity (list (piece nil (list (minus point 1)) elsewhere `(> ,point ,low))
                                               (piece (list point) (list point) at-point
                                                      `(>= ,point ,low) `(<= ,point ,high))
                                               (piece (list (plus point 1)) nil elsewhere `(< ,point ,high)))))))

(defreordering split-at-test (unit loop)
  "Split LOOP, which holds a test such as `if (j == i) cycle`, so that the test is not needed.

(loop-indices (split-at-test (read-unit \"examples/kernels.f90\" 'pairs) 'j)) => (i j j)"
  :obstacle index-test-obstacle :rewrite untested-loops)

(defun safe-condition? (unit condition)
  "Whether CONDITION can be evaluated where the program would not have."
  (match condition
    (`(,(or 'and 'or 'eqv 'neqv 'not 'paren) . ,operands) (every (partial safe-condition? unit) operands))
    (`(,(or '== '/= '< '<= '> '>=) . ,operands) (every (partial testable-trips? unit) operands))
    (`(intrinsic present (var ,_)) (not (unit-has? unit 'has-entries)))
    (`(var ,name) (every always-readable? (filter identity (list (find-variable unit name)))))
    (_ nil)))

(defun invariant-test (unit loop)
  "An IF in LOOP whose condition LOOP does not change, or nil."
  (find (lambda (statement)
          (and (statement-is? statement 'if) (safe-condition? unit (fourth statement))
               (invariant-in? unit loop (fourth statement))))
        (statements-inside loop)))

(defun unswitched-statements (unit loop)
  "An IF with a version of LOOP for each outcome of its invariant test."
  (let* ((test (invariant-test unit loop))
         (version (lambda (branch) (replace-statements `((,test ,branch)) (list loop)))))
    (list (new-if (fourth test) (version (nth 4 test)) (duplicate-statements unit (version (nth 5 test)))))))

(deftransformation unswitch (unit loop)
  "Move the first IF whose condition LOOP does not change out of it.

(loop-indices (unswitch (read-unit \"examples/kernels.f90\" 'choose) 'i)) => (i i)"
  :obstacle (lambda (unit loop)
              (or (shape-obstacle unit loop)
                  (and (not (invariant-test unit loop))
                       (refuse unit loop 'shape "it holds no IF with a plain, invariant condition"))))
  :rewrite unswitched-statements)
