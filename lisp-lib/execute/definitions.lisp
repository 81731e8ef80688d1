;;; What the trees leave out: derived types, initial values and the constants of other units. They are found by reading
;;; the program again, as it would be exported, and only if the run needs them.

(defrecord run-type "The derived type KEY, which may extend the run-type PARENT. Its COMPONENTS, each (ENTRY DEFAULT
OWNER), its BINDINGS and its GENERICS include those that it inherits. OWNER is the key of the unit that DEFAULT is in."
  (key parent components bindings generics))

(define *definitions* nil "A promise of a table from each unit's key to its `unit-definitions`.")
(define *run-types* nil "A table from the key of each derived type that has been used to its run-type.")

(defun definitions-table (units)
  "The `*definitions*` of the program whose versions of units are UNITS."
  (let* ((program (unit-program (first units)))
         (declared (lambda (unit) (list (unit-ref unit :declarations) (unit-ref unit :dummies) (unit-symbols unit))))
         (changed (remove (lambda (unit)
                            (equal? (declared unit) (declared (program-unit program (unit-ref unit :index)))))
                          units))
         (indices (list->table (map (lambda (index) (list (getf (program-outline program index) :key) index))
                                    (range (program-size program))))))
    (list->table (map (lambda (found)
                        (let* ((unit (getf found :unit)) (key (unit-key unit)))
                          (list key (putf found :unit (unit-with unit :program program
                                                                 :index (table-ref indices key 0))))))
                      (unit-definitions program (and changed (exportable-units changed)))))))

(defun defined-in (key field)
  "The FIELD of the `unit-definitions` of the unit KEY."
  (getf (table-ref (force *definitions*) key) field))

(defun call-among-definitions (key work)
  "Call WORK where the definitions of the unit KEY can be evaluated. That is no access by the running statement."
  (parameterize ((*data-stack* (list (new-frame (defined-in key :unit) nil))) (*access-watchers* nil) (*masked* nil))
    (work)))

(defun run-type-of (key)
  "The run-type KEY."
  (table-ensure! *run-types* key
                 (lambda ()
                   (or (any (lambda (owner)
                              (when-let (written (find (lambda (type) (eq? (getf type :key) key))
                                                       (defined-in owner :types)))
                                (new-run-type owner written)))
                            (table-keys (force *definitions*)))
                       (uncovered "the type ~a" key)))))

(defun new-run-type (owner written)
  "The run-type for the type WRITTEN in the definitions of the unit OWNER."
  (when (getf written :incomplete) (uncovered "types with parameters"))
  ;; Compilers differ in when they finalize.
  (when (getf written :finalized) (uncovered "types with final procedures"))
  (let* ((parent (and (getf written :parent) (run-type-of (getf written :parent))))
         (inherited (lambda (field) (and parent (field parent)))))
    (make-run-type :key (getf written :key) :parent parent
                   :components (append (inherited run-type-components)
                                       (map (lambda (component) `(,@component ,owner)) (getf written :components)))
                   :bindings (append (getf written :bindings) (inherited run-type-bindings))
                   :generics (append (getf written :generics) (inherited run-type-generics)))))

(defun type-lineage (key)
  "KEY and the keys of the types that it extends, the nearest first."
  (cons key (when-let (parent (run-type-parent (run-type-of key))) (type-lineage (run-type-key parent)))))

(defun type-called (name)
  "The derived type that is called NAME in the running unit, or nil."
  (match (unique (filter (lambda (pair) (eq? (first pair) name)) (defined-in (unit-key (running-unit)) :type-names)))
    (nil nil)
    (`((,_ ,key)) `(derived ,key))
    (_ (uncovered "two types called ~a in one unit" name))))

(defun declared-type (entry)
  "The type of the symbol ENTRY, with its length evaluated now; that is nil if it is assumed or deferred."
  (match (symbol-ref entry :type)
    (_ :when (eq? (symbol-ref entry :class) 'procedure) '(procedure))
    (`(character 1) `(string ,(and (symbol-ref entry :value) (max 0 (evaluate-integer (symbol-ref entry :value))))))
    (`(derived ,key . ,_) `(derived ,key))
    (type type)))

(defun spelled-run-type (specifier)
  "The type that SPECIFIER, which is a text such as `real(dp)` or a `type-spec`, stands for in the running unit."
  (match specifier
    (`(text ,text) (spelled-run-type text))
    ((? string?) (table-ensure! *statics* (list 'type (unit-key (running-unit)) specifier)
                                (lambda () (parsed-type (join (split (string-downcase specifier) " ") "")))))
    (_ (specified-type (operand-of specifier)))))

(defun specified-type (specifier)
  "The type for the `type-spec` SPECIFIER, whose parameters are operands."
  (match specifier
    (`(type-spec character ,(or `(keyword len ,size) size)) `(string ,(max 0 (optional-integer size))))
    (_ (uncovered "types with parameters"))))

(defun parsed-type (text)
  "The `spelled-run-type` of TEXT, which has no blanks."
  (let* ((word (leading-name text))
         (after (substring text (string-length word)))
         (inside (if (string-prefix? "(" after) (substring after 1 (1- (string-length after))) after))
         (parameter (last (split-outside-parentheses inside "=")))
         (number (lambda (default)
                   (cond ((equal? after "") default)
                         ((equal? parameter "*") nil)
                         ((or (string-prefix? "*" after) (rest (split-outside-parentheses inside ","))
                              (and (equal? word "character") (string-prefix? "kind=" inside)))
                          (uncovered "the type ~a" text))
                         (else (call-among-definitions (unit-key (running-unit))
                                                       (lambda () (evaluate-integer
                                                                   (parse-expression (running-unit) parameter)))))))))
    (match (string->symbol word)
      ((and class (or 'integer 'real 'complex 'logical)) (list class (number 4)))
      ('doubleprecision '(real 8))
      ('character `(string ,(number 1)))
      (name (or (type-called name) (uncovered "the type ~a" text))))))

(defun constant-view (entry)
  "The view of the named constant ENTRY of the running unit."
  (let* ((key (unit-key (running-unit))) (name (second entry))
         (text? (eq? (type-class (symbol-ref entry :type)) 'character)))
    (table-ensure! *statics* (list 'constant key name)
                   (lambda ()
                     (match (and (or text? (not (symbol-ref entry :value))) (assoc name (defined-in key :constants)))
                       (`(,_ ,owner ,original ,_) :when (not (eq? owner key))
                        (call-among-definitions owner (lambda () (name-view original))))
                       (origin (parameterize ((*access-watchers* nil) (*masked* nil))
                                 (new-constant entry (and text? `(string ,(fourth origin)))))))))))

(defun new-constant (entry text-type)
  "A view that holds the constant ENTRY. If that is of characters, it has the TEXT-TYPE, which may lack its length."
  (let* ((name (display-name (second entry)))
         (value (evaluate (or (symbol-ref entry :value) (uncovered "the constant ~a" name))))
         (view (new-view name (match text-type (nil (declared-type entry)) (`(,_ nil) (value-type value)) (type type))
                         (declared-ranges-now entry))))
    (store! view value)
    view))

(defun initialize-statics! (unit)
  "Store the values that the DATA statements and initializers of UNIT give."
  (when (any (lambda (entry) (and (symbol-has? entry 'initialized) (not (eq? (symbol-ref entry :class) 'component))))
             (unit-symbols unit))
    (set! *running-place* (list unit (new-statement 'continue)))
    (call-among-definitions
     (unit-key unit)
     (lambda ()
       (dolist (`(,name ,value) (defined-in (unit-key unit) :initial-values))
         (when (matches? value `(text ,_)) (uncovered "initial values between slashes in a declaration"))
         (initialize! (name-operand name) (operand-of value)))
       (dolist (statement (append (unit-ref (running-unit) :declarations) (unit-statements (running-unit))))
         (when-let (`(declaration ,_ data ,text . ,_) statement)
           (set! *running-place* (list (running-unit) statement))
           (initialize-data! (split-outside-parentheses (substring text (data-start text)) "/"))))))))

(defun data-start (text)
  "Where what follows the word DATA starts in TEXT."
  (+ 4 (string-length (first (split (string-downcase text) "data")))))

(defun initialize-data! (pieces)
  "Store the values of a DATA statement, whose PIECES are lists of objects and of values in turn."
  (when-let (`(,objects ,values . ,more) pieces)
    (let ((items (lambda (text) (without "" (split-outside-parentheses text ","))))
          (parsed (lambda (text) (try (parse-expression (running-unit) text) (catch _ (uncovered "~a in DATA" text))))))
      (for-each store!
                (append-map (lambda (text)
                              (when (string-prefix? "(" text) (uncovered "implied DOs in DATA"))
                              (element-views (target-of (operand-of (parsed text)))))
                            (items objects))
                (append-map (lambda (text)
                              (match (map (compose evaluate parsed) (split-outside-parentheses text "*"))
                                (`(,repeats ,constant) (make-list (as-number repeats) constant))
                                (one one)))
                            (items values))))
    (initialize-data! more)))
