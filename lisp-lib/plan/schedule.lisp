;;; How the iterations of a threaded loop are dealt out.

(defun loop-schedule (unit loop)
  "Tiles, which are few and long, go to whichever thread is free. A few strips, and iterations of unequal
length, are dealt out in turn."
  (let ((uneven? (lambda (inner) (let ((trips (estimated-trips unit (if (> (or (literal-step inner) 1) 1)
                                                                         (loop-with inner :step 1)
                                                                         inner))))
                                   (and (mentions? trips (loop-index loop))
                                        (not (contains-node? '(element function) trips))
                                        (index-coefficient trips (loop-index loop)))))))
    (cond ((with-nest-settings unit loop (lambda () (and *schedule* (list *schedule*)))))
          ((and (strip-loop? unit loop) (any (partial strip-loop? unit) (rest (nest-loops loop)))) '(dynamic))
          ((and (strip-loop? unit loop) (few-trips? unit loop)) '(static 1))
          ((and (strip-loop? unit loop) (any (partial triangular? loop) (rest (nest-loops loop)))) '(static 1))
          ((any uneven? (remove (partial within-strip? unit) (rest (nest-loops loop))))
           `(static ,(if (member (literal-step loop) '(1 -1)) +uneven-chunk+ 1)))
          (else nil))))

(defun triangular? (strips inner)
  "Whether the loop INNER, around others, runs up to the strip that the loop STRIPS is at, or from it."
  (let ((ends (cons (loop-index strips)
                    (filter-map (match-lambda (`(assign ,_ (var ,end) ,value)
                                               (and (mentions? value (loop-index strips)) end))
                                              (_ nil))
                                (loop-body strips)))))
    (and (inner-loops inner)
         (= 1 (count (lambda (bound) (intersection (mentioned-names bound) ends)) (take (loop-control inner) 2))))))

(defun scheduled-loop (unit threading)
  "The parallel-loop for THREADING."
  (make-parallel-loop :loop (threading-loop threading) :sharings (threading-sharings threading)
                      :depth (if (collapsible? unit threading) 2 1)
                      :schedule (safe-schedule unit (threading-loop threading) (threading-sharings threading))))

(defun needs-order? (sharings)
  "Whether a copy among SHARINGS needs each thread to take its iterations in order, as `dynamic` need not."
  (or (intersection '(firstprivate lastprivate) (map sharing-kind sharings)) (any located? sharings)))

(defun safe-schedule (unit loop sharings)
  "The `loop-schedule` of LOOP, unless a compiler gets that wrong, or it may not suit SHARINGS."
  (let ((schedule (loop-schedule unit loop))
        (in-order? (needs-order? sharings)))
    (match (if (and (eq? (first schedule) 'dynamic) in-order?) '(static 1) schedule)
      (`(static ,chunk) :when (faults-met 'no-chunks unit loop) (and (not in-order?) `(dynamic ,chunk)))
      (safe safe))))

(defun collapsible? (unit threading)
  "Whether the loop of THREADING has too few iterations to share out, and can share out those of the one
loop in it as well."
  (let* ((loop (threading-loop threading))
         (inner (second (perfect-nest loop)))
         (copies (lambda (sharings)
                   (list->set (filter-map (lambda (sharing)
                                            (let ((name (variable-name (sharing-variable sharing))))
                                              (and (own-copy? sharing) (not (eq? name (loop-index inner)))
                                                   (list name (sharing-kind sharing) (sharing-operator sharing)))))
                                          sharings)))))
    (and inner
         (if (strip-loop? unit loop) (strip-loop? unit inner) (lacks-trips? unit loop inner))
         (not (member 'lastprivate (map sharing-kind (threading-sharings threading))))
         (not (any located? (threading-sharings threading)))
         (not (text-obstacle unit loop)) (not (jump-obstacle unit loop))
         (safe-bounds? unit inner) (safe-step? unit loop inner) (invariant-in? unit loop (loop-control inner))
         (not (and (strip-loop? unit inner) (within-strips-only? unit inner)))
         (loop-parallel? unit inner) (null? (counting-conditions unit inner)) (not (control-repeats-call? inner))
         (not (live-index? unit inner)) (or (strip-loop? unit loop) (collapsed-count-fits? unit (list loop inner)))
         (equal? (copies (threading-sharings threading)) (copies (loop-sharings unit inner))))))

(defun lacks-trips? (unit loop inner)
  "Whether LOOP has, or may have, too few iterations for the threads, around an INNER loop that holds further ones."
  (and (inner-loops inner)
       (or (few-trips? unit loop)
           (and (not (eq? *min-work* 0)) (open-trips? unit loop) (any (partial long-enough? unit) (inner-loops inner))
                (not (calls-loops? unit loop)) (not (walks-cube? unit loop inner))))))

(defun walks-cube? (unit loop inner)
  "Whether an array is declared about as long in the dimension that LOOP walks as in the one that INNER does."
  (any (lambda (`(element ,name . ,subscripts))
         (let ((extent (lambda (walker)
                         (any (lambda (subscript dimension)
                                (and (mentions? subscript (loop-index walker)) (constant-extent unit dimension)))
                              subscripts (symbol-ref (find-symbol unit name) :shape)))))
           (when-let* ((outer (extent loop)) (within (extent inner))) (>= (* 2 outer) within))))
       (collect-nodes '(element) inner)))
