;;; The executor's entry points.

(defun execute (units &key name arguments seed (steps 20000000))
  "Run a program, or a procedure on ARGUMENTS, within a budget of STEPS. UNITS is the unit to run, or a
list of versions of units, of which the one called NAME, or else the main program, is run. An argument is
a number, a string, `true`, `false` or a list of them. With a SEED, annotated loops run in parallel. The result has
the values of each PRINT under :printed, the :arguments as they end, and a function's :value. If there are any, it also
has the :errors written to standard error, and the (VERB CODE) of a :stop.

(getf (execute (fortran_front_end \"examples/totals.f90\")) :printed) => ((78 936))
(getf (execute (read-unit \"examples/kernels.f90\" 'shift) :arguments '(2 (1 2) (0 0))) :arguments)
  => (2 (1.0 4.0) (0.0 1.0))"
  (let* ((given (if (unit? units) (list units) units))
         (units (if (any (lambda (unit) (unit-ref unit :companions)) given) (reread given) given))
         (unit (cond (name (find-unit units name))
                     ((null? (rest given)) (find-unit units (unit-key (first given))))
                     ((find (lambda (unit) (eq? (unit-kind unit) 'program)) units))
                     (else (error "execute: there is no main program; give the :name of a procedure")))))
    (unless (= (length arguments) (length (unit-ref unit :dummies)))
      (error "execute: ~a takes the arguments (~a)" (unit-name unit) (join (unit-ref unit :dummies) " ")))
    (parameterize ((*executed-units* (list->table (map (lambda (unit) (list (unit-key unit) unit)) units)))
                   (*definitions* (delay (definitions-table units))) (*run-types* (make-table))
                   (*lowered* (make-table)) (*statics* (make-table)) (*data-stack* nil) (*printed* nil)
                   (*complaints* nil) (*masked* nil) (*cached-units* 200)
                   (*steps-left* steps) (*seed* (and seed (abs seed))) (*iteration* nil)
                   (*running-place* (list unit (new-statement 'continue))))
      (try (with-fresh-caches (run-from unit arguments))
           (catch fault (let ((`(,unit ,statement) *running-place*))
                          (error "~a:~a: ~a" (statement-file unit statement)
                                 (statement-line unit statement) (error-message fault))))))))

(defun run-from (unit arguments)
  "Run UNIT on the Lisp ARGUMENTS, and return what `execute` does."
  (let ((program (unit-program unit)))
    (dolist (index (range (program-size program)))
      (initialize-statics! (executed-unit program index))))
  (let* ((views (map (lambda (dummy argument) (argument-view (find-symbol unit dummy) argument))
                     (unit-ref unit :dummies) arguments))
         (`(,value ,stop) (block stopped
                            (parameterize ((*stop* (lambda (stop) (return-from stopped (list nil stop)))))
                              (list (call-procedure (make-callable :unit unit) views) nil)))))
    `(:printed ,(reverse *printed*) :arguments ,(map (compose plain-value loaded) views) :value ,(plain-value value)
      ,@(and *complaints* `(:errors ,(reverse *complaints*)))
      ,@(and stop (not (and (equal? stop '(stop)) (eq? (unit-kind unit) 'program))) `(:stop ,stop)))))

(defun argument-view (dummy argument)
  "A variable that holds the Lisp ARGUMENT for the symbol DUMMY. A complex number is given as two reals."
  (let* ((type (symbol-ref dummy :type))
         (array? (symbol-ref dummy :shape))
         (scalar (match-lambda (`(,re ,im) :when (eq? (type-class type) 'complex) `(complex ,re ,im)) (other other))))
    (unless (and (member (type-class type) '(integer real complex logical character)) (not (deferred-symbol? dummy)))
      (uncovered "giving ~a its value from Lisp; run a program that calls this procedure" (second dummy)))
    (holding (second dummy) (and (type-bytes type) type)
             (if (and (list? argument) (or array? (not (eq? (type-class type) 'complex))))
                 (as-vector (map scalar argument))
                 (scalar argument)))))

(defun close-values? (a b tolerance)
  "Whether the trees A and B are equal, but for reals that differ by the relative TOLERANCE."
  (cond ((and (float? a) (float? b)) (<= (abs (- a b)) (* tolerance (max (abs a) (abs b)))))
        ((and (pair? a) (pair? b))
         (and (= (length a) (length b)) (every (lambda (x y) (close-values? x y tolerance)) a b)))
        (else (equal? a b))))

(defun same-behaviour? (before after &key name arguments (seed 1) (tolerance 1e-9))
  "Whether the versions BEFORE and AFTER print and return the same, as `execute` runs them. AFTER runs in
parallel mode, so a race in it is an error.

(define unit (read-unit \"examples/kernels.f90\" 'wave))
(same-behaviour? unit (interchange unit 'j) :arguments '(3 (1 2 3 4 5 6 7 8 9))) => t"
  (let ((visible (lambda (outcome) (if (getf outcome :stop) (putf outcome :arguments nil) outcome))))
    (close-values? (visible (execute before :name name :arguments arguments))
                   (visible (execute after :name name :arguments arguments :seed seed)) tolerance)))
