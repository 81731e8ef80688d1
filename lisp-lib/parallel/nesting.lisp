;;; Parallel regions never nest. Units are worked on in any order, so each one announces, from its
;;; text as it was read, the callees that it may run on threads; those then leave their loops alone.

(defun called-in-parallel? (unit)
  "Whether UNIT may run inside a parallel region."
  (and (not (unit-ref unit :isolated))
       (or (per-thread-field unit per-thread-data-in-parallel)
           (runs-in-parallel? (unit-program unit) (unit-ref unit :index)))))

(defun runs-in-parallel? (program index)
  "Whether some caller, direct or not, may run the unit INDEX of PROGRAM on threads."
  (let ((group (getf (outline-of program index) :component)))
    (program-fact program `(in-parallel ,(first group))
                  (lambda ()
                    (any (lambda (caller)
                           (or (intersection group (announced-callees program caller))
                               (and (not (member caller group)) (runs-in-parallel? program caller))))
                         (unique (append-map (lambda (member) (getf (outline-of program member) :callers)) group)))))))

(defhook would-thread-calls? (unit loop)
  "Whether LOOP, which calls procedures with loops, is to be threaded in their place.")

(defun announced-callees (program index)
  "The units that the unit INDEX of PROGRAM may call from a parallel region of its own."
  (program-fact program `(announced ,index)
                (lambda ()
                  (let* ((unit (unit-as-read program index))
                         (calling (filter (lambda (loop) (calls-loops? unit loop)) (unit-loops unit)))
                         (governed (and (contains-node? '(directive) (unit-body unit))
                                        (filter (partial governed? unit) (unit-statements unit)))))
                    (unique (append-map (partial called-units unit)
                                        (append governed
                                                (and (not (getf (unit-outline unit) :library))
                                                     (filter (partial would-thread-calls? unit) calling)))))))))

(defun tell-callees! (unit)
  "Work out what the callees of UNIT will ask of it now, while its analyses are at hand."
  (let ((program (unit-program unit)) (index (unit-ref unit :index)))
    (when (and *as-read* (any (partial reaches-loops? program) (getf (unit-outline unit) :callees)))
      (call-facts program index nil 'overlapping-calls overlapping-calls)
      (when (program-complete? program) (call-facts program index nil 'argument-ranges argument-ranges))
      (announced-callees program index))))

(defun announced? (unit loop)
  "Whether the callees of LOOP know that they may run on threads."
  (and (checkers-told? unit loop)
       (or (not (calls-loops? unit loop))
           (assoc (statement-id loop) (per-thread-field unit per-thread-data-work-areas))
           (and (not (getf (unit-outline unit) :recursive))
                (subset? (filter (partial reaches-loops? (unit-program unit)) (called-units unit loop))
                         (announced-callees (unit-program unit) (unit-ref unit :index))))
           (and (or (was-concurrent? unit loop) (within-rewritten? unit loop)) (calls-only-pure? unit loop)))))

(defun was-concurrent? (unit loop)
  "Whether the counted LOOP of UNIT was read as a DO CONCURRENT."
  (let ((written (find-statement (unit-as-read (unit-program unit) (unit-ref unit :index)) (statement-id loop))))
    (and written (statement-is? written 'do-concurrent))))

(defun calls-only-pure? (unit loop)
  "Whether all that LOOP can run is defined as PURE, and so opens no region and need not be told."
  (let ((program (unit-program unit)))
    (every (lambda (index) (callee-fact program index '(pure) (lambda (callee) (and (unit-has? callee 'pure) t))))
           (all-callees program (called-units unit loop)))))
