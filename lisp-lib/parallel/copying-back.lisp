;;; What a clause needs of the variable itself. A reduction or a last value is stored into it even when
;;; the serial loop would not have touched it, and it may be a constant, or not be allocated.

(defun copied-back? (sharing)
  "Whether SHARING stores into the original variable when the loop ends."
  (member (sharing-kind sharing) '(reduction lastprivate)))

(defun definable? (unit loop variable)
  "Whether VARIABLE can certainly be stored into at LOOP: it is no dummy that a constant may be bound to."
  (or (declared-definable? unit variable)
      (nest-lists? unit nest-definable (variable-name variable))
      (stored-before? unit loop variable)
      (and (variable-has? variable 'dummy) (always-given-variable? unit variable))))

(defun argument-of-some-unit? (unit variable)
  "Whether VARIABLE may be a dummy of UNIT or of its host, or a part of one."
  (or (variable-has? variable 'dummy)
      (and (variable-has? variable 'hosted)
           (let ((own (when-let (host (host-unit unit))
                        (find-variable host (variable-name (whole-variable variable))))))
             (or (not own) (intersection '(dummy hosted) (variable-attributes own)))))))

(defun declared-definable? (unit variable)
  "Whether the declaration of VARIABLE shows that no constant is bound to it."
  (or (not (argument-of-some-unit? unit variable))
      (intersection '(intent-out intent-inout value allocatable pointer saved) (variable-attributes variable))))

(defun can-store-unchanged? (unit designator)
  "Whether DESIGNATOR can be given the value that it has, where the program stores nothing. It may be a constant, or
other threads may be storing into it."
  (match (symbol-ref (find-symbol unit (designator-name designator)) :storage)
    (`(associate ,selector) (and (designator? selector) (can-store-unchanged? unit selector)))
    (_ (when-let* ((variable (find-variable unit (designator-name designator))) (whole (whole-variable variable)))
         (and (or (declared-definable? unit variable)
                  (and (variable-has? whole 'dummy) (always-given-variable? unit whole)))
              (or (not (or (outlives-call? unit whole) (variable-has? whole 'pointer)
                           (last-pointer-component unit (designator-parts designator))))
                  (not (called-in-parallel? unit))))))))

(defun stored-before? (unit loop variable)
  "Whether every path to LOOP has assigned to VARIABLE."
  (and (not (unit-has? unit 'has-entries))
       (any (lambda (statement)
              (and (certainly-assigns? unit statement variable)
                   (or (null? (label-jumps unit))
                       (dominates? (dominators unit) (statement-id statement) (statement-id loop)))))
            (earlier-statements unit loop))))

(defun certainly-assigns? (unit statement variable)
  "Whether STATEMENT is an assignment to VARIABLE, or to a part of it that is not empty."
  (match statement
    (`(assign ,_ ,(and target `(,_ ,(? (partial eq? (variable-name variable))) . ,_)) ,_)
     (when-let (`(,conditions) (nonempty-conditions unit (designator-parts target)))
       (and (not (conditional-statement? unit statement))
            (or (null? conditions) (statement-context unit statement))
            (every (partial proves? unit statement) conditions))))
    (_ nil)))

(defun nonempty-conditions (unit parts)
  "(CONDITION...) in a list, under which the designator with PARTS is empty only if its variable is; nil if
there are none."
  (let ((each (append-map (lambda (`(,name . ,subscripts))
                            (let ((shape (when-let (variable (find-variable unit name)) (variable-shape variable))))
                              (map-indexed (lambda (k subscript) (selecting-conditions unit subscript (nth k shape)))
                                           subscripts)))
                          parts)))
    (and (every identity each) (list (append-map first each)))))

(defun selecting-conditions (unit subscript bounds)
  "(CONDITION...) in a list, under which SUBSCRIPT selects something from a dimension with BOUNDS; or nil."
  (match subscript
    (`(range nil nil nil) '(nil))
    (`(range ,from ,to ,step)
     (when-let* ((declared (lambda (bound) (and (integer? bound) bound)))
                 (from (or from (declared (second bounds))))
                 (to (or to (declared (third bounds))))
                 (step (constant-value unit (or step 1))))
       (list (list (if (positive? step) `(<= ,from ,to) `(<= ,to ,from))))))
    (_ (and (scalar-expression? unit subscript) '(nil)))))

(defun always-given-variable? (unit dummy)
  "Whether all the callers of UNIT are in sight, and bind DUMMY to a variable of their own."
  (and (closed-program? (unit-program unit)) (not (getf (unit-outline unit) :escapes))
       (not (unit-has? unit 'has-entries))
       (every (lambda (`(,names)) (member (variable-name dummy) names))
              (caller-facts unit 'variable-arguments variable-arguments))))

(defun variable-arguments (unit)
  "(CALLEE NAMES) for each call in UNIT, with the names of the dummies that it binds to what can be stored into.
A call in a declaration or a statement function has none."
  (append (append-map (lambda (`(,name . ,arguments))
                        (map (lambda (callee)
                               (list callee (and (not (string-contains? (str name) "%"))
                                                 (dummies-given-variables unit name callee arguments))))
                             (procedure-definitions unit name)))
                      (append-map calls-in (unit-statements unit)))
          (map (lambda (callee) (list callee nil))
               (append-map (lambda (node) (procedure-definitions unit (second node)))
                           (collect-nodes '(function defined-operation) (unit-symbols unit))))))

(defun dummies-given-variables (unit name callee arguments)
  "The dummies of the unit CALLEE that a call of NAME in UNIT with ARGUMENTS binds to what can be stored into."
  (filter-map (lambda (`(,dummy ,actual)) (and (storable? unit actual) dummy))
              (call-bindings unit name callee arguments)))

(defun storable? (unit expression)
  "Whether EXPRESSION names storage that can be stored into, whoever calls UNIT."
  (when-let (variable (and (designator? expression) (find-variable unit (designator-name expression))))
    (match (symbol-ref (find-symbol unit (designator-name expression)) :storage)
      (`(associate ,selector) (storable? unit selector))
      (`(unknown . ,_) nil)
      (_ (or (not (argument-of-some-unit? unit variable))
             (intersection '(intent-out intent-inout) (variable-attributes variable)))))))

(defun storing-conditions (unit loop variable)
  "(CONDITION...) in a list, under which the serial LOOP certainly stores into VARIABLE; nil if there are none."
  (and (not (contains-node? '(goto cycle exit computed-goto arithmetic-if) loop))
       (or (any (partial use-storing-conditions unit loop) (variable-uses unit loop variable))
           (and (literal-step loop) (set-member? (second (scalar-exposure unit loop)) (variable-name variable))
                `((,(runs-condition loop)))))))

(defun use-storing-conditions (unit loop `(,statement ,reference))
  "(CONDITION...) in a list, which can be tested before LOOP, and under which the REFERENCE of STATEMENT stores
something; nil if there are none."
  (let ((around (loops-within unit loop statement))
        (testable? (lambda (bounds)
                     (and (every (partial testable-trips? unit) bounds) (invariant-in? unit loop bounds)))))
    (when-let (`(,nonempty) (and (write-reference? reference) (reference-sure reference)
                                 (nonempty-conditions unit (reference-parts reference))))
      (and (every (lambda (outer) (and (do-loop? outer) (literal-step outer) (testable? (loop-control outer)))) around)
           (testable? (append-map rest nonempty))
           (list (append (map runs-condition around) nonempty))))))

(defun known-allocated? (unit loop variable)
  "Whether an ALLOCATE of the array VARIABLE has certainly been run before LOOP."
  (let ((key (bound-key variable 'lower 1)))
    (and (variable-shape variable)
         (or (stood-for unit variable)
             (and (variable-has? variable 'new) (exists-before? unit loop (variable-name variable)))
             (integer? (current-value (statement-context unit loop) key))))))

(defun in-clause? (sharing)
  "Whether the variable of SHARING is named in a clause."
  (not (member (sharing-kind sharing) '(shared threadprivate))))

(defun copying-back-conditions (unit loop sharing)
  "(CONDITION...) in a list, under which SHARING can store into its variable after LOOP; nil if there are none."
  (let ((variable (sharing-variable sharing)))
    (cond ((not (copied-back? sharing)) '(nil))
          ((when-let (`(,stored) (if (definable? unit loop variable) '(nil) (storing-conditions unit loop variable)))
             (list (append stored
                           (and (variable-has? variable 'allocatable) (not (known-allocated? unit loop variable))
                                `((intrinsic allocated (var ,(variable-name variable)))))))))
          (else nil))))

(defun clause-conditions (unit loop sharing)
  "(CONDITION...) in a list, that the clause for SHARING needs at LOOP; nil if it cannot be made safe."
  (when-let (`(,stored) (and (not (clause-obstacle unit loop sharing)) (copying-back-conditions unit loop sharing)))
    (let ((conditions (append stored (fault-conditions unit loop sharing))))
      (and (every (partial intrinsic-available? unit)
                  (intersection '(allocated is_contiguous size) (map second (collect-nodes '(intrinsic) conditions))))
           (list (remove (partial proves? unit loop) conditions))))))

(defun safe-clause? (unit loop sharing)
  "Whether a plain clause will do for SHARING at LOOP, with no condition."
  (and (equal? (clause-conditions unit loop sharing) '(nil)) (not (merged-by-hand? unit loop sharing))))
