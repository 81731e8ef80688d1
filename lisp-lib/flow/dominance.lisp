;;; Dominators, and what follows from them: frontiers, loops and control dependence.

(defun immediate-dominators (graph root)
  "A table from each node of GRAPH that ROOT leads to, other than ROOT, to its immediate dominator.
The method is that of Cooper, Harvey and Kennedy.

(table->list (immediate-dominators (make-graph '(a b c) '((a b) (b c) (a c))) 'a)) => ((b a) (c a))"
  (let* ((order (reverse-postorder graph root))
         (rank (list->table (zip order (range (length order)))))
         (parents (list->table `((,root ,root))))
         (changed? t))
    (labels ((common (a b)
               (cond ((equal? a b) a)
                     ((> (table-ref rank a) (table-ref rank b)) (common (table-ref parents a) b))
                     (else (common a (table-ref parents b))))))
      (while changed?
        (set! changed? nil)
        (dolist (node (rest order))
          (let* ((known (filter (partial table-has? parents) (predecessors graph node)))
                 (parent (fold common (first known) (rest known))))
            (unless (and (table-has? parents node) (equal? parent (table-ref parents node)))
              (table-set! parents node parent)
              (set! changed? t))))))
    (table-remove! parents root)
    parents))

(defanalysis dominators (unit)
  "A table from each node of UNIT's flow graph that can be reached to its immediate dominator.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(table-ref (dominators unit) (statement-id (find-loop unit 'i))) => entry"
  (immediate-dominators (flow-graph unit) 'entry))

(defanalysis postdominators (unit)
  "A table from each node of UNIT's flow graph that can reach the exit to its immediate postdominator.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(table-ref (postdominators unit) (statement-id (find-loop unit 'i))) => exit"
  (immediate-dominators (graph-reverse (flow-graph unit)) 'exit))

(defun dominates? (parents a b)
  "Whether the node A is B or lies above it in the table of immediate dominators PARENTS.

(dominates? (immediate-dominators (make-graph '(a b c) '((a b) (b c))) 'a) 'a 'c) => t"
  (or (equal? a b) (and (table-has? parents b) (dominates? parents a (table-ref parents b)))))

(defun graph-frontiers (graph root parents)
  "A table from nodes of GRAPH to their dominance frontiers, given the PARENTS under ROOT."
  (let ((frontiers (make-table))
        (reached? (lambda (node) (or (equal? node root) (table-has? parents node)))))
    (dolist (node (filter reached? (graph-nodes graph)))
      (dolist (source (filter reached? (predecessors graph node)))
        (let climb ((runner source))
          (when (and runner (not (equal? runner (table-ref parents node)))
                     (not (member node (table-ref frontiers runner))))
            (table-push! frontiers runner node)
            (climb (table-ref parents runner))))))
    frontiers))

(defanalysis dominance-frontiers (unit)
  "A table from nodes of UNIT's flow graph to the nodes at which their dominance ends.

(define unit (read-unit \"examples/kernels.f90\" 'choose))
(map car (table-ref (dominance-frontiers unit) (statement-id (last (unit-statements unit))))) => (next)"
  (graph-frontiers (flow-graph unit) 'entry (dominators unit)))

(defrecord natural-loop "A loop of a flow graph: its HEADER dominates the set of its NODES. PARENT is the
header of the loop around it, or nil.

(natural-loop-header (make-natural-loop :header 'a)) => a"
  (header nodes parent))

(defun back-edges (graph root parents)
  "The edges of GRAPH that lead to a dominator of their source."
  (let ((rank (list->table (map-indexed (lambda (k node) (list node k)) (reverse-postorder graph root)))))
    (filter (lambda (`(,from ,to . ,_))
              (and (table-has? rank from) (<= (table-ref rank to) (table-ref rank from)) (dominates? parents to from)))
            (graph-edges graph))))

(defun graph-loops (graph root parents)
  "The natural loops of GRAPH, each before those within it."
  (let* ((body (lambda (header edges)
                 (list->set (cons header (flatten-once
                                          (flood-in-order (lambda (node)
                                                            (and (not (equal? node header))
                                                                 (filter (partial table-has? parents)
                                                                         (predecessors graph node))))
                                                          (map first edges)))))))
         (loops (sort-by (lambda (loop) (- (set-size (natural-loop-nodes loop))))
                         (map (lambda (`(,header . ,edges))
                                (make-natural-loop :header header :nodes (body header edges)))
                              (group-by second (back-edges graph root parents))))))
    (map-indexed (lambda (k loop)
                   (let ((around (last (filter (lambda (outer)
                                                 (set-member? (natural-loop-nodes outer) (natural-loop-header loop)))
                                               (take loops k)))))
                     (natural-loop-with loop :parent (and around (natural-loop-header around)))))
                 loops)))

(defanalysis natural-loops (unit)
  "The natural loops of UNIT, those made of GOTOs too, each before the loops within it.

(map (compose not natural-loop-parent) (natural-loops (read-unit \"examples/kernels.f90\" 'wave))) => (t nil)"
  (graph-loops (flow-graph unit) 'entry (dominators unit)))

(defun graph-irreducible-regions (graph root parents)
  "The cycles of GRAPH, as lists of nodes, that remain when its back edges are taken out."
  (let ((back (list->set (back-edges graph root parents))))
    (filter (lambda (nodes) (and (rest nodes) (table-has? parents (first nodes))))
            (strong-components (make-graph (graph-nodes graph)
                                           (remove (partial set-member? back) (graph-edges graph)))))))

(defanalysis irreducible-regions (unit)
  "The cycles of UNIT that can be entered at more than one node, each a list of nodes.

(length (irreducible-regions (read-unit \"examples/scalars.f90\" 'tangle))) => 1"
  (graph-irreducible-regions (flow-graph unit) 'entry (dominators unit)))

(defanalysis control-dependences (unit)
  "A graph with an edge from each branch of UNIT to the nodes that it decides on; from `entry` to those
that always run.

(define unit (read-unit \"examples/kernels.f90\" 'choose))
(length (successors (control-dependences unit) (statement-id (second (unit-statements unit))))) => 2"
  (let* ((flow (flow-graph unit))
         (backward (graph-reverse (make-graph (graph-nodes flow) (unique (cons '(entry exit) (graph-edges flow)))))))
    (make-graph (without 'exit (graph-nodes flow))
                (append-map (lambda (`(,node ,branches)) (map (lambda (branch) (list branch node)) branches))
                            (table->list (graph-frontiers backward 'exit (immediate-dominators backward 'exit)))))))
