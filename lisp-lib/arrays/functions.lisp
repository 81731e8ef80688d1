;;; An array-valued function that is a few assignments in a row stands for the definition that they give its result.
;;; They are followed in a copy of the caller that has a further symbol for each value of each of the function's arrays.

(defrecord inlining "How far the function CALLEE has been followed. UNIT is the caller with the further symbols, and
MEANINGS has (NAME EXPRESSION) for what the function's names stand for there. ACTUALS has the same for the bare names of
the dummies whose actuals are variables." (unit callee meanings actuals))

(define +longest-inlined-function+ 12 "A function of more assignments is not inlined.")

(defun inlined-view (unit name arguments)
  "The view of the array-valued function NAME on ARGUMENTS."
  (let* ((callee (and (not *strict-fp*) (not (unit-has? unit 'promoted-kinds)) (only-callee unit name)))
         (body (or (and callee (straight-body callee))
                   (give-up "the function ~a is more than a few assignments" (display-name name))))
         (bindings (call-bindings unit name (unit-ref callee :index) arguments)))
    (for-each add-trait! '(saves inlines))
    (parameterize ((*defined* *defined*))
      (let ((final (fold with-statement-followed
                         (fold with-argument (make-inlining :unit unit :callee callee)
                               (sort-by (lambda (`(,dummy ,_)) (shape-dependence (find-symbol callee dummy))) bindings))
                         body)))
        (definition-view (or (current-definition final (unit-ref callee :result))
                             (give-up "the function ~a does not assign its result" (display-name name))))))))

(defun elemental-binding-view (unit name arguments)
  "The view of the elemental binding NAME on ARGUMENTS. Its formula, with arrays for scalars, spares a dispatch for each
element."
  (let* ((callee (and (not *strict-fp*) (not (unit-has? unit 'promoted-kinds)) (only-callee unit name)))
         (body (or (and callee (formula-body callee))
                   (give-up "the function ~a is more than a few assignments" (display-name name))))
         (final (fold with-statement-followed
                      (fold with-elemental-argument (make-inlining :unit unit :callee callee)
                            (call-bindings unit name (unit-ref callee :index) arguments))
                      body))
         (value (name-meaning final (unit-ref callee :result))))
    (when (> (length (collect-nodes '(var element component) value)) +most-recomputed+)
      (give-up "too much would be computed again"))
    (for-each add-trait! '(saves inlines))
    (ranked-view unit value)))

(defun formula-body (callee)
  "The `straight-body` of CALLEE, if that applies only operators and elemental intrinsics, and only to scalars."
  (when-let (body (straight-body callee))
    (and (not (contains-node? '(element function allocation complex) body))
         (every (lambda (node) (eq? (intrinsic-family (second node)) 'elemental)) (collect-nodes '(intrinsic) body))
         (every (lambda (node) (and (null? (subscripts-of node)) (scalar-expression? callee node)))
                (collect-nodes '(var component) body))
         body)))

(defun with-elemental-argument (inlining `(,dummy ,actual))
  "INLINING with ACTUAL, which may be an array, for the scalar DUMMY."
  (let ((unit (inlining-unit inlining)))
    (if (scalar-expression? unit actual)
        (with-argument inlining (list dummy actual))
        (let ((type (symbol-ref (plain-entry inlining dummy) :type)))
          (unless (and (equal? (expression-type unit actual) type) (not (calls-procedure? actual)))
            (no-meaning inlining dummy))
          (with-meaning inlining dummy (as-assigned unit type actual))))))

(defun only-callee (unit name)
  "The one unit that a call of NAME in UNIT runs, unless that is recursive; else nil."
  (match (and (known-procedure? unit name) (null? (rest (call-targets unit name))) (procedure-definitions unit name))
    (`(,index) (and (not (getf (outline-of (unit-program unit) index) :recursive))
                    (without-callers (program-unit (unit-program unit) index))))
    (_ nil)))

(defun reachable-components (unit name)
  "The symbols of the components that the function NAME uses and UNIT does not, if the two are in one module. Whatever
component one of them has access to, the other has too."
  (when-let (callee (only-callee unit name))
    (let ((host (lambda (own) (butlast (split (str (unit-key own)) "::")))))
      (and (= (length (host unit)) 1) (equal? (host unit) (host callee)) (straight-body callee)
           (filter (lambda (entry) (and (eq? (symbol-ref entry :class) 'component)
                                        (not (find-symbol unit (second entry)))))
                   (unit-symbols callee))))))

(defun shape-dependence (entry)
  "0 for the symbol ENTRY if its bounds name nothing, and else 1."
  (if (mentioned-names (symbol-ref entry :shape)) 1 0))

(defun straight-body (callee)
  "The statements of the function CALLEE, if they are a few plain assignments and allocations."
  (let* ((statements (remove (lambda (statement) (statement-is? statement 'declaration)) (unit-body callee)))
         (body (if (matches? (last statements) `(return ,_ nil)) (butlast statements) statements)))
    (and (<= (length body) +longest-inlined-function+)
         (not (flow-obstacle callee)) (not (names-in-complex? body))
         (not (intersection '(has-entries varies-with-openmp promoted-kinds) (unit-ref callee :attributes)))
         (every (lambda (statement) (and (matches? statement (or `(assign . ,_) `(allocation ,_ allocate nil . ,_)))
                                         (null? (statement-flags callee statement))))
                body)
         (not (contains-node? '(substring structure array coindexed statement-function bound-function defined-operation)
                              body))
         body)))

(defun plain-entry (inlining name)
  "The symbol NAME of the function, which must be a variable of plain numbers or logical values."
  (let ((entry (find-symbol (inlining-callee inlining) name)))
    (unless (and (eq? (symbol-ref entry :class) 'variable) (type-bytes (symbol-ref entry :type))
                 (subset? (symbol-ref entry :attributes) '(intent-in implicit contiguous allocatable)))
      (no-meaning inlining name))
    entry))

(defun no-meaning (inlining name)
  "Give up on NAME of the function."
  (give-up "~a of ~a has no plain meaning here" (display-name name) (unit-name (inlining-callee inlining))))

(defun with-meaning (inlining name expression)
  "INLINING with EXPRESSION for NAME."
  (inlining-with inlining :meanings (cons (list name expression) (inlining-meanings inlining))))

(defun with-symbol (inlining entry)
  "INLINING with the symbol ENTRY in its unit."
  (let ((unit (inlining-unit inlining)))
    (inlining-with inlining :unit (unit-with unit :symbols (append (unit-symbols unit) (list entry))))))

(defun inlined-name (name)
  "A name for NAME of a function that no other has."
  (symbol-append name "@inlined" (fresh-id)))

(defun inlined-name? (name)
  "Whether `inlined-name` gave NAME."
  (and (symbol? name) (string-contains? (symbol->string name) "@inlined")))

(defun with-definition (inlining name definition)
  "INLINING with DEFINITION for the function's array NAME."
  (let ((own (inlined-name name)))
    (push! (list own definition) *defined*)
    (with-meaning (with-symbol inlining
                               `(symbol ,own :class variable :type ,(symbol-type (inlining-callee inlining) name)
                                        :shape ,(map (constantly '(bounds nil nil)) (definition-starts definition))
                                        :attributes (new) :storage (local ,(unit-key (inlining-unit inlining)) ,own 0)))
                  name `(var ,own))))

(defun current-definition (inlining name)
  "The definition that the function's array NAME has so far, or nil."
  (definition-of (second (lookup name (inlining-meanings inlining)))))

(defun with-argument (inlining `(,dummy ,actual))
  "INLINING with ACTUAL for DUMMY. The function's only record stands for a variable of its very type."
  (let* ((unit (inlining-unit inlining)) (callee (inlining-callee inlining)) (entry (find-symbol callee dummy))
         (record? (lambda (name) (eq? (type-class (symbol-type callee name)) 'derived))))
    (cond ((not (record? dummy)) (with-dummy-bound inlining dummy actual))
          ((and (designator? actual) (scalar-expression? unit actual) (null? (symbol-ref entry :shape))
                (= (count record? (unit-ref callee :dummies)) 1) (subset? (symbol-ref entry :attributes) '(intent-in))
                (equal? (take (expression-type unit actual) 2) (take (symbol-ref entry :type) 2)))
           (with-meaning inlining dummy (spelled-out unit actual)))
          (else (no-meaning inlining dummy)))))

(defun with-dummy-bound (inlining dummy actual)
  "INLINING with ACTUAL for DUMMY, which holds numbers or logical values."
  (let ((unit (inlining-unit inlining)) (entry (plain-entry inlining dummy)))
    (unless (and (equal? (expression-type unit actual) (symbol-ref entry :type)) (not (deferred-symbol? entry)))
      (no-meaning inlining dummy))
    (if (symbol-ref entry :shape)
        (let* ((view (ranked-view unit actual))
               (`(,starts ,extents) (declared-frame inlining entry))
               (bound (with-definition inlining dummy
                                       (make-definition :starts starts :view (sparingly view) :whole t))))
          (unless (= (view-rank view) (length starts)) (no-meaning inlining dummy))
          (for-each (lambda (declared own) (not-negative! own) (when declared (add-condition! `(== ,declared ,own))))
                    extents (array-view-extents view))
          (if (plain-section? unit actual)
              (inlining-with bound :actuals (cons (list dummy actual) (inlining-actuals inlining)))
              bound))
        (progn (unless (and (scalar-expression? unit actual) (not (calls-procedure? actual)))
                 (no-meaning inlining dummy))
               (with-meaning inlining dummy (as-assigned unit (symbol-ref entry :type) actual))))))

(defun declared-frame (inlining entry)
  "(STARTS EXTENTS) as the function declares its array ENTRY, with nil for an extent that it leaves open. Scalars have
their values on entry."
  (let* ((on-entry (inlining-with inlining :meanings (filter (lambda (`(,name ,_))
                                                                (member name
                                                                        (unit-ref (inlining-callee inlining) :dummies)))
                                                              (inlining-meanings inlining)))))
    (bounds-frame on-entry (map cdr (symbol-ref entry :shape)))))

(defun bounds-frame (inlining bounds)
  "(STARTS EXTENTS) for the function's BOUNDS, each (LOWER UPPER)."
  (let* ((unit (inlining-unit inlining))
         (value (lambda (bound)
                  (when (matches? bound `(text ,_)) (give-up "a function takes an array of assumed size"))
                  (framed! unit (bound-as-asked unit (in-callers-names inlining bound)))))
         (starts (map (lambda (`(,lower ,_)) (if lower (value lower) 1)) bounds)))
    (list starts (map (lambda (`(,_ ,upper) start) (and upper (plus (minus (value upper) start) 1))) bounds starts))))

(defun with-statement-followed (inlining statement)
  "INLINING after the function's STATEMENT."
  (match statement
    (`(allocation ,_ ,_ ,_ . ,objects) (fold with-allocation-followed inlining objects))
    (`(assign ,_ (,(or 'var 'element) ,name . ,subscripts) ,value)
     (let* ((entry (local-entry inlining name))
            (known (fold with-procedure inlining (unique (map second (collect-nodes '(function) value)))))
            (unit (inlining-unit known))
            (own (as-assigned unit (symbol-ref entry :type) (in-callers-names known value))))
       (if (symbol-ref entry :shape)
           (with-definition known name (assigned-definition known entry (in-callers-names known subscripts) value
                                                            (expression-view unit own)))
           (with-meaning known name own))))
    (_ (give-up "a function assigns to what is not a variable"))))

(defun local-entry (inlining name)
  "The `plain-entry` for NAME, which must be a local variable of the function."
  (let ((entry (plain-entry inlining name)))
    (unless (matches? (symbol-ref entry :storage)
                      `(local ,(? (partial eq? (unit-key (inlining-callee inlining)))) . ,_))
      (no-meaning inlining name))
    entry))

(defun with-allocation-followed (inlining object)
  "INLINING after the function has allocated OBJECT, whose elements have no values yet."
  (match object
    (`(element ,name . ,bounds) :when (not (contains-node? '(range) bounds))
     (local-entry inlining name)
     (let ((`(,starts ,extents) (bounds-frame inlining (map (partial list 1) bounds))))
       (for-each not-negative! extents)
       (with-definition inlining name
                        (make-definition :starts starts :whole t :view (make-array-view :extents extents)))))
    (_ (no-meaning inlining (second object)))))

(defun assigned-definition (inlining entry subscripts value view)
  "The definition of the function's array ENTRY once its SUBSCRIPTS are assigned VALUE, which has VIEW."
  (let* ((earlier (current-definition inlining (second entry)))
         (`(,starts ,extents)
          (cond ((and (deferred-symbol? entry) (null? subscripts) (array-view-extents view))
                 (when (bounds-source (inlining-callee inlining) value) (no-meaning inlining (second entry)))
                 (list (map (constantly 1) (array-view-extents view)) (array-view-extents view)))
                (earlier (list (definition-starts earlier) (definition-extents earlier)))
                (else (declared-frame inlining entry)))))
    (unless (every identity extents) (no-meaning inlining (second entry)))
    (for-each not-negative! extents)
    (with-piece (inlining-unit inlining) starts extents
                (and earlier (array-view-element (definition-view earlier)) earlier)
                subscripts view)))

(defun with-procedure (inlining name)
  "INLINING with a meaning for the procedure NAME that the function calls: the caller's own, if that is the same."
  (let ((entry (find-symbol (inlining-callee inlining) name)) (own (inlined-name name)))
    (cond ((or (symbol-has? entry 'indirect) (null? (symbol-ref entry :targets))) (no-meaning inlining name))
          ((and (equal? (find-symbol (inlining-unit inlining) name) entry) (null? (scoping-constructs *lowered-unit*)))
           (with-meaning inlining name `(var ,name)))
          (else (with-meaning (with-symbol inlining `(symbol ,own ,@(putf (cddr entry) :attributes '(new))))
                              name `(var ,own))))))

(defun in-callers-names (inlining tree)
  "The function's expression TREE, or a list of them, in the names of the caller."
  (let ((within (partial in-callers-names inlining)))
    (match tree
      ((? (complement pair?)) tree)
      (`(literal . ,_) (with-numbered-kind tree))
      (`(var ,name) (or (lookup name (inlining-actuals inlining)) (name-meaning inlining name)))
      (`(,(and head (or 'element 'function)) ,name . ,operands)
       (match (name-meaning inlining name)
         (`(var ,own) `(,head ,own ,@(map within operands)))
         (_ (no-meaning inlining name))))
      (`(component ,base ,name . ,subscripts) (component-meaning inlining (within base) name (map within subscripts)))
      (`(intrinsic ,name . ,arguments) :when (eq? (intrinsic-family name) 'inquiry) (inquiry-meaning inlining tree))
      (_ (map within tree)))))

(defun component-meaning (inlining base name subscripts)
  "The component NAME of the caller's record BASE, with SUBSCRIPTS. The caller must name it too, and so has access."
  (let ((unit (inlining-unit inlining)))
    (unless (and (designator? base) (eq? (type-class (expression-type unit base)) 'derived) (find-symbol unit name))
      (no-meaning inlining name))
    (let ((designator `(component ,base ,name ,@subscripts)))
      (if-let (part (when-let (variable (find-variable unit (designator-name base)))
                      (find-part unit variable (rest (map car (designator-parts designator))))))
          (or (part-designator unit (variable-name part) designator) designator)
          designator))))

(defun with-numbered-kind (literal)
  "LITERAL with a number for its kind, if it names one."
  (match literal
    (`(literal ,type ,text ,value) :when (or (string-contains? text "_") (not (type-bytes type)))
     (unless (type-bytes type) (give-up "the type of ~a is not plain to see" text))
     `(literal ,type ,(str (first (split text "_")) "_" (second type)) ,value))
    (_ literal)))

(defun inquiry-meaning (inlining `(intrinsic ,name . ,arguments))
  "What the function's inquiry NAME on ARGUMENTS comes to. Only SIZE with no KIND is followed."
  (match (cons name (inquiry-arguments arguments))
    (`(size (var ,array) ,dimension nil)
     (let ((extents (if-let (definition (current-definition inlining array))
                        (definition-extents definition)
                        (second (declared-frame inlining (local-entry inlining array)))))
           (callee (inlining-callee inlining)))
       (unless (every identity extents) (no-meaning inlining array))
       (for-each not-negative! extents)
       (let ((extent (if (or dimension (null? (rest extents)))
                         (nth (dimension-number callee dimension (length extents)) extents)
                         (fold (partial list '*) (first extents) (rest extents)))))
         (if (equal? (expression-type (inlining-unit inlining) extent) +default-integer+)
             `(paren ,extent)
             `(intrinsic int ,extent)))))
    (`(size ,(and array `(component . ,_)) ,dimension nil)
     `(intrinsic size ,@(in-callers-names inlining (cons array (and dimension (list dimension))))))
    (_ (give-up "a function asks for ~a" (string-upcase (str name))))))

(defun name-meaning (inlining name)
  "What the function's NAME stands for: the value that it has been given, a constant's, or a global that the caller
names."
  (let* ((callee (inlining-callee inlining)) (unit (inlining-unit inlining))
         (entry (find-symbol callee name)) (variable (find-variable callee name)))
    (cond ((lookup name (inlining-meanings inlining)))
          ((and (eq? (symbol-ref entry :class) 'constant) (null? (symbol-ref entry :shape)) (symbol-ref entry :value)
                (not (contains-node? '(component array structure function) (symbol-ref entry :value))))
           (let ((value (as-assigned unit (symbol-ref entry :type)
                                     (in-callers-names inlining (symbol-ref entry :value)))))
             (if (integer? value) `(paren ,value) value)))
          ((when-let (own (and variable (global-variable? variable) (type-bytes (variable-type variable))
                               (adopt-variable unit variable)))
             (and (not (variable-foreign own)) (not (block-local? own)) (not (definition-of (variable-name own)))
                  `(var ,(variable-name own)))))
          (else (no-meaning inlining name)))))
