;;; Plans for recurrences in two directions, where each point waits for its neighbours.

(defun wavefront-steps (unit chain)
  "Steps that run several rows of the recurrence at the end of CHAIN together, each a little behind; or nil."
  (match (take (reverse chain) 2)
    (`(,inner ,rows)
     (and (not (independent-iterations? unit inner))
          (equal? (loop-body rows) (list inner)) (eq? (literal-step inner) 1) (eq? (literal-step rows) 1)
          (or (streams? unit inner) (waits-both-ways? unit rows inner))
          (long-enough? unit rows) (not (eq? *jam* 1))
          (null? (accumulators unit inner))
          (mentions? (loop-elements unit inner) (loop-index rows))
          (<= (arithmetic-cost unit inner) (* 2 +largest-jammed-cost+))
          `((skew ,(loop-variable rows) ,(if (jam-obstacle unit rows 2) 2 1))
            (unroll-and-jam ,(loop-variable rows) ,(or *jam* +wavefront-rows+)))))
    (_ nil)))

(defun waits-both-ways? (unit rows cells)
  "Whether the loop CELLS stores an element for each of its iterations and of ROWS, and those wait for each other."
  (and (any (lambda (element) (and (rest (elements-of (second element) cells)) (element-axes unit rows cells element)))
            (stored-elements cells))
       (not (independent-iterations? unit rows))))

(define +least-pipelined-row+ 384 "A shorter row has too few bands for threads to trail each other.")

(defun wavefront-plans (unit chain hot)
  "The plans that run the two innermost loops of CHAIN as a wavefront: on threads, by its rows or by the planes around
those, and on one thread."
  (when-let* ((steps (wavefront-steps unit chain))
              (`(,cells ,rows . ,around) (reverse chain)))
    (let ((plan (lambda (root . first-steps)
                  (make-plan :root root :hot hot :long (list cells rows) :only-once? t
                             :steps (append first-steps steps))))
          (planes (find (lambda (loop) (and (equal? (loop-body loop) (list rows)) (not (time-loop? unit loop))))
                        (take around 1))))
      (filter identity
              (list (and planes (may-pipeline? unit planes) (long-enough? unit planes (* 4 +wavefront-rows+))
                         (apply plan planes (pipeline-steps planes (or *time-block* +wavefront-rows+)
                                                            (or *band-rows* (* 2 +wavefront-rows+)))))
                    (if (and (may-pipeline? unit rows) (long-enough? unit cells +least-pipelined-row+))
                        (plan rows `(maybe ,@(pipeline-steps rows (or *time-block* (* 8 +wavefront-rows+))
                                                             (or *band-rows* 128))))
                        (plan rows)))))))

(defun independent-iterations? (unit loop)
  "Whether the iterations of LOOP share nothing but reductions."
  (member (loop-nature unit loop) '(parallel reduction)))

(defun may-be-lattice? (unit loop)
  "Whether LOOP holds, at a glance, a long loop whose iterations each take from the one before, and stores rows that are
read again."
  (and (eq? (literal-step loop) 1) (<= 1 (length (inner-loops loop)) 4) (every innermost? (inner-loops loop))
       (any (lambda (cells)
              (let ((elements (loop-elements unit cells)) (stored (stored-elements cells))
                    (back (lambda (around element)
                            (substitute-variable (loop-index around) (minus (loop-variable around) 1) element))))
                (and (any (lambda (element) (and (mentions? element (loop-index cells))
                                                 (or (not (mentions? element (loop-index loop)))
                                                     (member (back loop element) elements)
                                                     (contains-node? '(intrinsic) element)
                                                     (waits-both-ways? unit loop cells))))
                          stored)
                     (member (loop-nature unit cells) '(recurrence serial))
                     (long-enough? unit cells))))
            (inner-loops loop))
       (long-enough? unit loop)))

(define +least-diagonal+ 64 "The rows and the columns from which diagonals are long enough for vectors.")

(define +least-tiled-side+ 192 "The same for tiles, whose first and last diagonals are short and must be copied too.")

(defun diagonal-sizes (buffered?)
  "(ROWS DIAGONALS) for a tile of a lattice. If that is BUFFERED?, its copies must stay in the cache."
  (list (or *band-rows* (if buffered? 64 256)) (if (member *time-block* '(nil 0)) (if buffered? 128 256) *time-block*)))

(defun diagonal-plans (unit loop)
  "The plans that sweep the recurrence LOOP by diagonals: on threads if it can be, and else on one."
  (when-let* ((open? (and (may-be-lattice? unit loop) (phase-enabled? 'vectorize) (not *vector-loop*)))
              (lattice (lattice-of unit loop))
              (sound? (and (lattice? lattice) (not (placement-obstacle unit loop (lattice-conditions lattice)))
                           (conditions-can-hold? unit loop (lattice-conditions lattice)))))
    (let* ((unstored (filter-map (partial unstored-table unit lattice) (lattice-tables lattice)))
           (buffers? (buffered? lattice unstored))
           (`(,size ,stretch) (diagonal-sizes buffers?))
           (loops (list loop (lattice-cells lattice)))
           (least (if (and buffers? (not (eq? *min-work* 0))) +least-tiled-side+ +least-diagonal+))
           (plan (lambda (threads?)
                   (make-plan :root loop :long loops :least least :only-once? t :light? t
                              :needs (lattice-conditions lattice)
                              :steps `((throughout on-root by-diagonals ,size
                                                   ,(and (or threads? buffers?) stretch) ,threads? ,unstored)
                                       (throughout with-maskable-cells))))))
      (and (every (lambda (side) (long-enough? unit side least)) loops)
           (not (and buffers? (better-jammed? unit lattice)))
           (append (and (may-pipeline? unit loop)
                        (every (partial long-enough? unit) loops (least-pipelined size stretch))
                        (list (plan t)))
                   (list (plan nil)))))))

(defun better-jammed? (unit lattice)
  "Whether LATTICE may be too small for tiles, and its rows can be jammed instead. That is as fast unless its cells
branch, and faster for the short sides of a grid in three dimensions."
  (let ((rows (lattice-rows lattice)) (cells (lattice-cells lattice)) (patches (lattice-patches lattice)))
    (and (or (not (contains-node? '(if) cells)) (any (lambda (patch) (drop (patch-home patch) 4)) patches))
         (not (every (lambda (loop) (proves? unit rows `(>= ,(trip-count unit loop) ,+least-tiled-side+)))
                     (list rows cells)))
         (not (contains-node? '(*) (map patch-home patches))) (wavefront-steps unit (list rows cells)))))

(defun with-maskable-cells (nest)
  "NEST with the parentheses in the branches of its cells named, since they would keep those from vectors."
  (if-let (cells (find (lambda (loop) (and (innermost? loop) (real-parentheses nest (conditional-parts loop))))
                       (unit-loops nest)))
      (tried nest 'name-parts cells (branch-parentheses nest cells))
      nest))

(defun left-to-diagonals? (unit statement)
  "Whether STATEMENT is a loop over rows that can be swept by diagonals. Its copy of a row is then not to be fused."
  (and (do-loop? statement) (rest (loop-body statement)) (may-be-lattice? unit statement) (phase-enabled? 'restructure)
       (open-to-plans? unit statement) (diagonal-plans unit statement) t))

(defun on-root (nest name . arguments)
  "The isolated NEST after the transformation NAME of its root."
  (run-step nest name (first (unit-loops nest)) arguments))

(defun only-edges? (nest loop)
  "Whether LOOP only prepares, or follows up, a sweep by diagonals of NEST."
  (and (assoc 'by-diagonals (unit-ref nest :steps)) (not (any (partial diagonals-loop? nest) (nest-loops loop)))))
