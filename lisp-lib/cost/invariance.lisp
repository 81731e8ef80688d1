;;; How much of a loop's arithmetic changes with its index. A compiler takes the rest out of the loop, even
;;; from a function that it has inlined, so the loop along which least changes makes the best innermost one.

(defun arithmetic-along (unit inner vector)
  "The operations in an iteration of the innermost loop INNER that remain when VECTOR runs within it."
  (if (inlined-arithmetic? unit (loop-body inner))
      (let ((carried (set-intersection (first (scalar-exposure unit inner)) (written-names unit vector))))
        (max 1 (varying-cost unit (loop-body inner)
                             (cons (loop-index vector)
                                   (difference (set->list carried) (map loop-index (nest-loops vector)))))))
      (arithmetic-cost unit inner)))

(defun inlined-arithmetic? (unit body)
  "Whether BODY is only assignments and IFs, with elementary functions or with calls that a compiler can inline."
  (let ((calls (collect-nodes '(function) body)))
    (and (or calls (any (lambda (node) (>= (operation-cost node) +elementary-function-cost+))
                        (collect-nodes '(intrinsic) body)))
         (every (lambda (statement) (statement-is? statement 'assign 'if)) (all-statements body))
         (every (partial inlinable-function? unit) (map second calls)))))

(defun varying-cost (unit body varying)
  "The operations of the statements BODY that depend on one of the names VARYING."
  (match body
    (nil 0)
    (`((assign ,_ ,target ,value) . ,later)
     (+ (varying-operations unit varying value)
        (varying-cost unit later (if (or (intersection varying (mentioned-names value)) (draws? unit value))
                                     (cons (designator-name target) varying)
                                     varying))))
    (`((if ,_ ,_ ,test ,then ,otherwise) . ,later)
     :when (not (contains-node? '(do while) (list then otherwise)))
     (+ (varying-operations unit varying test)
        (varying-cost unit (append then otherwise later)
                      (append (and (intersection varying (mentioned-names test))
                                   (map (compose designator-name third)
                                        (collect-nodes '(assign) (list then otherwise))))
                              varying))))
    (`(,other . ,later)
     (+ (usual-work (remove rest (statement-work unit other)))
        (varying-cost unit later (append (mentioned-names other) varying))))))

(defun draws? (unit expression)
  "Whether EXPRESSION calls a function that changes something, as a generator of random numbers does."
  (and (calls-procedure? expression)
       (let ((effects (collect-effects (lambda () (note-read! unit expression)))))
         (or (effects-hazards effects) (any write-reference? (effects-references effects))))))

(defun varying-operations (unit varying expression)
  "The operations of EXPRESSION that depend on one of the names VARYING."
  (let ((within (lambda (operands) (sum (map (partial varying-operations unit varying) operands)))))
    (match expression
      (`(function . ,call) :when (draws? unit expression) (max 1 (usual-work (call-work unit call))))
      (_ :when (not (or (draws? unit expression) (intersection varying (mentioned-names expression)))) 0)
      ((? designator?) 0)
      (`(paren ,inner) (within (list inner)))
      (`(function ,name . ,arguments) (+ (within arguments) (varying-call-cost unit varying name arguments)))
      (`(,_ . ,operands) (+ (operation-cost expression) (within operands))))))

(defun varying-call-cost (unit varying name arguments)
  "The operations in the function NAME that depend on those of its ARGUMENTS that mention a name in VARYING."
  (match (procedure-definitions unit name)
    (`(,index . ,_)
     :when (not (getf (outline-of (unit-program unit) index) :recursive))
     (let ((callee (without-callers (program-unit (unit-program unit) index))))
       (apart-from-caches
        (varying-cost callee (unit-body callee)
                      (filter-map (lambda (`(,dummy ,actual))
                                    (and (intersection varying (mentioned-names actual)) dummy))
                                  (bind-arguments (unit-ref callee :dummies) arguments))))))
    (_ 1)))
