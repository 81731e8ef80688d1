;;; What a saved profile says of each loop and array statement. Only choices of what pays may ask.

(defrecord measurement "A loop or array statement ran RUNS times, for TRIPS iterations in all and MOST in one run, and
took SECONDS. Each is nil if it is not known. COLD says that it is not worth changing."
  (runs trips most seconds cold))

(defun keep-measurements! (program index entries)
  "Give the unit INDEX of PROGRAM its ENTRIES, each (ID MEASUREMENT), before any phase runs."
  (dictionary-put! program `(measurements ,index) entries))

(defanalysis unit-measurements (unit)
  "A table from the ids of the statements of UNIT, as it was read, to their measurements; nil without a profile."
  (when-let (entries (and (unit-program unit)
                          (dictionary-ref (unit-program unit) `(measurements ,(unit-ref unit :index)))))
    (list->table entries)))

(defun statement-measurement (unit statement)
  "The measurement of the statement that STATEMENT comes from, or nil."
  (when-let (table (unit-measurements unit))
    (table-ref table (source-id (statement-id statement)))))

(defun cold? (unit statement)
  "Whether the profile has STATEMENT take too little time to be worth changing."
  (when-let (measurement (statement-measurement unit statement))
    (measurement-cold measurement)))

(defun loop-measurement (unit loop part)
  "The measurement of LOOP, if it has run and the function PART gives the same for it as when it was read."
  (when-let* ((measurement (statement-measurement unit loop))
              (ran? (positive? (or (measurement-runs measurement) 0)))
              (written (find-statement (unit-as-read (unit-program unit) (unit-ref unit :index))
                                       (source-id (statement-id loop)))))
    (and (do-loop? written) (equal? (part written) (part loop)) measurement)))

(defun measured-trips (unit loop)
  "The most iterations that the counted LOOP had in one run, or nil."
  (when-let (measurement (loop-measurement unit loop loop-control))
    (measurement-most measurement)))

(defun longest-seconds (measurement)
  "About how long the longest of the runs of MEASUREMENT took, or nil."
  (and (measurement-seconds measurement) (positive? (or (measurement-trips measurement) 0))
       (/ (* (measurement-seconds measurement) (measurement-most measurement)) (measurement-trips measurement))))

(defun longest-time (unit loop)
  "The `longest-seconds` of the counted LOOP, if it is as it was measured; or nil."
  (when-let (measurement (loop-measurement unit loop identity))
    (longest-seconds measurement)))
