;;; Where fusion is tried: windows of neighbouring statements that run again and again and sweep over a grid at least
;;; twice.

(define +largest-window+ 160 "A window has no more statements than this.")

(defrecord sweep-window "The neighbouring STATEMENTS. If they are all of a time loop that is to be planned with them,
that is the LOOP."
  (statements loop))

(defun loop-spread (unit loop)
  "Along how many long dimensions the nest LOOP moves through one array."
  (let ((long (map loop-index (filter (partial long-enough? unit) (nest-loops loop)))))
    (apply max 0 (map (lambda (element)
                        (let ((`(,ranges ,others) (partition (lambda (subscript) (matches? subscript `(range . ,_)))
                                                             (cddr element))))
                          (+ (if ranges (long-extents unit element) 0)
                             (count (lambda (subscript) (intersection (mentioned-names subscript) long)) others))))
                      (collect-nodes '(element) (loop-body loop))))))

(defun passes-once? (unit loop)
  "Whether the nest LOOP stores into other elements in each iteration, unlike a product that adds to them."
  (let ((long (filter (partial long-enough? unit) (nest-loops loop))) (stores? (stored-elements loop)))
    (every (lambda (inner)
             (let ((around (filter (lambda (other) (member inner (nest-loops other))) long))
                   (stored (stored-elements inner)))
               (and (or stored (not stores?))
                    (every (lambda (element) (subset? (map loop-index around) (mentioned-names element))) stored))))
           (remove (lambda (outer) (intersection (rest (nest-loops outer)) long)) long))))

(defun flattened-depth (unit loop)
  "How many dimensions the nest LOOP runs along, if its arrays have fewer subscripts and may be flattened; else nil."
  (let ((depth (+ (let deepest ((outer loop))
                    (+ (if (long-enough? unit outer) 1 0)
                       (apply max 0 (map deepest (filter do-loop? (inner-loops outer))))))
                  (if (contains-node? '(range) loop) 1 0)))
        (offset? (match-lambda (`(assign ,_ ,target ,_) (and (eq? (car target) 'var) (scalar-integer? unit target)))
                               (node (scalar-integer? unit node)))))
    (and (> depth 1) (every (lambda (element) (< (length (cddr element)) depth)) (collect-nodes '(element) loop))
         (any offset? (collect-nodes '(* function bound-function assign) (loop-body loop)))
         (not (contains-node? '(call io while) loop))
         depth)))

(defun window-weight (unit statement)
  "The `loop-spread` of STATEMENT, or its like; `call` if it calls sweeps; nil if it ends a window."
  (let ((all (all-statements (list statement))))
    (cond ((or (not (statement-is? statement 'do 'assign 'where 'if 'call 'bound-call 'io 'continue))
               (remarks-above unit statement) (closed? unit statement) (any remark? all)
               (not (keeps-jumps? unit statement all)) (text-obstacle unit statement) (holds-window? unit statement))
           nil)
          ((and (statement-is? statement 'call 'bound-call 'assign) (calls-loops? unit statement))
           (and (or (sweep-call unit statement) (calls-helpers? unit statement)) 'call))
          ((statement-is? statement 'call 'bound-call) (and (calls-helpers? unit statement) 0))
          ((not (every (lambda (hazard) (eq? (hazard-kind hazard) 'io))
                       (append-map (partial statement-hazards unit) (running-statements (list statement)))))
           nil)
          ((and (do-loop? statement) (flattened-depth unit statement)))
          ((do-loop? statement)
           (cond ((contains-node? '(io while) statement) nil)
                 ((contains-node? '(call bound-call) statement)
                  (and (calls-helpers? unit statement) (long-enough? unit statement) 'call))
                 (else (and (or (passes-once? unit statement) (loop-term statement)) (loop-spread unit statement)))))
          ((statement-is? statement 'if)
           (and (not (any any-loop? all)) (not (contains-node? '(call bound-call) statement)) 0))
          ((statement-is? statement 'io 'continue) 0)
          (else (array-spread unit statement)))))

(defun holds-window? (unit statement)
  "Whether STATEMENT is a loop that repeats several sweeps of its own."
  (and (do-loop? statement) (rest (filter inner-loops (filter do-loop? (loop-body statement))))
       (stored-elements statement) (steps-in-time? unit statement)))

(defun keeps-jumps? (unit statement all)
  "Whether STATEMENT, which has ALL these statements, has no jump or label; or is a loop that none leaves or enters."
  (or (not (any (lambda (inner) (or (statement-is? inner 'label) (jump-targets unit inner))) all))
      (and (do-loop? statement) (not (early-exit unit statement)) (not (entered-by-jump? unit (loop-body statement))))))

(defun calls-helpers? (unit statement)
  "Whether the subroutines that STATEMENT calls, with all within it, are helpers that a normal form can write out."
  (when-let (calls (collect-nodes '(call bound-call) statement))
    (every (lambda (call) (helper-reach unit (third call))) calls)))

(defun array-spread (unit statement)
  "Along how many dimensions that may be long the assignment or WHERE STATEMENT runs."
  (if (array-statement? unit statement)
      (apply max 0 (map (lambda (designator) (long-extents unit designator)) (collect-nodes '(var element) statement)))
      0))

(defun long-extents (unit `(,_ ,name . ,subscripts))
  "How many extents of this array or section may be long. An allocatable is taken to have its `likely-bounds`."
  (let* ((variable (find-variable unit name))
         (short-whole? (lambda (bounds subscript)
                         (and (every integer? bounds) (< (- (second bounds) (first bounds)) (1- +least-trips+))
                              (equal? subscript '(range nil nil nil)))))
         (likely (and variable (likely-bounds unit variable))))
    (- (count (lambda (extent) (not (and (integer? extent) (< extent +least-trips+))))
              (expression-extents unit (if subscripts `(element ,name ,@subscripts) `(var ,name))))
       (count identity (map short-whole? likely (or subscripts (map (constantly '(range nil nil nil)) likely)))))))

(defun heavy-weight? (weight weights)
  "Whether WEIGHT is that of a sweep over the whole grid, among statements with WEIGHTS."
  (or (eq? weight 'call) (and (positive? weight) (= weight (apply max (filter integer? weights))))))

(defun block-windows (unit body)
  "The windows among the statements BODY. Each starts and ends with a sweep over the whole grid."
  (filter-map (lambda (stretch)
                (let* ((light? (lambda (`(,_ ,weight)) (not (heavy-weight? weight (map second stretch)))))
                       (kept (reverse (drop-while light? (reverse (drop-while light? stretch))))))
                  (and (rest kept) (<= (length (all-statements (map first kept))) +largest-window+)
                       (make-sweep-window :statements (map first kept)))))
              (let split ((weighed (map (lambda (statement) (list statement (window-weight unit statement))) body)))
                (when-let (start (drop-while (complement second) weighed))
                  (cons (take-while second start) (split (drop-while second start)))))))

(defun may-sweep? (unit statement)
  "False if the text of STATEMENT shows that it is no sweep over a grid. Without a main program, where any size may
come, a loop along one dimension is taken to be short."
  (let ((any-size? (or *min-work* (program-complete? (unit-program unit)))))
    (cond ((do-loop? statement)
           (and (or any-size? (inner-loops statement)) (not (contains-node? '(io while) statement))
                (or (not (contains-node? '(call bound-call) statement)) (calls-helpers? unit statement))
                (or any-size? (not (contains-node? '(goto) statement)))))
          ((not (statement-is? statement 'call 'bound-call 'assign 'where)) nil)
          ((may-call? statement)
           (or (and any-size? (or (sweeping-callee unit statement)
                                  (and (calls-loops? unit statement) (calls-helpers? unit statement))))
               (array-statement? unit statement)))
          (else (array-statement? unit statement)))))

(defun steps-in-time? (unit loop)
  "Whether the iterations of LOOP seem to go over the same elements again, one after another."
  (or (not (do-loop? loop))
      (and (not (mentions? (map loop-control (inner-loops loop)) (loop-index loop)))
           (not (mentions? (filter (lambda (element) (contains-node? '(range) element)) (stored-elements loop))
                           (loop-index loop)))
           (let ((stored (append-map stored-elements (inner-loops loop))))
             (not (mentions? (or (difference stored (recorded-elements loop)) stored) (loop-index loop)))))))

(defun worked-on-before? (unit body)
  "Whether an earlier run may have written in BODY, or in a procedure that it calls. What that run wrote would cut
windows which it did not see as such."
  (let ((marked? (lambda (tree) (any (complement new-statement?) (collect-nodes '(note directive) tree)))))
    (or (marked? body)
        (any (lambda (index) (marked? (unit-body (program-lean-unit (unit-program unit) index))))
             (unique (append-map (partial called-units unit) (filter may-call? body)))))))

(defanalysis repeated-blocks (unit)
  "(BODY LOOP) for each block of UNIT that may sweep over a grid again and again; LOOP is the one whose body it is."
  (let visit ((body (unit-body unit)) (owner nil) (repeated? (delay (called-repeatedly? unit))))
    (append (let ((sweeps (filter (partial may-sweep? unit) body)))
              (and (or (rest sweeps) (and owner sweeps (not (do-loop? (first sweeps)))))
                   (not (worked-on-before? unit body)) (force repeated?)
                   (list (list body owner))))
            (append-map (lambda (statement)
                          (cond ((statement-is? statement 'do 'while)
                                 (let ((found (visit (last statement) statement
                                                     (delay (steps-in-time? unit statement)))))
                                   (and found (not (left-to-diagonals? unit statement))
                                        (not (left-to-members? unit statement)) found)))
                                ((statement-is? statement 'if 'select)
                                 (append-map (lambda (inner) (visit inner nil repeated?)) (statement-blocks statement)))
                                (else nil)))
                        body))))

(defun called-repeatedly? (unit)
  "Whether a main program may call UNIT in a loop, or --min-work 0 asks for every rewrite."
  (or (eq? *min-work* 0)
      (and (program-complete? (unit-program unit)) (runs-repeatedly? (unit-program unit) (unit-ref unit :index)))))

(defun open-to-fusion? (unit statement)
  "Whether the window that starts with STATEMENT is telaio's to rewrite, and stands in no loop that goes on threads."
  (and (with-nest-settings unit (or (first (enclosing-loops unit statement)) statement) (lambda () *restructuring*))
       (not (governed? unit statement)) (not (within-rewritten? unit statement)) (not (lowered-before? unit statement))
       (not (place-obstacle unit statement)) (null? (assertions-in-force unit statement))
       (not (threads-around unit statement))))

(defun window-edits (window statements)
  "The edits that put STATEMENTS in the place of WINDOW."
  (let ((`(,start . ,others) (window-originals window)))
    (cons (list start statements) (map (lambda (old) (list old nil)) others))))

(defun window-originals (window)
  "The statements that a candidate for WINDOW replaces."
  (if (sweep-window-loop window) (list (sweep-window-loop window)) (sweep-window-statements window)))

(defun window-head (window)
  "The first of the `window-originals`."
  (first (window-originals window)))

(defun innermost-windows (unit windows)
  "Those of WINDOWS of UNIT that hold none of the others."
  (let ((holders (holding-table unit
                                (append-map (lambda (window) (take (statement-ancestors unit (window-head window)) 1))
                                            windows))))
    (remove (lambda (window)
              (any (lambda (statement) (table-has? holders (statement-id statement))) (window-originals window)))
            windows)))
