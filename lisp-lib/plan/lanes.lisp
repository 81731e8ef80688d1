;;; Plans that make a long loop fit for vectors: its short loops and small arrays are written out, what has no vector
;;; form is respelled, and what cannot be helped goes to loops of its own.

(defun root-loops (nest)
  "The long loops that stand for the root of the isolated NEST."
  (filter (lambda (loop) (and (eq? (loop-index loop) (nest-root (unit-nest nest))) (long-enough? nest loop)))
          (unit-loops nest)))

(defun root-loop (nest)
  "The first of the `root-loops` of NEST. It is a refusal if a step has shown them all to be short."
  (or (first (root-loops nest)) (*on-refusal* (make-refusal :kind 'shape :message "its outermost loop is short"))))

(defun tried (nest name loop . arguments)
  "NEST after the transformation NAME of its present version of LOOP, or as it is if that refuses."
  (or (attempt (lambda () (run-step nest name (find-loop nest loop) arguments))) nest))

(defun array-statements-in (unit loop)
  "The array statements of LOOP."
  (filter (lambda (statement) (inside? unit statement loop)) (array-statements unit)))

(defun only-small-arrays? (unit loop)
  "Whether LOOP has array statements, and they all run over a few constant elements."
  (when-let (statements (array-statements-in unit loop))
    (every (lambda (statement)
             (any (lambda (designator)
                    (when-let (extents (expression-extents unit designator))
                      (<= (or (element-count extents) +usual-trips+) +longest-unrolled+)))
                  (collect-nodes '(var element array) (own-part statement))))
           statements)))

(defun lower-arrays (unit loop)
  "UNIT with loops for the array statements of LOOP, if those need neither a test nor a new array."
  (let* ((runs (filter-map (partial lone-run unit) (array-statements-in unit loop)))
         (`(,lowered . ,written)
          (with-runs-lowered unit (map (lambda (run) (make-run-choice :run run :serial t)) runs)))
         (statements (all-statements (flatten-once written))))
    (when (or (null? runs) (member 'serial (map note-word statements)) (contains-node? '(allocation) statements)
              (any (partial written-obstacle unit lowered) statements))
      (*on-refusal* (refuse unit loop 'shape "its array statements are not plain loops")))
    (edit-unit (unit-with lowered :rewritten nil)
               (lambda () (map (lambda (note) (list note nil)) (filter remark? statements))))))

(defun lone-run (unit statement)
  "The run of the array assignment STATEMENT by itself, or nil."
  (and (statement-is? statement 'assign) (not (calls-procedure? statement)) (plain-run unit (list statement))))

(defun with-scalars-only (nest loop)
  "NEST with the calls, the small array statements and the short loops of LOOP written out, as far as they can be."
  (fold (lambda (nest name) (tried nest name loop))
        nest '(write-out-calls propagate-sizes spell-small-arrays spell-small-arrays lower-arrays
               unroll-short-loops scalarize-arrays)))

(defun branch-parentheses (unit loop)
  "The function from a statement of LOOP to the parentheses that keep it from being run for some lanes only."
  (let ((ids (map statement-id (conditional-parts loop))))
    (lambda (statement)
      (and (member (statement-id statement) ids) (real-parentheses unit (statement-header statement))))))

(defun with-vector-forms (nest loop)
  "NEST with the accumulators of LOOP in scalars, and with what has no vector form respelled."
  (let* ((nest (tried nest 'respell-merges loop))
         (nest (tried nest 'name-parts loop (branch-parentheses nest (find-loop nest loop))))
         (nest (tried nest 'respell-roundings loop))
         (nest (tried nest 'sum-apart loop)))
    (if (accumulators nest (find-loop nest loop)) (tried nest 'replace-scalars loop) nest)))

(defun straightened (nest)
  "NEST with all done that makes its root an innermost loop of scalar statements with vector forms."
  (let* ((root (root-loop nest))
         (nest (with-scalars-only nest root))
         (nest (if (index-test (find-loop nest root)) (tried nest 'split-at-test root) nest)))
    (when (holds-unsized? nest) (*on-refusal* (make-refusal :kind 'shape :message "a callee has an automatic array")))
    (fold with-vector-forms nest (root-loops nest))))

(defun short-within? (unit loop)
  "Whether all the loops within LOOP may be short ones."
  (every (lambda (inner)
           (and (do-loop? inner)
                (or (short-values unit inner)
                    (intersection (mentioned-names (loop-control inner)) (map loop-index (rest (nest-loops loop)))))))
         (filter any-loop? (statements-inside loop))))

(defun needs-respelling? (unit loop)
  "Whether LOOP has an expression that gfortran runs in vectors only once it is spelled otherwise."
  (or (any (lambda (node) (or (member (second node) +rounding-intrinsics+) (enclosing-merge? unit node)
                              (respellable? unit node)))
           (collect-nodes '(intrinsic) (loop-body loop)))
      (real-parentheses unit (conditional-parts loop))))

(defun needs-straightening? (unit loop)
  "Whether LOOP holds something that `straightened` takes away."
  (or (inner-loops loop)
      (and (or (contains-node? '(call) loop) (calls-loops? unit loop)) (only-plain-callees? unit loop))
      (only-small-arrays? unit loop) (conditional-sums unit loop)
      (needs-respelling? unit loop)
      (any (lambda (element) (constant-subscripts unit element)) (stored-elements loop))))

(define +longest-peeled+ 6 "A compiler writes out a loop of so many iterations by itself, whatever its body.")

(defun walks-tables? (unit loop)
  "Whether a short loop within LOOP, which a compiler may leave a loop, goes through a named list of constants."
  (any (lambda (inner)
         (and (> (length (first (short-values unit inner))) +longest-peeled+)
              (any (lambda (`(element ,name . ,subscripts))
                     (and (eq? (symbol-ref (find-symbol unit name) :class) 'constant)
                          (mentions? subscripts (loop-index inner))))
                   (loop-elements unit inner))))
       (inner-loops loop)))

(defun short-vector-loop? (unit loop)
  "Whether the short LOOP has much arithmetic that a compiler does in vectors, and would not once it is written out."
  (and (innermost? loop) (eq? (loop-nature unit loop) 'parallel) (streams? unit loop) (stored-elements loop)
       (not (vector-obstacle? unit loop)) (>= (arithmetic-cost unit loop) +least-stage-work+)))

(defun as-vector-loop (nest)
  "NEST once `straightened`, if its root can then be a SIMD loop, or if a compiler then knows the entries of tables. If
short loops are left in it, its strips sink through those."
  (let ((tables? (and (walks-tables? nest (root-loop nest))
                      (not (any (partial short-vector-loop? nest) (inner-loops (root-loop nest))))))
        (nest (straightened nest)))
    (cond ((every (lambda (loop)
                    (and (innermost? loop)
                         (or tables? (and (not (vector-obstacle? nest loop)) (simd-sharings nest loop)))))
                  (root-loops nest))
           nest)
          ((matches? (root-loops nest) `(,(? (partial only-strides-in-the-way? nest)))) (on-held-strips nest))
          ((matches? (root-loops nest) `(,(? (lambda (loop) (and (inner-loops loop) (short-within? nest loop))))))
           (sunk-on-copies nest))
          (else (*on-refusal* (make-refusal :kind 'shape :message "it cannot be a SIMD loop even so"))))))

(defun only-strides-in-the-way? (nest loop)
  "Whether LOOP would be a SIMD loop if the elements of its iterations were neighbours."
  (and (innermost? loop) (not (vector-obstacle? nest loop)) (member (loop-nature nest loop) '(parallel reduction))
       (strided-elements nest loop (loop-index loop))))

(defun on-held-strips (nest)
  "NEST with its innermost root in strips, which work on copies of the arrays that it walks with a long stride."
  (let* ((root (root-loop nest))
         (size (or *strip* (strip-lanes nest root)))
         (stripped (run-step (with-proved nest (list root)) 'strip-mine root (list size)))
         (loop (find-loop stripped root))
         (far (far-strided-elements stripped loop))
         (names (filter (partial find-holding stripped loop) (unique (map second far)))))
    (unless (and names (subset? (map second (intersection far (stored-elements loop))) names))
      (*on-refusal* (refuse nest root 'shape "it stores with a stride into an array that a strip cannot hold")))
    (run-step stripped 'hold-members loop (list names))))

(defun open-to-lanes? (unit loop)
  "Whether LOOP may be rewritten for vectors, and can matter."
  (and *restructuring* (phase-enabled? 'vectorize) (not *vector-loop*)
       (<= (length (statements-inside loop)) *largest-nest*)
       (not (short-values unit loop))
       (not (closed? unit loop)) (not (governed? unit loop)) (not (early-exit unit loop))
       (not (other-hazard unit loop)) (not (rewriting-obstacle unit loop))
       (long-enough? unit loop) (can-matter? unit loop)))

(defun can-matter? (unit loop)
  "Whether all the runs of LOOP in UNIT may have the work for threads; far more if it runs just once."
  (let ((outermost (or (first (counted-loops-around unit loop)) loop)))
    (work-test unit outermost (if (and (eq? (unit-kind unit) 'program) (null? (enclosing-loops unit loop)))
                                  (* +lone-loop-forks+ (work-threshold))
                                  (work-threshold)))))

(define +lone-loop-forks+ 200 "A loop that runs once is rewritten only if its work would repay so many forks.")

(defun never-forks? (unit loop)
  "Whether LOOP will get no threads of its own. One that may has an IF clause, which costs a short loop much."
  (or (not (loop-threading unit loop)) (any (partial loop-threading unit) (counted-loops-around unit loop))))

(defun appends-within? (unit loop)
  "Whether a loop within LOOP stores at a count that goes on from one iteration of LOOP to the next. Written out, it
would be serial all the same."
  (any (lambda (inner)
         (any (lambda (name) (and (set-member? (written-names unit inner) name)
                                  (set-member? (first (scalar-exposure unit loop)) name)))
              (mentioned-names (map cddr (stored-elements inner)))))
       (inner-loops loop)))

(defun listed-length (unit loop)
  "A test, in a list, that LOOP is long enough for vectors if its bounds are read from arrays."
  (and (not (safe-bounds? unit loop)) (not (calls-procedure? (loop-control loop)))
       `((>= ,(estimated-trips unit loop) ,(* 2 (vector-width))))))

(defun lane-plans (unit loop)
  "The plans that give the iterations of LOOP to the lanes of a vector."
  (let* ((wanted (and (member (literal-step loop) '(1 -1)) (short-within? unit loop)
                      (not (appends-within? unit loop))
                      (or (may-call-within? loop) (contains-node? '(+ - * /) (loop-body loop)))
                      (append (and (needs-straightening? unit loop)
                                   (or (not (contains-node? '(call) loop)) (only-plain-callees? unit loop))
                                   '(as-vector-loop))
                              (and (eq? (literal-step loop) 1) (may-gain-by-fission? unit loop) '(in-stages))))))
    (and wanted (open-to-lanes? unit loop)
         (map (lambda (name) (make-plan :root loop :long (list loop) :only-once? t :light? (never-forks? unit loop)
                                        :pays-if (listed-length unit loop) :steps `((throughout ,name))))
              wanted))))

(defun lane-step-text (step)
  "The `step-text` of a STEP of these plans."
  (match step
    (`(write-out-calls . ,_) "calls inlined")
    (`(,(or 'unroll-short-loops 'spell-small-arrays) . ,_) "short loops unrolled")
    (`(lockstep ,index) (format "~a in lockstep" index))
    (`(,(or 'scalarize-arrays 'sum-apart) . ,_) "elements kept in scalars")
    (`(,(or 'name-parts 'respell-roundings 'respell-merges) . ,_) "terms named")
    (`(fission ,index ,_) (format "~a split into stages" index))
    (`(by-diagonals ,index ,size . ,_) (format "swept by diagonals, ~a in bands of ~a" index size))
    (`(compact . ,_) "compacted")
    (_ (member-step-text step))))

(defun keeping-guard (unit root nest)
  "A test, in a list, that keeps the loop ROOT of UNIT as its other branch if NEST has inlined a procedure, or has lost
a variable whose declaration cannot be taken out. Nothing is then left unused, and a second run sees the calls."
  (let ((steps (unit-ref nest :steps))
        (lost? (lambda (name) (and (find-variable unit name) (not (symbol-has? (find-symbol unit name) 'new))
                                   (= (mention-count name root) (mention-count name (unit-body unit)))))))
    (and (any lane-step-text steps) (literal-step root)
         (or (assoc 'write-out-calls steps)
             (and (not (all-text-seen? unit))
                  (any lost? (difference (mentioned-names root) (mentioned-names (unit-body nest))))))
         (list (runs-condition root)))))
