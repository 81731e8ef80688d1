;;; Linear changes to the order of a perfect nest: interchange, permutation, reversal and skewing.
;;; Row K of a matrix gives the new loop K in terms of the old ones, each counted in its own direction.

(defun band (loop matrix)
  "The loops of the perfect nest LOOP that MATRIX applies to."
  (take (perfect-nest loop) (length matrix)))

(defun distance-range (direction distance)
  "(LOW HIGH) for one component of a dependence, with nil for no end."
  (cond (distance (list distance distance))
        (else (case direction ((<) '(1 nil)) ((>) '(nil -1)) ((*) '(nil nil)) (else '(0 0))))))

(defun least-distance (row ranges)
  "The least that the components RANGES, weighted by ROW, add up to; nil if there is no least."
  (let ((terms (map (lambda (weight `(,low ,high))
                      (if (zero? weight) 0 (when-let (end (if (positive? weight) low high)) (* weight end))))
                    row ranges)))
    (and (every identity terms) (sum terms))))

(defun preserves? (matrix dependence)
  "Whether the source of DEPENDENCE still runs first in the order that MATRIX gives."
  (let ((ranges (map distance-range (dependence-directions dependence) (dependence-distances dependence))))
    (let next ((rows matrix))
      (match (and rows (least-distance (first rows) ranges))
        (nil (null? rows))
        (0 (next (rest rows)))
        (least (positive? least))))))

(defun row-source (row)
  "The position of the one old loop that ROW runs along, forwards or backwards; or nil."
  (and (= (sum (map abs row)) 1) (position (complement zero?) row)))

(defun only-permutes? (loops matrix)
  "Whether MATRIX does no more to LOOPS than to move their headers."
  (and (rectangular? loops) (every (lambda (row) (and (row-source row) (member 1 row))) matrix)))

(defun band-obstacle (unit loop matrix)
  "Why the bounds of the nest LOOP cannot be rewritten for MATRIX, or nil."
  (let* ((loops (band loop matrix))
         (indices (map loop-index loops))
         (refusal (lambda (at message) (refuse unit at 'shape message))))
    (cond ((< (length loops) (length matrix)) (refusal (last loops) "the loops are not perfectly nested"))
          ((not (and matrix (every (lambda (row) (= (length row) (length matrix))) matrix)
                     (= (abs (matrix-determinant matrix)) 1)))
           (refusal loop "the matrix is not unimodular"))
          ((any (lambda (inner)
                  (and (not (and (safe-bounds? unit inner) (safe-step? unit loop inner)
                                 (invariant-in? unit loop (substitute (map (lambda (i) `((var ,i) 1)) indices)
                                                                      (loop-control inner)))))
                       (refusal inner "these bounds cannot be evaluated before the nest")))
                (rest loops)))
          ((only-permutes? loops matrix) nil)
          ((kind-obstacle unit loops))
          ((not (intrinsic-available? unit 'modulo)) (refusal loop "a name of this unit hides the intrinsic modulo"))
          (else (any (lambda (inner)
                       (or (step-obstacle unit inner '(1 -1))
                           (and (not (linear-bounds? inner indices))
                                (refusal inner "these bounds are not linear in the indices"))))
                     loops)))))

(defun linear-bounds? (loop indices)
  "Whether each limit in the bounds of LOOP is linear in INDICES."
  (every (lambda (limit) (every (partial index-coefficient limit) indices))
         (append (limits 'max (loop-low loop)) (limits 'min (loop-high loop)))))

(defun unimodular-obstacle (unit loop matrix)
  "Why the nest LOOP cannot run in the order that MATRIX gives, or nil."
  (or (nest-obstacle unit loop)
      (band-obstacle unit loop matrix)
      (when-let (dependence (find (complement (partial preserves? matrix))
                                  (loop-dependences unit loop
                                                    :ignoring (temporaries-within unit loop
                                                                                  (last (band loop matrix))))))
        (dependence-refusal unit dependence "reverse"))))

(defun transformed-nest (unit loop matrix)
  "The nest LOOP in the order that MATRIX gives."
  (let ((loops (band loop matrix)))
    (if (only-permutes? loops matrix)
        (wrapped-in (map (lambda (row) (nth (row-source row) loops)) matrix) (loop-body (last loops)))
        (rebounded-nest unit loops (map (lambda (row) (map * row (map literal-step loops))) matrix)))))

(defun rebounded-nest (unit loops matrix)
  "The nest of LOOPS over the new indices that MATRIX makes of the values of the old ones."
  (let* ((headers (map (lambda (row)
                         (if-let (source (row-source row))
                             (loop-with (nth source loops) :step (sum row))
                             (new-loop (declare-variable! unit 'wave) 1 1 1 nil)))
                       matrix))
         (counters (map (lambda (header) (poly* (loop-step header) (poly-atom (loop-variable header)))) headers))
         (old-values (map (lambda (loop row) (list (loop-variable loop) (apply poly+ (map poly* row counters))))
                          loops (unimodular-inverse matrix)))
         (constraints (map (lambda (poly) (poly-substitute poly old-values)) (append-map bound-constraints loops))))
    (wrapped-in (bounded-headers headers constraints)
                (fold (lambda (body `((var ,index) ,value))
                        (if (member index (map loop-index headers))
                            body
                            (substitute-variable index (poly->expression value) body)))
                      (loop-body (last loops)) old-values))))

(defun eliminate (atom constraints)
  "What the polynomials CONSTRAINTS, none negative, say of the others than ATOM (Fourier-Motzkin)."
  (let ((having (lambda (wanted) (filter (lambda (poly) (= (sign (poly-coefficient poly atom)) wanted)) constraints))))
    (unique (append (having 0)
                    (append-map (lambda (low)
                                  (map (lambda (high) (poly- (poly* high (poly-coefficient low atom))
                                                             (poly* low (poly-coefficient high atom))))
                                       (having -1)))
                                (having 1))))))

(defun bounded-headers (headers constraints)
  "HEADERS with bounds that scan the points which satisfy CONSTRAINTS."
  (let ((shadows (fold (lambda (shadows header) (cons (eliminate (loop-variable header) (first shadows)) shadows))
                       (list constraints) (reverse (rest headers))))
        (enforced nil))
    (map (lambda (header shadow)
           (let ((own
                  (needed-constraints (filter (lambda (poly) (occurs? (loop-variable header) poly)) shadow) enforced)))
             (set! enforced (append own enforced))
             (let ((`(,lows ,highs) (solved-bounds (loop-index header) own)))
               (loop-between header (apply maximum-of lows) (apply minimum-of highs)))))
         headers shadows)))

(defun needed-constraints (constraints enforced)
  "CONSTRAINTS without those that follow from the others and from ENFORCED."
  (let ((system (lambda (polys) (map (partial list '>=) polys))))
    (if (feasible? (system (append constraints enforced)))
        (fold (lambda (kept poly)
                (if (implies? (system (append (without poly kept) enforced)) `(>= ,poly)) (without poly kept) kept))
              constraints constraints)
        constraints)))

(deftransformation unimodular (unit loop matrix)
  "Run the perfect nest LOOP in the order of MATRIX times its iteration vector.

(loop-indices (unimodular (read-unit \"examples/kernels.f90\" 'wave) 'j '((1 1) (0 1)))) => (wave2 i)"
  :obstacle unimodular-obstacle :rewrite transformed-nest)

(defun permutation-matrix (loop order)
  "The matrix that puts the indices of the perfect nest LOOP in ORDER."
  (let ((indices (take (map loop-index (perfect-nest loop)) (length order))))
    (map (lambda (wanted) (map (lambda (index) (if (eq? index wanted) 1 0)) indices)) order)))

(defun permutation-obstacle (unit loop order)
  "Why the perfect nest LOOP cannot be put in ORDER, or nil."
  (if (and (do-loop? loop) order (subset? (take (map loop-index (perfect-nest loop)) (length order)) order)
           (<= (length order) (length (perfect-nest loop))))
      (unimodular-obstacle unit loop (permutation-matrix loop order))
      (refuse unit loop 'shape (format "~a are not the indices of a perfect nest" (join order ", ")))))

(deftransformation permute (unit loop order)
  "Put the loops of the perfect nest LOOP in ORDER, a list of their indices, outermost first.

(loop-indices (permute (read-unit \"examples/kernels.f90\" 'multiply) 'i '(j k i))) => (j k i)"
  :obstacle permutation-obstacle
  :rewrite (lambda (unit loop order) (transformed-nest unit loop (permutation-matrix loop order))))

(deftransformation interchange (unit loop)
  "Exchange LOOP with the one loop that it holds.

(loop-indices (interchange (read-unit \"examples/kernels.f90\" 'multiply) 'i)) => (j i k)"
  :obstacle (lambda (unit loop) (unimodular-obstacle unit loop '((0 1) (1 0))))
  :rewrite (lambda (unit loop) (transformed-nest unit loop '((0 1) (1 0)))))

(deftransformation reverse-loop (unit loop)
  "Run the iterations of LOOP from the last to the first.

(loop-step (find-loop (reverse-loop (read-unit \"examples/kernels.f90\" 'multiply) 'i) 'i)) => -1"
  :obstacle (lambda (unit loop) (unimodular-obstacle unit loop '((-1))))
  :rewrite (lambda (unit loop) (transformed-nest unit loop '((-1)))))

(defun skew-obstacle (unit loop factor)
  "Why the loop inside LOOP cannot be skewed, or nil."
  (or (shape-obstacle unit loop)
      (count-obstacle unit loop factor -65535)
      (match (perfect-nest loop)
        (`(,_ ,inner . ,_) (or (shape-obstacle unit inner) (kind-obstacle unit (list loop inner))))
        (_ (refuse unit loop 'shape "the loops are not perfectly nested")))))

(defun skewed-nest (unit loop factor)
  "The nest LOOP with its inner index moved on by FACTOR times the outer."
  (let ((inner (first (loop-body loop))) (offset (times factor (loop-variable loop))))
    (wrapped-in (list loop (loop-with inner :from (shifted-bound (loop-first inner) offset)
                                      :to (shifted-bound (loop-last inner) offset)))
                (substitute-variable (loop-index inner) (minus (loop-variable inner) offset) (loop-body inner)))))

(defreordering skew (unit loop factor)
  "Add FACTOR times the index of LOOP to the index of the one loop that it holds. No iteration moves.

(fortran-text (loop-first (find-loop (skew (read-unit \"examples/kernels.f90\" 'wave) 'j 1) 'i))) => \"j + 2\""
  :obstacle skew-obstacle :rewrite skewed-nest)
