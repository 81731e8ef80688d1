;;; A report speaks of the user's variables, also where a pass has put others in their place.

(defun stand-in-names (unit)
  "(NEW OLD), as strings, for each variable that a pass has added to UNIT in place of one of the user's."
  (filter-map (lambda (entry) (when-let (old (symbol-ref entry :stands-for)) (list (str (second entry)) (str old))))
              (added-symbols unit)))

(defun in-user-names (names value)
  "VALUE, a part of a report, with the `stand-in-names` NAMES replaced in its texts and symbols."
  (cond ((null? names) value)
        ((string? value) (apply str (map (lambda (piece) (lookup piece names piece)) (text-pieces value))))
        ((pair? value) (map (partial in-user-names names) value))
        ((and (symbol? value) (assoc (str value) names)) (string->symbol (lookup (str value) names)))
        (else value)))
