;;; The ways in which a lattice keeps its rows: in lines that are copied from row to row, or in a table.

(defrecord row-copy "The elements FROM to TO of the array TARGET get those of the array SOURCE, or else VALUE, if
CONDITIONS hold." (target source value from to conditions))

(defrecord table-use "A cell stores the element HERE, whose subscript at the position ACROSS counts the columns. The
other is ABOVE for the row before. If two rows take turns, that starts as the number FIRST-TURN."
  (here across above first-turn))

(defun offset-from (subscript loop)
  "The number by which SUBSCRIPT exceeds the index of LOOP, or nil."
  (and (not (matches? subscript `(range . ,_)))
       (let ((gap (minus subscript (loop-variable loop)))) (and (integer? gap) gap))))

(defun line-range (unit expression)
  "(NAME FROM TO) if EXPRESSION is an array of numbers with one dimension, or a range of its neighbours; else nil."
  (when-let* ((`(,(or 'var 'element) ,name . ,subscripts) expression)
              (variable (find-variable unit name))
              (`((,low ,high)) (and (type-bytes (variable-type variable)) (declared-ranges variable))))
    (match subscripts
      (nil (list name low high))
      (`((range ,from ,to nil)) (list name (or from low) (or to high)))
      (_ nil))))

(defun row-copies (unit rows statement)
  "The row-copies that STATEMENT of the loop ROWS comes to, or nil."
  (let* ((steady? (lambda (tree) (and (not (calls-procedure? tree)) (invariant-in? unit rows tree))))
         (fixed? (partial every (lambda (end) (or (null? end) (and (testable-trips? unit end) (steady? end))))))
         (fill? (lambda (value) (and (scalar-expression? unit value) (steady? value))))
         (copy (lambda (target from to . fields) (apply make-row-copy :target target :from from :to to fields)))
         (copies (match statement
                   (`(assign ,_ ,target ,value)
                    (match (and (fixed? (append-map rest (collect-nodes '(range) statement)))
                                (list (line-range unit target) (line-range unit value)))
                      (`((,name ,from ,to) nil) (list (and (fill? value) (copy name from to :value value))))
                      (`((,name ,from ,to) (,source ,low ,high))
                       (list (copy name from to :source source :conditions `((== ,from ,low) (== ,to ,high)))))
                      (_ nil)))
                   (`(do ,_ ,_ ,index ,from ,to 1 ,body)
                    :when (fixed? (list from to))
                    (map (match-lambda
                          (`(assign ,_ (element ,name ,(? (partial equal? index))) ,value)
                           (match value
                             (`(element ,source ,(? (partial equal? index))) (copy name from to :source source))
                             (_ (and (fill? value) (copy name from to :value value)))))
                          (_ nil))
                         body))
                   (_ nil))))
    (and (every identity copies) copies)))

(defun table-element (table column row)
  "The element of the array of TABLE with the subscripts COLUMN and ROW."
  `(element ,(second (table-use-here table))
            ,@(if (zero? (table-use-across table)) (list column row) (list row column))))

(defun table-column (table) "The subscript that counts the columns of TABLE."
  (nth (+ 2 (table-use-across table)) (table-use-here table)))
(defun table-row (table) "The subscript for the present row of TABLE."
  (nth (- 3 (table-use-across table)) (table-use-here table)))

(defun neighbour (table down right)
  "The element of TABLE for the cell that is DOWN rows and RIGHT columns from the present one: each 0 or -1."
  (table-element table (plus (table-column table) right) (if (zero? down) (table-row table) (table-use-above table))))

(defun tidy-element (`(element ,name . ,subscripts))
  "This element with the sums in its subscripts collected."
  `(element ,name ,@(map simplify-integer subscripts)))

(defun with-tidy-elements (names tree)
  "TREE with the `tidy-element` for each element of the arrays NAMES."
  (rewrite (lambda (node) (if (and (eq? (car node) 'element) (member (second node) names)) (tidy-element node) node))
           tree))

(defun table-use-of (unit rows cells name)
  "The table-use of the array NAME, if each of CELLS stores its own element and reads only its three neighbours."
  (when-let* ((all-scalar? (every (partial scalar-expression? unit) (elements-of name cells)))
              (tidy (with-tidy-elements (list name) cells))
              (`(,(and here `(element ,_ ,a ,b))) (elements-of name (stored-targets tidy)))
              (across (cond ((offset-from a cells) 0) ((offset-from b cells) 1) (else nil)))
              (table (with-row-above unit rows cells (make-table-use :here here :across across)
                                     (elements-of name tidy))))
    (and (subset? (elements-of name tidy) (map (partial apply neighbour table) '((0 0) (0 -1) (-1 0) (-1 -1))))
         (surely-sets? here (loop-body tidy))
         table)))

(defun with-row-above (unit rows cells table elements)
  "TABLE with the subscript by which its ELEMENTS name the row before, or nil."
  (let ((now (table-row table)))
    (if (offset-from now rows)
        (table-use-with table :above (minus now 1))
        (when-let* ((`(,earlier) (without now (unique (map (partial nth (- 3 (table-use-across table))) elements))))
                    (turn (first-turn unit rows cells now earlier)))
          (table-use-with table :above earlier :first-turn turn)))))

(defun stored-targets (loop)
  "The targets of the assignments in LOOP."
  (map third (collect-nodes '(assign) loop)))

(defun line? (cells offset variable)
  "Whether CELLS store VARIABLE only at their own columns, OFFSET further on, and read it there or one to the left."
  (let ((offsets (lambda (tree) (map (lambda (element) (offset-from (third element) cells))
                                     (elements-of (variable-name variable) tree)))))
    (and (= (variable-rank variable) 1)
         (subset? (offsets cells) (list offset (1- offset)))
         (subset? (offsets (stored-targets cells)) (list offset)))))
