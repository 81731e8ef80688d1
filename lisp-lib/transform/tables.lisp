;;; The small tables of a callee, such as the points and weights of a quadrature. Where it is written out, a new
;;; constant gets their values, or a new variable those of a DATA statement.

(defhook initial-items (unit name)
  "The expressions that the declarations of UNIT give to all the elements of its variable NAME, in order; or nil.")

(define +largest-constant+ 600 "A constant array whose value has more parts is not copied to a caller.")

(defun constant-table (unit callee bindings name)
  "(constant TYPE SHAPE VALUE) in the names of UNIT, or (same NAME) for its own, if NAME is a constant array of CALLEE;
else nil. No subscript may become a constant by the BINDINGS of its dummies: a compiler refuses one out of
bounds, even where it is not reached."
  (let* ((entry (find-symbol callee name)) (shape (own-shape callee name)))
    (when-let* ((table? (and (eq? (symbol-ref entry :class) 'constant) (type-bytes (symbol-ref entry :type)) shape
                             (every integer? (append-map rest shape))
                             (not (any (lambda (`(,dummy ,actual))
                                         (and (not (any (partial find-variable unit) (mentioned-names actual)))
                                              (mentions? (elements-of name (unit-body callee)) dummy)))
                                       bindings))))
                (home (if (symbol-ref entry :value) callee (constant-home callee name)))
                (value (symbol-ref (find-symbol home name) :value))
                (plain? (and (not (contains-node? '(element component implied-do type-spec text function) value))
                             (not (any second (collect-nodes '(array) value))) (not (unknown-kinds? value))
                             (not (names-in-complex? value))
                             (<= (length (flatten-once (collect-nodes '(array) value))) +largest-constant+)
                             (every (lambda (called) (and (intrinsic-available? unit called)
                                                          (not (module-intrinsic? called))))
                                    (called-intrinsics value))))
                (`(,value) (in-callers-constants unit home (list value))))
      (if (equal? (unit-key home) (unit-key unit))
          `(same (var ,name))
          `(constant ,(symbol-ref entry :type) ,shape ,value)))))

(defun in-callers-constants (unit callee items)
  "The constant expressions ITEMS of CALLEE in the names of UNIT, or nil."
  (let ((constants (map (lambda (name) (list `(var ,name) (constant-meaning unit callee name)))
                        (mentioned-names items))))
    (and (every second constants) (substitute constants (with-known-kinds unit items)))))

(defun declare-table! (unit stem `(constant ,type ,shape ,value))
  "The name of a new constant of UNIT for this `constant-table`, within `edit-unit`. One serves all calls."
  (let ((fields `(:class constant :type ,type :shape ,shape :attributes (new) :value ,value)))
    (or (second (find (lambda (entry) (equal? (cddr entry) fields)) (added-symbols unit)))
        (once-in-edit fields (lambda ()
                               (let ((name (fresh-name unit stem))) (add-symbol! `(symbol ,name ,@fields)) name))))))

(defun table-places (shape)
  "The subscripts of each element of an array with the constant SHAPE, in their order; nil if it is not small."
  (and (every (lambda (bounds) (every integer? (rest bounds))) shape)
       (<= (apply * (map (lambda (`(bounds ,low ,high)) (max 0.0 (- high low -1.0))) shape)) +longest-unrolled+)
       (fold (lambda (places `(bounds ,low ,high))
               (append-map (lambda (k) (map (lambda (place) (append place (list k))) places)) (range low (1+ high))))
             '(nil) shape)))

(defun unchanging? (callee variable)
  "Whether the local VARIABLE of CALLEE has an initial value, and keeps that for good."
  (and (variable-has? variable 'initialized) (subset? (variable-attributes variable) '(saved initialized implicit))
       (not (any write-use? (variable-uses callee nil variable)))))

(defun table-meaning (unit callee name)
  "(table VALUE...) in the names of UNIT, if NAME is an `unchanging?` variable of CALLEE with few values; else nil."
  (when-let* ((places (and (unchanging? callee (find-variable callee name)) (table-places (own-shape callee name))))
              (items (initial-items callee name))
              (plain? (and (= (length items) (length places)) (not (unknown-kinds? items))
                           (every (lambda (item) (type-bytes (expression-type callee item))) items)))
              (values (in-callers-constants unit callee items)))
    (cons 'table values)))

(defun table-assignments (name shape values)
  "The statements that give VALUES to the elements of the variable NAME, which has SHAPE."
  (map (lambda (place value) (new-assignment (if place `(element ,name ,@place) `(var ,name)) value))
       (table-places shape) values))

(defun table-setters (unit loop)
  "The statements of LOOP that fill a new variable with constants, which nothing else stores into."
  (let ((setters (filter (match-lambda
                          (`(assign ,_ ,(and target `(,(or 'var 'element) ,name . ,subscripts)) ,value)
                           (and (symbol-has? (find-symbol unit name) 'new) (scalar-expression? unit target)
                                (every (partial constant-value unit) subscripts)
                                (not (any (partial find-variable unit) (mentioned-names value)))
                                (not (calls-procedure? value))))
                          (_ nil))
                         (loop-body loop))))
    (append-map (lambda (`(,name . ,own))
                  (let ((variable (find-variable unit name)))
                    (and (= (length own) (length (unique (map third own)))
                            (count write-use? (variable-uses unit nil variable)))
                         (temporary-of? unit loop variable) own)))
                (group-by (compose second third) setters))))

(defreordering hoist-tables (unit loop)
  "Fill before LOOP the tables that each of its iterations would fill alike."
  :obstacle (lambda (unit loop)
              (if (table-setters unit loop) (shape-obstacle unit loop) (refuse unit loop 'shape "it fills no table")))
  :rewrite (lambda (unit loop)
             (let ((setters (table-setters unit loop)))
               (append setters (list (loop-with loop :body (difference (loop-body loop) setters)))))))
