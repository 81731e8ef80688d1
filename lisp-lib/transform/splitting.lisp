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
      (member point (map loop-variable (counted-loops-around unit loop)))
      (and (proves? unit loop `(>= ,point ,(minus (loop-low loop) 1)))
           (proves? unit loop `(<= ,point ,(plus (loop-high loop) 1))))))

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

(defun index-test (loop)
  "(POINT AT-POINT ELSEWHERE) if the body of LOOP starts by testing whether its index equals POINT."
  (let ((index (loop-variable loop))
        (skips? (lambda (body) (matches? body `((cycle ,_ ,(or 'nil (? (partial eq? (third loop))))))))))
    (match (loop-body loop)
      (`((if ,_ ,_ ,test ,then ,otherwise) . ,later)
       (when-let (`(,relation ,point) (match (strip-parentheses test)
                                        (`(,(and relation (or '== '/=)) ,left ,right)
                                         (cond ((equal? left index) (list relation right))
                                               ((equal? right index) (list relation left))
                                               (else nil)))
                                        (_ nil)))
         (let ((paths (map (lambda (branch) (if (skips? branch) nil (append branch later))) (list then otherwise))))
           (cons point (if (eq? relation '==) paths (reverse paths))))))
      (_ nil))))

(defun index-test-obstacle (unit loop)
  "Why the test of its index cannot be taken out of LOOP, or nil."
  (or (rewriting-obstacle unit loop)
      (match (index-test loop)
        (nil (refuse unit loop 'shape "its body does not start with a test of its index"))
        (`(,point . ,paths)
         (or (jump-obstacle unit (loop-with loop :body (flatten-once paths))) (cut-obstacle unit loop point))))))

(defun untested-loops (unit loop)
  "LOOP as loops below, at and above the index that it tests for."
  (let* ((`(,point ,at-point ,elsewhere) (index-test loop))
         (`(,low ,high) (list (loop-low loop) (loop-high loop)))
         (piece (lambda (lows highs body . tests)
                  (and body (piece-under unit loop point tests (loop-piece unit loop lows highs body))))))
    (in-loop-order loop (filter identity (list (piece nil (list (minus point 1)) elsewhere `(> ,point ,low))
                                               (piece (list point) (list point) at-point
                                                      `(>= ,point ,low) `(<= ,point ,high))
                                               (piece (list (plus point 1)) nil elsewhere `(< ,point ,high)))))))

(defreordering split-at-test (unit loop)
  "Split LOOP, which starts with a test such as `if (j == i) cycle`, so that the test is not needed.

(loop-indices (split-at-test (read-unit \"examples/kernels.f90\" 'pairs) 'j)) => (i j j)"
  :obstacle index-test-obstacle :rewrite untested-loops)

(defun safe-condition? (unit condition)
  "Whether CONDITION can be evaluated where the program would not have."
  (match condition
    (`(,(or 'and 'or 'eqv 'neqv 'not 'paren) . ,operands) (every (partial safe-condition? unit) operands))
    (`(,(or '== '/= '< '<= '> '>=) . ,operands) (every (partial testable-trips? unit) operands))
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
