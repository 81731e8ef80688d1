;;; Profiling a program: for `explain --profile`, and to find the nests that `tune` works on.

(defun profile-command (program options)
  "The profile of PROGRAM, which is built and run as OPTIONS say. docs/profiling.md describes its keys."
  (let* ((units (program-units program))
         (sites (program-sites units)))
    (unless (any (lambda (unit) (eq? (unit-kind unit) 'program)) units)
      (user-error "there is no main program to run; add its file"))
    (let* ((bench (blaming-user (apply new-bench program options)))
           (outcome (blaming-user (sampled-run bench units (getf options :timeout))))
           (stacks (sampled-stacks units sites outcome))
           (counts (counts-if-possible bench units sites (+ 30 (* 50 (outcome-seconds outcome))))))
      (list :seconds (sampled-seconds outcome) :samples (sum (map second stacks))
            :units (unit-entries units sites counts)
            :stacks (map (lambda (`(,numbers ,samples)) (list :sites numbers :samples samples)) stacks)))))

(defun counts-if-possible (bench units sites limit)
  "The `site-counts`, or none after a warning: the times are of use without them."
  (try (blaming-user (site-counts bench units sites limit))
       (catch fault
         (warn "there are no trip counts: with its counters, ~a" (second (error-value fault)))
         (make-table))))

(defun unit-entries (units sites counts)
  "What a profile says of each of UNITS, which have SITES with COUNTS."
  (let ((numbers (list->table (map (lambda (site) (list (site-place site) (site-number site))) sites))))
    (map (lambda (unit)
           (list :key (str (unit-key unit)) :statements (length (numbered-statements unit))
                 :sites (filter identity
                                (map-indexed (lambda (position statement)
                                               (when-let (number (table-ref numbers (list (unit-ref unit :index)
                                                                                          (statement-id statement))))
                                                 (site-entry number position statement (table-ref counts number))))
                                             (numbered-statements unit)))))
         units)))

(defun site-entry (number position statement counts)
  "What a profile says of the site NUMBER, which is the STATEMENT at POSITION in its unit and has COUNTS."
  `(:number ,number :statement ,position :name ,(site-name statement)
    ,@(flatten-once (zip '(:runs :trips :most_trips) counts))))

(defrecord hot-nest "The outermost loop number PATH of UNIT, which is LOOP, and the SECONDS that it takes."
  (unit path loop seconds))

(defun tunable-nests (unit)
  "The nests of UNIT that the phases may have a choice about."
  (and (not (unit-has? unit 'varies-with-openmp))
       (filter identity
               (map-indexed (lambda (k loop)
                              (and (editable? unit loop) (work-test unit loop (min +restructure-work+ (work-threshold)))
                                   (make-hot-nest :unit unit :path (1+ k) :loop loop)))
                            (and (not (flow-obstacle unit)) (outer-loops (unit-body unit)))))))

(defun nest-seconds (trial nests)
  "The time of each of NESTS in the program of TRIAL, without that of others of them which it calls; or nil if the
program cannot be sampled."
  (let* ((units (trial-units trial))
         (sites (map-indexed (lambda (number nest)
                               (make-site :number number :unit (hot-nest-unit nest) :statement (hot-nest-loop nest)))
                             nests))
         (outcome (try (sampled-run (trial-bench trial) units (+ 5 (* 5 (outcome-seconds (trial-expected trial)))))
                       (catch _ nil))))
    (when-let (stacks (and outcome (sampled-stacks units sites outcome)))
      (map (lambda (number)
             (/ (* (sampled-seconds outcome)
                   (sum (map second (filter (lambda (stack) (eq? (last (first stack)) number)) stacks))))
                (sum (map second stacks))))
           (range (length nests))))))

(defun timed-nests (trial)
  "The nests of the program of TRIAL with their times, longest first. If it cannot be sampled, the times are nil and the
order is that of their estimated work."
  (let ((nests (append-map tunable-nests (trial-units trial))))
    (if-let (times (and nests (nest-seconds trial nests)))
        (sort-by (compose - hot-nest-seconds) (map (lambda (nest time) (hot-nest-with nest :seconds time)) nests times))
        (sort-by (lambda (nest) (- (usual-work (statement-work (hot-nest-unit nest) (hot-nest-loop nest))))) nests))))

(defun hot-nests (nests)
  "Those of the timed NESTS that are worth tuning."
  (let ((total (sum (filter-map hot-nest-seconds nests))))
    (take (filter (lambda (nest) (or (null? (hot-nest-seconds nest)) (>= (hot-nest-seconds nest) (* 0.04 total))))
                  nests) 6)))
