;;; The steps of a time loop in batches. What the members need, such as the time and the forcing, is worked out early
;;; for a whole batch. What needs their sums, such as output, is done late. The members then have a time loop to
;;; themselves.

(define +largest-snapshot-bytes+ 1024 "A larger array is not kept for each step of a batch.")

(defun statement-uses (unit statement)
  "The references of STATEMENT and of those within it."
  (append-map (partial statement-references unit) (all-statements (list statement))))

(defanalysis step-traffic (unit loop)
  "(STATEMENT USED WRITTEN) for each statement of the time LOOP, with the variables through which it may meet others."
  (let* ((written (written-variables unit loop))
         (own? (lambda (statement variable)
                 (and (do-loop? statement) (set-member? (written-names unit statement) (variable-name variable))
                      (private-to? unit statement variable) (private-to? unit loop variable)))))
    (map (lambda (statement)
           (let* ((references (statement-uses unit statement))
                  (variables (lambda (references)
                               (let ((names (list->set (map reference-name references))))
                                 (filter (lambda (variable) (set-member? names (variable-name variable))) written))))
                  (used (remove (partial own? statement) (variables references))))
             (list statement used (intersection used (variables (filter write-reference? references))))))
         (loop-body loop))))

(defun step-stages (unit loop members)
  "`early`, `members` or `late` for each statement of the time LOOP. Those are early that the MEMBERS wait for."
  (let* ((traffic (step-traffic unit loop))
         (`(,own ,others) (partition (compose (partial holds-members? members) first) traffic))
         (early (let grow ((early nil))
                  (let* ((needed (append-map second (append own early)))
                         (more (filter (lambda (`(,_ ,_ ,written)) (intersection written needed)) others)))
                    (if (= (length more) (length early)) early (grow more))))))
    (map (lambda (entry) (cond ((member entry own) 'members) ((member entry early) 'early) (else 'late))) traffic)))

(defun can-snapshot? (unit statement variable)
  "Whether STATEMENT, which only reads VARIABLE, could read a part of an array in its place."
  (let ((name (variable-name variable)) (named (collect-nodes '(var element) statement)))
    (and (type-bytes (variable-type variable)) (not (deferred-shape? variable)) (< (variable-rank variable) 7)
         (<= (or (variable-bytes variable) +largest-expanded-bytes+) +largest-snapshot-bytes+)
         (not (intersection '(optional volatile in-namelist in-statement-function)
                            (variable-attributes (whole-variable variable))))
         (not (and (variable-whole variable) (or (part-holder unit name) (variable-shape variable))))
         (not (member (display-name name) (map display-name (constructor-indices unit statement))))
         (not (intersection +address-intrinsics+ (called-intrinsics statement)))
         (every (lambda (bounds) (and (integer? (second bounds)) (integer? (third bounds))
                                      (or (eq? (second bounds) 1) (not (member `(var ,name) named)))))
                (variable-shape variable))
         (every (lambda (reference)
                  (or (not (eq? (reference-name reference) name))
                      (and (not (reference-indirect reference)) (not (reference-origin reference))
                           (member (reference-designator reference) named)
                           (eq? (second (reference-designator reference)) name))))
                (statement-uses unit statement)))))

(defun crosses-stages? (unit entries variable)
  "Whether VARIABLE keeps apart no stages of the ENTRIES, each (STAGE STATEMENT USED WRITTEN), though several use it."
  (let ((users (filter (lambda (entry) (member variable (third entry))) entries)))
    (and (rest (unique (map first users)))
         (if (tally-start unit variable)
             (not (equal? (map first users) '(early members late)))
             (any (lambda (`(,stage ,statement ,_ ,written))
                    (and (not (eq? stage 'early))
                         (or (member variable written) (not (can-snapshot? unit statement variable)))))
                  users)))))

(defun stage-hazard (unit stage statement)
  "A refusal for a hazard of STATEMENT that its STAGE may not have. Random numbers are drawn early and files are used
late, so each keeps its order."
  (any (lambda (inner)
         (when-let (hazard (find (lambda (hazard)
                                   (not (case stage
                                          ((early) (draws-random-numbers? hazard))
                                          ((late) (member (hazard-kind hazard) '(io internal-write)))
                                          (else nil))))
                                 (statement-hazards unit inner)))
           (hazard-refusal unit inner hazard)))
       (and (hazard-within unit statement) (running-statements (list statement)))))

(defun batch-obstacle (unit loop members size)
  "Why the time LOOP cannot run in batches of SIZE steps, with a loop of their own for its MEMBERS; or nil."
  (or (strip-obstacle unit loop size)
      (and (not (safe-bounds? unit loop)) (refuse unit loop 'loop-control "its bounds cannot be evaluated again"))
      (and (reshapings-within unit loop) (refuse unit loop 'allocation "it may allocate an array again"))
      (let ((entries (map cons (step-stages unit loop members) (step-traffic unit loop))))
        (or (any (lambda (`(,stage ,statement . ,_)) (stage-hazard unit stage statement)) entries)
            (when-let (variable (find (lambda (variable)
                                        (or (used-aliases unit loop variable) (crosses-stages? unit entries variable)))
                                      (written-variables unit loop)))
              (refuse unit loop 'dependence
                      (format "~a ties the members to the rest of each step" (variable-label variable))
                      :variable variable))))))

(defun step-buffer! (unit loop place size variable)
  "(WHOLE RENAME) for a new array with a copy of VARIABLE for each of SIZE steps of LOOP: its part at PLACE, and the
function that puts a tree in terms of that."
  (let* ((name (variable-name variable))
         (ranges (declared-ranges variable))
         (buffer (declare-scratch! unit (str (first (split (str (variable-label variable)) "_tally")) "_by_"
                                             (display-name (loop-index loop)))
                                   name (append ranges `((1 ,size)))))
         (part (lambda (subscripts)
                 `(element ,buffer ,@(or subscripts (map (constantly '(range nil nil nil)) ranges)) ,place))))
    (when-let (start (tally-start unit variable)) (as-tally! buffer start))
    (list (part nil)
          (partial rewrite (match-lambda (`(,(or 'var 'element) ,(? (partial eq? name)) . ,subscripts)
                                          (part subscripts))
                                         (other other))))))

(defun same-in-each-step? (unit loop reader variable)
  "Whether READER finds in the scalar VARIABLE what one earlier statement gives it in every step of LOOP alike."
  (match (filter write-use? (variable-uses unit loop variable))
    (`((,(and setter `(assign ,_ (var ,_) ,value)) ,_))
     (and (member setter (take-while (complement (partial same-statement? reader)) (loop-body loop)))
          (not (calls-procedure? value)) (not (mentions? value (loop-index loop))) (invariant-in? unit loop value)))
    (_ nil)))

(defun staged-statements (unit loop members buffer!)
  "(STAGE STATEMENT) for the statements of the time LOOP, and for those that keep what is worked out early. BUFFER! is
`step-buffer!` for a variable."
  (let* ((entries (map cons (step-stages unit loop members) (step-traffic unit loop)))
         (early (append-map fourth (filter (lambda (entry) (eq? (first entry) 'early)) entries)))
         (buffers (make-table)))
    (append-map (lambda (`(,stage ,statement ,used ,written))
                  (let* ((kept (filter (lambda (variable)
                                         (or (tally-start unit variable)
                                             (and (not (eq? stage 'early)) (member variable early)
                                                  (not (same-in-each-step? unit loop statement variable)))))
                                       used))
                         (fresh (remove (partial table-has? buffers) kept)))
                    (dolist (variable (difference written kept)) (table-remove! buffers variable))
                    (dolist (variable fresh) (table-set! buffers variable (buffer! variable)))
                    `(,@(map (lambda (variable)
                               (list 'early (new-assignment (first (table-ref buffers variable))
                                                            `(var ,(variable-name variable)))))
                             (remove (partial tally-start unit) fresh))
                      (,stage ,(fold (lambda (statement variable) ((second (table-ref buffers variable)) statement))
                                     statement kept)))))
                entries)))

(defun batched-statements (unit loop members size)
  "A loop over batches of SIZE steps of LOOP, with a loop for each of its `step-stages`."
  (let* ((stem (display-name (loop-index loop)))
         (start `(var ,(declare-index! unit (str stem "_batch")
                                       (make-loop-role :kind 'batches :subject (loop-index loop)))))
         (end `(var ,(declare-variable! unit (str stem "_end"))))
         (staged (staged-statements unit loop members
                                    (partial step-buffer! unit loop (plus (minus (loop-variable loop) start) 1) size)))
         (last-step (minimum-of (plus start (1- size)) (tidy-bound (loop-last loop))))
         (steps (lambda (stage)
                  (when-let (body (filter-map (lambda (`(,own ,statement)) (and (eq? own stage) statement)) staged))
                    (let ((within (loop-with loop :from start :to end :body body)))
                      (list (if (eq? stage 'members) within (loop-copy within body))))))))
    (list (loop-with (loop-copy loop (cons (new-assignment end last-step) (append-map steps '(early members late))))
                     :index (second start) :step size))))

(defreordering batch-steps (unit loop members size)
  "Run the time LOOP in batches of SIZE steps, in which the loops over MEMBERS have a time loop to themselves."
  :obstacle batch-obstacle :rewrite batched-statements)

(defun within-batch? (unit loop)
  "Whether LOOP runs over the steps of one batch, of which there is at least one."
  (any (lambda (around)
         (when-let (role (role-of unit around))
           (and (eq? (loop-role-kind role) 'batches) (equal? (loop-first loop) (loop-variable around)))))
       (statement-ancestors unit loop)))
