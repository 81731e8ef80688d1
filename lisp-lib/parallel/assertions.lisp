;;; Assertions that are provably false are errors.

(defun check-assertions! (unit)
  "Report each assertion of UNIT that cannot be true."
  (when (and (has-assertions? unit) (not (flow-obstacle unit)))
    (dolist (assertion (filter (lambda (statement) (statement-is? statement 'assertion))
                               (append (unit-ref unit :declarations) (unit-statements unit))))
      (when-let (why (any (partial contradiction unit assertion) (drop assertion 3)))
        (program-error! (unit-program unit) (unit-ref unit :index) (statement-line unit assertion)
                        (format "!$telaio ~a is false: ~a" (third assertion) why))))))

(defun loop-under (unit assertion)
  "The loop that ASSERTION stands above, or nil."
  (find (lambda (loop) (member assertion (remarks-above unit loop))) (unit-loops unit)))

(defun contradiction (unit assertion argument)
  "Why ASSERTION cannot hold of its ARGUMENT, or nil."
  (let ((variable (match argument (`(var ,name) (find-variable unit name)) (_ nil)))
        (loop (loop-under unit assertion)))
    (case (third assertion)
      ((assume) (false-assumption unit assertion argument))
      ((pure) (visible-side-effect unit (second argument)))
      (else (cond ((not variable) (format "~a is not a variable" (fortran-text argument)))
                  ((eq? (third assertion) 'permutation)
                   (and (not (and (variable-shape variable) (eq? (type-class (variable-type variable)) 'integer)))
                        (format "~a is not an integer array" (variable-label variable))))
                  ((and loop (not (few-trips? unit loop)) (not (early-exit unit loop)))
                   (certain-dependence unit loop variable (eq? (third assertion) 'private)))
                  (else nil))))))

(defun false-assumption (unit assertion condition)
  "Why the CONDITION of ASSERTION cannot hold, or nil."
  (let ((context (or (and (find-statement unit (statement-id assertion)) (statement-context unit assertion))
                     (entry-context unit))))
    (cond ((not (eq? (type-class (expression-type unit condition)) 'logical))
           (format "~a is not a condition" (fortran-text condition)))
          ((and (feasible? (context-facts context))
                (not (feasible? (condition-system (condition-of unit context condition) t) (context-facts context))))
           (format "~a never holds here" (fortran-text condition)))
          (else nil))))

(defun visible-side-effect (unit name)
  "A side effect that every call of the procedure NAME has, or nil."
  (any (lambda (index)
         (when-let (touch (find (lambda (touch) (and (touch-sure touch) (not (touch-dummy touch))))
                                (summary-touches (procedure-summary (unit-program unit) index))))
           (format "every call of ~a changes ~a" name (variable-label (touch-variable touch)))))
       (procedure-definitions unit name)))

(defun certain-dependence (unit loop variable only-flow?)
  "A description of two accesses to VARIABLE that every iteration of LOOP makes, and that meet in
neighbouring ones. With ONLY-FLOW?, a value must pass between them."
  (let* ((span (loop-span unit loop))
         (certain? (lambda (access) (and (member (access-statement access) (loop-body loop))
                                         (not (reference-call (access-reference access)))
                                         (scalar-expression? unit (access-designator access)))))
         (writes (filter certain? (filter write-access? (variable-accesses unit loop variable))))
         (others (filter certain? (if only-flow?
                                      (map first (exposed-reads unit loop variable))
                                      (variable-accesses unit loop variable)))))
    (and (integer? (span-step span)) (not (contains-node? '(goto cycle) loop))
         (any (lambda (write)
                (any (lambda (other)
                       (and (any (partial meet-at-distance? span write other)
                                 (if only-flow? '(1 2 3 4) '(1 -1 2 -2 3 -3 4 -4)))
                            (not (and only-flow? (any (lambda (earlier) (access-precedes? unit earlier other))
                                                      (filter write-access? (variable-accesses unit loop variable)))))
                            (format "~a on line ~a and ~a on line ~a are the same element in different iterations"
                                    (access-text write) (statement-line unit (access-statement write))
                                    (access-text other) (statement-line unit (access-statement other)))))
                     others))
              writes))))

(defun meet-at-distance? (span a b distance)
  "Whether the access A is to the element of the access B, DISTANCE iterations of SPAN later."
  (let ((moved `((,(span-atom span) ,(poly+ (poly-atom (span-atom span)) distance)))))
    (and (equal? (region-path (access-region a)) (region-path (access-region b)))
         (every (lambda (`(,_ ,x) `(,_ ,y))
                  (and (same-in-every-iteration? span (make-region :system `((= ,y))))
                       (not (varies? +fleeting+ y))
                       (equal? x (poly-substitute y moved))))
                (region-points (access-region a)) (region-points (access-region b))))))
