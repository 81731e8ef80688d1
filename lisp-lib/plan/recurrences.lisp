;;; Plans for recurrences in two directions, where each point waits for its neighbours.

(defun wavefront-steps (unit chain)
  "Steps that run several rows of the recurrence at the end of CHAIN together, each a little behind; or nil."
  (match (take (reverse chain) 2)
    (`(,inner ,rows)
     (and (eq? (loop-nature unit inner) 'recurrence) (streams? unit inner)
          (equal? (loop-body rows) (list inner)) (eq? (literal-step inner) 1) (eq? (literal-step rows) 1)
          (long-enough? unit rows) (not (eq? *jam* 1))
          (null? (accumulators unit inner))
          (mentions? (loop-elements unit inner) (loop-index rows))
          (<= (arithmetic-cost unit inner) (* 2 +largest-jammed-cost+))
          `((skew ,(loop-variable rows) ,(if (jam-obstacle unit rows 2) 2 1))
            (unroll-and-jam ,(loop-variable rows) ,(or *jam* +wavefront-rows+)))))
    (_ nil)))

(defun wavefront-plan (unit chain hot)
  "The plan that runs the two innermost loops of CHAIN as a wavefront, on threads if it can; or nil."
  (when-let* ((steps (wavefront-steps unit chain))
              (rows (last (butlast chain))))
    (make-plan :root rows :hot hot :long (take (reverse chain) 2) :only-once? t
               :steps (append (and (may-pipeline? unit rows) (long-enough? unit (last chain) 512)
                                   `((maybe ,@(pipeline-steps rows (* 2 +wavefront-rows+) (or *band-rows* 256)))))
                              steps))))
