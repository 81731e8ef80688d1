;;; Fitting a profile to the program as it is now. docs/profiling.md describes its keys.

(define +fewest-samples+ 100 "A profile with fewer samples tells what ran and how often, but not what takes time.")
(define +cold-share+ 0.01 "The share of the run that all cold code together may take.")

(defun numbered-statements (unit)
  "The statements of UNIT that a profile counts. Comments and directives may come and go without changing them."
  (remove (lambda (statement) (or (remark? statement) (statement-is? statement 'label 'boundary)))
          (unit-statements unit)))

(defun site-name (statement)
  "What a profile calls STATEMENT, to tell if it is still the same."
  (cond ((do-loop? statement) (str "do " (display-name (loop-index statement))))
        ((any-loop? statement) "do")
        (else "array statement")))

(defun fitted-sites (unit entry)
  "(SITE STATEMENT) for each site of ENTRY, which a profile has for UNIT; nil if UNIT has changed since."
  (let* ((statements (list->vector (numbered-statements unit)))
         (pairs (and (= (vector-length statements) (getf entry :statements))
                     (map (lambda (site) (list site (vector-ref statements (getf site :statement))))
                          (getf entry :sites)))))
    (and (every (lambda (`(,site ,statement)) (equal? (getf site :name) (site-name statement))) pairs) pairs)))

(defun profiled-units (program profile)
  "(UNIT (SITE STATEMENT)...) for each unit of PROGRAM that PROFILE has, or should have. One that has changed has no
sites. Units that share a key take its entries in order."
  (let ((entries (make-table)))
    (dolist (entry (reverse (getf profile :units))) (table-push! entries (getf entry :key) entry))
    (filter-map (lambda (unit)
                  (let* ((key (str (unit-key unit))) (entry (first (table-ref entries key))))
                    (table-set! entries key (rest (table-ref entries key)))
                    (and (or (getf entry :sites) (unit-loops unit)) (cons unit (and entry (fitted-sites unit entry))))))
                (program-units program))))

(defun site-samples (profile)
  "A table from the number of each site of PROFILE to the samples that were taken within it."
  (let ((table (make-table)))
    (dolist (stack (getf profile :stacks))
      (dolist (number (getf stack :sites))
        (table-set! table number (+ (table-ref table number 0) (getf stack :samples)))))
    table))

(defun most-cold-samples (profile samples)
  "The most of the `site-samples` SAMPLES that a cold site of PROFILE has: all with no more take `+cold-share+`."
  (let* ((weight (lambda (stack) (apply min (map (partial table-ref samples) (getf stack :sites)))))
         (stacks (filter (lambda (stack) (getf stack :sites)) (getf profile :stacks))))
    (let next ((groups (sort-by first (group-by weight stacks))) (left (* +cold-share+ (getf profile :samples))))
      (match groups
        (nil (floor (* +cold-share+ (getf profile :samples))))
        (`((,count . ,alike) . ,later)
         (let ((taken (sum (map (lambda (stack) (getf stack :samples)) alike))))
           (if (> taken left) (min (1- count) (floor (* +cold-share+ (getf profile :samples))))
               (next later (- left taken)))))))))

(defun site-measurer (profile)
  "A function that gives the measurement for a site of PROFILE."
  (let* ((samples (site-samples profile))
         (most-cold (and (>= (getf profile :samples) +fewest-samples+) (most-cold-samples profile samples))))
    (lambda (site)
      (let ((own (table-ref samples (getf site :number) 0)))
        (make-measurement :runs (getf site :runs) :trips (getf site :trips) :most (getf site :most_trips)
                          :seconds (and most-cold (/ (* own (getf profile :seconds)) (getf profile :samples)))
                          :cold (or (eq? (getf site :runs) 0) (and most-cold (<= own most-cold))))))))

(defun use-profile! (program profile)
  "Have the phases plan PROGRAM by PROFILE."
  (let ((measured (site-measurer profile)))
    (dolist (`(,unit . ,pairs) (profiled-units program profile))
      (keep-measurements! program (unit-ref unit :index)
                          (if pairs
                              (map (lambda (`(,site ,statement)) (list (statement-id statement) (measured site)))
                                   pairs)
                              (unfitted-entries unit))))))

(defun unfitted-entries (unit)
  "The measurements of a UNIT that has changed since its profile was taken, after a warning. If telaio made the change,
all that is left was cold."
  (let ((done? (or (contains-node? '(note) (unit-body unit))
                   (any (lambda (node) (eq? (third node) 'omp)) (collect-nodes '(directive) (unit-body unit))))))
    (program-warn! (unit-program unit) (unit-ref unit :index) (unit-ref unit :line)
                   (format "~a is not as it was in the profile, so it is ~a; run explain --profile again"
                           (unit-name unit) (if done? "left as it is" "planned without it")))
    (and done? (map (lambda (statement) (list (statement-id statement) (make-measurement :cold t)))
                    (unit-statements unit)))))

(defun site-places (program profile)
  "(NUMBER UNIT-INDEX ID BRIEF) for each site of PROFILE that is still in PROGRAM, on which the phases have run. BRIEF
is 1 for a site whose runs were too short for threads, and else 0."
  (let ((measured (site-measurer profile)))
    (append-map (lambda (`(,unit . ,pairs))
                  (let ((actions (unit-ref (program-current-unit program (unit-ref unit :index)) :actions)))
                    (map (lambda (`(,site ,statement))
                           (list (getf site :number) (unit-ref unit :index) (statement-id statement)
                                 (if (brief-site? unit statement (measured site) actions) 1 0)))
                         pairs)))
                (profiled-units program profile))))

(defun brief-site? (unit statement measurement actions)
  "Whether STATEMENT ran too briefly for threads, by its MEASUREMENT. If ACTIONS have changed a loop around it, its runs
may have become longer."
  (when-let (seconds (longest-seconds measurement))
    (and (positive? seconds) (< seconds +short-run+)
         (not (any (lambda (around) (actions-on around actions)) (statement-ancestors unit statement))))))
