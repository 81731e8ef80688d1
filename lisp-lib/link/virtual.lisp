;;; Virtual arrays: which arrays, and which uses of them, can move to a scratch file.

(defun declared-array (unit name)
  "(UNIT VARIABLE) if UNIT declares an array NAME that is no dummy; else nil."
  (when-let (variable (find-variable unit name))
    (and (variable-shape variable) (not (variable-has? variable 'dummy))
         (or (eq? (second (variable-area variable)) (unit-key unit)) (in-common? variable))
         (list unit variable))))

(defun in-common? (variable)
  "Whether VARIABLE is in a COMMON block."
  (matches? (variable-area variable) `(common . ,_)))

(defun named-array (units text)
  "(UNIT VARIABLE) for the array that TEXT, which is NAME or UNIT:NAME, names among UNITS."
  (let* ((`(,name . ,owner) (reverse (map string->symbol (split text ":"))))
         (owners (filter (lambda (unit) (or (null? owner) (eq? (unit-name unit) (first owner)))) units)))
    (match (filter-map (lambda (unit) (declared-array unit name)) owners)
      (nil (user-error "no unit declares an array ~a" text))
      ((or `(,found) `(,(and found `(,_ ,(? in-common?))) . ,_)) found)
      (several (user-error "~a is declared in ~a; write UNIT:~a"
                           name (join (map (compose unit-name first) several) " and ") name)))))

(defun names-for (unit variable)
  "The names that UNIT's symbol table has for the array VARIABLE of any unit."
  (filter (lambda (name)
            (when-let (own (find-variable unit name)) (equal? (variable-area own) (variable-area variable))))
          (map second (unit-symbols unit))))

(define +unpageable-attributes+
  '(equivalenced target pointer initialized in-namelist in-statement-function bind-c volatile threadprivate)
  "An array with one of these can be reached other than through the statements that name it.")

(defun virtual-obstacle (units owner variable)
  "Why the array VARIABLE that OWNER, one of UNITS, declares cannot move to a file; or nil."
  (cond ((in-common? variable) "it is in COMMON, whose layout would change")
        ((not (type-bytes (variable-type variable))) "its type is not a plain number or logical")
        ((function-result? owner variable) "it is the result of a function")
        ((not (or (variable-bytes variable) (deferred-shape? variable))) "it is an automatic array")
        ((or (getf (unit-outline owner) :recursive) (getf (unit-outline owner) :library))
         "its unit is recursive, or from a library")
        ((any (lambda (unit) (or (contains-node? '(opaque) (unit-body unit)) (unit-has? unit 'opaque-declarations)))
              units)
         "a statement of the program was not understood")
        ((and (freed-on-return? owner variable) (unit-has? owner 'has-entries)
              (any (lambda (unit) (any (lambda (name) (occurs? `(intrinsic allocated (var ,name)) (unit-body unit)))
                                       (names-for unit variable)))
                   units))
         "its unit has ENTRY statements, and asks whether it is allocated")
        ((and (variable-bytes variable) (not (editable-shape? owner variable)))
         "its declaration is included, behind !$ or made by a macro")
        (else (when-let (`(,attribute . ,_) (intersection +unpageable-attributes+ (variable-attributes variable)))
                (format "it is ~a" attribute)))))

(defun freed-on-return? (owner variable)
  "Whether the array VARIABLE is deallocated whenever its OWNER returns."
  (and (variable-has? variable 'allocatable) (not (variable-has? variable 'saved))
       (member (unit-kind owner) '(subroutine function))))

(defun function-result? (unit variable)
  "Whether VARIABLE may hold the result of UNIT, or of one of its entries."
  (and (eq? (unit-kind unit) 'function)
       (or (member (unit-ref unit :result) (names-for unit variable))
           (and (unit-has? unit 'has-entries) (result-shaped? unit variable)))))

(defun result-shaped? (unit variable)
  "Whether VARIABLE has the shape of the result of UNIT, as that of an entry must if it is an array."
  (equal? (variable-shape variable) (variable-shape (find-variable unit (unit-ref unit :result)))))

(defun editable-shape? (unit variable)
  "Whether the declaration of the shape of VARIABLE in UNIT can be changed."
  (when-let (declaration (shape-declaration unit (variable-name variable)))
    (not (statement-flags unit declaration))))

(defun run-on-threads (units)
  "The indices of those of UNITS that may be called under a directive of the user's. A procedure that is
passed as an argument can be called from anywhere."
  (let* ((governed (lambda (unit) (filter (partial governed? unit) (unit-statements unit))))
         (called (append-map (lambda (unit) (append-map (partial called-units unit) (governed unit))) units))
         (passed (filter-map (lambda (unit) (and (getf (unit-outline unit) :escapes) (unit-ref unit :index))) units)))
    (and (or called (any (lambda (unit) (any may-call? (governed unit))) units))
         (all-callees (unit-program (first units)) (append called passed)))))

(defun unpageable-place? (unit statement)
  "Whether STATEMENT of UNIT stands where the paging routines cannot be called."
  (or (statement-flags unit statement) (governed? unit statement) (getf (unit-outline unit) :library)
      (unit-has? unit 'pure) (unit-has? unit 'elemental) (not (intrinsic-available? unit 'int))
      (any (lambda (around) (statement-is? around 'do-concurrent 'forall 'where))
           (statement-ancestors unit statement))))

(defun pageable-use? (unit names statement)
  "Whether STATEMENT only reads single elements of the array with NAMES, assigns one, asks about its bounds or
allocates it."
  (let* ((own? (partial array-node? names))
         (header (with-paged-inquiries unit names 'any (statement-header statement)))
         (nodes (filter own? (collect-nodes '(var element) header))))
    (match statement
      (`(allocation ,_ ,_ ,options . ,objects) :when (any own? objects) (and (null? options) (null? (rest nodes))))
      (`(,(or 'associate 'point 'do-concurrent 'forall 'where) . ,_) nil)
      (_ (and (every (lambda (node) (and (matches? node `(element . ,_)) (scalar-expression? unit node))) nodes)
              (not (any (compose own? second) (collect-nodes '(component) header)))
              (not (any own? (append-map (partial variable-actuals unit) (calls-in statement))))
              (not (any (lambda (reference)
                          (and (member (reference-name reference) names) (needs-storage? statement reference)))
                        (statement-references unit statement))))))))

(defun variable-actuals (unit `(,name . ,arguments))
  "Those ARGUMENTS of a call of NAME whose dummies are declared so that no expression may take their place."
  (append-map (lambda (index)
                (let ((callee (program-unit (unit-program unit) index)))
                  (filter-map (lambda (`(,dummy ,actual))
                                (let ((entry (find-symbol callee dummy)))
                                  (and (or (symbol-ref entry :shape) (symbol-has? entry 'intent-out)
                                           (symbol-has? entry 'intent-inout))
                                       actual)))
                              (bind-arguments (unit-ref callee :dummies) arguments))))
              (procedure-definitions unit name)))

(defun needs-storage? (statement reference)
  "Whether REFERENCE passes an array, or writes other than as the target of the assignment STATEMENT."
  (and (reference-designator reference)
       (or (passes-aggregate? reference)
           (and (write-reference? reference)
                (or (reference-early reference) (not (statement-is? statement 'assign)))))))

(defun possible-names (units variable)
  "The name of VARIABLE, and all that the USE statements of UNITS may rename it to."
  (let ((renames (append-map declaration-renames (append-map all-declarations units))))
    (let next ((names (list (variable-name variable))))
      (let ((renamed (filter-map (lambda (`(,local ,original)) (and (member original names) local)) renames)))
        (if (subset? renamed names) names (next (union names renamed)))))))

(defun specifying-declarations (unit names possible)
  "The declarations of UNIT with an expression that may use the array with NAMES. A name that only a type or
an initial value uses is not in the symbol table, so those that are POSSIBLE count if it has no other meaning."
  (when-let (words (append (map display-name names)
                           (filter (lambda (name) (and (not (find-symbol unit name)) (name-declared? unit name)))
                                   possible)))
    (filter (lambda (declaration) (intersection words (expression-words declaration))) (all-declarations unit))))

(defun use-refusals (unit variable possible threaded? rare)
  "A message for each use of the array VARIABLE in UNIT that cannot be paged. POSSIBLE are its `possible-names`,
and THREADED? says that UNIT may run on several threads. The statements with the ids RARE can use a copy in memory."
  (let* ((names (names-for unit variable))
         (uses (filter (partial uses-array? names) (unit-statements unit)))
         (convertible? (lambda (use)
                         (or (intersection rare (map statement-id (cons use (statement-ancestors unit use))))
                             (and (not (unpageable-place? unit use)) (pageable-use? unit names use)))))
         (refusal (lambda (why statement)
                    (format "~a:~a: cannot page this use of ~a~a: ~a" (statement-file unit statement)
                            (statement-line unit statement) (variable-label variable) why
                            (statement-heading statement))))
         (declarations (specifying-declarations unit names possible)))
    (append (and (null? declarations) (intersection names (mentioned-names (unit-symbols unit)))
                 (list (format "~a: cannot page the use of ~a in a declaration" (unit-place unit)
                               (variable-label variable))))
            (map (partial refusal "") declarations)
            (if threaded?
                (map (partial refusal ", which may run in a parallel region") uses)
                (map (partial refusal "") (remove convertible? uses))))))

(defun require-pageable (units rares `(,owner ,variable))
  "Signal an error for the user unless the array VARIABLE of OWNER, and each use of it in UNITS, can be paged.
RARES has the `rare-ids` of each unit."
  (when-let (why (virtual-obstacle units owner variable))
    (user-error "~a: ~a cannot be virtual: ~a" (unit-place owner) (variable-label variable) why))
  (let ((possible (possible-names units variable))
        (threaded (run-on-threads units)))
    (when-let (refusals (append-map (lambda (unit rare)
                                      (use-refusals unit variable possible (member (unit-ref unit :index) threaded)
                                                    rare))
                                    units rares))
      (user-error "~a" (join refusals "\n")))))

(defun with-virtual-array (units rares `(,owner ,variable) prefix)
  "UNITS, whose `rare-ids` are RARES, with the array VARIABLE of OWNER moved to the file of the routines PREFIX."
  (map (lambda (unit rare)
         (let* ((own? (= (unit-ref unit :index) (unit-ref owner :index)))
                (paged (with-paging unit rare variable prefix
                                    (and own? (freed-on-return? owner variable) (not (unit-has? owner 'has-entries))))))
           (if (and own? (variable-bytes variable)) (without-storage paged (variable-name variable)) paged)))
       units rares))

(defun with-virtual-arrays (units names)
  "(UNITS FILES) with each of the arrays NAMES moved to a file; FILES has the (NAME TEXT) of their routines."
  (let* ((arrays (unique (map (partial named-array units) names)))
         (prefixes (fold (lambda (used `(,owner ,variable)) `(,@used ,(paging-prefix units owner variable used)))
                         nil arrays))
         (lowered (map (lambda (unit) (with-element-loops unit (map second arrays))) units))
         (rares (map second lowered)))
    (for-each (partial require-pageable (map first lowered) rares) arrays)
    (list (fold (lambda (units `(,array ,prefix)) (with-virtual-array units rares array prefix))
                (map first lowered) (zip arrays prefixes))
          (map (lambda (`(,_ ,variable) prefix) (list (str prefix "_pages.f90") (paging-text prefix variable)))
               arrays prefixes))))
