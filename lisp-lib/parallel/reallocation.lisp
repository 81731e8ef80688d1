;;; A private copy of an allocatable has its own allocation status and bounds. Where an assignment in the loop may
;;; change them, they must pass neither from one iteration to the next nor out of the loop.

(defun reallocation-obstacle (unit loop variable)
  "Why VARIABLE, if LOOP may allocate it again, cannot be private there; or nil."
  (when-let (`(,statement ,_) (find (lambda (`(,_ ,reshaped)) (eq? (variable-name reshaped) (variable-name variable)))
                                    (and (deferred-shape? variable) (not (variable-has? variable 'new))
                                         (reshapings-within unit loop))))
    (let ((refusal (lambda (other when)
                     (refuse unit statement 'allocation
                             (format "this may allocate ~a again, and line ~a may use its bounds ~a"
                                     (variable-label variable) (statement-line unit other) when)
                             :variable variable :other other))))
      (cond ((when-let (user (inherited-shape-use unit loop variable)) (refusal user "in a later iteration")))
            ((when-let (user (later-shape-use unit loop variable)) (refusal user "after the loop")))
            ((not (keeps-unit-lower-bounds? unit variable)) (refusal statement "in a later iteration"))
            (else nil)))))

(defun depends-on-shape? (unit statement variable)
  "Whether STATEMENT itself may use the allocation status or the bounds that VARIABLE had before it."
  (or (uses-shape? unit statement 'read variable)
      (set-member? (may-read unit statement) (variable-name variable))
      (and (set-member? (may-write unit statement) (variable-name variable))
           (not (sets-shape? unit statement variable)))))

(defun sets-shape? (unit statement variable)
  "Whether STATEMENT is an assignment that gives VARIABLE the shape of its value."
  (match statement
    (`(assign ,_ (var ,(? (partial eq? (variable-name variable)))) ,value)
     (and (not (conditional-statement? unit statement))
          (or (null? (variable-shape variable)) (expression-extents unit value))))
    (_ nil)))

(defun first-shape-use (unit start stop variable)
  "A statement that the flow graph's node START leads to, without passing STOP, and that uses a shape which VARIABLE
had at START; `exit` if the unit can end with that shape; else nil."
  (let ((seen (make-table)))
    (let next ((pending (list start)))
      (match pending
        (nil nil)
        (`(,node . ,more) :when (or (table-has? seen node) (equal? node stop) (eq? node 'stop)) (next more))
        (`(exit . ,more) (if (set-member? (visible-after-return unit) (variable-name variable)) 'exit (next more)))
        (`(,node . ,more)
         (table-set! seen node t)
         (let ((statement (node-statement unit node)))
           (cond ((and statement (depends-on-shape? unit statement variable)) statement)
                 ((and statement (sets-shape? unit statement variable)) (next more))
                 (else (next (append (successors (flow-graph unit) node) more))))))))))

(defun inherited-shape-use (unit loop variable)
  "A statement of LOOP that may use a shape which VARIABLE had before the iteration, or nil."
  (match (first-shape-use unit (body-entry-node loop) `(next ,(statement-id loop)) variable)
    (nil (and (uses-shape? unit loop 'read variable) loop))
    ('exit loop)
    (user user)))

(defun later-shape-use (unit loop variable)
  "A statement that may use the shape which LOOP leaves VARIABLE with; LOOP itself if a caller may; else nil."
  (match (first-shape-use unit (loop-exit-node unit loop) nil variable)
    ('exit loop)
    (user user)))

(defun keeps-unit-lower-bounds? (unit variable)
  "Whether the lower bounds of VARIABLE are always 1. An assignment of the same shape keeps the old ones."
  (or (null? (variable-shape variable))
      (and (not (outlives-call? unit variable))
           (every (lambda (statement) (or (not (uses-shape? unit statement 'write variable))
                                          (gives-unit-lower-bounds? unit statement)))
                  (running-statements (unit-body unit))))))

(defun gives-unit-lower-bounds? (unit statement)
  "Whether all that STATEMENT allocates has lower bounds of 1."
  (match statement
    (`(allocation ,_ deallocate . ,_) t)
    (`(allocation ,_ allocate ,_ . ,objects)
     (every (match-lambda (`(element ,_ . ,bounds) (every (lambda (bound) (not (matches? bound `(range . ,_)))) bounds))
                          (_ nil))
            objects))
    (`(assign ,_ (var ,_) ,(or `(var ,name) `(component ,_ ,name)))
     (every (lambda (`(bounds ,lower ,_)) (eq? lower 1)) (symbol-ref (find-symbol unit name) :shape)))
    (`(assign ,_ (var ,_) ,value) (not (contains-node? '(function bound-function defined-operation) value)))
    (_ nil)))
