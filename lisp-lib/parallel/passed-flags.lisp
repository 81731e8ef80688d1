;;; A callee's flag in its caller's terms. Where a unit has no name for a variable or a component in a flag, an outsider
;;; stands in the place of the name.

(defrecord outsider "The symbol ENTRY of another unit, with its VARIABLE unless it is a component." (entry variable))

(defun map-operands (f flag)
  "FLAG with F applied to each of its constants, designators and calls of PRESENT; nil if F gives nil for one."
  (let ((joined (lambda (head operands)
                  (let ((new (map (partial map-operands f) operands))) (and (every identity new) (append head new))))))
    (match flag
      (`(intrinsic ,name . ,operands) :when (not (eq? name 'present)) (joined (take flag 2) operands))
      (`(,(or 'paren 'not 'and 'or 'eqv 'neqv '== '/= '< '<= '> '>=) . ,operands) (joined (take flag 1) operands))
      (_ (f flag)))))

(defun exported-operand (unit operand)
  "OPERAND of a flag of the procedure UNIT with no names but those of its dummies, or nil if no caller can test it."
  (let ((fixed (partial map (partial constant-value unit))))
    (match operand
      ((? (partial constant-value unit))
       (and (equal? (expression-type unit operand) +default-integer+) (constant-value unit operand)))
      ((? (partial flag-value unit)) (logical-literal (first (flag-value unit operand))))
      (`(literal ,_ ,text ,_) (and (member (substring text 0 1) '("'" "\"")) operand))
      (`(intrinsic present ,dummy) (when-let (own (exported-operand unit dummy)) (and (symbol? (second own)) operand)))
      (`(component ,base ,name . ,subscripts)
       (when-let (record (exported-operand unit base))
         `(component ,record ,(if (symbol? name) (make-outsider :entry (find-symbol unit name)) name)
                     ,@(fixed subscripts))))
      (`(,_ ,(? outsider?) . ,_) operand)
      (`(,head ,name . ,subscripts) (exported-designator unit head (find-variable unit name) (fixed subscripts))))))

(defun exported-designator (unit head variable subscripts)
  "As `exported-operand`, for the node with HEAD for SUBSCRIPTS of VARIABLE."
  (cond ((or (not variable) (block-local? variable)) nil)
        ((global-variable? variable)
         `(,head ,(make-outsider :entry (find-symbol unit (variable-name variable)) :variable variable) ,@subscripts))
        (subscripts nil)
        ((own-dummy? variable) `(var ,(variable-name variable)))
        (else (initial-constant unit variable))))

(defun initial-constant (unit variable)
  "The constant that a declaration or a DATA statement of UNIT gives its local VARIABLE, if only UNIT can change that."
  (when-let (text (and (variable-has? variable 'initialized)
                       (subset? (variable-attributes variable) '(saved initialized implicit))
                       (null? (declarations-of unit 'derived-type 'interface))
                       (any (partial initializing-text (str (variable-name variable))) (unit-ref unit :declarations))))
    (match (variable-type variable)
      ('(logical 4) (and (member text '(".true." ".false.")) (logical-literal (equal? text ".true."))))
      ('(integer 4) (let ((value (string->number text))) (and (integer? value) value)))
      (_ nil))))

(defun initializing-text (name declaration)
  "The text of the value that DECLARATION gives NAME by `NAME = VALUE` or by `DATA NAME /VALUE/`; or nil."
  (match declaration
    (`(declaration ,_ data . ,_)
     (let next ((pieces (split (substring (squeezed-text declaration) (string-length "data")) "/")))
       ;; After a string or a Hollerith constant, a slash may be part of it.
       (and (rest pieces) (not (any (partial string-contains? (second pieces)) '("'" "\"" "h")))
            (if (member (first pieces) (list name (str "," name))) (second pieces) (next (cddr pieces))))))
    (`(declaration ,_ ,(or 'logical 'integer) . ,_)
     (any (lambda (item) (match (split item "=") (`(,(? (partial equal? name)) ,value) value) (_ nil)))
          (split-outside-parentheses (last (split (squeezed-text declaration) "::")) ",")))
    (_ nil)))

(defun imported-operand (unit bindings types operand)
  "The `exported-operand` OPERAND of a callee as UNIT sees it at a call with BINDINGS, or nil. TYPES has the type of
each dummy."
  (match operand
    (`(intrinsic present (var ,dummy)) (passed-presence unit (lookup dummy bindings)))
    (`(component ,base . ,part)
     (when-let (record (imported-operand unit bindings types base)) `(component ,record ,@part)))
    (`(var ,(? symbol? dummy))
     (when-let (actual (lookup dummy bindings))
       (and (equal? (expression-type unit actual) (lookup dummy types)) (passed-operand unit actual))))
    (_ operand)))

(defun passed-operand (unit actual)
  "ACTUAL as an operand of a flag, or nil. A string may have another length in the callee."
  (case (type-class (expression-type unit actual))
    ((character) nil)
    ((derived) (and (designator? actual) (steady-designator? unit actual) actual))
    (else (and (plain-flag? unit actual) (if (or (integer? actual) (designator? actual)) actual `(paren ,actual))))))

(defun passed-presence (unit actual)
  "Whether the dummy for ACTUAL, which is nil if there is none, is present, as a flag of UNIT; or nil."
  (match actual
    (nil (logical-literal nil))
    (`(var ,name)
     (let ((entry (find-symbol unit name)) (inquiry `(intrinsic present ,actual)))
       (and (symbol-has? entry 'optional) (not (deferred-symbol? entry)) (not (part-steps unit name))
            (plain-flag? unit inquiry) inquiry)))
    (_ nil)))

(defun outsiders-in (flags)
  "The outsiders in FLAGS."
  (unique (append-map (partial filter outsider?) (collect-nodes '(var element component) flags))))

(defun own-name (unit outsider)
  "The name that UNIT has for OUTSIDER, or nil."
  (if-let (variable (outsider-variable outsider))
      (let ((own (adopt-variable unit variable))) (and (not (variable-foreign own)) (variable-name own)))
      (second (find-symbol unit (second (outsider-entry outsider))))))

(defun with-own-names (unit flags)
  "FLAGS with the names that UNIT has in place of outsiders."
  (substitute (filter second (map (lambda (outsider) (list outsider (own-name unit outsider))) (outsiders-in flags)))
              flags))

(defun with-outsiders (unit outsiders)
  "UNIT with a symbol for each of OUTSIDERS that it could name. One with the key :used-as needs `with-uses`."
  (fold (lambda (unit outsider)
          (let ((entry (and (not (own-name unit outsider)) (outsider-symbol unit outsider))))
            (if (and entry (not (find-symbol unit (second entry))))
                (unit-with unit :symbols (cons entry (unit-symbols unit)))
                unit)))
        (if outsiders (awake unit) unit) outsiders))

(defun outsider-symbol (unit outsider)
  "The symbol by which UNIT could name OUTSIDER, or nil."
  (let ((whole (awake (program-unit (unit-program unit) (unit-ref unit :index))))
        (entry (outsider-entry outsider)) (variable (outsider-variable outsider)))
    (cond ((when-let (name (own-name whole outsider)) (find-symbol whole name)))
          ((not variable) (and (component-reaches? unit entry) entry))
          ((name-reaches? whole (second entry) variable) entry)
          ((can-use? whole variable)
           `(symbol ,(fresh-name unit (third (variable-area variable))) ,@(cddr entry)
                    :used-as ,(rest (variable-area variable))))
          (else nil))))

(defun with-uses (unit flags)
  "UNIT with the USE statements that the symbols which `with-outsiders` has given it need for FLAGS."
  (let ((texts (filter-map (lambda (name)
                             (when-let (`(,module ,original) (symbol-ref (find-symbol unit name) :used-as))
                               (format "use ~a, only: ~a" module (use-item name original))))
                           (mentioned-names flags))))
    (if-let (missing (difference texts (map fourth (declarations-of unit 'use))))
        (unit-with unit :declarations (append (map (partial new-statement 'declaration 'use) missing)
                                              (unit-ref unit :declarations)))
        unit)))
