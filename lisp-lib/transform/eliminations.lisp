;;; Factorizations and triangular solves, in any order of loops. Each is a sequence of steps: one finishes a row or a
;;; column, and updates the elements that later steps will finish. This file finds the step of every leaf.

(defrecord placed "A LEAF that runs in the step which its loop STEP gives, or before all steps if that is nil. COLUMN
and ROW are its other loops, or nil. It is an UPDATE? if it only adds to an element that STEP leaves in place."
  (leaf step column row update?))

(defparameter *whole-columns* nil
  "Whether what a step does to a later column stays in one piece, as when it starts with a dot product.")

(defun update-loop (unit loops statements)
  "The one of LOOPS along which STATEMENTS only add to one element, or nil."
  (when-let* ((`(,target ,_ ,term) (and (null? (rest statements)) (update-parts unit (first statements))))
              (element? (and (matches? target `(element . ,_)) (scalar-expression? unit target)
                             (not (occurs? target term)))))
    (match (remove (lambda (loop) (mentions? target (loop-index loop))) loops)
      (`(,only) (and (rest loops) only))
      (_ nil))))

(defun side-sum? (unit leaf)
  "Whether LEAF adds to each element the terms of a sum whose range no step changes. It can run before all steps."
  (match (leaf-loops leaf)
    (`(,outer ,inner) (and (not *whole-columns*) (rectangular? (list outer inner))
                           (eq? inner (update-loop unit (leaf-loops leaf) (leaf-statements leaf)))))
    (_ nil)))

(defun placed-at (unit leaf step)
  "LEAF placed in the steps of its loop STEP, or nil if it would have more than a row and a column left."
  (let* ((others (without step (leaf-loops leaf)))
         (stored (any (match-lambda (`(assign ,_ (element ,_ . ,subscripts) ,_) (last subscripts)) (_ nil))
                      (all-statements (leaf-statements leaf))))
         (column (find (lambda (loop) (or *whole-columns* (mentions? stored (loop-index loop)))) others))
         (rows (without column others)))
    (and (null? (rest rows))
         (make-placed :leaf leaf :step step :column column :row (first rows)
                      :update? (and step (not *whole-columns*)
                                    (eq? step (update-loop unit (leaf-loops leaf) (leaf-statements leaf))))))))

(defun placings (unit root leaf)
  "The ways to place LEAF of ROOT. Output stays in the steps of ROOT, and so in its order."
  (let* ((at (partial filter-map (partial placed-at unit leaf)))
         (loops (leaf-loops leaf))
         (summing (update-loop unit loops (leaf-statements leaf))))
    (cond ((any (partial hazard-within unit) (leaf-statements leaf)) (and (null? (rest loops)) (at (list root))))
          ((and *whole-columns* (rest loops))
           (at (list (if (earlier-columns? root (second loops)) (second loops) root))))
          (*whole-columns* (at (list root nil)))
          ((side-sum? unit leaf) (list (make-placed :leaf leaf :column (second loops) :row (first loops))))
          (summing (at (list summing)))
          (else (at (append loops '(nil)))))))

(defrecord elimination "The nest ROOT as steps that run in DIRECTION, 1 or -1. PLACED has each of its leaves, in their
order within a step, and the MEETINGS are those that must keep their order." (root direction placed meetings))

(defun placed-of (placed leaf)
  "The one of PLACED that is for LEAF, or nil."
  (find (lambda (each) (= (leaf-number (placed-leaf each)) (leaf-number leaf))) placed))

(defun step-time (unit direction placed)
  "When PLACED runs, to within a step."
  (if-let (step (placed-step placed)) (list 1 (poly* direction (symbolic-index unit step))) '(0 0)))

(defun step-times (unit root direction placed meeting)
  "The `step-time` of the source and of the sink of MEETING, or nil unless both leaves are among PLACED."
  (when-let* ((from (placed-of placed (meeting-from meeting))) (to (placed-of placed (meeting-to meeting))))
    (list (step-time unit direction from) (other-instance (loop-depth unit root) (step-time unit direction to)))))

(defun reorderable-sum? (unit meeting)
  "Whether MEETING is only between terms of one sum, which may be added in another order."
  (let ((leaves (list (meeting-from meeting) (meeting-to meeting))))
    (and (or (apply eq? leaves) (any (partial side-sum? unit) leaves)) (not *strict-fp*) (not *whole-columns*)
         (floating-type? (variable-type (access-variable (meeting-source meeting))))
         (every (lambda (leaf access)
                  (and (update-loop unit (leaf-loops leaf) (leaf-statements leaf))
                       (equal? (access-designator access) (third (first (leaf-statements leaf))))))
                leaves (list (meeting-source meeting) (meeting-sink meeting))))))

(defun consistent-placing (unit root direction leaves meetings)
  "A place for each of LEAVES such that no one of MEETINGS leads to an earlier step, or nil."
  (let extend ((placed nil) (left (sort-by (lambda (leaf) (length (placings unit root leaf))) leaves)))
    (if left
        (any (lambda (next)
               (and (not (any (lambda (meeting)
                                (when-let (times (and (member (first left) (list (meeting-from meeting)
                                                                                 (meeting-to meeting)))
                                                      (step-times unit root direction (cons next placed) meeting)))
                                  (apply may-overtake? (meeting-case meeting) times)))
                              meetings))
                    (extend (cons next placed) (rest left))))
             (placings unit root (first left)))
        (when-let (ordered (ordered-within-steps unit root direction placed meetings))
          (and (keeps-checks? unit root direction ordered) ordered)))))

(defun ordered-within-steps (unit root direction placed meetings)
  "PLACED in an order that keeps those of MEETINGS which lie within one step, and all output; or nil."
  (let* ((numbers (sort (map (compose leaf-number placed-leaf) placed)))
         (tied (filter (lambda (meeting)
                         (and (not (eq? (meeting-from meeting) (meeting-to meeting)))
                              (feasible? (append (apply map equated (step-times unit root direction placed meeting))
                                                 (meeting-case meeting)))))
                       meetings))
         (leaves (sort-by leaf-number (map placed-leaf placed)))
         (checks (filter (lambda (leaf) (check? unit (placed-of placed leaf))) leaves))
         (edges (append (map (lambda (meeting) (list (meeting-from meeting) (meeting-to meeting))) tied)
                        (zip checks (rest checks)))))
    (map (lambda (number) (placed-of placed (nth number leaves)))
         (topological-order (make-graph numbers (unique (map (partial map leaf-number) edges)))))))

(defun ahead? (direction placed loop)
  "Whether the index of LOOP is never behind the step of PLACED."
  (and loop (domain-implies? (leaf-domain (placed-leaf placed))
                             (poly* direction (poly- (poly-atom (loop-variable loop))
                                                     (poly-atom (loop-variable (placed-step placed))))))))

(defanalysis main-update (unit root)
  "The leaf of the deepest update in ROOT whose target stays ahead of its step in some direction, placed; or nil. Of
several, it is one for which that is the way of the steps' own loop."
  (first (sort-by (lambda (placed) (list (- (length (leaf-loops (placed-leaf placed))))
                                         (if (eq? (update-direction placed) (literal-step (placed-step placed))) 0 1)))
                  (filter (lambda (placed) (and (or *whole-columns* (placed-update? placed)) (update-direction placed)))
                          (append-map (partial placings unit root) (elimination-leaves unit root))))))

(defun update-direction (placed)
  "The direction of steps in which a subscript of the update PLACED stays ahead of them, or nil. Where a sum runs
between its two subscripts, that is the way in which the loops go."
  (let ((directions (filter (lambda (direction)
                              (any (partial ahead? direction placed) (list (placed-column placed) (placed-row placed))))
                            '(1 -1))))
    (if (rest directions)
        (literal-step (last (take-while (complement (partial eq? (placed-step placed)))
                                        (append (leaf-loops (placed-leaf placed)) (list (placed-step placed))))))
        (first directions))))

(defanalysis elimination-leaves (unit root)
  "The leaves of ROOT, in which an exchange of rows is one."
  (nest-leaves unit root (lambda (statement)
                           (if *whole-columns*
                               (not (and (do-loop? statement) (member statement (loop-body root))
                                         (or (later-columns? unit root statement) (earlier-columns? root statement))))
                               (exchanges-in unit (list statement))))))

(defun later-columns? (unit root loop)
  "Whether LOOP, in the steps of ROOT, starts at the step and works on a whole column in each iteration."
  (and (mentions? (loop-control loop) (loop-index root)) (or (inner-loops loop) (calls-loops? unit loop))))

(defun earlier-columns? (root loop)
  "Whether LOOP takes the column of ROOT through all steps before its own, with a few passes over it in each."
  (and (eq? (literal-step loop) 1) (eq? (minus (loop-last loop) (loop-variable root)) -1)
       (not (mentions? (loop-first loop) (loop-index root))) (rest (inner-loops loop))))

(defun leaves-obstacle (unit root)
  "Why the leaves of ROOT cannot get loops of their own, whatever they read and write; or nil."
  (or (rewriting-obstacle unit root) (step-obstacle unit root '(1 -1)) (check-obstacle unit root)
      (jump-obstacle unit (loop-with root :body (replace-statements (map (lambda (stop) (list stop nil))
                                                                         (collect-nodes '(stop) (loop-body root)))
                                                                    (loop-body root))))
      (any (partial control-obstacle unit) (rest (nest-loops root)))
      (kind-obstacle unit (nest-loops root))
      (and (or (not (safe-bounds? unit root)) (not (invariant-in? unit root (loop-control root)))
               (contains-node? '(block) root) (reshapings-within unit root)
               (any (partial used-aliases unit root) (written-variables unit root)))
           (refuse unit root 'shape "its bounds are not plain, or it holds a BLOCK, or its arrays may change"))))

(defanalysis nest-elimination (unit root)
  "The elimination that the nest ROOT is, or a refusal."
  (or (leaves-obstacle unit root)
      (when-let* ((main (main-update unit root))
                  (direction (update-direction main))
                  (leaves (elimination-leaves unit root))
                  (small? (<= (length leaves) +most-leaves+)))
        (let* ((scalars (passing-scalars unit root))
               (variables (remove (lambda (variable) (member (variable-name variable) scalars))
                                  (written-variables unit root)))
               (meetings (remove (partial reorderable-sum? unit) (leaf-meetings unit root leaves variables))))
          (when-let (placed (consistent-placing unit root direction leaves meetings))
            (make-elimination :root root :direction direction :placed placed :meetings meetings))))
      (refuse unit root 'shape "it is not a sequence of steps that update what later ones finish")))

(defun reverses-sums? (unit elimination)
  "Whether the steps of ELIMINATION run against the loop of one of its updates, or a `side-sum?` may go before one."
  (any (lambda (placed) (if (placed-update? placed)
                            (/= (literal-step (placed-step placed)) (elimination-direction elimination))
                            (and (not *strict-fp*) (side-sum? unit (placed-leaf placed)))))
       (elimination-placed elimination)))

(define +most-leaves+ 14 "The steps of a nest with more leaves are not looked for, as each pair of them is tested.")
