;;; The phase that puts the best candidate for each window in its place.

(defun time-windows (unit)
  "The windows of UNIT that are all of a time loop which may become a pipeline."
  (filter-map (lambda (`(,body ,loop))
                (and loop (do-loop? loop) (long-enough? unit loop 4) (not (remarks-above unit loop))
                     (<= (length (statements-inside loop)) *largest-nest*)
                     (let ((weights (map (partial window-weight unit) body)))
                       (and (every identity weights)
                            (or (> (count (lambda (weight) (heavy-weight? weight weights)) weights) 1)
                                (any (lambda (statement)
                                       (or (statement-is? statement 'call 'bound-call)
                                           (array-statement? unit statement)))
                                     body))))
                     (or (live-index? unit loop) (not (rewriting-obstacle unit loop)))
                     (with-nest-settings unit loop (lambda () (may-pipeline? unit loop)))
                     (make-sweep-window :statements body :loop loop)))
              (repeated-blocks unit)))

(defun chosen-candidates (unit windows)
  "The `best-fusion` for each of WINDOWS of UNIT that has one. No two have a new variable of the same name."
  (when-let (open (and (not *strict-fp*)
                       (innermost-windows unit (filter (compose (partial open-to-fusion? unit) window-head) windows))))
    (let* ((drafts (filter identity (window-drafts unit open)))
           (taken (apply set-union empty-set (map (compose (partial new-names unit) draft-nest) drafts))))
      (filter-map (lambda (draft)
                    (when-let (best (with-window-settings unit (draft-window draft)
                                                          (lambda ()
                                                            (as-user-has-it
                                                             (best-fusion unit (with-taken draft taken))))))
                      (when-let (nest (fused-window-nest best))
                        (set! taken (set-union taken (new-names unit nest))))
                      best))
                  drafts))))

(defun as-user-has-it (candidate)
  "CANDIDATE, if any, `in-users-terms`; nil if it cannot be put so."
  (if-let (form (and candidate (fused-window-nest candidate) (draft-form (fused-window-draft candidate))))
      (when-let (nest (in-users-terms form (fused-window-nest candidate)))
        (fused-window-with candidate :nest nest :guard (tests-in-users-terms form (fused-window-guard candidate))))
      candidate))

(defun with-window-settings (unit window work)
  "Call WORK with the settings of the nest that holds WINDOW, or starts it."
  (with-nest-settings unit (window-head window) work))

(defun with-taken (draft taken)
  "DRAFT, whose new variables are to have no name in the set TAKEN."
  (let ((nest (draft-nest draft)))
    (draft-with draft :nest (unit-with nest :nest (nest-with (unit-nest nest) :taken taken)))))

(defun candidate-window (candidate) "The window that CANDIDATE is for." (draft-window (fused-window-draft candidate)))

(defun candidate-body (candidate)
  "The statements that CANDIDATE comes to."
  (let ((body (unit-body (fused-window-nest candidate))))
    (if (sweep-window-loop (candidate-window candidate))
        body
        (append-map (lambda (statement) (if (do-loop? statement) (loop-body statement) (list statement))) body))))

(defun candidate-conditions (unit candidate)
  "What must be tested before CANDIDATE in UNIT. The arrays that it asks about must be there, unless it sees to that."
  (let* ((start (window-head (candidate-window candidate)))
         (body (candidate-body candidate))
         (present (filter-map (lambda (name)
                                (let ((test `(intrinsic allocated (var ,name))))
                                  (and (symbol-has? (find-symbol unit name) 'allocatable) (not (occurs? test body))
                                       test)))
                              (inquired-names body))))
    (remove (match-lambda (`(intrinsic allocated (var ,name)) (exists-before? unit start name)) (_ nil))
            (unique (append present (condensed-conditions unit (draft-conditions (fused-window-draft candidate)))
                            (fused-window-guard candidate)
                            (range-limits unit (window-originals (candidate-window candidate))))))))

(defun noted-statements (unit word text statements)
  "STATEMENTS with a note of WORD above each that a later run might take up. The first has TEXT."
  (let ((texts (list text)) (directed? nil))
    (append-map (lambda (statement)
                  (let* ((directive? (matches? statement `(omp ,_ parallel . ,_)))
                         (noted? (and (not directed?)
                                      (or directive? (any-loop? statement) (statement-is? statement 'call 'bound-call)
                                          (any (partial array-statement? unit) (all-statements (list statement)))))))
                    (set! directed? directive?)
                    (if noted? (list (new-note word (or (pop! texts) "part of the same")) statement) (list statement))))
                statements)))

(defun with-sizes-named (unit statements)
  "STATEMENTS, with variables for the bounds that each of their nests asks about; within `edit-unit`."
  (match statements
    (nil nil)
    (`(,(and directive `(omp ,_ parallel . ,_)) ,loop . ,later)
     (let ((named (with-inquiries-named unit (list loop))))
       `(,@(butlast named) ,directive ,(last named) ,@(with-sizes-named unit later))))
    (`(,statement . ,later)
     (append (if (do-loop? statement) (with-inquiries-named unit (list statement)) (list statement))
             (with-sizes-named unit later)))))

(defun candidate-statements (unit candidate)
  "What replaces the window of CANDIDATE in UNIT, within `edit-unit`."
  (let* ((window (candidate-window candidate))
         (text (join (fused-window-texts candidate) ", "))
         (body (with-sizes-named unit (candidate-body candidate))))
    (if-let (conditions (candidate-conditions unit candidate))
        (with-safe-test unit (window-head window) conditions
                        (lambda (test)
                          (list (new-note 'rewritten text)
                                (new-if test body
                                        (noted-statements unit 'serial "as it was, for when the test above fails"
                                                          (window-originals window))))))
        (noted-statements unit 'rewritten text body))))

(defun candidate-entries (candidate)
  "What a unit is to have under :rewritten for CANDIDATE."
  (let ((nest (fused-window-nest candidate)))
    (map (lambda (loop)
           (let ((test (or (contains-node? '(omp) loop) (governed? nest loop) (work-test nest loop))))
             (list (statement-id loop) (if (member test (fused-window-guard candidate)) t test))))
         (outer-loops (candidate-body candidate)))))

(defun with-candidates (unit candidates)
  "UNIT with those of CANDIDATES whose statements can stand in it."
  (if-let (testable (remove (lambda (candidate)
                              (test-obstacle unit (window-head (candidate-window candidate))
                                             (candidate-conditions unit candidate)))
                            candidates))
      (let* ((symbols (append-map (compose (partial nest-symbols unit) fused-window-nest) testable))
             (declared (unit-with (awake unit)
                                  :symbols (append (unit-symbols unit) (map second (group-by second symbols)))))
             (written nil)
             (changed (edit-unit declared
                                 (lambda ()
                                   (set! written (map (partial candidate-statements declared) testable))
                                   (append-map window-edits (map candidate-window testable) written))))
             (kept (filter-map (lambda (candidate statements)
                                 (and (not (any (lambda (statement)
                                                  (traced-refusal (written-obstacle unit changed statement)))
                                                (all-statements statements)))
                                      candidate))
                               testable written)))
        (if (= (length kept) (length testable))
            (fold (partial with-candidate-recorded unit)
                  (with-queries-declared
                   (unit-with (drop-unused-symbols changed)
                              :rewritten (append (append-map candidate-entries kept) (unit-ref unit :rewritten))))
                  kept)
            (with-candidates unit kept)))
      unit))

(defun with-candidate-recorded (unit changed candidate)
  "CHANGED with what CANDIDATE does to the statements of UNIT added to the report."
  (let* ((window (candidate-window candidate))
         (weights (map (partial window-weight unit) (sweep-window-statements window)))
         (threaded? (and *threading* (phase-enabled? 'thread) (not (kept-off-threads? unit)))))
    (fold (lambda (changed statement)
            (record-action changed statement (join (fused-window-texts candidate) ", ") :threaded threaded?))
          changed
          (if (sweep-window-loop window)
              (cons (sweep-window-loop window)
                    (filter (partial array-statement? unit) (sweep-window-statements window)))
              (append-map (lambda (statement weight)
                            (and (heavy-weight? weight weights) (cons statement (array-statements-in unit statement))))
                          (sweep-window-statements window) weights)))))

(defphase fusion (unit)
  "Fuse neighbouring sweeps over a grid, keep their work arrays in scalars or in a few rows, and swap time levels."
  (let ((counted (with-pointer-nests (with-epochs unit))))
    (if (open-to-sweeps? counted)
        (let* ((start (with-callees-globals counted (append-map first (repeated-blocks counted))))
               (final (fused-unit start)))
          (if (eq? final start) counted (with-borrowed-declared (with-uses final (unit-body final)))))
        counted)))

(defun open-to-sweeps? (unit)
  "Whether UNIT has sweeps that run repeatedly, and may be rewritten."
  (and (repeated-blocks unit) (not (flow-obstacle unit)) (not (static-locals? unit))))

(defun of-kinds (candidates . kinds)
  "Those of CANDIDATES that are of one of KINDS."
  (filter (lambda (candidate) (member (fused-window-kind candidate) kinds)) candidates))

(defun fused-unit (unit)
  "UNIT with pipelines for the time loops that they suit best, and fusion in its other blocks. Where copies of time
levels are left, those trade places, and what is then left of their loops is fused."
  (let* ((judged (chosen-candidates unit (time-windows unit)))
         (piped (with-candidates unit (of-kinds judged 'pipeline)))
         (blocks (remove (lambda (`(,_ ,loop)) (and loop (left-to-pipeline? piped judged loop)))
                         (repeated-blocks piped))))
    (fold (lambda (unit loop)
            (let ((rotated (with-rotated-loop unit loop)))
              (if (eq? rotated unit) unit (with-fused-blocks rotated (list (last (find-loop rotated loop)))))))
          (with-fused-blocks piped (map first blocks)) (filter-map second blocks))))

(defun gains-fusion? (unit loop pipeline-only?)
  "Whether the sweeps in the time LOOP will form a pipeline, or unless PIPELINE-ONLY? be fused at all."
  (when-let (`(,body ,_) (and (phase-enabled? 'fusion) (open-to-sweeps? unit)
                              (find (lambda (`(,_ ,owner)) (and owner (same-statement? owner loop)))
                                    (repeated-blocks unit))))
    (or (of-kinds (time-candidates unit loop) 'pipeline)
        (and (not pipeline-only?) (chosen-candidates unit (block-windows unit body))))))

(defun time-candidates (unit loop)
  "The `chosen-candidates` for the time LOOP as a whole."
  (chosen-candidates unit (filter (lambda (window) (same-statement? (window-head window) loop)) (time-windows unit))))

(defun left-to-pipeline? (unit judged loop)
  "Whether LOOP is best as a pipeline: by its candidate among JUDGED, or else since the planner finds one that
gains more than bands would."
  (if-let (best (find (lambda (candidate) (same-statement? (window-head (candidate-window candidate)) loop)) judged))
      (of-kinds (list best) 'pipeline 'plain-pipeline)
      (and (do-loop? loop) (or (block-windows unit (loop-body loop)) (loop-rotations unit loop))
           (when-let (pipeline (planned-pipeline unit loop))
             (or (insisted-on? unit loop)
                 (every (compose (partial faster-by? pipeline) window-gain)
                        (of-kinds (chosen-candidates unit (block-windows unit (loop-body loop))) 'banded)))))))

(defun planned-pipeline (unit loop)
  "The proposal of the phase `restructure` for LOOP, if that is a pipeline."
  (when-let (proposal (and (phase-enabled? 'restructure)
                           (with-nest-settings unit loop (lambda () (normal-proposal unit empty-set loop)))))
    (and (contains-node? '(omp) (unit-body (proposal-nest proposal))) proposal)))

(defun with-fused-blocks (unit blocks)
  "UNIT with the best candidates for the windows in BLOCKS, its lists of statements."
  (with-candidates unit (of-kinds (chosen-candidates unit (append-map (partial block-windows unit) blocks)) 'joined
                                  'banded)))
