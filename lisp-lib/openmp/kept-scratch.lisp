;;; A private allocatable array is allocated again at each fork, and a large one then costs a page fault for
;;; every page. With one region around a time loop, each thread allocates it once.

(defun scratch-allocation? (unit statement)
  "Whether STATEMENT allocates or frees only arrays that a pass has added."
  (and (matches? statement `(allocation ,_ ,_ nil . ,_))
       (every (lambda (object) (symbol-has? (find-symbol unit (designator-name object)) 'new)) (drop statement 4))))

(defun scratch-keepable? (unit loop)
  "Whether the serial LOOP holds only threaded loops, with private scratch arrays that one allocation can serve."
  (let* ((`(,allocations ,others) (partition (partial scratch-allocation? unit) (loop-body loop)))
         (names (map designator-name (append-map (lambda (statement) (drop statement 4)) allocations))))
    (match (and allocations (threaded-runs (constantly t) (remove new-note? others)))
      (`((threaded . ,pairs))
       (and (every (lambda (`(,directive ,inner))
                     (subset? (intersection names (mentioned-names inner)) (private-names directive)))
                   pairs)
            (= (length names) (* 2 (length (unique names))))
            (every (partial keeps-scratch-size? unit loop) allocations)
            (can-join? unit pairs) (not (governed? unit loop)) (runs-on-every-thread? unit loop)))
      (_ nil))))

(defun new-note? (statement)
  "Whether STATEMENT is a comment that this run has written."
  (and (statement-is? statement 'note) (new-statement? statement)))

(defun keeps-scratch-size? (unit loop allocation)
  "Whether ALLOCATION would give the same bounds before LOOP, even if LOOP has no iteration."
  (let ((bounds (append-map cddr (drop allocation 4))))
    (and (keeps-sizes? unit bounds loop)
         (every (match-lambda (`(range ,low ,high ,_) (and (testable-trips? unit low) (testable-trips? unit high)))
                              (high (testable-trips? unit high)))
                bounds)
         (not (any (lambda (name) (when-let (variable (find-variable unit name)) (deferred-shape? variable)))
                   (mentioned-names bounds))))))

(defun with-kept-scratch (unit loop)
  "LOOP in one parallel region, in which each thread allocates its scratch arrays once."
  (let* ((`(,allocations ,others) (partition (partial scratch-allocation? unit) (loop-body loop)))
         (`(,taken ,freed) (partition (lambda (statement) (eq? (third statement) 'allocate)) allocations))
         (arrays (append-map (lambda (statement) (drop statement 4)) freed))
         (shared-out (lambda (statement)
                       (if (directive? statement) (without-private (map second arrays) statement) statement))))
    `(,(new-directive 'parallel `(clause private nil ,@arrays))
      ,@taken ,(loop-with loop :body (map shared-out others)) ,@freed
      ,(new-directive 'end 'parallel))))

(defphase keep-scratch (unit)
  "Let each thread keep its scratch arrays through a loop that holds only threaded loops."
  (edit-unit unit (lambda ()
                    (and (unit-ref unit :rewritten) (contains-node? '(allocation) (unit-body unit))
                         (map (lambda (loop) (list loop (with-kept-scratch unit loop)))
                              (filter (partial scratch-keepable? unit) (unit-loops unit)))))))
