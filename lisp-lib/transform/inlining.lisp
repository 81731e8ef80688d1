;;; Inlining a small subroutine: its names are replaced by the caller's, and its locals are declared anew.

(define +largest-inlined+ 30 "A subroutine with more statements is not inlined.")

(defun with-changed-callees (unit indices)
  "UNIT knowing that it relies on what a phase has done to the units INDICES, so that none may be inlined into it."
  (unit-with unit :changed-callees (union indices (unit-ref unit :changed-callees))))

(defun only-definition (unit call)
  "The index of the one unit that the statement CALL runs, if that is not recursive and its text as read can stand for
it; or nil."
  (let ((entry (find-symbol unit (third call))))
    (match (procedure-definitions unit (third call))
      (`(,index) (and (= (length (symbol-ref entry :targets)) 1) (not (symbol-has? entry 'indirect))
                      (not (getf (outline-of (unit-program unit) index) :recursive))
                      (not (member index (unit-ref unit :changed-callees)))
                      index))
      (_ nil))))

(defun called-subroutine (unit call)
  "The one unit that the statement CALL runs, or nil."
  (when-let (index (only-definition unit call)) (without-callers (program-unit (unit-program unit) index))))

(defun inlinable-body (callee)
  "The statements of CALLEE without a last RETURN, in a list, if they are few and plain."
  (let* ((statements (remove (lambda (statement) (statement-is? statement 'boundary 'declaration)) (unit-body callee)))
         (body (if (matches? (last statements) `(return ,_ nil)) (butlast statements) statements)))
    (and (not (intersection '(has-entries opaque-declarations varies-with-openmp) (unit-ref callee :attributes)))
         (<= (length (all-statements body)) +largest-inlined+)
         (every (lambda (statement) (and (statement-is? statement 'assign 'do 'if 'continue)
                                         (not (conditional-statement? callee statement))))
                (all-statements body))
         (not (calls-procedure? body)) (not (names-in-complex? body))
         (not (contains-node? '(component substring structure array range) body))
         (every (lambda (`(literal ,_ ,text ,_))
                  (or (not (string-contains? text "_")) (string->number (last (split text "_")))))
                (collect-nodes '(literal) body))
         (list body))))

(defun inlined-bindings (unit call callee)
  "The (DUMMY ACTUAL) of the statement CALL, which runs CALLEE."
  (call-bindings unit (third call) (unit-ref callee :index) (drop call 3)))

(defun same-bounds? (unit call callee dummy actual)
  "Whether the array DUMMY of CALLEE has the subscripts of the whole array ACTUAL of CALL."
  (let* ((bounds (array-bounds callee +entry-context+ dummy))
         (translate (partial caller-value unit call (inlined-bindings unit call callee)
                             (entry-inputs callee bounds)))
         (ends (lambda (dimensions) (butlast (flatten-once dimensions)))))
    (and (= (variable-rank dummy) (variable-rank actual)) (not (deferred-shape? dummy))
         (every (lambda (theirs ours) (when-let (value (and ours (translate theirs))) (equal? value ours)))
                (ends bounds) (ends (array-bounds unit (statement-context unit call) actual))))))

(defun inlined-meaning (unit call callee body name)
  "What NAME, in the BODY of CALLEE, becomes at CALL: (same EXPRESSION), (new [VALUE]) for a new scalar, or nil."
  (let* ((variable (find-variable callee name))
         (entry (find-symbol callee name))
         (actual (lookup name (inlined-bindings unit call callee))))
    (cond ((not variable)
           (when-let (value (and (null? (symbol-ref entry :shape))
                                 (or (constant-value callee `(var ,name)) (symbol-ref entry :value))))
             (and (null? (mentioned-names value)) (not (string-contains? (str value) "_"))
                  (equal? (expression-type callee value) (symbol-ref entry :type))
                  ;; A string is padded or cut to the length that is declared.
                  (not (eq? (type-class (symbol-ref entry :type)) 'character))
                  `(same ,(if (integer? value) value `(paren ,value))))))
          ((or (not (type-bytes (variable-type variable)))
               (intersection '(optional value pointer allocatable volatile equivalenced threadprivate maybe-shared)
                             (variable-attributes variable))
               (and (variable-shape variable) (occurs? `(var ,name) body)))
           nil)
          ((variable-has? variable 'dummy) (and actual (argument-meaning unit call callee variable actual)))
          ((global-variable? variable)
           (let ((own (adopt-variable (awake unit) variable)))
             (and (not (variable-foreign own)) (not (block-local? own)) (not (variable-has? own 'protected))
                  `(same (var ,(variable-name own))))))
          (else (and (plain-scalar? variable) (not (variable-has? variable 'saved)) '(new))))))

(defun argument-meaning (unit call callee dummy actual)
  "As `inlined-meaning`, for the DUMMY of CALLEE that is bound to ACTUAL."
  (let ((own (match actual (`(var ,name) (find-variable unit name)) (_ nil))))
    (cond ((not (equal? (expression-type unit actual) (variable-type dummy))) nil)
          ((and own (any write-use? (variable-uses callee nil dummy))
                (or (intersection '(intent-in protected) (variable-attributes own))
                    (member (second actual) (map loop-index (counted-loops-around unit call)))))
           nil)
          ((variable-shape dummy) (and own (same-bounds? unit call callee dummy own) `(same ,actual)))
          ((not (scalar-expression? unit actual)) nil)
          (own `(same ,actual))
          ((any write-use? (variable-uses callee nil dummy)) nil)
          ;; An element is passed by address, so the callee would see a store into it.
          ((and (designator? actual) (not (invariant-in? unit call actual))) nil)
          (else `(new ,actual)))))

(defun inlining-obstacle (unit call)
  "Why the statement CALL cannot be replaced by the body of its subroutine, or nil."
  (let* ((callee (and (statement-is? call 'call) (called-subroutine unit call)))
         (body (and callee (inlinable-body callee)))
         (refusal (lambda (message) (refuse unit call 'call message))))
    (cond ((text-obstacle unit call))
          ((any (lambda (around) (statement-is? around 'block 'associate 'select-type 'select-rank))
                (statement-ancestors unit call))
           (refusal "a construct around the call may hide names"))
          ((not body) (refusal "it does not call one short subroutine of assignments, loops and IFs"))
          ((calls-procedure? (drop call 3)) (refusal "an argument calls a procedure"))
          ((any (compose module-intrinsic? second) (collect-nodes '(intrinsic) body))
           (refusal "the subroutine uses a function of an intrinsic module"))
          ((not (every (lambda (node) (intrinsic-available? unit (second node))) (collect-nodes '(intrinsic) body)))
           (refusal "a name of this unit hides an intrinsic that the subroutine uses"))
          (else
           (when-let (name (find (complement (partial inlined-meaning unit call callee body)) (mentioned-names body)))
             (refusal (format "~a of ~a has no plain meaning here" name (unit-name callee))))))))

(defun inlined-statements (unit call)
  "The body of the subroutine of CALL, in the names of UNIT."
  (let* ((callee (called-subroutine unit call))
         (body (first (inlinable-body callee)))
         (setup nil)
         (names (map (lambda (name)
                       (match (inlined-meaning unit call callee body name)
                         (`(same ,expression) (list name expression))
                         (`(new . ,value)
                          (let ((own `(var ,(declare-variable! unit (str name "_" (unit-name callee))
                                                               :type (symbol-type callee name)))))
                            (when value (push! (new-assignment own (first value)) setup))
                            (list name own)))))
                     (mentioned-names body))))
    (append (reverse setup)
            (rewrite-statements (lambda (`(,kind ,_ . ,fields))
                                  (list (apply new-statement kind
                                               (if (member kind '(do if)) (cons nil (rest fields)) fields))))
                                (rewrite (match-lambda (`(var ,name) (lookup name names))
                                                       (`(element ,name . ,subscripts)
                                                        `(element ,(second (lookup name names)) ,@subscripts))
                                                       (other other))
                                         body)))))

(defun inline-call (unit call)
  "Replace CALL, a statement of UNIT or the name of the first subroutine that it calls so, by its body.

(loop-indices (inline-call (read-unit \"examples/scalars.f90\" 'clear_twice) 'clear)) => (i_clear)"
  (let ((call (or (find (lambda (statement) (if (pair? call) (same-statement? statement call)
                                                (matches? statement `(call ,_ ,(? (partial eq? call)) . ,_))))
                        (unit-statements unit))
                  (error "~a has no call of ~a" (unit-name unit) call))))
    (unless-refused unit 'inline (inlining-obstacle unit call))
    (edit-nest unit call (lambda () `((,call ,(inlined-statements unit call)))))))
