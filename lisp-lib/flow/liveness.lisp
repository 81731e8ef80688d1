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
  (set-member? (live-before unit (loop-exit-node unit loop)) name))
