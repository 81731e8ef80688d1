;;; Which procedure a call runs: generic names, type-bound procedures and defined operations.

(defun operand-type (operand)
  "The declared type of OPERAND, or nil if it has none."
  (cond ((holder? operand) (holder-type operand))
        ((view? operand) (or (view-declared operand) (view-type operand)))
        ((callable? operand) '(procedure))
        ((member operand '(absent disassociated)) nil)
        (else (value-type operand))))

(defun dummy-takes? (dummy operand elemental?)
  "Whether the symbol DUMMY, of a procedure that may be ELEMENTAL?, has the type, kind and rank of OPERAND."
  (let ((type (operand-type operand)))
    (or (null? type)
        (and (or elemental? (symbol-has? dummy 'assumed-rank) (eq? (symbol-ref dummy :class) 'procedure)
                 (= (operand-rank operand) (length (symbol-ref dummy :shape))))
             (match (list (symbol-ref dummy :type) type)
               (_ :when (eq? (symbol-ref dummy :class) 'procedure) (equal? type '(procedure)))
               (`((derived * . ,_) ,_) t)
               (`((derived ,key . ,_) (derived ,own))
                (or (eq? key own) (and (polymorphic-symbol? dummy) (not (eq? own '*)) (member key (type-lineage own)))))
               ((or `((character ,_) (string ,_)) `((logical ,_) (logical ,_))) t)
               (`(,wanted ,_) (equal? wanted type)))))))

(defun elemental-target? (`(target ,_ . ,fields))
  "Whether this target is elemental."
  (and (member 'elemental (getf fields :attributes)) t))

(defun target-takes? (target operands)
  "Whether TARGET is the specific procedure of a generic one for OPERANDS."
  (let* ((dummies (getf (cddr target) :dummies)) (actuals (bind-arguments (map second dummies) operands)))
    (and (subset? (map first actuals) (map second dummies))
         (every (lambda (dummy)
                  (match (assoc (second dummy) actuals)
                    (nil (symbol-has? dummy 'optional))
                    (`(,_ ,operand) (dummy-takes? dummy operand (elemental-target? target)))))
                dummies))))

(defun chosen-call (calls)
  "The one of CALLS, each (TARGET OPERAND...), whose target takes its operands; or nil. An elemental one comes last."
  (match (sort-by (lambda (call) (if (elemental-target? (first call)) 1 0))
                  (filter (lambda (`(,target . ,operands)) (target-takes? target operands)) calls))
    (`(,a ,b . ,_) :when (and (not (eq? (second (first a)) (second (first b))))
                              (eq? (elemental-target? (first a)) (elemental-target? (first b))))
     (uncovered "telling ~a from ~a" (second (first a)) (second (first b))))
    (fitting (first fitting))))

(defun make-call (`(,target . ,operands))
  "Call this target on these operands."
  (call-procedure (target-callable target) (positional-operands target operands)))

(defun positional-operands (target operands)
  "OPERANDS with no keywords. Those are the names in the interface TARGET, which the procedure itself need not have."
  (if (any (lambda (operand) (matches? operand `(keyword . ,_))) operands)
      (let* ((dummies (map second (getf (cddr target) :dummies))) (actuals (bind-arguments dummies operands)))
        (map (lambda (dummy) (lookup dummy actuals 'absent)) dummies))
      operands))

(defun named-callable (entry)
  "The callable for the symbol ENTRY, which is passed or pointed to."
  (target-callable (or (find (lambda (target) (or (null? (rest (symbol-ref entry :targets)))
                                                  (string-suffix? (str "::" (second entry)) (str (second target)))))
                             (symbol-ref entry :targets))
                       (uncovered "passing ~a" (display-name (second entry))))))

(defun call-named (name operands &optional subroutine?)
  "Call the function or SUBROUTINE? that NAME stands for on OPERANDS. A generic name may also be that of a type or of an
intrinsic."
  (let* ((entry (find-symbol (running-unit) name)) (targets (symbol-ref entry :targets)) (bare (display-name name)))
    (cond ((or (symbol-has? entry 'indirect) (member name (unit-ref (running-unit) :dummies)))
           (call-procedure (name-view name) (positional-operands (first targets) operands)))
          ((and targets (null? (rest targets)) (not (symbol-has? entry 'maybe-intrinsic)))
           (make-call (cons (first targets) operands)))
          (else (let ((call (chosen-call (map (lambda (target) (cons target operands)) targets))))
                  (cond (call (make-call call))
                        ((not (and targets (symbol-has? entry 'maybe-intrinsic)))
                         (uncovered "calling ~a, which has no single definition" bare))
                        (subroutine? (run-intrinsic-subroutine bare operands))
                        ((type-called bare) (constructed (type-called bare) operands))
                        (else (intrinsic-result bare operands))))))))

(defun with-passed-object (target object operands)
  "OPERANDS with OBJECT in the place where TARGET takes it, if it does."
  (match (getf (cddr target) :pass)
    (nil operands)
    (at (let ((placed (take-while (lambda (operand) (not (matches? operand `(keyword . ,_)))) operands)))
          (if (<= at (length placed))
              `(,@(take operands at) ,object ,@(drop operands at))
              `(,@operands (keyword ,(second (nth at (getf (cddr target) :dummies))) ,object)))))))

(defun bound-targets (view name)
  "The targets that the binding NAME, which may be generic, has in the dynamic type of VIEW."
  (let* ((type (run-type-of (second (view-type view))))
         (specifics (append-map rest (filter (lambda (generic) (eq? (first generic) name)) (run-type-generics type)))))
    (filter-map (lambda (specific)
                  (first (symbol-ref (find (lambda (entry) (eq? (second entry) specific)) (run-type-bindings type))
                                     :targets)))
                (unique (or specifics (list name))))))

(defun call-bound (binding object operands)
  "Call the BINDING, or the procedure component, of OBJECT on OPERANDS."
  (let* ((name (member-name binding)) (view (view-with (as-view name object) :declared nil)))
    (if-let (`(,entry . ,_) (component-named view name))
        (let ((target (first (symbol-ref entry :targets))))
          (call-procedure (target-of (component-operand view name))
                          (positional-operands target (with-passed-object target view operands))))
        (let ((calls (map (lambda (target) (cons target (with-passed-object target view operands)))
                          (bound-targets view name))))
          (make-call (or (if (rest calls) (chosen-call calls) (first calls)) (uncovered "this call of ~a" name)))))))

(defun operator-call (name operands)
  "The (TARGET OPERAND...) that defines the operator or assignment NAME for OPERANDS, or nil if it is intrinsic."
  (let ((bound (append-map (lambda (at operand)
                             (when-let* ((`(derived ,key) (operand-type operand))
                                         (generic? (and (not (eq? key '*))
                                                        (assoc name (run-type-generics (run-type-of key)))))
                                         (view (view-with (as-view name operand) :declared nil)))
                               (filter-map (lambda (target) (and (eq? (getf (cddr target) :pass) at)
                                                                 (cons target (replace-nth at operands view))))
                                           (bound-targets view name))))
                           (range (length operands)) operands))
        (visible (append-map (lambda (entry) (and (eq? (second entry) name) (symbol-ref entry :targets)))
                             (defined-in (unit-key (running-unit)) :operators))))
    (or (chosen-call bound) (chosen-call (map (lambda (target) (cons target operands)) visible)))))

(define +operator-heads+
  '((operator+ + pos) (operator- - neg) (operator* *) (operator/ /) (operator** **) (operator// //) (operator== ==)
    (operator/= /=) (operator< <) (operator<= <=) (operator> >) (operator>= >=) (operator.and. and) (operator.or. or)
    (operator.eqv. eqv) (operator.neqv. neqv) (operator.not. not))
  "The symbol of each operator that can be extended, with the heads of its intrinsic forms; a unary one is last.")

(defun call-operator (name operands)
  "The result of the operator NAME, which may call a procedure, on OPERANDS."
  (if-let (call (operator-call name operands))
      (make-call call)
      (let ((heads (rest (or (assoc name +operator-heads+) (uncovered "this use of ~a" name)))))
        (intrinsic-operation (if (rest operands) (first heads) (last heads)) (map loaded operands)))))

(defun guarded-case (view cases)
  "The one of the CASES of a SELECT TYPE that VIEW selects, or nil."
  (let* ((type (view-type view))
         (guard (lambda (`(case ,_ ,values ,_))
                  (when-let* ((`((text ,text)) values) (inside (join (rest (split text "(")) "(")))
                    (list (string-prefix? "class" (string-downcase text))
                          (spelled-run-type (substring inside 0 (1- (string-length inside))))))))
         (with-guard (lambda (wanted) (find (lambda (one) (equal? (guard one) wanted)) cases))))
    (or (with-guard (list nil (if (eq? (first type) 'string) '(string nil) type)))
        (and (eq? (first type) 'derived)
             (any (lambda (key) (with-guard `(t (derived ,key)))) (type-lineage (second type))))
        (with-guard nil))))

(defun enter-select-type! (unit `(select-type ,_ ,_ ,selector ,cases))
  "Return the block that this SELECT TYPE chooses, with its associate name bound."
  (let* ((expression (argument-value selector))
         (view (as-view 'selector (operand-of expression)))
         (body (fourth (guarded-case view cases))))
    (dolist (name (mentioned-names body))
      (when (equal? (symbol-ref (find-symbol unit name) :storage) `(associate ,expression))
        (associate! name (if (polymorphic-symbol? (find-symbol unit name)) view (view-with view :declared nil)))))
    body))
