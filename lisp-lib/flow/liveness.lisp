;;; Live variables: those whose value may still be read.

(defanalysis visible-after-return (unit)
  "The set of the variables whose values matter when UNIT ends."
  (cond ((unit-nest unit) (nest-live-out (unit-nest unit)))
        ((eq? (unit-kind unit) 'program) empty-set)
        (else (apply set-union empty-set
                     (map (partial overlapping-names unit)
                          (filter (lambda (variable)
                                    (or (outlives-call? unit variable) (finalizer-reads? unit variable)))
                                  (unit-variables unit)))))))

(defanalysis live-variables (unit)
  "Map each node of UNIT's flow graph to the set of the variables live before and after it.

(define unit (read-unit \"examples/kernels.f90\" 'apply))
(set-member? (fact-before (live-variables unit) (statement-id (find-loop unit 'k))) 's) => t"
  (let ((reads (make-table)) (kills (make-table)))
    (dolist (statement (running-statements (unit-body unit)))
      (table-set! reads (statement-id statement) (may-read unit statement))
      (table-set! kills (statement-id statement) (must-overwrite unit statement)))
    (solve-flow (flow-graph unit)
                :direction 'backward
                :boundary (visible-after-return unit)
                :initial empty-set
                :join set-union
                ;; Storing one element leaves the rest of an array live.
                :transfer (lambda (node live)
                            (cond ((integer? node)
                                   (set-union (set-difference live (table-ref kills node))
                                              (table-ref reads node)))
                                  ((eq? node 'stop) empty-set)
                                  (else live))))))

(defun live-before (unit node)
  "The set of the variables that are live before the flow graph's NODE."
  (fact-before (live-variables unit) node))

(defun live-after-loop? (unit loop name)
  "Whether the value that LOOP leaves in the variable NAME may be read."
  (and (not (mere-index? unit name)) (set-member? (live-before unit (loop-exit-node unit loop)) name)))

(defun value-fate (unit nodes name reads?)
  "What may become of the value that the variable NAME has at the flow graph's NODES: `read`, by a statement of which
READS? is true; else `returned`, if it may last until UNIT ends; else nil."
  (let ((graph (flow-graph unit)) (seen (make-table)))
    (let next ((pending nodes))
      (match pending
        (nil (and (table-has? seen 'exit) 'returned))
        (`(,node . ,more) :when (or (eq? node 'stop) (table-has? seen node)) (next more))
        (`(,node . ,more)
         (table-set! seen node t)
         (let ((statement (node-statement unit node)))
           (cond ((and statement (reads? statement)) 'read)
                 ((and statement (set-member? (must-overwrite unit statement) name)) (next more))
                 (else (next (append (successors graph node) more))))))))))

(defanalysis mere-index? (unit name)
  "Whether the text of UNIT shows that only loops over the variable NAME ever read it, which spares solving for
liveness."
  (let ((variable (find-variable unit name)))
    (and variable (plain-scalar? variable) (subset? (variable-attributes variable) '(implicit new))
         (unaliased? unit variable) (not (outlives-call? unit variable))
         (not (has-unread-text? unit))
         (not (when-let (nest (unit-nest unit)) (set-member? (nest-live-out nest) name)))
         (not (set-member? (loose-names unit) name)))))

(defanalysis has-unread-text? (unit)
  "Whether UNIT has a statement that may use a variable without a node for it, or a jump into a loop."
  (or (contains-node? '(directive opaque) (unit-body unit)) (jump-into-loop unit) (unmodelled-feature unit)))

(defanalysis loose-names (unit)
  "The set of the names that UNIT mentions outside the loops over them, its symbols' bounds and selectors included."
  (let ((found (list (symbol-names unit))))
    (let visit ((body (unit-body unit)) (indices nil))
      (dolist (statement body)
        (if (contains-node? '(do) statement)
            (let ((loop? (do-loop? statement)))
              (push! (difference (mentioned-names (if loop? (loop-control statement) (statement-header statement)))
                                 indices)
                     found)
              (dolist (block (statement-blocks statement))
                (visit block (if loop? (cons (loop-index statement) indices) indices))))
            (push! (difference (mentioned-names statement) indices) found))))
    (list->set (flatten-once found))))

(defanalysis symbol-names (unit)
  "The names that the bounds, values and selectors of UNIT's declared symbols mention."
  :scope statement
  (mentioned-names (active-symbols unit)))
