;;; The effects of each kind of statement.

(defun note-statement! (unit statement)
  "Note the effects of STATEMENT itself."
  (match statement
    (`(assign ,_ ,target ,value)
     (note-assignment! unit target value t)
     (when (may-reallocate? unit target value) (note-reshaped! unit target)))
    (`(do ,_ ,_ ,index ,from ,to ,step ,_)
     (note-reads! unit (list from to step))
     (note-use! unit index 'write :sure t))
    (`(,(or 'if 'while 'select) ,_ ,_ ,expression . ,_) (note-read! unit expression))
    (`(,(or 'call 'bound-call 'defined-assign) ,_ ,name . ,arguments) (note-call! unit name arguments))
    (`(,(or 'computed-goto 'assigned-goto 'arithmetic-if 'return) ,_ ,value . ,_) (note-read! unit value))
    (`(,(or 'where 'forall) . ,_) (parameterize ((*within-expression* t)) (note-masked! unit statement)))
    (`(do-concurrent ,_ ,_ ,controls ,mask . ,_) (note-reads! unit (cons mask controls)))
    (`(,(or 'select-type 'select-rank) ,_ ,_ ,selector ,_) (note-selector! unit selector))
    (`(associate ,_ ,_ ,selectors ,_) (dolist (selector selectors) (note-selector! unit selector)))
    (`(block ,_ ,_ ,locals ,_) (dolist (local locals) (note-declaration! unit (find-symbol unit (second local)))))
    (`(assign-label ,_ ,target ,_) (note-use! unit target 'write))
    (_ (note-ordered-statement! unit statement))))

(defun note-assignment! (unit target value sure?)
  "Note the assignment of VALUE to TARGET, which always happens if SURE?."
  (note-read! unit value)
  (when (may-finalize? (expression-type unit target))
    (note-unknown! 'call "assigning this type may run a final or defined procedure"))
  (if (designator? target) (note-use! unit target 'write :sure sure?) (note-changed! unit target)))

(defun note-masked! (unit statement)
  "Note STATEMENT, a WHERE, a FORALL or a statement in one, whose stores may not happen."
  (match statement
    (`(assign ,_ ,target ,value) (note-assignment! unit target value nil))
    (`(where ,_ ,_ ,mask . ,_) (note-read! unit mask))
    (`(forall ,_ ,_ ,controls ,mask ,_) (note-reads! unit (cons mask controls)))
    (_ (note-statement! unit statement)))
  (dolist (inner (flatten-once (statement-blocks statement))) (note-masked! unit inner)))

(defun note-selector! (unit selector)
  "Note what associating a name with SELECTOR does."
  (match selector
    (`(keyword ,_ ,(? designator? value)) (note-subscripts! unit value) (note-shape-read! unit value))
    (`(keyword ,name ,value)
     (note-read! unit value)
     (when-let (variable (find-variable unit name)) (note-anywhere! variable 'write)))
    (_ (note-read! unit selector))))

(defun note-declaration! (unit entry)
  "Note what creating and destroying the local ENTRY does."
  (when (eq? (symbol-ref entry :class) 'variable)
    (note-reads! unit `(,(symbol-ref entry :value) ,@(append-map cdr (symbol-ref entry :shape))
                        ,@(symbol-ref entry :cobounds)))
    (when (finalized-symbol? entry)
      (note-unknown! 'call (format "~a may have a final procedure" (display-name (second entry)))))))

(defun note-ordered-statement! (unit statement)
  "Note the effects of a statement that is a hazard by its very kind."
  (match statement
    (`(io ,_ ,verb ,specifiers . ,items) (note-transfer! unit verb specifiers items))
    (`(stop ,_ ,verb . ,operands)
     (note-reads! unit operands)
     (note-hazard! 'stop (format "~a ends or suspends the program" (string-upcase (str verb)))))
    (`(intrinsic-call ,_ mvbits ,from ,at ,size ,(? designator? to) ,(and to-at (? (complement pair?))))
     (note-reads! unit (list from at size to to-at))
     (note-use! unit to 'write))
    (`(intrinsic-call ,_ random_number ,(? designator? harvest))
     (note-intrinsic! unit 'random_number nil)
     (note-use! unit harvest 'write :sure t))
    (`(intrinsic-call ,_ ,name . ,arguments)
     (note-intrinsic! unit name arguments)
     (when (and (eq? name 'move_alloc) (any (compose may-finalize? (partial expression-type unit)) arguments))
       (note-unknown! 'call "this type may have a final procedure")))
    (`(allocation ,_ ,verb ,options . ,objects) (note-allocation! unit verb (append options objects)))
    (`(point ,_ ,pointer ,target)
     (note-hazard! 'pointer "a pointer is given a new target" :variable (designator-label pointer))
     (note-changed! unit pointer)
     (note-aimed-stores! unit statement)
     (note-read! unit target))
    (`(image-control ,_ ,verb . ,arguments)
     (note-unknown! 'coarray (format "~a orders this image with others" (string-upcase (str verb))))
     (dolist (argument arguments) (note-changed! unit argument)))
    ((? directive?) (note-directive! unit statement))
    (`(,kind . ,_) (unless (eq? (treatment :statements kind) 'inert)
                     (note-unmodelled! unit "this statement was not understood")))))

(defun designator-label (designator)
  "The name of the variable of DESIGNATOR for a message, or nil."
  (and (designator? designator) (display-name (designator-name designator))))

(defun note-transfer! (unit verb specifiers items)
  "Note an input or output statement."
  (let ((string (written-string unit verb specifiers)))
    (if string
        (note-hazard! 'internal-write "WRITE formats a string")
        (note-hazard! 'io (format "~a does input or output, whose order matters" (string-upcase (str verb)))))
    (if (and string (fills-string? unit string specifiers items))
        (progn (note-operands! unit verb (without `(keyword unit ,string) specifiers) items)
               (note-use! unit string 'write :sure t))
        (note-operands! unit verb specifiers items))))

(defun written-string (unit verb specifiers)
  "The character variable that the statement VERB with SPECIFIERS writes into, if it is an internal WRITE."
  (and (eq? verb 'write)
       (any (match-lambda (`(keyword unit ,(? designator? target))
                           (and (eq? (type-class (expression-type unit target)) 'character) target))
                          (_ nil))
            specifiers)))

(defun fills-string? (unit string specifiers items)
  "Whether an internal WRITE of ITEMS with SPECIFIERS defines all of STRING. With no item, flang may leave it alone."
  (and (scalar-expression? unit string) (subset? (map second specifiers) '(unit fmt))
       (any (partial scalar-expression? unit) items)
       (not (any (lambda (`(,name . ,_)) (deferred-symbol? (find-symbol unit name))) (designator-parts string)))))

(defun note-operands! (unit verb specifiers items)
  "Note what the input or output statement VERB does with its SPECIFIERS and ITEMS."
  (parameterize ((*within-expression* t))
    (dolist (specifier specifiers)
      (if (result-specifier? unit verb specifier) (note-changed! unit specifier) (note-read! unit specifier)))
    (dolist (item items)
      (if (member verb '(write print)) (note-read! unit item) (note-changed! unit item))))
  (when (or (any (lambda (name) (type-has? (symbol-type unit name) 'procedures))
                 (mentioned-names (append specifiers items)))
            (any (partial may-transfer-itself? unit) items))
    (note-unknown! 'call "this type may have its own input or output procedure")))

(defun result-specifier? (unit verb `(keyword ,key ,value))
  "Whether the statement VERB may store into the value of this specifier."
  (or (not (member verb '(read write print open close rewind backspace endfile flush)))
      (member key '(iostat iomsg size newunit id))
      (and (eq? verb 'read) (matches? value `(namelist . ,_)))
      (and (eq? verb 'write) (eq? key 'unit)
           (not (eq? (type-class (expression-type unit value)) 'integer)))))

(defun note-allocation! (unit verb arguments)
  "Note an ALLOCATE, DEALLOCATE or NULLIFY. The arrays that a pass adds are only overwritten."
  (dolist (argument arguments)
    (cond ((matches? argument `(keyword ,(or 'source 'mold 'type) ,_)) (note-read! unit argument))
          ((and (designator? argument) (symbol-has? (find-symbol unit (designator-name argument)) 'new))
           (note-use! unit argument 'write :anywhere t)
           (note-reshaped! unit argument))
          ((own-component? unit argument) (note-component-allocation! unit argument))
          (else (note-changed! unit argument)
                (note-hazard! 'allocation (format "~a changes where ~a is stored" (string-upcase (str verb))
                                                  (or (designator-label argument) "a variable"))
                              :variable (and (matches? argument `(,(or 'var 'element) . ,_))
                                             (second argument)))))
    (when (if (eq? verb 'deallocate)
              (may-finalize? (expression-type unit argument))
              (type-has? (expression-type unit argument) 'procedures))
      (note-unknown! 'call "this type may have a final procedure"))))

(defun own-component? (unit object)
  "Whether the OBJECT of an ALLOCATE or a DEALLOCATE is an allocatable component, whose storage nothing else can name."
  (match object
    (`(component ,(? designator?) ,name . ,_)
     (let ((entry (find-symbol unit name)))
       (and (equal? (symbol-ref entry :attributes) '(allocatable))
            (not (any (partial type-has? (symbol-ref entry :type)) '(polymorphic procedures))))))
    (_ nil)))

(defun note-component-allocation! (unit `(component ,base ,name . ,bounds))
  "Note that the component NAME of BASE is allocated with BOUNDS, or freed. That is a store like any other."
  (note-reads! unit bounds)
  (note-shape-read! unit `(component ,base ,name))
  (note-use! unit `(component ,base ,name) 'write)
  (note-reshaped! unit `(component ,base ,name)))

(defun note-directive! (unit statement)
  "A user's directive reads what it names. Where a region ends, what it made private is restored."
  (unless (matches? statement `(directive ,_ vendor ,_))
    (note-hazard! 'directive "it already has a directive, and parallel regions must not nest"))
  (when (statement-is? statement 'directive)
    (dolist (variable (named-variables unit (list statement)))
      (note-anywhere! variable 'read))
    (when (negative? (region-change statement))
      (dolist (variable (named-variables unit (filter directive? (unit-statements unit))))
        (note-anywhere! variable 'write)))))

(defun named-variables (unit directives)
  "The variables whose names occur in DIRECTIVES."
  (filter-map (partial find-variable unit) (unique (append-map directive-words directives))))

(defanalysis declaration-effects (unit)
  "The effects of entering and leaving UNIT: its bounds are evaluated and its locals finalized."
  :scope statement
  (effects-on-parts unit (declared-effects unit)))

(defun declared-effects (unit)
  "The `declaration-effects` of UNIT, with records taken as wholes."
  (collect-effects
   (lambda ()
     (dolist (entry (active-symbols unit))
       (when-let (variable (find-variable unit (second entry)))
         (unless (global-variable? variable)
           (note-declaration! unit entry))
         (when (and (variable-has? variable 'intent-out) (own-dummy? variable)
                    (or (variable-has? variable 'allocatable) (eq? (type-class (variable-type variable)) 'derived)))
           (note-anywhere! variable 'write)
           (when (deferred-shape? variable) (note-shape! variable 'write)))
         (when (and (own-dummy? variable) (or (variable-has? variable 'value) (deferred-shape? variable)))
           (note-anywhere! variable 'read)))))))

(defun used-by-declarations? (unit variable)
  "Whether entering or leaving UNIT may use VARIABLE, under any name."
  (any (lambda (reference) (or (eq? (reference-name reference) (variable-name variable))
                               (may-alias? unit (reference-variable reference) variable)))
       (effects-references (declaration-effects unit))))
