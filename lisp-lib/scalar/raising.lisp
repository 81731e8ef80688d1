;;; Raising counted DO WHILE loops, and loops made of GOTOs, to DO loops.

(defrecord cycle "A loop that is not a DO. It replaces the statements OLD, and runs BODY, whose last
statement steps the index, while TEST holds. If BOTTOM?, the first iteration is not tested. EXIT is a
label to go to afterwards, or nil."
  (old test body bottom? exit))

(defun only-jump? (unit label jump)
  "Whether JUMP is the one statement that jumps to the statement LABEL."
  (equal? (filter-map (lambda (`(,from ,to)) (and (same-statement? to label) (statement-id from))) (label-jumps unit))
          (list (statement-id jump))))

(defun cycle-at (unit statements)
  "The cycle with which the list STATEMENTS starts, or nil."
  (match statements
    (`((while ,_ ,_ ,(? pair? test) ,body) . ,_) (make-cycle :old (take statements 1) :test test :body body))
    (`(,(and label `(label ,_ ,target)) . ,later)
     (let* ((back? (lambda (statement) (and (matches? statement `(goto ,_ ,(? (partial eq? target)))) (only-jump? unit label statement))))
            (closes? (lambda (statement) (or (back? statement) (and (matches? statement `(if ,_ nil ,_ (,_ . ,_) nil)) (back? (last (nth 4 statement)))))))
            (between (take-while (complement closes?) later))
            (end (nth (length between) later))
            (cycle (partial make-cycle :old `(,label ,@between ,end))))
       (match (list between end)
         (`(nil (if ,_ ,_ ,test ,then ,_)) (cycle :test test :body (butlast then)))
         (`(,_ (if ,_ ,_ ,test (,_) ,_)) (cycle :test test :body between :bottom? t))
         (`(((if ,_ nil ,test ((goto ,_ ,exit)) nil) . ,body) (goto . ,_)) (cycle :test `(not ,test) :body body :exit exit))
         (_ nil))))
    (_ nil)))

(defun index-limit (test index step)
  "The last value of the variable INDEX that passes TEST, when it goes by STEP; or nil."
  (match (strip-parentheses test)
    (`(not ,inner) (match (strip-parentheses inner)
                     (`(,(and relation (or '< '<= '> '>=)) . ,sides)
                      (index-limit (cons (lookup relation '((< >=) (<= >) (> <=) (>= <))) sides) index step))
                     (_ nil)))
    (`(,(and relation (or '< '<= '> '>=)) ,left ,right)
     (cond ((mentions? right index)
            (and (not (mentions? left index)) (index-limit (list (lookup relation '((< >) (<= >=) (> <) (>= <=))) right left) index step)))
           ((not (and (equal? left `(var ,index)) (eq? (positive? step) (and (member relation '(< <=)) t)))) nil)
           ((member relation '(<= >=)) right)
           (else `(- ,right ,(sign step)))))
    (_ nil)))

(defun may-define? (unit index `(,name . ,arguments))
  "Whether this call passes INDEX to a procedure with an INTENT(OUT) or (INOUT) dummy, as no DO index may be."
  (and (member `(var ,index) (map argument-value arguments))
       (or (occurs? 'intent-out (find-symbol unit name)) (occurs? 'intent-inout (find-symbol unit name)))))

(defun cycle-control (unit cycle)
  "(INDEX LIMIT STEP) if CYCLE counts, else nil."
  (match (last (cycle-body cycle))
    ((and counting `(assign ,_ (var ,index) ,_))
     (when-let* ((step (and (equal? (symbol-type unit index) +default-integer+) (own-increment unit counting index)))
                 (limit (and (integer? step) (/= step 0) (index-limit (cycle-test cycle) index step))))
       (and (equal? (expression-type unit limit) +default-integer+) (not (calls-procedure? limit))
            (plain-operands? unit (list limit `(var ,index)))
            (invariant-in? unit counting limit)
            (not (any (partial may-define? unit index) (append-map calls-in (all-statements (cycle-body cycle)))))
            (every (lambda (statement) (invariant-in? unit statement (list limit `(var ,index)))) (butlast (cycle-body cycle)))
            (list index (tidy-bound limit) step))))
    (_ nil)))

(defun raisable? (unit cycle)
  "Whether the text and the jumps of CYCLE allow a DO loop in its place."
  (let* ((inside (all-statements (cycle-body cycle)))
         (within? (lambda (statement) (any (partial same-statement? statement) inside)))
         (own? (lambda (construct) (same-statement? construct (first (cycle-old cycle))))))
    (and (every (partial editable? unit) (cycle-old cycle))
         (not (any (partial text-obstacle unit) (cycle-old cycle)))
         (not (any remark? inside))
         (intrinsic-available? unit 'max) (intrinsic-available? unit 'min)
         (every (lambda (`(,from ,to)) (or (within? from) (not (within? to)))) (label-jumps unit))
         (every (match-lambda (`(cycle ,loop) (within? loop))
                              (`(exit ,construct) (or (within? construct) (own? construct)))
                              (_ t))
                (append-map (partial jump-targets unit) inside)))))

(defun raised-edits (unit cycle before after)
  "The edits that make CYCLE a DO loop. BEFORE and AFTER are the statements next to it."
  (let* ((`(,index ,limit ,step) (cycle-control unit cycle))
         (start (match before
                  (`(assign ,_ (var ,(? (partial eq? index))) ,value)
                   (and (editable? unit before) (equal? (expression-type unit value) +default-integer+) (testable-trips? unit value)
                        (not (mentions? value index)) (every (lambda (old) (invariant-in? unit old value)) (cycle-old cycle))
                        value))
                  (_ nil)))
         (from (or start `(var ,(declare-variable! unit (str (display-name index) "_first") :like index))))
         (old (first (cycle-old cycle)))
         (to (if (and (cycle-bottom? cycle) (not (and start (proves? unit before `(,(if (positive? step) '<= '>=) ,start ,limit)))))
                 ((if (positive? step) maximum-of minimum-of) from limit)
                 limit))
         (header (if (statement-is? old 'while) (take old 3) (list 'do (fresh-id) nil))))
    `((,old (,@(and (not start) (list (new-assignment from `(var ,index))))
             (do ,@(rest header) (var ,index) ,from ,to ,step ,(butlast (cycle-body cycle)))
             ,@(and (cycle-exit cycle) (not (matches? after `(label ,_ ,(? (partial eq? (cycle-exit cycle))))))
                    (list (new-statement 'goto (cycle-exit cycle))))))
      ,@(map (lambda (statement) (list statement nil)) (append (and start (list before)) (rest (cycle-old cycle)))))))

(defun find-cycle (unit body tried)
  "(CYCLE BEFORE AFTER) for the innermost cycle of BODY that can be raised and does not start at one of the ids TRIED."
  (or (any (lambda (inner) (find-cycle unit inner tried)) (append-map statement-blocks body))
      (let next ((statements body) (before nil))
        (when statements
          (or (next (rest statements) (first statements))
              (when-let (cycle (and (not (member (statement-id (first statements)) tried)) (cycle-at unit statements)))
                (and (cycle-control unit cycle) (raisable? unit cycle)
                     (list cycle before (nth (length (cycle-old cycle)) statements)))))))))

(defun without-idle-labels (unit)
  "UNIT without the label statements that nothing jumps to any more."
  (let ((used (list->set (map (compose statement-id second) (label-jumps unit)))))
    (edit-unit unit (lambda () (and (not (contains-node? '(assign-label) (unit-body unit)))
                                    (filter-map (lambda (label) (and (not (set-member? used (statement-id label))) (editable? unit label) (list label nil)))
                                                (table-values (label-table unit))))))))

(defun raised-unit (unit tried)
  "(UNIT RAISED) with every cycle raised but those at the ids TRIED. RAISED has (ID LOOP) for each: where it started, and what it became."
  (match (find-cycle unit (unit-body unit) tried)
    (nil (list unit nil))
    ((and found `(,cycle . ,_))
     (let* ((loop nil)
            (changed (edit-unit unit (lambda () (let ((edits (apply raised-edits unit found)))
                                                  (set! loop (find do-loop? (second (first edits))))
                                                  edits))))
            (`(,final ,raised) (raised-unit (without-idle-labels changed) tried)))
       (list final (cons (list (statement-id (first (cycle-old cycle))) loop) raised))))))

(defun gains-threads? (unit loop)
  "Whether LOOP, or a loop around it, can be threaded in UNIT."
  (any (lambda (around) (and (do-loop? around) (will-thread? unit around)))
       (cons (find-loop unit loop) (statement-ancestors unit loop))))

(defphase raise-loops (unit)
  "Turn counted DO WHILE and GOTO loops into DO loops, where that lets them be threaded."
  (if (and (or (contains-node? '(while) (unit-body unit)) (not (set-empty? (backward-labels unit))))
           (not (flow-obstacle unit)) (not (unit-has? unit 'varies-with-openmp)))
      (let* ((`(,all ,raised) (raised-unit unit nil))
             (idle (and (only-when-useful?) (remove (lambda (entry) (gains-threads? all (second entry))) raised)))
             (`(,final ,kept) (if idle (raised-unit unit (map first idle)) (list all raised))))
        (fold (lambda (unit `(,_ ,loop)) (record-action unit loop "raised to a DO loop")) final kept))
      unit))
