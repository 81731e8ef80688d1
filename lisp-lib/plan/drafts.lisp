;;; A window in a nest of its own, with its calls written out and its array statements as loops. What is known around it
;;; comes from the user's own statements, since those run instead if a condition fails.

(defrecord draft "The WINDOW as the body of the only loop of the isolated NEST, which does its work if the CONDITIONS
hold. Nothing else reads what it leaves in the arrays SPARE, nor ever reads the arrays OWN. It has been OPENED? if it
had calls or array statements. SIZES has (INQUIRY VALUE) for the extents that it is likely to find. UNSTEADY is the set
of the names that may change between two runs of it in one run of its unit, or nil if any may. FORM is the
normal-form that gives its flattened arrays their true shape, if it has any."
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
         (`(,symbols . ,openings) (opened-blocks opened (map (compose loop-body (partial find-loop opened)) roots))))
    (map (lambda (window root own opening)
           (let* ((all (opening-with opening :conditions (union own (opening-conditions opening))))
                  (likely (if (equal? (opening-statements all) (loop-body root))
                              all (with-likely-bounds whole root all))))
             (if-let (form (and (eq? likely all) (gridded-form whole root)))
                 (gridded-draft whole window root form)
                 (window-draft whole (append (unit-symbols opened) symbols) window root likely
                               (difference (opening-conditions likely) (opening-conditions opening))))))
         windows roots conditions openings)))

(defun gridded-form (unit root)
  "The normal form of the loop ROOT, if that has grids for flattened arrays, and needs no other new variable and no
statement after it; else nil."
  (when-let* ((start (and (any (partial flattened-depth unit) (filter do-loop? (loop-body root)))
                          (structured-form unit root empty-set)))
              (form (normalised start)))
    (and (normal-form-grids form) (null? (normal-form-after form))
         (equal? (loop-control (normal-form-loop form)) (loop-control root))
         (every (lambda (entry) (symbol-ref entry :grid)) (nest-symbols unit (normal-form-unit form)))
         form)))

(defun window-body (window loop)
  "The statements of LOOP, which stands for WINDOW. If it only wraps them, its index will be gone, though a running
counter now depends on it."
  (if (sweep-window-loop window) (loop-body loop) (substitute-variable (loop-index loop) 1 (loop-body loop))))

(defun gridded-draft (unit window root form)
  "The draft for WINDOW, which is the body of ROOT in UNIT and has the `gridded-form` FORM; or nil."
  (when-let (draft (window-draft unit (unit-symbols (normal-form-unit form)) window root
                                 (make-opening :statements (window-body window (normal-form-loop form))
                                               :conditions (normal-form-conditions form))
                                 (normal-form-conditions form)))
    (let* ((nest (draft-nest draft))
           (grids (map (lambda (entry) (list (symbol-ref entry :like) (second entry)))
                       (nest-symbols unit (normal-form-unit form))))
           (live (set-union (nest-live-out (unit-nest nest)) (list->set (map second grids)))))
      (draft-with draft :form form :opened? nil :own nil
                  :spare (map (lambda (name) (lookup name grids name)) (draft-spare draft))
                  :nest (unit-with nest :nest (nest-with (unit-nest nest) :live-out live))))))

(defun window-draft (unit symbols window root opening guesses)
  "The draft for WINDOW, which is the body of ROOT in UNIT and comes to OPENING with all of SYMBOLS; or nil. Where one
of the conditions GUESSES fails, the window may touch other elements than OPENING does."
  (when-let* ((body (opening-statements opening))
              (plain? (not (or (contains-node? '(call component associate while exit cycle) body)
                               (any (partial absent-bounds-obstacle unit) (filter do-loop? (loop-body root))))))
              (alone (unit-with (isolated-nest unit root empty-set) :symbols symbols))
              (`(,nest . ,values) (with-settled-scalars (with-loop-body alone (duplicate-statements alone body)))))
    (let* ((conditions (substitute values (opening-conditions opening)))
           (arrays (filter variable-shape (written-variables unit root)))
           (own (filter (lambda (array) (and (only-read-in? unit root array) (keep-holding? unit root guesses array)))
                        arrays)))
      (and (steady-conditions? nest (nest-loop nest) conditions)
           (not (and (sweep-window-loop window) (allocates-as-it-goes? unit root conditions)))
           (make-draft :window window :nest (in-storage-order nest) :conditions conditions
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
  (any (lambda (name) (member `(intrinsic allocated (var ,name)) conditions)) (reshaped-names-within unit loop)))

(defun settled-scalar? (nest statement)
  "Whether STATEMENT of NEST is the only one to set a new scalar, and to a constant, a name or a size that stays the
same."
  (match statement
    (`(assign ,_ ,(and target `(var ,name)) ,value)
     (and (symbol-has? (find-symbol nest name) 'new)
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

(defun storage-order (loop)
  "The indices of the perfect nest LOOP in the order that suits the first element which it stores into, or else names."
  (when-let (element (first (append (stored-elements loop) (collect-nodes '(element) (loop-body loop)))))
    (let* ((indices (map loop-index (perfect-nest loop)))
           (order (filter (lambda (name) (member name indices)) (mentioned-names (reverse (cddr element))))))
      (and (= (length order) (length indices)) order))))

(defun in-storage-order (nest)
  "NEST with the perfect nests in its loop in their `storage-order`, where that is legal."
  (edit-unit nest
             (lambda ()
               (filter-map (lambda (loop)
                             (when-let (order (storage-order loop))
                               (and (not (equal? order (map loop-index (perfect-nest loop))))
                                    (not (nest-obstacle nest loop)) (not (permutation-obstacle nest loop order))
                                    (list loop (transformed-nest nest loop (permutation-matrix loop order))))))
                           (filter do-loop? (loop-body (nest-loop nest)))))))
