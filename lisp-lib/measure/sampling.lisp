;;; Where the time goes. The program runs as the compiler builds it, with nothing added to any loop, and a timer samples
;;; its stack. Each frame leads to a line, that to a statement, and that to the loops around it.

(defun line-tables (units sites)
  "(FILE TABLE) for each file that holds statements of UNITS. TABLE leads from each line on which a unit or a statement
starts to the numbers of the SITES that hold it, outermost first. Of several on one line, the innermost counts."
  (let ((files (make-table))
        (numbers (list->table (map (lambda (site) (list (site-place site) (site-number site))) sites))))
    (dolist (unit units)
      (let ((note! (lambda (file line chain)
                     (let ((table (table-ensure! files file make-table)))
                       (when (>= (length chain) (length (table-ref table line)))
                         (table-set! table line chain))))))
        (note! (unit-ref unit :file) (unit-ref unit :line) nil)
        (dolist (statement (numbered-statements unit))
          (note! (statement-file unit statement) (statement-line unit statement)
                 (filter-map (lambda (around) (table-ref numbers (list (unit-ref unit :index) (statement-id around))))
                             (reverse (cons statement (remove (lambda (around) (statement-is? around 'if))
                                                              (statement-ancestors unit statement)))))))))
    (table->list files)))

(defun shared-ending (path other)
  "How many names PATH and OTHER end with alike."
  (length (take-while (partial apply equal?) (zip (reverse (split path "/")) (reverse (split other "/"))))))

(defun line-mover (units)
  "A function from a file and a line of the sampled program to that line as it is in UNITS. Starting the timer has added
lines to the main program."
  (let* ((main (find (lambda (unit) (eq? (unit-kind unit) 'program)) units))
         (`(,old ,new) (map (lambda (unit) (split (export-fortran unit) "\n")) (list main (with-probe-started main))))
         (same (length (take-while (partial apply equal?) (zip old new))))
         (added (- (length new) (length old))))
    (lambda (file line)
      (cond ((or (not (equal? file (unit-ref main :file))) (<= line same)) line)
            ((> line (length new)) 0)
            (else (max (1+ same) (- line added)))))))

(defun frame-reader (units sites)
  "A function from a frame (PATH LINE) of the sampled program to the numbers of the SITES of UNITS that hold it."
  (let* ((tables (line-tables units sites))
         (moved (line-mover units))
         (known (memoized (lambda (path)
                            (let ((best (max-by (compose (partial shared-ending path) first) tables)))
                              (and (positive? (shared-ending path (first best))) best))))))
    (memoized (lambda (`(,path ,line))
                (when-let (`(,file ,table) (known path))
                  (let above ((line (moved file line)))
                    (cond ((table-has? table line) (table-ref table line))
                          ((positive? line) (above (1- line))))))))))

(defun sampled-stacks (units sites outcome)
  "(NUMBERS SAMPLES) for each chain of the SITES of UNITS in which OUTCOME has samples, outermost site first."
  (let ((sites-at (frame-reader units sites)))
    (map (lambda (`(,numbers . ,alike)) (list numbers (sum (map second alike))))
         (group-by (lambda (`(,frames ,_)) (unique (append-map sites-at (reverse frames)))) (outcome-stacks outcome)))))

(defun sampled-run (bench units limit)
  "The outcome of a run of UNITS on BENCH, for at most LIMIT seconds, with the samples of its stack."
  (let ((outcome (probed-run bench units +sampler+ limit)))
    (unless (outcome-counts outcome)
      (user-error "the run left no profile; it must run the program that was built, and that must end by itself"))
    (when (and (> (sum (map second (outcome-stacks outcome))) +fewest-samples+)
               (not (any first (outcome-stacks outcome))))
      (user-error "the program was built without line numbers; its build must use $FFLAGS, and must not strip it"))
    outcome))

(defun sampled-seconds (outcome)
  "How long the `sampled-run` OUTCOME took. Its timer's ticks leave out the time for which other programs had the core."
  (* 1e-6 +tick-microseconds+ (first (first (outcome-counts outcome)))))
