;;; The phase that keeps components in locals, where that lets a loop be threaded.

(defun open-to-stand-ins? (unit loop)
  "Whether the text of LOOP, and the assertions above it, can be changed and moved."
  (and (not (text-obstacle unit loop))
       (every (lambda (remark) (and (statement-is? remark 'assertion) (not (statement-flags unit remark))
                                    (not (member remark (unit-assertions unit)))))
              (remarks-above unit loop))))

(defun with-stand-ins (unit loops &optional for-good?)
  "UNIT with the record updates of LOOPS written out, and with their stand-ins. Unless it is FOR-GOOD?, the loops that
have them keep the ids of LOOPS."
  (let* ((updates (append-map (partial record-updates unit) loops))
         (unit (if updates (with-record-updates unit updates) unit)))
    (edit-unit unit (lambda () (append-map (lambda (loop) (stand-in-edits unit (find-loop unit loop) for-good?))
                                           loops)))))

(defun stand-in-edits (unit loop for-good?)
  "The edits that give LOOP its stand-ins, within `edit-unit`. FOR-GOOD? is as in `with-stand-ins`."
  (when-let (stand-ins (filter (partial worth-copying? unit loop) (loop-stand-ins unit loop)))
    (let* ((remarks (reverse (remarks-above unit loop)))
           (needed (unique (append-map stand-in-conditions stand-ins)))
           (repaid (repaying-conditions unit loop (filter (partial large-stand-in? unit) stand-ins)))
           (versions (cons loop (and (or needed repaid) (duplicate-statements unit (list loop)))))
           (`(,changed . ,kept) (if for-good? (reverse versions) versions))
           (statements (stood-in-statements unit stand-ins (append remarks (list changed)))))
      (cons (list loop (if kept (guarded-statements unit loop needed repaid statements kept) statements))
            (map (lambda (remark) (list remark nil)) remarks)))))

(defun worth-copying? (unit loop stand-in)
  "Whether STAND-IN is small, or LOOP has no better way to use threads: the loops within a large sum often have."
  (or (not (large-stand-in? unit stand-in))
      (and (intrinsic-available? unit 'size)
           (not (and (map-inflows unit loop (stand-in-variable stand-in) identity)
                     (any (partial loop-threading unit) (filter do-loop? (inner-loops loop))))))))

(defun guarded-statements (unit loop needed repaid statements otherwise)
  "What replaces LOOP: STATEMENTS where it has work enough and the conditions NEEDED and REPAID hold, and else the
statements OTHERWISE. REPAID can be tested only where NEEDED hold."
  (let* ((worth (match (work-test unit loop)
                  ((? pair? test) :when (not (placement-obstacle unit loop test)) (list test))
                  (_ nil)))
         (choice (lambda (conditions)
                   (new-if (conjunction (append worth conditions)) statements
                           (cons (new-note 'serial "the same loop, for when the test above fails") otherwise)))))
    (if (and needed repaid)
        (let ((flag `(var ,(declare-variable! unit 'copies_pay :type '(logical 4)))))
          (list (new-if (conjunction needed) (list (new-assignment flag (conjunction repaid)))
                        (list (new-assignment flag '(literal (logical 4) ".false." nil))))
                (choice (list flag))))
        (list (choice (or needed repaid))))))

(defun repaying-conditions (unit loop stand-ins)
  "Conditions under which LOOP does far more work than it takes to copy the arrays of STAND-INS."
  (when-let (`(,factor . ,trips) (and stand-ins (not (eq? *min-work* 0)) (testable-work unit loop)))
    (map (lambda (stand-in)
           `(>= ,(real-product (min 1e9 factor) trips)
                ,(real-product +copy-repaid+ `((intrinsic size ,(stand-in-designator stand-in))))))
         stand-ins)))

(defun needs-stand-ins? (unit loop)
  "Whether LOOP has stand-ins or record updates that can be written."
  (and (do-loop? loop)
       (or (stores-component? unit loop) (record-updates unit loop))
       (open-to-stand-ins? unit loop)
       (or (record-updates unit loop) (loop-stand-ins unit loop))))

(defun stores-component? (unit loop)
  "Whether the text of LOOP assigns to a component, or passes one to a subroutine."
  (any (match-lambda (`(component . ,_) t) (`(,(or 'var 'element) ,name . ,_) (part-steps unit name)) (_ nil))
       (append (map third (collect-nodes '(assign) loop))
               (map argument-value (append-map (lambda (call) (drop call 3)) (collect-nodes '(call) loop))))))

(defun threads-on-stand-ins? (trial loop)
  "Whether LOOP is to be threaded in the unit TRIAL, with a copy for each thread of each of its stand-ins."
  (when-let (threading (loop-threading trial (find-loop trial loop)))
    (every (lambda (sharing) (or (own-copy? sharing) (not (stood-for trial (sharing-variable sharing)))))
           (threading-sharings threading))))

(defun plans-on-stand-ins? (unit trial loop)
  "Whether LOOP has a plan in the unit TRIAL, where scalars stand in for components, and none in UNIT."
  (and (phase-enabled? 'restructure) (inner-loops loop)
       (every (compose plain-scalar? stand-in-variable) (loop-stand-ins unit loop))
       (within-plan? trial loop) (not (within-plan? unit loop))))

(defun planned-with-work-arrays? (unit loop)
  "Whether all the stand-ins of LOOP are work arrays, and it has a plan, whose normal form has arrays of its own."
  (when-let (stand-ins (and (inner-loops loop) (loop-stand-ins unit loop)))
    (and (every (lambda (stand-in) (and (stand-in-shape stand-in)
                                        (null? (exposed-reads unit loop (stand-in-variable stand-in)))))
                stand-ins)
         (within-plan? unit loop))))

(defun with-counters-computed (trial loops)
  "The unit TRIAL as the phase `inductions` will leave its LOOPS."
  (if (phase-enabled? 'inductions)
      (counted-by-closed-forms trial (loops-to-count trial (map (partial find-loop trial) loops)))
      trial))

(defun loops-for-stand-ins (unit loops)
  "Those of LOOPS, or of the loops in them, that can be threaded once they have stand-ins."
  (when-let (open (remove (lambda (loop) (and (do-loop? loop) (will-thread? unit loop)))
                          (filter (lambda (loop) (any (partial needs-stand-ins? unit) (nest-loops loop))) loops)))
    (let* ((candidates (filter (lambda (loop) (and (needs-stand-ins? unit loop) (open-to-directives? unit loop)
                                                   (work-test unit loop) (announced? unit loop)))
                               open))
           (trial (with-counters-computed (with-stand-ins unit candidates) candidates))
           (chosen (filter (lambda (loop) (or (threads-on-stand-ins? trial loop) (plans-on-stand-ins? unit trial loop)))
                           (remove (partial planned-with-work-arrays? unit) candidates))))
      (append chosen (loops-for-stand-ins unit (append-map inner-loops (difference open chosen)))))))

(defun may-have-records? (unit)
  "Whether UNIT has a variable of a derived type."
  (any (lambda (variable) (eq? (type-class (variable-type variable)) 'derived)) (declared-variables unit)))

(defphase components (unit)
  "Keep in locals the components that a loop accumulates into or uses as work space, where that lets it be threaded."
  (if-let (loops (and (unit-loops unit) (may-have-records? unit) (not (flow-obstacle unit)) (phase-enabled? 'thread)
                      (not (called-in-parallel? unit))
                      (loops-for-stand-ins unit (outer-loops (unit-body unit)))))
      (fold (lambda (changed loop) (record-action changed loop "components kept in locals"))
            (with-stand-ins unit loops t) loops)
      unit))

(defun as-stood-in (unit loop)
  "(UNIT LOOP) with the stand-ins that LOOP needs, if it can have any."
  (let ((trial (if (and (may-have-records? unit) (needs-stand-ins? unit loop)) (with-stand-ins unit (list loop)) unit)))
    (list trial (find-loop trial loop))))
