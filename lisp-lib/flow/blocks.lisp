;;; Basic blocks, components and the call graph.

(defun block-leader? (graph node)
  "Whether NODE of GRAPH starts a basic block."
  (match (predecessors graph node)
    (`(,only) (or (not (equal? (successors graph only) (list node)))
                  (member node '(exit stop)) (eq? only 'entry) (equal? only node)))
    (_ t)))

(defun graph-blocks (graph)
  "The nodes of GRAPH in maximal chains that are entered only at the top and left only at the bottom."
  (let* ((seen (make-table))
         (chain (lambda (leader)
                  (let next ((node leader) (found nil))
                    (table-set! seen node t)
                    (match (successors graph node)
                      (`(,only) :when (not (or (table-has? seen only) (block-leader? graph only)))
                       (next only (cons node found)))
                      (_ (reverse (cons node found)))))))
         (led (map chain (filter (partial block-leader? graph) (graph-nodes graph)))))
    ;; A cycle that nothing leads into has no leader.
    (append led (filter-map (lambda (node) (and (not (table-has? seen node)) (chain node))) (graph-nodes graph)))))

(defanalysis basic-blocks (unit)
  "The basic blocks of UNIT, each a list of nodes of its flow graph.

(map length (basic-blocks (read-unit \"examples/kernels.f90\" 'shift))) => (1 1 3 1)"
  (graph-blocks (flow-graph unit)))

(defanalysis block-graph (unit)
  "The flow graph of UNIT with a node for each basic block, which is named by its first node.

(length (graph-edges (block-graph (read-unit \"examples/kernels.f90\" 'shift)))) => 5"
  (make-graph (map first (basic-blocks unit))
              (append-map (lambda (nodes)
                            (map (partial list (first nodes)) (successors (flow-graph unit) (last nodes))))
                          (basic-blocks unit))))

(defun flood-in-order (neighbours order)
  "Groups of nodes: from each node of ORDER that is in none yet, all the others that NEIGHBOURS leads to."
  (let ((seen (make-table)))
    (filter-map (lambda (start)
                  (let next ((pending (list start)) (group nil))
                    (match pending
                      (nil (reverse group))
                      (`(,node . ,more) :when (table-has? seen node) (next more group))
                      (`(,node . ,more) (table-set! seen node t)
                       (next (append (neighbours node) more) (cons node group))))))
                order)))

(defun connected-components (graph)
  "The nodes of GRAPH in groups that edges join, in either direction.

(connected-components (make-graph '(a b c) '((c a)))) => ((a c) (b))"
  (flood-in-order (lambda (node) (append (successors graph node) (predecessors graph node))) (graph-nodes graph)))

(defun strong-components (graph)
  "The nodes of GRAPH in groups that all lead to each other, in topological order (Kosaraju).

(strong-components (make-graph '(a b c) '((a b) (b a) (c a)))) => ((c) (a b))"
  (let* ((root (gensym))
         (rooted (make-graph (cons root (graph-nodes graph))
                             (append (map (partial list root) (graph-nodes graph)) (graph-edges graph)))))
    (flood-in-order (partial predecessors graph) (rest (reverse-postorder rooted root)))))

(defun call-graph (unit)
  "The call graph of the program of UNIT. Its nodes are global names, those that nothing defines too.

(successors (call-graph (read-unit \"examples/scalars.f90\" 'clear)) 'clear_twice) => (clear)"
  (let* ((program (unit-program unit))
         (outlines (filter (lambda (outline) (member (getf outline :kind) '(program subroutine function)))
                           (map (partial program-outline program) (range (program-size program)))))
         (edges (append-map (lambda (outline)
                              (map (partial list (getf outline :key))
                                   (append (map (lambda (index) (getf (program-outline program index) :key))
                                                (getf outline :callees))
                                           (getf outline :unresolved))))
                            outlines)))
    (make-graph (unique (append (map (lambda (outline) (getf outline :key)) outlines) (map second edges)))
                (unique edges))))
