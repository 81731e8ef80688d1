;;; The data-flow solver. An analysis states its equations; only this iterates.

(defrecord solution "The facts that hold BEFORE and AFTER each node, as tables." (before after))

(defun solve-flow (graph &key (direction 'forward) boundary initial join transfer)
  "Solve a monotone data-flow problem on GRAPH, which has the nodes `entry` and `exit`.
BOUNDARY holds where the flow starts and INITIAL is the identity of JOIN. (TRANSFER NODE FACT) is
the fact on the far side of NODE.

(define lengths (solve-flow (make-graph '(entry a exit) '((entry a) (a exit))) :boundary 0 :initial 0 :join max
                            :transfer (lambda (node count) (1+ count))))
(fact-before lengths 'exit) => 2"
  (let* ((forward? (eq? direction 'forward))
         (combine join)
         (flow (if forward? graph (graph-reverse graph)))
         (start (if forward? 'entry 'exit))
         (order (visiting-order flow start))
         (incoming (make-table))
         (outgoing (make-table))
         (stale (list->table (map (lambda (node) (list node t)) order))))
    (while (any identity (table-values stale))
      (dolist (node order)
        (when (table-ref stale node)
          (table-set! stale node nil)
          (let* ((fact (fold (lambda (fact source) (combine fact (table-ref outgoing source initial)))
                             (if (eq? node start) boundary initial)
                             (predecessors flow node)))
                 (result (transfer node fact)))
            (table-set! incoming node fact)
            (unless (equal? result (table-ref outgoing node initial))
              (dolist (next (successors flow node)) (table-set! stale next t)))
            (table-set! outgoing node result)))))
    (if forward?
        (make-solution :before incoming :after outgoing)
        (make-solution :before outgoing :after incoming))))

(defun visiting-order (graph start)
  "GRAPH's nodes in reverse postorder from START, then those that it does not reach."
  (let* ((reached (reverse-postorder graph start))
         (seen (list->set reached)))
    (append reached (remove (partial set-member? seen) (graph-nodes graph)))))

(defun fact-before (solution node)
  "What SOLUTION says before NODE.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(set->list (fact-before (live-variables unit) 'exit)) => (a b n)"
  (table-ref (solution-before solution) node))

(defun fact-after (solution node)
  "What SOLUTION says after NODE.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(set-size (fact-after (live-variables unit) 'entry)) => 3"
  (table-ref (solution-after solution) node))
