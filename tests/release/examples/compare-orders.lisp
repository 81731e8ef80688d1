;;; telaio run examples/compare-orders.lisp PROGRAM.f90
;;; Measure some orders of phases. Each version is checked against the original.
(define units (fortran_front_end (first *arguments*)))
(define trial (start-trial units))
(dolist (phases '(() (thread) (interchange thread) (thread interchange) (restructure thread vectorize)))
  (println (measure trial (run-phases units phases)) "  " phases))
