;;; What parallel mode makes of exits, locks, collapsed loops and the parts of records.

(defun outcome (declarations directive body &optional (seed 1))
  "What a program prints and how it stops, or the executor's error, when BODY is a loop over i under DIRECTIVE."
  (write-file "loop.f90" (format "integer :: a(9), i, j, k~%~a~%a = [(k, k = 1, 9)]; k = 0~%!$omp parallel do ~a
do i = 1, 9~%~a~%end do~%print *, k, sum(a)~%10 continue~%end~%" declarations directive body))
  (try (format "~s" (execute (fortran_front_end "loop.f90") :seed seed)) (catch fault (error-message fault))))

(define +critical+ "!$omp critical~%k = k + i~%!$omp end critical")
(define +record+ "type t~%real, allocatable :: w(:)~%integer :: n~%end type~%type(t) :: r, s(9)")

(dolist (`(,declarations ,directive ,body ,expected)
         `(("" "" "if (a(i) == 5) error stop 3" ":stop (error-stop 3)")
           ("" "" "if (a(i) == 5) stop" "(:printed nil")
           ("" "" "if (a(i) == 5) goto 10" "(:printed nil")
           ("" "" "if (a(i) == 9) exit~%a(i) = 0" "((0 9))")
           ("" "" "if (a(i) == 5) exit~%a(i) = 0"
            "iteration 5 leaves the parallel loop on line 6, but a is written on line 7")
           ("" "" "do j = 1, 9~%if (j > i) exit~%a(i) = j~%end do" "((0 45))")
           ("" "" ,+critical+ "((45 45))")
           ("" "" ,(str +critical+ "~%a(i) = k") "race on k")
           ("" "" "!$omp atomic~%k = k + i" "((45 45))")
           ("" "" "!$omp atomic~%k = k + i~%a(i) = k" "race on k")
           ("" "" "do j = 1, 2~%a(i) = j~%end do" "((0 18))")
           ("" "collapse(2)" "do j = 1, 2~%a(i) = j~%end do" "race on a")
           (,+record+ "" "s(i)%w = [1, 2]~%a(i) = size(s(i)%w)" "((0 18))")
           (,+record+ "" "if (.not. allocated(r%w)) allocate(r%w(2))" "r%w")
           (,+record+ "" "r%n = i" "race on r%n")
           (,+record+ "private(r)" "r%n = i~%a(i) = 2*r%n" "((0 90))")
           ("character(9) :: c" "" "c(i:i) = 'x'" "((0 45))")
           ("character(10) :: c" "" "c(i:i+1) = 'x'" "race on c")))
  (dolist (seed '(1 2 3))
    (let ((got (outcome (format declarations) directive (format body) seed)))
      (assert (string-contains? got expected) "~a gives ~a" body got))))
