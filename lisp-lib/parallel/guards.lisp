;;; Run-time tests that rule out what analysis could not. A guard is a list of clauses that must all
;;; hold, and a clause is a list of constraints of which one must.

(defparameter *most-guard-clauses* 4 "A loop that needs a longer test stays serial.")
(define +most-guarded-cases+ 60 "No test is looked for against more cases than this.")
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
              (every (lambda (subscript `(bounds ,low ,high)) (and (every integer? (list low subscript high)) (<= low subscript high)))
                     subscripts (variable-shape variable))
              `(element ,name ,@subscripts))))
      (`(term ,(and kind (or 'max 'min)) ,a ,b)
       (when-let* ((free? (intrinsic-available? unit kind)) (x (spell a)) (y (spell b))) `(intrinsic ,kind ,x ,y)))
      (`(term quotient ,a ,divisor) (when-let (x (spell a)) `(/ ,x ,divisor)))
      (_ nil))))

(defun always-readable? (variable)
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
  (every (lambda (term) (null? (cddr term))) (poly-terms poly)))

(defun excluding-clause (unit loop risk)
  "Constraints on what is known before LOOP, each of which rules out the system RISK; t if none is needed."
  (let* ((context (statement-context unit loop))
         (facts (context-facts context))
         (testable (filter linear-constraint?
                           (without-atoms risk (lambda (atom) (not (atom-expression unit context atom))))))
         (usual (append (roomy-system unit loop) (likely-facts unit) facts)))
    (or (not (feasible? testable facts))
        (filter (lambda (constraint) (feasible? (cons constraint usual)))
                (append-map negations (simplify-system testable facts))))))

(defun clause-implied? (clause others facts)
  "Whether CLAUSE holds wherever one of the clauses OTHERS does."
  (any (lambda (other)
         (every (lambda (constraint) (any (partial implies? (cons constraint facts)) clause)) other))
       others))

(defun guard-against (unit loop risks)
  "(CLAUSE...) in a list, under which none of the systems that RISKS goes through holds; nil if there
is no useful test."
  (let* ((facts (context-facts (statement-context unit loop)))
         (guard nil)
         (seen 0)
         (hopeless? (lambda (risk)
                      (let ((clause (and (<= (inc! seen) +most-guarded-cases+) (excluding-clause unit loop risk))))
                        (when (and (pair? clause) (not (clause-implied? clause guard facts)))
                          (set! guard (cons clause (remove (lambda (old) (clause-implied? old (list clause) facts)) guard))))
                        (or (null? clause) (> (length guard) (* 2 *most-guard-clauses*)))))))
    (and (not (risks hopeless?)) (list guard))))

(defun guard-satisfiable? (guard system)
  (if guard
      (any (lambda (constraint) (and (feasible? (cons constraint system)) (guard-satisfiable? (rest guard) (cons constraint system))))
           (first guard))
      t))

(defun guarded-sharing (unit loop variable)
  "(SHARING CLAUSE...): a way to share VARIABLE in LOOP, and the test under which it is right; or nil."
  (any (lambda (sharing)
         (cond ((not (sharing-refusal sharing)) (list sharing))
               ((sharing-risks sharing)
                (when-let (`(,guard) (guard-against unit loop (sharing-risks sharing)))
                  (cons sharing guard)))
               (else nil)))
       (sharing-options unit loop variable)))

(defanalysis guarded-sharings (unit loop)
  "(SHARINGS GUARD): how the variables of LOOP can be shared, and the test that this needs. Nil if no
cheap test makes LOOP parallel."
  (block search
    (and (not (loop-obstacle unit loop))
         (let* ((found (map (lambda (variable) (or (guarded-sharing unit loop variable) (return-from search nil)))
                            (variables-to-share unit loop)))
                (guard (unique (append-map cdr found))))
           (and (<= (length guard) *most-guard-clauses*)
                (or (null? guard)
                    (guard-satisfiable? guard (append (roomy-system unit loop) (likely-facts unit)
                                                      (context-facts (statement-context unit loop)))))
                (list (map first found) guard))))))

(defun guard-conditions (unit loop guard)
  "GUARD as logical expressions that can stand before LOOP."
  (let ((spell (lambda (constraint)
                 (constraint->condition constraint (partial atom-expression unit (statement-context unit loop))))))
    (map (match-lambda
          (`((>= ,a) (>= ,b)) :when (eq? (poly+ a b) -2) (spell `(/= ,(poly+ b 1))))
          (clause (disjunction (map spell clause))))
         (reverse guard))))
