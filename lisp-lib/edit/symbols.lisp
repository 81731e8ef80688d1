;;; Keeping a unit's symbol table and its declarations in step, whichever of them a pass has changed.

(define +declared-attributes+
  '((allocatable allocatable) (pointer pointer) (target target) (saved save) (volatile volatile) (optional optional)
    (value value) (contiguous contiguous) (protected protected) (intent-in intent (text "in"))
    (intent-out intent (text "out")) (intent-inout intent (text "inout")))
  "Each attribute of a symbol that a declaration can give, with the fields of its node.")

(defun declared-facts (unit entry)
  "What declarations decide of the symbol ENTRY of UNIT, in a form that does not depend on how it is spelled."
  (let ((folded (lambda (expression) (and expression (or (constant-value unit expression) (fortran-text expression))))))
    (list :class (symbol-ref entry :class)
          :type (take (symbol-ref entry :type) 2)
          :shape (map (lambda (bounds) (and (not (deferred-symbol? entry)) (map folded (rest bounds))))
                      (symbol-ref entry :shape))
          :value (folded (symbol-ref entry :value))
          :attributes (filter (partial symbol-has? entry) (map first +declared-attributes+))
          :storage (match (symbol-ref entry :storage) (`(common ,block . ,_) block) (_ nil)))))

(defun altered-names (before after)
  "The names whose symbols differ between the units BEFORE and AFTER in what declarations decide."
  (and (not (equal? (unit-symbols before) (unit-symbols after)))
       (filter (lambda (name)
                 (let ((old (find-symbol before name)) (new (find-symbol after name)))
                   (and (not (equal? old new)) (not (string-contains? (str name) "%")) (not (symbol-has? new 'new))
                        (not (symbol-has? old 'new))
                        (if (and old new)
                            (not (equal? (declared-facts before old) (declared-facts after new)))
                            (and (eq? name (display-name name)) (own-symbol? (if old before after) (or old new)))))))
               (unique (map second (append (unit-symbols before) (unit-symbols after)))))))

(defun unwritten-keys (unit written name)
  "The fields in which the symbol NAME of UNIT is not what its text, which reads as WRITTEN, says. The names of
constructs may have other suffixes there."
  (let* ((wanted (find-symbol unit name))
         (differences (lambda (got)
                        (filter (lambda (key)
                                  (not (equal? (getf (declared-facts unit wanted) key)
                                               (getf (declared-facts written got) key))))
                                '(:class :type :shape :value :attributes :storage)))))
    (cond ((not wanted) (and (find-symbol written name) '(:class)))
          ((eq? name (display-name name)) (differences (find-symbol written name)))
          (else (first (sort-by length (map differences (construct-symbols written (display-name name)))))))))

(defun construct-symbols (unit name)
  "The symbols of UNIT that belong to a construct and are written as NAME."
  (filter (lambda (entry) (and (eq? (display-name (second entry)) name) (not (eq? (second entry) name))))
          (unit-symbols unit)))

(defun declared-unit (unit &optional (before (unit-as-parsed unit)))
  "UNIT, which was BEFORE, with declarations that say what a pass has changed in its symbols."
  (let* ((unit (with-declared-dummies unit)) (names (altered-names before unit)))
    (if (null? names)
        unit
        (let* ((written (written-unit unit))
               (declared (fold (lambda (unit name) (with-symbol-declared unit written name)) unit names))
               (rewritten (if (eq? declared unit) written (written-unit declared))))
          (dolist (name names)
            (when-let (key (first (unwritten-keys declared rewritten name)))
              (if (find-symbol unit name)
                  (refuse! "export" unit nil "no declaration of ~a can give ~a its new ~a" (unit-name unit)
                           (display-name name) key)
                  (refuse! "export" unit nil "the symbol ~a is gone, and ~a still names it" name (unit-name unit)))))
          declared))))

(defun with-declared-dummies (unit)
  "UNIT in which no dummy is marked as new, since export declares those without an intent."
  (let ((new (filter (lambda (entry) (and (symbol-has? entry 'new) (member (second entry) (unit-ref unit :dummies))))
                     (unit-symbols unit))))
    (if (null? new)
        unit
        (unit-with unit :symbols (append (map (lambda (entry)
                                                (symbol-with entry :storage '(dummy) :attributes
                                                             (without 'new (symbol-ref entry :attributes))))
                                              new)
                                         (difference (unit-symbols unit) new))))))

(defun symbol-with (entry . changes)
  "The symbol table ENTRY with the fields in the property list CHANGES replaced.

(symbol-with '(symbol x :class variable :type (real 4)) :type '(real 8)) => (symbol x :class variable :type (real 8))"
  (list* 'symbol (second entry) (apply putf (cddr entry) changes)))

(defun replace-symbol (unit entry)
  "UNIT with ENTRY in place of the symbol that has its name. Export changes the declarations to match.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(define edited (replace-symbol unit (symbol-with (find-symbol unit 'i) :type '(integer 8))))
(string-contains? (export-fortran edited) \"integer(8) :: i\") => t"
  (unless (find-symbol unit (second entry)) (error "~a has no symbol ~a" (unit-name unit) (second entry)))
  (unit-with unit :symbols (map (lambda (old) (if (eq? (second old) (second entry)) entry old)) (unit-symbols unit))))

(defun with-symbol-declared (unit written name)
  "UNIT, whose text reads as WRITTEN, with its declarations changed to say what its symbol NAME does."
  (let ((entry (find-symbol unit name)) (keys (unwritten-keys unit written name)))
    (cond ((null? keys) unit)
          ((not entry) (unit-with unit :declarations (without-entity (unit-declarations unit) name)))
          ((not (and (eq? name (display-name name)) (own-symbol? unit entry) (symbol-ref entry :type)
                     (member (symbol-ref entry :class) '(variable constant))))
           unit)
          (else
           (let ((typed (if (or (intersection '(:type :value) keys)
                                (not (type-declaration (unit-declarations unit) name)))
                            (with-name-typed unit name (symbol-type-node unit entry keys))
                            unit)))
             (unit-with typed
                        :declarations (fold (lambda (statements key) (with-fact-declared statements entry key))
                                            (unit-declarations typed) keys)))))))

(defun symbol-type-node (unit entry keys)
  "The node for the type of the symbol ENTRY of UNIT: as it is written, unless it is among the KEYS that changed."
  (match (symbol-ref entry :type)
    (`(character ,_) :when (intersection '(:type :value) keys)
     `(type character (keyword len ,(or (symbol-ref entry :value) '(text "*")))))
    (_ :when (not (member :type keys)) (written-type unit (second entry)))
    (`(derived ,name . ,_) `(type type (var ,(string->symbol (last (split (str name) "::"))))))
    (`(,class ,kind)
     (if (and (eq? kind 4) (not (unit-has? unit 'promoted-kinds))) `(type ,class) `(type ,class ,kind)))))

(defun shape-nodes (entry)
  "The bounds of the symbol ENTRY as a declaration has them."
  (map (match-lambda (_ :when (deferred-symbol? entry) '(range nil nil nil))
                     (`(bounds 1 ,upper) (or upper '(range nil nil nil)))
                     (`(bounds ,lower ,upper) `(range ,lower ,upper nil)))
       (symbol-ref entry :shape)))

(defun with-fact-declared (statements entry key)
  "The declarations STATEMENTS, changed to give the symbol ENTRY what it has for KEY."
  (let* ((name (second entry))
         (holder (lambda (part)
                   (find (lambda (statement) (parts-of part (entity-named (declaration-tree statement) name)))
                         (plain-declarations statements))))
         (with-part (lambda (statement head part)
                      (let* ((tree (declaration-tree statement)) (old (entity-named tree name))
                             (others (difference (cddr old) (parts-of head old)))
                             (new `(,@(take old 2) ,@(if (eq? head 'shape) (append part others) (append others part)))))
                        (replace-statements `((,statement
                                               (,(declaration-with statement (substitute `((,old ,new)) tree)))))
                                            statements))))
         (typed (type-declaration statements name)))
    (match key
      (:shape :when (or (holder 'shape) typed)
       (with-part (or (holder 'shape) typed) 'shape (and (symbol-ref entry :shape) `((shape ,@(shape-nodes entry))))))
      (:value :when (and (eq? (symbol-ref entry :class) 'constant) (or (holder 'value) typed))
       (with-part (or (holder 'value) typed) 'value `((value ,(symbol-ref entry :value)))))
      ((or :attributes :class) :when typed
       (with-entity-apart statements name
                   (lambda (`(declare ,type ,attributes ,entity))
                     `(declare ,type ,(attribute-nodes entry attributes) ,entity))))
      (_ statements))))

(defun attribute-nodes (entry old)
  "The nodes of the attributes of the symbol ENTRY, whose declaration had the nodes OLD."
  (let ((node (lambda (rule) (cons 'attribute (rest rule)))))
    (union (difference old (map node (remove (lambda (rule) (symbol-has? entry (first rule))) +declared-attributes+)))
           (append (and (eq? (symbol-ref entry :class) 'constant) '((attribute parameter)))
                   (map node (filter (lambda (rule) (symbol-has? entry (first rule))) +declared-attributes+))))))

(defun missing-names (unit)
  "The names in the body of UNIT that its symbol table lacks."
  (remove (partial find-symbol unit)
          (used-names (remove remark? (map statement-header (all-statements (unit-body unit)))))))

(defun needs-reading? (before after)
  "Whether only the text of AFTER, which was the unit BEFORE, can tell what its names mean."
  (let ((in-body (lambda (unit) (map cddr (collect-nodes '(declaration opaque) (unit-body unit))))))
    (or (not (same-in? +heading-keys+ before after)) (not (equal? (in-body before) (in-body after)))
        (missing-names after)
        (any (lambda (entry) (and (eq? (symbol-ref entry :class) 'procedure) (not (find-symbol before (second entry)))))
             (unit-symbols after)))))

(defun settled-unit (before after)
  "AFTER, which a pass has made of the unit BEFORE, with declarations that follow what it changed in the symbols, and
symbols that follow what it changed in the declarations."
  (let ((unit (declared-unit (with-found-symbols after) before)))
    (if (needs-reading? before unit) (marked-if-outgrown (with-written-symbols unit (written-unit unit))) unit)))

(defun marked-if-outgrown (unit)
  "UNIT with the key :outgrown if what its callers tell of its dummies, by their old names, would now mislead."
  (let* ((read (unit-as-parsed unit)) (old (unit-ref read :dummies)) (new (unit-ref unit :dummies)))
    (if (and (not (equal? old new))
             (or (any (lambda (name) (/= (index-of name old) (index-of name new))) (intersection old new))
                 (and (difference old new) (caller-overlaps (viewed read)))))
        (unit-with unit :outgrown t)
        unit)))

(defun with-written-symbols (unit written)
  "UNIT with the symbols that its text, which reads as WRITTEN, gives it. A variable that only a use declares is left
for the checker to find."
  (let* ((plain? (lambda (entry) (eq? (second entry) (display-name (second entry)))))
         (declared? (lambda (entry)
                      (or (not (eq? (symbol-ref entry :class) 'variable)) (not (own-symbol? written entry))
                          (member (second entry) (append (unit-ref unit :dummies) (unit-declared-names written))))))
         (current (lambda (entry)
                    (let ((other (and (plain? entry)
                                      (not (symbol-has? entry 'new))
                                      (find-symbol written (second entry)))))
                      (if (and other
                               (or (not (equal? (declared-facts unit entry) (declared-facts written other)))
                                   (not (eq? (car (symbol-ref entry :storage)) (car (symbol-ref other :storage))))))
                          other
                          entry)))))
    (unit-with unit :symbols (append (filter (lambda (entry) (and (plain? entry) (declared? entry)
                                                                  (not (find-symbol unit (second entry)))))
                                             (unit-symbols written))
                                     (map current (unit-symbols unit))))))
