;;; The context of every statement of a unit, found in one walk.

(defrecord span "The iterations of a counted loop at DEPTH. ATOM tells them apart, INDEX is the
value of the index, and BOUNDS is the system that it satisfies. STEP is an integer if constant. If its sign is
not known there are no BOUNDS, but the index may be known to lie in the system RANGE."
  (depth atom index first last step bounds range))

(define +most-facts+ 24 "Older facts are forgotten, so that long routines take linear time.")
(define *contexts* nil "The table that the walk in progress fills.")

(defhook proved-ranges (unit)
  "(NAME LOW HIGH) for each integer dummy of UNIT that all its callers keep in a range.")

(defanalysis entry-context (unit)
  "The context at the start of UNIT, with what all of its callers agree on."
  (fold (lambda (context `(,name ,low ,high))
          (let ((value (current-value context name)))
            (if (eq? low high)
                (with-value context name low)
                (with-facts context (append (and low (list (at-least value low)))
                                            (and high (list (at-most value high))))))))
        +entry-context+
        (proved-ranges unit)))

(defanalysis context-table (unit)
  "A table from each statement id of UNIT to its context, from (span ID) to a loop's span, from
(condition ID) to that of an IF, and from (choice VALUE) to the contexts that met in it and its key."
  (match (unit-ref unit :respelled)
    (`(,(? (partial eq? (unit-body unit))) ,base ,loop) (respelled-contexts unit base loop))
    (_ (walked-contexts unit))))

(defun walked-contexts (unit)
  "The `context-table` of UNIT, from a walk through all of it."
  (parameterize ((*contexts* (make-table)))
    (walk-forward unit nil
                  (or (when-let (nest (unit-nest unit)) (nest-context nest))
                      (fold (lambda (context statement) (context-after unit statement context))
                            (entry-context unit)
                            (filter (lambda (statement) (statement-is? statement 'assertion))
                                    (unit-ref unit :declarations))))
                  (context-walker unit))
    *contexts*))

(defun context-walker (unit)
  "The walker that fills `*contexts*` for UNIT."
  (make-walker :step (partial context-after unit) :branch (partial branch-context unit)
               :join merged-context :enter (partial iteration-context unit)
               :leave (partial context-after-loop unit) :restart (partial restart-context unit)))

(defun respelled-contexts (unit base loop)
  "The `context-table` of UNIT, which is BASE with LOOP respelled. Only that loop is walked again."
  (let ((start (statement-context base loop)))
    (parameterize ((*contexts* (table-copy (context-table base))))
      (walk-forward unit loop (iteration-context unit loop (context-after unit loop start)) (context-walker unit))
      *contexts*)))

(defun as-respelled (changed unit old new)
  "CHANGED, which has the statement NEW for OLD of UNIT, with a record that spares finding the contexts around it again.
NEW must do what OLD does, and leave nothing that is read afterwards in a new variable."
  (if (and (every (lambda (loop) (and (do-loop? loop) (not (calls-procedure? (loop-control loop))))) (list old new))
           (same-statement? old new) (not (early-exit unit old)) (not (flow-obstacle unit)))
      (unit-with changed :respelled
                 (list (unit-body changed)
                       (match (unit-ref unit :respelled)
                         (`(,(? (partial eq? (unit-body unit))) ,base ,(? (partial same-statement? old))) base)
                         (_ unit))
                       new))
      changed))

(defun statement-context (unit statement)
  "What is known when STATEMENT starts."
  (table-ref (context-table unit) (statement-id statement)))

(defun loop-span (unit loop)
  "The span of the counted LOOP."
  (table-ref (context-table unit) `(span ,(statement-id loop))))

(defun branch-condition (unit statement)
  "The condition of the IF STATEMENT."
  (table-ref (context-table unit) `(condition ,(statement-id statement))))

(defun with-value (context key value)
  "CONTEXT with VALUE under KEY."
  (context-with context :values (put-first (context-values context) key value)))

(defun with-facts (context system)
  "CONTEXT with the constraints of SYSTEM known too."
  (let ((facts (append system (context-facts context))))
    (context-with context :facts (if (> (length facts) +most-facts+) (take facts +most-facts+) facts))))

(defun forgetting (context keys)
  "CONTEXT with a new unknown under each of KEYS."
  (let ((depth (context-depth context)))
    (if keys
        (context-with context
                      :values (apply put-first (context-values context)
                                     (append-map (lambda (key) (list key (new-unknown depth key))) keys)))
        context)))

(defun with-changing (context names)
  "CONTEXT for a statement that may change the variables NAMES while it is evaluated."
  (context-with context :values (apply put-first (context-values context)
                                       (append-map (lambda (name) (list name 'changing)) names))))

(defun context-after (unit statement context)
  "The context after STATEMENT itself. The one in which it runs is recorded."
  (let* ((writes (filter write-reference? (statement-references unit statement)))
         (during (if (any reference-early writes)
                     (with-changing context (set->list (referenced-names unit (filter reference-early writes))))
                     context))
         (after (if writes
                    (forgetting context (append (set->list (may-write unit statement)) (reshaped-keys unit statement)))
                    context)))
    (table-set! *contexts* (statement-id statement) during)
    (if (conditional-statement? unit statement) after (with-results unit statement during after))))

(defun with-results (unit statement during after)
  "The context AFTER with what STATEMENT, run in the context DURING, is known to establish."
  (match statement
    (`(assign ,_ (var ,name) ,expression)
     (if-let (value (assigned-value unit during (find-variable unit name) expression))
         (with-value after (variable-name (find-variable unit name)) value)
         after))
    (`(associate ,_ ,_ ,selectors ,_) (fold (partial with-selector-value unit during) after selectors))
    (`(if ,id ,_ ,test . ,_)
     (table-set! *contexts* `(condition ,id) (condition-of unit during test))
     after)
    (`(assertion ,_ assume . ,tests)
     (with-facts after (append-map (lambda (test) (condition-system (condition-of unit during test) t)) tests)))
    (`(allocation ,_ allocate nil . ,objects) (fold (partial with-allocated-bounds unit during) after objects))
    (_ after)))

(defun with-selector-value (unit during context `(keyword ,name ,selector))
  "CONTEXT with the value that the associate name NAME gets from SELECTOR in the context DURING, if that is an integer
expression."
  (if-let (value (and (not (designator? selector)) (integer-value unit during selector)))
      (with-value context name (frozen-value during value name))
      context))

(defun assigned-value (unit context variable expression)
  "The value to keep for VARIABLE when it is given EXPRESSION, or nil."
  (and variable
       (null? (variable-shape variable))
       (match (variable-type variable)
         (`(integer ,(or 4 8)) (frozen-value context (value-of unit context expression) (variable-name variable)))
         (`(logical ,_) (let ((condition (condition-of unit context expression)))
                          (and (< (length (collect-nodes '(entry unknown term) condition)) (* 2 +largest-value+))
                               condition)))
         (_ nil))))

(defun with-allocated-bounds (unit during context object)
  "CONTEXT with the bounds that allocating OBJECT, in the context DURING, gives it."
  (when-let (variable (match object (`(element ,name . ,_) (find-variable unit name)) (_ nil)))
    (for-each (lambda (k bounds)
                (for-each (lambda (side bound)
                            (let ((key (bound-key variable side k)))
                              (set! context
                                    (with-value context key (frozen-value context (value-of unit during bound) key)))))
                          '(lower upper)
                          (match bounds (`(range ,lower ,upper ,_) (list lower upper)) (upper (list 1 upper)))))
              (range 1 (length (cdr object))) (cddr object)))
  context)

(defun reshaped-keys (unit statement)
  "The keys of the bounds that STATEMENT itself may change."
  (and (effects-shapes (statement-effects unit statement))
       (append-map (lambda (variable)
                     (append-map (lambda (k) (list (bound-key variable 'lower k) (bound-key variable 'upper k)))
                                 (range 1 (1+ (variable-rank variable)))))
                   (filter (partial uses-shape? unit statement 'write) (deferred-arrays unit)))))

(defanalysis deferred-arrays (unit)
  "The allocatable and pointer arrays of UNIT."
  (append (declared-deferred-arrays unit) (filter deferred-array? (added-variables unit))))

(defanalysis declared-deferred-arrays (unit)
  "Those of the `deferred-arrays` that UNIT's source names."
  :scope statement
  (filter deferred-array? (declared-variables unit)))

(defun deferred-array? (variable)
  "Whether VARIABLE is an allocatable or pointer array."
  (and (variable-shape variable) (deferred-shape? variable)))

(defanalysis changed-keys (unit body)
  "The keys of all values that the statements BODY may change."
  (append (set->list (apply set-union empty-set (map (partial written-names unit) body)))
          (and (deferred-arrays unit)
               (unique (append-map (partial reshaped-keys unit) (running-statements body))))))

(defun branch-context (unit construct position context)
  "The context at the start of the block of CONSTRUCT at POSITION."
  (match construct
    (_ :when (conditional-statement? unit construct) context)
    (`(if ,id . ,_) (with-facts context (condition-system (table-ref *contexts* `(condition ,id)) (zero? position))))
    (`(select ,id ,_ ,selector ,cases)
     (with-facts context (case-system unit (table-ref *contexts* id) selector (third (nth position cases)))))
    (_ context)))

(defun merged-context (construct contexts)
  "What is known where paths with CONTEXTS meet."
  (fold merge-two-contexts (first contexts) (rest contexts)))

(defun merge-two-contexts (a b)
  "What is known where paths with the contexts A and B meet. The values that differ are recorded as choices."
  (let* ((differing (and (not (eq? (context-values a) (context-values b)))
                         (differing-keys (context-values a) (context-values b))))
         (merged (forgetting (context-with a :facts (common-facts (context-facts a) (context-facts b))
                                           :depth (min (context-depth a) (context-depth b)))
                             differing)))
    (dolist (key differing)
      (table-set! *contexts* `(choice ,(current-value merged key)) (list a b key)))
    (fold (lambda (context key) (with-facts context (joined-range a b context key)))
          (fold (partial with-clamped a b) merged differing) differing)))

(defun with-clamped (a b merged key)
  "MERGED with the lesser or the greater of the values of KEY in the contexts A and B, if the latest fact of each says
that its own is that one, as after `if (last > n) last = n`."
  (let* ((x (current-value a key))
         (y (current-value b key))
         (says? (lambda (context low high)
                  (member (first (context-facts context)) (list (at-most low high) (greater high low)))))
         (kind (and (matches? (list (first (context-facts a)) (first (context-facts b))) `((>= ,_) (>= ,_)))
                    (not (eq? (first (context-facts a)) (first (context-facts b))))
                    (not (contains-node? '(condition) (list x y)))
                    (cond ((and (says? a x y) (says? b y x)) 'min)
                          ((and (says? a y x) (says? b x y)) 'max)
                          (else nil)))))
    (if kind (with-value merged key (frozen-value merged (extreme-value kind x y) key)) merged)))

(defun common-facts (a b)
  "The facts that the systems A and B both inherit."
  (let ((extra (- (length a) (length b))))
    (let next ((x (drop a (max extra 0))) (y (drop b (max (- extra) 0))))
      (cond ((null? x) (intersection a b))
            ((eq? x y) x)
            (else (next (rest x) (rest y)))))))

(defun iteration-context (unit loop context)
  "The context at the start of any iteration of LOOP. Its span is recorded."
  (let ((inside (forgetting (context-with context :depth (1+ (context-depth context)))
                            (changed-keys unit (list loop)))))
    (if (do-loop? loop)
        (let ((span (new-span unit loop (table-ref *contexts* (statement-id loop)))))
          (table-set! *contexts* `(span ,(statement-id loop)) span)
          (fold (lambda (context `(,name ,value)) (with-value context name value))
                (with-facts inside (or (span-bounds span) (span-range span)))
                (and (integer-index? unit loop) (index-values unit loop span context))))
        inside)))

(defun integer-index? (unit loop)
  "Whether the counted LOOP has an integer index, and not a real one."
  (eq? (type-class (symbol-type unit (loop-index loop))) 'integer))

(defun new-span (unit loop context)
  "The span of LOOP, which starts in CONTEXT."
  (let* ((depth (1+ (context-depth context)))
         (`(,from ,to ,step)
          (map (lambda (e) (frozen-value context (value-of unit context e) nil)) (loop-control loop)))
         (counter (new-unknown depth (loop-index loop)))
         (strided? (and (integer? step) (< 1 (abs step) 65536)))
         (index (if strided? (poly+ from (poly* step counter)) counter))
         (facts (context-facts context))
         (bounds (cond ((not (integer-index? unit loop)) nil)
                       ((if (integer? step) (positive? step) (implies? facts (greater step 0)))
                        (list (at-least index from) (at-most index to)))
                       ((or (integer? step) (implies? facts (greater 0 step)))
                        (list (at-most index from) (at-least index to)))
                       (else nil))))
    (make-span :depth depth :atom (first (poly-atoms counter)) :index index :first from :last to :step step
               :bounds bounds
               :range (and (not bounds) (integer-index? unit loop) (either-way-range index from to step facts)))))

(defun iterations-done (span)
  "How many iterations come before the current one of SPAN, or nil if its step is not constant."
  (let ((counter (poly-atom (span-atom span))))
    (cond ((not (equal? counter (span-index span))) counter)
          ((member (span-step span) '(1 -1)) (poly* (span-step span) (poly- counter (span-first span))))
          (else nil))))

(defun index-values (unit loop span before)
  "The (NAME VALUE) of LOOP's index and of the variables that advance with it, as an iteration starts."
  (let ((index (variable-name (find-variable unit (loop-index loop)))))
    (append (and (not (any (lambda (statement) (set-member? (written-names unit statement) index)) (loop-body loop)))
                 `((,index ,(span-index span))))
            (when-let (done (iterations-done span))
              (filter-map (lambda (statement)
                            (when-let (`(,name ,increment) (steady-increment unit loop statement before))
                              (list name (poly+ (current-value before name) (product-value increment done)))))
                          (loop-body loop))))))

(defun steady-increment (unit loop statement before)
  "(NAME AMOUNT) if STATEMENT, which is directly in LOOP, is all that changes NAME, and adds the same
AMOUNT in every iteration."
  (match statement
    (`(assign ,_ (var ,name) (,(and sign (or '+ '-)) (var ,name) ,amount))
     :when (and (matches? (symbol-type unit name) `(integer ,(or 4 8)))
                (name-value unit before name)
                (eq? name (variable-name (find-variable unit name)))
                (not (conditional-statement? unit statement))
                (= 1 (count (lambda (other) (set-member? (written-names unit other) name)) (loop-body loop)))
                (invariant-in? unit loop amount)
                (not (any (lambda (inner) (statement-is? inner 'label 'cycle)) (statements-inside loop))))
     (when-let (value (integer-value unit before amount))
       (and (not (varies? +arbitrary-depth+ value))
            (list name (if (eq? sign '+) value (poly- value))))))
    (_ nil)))

(defun context-after-loop (unit loop before end)
  "The context after LOOP: that BEFORE it, less what it may change."
  (forgetting before (changed-keys unit (list loop))))

(defun restart-context (unit owner start)
  "A context that holds anywhere in the loop OWNER, or in UNIT, given the one at its START."
  (forgetting (if (and (not owner) (unit-has? unit 'has-entries)) +entry-context+ start)
              (changed-keys unit (if owner (loop-body owner) (unit-body unit)))))

(defun span-length (span)
  "How far the index of SPAN moves, or nil if its step is not constant."
  (and (integer? (span-step span)) (poly* (sign (span-step span)) (poly- (span-last span) (span-first span)))))

(defun spans-below (unit depth statement)
  "The spans of the counted loops around STATEMENT, but for the outermost DEPTH loops."
  (filter-map (partial loop-span unit) (filter do-loop? (drop (enclosing-loops unit statement) depth))))

(defun keeps-sizes? (unit sizes construct)
  "Whether arrays of SIZES can be allocated before CONSTRUCT and freed after it."
  (and (do-loop? construct)
       (not (remarks-above unit construct))
       (not (early-exit unit construct))
       (not (text-obstacle unit construct))
       (not (any (lambda (node) (match node
                                  (`(intrinsic ,(or 'lbound 'ubound) (var ,name) ,_) (reshapes? unit construct name))
                                  (_ nil)))
                 (collect-nodes '(intrinsic) sizes)))
       (invariant-in? unit construct
                      (rewrite (match-lambda (`(intrinsic ,(or 'lbound 'ubound) . ,_) 1) (other other)) sizes))))

(defun reshapes? (unit loop name)
  "Whether LOOP may give the array NAME other bounds."
  (member (bound-key (find-variable unit name) 'upper 1) (changed-keys unit (list loop))))
