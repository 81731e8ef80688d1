;;; Parallel mode. Each iteration of an annotated loop is a task with its own copies, and a seeded choice
;;; says which takes the next statement. A race is two accesses that no post and wait put in order, so
;;; it is found whatever the interleaving.

(defrecord iteration "The TASK for iteration NUMBER of a loop, with its FRAME. SEEN is a table from each
iteration to how many of its posts this one has come after, or made."
  (number task frame seen))

(defrecord team "The threads on LOOP. SEMAPHORES is a table from each iteration vector, and each cell that was
stored atomically, to the tables SEEN of its posts. SHADOW holds the last accesses to each cell.
REGION-NAMES are private in the region around LOOP."
  (loop directive region-names semaphores shadow))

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

(defun start-iteration (team number index)
  "The iteration NUMBER of the loop of TEAM, in which its index is INDEX."
  (let* ((frame (current-frame)) (loop (team-loop team)) (directive (team-directive team))
         (slots (table-copy (frame-slots frame))))
    (dolist (`(,name ,operator) (append (map (lambda (inner) (list (loop-index inner) nil)) (nest-loops loop))
                                        (append-map (partial clause-names directive)
                                                    '(private lastprivate firstprivate reduction))
                                        (team-region-names team)))
      (let* ((original (slot-view (name-slot name)))
             (copy (if (view? original) (view-with original :storage (new-storage)) original)))
        (cond ((or (assoc name (clause-names directive 'firstprivate)) (assoc name (team-region-names team))
                   (member operator '(max min and or iand ior)))
               (store! copy (loaded original)))
              (operator (store! copy (lookup operator '((* 1) (eqv true) (neqv false)) 0))))
        (table-set! slots name (new-slot copy))))
    (store! (slot-view (table-ref slots (loop-index loop))) index)
    (make-iteration :number number :task (new-task (body-entry-node loop)) :seen (make-table)
                    :frame (frame-with frame :slots slots :loops (make-table)
                                       :display (table-copy (frame-display frame))))))

(defun finish-iteration! (team iteration last?)
  "Combine the reductions of ITERATION, and keep its last values if it is the LAST?."
  (let ((own (lambda (name) (loaded (slot-view (table-ref (frame-slots (iteration-frame iteration)) name))))))
    (dolist (`(,name ,operator) (clause-names (team-directive team) 'reduction))
      (store! (name-view name)
              (elementwise (partial (if (binary-operator? operator) binary-value elemental-value) operator)
                           (list (loaded (name-view name)) (own name)))))
    (when last?
      (dolist (`(,name ,_) (clause-names (team-directive team) 'lastprivate)) (store! (name-view name) (own name))))
    (parameterize ((*data-stack* (cons (iteration-frame iteration) (rest *data-stack*))))
      (for-each run-merge! (critical-statements (running-unit) (team-loop team))))))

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
    (`(if ,_ ,_ ,test ,then ,otherwise) (for-each run-merge! (if (eq? (evaluate test) 'true) then otherwise)))
    (`(,(or 'assign 'where) . ,_) (run-statement (running-unit) statement))
    (_ (uncovered "this statement in a critical section"))))

(defun place-text (`(,unit ,statement))
  "A place in the running program, for a message."
  (format "line ~a" (statement-line unit statement)))

(defun cell-key (view offset)
  "What stands for the cell of VIEW at OFFSET in the tables of a team."
  (list 'cell (storage-number (view-storage view)) offset))

(defun check-race (team view offset write?)
  "Signal an error if this access conflicts with one that another iteration made, and that it has not waited for."
  (let* ((key (cell-key view offset))
         (own (iteration-number *iteration*))
         (seen (iteration-seen *iteration*))
         (earlier (table-ref (team-shadow team) key)))
    (dolist (`(,other ,posts ,wrote? ,place) earlier)
      (when (and (or write? wrote?) (/= other own) (<= (table-ref seen other 0) posts))
        (error "race on ~a: it is ~a on ~a in iteration ~a, and ~a on ~a in iteration ~a" (view-name view)
               (if wrote? "written" "read") (place-text place) (1+ other) (if write? "written" "read")
               (place-text *running-place*) (1+ own))))
    (table-set! (team-shadow team) key
                (cons (list own (table-ref seen own 0) write? *running-place*)
                      (and (not write?)
                           (append (filter third earlier)
                                   (take (remove (lambda (access) (or (third access) (= (first access) own)))
                                                 earlier)
                                         8)))))))

(defun ordered-vector (team)
  "The values of the indices that the `ordered` clause of TEAM covers, in the running iteration."
  (map (compose evaluate loop-variable) (ordered-loops team)))

(defun ordered-loops (team)
  "The loops that the `ordered` clause of TEAM covers."
  (take (nest-loops (team-loop team))
        (or (fourth (find (lambda (clause) (matches? clause `(clause ordered . ,_))) (team-directive team))) 1)))

(defun awaited-vectors (team directive)
  "The iteration vectors that the `depend(sink)` clauses of DIRECTIVE name, if there are such iterations."
  (filter (lambda (vector)
            (every (lambda (index loop)
                     (let ((`(,from ,step ,trips) (loop-iterations loop))) (< -1 (quotient (- index from) step) trips)))
                   vector (ordered-loops team)))
          (filter-map (match-lambda (`(clause depend sink . ,indices) (map evaluate indices)) (_ nil))
                      (cddr directive))))

(defun post! (team semaphore)
  "Post SEMAPHORE for the running iteration."
  (let ((seen (iteration-seen *iteration*)) (own (iteration-number *iteration*)))
    (table-set! seen own (1+ (table-ref seen own 0)))
    (table-push! (team-semaphores team) semaphore (table-copy seen))))

(defun come-after! (team semaphore)
  "Put the running iteration after the latest post of SEMAPHORE, if it has one."
  (when-let (post (first (table-ref (team-semaphores team) semaphore)))
    (let ((seen (iteration-seen *iteration*)))
      (dolist (`(,other ,posts) (table->list post))
        (table-set! seen other (max posts (table-ref seen other 0)))))))

(defun synchronize! (team directive)
  "Do the waits or the post of the `ordered` DIRECTIVE. Return nil, or a vector that must be waited for."
  (let ((awaited (awaited-vectors team directive)))
    (or (find (lambda (vector) (null? (table-ref (team-semaphores team) vector))) awaited)
        (progn (for-each (partial come-after! team) awaited)
               (when (posts? directive) (post! team (ordered-vector team)))
               nil))))

(defun atomic-access (unit statement)
  "(MODE DESIGNATOR) if the assignment STATEMENT is under an `atomic` directive; else nil."
  (match (list statement (parsed-directive unit (first (remarks-above unit statement))))
    (`((assign ,_ ,_ ,source) (omp ,_ atomic read . ,_)) `(read ,source))
    (`((assign ,_ ,target ,_) (omp ,_ atomic write . ,_)) `(write ,target))
    (`((assign ,_ ,target ,_) (omp ,_ atomic)) `(update ,target))
    (_ nil)))

(defun spins? (unit statement)
  "Whether the atomic read STATEMENT is all that a DO WHILE does, and would read what it has read before."
  (match (first (statement-ancestors unit statement))
    (`(while ,_ ,_ ,_ ,body) (and (equal? (remove remark? body) (list statement))
                                  (equal? (evaluate (third statement)) (evaluate (fourth statement)))))
    (_ nil)))

(defun access-watcher (team atomic)
  "What is told of the accesses of a statement whose `atomic-access` is ATOMIC. That one is a post or a wait, unless
it is an update."
  (let* ((view (and atomic (operand-of (second atomic))))
         (semaphore (and view (cell-key view (first (view-offsets view))))))
    (lambda (view offset write?)
      (cond ((not (equal? (cell-key view offset) semaphore)) (check-race team view offset write?))
            ((eq? (first atomic) 'update) nil)
            (write? (post! team semaphore))
            (else (come-after! team semaphore))))))

(defun advance-iteration! (unit team iteration)
  "Run one node of ITERATION. Return `ran`, `done`, or (STATEMENT AWAITED) if it has to wait for what AWAITED says."
  (parameterize ((*iteration* iteration) (*data-stack* (cons (iteration-frame iteration) (rest *data-stack*))))
    (let* ((node (next-node (iteration-task iteration)))
           (statement (node-statement unit node))
           (directive (and statement (parsed-directive unit statement)))
           (atomic (and (statement-is? statement 'assign) (atomic-access unit statement))))
      (cond ((equal? node `(next ,(statement-id (team-loop team)))) 'done)
            ((not (or (pair? node) (and statement (inside? unit statement (team-loop team)))))
             (error "an iteration leaves the parallel loop"))
            ((when-let (vector (and (matches? directive `(omp ,_ ordered . ,_)) (synchronize! team directive)))
               (list statement (format "(~a)" (join vector ", ")))))
            ((and (eq? (first atomic) 'read) (spins? unit statement))
             (list statement (str "a new value of " (fortran-text (second atomic)))))
            (else (parameterize ((*access-watchers* (cons (access-watcher team atomic) *access-watchers*)))
                    (step-task! (iteration-task iteration)))
                  'ran)))))

(defun run-parallel-loop (unit loop directive)
  "Run LOOP under DIRECTIVE, and return the node after it."
  (for-each (lambda (name)
              (when (and (find-variable unit name) (not (block-local? (find-variable unit name)))) (name-slot name)))
            (mentioned-names (cons loop (critical-statements unit loop))))
  (let ((`(,from ,step ,trips) (loop-iterations loop))
        (team (make-team :loop loop :directive directive :region-names (region-private-names unit loop)
                         :semaphores (make-table) :shadow (make-table)))
        (finished nil))
    (let next ((active nil) (started 0) (waiting nil))
      (cond ((and (< started trips) (< (+ (length active) (length waiting)) +executor-threads+))
             (next (cons (start-iteration team started (+ from (* started step))) active) (1+ started) waiting))
            (active
             (let* ((iteration (nth (random-below! (length active)) active))
                    (others (remove (partial eq? iteration) active)))
               (match (advance-iteration! unit team iteration)
                 ('ran (next (append (map first waiting) active) started nil))
                 ('done (push! iteration finished) (next others started waiting))
                 (wait (next others started (cons (cons iteration wait) waiting))))))
            (waiting (signal-deadlock unit team (min-by (compose iteration-number first) waiting)))))
    (dolist (iteration (reverse finished))
      (finish-iteration! team iteration (= (iteration-number iteration) (1- trips))))
    (loop-exit-node unit loop)))

(defun signal-deadlock (unit team `(,iteration ,statement ,awaited))
  "Signal that ITERATION waits at STATEMENT for AWAITED, which cannot come."
  (let ((post (find (lambda (inner) (posts? (parsed-directive unit inner))) (statements-inside (team-loop team)))))
    (set! *running-place* (list unit statement))
    (error "deadlock: iteration ~a waits on line ~a for ~a, which ~a" (1+ (iteration-number iteration))
           (statement-line unit statement) awaited
           (if post
               (format "is never posted on line ~a" (statement-line unit post))
               (format "nothing in the loop on line ~a posts" (statement-line unit (team-loop team)))))))

(defun posts? (statement)
  "Whether STATEMENT is an `ordered depend(source)` or an `atomic write` directive."
  (matches? statement (or `(omp ,_ ordered (clause depend nil ,_)) `(omp ,_ atomic write . ,_))))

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
