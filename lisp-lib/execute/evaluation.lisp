;;; Running three-address code, and calls.

(define *lowered* nil "A table from each expression that has run to its three-address code.")
(define *executed-units* nil "A table from the index of each unit of the running program to the version to run.")

(define +any-length+ 1000000000 "The extent given to an assumed size; the storage itself sets the limit.")

(defun evaluate (expression)
  "The value of EXPRESSION in the running call."
  (loaded (operand-of expression)))

(defun operand-of (expression)
  "EXPRESSION in the running call: a view if it names storage, and otherwise its value."
  (let* ((`(,code ,result) (table-ensure! *lowered* expression (lambda () (three-address expression))))
         (temporaries (make-vector (1+ (length code))))
         (fetch (match-lambda (`(temp ,number) (vector-ref temporaries number)) (leaf (leaf-operand leaf)))))
    (dolist (`((temp ,number) ,operator . ,operands) code)
      (vector-set! temporaries number (operation-result operator (map fetch operands))))
    (fetch result)))

(defun leaf-operand (leaf)
  "The operand for an expression with no operator."
  (match leaf
    (`(var ,name) (slot-view (name-slot name)))
    (`(literal . ,fields) (apply literal-value fields))
    (`(implied-do ,(and index `(var ,_)) ,from ,to ,step . ,items)
     (let ((`(,from ,to ,step) (map evaluate (list from to step))) (counter (operand-of index)))
       (let* ((trips (max 0 (quotient (+ (- to from) step) step)))
              (elements (append-map (lambda (k)
                                      (charge-steps! 1)
                                      (store! counter (+ from (* k step)))
                                      (append-map (compose value-elements evaluate) items))
                                    (range trips))))
         (store! counter (+ from (* trips step)))
         (as-vector elements))))
    (_ leaf)))

(defun operation-result (operator operands)
  "The result of one instruction."
  (match operator
    (`(element ,name) (subscripted (name-view name) (map loaded operands)))
    (`(range) (cons 'range (map loaded operands)))
    (`(keyword ,name) `(keyword ,name ,@operands))
    (`(intrinsic ,name) (intrinsic-result name operands))
    (`(function ,name) (call-procedure (callee-of name) operands))
    (`(statement-function ,name) (statement-function-result (find-symbol (running-unit) name) (map loaded operands)))
    (`(array ,_) (as-vector (append-map (compose value-elements loaded) operands)))
    (`(,(or 'paren 'pos)) (loaded (first operands)))
    (`(neg) (elementwise (partial binary-value '* -1) (map loaded operands)))
    (`(not) (elementwise (partial binary-value 'eqv 'false) (map loaded operands)))
    (`(,head) (elementwise (partial binary-value head) (map loaded operands)))))

(defun statement-function-result (entry values)
  "The statement function ENTRY on VALUES."
  (for-each (lambda (formal value) (store! (name-view formal) value)) (symbol-ref entry :formals) values)
  (converted (symbol-ref entry :type) (evaluate (symbol-ref entry :value))))

(defun executed-unit (program index)
  "The version of the unit INDEX of PROGRAM that is being run."
  (table-ensure! *executed-units* index (lambda () (program-unit program index))))

(defun callee-of (name)
  "The unit that a call of NAME runs."
  (let ((unit (running-unit)))
    (match (list (table-ref (frame-slots (current-frame)) name) (procedure-definitions unit name))
      (`(,slot ,_) :when (and slot (member name (unit-ref unit :dummies))) (second (slot-view slot)))
      (`(,_ (,index)) :when (not (symbol-has? (find-symbol unit name) 'indirect))
       (executed-unit (unit-program unit) index))
      (_ (uncovered "calling ~a, which has no single definition" (display-name name))))))

(defun call-procedure (unit operands)
  "Run UNIT on OPERANDS in a new frame, and return its result, if it is a function."
  (cond ((unit-has? unit 'has-entries) (uncovered "ENTRY"))
        ((> (length *data-stack*) 1000) (error "the calls nest more than 1000 deep"))
        ((and (unit-has? unit 'elemental)
              (any (lambda (operand) (or (array-value? operand) (and (view? operand) (view-axes operand)))) operands))
         (call-elemental unit operands))
        (else (let ((place *running-place*))
                (parameterize ((*data-stack* (cons (new-frame unit) *data-stack*)))
                  (let ((copies (bind-dummies! unit (bind-arguments (unit-ref unit :dummies) operands))))
                    (declare-locals! (remove (lambda (entry) (table-has? (block-scopes unit) (second entry)))
                                             (unit-symbols unit)))
                    (run-to-end! (new-task 'entry))
                    (set! *running-place* place)
                    (dolist (`(,section ,copy) copies) (store! section (loaded copy)))
                    (when-let (result (unit-ref unit :result)) (loaded (name-view result)))))))))

(defun call-elemental (unit operands)
  "Run the elemental UNIT on each element of the array OPERANDS."
  (elementwise (lambda (. scalars) (call-procedure unit scalars))
               (map (lambda (operand)
                      (if (and (view? operand) (view-axes operand))
                          (make-array-value :extents (view-extents operand)
                                            :elements (map (lambda (offset) (view-with operand :base offset :axes nil))
                                                           (view-offsets operand)))
                          operand))
                    operands)))

(defun bind-dummies! (unit bindings)
  "Give each dummy of UNIT its operand from BINDINGS, the scalars first, since bounds may need them.
Return (SECTION COPY) for each section that is passed as a copy."
  (filter-map (lambda (name)
                (let* ((entry (find-symbol unit name))
                       (operand (lookup name bindings 'absent))
                       (bind! (lambda (view) (table-set! (frame-slots (current-frame)) name (new-slot view)) nil)))
                  (cond ((or (eq? operand 'absent) (matches? operand `(procedure ,_))) (bind! operand))
                        ((or (symbol-has? entry 'allocatable) (symbol-has? entry 'pointer))
                         (uncovered "allocatable and pointer dummies"))
                        (else (let* ((gapped? (and (view? operand)
                                                   (third (last (symbol-ref entry :shape))) (not (dense? operand))))
                                     (view (if (or gapped? (not (view? operand)) (symbol-has? entry 'value))
                                               (holding name (symbol-ref entry :type) (loaded operand))
                                               operand)))
                                (bind! (dummy-view entry view))
                                (and gapped? (not (symbol-has? entry 'intent-in)) (list operand view)))))))
              (sort-by (lambda (name) (length (symbol-ref (find-symbol unit name) :shape))) (unit-ref unit :dummies))))

(defun dummy-view (entry actual)
  "The dummy ENTRY laid over the view ACTUAL."
  (let ((shape (folded-shape (running-unit) entry t)) (type (symbol-ref entry :type)))
    (view-with actual :name (second entry) :type type
               :axes (if (third (last shape))
                         (dense-axes type (map (lambda (`(bounds ,lower ,upper))
                                                 (list (evaluate lower)
                                                       (if (equal? upper '(text "*")) +any-length+ (evaluate upper))))
                                               shape))
                         (map (lambda (`(bounds ,lower ,_) axis) (cons (evaluate (or lower 1)) (rest axis))) shape
                              (view-axes actual))))))
