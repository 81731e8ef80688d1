;;; Taking one unit through a stretch of phases. What a unit phase switches or sets is kept with
;;; its unit, so no result depends on which thread takes which unit.

(define *trail* nil "Each phase that the unit in hand has entered, with the unit as it was; newest first.")

(defparameter *check-trees* nil "Whether the library's phases are checked with `unit-problem`, as a user's always are.

*check-trees* => nil")

(defun run-unit (program index stretch)
  "Take the unit INDEX of PROGRAM through STRETCH. Return whether it has switches of its own."
  (let* ((status (program-unit-status program index))
         (start (call-timed program '|(load trees)| (lambda () (program-current-unit program index))))
         (original (lambda () (if (eq? status 'parsed) *as-read* (viewed (program-unit program index))))))
    (when (eq? status 'changed) (reserve-ids! start))
    (parameterize ((*phase-switches* (stretch-switches stretch)) (*unit-switches* (unit-ref start :switches))
                   (*zone* (stretch-zone stretch)) (*unit-zone* (unit-ref start :zone))
                   (*valid-phases* (stretch-valid stretch)) (*waiting-phases* nil)
                   (*working-stack* (make-working-stack program)) (*in-unit-phase* t)
                   (*work-plan* (per-thread-field start per-thread-data-plan)))
      (call-with-unit-as-read
       (and (eq? status 'parsed) (viewed start))
       (lambda ()
         (let ((final (and (not (eq? status 'faulted))
                           (containing-faults start (lambda () (advance-unit start (stretch-phases stretch)))))))
           (when (stretch-report stretch)
             (report-on (original) final)))))
      (and *unit-switches* t))))

(defun advance-unit (start names)
  "Store and return the unit START after those of the phases NAMES that are on."
  (let* ((seen (or *as-read* (viewed start))) (unit seen))
    (when names
      (follow-phases names (lambda (`(,name . ,later))
                             (when (phase-enabled? name)
                               (set! unit (run-unit-phase unit name)))
                             later)))
    (set! unit (if (eq? unit seen)
                   start
                   (public-form (with-branches-renamed seen (with-matched-kinds seen (with-kinds-answered unit))))))
    (when (and (unit-view seen) (equal? unit start)) (set! unit start))
    (when (or *unit-switches* *unit-zone*)
      (set! unit (unit-with unit :switches *unit-switches* :zone *unit-zone*)))
    (unless (eq? unit start)
      (call-timed (unit-program unit) '|(store trees)| (lambda () (program-store-unit! unit 'alone))))
    unit))

(defun run-unit-phase (unit name)
  "UNIT after the phase NAME and what it needs."
  (push! (list name unit) *trail*)
  (meet-needs! name (lambda (need) (set! unit (meet-unit-need unit need))))
  (set! unit (if (member name +library-phases+) (viewed unit) (public-form unit)))
  (push! (list name unit) *trail*)
  (let ((result (if (and (unit-ref unit :outgrown) (member name +library-phases+))
                    unit
                    (well-placed name unit (reentrant name unit (budgeted-result unit name))))))
    (unless (and (unit? result) (eq? (unit-ref result :index) (unit-ref unit :index)))
      (error "it must return its unit, and returned ~a" (pretty-string result 60)))
    (unless (or (eq? result unit) (member name +library-phases+) (tree-problem result))
      (set! result (settled-unit unit result)))
    (when-let (problem (and (not (eq? result unit))
                            (if (member name +library-phases+)
                                (and *check-trees* (body-problem (public-form result)))
                                (own-problem result))))
      (error "it has left a malformed tree: ~a" problem))
    (when (and *comments-only* (not (eq? result unit)) (not (only-comments? result)))
      (unless (member name +library-phases+)
        (error "it has changed more than comments, which --comments-only forbids"))
      (set! result unit))
    (note-phase-done! name)
    (dolist (analysis (remove phase-name? (phase-invalidates (find-phase name))))
      (forget-results! (known-analysis analysis)))
    (dump-unit-after name result)
    (if (and (member name +library-phases+) (not (eq? (unit-body result) (unit-body unit))))
        (refreshed-view result)
        result)))

(defun reentrant (name before after)
  "AFTER, which the phase NAME has made of the unit BEFORE; but BEFORE if a library phase has added a variable that
calls would share or that cannot be declared. The one that `heap-temporaries` adds is 0 in all of them."
  (if (and (not (eq? after before)) (member name +library-phases+) (not (eq? name 'heap-temporaries)) (unit? after)
           (or (shares-new-locals? before) (closed-to-declarations? before))
           (difference (added-variables after) (added-variables before)))
      before
      after))

(defun well-placed (name before after)
  "AFTER, which the phase NAME has made of the unit BEFORE; but BEFORE if a library phase has written something
where it cannot stand."
  (if-let (refusal (and (not (eq? after before)) (member name +library-phases+) (unit? after)
                        (edit-obstacle before after)))
      (if *check-trees* (error "~a" (refusal-text after name refusal)) before)
      after))

(defun meet-unit-need (unit need)
  "UNIT after the phase NEED, or with the analysis NEED computed."
  (cond ((not (phase-name? need))
         (call-timed (unit-program unit) need (lambda () ((known-analysis need) unit)))
         unit)
        ((program-phase? need) (error "it needs the whole-program phase ~a, which has not run" need))
        (else (run-unit-phase unit need))))

(defun known-analysis (name)
  "The analysis NAME: the user's own or a public one, or else an internal one."
  (if (bound? name)
      (eval name)
      (try (library-value name) (catch _ (error "~a is neither a phase nor an analysis" name)))))

(defun report-on (original final)
  "Report on a unit. FINAL is nil if a fault has left it unchanged."
  (containing-faults original
                     (lambda ()
                       (push! (list 'report original) *trail*)
                       (call-timed (unit-program original) '|(report)|
                                   (lambda () (report-unit original (or final original)))))))

(defun containing-faults (unit work)
  "The result of WORK on UNIT, or nil after a fault has been recorded."
  (parameterize ((*trail* `((parse ,unit))))
    (try (work)
         (catch fault
           ;; A malformed tree is the fault of the last phase that was given a sound one.
           (let* ((`(,name ,before) (or (find (lambda (`(,_ ,given)) (not (tree-problem given))) *trail*)
                                        (last *trail*)))
                  (message (format "the phase ~a failed on ~a" name (unit-key unit))))
             (when *chosen-units*
               (error "~a: ~a" message (error-report fault)))
             (record-fault! unit name before message fault)
             nil)))))

(defun record-fault! (unit name before message fault)
  "Report, with MESSAGE, the FAULT of the phase NAME on UNIT, which it was given as BEFORE. A wrong call in the user's
code is no fault of telaio's."
  (let ((program (unit-program unit)) (index (unit-ref unit :index)))
    (if-let (site (error-call-site fault))
        (program-error! program index (unit-ref unit :line) (format "~a: ~a: ~a" message site (error-message fault)))
        (progn (program-fault! program index (str message ", which is left unchanged: " (error-report fault)))
               (dump-unit (str "before " name) before)))))
