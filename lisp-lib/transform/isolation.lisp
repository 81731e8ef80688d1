;;; A nest in a unit of its own, which is far quicker to analyse again after each step; and the way back.

(defun isolated-nest (unit loop taken)
  "A unit that holds only a copy of LOOP, and knows what holds before and after LOOP in UNIT. Its new variables
will have no name in the set TAKEN."
  (let* ((alone (unit-with unit :body (list loop) :nest (nest-record unit loop taken) :proofs nil :rewritten nil
                           :dormant (dormant-names unit)))
         (copied (edit-unit alone (lambda () `((,loop ,(duplicate-statements alone (list loop))))))))
    (with-proofs copied (when-let (`(,_ ,sharings) (loop-proof unit loop))
                          `((,(statement-id (first (unit-body copied))) ,sharings))))))

(defun nest-record (unit loop taken)
  "The nest record for LOOP of UNIT."
  (let ((context (statement-context unit loop))
        (fixed (partial rewrite (match-lambda (`(unknown ,_ . ,identity) `(unknown 0 ,@identity)) (other other))))
        (scalars (filter plain-scalar? (written-variables unit loop))))
    (make-nest :root (loop-index loop) :pointers (pointer-facts unit loop)
               :taken (if-let (outer (unit-nest unit)) (set-union taken (nest-taken outer)) taken)
               :apart (tested-names unit loop) :extremes (extreme-tables unit loop)
               :context (make-context :values (fixed (context-values context)) :facts (fixed (context-facts context)))
               :live-out (apply set-union empty-set
                                (map (partial overlapping-names unit)
                                     (filter (partial needed-after? unit loop) (written-variables unit loop))))
               :definable (map variable-name (filter (partial definable? unit loop)
                                                     (if (contains-node? '(if) loop)
                                                         (written-variables unit loop)
                                                         scalars)))
               :finite-starts (map variable-name
                                   (filter (lambda (variable)
                                             (and (member (reduction-operator unit loop variable) '(max min))
                                                  (starts-finite? unit loop variable)))
                                           scalars)))))

(defrecord graft "The STATEMENTS that replace the loop ROOT. They hold the body of the isolated NEST."
  (root nest statements))

(defun nest-symbols (unit nest)
  "The symbols that the isolated NEST has gained since it came from UNIT."
  (drop (added-symbols nest) (length (added-symbols unit))))

(defun with-grafts (unit grafts)
  "UNIT with GRAFTS, and with the proofs of their nests. The loops around those touch what they did, and so are
parallel if they were, unless an array is now packed for them or `stored-back-across?` them."
  (let* ((around (lambda (grafts)
                   (map second (group-by statement-id
                                         (append-map (lambda (graft) (counted-loops-around unit (graft-root graft)))
                                                     grafts)))))
         (packed (around (filter (lambda (graft) (intersection '(pack-array pack-along)
                                                               (map first (unit-ref (graft-nest graft) :steps))))
                                 grafts)))
         (edits (map (lambda (graft) (list (graft-root graft) (graft-statements graft))) grafts)))
    (with-proofs (unit-with unit :body (replace-statements edits (unit-body unit))
                            :symbols (append (unit-symbols unit)
                                             (append-map (compose (partial nest-symbols unit) graft-nest) grafts)))
                 (append (append-map (compose unit-proofs graft-nest) grafts)
                         (filter-map (partial loop-proof unit)
                                     (difference (around grafts)
                                                 (append packed (append-map (partial crossed-loops unit) grafts))))))))

(defun crossed-loops (unit graft)
  "The loops around GRAFT that it is `stored-back-across?`."
  (and (assoc 'hold-members (unit-ref (graft-nest graft) :steps))
       (filter (partial stored-back-across? (graft-nest graft)) (counted-loops-around unit (graft-root graft)))))
