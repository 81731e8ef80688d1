;;; Helpers that take records or use variables of modules. Their caller first gets names for all that they name.

(defun with-helpers-names (unit statements)
  "The view UNIT with symbols for the variables and the parts that the helpers of STATEMENTS use, as far as it could
name them. It then needs `with-uses`."
  (let* ((calls (filter-map (lambda (call) (when-let (reach (helper-reach unit (first call))) (list call reach)))
                            (unique (append-map calls-in statements))))
         (named (with-outsiders unit (unique (append-map (compose first second) calls))))
         (paths (and (not (contains-node? '(select-type) (unit-body unit)))
                     (append-map (lambda (`(,call (,_ ,paths))) (filter-map (partial caller-path named call) paths))
                                 calls))))
    (with-parts-for (with-outsiders named (map (lambda (entry) (make-outsider :entry entry))
                                               (unique (append-map rest paths))))
                    (map (lambda (`(,record . ,entries))
                           (fold (lambda (base entry) `(component ,base ,(second entry))) record entries))
                         paths))))

(defanalysis as-planner-sees (unit)
  "UNIT with the names that its normal forms may need."
  (let ((named (with-helpers-blocks (with-looped-helpers-names unit))))
    (if (and (contains-node? '(component) (unit-body unit)) (not (contains-node? '(select-type) (unit-body unit))))
        (with-row-parts named)
        named)))

(defun with-looped-helpers-names (unit)
  "UNIT `with-helpers-names` for the calls that may run repeatedly."
  (if (and (may-call-within? (unit-body unit)) (not (flow-obstacle unit))
           (or (unit-ref unit :host) (declarations-of unit 'use 'derived-type)))
      (let ((all? (or (not (eq? (unit-kind unit) 'program)) (not (set-empty? (backward-labels unit))))))
        (with-helpers-names unit (filter (lambda (statement)
                                           (and (may-call? statement) (or all? (enclosing-loops unit statement))))
                                         (unit-statements unit))))
      unit))

(defun with-helpers-blocks (unit)
  "UNIT `with-blocks-borrowed` from the helpers that its loops call. A library's procedures get no new blocks."
  (fold with-blocks-borrowed unit
        (and (program-complete? (unit-program unit)) (may-call-within? (unit-body unit)) (not (flow-obstacle unit))
             (filter-map (lambda (name) (and (helper-reach unit name) (only-callee unit name)))
                         (unique (map first (append-map calls-in (all-statements (outer-loops (unit-body unit))))))))))

(defun call-with-helpers-names (unit work)
  "What the function WORK makes of UNIT, which it is given `as-planner-sees` it."
  (let* ((start (as-planner-sees unit)) (final (work start)))
    (cond ((eq? start unit) final)
          ((eq? final start) unit)
          (else (with-borrowed-declared (with-uses final (spelled-out final (unit-body final))))))))

(defun callee-reach (callee)
  "(OUTSIDERS PATHS) for what the `plain-callee` CALLEE names outside itself. A path is a dummy's name or an outsider,
and then the symbols of the components that lead from there to a part."
  (let* ((variables (filter-map (partial find-variable callee) (mentioned-names (unit-body callee))))
         (outsider (lambda (variable)
                     (make-outsider :entry (find-symbol callee (variable-name variable)) :variable variable)))
         (outside? (lambda (variable) (and (global-variable? variable)
                                           (not (eq? (car (variable-area variable)) 'common))))))
    (list (map outsider (filter outside? (unique (map whole-variable variables))))
          (map (lambda (part)
                 (let ((record (variable-whole part)))
                   (cons (if (global-variable? record) (outsider record) (variable-name record))
                         (map (partial find-symbol callee) (part-path part)))))
               (filter variable-whole variables)))))

(defun caller-path (unit call `(,root . ,entries))
  "The path that UNIT has for this one of the helper of CALL, which starts with a designator; or nil."
  (when-let (record (if (symbol? root)
                        (lookup root (helper-bindings unit call))
                        (own-record unit (outsider-variable root))))
    (and (designator? record) (every (partial component-reaches? unit) entries) (cons record entries))))

(defun own-record (unit record)
  "The expression by which UNIT names the global variable RECORD, or nil."
  (let ((own (adopt-variable unit record))) (and (not (variable-foreign own)) `(var ,(variable-name own)))))

(defun helper-bindings (unit `(,name . ,arguments))
  "The (DUMMY ACTUAL) of this call, which runs one procedure."
  (call-bindings unit name (first (procedure-definitions unit name))
                 (actuals-in-order (first (call-targets unit name)) name arguments)))

(defun part-meaning (unit statement callee bindings part)
  "As `helper-meaning`, for a PART of a record that CALLEE is given or that is global."
  (when-let* ((record (variable-whole part))
              (actual (if (global-variable? record) (own-record unit record) (lookup (variable-name record) bindings)))
              (parts (and (designator? actual) (designator-parts actual)))
              (base (find-variable unit (car (first parts))))
              (own (find-part unit base (append (map car (rest parts)) (part-path part)))))
    (let ((subscripts (append-map cdr (reverse parts))) (whole `(var ,(variable-name own))))
      (and (eq? (variable-name base) (car (first parts))) (not (block-local? own)) (not (variable-twin own))
           (= (variable-rank own) (+ (variable-rank part) (length subscripts)))
           (or (not (stores-into? callee part)) (assignable? unit whole))
           (if subscripts
               (and (every (partial scalar-expression? unit) subscripts) (only-elements? callee part)
                    (holds-its-place? unit statement subscripts)
                    `(same (element ,(variable-name own) ,@subscripts)))
               `(same ,whole))))))

(defun only-elements? (callee part)
  "Whether CALLEE names PART only as one number at a time."
  (every (lambda (node) (or (not (eq? (second node) (variable-name part))) (scalar-expression? callee node)))
         (collect-nodes '(var element) (unit-body callee))))

(defun record-meaning (unit statement callee dummy actual)
  "As `helper-meaning`, for a record DUMMY that is bound to ACTUAL. CALLEE may name only its parts, and the call itself
must do nothing to it."
  (and (designator? actual) (subset? (variable-attributes dummy) '(dummy implicit intent-in intent-inout target))
       (if (variable-shape dummy)
           (records-lens unit statement callee dummy actual)
           (and (not (mentions? (unit-body callee) (variable-name dummy))) `(same ,actual)))))

(defun records-lens (unit statement callee dummy actual)
  "The lens of DUMMY, a vector of records, if ACTUAL is a whole one with the same subscripts. CALLEE must take one
record at a time, and may ask how many there are."
  (let ((parts (map variable-name (record-parts callee dummy))))
    (and (matches? actual `(var ,_)) (equal? (expression-type unit actual) (variable-type dummy))
         (not (type-has? (variable-type dummy) 'polymorphic))
         (matches? (variable-shape dummy) `((bounds ,(or 'nil 1) ,_)))
         (not (mentions? (rewrite (match-lambda (`(intrinsic size (var ,_)) 0) (other other)) (unit-body callee))
                         (variable-name dummy)))
         (every (lambda (node) (or (not (member (second node) parts))
                                   (and (cddr node) (scalar-expression? callee (last node)))))
                (collect-nodes '(var element) (unit-body callee)))
         (when-let (lens (dummy-lens unit statement callee dummy actual))
           (and (matches? (lens-dimensions lens) `((moving 1 1 ,_))) lens)))))

(defun subroutine-call? (statement)
  "Whether STATEMENT calls a subroutine, by its name or by a binding."
  (statement-is? statement 'call 'bound-call))

(defun with-row-parts (unit)
  "The view UNIT with a part for each `short-row` that its loops name."
  (with-parts-for unit (filter (partial short-row unit) (collect-nodes '(component) (outer-loops (unit-body unit))))))

(defun short-row (unit node)
  "The range that NODE runs over, if it is a vector of constant length in one element of an array of records; or nil."
  (when-let* ((`(component ,record ,name . ,(or 'nil `((range nil nil nil)))) node)
              (`((bounds ,(? integer? low) ,(? integer? high))) (folded-shape unit (find-symbol unit name) nil)))
    (and (designator? record) (scalar-expression? unit record) (< (- high low) 16) `(range ,low ,high nil))))

(defun with-rows-as-sections (form)
  "FORM with a section of a part for each `short-row` in its assignments."
  (let* ((unit (normal-form-unit form))
         (section (lambda (node)
                    (or (when-let* ((range (short-row unit node))
                                    (parts (designator-parts (second node)))
                                    (base (find-variable unit (car (first parts))))
                                    (part (find-part unit base `(,@(map car (rest parts)) ,(third node)))))
                          (and (eq? (variable-name base) (car (first parts))) (not (variable-twin part))
                               `(element ,(variable-name part) ,range ,@(append-map cdr (reverse parts)))))
                        node))))
    (if (contains-node? '(component) (normal-form-loop form))
        (with-normal-statements form (lambda (statement)
                                       (list (if (and (statement-is? statement 'assign) (not (may-call? statement))
                                                      (not (takes-bounds? unit statement))
                                                      (not (any bounds-inquiry?
                                                                (collect-nodes '(intrinsic) statement))))
                                                 (rewrite section statement)
                                                 statement))))
        form)))
