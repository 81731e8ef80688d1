;;; A COMMON block that only a unit's callees declare. The unit gets a declaration of the same layout, so that their
;;; statements can be written out in it.

(defun symbol-block (entry)
  "The name of the COMMON block that has the symbol ENTRY, or nil."
  (match (symbol-ref entry :storage) (`(common ,block-name ,_) block-name) (_ nil)))

(defun can-borrow? (unit callee block-name members)
  "Whether UNIT can declare the block BLOCK-NAME of CALLEE, with the symbols MEMBERS, and change nothing else by that."
  (and (any (lambda (declaration) (member block-name (drop declaration 4))) (declarations-of callee 'common))
       (not (any (lambda (entry) (eq? (symbol-block entry) block-name)) (unit-symbols unit)))
       (not (find-symbol unit block-name)) (not (eq? block-name (unit-name unit)))
       (not (intrinsic-family block-name))
       (every (lambda (entry)
                (let ((variable (symbol->variable callee entry)))
                  (and (variable-offset variable) (variable-bytes variable)
                       (member (type-class (variable-type variable)) '(integer real complex logical))
                       (subset? (variable-attributes variable)
                                (if (eq? (unit-kind unit) 'program) '(implicit saved) '(implicit)))
                       (not (per-thread? unit variable)))))
              members)))

(defun plainly-declared? (unit)
  "Whether UNIT declares all its COMMON blocks itself, alike in every build, and with no binding or directive."
  (and (not (unit-ref unit :host)) (null? (declarations-of unit 'bind))
       (not (intersection '(opaque-declarations varies-with-openmp promoted-kinds) (unit-ref unit :attributes)))
       (not (contains-node? '(directive) (unit-ref unit :declarations)))))

(defun borrowed-symbol (unit callee entry)
  "The symbol of UNIT for the symbol ENTRY of CALLEE. Its plain bounds keep the constants that both have."
  (let ((bound (lambda (expression)
                 (if (and (not (contains-node? '(literal intrinsic) (list expression)))
                          (every (lambda (name) (equal? (constant-meaning unit callee name) `(var ,name)))
                                 (mentioned-names expression)))
                     expression
                     (constant-value callee expression)))))
    `(symbol ,(fresh-name unit (second entry)) :class variable :type ,(symbol-ref entry :type)
             :shape ,(map (lambda (`(bounds . ,ends)) (cons 'bounds (map bound ends))) (symbol-ref entry :shape))
             :storage ,(symbol-ref entry :storage) :borrowed t)))

(defun with-blocks-borrowed (unit callee)
  "UNIT with symbols for the COMMON blocks of CALLEE that it lacks and could declare. It then needs
`with-borrowed-declared`."
  (fold (lambda (unit `(,block-name . ,members))
          (if (and block-name (can-borrow? unit callee block-name members))
              (fold (lambda (unit entry)
                      (unit-with unit :symbols (cons (borrowed-symbol unit callee entry) (unit-symbols unit))))
                    (awake unit) members)
              unit))
        unit
        (and (declarations-of callee 'common) (plainly-declared? callee) (plainly-declared? unit)
             (null? (declarations-of unit 'use)) (not (closed-to-declarations? unit))
             (group-by symbol-block (unit-symbols callee)))))

(defun borrowed-declarations (block-name members)
  "The statements that declare the block BLOCK-NAME with the symbols MEMBERS, in that order."
  (let ((entity (lambda (entry)
                  (if-let (shape (symbol-ref entry :shape))
                      (format "~a(~a)" (second entry)
                              (join (map (lambda (`(bounds . ,ends))
                                           (join (map fortran-text (if (eq? (first ends) 1) (rest ends) ends)) ":"))
                                         shape)
                                    ","))
                      (second entry)))))
    (append (map (lambda (`((,class ,kind) . ,alike))
                   (new-statement 'declaration class (format "~a(~a) ~a" class kind (join (map entity alike) ", "))))
                 (group-by (lambda (entry) (symbol-ref entry :type)) members))
            (list (new-statement 'declaration 'common
                                 (format "common ~a ~a" (if (eq? block-name '//) "//" (str "/" block-name "/"))
                                         (join (map second members) ", "))
                                 block-name)))))

(defun with-borrowed-declared (unit)
  "UNIT with declarations for those blocks of `with-blocks-borrowed` that its statements name, and without the others."
  (let* ((borrowed (filter (lambda (entry) (symbol-ref entry :borrowed)) (unit-symbols unit)))
         (used (filter (lambda (`(,_ . ,members)) (any (compose (partial mentions? (unit-body unit)) second) members))
                       (group-by symbol-block (sort-by (lambda (entry) (symbol-ref entry :storage)) borrowed)))))
    (if borrowed
        (unit-with unit
                   :symbols (append (map (lambda (entry) (butlast (butlast entry))) (append-map rest used))
                                    (difference (unit-symbols unit) borrowed))
                   :declarations (append (unit-ref unit :declarations)
                                         (append-map (lambda (`(,name . ,members)) (borrowed-declarations name members))
                                                     used)))
        unit)))
