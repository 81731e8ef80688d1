;;; Trying versions of a program against the original.

(defrecord trial "The original UNITS of a program, the BENCH on which versions of it are built, the outcome
that they must reproduce, and the numbers of THREADS to check them on."
  (units bench expected threads))

(defun uses-openmp? (unit)
  "Whether UNIT already does something else when it is built with OpenMP."
  (or (unit-has? unit 'varies-with-openmp)
      (any (lambda (statement) (or (statement-is? statement 'directive) (conditional-statement? unit statement)))
           (unit-statements unit))))

(defun reads-standard-input? (program)
  "Whether PROGRAM has a READ that may be from standard input."
  (any (lambda (unit)
         (any (match-lambda (`(io ,_ read ,specifiers . ,_)
                             (let ((source
                                    (third (find (lambda (specifier) (eq? (second specifier) 'unit)) specifiers))))
                               (and (not (eq? (type-class (expression-type unit source)) 'character))
                                    (member (constant-value unit source) '(nil 5)))))
                            (_ nil))
              (unit-statements unit)))
       (program-units program)))

(defun new-bench (program &rest options)
  "A bench for PROGRAM, with the OPTIONS of `start-trial`."
  (apply make-bench program (putf options :strict-fp *strict-fp* :threads nil :timeout nil
                                  :tolerance (or (getf options :tolerance) (if *strict-fp* 0 1e-9)))))

(defun start-trial (units &rest options)
  "Build and run the program of UNITS as it was read, and return a trial for `measure`. OPTIONS are :fc,
:fflags, :build, :run, :stdin, :arguments, :data, :outputs, :ignore, :tolerance, :abs-tolerance, :threads
and :timeout, as for `telaio verify`.

(define units (fortran_front_end \"examples/totals.f90\"))
(float? (measure (start-trial units :fflags \"-O1\") (run-phases units))) => t"
  (let* ((bench (apply new-bench (unit-program (first units)) options))
         (build (bench-build bench nil (any uses-openmp? units))))
    (when (build-problem build)
      (error "the original program does not build: ~a" (build-problem build)))
    (let ((outcome (bench-run bench build 1 (or (getf options :timeout) 600))))
      (when-let (flaw (outcome-flaw bench outcome))
        (error "the original program does not run: ~a" flaw))
      (make-trial :units units :bench bench :expected outcome
                  :threads (or (getf options :threads) (sort-by identity (unique (list 1 2 3 (core-count)))))))))

(defun original-build (trial)
  "The build of the program of TRIAL as it was read."
  (bench-build (trial-bench trial) nil (any uses-openmp? (trial-units trial))))

(defun trial-outcome (trial build threads)
  "The outcome of BUILD on THREADS threads. With more threads than cores, each wait is slow, so it is given
much longer."
  (bench-run (trial-bench trial) build threads
             (* (+ 10 (* 20 (outcome-seconds (trial-expected trial)))) (if (> threads (core-count)) 12 1))))

(defun run-once (trial build threads)
  "The seconds that BUILD takes on THREADS threads or, as a string, how it differs from the original."
  (let ((outcome (trial-outcome trial build threads)))
    (or (outcome-difference (trial-bench trial) (trial-expected trial) outcome) (outcome-seconds outcome))))

(defun build-fault (trial build &key (threads (trial-threads trial)) (repeats 1))
  "Nil if BUILD does what the original does on each number of THREADS, REPEATS times; else what is wrong."
  (if (build-problem build)
      (str "it does not build: " (build-problem build))
      (any (lambda (count) (let ((result (run-once trial build count)))
                             (and (string? result) (format "on ~a, ~a" (counted count "thread") result))))
           (flatten-once (make-list repeats threads)))))

(defun measure (trial units &key (threads (core-count)) (repeats 3))
  "The least time of REPEATS runs of the program with UNITS in it, on THREADS threads. If it does not do
what the original of TRIAL does, a string that says how.

(define units (fortran_front_end \"examples/totals.f90\"))
(define broken (rewrite-unit (match-lambda (`(+ ,a ,b) `(- ,a ,b)) (other other)) (first units)))
(string? (measure (start-trial units :fflags \"-O1\") (list broken))) => t"
  (let ((build (bench-build (trial-bench trial) units t)))
    (if (build-problem build)
        (build-fault trial build)
        (let ((results (map (lambda (_) (run-once trial build threads)) (range repeats))))
          (or (find string? results) (apply min results))))))

(defun counted (count noun)
  "COUNT and NOUN, as in 1 thread and 2 threads."
  (format "~a ~a~a" count noun (if (= count 1) "" "s")))

(defun decimal (number places)
  "The NUMBER, which is not negative, with so many PLACES after the point."
  (let* ((scale (expt 10 places)) (scaled (round (* number scale))))
    (str (quotient scaled scale) "." (substring (str (+ scale (mod scaled scale))) 1))))

(defun command-trial (program options)
  "The trial for a command on PROGRAM. The original must do the same twice, or nothing can be compared with it."
  (unless (or (getf options :build)
              (any (lambda (index) (eq? (getf (program-outline program index) :kind) 'program)) (own-units program)))
    (user-error "there is no main program to run; add its file, or give --build and --run"))
  (let* ((trial (blaming-user (apply start-trial (program-units program) options)))
         (outcomes (list (trial-expected trial) (blaming-user (trial-outcome trial (original-build trial) 1)))))
    (when-let (difference (outcome-difference (trial-bench trial) (first outcomes) (second outcomes) t))
      (user-error "the original program differs from one run to the next: ~a~%leave such lines out with --ignore ~a"
                  difference
                  (if-let (pattern (apply outcome-varying-lines (trial-bench trial) outcomes))
                    (str "'" pattern "'")
                    "PATTERN")))
    (list trial (apply min (map outcome-seconds outcomes)))))
