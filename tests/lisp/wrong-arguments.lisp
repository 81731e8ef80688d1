;;; Each public function that takes a unit is given nonsense in each place in turn. An error must be one line, and its
;;; backtrace must name this file alone.

(use-internal public-names documentation)

(define unit (read-unit "examples/kernels.f90" 'wave))
(define +sound+ `((unit ,unit) (units ,(list unit)) (loop j) (address j) (statement ,(find-loop unit 'j)) (name a)))
(define failures 0)

(dolist (name (public-names))
  (when-let* ((`(,usage ,_ ,file ,(? integer?)) (documentation name))
              (library? (and (string-prefix? "(" usage) (not (string-contains? file "wrong-arguments"))))
              (`(,_ ,(or 'unit 'units) . ,_) (read-from-string usage))
              (parameters (take-while (lambda (word) (not (string-prefix? "&" (str word))))
                                      (rest (read-from-string usage)))))
    (dolist (wrong parameters)
      (dolist (nonsense '(1.5 (1.5 x) "?"))
        (try (eval `(,name ,@(map (lambda (parameter)
                                    `',(if (eq? parameter wrong) nonsense (lookup parameter +sound+ 2)))
                                  parameters)))
             (catch fault
               (inc! failures)
               (assert (every (lambda (line)
                                (or (string-contains? line "<eval>") (string-contains? line "wrong-arguments")))
                              (rest (split (error-report fault) "\n")))
                       "~a: ~a" name (error-report fault))))))))

(assert (> failures 400) "only ~a calls fail" failures)
