;;; The one check on what telaio writes into a program: at its place, each name means the same entity, and no
;;; inquiry is made of what may not be there.

(defun placement-obstacle (unit statement tree)
  "Why the expressions TREE cannot be written just before STATEMENT, or nil."
  (or (naming-obstacle unit statement tree unit) (absence-obstacle unit statement tree)))

(defun absence-obstacle (unit statement tree)
  "Why the inquiries in TREE cannot be made just before STATEMENT, or nil."
  (when-let (name (first (absent-names unit statement tree))) (absence-refusal unit statement name)))

(defun absence-refusal (unit statement name)
  "The refusal to ask about the variable NAME at STATEMENT."
  (refuse unit statement 'scope (format "~a may not be there to ask about" (display-name name))
          :variable (display-name name)))

(defun naming-obstacle (unit statement tree original)
  "Why a name in TREE would not mean at STATEMENT what it does in the ORIGINAL of UNIT, or nil."
  (when-let (name (or (find (lambda (name) (not (name-visible? unit statement name original))) (mentioned-names tree))
                      (find (complement (partial intrinsic-available? original)) (called-intrinsics tree))
                      (captured-name tree)))
    (refuse unit statement 'scope (format "the name ~a means something else here" (display-name name))
            :variable (display-name name))))

(defun called-intrinsics (tree)
  "The names of the intrinsics in TREE, those that are reduction operators too."
  (append (map second (collect-nodes '(intrinsic) tree))
          (filter intrinsic-family (difference (map third (collect-nodes '(clause) tree)) '(and or)))))

(defun inquired-names (tree)
  "The names of the variables whose bounds or length TREE asks for."
  (unique (filter-map (match-lambda
                       (`(intrinsic ,(or 'size 'lbound 'ubound 'shape 'len 'is_contiguous) (var ,name) . ,_) name)
                       (_ nil))
                      (collect-nodes '(intrinsic) tree))))

(defun may-be-absent? (unit name)
  "Whether the variable NAME can be unallocated, disassociated or not present."
  (let ((entry (find-symbol unit name))) (or (deferred-symbol? entry) (symbol-has? entry 'optional))))

(defun absent-names (unit statement tree)
  "The `inquired-names` of TREE, and its parts that have a holder, that may not be there when STATEMENT starts."
  (filter (lambda (name) (and (may-be-absent? unit name) (not (exists-at? unit statement name))))
          (union (inquired-names tree) (held-scalars unit tree))))

(defun held-scalars (unit tree)
  "The scalar parts in TREE that have a `part-holder`."
  (and (unit-view unit)
       (filter (lambda (name) (and (part-holder unit name) (null? (symbol-ref (find-symbol unit name) :shape))))
               (mentioned-names tree))))

(defun shows-existence? (unit statement name)
  "As `needs-existence?`. A part that is not allocatable itself is there whenever another of the same holder is."
  (or (needs-existence? unit statement name)
      (and (statement-is? statement 'associate) (member `(var ,name) (map third (fourth statement))))
      (when-let (holder (and (statement-is? statement 'assign 'do 'associate)
                             (not (deferred-symbol? (find-symbol unit name))) (part-holder unit name)))
        (any (lambda (other) (path-prefix? holder (part-steps unit other)))
             (mentioned-names (statement-header statement))))))

(defun needs-existence? (unit statement name)
  "Whether STATEMENT itself is valid only if the variable NAME is there."
  (or (and (statement-is? statement 'assign 'do)
           (let ((header (statement-header statement)))
             (or (member name (inquired-names header)) (member name (map second (collect-nodes '(element) header))))))
      (member name (needed-names unit statement))))

(defanalysis needed-names (unit statement)
  "The names of the variables that STATEMENT itself computes with or stores into in place."
  :scope statement
  (match statement
    (`(assign ,_ ,target ,value)
     (append (operand-names unit value)
             (and (symbol-ref (find-symbol unit (second target)) :shape) (not (may-reallocate? unit target value))
                  (operand-names unit target))))
    (`(if ,_ ,_ ,test . ,_) (operand-names unit test))
    (`(call ,_ ,name . ,arguments)
     (and (elemental-procedure? unit name) (operand-names unit `(function ,name ,@arguments))))
    (`(where ,_ ,_ ,mask . ,blocks)
     (append-map (partial operand-names unit) (cons mask (append-map cddr (collect-nodes '(assign) blocks)))))
    (_ nil)))

(defun operand-names (unit expression)
  "The names of the variables in EXPRESSION that stand where nothing can be absent, and no compiler skips them."
  (let ((within (lambda (operands) (append-map (partial operand-names unit) operands))))
    (match expression
      ((? designator?) (cons (designator-name expression) (within (append-map cdr (designator-parts expression)))))
      (`(keyword ,_ ,value) (within (list value)))
      (`(,(or 'and 'or) . ,operands) (and (expression-extents unit expression) (within operands)))
      (`(intrinsic ,name . ,arguments)
       (within (cond ((member name '(max min dot_product matmul)) (take arguments 2))
                     ((member name '(ishftc cmplx index scan verify)) (take arguments 1))
                     ((eq? name 'merge) (and (expression-extents unit expression) arguments))
                     ((eq? (intrinsic-family name) 'elemental) arguments)
                     ((eq? (intrinsic-family name) 'transformational)
                      (and (not (eq? name 'null))
                           (remove (lambda (first) (matches? first `(keyword . ,_))) (take arguments 1))))
                     (else nil))))
      (`(function ,name . ,arguments) (and (takes-only-values? unit name) (within arguments)))
      (_ (within (elementwise-operands expression))))))

(defun takes-only-values? (unit name)
  "Whether the procedure NAME is known to have no dummy that is optional, allocatable or a pointer."
  (when-let (targets (symbol-ref (find-symbol unit name) :targets))
    (every (lambda (`(target ,_ . ,fields))
             (and (getf fields :interface)
                  (not (any (lambda (dummy) (or (deferred-symbol? dummy) (symbol-has? dummy 'optional)))
                            (getf fields :dummies)))))
           targets)))

(defun leaves-existing? (unit statement name)
  "Whether the variable NAME is certainly there after STATEMENT."
  (and (not (conditional-statement? unit statement))
       (match statement
         (`(allocation ,_ allocate ,options . ,objects)
          (and (not (member 'stat (map second options))) (member name (map second objects))))
         (`(assign ,_ (var ,(? (partial eq? name))) ,_) t)
         (`(if ,_ ,_ (not (intrinsic allocated (var ,(? (partial eq? name))))) (,only) nil)
          (leaves-existing? unit only name))
         (_ (and (shows-existence? unit statement name) (not (may-release? unit statement name)))))))

(defun may-release? (unit statement name)
  "Whether STATEMENT, or one within it, may take the storage of the variable NAME away."
  (any (lambda (inner) (uses-shape? unit inner 'write (find-variable unit name)))
       (running-statements (list statement))))

(defun may-end? (unit statement name)
  "As `may-release?`, but for assignments to the variable NAME itself, which leave it other storage."
  (any (lambda (inner) (and (not (matches? inner `(assign ,_ (var ,(? (partial eq? name))) ,_)))
                            (uses-shape? unit inner 'write (find-variable unit name))))
       (running-statements (list statement))))

(defun tests-existence? (condition name)
  "Whether CONDITION is true only if the variable NAME is there."
  (match condition
    (`(intrinsic ,(or 'allocated 'associated) (var ,tested)) (eq? tested name))
    (`(,(or 'and 'paren) . ,operands) (any (lambda (operand) (tests-existence? operand name)) operands))
    (_ nil)))

(defun flag-test (unit statement test)
  "A condition that TEST of the IF STATEMENT implies: the one without which the statement before it clears that flag,
or else TEST."
  (match (and (matches? test `(var ,_))
              (last (remove remark? (take-while (complement (partial same-statement? statement))
                                                (statement-block unit statement)))))
    (`(if ,_ ,_ ,condition ((assign ,_ ,(? (partial equal? test)) ,value))
          ((assign ,_ ,(? (partial equal? test)) (literal ,_ ".false." ,_))))
     (if (calls-procedure? (list condition value)) test condition))
    (_ test)))

(defun exists-at? (unit statement name)
  "Whether the variable NAME is certainly allocated, associated and present when STATEMENT starts."
  (or (shows-existence? unit statement name) (exists-before? unit statement name) (needed-soon? unit statement name)))

(define +look-ahead+ 16 "How many statements further on a use of a variable is looked for.")

(defun needed-soon? (unit statement name)
  "Whether assignments that cannot allocate the variable NAME lead from STATEMENT straight to one that needs it."
  (let next ((later (take (drop-while (complement (partial same-statement? statement)) (statement-block unit statement))
                          +look-ahead+)))
    (when-let (`(,one . ,others) later)
      (and (not (conditional-statement? unit one))
           (or (shows-existence? unit one name)
               (and (statement-is? one 'assign 'where) (null? (statement-hazards unit one))
                    (not (may-release? unit one name)) (next others)))))))

(defun exists-before? (unit statement name)
  "As `exists-at?`, going only by what comes before STATEMENT."
  (let back ((earlier (reverse (take-while (complement (partial same-statement? statement))
                                           (statement-block unit statement)))))
    (cond ((null? earlier) (exists-on-entering? unit statement name))
          ((leaves-existing? unit (first earlier) name) t)
          ((or (statement-is? (first earlier) 'label 'entry) (may-end? unit (first earlier) name)) nil)
          (else (back (rest earlier))))))

(defun exists-on-entering? (unit statement name)
  "As `exists-at?`, for the start of the block that holds STATEMENT."
  (when-let (around (first (statement-ancestors unit statement)))
    (match around
      (`(if ,_ ,_ ,test ,then ,_) :when (and (tests-existence? (flag-test unit around test) name)
                                                (any (partial same-statement? statement) then))
       t)
      (_ (and (not (may-end? unit (if (any-loop? around) around (statement-header around)) name))
              (exists-at? unit around name))))))

(defun existence-conditions (unit statement tree)
  "(CONDITION...) in a list, under which the inquiries of TREE can be made before STATEMENT; nil if there are none."
  (let ((names (absent-names unit statement tree)))
    (and (or (null? names) (intrinsic-available? unit 'allocated))
         (every (lambda (name) (let ((entry (find-symbol unit name)))
                                 (and (symbol-has? entry 'allocatable) (not (symbol-has? entry 'optional)))))
                names)
         (list (map (lambda (name) `(intrinsic allocated (var ,name))) names)))))

(defun test-obstacle (unit statement conditions)
  "Why `with-safe-test` cannot test CONDITIONS before STATEMENT, or nil."
  (if (existence-conditions unit statement conditions)
      (naming-obstacle unit statement conditions unit)
      (placement-obstacle unit statement conditions)))

(defun with-safe-test (unit statement conditions make)
  "The statements that MAKE returns for a test of all of CONDITIONS before STATEMENT, within `edit-unit`. Fortran may
evaluate both sides of .and., so the test asks about an array only after it has seen that it is allocated."
  (match (existence-conditions unit statement conditions)
    (`(nil) (make (conjunction conditions)))
    (`(,needed)
     (let* ((flag `(var ,(declare-variable! unit 'can_thread :type '(logical 4))))
            (existing (union needed (filter (lambda (test) (matches? test `(intrinsic allocated ,_))) conditions)))
            (allocated? (conjunction existing)))
       `(,(new-if allocated?
                  (list (new-assignment flag (conjunction (difference conditions existing))))
                  (list (new-assignment flag '(literal (logical 4) ".false." nil))))
         ,@(make flag))))))

(defun edit-obstacle (before after)
  "Why some statement that a phase has written, in making the unit AFTER from BEFORE, cannot stand where it does."
  (any (lambda (statement) (written-obstacle before after statement))
       (remove (partial safely-kept? before after) (unit-statements after))))

(defun safely-kept? (before after statement)
  "Whether STATEMENT of AFTER stands in BEFORE too, or is an unchanged copy where no construct can hide a name."
  (or (eq? statement (find-statement before (statement-id statement)))
      (when-let (source (and (null? (scoping-constructs before)) (null? (scoping-constructs after))
                             (find-statement before (source-id (statement-id statement)))))
        (equal? (cddr (statement-header statement)) (cddr (statement-header source))))))

(defun written-obstacle (before after statement)
  "As `edit-obstacle`, for STATEMENT itself. The intrinsics and the inquiries of its source are the user's."
  (let* ((header (if (statement-is? statement 'block) nil (statement-header statement)))
         (source (when-let (old (or (find-statement before (statement-id statement))
                                    (find-statement before (source-id (statement-id statement)))))
                   (statement-header old)))
         (users (called-intrinsics source)))
    (or (naming-obstacle after statement
                         (rewrite (match-lambda (`(intrinsic ,name . ,arguments) :when (member name users) arguments)
                                                (other other))
                                  header)
                         before)
        (and (statement-is? statement 'omp) (any (partial part-steps after) (clause-variables statement))
             (refuse after statement 'scope "a component cannot stand in a clause"))
        (and (new-statement? statement) (inquired-names header)
             (not (set-member? (written-headers before) (cddr header)))
             (unsafe-inquiry-obstacle before after statement)))))

(defanalysis written-headers (unit)
  "The set of the fields of the statements that earlier phases have written into UNIT, and that were checked then."
  (list->set (map (compose cddr statement-header) (filter new-statement? (unit-statements unit)))))

(defun unsafe-inquiry-obstacle (before after statement)
  "A refusal if the new STATEMENT of AFTER asks about what may be there neither by the statements before it, nor
where the statement of BEFORE starts that it leads up to."
  (let ((led-to (delay (any (lambda (later) (find-statement before (source-id (statement-id later))))
                            (drop (unit-statements after) (statement-rank after statement))))))
    (when-let (name (find (lambda (name)
                            (not (or (not (may-be-absent? after name))
                                     (and (find-variable before name) (force led-to)
                                          (exists-at? before (force led-to) name))
                                     (exists-before? after statement name))))
                          (inquired-names (statement-header statement))))
      (absence-refusal after statement name))))
