;;; What a user's pass needs in order to write directives of its own: how a loop shares its variables, and the
;;; sections that it reads and writes.

(defun loop-data-sharing (unit address)
  "(NAME KIND) for each variable that the parallel loop of UNIT at ADDRESS uses, or an error that says what keeps it
serial. A phase can write a directive of its own from them. KIND is `shared`, `private`, `firstprivate`, `lastprivate`
(which is first too), `threadprivate` or `index`, or `live-index` if the index is read after the loop. A reduction is
(NAME reduction OPERATOR). It is (NAME merged OPERATOR) if a REDUCTION clause would not do, as for a maximum that is
kept with its position.

(loop-data-sharing (read-unit \"examples/kernels.f90\" 'apply) 'i)
  => ((i index) (s private) (k private) (y shared) (n shared) (a shared) (x shared))"
  (let* ((unit (viewed unit))
         (loop (find-loop unit address))
         (sharings (checked-sharings unit loop 'loop-data-sharing))
         (copied (map (compose variable-name sharing-variable) (filter own-copy? sharings)))
         (index (display-name (loop-index loop))))
    (unique (append `((,index ,(if (live-index? unit loop) 'live-index 'index)))
                    (map (partial public-sharing unit loop) sharings)
                    (filter-map (lambda (`(,variable . ,_))
                                  (and (not (eq? (variable-name variable) (loop-index loop)))
                                       (not (member (variable-name (whole-variable variable)) copied))
                                       (not (member (variable-name variable) copied))
                                       (list (variable-label variable)
                                             (if (per-thread? unit variable) 'threadprivate 'shared))))
                                (outer-uses unit loop))))))

(defun public-sharing (unit loop sharing)
  "SHARING, which is for LOOP, as `loop-data-sharing` gives it."
  `(,(variable-label (sharing-variable sharing))
    ,(if (merged-by-hand? unit loop sharing) 'merged (sharing-kind sharing))
    ,@(and (sharing-operator sharing) (list (sharing-operator sharing)))))

(defun outer-uses (unit loop)
  "(VARIABLE USE...) for each variable that LOOP or its bounds use, and that exists outside it."
  (let ((uses (append (map (partial list loop) (statement-references unit loop))
                      (flatten-once (table-values (uses-within unit loop))))))
    (filter-map (lambda (`(,_ . ,own))
                  (let ((variable (use-variable (first own))))
                    (and (or (variable-foreign variable) (named-outside? unit loop (variable-name variable)))
                         (cons variable own))))
                (group-by (compose variable-name use-variable) uses))))

(defun named-outside? (unit loop name)
  "Whether NAME, which LOOP uses, is not that of a construct or an array constructor in it."
  (and (name-visible? unit loop name)
       (or (not (equal? (symbol-ref (find-symbol unit name) :storage) '(construct)))
           (mentions? (map statement-header (statement-ancestors unit loop)) name))))

(defun loop-sections (unit address)
  "(NAME MODE SECTION) for each variable that the loop of UNIT at ADDRESS may `read`, and each that it may `write`,
as MODE says, in callees too. SECTION is an expression that can stand before the loop. It holds every element that may
be touched, and none outside the array's bounds. An end that is not known is left out, as in a(2:). SECTION is nil
for data that only a callee has a name for. A directive that moves data, such as MAP, can be written from them.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(map (lambda (`(,_ ,mode ,section)) (list mode (fortran-text section))) (loop-sections unit 'i))
  => ((read \"n\") (read \"i\") (write \"i\") (read \"a(1:n)\") (write \"a(2:n)\") (write \"b(2:n)\"))"
  (let* ((unit (viewed unit)) (loop (find-loop unit address)))
    (append-map (lambda (`(,variable . ,uses))
                  (let ((`(,writes ,reads) (partition write-use? uses)))
                    (filter-map (lambda (mode own)
                                  (and own (list (variable-label variable) mode (used-section unit loop variable own))))
                                '(read write) (list reads writes))))
                (outer-uses unit loop))))

(defun used-section (unit loop variable uses)
  "The section of VARIABLE that holds all that its USES in LOOP touch, or nil if UNIT has no name for it."
  (let* ((name (variable-name variable))
         (context (statement-context unit loop))
         (systems (delay (map (compose with-definitions access-system)
                              (distinct-accesses (append-map (partial apply reference-accesses unit) uses))))))
    (cond ((variable-foreign variable) nil)
          ((or (null? (variable-shape variable)) (variable-has? variable 'assumed-rank))
           (spelled-out unit `(var ,name)))
          (else (spelled-out unit
                             `(element ,name ,@(map-indexed (partial used-range unit loop variable (force systems))
                                                            (array-bounds unit context variable))))))))

(defun used-range (unit loop variable systems k bounds)
  "The range of the dimension K, from 0, of VARIABLE that holds the SYSTEMS of its accesses in LOOP, within BOUNDS."
  (let* ((dim `(dim 0 ,k))
         (spell (partial outside-expression unit loop variable))
         (shadows (map (lambda (system)
                         (without-atoms system (lambda (atom) (not (or (equal? atom dim) (spell (poly-atom atom)))))))
                       (filter feasible? systems))))
    `(range ,@(map (lambda (side bound)
                     (let* ((ends (map (partial filter-map (partial dimension-end dim side)) shadows))
                            (end (and ends (every identity ends) (range-end unit loop variable k side ends bound))))
                       (and end (not (naming-obstacle unit loop end unit)) end)))
                   '(1 -1) bounds)
            nil)))

(defun range-end (unit loop variable k side ends bound)
  "The low end, if SIDE is 1, or else the high end of the dimension K of VARIABLE, whose own BOUND there is a value or
nil. ENDS has, for each access in LOOP, the values that it does not pass."
  (let* ((spell (partial outside-expression unit loop variable))
         (`(,inward ,outward) (if (= side 1) (list maximum-of minimum-of) (list minimum-of maximum-of)))
         (facts (context-facts (statement-context unit loop)))
         (within? (lambda (end) (and bound (implies? facts `(>= ,(poly* side (poly- end bound)))))))
         (hull (apply outward (map (lambda (own) (apply inward (map spell own))) (unique ends)))))
    (if (or (every (partial any within?) ends)
            (and (= side -1) (assumed-size? variable) (= (1+ k) (variable-rank variable))))
        hull
        (inward hull (or (and bound (spell bound)) (end-inquiry variable side k))))))

(defun end-inquiry (variable side k)
  "The LBOUND, if SIDE is 1, or else the UBOUND of the dimension K, from 0, of VARIABLE."
  `(intrinsic ,(if (= side 1) 'lbound 'ubound) (var ,(variable-name variable)) ,(1+ k)))

(defun outside-expression (unit loop variable value)
  "An expression for VALUE that can stand before LOOP, or nil. It may ask for the bounds of VARIABLE, and of the arrays
that the bounds of LOOP ask about."
  (let* ((context (statement-context unit loop))
         (arrays (cons variable (filter-map (partial find-variable unit) (inquired-names (loop-control loop)))))
         (spell (lambda (atom)
                  (or (value-expression unit context (poly-atom atom))
                      (any (partial inquiry-for unit context (poly-atom atom)) arrays)))))
    (and (every spell (poly-atoms value)) (poly->expression value spell))))

(defun inquiry-for (unit context value array)
  "The `end-inquiry` of ARRAY that has VALUE in CONTEXT, or nil."
  (any (lambda (k `(,lower ,upper))
         (cond ((equal? value lower) (end-inquiry array 1 k))
               ((equal? value upper) (end-inquiry array -1 k))
               (else nil)))
       (range (variable-rank array)) (array-bounds unit context array)))
