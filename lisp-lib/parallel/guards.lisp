;;; Run-time tests that rule out what analysis could not. A guard is a list of clauses that must all
;;; hold, and a clause is a list of constraints of which one must.

(defparameter *most-guard-clauses* 4 "A loop that needs a longer test stays serial.")
(define +guarded-cases+ 24 "A test is looked for against about this many cases, and more for each statement.")
(define +roomy-trips+ 8 "A test that passes only when some loop is shorter than this is useless.")

(defun atom-expression (unit context atom)
  "An expression that is safe to evaluate in CONTEXT and has the value ATOM, or nil."
  (let ((spell (partial value-expression unit context))
        (named (lambda (name)
                 (when-let (variable (and name (find-variable unit name)))
                   (and (equal? (variable-value context variable) (poly-atom atom))
                        (always-readable? variable)
                        (scalar-integer? unit `(var ,name))
                        `(var ,name))))))
    (match atom
      (`(entry ,name) (named name))
      (`(unknown ,_ ,_ ,name) (named name))
      (`(term load ,version (part ,name . ,subscripts))
       (when-let (variable (find-variable unit name))
         (and (equal? version (variable-value context variable)) (always-readable? variable)
              (every (lambda (subscript `(bounds ,low ,high))
                       (and (every integer? (list low subscript high)) (<= low subscript high)))
                     subscripts (variable-shape variable))
              `(element ,name ,@subscripts))))
      (`(term ,(and kind (or 'max 'min)) ,a ,b)
       (when-let* ((free? (intrinsic-available? unit kind)) (x (spell a)) (y (spell b))) `(intrinsic ,kind ,x ,y)))
      (`(term quotient ,a ,divisor) (when-let (x (spell a)) `(/ ,x ,divisor)))
      (_ nil))))

(defun always-readable? (variable)
  "Whether VARIABLE exists, and can be read with no effect, wherever it is in scope."
  (not (intersection '(optional pointer allocatable volatile) (variable-attributes variable))))

(defun value-expression (unit context value)
  "An expression for the polynomial VALUE in CONTEXT, or nil."
  (let ((spell (partial atom-expression unit context)))
    (and (every spell (poly-atoms value)) (poly->expression value spell))))

(defanalysis roomy-system (unit loop)
  "That LOOP and the loops in it have a fair number of iterations, as far as that can be said before it."
  (let ((depth (loop-depth unit loop)))
    (filter-map (lambda (inner)
                  (when-let* ((span (loop-span unit inner))
                              (trips (and (integer? (span-step span))
                                          (poly* (sign (span-step span)) (poly- (span-last span) (span-first span))))))
                    (and (not (integer? trips)) (not (varies? depth trips)) (at-least trips +roomy-trips+))))
                (nest-loops loop))))

(defun linear-constraint? (`(,_ ,poly))
  "Whether this constraint has no product of atoms."
  (every (lambda (term) (null? (cddr term))) (poly-terms poly)))

(defun excluding-clause (unit loop risk guard)
  "Constraints on what is known before LOOP, each of which rules out the system RISK and can hold along
with GUARD; t if none is needed."
  (let* ((context (statement-context unit loop))
         (facts (context-facts context))
         (testable (filter linear-constraint?
                           (without-atoms risk (lambda (atom) (not (atom-expression unit context atom))))))
         (usual (append (flatten-once (remove rest guard)) (roomy-system unit loop) (likely-facts unit) facts)))
    (or (not (feasible? testable facts))
        (likely-constraints (filter (lambda (constraint) (feasible? (cons constraint usual)))
                                    (append-map negations (simplify-system testable facts)))))))

(defun likely-constraints (clause)
  "CLAUSE without the constraints that ask one value to be past an array's size, if it has others."
  (or (remove (lambda (`(,_ ,poly))
                (and (null? (rest (poly-atoms poly))) (< (poly-constant poly) (- +roomy-trips+))))
              clause)
      clause))

(defun clause-implied? (clause others facts)
  "Whether CLAUSE holds wherever one of the clauses OTHERS does."
  (any (lambda (other)
         (every (lambda (constraint) (any (partial implies? (cons constraint facts)) clause)) other))
       others))

(defun with-clause (guard clause facts)
  "GUARD with CLAUSE, and without what that makes needless."
  (if (clause-implied? clause guard facts)
      guard
      (cons clause (remove (lambda (old) (clause-implied? old (list clause) facts)) guard))))

(defun guard-against (unit loop risks guard)
  "GUARD in a list, with the clauses under which none of the systems that RISKS goes through holds; nil
if there is no useful test. The search is given up sooner in a short loop, and in one with calls."
  (let* ((facts (context-facts (statement-context unit loop)))
         (budget (if (contains-node? '(call) loop) 8 (+ +guarded-cases+ (* 3 (length (statements-inside loop))))))
         (excluded? (lambda (risk) (and guard (not (guard-satisfiable? guard risk)))))
         (hopeless? (lambda (risk)
                      (let ((clause (or (excluded? risk) (excluding-clause unit loop risk guard))))
                        (when (pair? clause) (set! guard (with-clause guard clause facts)))
                        (when (> (length guard) *most-guard-clauses*) (set! guard (shortened-guard guard facts)))
                        (or (null? clause) (negative? (inc! budget (if (eq? clause t) -1 -4)))
                            (> (length guard) *most-guard-clauses*))))))
    (and (not (risks hopeless?)) (list guard))))

(defun shortened-guard (guard facts)
  "A guard of single constraints that implies GUARD. Those that relate several values are taken first."
  (if guard
      (let* ((open (lambda (constraint)
                     (remove (lambda (clause) (clause-implied? clause `((,constraint)) facts)) guard)))
             (best (min-by (lambda (constraint)
                             (list (- (length (system-atoms (list constraint)))) (length (open constraint))))
                           (unique (flatten-once guard)))))
        (with-clause (shortened-guard (open best) (cons best facts)) (list best) facts))
      nil))

(defun guard-satisfiable? (guard system)
  "Whether GUARD can hold together with SYSTEM."
  (let* ((`(,choices ,single) (partition rest guard))
         (known (append (flatten-once single) system)))
    (and (feasible? known)
         (or (null? choices)
             (any (lambda (constraint) (guard-satisfiable? (rest choices) (cons constraint known))) (first choices))))))

(defun guarded-sharing (unit loop variable guard)
  "(SHARING CLAUSE...): a way to share VARIABLE in LOOP, and GUARD with the test that this needs; or nil."
  (any (lambda (sharing)
         (cond ((not (sharing-refusal sharing)) (cons sharing guard))
               ((sharing-risks sharing)
                (when-let (`(,extended) (guard-against unit loop (sharing-risks sharing) guard))
                  (cons sharing extended)))
               (else nil)))
       (sharing-options unit loop variable)))

(defanalysis guarded-sharings (unit loop)
  "(SHARINGS GUARD): how the variables of LOOP can be shared, and the test that this needs. Nil if no
cheap test makes LOOP parallel."
  (block search
    (and (not (loop-obstacle unit loop))
         (let* ((guard nil)
                (sharings (map (lambda (variable)
                                 (let ((found (or (guarded-sharing unit loop variable guard) (return-from search nil))))
                                   (set! guard (rest found))
                                   (first found)))
                               (variables-to-share unit loop)))
                (facts (and guard (context-facts (statement-context unit loop)))))
           (and (or (null? guard)
                    (guard-satisfiable? guard (append (roomy-system unit loop) (likely-facts unit) facts)))
                (list sharings guard))))))

(defun guard-conditions (unit loop guard)
  "GUARD as logical expressions that can stand before LOOP."
  (let ((spell (lambda (constraint)
                 (constraint->condition constraint (partial atom-expression unit (statement-context unit loop))))))
    (map (match-lambda
          (`((>= ,a) (>= ,b)) :when (eq? (poly+ a b) -2) (spell `(/= ,(poly+ b 1))))
          (clause (disjunction (map spell clause))))
         (reverse guard))))
