;;; Parallel regions never nest. Units are worked on in any order, so each one announces, from its
;;; text as it was read, the callees that it may run on threads; those then leave their loops alone.

(defun called-in-parallel? (unit)
  "Whether UNIT may run inside a parallel region."
  (and (not (unit-ref unit :isolated))
       (or (per-thread-field unit per-thread-data-in-parallel)
           (parameterize ((*work-plan* (or (per-thread-field unit per-thread-data-plan) *work-plan*)))
             (runs-in-parallel? (unit-program unit) (unit-ref unit :index))))))

(defanalysis static-locals? (unit)
  "Whether a new variable of the procedure UNIT would be static, by a SAVE with no list or by the compiler's flags."
  (and (not (eq? (unit-kind unit) 'program))
       (or (new-local-static? unit 16)
           (any (match-lambda (`(declaration ,_ save ,text . ,_) (equal? (string-downcase text) "save")) (_ nil))
                (unit-ref unit :declarations)))))

(defun can-have-new-locals? (unit)
  "Whether UNIT can be given new variables, of which each call has its own."
  (not (or (static-locals? unit) (closed-to-declarations? unit))))

(defun shares-new-locals? (unit)
  "Whether a new variable of UNIT would be one for several calls that run at once."
  (and (static-locals? unit) (or (getf (unit-outline unit) :recursive) (called-in-parallel? unit))))

(defun runs-in-parallel? (program index)
  "Whether some caller, direct or not, may run the unit INDEX of PROGRAM on threads."
  (let ((group (getf (outline-of program index) :component)))
    (program-fact program `(in-parallel ,(first group))
                  (lambda ()
                    (or (any (lambda (caller)
                               (or (intersection group (announced-callees program caller))
                                   (and (not (member caller group)) (runs-in-parallel? program caller))))
                             (unique (append-map (lambda (member) (getf (outline-of program member) :callers)) group)))
                        (any (partial unseen-on-threads? program) group))))))

(defun unseen-on-threads? (program index)
  "Whether the unit INDEX of PROGRAM is passed, pointed to or bound, and such a call may be made on threads."
  (and (getf (outline-of program index) :escapes) (threads-unseen-calls? program)))

(defun threads-unseen-calls? (program)
  "Whether PROGRAM may make, on threads, a call whose procedure cannot be told. Only the user's word puts one there."
  (program-fact program 'threads-unseen-calls
                (lambda ()
                  (any (lambda (index)
                         (and (contains-node? '(directive assertion) (program-lean-unit program index))
                              (has-unseen-calls-on-threads? (without-callers (program-unit program index)))))
                       (range (program-size program))))))

(defun has-unseen-calls-on-threads? (unit)
  "As `threads-unseen-calls?`, for the regions of UNIT and for the calls that it asserts to be pure."
  (any (lambda (statement)
         (and (or (governed? unit statement) (asserted-names (assertions-in-force unit statement) 'pure))
              (any (lambda (hazard) (eq? (hazard-kind hazard) 'call))
                   (effects-hazards (text-effects unit statement nil nil)))))
       (running-statements (unit-body unit))))

(defhook would-thread-calls? (unit loop)
  "Whether LOOP, which calls procedures with loops, is to be threaded in their place.")

(defun announced-callees (program index)
  "The units that the unit INDEX of PROGRAM may call from a parallel region of its own."
  (program-fact program `(announced ,index)
                (lambda ()
                  (let* ((unit (planned-unit program index))
                         (calling (filter (lambda (loop) (calls-loops? unit loop)) (unit-loops unit)))
                         (governed (and (contains-node? '(directive) (unit-body unit))
                                        (filter (partial governed? unit) (unit-statements unit)))))
                    (unique (append-map (partial called-units unit)
                                        (append governed (inlined-nests unit)
                                                (and (not (getf (unit-outline unit) :library))
                                                     (filter (partial would-thread-calls? unit) calling)))))))))

(defun inlined-nests (unit)
  "The statements of UNIT in which an earlier run has inlined calls, and kept them for small sizes. Their callees are
left as they were then, when those calls were to run on threads."
  (and (contains-node? '(note) (unit-body unit))
       (filter (lambda (statement)
                 (any (lambda (remark)
                        (and (eq? (note-word remark) 'rewritten) (string-contains? (third remark) "calls inlined")))
                      (remarks-above unit statement)))
               (unit-statements unit))))

(defhook gives-way? (unit loop)
  "Whether LOOP is left serial, and the loops under it have the threads, when it has too few iterations.")

(define +few-trips-note+ "with too few iterations, the loops under this one get the threads"
  "The text of the note above the serial version of a loop that `gives-way?`.")

(defun runs-outside-regions? (program index)
  "Whether the unit INDEX of PROGRAM, which may run in a parallel region, is also meant to run outside any."
  (or (unseen-on-threads? program index)
      (along-calls? program index 'outside-regions
                    (lambda (caller callee) (and (calls-serially? program caller callee)
                                                 (runs-outside-regions? program caller))))))

(defun calls-serially? (program caller callee)
  "Whether CALLEE is among the `serial-callees` of CALLER."
  (member callee (program-fact program `(serial-callees ,caller)
                               (lambda () (serial-callees (planned-unit program caller))))))

(defun serial-calls-told? (unit loop)
  "Whether the callees of LOOP that have loops know that UNIT may call them outside any region."
  (let ((program (unit-program unit)))
    (every (partial calls-serially? program (unit-ref unit :index))
           (filter (partial reaches-loops? program) (called-units unit loop)))))

(defun along-calls? (program index key test)
  "Whether the recursive group of the unit INDEX of PROGRAM has no caller, or TEST holds for a caller from outside
it and a member. The answer is remembered under KEY."
  (let ((group (getf (outline-of program index) :component)))
    (program-fact program (list key (first group))
                  (lambda ()
                    (let ((calls (append-map (lambda (member)
                                               (map (lambda (caller) (list caller member))
                                                    (difference (getf (outline-of program member) :callers) group)))
                                             group)))
                      (or (null? calls) (and (any (partial apply test) calls) t)))))))

(defun serial-callees (unit)
  "The units that UNIT calls where no loop of its own has the threads. The bounds of such a loop may be
evaluated outside its region."
  (let within ((body (unit-body unit)))
    (unique (append-map (lambda (statement)
                          (cond ((keeps-threads? unit statement)
                                 (and (do-loop? statement) (called-units unit (statement-header statement))))
                                ((statement-blocks statement)
                                 (append (called-units unit (statement-header statement))
                                         (append-map within (statement-blocks statement))))
                                (else (called-units unit statement))))
                        (filter (partial calls-loops? unit) body)))))

(defun keeps-threads? (unit statement)
  "Whether STATEMENT is, or will be, on threads whenever it has work for them."
  (or (governed? unit statement)
      (and (do-loop? statement)
           (if-let (note (find (lambda (remark) (eq? (note-word remark) 'serial)) (remarks-above unit statement)))
               (not (string-contains? (third note) (substring +few-trips-note+ 0 12)))
               (and (not (thread-order-obstacle unit statement)) (would-thread-calls? unit statement)
                    (not (gives-way? unit statement)))))))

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
