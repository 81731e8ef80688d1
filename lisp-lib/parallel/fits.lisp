;;; Run-time tests that a block, which is passed by its first element, fits the leading dimensions of its array. The
;;; atom (term overrun (extents EXTENT...) (room ARRAY (side K START LOWER UPPER)...)) is positive if it does not.

(define +real-one+ '(literal (real 8) "1d0" nil) "The first factor of a product that must not overflow.")

(defun fit-atom (clause)
  "The overrun that CLAUSE denies, or nil if it is another kind of clause."
  (match clause
    (`((>= (poly 0 (-1 ,(and atom `(term overrun . ,_)))))) atom)
    (_ nil)))

(defun overruns-in (tree)
  "The overrun atoms of TREE."
  (filter (lambda (atom) (eq? (second atom) 'overrun)) (unique (collect-nodes '(term) tree))))

(defun passes-cells? (loop)
  "Whether LOOP gives a subroutine an element of an array with several dimensions."
  (any (lambda (call) (any (lambda (argument) (matches? argument `(element ,_ ,_ ,_ . ,_))) (drop call 3)))
       (collect-nodes '(call) loop)))

(defun unnamed-extents (unit loop)
  "An outsider for each global that UNIT does not name, and that sizes a block which LOOP passes."
  (let* ((uses (uses-within unit loop))
         (overruns (append-map (lambda (variable)
                                 (and (> (variable-rank variable) 1)
                                      (overruns-in (map (compose region-system access-region)
                                                        (variable-accesses unit loop variable)))))
                               (and (any (compose variable-foreign use-variable first) (table-values uses))
                                    (written-variables unit loop))))
         (used (filter-map (lambda (atom) (first (table-ref uses (last atom))))
                           (unique (collect-nodes '(entry unknown) overruns)))))
    (filter-map (partial callee-outsider unit loop) (filter variable-foreign (unique (map use-variable used))))))

(defun callee-outsider (unit loop variable)
  "The foreign VARIABLE as an outsider of one of the units that LOOP of UNIT reaches, or nil."
  (any (lambda (index)
         (let* ((callee (program-unit (unit-program unit) index)) (own (adopt-variable callee variable)))
           (and (not (variable-foreign own))
                (make-outsider :entry (find-symbol callee (variable-name own)) :variable own))))
       (all-callees (unit-program unit) (called-units unit loop))))

(defun fitting-clause (unit loop risk)
  "A clause that rules out the system RISK by a useful test before LOOP that a block fits, or nil. The largest room is
taken."
  (when-let (atom (find (lambda (atom)
                          (and (member (greater (poly-atom atom) 0) risk) (not (varies? (loop-depth unit loop) atom))
                               (fit-condition unit loop atom)
                               (feasible? (list (at-most (overrun-excess atom) 0))
                                          (append (roomy-system unit loop) (numeric-facts unit loop)))))
                        (sort-by (lambda (atom) (- (length (fourth atom)))) (overruns-in risk))))
    (list (at-most (poly-atom atom) 0))))

(defun fit-conditions (unit loop guard)
  "The logical expressions for the clauses of GUARD that have a `fit-atom`. Of constant blocks in one room, the largest
stands for all."
  (let ((atoms (filter-map fit-atom (reverse guard)))
        (size (lambda (`(,_ ,_ (extents . ,extents) ,_)) (and (every integer? extents) (product extents)))))
    (map (partial fit-condition unit loop)
         (remove (lambda (atom)
                   (and (size atom)
                        (any (lambda (other)
                               (and (equal? (fourth other) (fourth atom)) (size other) (> (size other) (size atom))))
                             atoms)))
                 atoms))))

(defun fit-condition (unit loop `(term overrun (extents . ,extents) (room ,name . ,sides)))
  "The logical expression that says before LOOP that this block fits, or nil if there is none. Products are made in
reals, which are exact for any array that can exist."
  (let* ((spell (partial factor-expression unit (statement-context unit loop)))
         (`(,numbers ,others) (partition integer? extents))
         (factors (map spell (if (and others (= (product numbers) 1)) others (cons (product numbers) others))))
         (room (room-expression unit loop (find-variable unit name) sides 1)))
    (and room (every identity factors)
         `(<= ,(if (rest factors) (fold (partial list '*) +real-one+ factors) (first factors)) ,room))))

(defun factor-expression (unit context value)
  "An expression for VALUE in CONTEXT that cannot overflow, or nil."
  (when-let (expression (value-expression unit context value))
    (cond ((safe-as-written? unit context expression) expression)
          ((and (fits-64-bits? unit context `(= ,value))
                (every (partial narrow-integer? unit) (operation-leaves expression)))
           (widened-within unit expression))
          (else (match (and (zero? (poly-constant value)) (poly-terms value))
                  (`((,factor . ,atoms))
                   (fold (partial list '*) +real-one+
                         (append (and (/= factor 1) (list (legal-literal factor)))
                                 (map (partial atom-expression unit context) atoms))))
                  (_ nil))))))

(defun room-expression (unit loop variable `((side ,k ,start ,lower ,upper) . ,later) more)
  "An expression before LOOP for MORE than the number of elements that follow a start within these sides of VARIABLE;
or nil."
  (let* ((context (statement-context unit loop))
         (spell (partial factor-expression unit context))
         (ask (lambda (inquiry)
                (and variable (intrinsic-available? unit inquiry)
                     (equal? (nth k (settled-bounds unit variable (array-bounds unit context variable)))
                             (list lower upper))
                     `(intrinsic ,inquiry (var ,(variable-name variable)) ,(1+ k) (keyword kind 8)))))
         (own (or (spell (poly+ (poly- upper start) more))
                  (when-let* ((end (ask 'ubound)) (skipped (spell (poly- start more))))
                    (if (eq? skipped 0) end `(- ,end ,skipped))))))
    (if later
        (when-let* ((known? own)
                    (extent (or (spell (extent-value (list lower upper))) (ask 'size)))
                    (columns (room-expression unit loop variable later 0)))
          `(+ ,own (* (* ,+real-one+ ,extent) ,columns)))
        own)))
