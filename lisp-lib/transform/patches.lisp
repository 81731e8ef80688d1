;;; The arrays that have an element for each cell of a lattice, and of which a cell names those of its near neighbours.

(defrecord patch "The elements of an array that lie around the element HOME, which is another for each cell. SHIFTS has
(ELEMENT RIGHT DOWN) for each: it is the HOME of the cell so many columns and rows on. HOME may be STORED?."
  (home shifts stored?))

(define +widest-shift+ 2 "How many rows and columns away a cell may look.")

(defun cells-hull (unit rows cells)
  "The loop CELLS over all the columns that it has in any of ROWS; nil unless its bounds move by at most one a row."
  (let ((bounds (append (limits 'max (loop-first cells)) (limits 'min (loop-last cells)))))
    (and (invariant-in? unit rows (substitute `((,(loop-variable rows) 1)) bounds))
         (every (lambda (bound) (member (index-coefficient bound (loop-index rows)) '(-1 0 1))) bounds)
         (if (rectangular? (list rows cells))
             cells
             (when-let* ((from (extreme-over rows 'low (loop-first cells)))
                         (to (extreme-over rows 'high (loop-last cells))))
               (loop-with cells :from from :to to))))))

(defun axis-sign (subscript loop)
  "What SUBSCRIPT multiplies the index of LOOP by: 1, -1 or a variable; else nil."
  (let ((index (loop-variable loop)))
    (match (filter (lambda (term) (occurs? index term)) (poly-terms (expression->poly subscript)))
      (`((,(and sign (or 1 -1)) ,(? (partial equal? index)))) sign)
      (`((1 (* ,(and sign `(var ,_)) ,(? (partial equal? index))))) (and (not (equal? sign index)) sign))
      (_ nil))))

(defun element-axes (unit rows cells element)
  "For each subscript of ELEMENT, (LOOP SIGN) if it moves with ROWS or with CELLS, and else `fixed`. It is nil unless
each of those moves one, and all else in them stays the same."
  (let* ((loops (list cells rows))
         (steady (substitute (map (lambda (loop) (list (loop-variable loop) 1)) loops) (cddr element)))
         (axes (map (lambda (subscript)
                      (match (filter (lambda (loop) (mentions? subscript (loop-index loop))) loops)
                        (nil 'fixed)
                        (`(,loop) (when-let (sign (axis-sign subscript loop)) (list (loop-index loop) sign)))
                        (_ nil)))
                    (cddr element))))
    (and (every identity axes)
         (equal? (sort (map first (filter pair? axes))) (sort (map loop-index loops)))
         (every (partial testable-trips? unit) steady) (invariant-in? unit rows steady)
         axes)))

(defun axis-shift (sign subscript home)
  "The iterations after which the subscript HOME, which moves by SIGN in each, is what SUBSCRIPT is now; nil unless they
are few. A SIGN that is a variable is 1 or -1."
  (let* ((gap (minus subscript home))
         (steps (if (integer? gap) gap (and (pair? sign) (index-coefficient gap (second sign))))))
    (and steps (<= (abs steps) +widest-shift+)
         (cond ((integer? gap) (times gap sign))
               (else (and (eq? (minus gap (times steps sign)) 0) steps))))))

(defun element-shift (unit rows cells home element)
  "(ELEMENT RIGHT DOWN) if ELEMENT belongs to the patch around HOME, else nil."
  (when-let* ((axes (and (eq? (second element) (second home)) (element-axes unit rows cells home)))
              (alike? (equal? axes (element-axes unit rows cells element)))
              (shifts (map (lambda (axis subscript own)
                             (if (pair? axis)
                                 (list (first axis) (axis-shift (second axis) subscript own))
                                 (list axis (and (eq? (minus subscript own) 0) 0))))
                           axes (cddr element) (cddr home))))
    (and (every second shifts) (list element (lookup (loop-index cells) shifts) (lookup (loop-index rows) shifts)))))

(defun patches-among (unit rows cells elements)
  "The patches that ELEMENTS, which all have `element-axes`, make up. Those that CELLS store come first."
  (let ((stored (stored-targets cells)))
    (let group ((left (unique (append (filter (lambda (element) (member element stored)) elements) elements))))
      (when-let (home (first left))
        (let ((shifts (filter-map (partial element-shift unit rows cells home) left)))
          (cons (make-patch :home home :shifts shifts :stored? (and (member home stored) t))
                (group (difference left (map first shifts)))))))))

(defun plane-gap (unit rows cells a b)
  "The difference between a subscript that is fixed in both of the patches A and B, if it may not be 0; else nil."
  (let ((axes (compose (partial element-axes unit rows cells) patch-home)))
    (first (sort-by (lambda (gap) (if (integer? gap) 0 1))
                    (without 0 (filter identity
                                       (map (lambda (p q x y) (and (eq? p 'fixed) (eq? q 'fixed) (minus x y)))
                                            (axes a) (axes b) (cddr (patch-home a)) (cddr (patch-home b)))))))))

(defun plane-gaps (unit rows cells patches)
  "The `plane-gap` of each two PATCHES of one array of which one is stored."
  (map (partial apply plane-gap unit rows cells)
       (filter (lambda (pair) (and (any patch-stored? pair) (apply eq? (map (compose second patch-home) pair))))
               (pairs-of patches))))

(defun stored-patches (unit rows cells name)
  "The patches of the array NAME, if CELLS name nothing else of it and store only one element of each; else nil."
  (let ((elements (elements-of name cells)) (stored (stored-targets cells)))
    (when-let (patches (and (every (partial element-axes unit rows cells) elements)
                          (patches-among unit rows cells elements)))
      (and (every (lambda (patch) (every (lambda (`(,element . ,shift))
                                          (or (equal? shift '(0 0)) (not (member element stored))))
                                        (patch-shifts patch)))
                  patches)
           (every identity (plane-gaps unit rows cells patches))
           patches))))

(defun surely-stores? (target body)
  "Whether every way through the assignments and IFs BODY stores TARGET."
  (any (match-lambda (`(assign ,_ ,stored ,_) (equal? stored target))
                     (`(if ,_ ,_ ,_ . ,branches) (every (partial surely-stores? target) branches))
                     (_ nil))
       body))

(defun touched-elements (cells)
  "The `certain-elements` of CELLS, with those that each branch of an IF stores."
  (append (certain-elements cells)
          (map tidy-element
               (filter (lambda (target) (surely-stores? target (loop-body cells))) (stored-elements cells)))))

(defun copyable-patches (unit rows cells variable)
  "The `stored-patches` of VARIABLE, if each can be stored back whatever the tests in CELLS give. An element that a cell
may not touch at all could belong to another thread."
  (when-let (patches (stored-patches unit rows cells (variable-name variable)))
    (and (not (variable-has? variable 'volatile))
         (every (lambda (home) (or (surely-stores? home (loop-body cells))
                                   (and (member (tidy-element home) (certain-elements cells))
                                        (definable? unit rows variable))))
                (map patch-home (filter patch-stored? patches)))
         patches)))

(defun read-patches (unit rows cells)
  "The patches of the arrays of numbers that ROWS only reads. One that a flag may keep unread is left where it is, since
a caller may then pass a smaller array."
  (let ((flagged? (any (lambda (test) (any (partial invariant-in? unit cells) (tests-in (fourth test))))
                       (collect-nodes '(if) cells))))
    (patches-among
     unit rows cells
     (filter (lambda (element)
               (when-let (variable (find-variable unit (second element)))
                 (and (not (member variable (written-variables unit rows)))
                      (type-bytes (variable-type variable)) (element-axes unit rows cells element)
                      (not (intersection '(optional volatile pointer) (variable-attributes variable)))
                      (or (not flagged?) (elements-of (second element) (certain-elements cells)))
                      (not (any (lambda (`(,_ ,reference))
                                  (and (reference-designator reference) (passes-aggregate? reference)))
                                (variable-uses unit rows variable))))))
             (unique (collect-nodes '(element) (loop-body cells)))))))

(defun unit-step-condition (step)
  "The condition that STEP is 1 or -1."
  `(== (intrinsic abs ,step) 1))

(defun patches-conditions (unit rows cells patches)
  "The conditions under which PATCHES are as they seem, and can be copied."
  (append (map unit-step-condition
               (filter pair? (map second (filter pair? (append-map (compose (partial element-axes unit rows cells)
                                                                            patch-home)
                                                                   patches)))))
          (map (lambda (gap) `(/= ,gap 0)) (plane-gaps unit rows cells patches))
          (append-map (partial patch-conditions unit rows (cells-hull unit rows cells)
                               (and (rectangular? (list rows cells)) (touched-elements cells)))
                      patches)))

(defun shift-cases (shifts)
  "For each way in which the variables in SHIFTS, each (ELEMENT RIGHT DOWN), can be 1 or -1: the (RIGHT DOWN) of each."
  (map (partial map (partial map simplify-integer))
       (fold (lambda (cases sign)
               (append-map (lambda (steps) (map (lambda (value) (substitute `((,sign ,value)) steps)) '(1 -1))) cases))
             (list (map rest shifts)) (unique (collect-nodes '(var) (map rest shifts))))))

(defun patch-steps (patch)
  "Each (RIGHT DOWN) at which an element of PATCH may lie."
  (unique (flatten-once (shift-cases (patch-shifts patch)))))

(defun least-skew (patches)
  "The least skew by which a cell is on a later diagonal than each earlier one whose element of PATCHES it reads, and on
an earlier one than each later."
  (apply max 1 (filter-map (lambda (`(,right ,down))
                             (and (/= down 0) (ceiling-div (- 1 (* right (sign down))) (abs down))))
                           (append-map patch-steps (filter patch-stored? patches)))))

(defun step-span (f steps)
  "(LEAST MOST) of the function F over STEPS, each (RIGHT DOWN)."
  (let ((values (map (partial apply f) steps))) (list (apply min values) (apply max values))))

(defun patch-conditions (unit rows cells certain patch)
  "The conditions under which all exists that is copied of PATCH, given that the elements CERTAIN do."
  (let* ((home (patch-home patch))
         (sure (filter (lambda (shift) (member (tidy-element (first shift)) certain)) (patch-shifts patch))))
    (append-map
     (lambda (axis subscript `(,low ,high))
       (if (pair? axis)
           (let* ((`(,loop ,part) (if (eq? (first axis) (loop-index cells)) (list cells first) (list rows second)))
                  (sign (second axis)))
             (append-map (lambda (extreme end outward)
                           (let* ((reach (apply extreme (map part (patch-steps patch))))
                                  (edge (bound-at subscript (loop-index loop) (plus (end loop) reach))))
                             (and (not (every (lambda (steps) (member reach (map part steps))) (shift-cases sure)))
                                  (append (and (not (eq? sign outward)) `((<= ,low ,edge)))
                                          (and (not (eq? sign (- outward))) `((>= ,high ,edge)))))))
                         (list min max) (list loop-first loop-last) '(-1 1)))
           (and (null? sure) `((<= ,low ,subscript) (>= ,high ,subscript)))))
     (element-axes unit rows cells home) (cddr home) (declared-ranges (find-variable unit (second home))))))
