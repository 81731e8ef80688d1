;;; Plans for a parallel loop whose iterations each wait for themselves: a tridiagonal solve, a filter, the steps of a
;;; differential equation, the rounds of Newton's method. Strips of them run together.

(defun waiting-loops (unit loop)
  "The long loops within LOOP whose iterations wait for each other, and that hold no other such."
  (filter (lambda (inner)
            (and (not (short-values unit inner)) (short-within? unit inner)
                 (member (loop-nature unit inner) '(recurrence serial))))
          (rest (nest-loops loop))))

(defun hides-columns? (unit loop)
  "Whether LOOP holds, at a glance, a repetition or a recurrence that the plans for dense nests cannot see."
  (or (repetition loop) (calls-loops? unit loop)
      (and (not (short-within? unit loop))
           (or (contains-node? '(call) loop) (array-statements-in unit loop)
               (any (partial short-values unit) (statements-inside loop)))
           (waiting-loops unit loop))))

(defun passes-again? (unit loop)
  "Whether each iteration of LOOP, at a glance, has a loop that waits for itself, and goes over its data several times
or needs respelling."
  (and (not (repetition loop))
       (or (calls-loops? unit loop)
           (let ((long (remove (partial short-values unit) (rest (nest-loops loop)))))
             (and (or (rest long) (and long (or (updates-in-place? unit loop (first long))
                                            (needs-respelling? unit (first long)))))
                  (every (lambda (inner) (member inner (loop-body loop))) (inner-loops loop))
                  (waiting-loops unit loop))))))

(defun updates-in-place? (unit loop steps)
  "Whether each iteration of the loop STEPS stores into the same scattered elements of an iteration of LOOP."
  (any (lambda (element) (and (crosses-columns? unit loop element) (not (mentions? (cddr element) (loop-index steps)))))
       (stored-elements steps)))

(defun column-plans (unit loop)
  "The plans that run strips of the iterations of LOOP together: on copies of their columns, or on those themselves.
Where these evict each other, few are taken."
  (when-let* ((open? (and (eq? (literal-step loop) 1) (or (not (innermost? loop)) (may-call-within? loop))
                          (or (not (or (contains-node? '(call) loop) (calls-loops? unit loop)))
                              (only-plain-callees? unit loop))
                          (or (hides-columns? unit loop) (passes-again? unit loop))
                          (not (skips-itself? unit loop))
                          (open-to-lanes? unit loop) (member (loop-nature unit loop) '(parallel reduction))))
              (plan (lambda (step conditions)
                      (make-plan :root loop :long (list loop) :only-once? t :pays-if conditions
                                 :light? (never-forks? unit loop) :steps `((throughout ,@step))))))
    (append (and (passes-again? unit loop) (list (plan '(on-copies) nil)))
            (and (hides-columns? unit loop)
                 (let* ((walked (walked-columns unit loop))
                        (spread (take (append-map (lambda (name) (spread-conditions unit loop name 0)) walked) 1))
                        (in-place (lambda (size conditions) (plan `(side-by-side ,(or *strip* size)) conditions))))
                   (list (cond ((null? walked) (in-place (* 8 (vector-width)) nil))
                               ((member nil spread) (in-place +crowded-columns+ nil))
                               (else (in-place (* 4 (vector-width)) spread)))))))))

(defun on-copies (nest)
  "NEST `with-scalars-only`, and then `sunk-on-copies`."
  (sunk-on-copies (with-scalars-only nest (root-loop nest))))

(defun sunk-on-copies (nest)
  "NEST with wide strips of its root innermost, if they then walk no column of the user's again and again."
  (let* ((root (root-loop nest))
         (plain (tried nest 'hoist-tables root))
         (loop (find-loop plain root))
         (done (strips-sunk (with-proved plain (list loop)) root))
         (copied (third (assoc 'hold-members (unit-ref done :steps)))))
    (when (or (holds-unsized? done) (not (every innermost? (root-lanes done)))
              (any (lambda (name) (and (used-again? plain loop name) (not (member name copied))))
                   (walked-columns plain loop)))
      (*on-refusal* (refuse nest root 'shape "its strips cannot run in vectors")))
    done))

(define +crowded-columns+ 4 "So many columns that compete for the same places still fit in the first-level cache.")

(defun walked-columns (unit loop)
  "The names of the arrays of which each iteration of LOOP may walk a long column."
  (unique (filter-map (match-lambda
                       (`(element ,name ,leading . ,others)
                        (and (mentions? others (loop-index loop)) (not (mentions? leading (loop-index loop)))
                             (> (or (element-stride unit name 1) +usual-row+) +longest-unrolled+) name)))
                      (loop-elements unit loop))))

(defun spread-conditions (unit loop name less)
  "The conditions before LOOP under which elements of the array NAME that are a column LESS so many apart spread over
the first-level cache, with nil for one that is known to fail."
  (let* ((period (quotient +crowding-bytes+ (or (type-bytes (symbol-type unit name)) 8)))
         (extent (column-length unit name))
         (known (or (and (integer? extent) extent)
                    (match (trips-range unit loop extent) (`(,size ,size) size) (_ nil)))))
    (cond ((not known) `((/= (intrinsic mod ,(minus extent less) ,period) 0)))
          ((zero? (mod (- known less) period)) '(nil))
          (else nil))))

(define +crowding-bytes+ 1024 "Elements that are a multiple of this apart have few places in the first-level cache.")

(defun side-by-side (nest size)
  "NEST with strips of SIZE of its root innermost, once all that would stand in their way is written out."
  (let* ((root (root-loop nest))
         (plain (with-scalars-only nest root))
         (repeats? (repetition (find-loop plain root)))
         (step (lambda (nest name . arguments) (run-step nest name (find-loop nest root) arguments)))
         (plain (if repeats? (step plain 'flag-repetition) plain))
         (stripped (step (with-proved plain (list (find-loop plain root))) 'strip-mine size))
         (done (if repeats?
                   (with-vector-forms (step (with-state-held stripped root) 'lockstep) root)
                   (let ((sunk (step stripped 'sink 'all))) (fold with-columns-buffered sunk (root-lanes sunk))))))
    (when (or (holds-unsized? done) (and repeats? (vector-obstacle? done (find-loop done root))))
      (*on-refusal* (refuse nest root 'shape "its strips cannot run in vectors")))
    done))

(defun with-state-held (nest root)
  "NEST with copies, as far as it can have them, of the arrays that jump along the strip ROOT within its `repetition`."
  (let* ((strip (find-loop nest root))
         (jumps? (partial crosses-columns? nest strip))
         (names (filter (partial find-holding nest strip)
                        (unique (map second (filter jumps? (collect-nodes '(element) (repetition strip))))))))
    (if names (tried nest 'hold-members root names) nest)))

(defun holds-unsized? (nest)
  "Whether NEST still names an array that is `unsized?`."
  (any (lambda (name) (unsized? (find-symbol nest name))) (mentioned-names (unit-body nest))))

(defun root-lanes (nest)
  "The loops of NEST over a strip of its root, but for those that run once for each strip."
  (filter (lambda (loop) (and (eq? (loop-index loop) (nest-root (unit-nest nest))) (> (loop-depth nest loop) 2)))
          (unit-loops nest)))

(defun with-columns-buffered (nest old)
  "NEST with loops of their own for the loads and stores that cross the columns of its loop OLD, if that has the
arithmetic to repay them. gfortran gives up vectors for such a stride when it is constant."
  (let* ((loop (find-loop nest old))
         (jumping (strided-elements nest loop (loop-index loop)))
         (jumps? (lambda (tree) (any (lambda (element) (occurs? element tree)) jumping)))
         (choose (match-lambda
                  (`(assign ,_ ,target ,value)
                   (cond ((designator? value) nil)
                         (else (append (and (jumps? target) (list value))
                                       (filter (lambda (element) (occurs? element value)) jumping)))))
                  (_ nil))))
    (or (and jumping (innermost? loop) (>= (arithmetic-cost nest loop) (* +work-per-buffer+ (length jumping)))
             (attempt (lambda ()
                        (let* ((named (tried nest 'name-parts loop choose)) (loop (find-loop named old))
                               (named (tried named 'rename-temporaries loop
                                             (mentioned-names (filter jumps? (loop-body loop)))))
                               (loop (find-loop named old)))
                          (and (not (fission-shape-obstacle named loop))
                               (run-step named 'fission loop (list (statement-stages named loop jumps?))))))))
        nest)))

(define +work-per-buffer+ 6 "The operations for each element that jumps with which a buffer for it pays.")

(defun only-inlined (unit root nest)
  "An isolated copy of the loop ROOT of UNIT with nothing done but to inline its calls, if NEST has had that done. It
stands for ROOT when the two are compared, since the cost model does not look into callees."
  (and (assoc 'write-out-calls (unit-ref nest :steps))
       (let* ((copy (isolated-nest unit root empty-set)) (loop (first (unit-loops copy))))
         (fold (lambda (copy name) (tried copy name loop)) copy '(write-out-calls propagate-sizes)))))
