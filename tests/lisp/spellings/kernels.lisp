;;; The kernels of the benchmarks as data that can be respelled, and as Fortran again.

(defrecord item "A variable of TYPE. SHAPE has (LOWER UPPER) for each dimension. The caller has it if it is GIVEN."
  (name type shape given))

(defrecord kernel "The statements BODY over ITEMS. HELPERS are kernels that it calls, with a RESULT if they are
functions. STYLE says how the given items are declared. SIZES, SETUP and SHARED are as in `+benchmarks+`."
  (name items body helpers result (style 'explicit) sizes setup shared))

(define +benchmarks+
  '((adi "plain/adi.f90" adi :sizes (nx 21 ny 19 nstep 3))
    (factor "plain/cholsolve.f90" factor :sizes (n 23) :setup "call dominate(a, n)")
    (solve "plain/cholsolve.f90" solve :sizes (n 23 nrhs 18) :setup "call dominate(a, n)")
    (covar "plain/covar.f90" covariance :sizes (nch 21 nobs 18))
    (csrcg "plain/csrcg.f" conjgr :sizes (n 19 nit 3) :last (* 3 (var n)) :setup "call band(n, irow, icol)")
    (heat2d "plain/heat2d.f" march :sizes (nx 19 ny 22 nstep 5 ld 21) :last (var ny))
    (matmul "plain/matmul.f" prodct :sizes (m 19 n 18 l 21 lda 20 ldb 23 ldc 22) :last (+ (var n) (var l)))
    (nbody "plain/nbody.f90" forces :sizes (n 21))
    (oscillator "plain/oscillator.f90" integrate :sizes (n 5 nstep 9) :setup "dt = 1d-3")
    (quadrature "plain/quadrature.f90" tabulate :sizes (nt 19 nd 3 npanel 17) :shared ("centre =" "end function"))
    (sor "plain/sor.f" relax :sizes (nx 21 ny 27 nsweep 5 ld 23) :last (var ny))
    (blur "untuned/blur.f90" blur :nest 3 :sizes (nx 27 ny 26) :fixed (r 4))
    (elimination "untuned/elimination.f" gauss :nest 2 :sizes (n 23) :setup "call dominate(a, n)")
    (kmeans "untuned/kmeans.f90" kmeans :nest 2 :sizes (n 37) :fixed (d 24 k 40))
    (spectrum "untuned/spectrum.f90" spectrum :nest 2 :sizes (n 19 m 18))
    (wave3d "untuned/wave3d.f90" wave3d :nest 2 :sizes (n 9 steps 5)))
  "(NAME FILE UNIT KEY...) for each kernel: all of UNIT, or its outermost loop number :nest. A test runs it with :sizes
after the statement :setup. :last is an assumed size, :fixed has the constants that stay so, and :shared the first and
last line of what it needs of its module.")

(define +integer+ '(integer 4))
(define +real+ '(real 8))

(defun pairs (properties) "The property list PROPERTIES as (KEY VALUE) entries."
  (and properties (cons (take properties 2) (pairs (cddr properties)))))

(defun read-kernel (`(,name ,file ,unit-name . ,keys))
  "The kernel for this entry of `+benchmarks+`."
  (let* ((path (str "benches/programs/" file))
         (unit (read-unit path unit-name))
         (fixed (partial substitute (map (lambda (`(,name ,value)) `((var ,name) ,value)) (pairs (getf keys :fixed)))))
         (body (fixed (if-let (k (getf keys :nest))
                          (list (find-loop unit (list k)))
                          (remove (lambda (statement) (eq? (statement-kind statement) 'return)) (unit-body unit)))))
         (item (lambda (name)
                 (let ((entry (find-symbol unit name)))
                   (make-item :name name :type (symbol-ref entry :type)
                              :shape (fixed (declared-shape unit entry (getf keys :last)))
                              :given (if (getf keys :nest)
                                         (or (symbol-ref entry :shape) (eq? (symbol-ref entry :class) 'constant))
                                         (equal? (symbol-ref entry :storage) '(dummy)))))))
         (named (filter (lambda (name) (member (symbol-ref (find-symbol unit name) :class) '(variable constant)))
                        (mentioned-names body))))
    (make-kernel :name name :body body :sizes (pairs (getf keys :sizes)) :setup (getf keys :setup)
                 :items (map item (union named (mentioned-names (map (compose item-shape item) named))))
                 :shared (when-let (`(,from ,to) (getf keys :shared))
                           (let ((lines (drop-while (lambda (line) (not (string-contains? line from)))
                                                    (split (read-file path) "\n"))))
                             (take lines (1+ (position (lambda (line) (string-contains? line to)) lines))))))))

(defun declared-shape (unit entry last)
  "The shape of the symbol ENTRY of UNIT as it is declared or allocated, with LAST for an assumed size."
  (if-let (allocated (assoc (second entry) (map rest (append-map (lambda (node) (drop node 4))
                                                                 (collect-nodes '(allocation) (unit-body unit))))))
      (map (partial list 1) (rest allocated))
      (map (match-lambda (`(bounds ,lower (text ,_)) (list lower last))
                         (`(bounds . ,ends) ends))
           (symbol-ref entry :shape))))

(defun find-item (kernel name) "The item NAME of KERNEL, or nil."
  (find (lambda (item) (eq? (item-name item) name)) (kernel-items kernel)))

(defun given-items (kernel) "The items that the caller of KERNEL has, integers first."
  (sort-by (lambda (item) (if (item-shape item) 1 0)) (filter item-given (kernel-items kernel))))

(defun type-text (type) "TYPE as it is declared." (format "~a(~a)" (first type) (second type)))

(defun listed (texts) "TEXTS in parentheses, or nothing." (if texts (str "(" (join texts ", ") ")") ""))

(defun bounds-text (shape) "SHAPE as it is declared."
  (listed (map (lambda (`(,lower ,upper))
                 (str (if (eq? lower 1) "" (str (fortran-text lower) ":")) (fortran-text upper)))
               shape)))

(defun item-declaration (style item)
  "The declaration of ITEM where those that are given have STYLE."
  (let ((shape (item-shape item)) (type (type-text (item-type item))) (name (item-name item)))
    (case (if (and shape (item-given item)) style 'explicit)
      ((explicit) (str type " :: " name (bounds-text shape)))
      ((assumed-shape)
       (str type " :: " name (listed (map (lambda (`(,lower ,_)) (str (fortran-text lower) ":")) shape))))
      (else (str type ", allocatable :: " name (listed (map (constantly ":") shape)))))))

(defun in-record (kernel tree)
  "TREE with the given items of KERNEL as components of g, if it has that style."
  (if (eq? (kernel-style kernel) 'record)
      (rewrite (match-lambda (`(,(or 'var 'element) ,name . ,subscripts)
                              :when (member name (map item-name (given-items kernel)))
                              `(component (var g) ,(symbol-append "state%" name) ,@subscripts))
                             (other other))
               tree)
      tree))

(defun procedure-lines (kernel)
  "The lines of the procedure KERNEL."
  (let* ((record? (eq? (kernel-style kernel) 'record))
         (kind (if (kernel-result kernel) "function" "subroutine"))
         (locals (map (lambda (item) (item-with item :shape (in-record kernel (item-shape item))))
                      (remove item-given (kernel-items kernel)))))
    `(,(str kind " " (kernel-name kernel) (listed (if record? '(g) (map item-name (given-items kernel))))
            (if (kernel-result kernel) (str " result(" (kernel-result kernel) ")") ""))
      ,@(if record? '("type(state) :: g") (map (partial item-declaration (kernel-style kernel)) (given-items kernel)))
      ,@(map (partial item-declaration 'explicit) locals)
      ,@(append-map (lambda (statement) (split (fortran-text statement) "\n")) (in-record kernel (kernel-body kernel)))
      ,(str "end " kind))))

(defun module-lines (kernel name)
  "The lines of the module NAME, which holds KERNEL as `kernel`."
  (let ((shared (or (kernel-shared kernel) '("contains"))))
    `(,(str "module " name) "implicit none"
      ,@(and (eq? (kernel-style kernel) 'record)
             `("type state" ,@(map (partial item-declaration 'record) (given-items kernel)) "end type"))
      ,@shared
      ,@(append-map procedure-lines (cons (kernel-with kernel :name 'kernel) (kernel-helpers kernel)))
      "end module")))

(defun driver-lines (kernel name)
  "The lines of a subroutine that runs KERNEL, which is in the module NAME, and prints what it leaves."
  (let* ((given (given-items kernel))
         (reals (filter (lambda (item) (equal? (item-type item) +real+)) given))
         (arrays (filter item-shape given))
         (record? (eq? (kernel-style kernel) 'record))
         (each (lambda (template items)
                 (map (lambda (item) (join (split template "@") (str (item-name item)))) items))))
    `(,(str "subroutine run_" name) ,(str "use " name ", only: kernel" (if record? ", state" "")) "implicit none"
      ,@(map (partial item-declaration 'allocatable) given)
      ,@(and record? '("type(state) :: g")) "real(8) :: checksum"
      ,@(map (lambda (`(,name ,value)) (format "~a = ~a" name value))
             (filter (lambda (`(,name ,_)) (find-item kernel name)) (kernel-sizes kernel)))
      ,@(map (lambda (item) (str "allocate(" (item-name item) (bounds-text (item-shape item)) ")")) arrays)
      ,@(each "@ = .true." (filter (lambda (item) (eq? (first (item-type item)) 'logical)) given))
      ,@(each "@ = 0" (difference arrays reals))
      ,@(map (lambda (item)
               (let ((name (item-name item)) (seed (string-length (str (item-name item)))))
                 (if (item-shape item)
                     (format "call fill(~a, size(~a), ~a)" name name seed)
                     (format "~a = 0.~ad0" name (1+ (if (eq? name 'xhi) 8 seed))))))
             reals)
      ,@(and (kernel-setup kernel) (list (kernel-setup kernel)))
      ,@(if record?
            `(,@(each "g%@ = @" given) "call kernel(g)" ,@(each "@ = g%@" reals))
            (list (str "call kernel" (listed (map item-name given)))))
      "checksum = 0"
      ,@(each "call digest(checksum, [@], size([@]))" (sort-by item-name reals))
      ,(str "print '(a, es24.15)', '" (kernel-name kernel) "', checksum")
      "end subroutine")))

(defun source-of (lines)
  "LINES as a file in free form, with the long ones continued."
  (labels ((continued (line) (if (> (string-length line) 120)
                                 (cons (str (substring line 0 110) "&") (continued (str "&" (substring line 110))))
                                 (list line))))
    (str (join (append-map continued lines) "\n") "\n")))
