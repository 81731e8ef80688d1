;;; Writing out a call of a PURE procedure, in whose own loops OpenMP allows no directive.

(defrecord pure-call "The CALL in STATEMENT of the unit CALLEE, which has the statements BODY. BINDINGS has
(DUMMY ACTUAL), also for an array result and the variable that gets it."
  (statement call callee body bindings))

(define +largest-pure-body+ 60 "A PURE procedure with more statements is not written out.")

(defun pure-work? (program index)
  "Whether the unit INDEX of PROGRAM is PURE and has a loop, or is such a subroutine with work in array statements."
  (let ((outline (outline-of program index)))
    (and (intersection '(pure elemental) (getf outline :attributes))
         (or (positive? (getf outline :loops))
             (and (eq? (getf outline :kind) 'subroutine) (array-work-in? program index))))))

(defun pure-callee (unit name)
  "The index of the one PURE procedure with loops that a call of NAME in UNIT runs, or nil."
  (match (and (known-procedure? unit name) (null? (rest (call-targets unit name))) (procedure-definitions unit name))
    (`(,index) (let ((outline (outline-of (unit-program unit) index)))
                 (and (pure-work? (unit-program unit) index) (not (getf outline :recursive))
                      (not (member 'impure (getf outline :attributes)))
                      index)))
    (_ nil)))

(defun only-call (statement)
  "The (PROCEDURE ARGUMENT...) of STATEMENT, if that is a CALL or an assignment with one call that it makes once."
  (match (list statement (calls-in statement))
    (`((call . ,_) (,call)) (and (not (calls-procedure? (rest call))) call))
    (`((assign ,_ ,(? designator? target) ,value) (,call))
     (and (occurs? (cons 'function call) value) (not (contains-node? '(implied-do and or) value))
          (not (member 'merge (map second (collect-nodes '(intrinsic) value))))
          (not (calls-procedure? (list target (rest call) (substitute `((,(cons 'function call) 0)) value))))
          call))
    (_ nil)))

(defun counted-callee (callee)
  "CALLEE with counted loops in place of DO CONCURRENT, as far as that can be done."
  (fold (lambda (callee loop) (first (as-counted-loop callee (find-loop callee loop))))
        callee (filter (lambda (statement) (statement-is? statement 'do-concurrent))
                       (reverse (unit-statements callee)))))

(defun plain-pure-body (callee)
  "The statements of CALLEE without a last RETURN, if they are assignments, loops and IFs that call nothing."
  (let* ((body (if (matches? (last (unit-body callee)) `(return ,_ nil))
                   (butlast (unit-body callee))
                   (unit-body callee)))
         (statements (all-statements body)))
    (and (not (flow-obstacle callee))
         (not (intersection '(has-entries varies-with-openmp promoted-kinds) (unit-ref callee :attributes)))
         (<= (length statements) +largest-pure-body+)
         (every (lambda (statement) (and (or (statement-is? statement 'assign 'do 'while 'if 'continue)
                                             (matches? statement `(,(or 'exit 'cycle) ,_ nil)))
                                         (null? (statement-flags callee statement))))
                statements)
         (not (calls-procedure? body)) (not (names-in-complex? body))
         (not (contains-node? '(component substring structure implied-do text type-spec) body))
         (not (any second (collect-nodes '(array) body)))
         (not (any (lambda (literal) (eq? (type-class (second literal)) 'character)) (collect-nodes '(literal) body)))
         body)))

(defun statement-pure-call (unit statement)
  "The pure-call that STATEMENT is, or nil."
  (when-let* ((`(,name . ,arguments) (only-call statement))
              (index (pure-callee unit name))
              (callee (counted-callee (without-callers (program-unit (unit-program unit) index))))
              (body (plain-pure-body callee)))
    (make-pure-call :statement statement :call (cons name arguments) :callee callee :body body
                    :bindings (append (and (array-result callee) `((,(unit-ref callee :result) ,(third statement))))
                                      (call-bindings unit name index arguments)))))

(defun array-result (callee)
  "The result of CALLEE if that is an array, and else nil."
  (when-let (result (and (unit-ref callee :result) (find-variable callee (unit-ref callee :result))))
    (and (variable-shape result) result)))

(defun result-fits? (unit site)
  "Whether the result of the pure-call SITE, if it is an array, can be built in the variable that it is assigned to."
  (or (not (array-result (pure-call-callee site)))
      (match (pure-call-statement site)
        ((and statement `(assign ,_ (var ,name) (function . ,_)))
         (let ((target (find-variable unit name)))
           (and target
                (not (any (lambda (read) (let ((other (reference-variable read)))
                                           (or (eq? (variable-name other) (variable-name target))
                                               (may-alias? unit target other))))
                          (remove write-reference? (statement-references unit statement)))))))
        (_ nil))))

(defun pure-meaning (unit site name)
  "What NAME of the callee becomes at the pure-call SITE: (same EXPRESSION), (shifted ARRAY) for an array whose
subscripts count from 1, (new [VALUE]), or nil."
  (let* ((callee (pure-call-callee site))
         (variable (find-variable callee name))
         (actual (lookup name (pure-call-bindings site))))
    (cond ((not variable) (when-let (value (constant-meaning unit callee name)) `(same ,value)))
          ((or (not (type-bytes (variable-type variable)))
               (intersection '(optional value pointer allocatable volatile equivalenced threadprivate assumed-rank
                               coarray)
                             (variable-attributes variable)))
           nil)
          ((and actual (variable-shape variable)) (array-meaning unit site variable actual))
          ((variable-has? variable 'dummy)
           (and actual (argument-meaning unit (pure-call-statement site) callee variable actual)))
          ((global-variable? variable)
           (let ((own (adopt-variable (awake unit) variable)))
             (and (not (variable-foreign own)) (not (block-local? own)) `(same (var ,(variable-name own))))))
          (else (and (variable-bytes variable) (<= (variable-bytes variable) 1024) (not (variable-has? variable 'saved))
                     '(new))))))

(defun unknown-kinds? (tree)
  "Whether a literal in TREE names a kind whose number is not known. That name may mean nothing in another unit."
  (any (lambda (`(literal ,type ,text ,_)) (and (string-contains? text "_") (not (type-bytes type))))
       (collect-nodes '(literal) tree)))

(defun constant-meaning (unit callee name)
  "An expression of UNIT for the named constant NAME of CALLEE, or nil."
  (let* ((entry (find-symbol callee name)) (value (symbol-ref entry :value)))
    (cond ((not (and (eq? (symbol-ref entry :class) 'constant) (type-bytes (symbol-ref entry :type)))) nil)
          ((not value) (when-let (home (and (not (symbol-ref entry :shape)) (constant-home callee name)))
                         (constant-meaning unit home name)))
          ((and (null? (mentioned-names value)) (equal? entry (find-symbol unit name))) `(var ,name))
          ((or (symbol-ref entry :shape) (not (equal? (expression-type callee value) (symbol-ref entry :type)))
               (contains-node? '(element component substring array structure) value) (unknown-kinds? value))
           nil)
          ((and (integer? value) (>= value 0)) value)
          (else (let ((inner (map (lambda (other) (list `(var ,other) (constant-meaning unit callee other)))
                                  (mentioned-names value))))
                  (and (every second inner)
                       (every (lambda (node) (intrinsic-available? unit (second node)))
                              (collect-nodes '(intrinsic) value))
                       `(paren ,(substitute inner (with-known-kinds unit value)))))))))

(defun constant-home (callee name)
  "The module or the host that defines the constant NAME of CALLEE, or nil if that is not plain."
  (let ((host (and (unit-ref callee :host) (host-unit callee))))
    (cond ((or (not host) (eq? (unit-kind host) 'module)) (defining-module callee name))
          ((or (declarations-of callee 'use 'import)
               (not (eq? (symbol-ref (find-symbol host name) :class) 'constant))) nil)
          ((symbol-ref (find-symbol host name) :value) host)
          (else (constant-home host name)))))

(defun defining-module (callee name)
  "The module that CALLEE gets the constant NAME from, if only one has such a constant and none gives that name to
another; else nil."
  (let* ((program (unit-program callee))
         (`(,modules ,renamed) (program-fact program 'module-constants (lambda () (module-constants program)))))
    (and (or (not (unit-ref callee :host)) (assoc (unit-ref callee :host) modules))
         (not (member name renamed)) (not (assoc name (module-renames callee)))
         (match (filter (lambda (`(,_ ,_ ,names)) (set-member? names name)) modules)
           (`((,_ ,index ,_)) (program-unit program index))
           (_ nil)))))

(defun module-constants (program)
  "(MODULES RENAMED): (KEY INDEX NAMES) for the constants that each module of PROGRAM defines, and the names that their
USE statements make up."
  (let ((modules (map (partial program-unit program) (module-indices program)))
        (defined? (lambda (entry) (and (eq? (symbol-ref entry :class) 'constant) (symbol-ref entry :value)))))
    (list (map (lambda (module)
                 (list (unit-key module) (unit-ref module :index)
                       (list->set (map second (filter defined? (unit-symbols module))))))
               modules)
          (map first (append-map module-renames modules)))))

(defun with-known-kinds (unit tree)
  "TREE with a number for the kind of each literal, unless its name stands for that number in UNIT."
  (rewrite (match-lambda
            ((and literal `(literal (,class ,kind) ,(? (lambda (text) (string-contains? text "_")) text) ,value))
             (let ((`(,digits . ,suffix) (split text "_")))
               (if (eq? (constant-value unit `(var ,(string->symbol (string-downcase (join suffix "_"))))) kind)
                   literal
                   `(literal (,class ,kind) ,(str digits "_" kind) ,value))))
            (other other))
           tree))

(defun array-meaning (unit site array actual)
  "As `pure-meaning`, for the ARRAY of the callee that is bound to ACTUAL."
  (when-let (own (match actual (`(var ,name) (find-variable unit name)) (_ nil)))
    (let* ((name (variable-name array))
           (body (pure-call-body site))
           (by-elements? (not (or (occurs? `(var ,name) body)
                                  (any (lambda (node) (and (eq? (second node) name) (contains-node? '(range) node)))
                                       (collect-nodes '(element) body))))))
      (and (equal? (variable-type own) (variable-type array)) (= (variable-rank own) (variable-rank array))
           (not (intersection '(optional volatile assumed-rank) (variable-attributes own)))
           (every (lambda (`(bounds ,lower ,_)) (member lower '(nil 1))) (variable-shape array))
           (cond ((or (assumed-shape? array) (not (variable-has? array 'dummy))
                      (and by-elements? (= (variable-rank array) 1)))
                  `(shifted ,(second actual)))
                 (else (and by-elements? (statement-is? (pure-call-statement site) 'call)
                            (same-bounds? unit (pure-call-statement site) (pure-call-callee site) array own)
                            `(same ,actual))))))))

(defun names-needed (site)
  "The names of the callee that writing out the pure-call SITE needs."
  (let ((callee (pure-call-callee site)))
    (unique (append (mentioned-names (pure-call-body site)) (unit-ref callee :dummies)
                    (and (unit-ref callee :result) (list (unit-ref callee :result)))
                    (when-let (result (array-result callee)) (mentioned-names (variable-shape result)))))))

(defun can-write-out? (unit site &optional (meaning pure-meaning))
  "Whether the pure-call SITE can be replaced by the statements of its procedure, with that MEANING for their names."
  (let* ((statement (pure-call-statement site))
         (result (array-result (pure-call-callee site)))
         (trees (list (pure-call-body site) (and result (variable-shape result)))))
    (and (not (text-obstacle unit statement)) (not (unit-has? unit 'promoted-kinds))
         (not (any (lambda (around) (or (scoping-construct? around) (statement-is? around 'where)))
                   (statement-ancestors unit statement)))
         (not (calls-procedure? trees)) (not (contains-node? '(component) trees)) (not (unknown-kinds? trees))
         (every (partial intrinsic-available? unit)
                (list* 'lbound 'size 'allocated 'associated (map second (collect-nodes '(intrinsic) trees))))
         (not (any (lambda (name) (symbol-has? (find-symbol unit name) 'optional)) (mentioned-names statement)))
         (result-fits? unit site)
         (every (partial meaning unit site) (names-needed site)))))

(defun written-out (unit site)
  "The statements, within `edit-unit`, that replace the statement of the pure-call SITE."
  (let* ((callee (pure-call-callee site))
         (`(,setup ,translate)
          (names-in-caller! unit site pure-meaning
                            (lambda (name)
                              (declare-like-callee! unit callee name
                                                    (str (display-name name) "_" (unit-name callee)))))))
    (where-present unit (pure-call-statement site)
                   (append setup (with-result unit site translate
                                              (cons (new-note 'inlined (unit-name callee))
                                                    (written-body site translate)))))))

(defun declare-like-callee! (unit callee name stem)
  "Declare a variable of UNIT that is named after STEM and is like NAME of CALLEE, within `edit-unit`."
  (declare-variable! unit stem :type (symbol-type callee name) :shape (variable-shape (find-variable callee name))))

(defun names-in-caller! (unit site meaning declare)
  "(SETUP TRANSLATE) for the pure-call SITE: the statements that set the new variables, which DECLARE gives for the
names that have no other MEANING, and a function that puts a tree of the callee into the names of UNIT."
  (let* ((setup nil)
         (meanings (map (lambda (name)
                          (match (meaning unit site name)
                            (`(new . ,value) (let ((own `(var ,(declare name))))
                                               (when value (push! (new-assignment own (first value)) setup))
                                               `(,name (same ,own))))
                            (other (list name other))))
                        (names-needed site))))
    (list (reverse setup) (partial in-caller-names unit (pure-call-statement site) meanings))))

(defun written-body (site translate)
  "The body of the pure-call SITE as new statements, after the function TRANSLATE."
  (rewrite-statements (lambda (`(,kind ,_ . ,fields))
                        (list (apply new-statement kind (if (member kind '(do while if))
                                                            (cons nil (rest fields)) fields))))
                      (translate (pure-call-body site))))

(defun or-as-it-was (unit statement conditions statements)
  "STATEMENTS if CONDITIONS hold, and otherwise a copy of STATEMENT."
  (if conditions
      (list (new-if (conjunction conditions) statements
                    (cons (new-note 'serial "the call as it was, for when the test above fails")
                          (duplicate-statements unit (list statement)))))
      statements))

(defun where-present (unit statement statements)
  "STATEMENTS in place of STATEMENT, where the arrays that they ask about are there."
  (or-as-it-was unit statement
                (map (lambda (name)
                       `(intrinsic ,(if (symbol-has? (find-symbol unit name) 'pointer) 'associated 'allocated)
                                   (var ,name)))
                     (filter (lambda (name) (deferred-symbol? (find-symbol unit name))) (inquired-names statements)))
                statements))

(defun with-result (unit site translate body)
  "BODY, which does the work of the pure-call SITE, and what then remains of its statement. An allocatable gets an array
result in place only if it has the shape already. TRANSLATE gives an expression of the callee in the names of UNIT."
  (let* ((statement (pure-call-statement site)) (callee (pure-call-callee site)) (target (third statement)))
    (cond ((not (unit-ref callee :result)) body)
          ((not (array-result callee))
           (append body (list (substitute `((,(cons 'function (pure-call-call site))
                                             ,(translate `(var ,(unit-ref callee :result)))))
                                          statement))))
          ((not (symbol-has? (find-symbol unit (second target)) 'allocatable)) body)
          (else (or-as-it-was unit statement
                              (map-indexed (lambda (k `(bounds ,_ ,upper))
                                             `(== (intrinsic size ,target ,(1+ k)) ,(translate upper)))
                                           (variable-shape (array-result callee)))
                              body)))))

(defun in-caller-names (unit statement meanings tree)
  "TREE, which is a callee's, at STATEMENT of UNIT. MEANINGS has (NAME MEANING) for its names."
  (let ((translate (partial in-caller-names unit statement meanings)))
    (match tree
      (`(intrinsic size (var ,name) . ,more) :when (eq? (first (lookup name meanings)) 'shifted)
       `(intrinsic size (var ,(second (lookup name meanings))) ,@(map translate more)))
      (`(,(or 'var 'element) ,name . ,subscripts)
       (match (lookup name meanings)
         (`(same ,expression) (if subscripts `(element ,(second expression) ,@(map translate subscripts)) expression))
         (`(shifted ,array) (shifted-designator unit statement array (map translate subscripts)))))
      (`(literal . ,_) (with-known-kinds unit tree))
      ((? pair?) (map translate tree))
      (_ tree))))

(defun shifted-designator (unit statement array subscripts)
  "The part of ARRAY that SUBSCRIPTS name when they count from 1; with none, a section that is all of it."
  (let* ((context (statement-context unit statement))
         (variable (find-variable unit array))
         (lowers (map first (if context (array-bounds unit context variable)
                                (map (constantly nil) (variable-shape variable)))))
         (shift (lambda (k subscript)
                  (let* ((lower (nth k lowers))
                         (moved (lambda (e) (and e (if (integer? lower)
                                                       (plus e (1- lower))
                                                       `(+ (paren (- ,e 1))
                                                           (intrinsic lbound (var ,array) ,(1+ k))))))))
                    (match subscript
                      (`(range ,from ,to ,step) `(range ,(moved from) ,(moved to) ,step))
                      (_ (moved subscript)))))))
    `(element ,array ,@(map-indexed shift (or subscripts (make-list (length lowers) '(range nil nil nil)))))))
