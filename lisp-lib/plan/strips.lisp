;;; What the plans for members and for columns have in common: a strip of a parallel loop goes innermost, works on
;;; copies in which its iterations are neighbours, and keeps its recurrences in registers for a few steps.

(define +largest-strip-array+ 32768 "The bytes of a strip's array on the stack, where a compiler aligns it.")
(define +strip-vectors+ 8 "The vectors of a strip. So many independent chains keep a core busy.")
(define +many-members+ 2048 "So many members make enough of the longest strips for all threads.")
(define +light-member+ 30 "The statements of a member whose values fit the cache even in those.")
(define +lane-jam+ 4 "The steps of a light recurrence that are done at once.")

(defun has-columns? (nest loop)
  "Whether an iteration of LOOP stores elements along a loop within it."
  (any (lambda (inner) (mentions? (remove (lambda (element) (tally-start nest (find-variable nest (second element))))
                                          (stored-elements inner))
                                  (loop-index inner)))
       (rest (nest-loops loop))))

(defun strip-lanes (nest loop)
  "The iterations of LOOP that fill `+strip-vectors+`, going by the reals that it stores most. It is more
if an iteration has no columns to fill the cache with."
  (let ((sizes (filter-map (match-lambda (`(assign ,_ ,target ,_)
                                          (let ((type (expression-type nest target)))
                                            (and (floating-type? type) (type-bytes type))))
                                         (_ nil))
                           (statements-inside loop))))
    (* +strip-vectors+
       (cond ((has-columns? nest loop) 1)
             ((and (<= (length (statements-inside loop)) +light-member+) (long-enough? nest loop +many-members+)) 4)
             (else 2))
       (max 1 (quotient *vector-bytes* (or (first (max-by length (group-by identity sizes))) 8))))))

(defun lane-loops (strip statement)
  "The loops within STATEMENT that have the index of the loop STRIP."
  (filter (lambda (loop) (and (do-loop? loop) (eq? (loop-index loop) (loop-index strip))))
          (statements-inside statement)))

(defun used-again? (nest strip name)
  "Whether an iteration of STRIP goes over its elements of the array NAME in several loops, or repeatedly in one."
  (let ((uses (filter-map (lambda (statement)
                            (when-let* ((elements (filter (lambda (element) (eq? (second element) name))
                                                          (collect-nodes '(element) (statement-header statement))))
                                        (loops (rest (filter do-loop? (loops-within nest strip statement)))))
                              (list elements loops)))
                          (statements-inside strip))))
    (or (rest (unique (map (compose statement-id last second) uses)))
        (any (lambda (`(,elements ,loops)) (not (subset? (map loop-index loops) (mentioned-names elements)))) uses))))

(defun one-stretch? (nest strip variable elements)
  "Whether the ELEMENTS of VARIABLE that the loop STRIP names plainly lie side by side."
  (not (or (rest elements) (mentions? (rest (cddr (first elements))) (loop-index strip))
           (intersection (mentioned-names elements) (map loop-index (rest (nest-loops strip))))
           (across-records? nest (variable-name variable)) (assumed-shape? variable))))

(defun arrays-to-hold (nest strip)
  "The names of the arrays that the loop STRIP can hold in copies, and would gain by it. It must hold a callee's."
  (filter-map (lambda (`(,name . ,elements))
                (when-let (variable (and (mentions? elements (loop-index strip)) (find-variable nest name)))
                  (and (or (unsized? (find-symbol nest name))
                           (and (not (one-stretch? nest strip variable elements)) (used-again? nest strip name)))
                       (find-holding nest strip name) name)))
              (group-by second (loop-elements nest strip))))

(defun light-recurrence? (nest strip loop)
  "Whether LOOP holds only counters and a short loop over STRIP, which keeps values from one iteration to the next."
  (match (remove (lambda (statement) (and (statement-is? statement 'assign) (scalar-integer? nest (third statement))))
                 (loop-body loop))
    (`(,lanes)
     (and (member lanes (lane-loops strip loop)) (innermost? lanes) (not (contains-node? '(if) lanes))
          (<= (written-arithmetic (loop-body lanes)) +largest-jammed-cost+) (not (costly-operation? (loop-body lanes)))
          (any (lambda (element) (not (mentions? element (loop-index loop)))) (stored-elements lanes))
          (null? (accumulators nest lanes)) (long-enough? nest loop (* 4 +lane-jam+))))
    (_ nil)))

(defun with-steps-jammed (nest old)
  "NEST with several iterations of its `light-recurrence?` OLD at once, if that can be done."
  (or (attempt (lambda ()
                 (let ((counted (tried nest 'substitute-inductions old)))
                   (run-step counted 'unroll-and-jam (find-loop counted old) (list (or *jam* +lane-jam+))))))
      nest))

(defun strips-sunk (nest loop)
  "NEST with strips of its parallel LOOP innermost."
  (parameterize ((+largest-stack-scratch+ +largest-strip-array+))
    (let* ((step (lambda (nest name . arguments) (run-step nest name (find-loop nest loop) arguments)))
           (stripped (step nest 'strip-mine (or *strip* (strip-lanes nest (find-loop nest loop)))))
           (strips (first (statement-ancestors stripped (find-loop stripped loop))))
           (steadied (tried stripped 'keep-steady-parts loop))
           (names (arrays-to-hold steadied (find-loop steadied loop)))
           (held (if names (step steadied 'hold-members names) steadied))
           (sunk (or (attempt (lambda () (step held 'sink 'all))) (step held 'sink 'direct)))
           (others (lambda (nest) (remove (lambda (inner) (eq? (loop-index inner) (loop-index loop)))
                                          (rest (nest-loops (find-loop nest strips))))))
           (formed (fold (lambda (nest lanes)
                           (with-columns-buffered (with-vector-forms (tried nest 'tally-in-scalars lanes) lanes) lanes))
                         sunk (unique (append-map (partial lane-loops loop) (others sunk))))))
      (fold with-steps-jammed formed (filter (partial light-recurrence? formed loop) (others formed))))))
