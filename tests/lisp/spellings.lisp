;;; Respells the kernel of each benchmark in each way and in some combinations, and requires the plan that it had. It
;;; writes the combined ones, with a driver, to combined.f90. Arguments, if any, choose among the kernels and spellings.

(load "tests/lisp/spellings/kernels.lisp")
(load "tests/lisp/spellings/ways.lisp")

(define +ways+
  '(flattened with-offsets with-counters zero-based-loops zero-based while-loops while-loops-stepping-first endless-loops
    goto-loops other-accumulators with-temporaries with-hoisted-loads with-functions with-subroutines with-flag
    with-flagged-loops with-index-tests with-data-tests with-late-cycles with-ifs-for-cycles with-sections
    assumed-shapes allocatables in-a-record))

(define +combinations+
  '((other-accumulators with-temporaries with-late-cycles with-flag zero-based with-offsets while-loops)
    (with-sections with-functions goto-loops in-a-record)
    (with-data-tests with-index-tests with-ifs-for-cycles zero-based-loops allocatables with-subroutines endless-loops)
    (with-hoisted-loads with-functions with-counters while-loops-stepping-first in-a-record)))

(defun respelled (kernel ways)
  "KERNEL after WAYS, which are names."
  (fold (lambda (kernel way) ((eval way) kernel)) kernel ways))

(defun plan-of (kernel name)
  "What telaio does with KERNEL, in words that name nothing of it. Its text goes to the file of the module NAME."
  (write-file (str name ".f90") (source-of (module-lines kernel name)))
  (let* ((unit (find-unit (run-phases (fortran_front_end (str name ".f90"))) 'kernel))
         (statements (all-statements (rewrite-statements without-fallback (unit-body unit)))))
    (unique (append-map (match-lambda (`(note ,_ ,text) (plan-steps-in text))
                                      (`(omp ,_ . ,clauses) (intersection '(parallel simd) clauses))
                                      (_ nil))
                        statements))))

(defun without-fallback (statement)
  "STATEMENT in a list, without a branch that a comment calls serial."
  (match statement
    (`(if ,_ ,_ ,_ ,then ((note ,_ ,text) . ,_)) :when (string-prefix? "serial" text) then)
    (_ (list statement))))

(defun plan-steps-in (note)
  "The steps in the comment NOTE, without the name that each starts with. Whether a scalar is new is no part of a plan."
  (and (string-prefix? "rewritten: " note)
       (filter-map (lambda (step)
                     (match (split step " ")
                       (`("elements" . ,_) nil)
                       (`("skewed" . ,_) "skewed")
                       (`(,_ . ,words) (and words (not (member "array" words)) (join words " ")))))
                   (split (substring note 11) ", "))))

(defun chosen? (names) "Whether the arguments leave one of NAMES to be tried, as they do if they name none of ALL."
  (lambda (name) (or (member (str name) *arguments*) (not (intersection (map str names) *arguments*)))))

(define *faults* 0)
(define *checked* 0)

(defun check-spelling! (kernel plan ways name)
  "Say so if KERNEL, respelled in WAYS, loses a part of its PLAN."
  (let ((spelled (respelled kernel ways)))
    (unless (equal? spelled kernel)
      (inc! *checked*)
      (let ((found (plan-of spelled name)))
        (when-let (lost (difference plan found))
          (inc! *faults*)
          (println (format "~a.f90 ~a loses ~s; it has ~s" name ways lost found)))))))

(define +spellings+ (append (map (lambda (way) (list (join (split (str way) "-") "_") (list way))) +ways+)
                            (map-indexed (lambda (k ways) (list (str "combined" (1+ k)) ways)) +combinations+)))

(define +kernels+ (map read-kernel (filter (compose (chosen? (map first +benchmarks+)) first) +benchmarks+)))

(dolist (kernel +kernels+)
  (let ((plan (plan-of kernel (str (kernel-name kernel) "_plain"))))
    (dolist (`(,name ,ways) (filter (compose (chosen? (map first +spellings+)) first) +spellings+))
      (check-spelling! kernel plan ways (str (kernel-name kernel) "_" name)))))

(println (format "~a of ~a spellings keep their plans" (- *checked* *faults*) *checked*))
