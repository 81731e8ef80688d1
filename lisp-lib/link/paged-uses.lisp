;;; The calls of the paging routines that take the place of the uses of a virtual array.

(defun array-node? (names node)
  "Whether NODE is the whole or a part of an array with one of NAMES."
  (matches? node `(,(or 'var 'element) ,(? (lambda (name) (member name names))) . ,_)))

(defun wide-integers (unit expressions)
  "The subscripts or bounds EXPRESSIONS of UNIT, as the paging routines take them."
  (map (match-lambda ((? integer? value) `(literal (integer 8) ,(str value "_8") ,value))
                     (wide :when (equal? (expression-type unit wide) '(integer 8)) wide)
                     (other `(intrinsic int ,other 8)))
       expressions))

(defun allocated-bounds (`(element ,_ . ,dimensions))
  "The lower and the upper bound of each dimension of this object of an ALLOCATE."
  (append-map (match-lambda (`(range ,lower ,upper ,_) (list lower upper)) (upper (list 1 upper))) dimensions))

(defun paging-call (prefix ending . arguments)
  "A call of the paging routine whose name has PREFIX and ENDING."
  (apply new-statement 'call (symbol-append prefix ending) arguments))

(defun paged-bound (unit prefix which dimension)
  "A call of the routine PREFIX_bound, which says what WHICH and DIMENSION mean."
  `(function ,(symbol-append prefix "_bound") ,@(wide-integers unit (list which dimension))))

(defun with-paged-inquiries (unit names prefix tree)
  "TREE with calls of the routines PREFIX for the inquiries about the whole array that has NAMES."
  (let ((whole? (lambda (node) (and (array-node? names node) (eq? (car node) 'var)))))
    (rewrite (match-lambda
              (`(intrinsic allocated ,(? whole?)) `(paren (/= ,(paged-bound unit prefix 0 0) 0)))
              (`(intrinsic ,(and inquiry (or 'lbound 'ubound 'size)) . ,arguments)
               :when (whole? (first (inquiry-arguments arguments)))
               (let* ((`((var ,name) ,dimension ,kind) (inquiry-arguments arguments))
                      (along (partial paged-bound unit prefix (lookup inquiry '((lbound 1) (ubound 2) (size 3)))))
                      (all (map along (range 1 (1+ (length (symbol-ref (find-symbol unit name) :shape)))))))
                 `(intrinsic int ,(cond (dimension (along dimension))
                                        ((eq? inquiry 'size) (fold (partial list '*) (first all) (rest all)))
                                        (else `(array nil ,@all)))
                             ,@(and kind (list kind)))))
              (other other))
             tree)))

(defun paged-statements (unit names prefix statement)
  "STATEMENT with calls of the routines PREFIX for the elements of the array that has NAMES."
  (let* ((own? (partial array-node? names))
         (holder `(var ,(symbol-append prefix "_element")))
         (paged (partial rewrite (lambda (node)
                                   (if (own? node)
                                       `(function ,(symbol-append prefix "_get") ,@(wide-integers unit (cddr node)))
                                       node)))))
    (match statement
      (`(assign ,id ,(? own? target) ,value)
       (list `(assign ,id ,holder ,(paged value))
             (apply paging-call prefix "_put" `(,@(paged (wide-integers unit (cddr target))) ,holder))))
      (`(allocation ,id ,verb ,_ . ,objects)
       :when (any own? objects)
       (append (and (rest objects) `((allocation ,id ,verb nil ,@(remove own? objects))))
               (list (if (eq? verb 'allocate)
                         (paging-call prefix "_open"
                                      `(array nil ,@(wide-integers unit (allocated-bounds (find own? objects)))))
                         (paging-call prefix "_close")))))
      (_ (list (paged statement))))))

(defun on-copy-in-memory (unit variable prefix copy statement)
  "Statements that do STATEMENT to the allocatable COPY, in place of the array VARIABLE that the routines PREFIX page."
  (let* ((names (names-for unit variable))
         (dimensions (range 1 (1+ (variable-rank variable))))
         (copying (lambda (back) (paging-call prefix "_copy" copy `(literal (logical 4) ,back nil))))
         (fetch (list (new-statement 'allocation 'allocate nil
                                     `(element ,(second copy)
                                               ,@(map (lambda (k) `(range ,(paged-bound unit prefix 1 k)
                                                                          ,(paged-bound unit prefix 2 k) nil))
                                                      dimensions)))
                      (copying ".false.")))
         (bounds (append-map (lambda (k) (list (bound-inquiry 'lbound copy k) (bound-inquiry 'ubound copy k)))
                             dimensions))
         (stores? (or (contains-node? '(call) statement)
                      (intersection names (map (compose designator-name third) (collect-nodes '(assign) statement))))))
    `(,@(if (variable-bytes variable) fetch (list (new-if `(/= ,(paged-bound unit prefix 0 0) 0) fetch)))
      ,(rewrite (lambda (node) (if (array-node? names node) (replace-nth 1 node (second copy)) node)) statement)
      ,@(and stores? (list (paging-call prefix "_open" `(array nil ,@bounds)) (copying ".true.")))
      ,(new-statement 'allocation 'deallocate nil copy))))

(defun with-copies-in-memory (unit rare variable prefix)
  "UNIT with `on-copy-in-memory` for each statement with one of the ids RARE that needs all of the array VARIABLE."
  (let ((names (names-for unit variable)))
    (edit-unit unit
               (lambda ()
                 (when-let* ((needy (filter (lambda (statement)
                                              (and (member (statement-id statement) rare)
                                                   (needs-elements? unit names statement)))
                                            (unit-statements unit)))
                             (copy (declare-variable! unit (str (variable-label variable) "_in_memory")
                                                      :type (variable-type variable) :attributes '(allocatable)
                                                      :shape (make-list (variable-rank variable) '(bounds nil nil)))))
                   (map (lambda (statement)
                          (list statement (on-copy-in-memory unit variable prefix `(var ,copy) statement)))
                        needy))))))

(defun paging-declarations (variable prefix body)
  "The declarations of the names that start with PREFIX in BODY, which pages VARIABLE."
  (let ((keyword (type-class (variable-type variable)))
        (type (element-type-text variable)))
    (filter-map (lambda (`(,ending ,keyword ,text))
                  (let ((name (symbol-append prefix ending)))
                    (and (occurs? name body) (new-statement 'declaration keyword (str text " :: " name)))))
                `(("_element" ,keyword ,type) ("_get" ,keyword ,(str type ", external"))
                  ("_bound" integer "integer(8), external")
                  ,@(map (lambda (ending) (list ending 'external "external")) '("_put" "_open" "_close" "_copy"))))))

(defun with-paging (unit rare variable prefix unallocated?)
  "UNIT, whose `rare-ids` are RARE, with its uses of the array VARIABLE, under any name, paged by the routines PREFIX.
The array may start each call UNALLOCATED?."
  (let ((names (names-for unit variable)))
    (if (or unallocated? (intersection names (mentioned-names (unit-body unit))))
        (let* ((copying (with-copies-in-memory unit rare variable prefix))
               (body (append (and unallocated? (list (paging-call prefix "_close")))
                             (rewrite-statements (partial paged-statements copying names prefix)
                                                 (with-paged-inquiries copying names prefix (unit-body copying))))))
          (unit-with copying :body body
                     :declarations (append (unit-ref unit :declarations) (paging-declarations variable prefix body))))
        unit)))
