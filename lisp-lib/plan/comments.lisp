;;; Which loops can be threaded under --comments-only, where a directive is all that may be written.

(defun comments-reason (unit threading)
  "Why comments alone cannot carry out THREADING, which is for a loop of UNIT; or nil."
  (let ((loop (threading-loop threading)))
    (when-let (need (cond ((threading-legal threading) "a test, and a serial copy for when that fails")
                          ((live-index? unit loop) "a statement that gives its index the last value")
                          ((called-checkers unit loop) "a critical section in a procedure that may end the run")
                          ((if-clause-costs? unit threading) "a serial copy, since it may be short and run very often")
                          ((not (only-comments? (with-threading unit threading)))
                           "a new statement, or a change to one of its lines")))
      (str "--comments-only forbids what it needs: " need))))

(defun with-threading (unit threading)
  "UNIT with THREADING carried out on the loop as it stands."
  (let ((loop (threading-loop threading)))
    (edit-unit unit (lambda () `((,loop ,(threaded-statements unit threading loop)))))))

(defun if-clause-costs? (unit threading)
  "Whether the loop of THREADING lies so deep that an IF clause, which calls the OpenMP library even when it is false,
may cost more than threads save. A profile knows better."
  (let ((loop (threading-loop threading)))
    (and (threading-worth threading) (not (longest-time unit loop))
         (>= (+ (length (enclosing-loops unit loop)) (loops-around-calls (unit-program unit) (unit-ref unit :index)))
             (if (or (inner-loops loop) (calls-loops? unit loop)) 4 2)))))

(defun loops-around-calls (program index)
  "The most loops that are around a call of the unit INDEX of PROGRAM, in callers at any depth."
  (program-fact program `(loops-around-calls ,index)
                (lambda ()
                  (let ((outline (outline-of program index)))
                    (apply max 0 (map (lambda (caller)
                                        (+ (loops-around-calls program caller)
                                           (deepest-call (unit-as-read program caller) index)))
                                      (difference (getf outline :callers) (getf outline :component))))))))

(defun deepest-call (unit callee)
  "The most loops of UNIT that are around a call of the unit number CALLEE."
  (apply max 0 (map (compose length (partial enclosing-loops unit))
                    (filter (lambda (statement) (member callee (called-units unit (statement-header statement))))
                            (filter may-call? (unit-statements unit))))))
