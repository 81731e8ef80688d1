;;; A lattice swept by diagonals, whose cells do not wait for each other. The rows go in bands. What a cell hands to the
;;; next in its row is kept in an array with an element for each row, and what it hands down in one for each column. So
;;; a diagonal walks them all in steps of one.

(define +band-gap+ 32 "The elements between those of two bands, so that no two threads store into one line of a cache.")

(defrecord relay "What goes round the cells for one variable: statements that come FIRST of all, at the START of each
row, at the END of each cell, in the LATER pass over the rows, and LAST. STAND-INS has the (OLD NEW) within a cell."
  (first start end later last stand-ins))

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

(defun at-first (loop tree)
  "The element TREE for the first iteration of LOOP."
  (tidy-element (substitute `((,(loop-variable loop) (paren ,(loop-first loop)))) tree)))

(defun line-relay (lattice per-row name)
  "The relay that hands on the element of the line NAME of LATTICE, or nil if no cell looks to its left."
  (when-let (left (left-element lattice name))
    (let ((own (per-row name 'left)))
      (make-relay :start (list (new-assignment own (at-first (lattice-cells lattice) left)))
                  :end (list (new-assignment own `(element ,name ,(plus (third left) 1))))
                  :stand-ins `((,left ,own))))))

(defun table-relay (unit lattice per-row table stored?)
  "The relay that hands on the elements of TABLE. Unless it is to be STORED?, that gets only its last."
  (let* ((cells (lattice-cells lattice)) (name (second (table-use-here table)))
         (steps (read-neighbours lattice table))
         (here `(var ,(declare-variable! unit (str (variable-label (find-variable unit name)) "_here") :like name)))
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
                     (else (make-relay :last (list (new-assignment (corner-element lattice table)
                                                                   `(element ,(second above) ,(loop-last cells)))))))))
    (make-relay :first (and (assoc -1 steps) (list (loop-copy cells (list (new-assignment above top)))))
                :start `(,@(map (lambda (`(,element ,own ,_)) (new-assignment own (at-first cells element))) handed)
                         ,@(relay-start kept))
                :end `(,@(map (lambda (`(,_ ,own ,value)) (new-assignment own value)) handed)
                       ,@(relay-end kept) ,@(and above (list (new-assignment above here))))
                :last (relay-last kept)
                :stand-ins `((,(table-use-here table) ,here) (,(neighbour table -1 0) ,above) ,@(map butlast handed)))))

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

(defun lattice-relays (unit lattice per-row unstored)
  "The relays of LATTICE. The tables named UNSTORED get only their last cell."
  (append (map (partial scalar-relay per-row) (filter (partial needed-by-cells? lattice) (lattice-scalars lattice)))
          (map (partial search-relay per-row) (lattice-searches lattice))
          (filter-map (partial line-relay lattice per-row) (lattice-lines lattice))
          (map (lambda (table)
                 (table-relay unit lattice per-row table (not (member (second (table-use-here table)) unstored))))
               (lattice-tables lattice))))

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
            (substitute (append-map relay-stand-ins relays) (with-tidy-elements names (loop-body cells)))
            (append-map relay-end relays)
            (copies (lattice-after lattice)))))

(defun diagonal-loop (lattice relays band-rows diagonal)
  "The loop whose index is DIAGONAL, which is the sum of row and column, over the cells of the loop BAND-ROWS."
  (let* ((cells (lattice-cells lattice)) (wave `(var ,diagonal))
         (from-wave (lambda (bound) (map (partial minus wave) (limits 'min bound)))))
    (new-loop diagonal (plus (loop-first band-rows) (loop-first cells))
              (shifted-bound (loop-last band-rows) (loop-last cells)) 1
              (list (loop-with (clipped-loop cells (from-wave (loop-last band-rows))
                                             (list (minus wave (loop-first band-rows))))
                               :body (substitute-variable (loop-index band-rows) (minus wave (loop-variable cells))
                                                          (cell-statements lattice relays)))))))

(defun cell-sharings (unit lattice)
  "How threads share the scalars that the cells of LATTICE write and that get no array."
  (filter-map (lambda (variable)
                (match (variable-role unit lattice variable)
                  ('cell (make-sharing :variable variable :kind 'private))
                  ('sum (variable-sharing unit (lattice-rows lattice) variable))
                  (_ nil)))
              (written-variables unit (lattice-cells lattice))))

(defun fronts-statements (unit lattice bands size stretch private)
  "The loop BANDS, of SIZE rows each, as a pipeline. In each front, a band does STRETCH of its diagonals, and trails the
band before by as many. The variables PRIVATE are new."
  (let* ((rows (lattice-rows lattice)) (cells (lattice-cells lattice))
         (band (loop-variable bands)) (front `(var ,(declare-variable! unit 'front)))
         (origin (plus (loop-first rows) (loop-first cells)))
         (start (plus origin (times stretch (minus front band))))
         (span (plus (minus (loop-last rows) (loop-first rows)) (minus (loop-last cells) (loop-first cells))))
         (wide (conjunction (remove (partial proves? unit rows)
                                    (map (lambda (loop) `(>= ,(trip-count unit loop) ,(* 4 size)))
                                         (list rows cells))))))
    (new-loop (second front) 0 (plus (divided span stretch) (loop-last bands)) 1
              (list (append (wave-directive (cell-sharings unit lattice) private '(static 1))
                            (and wide (not (eq? *min-work* 0)) `((clause if nil ,wide))))
                    (loop-with (clipped-loop bands nil (list front))
                               :body (list (clipped-loop (first (loop-body bands)) (list start)
                                                         (list (plus start stretch -1)))))))))

(defun diagonal-statements (unit rows size stretch unstored)
  "The statements that sweep the lattice ROWS by diagonals."
  (let* ((lattice (lattice-of unit rows))
         (band `(var ,(declare-variable! unit 'band)))
         (last-band (divided (minus (loop-last rows) (loop-first rows)) size))
         (bands (lambda (body) (new-loop (second band) 0 last-band 1 body)))
         (top (plus (loop-first rows) (times size band)))
         (band-rows (lambda (body) (loop-with (loop-copy rows body) :from top
                                              :to (minimum-of (plus top (1- size)) (tidy-bound (loop-last rows))))))
         (per-row (lambda (name suffix)
                    `(element ,(declare-scratch! unit (str (variable-label (find-variable unit name)) "_" suffix) name
                                                 `((1 ,(+ size (if stretch +band-gap+ 0))) (0 ,last-band)))
                              ,(minus (plus top size) (loop-variable rows)) ,band)))
         (relays (lattice-relays unit lattice per-row unstored))
         (each-row (lambda (body) (and body (list (bands (list (band-rows body)))))))
         (diagonal (declare-index! unit 'diagonal (make-loop-role :kind 'diagonals :subject (loop-index rows))))
         (sweep (bands (list (diagonal-loop lattice relays (band-rows nil) diagonal)))))
    `(,@(append-map relay-first relays)
      ,@(each-row (append (edge-statements unit lattice (lattice-before lattice)) (append-map relay-start relays)
                          (edge-statements unit lattice (lattice-after lattice))))
      ,(if stretch
           (fronts-statements unit lattice sweep size stretch
                              `((var ,diagonal) ,(loop-variable (lattice-cells lattice))
                                ,@(map (compose second first relay-stand-ins)
                                       (take (reverse relays) (length (lattice-tables lattice))))))
           sweep)
      ,@(each-row (append-map relay-later relays))
      ,@(append-map relay-last relays))))

(defun diagonals-obstacle (unit rows size stretch unstored)
  "Why the loop ROWS cannot be swept by diagonals, or nil."
  (let ((lattice (lattice-of unit rows)))
    (cond ((refusal? lattice) lattice)
          ((count-obstacle unit rows size 1))
          (else (and stretch (or (count-obstacle unit rows stretch 1)
                                 (waves-obstacle unit rows (cell-sharings unit lattice))))))))

(defreordering by-diagonals (unit rows size stretch unstored)
  "Sweep the lattice ROWS by diagonals, in bands of SIZE rows; on threads, if those are to take a STRETCH of diagonals
at a time. The caller sees to the `lattice-conditions`, and that the tables named UNSTORED are `only-corner-needed?`."
  :obstacle diagonals-obstacle :rewrite diagonal-statements)
