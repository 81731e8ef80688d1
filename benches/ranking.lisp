;;; telaio run benches/ranking.lisp PROGRAM.f90...
;;; How well `predicted-cycles` ranks the planner's candidates. Each candidate for a heavy nest is put alone into the
;;; program, whose other nests get their usual plans, and is timed beside the nest as it is.

(use-internal *cores* core-count enclosing-loops plan-root plan-text proposal-nest proposal-saving proposal-untouched
              proposal-with unit-nest decimal)

(define +clear-difference+ 1.15 "Two times within this factor of each other are not told apart.")
(define +heavy-cycles+ 2e7 "A lighter nest is lost in the time of its program.")

(define score (internal scored-proposal))
(define verdict nil "A function from a nest, a candidate's name and its proposal to what the search is to see.")

(replace-internal
 (defun scored-proposal (unit taken plan)
   "The proposal for PLAN, as `verdict` has it."
   (when-let (proposal (score unit taken plan))
     (if (unit-nest unit)
         proposal
         (let* ((root (plan-root plan)) (outermost (or (first (enclosing-loops unit root)) root)))
           (verdict (list (unit-name unit) (statement-line unit outermost))
                    (format "~a: ~a" (statement-line unit root) (plan-text (proposal-nest proposal)))
                    proposal))))))

(defun with-verdict (judge units)
  "UNITS after the phases, with JUDGE as the `verdict`."
  (set! verdict judge)
  (run-phases units))

(defun heavy-candidates (units)
  "(NEST (NEST NAME SAVING)...) for each heavy nest of UNITS that has candidates."
  (let ((found nil))
    (with-verdict (lambda (nest name proposal)
                    (when (> (proposal-untouched proposal) +heavy-cycles+)
                      (push! (list nest name (proposal-saving proposal)) found))
                    nil)
                  units)
    (group-by first (unique (reverse found)))))

(defun timed (trial units `(,nest ,name ,saving))
  "(SAVING SECONDS) for the program of TRIAL with the candidate NAME for NEST."
  (let ((seconds (measure trial (with-verdict (lambda (where what proposal)
                                                (cond ((not (equal? where nest)) proposal)
                                                      ((equal? what name) (proposal-with proposal :cycles 0))
                                                      (else nil)))
                                              units))))
    (when (string? seconds) (error "~a, ~a: ~a" nest name seconds))
    (println "  " (decimal seconds 3) " s, predicted saving " (round (/ saving 1e6)) " Mcycles: " name)
    (list saving seconds)))

(defun nest-results (path)
  "For each heavy nest of the program at PATH, the `timed` results of its candidates and of itself."
  (let* ((units (fortran_front_end path)) (trial (start-trial units)))
    (map (lambda (`(,nest . ,candidates))
           (println path " " nest)
           (map (partial timed trial units) (cons (list nest "as it is" 0) candidates)))
         (heavy-candidates units))))

(defun clear-pairs (results)
  "(FASTER SLOWER) for the pairs of RESULTS whose times differ clearly."
  (filter (lambda (`(,a ,b)) (< (* +clear-difference+ (second a)) (second b))) (pairs-of (sort-by second results))))

(set! *cores* (core-count))
(let* ((nests (append-map nest-results *arguments*))
       (pairs (append-map clear-pairs nests))
       (shares (map (lambda (results) (/ (apply min (map second results)) (second (max-by first results)))) nests)))
  (println (count (lambda (`(,a ,b)) (> (first a) (first b))) pairs) " of " (length pairs)
           " pairs whose times differ clearly are ranked rightly")
  (println "over " (length nests) " nests, the predicted best has "
           (round (* 100 (expt (product shares) (/ 1 (length shares))))) "% of the speed of the fastest, and at worst "
           (round (* 100 (apply min shares))) "%"))
