;;; The control-flow graph. Its nodes are `entry`, `exit`, `stop`, the id of each statement, and
;;; (next ID) for the step and test at the end of a counted loop.

(define *flow-edges* nil "The edges found so far.")

(defun add-flow-edge! (from to)
  "Add an edge to the graph being built."
  (push! (list from to) *flow-edges*))

(defanalysis flow-graph (unit)
  "The control-flow graph of UNIT, with a node for each statement.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(length (graph-nodes (flow-graph unit))) => 6"
  (parameterize ((*flow-edges* nil))
    (add-flow-edge! 'entry (link-block! unit (unit-body unit) 'exit nil))
    (let ((nodes (append-map (lambda (statement)
                               (let ((id (statement-id statement)))
                                 (if (do-loop? statement) `(,id (next ,id)) (list id))))
                             (running-statements (unit-body unit))))
          (stops (and (any (lambda (edge) (eq? (second edge) 'stop)) *flow-edges*) '(stop))))
      (when stops (add-flow-edge! 'stop 'exit))
      (make-graph `(entry ,@nodes ,@stops exit) (reverse *flow-edges*)))))

(defun link-block! (unit body next exits)
  "Add the edges of BODY, which runs on to the node NEXT, and return its first node.
EXITS maps the id of each construct around it to the node after that construct."
  (fold (lambda (following statement)
          (link-statement! unit statement following exits)
          (statement-id statement))
        next (reverse body)))

(defun link-statement! (unit statement next exits)
  "Add the edges that leave STATEMENT, and those within it; see `link-block!`."
  (let* ((id (statement-id statement))
         (link (lambda (body to) (link-block! unit body to (cons (list id next) exits)))))
    (case (statement-kind statement)
      ((do) (let ((start (link (loop-body statement) `(next ,id))))
              (dolist (from `(,id (next ,id)))
                (add-flow-edge! from start)
                (add-flow-edge! from next))))
      ((while do-concurrent)
       (add-flow-edge! id (link (loop-body statement) id))
       (when (fourth statement) (add-flow-edge! id next)))
      ((if select select-type select-rank associate block)
       (dolist (to (unique (append (map (lambda (body) (link body next)) (statement-blocks statement))
                                   (and (may-skip-blocks? unit statement) (list next)))))
         (add-flow-edge! id to)))
      (else (when (statement-is? statement 'entry) (add-flow-edge! 'entry id))
            (dolist (to (unique (append (map (partial jump-node exits) (jump-targets unit statement))
                                        (and (falls-through? unit statement) (list next)))))
              (add-flow-edge! id to))))))

(defun may-skip-blocks? (unit statement)
  "Whether the construct STATEMENT may run none of its blocks."
  (or (conditional-statement? unit statement)
      (and (statement-is? statement 'select 'select-type 'select-rank)
           (every third (last statement)))))

(defun jump-node (exits target)
  "The node that the jump TARGET leads to."
  (match target
    (`(to ,label) (statement-id label))
    (`(exit ,construct) (lookup (statement-id construct) exits))
    (`(cycle ,loop) (if (do-loop? loop) `(next ,(statement-id loop)) (statement-id loop)))
    (`(return) 'exit)
    (`(stop) 'stop)))

(defun node-statement (unit node)
  "The statement of the flow graph's NODE, or nil for the nodes that are none.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(node-statement unit 'entry) => nil"
  (and (integer? node) (find-statement unit node)))

(defun body-entry-node (loop)
  "The node at which an iteration of the counted LOOP starts."
  (if (loop-body loop) (statement-id (first (loop-body loop))) `(next ,(statement-id loop))))

(defun loop-exit-node (unit loop)
  "The node that runs when the counted LOOP has finished."
  (let ((start (body-entry-node loop)))
    (find (lambda (node) (not (equal? node start)))
          (successors (flow-graph unit) (statement-id loop)))))
