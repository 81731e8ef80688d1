;;; The small tables of a callee, such as the points and weights of a quadrature. Where it is written out, a new
;;; variable gets their values.

(defhook initial-items (unit name)
  "The expressions that the declarations of UNIT give to all the elements of its variable NAME, in order; or nil.")

(defun listed-items (value)
  "The scalars of VALUE, if that is a constructor of them or such in another shape; else nil."
  (match value
    (`(array nil . ,items) (and (not (contains-node? '(array implied-do) items)) items))
    (`(intrinsic reshape ,source (array nil . ,_)) (listed-items source))
    (_ nil)))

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
  "(table VALUE...) in the names of UNIT, if NAME is a constant or an `unchanging?` variable of CALLEE with few values."
  (when-let* ((places (and (type-bytes (symbol-type callee name)) (table-places (own-shape callee name))))
              (items (if-let (variable (find-variable callee name))
                         (and (unchanging? callee variable) (initial-items callee name))
                         (listed-items (symbol-ref (find-symbol callee name) :value))))
              (plain? (and (= (length items) (length places)) (not (unknown-kinds? items))
                           (not (contains-node? '(intrinsic element function text) items))
                           (every (lambda (item) (type-bytes (expression-type callee item))) items))))
    (let ((constants (map (lambda (other) (list `(var ,other) (constant-meaning unit callee other)))
                          (mentioned-names items))))
      (and (every second constants) (cons 'table (substitute constants (with-known-kinds unit items)))))))

(defun table-assignments (name shape values)
  "The statements that give VALUES to the elements of the variable NAME, which has SHAPE."
  (map (lambda (place value) (new-assignment (if place `(element ,name ,@place) `(var ,name)) value))
       (table-places shape) values))

(defun table-setters (unit loop)
  "The statements of LOOP that fill a new array with constants, which nothing else stores into."
  (let ((setters (filter (match-lambda
                          (`(assign ,_ ,(and target `(element ,name . ,_)) ,value)
                           (and (symbol-has? (find-symbol unit name) 'new) (constant-subscripts unit target)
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
