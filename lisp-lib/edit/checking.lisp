;;; Whether what a pass has made is still a program. Old code often has faults of its own, so only new ones count.

(defun unit-problem (unit &optional others)
  "Nil if UNIT is well formed, and otherwise a message that names what is wrong: a malformed node, an undeclared name,
a change that cannot be exported, or a call in it or of it that no longer fits. OTHERS are units that changed with it.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(unit-problem unit) => nil
(unit-problem (unit-with unit :body (list (new-assignment '(var z) 0)))) => \"z = 0: z is not declared\"
(unit-problem (unit-with unit :dummies '(n a b c))) => \"c has no type\""
  (or (tree-problem unit)
      (if (not (unit-program unit))
          (body-problem unit)
          (try (let ((settled (settled-unit (unit-as-parsed unit) unit)))
                 (or (own-problem settled)
                     (when-let (problem (joint-problem `(,@others ,@(unit-ref unit :companions) ,settled)))
                       (problem-text problem))))
               (catch fault (error-message fault))))))

(defun own-problem (unit)
  "What is wrong with the settled UNIT, whatever other units do; or nil."
  (or (body-problem unit)
      (and (needs-reading? (unit-as-parsed unit) unit)
           (third (new-problem (text-problems (written-unit unit))
                               (lambda () (text-problems (unit-as-parsed unit))))))))

(defun written-unit (unit)
  "UNIT as it would be read from its exported file."
  (try (unit-with (unit-as-written unit) :program (unit-program unit) :index (unit-ref unit :index))
       (catch fault (error "~a" (join (rest (split (error-message fault) ": ")) ": ")))))

(defun problem-text (`(,unit ,statement ,message))
  "A problem as a message with its place."
  (let ((statement (or statement '(continue 0))))
    (format "~a:~a: ~a" (statement-file unit statement) (statement-line unit statement) message)))

(defun new-problem (problems earlier)
  "One of PROBLEMS, each (UNIT STATEMENT MESSAGE), if they are more than the function EARLIER returns."
  (let ((old (and problems (map third (earlier)))))
    (and (> (length problems) (length old))
         (or (find (lambda (problem) (not (member (third problem) old))) problems) (first problems)))))

(defun joint-problem (units)
  "A call in UNITS, or of one of them, that fitted as the program was read and does not with them; or nil."
  (let* ((program (unit-program (first units)))
         (read (memoized (partial program-unit program)))
         (given (list->table (map (lambda (unit) (list (unit-ref unit :index) unit)) units)))
         (current (lambda (index) (or (table-ref given index) (read index))))
         (callers (lambda (unit)
                    (let ((old (read (unit-ref unit :index))))
                      (and (not (and (eq? (unit-name unit) (unit-name old))
                                     (equal? (unit-signature unit) (unit-signature old))))
                           (getf (unit-outline unit) :callers)))))
         (indices (union (table-keys given) (unique (append-map callers units))))
         (problems (lambda (version) (append-map (lambda (index) (call-problems (version index) version)) indices))))
    (new-problem (problems current) (lambda () (problems read)))))

(defun program-problems (units)
  "The (UNIT STATEMENT MESSAGE) for what is wrong in UNITS, which are as their program has read them."
  (let ((unit-at (memoized (lambda (index) (program-unit (unit-program (first units)) index)))))
    (append-map (lambda (unit) (append (text-problems unit) (call-problems unit unit-at))) units)))

(defun text-problems (unit)
  "The (UNIT STATEMENT MESSAGE) for what is wrong with the names and declarations of UNIT, which is as it was read."
  (append (filter-map (lambda (entry)
                        (when-let (problem (symbol-problem unit entry))
                          (list unit (find (lambda (statement) (mentions? (statement-header statement) (second entry)))
                                           (unit-statements unit))
                                (format "~a ~a" (display-name (second entry)) problem))))
                      (unit-symbols unit))
          (filter-map (lambda (statement)
                        (when-let (problem (placing-problem unit statement))
                          (list unit statement (format "~a: ~a" (statement-heading statement) problem))))
                      (every-statement unit))
          (map (lambda (name) (list unit nil (format "~a is declared twice" name))) (repeated-names unit))))

(defun symbol-problem (unit entry)
  "What is wrong with the symbol ENTRY of UNIT, or nil."
  (let ((dummy? (equal? (symbol-ref entry :storage) '(dummy))) (name (second entry)))
    (cond ((eq? (symbol-ref entry :class) 'procedure)
           (and (not (symbol-ref entry :type)) (not (symbol-has? entry 'assumed-rank))
                (matches? (symbol-ref entry :targets) `((target ,_)))
                (member name (map second (collect-nodes '(function) (unit-body unit))))
                "is called as a function, and has no type"))
          ((and (eq? (symbol-ref entry :class) 'unknown) (rest (symbol-ref entry :storage))
                (every (partial keyed-module (unit-program unit)) (rest (symbol-ref entry :storage))))
           (format "is not in the module ~a" (second (symbol-ref entry :storage))))
          ((not (and (eq? (symbol-ref entry :class) 'variable) (own-symbol? unit entry))) nil)
          ((not (symbol-ref entry :type)) (if dummy? "has no type" "is not declared"))
          ((and (not dummy?) (intersection '(intent-in intent-out intent-inout optional value)
                                           (symbol-ref entry :attributes)))
           "is declared as an argument, and is not one")
          ((and dummy? (unit-has? unit 'pure)
                (not (intersection '(intent-in intent-out intent-inout value pointer) (symbol-ref entry :attributes))))
           "needs an intent, since its procedure is pure")
          ((and dummy? (unit-has? unit 'elemental) (symbol-ref entry :shape)) "is an array in an elemental procedure")
          (else nil))))

(defun placing-problem (unit statement)
  "Why STATEMENT of UNIT cannot stand as it does, or nil."
  (match statement
    ((or `(opaque . ,_) `(declaration ,_ opaque . ,_)) "it is not understood")
    (`(declaration ,_ ,(or 'format 'data) . ,_) nil)
    (`(declaration ,id . ,_)
     (and (find-statement unit id) (not (matches? (statement-ancestors unit statement) `((block . ,_) . ,_)))
          "a declaration cannot follow executable statements; use add-declaration"))
    (`(assign ,_ ,(? designator? target) ,_)
     (let ((entry (find-symbol unit (designator-name target))))
       (and (symbol-has? entry 'intent-in) (not (symbol-has? entry 'pointer)) (not (eq? (car target) 'component))
            (format "~a is intent(in)" (second entry)))))
    (_ nil)))

(defun repeated-names (unit)
  "The names that UNIT gives a type twice, or lists twice among its dummies."
  (let ((typed (append-map (lambda (statement)
                             (match (declaration-tree statement)
                               (`(declare ,_ ,_ . ,entities) (map entity-name entities))
                               (_ nil)))
                           (plain-declarations (unit-declarations unit)))))
    (append-map (lambda (names) (map first (filter cddr (group-by identity names))))
                (list typed (without '* (unit-ref unit :dummies))))))

(defun exportable-units (units)
  "UNITS with the declarations that their symbols ask for. It is an error if they no longer make a program."
  (let* ((declared (map declared-unit units)) (changed (filter unit-changed? declared)))
    (when (and changed
               (or (any (lambda (unit) (needs-reading? (unit-as-parsed unit) unit)) changed) (joint-problem changed)))
      (checked-program "export" (first units) (failing-as "export" (lambda () (program-with-units declared)))))
    declared))
