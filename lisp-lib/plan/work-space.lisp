;;; What `explain` says of a loop that needs THREADPRIVATE, or needs to know that nothing reads its scratch.

(defanalysis units-beside (unit)
  "All the units of the program of UNIT, as they were read."
  (map (compose awake (partial program-unit (unit-program unit))) (range (program-size (unit-program unit)))))

(defanalysis wanted-areas (unit loop)
  "The `hidden-work-areas` of LOOP, if nothing but its variables and its flags keeps it serial."
  (and (do-loop? loop) (called-units unit loop) (phase-enabled? 'threadprivate) (may-have-work-areas? unit)
       (not (apply loop-obstacle (as-unblocked unit loop))) (hidden-work-areas unit loop)))

(defun with-own-work-space (unit loop)
  "UNIT, which is as it was read, knowing what is or could be THREADPRIVATE for LOOP."
  (let ((planned (as-planned unit)))
    (or (and (has-work-areas? planned loop) planned)
        (when-let (areas (and (closed-program? (unit-program unit)) (wanted-areas unit loop)))
          (and (not (candidate-obstacle (units-beside unit) (awake unit) (cons loop areas)))
               (with-work-areas unit `((,loop ,@areas)) areas)))
        unit)))

(defun with-work-space-hint (unit loop refusals)
  "The REFUSALS of LOOP, of which the first about its scratch tells what stands in the way of a copy for each thread."
  (or (when-let* ((names (and refusals (map variable-label (stuck-scratch unit loop))))
                  (blamed (find (lambda (refusal) (member (refusal-variable refusal) names)) refusals))
                  (hint (work-space-hint unit loop)))
        (map (lambda (refusal)
               (if (eq? refusal blamed)
                   (refusal-with refusal :hint (join (filter identity (list hint (refusal-hint refusal))) "; "))
                   refusal))
             refusals))
      refusals))

(defun stuck-variables (unit loop)
  "The variables that LOOP cannot share."
  (remove (partial sound-sharing unit loop) (variables-to-share unit loop)))

(defun static-variable? (unit variable)
  "Whether VARIABLE is a named one that outlives a call of UNIT, and is no dummy."
  (and (member (car (variable-area variable)) '(common module local)) (not (own-dummy? variable))
       (not (variable-whole variable)) (or (outlives-call? unit variable) (variable-has? variable 'captured))))

(defun stuck-scratch (unit loop)
  "Those of the `stuck-variables` of LOOP that are static and look like work space, if it has no other obstacle."
  (and (do-loop? loop) (may-have-work-areas? unit)
       (any (partial static-variable? unit) (written-variables unit loop))
       (not (apply loop-obstacle (as-unblocked unit loop)))
       (filter (lambda (variable)
                 (and (static-variable? unit variable)
                      (if (variable-shape variable)
                          (work-space? unit loop variable)
                          (null? (exposed-reads unit loop variable)))))
               (stuck-variables unit loop))))

(defun work-space-hint (unit loop)
  "What stands between LOOP and a copy of its `stuck-scratch` for each thread, if nothing else keeps it serial; or nil."
  (cond ((closed-program? (unit-program unit)) (threadprivate-hint unit loop))
        ((program-complete? (unit-program unit)) (open-program-hint unit loop))
        (else (and (every (lambda (variable) (and (static-variable? unit variable)
                                                  (work-area? unit loop (variable-area variable))))
                          (stuck-variables unit loop))
                   (str "each thread can have its own work space only if nothing reads that afterwards: "
                        "give one main program, with all the modules and procedures that it uses")))))

(defun parallel-with? (unit loop areas)
  "Whether LOOP, with its flags off, is parallel if AREAS are THREADPRIVATE."
  (apply parallel-as-it-is? (as-unblocked (if areas (with-work-areas unit `((,loop ,@areas)) areas) unit) loop)))

(defun threadprivate-hint (unit loop)
  "Why the work space that alone keeps LOOP serial is not THREADPRIVATE, or nil."
  (when-let* ((areas (wanted-areas unit loop))
              (why (and (parallel-with? unit loop areas)
                        (candidate-obstacle (units-beside unit) (awake unit) (cons loop areas)))))
    (str "THREADPRIVATE would free this loop, but " why)))

(defun unseen-procedures (program)
  "The procedures that PROGRAM calls, and of which nothing is known."
  (program-fact program 'unseen
                (lambda () (unique (append-map (partial undescribed-keys program) (range (program-size program)))))))

(defun open-program-hint (unit loop)
  "The way out for LOOP, if it would be parallel were the procedures that are out of sight known; or nil."
  (when-let (names (and (parallel-if-closed? unit loop) (map display-name (unseen-procedures (unit-program unit)))))
    (format (str "only ~a, out of sight, ~a this loop from having work space for each thread: add ~a, or write "
                 "(describe-procedure '~a ...) in a --script")
            (names-text names) (if (rest names) "keep" "keeps") (if (rest names) "their files" "its file")
            (if (rest names) 'NAME (first names)))))

(defun names-text (names)
  "The first few NAMES, and how many others there are."
  (str (join (take names 8) ", ") (if (drop names 8) (format " and ~a more" (length (drop names 8))) "")))

(defun parallel-if-closed? (unit loop)
  "Whether LOOP would be parallel if the procedures that are out of sight touched only their arguments."
  (parameterize ((*described-procedures* (append (map (lambda (key) `(,key (:writes all :state t)))
                                                      (unseen-procedures (unit-program unit)))
                                                 *described-procedures*)))
    (parallel-with? (with-own-work-space unit loop) loop nil)))
