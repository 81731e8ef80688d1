;;; A table of which only the last row and the last column are ever read need not be stored.

(defun unstored-table (unit lattice table)
  "(NAME RIM...) if all that UNIT reads of the cells of TABLE outside the rows of LATTICE is those `read-rim`s, straight
after them; else nil. The cells start at one place in every run, so no run has the edge of another among its cells."
  (let* ((rows (lattice-rows lattice))
         (variable (find-variable unit (second (table-use-here table))))
         (later (all-statements
                 (take-while (lambda (statement)
                               (and (invariant-in? unit statement (cddr (corner-element lattice table)))
                                    (not (contains-node? '(label entry) statement))))
                             (rest (drop-while (complement (partial same-statement? rows))
                                               (statement-block unit rows)))))))
    (when-let* ((own? (and (not (unit-nest unit)) (not (table-use-first-turn table))
                           (not (variable-aliases unit variable)) (not (used-aliases unit nil variable))
                           (not (variable-whole variable)) (not (variable-has? variable 'new))))
                (fixed? (every (lambda (element) (constant-value unit (nth (+ 2 (table-use-across table)) element)))
                               (elements-of (variable-name variable)
                                            (without (lattice-cells lattice) (loop-body rows)))))
                (start? (every (compose (partial constant-value unit) loop-first) (list rows (lattice-cells lattice))))
                (rims (map (lambda (use) (read-rim unit lattice table later use)) (variable-uses unit nil variable))))
      (and (every identity rims) (kept-to-unit? unit variable)
           (cons (variable-name variable) (intersection '(row column) rims))))))

(defun read-rim (unit lattice table later `(,statement ,reference))
  "Which cells of TABLE this use may read after the rows of LATTICE: `none`, the last `corner`, `row` or `column`, or
nil for others. Only the statements LATER see the cells of the run just before."
  (let ((rows (lattice-rows lattice)) (across (+ 2 (table-use-across table)))
        (element (reference-designator reference)))
    (cond ((or (inside? unit statement rows)
               (and (matches? statement `(allocation ,_ ,_ nil . ,_)) (reads-nothing? unit (list statement reference)))
               (and (write-reference? reference) (not (reference-call reference))))
           'none)
          ((or (reference-indirect reference) (passes-aggregate? reference) (not (matches? element `(element ,_ ,_ ,_)))
               (not (statement-is? statement 'assign 'if 'io 'call 'while))
               (contains-node? '(implied-do) (statement-header statement))
               (calls-procedure? element))
           nil)
          ((any (lambda (subscript start) (and (integer? subscript) (integer? start) (< subscript start)))
                (cddr element) (map (partial constant-value unit) (cddr (end-element lattice table loop-first))))
           'none)
          ((not (any (partial same-statement? statement) later)) nil)
          (else (let* ((corner (corner-element lattice table))
                       (at? (lambda (k) (equal? (nth k element) (nth k corner))))
                       (within? (lambda (k) (reaches-at-most? unit statement element k (nth k corner)))))
                  (cond ((equal? element corner) 'corner)
                        ((and (at? across) (within? (- 5 across))) 'column)
                        ((and (at? (- 5 across)) (within? across)) 'row)
                        (else nil)))))))

(defun reaches-at-most? (unit statement element k limit)
  "Whether item K of ELEMENT, a subscript or a range in STATEMENT, goes no further than LIMIT."
  (when-let (end (match (nth k element)
                   (`(range ,_ ,to nil)
                    (or to (second (nth (- k 2) (declared-ranges (find-variable unit (second element)))))))
                   (`(range . ,_) nil)
                   (subscript (and (scalar-expression? unit subscript) subscript))))
    (and (invariant-in? unit (statement-header statement) end) (proves? unit statement `(<= ,end ,limit)))))

(defun end-element (lattice table end)
  "The element of TABLE for the cell of LATTICE where both loops are at the bound that the function END gives."
  (tidy-element (substitute (map (lambda (loop) `(,(loop-variable loop) (paren ,(end loop))))
                                 (list (lattice-rows lattice) (lattice-cells lattice)))
                            (table-use-here table))))

(defun corner-element (lattice table)
  "The element of TABLE for the last cell of LATTICE."
  (end-element lattice table loop-last))

(defun kept-to-unit? (unit variable)
  "Whether no other unit reads what UNIT stores in the array VARIABLE, nor does a later call of UNIT see it in another
shape."
  (cond ((not (outlives-call? unit variable)) t)
        ((eq? (unit-kind unit) 'program) (reads-are? unit variable (constantly t)))
        ((own-dummy? variable)
         (and (reads-are? unit variable (constantly t))
              (or (variable-has? variable 'intent-out) (fixed-layout? variable)
                  (and (assumed-shape? variable) (every (compose integer? second) (variable-shape variable)))
                  (null? (exposure-reads (variable-exposure unit nil variable))))))
        (else (and (followable? unit variable)
                   (not (unit-has? unit 'recursive)) (not (getf (unit-outline unit) :recursive))
                   (or (not (or (global-variable? variable) (variable-has? variable 'captured)))
                       (subset? (naming-readers (unit-program unit) variable) (list (unit-ref unit :index))))))))

(defun fixed-layout? (variable)
  "Whether the bounds of the matrix VARIABLE that place its elements are numbers."
  (matches? (variable-shape variable) `((bounds ,(? integer?) ,(? integer?)) (bounds ,(? integer?) ,_))))

(defun naming-readers (program variable)
  "The numbers of the units of PROGRAM that may read the global array VARIABLE by a name of their own."
  (program-fact program `(naming-readers ,(variable-identity variable))
                (lambda ()
                  (filter (lambda (index)
                            (let* ((unit (unit-as-read program index)) (own (adopt-variable unit variable)))
                              (if (variable-foreign own)
                                  ;; It may lay out the same COMMON block in another way.
                                  (area-variables unit (variable-area variable))
                                  (or (flow-obstacle unit) (unit-has? unit 'varies-with-openmp)
                                      (used-by-declarations? unit own) (variable-aliases unit own)
                                      (intersection '(in-namelist in-statement-function) (variable-attributes own))
                                      (contains-node? '(opaque directive associate) (unit-body unit))
                                      (any (lambda (use)
                                             (not (or (write-use? use) (callees-own? (second use))
                                                      (reads-nothing? unit use))))
                                           (variable-uses unit nil own))))))
                          (range (program-size program))))))

(defun callees-own? (reference)
  "Whether REFERENCE is one that a callee makes by a name of its own."
  (and (reference-call reference) (not (reference-designator reference))))
