;;; A table of which only the last cell is ever read need not be stored.

(defun only-corner-needed? (unit lattice table)
  "Whether all that UNIT reads of TABLE outside the rows of LATTICE is its last cell, straight after them. The cells
start at the same place in every run, so no run has the edge of another among its cells."
  (let* ((rows (lattice-rows lattice))
         (variable (find-variable unit (second (table-use-here table))))
         (corner (corner-element lattice table))
         (later (take-while (lambda (statement)
                              (and (invariant-in? unit statement (cddr corner))
                                   (not (contains-node? '(label entry) statement))))
                            (rest (drop-while (complement (partial same-statement? rows))
                                              (statement-block unit rows))))))
    (and (not (unit-nest unit)) (not (table-use-first-turn table)) (not (variable-aliases unit variable))
         (not (used-aliases unit nil variable)) (not (variable-whole variable)) (not (variable-has? variable 'new))
         (every (lambda (element) (constant-value unit (nth (+ 2 (table-use-across table)) element)))
                (elements-of (variable-name variable) (without (lattice-cells lattice) (loop-body rows))))
         (every (compose (partial constant-value unit) loop-first) (list rows (lattice-cells lattice)))
         (every (lambda (`(,statement ,reference))
                  (or (inside? unit statement rows) (matches? statement `(allocation ,_ ,_ nil . ,_))
                      (and (write-reference? reference) (not (reference-call reference)))
                      (and (not (reference-indirect reference)) (not (passes-aggregate? reference))
                           (any (partial same-statement? statement) (all-statements later))
                           (equal? (reference-designator reference) corner))))
                (variable-uses unit nil variable))
         (kept-to-unit? unit variable))))

(defun corner-element (lattice table)
  "The element of TABLE for the last cell of LATTICE."
  (tidy-element (substitute (map (lambda (loop) `(,(loop-variable loop) (paren ,(loop-last loop))))
                                 (list (lattice-rows lattice) (lattice-cells lattice)))
                            (table-use-here table))))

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
        (else (and (eq? (car (variable-area variable)) 'module) (followable? unit variable)
                   (not (unit-has? unit 'recursive)) (not (getf (unit-outline unit) :recursive))
                   (subset? (naming-readers (unit-program unit) variable) (list (unit-ref unit :index)))))))

(defun fixed-layout? (variable)
  "Whether the bounds of the matrix VARIABLE that place its elements are numbers."
  (matches? (variable-shape variable) `((bounds ,(? integer?) ,(? integer?)) (bounds ,(? integer?) ,_))))

(defun naming-readers (program variable)
  "The numbers of the units of PROGRAM that may read the global array VARIABLE by a name of their own."
  (program-fact program `(naming-readers ,(variable-identity variable))
                (lambda ()
                  (filter (lambda (index)
                            (let* ((unit (unit-as-read program index)) (own (adopt-variable unit variable)))
                              (and (not (variable-foreign own))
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
