;;; `telaio tune`: change one thing at a time in the best recipe so far, and keep what measures faster.

(define +least-improvement+ 1.03 "A candidate must be this many times as fast as the best to replace it.")

(define +paired-choices+ 8 "How many of the choices that came nearest are then tried two at a time.")

(defrecord candidate "A RECIPE, its BUILD, and the CHOICE by which it differs from the one before, if any."
  (recipe build choice))

(defun candidate-text (candidate)
  "What sets CANDIDATE apart, for a line of progress."
  (if (candidate-choice candidate) (choice-text (candidate-choice candidate)) "the default plan"))

(defrecord tuning "A search on TRIAL until DEADLINE. RESULTS is a table from each build's number to its
candidate and its least time, or why it was dropped."
  (trial deadline results))

(defun new-candidate (tuning recipe choice)
  "RECIPE with CHOICE, if there is one, built; nil if a phase fails on it."
  (let ((trial (tuning-trial tuning))
        (candidate (make-candidate :recipe (if choice (with-choice recipe choice) recipe) :choice choice)))
    (when-let (units (try (recipe-units trial (candidate-recipe candidate))
                          (catch fault (warn "dropped ~a: ~a" (candidate-text candidate) (error-message fault)) nil)))
      (candidate-with candidate :build (bench-build (trial-bench trial) units t)))))

(defun candidate-result (tuning candidate)
  "The least time of CANDIDATE so far, or why it was dropped, or nil."
  (second (table-ref (tuning-results tuning) (build-number (candidate-build candidate)))))

(defun note-result! (tuning candidate result)
  "Record RESULT, a time or a fault, for CANDIDATE, and return it."
  (let ((old (candidate-result tuning candidate)))
    (table-set! (tuning-results tuning) (build-number (candidate-build candidate))
                (list candidate (cond ((string? old) old) ((and old (number? result)) (min old result)) (else result))))
    result))

(defun time-candidate! (tuning candidate)
  "Run CANDIDATE once on every core, and return its time or its fault."
  (let ((trial (tuning-trial tuning)) (build (candidate-build candidate)))
    (note-result! tuning candidate
                  (if (build-problem build) (build-fault trial build) (run-once trial build (core-count))))))

(defun median (numbers)
  "The middle one of NUMBERS; of two, the smaller."
  (nth (quotient (1- (length numbers)) 2) (sort-by identity numbers)))

(defun rounds-for (seconds)
  "How often to run two programs in turn when one run takes SECONDS."
  (cond ((< seconds 0.1) 15) ((< seconds 1) 7) (else 3)))

(defun beats? (tuning challenger holder)
  "Whether CHALLENGER is clearly faster than HOLDER. They run in turn, so that noise falls on both, and it
must win by its least time and in the middle round. A hopeless challenger is given up early."
  (let next ((round 1) (ours nil) (theirs nil))
    (let* ((own (time-candidate! tuning challenger))
           (other (and (number? own) (time-candidate! tuning holder))))
      (cond ((string? own) nil)
            ((string? other) t)
            (else (let* ((ours (cons own ours)) (theirs (cons other theirs))
                         (gains (list (/ (apply min theirs) (apply min ours)) (median (map / theirs ours)))))
                    (cond ((< (apply max gains) (case round ((1) 0.7) ((2 3) 0.9) (else 1.0))) nil)
                          ((< round (rounds-for own)) (next (1+ round) ours theirs))
                          (else (>= (apply min gains) +least-improvement+)))))))))

(defun verifies? (tuning candidate)
  "Whether CANDIDATE is right on every number of threads. If not, that is recorded."
  (let ((fault (build-fault (tuning-trial tuning) (candidate-build candidate))))
    (when fault (note-result! tuning candidate fault))
    (not fault)))

(defun try-choice (tuning best choice)
  "BEST with CHOICE if that is faster and right, else BEST. A text that has been tried is not run again."
  (let ((candidate (new-candidate tuning (candidate-recipe best) choice)))
    (if (and candidate (not (candidate-result tuning candidate)))
        (let ((wins? (and (beats? tuning candidate best) (verifies? tuning candidate))))
          (println "  " (result-text (candidate-result tuning candidate)) "  " (candidate-text candidate)
                   (if wins? "  <- best so far" ""))
          (if wins? candidate best))
        best)))

(defun result-text (result)
  "A time, or that a candidate was dropped, in a column."
  (padded (if (string? result) "dropped" (str (decimal result 4) " s")) 10))

(defun search-from (tuning best choices note-best)
  "The best candidate found from BEST. CHOICES are gone through again while one of them helps. NOTE-BEST is called
with the best so far after each."
  (let next ((best best) (left choices) (improved? nil))
    (cond ((> (clock) (tuning-deadline tuning)) best)
          (left (let ((better (try-choice tuning best (first left))))
                  (note-best better)
                  (next better (rest left) (or improved? (not (eq? better best))))))
          (improved? (next best choices nil))
          (else best))))

(defun best-candidate (tuning default nests)
  "The fastest candidate that changes to NESTS make of DEFAULT or, after Ctrl-C, the best so far."
  (let* ((so-far default) (note-best (lambda (candidate) (set! so-far candidate))))
    (or (call-until-stopped
         (lambda ()
           (println "  " (result-text (candidate-result tuning default)) "  the default plan")
           (let* ((units (recipe-units (tuning-trial tuning) (candidate-recipe default)))
                  (single (search-from tuning default (all-choices nests units (enabled-phases)) note-best))
                  (best (search-from tuning single (promising-pairs tuning) note-best)))
             (if (or (eq? best default) (beats? tuning best default)) best default))))
        so-far)))

(defun promising-pairs (tuning)
  "The choices that have measured fastest, two at a time. Gains too small to tell from noise may add up."
  (let* ((timed (sort-by second (filter (compose number? second) (table-values (tuning-results tuning)))))
         (choices (take (unique (filter-map (compose candidate-choice first) timed)) +paired-choices+)))
    (map (partial cons 'all) (sort-by (lambda (pair) (sum (map (lambda (choice) (index-of choice choices)) pair)))
                                      (pairs-of choices)))))

(defun print-ranking (tuning winner seconds)
  "Print the fastest candidates beside the original, which took SECONDS, and those that were dropped."
  (let ((`(,dropped ,timed) (partition (compose string? second) (table-values (tuning-results tuning)))))
    (println "\nrank  time        speed-up  last change")
    (for-each (lambda (rank `(,candidate ,time))
                (println (padded rank 6) (result-text time) "  " (padded (str (decimal (/ seconds time) 2) "x") 10)
                         (candidate-text candidate) (if (eq? candidate winner) "  <- chosen" "")))
              (range 1 (1+ (length timed)))
              (filter-map (lambda (rank entry) (and (or (< rank 10) (eq? (first entry) winner)) entry))
                          (range (length timed)) (sort-by second timed)))
    (dolist (`(,candidate ,fault) dropped)
      (println "dropped " (candidate-text candidate) ": " fault))))

(defun tune-command (program options budget)
  "Search for BUDGET seconds for the fastest version of PROGRAM, and return its recipe as text."
  (check-recipe program)
  (let* ((deadline (+ (clock) budget))
         (`(,trial ,seconds) (command-trial program options))
         (tuning (make-tuning :trial trial :deadline deadline :results (make-table)))
         (given (make-recipe :phases (enabled-phases)
                             :nests (map (partial apply append) *nest-settings*)))
         (default (blaming-user (new-candidate tuning given nil)))
         (nests (blaming-user (hot-nests (timed-nests trial)))))
    (unless (and default (blaming-user (and (number? (time-candidate! tuning default)) (verifies? tuning default))))
      (user-error "the default plan does not verify; telaio verify finds the cause"))
    (println "  " (result-text seconds) "  the original")
    (dolist (nest nests)
      (println "  " (if (hot-nest-seconds nest) (result-text (hot-nest-seconds nest)) (padded "" 10)) "    "
               (format "in ~a nest ~a, line ~a" (unit-key (hot-nest-unit nest)) (hot-nest-path nest)
                       (statement-line (hot-nest-unit nest) (hot-nest-loop nest)))))
    (let ((winner (blaming-user (best-candidate tuning default nests))))
      (print-ranking tuning winner seconds)
      (recipe-text (candidate-recipe winner) nests
                   (format "~a s on ~a; the original took ~a s." (decimal (candidate-result tuning winner) 4)
                           (counted (core-count) "thread") (decimal seconds 4))))))
