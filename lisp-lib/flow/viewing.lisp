;;; Making the view of a unit: associate names give way to their selectors, and paths in records become parts.
;;; Whatever is left as it was written is still accounted for, as a use of each part that it may touch.

(define +record-attributes+
  '(pointer target captured saved initialized allocatable intent-in intent-out intent-inout optional value contiguous
    protected in-namelist in-statement-function implicit)
  "The attributes that a record may have if it is to have parts.")

(define +inherited-attributes+ '(target captured saved value protected) "Those that its parts then have too.")

(defanswer viewed (unit)
  "The view of UNIT."
  (if (unit-view unit) unit (unit-as-viewed unit)))

(defanalysis unit-as-viewed (unit)
  "The view of UNIT, which is in its public form."
  (if (and (contains-node? '(component associate) (unit-body unit)) (not (unit-nest unit)))
      (let* ((selectors (plain-selectors unit))
             (parts (part-symbols unit
                                  (with-selectors selectors (list (unit-body unit) (unit-ref unit :declarations))))))
        (if (or parts selectors) (view-of unit selectors parts) unit))
      unit))

(defun view-of (unit selectors parts)
  "The view of UNIT with SELECTORS for associate names, and with the symbols PARTS."
  (let* ((known (unit-with unit :symbols (append parts (unit-symbols unit))))
         (names (list->table (map (lambda (part) (list (map car (symbol-ref part :steps)) (second part))) parts)))
         (convert (lambda (tree) (with-parts known names (with-selectors selectors tree))))
         (symbols (map (lambda (entry) (if (eq? (symbol-ref entry :class) 'variable) (convert entry) entry))
                       (unit-symbols unit))))
    (unit-with unit :body (convert (unit-body unit)) :declarations (convert (unit-ref unit :declarations))
               :symbols (append parts symbols)
               :view (make-viewing :parts (map second parts)
                                :names (map (lambda (`(,name ,selector)) (list name (designator-name selector)))
                                               selectors)
                                :headers (and selectors (changed-headers unit selectors convert))
                                :symbols (remove (partial apply eq?) (zip symbols (unit-symbols unit)))))))

(defun with-parts-for (unit designators)
  "The view UNIT with a part for each of DESIGNATORS that can be one, although its text does not have them."
  (if-let (parts (remove (lambda (entry) (find-symbol unit (second entry))) (part-symbols unit designators)))
      (let ((view (or (unit-view unit) (make-viewing))))
        (unit-with unit :symbols (append parts (unit-symbols unit))
                   :view (viewing-with view :parts (append (map second parts) (viewing-parts view)))))
      unit))

(defun changed-headers (unit selectors convert)
  "(ID VIEWED WRITTEN) for each statement of UNIT that holds a name of SELECTORS. CONVERT gives the view of a tree."
  (filter-map (lambda (statement)
                (let ((header (statement-header statement)))
                  (and (any (lambda (name) (assoc name selectors)) (mentioned-names header))
                       (list (source-id (statement-id statement)) (convert header) header))))
              (unit-statements unit)))

(defun refreshed-view (unit)
  "The view UNIT with parts for the components that a phase has written into it."
  (if (contains-node? '(component associate) (unit-body unit)) (viewed (public-form unit)) unit))

(defun plain-selectors (unit)
  "(NAME SELECTOR) for each name that an ASSOCIATE of UNIT gives, and that its selector can stand for throughout."
  (fold (lambda (found construct)
          (append (filter-map (lambda (`(keyword ,name ,written))
                                (let ((selector (with-selectors found written)))
                                  (and (plain-selector? unit construct name written selector) (list name selector))))
                              (fourth construct))
                  found))
        nil (collect-nodes '(associate) (unit-body unit))))

(defun plain-selector? (unit construct name written selector)
  "Whether SELECTOR, which is WRITTEN without outer associate names, means throughout CONSTRUCT what NAME does."
  (let ((parts (and (designator? selector) (designator-parts selector))) (inside (all-statements (list construct))))
    (and parts
         (equal? (symbol-ref (find-symbol unit name) :storage) `(associate ,written))
         (eq? (symbol-ref (find-symbol unit (car (first parts))) :class) 'variable)
         (member (type-class (symbol-type unit name)) '(integer real complex logical derived))
         (every (partial whole-or-single? unit) (if (cdr (last parts)) parts (butlast parts)))
         (not (any (lambda (`(,part . ,_)) (symbol-has? (find-symbol unit part) 'pointer)) parts))
         (fixed-selector? unit name parts)
         (not (selector-may-move? unit name))
         (not (any (partial needs-name? unit name selector) inside))
         (not (any (lambda (inner) (any (compose (partial construct-declares? unit inner) display-name)
                                        (mentioned-names selector)))
                   (filter scoping-construct? inside))))))

(defun needs-name? (unit name selector statement)
  "Whether STATEMENT itself uses NAME where SELECTOR could not stand, or may make the two differ."
  (match statement
    (`(allocation ,_ ,_ ,options . ,objects)
     (mentions? (cons options (map (match-lambda (`(element ,array . ,_) `(var ,array)) (other other)) objects))
                (designator-name selector)))
    (`(intrinsic-call ,_ move_alloc . ,_) (mentions? statement (designator-name selector)))
    (`(do ,_ ,_ ,index . ,_) (member index (list `(var ,name) selector)))
    (`(assign ,_ (var ,(? (partial eq? name))) ,_)
     (symbol-has? (find-symbol unit (car (last (designator-parts selector)))) 'allocatable))
    (`(,(or 'select-type 'select-rank) ,_ ,_ ,chosen ,_) (mentions? chosen name))
    (`(,(or 'assertion 'io 'omp 'assign-label 'assigned-goto) . ,_)
     (and (mentions? statement name)
          (or (not (statement-is? statement 'io))
              (member `(var ,name) (map second (collect-nodes '(implied-do) statement))))))
    (`(do-concurrent ,_ ,_ ,_ ,_ ,locality ,_)
     (intersection (mentioned-names locality) (cons name (mentioned-names selector))))
    (_ (statement-is? statement 'opaque))))

(defun with-selectors (selectors tree)
  "TREE with each name of SELECTORS replaced by its selector."
  (if selectors
      (rewrite (match-lambda (`(,(or 'var 'element) ,name . ,subscripts) :when (assoc name selectors)
                              (match (lookup name selectors)
                                (`(var ,array) :when subscripts `(element ,array ,@subscripts))
                                (selector (append selector subscripts))))
                             (other other))
               tree)
      tree))

(defun component-path (designator)
  "The names in DESIGNATOR, from its base on, if it is a chain of components."
  (match designator
    (`(,(or 'var 'element) ,name . ,_) (list name))
    (`(component ,base ,name . ,_) (when-let (path (component-path base)) (append path (list name))))
    (_ nil)))

(defun part-symbols (unit tree)
  "A symbol for each path in TREE that can be a part in UNIT."
  (with-twins
   (filter-map (lambda (path)
                 (let* ((entries (map (partial find-symbol unit) path)) (record (named-record unit (first entries))))
                   (and (divisible? unit record) (every record-component? (butlast (rest entries)))
                        (leaf-component? (last entries))
                        (part-symbol unit record entries))))
               (unique (filter-map component-path (collect-nodes '(component) tree))))))

(defun named-record (unit entry)
  "The symbol of the variable that ENTRY is a name for throughout a SELECT TYPE, or else ENTRY."
  (match (symbol-ref entry :storage)
    (`(associate (var ,record))
     :when (and (matches? (associating-construct unit (second entry)) `(select-type . ,_))
                (not (selector-may-move? unit (second entry))))
     (find-symbol unit record))
    (_ entry)))

(defun with-twins (parts)
  "The symbols PARTS, with a mark on those that are one path in one record under different names."
  (append-map (lambda (`(,_ . ,alike)) (if (rest alike) (map (lambda (part) `(,@part :twin t)) alike) alike))
              (group-by (lambda (part) (cons (symbol-ref part :record) (rest (symbol-ref part :steps)))) parts)))

(defun divisible? (unit entry)
  "Whether the components of the symbol ENTRY are reached only in ways that the effects of statements show."
  (when-let (variable (and (eq? (symbol-ref entry :class) 'variable) (find-variable unit (second entry))))
    (and (eq? (variable-name variable) (second entry))
         (member (car (symbol-ref entry :storage)) '(dummy local module))
         (subset? (symbol-ref entry :attributes) +record-attributes+)
         (plain-record-type? (variable-type variable))
         (or (not (type-has? (variable-type variable) 'procedures)) (outlives-call? unit variable)
             (and (eq? (unit-kind unit) 'program) (not (block-local? variable))))
         (not (member (variable-area variable) (per-thread-field unit per-thread-data-areas))))))

(defun plain-record-type? (type)
  "Whether TYPE is derived, and nothing may rely on the order of its components."
  (matches? type `(derived ,_ . ,(? (lambda (traits) (not (member 'sequence traits)))))))

(defun record-component? (entry)
  "Whether the symbol ENTRY is a component that holds a record of its own."
  (and (plain-component? entry) (plain-record-type? (symbol-ref entry :type))))

(defun leaf-component? (entry)
  "Whether the symbol ENTRY is a component that holds numbers or logical values of its own."
  (and (plain-component? entry) (type-bytes (symbol-ref entry :type))))

(defun plain-component? (entry)
  "Whether the symbol ENTRY is a component of a derived type that is no pointer and no parent."
  (and (eq? (symbol-ref entry :class) 'component)
       (string-contains? (str (second entry)) "::")
       (subset? (symbol-ref entry :attributes) '(allocatable initialized contiguous))
       (null? (mentioned-names (symbol-ref entry :shape)))))

(defun part-symbol (unit record entries)
  "The symbol of the part that the symbols ENTRIES lead to, within that of its RECORD."
  (let* ((steps (map (lambda (entry) (list (second entry) (length (symbol-ref entry :shape)))) entries))
         (`(,stem . ,scope) (split (str (second (first entries))) "@"))
         (path (map (compose component-label cdr) (rest entries)))
         (name (string->symbol (join (cons (join (cons stem path) "%") scope) "@"))))
    `(symbol ,name :class variable :type ,(symbol-ref (last entries) :type)
             :shape ,(if (under-array? steps) (joined-shape unit entries) (symbol-ref (last entries) :shape))
             :attributes ,(part-attributes record entries steps)
             :storage ,(match (symbol-ref record :storage)
                         (`(,kind ,owner . ,_) `(,kind ,owner ,name 0))
                         (dummy dummy))
             :steps ,steps :record ,(second record))))

(defun joined-shape (unit entries)
  "The dimensions of the symbols ENTRIES, the last one's first. Only constant bounds are kept, since the others may
differ between elements."
  (map (lambda (`(bounds . ,ends)) (cons 'bounds (map (lambda (end) (or (constant-value unit end) '(text "*"))) ends)))
       (append-map (lambda (entry) (symbol-ref entry :shape)) (reverse entries))))

(defun part-attributes (record entries steps)
  "The attributes of the part of RECORD that the symbols ENTRIES lead to by STEPS. It is `optional` if it may not
exist for a reason other than its own allocation status."
  (let ((holders (if (under-array? steps) entries (butlast entries))))
    (unique (append (intersection (symbol-ref record :attributes) +inherited-attributes+)
                    (if (symbol-has? record 'pointer)
                        '(target)
                        (intersection (symbol-ref record :attributes) '(intent-in intent-out intent-inout)))
                    (and (or (symbol-has? (first entries) 'optional) (any deferred-symbol? holders)) '(optional))
                    (and (not (under-array? steps))
                         (intersection (symbol-ref (last entries) :attributes) '(allocatable contiguous)))))))

(defun with-parts (unit names tree)
  "TREE with parts in place of components. The table NAMES has the name of the part for each path."
  (rewrite (match-lambda
            ((and `(component . ,_) node)
             (or (when-let (name (table-ref names (component-path node))) (part-designator unit name node)) node))
            (`(assertion ,id ,(and kind (or 'independent 'private 'permutation 'reduction)) . ,paths)
             `(assertion ,id ,kind ,@(map (lambda (path) (if-let (name (table-ref names (component-path path)))
                                                             `(var ,name)
                                                             path))
                                          paths)))
            (`(allocation ,id ,verb ,options . ,objects)
             `(allocation ,id ,verb ,options ,@(map (partial allocated-object unit) objects)))
            (other other))
           tree))

(defun in-parts (unit tree)
  "TREE, which a pass has written for the view UNIT, with the parts that this has in place of components."
  (if (and (unit-view unit) (contains-node? '(component) tree))
      (with-parts unit (list->table (map (lambda (name) (list (map car (part-steps unit name)) name))
                                         (viewing-parts (unit-view unit))))
                  tree)
      tree))

(defun part-designator (unit name designator)
  "DESIGNATOR as the part NAME; nil if it names several elements below an array of records."
  (let* ((parts (designator-parts designator)) (subscripts (append-map cdr (reverse parts))))
    (and (or (not (under-array? (part-steps unit name))) (every (partial whole-or-single? unit) parts))
         (if subscripts `(element ,name ,@subscripts) `(var ,name)))))

(defun allocated-object (unit object)
  "The OBJECT of an ALLOCATE, whose last subscripts are bounds, with components again if it is in an array of records."
  (match object
    (`(element ,name . ,subscripts) :when (under-array? (part-steps unit name))
     (spelled-part (part-steps unit name) subscripts))
    (_ object)))
