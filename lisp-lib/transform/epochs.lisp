;;; Epochs. A time loop keeps a clock, works out source terms and now and then writes output. None of that needs the
;;; grid, so it can run ahead to the next event. The steps up to there are then a counted loop of sweeps alone.

(defrecord timetable "The statements of a time LOOP: its LEAD, its MIDDLE from the first of its SWEEPS to the last, and
its TAIL. Those that are no sweeps only set the scalars CLOCKS, or are EVENTS: IFs whose tests need no sweep."
  (loop lead middle tail sweeps events clocks))

(define +longest-epoch+ 512 "An epoch whose sweeps need a scalar for each step has no more steps than this.")
(define +longest-bare-epoch+ 1000000 "The same for any other.")

(defun loop-timetable (unit loop)
  "The timetable of the DO or DO WHILE LOOP, or nil if its steps cannot be counted ahead."
  (when-let* ((open? (open-to-epochs? unit loop))
              (body (last loop))
              (`(,events ,others) (partition (partial event? unit) body))
              (sweeps (needing-sweeps unit others (remove (partial only-sets-scalars? unit) others)))
              (outside? (lambda (statement) (not (member statement sweeps))))
              (rest-of-body (drop-while outside? body))
              (middle (reverse (drop-while outside? (reverse rest-of-body)))))
    (let ((clocks (unique (append (and (do-loop? loop) (list (find-variable unit (loop-index loop))))
                                  (append-map (partial stored-variables unit) (difference others sweeps))))))
      (and (not (intersection events middle))
           (every (partial runs-to-its-end? unit) sweeps)
           (every (partial foreseeable? unit sweeps) (cons loop events))
           (every (partial read-by-name? unit loop sweeps) clocks) (every (partial can-set-back? unit loop) clocks)
           (make-timetable :loop loop :lead (take-while outside? body) :middle middle :sweeps sweeps :events events
                           :tail (drop rest-of-body (length middle)) :clocks clocks)))))

(defun open-to-epochs? (unit loop)
  "Whether the text of LOOP can be laid out anew. A counted one becomes a DO WHILE, which a CYCLE would not step."
  (and (not (or (flow-obstacle unit) (text-obstacle unit loop) (remarks-above unit loop) (shares-new-locals? unit)
                (any remark? (statements-inside loop)) (assoc 'label (last loop))
                (floating-point-obstacle unit loop) (entered-by-jump? unit (last loop))
                (contains-node? '(statement-function) loop)))
       (or (not (do-loop? loop))
           (and (eq? (literal-step loop) 1) (not (header-obstacle unit loop)) (safe-bounds? unit loop)
                (equal? (symbol-type unit (loop-index loop)) +default-integer+)
                (invariant-in? unit loop (loop-last loop))
                (not (any (lambda (statement)
                            (any (lambda (target) (matches? target `(cycle ,(? (partial same-statement? loop)))))
                                 (jump-targets unit statement)))
                          (statements-inside loop)))))))

(defun runs-to-its-end? (unit statement)
  "Whether STATEMENT, with all within it, does nothing but to read and write, and goes on to the next."
  (and (not (jump-targets unit statement)) (not (early-exit unit statement))
       (not (any (partial statement-hazards unit) (running-statements (list statement))))))

(defun event? (unit statement)
  "Whether STATEMENT is an IF with one branch, in which there is more than to assign numbers."
  (and (matches? statement `(if ,_ ,_ ,_ ,_ nil))
       (or (not (runs-to-its-end? unit statement))
           (any (lambda (inner) (not (or (statement-is? inner 'if) (assigns-number? unit inner))))
                (statements-inside statement))
           (calls-loops? unit statement))))

(defun assigns-number? (unit statement)
  "Whether STATEMENT assigns to one scalar or element, and names no array as a whole."
  (and (statement-is? statement 'assign)
       (every (partial scalar-expression? unit) (collect-nodes '(var element) (without-inquired statement)))))

(defun only-sets-scalars? (unit statement)
  "Whether STATEMENT is made of IFs and assignments to scalars, and has no other effect."
  (and (every (lambda (inner) (or (matches? inner `(if ,_ nil . ,_)) (matches? inner `(assign ,_ (var ,_) ,_))))
              (all-statements (list statement)))
       (runs-to-its-end? unit statement)
       (every (lambda (`(,variable . ,uses))
                (or (not (any write-use? uses))
                    (and (plain-scalar? variable) (always-readable? variable)
                         (not (any (lambda (use) (and (write-use? use) (reference-call (second use)))) uses)))))
              (whole-uses unit statement))))

(defun needing-sweeps (unit statements sweeps)
  "SWEEPS and those of STATEMENTS that use what they write, and so on; in their order."
  (let ((found (filter (lambda (statement)
                         (or (member statement sweeps)
                             (touches-written? unit sweeps (map first (whole-uses unit statement)))))
                       statements)))
    (if (= (length found) (length sweeps)) found (needing-sweeps unit statements found))))

(defun touches-written? (unit sweeps variables)
  "Whether one of SWEEPS may write one of VARIABLES."
  (any (lambda (sweep)
         (any (lambda (variable) (set-member? (written-names unit sweep) (variable-name variable))) variables))
       sweeps))

(defun foreseeable? (unit sweeps construct)
  "Whether the test of CONSTRUCT can be made twice, and before SWEEPS have run."
  (or (do-loop? construct)
      (let ((references (statement-references unit construct)))
        (and (null? (statement-hazards unit construct)) (not (any write-reference? references))
             (not (any (lambda (reference) (variable-has? (reference-variable reference) 'volatile)) references))
             (not (touches-written? unit sweeps (map reference-variable references)))
             (every (lambda (sweep) (invariant-in? unit sweep (fourth construct))) sweeps)))))

(defun read-by-name? (unit loop sweeps clock)
  "Whether another value can stand for the scalar CLOCK of LOOP wherever SWEEPS read it."
  (and (not (used-aliases unit loop clock)) (not (per-thread? unit clock))
       (not (touches-written? unit sweeps (list clock)))
       (every (lambda (`(,_ ,reference))
                (and (not (reference-indirect reference))
                     (equal? (reference-designator reference) `(var ,(variable-name clock)))))
              (append-map (lambda (sweep) (uses-of unit sweep clock)) sweeps))))

(defun can-set-back? (unit loop clock)
  "Whether CLOCK is no constant of a caller's: by what is known before LOOP, or since its first step stores into it."
  (let ((own `(var ,(variable-name clock))))
    (or (definable? unit loop clock) (and (do-loop? loop) (equal? own (loop-variable loop)))
        (any (lambda (statement) (and (statement-is? statement 'assign) (equal? (third statement) own)))
             (take-while (complement (partial early-exit unit)) (last loop))))))

(defun epoch-statements (unit timetable run)
  "What replaces the loop of TIMETABLE, within `edit-unit`. RUN returns the statements that hold the loop of sweeps,
which it is given."
  (let* ((loop (timetable-loop timetable))
         (`(,steps ,step) (map (lambda (stem) `(var ,(declare-variable! unit stem))) '(epoch_steps epoch_step)))
         (index (and (do-loop? loop) (loop-variable loop)))
         (test (if index `(<= ,index ,(loop-last loop)) (fourth loop)))
         (tail (append (timetable-tail timetable) (and index (list (new-assignment index (plus index 1))))))
         (`(,ahead ,sweeps ,tabled?) (parted-middle unit timetable steps step))
         (kept (map (lambda (clock)
                      (list `(var ,(declare-variable! unit (str (variable-label clock) "_kept")
                                                      :type (variable-type clock)))
                            `(var ,(variable-name clock))))
                    (clocks-to-keep unit timetable)))
         (look-ahead `(,(new-assignment steps (plus steps 1)) ,@ahead ,@(map (partial apply new-assignment) kept)
                       ,(exit-if `(== ,steps ,(if tabled? +longest-epoch+ +longest-bare-epoch+)))
                       ,@(foreseen unit timetable tail) ,@(and test (list (exit-if `(not (paren ,test)))))
                       ,@(foreseen unit timetable (timetable-lead timetable))))
         (body `(,@(timetable-lead timetable) ,(new-assignment steps 0)
                 ,(new-note 'serial "counts the steps up to the next event") ,(new-statement 'while nil nil look-ahead)
                 ,@(map (lambda (`(,copy ,clock)) (new-assignment clock copy)) kept)
                 ,@(run (new-loop (second step) 1 steps 1 sweeps)) ,@tail)))
    (if index
        (list (new-assignment index (loop-first loop)) (new-statement 'while (third loop) test body))
        (list (with-blocks loop (list body))))))

(defun exit-if (test) "An IF that leaves its loop if TEST holds." (new-if test (list (new-statement 'exit nil))))

(defun foreseen (unit timetable statements)
  "A copy of STATEMENTS of TIMETABLE in which each event ends the epoch."
  (append-map (lambda (statement)
                (if (member statement (timetable-events timetable))
                    (list (exit-if (fourth statement)))
                    (duplicate-statements unit (list statement))))
              statements))

(defun clocks-to-keep (unit timetable)
  "The clocks of TIMETABLE that change between two steps, and whose values are needed after the sweeps of the first."
  (let* ((loop (timetable-loop timetable))
         (between (difference (append (timetable-tail timetable) (timetable-lead timetable))
                              (timetable-events timetable)))
         (live (fact-after (live-variables unit) (statement-id (last (timetable-middle timetable))))))
    (filter (lambda (clock)
              (or (and (do-loop? loop) (eq? (variable-name clock) (loop-index loop)))
                  (and (touches-written? unit between (list clock)) (set-member? live (variable-name clock)))))
            (timetable-clocks timetable))))

(defun parted-middle (unit timetable steps step)
  "(AHEAD SWEEPS TABLED?) for the middle of TIMETABLE: what runs ahead in the step STEPS, and what is left for STEP. A
sweep finds the values of the clocks in tables, if it has any but the index."
  (let ((loop (timetable-loop timetable)) (ahead nil) (sweeps nil) (tables nil) (tabled? nil))
    (dolist (statement (timetable-middle timetable))
      (if (member statement (timetable-sweeps timetable))
          (let ((value (lambda (clock)
                         (let ((own `(var ,(variable-name clock))))
                           (cond ((and (do-loop? loop) (equal? own (loop-variable loop)))
                                  `(paren ,(plus (minus own steps) step)))
                                 ((lookup clock tables))
                                 (else (let ((table (declare-variable! unit (str (variable-label clock) "_by_step")
                                                                       :type (variable-type clock)
                                                                       :shape `((bounds 1 ,+longest-epoch+)))))
                                         (set! tabled? t)
                                         (push! (new-assignment `(element ,table ,steps) own) ahead)
                                         (push! (list clock `(element ,table ,step)) tables)
                                         (lookup clock tables))))))))
            (push! (substitute (map (lambda (clock) (list `(var ,(variable-name clock)) (value clock)))
                                    (filter (partial uses-of unit statement) (timetable-clocks timetable)))
                               statement)
                   sweeps))
          (progn (push! statement ahead)
                 (set! tables (remove (lambda (`(,clock ,_)) (member clock (stored-variables unit statement)))
                                      tables)))))
    (list (reverse ahead) (reverse sweeps) tabled?)))
