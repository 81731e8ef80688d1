;;; What a clause needs of the variable itself. A reduction or a last value is stored into it even when
;;; the serial loop would not have touched it, and it may be a constant, or not be allocated.

(defun copied-back? (sharing)
  "Whether SHARING stores into the original variable when the loop ends."
  (member (sharing-kind sharing) '(reduction lastprivate)))

(defun earlier-statements (unit statement)
  "The statements that come before STATEMENT in its block and in those around it."
  (append-map (lambda (inner) (take-while (complement (partial same-statement? inner)) (statement-block unit inner)))
              (cons statement (statement-ancestors unit statement))))

(defun definable? (unit loop variable)
  "Whether VARIABLE can certainly be stored into at LOOP: it is no dummy that a constant may be bound to."
  (or (not (intersection '(dummy hosted) (variable-attributes variable)))
      (intersection '(intent-out intent-inout value allocatable pointer saved) (variable-attributes variable))
      (member (variable-name variable) (unit-ref unit :definable))
      (stored-before? unit loop variable)
      (and (variable-has? variable 'dummy) (always-given-variable? unit variable))))

(defun stored-before? (unit loop variable)
  "Whether every path to LOOP has assigned to VARIABLE."
  (and (not (unit-has? unit 'has-entries))
       (any (lambda (statement)
              (and (matches? statement `(assign ,_ (,_ ,(? (partial eq? (variable-name variable))) . ,_) ,_))
                   (not (conditional-statement? unit statement))
                   (or (null? (label-jumps unit)) (dominates? (dominators unit) (statement-id statement) (statement-id loop)))))
            (earlier-statements unit loop))))

(defun always-given-variable? (unit dummy)
  "Whether all the callers of UNIT are in sight, and bind DUMMY to a variable of their own."
  (and (closed-program? (unit-program unit)) (not (getf (unit-outline unit) :escapes)) (not (unit-has? unit 'has-entries))
       (every (lambda (`(,names)) (member (variable-name dummy) names)) (caller-facts unit 'variable-arguments variable-arguments))))

(defun variable-arguments (unit)
  "(CALLEE NAMES) for each call in UNIT, with the names of the dummies that it binds to what can be stored into."
  (append-map (lambda (`(,name . ,arguments))
                (map (lambda (callee)
                       (list callee
                             (filter-map (lambda (`(,dummy ,actual))
                                           (when-let (variable (and (designator? actual) (not (string-contains? (str name) "%"))
                                                                    (find-variable unit (designator-name actual))))
                                             (and (or (not (intersection '(dummy hosted) (variable-attributes variable)))
                                                      (intersection '(intent-out intent-inout) (variable-attributes variable)))
                                                  dummy)))
                                         (bind-arguments (summary-dummies (procedure-summary (unit-program unit) callee)) arguments))))
                     (procedure-definitions unit name)))
              (append-map calls-in (unit-statements unit))))

(defun storing-conditions (unit loop variable)
  "(CONDITION...) in a list, under which the serial LOOP certainly stores into VARIABLE; nil if there are none."
  (let ((own (find (lambda (use) (and (write-use? use) (reference-sure (second use))
                                      (every (lambda (around) (and (do-loop? around) (literal-step around) (safe-bounds? unit around)
                                                                   (invariant-in? unit loop (loop-control around))))
                                             (loops-within unit loop (first use)))))
                   (variable-uses unit loop variable))))
    (cond ((contains-node? '(goto cycle exit computed-goto arithmetic-if) loop) nil)
          (own (list (map runs-condition (loops-within unit loop (first own)))))
          ((and (literal-step loop) (set-member? (second (scalar-exposure unit loop)) (variable-name variable))) `((,(runs-condition loop))))
          (else nil))))

(defun known-allocated? (unit loop variable)
  "Whether an ALLOCATE of the array VARIABLE has certainly been run before LOOP."
  (let ((key (bound-key variable 'lower 1)))
    (and (variable-shape variable) (integer? (current-value (statement-context unit loop) key)))))

(defun may-be-inverted? (unit loop variable)
  "Whether the user's allocatable array VARIABLE may have been given a negative extent before LOOP."
  (and (variable-has? variable 'allocatable) (not (variable-has? variable 'new))
       (not (member (variable-name variable) (reshaped-names-within unit loop)))
       (let ((context (statement-context unit loop)))
         (not (every (lambda (bounds) (when-let (extent (extent-value bounds)) (implies? (with-definitions (context-facts context) extent) `(>= ,extent))))
                     (array-bounds unit context variable))))))

(defun clause-conditions (unit loop sharing)
  "(CONDITION...) in a list, that the clause for SHARING needs at LOOP; nil if it cannot be made safe.
gfortran 12 copies an assumed-shape array wrongly when its stride is negative, and an allocatable one
when its extent is."
  (let* ((variable (sharing-variable sharing))
         (inquiry (lambda (name) (and (intrinsic-available? unit name) `(((intrinsic ,name (var ,(variable-name variable))))))))
         (parts (list (if (and (copied-back? sharing) (not (definable? unit loop variable))) (storing-conditions unit loop variable) '(nil))
                      (cond ((member (sharing-kind sharing) '(shared threadprivate)) '(nil))
                            ((and (assumed-shape? variable) (not (variable-has? variable 'contiguous))) (inquiry 'is_contiguous))
                            ((and (copied-back? sharing) (variable-has? variable 'allocatable) (not (known-allocated? unit loop variable)))
                             (inquiry 'allocated))
                            (else '(nil)))
                      (if (and (own-copy? sharing) (may-be-inverted? unit loop variable))
                          (when-let (`((,size)) (inquiry 'size)) `(((> ,size 0))))
                          '(nil)))))
    (and (every identity parts)
         (list (remove (partial proves? unit loop) (append-map first parts))))))

(defun safe-clause? (unit loop sharing)
  "Whether the clause for SHARING needs no condition at LOOP."
  (equal? (clause-conditions unit loop sharing) '(nil)))
