;;; One pass over structured code in execution order, for analyses that summarize a loop as a
;;; whole instead of iterating. It must not be used where a jump enters a loop.

(defrecord walker "The functions of an analysis, each of which returns a state:
(STEP STATEMENT STATE) for a statement or a construct's header;
(BRANCH CONSTRUCT POSITION STATE) at the start of a block that is not a loop's;
(JOIN CONSTRUCT STATES) where two or more paths meet, with CONSTRUCT nil unless they are its blocks';
(ENTER LOOP STATE) at the start of any iteration;
(LEAVE LOOP BEFORE END) after the last, given the states before the loop and at an iteration's end;
(RESTART OWNER START) at a label that is reached from below, given the state at the start of the
loop OWNER around it, or of the unit if that is nil.
A state that GROWS stays true further on, and needs no RESTART at a label that the jumps from below have passed.
If RELEVANT is a table of ids, a statement that is not in it and holds no jump or label leaves the state as it is."
  (step branch join enter leave restart grows relevant))

(defrecord walk "A walk in progress. PENDING holds the states that jumps carry to each target."
  (unit walker pending owner start))

(defun unreached? (state)
  "Whether STATE stands for a point that control does not get to."
  (eq? state 'unreached))

(defun walk-forward (unit owner state walker)
  "Walk an iteration of the loop OWNER, or all of UNIT if that is nil, from STATE.
Return the state at the end, or `unreached`."
  (walk-scope (make-walk :unit unit :walker walker :pending (make-table)) owner state))

(defun walk-scope (walk owner state)
  "The state at the end of an iteration of OWNER, or of the unit, that starts in STATE."
  (let* ((inner (walk-with walk :owner owner :start state))
         (end (walk-block inner (if owner (loop-body owner) (unit-body (walk-unit walk))) state)))
    (meet-jumps walk (if owner `(cycle ,(statement-id owner)) '(return)) end)))

(defun walk-block (walk body state)
  "The state after the statements BODY."
  (let* ((relevant (walker-relevant (walk-walker walk)))
         (jumping (and relevant (jumping-statements (walk-unit walk)))))
    (dolist (statement body)
      (when (or (not relevant) (table-has? relevant (statement-id statement))
                (table-has? jumping (statement-id statement)))
        (set! state (walk-statement walk statement state))))
    state))

(defanalysis jumping-statements (unit)
  "The `holding-table` of the jumps, labels and entries of UNIT."
  (holding-table unit
                 (filter (lambda (statement) (or (statement-is? statement 'label 'entry) (jump-targets unit statement)))
                         (unit-statements unit))))

(defun holding-table (unit statements)
  "A table with the id of each of STATEMENTS, and of each construct around them."
  (let ((table (make-table)))
    (dolist (statement statements)
      (find (lambda (holder)
              (or (table-has? table (statement-id holder)) (not (table-set! table (statement-id holder) t))))
            (cons statement (statement-ancestors unit statement))))
    table))

(defun meet (walk construct states)
  "The state where the paths with STATES come together."
  (match (remove unreached? states)
    (nil 'unreached)
    (`(,only) only)
    (reached ((walker-join (walk-walker walk)) construct reached))))

(defun meet-jumps (walk target state)
  "STATE joined with those that jumps carry to TARGET."
  (if-let (jumps (and (positive? (table-count (walk-pending walk))) (table-ref (walk-pending walk) target)))
      (meet walk nil (cons state jumps))
      state))

(defun restarted (walk)
  "A state that holds anywhere in the scope being walked."
  ((walker-restart (walk-walker walk)) (walk-owner walk) (walk-start walk)))

(defun restarts-at? (walk label)
  "Whether a jump from below may bring LABEL a state that those from above do not allow for."
  (let ((unit (walk-unit walk)) (id (statement-id label)))
    (and (set-member? (backward-labels unit) id)
         (not (and (walker-grows (walk-walker walk))
                   (every (lambda (jump) (or (< (statement-rank unit jump) (statement-rank unit label))
                                             (dominates? (dominators unit) id (statement-id jump))))
                          (table-ref (jumps-by-label unit) id)))))))

(defun walk-statement (walk statement state)
  "The state after STATEMENT."
  (let ((step (walker-step (walk-walker walk))))
    (case (car statement)
      ((label) (if (restarts-at? walk statement)
                   (restarted walk)
                   (meet-jumps walk `(to ,(statement-id statement)) state)))
      ((entry) (restarted walk))
      ((declaration note boundary continue) state)
      (else
       (let ((state (if (unreached? state) (restarted walk) state)))
         (case (car statement)
           ((assign where forall) (step statement state))
           ((do while do-concurrent) (walk-loop walk statement state))
           ((if select select-type select-rank associate block)
            (walk-branches walk statement (step statement state)))
           (else (walk-jumps walk statement (step statement state)))))))))

(defun walk-jumps (walk statement state)
  "Carry STATE to the targets of STATEMENT, and return the state of the statement after it."
  (dolist (target (jump-targets (walk-unit walk) statement))
    (table-push! (walk-pending walk)
                 (if (rest target) (list (first target) (statement-id (second target))) target)
                 state))
  (if (falls-through? (walk-unit walk) statement) state 'unreached))

(defun walk-branches (walk construct state)
  "The state after CONSTRUCT, which runs one of its blocks."
  (let ((ends (map-indexed (lambda (position body)
                             (walk-block walk body ((walker-branch (walk-walker walk)) construct position state)))
                           (statement-blocks construct))))
    (meet-jumps walk `(exit ,(statement-id construct))
                (if (may-skip-blocks? (walk-unit walk) construct)
                    (meet walk nil (cons state ends))
                    (meet walk construct ends)))))

(defun walk-loop (walk loop state)
  "The state after LOOP."
  (let* ((walker (walk-walker walk))
         (retested? (eq? (car loop) 'while))
         (before (if retested? state ((walker-step walker) loop state)))
         (entered ((walker-enter walker) loop before))
         (end (walk-scope walk loop (if retested? ((walker-step walker) loop entered) entered)))
         (after ((walker-leave walker) loop before end)))
    (meet-jumps walk `(exit ,(statement-id loop)) (if (fourth loop) after 'unreached))))
