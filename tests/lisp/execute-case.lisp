;;; Print the numbers that the executor collects from a program, or why it refuses; then, for each line
;;; given, what parallel mode says when that loop is forced parallel over shared data.

(define units (fortran_front_end (first *arguments*)))

(defun attempted (units . options)
  "The numbers that UNITS print, or the message of an error."
  (try (str "printed "
            (join (filter number? (flatten-once (getf (apply execute units :steps 3000000 options) :printed))) " "))
       (catch fault (str "refused " (error-message fault)))))

(println (attempted units))
(dolist (line (map string->number (rest *arguments*)))
  (println (attempted (map (lambda (unit) (if (any (lambda (loop) (= (statement-line unit loop) line))
                                                   (unit-loops unit))
                                              (force-parallel unit line) unit))
                           units)
                      :seed 1)))
