;;; What a subroutine needs, to run statements that are taken out of a unit.

(defrecord extraction "How an outlined subroutine gets its names. ARGUMENTS are passed, LOCALS and EXTERNALS declared
again, and CONSTANTS copied. The HOSTED ones need the unit as a host; TIE is one of them, or says what else does."
  (arguments locals externals constants hosted tie needs-interface run))

(defun outer-names (unit run)
  "The names that the statements RUN of UNIT take from the scopes around them."
  (let* ((statements (all-statements run))
         (named (append (used-names (append run (map tree-if-declaration statements)))
                        (map second (collect-nodes '(structure namelist type-spec) run))
                        ;; The index of a constructor or a FORALL has the type of the variable with its name.
                        (filter (partial own-or-declared? unit) (map display-name (construct-indices unit run)))
                        (filter (partial own-or-declared? unit) (names-in-texts run)))))
    (remove (lambda (name) (or (string-contains? (str name) "%") (declared-in? unit statements name))) (unique named))))

(defun construct-indices (unit run)
  "The indices in the statements RUN of UNIT that belong to a constructor, a FORALL or a DO CONCURRENT."
  (filter (lambda (name) (equal? (symbol-ref (find-symbol unit name) :storage) '(construct))) (mentioned-names run)))

(defun names-in-texts (body)
  "The names in those parts of the statements BODY that are kept as text, such as the type of a constructor."
  (append-map text-names
              (filter string? (append (map fourth (filter directive? (all-statements body)))
                                      (map third (collect-nodes '(literal) body))
                                      (map second (collect-nodes '(text array) body))))))

(defun text-names (text)
  "The names in TEXT, with those that are the kinds of its literals."
  (append-map (lambda (token)
                (map string->symbol (filter valid-name? (list token (join (rest (split token "_")) "_")))))
              (fortran-tokens text)))

(defun own-or-declared? (unit name)
  "Whether UNIT has a symbol or a declaration for NAME."
  (or (find-symbol unit name) (member name (unit-declared-names unit))))

(defun declared-in? (unit statements name)
  "Whether NAME belongs to a construct of UNIT that is among STATEMENTS."
  (and (not (eq? name (display-name name)))
       (not (any (lambda (around) (gives-name-to? unit around name)) (statement-ancestors unit (first statements))))))

(defun outline-plan (units unit run)
  "The extraction for the statements RUN of UNIT, which is among UNITS."
  (let* ((names (needed-with unit (outer-names unit run)))
         (role (memoized (partial outline-role units unit run)))
         (with-role (lambda (wanted) (filter (lambda (name) (eq? (role name) wanted)) names)))
         ;; gfortran 12 fails where a dummy hides what the bounds of a host's array use.
         (pinned (intersection (with-role 'passed) (needed-with unit (with-role 'hosted))))
         (passed (difference (with-role 'passed) pinned))
         (locals (filter (partial dead-scalar? unit (liveness-around unit run))
                         (difference passed (append-map (partial declaration-needs unit) passed)))))
    (make-extraction :arguments (sort-by (lambda (name) (or (index-of name (unit-ref unit :dummies)) 1000))
                                         (difference passed locals))
                     :locals locals :externals (with-role 'external) :constants (with-role 'constant) :run run
                     :hosted (append (with-role 'hosted) pinned)
                     :tie (or (first (with-role 'hosted))
                              (and (contains-node? '(boundary) (unit-declarations unit)) "what is included")
                              (and (interface-blocks? unit) "an interface"))
                     :needs-interface (interface-problem 'it (list :dummies (map (partial find-symbol unit) passed))))))

(defun interface-blocks? (unit)
  "Whether UNIT itself extends an operator, assignment, input or output."
  (any (lambda (statement) (matches? (tree-if-declaration statement) `(interface (text ,_)))) (unit-declarations unit)))

(defun needed-with (unit names)
  "NAMES, and all that the declarations of those that UNIT has need in turn."
  (match (difference (unique (append-map (partial declaration-needs unit) names)) names)
    (nil names)
    (more (needed-with unit (append names more)))))

(defun declaration-needs (unit name)
  "The names of UNIT that the declaration of its NAME uses."
  (let* ((entry (find-symbol unit name))
         (tree (and (or (own-symbol? unit entry) (eq? (symbol-ref entry :class) 'procedure))
                    (list (and (symbol-ref entry :type) (repeated-type unit name)) (repeated-parts unit name)))))
    (without name (filter (partial own-or-declared? unit)
                          (append (mentioned-names tree)
                                  (append-map (compose text-names third) (collect-nodes '(literal) tree)))))))

(defun repeated-type (unit name)
  "The node for the type of NAME in UNIT, as another procedure declares it."
  (let ((entry (find-symbol unit name)) (type (written-type unit name)))
    (if (and (eq? (symbol-ref entry :class) 'variable) (equal? (symbol-ref entry :type) '(character 1))
             (not (integer? (symbol-ref entry :value))) (not (symbol-has? entry 'deferred-length)))
        '(type character (keyword len (text "*")))
        type)))

(defun repeated-parts (unit name)
  "The nodes for the shape of NAME in UNIT and, if it is a constant, for its value, as its declarations have them."
  (let* ((trees (map declaration-tree (plain-declarations (unit-declarations unit))))
         (parts (append-map (lambda (tree) (cddr (entity-named tree name))) trees))
         (dimension (any (lambda (tree) (and (eq? (car tree) 'declare) (entity-named tree name)
                                             (find (lambda (attribute) (eq? (second attribute) 'dimension))
                                                   (third tree))))
                         trees)))
    (append (or (parts-of 'shape parts) (and dimension `((shape ,@(cddr dimension)))))
            (and (eq? (symbol-ref (find-symbol unit name) :class) 'constant) (parts-of 'value parts)))))

(defun outline-role (units unit run name)
  "How a subroutine for the statements RUN of UNIT, which is among UNITS, gets NAME: it is `passed`, a `constant` to
copy, an `external` to declare, `hosted` if only a contained procedure can see it, and else `seen` already."
  (let ((entry (find-symbol unit name)))
    (cond ((and (eq? (symbol-ref entry :class) 'procedure) (not (symbol-has? entry 'indirect))
                (matches? (symbol-ref entry :targets) `((target ,(? (partial eq? name))))))
           (if (or (member name (unit-declared-names unit)) (symbol-has? entry 'implicit)) 'external 'seen))
          ((not (or (own-name? units unit name) (eq? (car (symbol-ref entry :storage)) 'common)
                    (and (eq? name (unit-name unit)) (not (unit-ref unit :host)))))
           'seen)
          ((and (eq? (car (symbol-ref entry :storage)) 'common) (not (member name (unit-declared-names unit)))) 'seen)
          ((and (eq? (symbol-ref entry :class) 'constant) (parts-of 'value (repeated-parts unit name))
                (not (contains-node? '(enumerator) (map tree-if-declaration (unit-declarations unit))))
                (every (lambda (needed) (member (outline-role units unit run needed) '(constant seen)))
                       (declaration-needs unit name)))
           'constant)
          ((same-as-argument? units unit run entry) 'passed)
          (else 'hosted))))

(define +passed-attributes+ '(implicit intent-in intent-out intent-inout saved initialized allocatable contiguous value
                              assumed-length deferred-length)
  "The attributes of a variable that do not keep it from being passed as an argument.")

(defun same-as-argument? (units unit run entry)
  "Whether the variable ENTRY of UNIT, which is among UNITS, is the same as an argument of a subroutine that runs RUN:
nothing else reaches it meanwhile, and its declaration means there what it did when UNIT was entered."
  (and (eq? (symbol-ref entry :class) 'variable) (member (car (symbol-ref entry :storage)) '(dummy local))
       (subset? (symbol-ref entry :attributes) +passed-attributes+)
       (not (occurs? 'polymorphic (symbol-ref entry :type)))
       (not (and (symbol-has? entry 'saved) (may-recur? unit)))
       (not (and (unit-has? unit 'has-entries) (or (unit-ref unit :result) (symbol-ref entry :shape)
                                                   (equal? (symbol-ref entry :storage) '(dummy)))))
       (every (lambda (needed)
                (case (outline-role units unit run needed)
                  ((constant) t)
                  ((seen) (not (eq? (symbol-ref (find-symbol unit needed) :class) 'variable)))
                  ((passed) (steady? unit (second entry) needed))
                  (else nil)))
              (declaration-needs unit (second entry)))))

(defun steady? (unit name needed)
  "Whether what the declaration of NAME takes from the variable NEEDED is the same throughout a run of UNIT."
  (let ((entry (find-symbol unit needed)))
    (if (symbol-ref entry :shape)
        (and (not (deferred-symbol? entry))
             (not (mentions? (rewrite (match-lambda (`(element ,(or 'size 'lbound 'ubound) (var ,_) . ,more) more)
                                                    (other other))
                                      (list (written-type unit name) (repeated-parts unit name)))
                             needed)))
        (not (may-be-defined? unit (unit-body unit) needed)))))

(defun declaration-depth (unit name)
  "How many declarations of UNIT, each of which needs the next, lead away from that of NAME."
  (apply max 0 (map (lambda (needed) (1+ (declaration-depth unit needed))) (declaration-needs unit name))))

(defun may-be-defined? (unit statements name)
  "Whether one of STATEMENTS of UNIT may store into the variable NAME."
  (and (not (symbol-has? (find-symbol unit name) 'intent-in))
       (any (lambda (statement) (set-member? (may-write unit statement) name)) (running-statements statements))))

(defun liveness-around (unit run)
  "The set of the variables of UNIT that are live before or after the statements RUN."
  (let* ((marks (list (new-statement 'continue) (new-statement 'continue)))
         (marked (unit-with unit :body (replace-statements
                                        (if (rest run)
                                            `((,(first run) (,(first marks) ,(first run)))
                                              (,(last run) (,(last run) ,(second marks))))
                                            `((,(first run) (,(first marks) ,(first run) ,(second marks)))))
                                        (unit-body unit)))))
    (if (or (flow-obstacle unit) (contains-node? '(directive opaque) (unit-body unit)) (unit-has? unit 'has-entries))
        (list->set (map second (unit-symbols unit)))
        (apply set-union (map (compose (partial live-before marked) statement-id) marks)))))

(defun dead-scalar? (unit live name)
  "Whether the variable NAME of UNIT is a plain scalar that is not in the set LIVE."
  (let ((entry (find-symbol unit name)))
    (and (eq? (car (symbol-ref entry :storage)) 'local) (subset? (symbol-ref entry :attributes) '(implicit))
         (null? (symbol-ref entry :shape)) (type-bytes (symbol-ref entry :type)) (not (set-member? live name))
         (not (eq? name (unit-ref unit :result))))))

(defun subroutine-opening (unit plan name inside?)
  "The text that starts the subroutine NAME for the extraction PLAN from UNIT. INSIDE? it, less has to be declared."
  (let* ((rank (lambda (name) (length (symbol-ref (find-symbol unit name) :shape))))
         (arguments (sort-by (lambda (name) (list (declaration-depth unit name) (rank name)))
                             (extraction-arguments plan)))
         (trees `(,@(and (not inside?) (context-trees unit (extraction-constants plan)))
                  ,@(map (lambda (name) (repeated-tree unit (dummy-attributes unit (extraction-run plan) name) name))
                         arguments)
                  ,@(map (partial repeated-tree unit nil) (extraction-locals plan))
                  ,@(map (partial external-tree unit) (extraction-externals plan)))))
    (join (cons (format "~a~asubroutine ~a(~a)" (if (unit-has? unit 'pure) "pure " "")
                        (if (may-recur? unit) "recursive " "") name (join (extraction-arguments plan) ", "))
                (map (lambda (tree) (str "  " (statement-text tree (eq? (car tree) 'declare))))
                     (joined-declarations trees)))
          "\n")))

(defun may-recur? (unit)
  "Whether UNIT may be entered while it runs."
  (or (unit-has? unit 'recursive) (getf (unit-outline unit) :recursive)))

(defun context-trees (unit constants)
  "The trees of UNIT's USE statements and IMPLICIT NONE, and of the declarations of its CONSTANTS."
  (let ((trees (map declaration-tree (plain-declarations (unit-declarations unit)))))
    (append (parts-of 'use trees)
            (filter (lambda (tree) (matches? tree `(other ,(? (partial string-prefix? "implicit"))))) trees)
            (map (partial repeated-tree unit '((attribute parameter)))
                 (sort-by (partial declaration-depth unit) constants)))))

(defun repeated-tree (unit attributes name)
  "The declaration of NAME of UNIT for another procedure, with the nodes ATTRIBUTES."
  `(declare ,(repeated-type unit name) ,attributes (entity (var ,name) ,@(repeated-parts unit name))))

(defun external-tree (unit name)
  "The declaration of the external procedure NAME of UNIT."
  (if (and (symbol-ref (find-symbol unit name) :type) (pair? (written-type unit name)))
      `(declare ,(written-type unit name) ((attribute external)) (entity (var ,name)))
      `(specify (attribute external) (entity (var ,name)))))

(defun dummy-attributes (unit run name)
  "The nodes of the attributes that the variable NAME of UNIT has as a dummy of a subroutine for the statements RUN.
Without an intent, a compiler takes every use; only a pure procedure must state one."
  (let* ((entry (find-symbol unit name))
         (only-read? (or (symbol-has? entry 'intent-in) (not (has-defining-use? run name))
                         (and (unit-has? unit 'pure)
                              (member name (map loop-index (counted-loops-around unit (first run))))))))
    (append (filter-map (lambda (word) (and (symbol-has? entry word) `(attribute ,word))) '(allocatable contiguous))
            (cond (only-read? '((attribute intent (text "in"))))
                  ((unit-has? unit 'pure) '((attribute intent (text "inout"))))
                  (else nil)))))

(defun has-defining-use? (run name)
  "Whether NAME stands in the statements RUN where it could be given a value. A subscript or an operand cannot."
  (let ((itself? (lambda (node) (let ((value (argument-value node)))
                                  (and (designator? value) (eq? (designator-name value) name))))))
    (any (match-lambda (`(,(or 'assign 'point) ,_ ,target ,_) (or (itself? target) (not (designator? target))))
                       (`(do ,_ ,_ ,index . ,_) (itself? index))
                       (`(io ,_ ,verb ,specifiers . ,items)
                        (or (any itself? specifiers) (and (eq? verb 'read) (mentions? items name))))
                       (`(,(or 'function 'bound-function 'implied-do) . ,parts) (any itself? (filter pair? parts)))
                       (statement (mentions? (statement-header statement) name)))
         (collect-nodes '(assign point do io function bound-function implied-do call intrinsic-call bound-call
                          defined-assign allocation associate select-type select-rank image-control directive)
                        run))))

(defun joined-declarations (trees)
  "The declarations TREES with each run that has one type and the same attributes as one."
  (reverse (fold (lambda (earlier tree)
                   (match (list tree (first earlier))
                     (`((declare ,type ,attributes ,entity) (declare ,type ,attributes . ,_))
                      (cons `(,@(first earlier) ,entity) (rest earlier)))
                     (_ (cons tree earlier))))
                 nil trees)))
