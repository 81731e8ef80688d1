;;; Variables as storage: which names are one variable, and which may overlap.

(defrecord variable "A piece of storage. AREA is the block that holds it, at OFFSET for BYTES; either is nil
when unknown. LENGTH is the `character-length`. A foreign one is touched by a callee and has no name in the unit.
One that stands for global data may be limited to the set of areas MEMBERS.
A part has the record that is its WHOLE, and the STEPS from there. It is a TWIN if another part has the same path."
  (name type shape attributes area offset bytes length foreign members whole steps twin))

(define +anything+ (make-variable :name '|global data| :area '(anything) :foreign t)
  "Stands for all that a procedure which was not given can reach.")

(define +any-target+
  (make-variable :name '|a pointer's target| :area '(pointee) :attributes '(pointer) :foreign t)
  "Stands for what a callee reaches through a pointer.")

(defun variable-has? (variable attribute)
  "Whether VARIABLE has ATTRIBUTE; `dummy` is one too."
  (and (member attribute (variable-attributes variable)) t))

(defun variable-rank (variable) "The number of VARIABLE's dimensions." (length (variable-shape variable)))
(defun variable-label (variable) "VARIABLE's name for messages." (display-name (variable-name variable)))

(defun constant-extent (unit dimension)
  "How many subscript values DIMENSION has, if that is constant."
  (when-let* ((lo (constant-value unit (second dimension))) (hi (constant-value unit (third dimension))))
    (max 0 (1+ (- hi lo)))))

(defun element-stride (unit name k)
  "How many elements of the array NAME lie between neighbours along its dimension K, from 0, if that is constant."
  (when-let (count (element-count (map (partial constant-extent unit)
                                       (take (symbol-ref (find-symbol unit name) :shape) k))))
    (round (min count 1e15))))

(defun character-length (unit entry)
  "The constant length of the symbol ENTRY; `assumed` if it takes that of its actual, and otherwise nil."
  (and (eq? (type-class (symbol-ref entry :type)) 'character)
       (eq? (symbol-ref entry :class) 'variable)
       (if (symbol-ref entry :value)
           (when-let (size (constant-value unit (symbol-ref entry :value))) (max size 0))
           (and (equal? (symbol-ref entry :storage) '(dummy)) 'assumed))))

(defun element-bytes (unit entry)
  "The size of one element of the symbol ENTRY, or nil."
  (match (symbol-ref entry :type)
    (`(character ,kind) (when-let (size (and kind (constant-value unit (symbol-ref entry :value))))
                          (* (max size 0) kind)))
    (`(derived . ,_) (symbol-ref entry :bytes))
    (type (type-bytes type))))

(defun symbol-bytes (unit entry)
  "The size of the variable ENTRY, if that is constant."
  (let ((factors (cons (element-bytes unit entry)
                       (map (partial constant-extent unit) (symbol-ref entry :shape)))))
    (and (every identity factors) (< (apply * 1.0 factors) 1e18) (product factors))))

(defun storage-area (unit name storage)
  "The area and offset that STORAGE stands for."
  (match storage
    (`(,(and kind (or 'local 'module)) ,owner ,area ,offset) `((,kind ,owner ,area) ,offset))
    (`(common ,block-name ,offset) `((common ,block-name) ,offset))
    (`(dummy) `((local ,(unit-key unit) ,name) 0))
    (`(unknown . ,_) `(,storage nil))
    (_ `((construct ,name) 0))))

(defun folded-shape (unit entry dummy?)
  "ENTRY's shape with constants folded. A dummy's last bound of 1 means any length."
  (let ((shape (map (lambda (`(bounds . ,bounds))
                      (cons 'bounds (map (lambda (bound) (or (constant-value unit bound) bound)) bounds)))
                    (symbol-ref entry :shape))))
    (match (last shape)
      (`(bounds ,lo 1) :when dummy? (append (butlast shape) `((bounds ,lo (text "*")))))
      (_ shape))))

(defun symbol->variable (unit entry)
  "The variable for the symbol ENTRY of UNIT."
  (let* ((storage (symbol-ref entry :storage))
         (dummy? (equal? storage '(dummy)))
         (`(,area ,offset) (storage-area unit (second entry) storage))
         (hosted? (and (eq? (car area) 'local) (not (eq? (second area) (unit-key unit))))))
    (make-variable :name (second entry) :type (symbol-ref entry :type)
                   :shape (folded-shape unit entry (or dummy? hosted?))
                   :attributes (append (and dummy? '(dummy)) (and hosted? '(hosted))
                                       (symbol-ref entry :attributes))
                   :area area :offset offset :bytes (symbol-bytes unit entry) :length (character-length unit entry)
                   :steps (symbol-ref entry :steps) :twin (symbol-ref entry :twin)
                   :whole (when-let (record (symbol-ref entry :record))
                            (symbol->variable unit (find-symbol unit record))))))

(defun variable-identity (variable)
  "Equal for two views of storage that agree element by element."
  (if (or (eq? (car (variable-area variable)) 'common) (variable-has? variable 'equivalenced))
      (list (variable-area variable) (or (variable-offset variable) (variable-name variable))
            (variable-type variable) (variable-shape variable)
            (or (variable-bytes variable) (variable-name variable)))
      (variable-area variable)))

(defanalysis variable-tables (unit)
  "Tables of UNIT's declared variables by name and by identity. Two names for one variable share a record."
  :scope statement
  (let ((by-name (make-table)) (by-identity (make-table)))
    (dolist (entry (active-symbols unit))
      (when (member (symbol-ref entry :class) '(variable unknown))
        (let ((variable (symbol->variable unit entry)))
          (table-set! by-name (second entry)
                      (if (eq? (symbol-ref entry :class) 'unknown)
                          variable
                          (table-ensure! by-identity (variable-identity variable) (lambda () variable)))))))
    (list by-name by-identity)))

(defanalysis find-variable (unit name)
  "The variable that NAME stands for in UNIT, or nil."
  (or (table-ref (first (variable-tables unit)) name)
      (when-let (entry (table-ref (added-table unit) name)) (added-variable unit entry))))

(defanalysis added-variable (unit entry)
  "The variable for the symbol ENTRY that a pass added, or nil if that only reserves a name."
  :scope statement
  (and (eq? (symbol-ref entry :class) 'variable) (symbol->variable unit entry)))

(defanalysis declared-variables (unit)
  "Every variable that UNIT's source names."
  :scope statement
  (table-values (second (variable-tables unit))))

(defun added-variables (unit)
  "The variables that passes have added to UNIT."
  (filter-map (partial added-variable unit) (added-symbols unit)))

(defanalysis unit-variables (unit)
  "Every variable that UNIT names."
  (append (declared-variables unit) (added-variables unit)))

(defun adopt-variable (unit variable)
  "UNIT's view of VARIABLE, which a callee touches: its own name for it, or a foreign variable."
  (or (table-ref (second (variable-tables unit)) (variable-identity variable))
      (if (variable-foreign variable)
          variable
          (variable-with variable :foreign t
                         :name (symbol-append (variable-label variable) "@"
                                              (str (variable-identity variable)))))))

(defanalysis variables-by-area (unit)
  "A table from each area to the declared variables of UNIT in it."
  :scope statement
  (list->table (map (lambda (`(,area . ,variables)) (list area variables))
                    (group-by variable-area (declared-variables unit)))))

(defun area-variables (unit area)
  "The declared variables of UNIT that lie in AREA."
  (table-ref (variables-by-area unit) area))

(defun global-variable? (variable)
  "Whether VARIABLE lives in COMMON, a module or a host."
  (or (variable-foreign variable)
      (variable-has? variable 'hosted)
      (and (member (car (variable-area variable)) '(common module unknown pointee)) t)))

(defun plain-scalar? (variable)
  "Whether VARIABLE is one number or logical value."
  (and (null? (variable-shape variable)) (type-bytes (variable-type variable)) t))

(defun own-dummy? (variable)
  "Whether VARIABLE is a dummy of the unit that it is a variable of."
  (and (variable-has? variable 'dummy) (not (variable-foreign variable))))

(defun deferred-shape? (variable)
  "Whether VARIABLE's bounds are set while its unit runs."
  (and (intersection '(allocatable pointer) (variable-attributes variable)) t))

(defun block-local? (variable)
  "Whether VARIABLE belongs to a construct, and not to a whole unit."
  (string-contains? (symbol->string (variable-name variable)) "@"))

(defun outlives-call? (unit variable)
  "Whether VARIABLE's value can be seen after UNIT has returned."
  (or (global-variable? variable)
      (and (variable-has? variable 'dummy) (not (variable-has? variable 'value)))
      (variable-has? variable 'saved)
      (and (variable-whole variable) (outlives-call? unit (variable-whole variable)))
      (variable-has? variable 'pointer)
      (when-let* ((name (unit-ref unit :result)) (result (find-variable unit name)))
        (equal? (variable-area result) (variable-area variable)))))

(defun assumed-size? (variable)
  "Whether VARIABLE's last upper bound is unknown even at run time."
  (or (equal? (third (last (variable-shape variable))) '(text "*"))
      (variable-has? variable 'assumed-rank)))

(defanalysis block-scopes (unit)
  "A table from each name that a BLOCK of UNIT declares to the id of that BLOCK."
  (list->table (append-map (match-lambda (`(block ,id ,_ ,locals ,_)
                                          (map (lambda (local) (list (second local) id)) locals))
                                         (_ nil))
                           (unit-statements unit))))

(defun assumed-shape? (variable)
  "Whether VARIABLE takes its extents from its actual argument or its target."
  (and (variable-shape variable) (null? (third (last (variable-shape variable))))
       (not (variable-has? variable 'allocatable))))

(defun always-readable? (variable)
  "Whether VARIABLE exists, and can be read with no effect, wherever it is in scope."
  (not (intersection '(optional pointer allocatable volatile) (variable-attributes variable))))

(defun testable-variable? (unit variable)
  "Whether a test can read VARIABLE anywhere in UNIT. An ENTRY may not have been given a dummy."
  (and (always-readable? variable) (not (and (variable-has? variable 'dummy) (unit-has? unit 'has-entries)))))

(defun declaring-block (unit variable)
  "The BLOCK of UNIT that declares VARIABLE, or nil."
  (when-let (id (and (block-local? variable)
                     (table-ref (block-scopes unit) (variable-name (whole-variable variable)))))
    (find-statement unit id)))

(defun declared-within? (unit loop variable)
  "Whether a BLOCK in LOOP declares VARIABLE."
  (when-let (construct (declaring-block unit variable)) (inside? unit construct loop)))

(defun saves-everything? (unit)
  "Whether UNIT has a SAVE with no list."
  (any (lambda (statement) (matches? statement `(declaration ,_ save "save"))) (unit-ref unit :declarations)))
