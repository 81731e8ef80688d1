;;; The phase that makes work arrays THREADPRIVATE.

(defun work-candidates (unit)
  "(LOOP AREA...) for the outermost loops of UNIT that only THREADPRIVATE keeps from being threaded."
  (let next ((loops (outer-loops (unit-body unit))))
    (append-map (lambda (loop)
                  (let ((areas (and (called-units unit loop) (open-to-directives? unit loop)
                                    (not (apply loop-obstacle (as-unblocked unit loop)))
                                    (not (unblocked-threading unit loop)) (hidden-work-areas unit loop))))
                    (cond ((and areas (unblocked-threading (with-work-areas unit `((,loop ,@areas)) areas) loop))
                           `((,loop ,@areas)))
                          ((unblocked-threading unit loop) nil)
                          (else (next (inner-loops loop))))))
                (filter (partial contains-node? '(call function)) loops))))

(defun hides-writes? (program index)
  "Whether the unit INDEX of PROGRAM has a loop, and calls something that writes a COMMON or module variable."
  (let ((outline (outline-of program index)))
    (and (positive? (getf outline :loops))
         (any (lambda (callee)
                (any (lambda (mod-ref) (and (eq? (mod-ref-mode mod-ref) 'write)
                                          (member (car (variable-area (mod-ref-variable mod-ref))) '(common module))))
                     (summary-mod-refs (procedure-summary program callee))))
              (getf outline :callees)))))

(defun unit-work-candidates (program index)
  "The `work-candidates` of the unit INDEX of PROGRAM."
  (and (hides-writes? program index)
       (let ((unit (program-current-unit program index)))
         (and (not (flow-obstacle unit)) (not (called-in-parallel? unit)) (not (getf (unit-outline unit) :recursive))
              (work-candidates unit)))))

(defphase threadprivate (program)
  "Make THREADPRIVATE the COMMON and module work arrays that keep loops with calls from being threaded."
  (when-let* ((whole? (and (phase-enabled? 'thread) (closed-program? program)
                           (not (and (phase-enabled? 'check-stack) (overflowing-root program)))))
              (found (filter second (zip (own-units program)
                                         (map (partial unit-work-candidates program) (own-units program))))))
    (let* ((units (map (compose awake (partial program-current-unit program)) (range (program-size program))))
           (safe (map (lambda (`(,index ,candidates))
                        (list index (filter (partial safe-candidate? units (nth index units)) candidates)))
                      found))
           (areas (unique (append-map cdr (append-map second safe))))
           (callees (all-callees program (append-map (lambda (`(,index ,candidates))
                                                       (append-map (lambda (`(,loop . ,_))
                                                                     (called-units (nth index units) loop))
                                                                   candidates))
                                                     safe))))
      (when areas
        (dolist (unit (filter (lambda (unit) (member (unit-ref unit :index) (own-units program))) units))
          (program-store-unit! (with-work-areas (declared-per-thread unit areas) (lookup (unit-ref unit :index) safe)
                                                areas (and (member (unit-ref unit :index) callees) t))))))))
