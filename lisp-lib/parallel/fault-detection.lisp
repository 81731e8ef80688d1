;;; The predicates of `+compiler-faults+`.

(defun deferred-length-call (unit loop)
  "A statement of LOOP that calls a function whose result has a deferred length, itself or through others."
  (or (find (partial names-deferred-length-function? unit) (calling-statements loop))
      (call-that-reaches unit loop 'deferred-length uses-deferred-length?)))

(defun call-that-reaches (unit loop name faulty?)
  "A statement of LOOP that may come to a unit that is FAULTY?. The answers for units are kept under NAME."
  (let ((reaches? (lambda (index)
                    (first-reached (unit-program unit) index name
                                   (lambda (index) (callee-fact (unit-program unit) index (list name) faulty?))))))
    (find (lambda (statement)
            (or (calls-back? unit statement name reaches?)
                (any reaches? (called-units unit (statement-header statement)))))
          (calling-statements loop))))

(defun calling-statements (loop)
  "LOOP and the statements in it, if any may call. Each thread evaluates the bounds of a loop within a region."
  (and (may-call-within? loop) (all-statements (list loop))))

(defun deferred-length? (entry)
  "Whether the symbol ENTRY is a character variable or result that takes its length from its value."
  (and (eq? (type-class (symbol-ref entry :type)) 'character)
       (or (symbol-has? entry 'deferred-length)
           (and (intersection '(allocatable pointer) (symbol-ref entry :attributes)) (not (symbol-ref entry :value))))))

(defun names-deferred-length-function? (unit statement)
  "Whether STATEMENT itself calls a function whose interface gives its result a deferred length."
  (any (lambda (`(,name . ,_))
         (any (lambda (target) (deferred-length? (getf (cddr target) :result)))
              (symbol-ref (find-symbol unit name) :targets)))
       (append (calls-in statement) (statement-function-calls unit (statement-header statement)))))

(defun calls-back? (unit statement name reaches?)
  "Whether a call of STATEMENT that is chosen at run time may come to a unit that REACHES? the fault NAME."
  (let ((program (unit-program unit)))
    (and (may-call-within? (statement-header statement))
         (program-fact program (list 'callbacks-reach name) (lambda () (any reaches? (reached-indirectly program))))
         (or (calls-unseen? unit statement)
             (any (lambda (index)
                    (let ((callee (unit-as-read program index)))
                      (any (partial calls-unseen? callee) (unit-statements callee))))
                  (all-callees program (called-units unit (statement-header statement))))))))

(defun calls-unseen? (unit statement)
  "Whether STATEMENT itself calls a procedure that is chosen at run time, or is not among the sources."
  (any (lambda (`(,name . ,_))
         (or (symbol-has? (find-symbol unit name) 'indirect) (null? (procedure-definitions unit name))))
       (append (calls-in statement) (statement-function-calls unit (statement-header statement)))))

(defun uses-deferred-length? (unit)
  "Whether UNIT returns a string of deferred length, or calls a function that does."
  (and (or (when-let (name (unit-ref unit :result)) (deferred-length? (find-symbol unit name)))
           (any (partial names-deferred-length-function? unit) (unit-statements unit)))
       t))

(defun varying-block (unit loop)
  "A BLOCK in LOOP with an array whose bounds or length may differ between iterations."
  (find (lambda (construct)
          (any (lambda (`(var ,name)) (layout-varies? unit loop (find-symbol unit name))) (fourth construct)))
        (collect-nodes '(block) loop)))

(defun layout-varies? (unit loop entry)
  "Whether the symbol ENTRY of a BLOCK in LOOP is an array that its declaration may lay out in more than one way."
  (let ((sizes (list (symbol-ref entry :shape) (symbol-ref entry :value))))
    (and (symbol-ref entry :shape) (eq? (symbol-ref entry :class) 'variable)
         (or (deferred-length? entry) (calls-procedure? sizes) (not (invariant-in? unit loop sizes))
             (any (lambda (name) (and (find-variable unit name) (given-within? unit loop name)))
                  (mentioned-names sizes))))))

(defun collapsed-count-fits? (unit loops)
  "Whether the iterations of the perfectly nested LOOPS together fit the widest kind of their indices. With default
integers, it is enough that each iteration has a row of an array to itself."
  (let ((kind (apply max (map (lambda (loop) (or (second (symbol-type unit (loop-index loop))) 1)) loops)))
        (counts (map (partial trips-limit unit (first loops)) loops)))
    (or (>= kind 8)
        (and (every identity counts) (< (apply * 1.0 counts) (expt 2.0 (* 8 kind))))
        (and (= kind 4) (any (partial own-row? unit loops) (collect-nodes '(element component) (last loops)))))))

(defun trips-limit (unit outermost loop)
  "The most iterations that LOOP, whose bounds are known where OUTERMOST starts, can have; or nil."
  (when-let* ((extent (span-length (loop-span unit loop)))
              (facts (context-facts (statement-context unit outermost)))
              (most (second (poly-range extent (with-definitions facts extent)))))
    (1+ (quotient (max most 0) (max 1 (abs (span-step (loop-span unit loop))))))))

(defun own-row? (unit loops designator)
  "Whether DESIGNATOR has a subscript for each of LOOPS, and either a further one or an array of a small constant size."
  (when-let* ((parts (and (designator? designator) (designator-parts designator)))
              (variable (find-variable unit (car (first parts)))))
    (let ((walked (map (lambda (subscript) (intersection (map loop-index loops) (mentioned-names (list subscript))))
                       (append-map cdr parts))))
      (and (every (lambda (loop) (member (list (loop-index loop)) walked)) loops)
           (or (> (length walked) (length loops))
               (<= (or (variable-bytes variable) 1e18) (expt 2.0 32)))))))

(defun wide-index-loop (unit loop)
  "LOOP, if its index has more than 64 bits."
  (and (equal? (symbol-type unit (loop-index loop)) '(integer 16)) loop))

(defun repeats-call? (expression)
  "Whether EXPRESSION may call one function twice with equal arguments. Spellings that differ only in order, in
parentheses or in keywords count as equal."
  (let ((calls (map call-fingerprint (collect-nodes '(intrinsic function) expression))))
    (< (length (unique calls)) (length calls))))

(defun call-fingerprint (call)
  "What all spellings of CALL have in common: the function, the names in it and its numbers other than 0."
  (list (second call) (list->set (mentioned-names call)) (list->set (nonzero-magnitudes call))))

(defun nonzero-magnitudes (tree)
  "The absolute values of the integers in TREE, but for 0."
  (cond ((integer? tree) (and (not (zero? tree)) (list (abs tree))))
        ((pair? tree) (append-map nonzero-magnitudes tree))
        (else nil)))

(defun control-repeats-call? (loop)
  "Whether a bound or the step of LOOP `repeats-call?`."
  (any repeats-call? (loop-control loop)))

(defanalysis local-strings (unit)
  "The allocatable scalar strings in the frame of UNIT whose length is not constant."
  :scope statement
  (filter (lambda (variable)
            (and (eq? (type-class (variable-type variable)) 'character) (variable-has? variable 'allocatable)
                 (null? (variable-shape variable)) (not (integer? (variable-length variable)))
                 (not (global-variable? variable)) (not (intersection '(dummy saved) (variable-attributes variable)))))
          (declared-variables unit)))

(defun local-string-use (unit loop)
  "A statement of LOOP that uses, by its name, the characters of one of the `local-strings` from outside LOOP."
  (any (lambda (variable)
         (and (not (declared-within? unit loop variable))
              (mentions? loop (variable-name variable))
              (first (first (variable-uses unit loop variable)))))
       (local-strings unit)))

(defun computed-strings-assignment (unit loop)
  "An assignment in LOOP of an expression to a whole array of strings whose length is deferred."
  (find (lambda (statement)
          (when-let (entry (reallocated-string unit statement))
            (and (symbol-ref entry :shape) (not (designator? (fourth statement))))))
        (collect-nodes '(assign) loop)))

(defun reallocated-string (unit statement)
  "The symbol of the variable or component whose length STATEMENT sets by assignment, or nil."
  (match statement
    (`(assign ,_ ,(or `(var ,name) `(component ,_ ,name)) ,_)
     (let ((entry (find-symbol unit name))) (and (deferred-length? entry) entry)))
    (_ nil)))

(define +largest-descriptor+ 400 "The bytes that gfortran needs for an associate name, at most.")

(defun static-temporary-use (unit loop)
  "A statement of LOOP that `needs-static-temporary?`, or that may come to a unit with one."
  (and (new-static-anywhere? (unit-program unit))
       (or (find (partial needs-static-temporary? unit) (statements-inside loop))
           (call-that-reaches unit loop 'static-temporaries
                              (lambda (callee)
                                (and (any (partial needs-static-temporary? callee) (unit-statements callee)) t))))))

(defun new-static-anywhere? (program)
  "Whether the flags of some unit of PROGRAM make large locals static."
  (program-fact program 'new-static-anywhere
                (lambda () (any (lambda (index) (new-local-static? (program-lean-unit program index) nil))
                                (range (program-size program))))))

(defun needs-static-temporary? (unit statement)
  "Whether gfortran may add a variable for STATEMENT itself that the flags of UNIT make static."
  (let* ((header (statement-header statement))
         (calls (collect-nodes '(intrinsic function) header)))
    (and (new-local-static? unit nil)
         (or (member 'matmul (map second calls))
             (if (new-local-static? unit +largest-descriptor+)
                 (or (statement-is? statement 'associate 'select-type 'select-rank) (repeats-call? header)
                     (contains-node? '(array) header) (reallocated-string unit statement))
                 (repeats-call? (remove (partial scalar-expression? unit) calls)))))))

(defun checked-call (unit loop)
  "A statement of LOOP that may come to a unit which stops the run when a second thread enters it."
  (and (new-static-anywhere? (unit-program unit))
       (call-that-reaches unit loop 'recursion-check
                          (lambda (callee)
                            (and (unit-has? callee 'checks-recursion) (not (unit-has? callee 'recursive)))))))

(defun assigned-label-use (unit loop)
  "An ASSIGN or an assigned GO TO in LOOP."
  (first (collect-nodes '(assign-label assigned-goto) loop)))

(defun takes-alternate-returns? (unit loop)
  "Whether a CALL in LOOP has a label among its arguments."
  (has-alternate-returns? loop))

(defun has-alternate-returns? (tree)
  "Whether a CALL in TREE has a label among its arguments."
  (any (partial contains-node? '(jump)) (collect-nodes '(call bound-call) tree)))

(defun static-alternate-return-call (unit loop)
  "A statement of LOOP that may come to a unit that `shares-alternate-return?`."
  (call-that-reaches unit loop 'alternate-return shares-alternate-return?))

(defun shares-alternate-return? (unit)
  "Whether UNIT takes alternate returns through a hidden variable that is static, or may be its host's."
  (and (has-alternate-returns? (unit-body unit))
       (or (saves-everything? unit) (new-local-static? unit 4)
           (and (unit-ref unit :host) (has-alternate-returns? (unit-body (host-unit unit)))))
       t))

(defun buried-result-copy? (unit loop sharing)
  "Whether SHARING copies a result that has its function's name, and LOOP is two or more scopes below that function."
  (let* ((variable (sharing-variable sharing))
         (host (host-procedure unit variable))
         (owner (or host unit)))
    (when-let (result (and (unit-ref owner :result) (find-variable owner (unit-ref owner :result))))
      (and (equal? (variable-area variable) (variable-area result))
           (or (eq? (variable-name result) (unit-name owner)) (unit-has? owner 'has-entries))
           (>= (count scoping-construct? (statement-ancestors unit loop)) (if host 1 2))))))

(defun nameless-select-type (unit loop)
  "A SELECT TYPE in LOOP that gives its selector no new name."
  (find (lambda (construct) (not (matches? (fourth construct) `(keyword . ,_)))) (collect-nodes '(select-type) loop)))

(defun host-procedure (unit variable)
  "The procedure around UNIT that has a VARIABLE for each of its calls; nil if there is only one, or it is UNIT's."
  (when-let (index (and (variable-has? variable 'hosted) (not (variable-has? variable 'saved))
                        (first (program-definitions (unit-program unit) (second (variable-area variable))))))
    (program-unit (unit-program unit) index)))

(defun host-sized-copy? (unit loop sharing)
  "Whether SHARING copies a variable that the host of UNIT holds through a descriptor."
  (let ((variable (sharing-variable sharing)))
    (when-let (host (and (or (variable-shape variable) (variable-has? variable 'allocatable))
                         (host-procedure unit variable)))
      (or (assumed-shape? variable) (variable-has? variable 'allocatable)
          (eq? (third (variable-area variable)) (unit-ref host :result))))))

(defun host-length-copy? (unit loop sharing)
  "Whether SHARING copies a character variable of the host of UNIT whose length is not constant."
  (let ((variable (sharing-variable sharing)))
    (and (variable-has? variable 'hosted) (eq? (type-class (variable-type variable)) 'character)
         (not (constant-value unit (symbol-ref (find-symbol unit (variable-name variable)) :value))))))

(defun strided-copy? (unit loop sharing)
  "Whether SHARING copies an array whose elements may not be next to each other."
  (let ((variable (sharing-variable sharing)))
    (and (assumed-shape? variable) (not (intersection '(contiguous pointer) (variable-attributes variable))))))

(defun inverted-copy? (unit loop sharing)
  "Whether SHARING copies an allocatable array of the user's that may have been given a negative extent before LOOP."
  (let ((variable (sharing-variable sharing)))
    (and (variable-has? variable 'allocatable) (not (variable-has? variable 'new))
         (not (member (variable-name variable) (reshaped-names-within unit loop)))
         (let ((context (statement-context unit loop)))
           (not (every (lambda (bounds)
                         (when-let (extent (extent-value bounds))
                           (implies? (with-definitions (context-facts context) extent) `(>= ,extent))))
                       (array-bounds unit context variable)))))))

(defun common-on-stack (unit loop)
  "The size of the arrays in COMMON or an EQUIVALENCE that LOOP names, as text, if a stack of the default size cannot
spare that much."
  (let ((bytes (sum (filter-map (lambda (name)
                                  (when-let (variable (find-variable unit name))
                                    (and (or (eq? (car (variable-area variable)) 'common)
                                             (variable-has? variable 'equivalenced))
                                         (variable-bytes variable))))
                                (unique (mentioned-names loop))))))
    (and (> bytes (- *main-stack* *stack-budget*)) (megabytes bytes))))

(defun concatenation-text (unit loop)
  "The first concatenation in LOOP, as text, or nil."
  (when-let (node (first (collect-nodes '(//) loop))) (source-text unit node)))

(defun starts-at-one? (unit loop variable)
  "Whether every lower bound of VARIABLE is known to be 1 at LOOP."
  (or (every (lambda (`(bounds ,lower ,_)) (eq? (or lower (and (assumed-shape? variable) 1)) 1))
             (variable-shape variable))
      (every (lambda (`(,lower ,_)) (eq? lower 1)) (array-bounds unit (statement-context unit loop) variable))))

(defun rebased-reduction? (unit loop sharing)
  "Whether the reduction SHARING is of an array that may not start at 1."
  (not (starts-at-one? unit loop (sharing-variable sharing))))

(defun rebased-dummy-copy? (unit loop sharing)
  "Whether SHARING copies an assumed-shape array that may not start at 1."
  (let ((variable (sharing-variable sharing)))
    (and (assumed-shape? variable) (not (variable-has? variable 'pointer)) (not (starts-at-one? unit loop variable)))))

(defun infinite-extreme? (unit loop sharing)
  "Whether the reduction SHARING is a maximum or minimum of reals that may start as an infinity."
  (and (real-extreme? sharing) (not (starts-finite? unit loop (sharing-variable sharing)))))

(defun wide-extreme? (unit loop sharing)
  "Whether the reduction SHARING is a maximum or minimum of integers that may have more than 64 bits."
  (and (member (sharing-operator sharing) '(max min))
       (matches? (variable-type (sharing-variable sharing)) `(integer ,(or 16 'nil)))))

(defun odd-logical-reduction? (unit loop sharing)
  "Whether the reduction SHARING is logical, but not of a plain scalar of the default kind."
  (let ((variable (sharing-variable sharing)))
    (and (eq? (type-class (variable-type variable)) 'logical)
         (or (variable-shape variable) (variable-has? variable 'allocatable)
             (not (equal? (variable-type variable) '(logical 4)))))))

(defun counts-with-construct-name? (unit loop)
  "Whether LOOP holds a loop whose index exists only within LOOP."
  (or (contains-node? '(do-concurrent) loop)
      (and (contains-node? '(block) loop)
           (any (lambda (inner) (declared-within? unit loop (find-variable unit (loop-index inner))))
                (filter do-loop? (statements-inside loop))))))

(defun may-be-empty? (unit loop)
  "Whether LOOP is not known to have an iteration."
  (not (and (literal-step loop) (proves? unit loop (runs-condition loop)))))
