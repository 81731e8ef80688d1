;;; What a running phase can ask for: another phase next, shared scalars and scratch space.

(define *running-phase* nil "The name of the phase that is running.")

(define *in-unit-phase* nil "Whether switches and zone entries that are set now are one unit's.")

(define *transfer* nil "The phase that the running one has asked to be followed by.")

(defparameter *transfer-limit* 100
  "How often control may be transferred, for one unit or for the program, before that is an error.")

(define *working-stack* nil
  "The running phase's scratch space, for stack-push! and its like. It is released when the phase ends.

*working-stack* => nil")

(define *zone* nil "The communication zone, as a property list.")

(define *unit-zone* nil "The entries of the communication zone that hold for the unit in hand alone.")

(defun transfer-control! (name)
  "When the running phase returns, go on from the phase NAME, which is turned on.

(try (transfer-control! 'thread) (catch e (error-message e))) => \"transfer-control! is for a running phase\""
  (unless *running-phase*
    (error "transfer-control! is for a running phase"))
  (set! *transfer* (enable-phase! name)))

(defun zone-ref (name &optional default)
  "The scalar NAME of the communication zone, or DEFAULT.

  (zone-ref 'no-such-entry 0) => 0"
  (getf *unit-zone* name (getf *zone* name default)))

(defun zone-set! (name value)
  "Make VALUE, a number, string, symbol or nil, the scalar NAME of the communication zone.
Within a unit phase, this holds for that unit alone.

(parameterize ((*zone* nil)) (zone-set! 'passes 2) (zone-ref 'passes)) => 2"
  (unless (or (number? value) (string? value) (symbol? value) (null? value))
    (error "the communication zone holds scalars, and ~s is not one; see dictionary-put!" value))
  (if *in-unit-phase*
      (set! *unit-zone* (putf *unit-zone* name value))
      (set! *zone* (putf *zone* name value)))
  value)

(defun follow-phases (names step)
  "Call STEP on NAMES, and then on the names that it returns or that control is transferred to,
until none is left."
  (parameterize ((*transfer* nil))
    (let next ((left names) (route nil))
      (let ((later (step left)) (target *transfer*))
        (set! *transfer* nil)
        (cond (target (next (transfer-destination target names route) (cons target route)))
              (later (next later route)))))))

(defun transfer-destination (target names route)
  "The phases to run from TARGET on. ROUTE holds the transfers made so far."
  (cond ((>= (length route) *transfer-limit*)
         (error "a runaway cycle of phases: control was transferred ~a times, to ~a"
                *transfer-limit* (join (unique (reverse route)) ", ")))
        ((member target names) (drop names (index-of target names)))
        (else (error "cannot transfer control to ~a: a whole-program phase stands between" target))))

(define *valid-phases* nil "The phases that have run, and whose work no other has invalidated.")

(define *waiting-phases* nil "The phases whose needs are being met.")

(defun meet-needs! (name satisfy)
  "Call SATISFY on each need of the phase NAME that is not met."
  (when (member name *waiting-phases*)
    (error "phases need each other: ~a" (join (reverse (cons name *waiting-phases*)) " needs ")))
  (parameterize ((*waiting-phases* (cons name *waiting-phases*)))
    (dolist (need (phase-needs (find-phase name)))
      (unless (member need *valid-phases*)
        (satisfy need)))))

(defun note-phase-done! (name)
  "Record that the work of the phase NAME holds, and that of those it invalidates does not."
  (set! *valid-phases* (cons name (difference *valid-phases* (cons name (phase-invalidates (find-phase name)))))))

(defun call-phase (program name argument)
  "The result of the phase NAME on ARGUMENT, which is PROGRAM or one of its units."
  (parameterize ((*running-phase* name))
    (call-with-stack-mark *working-stack*
                          (lambda () (call-timed program name (lambda () ((phase-function name) argument)))))))

(define *chosen-units* nil
  "The indices of the units that run-phases was given. They run on this thread, and a fault is an error.")

(defun own-units (program)
  "The indices of the units of PROGRAM that the unit phases work on: those not from a library."
  (or *chosen-units*
      (remove (lambda (index) (getf (program-outline program index) :library))
              (range (program-size program)))))
