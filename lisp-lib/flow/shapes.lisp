;;; The allocation status and the bounds of an allocatable or a pointer are state apart from its value. A use of the
;;; value implies a use of them, so they are noted only where they are used alone, or changed. Those of a component
;;; count as a further component, NAME@address.

(defun address-part (component)
  "The part of a designator that stands for where the allocatable or pointer COMPONENT is, and its bounds."
  (list (symbol-append component "@address")))

(defun note-shape! (variable mode)
  "Note that the allocation status or the bounds of VARIABLE are used in MODE."
  (push! (list mode variable) *shapes*))

(defun note-inquired! (unit argument)
  "Note an inquiry such as SIZE about ARGUMENT."
  (if (and (designator? argument) (eq? (symbol-ref (find-symbol unit (designator-name argument)) :class) 'variable))
      (progn (note-subscripts! unit argument) (note-shape-read! unit argument))
      (note-read! unit argument)))

(defun note-shape-read! (unit designator)
  "Note that the address or the bounds of DESIGNATOR are taken."
  (let ((parts (designator-parts designator)))
    (if-let (at (and (rest parts) (last-component-where deferred-symbol? unit parts)))
        (note-address! unit designator (take parts (1+ at)) 'read)
        (let ((entry (find-symbol unit (car (first parts)))))
          (match (symbol-ref entry :storage)
            (`(associate ,(? designator? selector)) (note-shape-read! unit selector))
            (_ (when-let (variable (and (deferred-symbol? entry) (find-variable unit (second entry))))
                 (note-shape! variable 'read))))))))

(defun note-reshaped! (unit designator)
  "Note that the allocatable or pointer at the end of DESIGNATOR, if there is one, may get other storage."
  (when-let (parts (and (designator? designator) (designator-parts designator)))
    (let* ((name (car (last parts))) (entry (descriptor-symbol unit name)))
      (when (deferred-symbol? entry)
        (if (rest parts)
            (note-address! unit designator parts 'write)
            (dolist (variable (filter-map (partial find-variable unit) (unique (list name (second entry)))))
              (note-shape! variable 'write)))))))

(defun descriptor-symbol (unit name)
  "The entry of NAME; or of its selector if SELECT RANK gives it, since that can be allocated or aimed through NAME."
  (let ((entry (find-symbol unit name)))
    (match (symbol-ref entry :storage)
      (`(associate (var ,selector))
       :when (symbol-has? (find-symbol unit selector) 'assumed-rank)
       (descriptor-symbol unit selector))
      (_ entry))))

(defun note-address! (unit designator parts mode)
  "Note a use in MODE of the address of the component that ends PARTS, which lead DESIGNATOR."
  (note-parts! unit (append (butlast parts) (list (address-part (car (last parts)))))
               (make-reference :mode mode :designator designator :early *within-expression*) nil))

(defun may-reallocate? (unit target value)
  "Whether the assignment of VALUE to the designator TARGET may allocate it."
  (match target
    ((or `(var ,name) `(component ,_ ,name))
     (let* ((entry (find-symbol unit name)) (type (symbol-ref entry :type)))
       (and (symbol-has? (descriptor-symbol unit name) 'allocatable)
            (or (type-has? type 'polymorphic)
                (and (eq? (type-class type) 'character) (null? (symbol-ref entry :value)))
                (not (or (elementwise-in? target value)
                         (and (symbol-ref entry :shape) (scalar-expression? unit value))))))))
    (_ nil)))

(defun hands-on-bounds? (unit target value)
  "Whether assigning VALUE may allocate TARGET with the bounds of a whole array, which a section of that would lose."
  (and (matches? value (or `(var ,_) `(component ,_ ,_))) (may-reallocate? unit target value)
       (not (every (lambda (`(bounds ,lower ,_)) (eq? lower 1))
                   (symbol-ref (find-symbol unit (car (last (designator-parts value)))) :shape)))))

(defun takes-bounds? (unit statement)
  "Whether STATEMENT is an assignment that `hands-on-bounds?`."
  (match statement (`(assign ,_ ,target ,value) (hands-on-bounds? unit target value)) (_ nil)))

(defun elementwise-in? (operand expression)
  "Whether EXPRESSION is computed element by element from OPERAND, and so has its shape."
  (or (equal? operand expression) (any (partial elementwise-in? operand) (elementwise-operands expression))))

(defun statement-shapes (unit statement mode)
  "The variables whose allocation status or bounds STATEMENT itself may `read` alone, or `write`."
  (filter-map (lambda (`(,own ,variable)) (and (eq? own mode) variable))
              (effects-shapes (statement-effects unit statement))))

(defun same-descriptor? (unit a b)
  "Whether giving the variable A other storage may do so to B."
  (or (eq? (variable-name a) (variable-name b))
      (storage-overlaps? a b)
      (and (eq? a +anything+) (within-unknown-reach? unit b))
      (argument-overlap unit a b)))

(defun uses-shape? (unit statement mode variable)
  "Whether VARIABLE may be among the `statement-shapes` of STATEMENT for MODE."
  (any (lambda (used) (same-descriptor? unit used variable)) (statement-shapes unit statement mode)))

(defanalysis reshapings-within (unit construct)
  "Each (STATEMENT VARIABLE) by which a statement within CONSTRUCT may give a variable other storage."
  :scope statement
  (append-map (lambda (statement) (map (partial list statement) (statement-shapes unit statement 'write)))
              (running-statements (flatten-once (statement-blocks construct)))))

(defun reshaped-names-within (unit construct)
  "The names of the variables that a statement within CONSTRUCT may give other storage."
  (map (compose variable-name second) (reshapings-within unit construct)))
