;;; The phase directory: which phases there are, in what order, and which are on.

(defrecord phase "An entry of the phase directory. KIND is `unit` or `program`, and ON is what
holds until the phase is enabled or disabled."
  (name kind doc on needs invalidates))

(define *phase-entries* (make-table) "The phases that have been loaded, by name.")

(define *phase-switches* nil "A property list of the phases that have been turned on or off.")

(define *unit-switches* nil "The same, for the unit in hand alone.")

(defmacro defphase (name parameters doc . body)
  "Add the phase NAME to the directory, and define its function, NAME-phase.
PARAMETERS is (unit) for a phase that returns the unit, changed or not, and (program) for one that
works on the whole program. BODY may start with options:
  :on nil              it runs only when it is enabled
  :needs (NAME...)     phases to run first unless their work still holds, and analyses to compute
  :invalidates (NAME...)   phases whose work it undoes, and cached analyses to drop
  :before NAME, :after NAME   its place, if it has none yet; by default the last

(defphase do-nothing (unit) \"Change nothing.\" :on nil unit) => do-nothing"
  (unless (and (member parameters '((unit) (program))) (string? doc))
    (error "defphase is written (defphase NAME (unit) \"doc\" ...), or with (program)"))
  (let split ((options nil) (body body))
    (match body
      (`(,(? keyword? key) ,value . ,later) (split `(,@options ,key ',value) later))
      (_ `(progn (defun ,(phase-function-name name) ,parameters ,doc ,@body)
                 ((internal enter-phase!) ',name ',(first parameters) ,doc ,@options))))))

(defun phase-function-name (name)
  "The name of the function of the phase NAME."
  (symbol-append name "-phase"))

(defun enter-phase! (name kind doc &key (on t) needs invalidates before after)
  "Put a phase in the directory; see `defphase`."
  (unless (member name (phase-names))
    (set! *phase-order* (order-with name before after)))
  (table-set! *phase-entries* name
              (make-phase :name name :kind kind :doc doc :on on :needs needs :invalidates invalidates))
  name)

(defun order-with (name before after)
  "The order of the phases with NAME put BEFORE or AFTER another, or last."
  (let* ((names (phase-names))
         (place (cond (before (index-of (known-phase before) names))
                      (after (1+ (index-of (known-phase after) names)))
                      (else (length names)))))
    `(,@(take names place) ,name ,@(drop names place))))

(define +library-phases+ (library-definitions 'defphase) "The names of the phases that the library defines.")

(defun phase-names ()
  "The names in the phase directory, in order.

(first (phase-names)) => threadprivate"
  (append *phase-order* (difference +library-phases+ *phase-order*)))

(defun phase-name? (name)
  "Whether NAME is that of a phase."
  (or (table-has? *phase-entries* name) (member name +library-phases+)))

(defun known-phase (name)
  "NAME, which must be that of a phase."
  (if (phase-name? name)
      name
      (error "no phase is called ~a; there are: ~a" name (join (unique (phase-names)) ", "))))

(defun phase-function (name)
  "The function of the phase NAME."
  (eval (phase-function-name (known-phase name))))

(defun find-phase (name)
  "The directory's entry for the phase NAME, whose definition is loaded on first use."
  (or (table-ref *phase-entries* name)
      (progn (phase-function name) (table-ref *phase-entries* name))))

(defun program-phase? (name)
  "Whether the phase NAME works on the whole program."
  (eq? (phase-kind (find-phase name)) 'program))

(defun phase-enabled? (name)
  "Whether the phase NAME is on.

(phase-enabled? 'thread) => t"
  (match (getf *unit-switches* name (getf *phase-switches* name 'untouched))
    ('untouched (and (phase-on (find-phase name)) (member name *phase-order*) t))
    (switch switch)))

(defun enabled-phases ()
  "The current configuration: the names of the phases that are on, in order.

(last (enabled-phases)) => drop-unused"
  (filter phase-enabled? (phase-names)))

(defun switch-phase! (name on)
  "Turn the phase NAME on or off, as ON says."
  (known-phase name)
  (cond ((not *in-unit-phase*) (set! *phase-switches* (putf *phase-switches* name on)))
        ((program-phase? name) (error "a unit phase cannot switch the whole-program phase ~a" name))
        (else (set! *unit-switches* (putf *unit-switches* name on))))
  name)

(defun enable-phase! (name)
  "Turn the phase NAME on. Within a unit phase, this holds for that unit alone.

(enable-phase! 'thread) => thread"
  (switch-phase! name t))

(defun disable-phase! (name)
  "Turn the phase NAME off. Within a unit phase, this holds for that unit alone.

(disable-phase! 'dead-code) => dead-code"
  (switch-phase! name nil))

(defun set-phases! (names)
  "Make the phases NAMES the configuration, in that order, and turn the others off.

(parameterize ((*phase-order* *phase-order*) (*phase-switches* nil)) (set-phases! '(thread))) => (thread)"
  (let ((others (difference (phase-names) (map known-phase names))))
    (set! *phase-order* (append names others))
    (for-each enable-phase! names)
    (for-each disable-phase! others)
    names))

(defun print-phases ()
  "Print the phase directory."
  (let* ((names (phase-names))
         (width (apply max 0 (map (compose string-length str) names))))
    (dolist (name names)
      (let* ((phase (find-phase name))
             (note (lambda (word names)
                     (when names (println (padded "" (+ width 16)) word ": " (join names ", "))))))
        (println (padded name (+ width 2)) (padded (if (phase-enabled? name) "on" "off") 5)
                 (padded (phase-kind phase) 9) (doc-summary (phase-function-name name)))
        (note "needs" (phase-needs phase))
        (note "invalidates" (phase-invalidates phase))))))
