;;; The phase that finds a plan for each nest, carries it out on a copy, and guards it by size.

(defun hot-statement (loop)
  "The assignment that stands for the work of the innermost LOOP, or nil."
  (when-let (assignments (filter (lambda (statement)
                                   (and (statement-is? statement 'assign) (not (new-statement? statement))))
                                 (statements-inside loop)))
    (max-by (lambda (statement) (length (collect-nodes '(element) statement))) assignments)))

(defun hot-statements (unit root)
  "A statement for each of the deepest loops of ROOT that is long, heaviest first."
  (let* ((loops (filter (lambda (loop) (and (innermost? loop) (long-enough? unit loop))) (nest-loops root)))
         (deepest (apply max 0 (map (partial loop-depth unit) loops))))
    (filter-map hot-statement (sort-by (lambda (loop) (- (arithmetic-cost unit loop)))
                                       (filter (lambda (loop) (= (loop-depth unit loop) deepest)) loops)))))

(defun chain-from (unit root statement)
  "The counted loops around STATEMENT from ROOT inwards, if no other kind of loop is among them."
  (let ((loops (filter any-loop? (loops-within unit root statement))))
    (and (every do-loop? loops) loops)))

(defun worth-restructuring? (unit loop)
  "Whether LOOP may do enough work, over all its runs in UNIT, to repay a rewritten text."
  (let ((outermost (or (first (enclosing-loops unit loop)) loop)))
    (and (work-test unit loop (min +restructure-work+ (work-threshold)))
         (or (not (do-loop? outermost)) (work-test unit outermost)))))

(defun candidate-plans (unit loop)
  "The plans for the hot statements of LOOP that rewrite LOOP itself, best first."
  (and *restructuring*
       (<= (length (statements-inside loop)) *largest-nest*)
       (or (inner-loops loop) (enclosing-loops unit loop))
       (not (closed? unit loop))
       (not (governed? unit loop))
       (not (order-obstacle unit loop))
       (not (rewriting-obstacle unit loop))
       (worth-restructuring? unit loop)
       (any (lambda (hot) (plans-rooted-at unit loop hot)) (hot-statements unit loop))))

(defun plans-rooted-at (unit loop hot)
  "The plans for HOT that start at LOOP, unless a better one starts further in."
  (when-let (chain (chain-from unit loop hot))
    (let ((parent (and (null? (rest chain)) (filter do-loop? (take (statement-ancestors unit loop) 1)))))
      (take-while (lambda (plan) (eq? (plan-root plan) loop))
                  (append (filter identity (list (time-plan unit chain hot)))
                          (block-plans unit (append parent chain) hot))))))

(defun carry-out (unit taken plan)
  "An isolated copy of the root of PLAN after its steps, and after those for the other hot statements; nil if a step
that it needs is refused. Its new variables have no name in the set TAKEN."
  (let ((root (plan-root plan)))
    (when-let (nest (attempt (lambda ()
                               (run-steps (isolated-nest unit root taken) (plan-hot plan) (plan-steps plan)))))
      (and (any step-text (unit-ref nest :steps))
           (with-named-ends (fold follow-up nest
                                  (and (not (plan-only-once? plan))
                                       (without (plan-hot plan) (hot-statements unit root)))))))))

(defun follow-up (nest hot)
  "NEST after a plan for its further statement HOT, if that has not been copied yet."
  (or (and (= (length (hot-copies nest hot)) 1)
           (any (lambda (plan) (attempt (lambda () (run-steps nest hot (plan-steps plan)))))
                (block-plans nest (main-chain nest hot) hot)))
      nest))

(defun with-named-ends (nest)
  "NEST with a variable for the end of each strip."
  (fold (lambda (nest loop) (or (attempt (lambda () (name-strip-end nest loop))) nest))
        nest (filter (partial strip-loop? nest) (unit-loops nest))))

(defun size-guard (unit plan nest)
  "The conditions under which PLAN, which gave NEST, pays. With --min-work 0 there are none."
  (let* ((root (plan-root plan))
         (least (or (plan-least plan) +least-trips+))
         (widest (lambda (loop)
                   (fold (lambda (trips around) (if (mentions? trips (loop-index around))
                                                    (longest-trips unit around trips)
                                                    trips))
                         (estimated-trips unit loop) (reverse (filter do-loop? (loops-within unit root loop))))))
         (open? (lambda (trips) (and (pair? trips) (testable-trips? unit trips) (invariant-in? unit root trips)
                                     (not (placement-obstacle unit root trips))
                                     (< (first (trips-range unit root trips)) least))))
         (work (work-test unit root
                          (if (contains-node? '(omp) (unit-body nest)) (* +pipeline-forks+ *fork-work*)
                              +restructure-work+))))
    (and (not (eq? *min-work* 0))
         (unique (append (map (lambda (trips) (constraint->condition (at-least (expression->poly trips) least)))
                              (filter open? (map widest (plan-long plan))))
                         (remove (partial placement-obstacle unit root)
                                 (append (and (pair? work) (list work)) (plan-pays-if plan))))))))

(defun restructured-statements (unit plan nest)
  "What replaces the root of PLAN: the body of NEST under a comment, and the root itself for small sizes."
  (let ((guard (append (size-guard unit plan nest) (limit-guard unit (plan-root plan) (unit-ref nest :steps)))))
    (cons (new-note 'rewritten (plan-text nest))
          (if guard
              (list (new-if (conjunction guard) (unit-body nest)
                            (list (new-note 'serial "the nest as it was, for small sizes") (plan-root plan))))
                            (with-continued-note nest)))))

(defun with-continued-note (nest)
  "The body of NEST, with a note above each later loop whose array statements a second run would otherwise lower."
  (let ((holders (holding-table nest (array-statements nest))))
    (cons (first (unit-body nest))
          (append-map (lambda (statement)
                        (if (and (do-loop? statement) (table-has? holders (statement-id statement))
                                 (not (loop-directive nest statement)))
                            (list (new-note 'rewritten "part of the same") statement)
                            (list statement)))
                      (rest (unit-body nest))))))

(defun plan-text (nest)
  "What was done to make NEST."
  (join (unique (filter-map step-text (reverse (unit-ref nest :steps)))) ", "))

(defun best-graft (unit taken loop)
  "The graft for the first plan for LOOP that can be carried out, or nil."
  (any (lambda (plan)
         (when-let (nest (apart-from-caches (carry-out unit taken plan)))
           (make-graft :root loop :nest nest :statements (restructured-statements unit plan nest))))
       (candidate-plans unit loop)))

(defun chosen-grafts (unit)
  "A graft for each outermost nest of UNIT that has a plan."
  (let ((taken empty-set))
    (let within ((loops (outer-loops (unit-body unit))))
      (append-map (lambda (loop)
                    (if-let (graft (with-nest-settings unit loop (lambda () (best-graft unit taken loop))))
                        (progn (set! taken (set-union taken (list->set (map second (nest-symbols unit
                                                                                                 (graft-nest graft))))))
                               (list graft))
                        (within (inner-loops loop))))
                  loops))))

(defun rewritten-entries (unit graft)
  "What UNIT is to have under :rewritten for GRAFT."
  (map (lambda (loop) (list (statement-id loop) (work-test unit (graft-root graft))))
       (outer-loops (unit-body (graft-nest graft)))))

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
