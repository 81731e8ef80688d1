;;; Random programs print the same after random transformations, with bounds checked; bit for bit in
;;; every other batch, which runs under --strict-fp.

(use-internal bench-build build-fault trial-bench)

(load "tests/lisp/programs.lisp")

(set! *min-work* 0)
(set! *check-trees* t)
(in-batches 25 (lambda (size)
                 (set! *strict-fp* (not *strict-fp*))
                 (set! *strip* (pick 4 8 16))
                 (let* ((units (load-text (program-text size '(0 1 2 7 37))))
                        (trial (start-trial units :fflags "-O0 -fcheck=bounds -ffp-contract=off"))
                        (changed (map (lambda (unit) (if (unit-ref unit :host) unit (transformed unit))) units))
                        (fault (build-fault trial (bench-build (trial-bench trial) changed t) :threads '(1 3))))
                   (when fault
                     (export-fortran changed "changed.f90")
                     (error "~a~%~s" fault
                            (map (lambda (unit) (list (unit-name unit) (unit-ref unit :history))) changed))))))
(assert (> (table-count applied) 12))
(println *count* " programs; " (table->list applied))
