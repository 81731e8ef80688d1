;;; The directives by which each block of a pipeline waits for the one before.

(defun wait-for-band (progress seen block band)
  "A loop that spins until the block before BLOCK has posted BAND in the array PROGRESS. SEEN keeps what it read last."
  (new-statement 'while nil `(and (> ,block 0) (< ,seen ,band))
                 (list (new-directive 'atomic 'read)
                       (new-assignment seen `(element ,progress ,(minus block 1)))
                       (new-directive 'flush))))

(defun post-band (progress block band)
  "Statements that tell the other threads, in the array PROGRESS, that BLOCK has finished BAND."
  (list (new-directive 'flush) (new-directive 'atomic 'write) (new-assignment `(element ,progress ,block) band)))

(defun pipeline-directive (sharings private)
  "The directive that deals the blocks of a pipeline out in turn, with SHARINGS and the further variables PRIVATE."
  (with-private (apply new-directive 'parallel 'do
                       (loop-clauses (make-parallel-loop :sharings sharings :schedule '(static 1))))
                private))
