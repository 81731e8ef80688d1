;;; Iterations that each repeat something until they are done, as in Newton's method for many points. A strip of them
;;; goes round together until the last is done, each under a flag of its own.

(defun leaves-plainly? (inner statement)
  "Whether STATEMENT is an EXIT from the loop INNER, which holds no other."
  (matches? statement `(exit ,_ ,(or 'nil (? (partial eq? (third inner)))))))

(defun flagged-body (inner going body again)
  "BODY of the loop INNER with the flag GOING cleared for an EXIT, and with the statements AGAIN wherever it ends
otherwise. An EXIT must end the only branch of an IF."
  (match body
    (nil again)
    (`((if ,id ,name ,test ,(? (lambda (then) (leaves-plainly? inner (last then))) then) nil) . ,later)
     (list (new-if test (append (butlast then) (list (new-assignment going 0)))
                   (flagged-body inner going later again))))
    (`(,statement . ,later) (cons statement (flagged-body inner going later again)))))

(defun repetition (loop)
  "The one loop within LOOP, if that is a statement of it and ends by a test."
  (match (filter any-loop? (statements-inside loop))
    (`(,inner) (and (member inner (loop-body loop))
                    (or (statement-is? inner 'while) (and (do-loop? inner) (contains-node? '(exit) inner)))
                    inner))
    (_ nil)))

(defun repetition-obstacle (unit loop)
  "Why the `repetition` of LOOP cannot be written as a DO WHILE over a flag, or nil."
  (let* ((inner (repetition loop)) (refusal (partial refuse unit (or inner loop) 'shape)))
    (cond ((not inner) (refusal "it does not hold one loop that ends by a test"))
          ((rewriting-obstacle unit loop))
          ((not (scalar-statements? unit (flagged-body inner '(var going) (last inner) nil)))
           (refusal "it has a jump other than a plain EXIT, or more than assignments and IFs"))
          ((calls-procedure? (statement-header inner)) (refusal "its test calls a procedure"))
          ((not (intrinsic-available? unit 'merge)) (refusal "a name of this unit hides the intrinsic merge"))
          ((do-loop? inner)
           (or (header-obstacle unit inner) (step-obstacle unit inner '(1))
               (and (rest (unique (map (partial expression-type unit)
                                       (list (loop-variable inner) (loop-first inner) (loop-last inner)))))
                    (refusal "its index and bounds are of different kinds"))))
          (else nil))))

(defun flagged-statements (unit inner)
  "The statements that do what the loop INNER does by a DO WHILE over a flag. An integer makes better
vector code than a logical."
  (let* ((going `(var ,(declare-variable! unit 'going :type +default-integer+)))
         (index (and (do-loop? inner) (loop-variable inner)))
         (test (if index `(<= ,index ,(loop-last inner)) (fourth inner)))
         (again (append (and index (list (new-assignment index `(+ ,index 1))))
                        (and test (list (new-assignment going `(intrinsic merge 1 0 ,test)))))))
    `(,@(and index (list (new-assignment index (loop-first inner))))
      ,(new-assignment going (if (and test (not (and index (proves? unit inner (runs-condition inner)))))
                                 `(intrinsic merge 1 0 ,test)
                                 1))
      ,(new-statement 'while nil `(/= ,going 0) (flagged-body inner going (last inner) again)))))

(defreordering flag-repetition (unit loop)
  "Write the `repetition` of LOOP as a DO WHILE over a flag."
  :obstacle repetition-obstacle
  :rewrite (lambda (unit loop)
             (replace-statements `((,(repetition loop) ,(flagged-statements unit (repetition loop)))) (list loop))))

(defun lockstep-pieces (loop)
  "(BEFORE ROUND AFTER): the statements of LOOP before and after its flagged repetition, and one round of that."
  (let* ((inner (repetition loop))
         (before (take-while (complement (partial same-statement? inner)) (loop-body loop))))
    (list before (list (new-if (fourth inner) (last inner))) (drop (loop-body loop) (1+ (length before))))))

(defun lockstep-temporaries (unit loop)
  "The temporaries of LOOP whose values pass from one of its `lockstep-pieces`, or one round, to another."
  (let ((pieces (lockstep-pieces loop)))
    (union (passing-temporaries unit loop pieces)
           (remove (lambda (variable)
                     (or (not (mentions? (second pieces) (variable-name variable)))
                         (and (plain-scalar? variable) (set-before-use? (variable-name variable) (second pieces)))))
                   (iteration-temporaries unit loop)))))

(defun lockstep-obstacle (unit loop)
  "Why the iterations of LOOP cannot go round together, or nil."
  (or (nest-obstacle unit loop)
      (match (repetition loop)
        (`(while ,_ ,_ (/= (var ,flag) 0) ,_) :when (symbol-has? (find-symbol unit flag) 'new) nil)
        (_ (refuse unit loop 'shape "it repeats no flagged loop")))
      (when-let (variable (find (complement (partial leaves-iterations-free? unit loop))
                                (variables-to-share unit loop)))
        (refuse unit loop 'dependence (format "~a passes between its iterations" (variable-label variable))
                :variable variable))
      (any (lambda (variable) (or (expansion-obstacle unit loop variable) (expansion-size-obstacle unit loop variable)))
           (lockstep-temporaries unit loop))))

(defun lockstep-statements (unit loop)
  "LOOP as one for what comes before its repetition, one for each round, and one for what comes after."
  (let* ((`(,before (,round) ,after) (fold (lambda (pieces variable) (expanded-body unit loop variable nil pieces))
                                           (lockstep-pieces loop) (lockstep-temporaries unit loop)))
         (busy `(var ,(declare-variable! unit 'still_going :type +default-integer+)))
         (tally (new-assignment busy `(+ ,busy ,(second (fourth round))))))
    `(,(loop-copy loop before)
      ,(new-assignment busy 1)
      ,(new-statement 'while nil `(> ,busy 0) (list (new-assignment busy 0) (loop-with loop :body (list round tally))))
      ,@(and after (list (loop-copy loop after))))))

(defreordering lockstep (unit loop)
  "Take the iterations of LOOP through the rounds of their flagged repetitions together."
  :obstacle lockstep-obstacle :rewrite lockstep-statements)
