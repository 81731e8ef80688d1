;;; Changing the type of a variable, or a kind of real throughout a program.

(defun change-type (units scope name type)
  "Give the variable, dummy or function result NAME of the unit SCOPE among UNITS the TYPE written as in a declaration.
Interfaces for it follow, and so do the declarations of a function in its callers. It is refused if a call would no
longer fit. Return all the units of the changed program.

(define units (change-type (fortran_front_end \"examples/kernels.f90\") 'shift 'i \"integer(8)\"))
(symbol-ref (find-symbol (find-unit units 'shift) 'i) :type) => (integer 8)"
  (let* ((name (fortran-name name)) (action (format "change the type of ~a" name)) (units (current-units action units))
         (owner (unit-among units scope)) (entry (find-symbol owner name)) (node (type-tree (string-downcase type)))
         (result? (eq? name (unit-ref owner :result))) (place (index-of name (unit-ref owner :dummies))))
    (unless (and (own-symbol? owner entry) (member (symbol-ref entry :class) '(variable constant)))
      (refuse! action owner nil "it is not a variable of ~a itself" (unit-name owner)))
    (when (or (eq? (car (symbol-ref entry :storage)) 'common)
              (symbol-has? entry 'equivalenced)
              (symbol-has? entry 'bind-c))
      (refuse! action owner nil "other names share its storage"))
    (when-let (stranger (find (complement (partial name-declared? owner)) (names-relied-on node nil)))
      (refuse! action owner nil "~a does not know ~a; give it a USE first" (unit-name owner) stranger))
    (when (or result? place) (check-signature-is-free action units owner))
    (check-unknown-callees action units
                           (lambda (unit actual)
                             (and (designator? actual)
                                  (eq? (designator-name actual) name)
                                  (equal? (symbol-ref (find-symbol unit name) :storage) (symbol-ref entry :storage))
                                  (or (same-unit? unit owner) (not (own-name? units unit name))))))
    (revised-program action
             (map (lambda (unit)
                    (let ((edited (cond ((same-unit? unit owner) (with-name-typed unit name node))
                                        ((and result? (declares-result? owner unit))
                                         (with-name-typed unit (unit-name owner) node))
                                        (else unit))))
                      (if (or result? place)
                          (with-interfaces-edited (list owner) edited (lambda (_ body) (retyped-body place node body)))
                          edited)))
                  units))))

(defun declares-result? (function unit)
  "Whether UNIT calls the external FUNCTION without an interface, and itself gives it a type."
  (let ((name (unit-name function)))
    (and (equal? (symbol-ref (find-symbol unit name) :targets) `((target ,(unit-key function))))
         (or (symbol-has? (find-symbol unit name) 'implicit) (type-declaration (unit-declarations unit) name)))))

(defun retyped-body (place type `(,opening . ,others))
  "An interface body with the node TYPE for its dummy at PLACE or, given nil, for its result."
  (let* ((tree (declaration-tree opening)) (`(subprogram ,_ ,prefixes ,own ,dummies . ,suffixes) tree)
         (name (second (cond (place (nth place dummies))
                             (else (or (third (find (lambda (suffix) (eq? (second suffix) 'result)) suffixes)) own)))))
         (in-header (and (not place) (first (parts-of 'type prefixes)))))
    (if in-header
        (cons (declaration-with opening (replace-nth 2 tree (substitute `((,in-header ,type)) prefixes))) others)
        `(,opening ,@(with-type (butlast others) name type) ,(last others)))))

(defun check-unknown-callees (action units affected?)
  "Refuse ACTION if UNITS pass a procedure without source an argument that is AFFECTED?, given its unit."
  (dolist (unit units)
    (dolist (`(,statement ,name . ,arguments) (unit-calls unit))
      (when (and (not (symbol-has? (find-symbol unit name) 'indirect)) (null? (procedure-definitions unit name))
                 (any (partial affected? unit) (cons `(function ,name) (map argument-value arguments))))
        (refuse! action unit statement "~a is not among the sources, and expects the old type" (display-name name))))))

(defun change-kind (units from to)
  "Change the kind of every real and complex of kind FROM among UNITS to TO, as from single to double precision: in
declarations, implicit types, function results, literals and the intrinsics that convert. Return all the units of the
changed program.

(define units (change-kind (fortran_front_end \"examples/kernels.f90\") 8 4))
(symbol-ref (find-symbol (find-unit units 'shift) 'a) :type) => (real 4)"
  (let* ((action (format "change the kind ~a" from)) (units (current-units action units)))
    (unless (and (subset? (list from to) '(4 8 10 16)) (/= from to))
      (refuse! action (first units) nil "the two kinds must differ, and be 4, 8, 10 or 16"))
    (check-kind-is-free action units from)
    ;; A named kind that is defined by a literal or a precision follows by itself. The others get a number.
    (let* ((round (lambda (units named?)
                    (failing-as action
                                (lambda ()
                                  (program-with-units (map (partial with-kind action from to named?) units))))))
           (changed (round (round units nil) t)))
      (dolist (unit changed) (check-kind-is-gone action unit from))
      (checked-program action (first units) changed))))

(defun of-kind? (kind type)
  "Whether TYPE is real or complex with KIND."
  (and (floating-type? type) (eq? (second type) kind)))

(defun check-kind-is-free (action units kind)
  "Refuse ACTION if something among UNITS depends on the size or the bits of a real of KIND."
  (check-unknown-callees action units (lambda (unit actual) (of-kind? kind (expression-type unit actual))))
  (check-common-layouts action units kind)
  (dolist (unit units)
    (when (intersection '(promoted-kinds opaque-declarations) (unit-ref unit :attributes))
      (refuse! action unit nil "a compiler flag changes kinds, or a declaration is not understood"))
    (dolist (entry (unit-symbols unit))
      (when (and (of-kind? kind (symbol-ref entry :type)) (known-outside? unit entry))
        (refuse! action unit nil "code that is not Fortran may use ~a" (second entry))))
    (dolist (statement (every-statement unit))
      (when-let (reason (size-dependence unit kind statement)) (refuse! action unit statement "~a" reason)))))

(defun known-outside? (unit entry)
  "Whether the symbol ENTRY of UNIT is shared with C, or lies at an address that the program computes."
  (or (symbol-has? entry 'bind-c) (symbol-has? entry 'cray)
      (and (unit-has? unit 'bind-c) (equal? (symbol-ref entry :storage) '(dummy)))))

(defun check-common-layouts (action units kind)
  "Refuse ACTION unless all UNITS have the reals of KIND at the same places of each COMMON block."
  (let ((layouts (make-table)))
    (dolist (unit units)
      (dolist (`(,block . ,members) (common-members unit))
        (let ((layout (and (any (lambda (entry) (of-kind? kind (symbol-ref entry :type))) members)
                           (kind-spans kind members))))
          (unless (equal? (table-ensure! layouts block (constantly layout)) layout)
            (refuse! action unit nil "COMMON /~a/ has other types elsewhere" (if (eq? block '//) "" block))))))))

(defun common-members (unit)
  "The (BLOCK SYMBOL...) for each COMMON block that UNIT declares."
  (group-by (lambda (entry) (second (symbol-ref entry :storage)))
            (filter (lambda (entry) (and (eq? (car (symbol-ref entry :storage)) 'common) (own-symbol? unit entry)))
                    (unit-symbols unit))))

(defun kind-spans (kind members)
  "The offsets at which the symbols MEMBERS of a COMMON block change between reals of KIND and other types."
  (let ((spans (sort-by first (map (lambda (entry) (list (or (third (symbol-ref entry :storage)) -1)
                                                         (of-kind? kind (symbol-ref entry :type))))
                                   members))))
    (filter-map (lambda (`(,before ,span)) (and (not (and before (eq? (second before) (second span)))) span))
                (zip (cons nil spans) spans))))

(defun size-dependence (unit kind statement)
  "How STATEMENT of UNIT depends on the size or the bits of a real of KIND, or nil."
  (let* ((affected? (lambda (node) (of-kind? kind (expression-type unit node))))
         (tree (or (tree-if-declaration statement) (statement-header statement))))
    (cond ((statement-is? statement 'opaque) "this statement is not understood")
          ((and (eq? (car tree) 'equivalence)
                (any (lambda (`(group ,_ . ,items)) (and (any affected? items) (not (every affected? items))))
                     (rest tree)))
           "EQUIVALENCE joins a real with another type")
          ((any (lambda (`(intrinsic ,name . ,arguments)) (and (eq? name 'transfer) (any affected? arguments)))
                (collect-nodes '(intrinsic) tree))
           "TRANSFER takes the bits of a real")
          ((and (occurs? '(typeless) tree)
                (any affected? (collect-nodes '(var element) tree))
                (member (car tree) '(data assign declare)))
           "a real may hold characters or bits")
          ((and (matches? tree `(io ,_ ,(or 'read 'write) . ,_))
                (not (intersection '(fmt nml) (map second (fourth tree))))
                (any affected? (collect-nodes '(var element component) (drop tree 4))))
           "an unformatted file holds reals of the old size")
          ((and (matches? tree `(specify (attribute intrinsic) . ,_))
                (any (lambda (name) (and (generic-for kind name) (occurs? `(var ,name) (unit-body unit))))
                     (mentioned-names tree)))
           "an intrinsic of one kind is passed as an argument")
          (else nil))))

(defun check-kind-is-gone (action unit kind)
  "Refuse ACTION if UNIT still has a real of KIND, or a generic name whose procedures can no longer be told apart."
  (dolist (entry (unit-symbols unit))
    (when (and (of-kind? kind (symbol-ref entry :type)) (not (eq? (symbol-ref entry :class) 'unknown)))
      (refuse! action unit nil "~a is declared in a way that cannot be changed" (display-name (second entry))))
    (let ((signatures (map (lambda (`(target ,_ . ,fields))
                             (map (lambda (dummy) (list (symbol-ref dummy :type) (length (symbol-ref dummy :shape))))
                                  (getf fields :dummies)))
                           (and (not (string-contains? (str (second entry)) "%")) (symbol-ref entry :targets)))))
      (when (< (length (unique signatures)) (length signatures))
        (refuse! action unit nil "two procedures of the generic ~a would take the same arguments" (second entry))))))
