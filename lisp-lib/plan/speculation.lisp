;;; A factorization that may be left early is blocked all the same. If one of its checks then fails, its work is undone
;;; and the user's text runs, so that the matrix is left just as that would leave it.

(defun speculative-proposal (unit taken loop)
  "The proposal that blocks LOOP in the hope that it passes all its checks, or nil."
  (when-let* ((open? (and (may-gain-by-speculation? unit loop) (not (shares-its-arrays? unit loop))))
              (start (speculative-form unit loop taken))
              (form (normalised start))
              (`(,undos ,conditions) (undo-plan unit loop form))
              (`(,proposal ,guard) (planned-version unit loop (with-conditions form conditions)))
              (blocked? (ends-with-blocks? (proposal-nest proposal)))
              (in-order? (subset? (doubts-stored-early undos (unit-body (proposal-nest proposal)))
                                  (doubts-stored-early undos (list (normal-form-loop form)))))
              (`(,nest ,flag) (undoable-nest (proposal-nest proposal) undos))
              (placed (placed-proposal unit loop
                                       `((,(proposal-with proposal :nest nest)
                                          ,(or guard (list (runs-condition loop)))))
                                       t))
              (cycles (+ (proposal-cycles placed) (undo-cycles unit loop nest))))
    (and (or (< (* +least-gain+ cycles) (proposal-untouched placed)) (insisted-on? unit loop))
         (proposal-with placed :cycles cycles :statements (with-second-try flag (proposal-statements placed))))))

(defun may-gain-by-speculation? (unit loop)
  "Whether LOOP has a test, and loops or calls whose extent goes by its index, as a factorization does."
  (and (not (unit-nest unit)) (not *vector-loop*) (member (literal-step loop) '(1 -1))
       (contains-node? '(if) loop)
       (let ((inner (substitute (plain-integers loop) (loop-body loop))))
         (any (lambda (node) (mentions? (if (do-loop? node) (loop-control node) node) (loop-index loop)))
              (collect-nodes '(do range call) inner)))
       (any (lambda (`(,_ . ,trips)) (>= (length trips) 3)) (statement-work unit loop))
       (worth-normalising? unit loop)))

(defun shares-its-arrays? (unit loop)
  "Whether other threads may be storing beside LOOP, into the boxes that an undo would put back whole."
  (or (called-in-parallel? unit) (any (partial loop-threading unit) (counted-loops-around unit loop))))

(defun ends-with-blocks? (nest)
  "Whether the last loop of the planned NEST runs over blocks of steps, and holds all its checks in its panel."
  (let ((blocks (last (outer-loops (unit-body nest)))))
    (and (blocked-index nest blocks) (member blocks (unit-body nest))
         (equal? (collect-nodes '(stop) (unit-body nest)) (collect-nodes '(stop) (take (panel-loops nest blocks) 1))))))

(defun undoable-nest (nest undos)
  "(NEST FLAG): the planned NEST, which sets the new variable FLAG and takes back UNDOS where a check fails."
  (let* ((flag nil)
         (body nil)
         (declared (edit-unit nest
                              (lambda ()
                                (set! flag `(var ,(declare-variable! nest 'as_written :type '(logical 4))))
                                (let ((`(,keep ,run ,restore ,release) (undo-statements nest undos (unit-body nest))))
                                  (set! body `(,@keep ,(new-assignment flag (logical-literal nil))
                                               ,@(map (partial with-checks-as-exits flag) run)
                                               ,(new-if flag restore) ,@release)))
                                `((,(first (unit-body nest)) ,(take (unit-body nest) 1)))))))
    (list (with-proofs (unit-with nest :body body :symbols (unit-symbols declared)
                                  :steps (cons '(speculate) (unit-ref nest :steps)))
                       (unit-proofs nest))
          flag)))

(defun with-checks-as-exits (flag statement)
  "STATEMENT, in which each STOP sets FLAG and leaves all loops."
  (if (contains-node? '(stop) statement)
      (map-blocks (partial append-map
                           (lambda (inner)
                             (cond ((statement-is? inner 'stop)
                                    (list (new-assignment flag (logical-literal t)) (new-statement 'exit nil)))
                                   ((and (do-loop? inner) (contains-node? '(stop) inner))
                                    (list (with-checks-as-exits flag inner)
                                          (new-if flag (list (new-statement 'exit nil)))))
                                   (else (list (with-checks-as-exits flag inner))))))
                  statement)
      statement))

(defun undo-cycles (unit loop nest)
  "The cycles that the `undoable-nest` NEST, in the place of LOOP, spends on keeping copies of matrices."
  (let ((keeping? (lambda (statement) (not (matches? statement `(assign ,_ ,_ (literal (logical ,_) . ,_)))))))
    (filling-cycles unit loop (unit-with nest :body (filter do-loop? (take-while keeping? (unit-body nest)))))))

(defun with-second-try (flag statements)
  "STATEMENTS, which end in a choice between a planned nest and the user's, with the latter run under FLAG instead."
  (let ((`(if ,id ,name ,test ,planned ,otherwise) (last statements)))
    `(,@(butlast statements)
      (if ,id ,name ,test ,planned (,(new-assignment flag (logical-literal t))))
      ,(new-if flag (list (new-note 'serial "the nest as it was, for small sizes and for when a check fails")
                          (last otherwise))))))
