;;; Showing a unit between phases.

(defun dump-unit-after (name unit)
  "Dump UNIT if that was asked for after the phase NAME."
  (when (member name *dump-after*)
    (dump-unit (str "after " name) unit)))

(defun dump-program-after (name program)
  "Dump each unit of PROGRAM if that was asked for after the phase NAME."
  (when (member name *dump-after*)
    (dolist (index (own-units program))
      (dump-unit-after name (program-current-unit program index)))))

(defun dump-unit (moment unit)
  "Dump UNIT under a heading that names the MOMENT."
  (unless (eq? *dump-as* 'none)
    (program-dump! (unit-program unit) (unit-ref unit :index)
                   (format "~a ~a ~a~%~a" (if (eq? *dump-as* 'fortran) "!" ";") (unit-key unit) moment
                           (dump-text (public-form unit))))))

(defun dump-text (unit)
  "UNIT in the form that `*dump-as*` asks for."
  (match *dump-as*
    ('fortran (fortran-text unit))
    ('lisp (pretty-string unit))
    ('pages (let ((program (unit-program unit)))
              (program-store-unit! unit 'alone)
              (join (map (partial page-dump program) (program-unit-pages program (unit-ref unit :index))) "")))))
