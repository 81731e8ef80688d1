;;; Writing out a call that works on one column, or on one small vector, so that many can run together. A dummy array
;;; becomes the part of the caller's array that it is bound to.

(defrecord window "A dummy is the part of the caller's ARRAY that has these SUBSCRIPTS, among them a (range FROM TO nil)
for each of its own dimensions, which start at the numbers LOWERS." (array subscripts lowers))

(defun column-callee (unit name)
  "The one procedure that a call of NAME in UNIT runs, with its own calls written out where they can be; or nil."
  (when-let (index (and (known-procedure? unit name) (only-definition unit `(call 0 ,name))))
    (let ((callee (without-callers (program-unit (unit-program unit) index))))
      (and (<= (length (unit-statements callee)) +largest-pure-body+)
           (not (unit-has? callee 'elemental)) (not (flow-obstacle callee))
           (edit-unit callee (lambda () (call-edits callee (unit-statements callee))))))))

(defun only-plain-callees? (unit loop)
  "Whether LOOP calls procedures, and each is short and of statements that may be written out. That is quick to tell."
  (when-let (callees (and (may-call-within? loop) (called-units unit loop)))
    (every (lambda (index) (callee-fact (unit-program unit) index '(short-and-plain) short-and-plain?)) callees)))

(defun short-and-plain? (callee)
  "Whether CALLEE has few statements, with no jump but out of a loop and no RETURN before its end."
  (and (<= (length (unit-statements callee)) +largest-pure-body+)
       (every (lambda (statement) (or (statement-is? statement 'assign 'do 'while 'if 'continue 'call 'exit 'cycle)
                                      (eq? statement (last (unit-body callee)))))
              (unit-statements callee))))

(defanalysis column-call (unit statement)
  "The pure-call for STATEMENT, whose procedure need not be PURE, if that can be written out; else nil."
  (when-let* ((`(,name . ,arguments) (and (statement-is? statement 'call 'assign) (only-call statement)))
              (callee (column-callee unit name))
              (body (plain-pure-body callee))
              (site (make-pure-call :statement statement :call (cons name arguments) :callee callee :body body
                                    :bindings (call-bindings unit name (unit-ref callee :index) arguments))))
    (and (fits-in? unit site) (every (partial column-meaning unit site) (column-names site)) site)))

(defun column-names (site)
  "The names of the callee that writing out SITE needs."
  (let* ((callee (pure-call-callee site))
         (result (unit-ref callee :result))
         (names (unique (append (mentioned-names (pure-call-body site)) (and result (list result))))))
    (unique (append names (append-map (lambda (name) (mentioned-names (own-shape callee name))) names)))))

(defun own-shape (callee name)
  "The bounds of the array NAME, with numbers for constants, if CALLEE works those out on entry; else nil."
  (let ((variable (find-variable callee name)))
    (and (not (and variable (global-variable? variable)))
         (map (lambda (`(bounds ,low ,high))
                `(bounds ,(if low (or (constant-value callee low) low) 1) ,(or (constant-value callee high) high)))
              (symbol-ref (find-symbol callee name) :shape)))))

(defun fits-in? (unit site)
  "Whether the statements of the callee of SITE, whatever its names become, can stand in the place of the call."
  (let* ((statement (pure-call-statement site)) (callee (pure-call-callee site))
         (shapes (map (partial own-shape callee) (column-names site)))
         (trees (list (pure-call-body site) shapes))
         (intrinsics (map second (collect-nodes '(intrinsic) trees))))
    (and (not (text-obstacle unit statement)) (not (unit-has? unit 'promoted-kinds))
         (not (any (lambda (around) (or (scoping-construct? around) (statement-is? around 'where 'forall)))
                   (statement-ancestors unit statement)))
         (not (calls-procedure? trees)) (not (contains-node? '(component statement-function) trees))
         (not (unknown-kinds? trees)) (not (any module-intrinsic? intrinsics))
         (every (lambda (name) (or (eq? name 'size) (not (eq? (intrinsic-family name) 'inquiry))
                                   (member name '(huge tiny epsilon kind))))
                intrinsics)
         (every (partial intrinsic-available? unit) (list* 'lbound 'ubound 'size 'max intrinsics))
         (not (any (lambda (name) (symbol-has? (find-symbol unit name) 'optional)) (mentioned-names statement)))
         (every (lambda (inner) (invariant-in? callee inner shapes)) (pure-call-body site))
         (or (statement-is? statement 'call) (not (any (lambda (reference)
                                                         (and (write-reference? reference) (reference-call reference)))
                                                       (statement-references unit statement)))))))

(defun column-meaning (unit site name)
  "What NAME of the callee becomes at SITE: (same EXPRESSION), (new [VALUE]), a table, a window, or nil."
  (let* ((callee (pure-call-callee site))
         (statement (pure-call-statement site))
         (variable (find-variable callee name))
         (actual (lookup name (pure-call-bindings site))))
    (cond ((not variable)
           (or (pure-meaning unit site name) (constant-table unit callee (pure-call-bindings site) name)))
          ((or (not (type-bytes (variable-type variable)))
               (intersection '(optional value pointer allocatable volatile equivalenced threadprivate assumed-rank
                               coarray maybe-shared)
                             (variable-attributes variable)))
           nil)
          ((global-variable? variable)
           (and (not (variable-has? variable 'protected)) (pure-meaning unit site name)))
          ((variable-has? variable 'initialized) (table-meaning unit callee name))
          ((not (member name (unit-ref callee :dummies)))
           (and (not (variable-has? variable 'saved)) (not (variable-has? variable 'dummy))
                (<= (or (variable-bytes variable) 0) +largest-expanded-bytes+)
                ;; The value of a function starts at 1, whatever its result is declared with.
                (or (not (eq? name (unit-ref callee :result)))
                    (every (lambda (bounds) (eq? (second bounds) 1)) (own-shape callee name)))
                '(new)))
          ((not (and actual (equal? (expression-type unit actual) (variable-type variable)))) nil)
          ((and (any write-use? (variable-uses callee nil variable)) (not (changeable? unit statement actual))) nil)
          ((variable-shape variable) (dummy-array-meaning unit site variable actual))
          ((and (matches? actual `(element . ,_)) (scalar-expression? unit actual)
                (invariant-in? unit statement (cddr actual))
                (not (member name (map loop-index (unit-loops callee)))))
           `(same ,actual))
          ((stands-for-dummy? unit site variable actual)
           `(same ,(if (matches? actual (or (? integer?) `(var ,_))) actual `(paren ,actual))))
          (else (argument-meaning unit statement callee variable actual)))))

(defun stands-for-dummy? (unit site dummy actual)
  "Whether the integer expression ACTUAL can be written wherever the callee of SITE names DUMMY. A constant cannot where
a compiler would work out a quotient or a function of it, in a branch that it may never reach."
  (let ((statement (pure-call-statement site)))
    (and (not (any write-use? (variable-uses (pure-call-callee site) nil dummy)))
         (testable-trips? unit actual) (invariant-in? unit statement actual)
         (not (risky-argument? unit actual (pure-call-callee site) (variable-name dummy) (pure-call-body site))))))

(defun changeable? (unit statement actual)
  "Whether the text at STATEMENT may store into ACTUAL."
  (when-let (own (and (matches? actual `(,(or 'var 'element) . ,_)) (find-variable unit (second actual))))
    (not (or (intersection '(intent-in protected) (variable-attributes own))
             (member (second actual) (map loop-index (counted-loops-around unit statement)))))))

(defun dummy-array-meaning (unit site dummy actual)
  "As `column-meaning`, for the array DUMMY that is bound to ACTUAL."
  (let* ((shape (own-shape (pure-call-callee site) (variable-name dummy)))
         (extents (map (partial constant-extent (pure-call-callee site)) (variable-shape dummy)))
         (given (expression-extents unit actual))
         (own (and (matches? actual `(,(or 'var 'element) . ,_)) (find-variable unit (second actual)))))
    (cond ((not (every (compose integer? second) shape)) nil)
          ((not own) (and (every identity extents) (equal? given extents) `(new ,actual)))
          ((not (invariant-in? unit (pure-call-statement site) (cddr actual))) nil)
          (else (when-let (subscripts (bound-subscripts unit site dummy own actual))
                  (and (or (assumed-shape? dummy) (null? (rest shape)) (scalar-expression? unit actual)
                           (and (every identity (butlast extents)) (equal? (butlast extents) (butlast given)))
                           (and (null? (cddr actual))
                                (same-bounds? unit (pure-call-statement site) (pure-call-callee site) dummy own)))
                       (sizes-keep-kind? unit site shape subscripts)
                       (make-window :array (second actual) :subscripts subscripts :lowers (map second shape))))))))

(defun sizes-keep-kind? (unit site shape subscripts)
  "Whether a SIZE in the callee of SITE stays a default integer, if it is worked out from the SHAPE of a dummy and the
SUBSCRIPTS of its window."
  (let ((default? (lambda (owner end) (or (null? end) (matches? end `(text ,_))
                                          (equal? (expression-type owner end) +default-integer+)))))
    (or (not (member 'size (called-intrinsics (list (pure-call-body site) (unit-symbols (pure-call-callee site))))))
        (and (every (partial default? (pure-call-callee site)) (append-map rest shape))
             (every (partial default? unit) (append-map rest (collect-nodes '(range) subscripts)))))))

(defun bound-subscripts (unit site dummy own actual)
  "The subscripts of the window for DUMMY, which is bound to the part ACTUAL of the array OWN; or nil. An element starts
a block that must be known to hold all of DUMMY."
  (let* ((ranges (settled-ranges unit (pure-call-statement site) own))
         (subscripts (map (lambda (subscript `(,low ,high))
                            (match subscript
                              (`(range ,from ,to nil) `(range ,(or from low) ,(or to high) nil))
                              (_ (and (scalar-expression? unit subscript) subscript))))
                          (or (cddr actual) (map (constantly '(range nil nil nil)) ranges)) ranges))
         (rank (count (lambda (subscript) (matches? subscript `(range . ,_))) subscripts)))
    (cond ((or (null? subscripts) (member nil subscripts) (variable-has? own 'pointer)) nil)
          ((= rank (variable-rank dummy)) subscripts)
          ((and (zero? rank) (<= (variable-rank dummy) (length subscripts)) (not (assumed-size? dummy)))
           (block-subscripts unit site dummy subscripts ranges))
          (else nil))))

(defun settled-ranges (unit statement variable)
  "The `declared-ranges` of VARIABLE, with numbers for the bounds that are known at STATEMENT."
  (if-let (context (statement-context unit statement))
      (map (partial map (lambda (known declared) (if (integer? known) known declared)))
           (array-bounds unit context variable) (declared-ranges variable))
      (declared-ranges variable)))

(defun block-subscripts (unit site dummy subscripts ranges)
  "The subscripts of the window for DUMMY, which starts at the element with SUBSCRIPTS of an array with RANGES; or nil.
All but its last dimension must be whole ones of that array."
  (let* ((shape (own-shape (pure-call-callee site) (variable-name dummy)))
         (k (1- (length shape)))
         (ends? (partial dummy-ends? unit site)))
    (and (every (lambda (bounds start `(,low ,high))
                  (and (proves? unit (pure-call-statement site) `(== ,start ,low)) (ends? '== bounds start high)))
                (take shape k) (take subscripts k) (take ranges k))
         (or (= (length shape) (length subscripts)) (ends? '<= (last shape) (nth k subscripts) (second (nth k ranges))))
         (append (map (lambda (start) `(range ,start nil nil)) (take subscripts (1+ k))) (drop subscripts (1+ k))))))

(defun dummy-ends? (unit site relation `(bounds ,low ,high) start end)
  "Whether a dimension of a dummy of SITE with these bounds, laid out from START on, ends in that RELATION to END."
  (let ((given (map (lambda (name) (list `(var ,name) (lookup name (pure-call-bindings site))))
                    (mentioned-names high))))
    (and (every (lambda (`(,_ ,actual)) (and actual (testable-trips? unit actual))) given) (affine-in? nil high)
         (proves? unit (pure-call-statement site)
                  `(,relation ,(plus start (minus (substitute given high) low)) ,end)))))

(defun window-part (window shape subscripts)
  "The part of the caller's array that SUBSCRIPTS name through WINDOW; with none, all of it. SHAPE has the bounds of the
dummy in the caller's terms."
  (let ((given (or subscripts (map (constantly '(range nil nil nil)) shape))))
    `(element ,(window-array window)
              ,@(map (match-lambda
                      (`(range ,start ,end ,_)
                       (let* ((`(bounds ,low ,high) (pop! shape))
                              (moved (lambda (e) (if (eq? start low) e (plus e (minus start low))))))
                         (match (pop! given)
                           (`(range ,from ,to ,step)
                            `(range ,(moved (or from low)) ,(if (or to high) (moved (or to high)) end) ,step))
                           (subscript (moved subscript)))))
                      (fixed fixed))
                     (window-subscripts window)))))

(defun range-size (`(range ,from ,to ,_))
  "How many values this range has."
  (match (list from to)
    (`(,(or 1 `(intrinsic lbound . ,_)) (intrinsic ubound ,array ,dimension))
     :when (or (eq? from 1) (equal? (cddr from) (cddr to)))
     (if (eq? from 1) to `(intrinsic size ,array ,dimension)))
    (_ (maximum-of 0 (plus (minus to from) 1)))))

(defun through-windows (unit callee meanings tree)
  "TREE, which is CALLEE's, in the names of UNIT. MEANINGS has (NAME MEANING) for its names."
  (let ((translate (partial through-windows unit callee meanings)))
    (match tree
      (`(intrinsic size (var ,(? (lambda (name) (window? (lookup name meanings))) name)) . ,options)
       :when (or (matches? options `(,(? integer?))) (and (null? options) (null? (rest (own-shape callee name)))))
       (range-size (nth (1- (or (first options) 1))
                        (filter (lambda (part) (matches? part `(range . ,_))) (cddr (translate `(var ,name)))))))
      (`(,(or 'var 'element) ,name . ,subscripts)
       (match (lookup name meanings)
         (`(same ,expression) (if subscripts `(element ,(second expression) ,@(map translate subscripts)) expression))
         (window (window-part window (translate (own-shape callee name)) (map translate subscripts)))))
      (`(literal . ,_) (with-known-kinds unit tree))
      ((? pair?) (map translate tree))
      (_ tree))))

(defun column-statements (unit site)
  "The statements, within `edit-unit`, that replace the statement of SITE."
  (let* ((callee (pure-call-callee site))
         (meanings nil) (setup nil)
         (translate (lambda (tree) (through-windows unit callee meanings tree)))
         (`(,locals ,others) (partition (lambda (name)
                                          (matches? (column-meaning unit site name) `(,(or 'new 'table) . ,_)))
                                        (column-names site))))
    (set! meanings (map (lambda (name)
                          (match (column-meaning unit site name)
                            ((and table `(constant . ,_)) `(,name (same (var ,(declare-table! unit name table)))))
                            (other (list name other))))
                        others))
    (dolist (name (sort-by (lambda (name) (length (mentioned-names (own-shape callee name)))) locals))
      (let ((own `(var ,(declare-variable! unit (display-name name) :type (symbol-type callee name)
                                           :shape (translate (own-shape callee name))))))
        (match (column-meaning unit site name)
          (`(new ,value) (push! (list (new-assignment own value)) setup))
          (`(table . ,values) (push! (table-assignments (second own) (own-shape callee name) values) setup))
          (_ nil))
        (push! `(,name (same ,own)) meanings)))
    `(,@(flatten-once (reverse setup))
      ,@(rewrite-statements (lambda (`(,kind ,_ . ,fields))
                              (list (apply new-statement kind
                                           (if (member kind '(do while if)) (cons nil (rest fields)) fields))))
                            (translate (pure-call-body site)))
      ,@(when-let (result (unit-ref callee :result))
          (list (substitute `((,(cons 'function (pure-call-call site)) ,(translate `(var ,result))))
                            (pure-call-statement site)))))))

(defun call-edits (unit statements)
  "The edits, within `edit-unit`, that write out those of STATEMENTS that are a `column-call`."
  (filter-map (lambda (statement)
                (when-let (site (and (calls-in statement) (column-call unit statement)))
                  (list statement (column-statements unit site))))
              statements))

(defreordering write-out-calls (unit loop)
  "Put the statements of their procedures in the place of the calls in LOOP. An automatic array of one of those is then
`unsized?`, and has to be expanded."
  :obstacle (lambda (unit loop)
              (or (rewriting-obstacle unit loop)
                  (and (not (and (only-plain-callees? unit loop)
                                 (any (lambda (statement) (and (calls-in statement) (column-call unit statement)))
                                      (statements-inside loop))))
                       (refuse unit loop 'call "it has no call that can be written out"))))
  :rewrite (lambda (unit loop) (replace-statements (call-edits unit (statements-inside loop)) (list loop))))

(defun unsized? (entry)
  "Whether the symbol ENTRY is a new array whose bounds hold only where it is used, so that it cannot be declared."
  (and (symbol-has? entry 'new) (not (symbol-ref entry :grid)) (mentioned-names (symbol-ref entry :shape)) t))

(defun settled-size (unit loop)
  "The one assignment to a new integer of LOOP whose value, such as the size of a column, holds throughout; or nil."
  (find (match-lambda
         (`(assign ,_ (var ,name) ,value)
          (and (symbol-has? (find-symbol unit name) 'new) (scalar-integer? unit `(var ,name))
               (mentions? (map loop-control (nest-loops loop)) name)
               (equal? (expression-type unit value) (symbol-type unit name))
               (testable-trips? unit value) (invariant-in? unit loop value)
               (not (risky-argument? unit value unit name (loop-body loop)))
               (let ((variable (find-variable unit name)))
                 (and (= (count write-use? (variable-uses unit nil variable)) 1) (temporary-of? unit loop variable)))))
         (_ nil))
        (loop-body loop)))

(defun propagate-sizes (unit loop)
  "UNIT with its value in the place of each `settled-size` of LOOP."
  (if-let (statement (settled-size unit loop))
      (let* ((`(assign ,_ (var ,name) ,value) statement)
             (body (substitute-variable name value (without statement (loop-body loop))))
             (changed (replace-statement unit loop (list (loop-with loop :body body)))))
        (propagate-sizes changed (find-loop changed loop)))
      unit))
