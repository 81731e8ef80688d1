;;; SIMD directives. In a parallel region a compiler no longer knows that arrays are apart, and it
;;; never reorders a sum of reals unless it is told that it may.

(define +largest-vector-private+ 128 "The bytes of a private array whose elements can each be a vector register.")

(defun innermost-once-unrolled? (unit loop)
  "Whether LOOP holds no loop but those of a constant length too short to be SIMD loops themselves."
  (straight? unit (loop-body loop) (1- (* 2 (vector-width)))))

(defun fits-registers? (loop variable)
  "Whether each lane of a SIMD LOOP can keep its own VARIABLE in registers."
  (or (plain-scalar? variable)
      (and (not (innermost? loop)) (type-bytes (variable-type variable)) (variable-bytes variable)
           (<= (variable-bytes variable) +largest-vector-private+))))

(define +work-per-skip+ 6 "The operations with which a loop that steps by two is faster in vectors.")

(defun vectorizable-body? (unit loop)
  "Whether a compiler can turn the body of the innermost LOOP into vector instructions that pay.
It needs no help with a plain copy."
  (and (or (member (literal-step loop) '(1 -1))
           (and (eq? (literal-step loop) 2) (innermost? loop) (>= (arithmetic-cost unit loop) +work-per-skip+)))
       (every (lambda (statement) (and (statement-is? statement 'assign 'if 'continue 'do)
                                       (or (not (statement-is? statement 'assign))
                                           (scalar-expression? unit (third statement)))))
              (statements-inside loop))
       (not (contains-node? '(component implied-do bound-function defined-operation) loop))
       (every one-character? (collect-nodes '(substring) loop))
       (every (partial short-constant-row? unit) (collect-nodes '(array) loop))
       (not (hazard-within unit loop))
       (every (partial inlinable-function? unit) (map second (collect-nodes '(function) loop)))
       (or (rest (statements-inside loop)) (contains-node? '(+ - * / intrinsic function) (map last (loop-body loop))))
       (or (streams? unit loop) (within-strip? unit loop) (repays-strides? unit loop))
       (long-enough? unit loop (* 2 (vector-width)))))

(define +work-per-gather+ 3 "The operations for each element that jumps with which a vector loop is still faster.")

(defun far-strided-elements (unit loop)
  "The elements that jump as LOOP steps, but for those in columns of up to four, which a compiler moves whole."
  (remove (match-lambda
           (`(element ,name ,leading ,along . ,others)
            (and (member (element-stride unit name 1) '(2 3 4)) (constant-value unit leading)
                 (eq? (stride-along unit loop (loop-index loop) `(element ,name ,along ,@others)) 'unit)))
           (_ nil))
          (strided-elements unit loop (loop-index loop))))

(defun repays-strides? (unit loop)
  "Whether the innermost LOOP has the arithmetic to repay loading its `far-strided-elements` one by one. A compiler has
no good way to store them."
  (let ((jumping (far-strided-elements unit loop)))
    (and (innermost? loop) (not (vector-obstacle? unit loop)) (not (intersection jumping (stored-elements loop)))
         (>= (arithmetic-cost unit loop) (max +least-stage-work+ (* +work-per-gather+ (length jumping)))))))

(defun short-constant-row? (unit `(array ,_ . ,items))
  "Whether the ITEMS of a constructor are a few constant numbers, such as the weights of a stencil."
  (and (<= 1 (length items) 9)
       (every (lambda (item) (and (member (type-class (expression-type unit item)) '(integer real))
                                  (null? (mentioned-names item)) (scalar-expression? unit item)))
              items)))

(defun within-strip? (unit loop)
  "Whether LOOP runs over one strip of a loop around it, or along one of its diagonals."
  (any (lambda (around) (and (or (strip-loop? unit around) (diagonals-loop? unit around))
                             (mentions? (loop-first loop) (loop-index around))))
       (statement-ancestors unit loop)))

(defun simd-sharings (unit loop)
  "(ENTRIES), with the `sharing-entry` of each of its own copies, if the innermost LOOP can and should be a SIMD loop."
  (and (vectorizable-body? unit loop) (parallel-as-it-is? unit loop)
       (simd-entries unit loop (loop-sharings unit loop))))

(defun simd-entries (unit loop sharings)
  "As `simd-sharings`, for a LOOP that is parallel with SHARINGS."
  (let ((copies (filter own-copy? sharings)))
    (and (not (intersection '(conditional unreachable) (statement-flags unit loop)))
         (not (live-index? unit loop))
         (null? (counting-conditions unit loop))
         (every (lambda (sharing) (and (fits-registers? loop (sharing-variable sharing))
                                       (or (eq? (sharing-kind sharing) 'private) (set-by-last-lane? unit loop sharing)
                                           (and (eq? (sharing-kind sharing) 'reduction)
                                                (plain-scalar? (sharing-variable sharing))))
                                       (safe-clause? unit loop sharing)))
                copies)
         (list (map sharing-entry copies)))))

(defun set-by-last-lane? (unit loop sharing)
  "Whether SHARING keeps the last value of a scalar that the innermost LOOP, which is not empty, always sets first."
  (and (eq? (sharing-kind sharing) 'lastprivate) (plain-scalar? (sharing-variable sharing)) (innermost? loop)
       (let ((`(,exposed ,defined) (scalar-exposure unit loop)) (name (variable-name (sharing-variable sharing))))
         (and (set-member? defined name) (not (set-member? exposed name))))
       (eq? (literal-step loop) 1) (proves? unit loop `(<= ,(loop-first loop) ,(loop-last loop)))))

(defun with-vector-loops (unit threaded threadings versions)
  "THREADED, which THREADINGS have made of UNIT, with the `simd-sharings` of its innermost loops as they are found in
UNIT. That spares analysing it again. VERSIONS are the loops on threads."
  (unit-with threaded :proofs nil
             :vector-loops (and (phase-enabled? 'vectorize)
                                (for-this-body threaded
                                               (append (map (lambda (loop)
                                                              `(,(statement-id loop) ,(simd-sharings unit loop)))
                                                            (filter (partial vector-candidate? unit) (unit-loops unit)))
                                                       (flatten-once (map (partial threaded-vector-loops unit)
                                                                          threadings versions)))))))

(defun threaded-vector-loops (unit threading version)
  "(ID SIMD-SHARINGS) for the innermost loops of VERSION, but for those that may be parallel only under the test of
THREADING."
  (call-with-test-passed unit (threading-overlap threading) (lambda () (vector-loops-as-known unit threading version))))

(defun vector-loops-as-known (unit threading version)
  "As `threaded-vector-loops`, with no further test of addresses."
  (filter-map (lambda (original copy)
                (cond ((not (innermost-once-unrolled? unit original)) nil)
                      ((eq? original (threading-loop threading))
                       (list (statement-id copy) (and (vectorizable-body? unit original)
                                                      (simd-entries unit original (threading-sharings threading)))))
                      ((and (threading-legal threading) (vectorizable-body? unit original)
                            (not (simd-sharings unit original)))
                       nil)
                      (else (list (statement-id copy) (simd-sharings unit original)))))
              (nest-loops (threading-loop threading)) (nest-loops version)))

(defun vector-candidate? (unit loop)
  "Whether LOOP is innermost, and in a loop that this run has threaded or a nest that it has rewritten. The short loops
in one that was only threaded do not count."
  (and (innermost-once-unrolled? unit loop) (not (and (inner-loops loop) (within-rewritten? unit loop)))
       (or (any (partial loop-directive unit) (cons loop (statement-ancestors unit loop)))
           (within-rewritten? unit loop))
       (not (within-batch? unit loop)) (not (peeled-whole? unit loop))
       (not (closed? unit loop))))

(defun peeled-whole? (unit loop)
  "Whether LOOP is so short that a compiler writes it out, which a directive would prevent."
  (when-let (`(,values) (short-values unit loop)) (< (length values) +least-trips+)))

(defun repeated-in-callee? (unit loop)
  "Whether LOOP, which gets no threads, runs over and over as part of a procedure, is long or heavy, and would stay
scalar without a directive."
  (and (innermost? loop) (program-complete? (unit-program unit)) (null? (loop-directive unit loop))
       (or (paired-cosines unit loop) (sums-reals? unit loop))
       (not (closed? unit loop)) (not (governed? unit loop)) (not (text-obstacle unit loop))
       (or (>= (first (trips-range unit loop (estimated-trips unit loop))) (* 2 +least-trips+))
           (>= (arithmetic-cost unit loop) +elementary-function-cost+))
       (runs-repeatedly? (unit-program unit) (unit-ref unit :index)) (not (vector-obstacle? unit loop))))

(defun sums-reals? (unit loop)
  "Whether LOOP has a statement that adds to a real scalar."
  (any (match-lambda (`(assign ,_ ,(and total `(var ,_)) (,(or '+ '-) . ,terms))
                      (and (occurs? total terms) (eq? (type-class (expression-type unit total)) 'real)))
                     (_ nil))
       (statements-inside loop)))

(defun vector-edit (unit loop)
  "The edit that makes the innermost LOOP a SIMD loop, or nil."
  (let ((known (body-table unit :vector-loops)) (id (statement-id loop)))
    (when-let (`(,entries) (if (table-has? known id) (table-ref known id) (simd-sharings unit loop)))
      (and (not (counts-unasked? unit loop entries)) (simd-edit unit loop entries)))))

(defun counts-unasked? (unit loop entries)
  "Whether LOOP, with the `sharing-entry`s ENTRIES, stores no element and reduces only integers. A compiler vectorizes
that unasked, and a directive can keep it from doing so."
  (when-let (reduced (filter third entries))
    (and (null? (stored-elements loop)) (loses-reduction? unit loop)
         (every (lambda (`(,name . ,_)) (eq? (type-class (symbol-type unit name)) 'integer)) reduced))))

(defun with-angles-apart (unit old)
  "UNIT with parentheses around the angles of the `paired-cosines` of its SIMD loop OLD, if nothing else holds that up."
  (let* ((loop (find-loop unit old))
         (changes (map (lambda (call) (list call `(intrinsic ,(second call) (paren ,(third call)))))
                       (paired-cosines unit loop))))
    (if (and changes (not *comments-only*) (not (vector-obstacle? unit loop)) (not (text-obstacle unit loop)))
        (replace-statement unit loop (list (substitute changes loop)))
        unit)))

(defun allocated-in-a-passed-record? (variable)
  "Whether VARIABLE is an allocated component of a dummy or polymorphic record."
  (let ((whole (whole-variable variable)))
    (and (variable-whole variable) (deferred-shape? variable)
         (or (variable-has? whole 'dummy) (type-has? (variable-type whole) 'polymorphic)))))

(defun triangular-within? (unit loop)
  "Whether the range of LOOP follows the index of a loop around it, other than one over strips."
  (intersection (map loop-index (remove (partial strip-loop? unit) (counted-loops-around unit loop)))
                (mentioned-names (loop-control loop))))

(defun loses-reduction? (unit loop)
  "Whether gfortran would copy LOOP, and so run it one iteration at a time if it has a REDUCTION clause: it walks an
array of unknown stride or in a record passed to it, its range follows the index of a serial loop, or it lies in a
triangle."
  (and (not *comments-only*) (innermost? loop)
       (or (any (lambda (`(element ,name ,leading . ,others))
                  (when-let (variable (find-variable unit name))
                    (or (and (mentions? leading (loop-index loop)) (assumed-shape? variable))
                        (allocated-in-a-passed-record? variable)
                        (and (mentions? others (loop-index loop))
                             (or (assumed-shape? variable) (deferred-shape? variable))))))
                (loop-elements unit loop))
           (let ((around (counted-loops-around unit loop)))
             (or (and (triangular-within? unit loop) (not (any (partial loop-directive unit) around)))
                 (and (not (within-strip? unit loop))
                      (any (partial triangular-within? unit) (remove (partial loop-directive unit) around))))))
       (long-enough? unit loop (* 8 (vector-width)))))

(defun with-sums-kept-in-vectors (unit old)
  "UNIT with partial sums for its SIMD loop OLD, if all that this reduces is a few sums of reals."
  (let* ((loop (find-loop unit old))
         (directive (loop-directive unit loop))
         (`(,reductions ,others) (partition (lambda (clause) (matches? clause `(clause reduction . ,_)))
                                            (cddr directive))))
    (match reductions
      (`((clause reduction + . ,variables))
       :when (and (<= (length variables) +most-partial-sums+)
                  (every (lambda (clause) (matches? clause (or 'simd `(clause private . ,_)))) others)
                  (every (lambda (variable) (eq? (type-class (expression-type unit variable)) 'real)) variables))
       (with-partial-sums unit loop (map second variables) (apply new-directive others)))
      (_ unit))))

(defun with-branches-eased (unit old)
  "UNIT with the `branch-invariants` of its SIMD loop OLD read before it, if nothing else keeps that from vectors. A
test that the loop does not change may stand for an argument that is not there."
  (or (when-let* ((loop (and (contains-node? '(if) (loop-body old)) (not *comments-only*) (not (in-library? unit))
                             (find-loop unit old)))
                  (region (find (lambda (around) (matches? (loop-directive unit around) `(omp ,_ parallel . ,_)))
                                (cons loop (counted-loops-around unit loop))))
                  (open? (not (or (vector-obstacle? unit loop) (reading-ahead-obstacle unit loop)
                                  (any (partial steady-choice? unit loop) (statements-inside loop)))))
                  (values (branch-invariants unit loop region)))
        (with-read-ahead unit loop values))
      unit))

(define +most-partial-sums+ 6 "More arrays of partial sums than this would not stay in registers.")

(defun simd-candidates (unit)
  "The loops of UNIT that a SIMD directive may be put on."
  (let ((changed? (or (unit-ref unit :rewritten) (contains-node? '(omp) (unit-body unit)))))
    (filter (lambda (loop) (or (and changed? (vector-candidate? unit loop)) (repeated-in-callee? unit loop)))
            (unit-loops unit))))

(defphase vectorize (unit)
  "Put a SIMD directive on the innermost loops of threaded and rewritten nests, and on long sums in procedures."
  (if-let (candidates (simd-candidates unit))
      (let* ((chosen (filter second (map (lambda (loop) (list loop (vector-edit unit loop))) candidates)))
             (edits (map second chosen))
             (marked (filter do-loop? (map first edits)))
             (directed (unit-with (edit-unit unit (constantly edits)) :vector-loops nil :proofs nil)))
        (fold (lambda (unit loop) (record-action unit loop "vectorized"))
              (fold with-sums-kept-in-vectors
                    (fold (lambda (unit respelled) (fold respelled unit (map first chosen)))
                          directed (list with-angles-apart with-clamps-veiled with-branches-eased))
                    (filter (partial loses-reduction? unit) marked))
              marked))
      unit))
