;;; The THREADPRIVATE directive.

(defun declared-per-thread (unit areas)
  "UNIT with a THREADPRIVATE directive for each of AREAS that it declares."
  (if-let (names (filter-map (lambda (area)
                               (and (declaration-place unit area)
                                    `(text ,(match area
                                              (`(common ,name) (str "/" name "/")) (`(,_ ,_ ,name) (str name))))))
                             areas))
      (unit-with unit :declarations (append (unit-ref unit :declarations)
                                            (list (new-directive `(clause threadprivate nil ,@names)))))
      unit))
