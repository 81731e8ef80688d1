;;; The effects of a call, from the summaries of what it may run.

(defanswer note-call! (unit name arguments)
  "Note the effects of calling the procedure NAME."
  (let* ((earlier *hazards*)
         (entry (find-symbol unit name))
         (targets (call-targets unit name))
         (known? (known-procedure? unit name))
         (definitions (map (lambda (target) (and known? (target-definitions unit target))) targets))
         (only? (and (= (length (flatten-once definitions)) (length targets) 1)
                     (not (symbol-has? entry 'maybe-intrinsic))))
         (quiet? (and *quiet-names* (member name *quiet-names*) (not (member (display-name name) *pure-names*)))))
    (dolist (argument arguments) (note-argument-value! unit argument))
    (parameterize ((*noted-calls* (collect-nodes +calling-heads+ arguments)))
      (when (symbol-has? entry 'maybe-intrinsic) (note-intrinsic-reading! unit name arguments))
      (when (null? targets) (note-undefined-call! unit entry name nil arguments))
      (for-each (lambda (target indices)
                  (let ((actuals (place-passed-object unit target name arguments)))
                    (if indices
                        (dolist (index indices)
                          (note-defined-call! unit name target (if quiet? (quiet-index index) index) actuals only?))
                        (note-undefined-call! unit entry name target actuals))))
                targets definitions))
    (unless (eq? earlier *hazards*) (note-own-loans! unit name))))

(defun note-argument-value! (unit argument)
  "Note what is evaluated before the call; what happens to a variable is up to the callee."
  (let ((value (argument-value argument)))
    (if (designator? value)
        (progn (note-subscripts! unit value)
               (note-shape-read! unit value)
               (when-let (variable (find-variable unit (designator-name value)))
                 (note-oddities! unit variable)))
        (note-changed! unit value))))

(defun note-intrinsic-reading! (unit name arguments)
  "Note what the call of NAME does if it turns out to be the intrinsic operation."
  (note-reads! unit arguments)
  (when (and (string-prefix? "assignment" (symbol->string name)) (designator? (first arguments)))
    (note-use! unit (first arguments) 'write)
    (note-reshaped! unit (first arguments))))

(defun place-passed-object (unit target name arguments)
  "ARGUMENTS `actuals-in-order`. An object that is an expression is noted as read."
  (when (string-contains? (symbol->string name) "%")
    (note-read! unit (if (designator? (first arguments)) nil (first arguments))))
  (actuals-in-order target name arguments))

(defun actuals-in-order (target name arguments)
  "ARGUMENTS of a call of NAME, with the object of a type-bound call where TARGET takes it."
  (let ((at (getf (cddr target) :pass)))
    (cond ((or (not (string-contains? (symbol->string name) "%")) (eq? at 0)) arguments)
          ((not at) (rest arguments))
          ((<= at (length (take-while (lambda (a) (eq? a (argument-value a))) (rest arguments))))
           (append (take (rest arguments) at) (list (first arguments)) (drop (rest arguments) at)))
          (else `(,@(rest arguments) (keyword ,(second (nth at (getf (cddr target) :dummies))) ,(first arguments)))))))

(defun target-bindings (unit target index arguments)
  "The (DUMMY ACTUAL) of a call of TARGET with ARGUMENTS, by the names of the dummies in its definition INDEX.
A keyword is a name in the interface, which need not be the definition's."
  (let ((declared (map second (getf (cddr target) :dummies)))
        (defined (summary-dummies (procedure-summary (unit-program unit) index))))
    (bind-arguments defined
                    (map (match-lambda
                          (`(keyword ,name ,value) :when (member name declared)
                           `(keyword ,(nth (index-of name declared) defined) ,value))
                          (other other))
                         arguments))))

(defun call-bindings (unit name index arguments)
  "The `target-bindings` of a call of NAME with ARGUMENTS that runs the unit INDEX."
  (target-bindings unit (find (lambda (target) (member index (target-definitions unit target)))
                              (call-targets unit name))
                   index arguments))

(defun note-defined-call! (unit name target index arguments only?)
  "Note a call of the unit INDEX, which defines TARGET. ONLY? says that the call can run nothing else."
  (let* ((summary (procedure-summary (unit-program unit) index))
         (bindings (target-bindings unit target index arguments))
         (copied (copied-actuals unit target arguments))
         ;; An elemental call on arrays runs once for each element, and so perhaps never, or after its own stores.
         (repeated? (and (member 'elemental (getf (cddr target) :attributes))
                         (not (every (partial scalar-expression? unit) arguments))))
         (callee (summary-name summary))
         (trusted? (and *pure-names* (member (display-name name) *pure-names*))))
    (dolist (hazard (summary-hazards summary))
      (unless trusted?
        (push! (hazard-with hazard :call-path (cons callee (hazard-call-path hazard))) *hazards*)))
    (when (summary-opaque summary)
      (dolist (argument arguments) (note-changed! unit argument)))
    ;; A pass may have given the callee a dummy since it was read.
    (dolist (`(,dummy ,actual) bindings) (unless dummy (note-changed! unit actual)))
    (dolist (mod-ref (summary-mod-refs summary))
      (let ((passing (make-passing :index index :variable (mod-ref-variable mod-ref) :bindings bindings
                                   :path (cons callee (mod-ref-path mod-ref))
                                   :reduction (mod-ref-reduction mod-ref) :certain only?
                                   :paths (mod-ref-paths mod-ref))))
        (cond ((and (mod-ref-dummy mod-ref)
                    (intersection '(target pointer) (variable-attributes (mod-ref-variable mod-ref))))
               (by-address unit (lookup (mod-ref-dummy mod-ref) bindings)
                           (lambda () (note-argument-use! unit mod-ref passing copied))))
              ((mod-ref-dummy mod-ref) (note-argument-use! unit mod-ref passing copied))
              ((and trusted? (eq? (mod-ref-mode mod-ref) 'write)) nil)
              (repeated? (parameterize ((*within-expression* t))
                           (note-global-use! unit mod-ref (passing-with passing :certain nil))))
              (else (note-global-use! unit mod-ref passing)))))
    (note-unchanged-copies! unit summary bindings copied)
    (note-callee-shapes! unit summary bindings trusted?)))

(defun note-unchanged-copies! (unit summary bindings copied)
  "Note the actuals COPIED that the callee with SUMMARY does not write. Storing them back does harm only where
something else writes them, just as a read of all their elements would."
  (dolist (`(,dummy ,actual) (and copied bindings))
    (when (and (member actual copied)
               (not (any (lambda (mod-ref)
                           (and (eq? (mod-ref-dummy mod-ref) dummy) (eq? (mod-ref-mode mod-ref) 'write)))
                         (summary-mod-refs summary))))
      (note-use! unit actual 'read :copy t))))

(defun note-callee-shapes! (unit summary bindings trusted?)
  "Note what the callee with SUMMARY does with allocation status and bounds."
  (dolist (`(,mode ,variable) (summary-shapes summary))
    (cond ((own-dummy? variable)
           (let ((actual (lookup (variable-name variable) bindings)))
             (when (and (eq? mode 'write) (designator? actual)) (note-reshaped! unit actual))))
          ((and trusted? (eq? mode 'write)) nil)
          (else (note-shape! (adopt-variable unit variable) mode)))))

(defun note-argument-use! (unit mod-ref passing copied)
  "Note a callee's MOD-REF of a dummy as a use of its actual, which may be one of those COPIED."
  (let ((actual (lookup (mod-ref-dummy mod-ref) (passing-bindings passing)))
        (dummy (mod-ref-variable mod-ref)))
    (when (designator? actual)
      (note-use! unit actual (mod-ref-mode mod-ref) :call passing
                 :sure (and (passing-certain passing) (mod-ref-sure mod-ref) (same-storage-size? unit actual dummy)
                            (not (eq? (type-class (variable-type dummy)) 'character)))
                 :copy (and (eq? (mod-ref-mode mod-ref) 'write) (member actual copied) t)
                 :anywhere (overruns? unit actual dummy)))))

(defun same-storage-size? (unit actual dummy)
  "Whether storing all of DUMMY stores all of ACTUAL."
  (let ((type (expression-type unit actual)))
    (and (equal? type (variable-type dummy))
         (or (null? (variable-shape dummy)) (not (scalar-expression? unit actual)))
         (or (variable-shape dummy) (scalar-expression? unit actual)))))

(defun overruns? (unit actual dummy)
  "Whether DUMMY may reach past ACTUAL, or divide it up, in a way that subscripts cannot describe."
  (or (deferred-shape? dummy)
      (match (list (expression-type unit actual) (variable-type dummy))
        (`((derived ,given . ,_) (derived ,taken . ,traits)) (not (or (eq? given taken) (member 'polymorphic traits))))
        (`((character ,kind) (character ,kind)) (regroups-characters? unit actual dummy))
        (`(,given ,taken) (not (equal? given taken))))))

(defun regroups-characters? (unit actual dummy)
  "Whether the character DUMMY may cut the characters from ACTUAL on into elements of another length."
  (match actual
    (`(var ,name) (and (variable-shape dummy) (not (eq? (variable-length dummy) 'assumed))
                       (not (and (integer? (variable-length dummy))
                                 (eq? (character-length unit (find-symbol unit name)) (variable-length dummy))))))
    (_ (or (variable-shape dummy) (variable-bytes dummy)))))

(defun note-global-use! (unit mod-ref passing)
  "Note a callee's MOD-REF of a global variable."
  (let ((variable (adopt-variable unit (mod-ref-variable mod-ref))))
    (push! (make-reference :variable variable :mode (mod-ref-mode mod-ref) :indirect t :call passing
                           :parts `((,(variable-name variable))) :early *within-expression*
                           :sure (and (passing-certain passing) (mod-ref-sure mod-ref) (not *within-expression*)
                                      (not (variable-has? variable 'maybe-shared))))
           *references*)))

(defun note-undefined-call! (unit entry name target arguments)
  "Note a call to a procedure whose body is not known."
  (let ((label (display-name name))
        (description (and target (not (symbol-has? entry 'indirect))
                          (or (procedure-description (second target)) (c-description unit (second target) arguments))))
        (call (library-call unit name target arguments)))
    (cond (description (note-described-call! unit label description arguments))
          (call (note-library-call! unit name target call))
          ((or (member 'pure (getf (cddr target) :attributes)) (member label *pure-names*))
           (note-pure-call! unit entry target arguments))
          (else (note-unknown! 'call (undefined-call-message unit entry label) :variable label
                               :hint (undefined-call-hint unit entry label))
                (note-declared-arguments! unit target arguments)))))

(defun c-description (unit key arguments)
  "A description for a call of the C routine KEY whose ARGUMENTS are all plain numbers. It might keep the address of
an array."
  (and (c-routine? (unit-program unit) key)
       (every (lambda (argument)
                (and (scalar-expression? unit argument) (type-bytes (expression-type unit argument))
                     (or (not (designator? argument))
                         (and (matches? argument `(var ,_))
                              (not (intersection '(pointer target equivalenced)
                                                 (symbol-ref (find-symbol unit (second argument)) :attributes)))))))
              (map argument-value arguments))
       '(:writes all :state t)))

(defun note-declared-arguments! (unit target arguments)
  "Note that TARGET, of which at most the interface is known, may change the ARGUMENTS that are not INTENT(IN)."
  (let ((dummies (getf (cddr target) :dummies)))
    (dolist (`(,name ,actual) (bind-arguments (map second dummies) arguments))
      (let ((dummy (find (lambda (dummy) (eq? (second dummy) name)) dummies)))
        (if (and (symbol-has? dummy 'intent-in) (designator? actual)
                 (not (intersection '(pointer target volatile) (symbol-ref dummy :attributes))))
            (note-use! unit actual 'read :anywhere t)
            (note-changed! unit actual))))))

(defun open-binding? (unit entry)
  "Whether ENTRY is a binding with a procedure of its own, whose type code that UNIT's program lacks could extend."
  (and (dispatched? entry) (not (program-hierarchy (unit-program unit)))
       (any (partial target-definitions unit) (symbol-ref entry :targets))))

(defun undefined-call-message (unit entry label)
  "Why nothing is known of the procedure ENTRY."
  (format "~a ~a, so it may read and write anything" (last (split (str label) "::"))
          (cond ((open-binding? unit entry) "may be overridden by a type that is not among the sources")
                ((symbol-has? entry 'indirect) "is chosen at run time")
                ((eq? (symbol-ref entry :class) 'unknown) "may come from a module whose contents are unknown")
                (else "is not among the sources"))))

(defun undefined-call-hint (unit entry label)
  "What the user can do about the unknown procedure ENTRY."
  (match (symbol-ref entry :storage)
    (`(unknown . ,modules) (unknown-module-hint unit modules))
    (_ :when (open-binding? unit entry)
       "give the main program with all that it calls, or declare the binding NON_OVERRIDABLE if no type overrides it")
    (_ (format "~aif it has no side effects, write !$telaio pure(~a)"
               (if (symbol-has? entry 'indirect) "" "add its file or its library (-L); ") label))))

(defun note-described-call! (unit label description arguments)
  "Note a call of a procedure that has a DESCRIPTION in place of a body."
  (when (getf description :state)
    (note-hazard! 'state (format "~a keeps state of its own" label) :variable label))
  (for-each (lambda (position argument)
              (if (or (eq? (getf description :writes) 'all) (member position (getf description :writes)))
                  (note-changed! unit argument)
                  (note-opaque-argument! unit (argument-value argument) nil 'read)))
            (range 1 (1+ (length arguments))) arguments))

(defun note-pure-call! (unit entry target arguments)
  "A pure procedure may read all global data, and write only the arguments that are not INTENT(IN), and what
they point to."
  (let* ((dummies (getf (cddr target) :dummies))
         (function? (or (getf (cddr target) :result) (symbol-ref entry :type) *within-expression*)))
    (note-anywhere! +anything+ 'read)
    (note-shape! +anything+ 'read)
    (dolist (`(,name ,actual) (bind-arguments (map second dummies) arguments))
      (let ((dummy (find (lambda (dummy) (eq? (second dummy) name)) dummies)))
        (unless (and (symbol-has? dummy 'intent-out) (null? (symbol-ref dummy :shape)))
          (note-opaque-argument! unit actual dummy 'read))
        (unless (or (and function? (not (symbol-has? dummy 'intent-out)) (not (symbol-has? dummy 'intent-inout))
                         (or dummy *within-expression*))
                    (symbol-has? dummy 'intent-in) (symbol-has? dummy 'value))
          (note-opaque-argument! unit actual dummy 'write))
        (when (and dummy (not (symbol-has? dummy 'intent-in)) (may-hold-pointers? unit (symbol-ref dummy :type)))
          (note-anywhere! +any-target+ 'write))))))

(defun may-hold-pointers? (unit type)
  "Whether a procedure that is chosen at run time, or not given, may follow a pointer in an object of TYPE."
  (let ((program (unit-program unit)))
    (or (type-has? type 'pointers)
        (and (type-has? type 'polymorphic)
             (or (not (closed-program? program))
                 (program-fact program 'callbacks-name-pointers
                               (lambda ()
                                 (any (lambda (index)
                                        (any (lambda (entry) (symbol-has? entry 'pointer))
                                             (unit-symbols (program-unit program index))))
                                      (reached-indirectly program)))))))))

(defun note-opaque-argument! (unit actual dummy mode)
  "Note a use of ACTUAL by a procedure of which at most the interface's DUMMY is known."
  (when (designator? actual)
    (let ((scalar? (and dummy (null? (symbol-ref dummy :shape)))))
      (note-use! unit actual mode
                 :sure (and scalar? (eq? mode 'write) (symbol-has? dummy 'intent-out)
                            (type-bytes (symbol-ref dummy :type)))
                 :anywhere (or (deferred-symbol? dummy)
                               (and (not scalar?) (not (contains-node? '(range) actual))
                                    (not (matches? actual `(var ,_))))))
      (when (and (eq? mode 'write) (deferred-symbol? dummy)) (note-reshaped! unit actual))
      (when (type-has? (expression-type unit actual) 'pointers)
        (note-anywhere! +any-target+ mode)))))
