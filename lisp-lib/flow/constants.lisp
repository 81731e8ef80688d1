;;; Constants. A fact is the set of the (NAME VALUE) that hold, for default integers and logicals, or
;;; `unreached` where no path has come yet.

(defun folded (unit known expression)
  "The integer, `true` or `false` that EXPRESSION comes to when the list of (NAME VALUE) KNOWN holds; or nil."
  (let ((value (partial folded unit known))
        (truth (lambda (flag) (if flag 'true 'false))))
    (match expression
      ((? integer?) expression)
      (`(var ,name) (or (lookup name known)
                        (and (equal? (symbol-type unit name) +default-integer+) (constant-value unit expression))))
      (`(literal (logical ,_) ,text ,_) (truth (string-prefix? ".true" (string-downcase text))))
      (`(,(or 'paren 'pos) ,operand) (value operand))
      (`(neg ,operand) (value `(- 0 ,operand)))
      (`(not ,operand) (when-let (flag (value operand)) (truth (eq? flag 'false))))
      (`(,(? binary-operator? operator) ,left ,right)
       (when-let* ((a (value left)) (b (value right)))
         (case operator
           ((+ - * /) (when-let (result (and (integer? a) (integer? b) (fold-integers operator a b)))
                        (and (< (abs result) 2147483648) result)))
           ((== /= < <= > >=) (and (integer? a) (integer? b) (truth ((eval (if (eq? operator '==) '= operator)) a b))))
           ((and) (truth (equal? (list a b) '(true true))))
           ((or) (truth (member 'true (list a b))))
           (else nil))))
      (_ nil))))

(defun constant-made (unit known statement)
  "The (NAME VALUE) that STATEMENT makes true when KNOWN holds, or nil."
  (match statement
    (`(assign ,_ ,(and target `(var ,name)) ,expression)
     (when-let* ((variable (find-variable unit name))
                 (value (and (plain-scalar? variable) (eq? name (variable-name variable)) (plain-operands? unit target)
                             (not (conditional-statement? unit statement)) (folded unit known expression))))
       (and (equal? (variable-type variable) (if (integer? value) +default-integer+ '(logical 4))) (list name value))))
    (_ nil)))

(defun constants-after (unit node facts)
  "The constants that hold after NODE when FACTS hold before it."
  (if (unreached? facts)
      facts
      (let* ((known (set->list facts))
             (made (and (integer? node) (constant-made unit known (find-statement unit node))))
             (kept (remove (lambda (`(,name ,_)) (set-member? (node-writes unit node) name)) known)))
        (list->set (if made (cons made kept) kept)))))

(defanalysis constant-variables (unit)
  "The solution that gives, at each node of UNIT, the set of the (NAME VALUE) that hold on every path to it.

(set->list (fact-before (constant-variables (read-unit \"examples/scalars.f90\" 'constants)) 'exit)) => ((m 6) (n 3))"
  (solve-flow (flow-graph unit)
              :boundary empty-set :initial 'unreached
              :join (lambda (a b) (cond ((unreached? a) b) ((unreached? b) a) (else (set-intersection a b))))
              :transfer (partial constants-after unit)))
