;;; What, apart from dependences, keeps statements in their order.

(defanalysis flow-obstacle (unit)
  "Why nothing can be proved about UNIT's loops, or nil."
  (cond ((unit-has? unit 'truncated-lines)
         (make-refusal :kind 'opaque :line (unit-ref unit :line) :message "a line has code past the last column"
                       :hint "if the compiler reads longer lines, give --line-length"))
        ((unit-has? unit 'opaque-declarations)
         (make-refusal :kind 'opaque :line (unit-ref unit :line)
                       :message "a declaration was not understood, so any variables may share storage"))
        ((unmodelled-feature unit)
         (make-refusal :kind 'opaque :line (unit-ref unit :line)
                       :message (format "what ~a means is not known" (unmodelled-feature unit))))
        ((finalization-obstacle unit))
        ((jump-into-loop unit)
         (refuse unit (jump-into-loop unit) 'jump "this statement jumps into a loop from outside it"
                 :hint "give each loop its own last statement, and jump only within it"))
        (else (when-let (construct (find (partial partly-conditional? unit) (unit-statements unit)))
                (refuse unit construct 'preprocessor
                        "this construct is behind !$ and holds statements that are not")))))

(defanalysis unmodelled-feature (unit)
  "An attribute of UNIT, or a class, storage or type of one of its symbols, that the `+model+` lacks; or nil."
  :scope statement
  (let ((unlisted (lambda (family kind) (and kind (not (table-has? (table-ref +treatments+ family) kind)) kind))))
    (or (any (partial unlisted :unit-attributes) (unit-ref unit :attributes))
        (any (lambda (entry)
               (let ((type (symbol-ref entry :type)))
                 (or (unlisted :classes (symbol-ref entry :class))
                     (unlisted :storages (car (symbol-ref entry :storage)))
                     (unlisted :types (type-class type)) (any (partial unlisted :traits) (cddr type)))))
             (active-symbols unit)))))

(defun partly-conditional? (unit statement)
  "Whether STATEMENT is behind !$ and holds a statement that is not."
  (and (statement-blocks statement)
       (conditional-statement? unit statement)
       (not (every (partial conditional-statement? unit) (remove remark? (statements-inside statement))))))

(defanalysis jump-into-block (unit)
  "A statement of UNIT that jumps into a block from outside it, or nil."
  (any (lambda (`(,from ,to))
         (when-let (construct (first (statement-ancestors unit to)))
           (let ((body (find (lambda (body) (member to body)) (statement-blocks construct))))
             (and (not (any (partial same-statement? from) (all-statements body))) from))))
       (label-jumps unit)))

(defun hazard-refusal (unit statement hazard)
  "The HAZARD of STATEMENT as a refusal."
  (let ((path (hazard-call-path hazard)))
    (refuse unit statement (hazard-kind hazard)
            (if path (format "in ~a, ~a" (last path) (hazard-message hazard)) (hazard-message hazard))
            :variable (hazard-variable hazard) :call-path path :hint (hazard-hint hazard))))

(defun statement-hazards (unit statement)
  "The hazards of STATEMENT itself."
  (effects-hazards (statement-effects unit statement)))

(defun keeps-order? (hazard)
  "Whether HAZARD keeps a loop off threads. The run-time libraries can format strings on several at once."
  (not (eq? (hazard-kind hazard) 'internal-write)))

(defanalysis hazard-within (unit statement)
  "A refusal for the first hazard of STATEMENT or of a statement within it, or nil."
  :scope statement
  (if-let (hazard (first (statement-hazards unit statement)))
      (hazard-refusal unit statement hazard)
      (and (not (statement-is? statement 'where 'forall))
           (any (partial hazard-within unit) (flatten-once (statement-blocks statement))))))

(defun exit-obstacle (unit loop)
  "A refusal for a statement that may leave LOOP early, or nil."
  (when-let (jump (early-exit unit loop))
    (exit-refusal unit loop jump)))

(defun exit-refusal (unit loop jump)
  "The refusal for the statement JUMP, which may leave LOOP early."
  (refuse unit jump 'exit "this statement can leave the loop before its last iteration" :other loop))

(defun order-obstacle (unit loop)
  "Why the iterations of LOOP must run in order whatever they read and write, or nil.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(order-obstacle unit (find-loop unit 'i)) => nil"
  (or (flow-obstacle unit) (exit-obstacle unit loop) (hazard-within unit loop)))

(defun jump-obstacle (unit loop)
  "A refusal for a jump within LOOP, or nil."
  (when-let (jump (find (lambda (statement) (or (statement-is? statement 'label) (jump-targets unit statement)))
                        (statements-inside loop)))
    (refuse unit jump 'jump "the nest holds a jump")))
