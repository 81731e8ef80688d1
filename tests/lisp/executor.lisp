;;; The executor agrees with gfortran on random programs, in order and in parallel mode. The check is
;;; made by gfortran's side: a program that prints what the executor collected must print the same.

(use-internal parsed-directive posts? statement-is?)

(load "tests/lisp/programs.lisp")

(set! *min-work* 0)
(in-batches 10 (lambda (size)
                 (let* ((units (load-text (program-text size '(0 1 4))))
                        (printed (getf (execute units) :printed))
                        (main (first units))
                        (replay (append-map (lambda (`(,number ,n ,check))
                                              (fortran-statements main (format "print '(2i4, es26.17)', ~a, ~a, ~a_8"
                                                                               number n check)))
                                            printed))
                        (result (measure (start-trial units :fflags "-O0" :tolerance 1e-14)
                                         (list (unit-with main :body replay)) :repeats 1)))
                   (assert (number? result) "~a" result)
                   (assert (same-behaviour? units
                                            (map (lambda (unit) (if (unit-ref unit :host) unit (transformed unit)))
                                                 units)
                                            :seed (below 99))))))

(define smooth (pipeline (read-unit "examples/kernels.f90" 'smooth) 'step 2 3))
(defun outcome (unit)
  "What the pipelined UNIT gives, or its error."
  (try (execute unit :arguments `(20 9 ,(map (lambda (k) (mod (* k k) 7)) (range 20)) ,(range 20)) :seed 5)
       (catch fault (error-message fault))))
(defun lacking (unit unwanted?)
  "UNIT without the statements for which UNWANTED? is true."
  (unit-with unit :body (rewrite-statements (lambda (statement) (and (not (unwanted? statement)) (list statement)))
                                            (unit-body unit))))

(assert (equal? (outcome smooth) (outcome (read-unit "examples/kernels.f90" 'smooth))))
(define crowded (rewrite-unit (match-lambda (`(+ (var wave_bands) 2) '(var wave_bands)) (other other)) smooth))
(assert (string-contains? (outcome crowded) "race on"))

(define spinning (first (load-text "subroutine wave(n, m, a, b)
  integer :: n, m, a(n), b(n), i, done(20), seen
  done = 0
  done(1) = 1
  !$omp parallel do schedule(static, 1) private(seen)
  do i = 2, n
    seen = 0
    do while (seen == 0)
      !$omp atomic read
      seen = done(i - 1)
    end do
    a(i) = a(i - 1) + b(i)
    !$omp atomic write
    done(i) = 1
  end do
end")))
(assert (equal? (last (third (getf (outcome spinning) :arguments))) 190))
(assert (string-contains? (outcome (lacking spinning (lambda (statement)
                                                       (matches? statement `(assign ,_ (element done (var i)) ,_)))))
                          "deadlock"))
(assert (string-contains? (outcome (lacking spinning (compose posts? (partial parsed-directive spinning)))) "race on"))
(assert (string-contains? (outcome (lacking spinning (lambda (statement) (statement-is? statement 'while)))) "race on"))

(define doacross (first (load-text "subroutine wave(n, m, a, b)
  integer :: n, m, a(n), b(n), i
  !$omp parallel do ordered(1)
  do i = 2, n
    !$omp ordered depend(sink: i - 1)
    a(i) = a(i - 1) + b(i)
    !$omp ordered depend(source)
  end do
end")))
(assert (equal? (last (third (getf (outcome doacross) :arguments))) 190))
(assert (string-contains? (outcome (lacking doacross (compose posts? (partial parsed-directive doacross)))) "deadlock"))
(assert (string-contains? (outcome (lacking doacross (lambda (statement) (member 'sink (directive-words statement)))))
                          "race on"))
(assert (string-contains? (try (execute (read-unit "examples/kernels.f90" 'shift) :arguments '(5 (1 2) (0 0)))
                               (catch fault (error-message fault)))
                          "kernels.f90:40: a is used past the end"))
(assert (string-contains? (try (execute (fortran_front_end "examples/totals.f90") :steps 50)
                               (catch fault (error-message fault)))
                          "budget"))
(println *count* " programs")
