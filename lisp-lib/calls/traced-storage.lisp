;;; Work space whose subscripts no system describes, as in the stages of an FFT. Where the sizes are constants of the
;;; program, one iteration is traced, to see that each element which it reads has been stored. The index has no value,
;;; so what is found holds for every iteration. Elements are numbered as they lie in memory, a complex one as two reals,
;;; and a run of them is (START COUNT STRIDE).

(define +iteration-fuel+ 1000000 "The fuel for the trace of an iteration.")

(define *traced* nil "The array that is being traced.")
(define *filled* nil "A table of its elements that are stored, and of the runs and calls that need not be made again.")
(define *undo* nil "The keys that *filled* has gained, latest first.")

(defanalysis stores-before-reads? (unit loop variable)
  "Whether a trace shows that an iteration of LOOP reads only elements of the array VARIABLE that it has stored. The
versions of UNIT, and the copies of LOOP, share a trace that goes by the same things."
  (and (variable-shape variable) (plain-storage? variable) (type-bytes (variable-type variable))
       (not (unit-nest unit)) (traceable? unit) (not (used-aliases unit loop variable))
       (parameterize ((*traced* variable))
         (when-let (call (with-fuel +prelude-fuel+ (lambda () (iteration-activation unit loop))))
           (let ((work (lambda () (reads-stored? call loop))))
             (if (may-call-within? loop) (program-fact (unit-program unit) (trace-key call loop) work) (work)))))))

(defun iteration-activation (unit loop)
  "The call of UNIT as an iteration of LOOP starts, with its view of the traced array."
  (with-views (new-activation unit (iteration-values unit loop) t)
              (and (not (variable-foreign *traced*)) (list (laid-view (entry-activation unit) *traced* 0)))))

(defun reads-stored? (call loop)
  "Whether an iteration of LOOP in CALL can be traced to its end, and so reads only what it has stored."
  (parameterize ((*filled* (make-table)) (*undo* nil))
    (with-fuel +iteration-fuel+ (lambda () (not (trace-iteration call loop))))))

(defun trace-key (call loop)
  "All that the trace of LOOP in CALL takes from its unit, as plain data."
  (let ((unit (activation-unit call)))
    (list 'trace (unit-ref unit :index) (variable-identity *traced*) (activation-views call)
          (table->list (activation-values call))
          (rewrite-statements (lambda (statement) (list (list* (first statement) 0 (cddr statement)))) (list loop))
          (map (partial find-symbol unit) (mentioned-names loop))
          (map (partial traced-effects call) (statements-inside loop)))))

(defun traced-effects (call statement)
  "The integers that STATEMENT itself may change in CALL, and how it uses the traced array."
  (let ((unit (activation-unit call)))
    (list (filter (lambda (name) (followed-integer? unit name t)) (set->list (may-write unit statement)))
          (changes-early? unit statement)
          (map (lambda (reference)
                 (list (reference-name reference) (reference-designator reference)
                       (map (lambda (test) (and (test reference) t))
                            (list write-reference? reference-sure reference-early reference-copy reference-indirect))
                       (when-let (passing (reference-call reference)) (list (and (passing-certain passing) t)))))
               (traced-references call statement)))))

(defun changes-early? (unit statement)
  "Whether STATEMENT may change a variable while it is still being evaluated."
  (any (lambda (reference) (and (write-reference? reference) (reference-early reference) t))
       (statement-references unit statement)))

(defun cell-type (variable)
  "The type of the numbers that VARIABLE is made of."
  (match (variable-type variable) (`(complex ,kind) `(real ,kind)) (type type)))

(defun cell-count (variable)
  "How many numbers an element of VARIABLE holds."
  (if (eq? (type-class (variable-type variable)) 'complex) 2 1))

(defun element-runs (reference run)
  "The runs of all the numbers in those elements of REFERENCE's variable that start at RUN."
  (map (lambda (k) (cons (+ (first run) k) (rest run))) (range (cell-count (reference-variable reference)))))

(defun laid-view (call variable start)
  "(NAME START AXIS...) for VARIABLE, laid over the traced array from its element START when CALL begins. An axis
is (LOWER UPPER STRIDE), with nil for what is not known."
  (insist (and (plain-storage? variable) (equal? (cell-type variable) (cell-type *traced*))
               (or (variable-bytes variable) (not (or (global-variable? variable) (block-local? variable))))
               (not (used-by-declarations? (activation-unit call) variable))))
  (let ((stride (cell-count variable)))
    `(,(variable-name variable) ,start
      ,@(map (lambda (`(bounds . ,bounds))
               (let ((`(,lower ,upper) (map (partial traced-value call) bounds)) (own stride))
                 (set! stride (and stride lower upper (small (* stride (max 0 (1+ (- upper lower)))))))
                 (list lower upper own)))
             (variable-shape variable)))))

(defun with-views (call views)
  "CALL with VIEWS of the traced array."
  (let* ((unit (activation-unit call))
         (names (unique (cons (variable-name (adopt-variable unit *traced*)) (map first views)))))
    (activation-with call :views views :names names :touching (statements-using unit names))))

(defanalysis statements-using (unit names)
  "The `holding-table` of the statements of UNIT that use one of the variables NAMES."
  (holding-table unit (append-map (lambda (name) (map first (table-ref (uses-within unit nil) name))) names)))

(defun touching? (call statement)
  "Whether STATEMENT of CALL, or one in it, uses the traced array."
  (table-has? (activation-touching call) (statement-id statement)))

(defun traced-references (call statement)
  "The references of STATEMENT itself to the traced array."
  (and (touching? call statement)
       (let ((names (activation-names call)))
         (filter (lambda (reference) (member (reference-name reference) names))
                 (statement-references (activation-unit call) statement)))))

(defun trace-uses! (call statement)
  "Check the reads of the traced array by STATEMENT itself, and note its stores. What it changes early is forgotten."
  (let* ((unit (activation-unit call))
         (`(,passed ,own) (partition reference-call (traced-references call statement))))
    (when (changes-early? unit statement)
      (forget-names! call (may-write unit statement)))
    (dolist (read (remove write-reference? own))
      (insist (every all-stored? (insist (reference-runs call read)))))
    (when passed (trace-call! call statement passed))
    (dolist (store (filter (lambda (reference) (and (write-reference? reference) (reference-sure reference))) own))
      (for-each store-run! (reference-runs call store)))))

(defun trace-call! (call statement references)
  "Run the CALL STATEMENT, which makes the REFERENCES to the traced array."
  (insist (and (statement-is? statement 'call)
               (every (lambda (reference) (and (passing-certain (reference-call reference))
                                               (not (reference-early reference)) (not (reference-copy reference))
                                               (followed-into-callee? call reference)))
                      references)))
  (forget-names! call (may-write (activation-unit call) statement))
  (let* ((inner (traced-callee call (third statement) (drop statement 3)))
         (global (adopt-variable (activation-unit inner) *traced*))
         (views (append (and (not (variable-foreign global)) (list (laid-view inner global 0)))
                        (map (partial passed-view call inner) (filter reference-designator references))))
         (key (list (unit-ref (activation-unit inner) :index) (table->list (activation-values inner)) views)))
    (unless (table-has? *filled* key)
      (trace-body (with-views inner views))
      (mark! key))))

(defun followed-into-callee? (call reference)
  "Whether the callee has a view for its REFERENCE: it is passed the array, or names the traced variable itself. A dummy
of CALL that it takes from its host is neither."
  (or (reference-designator reference) (eq? (reference-name reference) (first (activation-names call)))))

(defun passed-view (call inner reference)
  "The view of the dummy of the callee INNER that CALL binds to the traced array by REFERENCE."
  (let ((dummy (insist (find-variable (activation-unit inner)
                                      (variable-name (passing-variable (reference-call reference))))))
        (view (insist (and (not (reference-indirect reference))
                           (assoc (reference-name reference) (activation-views call))))))
    (laid-view inner dummy
                (insist (match (reference-designator reference)
                          (`(var ,_) (and (or (variable-shape dummy) (null? (cddr view))) (second view)))
                          (`(element ,_ . ,subscripts) (element-number call view subscripts))
                          (_ nil))))))

(defun element-number (call `(,_ ,start . ,axes) subscripts)
  "The number of the element with SUBSCRIPTS of the view with START and AXES, or nil."
  (let ((offsets (map (lambda (subscript `(,lower ,_ ,stride))
                        (when-let (value (and lower stride (traced-value call subscript))) (* (- value lower) stride)))
                      subscripts axes)))
    (and (= (length subscripts) (length axes)) (every identity offsets) (small (+ start (sum offsets))))))

(defun reference-runs (call reference)
  "The runs of the elements that REFERENCE names in CALL, or nil if they are not known."
  (when-let* ((view (and (not (reference-indirect reference))
                         (assoc (reference-name reference) (activation-views call))))
              (`((,_ . ,subscripts)) (reference-parts reference))
              (spans (list (map (partial subscript-run call)
                                (or subscripts (map (constantly '(range nil nil nil)) (cddr view))) (cddr view)))))
    (and (every identity (first spans))
         (append-map (partial element-runs reference) (fold crossed-runs `((,(second view) 1 0)) (first spans))))))

(defun subscript-run (call subscript `(,lower ,upper ,stride))
  "The run that SUBSCRIPT selects along the axis with LOWER, UPPER and STRIDE; or nil."
  (let ((`(,from ,to ,step)
         (match subscript
           (`(range . ,parts) (map (lambda (part usual) (if part (traced-value call part) usual))
                                   parts (list lower upper 1)))
           (_ (let ((value (traced-value call subscript))) (list value value 1))))))
    (and lower stride from to step (/= step 0) (small (* (- from lower) stride))
         (list (* (- from lower) stride) (max 0 (quotient (+ (- to from) step) step)) (* step stride)))))

(defun crossed-runs (runs `(,offset ,count ,stride))
  "RUNS, each moved by every one of COUNT distances from OFFSET on, STRIDE apart."
  (append-map (lambda (`(,start ,own-count ,own-stride))
                (cond ((or (= own-count 1) (zero? count)) `((,(+ start offset) ,count ,stride)))
                      (else (spend! count)
                            (map (lambda (k) (list (+ start offset (* k stride)) own-count own-stride))
                                 (range count)))))
              runs))

(defun run-elements (`(,start ,count ,stride))
  "The numbers of the elements of a run."
  (spend! count)
  (map (lambda (k) (+ start (* k stride))) (range count)))

(defun mark! (key)
  "Add KEY to *filled*."
  (unless (table-has? *filled* key)
    (table-set! *filled* key t)
    (push! key *undo*))
  t)

(defun all-stored? (run)
  "Whether each element of RUN has been stored."
  (or (table-has? *filled* run)
      (and (or (zero? (second run)) (table-has? *filled* (first run)))
           (every (partial table-has? *filled*) (run-elements run)) (mark! run))))

(defun store-run! (run)
  "Note that the elements of RUN are stored."
  (unless (table-has? *filled* run)
    (for-each mark! (run-elements run))
    (mark! run)))

(defun undoing-stores (work)
  "(RESULT KEYS): what WORK returns, and what it has added to *filled*, which is taken out again."
  (parameterize ((*undo* nil))
    (let ((result (work)))
      (dolist (key *undo*) (table-remove! *filled* key))
      (list result *undo*))))

(defun keep-common! (keys others)
  "Add to *filled* those of KEYS that are also in each list of OTHERS."
  (for-each mark! (set->list (apply set-intersection (map list->set (cons keys others))))))

(defun swept! (call loop from step trips)
  "Trace all the TRIPS of LOOP, with FROM and STEP, at once, and return true. That takes a `straight-loop?` which reads
only what was stored before it."
  (and (> trips 1) (touching? call loop) (straight-loop? (activation-unit call) loop (activation-names call))
       (let ((references (append-map (partial traced-references call) (loop-body loop)))
             (numbers (lambda (references value)
                        (remember! call (loop-index loop) value)
                        (map (lambda (reference)
                               (element-number call (assoc (reference-name reference) (activation-views call))
                                               (cddr (reference-designator reference))))
                             references)))
             (before (table->list (activation-values call))))
         (forget-names! call (written-names (activation-unit call) loop))
         (let ((runs (map (lambda (reference a b) (and a b (element-runs reference (list a trips (- b a)))))
                          references (numbers references from) (numbers references (+ from step)))))
           (if (every (lambda (reference own) (and own (or (write-reference? reference) (every all-stored? own))))
                      references runs)
               (progn (for-each store-run! (flatten-once runs)) t)
               (progn (dolist (`(,name ,value) before) (table-set! (activation-values call) name value)) nil))))))

(defanalysis straight-loop? (unit loop names)
  "Whether LOOP only assigns, and uses the arrays NAMES only by elements that move evenly with its index."
  (and (every (lambda (statement) (statement-is? statement 'assign)) (loop-body loop)) (not (may-call-within? loop))
       (every (lambda (reference)
                (or (not (member (reference-name reference) names))
                    (and (not (reference-indirect reference)) (reference-parts reference)
                         (or (not (write-reference? reference)) (reference-sure reference))
                         (matches? (reference-designator reference) `(element . ,_))
                         (every (partial linear-in? (loop-index loop)) (cddr (reference-designator reference))))))
              (append-map (partial statement-references unit) (loop-body loop)))))

(defun linear-in? (index expression)
  "Whether the integer EXPRESSION changes by the same amount for each step of INDEX."
  (match expression
    (`(,(or '+ '- 'neg 'pos 'paren) . ,operands) (every (partial linear-in? index) operands))
    (`(* ,a ,b) (and (not (and (mentions? a index) (mentions? b index))) (linear-in? index a) (linear-in? index b)))
    (`(var ,_) t)
    (_ (not (mentions? expression index)))))
