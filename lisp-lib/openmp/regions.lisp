;;; One parallel region for several loops, so that the threads are started once.

(defun threaded-runs (wanted? body)
  "BODY in pieces: (threaded (DIRECTIVE LOOP)...) for neighbouring loops that this run has threaded with
no condition and that are WANTED?, and (other STATEMENT) for the rest."
  (match body
    (nil nil)
    (`(,(and directive `(omp ,_ parallel do . ,_)) ,(? do-loop? loop) . ,later)
     :when (and (not (intersection '(if ordered) (directive-words directive))) (wanted? loop))
     (match (threaded-runs wanted? later)
       (`((threaded . ,others) . ,more) `((threaded (,directive ,loop) ,@others) ,@more))
       (more `((threaded (,directive ,loop)) ,@more))))
    (`(,statement . ,later) (cons `(other ,statement) (threaded-runs wanted? later)))))

(defun shared-out (pairs)
  "The threaded loops PAIRS, each (DIRECTIVE LOOP), for a region that is already open."
  (append-map (lambda (`((omp ,id parallel . ,clauses) ,loop)) `((omp ,id ,@clauses) ,loop)) pairs))

(defun in-region (statements)
  "STATEMENTS in a parallel region."
  `(,(new-directive 'parallel) ,@statements ,(new-directive 'end 'parallel)))

(defun can-join? (unit pairs)
  "Whether the loops PAIRS can stand in one region. A variable that a loop in it counts with is private
in all of it, and must then not be named in another clause."
  (let ((indices (append-map (compose counting-names second) pairs)))
    (every (lambda (`(,directive ,loop))
             (and (not (text-obstacle unit loop))
                  (every (lambda (index) (or (not (mentions? loop index))
                                             (and (member index (map loop-index (nest-loops loop)))
                                                  (only-an-index? unit loop (find-variable unit index))
                                                  (not (needed-after? unit loop (find-variable unit index))))))
                         indices)))
           pairs)))

(defun runs-on-every-thread? (unit loop)
  "Whether each thread can count the iterations of the serial LOOP for itself, and all come to the same."
  (and (do-loop? loop) (not (remarks-above unit loop)) (not (text-obstacle unit loop))
       (not (header-obstacle unit loop)) (not (calls-procedure? (loop-control loop))) (not (live-index? unit loop))
       (null? (statement-hazards unit loop))))

(defun joined-regions (unit wanted? body)
  "BODY with one region around each run of threaded loops that are WANTED?, or around a loop that holds nothing else."
  (append-map (match-lambda
               (`(threaded . ,pairs) (if (and (rest pairs) (can-join? unit pairs))
                                         (in-region (shared-out pairs))
                                         (flatten-once pairs)))
               (`(other ,statement)
                (match (and (do-loop? statement) (threaded-runs wanted? (loop-body statement)))
                  (`((threaded . ,pairs))
                   :when (and (can-join? unit pairs) (runs-on-every-thread? unit statement))
                   (in-region (list (loop-with statement :body (shared-out pairs)))))
                  (_ (list (map-blocks (partial joined-regions unit wanted?) statement))))))
              ;; A lone loop has no neighbour, and WANTED? is costly.
              (threaded-runs (if (> (count directive? body) 1) wanted? (constantly t)) body)))

(defun with-joined-regions (unit wanted?)
  "UNIT with its `joined-regions` for the loops that are WANTED?."
  (if (contains-node? '(omp) (unit-body unit))
      (let* ((body (joined-regions unit wanted? (unit-body unit)))
             (joined (if (equal? body (unit-body unit)) unit (unit-with unit :body body)))
             (inside? (lambda (loop) (matches? (loop-directive joined loop) `(omp ,_ do . ,_)))))
        (fold (lambda (joined loop) (record-action joined loop "in one region with its neighbours"))
              joined
              (filter (lambda (loop)
                        (and (member 'parallel (directive-words (loop-directive unit loop))) (inside? loop)))
                      (and (not (eq? joined unit)) (unit-loops unit)))))
      unit))

(defphase join-regions (unit)
  "Put one parallel region around neighbouring threaded loops, or around a loop that holds only such."
  :on nil
  (with-joined-regions unit (constantly t)))

(defun without-private (names directive)
  "DIRECTIVE for a region that is already open, and in which NAMES are private."
  (let ((`(omp ,id parallel . ,clauses) directive))
    `(omp ,id ,@(filter-map (match-lambda
                             (`(clause private nil . ,variables)
                              (when-let (left (remove (lambda (variable) (member (second variable) names)) variables))
                                `(clause private nil ,@left)))
                             (other other))
                            clauses))))

(defun private-names (directive)
  "The names in the PRIVATE clauses of DIRECTIVE."
  (mentioned-names (filter (lambda (clause) (matches? clause `(clause private . ,_))) directive)))
