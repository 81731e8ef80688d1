;;; An update of a record by a function that combines two records component by component, as a defined + may, is the
;;; same as an update of each component.

(defun record-updates (unit loop)
  "(STATEMENT OPERAND COMBINATIONS) for each assignment in LOOP that so combines a record with an OPERAND. See
`component-combinations`."
  (and (contains-node? '(defined-operation function) loop)
       (filter-map (partial record-update unit) (statements-inside loop))))

(defun record-update (unit statement)
  "The entry of `record-updates` for STATEMENT, or nil."
  (match (assigned-sides unit statement)
    (`(,(? designator? total) (,(or 'defined-operation 'function) ,name ,left ,right))
     :when (and (member total (list left right)) (plain-data-type? (expression-type unit total)))
     (let ((operand (if (equal? total left) right left)))
       (when-let* ((usable? (and (scalar-expression? unit total) (not (calls-procedure? total))
                                 (= (mention-count (designator-name total) statement) 2)
                                 (steady-subscripts? unit total operand)
                                 (separable-operand? unit total operand)))
                   (index (combining-function unit name (expression-type unit total)))
                   (combinations (callee-fact (unit-program unit) index '(combinations) component-combinations)))
         (and (every (partial intrinsic-available? unit) (map second (collect-nodes '(intrinsic) combinations)))
              (list statement operand
                    (substitute `(((var :first) ,(if (equal? total left) total '(var :operand)))
                                  ((var :second) ,(if (equal? total left) '(var :operand) total)))
                                combinations))))))
    (_ nil)))

(defun assigned-sides (unit statement)
  "(TARGET VALUE) if STATEMENT is an intrinsic assignment provided that both sides are of one plain type."
  (match statement
    (`(assign ,_ . ,sides) sides)
    (`(defined-assign ,_ ,name . ,sides)
     (let ((entry (find-symbol unit name)))
       (and (eq? (symbol-ref entry :class) 'procedure) (symbol-has? entry 'maybe-intrinsic)
            (null? (symbol-ref entry :targets))
            sides)))
    (_ nil)))

(defun steady-subscripts? (unit total operand)
  "Whether a store into the designator TOTAL leaves its own subscripts, and those of OPERAND, as they are."
  (when-let (variable (find-variable unit (designator-name total)))
    (or (not (contains-node? '(element component) (list total operand)))
        (and (not (eq? (car (variable-area variable)) 'construct))
             (not (last-pointer-component unit (designator-parts total)))
             (null? (variable-aliases unit variable))))))

(defun plain-data-type? (type)
  "Whether TYPE is derived and holds only plain data."
  (matches? type `(derived ,_ . ,(? (lambda (traits) (subset? traits '(initialized)))))))

(defun separable-operand? (unit total operand)
  "Whether OPERAND is one record of the type of TOTAL, whose components can be named: at once, or in a new local."
  (let ((type (expression-type unit total)))
    (match (strip-parentheses operand)
      (`(keyword . ,_) nil)
      ((? plain-designator?) (and (equal? (expression-type unit operand) type) (scalar-expression? unit operand)
                                  (designator? operand)))
      (`(structure ,name . ,_) (and (spelled-here? unit total) (declared-as? unit (designator-name total) name)))
      (value (and (equal? (expression-type unit value) type) (scalar-expression? unit value)
                  (spelled-here? unit total))))))

(defun plain-designator? (expression)
  "Whether EXPRESSION is a designator that can be evaluated any number of times."
  (and (designator? expression) (not (calls-procedure? expression))))

(defun spelled-here? (unit total)
  "Whether a declaration of UNIT itself gives the type of the designator TOTAL, so that a local can have it too."
  (match total
    (`(,(or 'var 'element) ,name . ,_)
     (when-let (variable (find-variable unit name))
       (and (eq? (car (variable-area variable)) 'local) (not (global-variable? variable)) (not (block-local? variable))
            (not (variable-has? variable 'implicit)) (not (eq? name (unit-ref unit :result))))))
    (_ nil)))

(defun declared-as? (unit variable type)
  "Whether UNIT declares the name VARIABLE with the name TYPE, which none of its constructs hides."
  (let ((head (format "type(~a)" type)))
    (and (not (any (lambda (construct) (construct-declares? unit construct type)) (scoping-constructs unit)))
         (any (lambda (text)
                (and (string-prefix? head text)
                     (let ((items (last (split (substring text (string-length head)) "::"))))
                       (member (str variable) (map leading-name (split-outside-parentheses items ","))))))
              (map squeezed-text
                   (filter (lambda (line) (statement-is? line 'declaration)) (unit-ref unit :declarations)))))))

(defun combining-function (unit name type)
  "The index of the one function that NAME calls on two records of TYPE, or nil."
  (let* ((entry (find-symbol unit name))
         (of-type? (lambda (symbol) (and (eq? (second (symbol-ref symbol :type)) (second type))
                                         (null? (symbol-ref symbol :shape))))))
    (match (filter (lambda (`(target ,_ . ,fields)) (any of-type? (getf fields :dummies))) (symbol-ref entry :targets))
      (`(,(and target `(target ,_ . ,fields)))
       :when (and (not (symbol-has? entry 'indirect)) (every of-type? (getf fields :dummies))
                  (equal? (symbol-ref (getf fields :result) :type) type))
       (match (target-definitions unit target) (`(,index) index) (_ nil)))
      (_ nil))))

(defun component-combinations (callee)
  "(COMPONENT VALUE) for the symbol of each component of the result of CALLEE, if all that it does is to give each the
VALUE of one operation on the same component of its dummies, here (var :first) and (var :second). Else nil."
  (when-let* ((`(,a ,b) (unit-ref callee :dummies))
              (result (find-symbol callee (unit-ref callee :result)))
              (plain? (not (or (flow-obstacle callee) (unit-has? callee 'varies-with-openmp) (deferred-symbol? result)
                               (symbol-ref result :shape) (any (partial statement-flags callee) (unit-body callee)))))
              (short? (every (lambda (statement) (statement-is? statement 'assign 'return)) (unit-body callee)))
              (names (public-components callee (symbol-ref result :type)))
              (values (component-values callee (second result) names))
              (combined (map (partial combined-component callee a b) values)))
    (and (every identity combined)
         (equal? (sort-by identity (map first values)) (sort-by identity names))
         (substitute `(((var ,a) (var :first)) ((var ,b) (var :second))) combined))))

(defun component-values (callee result names)
  "(NAME VALUE) for each component that CALLEE gives its RESULT, whose components are NAMES; nil if it does more."
  (match (take-while (lambda (statement) (not (matches? statement `(return ,_ nil)))) (unit-body callee))
    (`((assign ,_ (var ,(? (partial eq? result))) (structure ,_ . ,arguments))) (bind-arguments names arguments))
    (body (let ((values (map (match-lambda
                              (`(assign ,_ (component (var ,(? (partial eq? result))) ,name) ,value)
                               (list (string->symbol (component-label (list name))) value))
                              (_ nil))
                             body)))
            (and (every identity values) values)))))

(defun combined-component (callee a b `(,label ,value))
  "(COMPONENT VALUE) if VALUE is one operation on the components called LABEL of the dummies A and B of CALLEE."
  (match value
    ((or `(,(or '+ '* 'and 'or) (component (var ,x) ,name) (component (var ,y) ,name))
         `(intrinsic ,(or 'max 'min) (component (var ,x) ,name) (component (var ,y) ,name)))
     (and (member (list x y) `((,a ,b) (,b ,a))) (equal? (component-label (list name)) (str label))
          (list (find-symbol callee name) value)))
    (_ nil)))

(defun public-components (unit type)
  "The names of the components of TYPE, in order, if it extends no other and all can be named wherever it can."
  (let* ((path (split (str (second type)) "::"))
         (program (unit-program unit))
         (key (string->symbol (join (butlast path) "::"))))
    (when-let* ((`(,owner) (filter (lambda (index) (eq? (getf (program-outline program index) :key) key))
                                   (range (program-size program))))
                (lines (type-definition (program-unit program owner) (last path))))
      (and (not (any (lambda (line) (or (not (statement-is? line 'declaration))
                                        (string-contains? (fourth line) "private")))
                     lines))
           (not (string-contains? (fourth (first lines)) "("))
           (append-map declared-names (rest lines))))))

(defun type-definition (unit name)
  "The declarations of UNIT that define the type NAME, up to its bindings."
  (take-while (lambda (line) (not (matches? line `(declaration ,_ ,(or 'end 'contains) . ,_))))
              (drop-while (match-lambda (`(declaration ,_ derived-type ,text . ,_)
                                         (not (equal? (last (split (last (split text ":")) " ")) name)))
                                        (_ t))
                          (unit-ref unit :declarations))))

(defun declared-names (`(declaration ,_ ,_ ,text . ,_))
  "The names that a component declaration with TEXT gives; one that is no component's if it has no double colon."
  (match (split text "::")
    (`(,_ ,items) (map (compose string->symbol leading-name) (split-outside-parentheses items ",")))
    (_ '(:unknown))))

(defun with-record-updates (unit updates)
  "The view of UNIT with an assignment for each component in place of each of the `record-updates` UPDATES."
  (let* ((components (unique (append-map (lambda (update) (map first (third update))) updates)))
         (edited (edit-unit unit (lambda () (map (partial update-edit unit) updates)))))
    (viewed (public-form (unit-with edited :symbols (append (remove (lambda (entry) (find-symbol unit (second entry)))
                                                                    components)
                                                            (unit-symbols edited)))))))

(defun update-edit (unit `(,statement ,operand ,combinations))
  "The edit that writes out this entry of `record-updates`, within `edit-unit`."
  (let* ((total (first (assigned-sides unit statement)))
         (name (designator-name total))
         (term (if (plain-designator? operand) operand `(var ,(declare-variable! unit (str name "_term") :like name)))))
    (list statement
          (append (and (not (eq? term operand)) (list (new-assignment term operand)))
                  (map (lambda (`(,component ,value))
                         `(assign ,(fresh-id (statement-id statement)) (component ,total ,(second component))
                                  ,(substitute `(((var :operand) ,term)) value)))
                       combinations)))))
