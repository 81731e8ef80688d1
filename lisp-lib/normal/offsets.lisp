;;; Offsets and running counters: an integer that a nest computes for its subscripts and bounds gives way to its value.
;;; The walk keeps (NAME VALUE) for each, with nil for a value that is not known. All assignments to them go, so that
;;; within a VALUE such a name stands for what it held before the nest.

(define *unfollowed* nil "The offsets that the walk in progress has seen read without knowing their value.")

(defun addressing-names (loop)
  "The names that the subscripts and the inner bounds of LOOP depend on, through its assignments too."
  (let ((assignments (filter (lambda (node) (matches? node `(assign ,_ (var ,_) ,_))) (collect-nodes '(assign) loop))))
    (let grow ((names (mentioned-names (list (filter (compose (partial affine-in? nil) without-widening)
                                                     (append-map cddr (collect-nodes '(element) loop)))
                                             (map loop-control (rest (nest-loops loop)))))))
      (if-let (more (difference (mentioned-names (filter (lambda (node) (member (second (third node)) names))
                                                         assignments))
                                names))
          (grow (append more names))
          names))))

(defun without-offsets (form)
  "FORM with the values of its offsets in their place."
  (let* ((unit (normal-form-unit form))
         (loop (normal-form-loop form))
         (integers (and (structured? loop)
                        (filter (lambda (name) (and (find-variable unit name) (roomy-integer? unit `(var ,name))
                                                    (not (passed-to-be-defined? unit name loop))))
                                (addressing-names loop))))
         (`(,assigned ,others) (partition (partial set-member? (written-names unit loop)) integers)))
    (with-offsets-followed form
                           (filter (lambda (name) (and (not (member name (map loop-index (nest-loops loop))))
                                                       (not (mentions? (loop-control loop) name))
                                                       (own-scalar? unit loop (find-variable unit name))))
                                   assigned)
                           (filter-map (partial outer-offset unit loop)
                                       (difference others (filter-map (match-lambda (`(var ,step) step) (_ nil))
                                                                      (map loop-step (nest-loops loop))))))))

(defun outer-offset (unit loop name)
  "(NAME VALUE) if the integer NAME, which LOOP leaves alone, hides a product of extents and indices, or a constant that
telaio has given it."
  (when-let (value (and (plain-scalar? (find-variable unit name)) (earlier-value unit loop name)))
    (and (or (contains-node? '(*) value) (and (integer? value) (variable-has? (find-variable unit name) 'new)))
         (or (not (folds? unit value)) (only-addresses? name loop))
         (list name value))))

(defun earlier-value (unit loop name)
  "What the last assignment before LOOP gave to the integer NAME, in terms that LOOP leaves alone; nil if that may no
longer hold."
  (let ((context (statement-context unit loop)))
    (let follow ((name name) (earlier (sort-by (lambda (statement) (- (statement-rank unit statement)))
                                               (earlier-statements unit loop))))
      (when-let* ((`((assign ,_ ,_ ,written) . ,before) (drop-while (complement (partial assigns? name)) earlier))
                  (value (integer-value unit context `(var ,name)))
                  (plain (if (equal? (symbol-type unit name) +wide-integer+) (without-widening written)
                             (without-ring-widening written))))
        (cond ((and (fixed-integer? unit loop plain) (not (mentions? plain name))
                    (not (absence-obstacle unit loop plain)) (equal? (integer-value unit context plain) value))
               (let ((inner (filter second (map (lambda (operand) (list operand (follow operand before)))
                                                (remove (partial needs-all-bits? unit plain)
                                                        (mentioned-names plain))))))
                 (with-values (remove (lambda (`(,_ ,known))
                                        (and (integer? known) (not (symbol-has? (find-symbol unit name) 'new))))
                                      inner)
                              plain)))
              (else (and (integer? value) (< (abs value) 1000000000) value)))))))

(defun without-ring-widening (expression)
  "EXPRESSION `without-widening`, if it only adds and multiplies."
  (let ((plain (without-widening expression))) (if (affine-in? nil plain) plain expression)))

(defun without-widening (expression)
  "The integer EXPRESSION without the conversions to 64 bits in its sums and products. Those in a quotient or an
argument stay, since a small result may come of large operands there."
  (match expression
    (`(intrinsic int ,inner ,(or 8 `(keyword kind 8))) :when (affine-in? nil inner) `(paren ,inner))
    (`(literal (integer 8) ,_ ,(? integer? value)) :when (< (abs value) 1000000000) value)
    (`(,(and head (or '+ '- '* 'neg 'paren)) . ,operands) (cons head (map without-widening operands)))
    (_ expression)))

(defun needs-all-bits? (unit expression name)
  "Whether NAME is an integer of 64 bits that EXPRESSION does more with than to add and multiply."
  (and (equal? (symbol-type unit name) +wide-integer+)
       (match expression
         ((or `(,(or '+ '- '* 'neg 'paren) . ,operands) `(intrinsic int . ,operands))
          (any (lambda (operand) (needs-all-bits? unit operand name)) operands))
         (`(var ,_) nil)
         (_ (mentions? expression name)))))

(defun with-values (values expression)
  "The integer EXPRESSION with VALUES for their names, and its sums collected."
  (tidy-bound (substitute (map (lambda (`(,name ,value)) `((var ,name) ,value)) values) expression)))

(defun with-offsets-followed (form names outer)
  "FORM with values for as many as can be of the offsets NAMES that it assigns, and for the OUTER ones."
  (if (or names outer)
      (let* ((unit (normal-form-unit form))
             (loop (normal-form-loop form))
             (start (map (lambda (name) (list name (starting-offset unit loop name))) names))
             (`((,new) ,end ,unfollowed)
              (parameterize ((*unfollowed* nil))
                (append (offsets-followed unit loop names (append start outer) (list loop)) (list *unfollowed*))))
             (needed (filter (lambda (name) (needed-after? unit loop (find-variable unit name))) names)))
        (if-let (lost (union (intersection names unfollowed)
                             (remove (partial leaves-offset? unit loop names end) needed)))
            (with-offsets-followed form (difference names lost) outer)
            (normal-form-with (with-plain-trips form new)
                              :after (append (map (lambda (name)
                                                    (new-assignment `(var ,name) (offset-value unit end name)))
                                                  needed)
                                             (normal-form-after form)))))
      form))

(defun starting-offset (unit loop name)
  "The value of the offset NAME before LOOP."
  (or (and (set-member? (first (scalar-exposure unit loop)) name) (earlier-value unit loop name)) `(var ,name)))

(defun leaves-offset? (unit loop names end name)
  "Whether an assignment after LOOP can give NAME, one of the offsets NAMES, the value that END has for it."
  (when-let (value (lookup name end))
    (and (null? (intersection (without name names) (mentioned-names value)))
         (not (inquired-names value))
         (definable? unit loop (find-variable unit name)))))

(defun offset-value (unit values name)
  "What VALUES has for NAME, in the kind of NAME."
  (let ((value (lookup name values)))
    (if (equal? (symbol-type unit name) +wide-integer+) (widened unit value) value)))

(defun with-plain-trips (form new)
  "FORM with the loop NEW, in which a number of iterations is taken not to be negative if a test can show that."
  (let* ((unit (normal-form-unit form))
         (loop (normal-form-loop form))
         (assured (filter-map (match-lambda
                               ((and node `(intrinsic max ,trips 0))
                                (when-let (`(,conditions) (and (not (occurs? node loop)) (invariant-in? unit loop trips)
                                                               (assuring-conditions unit loop loop `((>= ,trips 0)))))
                                  (list node trips conditions)))
                               (_ nil))
                              (unique (collect-nodes '(intrinsic) new)))))
    (with-conditions (with-normal-loop form (lambda () (with-integers-replaced unit (map butlast assured) new)))
                     (append-map third assured))))

(defun with-integers-replaced (unit replacements tree)
  "TREE with REPLACEMENTS, each (OLD NEW), and with the sums of integers collected that they are in."
  (let ((unmarked (partial rewrite (match-lambda (`(replaced ,new) new) (other other)))))
    (unmarked (rewrite (match-lambda
                        ((and sum `(,(or '+ '- '* 'neg 'paren) . ,operands))
                         :when (and (assoc 'replaced (filter pair? operands))
                                    (let ((plain (unmarked sum)))
                                      (and (roomy-integer? unit plain) (scalar-expression? unit plain)
                                           (not (calls-procedure? plain)))))
                         `(replaced ,(simplify-integer (unmarked sum))))
                        (other other))
                       (substitute (map (lambda (`(,old ,new)) (list old `(replaced ,new))) replacements) tree)))))

(defun offsets-followed (unit root names values body)
  "(BODY VALUES): BODY of the nest ROOT without the offsets NAMES, which start with VALUES, and their values after it."
  (let ((done nil))
    (dolist (statement body)
      (let ((`(,new ,after) (statement-followed unit root names values statement)))
        (set! done (append (reverse new) done))
        (set! values after)))
    (list (reverse done) values)))

(defun statement-followed (unit root names values statement)
  "As `offsets-followed`, for one STATEMENT."
  (match statement
    (`(assign ,_ (var ,name) ,expression) :when (member name names)
     (let ((value (followed-value unit root names values statement (symbol-type unit name) expression)))
       (unless value (push! name *unfollowed*))
       (list nil (with-entry values name value))))
    (`(if ,_ ,_ ,_ . ,blocks)
     (let ((`((,then ,a) (,otherwise ,b)) (map (partial offsets-followed unit root names values) blocks)))
       (list (list (with-blocks (offsets-read unit values (statement-header statement)) (list then otherwise)))
             (map (lambda (`(,name ,value)) (list name (and (equal? value (lookup name b)) value))) a))))
    ((? do-loop?) (loop-followed unit root names values statement))
    (_ (list (list (offsets-read unit values statement)) values))))

(defun followed-value (unit root names values statement type expression)
  "The value that EXPRESSION at STATEMENT gives to an integer of TYPE, in terms of the indices around it and of what
ROOT leaves alone; or nil."
  (let ((plain (if (equal? type +wide-integer+) (without-widening expression) (without-ring-widening expression)))
        (read (filter (lambda (entry) (mentions? expression (first entry))) values))
        (moving (append names (map loop-index (counted-loops-around unit statement)))))
    (and (testable-trips? unit plain) (every second read)
         (not (any (compose (partial needs-all-bits? unit plain) first) read))
         (every (lambda (leaf) (member (expression-type unit leaf) (list +default-integer+ type)))
                (operation-leaves plain))
         (invariant-in? unit root (substitute (map (lambda (name) `((var ,name) 1)) moving) plain))
         (with-values read plain))))

(defun offsets-read (unit values tree)
  "TREE with VALUES for their names. Those that have none are noted as `*unfollowed*`."
  (let ((`(,known ,unknown) (partition (lambda (`(,name ,value))
                                         (and value (or (not (folds? unit value)) (only-addresses? name tree))))
                                       (filter (lambda (entry) (mentions? tree (first entry))) values))))
    (set! *unfollowed* (append (map first unknown) *unfollowed*))
    (with-integers-replaced unit (map (lambda (`(,name ,_)) `((var ,name) ,(offset-value unit values name))) known)
                            tree)))

(defun loop-followed (unit root names values loop)
  "As `offsets-followed`, for one LOOP. An offset that each iteration advances alike is a function of the index."
  (let* ((changed (filter (partial set-member? (written-names unit loop)) names))
         (control (map (partial followed-value unit root names values loop +default-integer+) (loop-control loop)))
         (counted (and (literal-step loop) (every identity control)
                       (equal? (symbol-type unit (loop-index loop)) +default-integer+)
                       (loop-with loop :from (first control) :to (second control))))
         (advances (and counted changed (offset-advances unit root names values loop changed)))
         (after (lambda (done)
                  (fold (lambda (so-far name)
                          (with-entry so-far name
                                      (when-let* ((start (lookup name values)) (advance (lookup name advances)))
                                        (plus start (times advance (done))))))
                        values changed)))
         (`(,body ,_) (offsets-followed unit root names
                                        (after (lambda () (divided (minus (loop-variable loop) (loop-first counted))
                                                                   (literal-step loop))))
                                        (loop-body loop))))
    (list (list (loop-with (offsets-read unit values (statement-header loop)) :body body))
          (after (lambda () (maximum-of (trip-count unit counted) 0))))))

(defun offset-advances (unit root names values loop changed)
  "(NAME AMOUNT) for those of the offsets CHANGED to which each iteration of LOOP adds the same AMOUNT."
  (let* ((start (lambda (name) `(intrinsic int (start ,(format "~a ~a" name (statement-id loop))))))
         (`(,_ ,end) (parameterize ((*unfollowed* nil))
                       (offsets-followed unit root names
                                         (fold (lambda (so-far name) (with-entry so-far name (start name)))
                                               values changed)
                                         (loop-body loop)))))
    (filter-map (lambda (name)
                  (when-let* ((value (lookup name end)) (advance (minus value (start name))))
                    (and (not (contains-node? '(start) advance)) (not (mentions? advance (loop-index loop)))
                         (list name advance))))
                changed)))
