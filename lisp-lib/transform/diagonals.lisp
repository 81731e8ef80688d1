;;; A lattice swept by diagonals, whose cells do not wait for each other. The rows go in bands. What a cell hands to the
;;; next in its row is kept in an array with an element for each row, and what it hands down in one for each column. So
;;; a diagonal walks them all in steps of one.

(define +band-gap+ 32 "The elements between those of two bands, so that no two threads store into one line of a cache.")

(defrecord relay "What goes round the cells for one variable: statements that come FIRST of all, at the START of each
row, at the ENTRY and the END of each cell, in the LATER pass over the rows, and LAST. The LOADS come before each tile,
and the STORES after it. STAND-INS has the (OLD NEW) within a cell. Each thread has its own of the variables PRIVATE."
  (first start entry end later last loads stores stand-ins private))

(defun scalar-relay (per-row name)
  "The relay that gives each row its own scalar NAME. PER-ROW declares an array for that, and returns its element."
  (let ((own (per-row name 'by_row)))
    (make-relay :start (list (new-assignment own `(var ,name))) :stand-ins `(((var ,name) ,own)))))

(defun search-relay (per-row search)
  "The relay by which each row has its own SEARCH, and the first of the best rows wins."
  (let* ((relays (map (partial scalar-relay per-row) (search-names search)))
         (stand-ins (append-map relay-stand-ins relays)))
    (make-relay :start (append-map relay-start relays) :stand-ins stand-ins
                :later (list (new-if (cons (search-relation search) (reverse (first stand-ins)))
                                     (map (partial apply new-assignment) stand-ins))))))

(defun tally-relay (unit rows per-row name)
  "The relay that gives each of ROWS its own sum or extreme NAME. gfortran runs a loop with a REDUCTION clause one
iteration at a time once it has copied it."
  (let ((own (per-row name 'by_row)) (total `(var ,name))
        (operator (scalar-reduction? unit rows (find-variable unit name))))
    (make-relay :start (list (new-assignment own (if (eq? operator '+) 0 total))) :stand-ins `((,total ,own))
                :later (list (if (eq? operator '+)
                                 (new-assignment total `(+ ,total ,own))
                                 (new-if (list (if (eq? operator 'max) '> '<) own total)
                                         (list (new-assignment total own))))))))

(defun at-first (loop tree)
  "The element TREE for the first iteration of LOOP."
  (tidy-element (substitute `((,(loop-variable loop) (paren ,(loop-first loop)))) tree)))

(defun at-last (loop tree)
  "The element TREE for the last iteration of LOOP."
  (at-first (loop-with loop :from (loop-last loop)) tree))

(defun line-relay (lattice per-row name)
  "The relay that hands on the element of the line NAME of LATTICE, or nil if no cell looks to its left."
  (when-let (left (left-element lattice name))
    (let ((own (per-row name 'left)))
      (make-relay :start (list (new-assignment own (at-first (lattice-cells lattice) left)))
                  :end (list (new-assignment own `(element ,name ,(plus (third left) 1))))
                  :stand-ins `((,left ,own))))))

(defun passing-relay (unit lattice name)
  "The relay that keeps the element of the line NAME in a scalar, if each cell sets it only to have it copied into
another line. NAME gets its last row from that one. It is nil for any other line."
  (let* ((cells (lattice-cells lattice)) (column (plus (loop-variable cells) (lattice-offset lattice)))
         (own `(element ,name ,column))
         (copies (filter row-copy? (append (lattice-before lattice) (lattice-after lattice)))))
    (match (filter (lambda (copy) (member name (list (row-copy-source copy) (row-copy-target copy)))) copies)
      (`(,copy)
       (let ((heir (row-copy-target copy)))
         (and (member copy (lattice-after lattice)) (not (eq? heir name))
              (= (count (compose (partial eq? heir) row-copy-target) copies) 1)
              (equal? (symbol-type unit heir) (symbol-type unit name))
              (surely-sets? own (with-tidy-elements (list name) (loop-body cells)))
              (let ((here (here-variable! unit name)))
                (make-relay :stand-ins `((,own ,here)) :private (list here)
                            :last (list (loop-copy cells (list (new-assignment own `(element ,heir ,column))))))))))
      (_ nil))))

(defun table-relay (unit lattice per-row table unstored)
  "The relay that hands on the elements of TABLE. If it is UNSTORED, it gets only the rims which that names."
  (let* ((cells (lattice-cells lattice)) (name (second (table-use-here table))) (stored? (not unstored))
         (steps (read-neighbours lattice table))
         (here (here-variable! unit name))
         (above (and (or (assoc -1 steps) (not stored?)) (per-column! unit cells name 'above)))
         (top (if-let (turn (table-use-first-turn table))
                  (table-element table (table-column table) turn)
                  (at-first (lattice-rows lattice) (neighbour table -1 0))))
         (handed (filter-map (lambda (`(,step ,suffix ,value))
                               (and (member step steps)
                                    (list (apply neighbour table step) (per-row name suffix) value)))
                             `(((-1 -1) corner ,above) ((0 -1) left ,here))))
         (kept (cond ((table-use-first-turn table) (turns-relay unit cells table above))
                     (stored? (make-relay :end (list (new-assignment (table-use-here table) here))))
                     (else (rims-relay lattice per-row table (rest unstored) here above
                                       (lookup (neighbour table 0 -1) handed))))))
    (make-relay :first (and (assoc -1 steps) (list (loop-copy cells (list (new-assignment above top)))))
                :start `(,@(map (lambda (`(,element ,own ,_)) (new-assignment own (at-first cells element))) handed)
                         ,@(relay-start kept))
                :end `(,@(map (lambda (`(,_ ,own ,value)) (new-assignment own value)) handed)
                       ,@(relay-end kept) ,@(and above (list (new-assignment above here))))
                :later (relay-later kept) :last (relay-last kept) :private (list here)
                :stand-ins `((,(table-use-here table) ,here) (,(neighbour table -1 0) ,above) ,@(map butlast handed)))))

(defun rims-relay (lattice per-row table rims here above left)
  "The relay that stores the last cell of TABLE and its RIMS. ABOVE ends with the last row. LEFT ends with the last
column, or is nil if no cell hands its value HERE to the next."
  (let* ((cells (lattice-cells lattice))
         (column (and (member 'column rims) (or left (per-row (second (table-use-here table)) 'last))))
         (store (lambda (loop value) (list (new-assignment (at-last loop (table-use-here table)) value)))))
    (make-relay :end (and column (not left) (list (new-assignment column here)))
                :later (and column (store cells column))
                :last (list (if (member 'row rims)
                                (loop-copy cells (store (lattice-rows lattice) above))
                                (new-assignment (corner-element lattice table) (at-last cells above)))))))

(defun patch-relay (unit tile patch)
  "The relay that keeps PATCH in a buffer for TILE."
  (let* ((at (tile-buffer! unit tile (second (patch-home patch)) (patch-steps patch))) (place (at 0 0)))
    (make-relay :loads (patch-loads tile patch place)
                :stores (and (patch-stored? patch) (list (tile-store tile (patch-home patch) place)))
                :stand-ins (map (lambda (`(,element . ,shift)) (list element (apply at shift))) (patch-shifts patch))
                :private `((var ,(second place))))))

(defun lone-operand? (patch)
  "Whether a cell reads one element of PATCH and stores none, so that a buffer would not repay its filling."
  (not (or (patch-stored? patch) (rest (patch-shifts patch)))))

(defun operand-relay (unit element)
  "The relay that reads ELEMENT before any test of a cell, where it need not be masked."
  (let ((here (here-variable! unit (second element))))
    (make-relay :entry (list (new-assignment here element)) :stand-ins `((,element ,here)) :private (list here))))

(defun here-variable! (unit name)
  "A new scalar for the element of the array NAME that belongs to the present cell."
  `(var ,(declare-variable! unit (str (variable-label (find-variable unit name)) "_here") :like name)))

(defun per-column! (unit cells name suffix)
  "The element for the present one of CELLS of a new array that is named after NAME and SUFFIX."
  `(element ,(declare-scratch! unit (str (variable-label (find-variable unit name)) "_" suffix) name
                               `((,(loop-first cells) ,(loop-last cells))))
            ,(loop-variable cells)))

(defun turns-relay (unit cells table above)
  "The relay that leaves the last two rows in TABLE, whose rows take turns. ABOVE holds the very last."
  (let ((older (per-column! unit cells (second (table-use-here table)) 'older))
        (turns (map (lambda (stem) `(var ,(declare-variable! unit stem))) '(last_turn turn_before)))
        (store (lambda (turn value) (new-assignment (table-element table (table-column table) turn) value))))
    (make-relay :start (map new-assignment turns (list (table-row table) (table-use-above table)))
                :end (list (new-assignment older above))
                :last (list (loop-copy cells (map store turns (list above older)))))))

(defun lattice-relays (unit lattice tile per-row unstored)
  "The relays of LATTICE. UNSTORED has each `unstored-table`."
  (append (map (partial scalar-relay per-row) (filter (partial needed-by-cells? lattice) (lattice-scalars lattice)))
          (map (partial search-relay per-row) (lattice-searches lattice))
          (map (partial tally-relay unit (lattice-rows lattice) per-row) (lattice-tallies lattice))
          (filter-map (partial line-relay lattice per-row) (lattice-lines lattice))
          (filter-map (partial passing-relay unit lattice) (lattice-lines lattice))
          (map (lambda (table)
                 (let ((rims (assoc (second (table-use-here table)) unstored)))
                   (if-let (patch (and (not rims) (table-patch unit lattice table)))
                       (patch-relay unit tile patch)
                       (table-relay unit lattice per-row table rims))))
               (lattice-tables lattice))
          (map (lambda (patch)
                 (if (lone-operand? patch) (operand-relay unit (patch-home patch)) (patch-relay unit tile patch)))
               (lattice-patches lattice))))

(defun needed-by-cells? (lattice name)
  "Whether the cells of LATTICE name the scalar NAME outside the subscripts of their tables."
  (let ((tables (map (compose second table-use-here) (lattice-tables lattice))))
    (mentions? (rewrite (lambda (node) (if (and (eq? (car node) 'element) (member (second node) tables)) 0 node))
                        (lattice-cells lattice))
               name)))

(defun copy-at (copy subscript)
  "The assignment that does the row-copy COPY for SUBSCRIPT."
  (new-assignment `(element ,(row-copy-target copy) ,subscript)
                  (or (row-copy-value copy) `(element ,(row-copy-source copy) ,subscript))))

(defun edge-statements (unit lattice parts)
  "The statements among PARTS of LATTICE, with what its row-copies do to the left and to the right of the cells."
  (let* ((cells (lattice-cells lattice)) (offset (lattice-offset lattice))
         (proved? (partial proves? unit (lattice-rows lattice)))
         (piece (lambda (copy from to)
                  (cond ((proved? `(> ,from ,to)) nil)
                        ((proved? `(== ,from ,to)) (list (copy-at copy to)))
                        (else (list (copy-at copy `(range ,from ,to nil))))))))
    (append-map (lambda (part)
                  (if (row-copy? part)
                      (append (piece part (row-copy-from part) (plus (loop-first cells) offset -1))
                              (piece part (plus (loop-last cells) offset 1) (row-copy-to part)))
                      (list part)))
                parts)))

(defun cell-statements (lattice relays)
  "What is done for each cell of LATTICE with RELAYS."
  (let* ((cells (lattice-cells lattice))
         (column (plus (loop-variable cells) (lattice-offset lattice)))
         (copies (lambda (parts) (map (lambda (copy) (copy-at copy column)) (filter row-copy? parts))))
         (names (append (lattice-lines lattice) (map (compose second table-use-here) (lattice-tables lattice)))))
    (append (copies (lattice-before lattice))
            (append-map relay-entry relays)
            (substitute (append-map relay-stand-ins relays) (with-tidy-elements names (loop-body cells)))
            (substitute (filter (lambda (`((,_ ,name . ,subscripts) ,_))
                                  (and (member name (lattice-lines lattice)) (equal? subscripts (list column))))
                                (append-map relay-stand-ins relays))
                        (append (append-map relay-end relays) (copies (lattice-after lattice)))))))

(defun diagonal-span (rows cells skew)
  "(FIRST LAST): the diagonals of the cells of the loops ROWS and CELLS, with SKEW."
  (let ((diagonals (lambda (row columns)
                     (map (lambda (column) (plus (times skew row) (bound-at column (loop-index rows) row))) columns))))
    (list (apply maximum-of (diagonals (loop-first rows) (limits 'max (loop-first cells))))
          (apply minimum-of (append-map (lambda (row) (diagonals row (limits 'min (loop-last cells))))
                                        (limits 'min (loop-last rows)))))))

(defun cell-sharings (unit lattice)
  "How threads share the scalars that the cells of LATTICE write and that get no array."
  (filter-map (lambda (variable)
                (match (variable-role unit lattice variable)
                  ('cell (make-sharing :variable variable :kind 'private))
                  ('sum (variable-sharing unit (lattice-rows lattice) variable))
                  (_ nil)))
              (written-variables unit (lattice-cells lattice))))

(defun busy-bands (bands tile start)
  "The loop BANDS for those whose TILE has a cell, if that is to begin at the diagonal START. A negative quotient may
let in the first band too."
  (let* ((`(,from ,to) (diagonal-span (slant-rows tile) (slant-cells tile) (slant-skew tile)))
         (limit (lambda (margin)
                  (let ((slope (index-coefficient margin (loop-index bands)))
                        (at-first (bound-at margin (loop-index bands) 0)))
                    (if (negative? slope) (divided at-first (- slope)) (divided (minus (1- slope) at-first) slope))))))
    (clipped-loop bands (map (lambda (end) (limit (minus end start))) (limits 'min to))
                  (map (lambda (end) (limit (minus (plus start (slant-length tile) -1) end))) (limits 'max from)))))

(defun fronts-statements (unit lattice bands tile private from-diagonal)
  "The loop BANDS as a pipeline. In each front, a band does one TILE, and trails the band before by one. The function
FROM-DIAGONAL gives the statements for that, and the variables PRIVATE are new."
  (let* ((rows (lattice-rows lattice)) (cells (slant-hull tile)) (stretch (slant-length tile))
         (front `(var ,(declare-variable! unit 'front)))
         (`(,origin ,end) (map (lambda (end) (plus (times (slant-skew tile) (end rows)) (end cells)))
                               (list loop-first loop-last)))
         (start (plus origin (times stretch (minus front (loop-variable bands)))))
         (wave (loop-with (busy-bands bands tile start) :body (from-diagonal start)))
         (wide (conjunction (remove (partial proves? unit rows)
                                    (map (lambda (loop least) `(>= ,(trip-count unit loop) ,least))
                                         (list rows cells) (least-pipelined (slant-size tile) stretch))))))
    (waves-in-region unit
                     (new-loop (second front) 0 (plus (divided (minus end origin) stretch) (loop-last bands)) 1
                               (list wave))
                     (cell-sharings unit lattice) private (and (not (eq? *min-work* 0)) wide))))

(defun least-pipelined (size stretch)
  "The rows and the columns from which tiles of SIZE rows and STRETCH diagonals keep two threads busy."
  (list (* 4 size) (* 2 (+ size stretch))))

(defun band-sweep (unit lattice relays bands tile stretch threads?)
  "Statements for the loop BANDS, in which each sweeps its rows of LATTICE, a TILE at a time if they take a STRETCH."
  (let* ((`(,first-diagonal ,last-diagonal) (diagonal-span (slant-rows tile) (slant-cells tile) (slant-skew tile)))
         (sweep `(,@(append-map relay-loads relays)
                  ,(along-diagonals tile (slant-rows tile) '((0 0)) (cell-statements lattice relays))
                  ,@(append-map relay-stores relays)))
         (ending (lambda (start)
                   (cons (new-assignment (slant-last tile) (minimum-of last-diagonal (plus start stretch -1))) sweep))))
    (cond ((not stretch) (list (loop-with bands :body sweep)))
          (threads? (fronts-statements unit lattice bands tile
                                       (append (map loop-variable (filter do-loop? (all-statements sweep)))
                                               (list (slant-first tile) (slant-last tile))
                                               (append-map relay-private relays))
                                       (lambda (start)
                                         (cons (new-assignment (slant-first tile) (maximum-of first-diagonal start))
                                               (ending start)))))
          (else (list (loop-with bands :body (list (new-loop (second (slant-first tile)) first-diagonal last-diagonal
                                                             stretch (ending (slant-first tile))))))))))

(defun band-tile! (unit lattice band-rows size stretch)
  "The tile of LATTICE in the loop BAND-ROWS, of SIZE rows: a STRETCH of its diagonals, or all of them."
  (let* ((cells (lattice-cells lattice)) (skew (least-skew (lattice-patches lattice)))
         (role (make-loop-role :kind 'diagonals :subject (loop-index band-rows)))
         (`(,from ,to) (if stretch
                           (list `(var ,(declare-index! unit 'tile_start role))
                                 `(var ,(declare-variable! unit 'tile_end)))
                           (diagonal-span band-rows cells skew))))
    (make-slant :rows band-rows :cells cells :hull (cells-hull unit (lattice-rows lattice) cells) :size size
                :first from :last to :length stretch :skew skew
                :diagonal (declare-index! unit 'diagonal role) :lane (declare-variable! unit 'lane))))

(defun diagonal-statements (unit rows size stretch threads? unstored)
  "The statements that sweep the lattice ROWS by diagonals."
  (let* ((lattice (lattice-of unit rows))
         (band `(var ,(declare-variable! unit 'band)))
         (last-band (divided (minus (loop-last rows) (loop-first rows)) size))
         (bands (lambda (body) (new-loop (second band) 0 last-band 1 body)))
         (top (plus (loop-first rows) (times size band)))
         (band-rows (lambda (body) (loop-with (loop-copy rows body) :from top
                                              :to (minimum-of (plus top (1- size)) (tidy-bound (loop-last rows))))))
         (tile (band-tile! unit lattice (band-rows nil) size stretch))
         (per-row (lambda (name suffix)
                    `(element ,(declare-scratch! unit (str (variable-label (find-variable unit name)) "_" suffix) name
                                                 `((1 ,(+ size (if threads? +band-gap+ 0))) (0 ,last-band)))
                              ,(row-lane tile (loop-variable rows)) ,band)))
         (relays (lattice-relays unit lattice tile per-row unstored))
         (each-row (lambda (body) (and body (list (bands (list (band-rows body))))))))
    `(,@(append-map relay-first relays)
      ,@(each-row (append (edge-statements unit lattice (lattice-before lattice)) (append-map relay-start relays)
                          (edge-statements unit lattice (lattice-after lattice))))
      ,@(band-sweep unit lattice relays (bands nil) tile stretch threads?)
      ,@(each-row (append-map relay-later relays))
      ,@(append-map relay-last relays))))

(defun buffered? (lattice unstored)
  "Whether a sweep of LATTICE needs buffers, if UNSTORED has each `unstored-table`."
  (or (lattice-patches lattice)
      (any (lambda (table) (not (or (table-use-first-turn table) (assoc (second (table-use-here table)) unstored))))
           (lattice-tables lattice))))

(defun diagonals-obstacle (unit rows size stretch threads? unstored)
  "Why the loop ROWS cannot be swept by diagonals, or nil."
  (let ((lattice (lattice-of unit rows)))
    (cond ((refusal? lattice) lattice)
          ((count-obstacle unit rows size 1))
          ((and (or stretch threads? (buffered? lattice unstored)) (count-obstacle unit rows stretch 1)))
          (else (and threads? (waves-obstacle unit rows (cell-sharings unit lattice)))))))

(defreordering by-diagonals (unit rows size stretch threads? unstored)
  "Sweep the lattice ROWS by diagonals, in bands of SIZE rows, a STRETCH of diagonals at a time, perhaps on THREADS?.
The caller sees to the `lattice-conditions`, and that each of UNSTORED is an `unstored-table`."
  :obstacle diagonals-obstacle :rewrite diagonal-statements)
