;;; telaio run examples/execute.lisp
;;; Try a rewrite with no compiler, then see why another loop must stay serial.
(define wave (read-unit "examples/kernels.f90" 'wave))
(println (same-behaviour? wave (tile wave 'j '(2 2)) :arguments `(4 ,(range 16))))
(println (try (execute (force-parallel wave 'j) :arguments `(4 ,(range 16)) :seed 1)
              (catch fault (error-message fault))))
