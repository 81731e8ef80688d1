;;; The phase that makes work arrays THREADPRIVATE.

(defun work-candidates (unit)
  "(LOOP AREA...) for the outermost loops of UNIT that THREADPRIVATE would let be threaded, or spare a test."
  (let next ((loops (outer-loops (unit-body unit))))
    (append-map (lambda (loop)
                  (let ((areas (and (called-units unit loop) (open-to-directives? unit loop)
                                    (not (apply loop-obstacle (as-unblocked unit loop)))
                                    (hidden-work-areas unit loop))))
                    (cond ((and areas (freer? (unblocked-threading (with-work-areas unit `((,loop ,@areas)) areas) loop)
                                              (unblocked-threading unit loop)))
                           `((,loop ,@areas)))
                          ((unblocked-threading unit loop) nil)
                          (else (next (inner-loops loop))))))
                (filter (partial contains-node? '(call function)) loops))))

(defun freer? (threading other)
  "Whether there is a THREADING, and it is legal under fewer conditions than the OTHER, if there is one."
  (and threading (or (not other) (< (length (threading-legal threading)) (length (threading-legal other))))))

(defun hides-writes? (program index)
  "Whether the unit INDEX of PROGRAM has a loop, and calls something that writes a variable other than its dummies."
  (let ((outline (outline-of program index)))
    (and (positive? (getf outline :loops))
         (any (lambda (callee)
                (any (lambda (mod-ref) (and (eq? (mod-ref-mode mod-ref) 'write) (not (mod-ref-dummy mod-ref))
                                            (not (member (car (variable-area (mod-ref-variable mod-ref)))
                                                         '(anything pointee)))))
                     (summary-mod-refs (procedure-summary program callee))))
              (getf outline :callees)))))

(defun unit-work-candidates (program index)
  "The `work-candidates` of the unit INDEX of PROGRAM."
  (and (hides-writes? program index)
       (let ((unit (program-current-unit program index)))
         (and (not (flow-obstacle unit)) (not (called-in-parallel? unit)) (not (getf (unit-outline unit) :recursive))
              (work-candidates unit)))))

(defun with-own-work-space (unit loop)
  "UNIT, which is as it was read, knowing what can be THREADPRIVATE if that makes LOOP parallel."
  (or (when-let* ((program (unit-program unit))
                  (areas (and (do-loop? loop) (called-units unit loop) (phase-enabled? 'threadprivate)
                              (closed-program? program) (not (getf (unit-outline unit) :recursive))
                              (not (loop-obstacle unit loop)) (hidden-work-areas unit loop)))
                  (freed (with-work-areas unit `((,loop ,@areas)) areas)))
        (and (parallel-as-it-is? freed loop)
             (safe-candidate? (map (compose awake (partial program-unit program)) (range (program-size program)))
                              (awake unit) `(,loop ,@areas))
             freed))
      unit))

(defun takes-threads? (units unit `(,loop . ,areas))
  "Whether a host's variable among AREAS serves a threaded loop that LOOP of UNIT does not hold or call. Once it is
THREADPRIVATE, that loop would be serial."
  (when-let (locals (filter (lambda (area) (eq? (car area) 'local)) areas))
    (let ((below (all-callees (unit-program unit) (called-units unit loop))))
      (any (lambda (other)
             (when-let (names (and (not (member (unit-ref other :index) below))
                                   (map variable-name (append-map (partial area-variables other) locals))))
               (any (lambda (rival)
                      (and (not (and (eq? other unit) (or (same-statement? rival loop) (inside? unit rival loop))))
                           (any (partial mentions? rival) names) (loop-threading other rival)))
                    (unit-loops other))))
           units))))

(defun good-candidate? (units unit candidate)
  "Whether the CANDIDATE of UNIT is safe in all of UNITS, and worth taking."
  (and (safe-candidate? units unit candidate) (not (takes-threads? units unit candidate))))

(defun with-areas-saved (unit areas)
  "UNIT with a SAVE for its own variables in AREAS that lack one. gfortran lets threads share a main program's
THREADPRIVATE variable otherwise."
  (if-let (unsaved (remove (lambda (variable) (or (global-variable? variable) (variable-has? variable 'saved)))
                           (append-map (partial area-variables unit) areas)))
      (unit-with unit
                 :symbols (map (partial marked-saved (map variable-name unsaved)) (unit-symbols unit))
                 :declarations (append (unit-ref unit :declarations) (list (save-statement unsaved))))
      unit))

(defphase threadprivate (program)
  "Make THREADPRIVATE the global and saved work arrays that keep loops with calls from being threaded."
  (when-let* ((whole? (and (phase-enabled? 'thread) (closed-program? program)
                           (not (and (phase-enabled? 'check-stack) (overflowing-root program)))))
              (found (filter second (zip (own-units program)
                                         (map (partial unit-work-candidates program) (own-units program))))))
    (let* ((units (map (compose awake (partial program-current-unit program)) (range (program-size program))))
           (safe (map (lambda (`(,index ,candidates))
                        (list index (filter (partial good-candidate? units (nth index units)) candidates)))
                      found))
           (areas (unique (append-map cdr (append-map second safe))))
           (callees (all-callees program (append-map (lambda (`(,index ,candidates))
                                                       (append-map (lambda (`(,loop . ,_))
                                                                     (called-units (nth index units) loop))
                                                                   candidates))
                                                     safe))))
      (when areas
        (dolist (unit (filter (lambda (unit) (member (unit-ref unit :index) (own-units program))) units))
          (program-store-unit! (with-work-areas (declared-per-thread (with-areas-saved unit areas) areas)
                                                (lookup (unit-ref unit :index) safe)
                                                areas (and (member (unit-ref unit :index) callees) t))))))))
