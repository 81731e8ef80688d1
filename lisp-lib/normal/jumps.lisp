;;; CYCLE and forward jumps as IF constructs.

(defun without-jumps (form)
  "FORM with IFs for its jumps, if none of those within it then remains."
  (let ((loop (normal-form-loop form)))
    (if (contains-node? '(cycle goto label continue exit) loop)
        (with-normal-loop form (lambda () (first (jumpless-body (normal-form-unit form) (list loop) null?))))
        form)))

(defun jumpless-body (unit body ends?)
  "BODY with IFs for its forward jumps, and for those of which ENDS? says that they go to its end; nil if a label or
a CYCLE would remain."
  (let ((simpler (without-dead-labels (structured-block unit body ends?))))
    (cond ((not (equal? simpler body)) (jumpless-body unit simpler ends?))
          ((contains-node? '(label cycle) body) nil)
          (else body))))

(defun without-dead-labels (body)
  "BODY without CONTINUE statements, and without the labels that it does not jump to."
  (let ((targets (append-map jump-labels (all-statements body))))
    (rewrite-statements (match-lambda (`(continue ,_) nil)
                                      (`(label ,_ ,label) :when (not (member label targets)) nil)
                                      (other (list other)))
                        body)))

(defun structured-block (unit body ends?)
  "BODY with fewer jumps. ENDS? tells those that go to its end."
  (let* ((before (take-while (lambda (statement) (not (statement-is? statement 'label))) body))
         (after (drop body (length before))))
    (match after
      (nil (structured-stretch unit before ends?))
      (`(,label . ,later)
       (append (structured-stretch unit before
                                   (lambda (jump)
                                     (or (matches? jump `(goto ,_ ,(? (partial eq? (third label)))))
                                         (and (every (lambda (next) (statement-is? next 'label)) later) (ends? jump)))))
               (cons label (structured-block unit later ends?)))))))

(defun structured-stretch (unit body ends?)
  "As `structured-block`, for a BODY that has no label of its own."
  (match body
    (nil nil)
    (`(,(? ends?) . ,later) :when (not (contains-node? '(label) later)) nil)
    (`((if ,id ,name ,test ,then ,otherwise) . ,later)
     (let* ((branch (lambda (statements) (structured-block unit statements ends?)))
            ;; An EXIT from the IF would pass over the later statements, once they are within it.
            (open? (not (and name (member name (map third (collect-nodes '(exit) (first body)))))))
            (leaves? (lambda (statements) (and open? statements (ends? (last statements))))))
       (cond ((or (null? later) (leaves? then))
              (plain-if unit id name test (branch then) (branch (append otherwise later))))
             ((leaves? otherwise) (plain-if unit id name test (branch (append then later)) (branch otherwise)))
             (else (cons (map-blocks (lambda (inner) (structured-block unit inner null?)) (first body))
                         (structured-stretch unit later ends?))))))
    (`(,(? do-loop? loop) . ,later)
     (cons (let ((bounded (with-bound-for-exit unit loop)))
             (loop-with bounded :body (structured-block unit (loop-body bounded) (partial cycles? loop))))
           (structured-stretch unit later ends?)))
    (`(,statement . ,later) (cons statement (structured-stretch unit later ends?)))))

(defun with-bound-for-exit (unit loop)
  "LOOP with a nearer end for an EXIT at its start, whose test would hold in all later iterations too."
  (or (when-let* ((`((if ,_ nil ,test ((exit ,_ nil)) nil) . ,later) (loop-body loop))
                  (written (and (member (car test) '(< <= > >=)) (find-statement unit (statement-id loop))))
                  (`(,lows ,highs) (and (not (control-obstacle unit written))
                                        (index-limits unit written loop (negated unit test)))))
        (and (null? (if (descending? loop) highs lows))
             (not (placement-obstacle unit written (list lows highs)))
             (loop-with (clipped-loop loop lows highs) :body later)))
      loop))

(defun cycles? (loop statement)
  "Whether STATEMENT, which no other loop within LOOP holds, is a CYCLE of LOOP."
  (matches? statement `(cycle ,_ ,(or 'nil (? (partial eq? (third loop)))))))

(defun plain-if (unit id name test then otherwise)
  "In a list, the IF of these parts, with TEST turned round if THEN is empty."
  (list (if (and otherwise (null? then))
            `(if ,id ,name ,(negated unit test) ,otherwise nil)
            `(if ,id ,name ,test ,then ,otherwise))))

(defun negated (unit condition)
  "The opposite of CONDITION. Reals may be unordered, so < is not turned into >= for them."
  (match condition
    (`(paren ,inner) (negated unit inner))
    (`(not ,inner) (strip-parentheses inner))
    (`(or ,a ,b) `(and ,(negated unit a) ,(negated unit b)))
    (`(,(and relation (or '== '/=)) . ,sides) (cons (if (eq? relation '==) '/= '==) sides))
    (`(,(and relation (or '< '<= '> '>=)) . ,sides) :when (every (partial scalar-integer? unit) sides)
     (cons (lookup relation '((< >=) (<= >) (> <=) (>= <))) sides))
    (_ `(not ,condition))))
