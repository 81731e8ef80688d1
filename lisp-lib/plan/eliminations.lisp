;;; The plan for a dense factorization or triangular solve: block its steps, and plan each of the nests that this gives.

(defun triangular-update? (unit chain hot)
  "Whether HOT adds to something along one of the loops CHAIN, of which one starts or ends at another's index."
  (and (<= 2 (length chain) 3) (update-parts unit hot)
       (every (partial long-enough? unit)
              (take (remove (lambda (loop) (mentions? (third hot) (loop-index loop))) (reverse chain)) 1))
       (any (lambda (element) (intersection (map second (stored-elements (first chain))) (list (second element))))
            (collect-nodes '(element) (third (update-parts unit hot))))
       (or (not (rectangular? (substitute (plain-integers (first chain)) chain)))
           (and (cddr chain) (any (partial skips-step? (first chain)) (rest chain))))))

(defun skips-step? (root loop)
  "Whether LOOP tests its index against that of ROOT, as one over all rows but the pivot's does."
  (when-let (`(,_ ,comparison) (index-test loop)) (mentions? comparison (loop-index root))))

(defun with-steps-skipped (nest root)
  "NEST with two loops in place of each that `skips-step?` of ROOT."
  (if-let (loops (filter (partial skips-step? root) (reverse (rest (nest-loops root)))))
      (with-tight-bounds (fold (lambda (nest loop) (tried nest 'split-at-test loop)) nest loops) root)
      nest))

(defun diagonal-test (unit root loop)
  "(TEST (LOWS HIGHS) (LOWS HIGHS)) if LOOP has loops, and an IF TEST that asks on which side of the index of ROOT its
own is. The limits of that follow, for each branch."
  (and (inner-loops loop) (not (cut-obstacle unit loop (loop-variable root)))
       (any (lambda (statement)
              (when-let* ((`(if ,_ nil ,(and test `(,(or '< '<= '> '>=) . ,sides)) . ,_) statement)
                          (both? (equal? (sort sides) (sort (map loop-variable (list root loop)))))
                          (limits (map (partial index-limits unit loop loop) (list test (negated unit test)))))
                (and (every identity limits) (cons statement limits))))
            (loop-body loop))))

(defun with-triangles-apart (nest root)
  "NEST with a loop for each side of the diagonal, in place of one that runs across it and has a `diagonal-test`."
  (or (any (lambda (loop)
             (when-let (`(,test . ,limits) (and (member loop (loop-body root)) (diagonal-test nest root loop)))
               (let ((piece (lambda (`(,branch (,lows ,highs)))
                              (loop-piece nest loop lows highs
                                          (replace-statements `((,test ,branch)) (loop-body loop)))))
                     (lower-first (sort-by (lambda (`(,_ (,lows ,_))) (length lows))
                                           (zip (statement-blocks test) limits))))
                 (with-tight-bounds (edit-nest nest root
                                               (lambda () `((,loop ,(in-loop-order loop (map piece lower-first))))))
                                    root))))
           (inner-loops root))
      nest))

(defun plain-integers (loop)
  "(VARIABLE VALUE) for each assignment directly in LOOP to a scalar that is no index of its nest."
  (let ((indices (map loop-variable (nest-loops loop))))
    (filter-map (match-lambda (`(assign ,_ ,(and variable `(var ,_)) ,value)
                               (and (not (member variable indices)) (list variable value)))
                              (_ nil))
                (loop-body loop))))

(defun elimination-plans (unit root)
  "The plan that blocks the steps of the nest ROOT, in a list; or nil if it is plainly no elimination."
  (any (lambda (hot)
         (when-let (chain (chain-from unit root hot))
           (and (not (unit-nest unit)) (triangular-update? unit chain hot) (not (leaves-obstacle unit root))
                (when-let (`(,room) (room-conditions unit root (work-vectors unit root)))
                  (list (make-plan :root root :hot hot :long chain :only-once? t :needs room
                                   :steps `((blocked-nest root ,(panel-width)))))))))
       (hot-statements unit root)))

(define +most-sides-per-row+ 4 "The columns that stand for a work vector take no more room than so many matrices.")

(defun room-conditions (unit root vectors)
  "(CONDITION...) in a list, under which `with-own-columns` takes little memory for these VECTORS of ROOT; nil if they
cannot hold."
  (let ((trips (estimated-trips unit root)))
    (assuring-conditions unit root root
                         (map (lambda (vector)
                                `(<= ,(divided trips +most-sides-per-row+)
                                     ,(or (constant-extent unit (first (variable-shape vector)))
                                          `(intrinsic size (var ,(variable-name vector)) 1))))
                              vectors))))

(defun column-block-plans (unit root)
  "The plans that take a block of the steps of ROOT through each later column while that is in the cache, as suits QR."
  (when-let* ((open? (not (unit-nest unit)))
              (columns (find (lambda (loop)
                               (and (do-loop? loop) (or (inner-loops loop) (calls-loops? unit loop))
                                    (if (mentions? (substitute (plain-integers root) (loop-first loop))
                                                   (loop-index root))
                                        (eq? (loop-nature unit loop) 'parallel)
                                        (earlier-columns? root loop))))
                             (loop-body root)))
              (hot (hot-statement columns))
              (plain? (and (eq? (loop-nature unit root) 'recurrence) (not (leaves-obstacle unit root))))
              (`(,room) (room-conditions unit root (column-vectors unit root))))
    (list (make-plan :root root :hot hot :long (list root) :only-once? t :needs room
                     :steps `((blocked-columns root ,(quotient (panel-width) 3)))))))

(defun blocked-columns (nest root size)
  "The isolated NEST with ROOT in blocks of SIZE steps, each of which keeps what it does to a column in one piece."
  (let ((housed (with-homes (with-own-columns nest root column-vectors) root
                            (lambda (_ web) (spans-columns? root web)))))
    (with-sums-in-scalars
     (with-planned-parts (parameterize ((*whole-columns* t)) (block-steps housed root (max 2 size)))))))

(defun with-sums-in-scalars (nest)
  "NEST with scalars for the elements that its innermost loops add to, so that those get SIMD reductions."
  (fold (lambda (nest loop) (tried nest 'replace-scalars loop))
        nest (filter (lambda (loop) (and (innermost? loop) (accumulators nest loop))) (unit-loops nest))))

(defun spans-columns? (root web)
  "Whether the scalar of WEB is set once for each step of ROOT, and goes into a loop over columns."
  (and (same-statement? (web-loop web) root)
       (any (lambda (loop) (or (inner-loops loop) (contains-node? '(call) loop))) (outer-loops (web-statements web)))))

(defun spans-update? (unit web)
  "Whether the scalar of WEB keeps an update with other statements, or a loop with the statement before it."
  (let ((loops (filter do-loop? (all-statements (web-statements web)))))
    (or (and loops (set-once? unit web) (not (scalar-integer? unit `(var ,(web-name web)))))
        (any (lambda (loop) (or (mentions? (loop-control loop) (web-name web))
                                (any (partial update-parts unit) (loop-body loop))))
             loops))))

(defun blocked-nest (nest root size)
  "The isolated NEST with ROOT, or else each of the loops that it can be distributed into, in blocks of SIZE steps."
  (let* ((plain (fold (lambda (nest step) (step nest (find-loop nest root)))
                      nest (list with-steps-skipped with-triangles-apart with-exchanges-apart with-own-columns)))
         (housed (right-looking (with-homes plain root spans-update?) root))
         (root (find-loop housed root))
         (blocked (lambda (nest loop)
                    (let ((changed (block-steps nest loop size)))
                      (if (reverses-sums? nest (nest-elimination nest (find-loop nest loop)))
                          (with-sums-reordered changed)
                          changed)))))
    (with-planned-parts
     (or (attempt (lambda () (blocked housed root)))
         (let* ((apart (distribute housed root))
                (changed (fold (lambda (nest loop) (or (attempt (lambda () (blocked nest loop))) nest))
                               apart (filter inner-loops (outer-loops (unit-body apart))))))
           (when (eq? changed apart) (*on-refusal* (refuse nest root 'shape "no part of it is a sequence of steps")))
           changed)))))

(defun right-looking (nest address)
  "NEST `with-updates-hastened` if that can be. A search for the pivot may go along with the sums of a column."
  (let ((root (find-loop nest address)))
    (or (and (exchanges-in nest (loop-body root))
             (with-updates-hastened (fold (lambda (nest loop) (tried nest 'distribute loop))
                                          nest
                                          (filter (lambda (loop) (and (inner-loops loop) (contains-node? '(if) loop)))
                                                  (inner-loops root)))
                                    root))
        nest)))

(defun with-own-columns (nest root &optional (vectors work-vectors))
  "NEST with a column for each iteration of ROOT in place of each of its VECTORS, so that their uses can be delayed."
  (fold (lambda (nest variable)
          (let* ((loop (find-loop nest root)) (body (partial expanded-body nest loop variable nil (loop-body loop))))
            (edit-nest nest loop (lambda () `((,loop (,(loop-with loop :body (body)))))))))
        nest (vectors nest root)))

(defun work-vectors (unit root)
  "The arrays of one dimension that carry nothing from one iteration of ROOT to another, and can be expanded."
  (filter (lambda (variable) (and (= (variable-rank variable) 1) (temporary-of? unit root variable)
                                  (not (every write-use? (variable-uses unit root variable)))
                                  (not (expansion-obstacle unit root variable))))
          (written-variables unit root)))

(defun column-vectors (unit root)
  "Those `work-vectors` of ROOT that a nest in it uses. The others stay in the panel."
  (filter (lambda (vector) (mentions? (filter inner-loops (inner-loops root)) (variable-name vector)))
          (work-vectors unit root)))

(defun blocked-index (nest loop)
  "The index whose steps LOOP of NEST takes in blocks, or nil if it is another kind of loop."
  (when-let (role (role-of nest loop)) (and (eq? (loop-role-kind role) 'blocks) (loop-role-subject role))))

(defun panel-loops (nest loop)
  "The loops of the panel, if LOOP runs over blocks of steps and has one. They are too short for threads."
  (when-let (panel (and (blocked-index nest loop) (first (inner-loops loop))))
    (and (eq? (loop-index panel) (blocked-index nest loop)) (nest-loops panel))))

(defun block-parts (nest loop)
  "The nests that follow the panel, if LOOP runs over blocks of steps."
  (and (blocked-index nest loop) (difference (remove leftover-loop? (inner-loops loop)) (panel-loops nest loop))))

(defun with-planned-parts (nest)
  "NEST with the best plans for the nests within its loops over blocks, and beside those."
  (let ((parts (append-map (lambda (loop) (if (blocked-index nest loop) (block-parts nest loop) (list loop)))
                           (filter inner-loops (outer-loops (unit-body nest))))))
    (with-proposals nest (with-panel-tiles (lambda () (proposals-worth-reading nest parts +part-share+))))))

(defun with-proposals (nest proposals)
  "The isolated NEST with PROPOSALS for some of its loops, which need no test."
  (unit-with (with-grafts nest (map (lambda (proposal)
                                      (make-graft :root (plan-root (proposal-plan proposal))
                                                  :nest (proposal-nest proposal)
                                                  :statements (unit-body (proposal-nest proposal))))
                                    proposals))
             :steps (append (append-map (lambda (proposal) (unit-ref (proposal-nest proposal) :steps))
                                        (reverse proposals))
                            (unit-ref nest :steps))))
