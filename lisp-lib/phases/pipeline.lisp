;;; Running the configuration on a program. The unit phases between two whole-program phases are a
;;; stretch: a worker takes a unit through all of them, so its tree is loaded and stored once.

(defrecord stretch "The PHASES that each unit is to go through, and the state of control at their
start. If REPORT is true, the unit is reported on afterwards."
  (phases report switches zone valid))

(define *units-switched* nil "Whether some unit has turned a phase on or off for itself.")

(defun run-pipeline (program)
  "Run the phases that are on over PROGRAM, whose current units then hold the result."
  (parameterize ((*phase-switches* *phase-switches*) (*zone* *zone*) (*valid-phases* nil)
                 (*units-switched* nil) (*working-stack* (make-working-stack program)))
    (unless *chosen-units* (check-recipe program))
    (dump-program-after 'parse program)
    (follow-phases (phase-names) (partial run-to-program-phase program))
    (unless (or *chosen-units* (subset? (enabled-phases) +library-phases+)) (check-users-changes program))
    nil))

(defun check-users-changes (program)
  "Stop the run unless the changed units of PROGRAM, on which a phase of the user's has worked, fit together."
  (let ((changed (map (partial program-current-unit program)
                      (filter (lambda (index) (eq? (program-unit-status program index) 'changed))
                              (own-units program)))))
    (dolist (`(,stored ,exportable) (zip changed (blaming-user (exportable-units changed))))
      (unless (eq? stored exportable) (program-store-unit! exportable 'alone)))))

(defun run-to-program-phase (program names)
  "Run NAMES up to and including the first whole-program phase that is on, and return the rest."
  (let* ((phases (take-while (lambda (name) (not (and (phase-enabled? name) (program-phase? name)))) names))
         (later (drop names (length phases))))
    (run-stretch program phases (and *explaining* (null? later)))
    (when later
      (run-program-phase program (first later))
      (when (and *explaining* (null? (rest later)) (not *transfer*))
        (run-stretch program nil t)))
    (rest later)))

(defun run-program-phase (program name)
  "Run the whole-program phase NAME, after what it needs."
  (meet-needs! name (lambda (need)
                      (if (program-phase? need)
                          (run-program-phase program need)
                          (parameterize ((*phase-switches* (putf *phase-switches* need t)))
                            (run-stretch program (list need) nil)))))
  (dolist (index (own-units program))
    (when (eq? (program-unit-status program index) 'changed) (reserve-ids! (program-current-unit program index))))
  (try (call-phase program name program)
       (catch fault (error "the phase ~a failed: ~a" name (error-report fault))))
  (when (and *comments-only* (any (partial has-other-changes? program) (own-units program)))
    (error "the phase ~a has changed more than comments, which --comments-only forbids" name))
  (note-phase-done! name)
  (dump-program-after name program))

(defun has-other-changes? (program index)
  "Whether the unit INDEX of PROGRAM has been changed in more than comments."
  (and (eq? (program-unit-status program index) 'changed) (not (only-comments? (program-current-unit program index)))))

(defun run-stretch (program phases report)
  "Take each unit through the unit PHASES, and REPORT on it if that is true."
  (let ((enabled (filter phase-enabled? phases)))
    (when (or enabled report (and phases *units-switched*))
      (for-each (partial meet-program-needs! program) enabled)
      (let ((stretch (make-stretch :phases phases :report report :switches *phase-switches*
                                   :zone *zone* :valid *valid-phases*)))
        (when (any identity (if *chosen-units*
                                (map (lambda (index) (run-unit program index stretch)) *chosen-units*)
                                (program-map program run-unit (own-units program) stretch)))
          (set! *units-switched* t)))
      (for-each note-unit-phase-done! enabled))))

(defun meet-program-needs! (program name)
  "Run the whole-program phases that the unit phase NAME needs, directly or not."
  (meet-needs! name (lambda (need)
                      (cond ((not (phase-name? need)) (known-analysis need))
                            ((program-phase? need) (run-program-phase program need))
                            (else (meet-program-needs! program need))))))

(defun note-unit-phase-done! (name)
  "Record, for the whole program, what a unit that ran the phase NAME has recorded for itself."
  (meet-needs! name (lambda (need) (when (phase-name? need) (note-unit-phase-done! need))))
  (note-phase-done! name))

(defun run-phases (units &optional (names (enabled-phases)))
  "UNITS, a unit or a list of units of one program, after the phases NAMES or those that are on.
Nothing is kept, so the same units can be taken through other phases.

(loop-indices (run-phases (read-unit \"examples/kernels.f90\" 'multiply) '(interchange))) => (j k i)"
  (if (unit? units)
      (first (run-phases (list units) names))
      (when-let (program (and units (unit-program (first units))))
        (parameterize ((*phase-order* *phase-order*) (*phase-switches* *phase-switches*)
                       (*chosen-units* (map (partial index-in-program program) units)))
          (set-phases! names)
          (unwind-protect
              (progn (dolist (unit units) (program-store-unit! unit 'alone))
                     (run-pipeline program)
                     (check-others-unchanged program)
                     (map (partial program-current-unit program) *chosen-units*))
            (program-restore! program))))))

(defun index-in-program (program unit)
  "The index of UNIT, which must belong to PROGRAM."
  (unless (and (unit? unit) (eq? (unit-program unit) program))
    (error "run-phases takes units of one program"))
  (unit-ref unit :index))

(defun check-others-unchanged (program)
  "Signal an error if the phases have changed a unit that `run-phases` was not given."
  (dolist (index (difference (range (program-size program)) *chosen-units*))
    (when (eq? (program-unit-status program index) 'changed)
      (error "the phases must change ~a too; give run-phases all the units of the program"
             (getf (program-outline program index) :key)))))
