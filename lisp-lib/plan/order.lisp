;;; Choosing the order of a perfect nest by stride.

(defun order-cost (unit inner loops)
  "A key that sorts the order LOOPS around the body of INNER before worse ones."
  (map (lambda (loop) (access-cost unit inner (loop-index loop) (constantly +miss-cost+))) (reverse loops)))

(defun better-orders (unit loops)
  "The orders of the perfect nest LOOPS whose innermost loop has better strides, best first."
  (let* ((inner (last loops))
         (present (first (order-cost unit inner loops))))
    (and (any (lambda (loop) (< (* +least-gain+ (first (order-cost unit inner (list loop)))) present)) loops)
         (sort-by (partial order-cost unit inner)
                  (filter (lambda (order) (and (< (* +least-gain+ (first (order-cost unit inner order))) present)
                                               (long-enough? unit (last order))))
                          (permutations loops))))))

(defun left-to-restructure? (unit loops)
  "Whether strips will serve the nest LOOPS better, since another order would lose its parallel outer loop."
  (and (phase-enabled? 'restructure)
       (eq? (loop-nature unit (first loops)) 'parallel)
       (any (lambda (loop) (not (eq? (loop-nature unit loop) 'parallel))) (rest loops))))

(defun best-order (unit loop)
  "The indices of the perfect nest LOOP in a better order that is legal, or nil."
  (let ((loops (perfect-nest loop)))
    (and *restructuring* (<= 2 (length loops) 4) (innermost? (last loops))
         (not (closed? unit loop)) (not (flow-obstacle unit))
         (when-let (orders (if *order* (filter (lambda (order) (equal? (map loop-index order) *order*))
                                               (rest (permutations loops)))
                                (better-orders unit loops)))
           (and (not (nest-obstacle unit loop))
                (worth-restructuring? unit loop)
                ;; Another order may repay threads. If the callees expect none, only a second run would add them.
                (or *order* (and (not (left-to-restructure? unit loops)) (announced? unit loop)))
                (find (lambda (order) (not (permutation-obstacle unit loop order)))
                      (map (partial map loop-index) orders)))))))

(defun chosen-orders (unit loops)
  "(LOOP ORDER) for each nest in LOOPS that is to be reordered."
  (append-map (lambda (loop)
                (if-let (order (with-nest-settings unit loop (lambda () (best-order unit loop))))
                    `((,loop ,order))
                    (chosen-orders unit (inner-loops loop))))
              loops))

(defphase interchange (unit)
  "Reorder perfect nests so that the innermost loop walks through memory with the least stride."
  (with-room reordered-nests
             (with-separated-nests unit
                                   (lambda (loop) (with-nest-settings unit loop (lambda () (best-order unit loop)))))))

(defun reordered-nests (unit)
  "UNIT with its `chosen-orders`."
  (let ((orders (chosen-orders unit (outer-loops (unit-body unit))))
        (text (lambda (order) (str "loops reordered to " (join (map display-name order) ", ")))))
    (fold (lambda (unit `(,loop ,order)) (record-action unit loop (text order)))
          (edit-unit unit (lambda () (map (lambda (`(,loop ,order))
                                            (list loop (transformed-nest unit loop (permutation-matrix loop order))))
                                          orders)))
          orders)))
