;;; Plans for recurrences in two directions, where each point waits for its neighbours.

(defun wavefront-steps (unit chain)
  "Steps that run several rows of the recurrence at the end of CHAIN together, each a little behind; or nil."
  (match (take (reverse chain) 2)
    (`(,inner ,rows)
     (and (member (loop-nature unit inner) '(recurrence serial)) (streams? unit inner)
          (equal? (loop-body rows) (list inner)) (eq? (literal-step inner) 1) (eq? (literal-step rows) 1)
          (long-enough? unit rows) (not (eq? *jam* 1))
          (null? (accumulators unit inner))
          (mentions? (loop-elements unit inner) (loop-index rows))
          (<= (arithmetic-cost unit inner) (* 2 +largest-jammed-cost+))
          `((skew ,(loop-variable rows) ,(if (jam-obstacle unit rows 2) 2 1))
            (unroll-and-jam ,(loop-variable rows) ,(or *jam* +wavefront-rows+)))))
    (_ nil)))

(defun wavefront-plan (unit chain hot)
  "The plan that runs the two innermost loops of CHAIN as a wavefront, on threads if it can; or nil."
  (when-let* ((steps (wavefront-steps unit chain))
              (rows (last (butlast chain))))
    (make-plan :root rows :hot hot :long (take (reverse chain) 2) :only-once? t
               :steps (append (and (may-pipeline? unit rows) (long-enough? unit (last chain) 512)
                                   `((maybe ,@(pipeline-steps rows (* 2 +wavefront-rows+) (or *band-rows* 256)))))
                              steps))))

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
                                                     (and (rest (elements-of (second element) elements))
                                                          (element-axes unit loop cells element)
                                                          (not (independent-iterations? unit loop))))))
                          stored)
                     (member (loop-nature unit cells) '(recurrence serial))
                     (long-enough? unit cells))))
            (inner-loops loop))
       (long-enough? unit loop)))

(define +least-diagonal+ 64 "The rows and the columns from which diagonals are long enough for vectors.")

(defun diagonal-sizes (unit lattice buffered?)
  "(ROWS DIAGONALS) for a tile of LATTICE. If it is BUFFERED?, its copies must stay in the cache."
  (let ((bytes (apply max 4 (filter-map (lambda (element) (type-bytes (expression-type unit element)))
                                        (stored-elements (lattice-cells lattice))))))
    (list (or *band-rows* (if buffered? 64 (quotient 2048 bytes))) (or *time-block* (if buffered? 128 256)))))

(defun diagonal-plans (unit loop)
  "The plans that sweep the recurrence LOOP by diagonals: on threads if it can be, and else on one."
  (when-let* ((open? (and (may-be-lattice? unit loop) (phase-enabled? 'vectorize) (not *vector-loop*)))
              (lattice (lattice-of unit loop))
              (sound? (and (lattice? lattice) (not (placement-obstacle unit loop (lattice-conditions lattice)))
                           (conditions-can-hold? unit loop (lattice-conditions lattice)))))
    (let* ((unstored (map (compose second table-use-here)
                          (filter (partial only-corner-needed? unit lattice) (lattice-tables lattice))))
           (buffers? (buffered? lattice unstored))
           (`(,size ,stretch) (diagonal-sizes unit lattice buffers?))
           (loops (list loop (lattice-cells lattice)))
           (plan (lambda (threads?)
                   (make-plan :root loop :long loops :least +least-diagonal+ :only-once? t :light? t
                              :needs (lattice-conditions lattice)
                              :steps `((throughout on-root by-diagonals ,size
                                                   ,(and (or threads? buffers?) (max 1 stretch)) ,threads? ,unstored)
                                       (throughout with-maskable-cells))))))
      (append (and (may-pipeline? unit loop) (every (partial long-enough? unit) loops (least-pipelined size stretch))
                   (list (plan t)))
              (list (plan nil))))))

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
