;;; `telaio verify`: compare the rewritten program with the original, and on a difference find its cause.

(defun verify-command (program options)
  "Print whether the phases keep what PROGRAM does, and return that."
  (check-recipe program)
  (let* ((`(,trial ,seconds) (command-trial program options))
         (units (run-phases (trial-units trial))))
    (blaming-user
     (let* ((build (bench-build (trial-bench trial) units t))
            (results (and (not (build-problem build)) (map (partial run-once trial build) (trial-threads trial))))
            (fault (if results
                       (any (lambda (count result)
                              (and (string? result) (format "on ~a, ~a" (counted count "thread") result)))
                            (trial-threads trial) results)
                       (build-fault trial build))))
       (print-times trial seconds results)
       (if fault
           (progn (println "not verified: " fault) (print-cause trial) nil)
           (progn (print-omissions trial) (print-verdict trial seconds results (build-changed? build)) t))))))

(defun print-times (trial seconds results)
  "Print a line for the original, which took SECONDS, and one for each of RESULTS."
  (println (padded "original" 14) (decimal seconds 3) " s"
           (if (any uses-openmp? (trial-units trial)) "  with its own OpenMP, on 1 thread" ""))
  (for-each (lambda (count result)
              (println (padded (counted count "thread") 14)
                       (cond ((not (string? result))
                              (format "~a s  ~ax  same results" (decimal result 3) (decimal (/ seconds result) 2)))
                             ((string-prefix? "it " result) (first (split result ", and")))
                             (else "differs"))
                       (if (> count (core-count)) (str "  (on " (counted (core-count) "core") ")") "")))
            (trial-threads trial) results))

(defun print-omissions (trial)
  "Say what the original of TRIAL writes that has not been compared."
  (when-let (files (outcome-other-files (trial-expected trial)))
    (println "not compared: " (join (take files 5) ", ") (if (> (length files) 5) " and more" "")
             "; name a file with --compare")))

(defun print-verdict (trial seconds results changed?)
  "Print what has been verified, with the best speed-up among RESULTS if the program has been CHANGED? and timed."
  (let ((`(,count ,best) (min-by second (zip (trial-threads trial) results))))
    (println "verified: "
             (if (outcome-silent? (trial-bench trial) (trial-expected trial))
                 "only the exit status, since there is no output to compare"
                 "the same results")
             (cond ((not changed?) "; nothing in the program is changed")
                   ((< seconds 0.02) "; the run is too short to time")
                   (else (format ", ~a times as fast on ~a" (decimal (/ seconds best) 2) (counted count "thread")))))))

(defun least-failing (count fails?)
  "The least number from 1 to COUNT for which FAILS? is true, given that it is for COUNT."
  (let next ((low 1) (high count))
    (let ((middle (quotient (+ low high) 2)))
      (cond ((>= low high) high)
            ((fails? middle) (next low middle))
            (else (next (1+ middle) high))))))

(defun version-fails? (trial units)
  "Whether the program with UNITS differs from the original. A race may need several runs to show."
  (build-fault trial (bench-build (trial-bench trial) units t) :repeats 2))

(defun changed-loops (units)
  "(INDEX ID) for each loop that the phases have done something with to give UNITS."
  (append-map (lambda (unit) (unique (map (lambda (action) (list (unit-ref unit :index) (first action)))
                                          (reverse (unit-ref unit :actions)))))
              units))

(defun print-cause (trial)
  "Find the first phase, and then the first loop, with which the program of TRIAL differs, and print them."
  (let* ((phases (enabled-phases))
         (with-phases (lambda (count) (run-phases (trial-units trial) (take phases count)))))
    (if (or (null? phases) (version-fails? trial nil))
        (println "cause: the original itself "
                 (if (build-problem (bench-build (trial-bench trial) nil t))
                     "does not build with OpenMP"
                     "differs when it is built with OpenMP"))
        (let* ((count (least-failing (length phases) (lambda (count) (version-fails? trial (with-phases count)))))
               (loops (changed-loops (with-phases count)))
               (fails? (lambda (kept) (parameterize ((*untouched* (drop loops kept)))
                                        (version-fails? trial (with-phases count))))))
          (if (or (null? loops) (fails? 0))
              (print-changed-unit trial (nth (1- count) phases) (with-phases (1- count)) (with-phases count))
              (print-loop-at-fault trial (nth (1- count) phases)
                                   (nth (1- (least-failing (length loops) fails?)) loops)))))))

(defun print-changed-unit (trial phase before after)
  "Name PHASE, which turns the units BEFORE into AFTER and records no loop, and the unit at fault."
  (let* ((count (least-failing (length after)
                               (lambda (count) (version-fails? trial (append (take after count) (drop before count))))))
         (unit (nth (1- count) before))
         (changed (find (lambda (statement) (not (equal? (statement-header statement)
                                                         (statement-header (find-statement (nth (1- count) after)
                                                                                           (statement-id statement))))))
                        (unit-statements unit))))
    (println (format "cause: the phase ~a, in ~a at ~a:~a" phase (unit-name unit) (unit-ref unit :file)
                     (if changed (statement-line unit changed) (unit-ref unit :line))))))

(defun print-loop-at-fault (trial phase `(,index ,id))
  "Name PHASE, the loop ID of the unit INDEX, and what its change relied on."
  (let* ((unit (find (lambda (unit) (= (unit-ref unit :index) index)) (trial-units trial)))
         (loop (or (find-statement unit id) (first (unit-body unit))))
         (assertions (remove (lambda (assertion) (eq? (third assertion) 'serial))
                             (unique (append-map (partial assertions-in-force unit) (all-statements (list loop)))))))
    (println (format "cause: the phase ~a, on the loop at ~a:~a in ~a: ~a" phase (statement-file unit loop)
                     (statement-line unit loop)
                     (unit-name unit) (statement-heading loop)))
    (dolist (assertion assertions)
      (println (format "it relies on this assertion, which may be false: ~a:~a: ~a" (statement-file unit assertion)
                       (statement-line unit assertion) (statement-heading assertion))))
    (when (and (not *strict-fp*) (do-loop? loop) (any (partial reorders-sum? unit) (nest-loops loop)))
      (println "it reorders a sum of reals; allow more with --tolerance, or with --abs-tolerance for a value near 0, "
               "or keep the order with --strict-fp"))))

(defun reorders-sum? (unit loop)
  "Whether running LOOP in another order would change the rounding of one of its reductions."
  (and (not (loop-obstacle unit loop))
       (any (lambda (sharing) (reorders-rounding? (sharing-variable sharing) (sharing-operator sharing)))
            (loop-sharings unit loop))))
