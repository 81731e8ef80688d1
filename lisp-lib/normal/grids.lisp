;;; Flattened arrays, and the origins of indices. A nest that names a(i + (j-1)*n) gets an array of two dimensions in
;;; its place, and its plan is put in terms of a again afterwards.

(defrecord grid "The array NAME stands for ARRAY. LAYOUTS has a list of (PITCH ORIGIN) for each dimension of that: its
subscript is the sum of PITCH times (DIGIT + ORIGIN) over as many subscripts DIGIT of NAME, in 64 bits if WIDE."
  (name array layouts wide))

(defrecord splitting "The DIGITS of each of some subscripts, which have LAYOUT as in a grid, and the SHAPE that they lie
in if CONDITIONS hold." (digits layout shape conditions))

(define +least-pitch+ 16 "A constant below this that multiplies an index is a step, and not the length of a column.")

(defun with-grids (form)
  "FORM with a grid for each of its flattened arrays."
  (let ((unit (normal-form-unit form)) (loop (normal-form-loop form)))
    (fold with-grid form
          (and (structured? loop)
               (filter-map (partial flattened-array unit loop)
                           (unique (map second (filter (lambda (element) (or (contains-node? '(*) (cddr element))
                                                                             (from-lower-bound? (cddr element))))
                                                       (collect-nodes '(element) (loop-body loop))))))))))

(defun from-lower-bound? (tree)
  "Whether TREE asks for the lower bound of an array."
  (member 'lbound (called-intrinsics tree)))

(defun flattened-array (unit loop name)
  "(NAME USES SPLITTINGS) if a subscript of the array NAME holds several indices of LOOP, or of those around it, or
counts from a lower bound that is not known. USES has each (STATEMENT ELEMENT), and SPLITTINGS one for each dimension."
  (when-let* ((variable (find-variable unit name))
              (plain? (and (only-plain-uses? unit loop variable :inquired t) (not (used-aliases unit loop variable))
                           (not (per-thread? unit variable))
                           (not (under-array? (variable-steps variable)))
                           (not (intersection '(volatile threadprivate coarray) (variable-attributes variable)))))
              (uses (unique (map (lambda (`(,statement ,reference)) (list statement (reference-designator reference)))
                                 (variable-uses unit loop variable))))
              (splittings (map-indexed (lambda (k `(bounds ,lower ,_))
                                         (split-subscripts unit loop (member variable (written-variables unit loop))
                                                           (map first uses)
                                                           (map (lambda (use) (nth (+ k 2) (second use))) uses)
                                                           (likely-starts unit name k lower)))
                                       (variable-shape variable))))
    (and (or (< (variable-rank variable) (length (append-map splitting-layout splittings)) 8)
             (from-lower-bound? (map splitting-layout splittings)))
         (not (mentions? (map (compose cddr second) uses) name))
         (list name uses splittings))))

(defun likely-starts (unit name k lower)
  "Where the dimension K of the array NAME, which is declared from LOWER, may start; the likeliest first."
  (cond ((integer? lower) (list lower))
        ((eq? (likely-lower-bound unit name k) 0) '(0 1))
        (else '(1 0))))

(defun split-subscripts (unit root stored? statements subscripts lowers)
  "The splitting of SUBSCRIPTS, which STATEMENTS of the nest ROOT have in a dimension that starts at one of LOWERS. If
the array is STORED? into, different digits must name different elements."
  (let* ((indices (map loop-variable (append (counted-loops-around unit root) (nest-loops root))))
         (plain (map without-widening subscripts))
         (polys (and (every (partial testable-trips? unit) plain)
                     (invariant-in? unit root (substitute (map (lambda (index) (list index 1)) indices) plain))
                     (map full-poly plain)))
         (split (and polys (split-polys unit root stored? statements indices polys lowers))))
    (if (and split (or (rest (splitting-layout split)) (from-lower-bound? (splitting-layout split))))
        split
        (make-splitting :digits (map list subscripts) :layout '((1 0)) :shape '((bounds nil nil))))))

(defun split-polys (unit root stored? statements indices polys lowers)
  "As `split-subscripts`, for POLYS in the variables INDICES."
  (or (any (lambda (pitch)
             (when-let (found (filter-map (partial split-by-pitch unit root stored? statements indices polys pitch)
                                          lowers))
               (min-by (compose length splitting-conditions) found)))
           (likely-pitches unit root indices polys))
      (let ((origin (common-origin indices polys)))
        (make-splitting :digits (map (lambda (poly) (list (poly->expression (poly- poly origin)))) polys)
                        :layout `((1 ,(poly->expression origin))) :shape '((bounds nil nil))))))

(defun likely-pitches (unit root indices polys)
  "What POLYS multiply INDICES by, but for small numbers and for what ROOT changes; the simplest first."
  (sort-by (lambda (pitch) (if (integer? pitch) (list 1 pitch) (list (length (leading-term pitch))
                                                                     (abs (first (leading-term pitch)))
                                                                     (abs (poly-constant pitch)))))
           (unique (filter-map (lambda (factor)
                                 (let ((pitch (poly* (sign (first (leading-term factor))) factor)))
                                   (and (or (not (integer? pitch)) (>= pitch +least-pitch+))
                                        (not (intersection indices (poly-atoms pitch)))
                                        (fixed-integer? unit root (poly->expression pitch) :wide t)
                                        pitch)))
                               (append-map (lambda (poly) (map (partial poly-coefficient poly) indices)) polys)))))

(defun steady-part (indices poly)
  "POLY without the terms that hold one of the variables INDICES."
  (poly-substitute poly (filter-map (lambda (atom) (and (any (lambda (index) (occurs? index atom)) indices) `(,atom 0)))
                                    (poly-atoms poly))))

(defun common-origin (indices polys)
  "What most of those POLYS that move with INDICES add to them; on a tie the middle one."
  (let ((offsets (filter-map (lambda (poly) (let ((steady (steady-part indices poly)))
                                              (and (not (equal? steady poly)) steady)))
                             polys)))
    (if offsets
        (first (max-by length (sort-by (lambda (group) (if (integer? (first group)) (abs (first group)) 1e9))
                                       (group-by identity offsets))))
        0)))

(defun split-by-pitch (unit root stored? statements indices polys pitch lower)
  "As `split-polys`, into columns of PITCH elements from LOWER on; or nil."
  (when-let* ((whole (map (lambda (poly) (whole-steps poly pitch)) polys))
              (remainders (map (lambda (poly columns) (poly- poly (poly* pitch columns))) polys whole))
              (moves? (any (lambda (rows) (intersection indices (poly-atoms rows))) remainders))
              (start (poly+ lower (shared-base unit root indices pitch statements remainders)))
              (carried (map (partial carried-rows unit root stored? pitch start) statements remainders))
              (fits? (every identity carried))
              (rows (map (lambda (remainder `(,carry ,_)) (poly+ remainder (poly* carry pitch))) remainders carried))
              (origin (common-origin indices rows))
              (columns (split-polys unit root stored? statements indices
                                    (map (lambda (columns `(,carry ,_)) (poly- columns carry)) whole carried) '(0)))
              (low (poly->expression (poly- start origin))))
    (make-splitting :digits (map (lambda (row digits) (cons (poly->expression (poly- row origin)) digits))
                                 rows (splitting-digits columns))
                    :layout (cons (list 1 (poly->expression origin))
                                  (map (lambda (`(,inner ,shift)) (list (times (poly->expression pitch) inner) shift))
                                       (splitting-layout columns)))
                    :shape (cons `(bounds ,low ,(plus low (poly->expression pitch) -1)) (splitting-shape columns))
                    :conditions (append (append-map second carried) (splitting-conditions columns)))))

(defun shared-base (unit root indices pitch statements remainders)
  "The terms that all REMAINDERS have, and that are neither numbers nor extents: where an array starts within another."
  (let* ((loops (append-map (partial counted-loops-around unit) statements))
         (extents (mentioned-names (list (poly->expression pitch) (map loop-control loops)))))
    (poly-of-terms (filter (lambda (`(,_ . ,atoms))
                             (and (not (intersection extents (mentioned-names atoms))) (invariant-in? unit root atoms)))
                           (fold intersection (poly-terms (steady-part indices (first remainders)))
                                 (map poly-terms (rest remainders)))))))

(defun poly-of-terms (terms)
  "The sum of TERMS, which are as `poly-terms` gives them."
  (apply poly+ (map (lambda (`(,factor . ,atoms)) (apply poly* factor (map poly-atom atoms))) terms)))

(defun carried-rows (unit root stored? pitch start statement remainder)
  "(CARRY CONDITIONS) such that REMAINDER plus CARRY columns of PITCH lies within the column from START at STATEMENT, if
CONDITIONS hold; or nil. An array that is not STORED? into needs none."
  (let* ((assured (lambda (carry)
                    (let ((row (poly->expression (poly- (poly+ remainder (poly* carry pitch)) start))))
                      (when-let (`(,conditions) (assuring-conditions unit root statement
                                                                     `((>= ,row 0) (< ,row ,(poly->expression pitch)))))
                        (and (or (null? conditions)
                                 (conditions-can-hold? unit root `((>= ,(poly->expression pitch) ,+least-pitch+)
                                                                   ,@conditions)))
                             (list carry conditions))))))
         (best (match (assured 0)
                 ((and proved `(,_ nil)) proved)
                 (tested (when-let (found (filter identity (list tested (assured 1) (assured -1))))
                           (min-by (compose length second) found))))))
    (if stored? best (list (if best (first best) 0) nil))))

(defun with-grid (form `(,array ,uses ,splittings))
  "FORM with a grid for this `flattened-array`."
  (let* ((unit (normal-form-unit form))
         (name (symbol-append array "@grid"))
         (shape (append-map splitting-shape splittings))
         (elements (apply map (lambda (`(,_ ,element) . digits)
                                (list element `(element ,name ,@(flatten-once digits))))
                          uses (map splitting-digits splittings)))
         (agree? (= (length (unique elements)) (length (unique (map first elements)))))
         (changed (with-normal-loop
                   form
                   (lambda ()
                     (add-symbol! `(symbol ,name :class variable :type ,(symbol-type unit array)
                                           :shape (,@(butlast shape) (bounds nil (text "*"))) :attributes (new saved)
                                           :storage (local ,(unit-key unit) ,name 0) :like ,array :grid t))
                     (and agree? (substitute elements (normal-form-loop form)))))))
    (if (eq? changed form)
        form
        (normal-form-with (with-conditions changed (append-map splitting-conditions splittings))
                          :grids (cons (make-grid :name name :array array :layouts (map splitting-layout splittings)
                                                  :wide (any (lambda (`(,_ ,element))
                                                               (member +wide-integer+
                                                                       (map (partial expression-type unit)
                                                                            (cddr element))))
                                                             uses))
                                       (normal-form-grids form))))))

(defun without-grids (form tree)
  "TREE, which a plan has made of the loop of FORM, in terms of the flattened arrays."
  (let ((grid-of (lambda (name) (find (lambda (grid) (eq? (grid-name grid) name)) (normal-form-grids form))))
        (unit (normal-form-unit form)))
    (rewrite (match-lambda
              (`(element ,(? grid-of name) . ,digits) (flattened-element unit (grid-of name) digits))
              (`(intrinsic size (var ,(? grid-of name)) 1)
               (match (first (grid-layouts (grid-of name)))
                 (`(,_ (,pitch ,_) . ,_) pitch)
                 (_ `(intrinsic size (var ,(grid-array (grid-of name))) 1))))
              (other other))
             tree)))

(defun flattened-element (unit grid digits)
  "The element of the array of GRID that its subscripts DIGITS stand for."
  `(element ,(grid-array grid)
            ,@(map (lambda (layout)
                     (let* ((terms (map (lambda (`(,pitch ,origin))
                                          (let ((digit (pop! digits)))
                                            (if (eq? origin 0) (list digit pitch) (list (plus digit origin) pitch))))
                                        layout))
                            (subscript (if (rest terms) (apply plus (map (partial apply times) terms))
                                           (first (first terms)))))
                       (if (and (grid-wide grid) (rest terms)) (widened-within unit subscript) subscript)))
                   (grid-layouts grid))))

(defun with-rows-counted (form)
  "FORM with each loop that runs along a column of a flattened array counting from the start of that column."
  (let ((unit (normal-form-unit form)) (root (normal-form-loop form)))
    (if (and (contains-node? '(*) (map loop-control (rest (nest-loops root)))) (structured? root))
        (with-normal-statements form (lambda (statement)
                                       (list (if-let (start (and (do-loop? statement)
                                                                 (column-start unit root statement)))
                                                 (shifted-by unit statement (minus 0 start))
                                                 statement))))
        form)))

(defun column-start (unit root loop)
  "The multiple of an outer index of the nest ROOT that both bounds of LOOP have, or nil."
  (when-let* ((written (find-loop unit loop))
              (outer (and (safe-bounds? unit written) (invariant-in? unit written (loop-control written))
                          (map loop-variable (counted-loops-around unit written))))
              (ends (map full-poly (list (loop-first loop) (loop-last loop))))
              (start (poly-of-terms (apply intersection
                                           (map (lambda (end) (poly-terms (poly- end (steady-part outer end))))
                                                ends)))))
    (and (or (likely-pitches unit root outer (list start))
             (and (not (integer? start)) (integer? (apply poly- ends))))
         (equal? (wider-type (expression-type unit (poly->expression start)) (index-type unit loop))
                 (index-type unit loop))
         (poly->expression start))))

(defun counting-up (form)
  "FORM with a step of 1, if its loop only counts down."
  (let ((unit (normal-form-unit form)) (loop (normal-form-loop form)))
    (if (and (eq? (literal-step loop) -1) (not (mentions? (loop-body loop) (loop-index loop))) (own-index? unit loop))
        (with-normal-loop form (lambda () (loop-with loop :from (loop-last loop) :to (loop-first loop) :step 1)))
        form)))

(defun with-plain-origins (form)
  "FORM with each index shifted that no subscript has bare, so that most of them do."
  (let ((unit (normal-form-unit form)))
    (if (structured? (normal-form-loop form))
        (with-normal-statements form (lambda (statement)
                                       (list (if (do-loop? statement)
                                                 (or (reflected-loop unit statement) (shifted-loop unit statement))
                                                 statement))))
        form)))

(defun moving-subscripts (loop)
  "The subscripts in LOOP that name its index."
  (filter (partial occurs? (loop-variable loop)) (append-map cddr (collect-nodes '(element) (loop-body loop)))))

(defun shifted-loop (unit loop)
  "LOOP, with its index shifted by the number that its subscripts add to it, if they all add one."
  (let* ((index (loop-variable loop))
         (subscripts (moving-subscripts loop))
         (offsets (and (not (member index subscripts)) (filter integer? (map (lambda (s) (minus s index)) subscripts))))
         (shift (and offsets (first (max-by length (group-by identity offsets))))))
    (cond ((and shift (< (abs shift) +least-pitch+)) (shifted-by unit loop shift))
          ((when-let (start (triangle-start unit loop subscripts)) (shifted-by unit loop start)))
          (else loop))))

(defun triangle-start (unit loop subscripts)
  "The outer index, plus a constant, that all the SUBSCRIPTS of LOOP add to its own, if they run from there to a fixed
end; else nil."
  (when-let* ((`(,start) (unique (map (lambda (subscript) (minus subscript (loop-variable loop))) subscripts)))
              (own (find-statement unit (statement-id loop))))
    (and (equal? (index-type unit loop) +default-integer+)
         (any (lambda (around) (and (integer? (minus start (loop-variable around)))
                                    (equal? (index-type unit around) +default-integer+)
                                    (not (mentions? (plus (loop-last loop) start) (loop-index around)))))
              (counted-loops-around unit own))
         start)))

(defun reflected-loop (unit loop)
  "LOOP counting down, if it counts up by one but all its subscripts fall as its index rises, as N + 1 - KB does."
  (when-let* ((index (loop-variable loop))
              (subscripts (moving-subscripts loop))
              (falling? (and (eq? (loop-step loop) 1) (inner-loops loop)
                             (every (lambda (subscript) (eq? (index-coefficient subscript (loop-index loop)) -1))
                                    subscripts)))
              (mirror (find (partial fixed-integer? unit (find-loop unit loop))
                            (map (lambda (subscript) (plus subscript index)) subscripts)))
              (open? (can-recount? unit loop)))
    (loop-with loop :from (minus mirror (loop-first loop)) :to (minus mirror (loop-last loop)) :step -1
               :body (with-integers-replaced unit `((,index ,(minus mirror index))) (loop-body loop)))))

(defun can-recount? (unit loop)
  "Whether nothing but its own statements, which name it plainly, sees the index of LOOP."
  (and (not (mentions? (list (append-map calls-in (statements-inside loop)) (collect-nodes '(io stop) loop))
                       (loop-index loop)))
       (not (control-obstacle unit (find-loop unit loop))) (own-index? unit (find-loop unit loop))))

(defun shifted-by (unit loop shift)
  "LOOP with the integer expression SHIFT added to its index, if that can be done."
  (let ((index (loop-variable loop))
        (moved (lambda (bound) (if (integer? shift)
                                   (shifted-bound bound shift)
                                   (poly->expression (poly+ (full-poly bound) (full-poly shift)))))))
    (if (can-recount? unit loop)
        (loop-with loop :from (moved (loop-first loop)) :to (moved (loop-last loop))
                   :body (with-integers-replaced unit `((,index ,(minus index shift))) (loop-body loop)))
        loop)))
