;;; A sum or an extreme over the members that each time step needs. It gets a variable of its own, a tally, which a
;;; batch of steps then keeps for each of them.

(defun summed-targets (unit statement variable)
  "The few different places at which the loop STATEMENT only accumulates into VARIABLE, or nil."
  (let* ((name (variable-name variable))
         (targets (if (variable-shape variable) (elements-of name statement) `((var ,name)))))
    (and (do-loop? statement) (reduction-operator unit statement variable) (only-plain-uses? unit statement variable)
         (not (regrouping-obstacle unit statement variable)) (not (used-aliases unit statement variable))
         (not (calls-procedure? targets)) (invariant-in? unit statement (map cddr targets))
         (not (mentions? targets (loop-index statement)))
         (or (null? (rest targets))
             (let ((places (map (partial constant-subscripts unit) targets)))
               (and (every identity places) (equal? places (unique places)))))
         targets)))

(defun constant-start (unit loop statement target)
  "The assignment of a constant that is the last to use the scalar TARGET before STATEMENT of LOOP, or nil."
  (let ((earlier (reverse (take-while (complement (partial same-statement? statement)) (loop-body loop)))))
    (match (find (lambda (other) (member (second target) (map reference-name (statement-uses unit other)))) earlier)
      ((and start `(assign ,_ ,(? (partial equal? target)) ,value))
       (and (matches? target `(var ,_)) (not (calls-procedure? value))
            (not (any (partial find-variable unit) (mentioned-names value))) start))
      (_ nil))))

(defun step-sums (unit loop members)
  "(STATEMENT TARGET START) for each sum or extreme over MEMBERS that the rest of the time LOOP uses, or that has a
place for each step. START is its `constant-start`, which all but a sum need."
  (let* ((traffic (step-traffic unit loop))
         (others (append-map second (remove (compose (partial holds-members? members) first) traffic))))
    (append-map (lambda (`(,statement ,_ ,written))
                  (append-map (lambda (variable)
                                (filter-map (lambda (target)
                                              (let ((start (constant-start unit loop statement target)))
                                                (and (or start (eq? (reduction-operator unit statement variable) '+))
                                                     (list statement target start))))
                                            (and (or (member variable others) (variable-shape variable))
                                                 (summed-targets unit statement variable))))
                              (and (holds-members? members statement) written)))
                traffic)))

(defun as-tally! (name start)
  "NAME, the variable that has just been declared, marked as a tally that begins at START."
  (add-symbol! (append (pop! *new-symbols*) (list :tally start)))
  name)

(defun tallied-statements (unit statement sums)
  "STATEMENT with new scalars for the `step-sums` SUMS, between those that start them and that hand them over. If
nothing was added to it, a target need not exist, or may be a constant."
  (let ((tallies (map (lambda (`(,_ ,target ,start))
                        `(var ,(as-tally! (declare-variable! unit (str (display-name (second target)) "_tally")
                                                             :like (second target))
                                          (if start (fourth start) 0))))
                      sums)))
    `(,@(map (lambda (tally `(,_ ,_ ,start)) (new-assignment tally (if start (fourth start) 0))) tallies sums)
      ,(substitute (zip (map second sums) tallies) statement)
      ,@(map (lambda (tally `(,_ ,target ,start))
               (let ((update (new-assignment target (if start tally `(+ ,target ,tally))))
                     (variable (find-variable unit (second target))))
                 (if (or start (and (null? (cddr target)) (always-readable? variable)
                                    (definable? unit statement variable)))
                     update
                     (new-if `(/= ,tally 0) (list update)))))
             tallies sums))))

(defreordering tally-sums (unit loop members)
  "Give each of the `step-sums` of the time LOOP a scalar that starts afresh for its loop over MEMBERS."
  :obstacle (lambda (unit loop members)
              (or (shape-obstacle unit loop)
                  (and (null? (step-sums unit loop members)) (refuse unit loop 'shape "it has no sum for each step"))))
  :rewrite (lambda (unit loop members)
             (let ((sums (step-sums unit loop members)))
               (replace-statements (append (map (lambda (`(,statement . ,own))
                                                  (list statement (tallied-statements unit statement own)))
                                                (group-by first sums))
                                           (map (lambda (start) (list start nil)) (filter-map third sums)))
                                   (list loop)))))

(defun tally-start (unit variable)
  "The constant that VARIABLE begins at, if it is a tally; else nil."
  (symbol-ref (find-symbol unit (variable-name variable)) :tally))

(defun tally-elements (unit loop)
  "(ELEMENT OPERATOR START) for the tallies of a batch that LOOP accumulates into, and may begin again at START."
  (filter-map (lambda (element)
                (when-let* ((variable (find-variable unit (second element)))
                            (start (tally-start unit variable))
                            (operator (and (summed-targets unit loop variable)
                                           (reduction-operator unit loop variable))))
                  (case operator
                    ((+) (list element operator 0))
                    ((and or) (list element operator start))
                    ((max min) (and (intrinsic-available? unit operator) (list element operator start)))
                    (else nil))))
              (unique (collect-nodes '(element) (loop-body loop)))))

(defreordering tally-in-scalars (unit loop)
  "Have LOOP accumulate its `tally-elements` in scalars."
  :obstacle (lambda (unit loop)
              (cond ((null? (tally-elements unit loop)) (refuse unit loop 'shape "it keeps no tally"))
                    (else (innermost-obstacle unit loop))))
  :rewrite (lambda (unit loop)
             (let* ((tallies (tally-elements unit loop)) (scalars (scalars-for unit (map first tallies) "_part")))
               `(,@(map (lambda (`(,_ ,_ ,start) `(,_ ,scalar)) (new-assignment scalar start)) tallies scalars)
                 ,(substitute scalars loop)
                 ,@(map (lambda (`(,element ,operator ,_) `(,_ ,scalar))
                          (new-assignment element (if (member operator '(max min))
                                                      `(intrinsic ,operator ,element ,scalar)
                                                      `(,operator ,element ,scalar))))
                        tallies scalars)))))
