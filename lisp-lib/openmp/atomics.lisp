;;; Atomic additions. What is added is computed first, so that each has the one form that every compiler takes.

(defun without-term (target sum)
  "SUM without its term TARGET, or nil if nothing else is left."
  (match sum
    (_ :when (equal? sum target) nil)
    (`(paren ,inner) (when-let (others (without-term target inner)) `(paren ,others)))
    (`(+ ,left ,right) :when (occurs? target (list right))
     (if-let (others (without-term target right)) `(+ ,left ,others) left))
    (`(,sign ,left ,right)
     (if-let (others (without-term target left)) `(,sign ,others ,right) (if (eq? sign '+) right `(neg ,right))))))

(defun atomic-addends! (unit sharings)
  "(NAME ADDEND) for each of SHARINGS that is atomic, with a new scalar for what is added to it; within `edit-unit`."
  (map (lambda (variable)
         (list (variable-name variable)
               `(var ,(declare-variable! unit (str (variable-label variable) "_term") :like (variable-name variable)))))
       (map sharing-variable (filter sharing-atomic sharings))))

(defun with-atomic-updates (addends loop)
  "LOOP with each update of an array of the `atomic-addends!` ADDENDS made atomic."
  (first (rewrite-statements
          (match-lambda (`(assign ,id ,(and target `(element ,name . ,_)) ,sum) :when (assoc name addends)
                         (let ((addend (lookup name addends)))
                           (list `(assign ,id ,addend ,(strip-parentheses (without-term target sum)))
                                 (new-directive 'atomic)
                                 (new-assignment target `(+ ,target ,addend)))))
                        (other (list other)))
          (list loop))))
