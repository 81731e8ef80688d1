;;; What puts the iterations of a parallel loop in order, and the races that are left. A race is two accesses that no
;;; post and wait put in order and that are not under one lock, so it is found whatever the interleaving.

(define *locks* nil "The names of the locks that the running statement is under.")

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
    (dolist (`(,other ,posts ,wrote? ,place ,locks) earlier)
      (when (and (or write? wrote?) (/= other own) (<= (table-ref seen other 0) posts)
                 (not (intersection locks *locks*)))
        (error "race on ~a: it is ~a on ~a in iteration ~a, and ~a on ~a in iteration ~a" (view-name view)
               (if wrote? "written" "read") (place-text place) (1+ other) (if write? "written" "read")
               (place-text *running-place*) (1+ own))))
    (when (and write? (<= (storage-number (view-storage view)) (team-shared-areas team)))
      (table-ensure! (team-first-stores team) own (lambda () (list (view-name view) *running-place*))))
    (table-set! (team-shadow team) key
                (cons (list own (table-ref seen own 0) write? *running-place* *locks*)
                      (and (or (not write?) *locks*) (kept-accesses earlier own))))))

(defun kept-accesses (accesses own)
  "Enough of the ACCESSES to a cell to show a later race, after one more by the iteration OWN."
  (append-map (lambda (`(,_ . ,alike)) (take alike 8))
              (group-by (lambda (access) (list (third access) (last access) (= (first access) own))) accesses)))

(defun critical-name (unit statement)
  "(critical NAME) if STATEMENT starts a critical section, and (end critical NAME) if it ends one; else nil."
  (match (and (directive? statement) (cddr (parsed-directive unit statement)))
    ((or `(critical) `(end critical)) (append (directive-words statement) '(nil)))
    (`((clause critical ,_ ,name)) `(critical ,name))
    (`(end (clause critical ,_ ,name)) `(end critical ,name))
    (_ nil)))

(defun run-in-iteration (unit statement)
  "As `run-statement`, within a parallel loop or a procedure that it calls."
  (let ((held-locks (iteration-locks *iteration*)))
    (match (critical-name unit statement)
      (`(critical ,name) (table-set! held-locks name t))
      (`(end critical ,name) (table-remove! held-locks name))
      (_ nil))
    (parameterize ((*locks* (table-keys held-locks)))
      (match (and (statement-is? statement 'assign) (atomic-access unit statement))
        (`(update ,target) (run-atomic-update unit statement target))
        (_ (run-statement unit statement))))))

(defun run-atomic-update (unit statement target)
  "Run STATEMENT, whose accesses to TARGET are under the lock of all atomic updates."
  (let* ((view (target-of (operand-of target))) (cell (cell-key view (view-base view))) (watchers *access-watchers*))
    (parameterize ((*access-watchers*
                    (list (lambda (view offset write?)
                            (parameterize ((*locks* (if (equal? (cell-key view offset) cell) (cons 'atomic *locks*)
                                                        *locks*)))
                              (dolist (watcher watchers) (watcher view offset write?)))))))
      (run-statement unit statement))))

(defun ordered-vector (team)
  "The values of the indices that the `ordered` clause of TEAM covers, in the running iteration."
  (map (compose evaluate-integer loop-variable) (ordered-loops team)))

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
          (filter-map (match-lambda (`(clause depend sink . ,indices) (map evaluate-integer indices)) (_ nil))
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
    (`((assign ,_ ,target ,_) (omp ,_ atomic . ,(or 'nil `(update)))) `(update ,target))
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
  (let* ((view (and atomic (not (eq? (first atomic) 'update)) (target-of (operand-of (second atomic)))))
         (semaphore (and view (cell-key view (first (view-offsets view))))))
    (lambda (view offset write?)
      (cond ((not (equal? (cell-key view offset) semaphore)) (check-race team view offset write?))
            (write? (post! team semaphore))
            (else (come-after! team semaphore))))))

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
