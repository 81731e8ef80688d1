;;; Renaming variables, procedures and what modules declare.

(defun rename-variable (unit old new)
  "Rename the local, dummy or named constant OLD of UNIT to NEW, in its declarations too, and return the unit. Where
other units must change with it, as the procedures that it contains or a call with a keyword, it carries them along for
`export-fortran` and `reread`.

(unit-ref (rename-variable (read-unit \"examples/kernels.f90\" 'shift) 'n \"count\") :dummies) => (count a b)"
  (let* ((old (fortran-name old)) (new (fortran-name new)) (action (format "rename ~a" old))
         (own? (own-symbol? unit (find-symbol unit old)))
         (renaming (new-renaming (related-units unit (member old (unit-ref unit :dummies))) old new
                                 (lambda (scope block) (and (same-unit? scope unit) (if own? (not block) block))))))
    (unless (or own? (any (lambda (block) (member old (declared-names-of (last block))))
                          (collect-nodes '(block) (unit-body unit))))
      (refuse! action unit nil (if (find-symbol unit old) "it is not a variable of ~a itself" "~a has no such variable")
               (unit-name unit)))
    (when (member old (entry-names unit)) (refuse! action unit nil "it is the name of an entry too"))
    (let* ((units (renaming-units renaming))
           (changed (with-keywords-renamed action unit old new (renamed-units action renaming)))
           (others (filter-map (lambda (`(,before ,after))
                                 (and (not (same-unit? after unit))
                                      (or (not (eq? before after)) (member before (unit-ref unit :companions)))
                                      after))
                               (zip units changed)))
           (result (find (partial same-unit? unit) changed)))
      (when (and others *in-unit-phase*)
        (refuse! action unit nil "~a must change too, which a phase cannot do; rename it in a script"
                 (unit-name (first others))))
      (marked-if-outgrown (if others (unit-with result :companions others) result)))))

(defun related-units (unit with-callers?)
  "UNIT, the modules and hosts that it sees, and the units that may see its variables or, WITH-CALLERS?, its keywords."
  (let* ((program (unit-program unit)) (own (unit-ref unit :index))
         (shared? (or (member (unit-kind unit) '(module submodule))
                      (and with-callers? (getf (unit-outline unit) :escapes))))
         (inner-scopes? (or (unit-has? unit 'has-contains) (contains-node? '(block) (unit-body unit))
                            (interface-bodies (unit-declarations unit))))
         (related? (lambda (index)
                     (let ((outline (outline-of program index)))
                       (or shared? (= index own) (and inner-scopes? (eq? (getf outline :kind) 'module))
                           (eq? (getf outline :host) (unit-key unit))
                           (and with-callers? (unit-ref unit :host) (member own (getf outline :callees)))
                           (string-prefix? (str (getf outline :key) "::") (str (unit-key unit)))))))
         (known (cons unit (unit-ref unit :companions))))
    (map (lambda (index)
           (or (find (lambda (other) (= (unit-ref other :index) index)) known) (program-unit program index)))
         (union (filter related? (range (program-size program)))
                (map (lambda (other) (unit-ref other :index)) known)))))

(defun renamed-units (action renaming)
  "The units of RENAMING after it. It is refused, as ACTION, where it would change what a name means."
  (let ((old (renaming-old renaming)) (new (renaming-new renaming)))
    (map (lambda (unit)
           (let ((renamed (if (may-name-entity? renaming unit) (respelled-unit renaming unit) unit)))
             (when (or (renaming-reaches? renaming unit) (not (eq? renamed unit)))
               (check-renaming action renaming unit renamed))
             (if (same-in? `(:body :symbols ,@+heading-keys+) renamed unit) unit renamed)))
         (renaming-units renaming))))

(defun may-name-entity? (renaming unit)
  "Whether some scope of UNIT may know the entity of RENAMING."
  (or (renaming-reaches? renaming unit) (contains-node? '(block) (unit-body unit))
      (any (lambda (statement) (matches? statement `(declaration ,_ use . ,_))) (unit-declarations unit))))

(defun check-renaming (action renaming unit renamed)
  "Refuse ACTION unless RENAMING, which makes RENAMED of UNIT, leaves that unit doing what it did."
  (let* ((old (renaming-old renaming)) (entry (and (renaming-reaches? renaming unit) (find-symbol unit old)))
         (sources (name-sources (renaming-units renaming) (unit-declarations unit) old)))
    (when-let (problem (and (or (renaming-reaches? renaming unit) (not (equal? (unit-body unit) (unit-body renamed))))
                            (name-problem-in unit (renaming-new renaming))))
      (refuse! action unit nil "~a" problem))
    (check-understood action unit old)
    (when (or (symbol-has? entry 'in-namelist)
              (any (lambda (tree) (and (eq? (car tree) 'namelists) (occurs? `(var ,old) tree)))
                   (and (renaming-reaches? renaming unit) (map tree-if-declaration (unit-declarations unit)))))
      (refuse! action unit nil "it is in a NAMELIST, so input and output have its name"))
    (when (eq? (symbol-ref entry :class) 'unknown)
      (refuse! action unit nil "here it may come from a module that was not given"))
    (when (symbol-has? entry 'bind-c) (refuse! action unit nil "it has BIND(C), so other code may know its name"))
    (when (and (renaming-reaches? renaming unit) sources
               (or (member old (unit-declared-names unit)) (not (every (partial source-reaches? renaming) sources))))
      (refuse! action unit nil "~a joins several generic names ~a" (unit-name unit) old))
    (check-editable action unit renamed)))

(defun check-editable (action before after)
  "Refuse ACTION if, in making the unit AFTER from BEFORE, it changes a statement whose text cannot be changed."
  (let ((now (list->table (map (lambda (statement) (list (statement-id statement) (statement-header statement)))
                               (every-statement after)))))
    (dolist (statement (every-statement before))
      (unless (equal? (table-ref now (statement-id statement)) (statement-header statement))
        (when (member 'frozen (statement-flags before statement))
          (refuse! action before statement "this statement is included, or is made by a macro"))
        (when (and (statement-is? statement 'entry)
                   (intersection '("result" "bind") (line-tokens before statement)))
          (refuse! action before statement "an ENTRY with RESULT or BIND cannot be changed"))))))

(defun with-keywords-renamed (action unit old new units)
  "UNITS with NEW for the keyword OLD in their calls of UNIT, if that is a dummy of it."
  (if (member old (unit-ref unit :dummies))
      (progn (check-dummy-is-free action unit old units)
             (map (lambda (caller)
                    (let ((edited (with-calls-edited caller (partial has-own-interface? unit caller)
                                                     (partial with-keyword-renamed action caller old new))))
                      (check-editable action caller edited)
                      edited))
                  units))
      units))

(defun has-own-interface? (unit caller name)
  "Whether a call of NAME in CALLER may take its keywords from UNIT itself, and not from an interface body."
  (and (or (unit-ref unit :host) (same-unit? unit caller) (eq? (unit-ref caller :host) (unit-key unit)))
       (any (lambda (target) (member (unit-ref unit :index) (target-definitions caller target)))
            (symbol-ref (find-symbol caller name) :targets))))

(defun with-keyword-renamed (action caller old new statement name arguments)
  "The ARGUMENTS of a call of NAME in STATEMENT of CALLER, with NEW for the keyword OLD."
  (map (match-lambda
        (`(keyword ,(? (partial eq? old)) ,value)
         (when (rest (symbol-ref (find-symbol caller name) :targets))
           (refuse! action caller statement "this call has it as a keyword, and may run other procedures too"))
         `(keyword ,new ,value))
        (other other))
       arguments))

(defun check-dummy-is-free (action unit name units)
  "Refuse ACTION if another procedure among UNITS, or an interface, must have the same dummy NAME as UNIT."
  (when-let (host (and (unit-ref unit :host) (parent-among units unit)))
    (let ((trees (append-map (lambda (other) (map tree-if-declaration (unit-declarations other))) units)))
      (when (or (eq? (unit-kind host) 'submodule) (member (unit-name unit) (unit-declared-names host))
                (any (lambda (tree) (matches? tree `(procedure (var ,(? (partial eq? (unit-name unit)))) . ,_))) trees))
        (refuse! action unit nil "an interface for ~a has that name too" (unit-name unit)))
      (when (and (any (lambda (tree) (and (eq? (car tree) 'procedure) (occurs? `(var ,(unit-name unit)) tree))) trees)
                 (or (occurs? `(attribute pass (text ,(str name))) trees)
                     (member 'extends (map second (collect-nodes '(attribute) trees)))))
        (refuse! action unit nil "~a is bound to a type, which may need that name" (unit-name unit))))))

(defun with-calls-edited (unit wanted? edit)
  "UNIT with other arguments in each call of a name that is WANTED?. EDIT gives them for the statement, the name and
the old ones."
  (let* ((node (lambda (statement)
                 (match-lambda
                  (`(,(and head (or 'function 'element)) ,(? symbol? name) . ,arguments) :when (wanted? name)
                   `(,head ,name ,@(edit statement name arguments)))
                  (`(bound-function ,(? wanted? name) ,object . ,arguments)
                   `(bound-function ,name ,object ,@(edit statement name arguments)))
                  (`(call ,id ,(? wanted? name) . ,arguments) `(call ,id ,name ,@(edit statement name arguments)))
                  (`(bound-call ,id ,(? wanted? name) ,object . ,arguments)
                   `(bound-call ,id ,name ,object ,@(edit statement name arguments)))
                  (other other))))
         (edited (lambda (statement)
                   (list (if-let (tree (tree-if-declaration statement))
                             (declaration-with statement (rewrite (node statement) tree))
                             (let ((header (rewrite (node statement) (statement-header statement))))
                               (if-let (blocks (statement-blocks statement)) (with-blocks header blocks) header)))))))
    (if (any wanted? (map second (unit-symbols unit)))
        (with-statements unit (partial rewrite-statements edited))
        unit)))

(defun rename-entity (units module old new)
  "Rename the variable, constant, type, generic name or procedure OLD of MODULE to NEW, wherever UNITS use it. Return
all the units of the changed program.

(define units (rename-entity (fortran_front_end \"examples/cookbook\") 'grid 'spacing 'dx))
(symbol-ref (find-symbol (find-unit units 'grid) 'dx) :class) => variable"
  (let* ((old (fortran-name old)) (action (format "rename ~a" old)) (units (current-units action units))
         (owner (unit-among units module)))
    (unless (own-name? units owner old) (refuse! action owner nil "~a itself declares no such name" (unit-name owner)))
    (if-let (procedure (find (lambda (inner) (eq? (unit-name inner) old)) (contained-in owner units)))
        (rename-procedure units procedure new)
        (let ((owner? (lambda (unit block) (and (not block) (same-unit? unit owner)))))
          (when (or (member old (filter-map body-name (interface-bodies (unit-declarations owner))))
                    (eq? (symbol-ref (find-symbol owner old) :class) 'procedure))
            (check-not-external action owner old))
          (revised-program action (renamed-units action (new-renaming units old (fortran-name new) owner?)))))))

(defun check-not-external (action module name)
  "Refuse ACTION if NAME in MODULE is the name of a procedure that is defined elsewhere."
  (unless (or (symbol-has? (find-symbol module name) 'indirect) (abstract-name? module name))
    (refuse! action module nil "it is defined elsewhere; use rename-procedure")))

(defun rename-procedure (units old new)
  "Rename the subroutine or function OLD among UNITS to NEW, with its calls and interfaces. Return all the units of the
changed program.

(define units (rename-procedure (fortran_front_end \"examples/scalars.f90\") 'clear 'wipe))
(fortran-text (first (unit-body (find-unit units 'clear_twice)))) => \"call wipe(n, a)\""
  (let* ((action (format "rename ~a" (if (unit? old) (unit-name old) old))) (units (current-units action units))
         (procedure (unit-among units old)) (old (unit-name procedure)) (new (fortran-name new))
         (host (and (unit-ref procedure :host) (parent-among units procedure)))
         (owner? (lambda (unit block)
                   (cond ((and (not block) (same-unit? unit procedure)) t)
                         (host (and (not block) (same-unit? unit host)))
                         (else (means-external? unit block old))))))
    (check-procedure action procedure)
    (when (and host (or (eq? (unit-kind host) 'submodule)
                        (member old (filter-map body-name (interface-bodies (unit-declarations host))))))
      (refuse! action procedure nil "it is a separate module procedure"))
    (unless host (check-global-name action units procedure new))
    (revised-program action (map (lambda (unit) (if (same-unit? unit procedure) (unit-with unit :name new) unit))
                         (renamed-units action (new-renaming units old new owner?))))))

(defun check-procedure (action unit)
  "Refuse ACTION unless UNIT is the one definition of a procedure that only the Fortran in sight can call."
  (let ((program (unit-program unit)))
    (unless (member (unit-kind unit) '(subroutine function))
      (refuse! action unit nil "~a is not a subroutine or a function" (unit-name unit)))
    (when (unit-has? unit 'bind-c)
      (refuse! action unit nil "~a has BIND(C), so other code may call it" (unit-name unit)))
    (when (rest (program-definitions program (unit-key unit)))
      (refuse! action unit nil "~a is defined more than once" (unit-name unit)))
    (when-let (caller (find (lambda (index) (getf (outline-of program index) :library))
                            (getf (unit-outline unit) :callers)))
      (refuse! action unit nil "~a calls it from a library" (getf (outline-of program caller) :key)))))

(defun check-global-name (action units unit name)
  "Refuse ACTION on UNIT if NAME cannot be that of a new external procedure or module among UNITS."
  (let ((program (unit-program unit)))
    (when (or (program-definitions program name) (member name (map unit-key units))
              (any (lambda (other)
                     (let ((outline (unit-outline other)))
                       (member name (append (getf outline :commons) (getf outline :unresolved)))))
                   units))
      (refuse! action unit nil "the program already has a global name ~a" name))
    (when (occurs? name (intrinsic-names)) (refuse! action unit nil "~a is the name of an intrinsic" name))))

(defun means-external? (unit block name)
  "Whether NAME, which no USE or host gives UNIT or its BLOCK, is the external procedure of that name."
  (let* ((statements (if block (last block) (unit-declarations unit)))
         (entry (if block (first (construct-symbols unit name)) (find-symbol unit name))))
    (if entry
        (and (eq? (symbol-ref entry :class) 'procedure) (not (symbol-has? entry 'indirect))
             (member name (map second (symbol-ref entry :targets))))
        (declared-procedure? statements name))))
