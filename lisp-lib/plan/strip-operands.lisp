;;; The elements that jump along a vector loop: those that its strips copy, and those that would crowd the cache.

(defun packable-elements (unit chain vector)
  "The elements that jump with the loop VECTOR of CHAIN, and that a loop within their strip would read again."
  (let* ((inner (last chain))
         (repeating (filter identity (cons (second (jam-candidates unit chain vector))
                                           (if (eq? vector inner) (within-strips unit chain)
                                               (inside-of vector chain))))))
    (filter (lambda (element)
              (and (not (member element (stored-elements inner)))
                   (member (loop-variable vector) (drop element 3))
                   (matches? (third element) `(var ,_))
                   (any (lambda (loop)
                          (and (not (eq? loop vector)) (reused-along? unit inner vector loop (list element))))
                        repeating)
                   (mentions? (third element) (loop-index (last (without vector chain))))))
            (strided-elements unit inner (loop-index vector)))))

(defun held-elements (unit chain vector)
  "The reals that jump with the loop VECTOR of CHAIN and are the same throughout the loops in it, as the coordinates of
one of a pair of points are."
  (let ((inner (last chain)) (within (map loop-index (inside-of vector chain))))
    (filter (lambda (element)
              (and within (null? (intersection within (mentioned-names element)))
                   (floating-type? (expression-type unit element))
                   (not (assoc (second element) (map cdr (stored-elements vector))))))
            (strided-elements unit inner (loop-index vector)))))

(defun copied-elements (unit chain vector)
  "The elements that jump with the loop VECTOR of CHAIN, and of which its strips will read a copy."
  (let ((packed (packable-elements unit chain vector)))
    (append (filter (lambda (element)
                      (any (lambda (own) (and (eq? (second own) (second element)) (equal? (drop own 3) (drop element 3))
                                              (matches? (third element) `(var ,_))))
                           packed))
                    (strided-elements unit (last chain) (loop-index vector)))
            (held-elements unit chain vector))))

(define +cache-way-bytes+ 2048 "Columns a multiple of this apart compete for a few places in the first-level cache.")

(defun crowding-arrays (unit chain vector)
  "(NAME ELEMENTS) for the arrays whose columns a strip of VECTOR walks side by side, if it stores into one and they are
several. They evict each other if a column is a multiple of ELEMENTS long."
  (let* ((inner (last chain))
         (walked (difference (strided-elements unit inner (loop-index vector)) (copied-elements unit chain vector)))
         (names (unique (filter-map (lambda (element)
                                      (and (mentions? (fourth element) (loop-index vector)) (second element)))
                                    walked))))
    (and (rest names) (intersection walked (stored-elements inner))
         (filter-map (lambda (name) (when-let (bytes (type-bytes (symbol-type unit name)))
                                      (list name (quotient +cache-way-bytes+ bytes))))
                     names))))

(defun column-length (unit name)
  "The extent of the first dimension of the array NAME, as a number or an expression."
  (or (constant-extent unit (first (symbol-ref (find-symbol unit name) :shape))) `(intrinsic size (var ,name) 1)))

(defun crowded? (unit chain vector)
  "Whether the `crowding-arrays` are known to evict each other."
  (any (lambda (`(,name ,elements))
         (let ((extent (column-length unit name))) (and (integer? extent) (zero? (mod extent elements)))))
       (crowding-arrays unit chain vector)))

(defun uncrowded-conditions (unit chain vector)
  "A run-time test that the `crowding-arrays` do not evict each other, in a list. One array speaks for all."
  (take (filter-map (lambda (`(,name ,elements))
                      (and (pair? (column-length unit name))
                           `(/= (intrinsic mod ,(column-length unit name) ,elements) 0)))
                    (crowding-arrays unit chain vector))
        1))
