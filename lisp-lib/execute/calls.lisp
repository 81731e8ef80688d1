;;; Calls, and the passing of arguments.

(defrecord callable "A procedure as a value: its UNIT, and the DISPLAY of the hosts that it sees." (unit display))

(define *executed-units* nil "A table from the key of each unit that was given, or has been called, to that version.")
(define *copies* nil "(SECTION COPY) for each argument of the call being made that is to be copied back.")

(define +any-length+ 1000000000 "The extent given to an assumed size; the storage itself sets the limit.")

(defun executed-unit (program index)
  "The version of the unit INDEX of PROGRAM that is being run."
  (table-ensure! *executed-units* (getf (program-outline program index) :key) (lambda () (program-unit program index))))

(defun target-callable (`(target ,key . ,_))
  "The callable that this target stands for in the running call."
  (let ((unit (or (table-ref *executed-units* key)
                  (match (program-definitions (unit-program (running-unit)) key)
                    (`(,index) (executed-unit (unit-program (running-unit)) index))
                    (_ (uncovered "calling ~a, which has no single definition" key))))))
    (make-callable :unit unit :display (drop-while (lambda (scope) (not (eq? (first scope) (unit-ref unit :host))))
                                                   (frame-display (current-frame))))))

(defun call-procedure (callable operands)
  "Run CALLABLE on OPERANDS in a new frame, and return its result, if it is a function."
  (let* ((unit (callable-unit callable)) (actuals (bind-arguments (unit-ref unit :dummies) operands)))
    (cond ((unit-has? unit 'has-entries) (uncovered "ENTRY"))
          ((> (length *data-stack*) 1000) (error "the calls nest more than 1000 deep"))
          ((and (unit-has? unit 'elemental) (any (compose positive? operand-rank second) actuals))
           (call-elemental callable actuals))
          (else (run-call callable actuals)))))

(defun run-call (callable actuals)
  "Run CALLABLE with the (DUMMY OPERAND) in ACTUALS."
  (let ((unit (callable-unit callable)) (place *running-place*))
    (parameterize ((*data-stack* (cons (new-frame unit (callable-display callable) actuals) *data-stack*))
                   (*copies* nil) (*masked* nil))
      (for-each name-operand (names-made-first unit))
      (run-to-end! (new-task 'entry))
      (set! *running-place* place)
      (dolist (`(,section ,copy) *copies*) (store! section (loaded copy)))
      (when-let* ((name (unit-ref unit :result)) (result (name-operand name)))
        (if (and (holder? result) (holder-pointer? result)) result (computed result))))))

(defun operand-rank (operand)
  "The number of dimensions of OPERAND."
  (cond ((holder? operand) (holder-rank operand))
        ((view? operand) (length (view-axes operand)))
        (else (length (value-extents operand)))))

(defun call-elemental (callable actuals)
  "Run the elemental CALLABLE on each element of the arrays among its ACTUALS."
  (let ((unit (callable-unit callable)))
    (elementwise (lambda (. scalars) (run-call callable (zip (map first actuals) scalars)))
                 (map (lambda (`(,_ ,operand))
                        (let ((view (if (holder? operand) (or (held operand) 'absent) operand)))
                          (if (and (view? view) (view-axes view))
                              (make-array-value :extents (view-extents view) :elements (element-views view))
                              view)))
                      actuals)
                 (match (symbol-type unit (unit-ref unit :result))
                   (`(derived ,key . ,_) `(derived ,key))
                   ((or 'nil `(character ,_)) '(string 0))
                   (type type)))))

(defun dummy-operand (entry actual)
  "What the dummy ENTRY stands for when it is given the operand ACTUAL."
  (let ((name (second entry)))
    (cond ((or (eq? actual 'absent) (and (callable? actual) (not (symbol-has? entry 'pointer)))) actual)
          ((deferred-symbol? entry) (dummy-holder entry actual))
          ((and (symbol-has? entry 'optional)
                (or (eq? actual 'disassociated) (and (holder? actual) (not (held actual)))))
           'absent)
          ((eq? (symbol-ref entry :class) 'procedure) (target-of actual))
          (else (let ((view (dummy-view entry (dummy-storage name entry (target-of actual)))))
                  (when (and (symbol-has? entry 'intent-out) (not (member +any-length+ (view-extents view))))
                    (undefine! view))
                  view)))))

(defun dummy-holder (entry actual)
  "The allocatable or pointer dummy ENTRY for the operand ACTUAL."
  (if (and (holder? actual) (eq? (holder-pointer? actual) (symbol-has? entry 'pointer)))
      (let ((holder (holder-with actual :name (second entry))))
        (when (symbol-has? entry 'intent-out) (undefine! holder))
        holder)
      (let ((holder (new-variable (second entry) entry)))
        (point! holder actual)
        holder)))

(defun dummy-storage (name entry actual)
  "The storage that the dummy ENTRY, called NAME, gets for ACTUAL. That is a copy if it needs no gaps and ACTUAL has
some."
  (let ((gapped? (and (view? actual) (not (dense? actual))
                      (or (third (last (symbol-ref entry :shape))) (symbol-has? entry 'contiguous)))))
    (if (and (view? actual) (not gapped?) (not (symbol-has? entry 'value)))
        actual
        (let ((copy (holding name (and (type-bytes (symbol-ref entry :type)) (symbol-ref entry :type))
                             (loaded actual))))
          (when (and gapped? (not (symbol-has? entry 'intent-in))) (push! (list actual copy) *copies*))
          copy))))

(defun dummy-view (entry actual)
  "The dummy ENTRY laid over the view ACTUAL."
  (let* ((shape (folded-shape (running-unit) entry t))
         (view (match (declared-type entry)
                 (`(string nil) actual)
                 ((and type `(derived ,_)) (seen-as actual type (polymorphic-symbol? entry)))
                 (type (view-with actual :type type)))))
    (view-with view :name (second entry)
               :axes (if (third (last shape))
                         (dense-axes (view-type view) (explicit-ranges entry shape))
                         (map (lambda (`(bounds ,lower ,_) axis) (cons (evaluate-integer (or lower 1)) (rest axis)))
                              shape
                              (view-axes actual))))))

(defun explicit-ranges (entry shape)
  "The (LOWER UPPER) of each dimension in the SHAPE of the dummy ENTRY. A last bound of 1 means any length, unless
the array is used as a whole."
  (map (lambda (`(bounds ,lower ,upper) `(bounds ,_ ,written))
         (let ((lower (evaluate-integer lower)))
           (list lower (cond ((not (equal? upper '(text "*"))) (evaluate-integer upper))
                             ((or (equal? written upper) (not (used-whole? (running-unit) (second entry))))
                              (+ lower +any-length+ -1))
                             (else 1)))))
       shape (symbol-ref entry :shape)))

(defanalysis used-whole? (unit name)
  "Whether UNIT uses the array NAME, other than as an argument, in a way that depends on its declared extent."
  (let ((tree (rewrite (match-lambda (`(,(and head (or 'call 'function)) . ,parts)
                                      (cons head (without `(var ,name) parts)))
                                     (other other))
                       (unit-body unit))))
    (or (occurs? `(var ,name) tree)
        (any (lambda (node) (and (eq? (second node) name) (matches? (last node) `(range ,_ nil ,_))))
             (collect-nodes '(element) tree)))))
