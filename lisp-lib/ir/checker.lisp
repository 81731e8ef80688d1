;;; Whether a unit that a pass has made is well formed.

(defun body-problem (unit)
  "Nil if UNIT's body is well formed and has only names of its table, and otherwise a message that says what is not."
  (or (tree-problem unit)
      (let* ((statements (all-statements (unit-body unit)))
             (targets (filter-map (match-lambda (`(label ,_ ,label) label) (_ nil)) statements))
             (repeated (lambda (key items) (find (lambda (group) (cddr group)) (group-by key items)))))
        (or (when-let (`(,id ,statement . ,_) (repeated statement-id statements))
              (format "~a: the id ~a is used twice; copy with duplicate-statements" (statement-heading statement) id))
            (when-let (`(,label . ,_) (repeated identity targets)) (format "the label ~a is defined twice" label))
            (any (lambda (statement)
                   (when-let (problem (statement-problem unit targets statement))
                     (format "~a: ~a" (statement-heading statement) problem)))
                 statements)))))

(defun statement-heading (statement)
  "The first line of STATEMENT as Fortran."
  (match statement
    (`(label ,_ ,label) (str "label " label))
    (_ (string-trim (first (split (fortran-text (statement-header statement)) "\n"))))))

(defun statement-problem (unit targets statement)
  "What is wrong with STATEMENT itself in UNIT, which has the labels TARGETS; or nil."
  (or (any (partial name-problem unit)
           (and (not (remark? statement)) (collect-nodes '(var element) (statement-header statement))))
      (when-let (label (first (difference (jump-labels statement) targets))) (format "there is no label ~a" label))
      (match statement
        (`(,(or 'exit 'cycle) ,_ ,name)
         (and (not (named-construct unit statement name)) "it is not in such a construct"))
        (`(assign ,_ ,target ,_)
         (and (not (matches? target `(,(or 'function 'bound-function) . ,_)))
              (not (and (designator? target)
                        (not (eq? (symbol-ref (find-symbol unit (designator-name target)) :class) 'constant))))
              "its target is not a variable"))
        (_ nil))))

(defun name-problem (unit `(,head ,name . ,subscripts))
  "What is wrong with this use of NAME in UNIT, or nil."
  (let ((entry (find-symbol unit name)))
    (cond ((not entry) (format "~a is not declared" name))
          ((and (eq? head 'element) (eq? (symbol-ref entry :class) 'variable)
                (member (car (symbol-ref entry :storage)) '(local common module dummy))
                (not (symbol-has? entry 'assumed-rank)) (/= (length subscripts) (length (symbol-ref entry :shape))))
           (format "~a has ~a dimensions" name (length (symbol-ref entry :shape))))
          (else nil))))
