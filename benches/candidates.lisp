;;; Timing the planner's candidates. Each candidate for a heavy nest is put alone into its program, whose other nests
;;; get their usual plans, and is timed beside the nest as it is.

(use-internal *cores* core-count decimal enclosing-loops only-inlined plan-root plan-text predicted-cycles proposal-nest
              proposal-untouched proposal-with unit-nest with-fresh-caches)

(define +clear-difference+ 1.15 "Two times within this factor of each other are not told apart.")
(define +heavy-cycles+ 2e7 "A lighter nest is lost in the time of its program.")

(define score (internal scored-proposal))
(define verdict nil "A function from a candidate and its proposal to what the search is to see.")

(defrecord candidate "The rewrite NAME of NEST. SAVING returns the cycles that the model now expects it to save, and
WHOLE those of the nest as it is. The program took SECONDS with it." (nest name saving whole seconds))

(replace-internal
 (defun scored-proposal (unit taken plan)
   "The proposal for PLAN, as `verdict` has it."
   (when-let (proposal (score unit taken plan))
     (if (unit-nest unit)
         proposal
         (verdict (proposal-candidate unit (plan-root plan) (proposal-nest proposal)) proposal)))))

(defun proposal-candidate (unit root nest)
  "The candidate that puts the isolated NEST in the place of the loop ROOT of UNIT."
  (let* ((inlined (only-inlined unit root nest))
         (whole (lambda () (predicted-cycles unit (list root) :nest inlined))))
    (make-candidate :nest (list (unit-name unit) (statement-line unit (or (first (enclosing-loops unit root)) root)))
                    :name (format "~a: ~a" (statement-line unit root) (plan-text nest)) :whole whole
                    :saving (lambda () (- (whole) (predicted-cycles unit (list root) :nest nest))))))

(defun with-verdict (judge units)
  "UNITS after the phases, with JUDGE as the `verdict`."
  (set! verdict judge)
  (run-phases units))

(defun candidate-key (candidate)
  "What tells CANDIDATE from the others of its program."
  (list (candidate-nest candidate) (candidate-name candidate)))

(defun heavy-candidates (units)
  "The candidates of each heavy nest of UNITS that has any."
  (let ((found nil))
    (with-verdict (lambda (candidate proposal)
                    (when (> (proposal-untouched proposal) +heavy-cycles+) (push! candidate found))
                    nil)
                  units)
    (map rest (group-by candidate-nest (map second (group-by candidate-key (reverse found)))))))

(defun timed (trial units candidate)
  "CANDIDATE with the seconds that the program of TRIAL takes with it."
  (let ((seconds (measure trial (with-verdict (lambda (other proposal)
                                                (cond ((not (equal? (candidate-nest other) (candidate-nest candidate)))
                                                       proposal)
                                                      ((equal? (candidate-name other) (candidate-name candidate))
                                                       (proposal-with proposal :cycles 0))
                                                      (else nil)))
                                              units))))
    (when (string? seconds) (error "~a: ~a" (candidate-key candidate) seconds))
    (println "  " (decimal seconds 3) " s, predicted saving " (round (/ ((candidate-saving candidate)) 1e6))
             " Mcycles: " (candidate-name candidate))
    (candidate-with candidate :seconds seconds)))

(defun timed-nests (path)
  "For each heavy nest of the program at PATH, its `timed` candidates, itself among them."
  (let* ((units (fortran_front_end path)) (trial (start-trial units)))
    (map (lambda (candidates)
           (println path " " (candidate-nest (first candidates)))
           (map (partial timed trial units)
                (cons (candidate-with (first candidates) :name "as it is" :saving (constantly 0)) candidates)))
         (heavy-candidates units))))

(defun predictions (candidates)
  "(CYCLES SECONDS) for the timed CANDIDATES of one nest, by the constants as they now are."
  (with-fresh-caches
   (let ((whole (apply max (map (lambda (candidate) ((candidate-whole candidate))) candidates))))
     (map (lambda (candidate) (list (max 1 (- whole ((candidate-saving candidate)))) (candidate-seconds candidate)))
          candidates))))

(defun clear-pairs (results)
  "(FASTER SLOWER) for the pairs of the `predictions` RESULTS whose times differ clearly."
  (filter (lambda (`(,a ,b)) (< (* +clear-difference+ (second a)) (second b))) (pairs-of (sort-by second results))))

(defun report-ranking (nests)
  "Print how well the model ranks the timed candidates of NESTS."
  (let* ((results (map predictions nests))
         (pairs (append-map clear-pairs results))
         (shares (map (lambda (own) (/ (apply min (map second own)) (second (min-by first own)))) results)))
    (println (count (lambda (`(,a ,b)) (< (first a) (first b))) pairs) " of " (length pairs)
             " pairs whose times differ clearly are ranked rightly")
    (println "over " (length nests) " nests, the predicted best has "
             (round (* 100 (expt (product shares) (/ 1 (length shares)))))
             "% of the speed of the fastest, and at worst " (round (* 100 (apply min shares))) "%")))

(set! *cores* (core-count))
