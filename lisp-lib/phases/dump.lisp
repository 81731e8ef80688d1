;;; Showing a unit between phases.

(defparameter *dump-after* nil "The phases after which each unit is dumped; `parse` stands for the input.")

(defparameter *dump-as* 'fortran "How a unit is dumped: as `fortran`, `lisp` or `pages`, or `none` for not at all.")

(defun dump-unit-after (name unit)
  (when (member name *dump-after*)
    (dump-unit (str "after " name) unit)))

(defun dump-program-after (name program)
  (when (member name *dump-after*)
    (dolist (index (own-units program))
      (dump-unit-after name (program-current-unit program index)))))

(defun dump-unit (moment unit)
  (unless (eq? *dump-as* 'none)
    (program-dump! (unit-program unit) (unit-ref unit :index)
                   (format "~a ~a ~a~%~a" (if (eq? *dump-as* 'fortran) "!" ";") (unit-key unit) moment
                           (dump-text unit)))))

(defun dump-text (unit)
  (match *dump-as*
    ('fortran (fortran-text unit))
    ('lisp (pretty-string unit))
    ('pages (let ((program (unit-program unit)))
              (program-store-unit! unit 'alone)
              (join (map (partial page-dump program) (program-unit-pages program (unit-ref unit :index))) "")))))
