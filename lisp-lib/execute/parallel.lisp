;;; Parallel mode. Each iteration of an annotated loop is a task with its own copies, and a seeded choice
;;; says which takes the next statement.

(defrecord iteration "The TASK for iteration NUMBER of a loop, with its FRAME. SEEN is a table from each
iteration to how many of its posts this one has come after, or made. LOCKS is a table of the critical
sections that it is in."
  (number task frame seen locks))

(defrecord team "The threads on LOOP. SEMAPHORES is a table from each iteration vector, and each cell that was
stored atomically, to the tables SEEN of its posts. SHADOW holds the last accesses to each cell.
REGION-NAMES are private in the region around LOOP, and NEST has the loops that count as one. FIRST-STORES is a table
from each iteration to its first (NAME PLACE) among the SHARED-AREAS, which are all up to that number."
  (loop directive nest region-names semaphores shadow shared-areas first-stores))

(define *seed* nil "The state of the random choices, or nil when annotated loops run in order.")
(define *iteration* nil "The iteration that is running, within a parallel loop.")
(define +executor-threads+ 4 "How many iterations are under way at a time.")

(defun random-below! (limit)
  "The next seeded choice from 0 to below LIMIT."
  (set! *seed* (mod (* 48271 (1+ *seed*)) 2147483647))
  (mod (quotient *seed* 256) limit))

(defanalysis own-or-users-directive (unit loop)
  "The OpenMP directive that shares out the iterations of LOOP, or nil."
  (find (lambda (remark) (matches? remark (or `(omp ,_ do . ,_) `(omp ,_ parallel do . ,_))))
        (map (partial parsed-directive unit) (remarks-above unit loop))))

(defun parallel-directive (unit loop)
  "The directive under which LOOP is to run in parallel now, or nil."
  (and *seed* (not *iteration*) (own-or-users-directive unit loop)))

(defun clause-names (directive word)
  "The (NAME MODIFIER) of each variable in the clauses WORD of DIRECTIVE."
  (append-map (match-lambda (`(clause ,(? (partial eq? word)) ,modifier . ,variables)
                             (map (lambda (v) (list (second v) modifier)) variables))
                            (_ nil))
              (cddr directive)))

(defun clause-arguments (directive word)
  "The arguments of the clause WORD of DIRECTIVE."
  (drop (find (lambda (clause) (matches? clause `(clause ,(? (partial eq? word)) . ,_))) directive) 3))

(defun team-body-loop (team)
  "The loop whose body an iteration of TEAM runs."
  (last (team-nest team)))

(defun private-copy (operand initialized?)
  "A variable like OPERAND, with its value if it is to be INITIALIZED?."
  (if (eq? operand 'absent)
      operand
      (let ((copy (blank-copy operand)))
        (when initialized? (initialize! copy operand))
        copy)))

(defun reduction-copy (operand operator)
  "The copy of OPERAND that an iteration accumulates into with OPERATOR."
  (let* ((idempotent? (member operator '(max min and or iand ior))) (copy (private-copy operand idempotent?)))
    (unless idempotent? (store! (target-of copy) (lookup operator '((* 1) (eqv true) (neqv false)) 0)))
    copy))

(defun start-iteration (team number indices)
  "The iteration NUMBER of TEAM, in which the loops of its nest have INDICES."
  (let* ((frame (current-frame)) (directive (team-directive team))
         (slots (table-copy (frame-slots frame)))
         (initialized (append (clause-names directive 'firstprivate) (team-region-names team))))
    (dolist (`(,name ,operator) (append (filter-map (lambda (inner) (and (table-has? slots (loop-index inner))
                                                                         (list (loop-index inner) nil)))
                                                    (nest-loops (team-loop team)))
                                        (append-map (partial clause-names directive)
                                                    '(private lastprivate firstprivate reduction))
                                        (team-region-names team)))
      (table-set! slots name (if operator
                                 (reduction-copy (name-operand name) operator)
                                 (private-copy (name-operand name) (assoc name initialized)))))
    (for-each (lambda (loop index) (store! (target-of (table-ref slots (loop-index loop))) index)) (team-nest team)
              indices)
    (make-iteration :number number :task (new-task (body-entry-node (team-body-loop team))) :seen (make-table)
                    :locks (make-table) :frame (frame-with frame :slots slots :loops (make-table)))))

(defun iteration-operand (iteration name)
  "What NAME stands for in ITERATION."
  (table-ref (frame-slots (iteration-frame iteration)) name))

(defun finish-iterations! (team iterations)
  "Combine the reductions of ITERATIONS, and keep the values of the last of them where TEAM is to."
  (dolist (iteration iterations)
    (dolist (`(,name ,operator) (clause-names (team-directive team) 'reduction))
      (store! (name-view name)
              (elementwise (partial (if (binary-operator? operator) binary-value elemental-value) operator)
                           (list (loaded (name-view name)) (loaded (iteration-operand iteration name))))))
    (parameterize ((*data-stack* (cons (iteration-frame iteration) (rest *data-stack*))))
      (for-each run-merge! (critical-statements (running-unit) (team-loop team)))))
  (dolist (`(,name ,_) (and iterations (clause-names (team-directive team) 'lastprivate)))
    (initialize! (name-operand name) (iteration-operand (max-by iteration-number iterations) name))))

(defun region-private-names (unit loop)
  "The `clause-names` that are private in the `parallel` region which opens last before LOOP, in its block."
  (match (find (lambda (statement) (not (zero? (region-change statement))))
               (reverse (take-while (complement (partial same-statement? loop)) (statement-block unit loop))))
    (nil nil)
    (directive (clause-names (parsed-directive unit directive) 'private))))

(defun critical-statements (unit loop)
  "The statements of a `critical` section that follows LOOP directly, with which each thread merges its copies."
  (let ((later (rest (drop-while (complement (partial same-statement? loop)) (statement-block unit loop)))))
    (and (eq? (first (directive-words (first later))) 'critical)
         (take-while (complement directive?) (rest later)))))

(defun run-merge! (statement)
  "Run STATEMENT of a critical section: an assignment, or an IF or a WHERE around such."
  (match statement
    (`(if ,_ ,_ ,test ,then ,otherwise) (for-each run-merge! (if (true-value? (evaluate test)) then otherwise)))
    (`(,(or 'assign 'where) . ,_) (run-statement (running-unit) statement))
    (_ (uncovered "this statement in a critical section"))))

(defun advance-iteration! (unit team iteration)
  "Run one node of ITERATION, or all of a critical section. Return `ran`, `done`, (left NODE PLACE) if it has jumped
from PLACE out of the loop, or (STATEMENT AWAITED) if it has to wait for what AWAITED says."
  (parameterize ((*iteration* iteration) (*data-stack* (cons (iteration-frame iteration) (rest *data-stack*))))
    (let next ()
      (let* ((node (next-node (iteration-task iteration)))
             (statement (node-statement unit node))
             (directive (and statement (parsed-directive unit statement)))
             (atomic (and (statement-is? statement 'assign) (atomic-access unit statement))))
        (cond ((when-let (vector (and (matches? directive `(omp ,_ ordered . ,_)) (synchronize! team directive)))
                 (list statement (format "(~a)" (join vector ", ")))))
              ((and (eq? (first atomic) 'read) (spins? unit statement))
               (list statement (str "a new value of " (fortran-text (second atomic)))))
              ((equal? node `(next ,(statement-id (team-body-loop team)))) 'done)
              (else (parameterize ((*access-watchers* (cons (access-watcher team atomic) *access-watchers*)))
                      (step-task! (iteration-task iteration)))
                    (let ((following (next-node (iteration-task iteration))))
                      (cond ((not (within-iteration? unit team following)) (list 'left following *running-place*))
                            ((positive? (table-count (iteration-locks iteration))) (next))
                            (else 'ran)))))))))

(defun within-iteration? (unit team node)
  "Whether NODE belongs to an iteration of TEAM."
  (when-let (statement (node-statement unit (if (pair? node) (second node) node)))
    (or (inside? unit statement (team-body-loop team)) (equal? node `(next ,(statement-id (team-body-loop team)))))))

(defun new-team (unit loop directive)
  "The team for LOOP under DIRECTIVE. All that its iterations share is made first."
  (dolist (name (mentioned-names (cons loop (critical-statements unit loop))))
    (when (and (find-variable unit name) (eq? name (display-name name))) (name-operand name)))
  (make-team :loop loop :directive directive :region-names (region-private-names unit loop)
             :nest (take (nest-loops loop) (or (first (clause-arguments directive 'collapse)) 1))
             :semaphores (make-table) :shadow (make-table) :shared-areas *storages* :first-stores (make-table)))

(defun run-parallel-loop (unit loop directive)
  "Run LOOP under DIRECTIVE, and return the node after it."
  (let* ((team (new-team unit loop directive))
         (spaces (map loop-iterations (team-nest team)))
         (finished nil)
         (leavers nil))
    (let next ((active nil) (pending (index-lists (reverse (map third spaces)))) (started 0) (waiting nil))
      (cond ((and pending (< (+ (length active) (length waiting)) +executor-threads+))
             (let ((indices (map (lambda (`(,from ,step ,_) k) (+ from (* k step))) spaces (reverse (first pending)))))
               (next (cons (start-iteration team started indices) active) (rest pending) (1+ started) waiting)))
            (active
             (let* ((iteration (nth (random-below! (length active)) active))
                    (others (remove (partial eq? iteration) active)))
               (match (advance-iteration! unit team iteration)
                 ('ran (next (append (map first waiting) active) pending started nil))
                 ('done (push! iteration finished) (next others pending started waiting))
                 (`(left . ,jump) (push! (cons iteration jump) leavers) (next others pending started waiting))
                 (wait (next others pending started (cons (cons iteration wait) waiting))))))
            (waiting (signal-deadlock unit team (min-by (compose iteration-number first) waiting)))))
    (if leavers
        (leave-parallel-loop team (append finished (map first leavers))
                             (min-by (compose iteration-number first) leavers))
        (progn (finish-iterations! team (reverse finished)) (loop-exit-node unit loop)))))

(defun leave-parallel-loop (team iterations `(,leaver ,node ,place))
  "Return the NODE that LEAVER, the first of the ITERATIONS of TEAM to leave, has jumped to from PLACE. It is an error
if a later iteration, which would not have run in order, has had any effect."
  (let ((`(,counted ,later) (partition (lambda (iteration) (<= (iteration-number iteration) (iteration-number leaver)))
                                       (sort-by iteration-number iterations))))
    (dolist (iteration later)
      (when-let (`(,name ,stored) (or (table-ref (team-first-stores team) (iteration-number iteration))
                                      (when-let (`(,name ,_) (first (clause-names (team-directive team) 'reduction)))
                                        (list name place))))
        (set! *running-place* place)
        (error "iteration ~a leaves the parallel loop on ~a, but ~a is written on ~a in iteration ~a"
               (1+ (iteration-number leaver)) (place-text place) name (place-text stored)
               (1+ (iteration-number iteration)))))
    (finish-iterations! team counted)
    (dolist (name (map loop-index (nest-loops (team-loop team))))
      (store! (name-view name) (loaded (iteration-operand leaver name))))
    node))

(defun force-parallel (unit address . private)
  "UNIT with a `parallel do` on the loop at ADDRESS, legal or not, and the variables PRIVATE in a clause.
It is for seeing, with `execute`, what goes wrong.

(define unit (force-parallel (read-unit \"examples/kernels.f90\" 'shift) 'i))
(define message (try (execute unit :arguments '(3 (1 2 3) (0 0 0)) :seed 1) (catch e (error-message e))))
(string-contains? message \"race on a\") => t"
  (let ((loop (find-loop unit address)))
    (replace-statement unit loop
                       (list (apply new-directive 'parallel 'do
                                    (and private `((clause private nil ,@(map (partial list 'var) private)))))
                             loop))))
