;;; Adding and removing an argument, through a chain of calls.

(defun add-argument (units procedures declaration &key value from)
  "Give PROCEDURES, one or a list of them among UNITS, a last dummy with the text DECLARATION. With FROM, every
procedure that leads from that unit to them gets it too. They pass it on to each other, and all other calls pass the
expression written in VALUE, by default the dummy's own name. Return all the units of the changed program.

(define units (add-argument (fortran_front_end \"examples/scalars.f90\") 'clear \"real :: x\" :value \"0.5\"))
(last (unit-ref (find-unit units 'clear) :dummies)) => x"
  (let* ((action "add an argument") (units (current-units action units))
         (chain (call-chain action units procedures from))
         (tree (dummy-tree action (first chain) declaration))
         (name (entity-name (fourth tree))))
    (dolist (procedure chain)
      (check-signature-is-free action units procedure)
      (dolist (unit (cons procedure (contained-in procedure units)))
        (when-let (problem (name-problem-in unit name)) (refuse! action unit nil "~a" problem)))
      (when-let (stranger (find (lambda (used) (not (name-declared? procedure used))) (names-relied-on tree name)))
        (refuse! action procedure nil "~a does not know ~a; give it a USE first" (unit-name procedure) stranger)))
    (revised-program action
             (map (lambda (unit)
                    (let* ((actual (and (not (within-chain? chain unit)) (str (or value name))))
                           (calling (with-chain-calls action chain unit (partial with-actual action unit name actual)))
                           (described (with-interfaces-edited chain calling
                                                              (partial body-with-dummy action unit tree))))
                      (if (in-chain? chain unit)
                          (declared-with (unit-with described :dummies `(,@(unit-ref unit :dummies) ,name))
                                         (new-declaration tree))
                          described)))
                  units))))

(defun dummy-tree (action unit text)
  "The tree of the declaration TEXT of one variable."
  (match (and (string? text) (text-tree 'declare (string-downcase text)))
    ((and tree `(declare ,_ ,_ (entity ,_ . ,parts))) :when (not (contains-node? '(value values points-to) parts)) tree)
    (_ (refuse! action unit nil "~s is not the declaration of one variable, like \"integer, intent(in) :: n\"" text))))

(defun names-relied-on (tree name)
  "The names other than NAME and intrinsics that the declaration TREE uses."
  (remove (lambda (used) (or (eq? used name) (intrinsic-family used))) (mentioned-names tree)))

(defun call-chain (action units procedures from)
  "The PROCEDURES among UNITS, with those between the unit FROM, if it is given, and them."
  (let* ((named (map (partial unit-among units) (if (and (pair? procedures) (not (unit? procedures))) procedures
                                                    (list procedures))))
         (top (and from (unit-among units from)))
         (program (unit-program (first units)))
         (index (lambda (unit) (unit-ref unit :index)))
         (below (and top (all-callees program (getf (unit-outline top) :callees)))))
    (when (and top (not (subset? (map index named) below)))
      (refuse! action top nil "~a does not call ~a" (unit-name top) (join (map unit-name named) " and ")))
    (filter (lambda (unit)
              (or (member (index unit) (map index named))
                  (and (member (index unit) below) (not (same-unit? unit top))
                       (intersection (all-callees program (list (index unit))) (map index named))
                       ;; A procedure sees the dummies of its host.
                       (not (member (unit-kind (or (parent-among units unit) '(unit)))
                                    '(program subroutine function))))))
            units)))

(defun in-chain? (chain unit)
  "Whether UNIT is one of the procedures CHAIN."
  (any (partial same-unit? unit) chain))

(defun within-chain? (chain unit)
  "Whether UNIT is, or is contained in, one of the procedures CHAIN."
  (or (in-chain? chain unit) (member (unit-ref unit :host) (map unit-key chain))))

(defun check-signature-is-free (action units procedure)
  "Refuse ACTION unless all that depends on the arguments of PROCEDURE is its plain calls and interfaces among UNITS."
  (let ((name (unit-name procedure)))
    (check-procedure action procedure)
    (when (unit-has? procedure 'has-entries) (refuse! action procedure nil "~a has entries" name))
    (when (eq? (unit-kind (or (parent-among units procedure) procedure)) 'submodule)
      (refuse! action procedure nil "~a is in a submodule" name))
    (dolist (unit units)
      (let ((names (filter (partial runs-one-of? (list procedure) unit) (map second (unit-symbols unit)))))
        (when (or names (same-unit? unit procedure)) (check-understood action unit name))
        (when-let (statement (find (lambda (statement)
                                     (or (any (lambda (local) (occurs? `(var ,local) (statement-header statement)))
                                              names)
                                         (and (ties-signature? (tree-if-declaration statement) name)
                                              (or names (in-sight? unit procedure)))))
                                   (every-statement unit)))
          (refuse! action unit statement "~a is passed, bound or taken as an interface here" name))
        (when-let (other (find (lambda (local) (not (plain-name? unit local))) names))
          (refuse! action unit nil "~a is also called through ~a" name other))))))

(defun in-sight? (unit procedure)
  "Whether UNIT may know PROCEDURE by its name."
  (or (not (unit-ref procedure :host)) (name-declared? unit (unit-name procedure))))

(defun ties-signature? (tree name)
  "Whether the declaration TREE makes the arguments of the procedure NAME matter to something else."
  (and (member (car tree) '(procedure module-procedure final generic)) (occurs? `(var ,name) tree)))

(defun plain-name? (unit name)
  "Whether the symbol NAME of UNIT is that of one procedure, and no generic name, binding or operator."
  (let ((entry (find-symbol unit name)))
    (and (valid-name? (display-name name))
         (null? (rest (symbol-ref entry :targets)))
         (not (symbol-has? entry 'indirect))
         (not (symbol-has? entry 'maybe-intrinsic)))))

(defun runs-one-of? (procedures unit name)
  "Whether a call of NAME in UNIT may run one of PROCEDURES. A dummy procedure only has the name of one."
  (let ((entry (find-symbol unit name)))
    (and (not (equal? (symbol-ref entry :storage) '(dummy)))
         (intersection (map second (symbol-ref entry :targets)) (map unit-key procedures)))))

(defun with-chain-calls (action chain unit edit)
  "UNIT with other arguments in its calls of the procedures CHAIN. EDIT gives them for the statement, the names of the
dummies as the call knows them, the procedure and the old arguments."
  (let ((edited (with-calls-edited
                 unit (partial runs-one-of? chain unit)
                 (lambda (statement name arguments)
                   (let* ((`(target ,key . ,fields) (first (symbol-ref (find-symbol unit name) :targets)))
                          (callee (find-unit chain key)))
                     (edit statement
                           (if (getf fields :interface) (map second (getf fields :dummies)) (unit-ref callee :dummies))
                           callee arguments))))))
    (check-editable action unit edited)
    edited))

(defun with-actual (action unit name text statement dummies _ arguments)
  "The ARGUMENTS of a call in STATEMENT of UNIT, which has DUMMIES, with the expression TEXT for the new dummy NAME.
Given nil, UNIT passes its own on."
  (let ((actual (if (not text)
                    `(var ,name)
                    (try (last (first (fortran-statements unit (str "call actual_argument(" text ")"))))
                         (catch fault (refuse! action unit statement "~a cannot be passed here: ~a" text
                                               (last (split (error-message fault) ": "))))))))
    (when-let (hidden (and (find-statement unit (statement-id statement))
                           (find (lambda (used)
                                   (any (lambda (around) (construct-declares? unit around (display-name used)))
                                        (statement-ancestors unit statement)))
                                 (mentioned-names actual))))
      (refuse! action unit statement "the name ~a means something else here" (display-name hidden)))
    `(,@arguments ,(if (or (< (length arguments) (length dummies)) (parts-of 'keyword arguments))
                       `(keyword ,name ,actual)
                       actual))))

(defun with-interfaces-edited (chain unit edit)
  "UNIT with the statements that EDIT returns, given the procedure and the old ones, for each interface body for one of
the external procedures CHAIN."
  (with-statements unit (partial map-interface-bodies
                                 (lambda (body)
                                   (let ((name (body-name (cons 'nest body))))
                                     (if-let (procedure (and (not (member name (unit-ref unit :dummies)))
                                                             (not (abstract-name? unit name))
                                                             (find (lambda (other) (eq? (unit-key other) name)) chain)))
                                         (edit procedure body)
                                         body))))))

(defun with-dummies (opening change)
  "The statement OPENING of an interface body with what CHANGE makes of the nodes of its dummies."
  (let ((tree (declaration-tree opening))) (declaration-with opening (replace-nth 4 tree (change (nth 4 tree))))))

(defun body-with-dummy (action unit tree _ `(,opening . ,others))
  "An interface body of UNIT with a last dummy that has the declaration TREE."
  (let* ((name (entity-name (fourth tree))) (known (map tree-if-declaration (cons opening others)))
         (strangers (remove (lambda (used) (occurs? used known)) (names-relied-on tree name))))
    (when (occurs? `(var ,name) known) (refuse! action unit opening "this interface already uses the name ~a" name))
    (when-let (stranger (find (complement (partial name-declared? unit)) strangers))
      (refuse! action unit opening "this interface does not know ~a" stranger))
    `(,(with-dummies opening (lambda (dummies) `(,@dummies (var ,name))))
      ,@(fold with-declaration (butlast others)
              (map new-declaration (cons tree (and strangers (list (cons 'import (name-nodes strangers)))))))
      ,(last others))))

(defun remove-argument (units procedures name)
  "Take the dummy NAME from PROCEDURES, one or a list of them among UNITS, and from their calls. They may use it only
to pass it on to each other. Return all the units of the changed program.

(define units (add-argument (fortran_front_end \"examples/scalars.f90\") 'clear \"real :: x\" :value \"0.5\"))
(equal? (export-fortran (remove-argument units 'clear 'x)) (read-file \"examples/scalars.f90\")) => t"
  (let* ((name (fortran-name name)) (action (format "remove the argument ~a" name)) (units (current-units action units))
         (chain (call-chain action units procedures nil))
         (place (lambda (procedure) (index-of name (unit-ref procedure :dummies)))))
    (dolist (procedure chain)
      (unless (place procedure) (refuse! action procedure nil "~a has no such argument" (unit-name procedure)))
      (when (symbol-has? (find-symbol procedure name) 'intent-out)
        (refuse! action procedure nil "it is intent(out), so a call changes it"))
      (check-signature-is-free action units procedure))
    (revised-program action
             (map (lambda (unit)
                    (let ((edited (with-interfaces-edited
                                   chain (with-chain-calls action chain unit (partial without-actual action unit place))
                                   (lambda (procedure body) (body-without-dummy (place procedure) body)))))
                      (cond ((in-chain? chain unit) (without-dummy action name edited))
                            ((and (within-chain? chain unit) (not (own-name? units unit name)))
                             (check-unused action name edited))
                            (else edited))))
                  units))))

(defun without-actual (action unit place statement dummies callee arguments)
  "The ARGUMENTS of a call of CALLEE in STATEMENT of UNIT without that for the one of its DUMMIES which is at PLACE."
  (let* ((at (index-of (nth (place callee) dummies) (map first (bind-arguments dummies arguments)))))
    (when (and at (calls-procedure? (nth at arguments)))
      (refuse! action unit statement "what this call passes for it calls a procedure"))
    (if at (append (take arguments at) (drop arguments (1+ at))) arguments)))

(defun body-without-dummy (place `(,opening . ,others))
  "An interface body without the dummy at PLACE."
  (let ((dummy (nth place (nth 4 (declaration-tree opening)))))
    `(,(with-dummies opening (partial without dummy)) ,@(without-entity (butlast others) (second dummy))
      ,(last others))))

(defun without-dummy (action name unit)
  "UNIT without its dummy NAME, which it must not use."
  (check-unused action name (unit-with unit :dummies (without name (unit-ref unit :dummies))
                                       :declarations (without-entity (unit-declarations unit) name))))

(defun check-unused (action name unit)
  "UNIT, unless it uses NAME; then ACTION is refused."
  (when-let (statement (find (lambda (statement)
                               (let ((text (or (tree-if-declaration statement) (statement-header statement))))
                                 (or (member name (used-names (list text)))
                                     (and (statement-is? statement 'directive)
                                          (member (str name) (fortran-tokens (last statement)))))))
                             (append (plain-declarations (unit-declarations unit)) (unit-statements unit))))
    (refuse! action unit statement "~a uses it here" (unit-name unit)))
  unit)
