;;; Recurrences over rows and columns, as in dynamic programming. Each cell takes from the one to its left, the one
;;; above and the one between those, be they kept in a table, in a row or two, or in scalars.

(defrecord lattice "The loop ROWS around the loop CELLS. BEFORE and AFTER hold the other statements of a row, and
row-copies. An element of the arrays LINES belongs to the column that is OFFSET less than its subscript. TABLES has a
table-use for each array with an element for each cell. SCALARS names what each row has to itself, and SEARCHES keep a
best cell. TALLIES names sums and extremes, and PATCHES are what else has an element for each cell. It is all as it
seems if CONDITIONS hold before ROWS."
  (rows cells before after lines offset tables scalars searches tallies patches conditions))

(defun scalar-statements? (unit body)
  "Whether BODY is only IFs and assignments to scalars and single elements."
  (every (lambda (statement)
           (or (statement-is? statement 'if 'continue)
               (and (statement-is? statement 'assign) (matches? (third statement) `(,(or 'var 'element) . ,_))
                    (scalar-expression? unit (third statement)))))
         (all-statements body)))

(defun row-parts (unit rows)
  "(BEFORE CELLS AFTER) for the statements of ROWS, or nil if it has another shape."
  (let* ((parts (append-map (lambda (statement) (or (row-copies unit rows statement) (list statement)))
                            (loop-body rows)))
         (statements (remove row-copy? parts)))
    (match (filter do-loop? statements)
      (`(,cells)
       (and (scalar-statements? unit (append (loop-body cells) (without cells statements)))
            (let ((before (take-while (lambda (part) (not (eq? part cells))) parts)))
              (list before cells (drop parts (1+ (length before)))))))
      (_ nil))))

(defun own-to-row? (unit rows after name)
  "Whether ROWS names just one element of the array NAME in each row, another in each, and none in the parts AFTER."
  (match (elements-of name rows)
    (`((element ,_ . ,subscripts))
     (and (not (mentions? (remove row-copy? after) name))
          (any (lambda (subscript) (offset-from subscript rows)) subscripts)
          (every (lambda (subscript) (or (offset-from subscript rows) (constant-value unit subscript))) subscripts)))
    (_ nil)))

(defun own-to-column? (unit rows cells name)
  "Whether CELLS name just one element of the array NAME in each column, the same in all ROWS, and another in each."
  (match (elements-of name cells)
    (`((element ,_ . ,subscripts))
     (let ((steady (substitute `((,(loop-variable cells) 1)) subscripts)))
       (and (every (partial testable-trips? unit) steady) (invariant-in? unit rows steady)
            (not (mentions? subscripts (loop-index rows)))
            (any (lambda (subscript) (match (axis-sign subscript cells)
                                       ((? pair? sign) (proves? unit rows `(/= ,sign 0)))
                                       (sign sign)))
                 subscripts))))
    (_ nil)))

(defun beside-cells? (cells offset subscript)
  "Whether SUBSCRIPT, less OFFSET, is plainly no column of CELLS."
  (and (not (matches? subscript `(range . ,_)))
       (let ((below (minus (plus (loop-first cells) offset) subscript))
             (above (minus subscript (plus (loop-last cells) offset))))
         (or (and (integer? below) (positive? below)) (and (integer? above) (positive? above))))))

(defun used-in-the-open? (unit rows variable)
  "Whether the text of ROWS shows each use of VARIABLE, and no procedure changes it or is given more than one element."
  (and (not (used-aliases unit rows variable)) (not (variable-has? variable 'pointer))
       (every (lambda (`(,_ ,reference))
                (not (or (reference-indirect reference) (passes-aggregate? reference)
                         (and (reference-call reference) (write-reference? reference)))))
              (variable-uses unit rows variable))))

(defun variable-role (unit lattice variable)
  "What VARIABLE, which the rows of LATTICE write, is to them: `edge` if no cell uses it, `cell` for a temporary,
`scalar`, `tally` for a reduction that each row can keep for itself, `sum` for another, `row` or `column` for an
array with an element for each, `line`, a table-use, a list of patches or a search; else nil."
  (let* ((rows (lattice-rows lattice)) (cells (lattice-cells lattice)) (name (variable-name variable))
         (`(,copies ,edges) (partition row-copy? (append (lattice-before lattice) (lattice-after lattice))))
         (copied? (member name (append (map row-copy-target copies) (map row-copy-source copies))))
         (square? (rectangular? (list rows cells)))
         (set? (set-member? (written-names unit cells) name))
         (apart? (lambda (position offset)
                   (every (lambda (element) (beside-cells? cells offset (nth (+ 2 position) element)))
                          (elements-of name edges)))))
    (cond ((not (used-in-the-open? unit rows variable)) nil)
          ((not (or copied? (mentions? cells name))) 'edge)
          ((not (type-bytes (variable-type variable))) nil)
          ((variable-shape variable)
           (cond ((occurs? `(var ,name) (cons cells edges)) nil)
                 ((and square? (line? cells (lattice-offset lattice) variable))
                  (and (apart? 0 (lattice-offset lattice)) 'line))
                 (copied? nil)
                 ((and (own-to-column? unit rows cells name) (not (mentions? edges name))) 'column)
                 ((own-to-row? unit rows (lattice-after lattice) name) 'row)
                 ((when-let (table (and square? (table-use-of unit rows cells name)))
                    (and (apart? (table-use-across table) (offset-from (table-column table) cells)) table)))
                 (else (and (not (mentions? edges name)) (copyable-patches unit rows cells variable)))))
          ((not (and (plain-scalar? variable) (always-readable? variable))) nil)
          ((not set?) 'scalar)
          ((temporary-of? unit cells variable) (and (not (needed-after? unit rows variable)) 'cell))
          ((mentions? (remove row-copy? (lattice-after lattice)) name) nil)
          ((temporary-of? unit rows variable) 'scalar)
          ((mentions? edges name) nil)
          ((when-let (search (search-for unit rows variable))
             (and (member (search-relation search) '(< >))
                  (every (compose plain-scalar? (partial find-variable unit)) (search-names search))
                  search)))
          (else (when-let (operator (scalar-reduction? unit rows variable))
                  (if (and (member operator '(+ max min)) (only-plain-uses? unit rows variable)
                           (or (not (eq? operator '+)) (definable? unit rows variable)))
                      'tally
                      'sum))))))

(defun table-patch (unit lattice table)
  "TABLE of LATTICE as a patch, unless its rows take turns. Its edges must be there before any cell runs, so each row
may store only its own, and before its cells."
  (let ((name (second (table-use-here table))))
    (and (not (table-use-first-turn table)) (not (mentions? (lattice-after lattice) name))
         (every (lambda (element) (eq? (minus (nth (- 3 (table-use-across table)) element) (table-row table)) 0))
                (elements-of name (stored-targets (lattice-before lattice))))
         (match (stored-patches unit (lattice-rows lattice) (lattice-cells lattice) name)
           (`(,only) only)
           (_ nil)))))

(defun certain-elements (cells)
  "The elements that each of CELLS reads or stores, in tidy form."
  (map tidy-element
       (filter (lambda (part) (and (matches? part `(element . ,_)) (not (contains-node? '(range) part))))
               (append-map (lambda (statement)
                             (append (and (statement-is? statement 'assign) (list (third statement)))
                                     (statement-parts statement)))
                           (loop-body cells)))))

(defun left-element (lattice name)
  "The element of the line NAME of LATTICE to the left of the present cell, if the cells read that; else nil."
  (let* ((cells (lattice-cells lattice))
         (left `(element ,name ,(plus (loop-variable cells) (1- (lattice-offset lattice))))))
    (and (member left (map tidy-element (elements-of name cells))) left)))

(defun read-neighbours (lattice table)
  "Those of the steps (DOWN RIGHT) to a neighbour in TABLE that the cells of LATTICE take."
  (let ((read (map tidy-element (elements-of (second (table-use-here table)) (lattice-cells lattice)))))
    (filter (lambda (step) (member (apply neighbour table step) read)) '((0 -1) (-1 0) (-1 -1)))))

(defun fetched-elements (lattice)
  "The elements that a sweep by diagonals reads for each cell of LATTICE, whichever way its tests go."
  (append (append-map (lambda (name)
                        (when-let (left (left-element lattice name))
                          (list left `(element ,name ,(plus (third left) 1)))))
                      (lattice-lines lattice))
          (append-map (lambda (table)
                        (let ((steps (read-neighbours lattice table)))
                          (map (partial apply neighbour table)
                               (if (member '(-1 -1) steps) (unique (cons '(-1 0) steps)) steps))))
                      (lattice-tables lattice))))

(defun bounds-conditions (unit lattice `(element ,name . ,subscripts))
  "The conditions under which this element exists for each cell of LATTICE. A table reaches as far as it is stored, and
of two rows that take turns only the first to be read may never be stored."
  (let* ((loops (list (lattice-cells lattice) (lattice-rows lattice)))
         (table (find (lambda (table) (eq? (second (table-use-here table)) name)) (lattice-tables lattice)))
         (turn (and table (table-use-first-turn table))))
    (append-map (lambda (subscript `(,low ,high))
                  (let ((at (lambda (end)
                              (fold (lambda (e loop) (bound-at e (loop-index loop) (end loop))) subscript loops))))
                    (cond ((and turn (not (offset-from subscript (first loops)))) `((<= ,low ,turn) (>= ,high ,turn)))
                          (table `((<= ,low ,(at loop-first))))
                          (else `((<= ,low ,(at loop-first)) (>= ,high ,(at loop-last)))))))
                subscripts (declared-ranges (find-variable unit name)))))

(define +most-lattice-rows+ 4000000 "A sweep by diagonals keeps a few numbers for each row, and so takes no more rows.")

(defun tightest (conditions)
  "CONDITIONS without those for which another sets the same thing a plainly tighter limit."
  (let ((all (unique conditions)))
    (remove (lambda (`(,relation ,thing ,limit))
              (any (match-lambda (`(,(? (partial eq? relation)) ,(? (partial equal? thing)) ,other)
                                  (let ((gap (minus other limit)))
                                    (and (integer? gap) (case relation ((<=) (< gap 0)) ((>=) (> gap 0)) (else nil)))))
                                 (_ nil))
                   all))
            all)))

(defun lattice-needs (unit lattice)
  "The conditions of LATTICE that are not known to hold."
  (let* ((rows (lattice-rows lattice)) (cells (lattice-cells lattice)) (offset (lattice-offset lattice))
         (copies (filter row-copy? (append (lattice-before lattice) (lattice-after lattice)))))
    (remove (lambda (condition) (or (equal? (second condition) (third condition)) (proves? unit rows condition)))
            (tightest `(,(runs-condition (cells-hull unit rows cells)) ,(runs-condition rows)
                      (<= ,(loop-last rows) ,+most-lattice-rows+)
                      (>= ,(loop-first rows) ,(- +most-lattice-rows+))
                      ,@(append-map (lambda (copy)
                                      `(,@(row-copy-conditions copy)
                                        (<= ,(row-copy-from copy) ,(plus (loop-first cells) offset))
                                        (>= ,(row-copy-to copy) ,(plus (loop-last cells) offset))))
                                    copies)
                      ,@(patches-conditions unit rows cells (lattice-patches lattice))
                      ,@(append-map (partial bounds-conditions unit lattice)
                                    (remove (lambda (element) (surely-sets? element (loop-body cells)))
                                            (difference (fetched-elements lattice) (certain-elements cells)))))))))

(defun lattice-shape-obstacle (unit rows cells)
  "Why the loop ROWS and its loop CELLS do not run over a plain rectangle, band or triangle; or nil."
  (or (shape-obstacle unit rows) (order-obstacle unit rows) (any (partial control-obstacle unit) (inner-loops rows))
      ;; A row-copy allocates nothing under its conditions.
      (when-let (`(,statement ,_) (find (lambda (`(,statement ,_))
                                          (not (and (member statement (loop-body rows))
                                                    (row-copies unit rows statement))))
                                        (reshapings-within unit rows)))
        (refuse unit statement 'allocation "this may allocate an array again"))
      (kind-obstacle unit (list rows cells))
      (and (not (rectangular? (list rows cells))) (any (partial row-copies unit rows) (loop-body rows))
           (refuse unit cells 'shape "its rows are copied, but are not all alike"))
      (step-obstacle unit rows '(1)) (step-obstacle unit cells '(1))
      (and (not (and (safe-bounds? unit rows) (safe-bounds? unit cells) (cells-hull unit rows cells)
                     (not (contains-node? '(implied-do) rows))
                     (every (partial intrinsic-available? unit) '(lbound ubound abs))))
           (refuse unit cells 'shape "its rows are not all alike"))))

(defanalysis lattice-of (unit rows)
  "The lattice that the loop ROWS is, or a refusal."
  (block search
    (let* ((fail (lambda (refusal) (when refusal (return-from search refusal))))
           (`(,before ,cells ,after)
            (or (row-parts unit rows)
                (fail (refuse unit rows 'shape "it is not one loop among edges and copies of rows"))))
           (offset (any (match-lambda (`(element ,_ ,subscript) (offset-from subscript cells)) (_ nil))
                        (stored-targets cells)))
           (shape (make-lattice :rows rows :cells cells :before before :after after :offset (or offset 0)))
           (roles (or (fail (lattice-shape-obstacle unit rows cells))
                      (map (lambda (variable)
                             (list (variable-name variable)
                                   (or (variable-role unit shape variable)
                                       (fail (refuse unit rows 'dependence
                                                     (format "~a is not passed from cell to neighbouring cell"
                                                             (variable-label variable))
                                                     :variable variable)))))
                           (remove (partial only-an-index? unit rows) (written-variables unit rows)))))
           (having (lambda (role) (map first (filter (lambda (entry) (eq? (second entry) role)) roles))))
           (lattice (lattice-with shape :lines (having 'line) :scalars (having 'scalar) :tallies (having 'tally)
                                  :tables (filter table-use? (map second roles))
                                  :patches (append (flatten-once (filter pair? (map second roles)))
                                                 (read-patches unit rows cells))
                                  :searches (unique (filter search? (map second roles))))))
      (let ((conditions (lattice-needs unit lattice)))
        (if (any (match-lambda (`(intrinsic ubound (var ,name) ,_) (assumed-size? (find-variable unit name))) (_ nil))
                 (collect-nodes '(intrinsic) conditions))
            (refuse unit rows 'shape "the size of a row is not declared")
            (lattice-with lattice :conditions conditions))))))
