;;; The statements that store: assignments, pointer assignments, allocation, WHERE and FORALL.

(defun assign! (target value)
  "Assign VALUE to the operand TARGET. An allocatable takes the shape of its value and, where it can, the type."
  (if (and (holder? target) (not (holder-pointer? target)))
      (let* ((old (held target)) (type (allocated-type target (value-type value))))
        (if (and old (equal? type (view-type old))
                 (or (not (array-value? value)) (equal? (view-extents old) (value-extents value))))
            (store! old value)
            (let ((new (new-view (holder-name target) type
                                 (if (or (array-value? value) (zero? (holder-rank target)))
                                     (value-ranges value)
                                     (view-ranges (target-of target))))))
              (store! new value)
              (hold! target new))))
      (store! (target-of target) value)))

(defun allocated-type (holder offered)
  "The type that HOLDER is allocated with when a value or a type-spec has the type OFFERED, which may be nil."
  (if (or (holder-polymorphic? holder) (equal? (holder-type holder) '(string nil)))
      (or offered (holder-type holder))
      (holder-type holder)))

(defun run-assignment (target value)
  "Run the intrinsic assignment of VALUE to the operand TARGET."
  (check-plain-assignment (operand-type target))
  (assign! target value))

(defun run-defined-assignment (name target source)
  "Run the assignment NAME, which may call a procedure, of the operand SOURCE to the operand TARGET."
  (if-let (`(,procedure ,left ,right) (operator-call name (list target source)))
      (make-call (list procedure left (if (or (view? right) (holder? right)) (computed right) right)))
      (run-assignment target (loaded source))))

(defun pointee (operand)
  "What a pointer that is aimed at OPERAND points to, or nil."
  (cond ((holder? operand) (held operand)) ((eq? operand 'disassociated) nil) (else operand)))

(defun point! (holder operand)
  "Aim the pointer HOLDER at OPERAND."
  (hold! holder (pointee operand)))

(defun initialize! (target operand)
  "Give the operand TARGET a first value from OPERAND, as an initializer or a structure constructor does."
  (cond ((not (holder? target)) (store! target (loaded operand)))
        ((or (holder-pointer? target) (null? (pointee operand))) (point! target operand))
        (else (assign! target (loaded operand)))))

(defun object-and-bounds (object)
  "(HOLDER BOUNDS) for the OBJECT of an ALLOCATE or of a pointer assignment, whose last subscripts are its bounds."
  (match object
    (`(element ,name . ,bounds) (list (name-operand name) (map evaluate bounds)))
    (`(component ,base ,name . ,bounds) (list (operand-of `(component ,base ,name)) (map evaluate bounds)))
    (_ (list (operand-of object) nil))))

(defun bounds-ranges (bounds)
  "The (LOWER UPPER) for each of the evaluated BOUNDS."
  (map (match-lambda (`(range ,lower ,upper ,_) (list lower upper)) (upper (list 1 (as-number upper)))) bounds))

(defun run-pointer-assignment (pointer target)
  "Aim the designator POINTER, which may give bounds, at the expression TARGET."
  (let* ((view (pointee (operand-of target))) (`(,holder ,bounds) (object-and-bounds pointer))
         (ranges (bounds-ranges bounds)))
    (hold! holder (cond ((not (and view ranges)) view)
                        ((second (first ranges)) (remapped view ranges))
                        (else (view-with view :axes (map (lambda (`(,lower ,_) axis) (cons lower (rest axis)))
                                                         ranges (view-axes view))))))))

(defun remapped (view ranges)
  "The elements of VIEW, which has one dimension or no gaps, as an array with RANGES."
  (let ((axes (dense-axes '(integer 1) ranges))
        (stride (if (rest (view-axes view)) (cell-bytes (view-type view)) (third (first (view-axes view))))))
    (when (> (product (map second axes)) (product (view-extents view)))
      (error "the pointer is larger than its target ~a" (view-name view)))
    (view-with view :axes (map (lambda (`(,lower ,extent ,step)) (list lower extent (* step stride))) axes))))

(defun run-allocation (verb specifiers objects)
  "Run an ALLOCATE, a DEALLOCATE or a NULLIFY, as VERB says."
  (let* ((options (map rest specifiers))
         (status (lookup 'stat options))
         (model (when-let (source (or (lookup 'source options) (lookup 'mold options)))
                  (as-view 'source (operand-of source))))
         (type (if model (view-type model) (and (assoc 'type options) (spelled-run-type (lookup 'type options))))))
    (dolist (`(,holder ,bounds) (map object-and-bounds objects))
      (when-let (problem (allocation-problem verb holder))
        (if status (uncovered "a failure with STAT=") (error "~a is ~a" (holder-name holder) problem)))
      (hold! holder (and (eq? verb 'allocate)
                         (new-view (holder-name holder) (allocated-type holder type)
                                   (if bounds (bounds-ranges bounds) (and model (view-ranges model))))))
      (when (assoc 'source options) (store! (held holder) (loaded model))))
    (when status (store! (target-of (operand-of status)) 0))))

(defun allocation-problem (verb holder)
  "Why HOLDER cannot be given to the statement VERB, or nil."
  (case verb
    ((allocate) (and (not (holder-pointer? holder)) (held holder) "already allocated"))
    ((deallocate) (and (not (held holder)) "not allocated"))
    (else nil)))

(defun run-intrinsic-subroutine (name operands)
  "Call the intrinsic subroutine NAME on OPERANDS."
  (unless (eq? name 'move_alloc) (uncovered "~a" (string-upcase (str name))))
  (let* ((given (bind-arguments '(from to) operands)) (moved (held (lookup 'from given))))
    (hold! (lookup 'from given) nil)
    (hold! (lookup 'to given) moved)))

(defun index-bindings (controls mask)
  "For each iteration of a FORALL or a DO CONCURRENT with CONTROLS that MASK allows, the (NAME VIEW) of its indices."
  (let ((ranges (map (lambda (`(control ,_ ,from ,to ,step . ,_)) (map evaluate-integer (list from to step)))
                     controls)))
    (filter-map (lambda (counts)
                  (let ((bindings (map (lambda (`(control (var ,name) . ,_) `(,from ,_ ,step) k)
                                         (list name (bind-index! name (+ from (* k step)))))
                                       controls ranges counts)))
                    (and (or (null? mask) (true-value? (evaluate mask))) bindings)))
                (index-lists (map (partial apply iteration-count) ranges)))))

(defun run-masked (statement cases)
  "Run STATEMENT, a WHERE, a FORALL or an assignment in one, for CASES. Each is (MASK BINDING...): the elements that
count, and the indices. All that an assignment stores is computed first."
  (let ((in-each (lambda (f) (map (lambda (`(,mask . ,bindings))
                                    (for-each (partial apply bind-name!) bindings)
                                    (parameterize ((*masked* (array-value? mask))) (f mask bindings)))
                                  cases))))
    (match statement
      (`(where ,_ ,_ ,test ,then ,otherwise)
       (let ((outcomes (in-each (lambda (_ _) (evaluate test)))))
         (dolist (`(,body ,wanted) `((,then t) (,otherwise nil)))
           (let ((inner (map (lambda (`(,mask . ,bindings) outcome) (cons (narrowed-mask mask outcome wanted) bindings))
                             cases outcomes)))
             (dolist (each body) (run-masked each inner))))))
      (`(forall ,_ ,_ ,controls ,test ,body)
       (let ((inner (flatten-once (in-each (lambda (mask bindings)
                                             (map (lambda (own) `(,mask ,@bindings ,@own))
                                                  (index-bindings controls test)))))))
         (dolist (each body) (run-masked each inner))))
      (`(assign ,_ ,target ,value)
       (for-each (partial apply store-masked!)
                 (in-each (lambda (mask _) (list mask (target-of (operand-of target)) (evaluate value))))))
      ((? remark?) nil)
      (`(,kind . ,_) (uncovered "the statement ~a in WHERE or FORALL" kind)))))

(defun narrowed-mask (mask outcome wanted)
  "MASK, but false where the truth of OUTCOME is not as WANTED."
  (elementwise (lambda (outer own) (as-truth (and (true-value? outer) (eq? (true-value? own) wanted))))
               (list mask outcome)))

(defun store-masked! (mask view value)
  "Assign VALUE to VIEW where MASK is true."
  (for-each (lambda (offset flag element) (when (true-value? flag) (write-cell! view offset element)))
            (view-offsets view) (conforming (view-extents view) mask) (conforming (view-extents view) value)))
