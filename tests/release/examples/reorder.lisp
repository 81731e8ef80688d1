;;; telaio parallelize examples/relax.f90 --script examples/reorder.lisp
;;; Thread the loops as they are written, and only then look at their strides.
(set-phases! '(thread interchange vectorize))
