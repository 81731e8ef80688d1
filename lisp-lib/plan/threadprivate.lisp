;;; The phase that makes work arrays THREADPRIVATE.

(defun work-candidates (unit)
  "(LOOP AREA...) for the outermost loops of UNIT that THREADPRIVATE would let be threaded, or spare a test; and for
those within a loop that may have too few iterations."
  (let next ((loops (outer-loops (unit-body unit))))
    (append-map (lambda (loop)
                  (let ((areas (freeing-areas unit loop)))
                    (append (and areas `((,loop ,@areas)))
                            (and (or (not (or areas (unblocked-threading unit loop))) (may-be-short? unit loop))
                                 (next (inner-loops loop))))))
                (filter (partial contains-node? '(call function bound-call bound-function defined-operation)) loops))))

(defun freeing-areas (unit loop)
  "The `hidden-work-areas` of LOOP, if they are worth making THREADPRIVATE for it."
  (when-let (areas (and (called-units unit loop) (open-to-directives? unit loop)
                        (not (apply loop-obstacle (as-unblocked unit loop))) (hidden-work-areas unit loop)))
    (and (freer? (unblocked-threading (with-work-areas unit `((,loop ,@areas)) areas) loop)
                 (unblocked-threading unit loop))
         (not (better-under? unit loop))
         areas)))

(defun may-be-short? (unit loop)
  "Whether LOOP may leave the threads to the loops under it, for want of iterations."
  (and (do-loop? loop) (or (few-trips? unit loop) (and (over-blocks? unit loop) (open-trips? unit loop)))))

(defun may-have-work-areas? (unit)
  "Whether the loops of UNIT can be known to use static variables as work space."
  (not (or (flow-obstacle unit) (getf (unit-outline unit) :recursive))))

(defun freer? (threading other)
  "Whether there is a THREADING, and it is legal under fewer conditions than the OTHER, if there is one."
  (and threading (or (not other) (< (length (threading-legal threading)) (length (threading-legal other))))))

(defun static-mod-refs (program index)
  "What a call of the unit INDEX of PROGRAM does to named variables other than its dummies."
  (remove (lambda (mod-ref) (or (mod-ref-dummy mod-ref)
                                (member (car (variable-area (mod-ref-variable mod-ref))) '(anything pointee))))
          (summary-mod-refs (procedure-summary program index))))

(defun hides-writes? (program index)
  "Whether the unit INDEX of PROGRAM has a loop, and calls something that uses a static variable which either writes."
  (let ((outline (outline-of program index)))
    (when-let (used (and (positive? (getf outline :loops))
                         (append-map (partial static-mod-refs program) (getf outline :callees))))
      (or (any (lambda (mod-ref) (eq? (mod-ref-mode mod-ref) 'write)) used)
          (let ((unit (program-current-unit program index))
                (areas (list->set (map (compose variable-area mod-ref-variable) used))))
            (any (lambda (loop) (any (compose (partial set-member? areas) variable-area) (written-variables unit loop)))
                 (filter may-call-within? (outer-loops (unit-body unit)))))))))

(defun unit-work-candidates (program index)
  "(VIEW CANDIDATE...) if the unit INDEX of PROGRAM has `work-candidates`."
  (when-let* ((unit (and (hides-writes? program index) (viewed (program-current-unit program index))))
              (candidates (and (may-have-work-areas? unit) (not (called-in-parallel? unit)) (work-candidates unit))))
    (cons unit candidates)))

(defun loops-naming (unit areas)
  "(LOOP AREA...) for the loops of UNIT that name variables of some of AREAS."
  (when-let (own (filter (partial area-variables unit) areas))
    (filter rest
            (map (lambda (loop)
                   (cons loop (filter (lambda (area)
                                        (any (compose (partial mentions? loop) variable-name)
                                             (area-variables unit area)))
                                      own)))
                 (unit-loops unit)))))

(defun takes-threads? (units unit `(,loop . ,areas))
  "Whether AREAS serve a threaded loop of UNITS that LOOP of UNIT does not hold or call, and that would be serial once
they are THREADPRIVATE. Unless the area is a unit's own, only a loop with as much work counts."
  (let ((below (all-callees (unit-program unit) (called-units unit loop)))
        (work (usual-work (statement-work unit loop))))
    (any (lambda (other)
           (and (not (member (unit-ref other :index) below))
                (any (lambda (`(,rival . ,named))
                       (and (not (and (= (unit-ref other :index) (unit-ref unit :index))
                                      (or (same-statement? rival loop) (inside? other rival loop))))
                            (or (assoc 'local named) (>= (usual-work (statement-work other rival)) work))
                            (loop-threading other rival) (not (own-work-areas units other rival areas))))
                     (loops-naming other areas))))
         units)))

(defun good-candidate? (units unit candidate)
  "Whether the CANDIDATE of UNIT is safe in all of UNITS, and worth taking."
  (not (or (candidate-obstacle units (awake unit) candidate) (takes-threads? units unit candidate))))

(defun taken-candidates (units found)
  "(INDEX LOOP AREA...) for the good candidates of each (VIEW CANDIDATE...) in FOUND, as far as their areas fit, those
with the most work first."
  (fold (lambda (taken `(,unit ,candidate))
          (if (and (good-candidate? units unit candidate)
                   (areas-fit? units (unique (append (rest candidate) (append-map cddr taken)))))
              (append taken `((,(unit-ref unit :index) ,@candidate)))
              taken))
        nil
        (sort-by (lambda (`(,unit (,loop . ,_))) (- (usual-work (statement-work unit loop))))
                 (append-map (lambda (`(,unit . ,candidates)) (map (partial list unit) candidates)) found))))

(defun work-plan (program units taken areas)
  "The `*work-plan*` of PROGRAM, which has UNITS, for the `taken-candidates` TAKEN with their AREAS."
  (cons areas
        (filter second
                (map (lambda (index)
                       (let ((own (map rest (filter (lambda (candidate) (= (first candidate) index)) taken))))
                         (list index (work-entries (append own (other-candidates units (nth index units) own areas))))))
                     (own-units program)))))

(defun other-candidates (units unit known areas)
  "(LOOP AREA...) for the loops of UNIT, beside the candidates KNOWN, that name some of AREAS and use them only as work
space. Those can no longer be private, so such a loop would lose its threads."
  (when-let* ((naming (map first (loops-naming unit areas)))
              (view (and (may-have-work-areas? unit) (viewed unit))))
    (let next ((loops (outer-loops (unit-body view))))
      (append-map (lambda (loop)
                    (let* ((known? (any (partial same-statement? loop) (map first known)))
                           (own (and (not known?) (own-work-areas units view loop areas))))
                      (append (and own `((,loop ,@own)))
                              (and (or (not (or known? own)) (may-be-short? view loop)) (next (inner-loops loop))))))
                  (filter (lambda (loop) (any (partial same-statement? loop) naming)) loops)))))

(defun own-work-areas (units unit loop areas)
  "Those of AREAS that LOOP of UNIT uses, if it can be threaded with them as work space, for all that UNITS do."
  (when-let (own (and (do-loop? loop) (may-have-work-areas? unit) (filter (partial used-in-area unit loop) areas)))
    (and (work-test unit loop) (every (partial work-area? unit loop) own)
         (unblocked-threading (with-work-areas unit `((,loop ,@own)) areas) loop)
         (every (partial dead-area? units unit loop) own)
         own)))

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
              (found (filter-map (partial unit-work-candidates program) (own-units program)))
              (units (map (compose awake (partial program-current-unit program)) (range (program-size program))))
              (taken (taken-candidates units found)))
    (let ((areas (unique (append-map cddr taken))))
      (parameterize ((*work-plan* (work-plan program units taken areas)))
        (let ((declared (map (lambda (index) (declared-per-thread (with-areas-saved (nth index units) areas) areas))
                             (own-units program))))
          (when (or (not *comments-only*) (every only-comments? declared))
            (for-each (compose program-store-unit! as-planned) declared)))))))
