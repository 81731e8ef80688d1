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
  (let ((operations (length (collect-nodes '(+ - * / ** intrinsic)
                                           (rewrite (match-lambda (`(element . ,_) 0) (other other)) value)))))
    (and readers
         (or (and (zero? operations) (matches? value `(,(or 'element 'var) . ,_)))
             (and (= (sum (map (partial read-count name) readers)) 1) (not *strict-fp*)
                  (match (last readers)
                    ((? do-loop?) (and (<= operations 1) (not (contains-node? '(/ ** intrinsic) value))))
                    (`(assign ,_ ,target ,whole)
                     (or (symbol-has? (find-symbol unit name) 'new) (equal? whole `(var ,name))
                         (accumulation-operator target whole)))
                    (_ (symbol-has? (find-symbol unit name) 'new))))))))

(defun can-move-value? (unit name value readers)
  "Whether VALUE, which is assigned to NAME just before the statements READERS, gives the same wherever they read NAME."
  (and (equal? (expression-type unit value) (symbol-type unit name)) (scalar-expression? unit value)
       (not (calls-procedure? value)) (not (mentions? value name)) (not (folds? unit value))
       (not (mentions? (append-map calls-in (all-statements readers)) name))
       (not (any (lambda (read) (symbol-has? (find-symbol unit read) 'volatile)) (mentioned-names value)))
       (every (lambda (statement)
                (or (and (eq? statement (last readers)) (statement-is? statement 'assign)
                         (not (calls-procedure? statement)))
                    (invariant-in? unit (find-statement unit (statement-id statement)) (list value `(var ,name)))))
              readers)))
