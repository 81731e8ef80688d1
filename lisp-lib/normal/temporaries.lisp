;;; Scalar temporaries that hide an element, split an update or keep a nest from being perfect.

(defun without-temporaries (form)
  "FORM with the values of such temporaries in their place."
  (let* ((unit (normal-form-unit form))
         (root (normal-form-loop form))
         (own? (memoized (lambda (name)
                           (when-let (variable (find-variable unit name))
                             (and (own-scalar? unit root variable) (not (needed-after? unit root variable))))))))
    (if (structured? root)
        (with-normal-statements form
                                (lambda (construct)
                                  (let ((ends? (partial ends-in? unit root construct)))
                                    (list (map-blocks (partial propagated unit own? ends?) construct)))))
        form)))

(defun without-carried-scalars (form)
  "FORM with the element in place of each scalar that only carries it into the next iteration of an innermost loop."
  (let ((unit (normal-form-unit form)) (root (normal-form-loop form)))
    (if (structured? root)
        (with-normal-statements form (lambda (construct) (list (map-blocks (partial uncarried unit root) construct))))
        form)))

(defun uncarried (unit root body)
  "BODY, a block of the nest ROOT, as `without-carried-scalars` gives it."
  (match body
    (nil nil)
    (`((assign ,_ (var ,name) ,(and start `(element . ,_))) ,(? do-loop? loop) . ,later)
     :when (carried-element unit root name start loop)
     (let* ((previous (carried-element unit root name start loop))
            (before (take-while (lambda (statement) (not (assigns? name statement))) (loop-body loop)))
            (`(,setting . ,after) (drop (loop-body loop) (length before))))
       (cons (loop-with loop :body (append (map (partial with-value-read name previous) `(,@before ,setting)) after))
             (uncarried unit root later))))
    (`(,statement . ,later) (cons statement (uncarried unit root later)))))

(defun carried-element (unit root name start loop)
  "The element that the scalar NAME holds when an iteration of LOOP starts, if it holds START before LOOP; or nil. LOOP
ends by storing one value in both, and stores nothing else into that array."
  (when-let* ((plain? (and (innermost? loop) (member (literal-step loop) '(1 -1)) (not (may-call-within? loop))
                           (not (mentions? (loop-control loop) name))))
              (stores (filter (lambda (statement) (and (statement-is? statement 'assign)
                                                       (member (second (third statement)) (list name (second start)))))
                              (loop-body loop)))
              (stored (match (map cddr stores)
                        (`(((var ,_) ,_) (,element (var ,(? (partial eq? name))))) element)
                        (_ nil)))
              (at (lambda (index) (with-integers-replaced unit `((,(loop-variable loop) ,index)) stored)))
              (written (find-loop unit loop))
              (`(,scalar ,array) (map (partial find-variable unit) (list name (second start)))))
    (and (eq? (car stored) 'element) (scalar-expression? unit stored)
         (equal? (variable-type scalar) (variable-type array)) (own-scalar? unit root scalar)
         (every (lambda (variable) (= (count write-use? (variable-uses unit written variable)) 1)) (list scalar array))
         (not (used-aliases unit written array)) (not (variable-has? array 'volatile))
         (not (needed-after? unit written scalar))
         (every (partial testable-trips? unit) (cddr stored)) (safe-bounds? unit written)
         (invariant-in? unit written (substitute-variable (loop-index loop) 1 (list (cddr stored) (loop-first loop))))
         (not (mentions? (list (cddr start) (loop-first loop)) name))
         (every (lambda (a b) (eq? (minus a b) 0))
                (cddr start) (cddr (at (minus (loop-first loop) (literal-step loop)))))
         (at (minus (loop-variable loop) (literal-step loop))))))

(defun ends-in? (unit root construct name)
  "Whether no value that a block of CONSTRUCT, in the nest ROOT, leaves in the scalar NAME is ever read."
  (let ((written (find-statement unit (statement-id construct))))
    (if (do-loop? written)
        (temporary-of? unit written (find-variable unit name))
        (and (= (mention-count name (statement-blocks written)) (mention-count name root))
             (every (partial set-before-use? name) (statement-blocks written))))))

(defun propagated (unit own? ends? body)
  "BODY without the temporaries that are in the way. OWN? and ENDS? tell of a name whether it is the nest's alone, and
whether its value ends with BODY."
  (match body
    (nil nil)
    (`((assign ,_ (var ,name) ,value) . ,later)
     :when (let ((`(,reach ,overwritten?) (temporary-reach name later)))
             (and (in-the-way? unit name value reach) (own? name) (or overwritten? (ends? name))
                  (can-move-value? unit name value reach)))
     (let ((reach (first (temporary-reach name later))))
       (propagated unit own? ends? (append (map (partial with-value-read name value) reach)
                                           (drop later (length reach))))))
    (`(,statement . ,later) (cons statement (propagated unit own? ends? later)))))

(defun temporary-reach (name body)
  "(STATEMENTS OVERWRITTEN?): BODY up to the last statement that may read the value with which the scalar NAME starts
it, and whether one of BODY assigns NAME again."
  (let* ((kept (take-while (lambda (statement) (not (assigns? name statement))) body))
         (next (take (drop body (length kept)) 1)))
    (list (reverse (drop-while (lambda (statement) (zero? (read-count name statement))) (reverse (append kept next))))
          (and next t))))

(defun assigns? (name statement)
  "Whether STATEMENT is an assignment to the scalar NAME."
  (matches? statement `(assign ,_ (var ,(? (partial eq? name))) ,_)))

(defun read-count (name statement)
  "How often STATEMENT mentions NAME, other than as its own target."
  (- (mention-count name statement) (if (assigns? name statement) 1 0)))

(defun with-value-read (name value statement)
  "STATEMENT with VALUE wherever it reads the scalar NAME."
  (let ((new (substitute `(((var ,name) ,value)) statement)))
    (if (assigns? name statement) (replace-nth 2 new (third statement)) new)))

(defun in-the-way? (unit name value readers)
  "Whether VALUE is better written in place of NAME in the statements READERS. Under --strict-fp only a copy is, since a
compiler may fuse the operations of one statement."
  (let* ((bare (rewrite (match-lambda (`(element . ,_) 0) (other other)) (list value)))
         (operations (length (collect-nodes '(+ - * / ** intrinsic) bare))))
    (and readers
         (or (and (zero? operations) (matches? value `(,(or 'element 'var) . ,_)))
             (and (= (sum (map (partial read-count name) readers)) 1) (not *strict-fp*)
                  (match (last readers)
                    ((? do-loop?) (and (<= operations 1) (not (contains-node? '(/ ** intrinsic) value))))
                    (`(assign ,_ ,target ,whole)
                     (or (any (lambda (own) (symbol-has? (find-symbol unit own) 'new))
                              (cons name (mentioned-names bare)))
                         (equal? whole `(var ,name))
                         (accumulation-operator target whole)))
                    (_ (symbol-has? (find-symbol unit name) 'new))))))))

(defun can-move-value? (unit name value readers)
  "Whether VALUE, which is assigned to NAME just before the statements READERS, gives the same wherever they read NAME."
  (and (equal? (expression-type unit value) (symbol-type unit name)) (scalar-expression? unit value)
       (not (calls-procedure? value)) (not (mentions? value name)) (not (folds? unit value))
       (or (not (mentions? (append-map calls-in (all-statements readers)) name))
           (and (designator? value) (not (any (partial passed-to-be-defined? unit name) readers))))
       (not (any (lambda (read) (symbol-has? (find-symbol unit read) 'volatile)) (mentioned-names value)))
       (every (lambda (statement)
                (or (and (eq? statement (last readers)) (statement-is? statement 'assign)
                         (not (calls-procedure? statement)))
                    (invariant-in? unit (find-statement unit (statement-id statement)) (list value `(var ,name)))))
              readers)))
