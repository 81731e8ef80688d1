;;; The Fortran that a profiled program is given. It fits either source form, and writes at the end of the run to the
;;; file that TELAIO_MEASUREMENTS names, which src/trial/measurements.rs reads.

(define +at-exit+ "\
      subroutine telaio_at_exit() bind(c)
      use iso_c_binding
      implicit none
      interface
      subroutine telaio_finish() bind(c)
      end subroutine
      integer(c_int) function atexit(f) bind(c)
      import
      type(c_funptr), value :: f
      end function
      end interface
      if (atexit(c_funloc(telaio_finish)) .ne. 0) stop 1
      end subroutine
" "A procedure that has `telaio_finish` called however the program ends.")

(define +open-measurements+ "\
      call get_environment_variable('TELAIO_MEASUREMENTS', text)
      open(newunit=u, file=trim(text))
" "The statements that open the file of measurements as the unit U.")

(define +tick-microseconds+ 499 "The period of the timer. A prime is unlikely to keep step with a loop.")

(define +sampler+ (str +at-exit+ "\
      module telaio_samples
      use iso_c_binding
      implicit none
      integer(c_int), parameter :: deepest = 64, room = 16384
      integer(c_intptr_t), save :: frames(deepest, room)
      integer(c_int), save :: depths(room), taken = 0
      integer(c_long), save :: ticks = 0, stride = 1, period(4)
      interface
      subroutine telaio_at_exit() bind(c)
      end subroutine
      integer(c_int) function backtrace(frames, most) bind(c)
      import
      integer(c_intptr_t) frames(*)
      integer(c_int), value :: most
      end function
      type(c_funptr) function on(n, f) bind(c, name='signal')
      import
      integer(c_int), value :: n
      type(c_funptr), value :: f
      end function
      integer(c_int) function setitimer(which, new, old) bind(c)
      import
      integer(c_int), value :: which
      integer(c_long) new(4)
      type(c_ptr), value :: old
      end function
      end interface
      contains
      subroutine telaio_sample(signal) bind(c)
      integer(c_int), value :: signal
      integer k
      ticks = ticks + 1
      if (mod(ticks, stride) .ne. 0) return
      taken = taken + 1
      depths(taken) = backtrace(frames(:, taken), deepest)
      if (taken .lt. room) return
      taken = room / 2
      stride = 2 * stride
      do k = 1, taken
      frames(:, k) = frames(:, 2 * k)
      depths(k) = depths(2 * k)
      end do
      end subroutine
      subroutine telaio_start() bind(c)
      integer(c_int), parameter :: alarm = 14
      type(c_funptr) old
      call telaio_at_exit()
      depths(1) = backtrace(frames(:, 1), deepest)
      old = on(alarm, c_funloc(telaio_sample))
      period = [0, " +tick-microseconds+ ", 0, " +tick-microseconds+ "]
      if (setitimer(0_c_int, period, c_null_ptr) .ne. 0) stop 1
      end subroutine
      subroutine telaio_finish() bind(c)
      character(4096) text
      integer u, maps, k, status
      period = 0
      if (setitimer(0_c_int, period, c_null_ptr) .ne. 0) return
" +open-measurements+ "\
      open(newunit=maps, file='/proc/self/maps', action='read')
      do
      read(maps, '(a)', iostat=status) text
      if (status .ne. 0) exit
      write(u, '(2a)') 'map ', trim(text)
      end do
      write(u, '(a,i0)') 'counts ', ticks
      do k = 1, taken
      write(u, '(a,99(1x,z0))') 'stack', frames(3:depths(k), k)
      end do
      close(u)
      end subroutine
      end module
") "A timer that notes the return addresses on the stack 2,000 times a second. When its room is full, it drops every
other sample and goes on at half the rate. The first two frames are its own. The first backtrace loads a library, which
a signal handler must not.")

(defun counter-text (sites)
  "The procedure that counts the runs and iterations of so many SITES."
  (let ((counts (format "\
      implicit none
      integer(8) counts
      common /telaio_counts/ counts(4, 0:~a)
" sites)))
    (str +at-exit+ "\
      subroutine telaio_start() bind(c)
      interface
      subroutine telaio_at_exit() bind(c)
      end subroutine
      end interface
      call telaio_at_exit()
      end subroutine
      subroutine telaio_count(site, runs, trips) bind(c)
" counts "\
      integer(8), value :: site, runs, trips
      if (runs .ne. 0) counts(4, site) = 0
      counts(1, site) = counts(1, site) + runs
      counts(2, site) = counts(2, site) + max(0_8, trips)
      counts(4, site) = counts(4, site) + max(0_8, trips)
      counts(3, site) = max(counts(3, site), counts(4, site))
      end subroutine
      subroutine telaio_finish() bind(c)
" counts "\
      character(4096) text
      integer u
" +open-measurements+ "\
      write(u, '(\"counts \",i0,1x,i0,1x,i0)') counts(1:3, :)
      close(u)
      end subroutine
")))

(defun with-interface (unit . lines)
  "UNIT with an interface block for the subroutine that LINES declare."
  (unit-with unit :declarations (append (unit-ref unit :declarations)
                                        (map (partial new-statement 'declaration 'interface)
                                             `("interface" ,@lines "end subroutine" "end interface")))))

(defun with-probe-started (unit)
  "UNIT, which calls `telaio_start` first if it is a main program."
  (if (eq? (unit-kind unit) 'program)
      (with-interface (unit-with unit :body (cons (new-statement 'call 'telaio_start) (unit-body unit)))
                      "subroutine telaio_start() bind(c)")
      unit))

(defrecord site "The loop or array STATEMENT of UNIT, which has NUMBER among all of its program."
  (number unit statement))

(defun program-sites (units)
  "The sites of UNITS."
  (map-indexed (lambda (number `(,unit ,statement)) (make-site :number number :unit unit :statement statement))
               (append-map (lambda (unit)
                             (let ((arrays (list->set (map statement-id (array-statements (viewed unit))))))
                               (map (partial list unit)
                                    (filter (lambda (statement)
                                              (or (any-loop? statement) (set-member? arrays (statement-id statement))))
                                            (unit-statements unit)))))
                           units)))

(defun site-place (site)
  "(UNIT-INDEX ID) for SITE."
  (list (unit-ref (site-unit site) :index) (statement-id (site-statement site))))

(defun probed-run (bench units probe limit)
  "The outcome of a run on one thread, for at most LIMIT seconds, of the program of BENCH with UNITS and the Fortran
PROBE in it."
  (let ((build (bench-build bench (map with-probe-started units) (any uses-openmp? units) probe)))
    (when (build-problem build)
      (user-error "the program does not build: ~a" (build-problem build)))
    (let ((outcome (bench-run bench build 1 limit)))
      (when-let (flaw (outcome-flaw bench outcome))
        (user-error "the program does not run: ~a" flaw))
      outcome)))
