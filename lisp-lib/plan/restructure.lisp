;;; The phase that puts the best proposal for each nest in its place, guarded by size.

(defun open-lengths (unit plan least)
  "The lengths of the long loops of PLAN that may or may not reach LEAST, and can be tested before its root."
  (let* ((root (plan-root plan))
         (widest (lambda (loop) (widest-trips unit loop (filter do-loop? (loops-within unit root loop))))))
    (filter (lambda (trips) (and (pair? trips) (testable-trips? unit trips) (invariant-in? unit root trips)
                                 (not (placement-obstacle unit root trips))
                                 (let ((`(,low ,high) (trips-range unit root trips)))
                                   (and (< low least) (<= least (or high least))))))
            (map widest (plan-long plan)))))

(defun size-guard (unit proposal)
  "The conditions under which PROPOSAL pays. With --min-work 0 there are none."
  (let* ((plan (proposal-plan proposal))
         (root (plan-root plan))
         (least (or (plan-least plan) (force (proposal-least proposal)) +least-trips+))
         (work (work-test unit root (if (contains-node? '(omp) (unit-body (proposal-nest proposal)))
                                        (* +pipeline-forks+ *fork-work*)
                                        +restructure-work+))))
    (and (not (eq? *min-work* 0))
         (let* ((margins (map (lambda (trips) (poly- (expression->poly trips) least)) (open-lengths unit plan least)))
                (sizes (domain-system (needed-constraints (unique margins) nil)))
                (enough (and (pair? work) (not (plan-light? plan)) (not (assured-work? sizes work))
                             (not (placement-obstacle unit root work)) (list work))))
           (append (map constraint->condition (remove (partial asked-by? (first enough)) sizes)) enough
                   (remove (partial placement-obstacle unit root) (plan-pays-if plan)))))))

(defun asked-by? (test size)
  "Whether the `work-test` TEST asks for the constraint SIZE too."
  (when-let (`(>= ,work ,(? integer? least)) test)
    (and (not (contains-node? '(literal) work)) (implies? (list (at-least (expression->poly work) least)) size))))

(defun assured-work? (sizes test)
  "Whether the system SIZES makes the `work-test` TEST true."
  (when-let (`(>= ,product ,(? integer? needed)) test)
    (>= (let least ((factor product))
          (match factor
            (`(* ,left ,right) (* (least left) (least right)))
            (`(literal . ,_) 1.0)
            (_ (max 0 (or (first (poly-range (expression->poly factor) sizes)) 0)))))
        needed)))

(defun proposal-guard (unit proposal)
  "The conditions under which the nest of PROPOSAL is to run."
  (or (with-limits (union (size-guard unit proposal) (plan-needs (proposal-plan proposal)))
                   (limit-guard unit (plan-root (proposal-plan proposal)) (unit-ref (proposal-nest proposal) :steps)))
      (keeping-guard unit (plan-root (proposal-plan proposal)) (proposal-nest proposal))))

(defun restructured-statements (unit proposal)
  "What replaces the root of PROPOSAL: its nest under a comment, and the root itself for small sizes."
  (let* ((plan (proposal-plan proposal))
         (nest (proposal-nest proposal))
         (guard (proposal-guard unit proposal)))
    (cons (new-note 'rewritten (plan-text nest))
          (if guard
              (list (new-if (conjunction guard) (unit-body nest)
                            (if (plan-pays-if plan)
                                ;; Large sizes may fail this test too, so the user's nest stays open to threads.
                                (list (plan-root plan))
                                (list (new-note 'serial "the nest as it was, for small sizes") (plan-root plan)))))
              (with-continued-note nest)))))

(defun with-continued-note (nest)
  "The body of NEST, with a note above each later loop that a second run would otherwise take up: one that has array
statements, does left-over iterations, or runs over blocks of steps or over strips that will have no directive. After
an ALLOCATE, which takes the first note, that goes for all that holds loops."
  (let ((holders (holding-table nest (array-statements nest)))
        (allocates? (statement-is? (first (unit-body nest)) 'allocation)))
    (cons (first (unit-body nest))
          (append-map (lambda (statement)
                        (if (cond ((table-part? nest statement))
                                  ((do-loop? statement)
                                   (and (or (table-has? holders (statement-id statement)) (leftover-loop? statement)
                                            (blocked-index nest statement)
                                            (and (or allocates? (strip-loop? nest statement))
                                                 (not (has-proof? nest statement))))
                                        (not (loop-directive nest statement))))
                                  (else (and allocates? (contains-node? '(do) statement))))
                            (list (new-note 'rewritten "part of the same") statement)
                            (list statement)))
                      (rest (unit-body nest))))))

(defun plan-text (nest)
  "What was done to make NEST."
  (join (unique (filter-map step-text (reverse (unit-ref nest :steps)))) ", "))

(defun best-graft (unit taken loop)
  "The graft for the `best-proposal` for LOOP, or nil."
  (when-let (proposal (normal-proposal unit taken loop)) (proposal-graft unit proposal)))

(defun proposal-graft (unit proposal)
  "The graft that puts PROPOSAL into UNIT."
  (make-graft :root (plan-root (proposal-plan proposal)) :nest (proposal-nest proposal)
              :statements (or (proposal-statements proposal) (restructured-statements unit proposal))))

(defun chosen-grafts (unit)
  "A graft for each of the best proposals for the nests of UNIT."
  (map (partial proposal-graft unit) (proposals-worth-reading unit (outer-loops (unit-body unit)) +set-up-share+)))

(defun rewritten-entries (unit graft)
  "What UNIT is to have under :rewritten for GRAFT."
  (map (lambda (`(,id ,test))
         (list id (or (assured-work? (guarded-sizes graft) test) test)))
       (or (unit-ref (graft-nest graft) :rewritten) (work-entries-of unit (graft-root graft) (graft-nest graft)))))

(defun guarded-sizes (graft)
  "The system of the least sizes that the test around GRAFT asks for."
  (match (graft-statements graft)
    (`(,_ (if ,_ ,_ ,guard ,_ (,(? (lambda (note) (eq? (note-word note) 'serial))) . ,_)))
     (let conjuncts ((test guard))
       (match test
         (`(and ,left ,right) (append (conjuncts left) (conjuncts right)))
         (`(>= ,size ,least) (list (at-least (expression->poly size) (expression->poly least))))
         (_ nil))))
    (_ nil)))

(defun work-entries-of (unit root nest)
  "(ID TEST) for the loops of the isolated NEST that stand for ROOT of UNIT, with the test of their work for threads."
  (let ((entry (lambda (test loop) (list (statement-id loop) test))))
    (append-map (lambda (loop)
                  (append (map (partial entry (rewritten-work-test unit root nest loop))
                               (cons loop (block-parts nest loop)))
                          (map (partial entry nil) (panel-loops nest loop))))
                (outer-loops (unit-body nest)))))

(defun rewritten-work-test (unit root nest loop)
  "The `work-test` for an outermost LOOP of NEST. It is that of ROOT of UNIT, unless a callee hid sizes from that."
  (cond ((only-edges? nest loop) nil)
        ((assoc 'split-at-threshold (unit-ref nest :steps)) (work-test nest loop))
        ((assoc 'write-out-calls (unit-ref nest :steps)) (or (work-test unit root) (work-test nest loop)))
        (else (work-test unit root))))

(defphase restructure (unit)
  "Rewrite nests for vectors and caches: strips, tiles, packing, jamming, wavefronts and pipelines."
  (with-room restructured-nests
             (with-separated-nests unit (lambda (loop)
                                          (with-nest-settings unit loop
                                                              (lambda () (best-graft unit empty-set loop)))))))

(defun restructured-nests (unit)
  "UNIT with its `chosen-grafts`."
  (if-let (grafts (and (not (flow-obstacle unit)) (chosen-grafts unit)))
      (fold (lambda (changed graft)
              (record-action changed (graft-root graft) (plan-text (graft-nest graft))
                             :threaded (contains-node? '(omp) (unit-body (graft-nest graft)))))
            (unit-with (drop-unused-symbols (with-grafts unit grafts))
                       :rewritten (append (append-map (partial rewritten-entries unit) grafts)
                                          (unit-ref unit :rewritten)))
            grafts)
      unit))
