;;; The launch options, as Lisp sees them.

(defparameter *strict-fp* nil "Whether every floating-point result must stay the same, bit for bit.

*strict-fp* => nil")

(defparameter *strict-stop* nil "Whether a loop that can end the run in failure must stay serial.")

(defparameter *min-work* nil
  "The estimated work below which a loop is not threaded, or nil to leave that to the cost model.

*min-work* => nil")

(defparameter *comments-only* nil "Whether !$ lines are all that may be added, and nothing may be changed.")

(defparameter *explaining* nil "Whether each unit is reported on after the phases.")

(defun configure (options)
  "Apply the property list OPTIONS, whose keys are :phases, :enable, :disable and :dump-after, each
with a list of names, and :dump-as, :strict-fp, :strict-stop, :min-work, :comments-only and :explaining.
What is nil or left out stays as it is; the phases (none) are no phases.

(configure '(:strict-fp nil)) => nil"
  (apply apply-options! options))

(define +restructuring-phases+ '(wavefronts fusion arrays components)
  "The phases that go off with `restructure` unless they are enabled by name, so that no statement is rewritten.")

(define +commenting-phases+ '(threadprivate check-stack thread vectorize save-arrays)
  "The phases of the library that can do their work with comments alone.")

(defun apply-options! (&key phases enable disable dump-after dump-as strict-fp strict-stop min-work explaining
                            comments-only)
  "Apply the options that `configure` takes."
  (set! *strict-fp* (or strict-fp *strict-fp*))
  (set! *strict-stop* (or strict-stop *strict-stop*))
  (set! *min-work* (or min-work *min-work*))
  (set! *comments-only* (or comments-only *comments-only*))
  (set! *explaining* (or explaining *explaining*))
  (set! *dump-as* (or dump-as *dump-as*))
  (set! *dump-after* (or dump-after *dump-after*))
  (for-each known-phase (without 'parse dump-after))
  (when phases
    (set-phases! (if (equal? phases '(none)) nil phases)))
  (when (member 'restructure disable)
    (for-each disable-phase! +restructuring-phases+))
  (for-each enable-phase! enable)
  (for-each disable-phase! disable)
  (for-each check-not-needed disable)
  (when *comments-only*
    (keep-to-comments! (append phases enable))))

(defun keep-to-comments! (asked)
  "Turn off the phases of the library that change statements. It is an error if one is among those ASKED for."
  (dolist (name (difference +library-phases+ +commenting-phases+))
    (when (member name asked)
      (error "the phase ~a changes statements, which --comments-only forbids" name))
    (disable-phase! name)))

(defun check-not-needed (name)
  "Signal an error if a phase that is on needs the phase NAME."
  (dolist (other (enabled-phases))
    (when (member name (phase-needs (find-phase other)))
      (error "cannot disable ~a: the phase ~a needs it" name other))))

(defparameter *dump-after* nil "The phases after which each unit is dumped; `parse` stands for the input.")

(defparameter *dump-as* 'fortran "How a unit is dumped: as `fortran`, `lisp` or `pages`, or `none` for not at all.")
