;;; Print how many directives the phases write into a program, and then what the executor collects from it, in
;;; Fortran's words. The changed program must behave the same in parallel mode.

(define units (fortran_front_end (first *arguments*)))
(define changed (parameterize ((*min-work* 0)) (run-phases units)))

(assert (same-behaviour? units changed))
(println (length (collect-nodes '(omp) (map unit-body changed))))
(dolist (values (getf (execute units) :printed))
  (println (join (map (lambda (value) (lookup value '((true "T") (false "F")) value)) values) " ")))
