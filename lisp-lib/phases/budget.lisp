;;; A backstop for units that would take too long. It counts steps and not seconds, so the output is the same on every
;;; machine and for every number of jobs.

(defparameter *phase-steps* 4000000 "The steps that a phase of the library may take on the smallest unit.")
(defparameter *statement-steps* 20000 "The further steps that it may take for each statement.")

(define +unbudgeted-phases+ '(heap-temporaries save-arrays) "The phases without which the output may not run.")

(define +planning-phases+ '(raise-loops fusion arrays components restructure) "The phases that look into helpers.")

(defun budgeted-result (unit name)
  "What the phase NAME makes of UNIT within its budget. Past that, `thread` tries again without run-time tests, and
then the unit stays as it is."
  (let* ((phase (partial call-phase (unit-program unit) name))
         (run (lambda () (if (member name +planning-phases+) (call-with-helpers-names unit phase) (phase unit))))
         (within (lambda ()
                   (call-with-step-budget (+ *phase-steps* (* *statement-steps* (length (unit-statements unit))))
                                          run (constantly nil))))
         (warn! (lambda (outcome)
                  (program-warn! (unit-program unit) (unit-ref unit :index) (unit-ref unit :line)
                                 (format "~a is too intricate for the phase ~a, ~a; smaller procedures would help"
                                         (unit-name unit) name outcome)))))
    (cond ((or (not (member name +library-phases+)) (member name +unbudgeted-phases+)) (run))
          ((within))
          ((when-let (result (and (eq? name 'thread) (parameterize ((*guarding* nil)) (within))))
             (warn! "which looks for no run-time tests in it")
             result))
          (else (warn! "which leaves it as it is") unit))))
