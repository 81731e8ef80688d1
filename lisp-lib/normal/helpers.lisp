;;; Small functions and subroutines, written out where a nest calls them.

(defrecord helper "The CALL, (NAME ARGUMENT...), that STATEMENT makes of the `plain-callee` CALLEE. MEANINGS has
(NAME MEANING) for the names that it needs, as `helper-meaning` gives them."
  (statement call callee meanings))

(define +largest-formula+ 16 "A plain function of scalars with more operations is left for the compiler to inline.")
(define +most-inlined+ 48 "No more calls than this are written out in one nest. One with loops counts as four.")
(define *all-helpers* nil "Whether large formulas are written out too, since a helper's caller has no name for them.")

(defun without-helpers (form &optional (left +most-inlined+))
  "FORM with the statements of the helpers that it calls in place of the calls, up to LEFT of them."
  (let ((unit (normal-form-unit form)) (loop (normal-form-loop form)))
    (or (and (positive? left) (may-call-within? loop) (not (unit-has? unit 'promoted-kinds))
             (not (any scoping-construct? (statements-inside loop)))
             (any (lambda (statement)
                    (and (not (any (lambda (around) (statement-is? around 'where))
                                   (statement-ancestors unit statement)))
                         (or (opened-from form statement left)
                             (when-let (named (with-arguments-named form statement))
                               (opened-from named (find-statement (normal-form-unit named) (statement-id statement))
                                            left)))))
                  (statements-inside loop)))
        form)))

(defun opened-from (form statement left)
  "FORM `without-helpers`, up to LEFT and beginning with one that STATEMENT calls; nil if none of those is written out."
  (any (lambda (call)
         (when-let* ((helper (called-helper (normal-form-unit form) statement call))
                     (open? (takes-helper? form helper))
                     (changed (with-helper-written form helper)))
           (without-helpers changed (- left (if (unit-loops (helper-callee helper)) 4 1)))))
       (liftable-calls statement)))

(defun takes-helper? (form helper)
  "Whether FORM is to have the STOPs and the automatic arrays of HELPER, if that has any."
  (and (or (normal-form-defers form) (not (contains-node? '(stop) (unit-body (helper-callee helper)))))
       (or (normal-form-allocates form) (not (member '(automatic) (map second (helper-meanings helper)))))))

(defun liftable-calls (statement)
  "The calls that STATEMENT makes exactly once, and whose arguments call nothing."
  (let ((header (statement-header statement)))
    (and (statement-is? statement 'assign 'call 'bound-call 'if)
         (not (contains-node? '(implied-do and or) header))
         (not (member 'merge (called-intrinsics header)))
         (remove (compose calls-procedure? rest) (calls-in statement)))))

(defun called-helper (unit statement call)
  "The helper that CALL of STATEMENT runs, if it can be written out and hides something from the planner; else nil."
  (when-let (written (and (helper-reach unit (first call)) (only-callee unit (first call))))
    (any (lambda (which)
           (when-let* ((callee (plain-callee written which))
                       (wanted? (and (calls-alike? unit callee)
                                     (or (hides-work? callee) (may-call-within? (unit-body written)))
                                     (or (not (unit-ref callee :result)) (only-computes? unit statement callee))
                                     (not (copies-over-target? unit statement callee call))))
                       (meaning (partial helper-meaning unit statement callee (helper-bindings unit call))))
             (let ((meanings (map (lambda (name) (list name (meaning name))) (helper-names callee))))
               (and (every second meanings)
                    (make-helper :statement statement :call call :callee callee :meanings meanings)))))
         (if (may-call-within? (unit-body written)) '(hiding all none) '(none)))))

(defun hides-work? (callee)
  "Whether the planner needs to see the statements of CALLEE."
  (or *all-helpers* (not (unit-ref callee :result))
      (any (partial calls-with-effects? callee) (unit-statements callee))
      (contains-node? '(do element if) (unit-body callee))
      (any (partial divided? callee) (unit-ref callee :dummies))
      (<= (length (collect-nodes '(+ - * / ** intrinsic) (unit-body callee))) +largest-formula+)))

(defun calls-alike? (unit callee)
  "Whether the functions and intrinsics that CALLEE calls have the same names in UNIT."
  (let ((body (unit-body callee)))
    (and (every (partial intrinsic-available? unit) (list* 'lbound 'size (called-intrinsics body)))
         (every (compose (partial intrinsic-available? unit) third) (collect-nodes '(intrinsic-call) body))
         (not (any module-intrinsic? (called-intrinsics body)))
         (every (lambda (`(function ,name . ,_))
                  (and (not (symbol-has? (find-symbol callee name) 'indirect))
                       (equal? (find-symbol unit name) (find-symbol callee name))))
                (collect-nodes '(function) body)))))

(defun helper-names (callee)
  "The variables and constants that writing out CALLEE needs."
  (let ((dummies (unit-ref callee :dummies)))
    (unique (append (map second (collect-nodes '(var element) (unit-body callee)))
                    dummies (filter identity (list (unit-ref callee :result)))
                    (mentioned-names (map variable-shape (append (filter-map (partial find-variable callee) dummies)
                                                                 (automatic-arrays callee))))))))

(defun only-computes? (unit statement callee)
  "Whether the function CALLEE gives one value, which can be worked out before the rest of STATEMENT. One with a
STOP stays written out only `with-checks-deferred`, where no other hazard is left and the order of the checks is lost."
  (and (few-numbers? (find-variable callee (unit-ref callee :result)))
       (not (subroutine-call? statement))
       (or (not (calls-with-effects? unit statement))
           (and (contains-node? '(stop) (unit-body callee)) (not (calls-store? unit statement)))
           (when-let (`(,call) (and (statement-is? statement 'assign)
                                    (collect-nodes '(function bound-function) statement)))
             (stands-alone? unit statement call)))))

(defun few-numbers? (variable)
  "Whether VARIABLE is a plain scalar, or a few numbers whose subscripts start at 1, as those of a value do."
  (or (plain-scalar? variable)
      (and (variable-shape variable) (type-bytes (variable-type variable))
           (every (lambda (bounds) (matches? bounds `(bounds ,(or 'nil 1) ,(? integer?)))) (variable-shape variable))
           (<= (element-count (map third (variable-shape variable))) +longest-unrolled+))))

(defun copies-over-target? (unit statement callee call)
  "Whether CALL may be given a copy of what STATEMENT assigns to. gfortran stores that back after the assignment."
  (when-let* ((`(assign ,_ ,(? designator? target) ,_) statement)
              (stored (find-variable unit (designator-name target))))
    (any (lambda (`(,dummy ,actual))
           (when-let (passed (and (designator? actual) (find-variable unit (designator-name actual))))
             (and (or (eq? (variable-name passed) (variable-name stored)) (may-alias? unit passed stored))
                  (passed-as-copy? unit actual (find-symbol callee dummy)))))
         (helper-bindings unit call))))

(defun calls-with-effects? (unit statement)
  "Whether a procedure that STATEMENT itself calls may change something."
  (or (statement-hazards unit statement) (calls-store? unit statement)))

(defun calls-store? (unit statement)
  "Whether a procedure that STATEMENT itself calls may store into a variable."
  (any (lambda (reference) (and (write-reference? reference) (reference-call reference)))
       (statement-references unit statement)))

(defun helper-meaning (unit statement callee bindings name)
  "What NAME of CALLEE, whose dummies have BINDINGS, becomes at STATEMENT: (same EXPRESSION), (new [VALUE]) for a new
variable, (automatic) for a new array of the size that its dummies give, a lens, or nil."
  (let ((variable (find-variable callee name)) (actual (lookup name bindings)))
    (cond ((not variable)
           (if-let (value (constant-meaning unit callee name))
               `(same ,value)
               (constant-table unit callee bindings name)))
          ((variable-whole variable) (part-meaning unit statement callee bindings variable))
          ((and actual (eq? (type-class (variable-type variable)) 'derived))
           (record-meaning unit statement callee variable actual))
          ((or (not (type-bytes (variable-type variable)))
               (intersection '(optional pointer volatile equivalenced threadprivate maybe-shared assumed-rank coarray)
                             (variable-attributes variable))
               (and (variable-has? variable 'value) (stores-into? callee variable)))
           nil)
          ((variable-has? variable 'dummy)
           (and actual (equal? (expression-type unit actual) (variable-type variable))
                (if (variable-shape variable)
                    (dummy-lens unit statement callee variable actual)
                    (scalar-meaning unit statement callee variable actual))))
          ((global-variable? variable)
           (let ((own (adopt-variable unit variable)))
             (and (not (variable-foreign own)) (not (block-local? own)) (not (variable-has? own 'protected))
                  `(same (var ,(variable-name own))))))
          ((member variable (automatic-arrays callee)) '(automatic))
          (else (and (variable-bytes variable) (<= (variable-bytes variable) 1024) (not (variable-has? variable 'saved))
                     (not (deferred-shape? variable))
                     '(new))))))

(defun scalar-meaning (unit statement callee dummy actual)
  "As `helper-meaning`, for the scalar DUMMY that is bound to ACTUAL."
  (cond ((or (deferred-shape? dummy)
             (any (partial passed-to-be-defined? callee (variable-name dummy)) (unit-body callee)))
         nil)
        ((variable-has? dummy 'value) (and (scalar-expression? unit actual) `(new ,actual)))
        ((member (variable-name dummy) (map loop-index (unit-loops callee))) nil)
        ((and (fixed-integer? unit statement actual) (not (stores-into? callee dummy))
              (or (not (folds? unit actual))
                  (only-addresses? (variable-name dummy) (with-steps-given unit actual dummy (unit-body callee)))))
         `(same ,actual))
        ((and (matches? actual `(element . ,_)) (scalar-expression? unit actual))
         (cond ((not (or (subroutine-call? statement) (calls-with-effects? unit statement))) `(new ,actual))
               ((invariant-in? unit statement (cddr actual))
                (and (or (not (stores-into? callee dummy)) (assignable? unit actual)) `(same ,actual)))
               (else nil)))
        (else (argument-meaning unit statement callee dummy actual))))

(defun with-steps-given (unit actual dummy body)
  "BODY with the constant ACTUAL of UNIT wherever DUMMY is the step of a loop, unless that is zero."
  (let ((value (constant-value unit actual)))
    (rewrite (lambda (node)
               (if (and value (/= value 0) (do-loop? node) (equal? (loop-step node) `(var ,(variable-name dummy))))
                   (loop-with node :step value)
                   node))
             body)))

(defun with-helper-written (form helper)
  "FORM with the statements of HELPER in place of its call, or nil if no test shows that its arrays lie as they must."
  (block written
    (let* ((unit (normal-form-unit form))
           (loop (normal-form-loop form))
           (statement (helper-statement helper))
           (lenses (helper-lenses helper)))
      (parameterize ((*needs* (append-map (partial lower-bound-needs unit statement) lenses))
                     (*unwritable* (lambda () (return-from written nil))))
        (let* ((own nil)
               (arrays nil)
               (write (lambda ()
                        (let ((`(,body ,left ,automatic) (helper-statements unit helper)))
                          (set! own body)
                          (set! arrays automatic)
                          (first (replace-statements `((,statement ,(append body left))) (list loop))))))
               (changed (with-normal-loop form write))
               (conditions (cons (assuring-conditions unit loop statement (unique *needs*))
                                 (map (partial column-conditions changed (filter lens-runs-on lenses))
                                      (all-statements own)))))
          (and (every identity conditions) (not (hides-names? changed statement own unit))
               (with-allocated (with-conditions changed (append-map first conditions)) arrays)))))))

(defun hides-names? (form statement body unit)
  "Whether a construct around STATEMENT of UNIT hides a name of BODY, which FORM has in its place."
  (and (any scoping-construct? (statement-ancestors unit statement))
       (naming-obstacle unit statement body (normal-form-unit form))))

(defun helper-lenses (helper)
  "The lenses of the dummy arrays of HELPER."
  (filter lens? (map second (helper-meanings helper))))

(defun local-stem (callee name)
  "What to call the variable NAME of CALLEE in its caller. Those of a nest are named too often to bear its name."
  (cond ((eq? name (unit-name callee)) (str (display-name name) "_value"))
        ((any inner-loops (unit-loops callee)) (display-name name))
        (else (str (display-name name) "_" (unit-name callee)))))

(defun helper-statements (unit helper)
  "(BODY LEFT ARRAYS): the statements of HELPER, what is left of the one that calls it, and (NAME LOWER UPPER) for its
automatic arrays; within `edit-unit`."
  (let* ((callee (helper-callee helper))
         (statement (helper-statement helper))
         (setup nil)
         (meanings (map (match-lambda
                         (`(,name (new . ,value))
                          (let ((own `(var ,(declare-variable! unit (local-stem callee name)
                                                               :type (symbol-type callee name)
                                                               :shape (variable-shape (find-variable callee name))))))
                            (when value (push! (new-assignment own (first value)) setup))
                            `(,name (same ,own))))
                         (`(,name (automatic))
                          `(,name (same (var ,(declare-work-array! unit (local-stem callee name)
                                                                   (symbol-type callee name))))))
                         (`(,name ,(and table `(constant . ,_)))
                          `(,name (same (var ,(declare-table! unit name table)))))
                         (other other))
                        (helper-meanings helper)))
         (translate (partial in-caller unit callee meanings)))
    (list (as-if-written (append (reverse setup) (as-nameless (translate (unit-body callee)))))
          (when-let (result (unit-ref callee :result))
            (list (with-header (partial substitute (map (lambda (head) (list (cons head (helper-call helper))
                                                                             (translate `(var ,result))))
                                                        '(function bound-function)))
                               statement)))
          (filter-map (match-lambda (`(,name (automatic))
                                     (let ((`((bounds ,low ,high)) (variable-shape (find-variable callee name))))
                                       (cons (second (translate `(var ,name))) (translate (list (or low 1) high)))))
                                    (_ nil))
                      (helper-meanings helper)))))

(defun as-nameless (body)
  "BODY as new statements, with no construct names."
  (rewrite-statements (lambda (`(,kind ,_ . ,fields))
                        (list (apply new-statement kind (if (member kind '(do if)) (cons nil (rest fields)) fields))))
                      body))
