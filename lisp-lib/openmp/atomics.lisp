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

(defun atomic-addends! (unit variables)
  "(NAME ADDEND) for each of the arrays VARIABLES, with a new scalar for what is added to it; within `edit-unit`."
  (map (lambda (variable)
         (list (variable-name variable)
               `(var ,(declare-variable! unit (str (variable-label variable) "_term") :like (variable-name variable)))))
       variables))

(defun sum-terms (sum)
  "The terms that the expression SUM adds or subtracts."
  (if (matches? sum `(,(or '+ '- 'neg 'paren) . ,_)) (append-map sum-terms (rest sum)) (list sum)))

(defun addend-statements (unit `(assign ,id ,target ,sum) addend)
  "The statements that give ADDEND what this update adds. Terms of another type are added to a zero of the array's,
since their own sum might overflow or lose digits."
  (let ((others (strip-parentheses (without-term target sum))))
    (if (or (equal? (sum-terms others) (list others))
            (every (lambda (term) (equal? (expression-type unit term) (expression-type unit target)))
                   (sum-terms others)))
        `((assign ,id ,addend ,others))
        `(,(new-assignment addend 0) (assign ,id ,addend ,(substitute `((,target ,addend)) sum))))))

(defun atomic-form (unit addends statement)
  "The statements for STATEMENT if the updates of the arrays of the `atomic-addends!` ADDENDS are atomic."
  (match statement
    (`(assign ,_ ,(and target `(element ,name . ,_)) ,_) :when (assoc name addends)
     (let ((addend (lookup name addends)))
       `(,@(addend-statements unit statement addend)
         ,(new-directive 'atomic) ,(new-assignment target `(+ ,target ,addend)))))
    (_ (list statement))))

(defun own-updates (unit construct variable)
  "The assignments to elements of VARIABLE within CONSTRUCT, or in UNIT if that is nil."
  (filter (partial element-update? unit variable) (using-statements unit construct variable)))

(defun with-atomic-statements (unit variables)
  "UNIT with each of its assignments to an element of VARIABLES made atomic."
  (edit-unit unit (lambda ()
                    (let ((addends (atomic-addends! unit (filter (partial own-updates unit nil) variables))))
                      (map (lambda (update) (list update (atomic-form unit addends update)))
                           (append-map (partial own-updates unit nil) variables))))))

(defun locked-updates (unit loop sharings)
  "The additions that let one thread at a time into each statement of LOOP that uses an array which SHARINGS lock."
  (let ((critical '(clause critical nil (text "telaio_sum"))))
    (map (lambda (statement) `(,statement (,(new-directive critical)) (,(new-directive 'end critical))))
         (unique (append-map (partial using-statements unit loop) (updated-by 'lock sharings))))))

(defun with-atomic-updates (unit addends loop)
  "LOOP with each update of an array of the `atomic-addends!` ADDENDS made atomic."
  (first (rewrite-statements (partial atomic-form unit addends) (list loop))))
