;;; The elements along a diagonal of a lattice lie in different columns of their array. So a tile of it is copied into
;;; a buffer in which each diagonal is a column, and copied back if the cells store into it.

(defrecord slant "A tile: the cells of the loops ROWS, which has at most SIZE iterations, and CELLS, on the diagonals
FIRST to LAST, of which there are at most LENGTH. A cell is on the diagonal that is its column plus SKEW times its row.
Loops over diagonals have the index DIAGONAL, and those along one the index LANE. HULL is the `cells-hull`."
  (rows cells hull size first last length skew diagonal lane))

(defun row-lane (tile row)
  "The place of ROW along a diagonal of TILE, from 1. The last row comes first, so that the columns rise."
  (minus (plus (loop-first (slant-rows tile)) (slant-size tile)) row))

(defun diagonal-step (tile right down)
  "The diagonals of TILE that lie between a cell and the one RIGHT columns and DOWN rows on."
  (plus right (times (slant-skew tile) down)))

(defun stretched-loop (loop `(,before ,after))
  "A copy of the header of LOOP with BEFORE added to its first value, and AFTER to its last."
  (loop-with (loop-copy loop nil) :from (shifted-bound (tidy-bound (loop-first loop)) before)
             :to (shifted-bound (tidy-bound (loop-last loop)) after)))

(defun along-diagonals (tile rows steps body)
  "A nest that runs BODY, diagonal by diagonal, for what lies in the loop ROWS at STEPS from the cells of TILE."
  (let* ((cells (stretched-loop (slant-cells tile) (step-span (lambda (right _) right) steps)))
         (`(,back ,ahead) (step-span (partial diagonal-step tile) steps))
         (row (row-lane tile `(var ,(slant-lane tile))))
         (column (minus `(var ,(slant-diagonal tile)) (times (slant-skew tile) row)))
         (in-lanes (lambda (tree)
                     (substitute-variable (loop-index cells) column (substitute-variable (loop-index rows) row tree))))
         (`(,lows ,highs) (solved-bounds (slant-lane tile) (map (compose expression->poly in-lanes poly->expression)
                                                                (append-map bound-constraints (list rows cells))))))
    (new-loop (slant-diagonal tile) (plus (slant-first tile) back) (plus (slant-last tile) ahead) 1
              (list (loop-with cells :index (slant-lane tile) :from (apply maximum-of lows) :to (apply minimum-of highs)
                               :body (in-lanes body))))))

(defun along-rows (tile rows steps body)
  "The same, row by row."
  (let* ((`(,back ,ahead) (step-span (partial diagonal-step tile) steps))
         (column (lambda (diagonal) (minus diagonal (times (slant-skew tile) (loop-variable rows)))))
         (cells (clipped-loop (stretched-loop (slant-cells tile) (step-span (lambda (right _) right) steps))
                              (list (column (plus (slant-first tile) back)))
                              (list (column (plus (slant-last tile) ahead))))))
    (loop-copy rows (list (loop-with cells :body body)))))

(defun buffer-type (unit tile name)
  "The type of the buffer for the array NAME, or that name for its own. Short integers that the cells of TILE only store
get the default kind, since their vectors would otherwise be longer than a diagonal."
  (let ((body (loop-body (slant-cells tile))))
    (if (and (member (symbol-type unit name) '((integer 1) (integer 2)))
             (= (mention-count name body) (mention-count name (stored-targets body))))
        +default-integer+
        name)))

(defun tile-buffer! (unit tile name steps)
  "Declare a buffer in which the array NAME has an element at STEPS from each cell of TILE. Return the function from
(RIGHT DOWN) to that for the present cell."
  (let* ((row (loop-variable (slant-rows tile))) (column (loop-variable (slant-cells tile)))
         (`(,up ,down) (step-span (lambda (_ down) (- down)) steps))
         (`(,back ,ahead) (step-span (partial diagonal-step tile) steps))
         ;; Diagonals that are a power of two apart would evict each other from the cache.
         (buffer (declare-scratch! unit (str (variable-label (find-variable unit name)) "_tile")
                                   (buffer-type unit tile name)
                                   `((,(1+ up) ,(+ (slant-size tile) (max down (+ up 2))))
                                     (,back ,(+ (slant-length tile) ahead -1))))))
    (lambda (right down)
      `(element ,buffer ,(row-lane tile (plus row down))
                ,(minus (diagonal-step tile (plus column right) (plus row down)) (slant-first tile))))))

(defun tile-store (tile element value)
  "A nest that stores VALUE in ELEMENT for each cell of TILE, in the order of storage."
  (let* ((rows (slant-rows tile)) (cells (slant-cells tile)) (body (list (new-assignment element value)))
         (diagonal (diagonal-step tile (loop-variable cells) (loop-variable rows)))
         (within (lambda (loop row)
                   (let ((here (bound-at diagonal (loop-index rows) row)))
                     (solved-bounds (loop-index loop) (map expression->poly (list (minus here (slant-first tile))
                                                                                  (minus (slant-last tile) here))))))))
    (if (mentions? (third element) (loop-index rows))
        (clipped-loop (loop-copy (slant-hull tile)
                                 (list (apply clipped-loop (loop-copy rows body)
                                              (map append (within rows (loop-variable rows))
                                                   (solved-bounds (loop-index rows) (bound-constraints cells))))))
                      (first (within cells (plus (loop-first rows) (1- (slant-size tile)))))
                      (second (within cells (loop-first rows))))
        (along-rows tile rows '((0 0)) body))))

(defun made-afresh? (tile patch)
  "Whether the cells of TILE read of PATCH only what they or earlier ones, none to their right, have stored."
  (and (not (any positive? (flatten-once (patch-steps patch))))
       (equal? (filter (lambda (shift) (equal? (rest shift) '(0 0))) (patch-shifts patch)) `((,(patch-home patch) 0 0)))
       (surely-sets? (patch-home patch) (loop-body (slant-cells tile)))))

(defun around-cells (tile steps body)
  "The nests that run BODY for what lies at STEPS from the cells of TILE, in its rows, and is none of those cells."
  (let* ((rows (slant-rows tile)) (cells (slant-cells tile))
         (nest (lambda (lows highs)
                 (let ((whole (along-rows (slant-with tile :cells (slant-hull tile)) rows steps
                                          (map (lambda (copy) (apply new-assignment (cddr copy))) body))))
                   (loop-with whole :body (list (clipped-loop (first (loop-body whole)) lows highs))))))
         (moving? (lambda (bound) (mentions? bound (loop-index rows))))
         (`(,from ,to) (map tidy-bound (take (loop-control cells) 2)))
         (first-cell (maximum-of from (minus (slant-first tile) (times (slant-skew tile) (loop-variable rows))))))
    (cons (nest (and (moving? from) (list (shifted-bound from (* -2 +widest-shift+))))
                (list (shifted-bound first-cell -1)))
          (and (moving? to) (list (nest (list (shifted-bound to 1)) (list (shifted-bound to +widest-shift+))))))))

(defun patch-loads (tile patch place)
  "The nests that fill the buffer of PATCH for TILE, whose element for the present cell is PLACE. Of the rows of other
bands they read only what the cells do, since other threads may be storing the rest."
  (let* ((steps (patch-steps patch)) (rows (slant-rows tile))
         (whole (slant-with tile :cells (slant-hull tile)))
         (`(,up ,down) (step-span (lambda (_ down) down) steps))
         (copy (lambda () (list (new-assignment place (patch-home patch)))))
         (beyond (lambda (side? end from to)
                   (when-let (own (filter (compose side? second) steps))
                     (list (along-rows whole (stretched-loop (loop-with rows :from end :to end) (list from to)) own
                                       (copy)))))))
    (if (patch-stored? patch)
        (append (beyond negative? (loop-first rows) up -1)
                (if (made-afresh? tile patch)
                    (and (rest steps) (around-cells tile steps (copy)))
                    (list (along-diagonals whole rows steps (copy))))
                (beyond positive? (loop-last rows) 1 down))
        (list (along-diagonals whole (stretched-loop rows (list up down)) steps (copy))))))
