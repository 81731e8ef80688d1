;;; The directives of a pipeline. It advances in waves, each a parallel loop over the pieces that are ready. So threads
;;; wait only in the OpenMP library, which gives up a core that another thread needs.

(defun wave-directive (sharings private &optional schedule)
  "The directive for one wave of a pipeline, with SHARINGS, the further variables PRIVATE and a SCHEDULE."
  (with-private (apply new-directive 'parallel 'do
                       (loop-clauses (make-parallel-loop :sharings sharings :schedule schedule)))
                private))
