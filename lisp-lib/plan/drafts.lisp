;;; A window in a nest of its own, with its calls written out and its array statements as loops. What is known around it
;;; comes from the user's own statements, since those run instead if a condition fails.

(defrecord draft "The WINDOW as the body of the only loop of the isolated NEST, which does its work if the CONDITIONS
hold. Nothing else reads what it leaves in the arrays SPARE, nor ever reads the arrays OWN. It has been OPENED? if it
had calls or array statements. SIZES has (INQUIRY VALUE) for the extents that it is likely to find. UNSTEADY is the set
of the names that may change between two runs of it in one run of its unit, or nil if any may. FORM is the
normal-form that it has been put into, if any."
  (window nest conditions spare own opened? sizes unsteady form))

(defun nest-loop (nest) "The only loop of NEST." (first (unit-body nest)))

(defun with-loop-body (nest body)
  "NEST with BODY for that of its only loop."
  (unit-with nest :body (list (loop-with (nest-loop nest) :body body))))

(defun once-loop! (unit stem body)
  "A loop named after STEM that runs BODY once, so that it can be analysed as a whole; within `edit-unit`."
  (new-loop (once-in-edit stem (lambda () (declare-variable! unit stem))) 1 1 1 body))

(defun wrapped-windows (unit windows)
  "(UNIT ROOT...): UNIT with each of WINDOWS as the body of a loop, which is its root."
  (let* ((roots nil)
         (wrapped (edit-unit (awake unit)
                             (lambda ()
                               (set! roots (map (lambda (window)
                                                  (or (sweep-window-loop window)
                                                      (once-loop! unit 'window (sweep-window-statements window))))
                                                windows))
                               (append-map (lambda (window root) (window-edits window (list root))) windows roots)))))
    (cons wrapped roots)))

(defun with-calls-opened (unit roots)
  "(UNIT CONDITIONS...): UNIT with the calls in the loops ROOTS written out, and the conditions that each loop needs."
  (let* ((written nil)
         (write-out (lambda (statement)
                      (when-let (site (and (calls-in statement) (sweep-call unit statement)))
                        (cons statement (sweeps-written-out unit site)))))
         (opened (edit-unit unit (lambda ()
                                   (set! written (map (lambda (root) (filter-map write-out (loop-body root))) roots))
                                   (map (lambda (`(,call ,_ . ,body)) (list call body)) (flatten-once written))))))
    (cons opened (map (partial append-map second) written))))

(defun window-drafts (unit windows)
  "A draft for each of WINDOWS of UNIT, or nil for one that cannot be opened."
  (let* ((`(,whole . ,roots) (wrapped-windows unit windows))
         (`(,opened . ,conditions) (with-calls-opened whole roots))
         (`(,symbols . ,openings) (opened-blocks opened (map (compose loop-body (partial find-loop opened)) roots)))
         (declared (unit-with opened :symbols (append (unit-symbols opened) symbols)))
         (taken empty-set))
    (map (lambda (window root own opening)
           (let* ((all (opening-with opening :conditions (union own (opening-conditions opening))))
                  (likely (if (equal? (opening-statements all) (loop-body root))
                              all (with-likely-bounds whole root all)))
                  (guesses (difference (opening-conditions likely) (opening-conditions opening))))
             (or (when-let (form (window-form declared root (opening-statements likely) taken))
                   (set! taken (set-union taken (new-names declared (normal-form-unit form))))
                   (normal-draft whole window root form likely guesses))
                 (and (not (live-index? whole root))
                      (window-draft whole (unit-symbols declared) window root likely guesses (loop-index root))))))
         windows roots conditions openings)))

(defun new-names (unit nest)
  "The set of the names that NEST has gained since it came from UNIT."
  (list->set (map second (nest-symbols unit nest))))

(defun window-form (unit root body taken)
  "The normal form of the loop ROOT of UNIT with BODY for its own, if that is spelled in another way; else nil. Its new
variables have no name in the set TAKEN."
  (when-let* ((opened (if (equal? body (loop-body (find-loop unit root)))
                          unit
                          (replace-statement unit (find-loop unit root) (list (loop-with root :body body)))))
              (wanted? (or (any (partial hides-sweep? opened) body) (live-index? opened (find-loop opened root))))
              (start (structured-form opened (find-loop opened root) taken))
              (form (apart-from-caches (with-plain-sweeps start))))
    (and (not (eq? (normal-form-unit form) opened))
         (equal? (loop-control (normal-form-loop form)) (loop-control root))
         form)))

(defun hides-sweep? (unit statement)
  "Whether STATEMENT calls something, comes from a call and sets a scalar, or is a nest with jumps, tests, array
statements, flattened arrays or several walls."
  (or (may-call-within? statement)
      (matches? statement `(assign ,_ (var ,(? (lambda (name) (symbol-has? (find-symbol unit name) 'new)))) ,_))
      (and (do-loop? statement)
           (or (contains-node? '(if goto range associate) statement) (flattened-depth unit statement)
               (sets-walls? statement)))))

(defun window-body (window loop)
  "The statements of LOOP, which stands for WINDOW. If it only wraps them, its index will be gone, though a running
counter now depends on it."
  (if (sweep-window-loop window) (loop-body loop) (substitute-variable (loop-index loop) 1 (loop-body loop))))

(defun normal-draft (unit window root form opening guesses)
  "As `window-draft`, for an OPENING that has the `window-form` FORM."
  (when-let (draft (window-draft unit (unit-symbols (normal-form-unit form)) window root
                                 (make-opening :statements (window-body window (normal-form-loop form))
                                               :conditions (union (opening-conditions opening)
                                                                  (tests-in-users-terms
                                                                   form (normal-form-conditions form))))
                                 (union guesses (normal-form-conditions form)) (loop-index (normal-form-loop form))))
    (let* ((nest (draft-nest draft))
           (grids (filter-map (lambda (entry)
                                (and (symbol-ref entry :grid) (list (symbol-ref entry :like) (second entry))))
                              (nest-symbols unit nest)))
           (kept (append (map second grids) (mentioned-names (normal-form-after form))))
           (by-grid (partial map (lambda (name) (lookup name grids name)))))
      (draft-with draft :form form :own (difference (draft-own draft) (map first grids))
                  :spare (by-grid (draft-spare draft))
                  :opened? (not (equal? (opening-statements opening) (sweep-window-statements window)))
                  :nest (unit-with nest :nest (nest-with (unit-nest nest)
                                                         :live-out (set-union (nest-live-out (unit-nest nest))
                                                                              (list->set kept))))))))

(defun window-draft (unit symbols window root opening guesses index)
  "The draft for WINDOW, which is the body of ROOT in UNIT and comes to OPENING with INDEX and all of SYMBOLS; or nil.
Where one of the conditions GUESSES fails, the window may touch other elements than OPENING does."
  (when-let* ((body (opening-statements opening))
              (plain? (not (or (contains-node? '(call bound-call component associate while exit cycle goto) body)
                               (any (partial absent-bounds-obstacle unit) (filter do-loop? (loop-body root))))))
              (copy (isolated-nest unit root empty-set))
              (alone (unit-with copy :symbols symbols :body (list (loop-with (nest-loop copy) :index index))
                                :nest (nest-with (unit-nest copy) :root index)))
              (`(,nest . ,values) (with-settled-scalars (with-loop-body alone (duplicate-statements alone body)))))
    (let* ((conditions (substitute values (opening-conditions opening)))
           (arrays (filter variable-shape (written-variables unit root)))
           (own (filter (lambda (array) (and (only-read-in? unit root array) (keep-holding? unit root guesses array)))
                        arrays)))
      (and (steady-conditions? nest (nest-loop nest) conditions)
           (not (and (sweep-window-loop window) (allocates-as-it-goes? unit root conditions)))
           (make-draft :window window :nest (with-stencils-unrolled (in-storage-order nest)) :conditions conditions
                       :opened? (not (equal? body (sweep-window-statements window)))
                       :sizes (map (lambda (inquiry) (list inquiry (likely-extent unit inquiry)))
                                   (unique (filter (lambda (node) (eq? (second node) 'size))
                                                   (collect-nodes '(intrinsic) (unit-body nest)))))
                       :unsteady (and (set-empty? (backward-labels unit))
                                      (written-names unit (or (first (enclosing-loops unit root)) root)))
                       :own (map variable-name own)
                       :spare (map variable-name (union own (remove (partial needed-after? unit root) arrays))))))))

(defun steady-conditions? (unit statement conditions)
  "Whether STATEMENT leaves CONDITIONS as they are. An array stays allocated as long as it keeps its size."
  (invariant-in? unit statement
                 (rewrite (match-lambda (`(intrinsic allocated ,array) `(intrinsic size ,array)) (other other))
                          conditions)))

(defun keep-holding? (unit root conditions array)
  "Whether CONDITIONS, if they hold before the loop ROOT and after it, hold before each later run of it that can find
ARRAY as this one leaves it."
  (or (null? conditions)
      (and (or (eq? (unit-kind unit) 'program) (not (outlives-call? unit array))) (set-empty? (backward-labels unit))
           (let ((around (cons root (statement-ancestors unit root))))
             (every (lambda (inner outer)
                      (or (null? (enclosing-loops unit inner))
                          (every (lambda (other)
                                   (or (same-statement? other inner) (steady-conditions? unit other conditions)))
                                 (cons (statement-header outer) (flatten-once (statement-blocks outer))))))
                    around (rest around))))))

(defun allocates-as-it-goes? (unit loop conditions)
  "Whether CONDITIONS, if tested only before LOOP, might ask for an array that its first iteration allocates."
  (any (lambda (name)
         (and (member `(intrinsic allocated (var ,name)) conditions)
              (let ((uses (variable-uses unit loop (find-variable unit name))))
                (every write-use? (filter (lambda (use) (eq? (first use) (first (first uses)))) uses)))))
       (reshaped-names-within unit loop)))

(defun settled-scalar? (nest statement)
  "Whether STATEMENT of NEST is the only one to set a new scalar, and to a constant, a name or a size that stays the
same."
  (match statement
    (`(assign ,_ ,(and target `(var ,name)) ,value)
     (and (symbol-has? (find-symbol nest name) 'new) (scalar-expression? nest target)
          (equal? (expression-type nest target) (expression-type nest value))
          (or (matches? value (or `(literal . ,_) `(paren (literal . ,_)))) (testable-trips? nest value)
              (and (matches? value `(var ,_)) (scalar-expression? nest value)))
          (invariant-in? nest (nest-loop nest) value)
          (not (risky-argument? nest value nest name (loop-body (nest-loop nest))))
          (= (count write-use? (variable-uses nest (nest-loop nest) (find-variable nest name))) 1)))
    (_ nil)))

(defun with-settled-scalars (nest)
  "(NEST (VARIABLE VALUE)...): NEST with their values in place of its `settled-scalar?`s, such as a callee's sizes."
  (let ((body (loop-body (nest-loop nest))))
    (match (find (partial settled-scalar? nest) body)
      (nil (list nest))
      ((and statement `(assign ,_ ,target ,value))
       (let* ((plain (if (or (integer? value) (member (car value) '(var literal intrinsic paren)))
                         value `(paren ,value)))
              (`(,settled . ,values)
               (with-settled-scalars (with-loop-body nest (substitute-variable (second target) plain
                                                                               (without statement body))))))
         `(,settled (,target ,plain) ,@values))))))

(defun with-stencils-unrolled (nest)
  "NEST without the short loops by which its sweeps reach the neighbouring rows of an array that another stores."
  (let* ((root (nest-loop nest)) (stored (map second (stored-elements root))))
    (fold (lambda (nest sweep)
            (let ((reaching? (lambda (loop)
                               (and (short-values nest loop)
                                    (any (lambda (element) (and (member (second element) stored)
                                                                (mentions? (last element) (loop-index sweep))
                                                                (mentions? (last element) (loop-index loop))))
                                         (collect-nodes '(element) loop))))))
              (if (any reaching? (rest (nest-loops sweep))) (tried nest 'unroll-short-loops sweep) nest)))
          nest (filter do-loop? (loop-body root)))))

(defun storage-order (unit loop)
  "The indices of the perfect nest LOOP in the order that suits the first element which it stores into, or else names.
A short one, as over the fields of a grid, does not come first, since threads share out the rows."
  (when-let (element (first (append (stored-elements loop) (collect-nodes '(element) (loop-body loop)))))
    (let* ((loops (perfect-nest loop))
           (order (filter (lambda (name) (member name (map loop-index loops)))
                          (mentioned-names (reverse (cddr element)))))
           (short? (lambda (name) (not (long-enough? unit (find (lambda (own) (eq? (loop-index own) name)) loops))))))
      (and (= (length order) (length loops))
           (match (drop-while short? order)
             (`(,rows . ,(? pair? inner)) (cons rows (append (take-while short? order) inner)))
             (_ order))))))

(defun in-storage-order (nest)
  "NEST with the perfect nests in its loop in their `storage-order`, where that is legal."
  (edit-unit nest
             (lambda ()
               (filter-map (lambda (loop)
                             (when-let (order (storage-order nest loop))
                               (and (not (equal? order (map loop-index (perfect-nest loop))))
                                    (not (nest-obstacle nest loop)) (not (permutation-obstacle nest loop order))
                                    (list loop (transformed-nest nest loop (permutation-matrix loop order))))))
                           (filter do-loop? (loop-body (nest-loop nest)))))))
