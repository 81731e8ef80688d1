;;; Respells the kernel of each benchmark in each way, and in combinations, and requires the plan that it had. It writes
;;; spelled.f90, which runs each plain kernel and then what telaio made of its combinations.
;;; The argument `quick` takes a share in which each way and each kernel occurs; names choose kernels and spellings.

(load "tests/lisp/spellings/kernels.lisp")
(load "tests/lisp/spellings/ways.lisp")
(load "tests/lisp/spellings/subscripts.lisp")

(define +ways+
  '((flattened solve) (with-offsets sor) (with-counters heat2d) (zero-based-loops nbody) (zero-based adi)
    (while-loops heat2d) (while-loops-stepping-first heat2d) (endless-loops heat2d) (goto-loops heat2d)
    (other-accumulators nbody) (with-temporaries heat2d) (with-hoisted-loads nbody) (with-functions heat2d)
    (with-subroutines quadrature) (with-flag heat2d) (with-flagged-loops spectrum) (with-index-tests heat2d)
    (with-data-tests quadrature) (with-late-cycles nbody) (with-ifs-for-cycles nbody) (with-sections heat2d)
    (assumed-shapes heat2d) (allocatables heat2d) (in-a-record sor))
  "Each way to respell, with the kernel that the quick share tries it on.")

(define +combinations+
  '(((other-accumulators with-temporaries with-late-cycles with-flag zero-based with-offsets while-loops)
     heat2d nbody csrcg oscillator)
    ((with-sections with-functions goto-loops in-a-record) factor covar spectrum wave3d)
    ((with-data-tests with-index-tests with-ifs-for-cycles zero-based-loops allocatables with-subroutines endless-loops)
     solve sor quadrature elimination)
    ((with-hoisted-loads with-functions with-counters while-loops-stepping-first in-a-record) matmul adi blur kmeans))
  "Ways that are applied in turn, with the kernels that the quick share tries them on.")

(define +spellings+
  (append (map (lambda (`(,way . ,quick)) (list (join (split (str way) "-") "_") (list way) quick)) +ways+)
          (map-indexed (lambda (k `(,ways . ,quick)) (list (str "combined" (1+ k)) ways quick)) +combinations+))
  "(NAME WAYS QUICK) for each.")

(defun chosen (entries)
  "Those of ENTRIES that the arguments name, or all if they name none."
  (or (filter (lambda (entry) (member (str (first entry)) *arguments*)) entries) entries))

(defun rewritten-units (kernel name)
  "What telaio makes of KERNEL, whose text goes to the file of the module NAME."
  (write-file (str name ".f90") (source-of (module-lines kernel name)))
  (run-phases (fortran_front_end (str name ".f90"))))

(defun as-if-large (body)
  "BODY as it runs where the test of each rewritten nest passes, and no IF clause keeps threads off."
  (match body
    (nil nil)
    (`(,(and note `(note ,_ ,text)) (if ,_ ,_ ,_ ,then ,(? identity)) . ,later) :when (string-prefix? "rewritten" text)
     (cons note (as-if-large (append then later))))
    (`((omp ,id . ,clauses) . ,later)
     (cons `(omp ,id ,@(remove (lambda (clause) (matches? clause `(clause if . ,_))) clauses)) (as-if-large later)))
    (`(,statement . ,later) (cons ((internal map-blocks) as-if-large statement) (as-if-large later)))))

(defun plan-of (units)
  "The directives of UNITS and the steps that their comments name, without names and sizes."
  (unique (append-map (match-lambda (`(note ,_ ,text) (steps-in text))
                                    (`(omp ,_ . ,clauses) (intersection '(parallel simd) clauses))
                                    (_ nil))
                      (append-map (compose all-statements as-if-large unit-body) units))))

(defun steps-in (note)
  "The kinds of step that the comment NOTE names. Details that a spelling may make needless are left out."
  (filter (lambda (kind) (and (string-prefix? "rewritten" note) (string-contains? note kind)))
          '("strips" "innermost" "packed" "jammed" "skewed" "pipelined" "split" "blocks" "fused" "unrolled")))

(define *checked* 0)
(define *faults* 0)

(defun check-plan! (name ways plan found)
  "Say so if the spelling NAME, in WAYS, has FOUND less than PLAN. A compiler vectorizes a helper's loop unasked."
  (inc! *checked*)
  (when-let (lost (difference plan (append found (and (member 'with-subroutines ways) '(simd)))))
    (inc! *faults*)
    (println (format "~a.f90 loses ~s; it has ~s" name lost found))))

(defun checked-spellings (kernel)
  "Check the chosen spellings of KERNEL. Return (NAME KERNEL TEXT) for it and for those that combine ways."
  (let* ((plain (str (kernel-name kernel) "_plain")) (plan (plan-of (rewritten-units kernel plain))))
    (cons (list plain kernel (source-of (module-lines kernel plain)))
          (filter-map (lambda (`(,spelling ,ways ,quick))
                        (when-let* ((wanted? (or (member (kernel-name kernel) quick)
                                                 (not (member "quick" *arguments*))))
                                    (spelled (fold (lambda (kernel way) ((eval way) kernel)) kernel ways))
                                    (name (and (not (equal? spelled kernel)) (str (kernel-name kernel) "_" spelling)))
                                    (units (rewritten-units spelled name)))
                          (check-plan! name ways plan (plan-of units))
                          (and (rest ways) (list name spelled (export-fortran (map with-tests-passed units))))))
                      (chosen +spellings+)))))

(defun with-tests-passed (unit)
  "UNIT `as-if-large`."
  (unit-with unit :body (as-if-large (unit-body unit))))

(let ((runs (append-map (compose checked-spellings read-kernel) (chosen +benchmarks+))))
  (write-file "spelled.f90"
              (str (join (map third runs) "")
                   (source-of `(,@(append-map (lambda (`(,name ,kernel ,_)) (driver-lines kernel name)) runs)
                                ,@(map (lambda (`(,name . ,_)) (str "call run_" name)) runs) "end"))
                   (read-file "tests/lisp/spellings/data.f90")))
  (println (format "~a of ~a spellings keep their plans" (- *checked* *faults*) *checked*)))
