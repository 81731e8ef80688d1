;;; The values that initializers and DATA statements give to whole variables.

(defanswer initial-items (unit name)
  "The expressions that the declarations of UNIT give to all the elements of its variable NAME, in order; or nil."
  (match (append-map (lambda (tree) (append (entity-values tree name) (data-values unit tree name)))
                     (map declaration-tree (filter (lambda (statement) (statement-is? statement 'declaration))
                                                   (unit-ref unit :declarations))))
    (`(,items) (and (every plain-item? items) (map (lambda (item) (parse-expression unit (fortran-text item))) items)))
    (_ nil)))

(defun plain-item? (item)
  "Whether ITEM of a declaration's tree is only arithmetic on numbers and names."
  (match item
    ((or (? integer?) `(var ,_) `(literal (,(or 'integer 'real) ,_) . ,_)) t)
    (`(,(or '+ '- '* '/ 'neg 'pos 'paren) . ,operands) (every plain-item? operands))
    (_ nil)))

(defun entity-values (tree name)
  "The list of the values with which the declaration TREE initializes NAME, in a list; nil if it gives none."
  (filter-map (match-lambda
               (`(entity (var ,(? (partial eq? name))) . ,parts)
                (match (lookup 'value parts)
                  (nil nil)
                  ((or `(array nil . ,items) `(element reshape (array nil . ,items) (array nil . ,_))) items)
                  (value (list value))))
               (_ nil))
              (collect-nodes '(entity) tree)))

(defun data-values (unit tree name)
  "For each set of the DATA statement TREE that names NAME, the values that it gives to all of that, or else (nil)."
  (filter-map (lambda (`(set ,objects . ,values))
                (and (member `(var ,name) (append (collect-nodes '(var) objects)
                                                  (map (lambda (node) `(var ,(second node)))
                                                       (collect-nodes '(element) objects))))
                     (or (values-of-object unit objects values name) '(nil))))
              (and (matches? tree `(data . ,_)) (rest tree))))

(defun values-of-object (unit objects values name)
  "Those of VALUES that go to NAME, if all OBJECTS are whole variables of few elements; else nil."
  (let ((sizes (map (match-lambda (`(var ,object) (element-count (expression-extents unit `(var ,object)))) (_ nil))
                    objects))
        (counts (map (match-lambda (`(repeat ,times ,_) (constant-value unit times)) (_ 1)) values)))
    (and (every identity sizes) (every identity counts) (= (sum sizes) (sum counts)) (<= (sum sizes) +most-data-values+)
         (let ((place (index-of `(var ,name) objects))
               (spelled (append-map (lambda (value times)
                                      (make-list times (match value (`(repeat ,_ ,one) one) (_ value))))
                                    values counts)))
           (take (drop spelled (round (sum (take sizes place)))) (round (nth place sizes)))))))

(define +most-data-values+ 500 "A longer set of a DATA statement is not read.")
