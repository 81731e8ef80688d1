;;; Where the time goes: the original is run with a mark before and after each outermost loop.

(define +profiler+ "\
      subroutine telaio_mark(nest)
      use iso_c_binding
      implicit none
      interface
      subroutine telaio_report() bind(c)
      end subroutine
      integer(c_int) function atexit(f) bind(c)
      import
      type(c_funptr), value :: f
      end function
      end interface
      integer nest, current
      integer(8) now, since, ticks
      common /telaio_time/ since, ticks(0:9999), current
      call system_clock(now)
      if (since .eq. 0) then
      if (atexit(c_funloc(telaio_report)) .ne. 0) stop 1
      else
      ticks(current) = ticks(current) + now - since
      end if
      since = now
      current = nest
      end subroutine
      subroutine telaio_report() bind(c)
      implicit none
      integer k, u, current
      integer(8) rate, since, ticks
      common /telaio_time/ since, ticks(0:9999), current
      call telaio_mark(0)
      call system_clock(count_rate=rate)
      open(newunit=u, file='telaio.profile')
      write(u, '(f20.6)') (dble(ticks(k))/rate, k = 1, 9999)
      close(u)
      end subroutine
" "Fortran, in either form, that adds up the time from each mark to the next and writes it out at the end.")

(defrecord hot-nest "The outermost loop number PATH of UNIT, which is LOOP, and the SECONDS that it takes."
  (unit path loop seconds))

(defun timeable-nests (unit)
  "The nests of UNIT that a call can be put before and after."
  (and (not (unit-has? unit 'pure)) (not (unit-has? unit 'varies-with-openmp))
       (filter identity
               (map-indexed (lambda (k loop)
                              (and (editable? unit loop) (work-test unit loop (min +restructure-work+ (work-threshold)))
                                   (make-hot-nest :unit unit :path (1+ k) :loop loop)))
                            (and (not (flow-obstacle unit)) (outer-loops (unit-body unit)))))))

(defun marked-unit (unit nests)
  "UNIT with marks around its loops among NESTS, which are numbered from 1."
  (let ((mark (lambda (number) (new-statement 'call 'telaio_mark number))))
    (edit-unit unit (lambda () (filter identity
                                       (map-indexed (lambda (k nest)
                                                      (and (eq? (hot-nest-unit nest) unit)
                                                           (list (hot-nest-loop nest)
                                                                 (list (mark (1+ k)) (hot-nest-loop nest) (mark 0)))))
                                                    nests))))))

(defun timed-nests (trial)
  "The nests of the program of TRIAL with their times, longest first. If the marked program cannot be
built or run, the times are nil and the order is that of their estimated work."
  (let* ((nests (take (append-map timeable-nests (trial-units trial)) 9999))
         (build (bench-build (trial-bench trial)
                             (map (lambda (unit) (marked-unit unit nests)) (trial-units trial)) nil +profiler+))
         (text (and nests (not (build-problem build))
                    (outcome-profile (bench-run (trial-bench trial) build 1
                                                (+ 5 (* 5 (outcome-seconds (trial-expected trial)))))))))
    (if text
        (sort-by (compose - hot-nest-seconds)
                 (map (lambda (nest line) (hot-nest-with nest :seconds (or (string->number (string-trim line)) 0.0)))
                      nests
                      (split text "\n")))
        (sort-by (lambda (nest) (- (usual-work (statement-work (hot-nest-unit nest) (hot-nest-loop nest))))) nests))))

(defun hot-nests (nests)
  "Those of the timed NESTS that are worth tuning."
  (let ((total (sum (filter-map hot-nest-seconds nests))))
    (take (filter (lambda (nest) (or (null? (hot-nest-seconds nest)) (>= (hot-nest-seconds nest) (* 0.04 total))))
                  nests) 6)))
