;;; What a member works out in each step from data that no step changes, such as a coefficient of its material, is
;;; worked out once for a strip.

(define +least-steady-cost+ 4 "The operations that repay an array for their result.")
(define +largest-steady-part+ 100 "A scalar whose value would take more operations to spell is not followed.")

(defun steady-value? (unit loop around expression)
  "Whether EXPRESSION changes within the strip LOOP only with its index and with those of the loops AROUND."
  (and (not (calls-procedure? expression)) (not (contains-node? '(statement-function implied-do) expression))
       (invariant-in? unit loop (substitute (map (lambda (inner) (list (loop-variable inner) 1)) (cons loop around))
                                            expression))))

(defun spelled-cost (expression)
  "About how many simple operations EXPRESSION takes, without its subscripts."
  (sum (map (match-lambda
             (`(** ,_ ,(? integer?)) 1)
             ((or `(,(or '/ '**) . ,_) `(intrinsic ,(? (complement cheap-intrinsic?)) . ,_)) +least-steady-cost+)
             (_ 1))
            (collect-nodes '(+ - * / ** intrinsic)
                           (rewrite (match-lambda (`(element . ,_) 0) (other other)) expression)))))

(defun cheap-intrinsic? (name)
  "Whether the intrinsic NAME takes about one instruction."
  (member name '(abs dabs min max dmin1 dmax1 amin1 amax1 sign dsign real dble float int merge)))

(defun gathers? (expression)
  "Whether EXPRESSION reads an element by way of a table of indices."
  (contains-node? '(element) (map cddr (collect-nodes '(element) expression))))

(defparameter *held-elements* nil "Elements that are worth keeping for a strip as they are, since they jump along it.")

(defun steady-parts (unit loop around known statement)
  "(PART VALUE) for the largest parts of STATEMENT that are `steady-value?` and worth keeping for each member of LOOP.
KNOWN has (SCALAR VALUE) for the scalars that hold a steady value."
  (let ((worthy (filter-map (lambda (part)
                              (let ((value (substitute known part)))
                                (and (mentions? value (loop-index loop))
                                     (or (>= (spelled-cost value) +least-steady-cost+) (gathers? value)
                                         (member value *held-elements*))
                                     (floating-type? (expression-type unit part)) (nameable? unit statement part)
                                     (steady-value? unit loop around value) (list part value))))
                            (unique (statement-parts statement)))))
    (remove (lambda (`(,part ,_))
              (any (lambda (`(,other ,_)) (and (not (eq? other part)) (occurs? part other))) worthy))
            worthy)))

(defun known-after (unit loop around known statement)
  "KNOWN, as in `steady-parts`, once STATEMENT has run."
  (let ((kept (remove (lambda (`((var ,name) ,_)) (set-member? (written-names unit statement) name)) known)))
    (match statement
      (`(assign ,_ ,(and target `(var ,name)) ,written)
       (let ((value (substitute known written)))
         (if (and (equal? (expression-type unit target) (expression-type unit written)) (scalar-expression? unit target)
                  (floating-type? (symbol-type unit name)) (<= (spelled-cost value) +largest-steady-part+)
                  (or (mentions? value (loop-index loop)) (matches? value `(literal . ,_)))
                  (steady-value? unit loop around value))
             (cons (list target value) kept)
             kept)))
      (_ kept))))

(defun without-dead-scalars (unit loop body)
  "BODY, which is to be that of LOOP, without the assignments to its temporaries that nothing reads."
  (fold (lambda (later statement)
          (match statement
            (`(assign ,_ (var ,name) ,value)
             :when (let ((variable (find-variable unit name)))
                     (and (plain-scalar? variable) (not (calls-procedure? value)) (set-before-use? name later)
                          (only-plain-uses? unit loop variable) (temporary-of? unit loop variable)))
             later)
            (_ (cons statement later))))
        nil (reverse body)))

(defun steadied-loop (unit loop around inner keep)
  "The loop INNER of the strip LOOP, with what (KEEP STATEMENT AROUND VALUE) returns in place of each of its
`steady-parts`. AROUND has the loops from within the time loop down to INNER."
  (let* ((known nil)
         (body (map (lambda (statement)
                      (let* ((after (known-after unit loop around known statement))
                             (parts (and (not (assoc (third statement) after))
                                         (steady-parts unit loop around known statement))))
                        (set! known after)
                        (cond (parts (with-reads (partial substitute
                                                          (map (lambda (`(,part ,value))
                                                                 (list part (keep statement around value)))
                                                               parts))
                                                 statement))
                              ((plain-inner-loop? unit loop statement)
                               (steadied-loop unit loop (append around (list statement)) statement keep))
                              (else statement))))
                    (loop-body inner))))
    (loop-with inner :body (if (equal? body (loop-body inner)) body (without-dead-scalars unit inner body)))))

(defun plain-inner-loop? (unit loop statement)
  "Whether STATEMENT is a loop with the same plain range for each iteration of the strip LOOP."
  (and (do-loop? statement) (member (literal-step statement) '(1 -1)) (safe-bounds? unit statement)
       (invariant-in? unit loop (loop-control statement)) (not (mentions? (loop-control statement) (loop-index loop)))))

(defun steadied-body (unit loop keep)
  "The body of the strip LOOP with each loop in it a `steadied-loop`. KEEP also takes that loop first."
  (map (lambda (statement)
         (if (plain-inner-loop? unit loop statement)
             (steadied-loop unit loop nil statement (partial keep statement))
             statement))
       (loop-body loop)))

(defun steady-obstacle (unit loop)
  "Why the strip LOOP cannot work out the `steady-parts` of its loops beforehand, or nil."
  (or (holding-obstacle unit loop nil)
      (and *strict-fp* (refuse unit loop 'rounding "a compiler may fuse the operations of one statement"))
      (block search
        (steadied-body unit loop (lambda (_ _ _ _) (return-from search nil)))
        (refuse unit loop 'shape "it works out nothing that stays the same"))))

(defun steady-element! (unit loop statement around value)
  "An element of a new array that keeps VALUE, a part of STATEMENT, for a member of LOOP and the loops AROUND."
  (let ((`(,origin ,extent) (range-frame (loop-first loop) (loop-last loop)))
        (walked (filter (lambda (inner) (mentions? value (loop-index inner))) around)))
    `(element ,(declare-scratch! unit (part-stem statement "steady") (expression-type unit value)
                                 (cons (list 1 extent)
                                       (map (lambda (inner) (list (loop-low inner) (loop-high inner))) walked)))
              ,(plus (minus (loop-variable loop) origin) 1) ,@(map loop-variable walked))))

(defun steadied-statements (unit loop)
  "Loops that keep the `steady-parts` of the strip LOOP in new arrays, and LOOP reading those."
  (let* ((kept (make-table))
         (body (steadied-body unit loop
                              (lambda (time statement around value)
                                (table-ensure! kept (list time around value)
                                               (lambda () (steady-element! unit loop statement around value))))))
         (filling (lambda (`((,_ ,around ,value) ,element))
                    (wrapped-in (map (lambda (inner) (loop-copy inner nil)) around)
                                (list (new-assignment element (strip-parentheses value)))))))
    `(,@(append-map (lambda (`(,time . ,entries))
                      (where-running unit loop time (list (loop-copy loop (append-map filling entries)))))
                    (group-by (compose first first) (table->list kept)))
      ,(loop-with loop :body body))))

(defreordering keep-steady-parts (unit loop)
  "Work out once what the loops within the strip LOOP would work out again in each iteration."
  :obstacle steady-obstacle :rewrite steadied-statements)

(defun hold-elements (unit loop elements)
  "As `keep-steady-parts`, with ELEMENTS among those parts."
  (parameterize ((*held-elements* elements)) (keep-steady-parts unit loop)))

(defun forcing-parts (unit loop)
  "The largest costly parts of the statements of the LOOP over members that are the same for all, as cos(omega*t) is."
  (let ((shared (filter (lambda (part)
                          (and (contains-node? '(intrinsic) part) (>= (spelled-cost part) +least-steady-cost+)
                               (floating-type? (expression-type unit part)) (scalar-expression? unit part)
                               (any (partial find-variable unit) (mentioned-names part))
                               (steady-value? unit loop nil part) (not (mentions? part (loop-index loop)))))
                        (unique (append-map statement-parts
                                            (filter (lambda (statement) (statement-is? statement 'assign))
                                                    (loop-body loop)))))))
    (remove (lambda (part) (any (lambda (other) (and (not (eq? other part)) (occurs? part other))) shared)) shared)))

(defreordering name-forcing (unit loop)
  "Work out the `forcing-parts` of LOOP before it, where a batch of steps can do so once for all its strips."
  :obstacle (lambda (unit loop)
              (or (nest-obstacle unit loop)
                  (and (or *strict-fp* (not (literal-step loop)) (null? (forcing-parts unit loop)))
                       (refuse unit loop 'shape "its members share no costly term"))))
  :rewrite (lambda (unit loop)
             (let* ((names (map (lambda (part)
                                  `(,part (var ,(declare-variable! unit 'forcing :type (expression-type unit part)))))
                                (forcing-parts unit loop)))
                    (setters (map (lambda (`(,part ,name)) (new-assignment name (strip-parentheses part))) names)))
               `(,@(if (proves? unit loop (runs-condition loop)) setters (list (new-if (runs-condition loop) setters)))
                 ,(loop-with loop :body (substitute names (loop-body loop)))))))
