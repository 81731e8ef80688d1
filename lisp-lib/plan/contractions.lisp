;;; Contractions of any rank. The plans for dense nests want the loop that sums, and the one that reuses an operand,
;;; next to the vector loop. Where other loops stand between, those two first sink through them.

(defun contraction? (hot chain)
  "Whether the statement HOT adds to its target a term that changes with a loop of CHAIN, and the target does not."
  (when-let (`(assign ,_ ,target ,value) hot)
    (and (accumulation-operator target value) (= (mention-count (second target) value) 1)
         (any (lambda (loop)
                (and (not (mentions? target (loop-index loop)))
                     (or (mentions? value (loop-index loop))
                         (intersection (without (second target) (map second (stored-elements loop)))
                                       (mentioned-names value)))))
              chain))))

(defun sums-along? (unit inner loop)
  "Whether all iterations of LOOP accumulate into the same targets of the innermost loop INNER."
  (and (not (mentions? (stored-elements inner) (loop-index loop)))
       (member (loop-nature unit loop) '(reduction recurrence))))

(defun contraction-loops (unit chain vector)
  "(DEPTH OUTER) for the loop VECTOR of CHAIN: the innermost other loop that sums, and the innermost parallel one that
would use the same vectors again. Either may be nil."
  (let ((inner (last chain)) (others (reverse (without vector chain))))
    (list (find (lambda (loop) (and (sums-along? unit inner loop) (long-enough? unit loop +least-jammed-trips+)))
                others)
          (find (lambda (loop) (and (jammable? unit inner vector loop) (eq? (loop-nature unit loop) 'parallel)))
                others))))

(defun passing-steps (unit chain loop passed)
  "The steps that sink LOOP of CHAIN through the loops PASSED and those between. A work array is copied for a strip."
  (and passed
       (let ((indices (map loop-index (difference (inside-of loop chain) (inside-of (last passed) chain)))))
         `(,@(and (any variable-shape (crossing-temporaries unit loop (sunk-through unit loop indices)))
                  (list (strip-step loop (* 8 (vector-width)) nil)))
           (sink ,(loop-variable loop) ,indices)))))

(defun regrouping-steps (unit chain vector)
  "The steps that bring the `contraction-loops` next to VECTOR, if one of them is the first of CHAIN."
  (let* ((`(,depth ,outer) (contraction-loops unit chain vector))
         (in-the-way (lambda (loop)
                       (and loop (remove (lambda (other) (or (eq? other vector) (sums-along? unit (last chain) other)))
                                         (inside-of loop chain))))))
    (and depth (member (first chain) (list depth outer))
         (let ((bystanders (without outer (in-the-way depth))))
           (if (and outer (member outer (inside-of depth chain)))
               (append (passing-steps unit chain depth (in-the-way depth))
                       (passing-steps unit chain outer (in-the-way outer)))
               (append (passing-steps unit chain depth bystanders)
                       (passing-steps unit (if bystanders (without depth chain) chain) outer (in-the-way outer))))))))

(defun regrouping-plans (unit chain hot)
  "The plans that regroup the loops CHAIN around the contraction HOT, and then go on as for a product of matrices."
  (and (cddr chain) (contraction? hot chain) (not (within-strips unit chain)) (not (nest-obstacle unit (first chain)))
       (filter-map (lambda (vector)
                     (when-let (steps (regrouping-steps unit chain vector))
                       (make-plan :root (first chain) :hot hot :long (list vector)
                                  :steps `(,@steps (throughout with-vector-loop ,hot ,(loop-index vector))))))
                   (likely-vector-loops unit chain))))

(defun likely-vector-loops (unit chain)
  "The innermost loop of CHAIN if it is fit for vectors as it is; else the two that would be best in its place."
  (let ((inner (last chain)))
    (if (eq? (loop-nature unit inner) 'parallel)
        (and (long-enough? unit inner +least-vector-trips+) (list inner))
        (take (vector-loop-candidates unit chain) 2))))

(defun with-vector-loop (nest hot index)
  "The isolated NEST after the first plan for HOT that vectorizes the loop over INDEX, if any. The loops around that
plan are proved parallel first, while that is easy."
  (let* ((chain (main-chain nest hot))
         (plans (parameterize ((*vector-loop* index)) (block-plans nest chain hot))))
    (or (any (lambda (plan)
               (attempt (lambda () (run-steps (with-proved nest (counted-loops-around nest (plan-root plan)))
                                              hot (plan-steps plan)))))
             plans)
        nest)))

(define +least-sum-terms+ 4 "A sum of fewer terms is only written out.")

(defun short-sum? (unit root loop)
  "Whether the short innermost LOOP of ROOT is part of a contraction that has enough terms to be worth a plan."
  (when-let* ((hot (hot-statement loop))
              (chain (chain-from unit root hot))
              (summed? (and (rest chain) (any (lambda (statement) (contraction? statement chain)) (loop-body loop)))))
    (>= (apply * (map (lambda (own) (min +least-sum-terms+ (or (most-trips unit own) +least-sum-terms+)))
                      (cons loop (take-while (partial sums-along? unit loop) (rest (reverse chain))))))
        +least-sum-terms+)))

(defun scatter-offset (unit chain hot)
  "What the last loop but one of CHAIN adds to the subscript of the last, where HOT adds to c(i+j); or nil."
  (when-let* ((`(,inner ,outer . ,_) (reverse chain))
              (`(assign ,_ ,(and target `(element ,name ,leading . ,others)) ,value) hot))
    (and (accumulation-operator target value) (= (mention-count name value) 1)
         (equal? (loop-body inner) (list hot)) (eq? (literal-step inner) 1) (affine-in? nil leading)
         (eq? (index-coefficient leading (loop-index inner)) 1)
         (member (index-coefficient leading (loop-index outer)) '(1 -1))
         (null? (intersection (mentioned-names others) (map loop-index (list inner outer))))
         (times (index-coefficient leading (loop-index outer)) (loop-variable outer)))))

(defun gathering-plan (unit chain hot)
  "The plan that has each element of a convolution gather its terms, where the two loops CHAIN scatter them; or nil."
  (when-let* ((`(,outer ,inner) chain)
              (offset (scatter-offset unit chain hot)))
    (make-plan :root outer :hot hot :long (list inner) :due? t
               :steps `((recount innermost ,offset) (sink ,(loop-variable outer) (,(loop-index inner)))
                        (throughout with-vector-loop ,hot ,(loop-index inner))))))

(defreordering recount (unit loop offset)
  "Add OFFSET, a multiple of the index of a loop around it, to the index of LOOP."
  :obstacle (lambda (unit loop offset)
              (or (nest-obstacle unit loop)
                  (and (not (and (can-recount? unit loop)
                                 (equal? (expression-type unit offset) (symbol-type unit (loop-index loop)))))
                       (refuse unit loop 'loop-control "its index cannot count from elsewhere"))))
  :rewrite (lambda (unit loop offset) (list (shifted-by unit loop offset))))
