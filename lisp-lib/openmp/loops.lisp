;;; The directives for a parallel-loop.

(defun list-clause (word variables &optional modifier)
  "A list of the clause WORD for VARIABLES, or nil if there are none."
  (and variables `((clause ,word ,modifier ,@(map (lambda (variable) `(var ,(variable-name variable))) variables)))))

(defun sharing-clauses (sharings)
  "The clauses that SHARINGS need."
  (let ((of-kind (lambda (. kinds)
                   (map sharing-variable (filter (lambda (sharing) (member (sharing-kind sharing) kinds)) sharings)))))
    (append (list-clause 'private (of-kind 'private))
            (list-clause 'firstprivate (of-kind 'firstprivate 'lastprivate))
            (list-clause 'lastprivate (of-kind 'lastprivate))
            (append-map (lambda (`(,operator . ,alike)) (list-clause 'reduction (map sharing-variable alike) operator))
                        (group-by sharing-operator (filter sharing-operator sharings))))))

(defun with-plain-control (unit loop make)
  "The statements that MAKE returns for LOOP, within `edit-unit`. A bound that `repeats-call?` is computed first."
  (let* ((saved nil)
         (plain (lambda (bound)
                  (if (repeats-call? bound)
                      (let ((variable `(var ,(declare-variable! unit 'loop_bound :like (loop-index loop)))))
                        (set! saved (append saved (list (new-assignment variable bound))))
                        variable)
                      bound)))
         (`(,from ,to ,step) (map plain (loop-control loop))))
    (if saved
        `(,(new-note 'rewritten "bounds computed first") ,@saved ,@(make (loop-with loop :from from :to to :step step)))
        (make loop))))

(defun directed-loop (unit parallel loop test)
  "LOOP, which is that of the parallel-loop PARALLEL or a copy, with the directives that share it out if TEST is nil or
holds."
  (let* ((original (parallel-loop-loop parallel))
         (`(,merged ,sharings) (partition (partial merged-by-hand? unit original) (parallel-loop-sharings parallel)))
         (addends (atomic-addends! unit (filter (partial own-updates unit original) (updated-by 'update sharings))))
         (clauses (with-private (loop-clauses (parallel-loop-with parallel :sharings sharings)) (map second addends)))
         (`(,located ,plain) (partition located? merged))
         (merges (append (map (partial hand-merge unit original) plain)
                         (map (partial search-merge unit original) (loop-searches unit original located))))
         (additions (append (append-map hand-merge-additions merges) (locked-updates unit original sharings)
                            (append-map one-at-a-time (failing-tails unit original))))
         (loop (with-atomic-updates unit addends (with-additions original loop additions)))
         (condition (and test `((clause if nil ,test)))))
    (if (or merged (region-fault unit original))
        (with-listed-variables
         unit original
         (split-region (append (list-clause 'private (map sharing-variable merged))
                               (when-let (own (append-map hand-merge-private merges)) `((clause private nil ,@own)))
                               (list-clause 'shared (copied-indices original sharings)) condition)
                       merges
                       (list (apply new-directive 'do clauses) loop)))
        (list (apply new-directive 'parallel 'do (append clauses condition)) loop))))

(defun with-listed-variables (unit loop statements)
  "STATEMENTS, which hold the region for LOOP. Where a compiler's hidden variable must not be shared, the region shares
only what it lists."
  (let ((listable? (lambda (name)
                     (if-let (variable (find-variable unit name))
                       (not (per-thread? unit variable))
                       (not (find-symbol unit name)))))
        (indices (map loop-index (nest-loops loop))))
    (map (match-lambda
          (`(omp ,id parallel . ,clauses)
           :when (faults-met 'list unit loop)
           (let* ((own (mentioned-names (remove (lambda (clause) (eq? (second clause) 'if)) clauses)))
                  (used (unique (map (partial record-name unit) (mentioned-names statements))))
                  (names (filter listable? (difference used (append own indices)))))
             `(omp ,id parallel (clause default nil (text "firstprivate"))
                   ,@(and names `((clause shared nil ,@(map (lambda (name) `(var ,name)) names)))) ,@clauses)))
          (other other))
         statements)))

(defun one-at-a-time (tail)
  "The additions that let only one thread into the statements TAIL, which end the run."
  (let ((critical '(clause critical nil (text "telaio_failure"))))
    `((,(first tail) (,(new-directive critical)) nil) (,(last tail) nil (,(new-directive 'end critical))))))

(defun with-guarded-checks (unit)
  "UNIT with one thread at a time let into each of its `tails-on-threads`."
  (edit-unit unit (lambda ()
                    (map (lambda (`(,_ . ,own))
                           (let ((statement (first (first own))))
                             `(,statement (,@(append-map second own) ,statement ,@(append-map third own)))))
                         (group-by (compose statement-id first) (append-map one-at-a-time (tails-on-threads unit)))))))

(defun with-additions (original loop additions)
  "LOOP, which is ORIGINAL or a copy of it, with ADDITIONS: each (STATEMENT BEFORE AFTER) for a statement of ORIGINAL."
  (if additions
      (let ((places (list->table (map (lambda (copy statement) (list (statement-id copy) (statement-id statement)))
                                      (statements-inside loop) (statements-inside original))))
            (added (make-table)))
        (dolist (addition additions) (table-push! added (statement-id (first addition)) addition))
        (first (rewrite-statements (lambda (statement)
                                     (let ((own (table-ref added (table-ref places (statement-id statement)))))
                                       `(,@(append-map second own) ,statement ,@(append-map third own))))
                                   (list loop))))
      loop))

(defun loop-clauses (parallel)
  "The clauses for the parallel-loop PARALLEL."
  (append (and (> (parallel-loop-depth parallel) 1) `((clause collapse nil ,(parallel-loop-depth parallel))))
          (when-let (`(,kind . ,chunk) (parallel-loop-schedule parallel))
            `((clause schedule nil (text ,(str kind)) ,@chunk)))
          (sharing-clauses (parallel-loop-sharings parallel))))

(defun copied-indices (loop sharings)
  "The variables among the `counting-names` of LOOP that SHARINGS copy in or out."
  (filter (lambda (variable) (member (variable-name variable) (counting-names loop)))
          (map sharing-variable (filter (lambda (sharing) (member (sharing-kind sharing) '(firstprivate lastprivate)))
                                        sharings))))

(defun split-region (clauses merges statements)
  "STATEMENTS in a parallel region with CLAUSES, among the statements of MERGES. Their critical section has a name,
since a caller may be in one that has none."
  (let ((critical '(clause critical nil (text "telaio_merge"))))
    `(,@(append-map hand-merge-before merges)
      ,(apply new-directive 'parallel clauses)
      ,@(append-map hand-merge-start merges)
      ,@statements
      ,@(and merges `(,(new-directive critical) ,@(append-map hand-merge-end merges) ,(new-directive 'end critical)))
      ,(new-directive 'end 'parallel)
      ,@(append-map hand-merge-after merges))))

(defun new-directive (. clauses)
  "The OpenMP directive with CLAUSES."
  (apply new-statement 'omp clauses))

(defun conditional-line (text)
  "The statement TEXT behind !$."
  (new-directive `(clause conditional nil (text ,text))))

(defun with-private (directive variables)
  "DIRECTIVE with VARIABLES added to its PRIVATE clause."
  (let ((`(,private ,others) (partition (lambda (clause) (matches? clause `(clause private . ,_))) directive)))
    (if variables `(,@others (clause private nil ,@(drop (first private) 3) ,@variables)) directive)))

(defun simd-clauses (unit names)
  "The `sharing-clauses` for NAMES, as `simd-edit` has them. A SIMD loop takes no first values."
  (remove (lambda (clause) (eq? (second clause) 'firstprivate))
          (sharing-clauses (map (partial named-sharing unit) names))))

(defun only-for-threads (clause)
  "CLAUSE for a directive that is also a SIMD one. From OpenMP 5.0 on, a plain IF clause turns vectors off too."
  (match clause
    (`(clause if nil ,test) `(clause if parallel ,test))
    (_ clause)))

(defun simd-edit (unit loop names)
  "The edit that makes the innermost LOOP a SIMD loop, or nil. NAMES has (NAME KIND OPERATOR) for its own copies."
  (match (loop-directive unit loop)
    (_ :when (contains-node? '(omp) (loop-body loop)) nil)
    (nil (and (not (any directive? (remarks-above unit loop))) (not (control-repeats-call? loop))
              (not (any collapses? (filter-map (partial loop-directive unit) (take (statement-ancestors unit loop) 1))))
              `(,loop (,(apply new-directive 'simd (simd-clauses unit names)) ,loop))))
    ((and directive `(omp ,id parallel do . ,clauses))
     (and (not (member 'simd clauses)) (not (member 'lastprivate (map second names)))
          (not (and (collapses? directive) (inner-loops loop)))
          `(,directive ((omp ,id parallel do simd ,@(map only-for-threads clauses))))))
    (_ nil)))
