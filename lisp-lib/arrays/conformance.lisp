;;; Which extents are likely to be equal: those that some statement of the unit makes conform. This only chooses what to
;;; try, for a test at run time has the last word.

(defun written-extents (unit expression)
  "The extents of EXPRESSION as expressions, if it is a designator whose last part is an array with unit strides."
  (match expression
    ((or `(,(or 'var 'element) ,name . ,subscripts) `(component ,_ ,name . ,subscripts))
     (let ((array (if (eq? (car expression) 'component) (take expression 3) `(var ,name)))
           (shape (symbol-ref (find-symbol unit name) :shape)))
       (filter-map (match-lambda
                    (`((range ,(or 'nil 1) nil nil) ,k) (bound-inquiry 'size array k))
                    (`((range ,from ,(? identity to) nil) ,_) (plus (minus (bound-as-asked unit to) (or from 1)) 1))
                    (`((range . ,_) ,_) 'unknown)
                    (_ nil))
                   (zip (or subscripts (map (constantly '(range nil nil nil)) shape)) (range 1 (1+ (length shape)))))))
    (_ nil)))

(defun conforming-leaves (unit expression)
  "The operands that EXPRESSION has the shape of."
  (append-map (match-lambda (`(intrinsic ,(or 'cshift 'eoshift) ,array . ,_) (conforming-leaves unit array))
                            (leaf (list leaf)))
              (scalarized-leaves unit expression)))

(defun conforming-groups (unit statement)
  "Lists of lists of extents that STATEMENT itself makes conform."
  (let ((extents (lambda (expressions)
                   (filter-map (partial written-extents unit)
                               (append-map (partial conforming-leaves unit) expressions)))))
    (match statement
      (`(assign ,_ ,target ,value)
       (cons (extents (list target value))
             (filter-map (match-lambda (`(intrinsic ,(or 'dot_product 'sum 'maxval) . ,operands) (extents operands))
                                       (_ nil))
                         (collect-nodes '(intrinsic) value))))
      (`(where ,_ ,_ ,mask . ,blocks) (list (extents (cons mask (map third (collect-nodes '(assign) blocks))))))
      (`(allocation ,_ allocate ,options . ,objects)
       (map (lambda (object) (allocated-extents unit object (extents (map third options))))
            (filter designator? objects)))
      (_ nil))))

(defun allocated-extents (unit object models)
  "The lists of extents that allocating OBJECT makes equal. MODELS has those of a SOURCE or a MOLD."
  (let* ((bounds (cdr (last (designator-parts object))))
         (array (if (eq? (car object) 'component) (take object 3) `(var ,(second object)))))
    (cons (written-extents unit array)
          (if bounds
              (list (map (match-lambda (`(range ,from ,to ,_) (plus (minus to from) 1)) (to (bound-as-asked unit to)))
                         bounds))
              models))))

(defun declared-groups (unit entry)
  "The lists of extents that the declaration of the symbol ENTRY makes equal."
  (let ((shape (symbol-ref entry :shape)))
    (and shape (eq? (symbol-ref entry :class) 'variable)
         (list (written-extents unit `(var ,(second entry)))
               (map (match-lambda ((or `(bounds nil ,_) `(bounds ,_ ,(or 'nil `(text ,_)))) 'unknown)
                                  (`(bounds ,from ,to) (plus (minus (bound-as-asked unit to) from) 1)))
                    shape)))))

(defun folded-extent (unit extent)
  "EXTENT, as a number if it is constant."
  (or (and (pair? extent) (constant-value unit extent)) extent))

(defanalysis extent-classes (unit)
  "A table from extents to one that each is likely to equal, which is a number if there is just one such."
  (let* ((groups (append (append-map (partial conforming-groups unit) (unit-statements unit))
                         (map (partial declared-groups unit) (unit-symbols unit))))
         (edges (append-map (lambda (group)
                              (append-map (lambda (other)
                                            (and (= (length other) (length (first group))) (zip (first group) other)))
                                          (rest group)))
                            groups))
         (known (map (partial map (partial folded-extent unit)) (remove (partial member 'unknown) edges))))
    (list->table (append-map (lambda (class)
                               (let ((numbers (filter integer? class)))
                                 (map (lambda (extent)
                                        (list extent (if (= (length numbers) 1)
                                                         (first numbers)
                                                         (or (find pair? class) extent))))
                                      (remove integer? class))))
                             (graph-connected-components (make-graph (unique (flatten-once known)) (unique known)))))))

(defun likely-extent (unit extent)
  "The same for all extents that are likely to equal EXTENT."
  (let ((own (folded-extent unit extent)))
    (or (table-ref (extent-classes unit) own)
        (folded-extent unit (poly->expression (expression->poly own)
                                              (lambda (atom) (table-ref (extent-classes unit) atom atom)))))))

(defun likely-conform? (unit these those)
  "Whether the extents THESE are likely to equal THOSE."
  (or (equal? these those)
      (equal? (map (partial likely-extent unit) these) (map (partial likely-extent unit) those))))
