;;; Designators: expressions that name storage.

(defun designator? (expression)
  "Whether EXPRESSION is a variable, or an element, section, component or substring of one."
  (match expression
    (`(,(or 'var 'element) . ,_) t)
    (`(,(or 'component 'substring) ,base . ,_) (designator? base))
    (_ nil)))

(defun designator-parts (designator)
  "DESIGNATOR as a list of (NAME SUBSCRIPT...), base first; a substring is a part named `:text`."
  (match designator
    (`(,(or 'var 'element) . ,part) (list part))
    (`(component ,base . ,part) (append (designator-parts base) (list part)))
    (`(substring ,base ,from ,to) (append (designator-parts base) `((:text (range ,from ,to nil)))))))

(defun designator-name (designator)
  "The name at the base of DESIGNATOR."
  (car (first (designator-parts designator))))

(defun mentioned-names (tree)
  "The names of the variables and constants that the expression or statement TREE mentions.

(mentioned-names '(+ (var n) (element a (var i)))) => (n a i)"
  (unique (map second (collect-nodes '(var element) tree))))

(defun mentions? (tree name)
  "Whether the expression or statement TREE mentions the variable NAME.

(mentions? '(element a (var i)) 'i) => t"
  (any (lambda (node) (eq? (second node) name)) (collect-nodes '(var element) tree)))

(define +calling-heads+
  (remove (lambda (head) (member (treatment :expressions head) '(effects operands inert)))
          (getf (tree-kinds) :expressions))
  "The heads of the expressions that may run code which is not written in them.")

(defun calls-procedure? (tree)
  "Whether the expression TREE may run anything but pure intrinsics."
  (or (contains-node? +calling-heads+ tree)
      (any (lambda (node) (not (intrinsic-family (second node)))) (collect-nodes '(intrinsic) tree))))

(defun elementwise-operands (expression)
  "The operands of EXPRESSION, if it is an intrinsic operation or function that works element by element."
  (match expression
    (`(,(or 'paren 'neg 'pos 'not (? binary-operator?)) . ,operands) operands)
    (`(intrinsic ,name . ,arguments) (and (eq? (intrinsic-family name) 'elemental) (map argument-value arguments)))
    (_ nil)))

(defun argument-value (argument)
  "The actual ARGUMENT without its keyword."
  (match argument (`(keyword ,_ ,value) value) (_ argument)))

(defun selector-name (selector)
  "The name, as it is written, that the SELECTOR of a construct gives; or nil."
  (match selector
    (`(,(or 'keyword 'var) ,name . ,_) (display-name name))
    (_ nil)))

(defun strip-parentheses (expression)
  "EXPRESSION without the parentheses around the whole of it."
  (match expression
    (`(paren ,inner) (strip-parentheses inner))
    (_ expression)))

(defun expand-statement-function (unit name arguments)
  "The body of the statement function NAME on ARGUMENTS, for finding what it reads."
  (let ((entry (find-symbol unit name)))
    (substitute (map (lambda (formal argument) `((var ,formal) (paren ,argument)))
                     (symbol-ref entry :formals) arguments)
                (symbol-ref entry :value))))

(defun whole-or-single? (unit `(,name . ,subscripts))
  "Whether this part of a designator is a scalar or one element."
  (if subscripts
      (every (partial scalar-expression? unit) subscripts)
      (null? (symbol-ref (find-symbol unit name) :shape))))

(defun mention-count (name tree)
  "How often TREE mentions the variable NAME."
  (count (lambda (node) (eq? (second node) name)) (collect-nodes '(var element) tree)))
