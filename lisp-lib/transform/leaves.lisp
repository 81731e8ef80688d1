;;; An imperfect nest as leaves, each some statements under plain loops, so that every leaf can get loops of its own.
;;; Any new order is checked against the pairs of iterations that touch one element.

(defrecord leaf "STATEMENTS that stay together, within LOOPS. NUMBER is its place in the nest. They run only where
the polynomials TESTS, of the outermost index, are not negative."
  (number loops statements tests))

(defun passing-scalars (unit root)
  "The names of the scalars that carry no value from one iteration of ROOT to another, or out of it."
  (filter-map (lambda (variable)
                (and (plain-scalar? variable)
                     (or (only-an-index? unit root variable)
                         (and (temporary-of? unit root variable) (only-plain-uses? unit root variable)
                              (set-before-use? (variable-name variable) (loop-body root))))
                     (variable-name variable)))
              (written-variables unit root)))

(defun glued-runs (scalars body)
  "BODY in the shortest runs between which none of SCALARS passes a value."
  (and body
       (let ((run (let more ((later (rest body)))
                    (and (not (every (lambda (name) (set-before-use? name later)) scalars))
                         (cons (first later) (more (rest later)))))))
         (cons (cons (first body) run) (glued-runs scalars (drop body (1+ (length run))))))))

(defun plain-loop? (unit root loop)
  "Whether the range of LOOP, which is in the nest ROOT, is a system of constraints on the indices."
  (and (do-loop? loop) (member (literal-step loop) '(1 -1)) (inner-bounds-fixed? unit root loop)
       (linear-bounds? loop (map loop-index (nest-loops root)))))

(defun step-test (unit root statement)
  "The polynomial that is not negative just where STATEMENT runs its loops, if it is an IF that limits the index
of ROOT; else nil."
  (when-let* ((`(if ,_ nil (,(and relation (or '< '<= '> '>=)) . ,sides) ,(? (partial contains-node? '(do))) nil)
               statement)
              (plain? (every (lambda (side) (and (testable-trips? unit side) (roomy-integer? unit side))) sides))
              (gap (apply minus (if (member relation '(> >=)) sides (reverse sides))))
              (factor (find (partial eq? (index-coefficient gap (loop-index root))) '(1 -1)))
              (limit (minus (loop-variable root) (times factor gap))))
    (and (any (lambda (end) (integer? (minus limit end))) (list (loop-first root) (loop-last root)))
         (poly- (expression->poly gap) (if (member relation '(< >)) 1 0)))))

(defun nest-leaves (unit root whole?)
  "The leaves of the nest ROOT. A loop or an IF that is WHOLE?, or that is not plain, lies within one."
  (let ((scalars (difference (passing-scalars unit root) (map loop-index (nest-loops root)))))
    (map-indexed (lambda (number leaf) (leaf-with leaf :number number))
                 (let within ((loops (list root)) (tests nil) (body (loop-body root)))
                   (append-map (lambda (run)
                                 (let* ((only (and (null? (rest run)) (not (whole? (first run))) (first run)))
                                        (test (and only (null? (rest loops)) (step-test unit root only))))
                                   (cond (test (within loops (cons test tests) (nth 4 only)))
                                         ((and only (plain-loop? unit root only))
                                          (within (append loops run) tests (loop-body only)))
                                         (else (list (make-leaf :loops loops :tests tests :statements run))))))
                               (glued-runs scalars body))))))

(defun leaf-domain (leaf)
  "The polynomials that are not negative exactly in the iterations of LEAF."
  (append (append-map bound-constraints (leaf-loops leaf)) (leaf-tests leaf)))

(defun domain-system (constraints)
  "The system that none of the polynomials CONSTRAINTS is negative."
  (map (partial list '>=) constraints))

(defun domain-implies? (constraints poly)
  "Whether POLY is not negative where none of CONSTRAINTS is."
  (implies? (domain-system constraints) `(>= ,poly)))

(defrecord meeting "The access SOURCE of the leaf FROM and then the access SINK of the leaf TO touch one element where
the system CASE holds. In that, the unknowns of the sink are `other`." (from to source sink case))

(defun symbolic-index (unit loop)
  "The index of LOOP as a symbolic value."
  (span-index (loop-span unit loop)))

(defun precedence-systems (unit root a b)
  "Systems of which one holds when an iteration of the leaf A of ROOT comes before the `other` iteration of B."
  (let next ((common (map first (take-while (partial apply same-statement?) (zip (leaf-loops a) (leaf-loops b))))))
    (if common
        (let* ((index (symbolic-index unit (first common)))
               (advance (poly* (literal-step (first common))
                               (poly- (other-instance (loop-depth unit root) index) index))))
          (cons (list (at-least advance 1)) (map (partial cons (equated advance 0)) (next (rest common)))))
        (and (< (leaf-number a) (leaf-number b)) '(nil)))))

(defun leaf-accesses (unit root leaf variable)
  "The different accesses that LEAF of ROOT makes to VARIABLE."
  (let ((statements (all-statements (leaf-statements leaf))))
    (filter (lambda (access) (passed? statements (access-statement access))) (variable-accesses unit root variable))))

(defun leaf-meetings (unit root leaves variables)
  "The meetings on VARIABLES, in which one side writes, among the LEAVES of ROOT."
  (let ((depth (loop-depth unit root)) (found nil))
    (dolist (variable variables)
      (dolist (from leaves)
        (dolist (to leaves)
          (dolist (a (leaf-accesses unit root from variable))
            (dolist (b (leaf-accesses unit root to variable))
              (when (and (or (write-access? a) (write-access? b)) (regions-may-meet? a b depth))
                (dolist (system (possible-cases (meeting-within unit root a b depth) (meeting-subscripts a b depth)))
                  (dolist (order (precedence-systems unit root from to))
                    (when (feasible? (append order system))
                      (push! (make-meeting :from from :to to :source a :sink b :case (append order system))
                             found))))))))))
    (reverse found)))

(defun may-overtake? (system earlier later)
  "Whether SYSTEM allows the time LATER to come before the time EARLIER. A time is a list of symbolic values, compared
from the first on."
  (and earlier later
       (let ((gap (poly- (first earlier) (first later))))
         (if (integer? gap)
             (if (zero? gap)
                 (may-overtake? system (rest earlier) (rest later))
                 (and (positive? gap) (feasible? system)))
             (or (feasible? (cons (at-least gap 1) system))
                 (may-overtake? (cons (equated gap 0) system) (rest earlier) (rest later)))))))

(defun meeting-refusal (unit meeting)
  "A refusal to reverse MEETING."
  (let ((source (meeting-source meeting)) (sink (meeting-sink meeting)))
    (refuse unit (access-statement source) 'dependence
            (format "would reverse the ~a dependence ~a -> ~a" (dependence-kind-of source sink) (access-text source)
                    (access-text sink))
            :variable (access-variable source) :other (access-statement sink))))

;;; Writing loops for a system of constraints.

(defun constraints-on (header inner constraints)
  "What CONSTRAINTS say of the index of HEADER, once those of the headers INNER are eliminated."
  (filter (partial occurs? (loop-variable header))
          (fold (lambda (constraints header) (eliminate (loop-variable header) constraints)) constraints inner)))

(defun header-within (header constraints)
  "A new loop like HEADER, with the bounds that CONSTRAINTS put on its index."
  (let ((`(,lows ,highs) (solved-bounds (loop-index header) constraints)))
    (loop-between (loop-copy header nil) (apply maximum-of lows) (apply minimum-of highs))))

(defun scanned-body (headers constraints enforced body)
  "BODY for each point of CONSTRAINTS, in loops like HEADERS, at a place where ENFORCED hold."
  (let* ((`(,own ,outer) (partition (lambda (poly) (intersection (poly-atoms poly) (map loop-variable headers)))
                                    constraints))
         (tests (needed-constraints outer enforced))
         (nest (let scan ((headers headers) (enforced (append tests enforced)))
                 (if headers
                     (let ((bounds (needed-constraints (constraints-on (first headers) (rest headers) own) enforced)))
                       (list (loop-with (header-within (first headers) bounds)
                                        :body (scan (rest headers) (append bounds enforced)))))
                     body))))
    (if tests (list (new-if (conjunction (map constraint->condition (domain-system tests))) nest)) nest)))

(defun shared-header (header domains enforced)
  "A loop like HEADER that covers each of DOMAINS, which are (INNER-HEADERS CONSTRAINTS), where ENFORCED hold."
  (let* ((shadows (map (lambda (`(,inner ,constraints))
                         (needed-constraints (constraints-on header inner constraints) enforced))
                       domains))
         (common (filter (lambda (poly)
                           (every (lambda (shadow) (domain-implies? (append shadow enforced) poly)) shadows))
                         (unique (append-map (lambda (`(,inner ,constraints)) (constraints-on header inner constraints))
                                             domains))))
         (`(,lows ,highs) (solved-bounds (loop-index header) (needed-constraints common enforced)))
         (each (lambda (side)
                 (map (lambda (shadow) (first (side (solved-bounds (loop-index header) shadow)))) shadows))))
    (loop-between (loop-copy header nil)
                  (if lows (apply maximum-of lows) (apply minimum-of (each first)))
                  (if highs (apply minimum-of highs) (apply maximum-of (each second))))))

(defun plain-constraints (loop)
  "Those `bound-constraints` of LOOP that hold no MIN or MAX."
  (remove (lambda (poly) (any (lambda (atom) (matches? atom `(intrinsic ,(or 'min 'max) . ,_))) (poly-atoms poly)))
          (bound-constraints loop)))

(defun with-tight-bounds (unit address)
  "UNIT without those limits of the plain loops directly in the one at ADDRESS that its own range makes needless."
  (let ((root (find-loop unit address)))
    (edit-nest unit root
               (lambda ()
                 (map (lambda (loop)
                        (let ((limits (needed-constraints (bound-constraints loop) (bound-constraints root))))
                          `(,loop (,(loop-with (header-within loop limits) :body (loop-body loop))))))
                      (filter (lambda (loop) (and (member loop (loop-body root)) (plain-loop? unit root loop)))
                              (inner-loops root)))))))
