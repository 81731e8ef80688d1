;;; Whether calls fit the procedures that they run.

(defun unit-calls (unit)
  "The (STATEMENT NAME ARGUMENT...) of each call by name in UNIT. Those in its declarations have no statement."
  (let ((functions (lambda (tree) (map cdr (collect-nodes '(function) tree)))))
    (append (map (partial cons nil)
                 (functions (map (lambda (entry) (list (symbol-ref entry :value) (symbol-ref entry :shape)))
                                 (unit-symbols unit))))
            (append-map (lambda (statement)
                          (map (partial cons statement)
                               (append (and (statement-is? statement 'call) (list (cddr statement)))
                                       (functions (statement-header statement)))))
                        (unit-statements unit)))))

(defun unit-signature (unit)
  "The fields of a target that tell how UNIT is called."
  (list :attributes (unit-ref unit :attributes)
        :dummies (map (lambda (name) (or (find-symbol unit name) `(symbol ,name))) (unit-ref unit :dummies))
        :result (and (unit-ref unit :result) (find-symbol unit (unit-ref unit :result)))))

(defun call-problems (unit unit-at)
  "The (UNIT STATEMENT MESSAGE) for each call in UNIT that does not fit. DEFINITION-OF gives the unit with an index."
  (filter-map (lambda (`(,statement ,name . ,arguments))
                (when-let (problem (call-problem unit (find-symbol unit name) arguments unit-at))
                  (list unit statement problem)))
              (unit-calls unit)))

(defun call-problem (unit entry arguments unit-at)
  "Why the procedure with the symbol ENTRY of UNIT cannot be called with ARGUMENTS, or nil. One target must fit."
  (let ((problems (map (lambda (target) (target-problem unit entry target arguments unit-at))
                       (symbol-ref entry :targets))))
    (and (not (symbol-has? entry 'maybe-intrinsic)) (every identity problems) (first problems))))

(defun target-problem (unit entry `(target ,key . ,fields) arguments unit-at)
  "As `call-problem`, for one target. A call has to fit both the definition and an interface body for it."
  (let* ((callee (match (and (not (symbol-has? entry 'indirect)) (program-definitions (unit-program unit) key))
                   (`(,index) (let ((callee (unit-at index))) (and (eq? (unit-key callee) key) callee)))
                   (_ nil)))
         (name (display-name (second entry)))
         (external? (and callee (not (unit-ref callee :host)) (not (same-unit? callee unit))))
         (signature (and callee (unit-signature callee))))
    (or (and (getf fields :interface) (or external? (not callee)) (arguments-problem unit name fields arguments))
        (and callee (not (equal? (str (unit-name callee)) (last (split (str key) "::"))))
             (format "~a is now called ~a" name (unit-name callee)))
        (and callee (arguments-problem unit name signature
                                       (if external? (by-position (getf fields :dummies) arguments) arguments)))
        (and external? (or (result-problem name entry signature)
                           (and (not (getf fields :interface)) (interface-problem name signature)))))))

(defun by-position (dummies arguments)
  "ARGUMENTS in the order of the symbols DUMMIES of an interface, with nil for those that are left out."
  (if (any (lambda (argument) (matches? argument `(keyword . ,_))) arguments)
      (let ((bound (bind-arguments (map second dummies) arguments)))
        (map (lambda (dummy) (lookup (second dummy) bound)) dummies))
      arguments))

(defun arguments-problem (unit name signature arguments)
  "Why ARGUMENTS in UNIT do not fit the SIGNATURE of the procedure NAME, or nil."
  (let* ((dummies (getf signature :dummies))
         (bound (bind-arguments (map second dummies) arguments))
         (elemental? (member 'elemental (getf signature :attributes))))
    (or (and (> (length arguments) (length dummies))
             (format "~a takes ~a arguments, and is given ~a" name (length dummies) (length arguments)))
        (when-let (stranger (first (difference (map first bound) (map second dummies))))
          (format "~a has no argument ~a" name stranger))
        (any (lambda (dummy)
               (when-let (problem (and (not (eq? (second dummy) '*))
                                       (argument-problem unit dummy (lookup (second dummy) bound) elemental?)))
                 (format "the argument ~a of ~a ~a" (second dummy) name problem)))
             dummies))))

(defun argument-problem (unit dummy actual elemental?)
  "What is wrong with ACTUAL in UNIT for the symbol DUMMY, or nil."
  (let ((wanted (symbol-ref dummy :type)) (given (and actual (expression-type unit actual)))
        (rank (length (symbol-ref dummy :shape)))
        (whole (match actual (`(var ,name) (find-symbol unit name)) (_ nil))))
    (cond ((not actual) (and (not (symbol-has? dummy 'optional)) "is missing"))
          ((or (not (eq? (symbol-ref dummy :class) 'variable)) (symbol-has? dummy 'assumed-rank)
               (member (symbol-ref whole :class) '(procedure unknown)))
           nil)
          ((types-differ? unit wanted given) (format "is ~a, and is given ~a" (type-words wanted) (type-words given)))
          ((and (or (symbol-has? dummy 'intent-out) (symbol-has? dummy 'intent-inout))
                (or (integer? actual) (matches? actual `(,(or 'literal 'paren (? binary-operator?)) . ,_))
                    (eq? (symbol-ref whole :class) 'constant)))
           "must be a variable")
          ((and (zero? rank) (not elemental?) (symbol-ref whole :shape) (not (symbol-has? whole 'assumed-rank)))
           "is a scalar, and is given an array")
          ((and (positive? rank) (not (eq? (type-class wanted) 'character)) (scalar-expression? unit actual)
                (not (matches? actual `(,(or 'element 'component) . ,_))))
           "is an array, and is given a scalar")
          (else nil))))

(defun types-differ? (unit wanted given)
  "Whether the types WANTED and GIVEN in UNIT are known to differ. A derived type may extend another."
  (match (list wanted given)
    (`((derived ,_ . ,traits) (,class . ,_)) (and (not (eq? class 'derived)) (not (member 'polymorphic traits))))
    (`((,class ,m) (,class ,n)) (and m n (/= m n) (not (unit-has? unit 'promoted-kinds))))
    (`((,_ ,_) (,_ ,_ . ,_)) t)
    (_ nil)))

(defun type-words (type)
  "TYPE for a message."
  (if (second type) (format "~a(~a)" (if (eq? (car type) 'derived) 'type (car type)) (second type)) (car type)))

(defun result-problem (name entry signature)
  "Why the symbol ENTRY of a caller does not fit the result in the SIGNATURE of the external procedure NAME, or nil."
  (let ((wanted (symbol-ref (getf signature :result) :type)) (given (symbol-ref entry :type)))
    (and wanted given (not (eq? (car wanted) 'derived)) (second wanted) (second given) (not (equal? wanted given))
         (format "~a returns ~a, and is declared here as ~a" name (type-words wanted) (type-words given)))))

(defun interface-problem (name signature)
  "Why the procedure NAME with SIGNATURE cannot be called without an interface, or nil."
  (when-let (dummy (find (lambda (dummy)
                           (or (intersection '(optional allocatable pointer value) (symbol-ref dummy :attributes))
                               (any (lambda (bounds) (null? (third bounds))) (symbol-ref dummy :shape))))
                         (getf signature :dummies)))
    (format "~a needs an explicit interface, because of its argument ~a" name (second dummy))))
