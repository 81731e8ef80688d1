;;; Logical expressions as systems. A condition is (condition TRUE FALSE): two systems, which hold
;;; exactly when the expression is true and when it is false.

(defun condition-system (condition truth)
  "The system that holds exactly when CONDITION has the value TRUTH."
  (if truth (second condition) (third condition)))

(defun negated-condition (`(condition ,true ,false))
  "The condition that is true exactly when this one is false."
  `(condition ,false ,true))

(defun flag-condition (flag . consequences)
  "The condition that the value FLAG is 1 and not 0, which has CONSEQUENCES."
  `(condition (,(equated flag 1) ,@consequences) ((= ,flag))))

(defun condition-of (unit context expression)
  "The logical EXPRESSION, evaluated once in CONTEXT, as a condition."
  (match expression
    (`(paren ,inner) (condition-of unit context inner))
    (`(not ,inner) (negated-condition (condition-of unit context inner)))
    (`(and ,a ,b) (both-conditions (condition-of unit context a) (condition-of unit context b)))
    (`(or ,a ,b) (negated-condition (both-conditions (negated-condition (condition-of unit context a))
                                                     (negated-condition (condition-of unit context b)))))
    (_ (or (plain-condition unit context expression)
           (flag-condition (term-value 'truth
                                       (frozen-value context (opaque-value unit context 'pure expression) nil)))))))

(defun both-conditions (a b)
  "The condition that A and B are both true. Its flag is named without those of conjunctions among them, which follow
from the rest, and which would double its size with each further operand."
  (let ((true (append (second a) (second b)))
        (conjunction? (lambda (constraint) (matches? constraint `(= (poly -1 (1 (term truth all . ,_))))))))
    (apply flag-condition (apply term-value 'truth 'all (remove conjunction? true)) true)))

(defun plain-condition (unit context expression)
  "The condition for a comparison of integers or for a logical variable, else nil."
  (match expression
    (`(,(and relation (or '== '/= '< '<= '> '>=)) ,left ,right)
     (when-let* ((a (integer-value unit context left)) (b (integer-value unit context right)))
       (comparison-condition relation (frozen-value context (poly- a b) nil))))
    (`(var ,name)
     (when-let (variable (find-variable unit name))
       (match (variable-value context variable)
         ((and `(condition . ,_) known) known)
         (value (flag-condition (term-value 'truth (frozen-value context value nil)))))))
    (_ nil)))

(defun comparison-condition (relation difference)
  "The condition that DIFFERENCE stands in RELATION to zero."
  (case relation
    ((>=) `(condition ((>= ,difference)) (,(greater 0 difference))))
    ((<=) (comparison-condition '>= (poly- difference)))
    ((<) (negated-condition (comparison-condition '>= difference)))
    ((>) (negated-condition (comparison-condition '<= difference)))
    ((==) (flag-condition (zero-test-value difference) `(= ,difference)))
    (else (negated-condition (comparison-condition '== difference)))))

(defun case-system (unit context selector values)
  "A system that holds when the integer SELECTOR matches one of a case's VALUES."
  (when-let* ((value (and values (integer-value unit context selector)))
              (ranges (map (match-lambda (`(range ,from ,to ,_) (list from to)) (only (list only only))) values)))
    (let ((value (frozen-value context value nil))
          (`(,lows ,highs) (map (lambda (end) (map (lambda (ends) (constant-value unit (end ends))) ranges))
                                (list first second))))
      (append (and (every identity lows) (list (at-least value (apply min lows))))
              (and (every identity highs) (list (at-most value (apply max highs))))))))
