;;; What `tune` can vary. A recipe is an order of PHASES and, for some nests, SETTINGS.

(defrecord recipe "PHASES in order, and (KEY PATH INDICES SETTING...) for each tuned nest." (phases nests))

(defun nest-address (nest)
  "The first three arguments of `tune-nest` for NEST."
  (list (unit-key (hot-nest-unit nest)) (hot-nest-path nest) (map loop-index (nest-loops (hot-nest-loop nest)))))

(defun recipe-units (trial recipe)
  "The units of TRIAL after RECIPE."
  (parameterize ((*nest-settings* nil))
    (dolist (entry (recipe-nests recipe)) (apply tune-nest entry))
    (run-phases (trial-units trial) (recipe-phases recipe))))

(defun with-choice (recipe choice)
  "RECIPE with CHOICE, which is (phases NAME...), (nest ADDRESS SETTING...) or (all CHOICE...)."
  (match choice
    (`(all . ,choices) (fold with-choice recipe choices))
    (`(phases . ,names) (recipe-with recipe :phases names))
    (`(nest ,address . ,settings)
     (let ((`(,own ,others) (partition (lambda (entry) (equal? (take entry 3) address)) (recipe-nests recipe))))
       (recipe-with recipe
                    :nests (append others (list (append address (apply putf (drop (first own) 3) settings)))))))))

(defun choice-text (choice)
  "CHOICE for a line of progress."
  (match choice
    (`(all . ,choices) (join (map choice-text choices) " and "))
    (`(phases . ,names) (str "phases " (join names ",")))
    (`(nest (,key ,path ,_) . ,settings) (format "~a nest ~a ~a" key path (join settings " ")))))

(defun nest-choices (nest actions)
  "The settings to try for NEST, the most promising first, going by the ACTIONS of its default plan."
  (let* ((did? (lambda (word) (any (lambda (text) (string-contains? text word)) actions)))
         (loops (nest-loops (hot-nest-loop nest)))
         (each (lambda (key . values) (map (partial list key) values))))
    (map (lambda (settings) `(nest ,(nest-address nest) ,@settings))
         (append (and (did? "pipelined") (append (each :time-block 4 16 2 1 0) (each :band-rows 8 32 64 16)))
                 (and (did? "skewed") (each :jam 4 6 12))
                 (and (did? "strips") (each :strip 1024 128 512 64 32 16))
                 (and (did? "jammed") (not (did? "skewed")) (append (each :jam 8 6 2) (each :outer-jam 4 6 2)))
                 (and (did? "jammed") (did? "strips") (append (each :outer-tile 24 120) (each :depth-tile 32 128 256)))
                 (map (partial list :lanes) (unique (map loop-index (reverse (remove innermost? loops)))))
                 (and (did? "threaded") (append (each :schedule 'dynamic 'static) (each :threading nil)))
                 (append-map (lambda (loop)
                               (and (<= 2 (length (perfect-nest loop)) 3) (innermost? (last (perfect-nest loop)))
                                    (apply each :order (rest (permutations (map loop-index (perfect-nest loop)))))))
                             loops)
                 (each :restructuring nil)))))

(defun phase-choices (phases)
  "Other orders of PHASES to try."
  (let ((swapped (lambda (a b) (map (lambda (name) (cond ((eq? name a) b) ((eq? name b) a) (else name))) phases))))
    (map (partial cons 'phases)
         (without phases (unique (list (append (without 'join-regions phases) '(join-regions))
                                       (without 'vectorize phases)
                                       (without 'interchange phases)
                                       (if (subset? '(interchange restructure) phases)
                                           (swapped 'interchange 'restructure)
                                           phases)
                                       (if (subset? '(thread restructure) phases)
                                           (swapped 'thread 'restructure)
                                           phases)))))))

(defun interleaved (lists)
  "The first of each of LISTS, then the second of each, and so on."
  (when-let (left (filter identity lists))
    (append (map first left) (interleaved (map rest left)))))

(defun all-choices (nests default phases)
  "Every choice for the hot NESTS, whose units are DEFAULT after PHASES, taking turns among the nests."
  (interleaved (append (map (lambda (nest) (nest-choices nest (nest-actions nest default))) nests)
                       (list (phase-choices phases)))))

(defun nest-actions (nest units)
  "What was done within NEST to give UNITS, as texts."
  (let ((unit (find (lambda (unit) (= (unit-ref unit :index) (unit-ref (hot-nest-unit nest) :index))) units))
        (ids (map statement-id (nest-loops (hot-nest-loop nest)))))
    (map second (filter (lambda (action) (member (first action) ids)) (unit-ref unit :actions)))))

(defun recipe-text (recipe nests summary)
  "RECIPE as a script, with the times of NESTS and the line SUMMARY."
  (with-output-to-string
    (println ";;; Written by telaio tune: " summary)
    (println ";;; Replay it with: telaio parallelize PATH... --script THIS-FILE\n")
    (when *strict-fp* (println "(configure '(:strict-fp t))"))
    (when *min-work* (println (format "(configure '(:min-work ~a))" *min-work*)))
    (println (format "(set-phases! '~s)" (recipe-phases recipe)))
    (dolist (`(,key ,path ,indices . ,settings) (recipe-nests recipe))
      (println (format "(tune-nest '~s ~a '~s ~a)" key path indices
                       (join (map (lambda (item) (format (if (or (keyword? item) (integer? item) (null? item))
                                                             "~s"
                                                             "'~s")
                                                         item))
                                  settings)
                             " "))))
    (dolist (nest (filter hot-nest-seconds nests))
      (println (format "(measured-time '~s ~a ~a)" (first (nest-address nest)) (hot-nest-path nest)
                       (decimal (hot-nest-seconds nest) 4))))))
