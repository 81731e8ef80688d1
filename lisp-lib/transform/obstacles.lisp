;;; The conditions that the loop transformations have in common.

(defun roomy-integer? (unit expression)
  "Whether EXPRESSION is an integer of a kind in which new bounds can be worked out."
  (member (expression-type unit expression) (list +default-integer+ +wide-integer+)))

(defanalysis control-obstacle (unit loop)
  "Why the DO statement of LOOP cannot be rewritten, or nil."
  (let ((refusal (lambda (message) (refuse unit loop 'loop-control message :variable (loop-index loop)))))
    (cond ((header-obstacle unit loop))
          ((not (every (partial roomy-integer? unit) (cons (loop-variable loop) (loop-control loop))))
           (refusal "the index and bounds are not all integers of 32 or 64 bits"))
          ((calls-procedure? (loop-control loop)) (refusal "the bounds call a procedure"))
          ((live-index? unit loop) (refusal (format "~a is needed after its loop" (display-name (loop-index loop)))))
          (else nil))))

(defun kind-obstacle (unit loops)
  "A refusal unless the indices of LOOPS are of one kind, so that one can be computed from the others."
  (and (rest (unique (map (lambda (loop) (symbol-type unit (loop-index loop))) loops)))
       (refuse unit (first loops) 'loop-control "the indices are of different kinds")))

(defun remark-obstacle (unit loop)
  "Why a directive or an assertion keeps the nest LOOP as it is, or nil."
  (cond ((or (any directive? (remarks-above unit loop))
             (and (governed? unit loop) (not (any (partial loop-directive unit) (statement-ancestors unit loop))))
             (any collapses? (filter-map (partial loop-directive unit) (take (statement-ancestors unit loop) 1))))
         (refuse unit loop 'directive "the loop has a directive"))
        ((and (unit-ref unit :per-thread) (any (partial has-work-areas? unit) (all-statements (list loop))))
         (refuse unit loop 'directive "the loop relies on THREADPRIVATE"))
        ((when-let (remark (find remark? (statements-inside loop)))
           (refuse unit remark 'directive "the nest holds a directive or a !$telaio comment")))
        ((when-let (assertion (find (lambda (assertion)
                                      (member (third assertion) '(serial independent private reduction)))
                                    (assertions-in-force unit loop)))
           (refuse unit assertion 'assertion "this assertion speaks of the loops as they are written")))
        (else nil)))

(defun hidden-intrinsic-obstacle (unit loop)
  "A refusal if new bounds could not call the intrinsics that they need, or nil."
  (when-let (name (find (complement (partial intrinsic-available? unit)) '(min max mod)))
    (refuse unit loop 'intrinsic (format "new bounds need the intrinsic ~a, which a name of this unit hides" name))))

(defanalysis rewriting-obstacle (unit loop)
  "Why LOOP cannot be written anew, whatever its jumps; or nil."
  (or (rewording-obstacle unit loop) (absent-bounds-obstacle unit loop)))

(defanalysis rewording-obstacle (unit loop)
  "As `rewriting-obstacle`, if the bounds of the loops in LOOP stay where they are."
  (cond ((not (do-loop? loop)) (refuse unit loop 'loop-control "it is not a counted DO loop"))
        (else (or (flow-obstacle unit) (text-obstacle unit loop) (remark-obstacle unit loop)
                  (hidden-intrinsic-obstacle unit loop) (control-obstacle unit loop)
                  (floating-point-obstacle unit loop) (association-obstacle unit loop)
                  (hidden-index-obstacle unit loop) (blanket-save-obstacle unit loop)))))

(defun hidden-index-obstacle (unit loop)
  "A refusal if a constructor in LOOP hides a name of its DO statements, which a rewrite may put there; or nil."
  (and (contains-node? '(implied-do) loop)
       (when-let (name (first (intersection (map display-name (constructor-indices unit loop))
                                            (map display-name (append-map header-names (nest-loops loop))))))
         (and (not (only-constant-constructors? unit loop))
              (refuse unit loop 'scope (format "an array constructor has its own ~a" name) :variable name)))))

(defun only-constant-constructors? (unit loop)
  "Whether the implied DOs in LOOP name no variable but their own indices."
  (let ((own (constructor-indices unit loop)))
    (not (any (partial find-variable unit) (difference (mentioned-names (collect-nodes '(implied-do) loop)) own)))))

(defun blanket-save-obstacle (unit loop)
  "A refusal if a SAVE with no list would make new variables static, though threads may each be running LOOP; or nil."
  (and (not (eq? (unit-kind unit) 'program))
       (not (variable-has? (find-variable unit (loop-index loop)) 'saved))
       (not (variable-has? (find-variable unit (loop-index loop)) 'new))
       (saves-everything? unit)
       (refuse unit loop 'statement "a SAVE with no list would apply to the variables that a rewrite adds")))

(defun association-obstacle (unit loop)
  "A refusal for a construct in LOOP that gives a name to a selector, which a rewritten copy would not share."
  (when-let (construct (and (scoping-constructs unit)
                            (find (lambda (inner) (statement-is? inner 'associate 'select-type 'select-rank))
                                  (statements-inside loop))))
    (refuse unit construct 'statement "a construct that gives a name to a selector is not rewritten")))

(defun absent-bounds-obstacle (unit loop)
  "A refusal if the bounds of a loop in LOOP ask about an array that may not be there before LOOP, or nil. That
was seen to before a nest was isolated."
  (and (not (unit-nest unit)) (absence-obstacle unit loop (map loop-control (nest-loops loop)))))

(defanalysis shape-obstacle (unit loop)
  "Why the iterations of LOOP cannot be regrouped, even in their own order; or nil."
  (or (rewriting-obstacle unit loop) (jump-obstacle unit loop)))

(defanalysis nest-obstacle (unit loop)
  "Why the statements of the nest LOOP cannot be reordered, whatever they read and write; or nil."
  (or (shape-obstacle unit loop)
      (order-obstacle unit loop)
      (when-let (`(,statement ,variable) (find (lambda (`(,_ ,variable)) (not (variable-has? variable 'new)))
                                               (reshapings-within unit loop)))
        (refuse unit statement 'allocation (format "this may allocate ~a again" (variable-label variable))
                :variable variable))
      (any (partial control-obstacle unit) (rest (nest-loops loop)))))

(defun step-obstacle (unit loop steps)
  "A refusal unless the step of LOOP is one of STEPS."
  (and (not (member (literal-step loop) steps))
       (refuse unit loop 'loop-control (format "its step is not ~a" (join steps " or ")))))

(defun safe-step? (unit loop inner)
  "Whether the step of INNER, which LOOP leaves alone, is not zero as LOOP starts. It may be if INNER is not reached."
  (or (literal-step inner)
      (proves? unit loop `(/= ,(loop-step inner) 0))
      (every (lambda (around) (and (literal-step around) (proves? unit around (runs-condition around))))
             (without inner (loops-within unit loop inner)))))

(defun count-obstacle (unit loop count least)
  "A refusal unless COUNT is an integer from LEAST to 65535."
  (and (not (and (integer? count) (<= least count 65535)))
       (refuse unit loop 'argument (format "~a is not an integer from ~a to 65535" count least))))

(defun temporary-of? (unit loop variable)
  "Whether VARIABLE carries no value into an iteration of LOOP, or out of one."
  (and (not (used-aliases unit loop variable))
       (not (copy-obstacle unit loop variable))
       (or (variable-has? variable 'new) (not (member (variable-name variable) (reshaped-names-within unit loop))))
       (null? (exposed-reads unit loop variable))
       (not (needed-after? unit loop variable))))

(defun scalar-reduction? (unit loop variable)
  "Whether LOOP only accumulates into the scalar VARIABLE, and may do so in any order."
  (and (plain-scalar? variable)
       (when-let (sharing (sound-sharing unit loop variable)) (sharing-operator sharing))))

(defun temporaries-within (unit nest inner)
  "The names of the variables of NEST that leave the iterations of its loop INNER free to move:
its reductions, and the temporaries of INNER that the rest of NEST does not use."
  (map variable-name
       (filter (lambda (variable)
                 (or (scalar-reduction? unit nest variable)
                     (and (= (length (variable-uses unit inner variable)) (length (variable-uses unit nest variable)))
                          (temporary-of? unit inner variable))))
               (written-variables unit nest))))
