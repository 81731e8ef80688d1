;;; Writing out the calls of small procedures that sweep over a grid, so that their sweeps can be fused with their
;;; neighbours'. They are pure-calls in all but that the procedure may store into global variables.

(defun sweep-call (unit statement)
  "The pure-call for STATEMENT, if it runs one short procedure with loops that can be written in its place; or nil."
  (when-let* ((index (sweeping-callee unit statement))
              (`(,name . ,arguments) (only-call statement))
              (callee (counted-callee (without-callers (program-unit (unit-program unit) index))))
              (body (and (not (array-result callee)) (not (unit-has? callee 'elemental)) (plain-pure-body callee))))
    (let ((site (make-pure-call :statement statement :call (cons name arguments) :callee callee :body body
                                :bindings (call-bindings unit name index arguments))))
      (and (null? (statement-hazards unit statement)) (not (has-assertions? callee))
           (not (any (lambda (other) (stores-protected? unit callee other)) (mentioned-names body)))
           (every (partial stores-allowed? unit site) (pure-call-bindings site))
           (can-write-out? unit site sweep-meaning)
           site))))

(defun stores-allowed? (unit site `(,dummy ,actual))
  "Whether UNIT may store into ACTUAL if the callee of SITE stores into its DUMMY, be it in a branch that never runs."
  (let* ((callee (pure-call-callee site)) (variable (find-variable callee dummy)))
    (or (not (and variable (any write-use? (variable-uses callee nil variable))))
        (changeable? unit (pure-call-statement site) actual))))

(defun stores-protected? (unit callee name)
  "Whether NAME is a global variable of CALLEE that CALLEE writes and UNIT may not."
  (when-let (variable (find-variable callee name))
    (and (global-variable? variable) (any write-use? (variable-uses callee nil variable))
         (intersection '(protected intent-in) (variable-attributes (adopt-variable (awake unit) variable))))))

(defun sweep-meaning (unit site name)
  "As `pure-meaning`. An array is the actual itself if both have the same bounds, and a global may be allocatable."
  (let* ((callee (pure-call-callee site))
         (variable (find-variable callee name))
         (actual (lookup name (pure-call-bindings site))))
    (cond ((not (and variable (variable-shape variable) (type-bytes (variable-type variable))))
           (pure-meaning unit site name))
          ((and (global-variable? variable)
                (subset? (variable-attributes variable) '(implicit allocatable saved initialized hosted protected)))
           (let ((own (adopt-variable (awake unit) variable)))
             (and (not (variable-foreign own)) (not (block-local? own)) `(same (var ,(variable-name own))))))
          ((and actual
                (subset? (variable-attributes variable) '(implicit dummy intent-in intent-out intent-inout contiguous))
                (bound-conditions unit site variable actual))
           `(same ,actual))
          (else (pure-meaning unit site name)))))

(defun bound-conditions (unit site dummy actual)
  "(CONDITION...) in a list, under which the array DUMMY of the pure-call SITE has the type and all the bounds of
ACTUAL; nil if that is not likely. The bounds of DUMMY are in the callee's names, each as (callee EXPRESSION)."
  (when-let* ((`(var ,name) actual) (own (find-variable unit name))
              (alike? (and (equal? (variable-type own) (variable-type dummy))
                           (= (variable-rank own) (variable-rank dummy))
                           (not (intersection '(optional volatile assumed-rank) (variable-attributes own))))))
    (let* ((statement (pure-call-statement site))
           (callee (pure-call-callee site))
           (theirs (array-bounds callee +entry-context+ dummy))
           (translate (partial caller-value unit statement (pure-call-bindings site) (entry-inputs callee theirs)))
           (condition (lambda (k inquiry their our likely declared)
                        (cond ((and our (equal? (translate their) our)) t)
                              ((not (and declared (steady-in-callee? site declared) (likely-bounds unit own))) nil)
                              ((and (eq? inquiry 'lbound) (not (eq? likely their))) nil)
                              ((and likely (integer? (translate their)) (/= likely (translate their))) nil)
                              (else `(== (intrinsic ,inquiry ,actual ,k) (callee ,declared))))))
           (found (append-map (lambda (k their our likely `(bounds ,lower ,upper))
                                (take (map (partial condition k) '(lbound ubound) their our likely
                                           (list (or lower 1) upper))
                                      (if (assumed-shape? dummy) 1 2)))
                              (range 1 (1+ (length theirs))) theirs
                              (array-bounds unit (statement-context unit statement) own)
                              (or (likely-bounds unit own) (map (constantly '(nil nil)) theirs))
                              (variable-shape dummy))))
      (and (every identity found) (list (without t found))))))

(defun steady-in-callee? (site bound)
  "Whether the declared BOUND is a sum of names that the statements of the pure-call SITE use and do not change."
  (let ((callee (pure-call-callee site)))
    (and (affine-in? nil bound) (subset? (mentioned-names bound) (names-needed site))
         (every (lambda (statement) (invariant-in? callee statement bound)) (pure-call-body site)))))

(defun sweeps-written-out (unit site)
  "(CONDITIONS STATEMENT...): the statements that can replace that of SITE, a `sweep-call`, if the CONDITIONS hold
before it; within `edit-unit`. The calls of an edit share the indices of their loops."
  (let* ((callee (pure-call-callee site))
         (indices (map loop-index (filter do-loop? (all-statements (pure-call-body site)))))
         (`(,setup ,translate)
          (names-in-caller! unit site sweep-meaning
                            (lambda (name)
                              (let ((declare (lambda ()
                                               (declare-like-callee! unit callee name (str (display-name name) "_")))))
                                (if (member name indices)
                                    (once-in-edit (list 'index name (symbol-type callee name)) declare)
                                    (declare))))))
         (conditions (append-map (lambda (`(,name ,actual))
                                   (and (variable-shape (find-variable callee name))
                                        (first (bound-conditions unit site (find-variable callee name) actual))))
                                 (pure-call-bindings site))))
    (cons (map (lambda (`(== ,inquiry (callee ,bound))) `(== ,inquiry ,(substitute (map cddr setup) (translate bound))))
               conditions)
          (append setup (with-result unit site translate (written-body site translate))))))

(defun with-callees-globals (unit statements)
  "UNIT with symbols for the variables of modules and COMMON that it could name, and that a `sweeping-callee` of
STATEMENTS does. It then needs `with-uses` and `with-borrowed-declared`."
  (let ((callees (map (partial program-unit (unit-program unit))
                      (unique (filter-map (partial sweeping-callee unit) statements)))))
    (fold with-blocks-borrowed (with-outsiders unit (append-map module-outsiders callees)) callees)))

(defun module-outsiders (callee)
  "An outsider for each module variable that CALLEE names."
  (filter-map (lambda (name)
                (when-let (variable (find-variable callee name))
                  (and (eq? (car (variable-area variable)) 'module)
                       (make-outsider :entry (find-symbol callee name) :variable variable))))
              (mentioned-names (list (unit-body callee) (unit-symbols callee)))))

(defun sweeping-callee (unit statement)
  "The index of the one procedure that STATEMENT calls, if that is short and has loops or array statements; or nil."
  (when-let* ((`(,name . ,_) (and (may-call? statement) (only-call statement)))
              (index (and (known-procedure? unit name) (only-definition unit `(call nil ,name))))
              (program (unit-program unit)))
    (and (null? (getf (outline-of program index) :callees)) (reaches-loops? program index)
         (callee-fact program index '(plain-body)
                      (lambda (callee) (and (plain-pure-body (counted-callee callee)) t)))
         index)))
