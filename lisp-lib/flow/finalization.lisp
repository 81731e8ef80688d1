;;; Where final procedures, and defined input and output, may run with no call to be seen.

(defun may-finalize? (type)
  "Whether destroying an object of TYPE, or of an extension that it stands for, may run a procedure."
  (or (type-has? type 'procedures) (type-has? type 'polymorphic)))

(defun finalized-symbol? (entry)
  "Whether the scope of the variable ENTRY may finalize it, on being entered or left."
  (and (may-finalize? (symbol-ref entry :type))
       (eq? (symbol-ref entry :class) 'variable)
       (not (symbol-has? entry 'pointer))
       (match (symbol-ref entry :storage)
         ('(dummy) (or (symbol-has? entry 'intent-out) (symbol-has? entry 'value)))
         (`(,(or 'associate 'module) . ,_) nil)
         (_ t))))

(defun derived-values (unit tree)
  "The types of the derived values that calls and constructors in TREE may make; nil stands for one not known."
  (filter (lambda (type) (member (type-class type) '(nil derived)))
          (map (partial expression-type unit)
               (collect-nodes '(function bound-function defined-operation structure) tree))))

(defun finalizes-at-end? (unit construct)
  "Whether leaving CONSTRUCT may finalize a local of it, or a function's result that it selects."
  (match construct
    (`(block ,_ ,_ ,locals ,_) (any (lambda (local) (finalized-symbol? (find-symbol unit (second local)))) locals))
    (`(,(or 'associate 'select-type 'select-rank) ,_ ,_ ,selectors ,_)
     (any (lambda (call)
            (and (not (pointer-call? unit call))
                 (any (lambda (target) (may-finalize? (symbol-ref (getf (cddr target) :result) :type)))
                      (symbol-ref (find-symbol unit (second call)) :targets))))
          (collect-nodes '(function bound-function defined-operation) selectors)))
    (_ nil)))

(defun finalization-obstacle (unit)
  "A refusal for a construct of UNIT whose end may run a procedure. The flow graph has no node for that."
  (when-let (construct (find (partial finalizes-at-end? unit) (scoping-constructs unit)))
    (refuse unit construct 'call "a final procedure may run where this construct ends, and change anything"
            :hint "move the construct to a procedure of its own")))

(defun may-transfer-itself? (unit item)
  "Whether the ITEM of an input or output list may have its own procedure for that, though no variable in it has."
  (let ((type (expression-type unit item)))
    (cond ((matches? item `(implied-do . ,_)) (any (partial may-transfer-itself? unit) (drop item 5)))
          ((not (member (type-class type) '(nil derived))) nil)
          ((designator? item) (type-has? type 'procedures))
          (else (derived-values unit item)))))

(defun finalizer-reads? (unit variable)
  "Whether a final procedure that runs as UNIT returns may read its local VARIABLE, through a pointer."
  (and (variable-has? variable 'target) (effects-hazards (declaration-effects unit)) t))
