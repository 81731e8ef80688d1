;;; Output and STOP among the steps of an elimination. No access stands for them, so no meeting keeps them in order.

(defun check-obstacle (unit root)
  "A refusal unless all that keeps statements of ROOT in order is STOP and its messages."
  (any (lambda (statement)
         (and (statement-hazards unit statement)
              (not (and (matches? statement (or `(stop ,_ ,(or 'stop 'error-stop) . ,_)
                                                `(io ,_ ,(or 'print 'write) . ,_)))
                        (subset? (map hazard-kind (statement-hazards unit statement)) '(io stop))
                        (not (calls-procedure? statement))))
              (hazard-within unit statement)))
       (statements-inside root)))

(defun check? (unit placed)
  "Whether the leaf of PLACED holds output or a STOP."
  (any (partial hazard-within unit) (leaf-statements (placed-leaf placed))))

(defun early-leaves (unit root placed)
  "The leaves of those of PLACED that may now run before a check of ROOT which they followed."
  (and placed
       (let ((`(,this . ,later) placed) (number (compose leaf-number placed-leaf)))
         (append (and (or (not (eq? (placed-step this) root))
                          (any (lambda (other) (and (check? unit other) (< (number other) (number this)))) later))
                      (list (placed-leaf this)))
                 (early-leaves unit root later)))))

(define +added-check+ '(text "hoped") "The code of a STOP that the user's text lacks. It is never written out.")

(defun stops-in (body)
  "The STOP statements of BODY, at any depth, that may be there to protect something."
  (filter (lambda (statement) (and (statement-is? statement 'stop) (not (occurs? +added-check+ statement))))
          (all-statements body)))

(defun reached-by-reals? (unit root stop)
  "Whether ROOT reaches STOP by tests of reals alone. Any other may be all that ends its loops."
  (let ((other-than-real? (lambda (name)
                            (and (find-variable unit name) (not (floating-type? (symbol-type unit name)))))))
    (every (lambda (construct)
             (or (do-loop? construct)
                 (and (statement-is? construct 'if) (not (calls-procedure? (fourth construct)))
                      (not (asks-about-storage? (with-whole-arrays (fourth construct))))
                      (not (any other-than-real? (mentioned-names (with-whole-arrays (fourth construct))))))))
           (loops-within unit root stop))))

(defun asks-about-storage? (tree)
  "Whether TREE asks if a variable is there, or how large it is."
  (or (inquired-names tree)
      (intersection '(allocated associated present) (map second (collect-nodes '(intrinsic) tree)))))

(defun fails-on-reals? (unit root stop)
  "Whether STOP ends the run in failure, and is `reached-by-reals?` in ROOT."
  (and (not *strict-stop*) (ends-in-failure? unit stop (any-stop-fails? unit stop)) (reached-by-reals? unit root stop)))

(defun with-whole-arrays (expression)
  "EXPRESSION with the name of its array for each element."
  (rewrite (match-lambda (`(element ,name . ,_) `(var ,name)) (other other)) (list expression)))

(defun needs-no-check? (unit root leaf)
  "Whether LEAF of ROOT `cannot-trap?`."
  (cannot-trap? unit root (leaf-statements leaf)))

(defun cannot-trap? (unit root body)
  "Whether no value that ROOT computes can make its statements BODY trap or leave an array."
  (let ((indices (map (lambda (loop) (list (loop-variable loop) 1)) (nest-loops root)))
        (statements (all-statements body)))
    (and (every (lambda (statement) (statement-is? statement 'assign 'if 'do 'continue)) statements)
         (not (calls-procedure? statements)) (not (contains-node? '(statement-function substring component) statements))
         (not (any (partial may-be-absent? unit) (map second (collect-nodes '(var) (without-inquired statements)))))
         ;; Whether elements exist is asked apart.
         (subset? (absent-names unit root statements) (map second (collect-nodes '(element) statements)))
         (every (lambda (node)
                  (match node
                    (`(element ,_ . ,subscripts) (invariant-in? unit root (substitute indices subscripts)))
                    ((or `(/ ,_ ,divisor) `(intrinsic ,(or 'mod 'modulo) ,_ ,divisor))
                     (or (floating-type? (expression-type unit node)) (constant-value unit divisor)))
                    (`(** ,_ ,power) (or (floating-type? (expression-type unit node)) (constant-value unit power)))
                    (_ t)))
                (collect-nodes '(element / ** intrinsic) statements)))))

(defun within-bounds? (unit root statement `(element ,name . ,subscripts))
  "Whether the ranges of the loops of ROOT alone keep this element of STATEMENT within its array."
  (let ((context (statement-context unit statement))
        (variable (find-variable unit name))
        (known (append (append-map span-bounds (spans-below unit (1- (loop-depth unit root)) statement))
                       (context-facts (statement-context unit root)))))
    (and variable (not (variable-has? variable 'optional))
         (every (lambda (subscript `(,lower ,upper))
                  (when-let* ((value (and lower upper (integer-value unit context subscript)))
                              (inside (range-system value lower upper)))
                    (every (partial implies? (with-definitions known (append inside known))) inside)))
                subscripts (array-bounds unit context variable)))))

(defun stays-in-bounds? (unit root leaf)
  "Whether LEAF of ROOT names only elements that exist, even in the iterations that a STOP would have cut off."
  (every (lambda (statement)
           (every (partial within-bounds? unit root statement) (collect-nodes '(element) (statement-header statement))))
         (all-statements (leaf-statements leaf))))

(defun keeps-checks? (unit root direction placed)
  "Whether the steps PLACED of ROOT, which run in DIRECTION, keep its output in order, and run nothing ahead of a STOP
that may be there to protect it."
  (and (or (= direction (literal-step root)) (not (hazard-within unit root)))
       (can-run-ahead? unit root (early-leaves unit root placed))))

(defun can-run-ahead? (unit root leaves)
  "Whether LEAVES of ROOT can run before a STOP that would have cut them off."
  (let ((stops (stops-in (loop-body root))))
    (or (null? stops)
        (and (every (partial needs-no-check? unit root) leaves)
             (or (every (partial fails-on-reals? unit root) stops)
                 (every (partial stays-in-bounds? unit root) leaves))))))
