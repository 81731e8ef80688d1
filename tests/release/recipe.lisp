;;; Written by telaio tune: a recipe for examples/relax.f90
;;; Replay it with: telaio parallelize PATH... --script THIS-FILE

(configure '(:strict-fp t))
(configure '(:min-work 1000))
(set-phases! '(threadprivate raise-loops concurrent inline inductions interchange restructure thread vectorize keep-scratch save-arrays join-regions))
(tune-nest 'relax 1 '(sweep i j i j) :restructuring nil :schedule 'dynamic :strip 128 :lanes 'i :order '(j i))
(measured-time 'relax 1 0.3121)
