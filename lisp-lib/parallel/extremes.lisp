;;; Where an integer may be extreme: near huge(0) or its negative, as the ends of an empty range are after a search for
;;; the least and the greatest. A loop over that range has no iterations, but their count overflows. Values are followed
;;; through assignments and calls, in no order.

(define +least-extreme+ 1073741824 "The distance between two integers that are smaller than this fits 32 bits.")

(defun extreme? (unit extremes expression)
  "Whether EXPRESSION may be extreme, if the variables with the identities EXTREMES may."
  (match expression
    ((? integer?) (>= (abs expression) +least-extreme+))
    (`(literal (integer ,_) ,_ ,value) (extreme? unit extremes value))
    (`(intrinsic ,(or 'huge 'minval 'maxval) . ,_) (eq? (type-class (expression-type unit expression)) 'integer))
    ((or `(intrinsic ,(or 'min 'max 'min0 'max0 'merge 'int) . ,operands) `(,(or '+ '- 'neg 'pos 'paren) . ,operands)
         `(,(or 'array 'structure 'keyword) ,_ . ,operands))
     (any (partial extreme? unit extremes) operands))
    (`(function ,name . ,_)
     (any (lambda (index) (member 'result (extremes-left unit index))) (procedure-definitions unit name)))
    ((? designator?)
     (let ((entry (find-symbol unit (designator-name expression))))
       (if (eq? (symbol-ref entry :class) 'constant)
           (extreme? unit nil (symbol-ref entry :value))
           (member (designator-identity unit expression) extremes))))
    (_ nil)))

(defun designator-identity (unit expression)
  "The identity of the variable that EXPRESSION is all or a part of, or nil."
  (when-let (variable (and (designator? expression) (find-variable unit (designator-name expression))))
    (variable-identity (whole-variable variable))))

(defanalysis integer-assignments (unit)
  "The assignments of UNIT that may store an integer."
  (filter (match-lambda (`(assign ,_ ,target ,_) (member (type-class (expression-type unit target)) '(integer derived)))
                        (_ nil))
          (unit-statements unit)))

(defun replaced-initials (unit)
  "The identities of the scalars that UNIT assigns and that have an initial value, which the tree does not hold."
  (filter-map (match-lambda (`(assign ,_ ,(and target `(var ,name)) ,_)
                             (let ((entry (find-symbol unit name)))
                               (and (symbol-has? entry 'initialized) (null? (symbol-ref entry :shape))
                                    (designator-identity unit target))))
                            (_ nil))
              (integer-assignments unit)))

(defun spread-extremes (unit extremes)
  "The identities EXTREMES, and those of the variables that UNIT's assignments may make extreme."
  (let next ((extremes extremes) (pending (integer-assignments unit)))
    (let ((`(,found ,others) (partition (lambda (assignment) (extreme? unit extremes (fourth assignment))) pending)))
      (if found
          (next (union extremes (filter-map (compose (partial designator-identity unit) third) found)) others)
          extremes))))

(defanalysis defined-calls (unit)
  "(CALLEE NAME ARGUMENTS) for each unit that a call in UNIT may run."
  (append-map (lambda (`(,name . ,arguments))
                (map (lambda (index) (list index name arguments)) (procedure-definitions unit name)))
              (append-map calls-in (unit-statements unit))))

(defun extremes-left (unit index)
  "What the unit INDEX, which UNIT calls, may leave extreme: identities, (dummy NAME) and `result`."
  (and (not (member index (getf (unit-outline unit) :component)))
       (callee-fact (unit-program unit) index '(extremes) visible-extremes)))

(defun visible-extremes (unit)
  "The `extremes-left` of UNIT."
  (when-let (extremes (own-extremes unit))
    (let ((named? (lambda (name) (member (designator-identity unit `(var ,name)) extremes))))
      `(,@(outer-extremes unit extremes)
        ,@(map (partial list 'dummy) (filter named? (unit-ref unit :dummies)))
        ,@(and (unit-ref unit :result) (named? (unit-ref unit :result)) '(result))))))

(defun outer-extremes (unit extremes)
  "Those of the identities EXTREMES that are not of UNIT's locals."
  (remove (lambda (identity) (matches? identity `(local ,(? (partial eq? (unit-key unit))) ,_))) extremes))

(defun received (unit places actual-of)
  "The identities in UNIT of PLACES, as in `extremes-left`. ACTUAL-OF gives what a dummy's name stands for."
  (filter-map (match-lambda (`(dummy ,name) (designator-identity unit (actual-of name))) ('result nil) (other other))
              places))

(defanalysis own-extremes (unit)
  "The identities of the variables that UNIT or its callees may make extreme."
  (let ((left (lambda (`(,index ,name ,arguments))
                (received unit (extremes-left unit index)
                          (lambda (dummy) (lookup dummy (call-bindings unit name index arguments)))))))
    (spread-extremes unit (unique (append (replaced-initials unit) (append-map left (defined-calls unit)))))))

(defanalysis all-extremes (unit)
  "The `own-extremes` of UNIT, with those that come from its callers."
  (if-let (given (and (not (unit-ref unit :isolated))
                      (append-map first (caller-facts unit 'extremes-passed extremes-passed))))
      (spread-extremes unit (union (own-extremes unit) (unique (received unit given (partial list 'var)))))
      (own-extremes unit)))

(defun extremes-passed (unit)
  "(CALLEE PLACES) for each call in UNIT, with what may be extreme then as in `extremes-left`."
  (let ((extremes (all-extremes unit)))
    (map (lambda (`(,index ,name ,arguments))
           (list index
                 (append (if (unit-has? unit 'has-contains) extremes (outer-extremes unit extremes))
                         (and (any (partial extreme? unit extremes) arguments)
                              (filter-map (lambda (`(,dummy ,actual))
                                            (and (extreme? unit extremes actual) (list 'dummy dummy)))
                                          (call-bindings unit name index arguments))))))
         (defined-calls unit))))

(defun may-span-extremes? (unit loop)
  "Whether a bound of LOOP may be extreme, and the other such that their distance overflows. Other units are asked only
if both come from variables."
  (let* ((ends (take (loop-control loop) 2))
         (indices (map loop-index (counted-loops-around unit loop)))
         (free? (lambda (end)
                  (and (not (constant-value unit end))
                       (not (intersection indices (mentioned-names (outside-subscripts end))))))))
    (and (any free? ends)
         (not (member (constant-value unit (if (eq? (loop-step loop) -1) (second ends) (first ends))) '(0 1)))
         (any (partial extreme? unit (if (every free? ends) (all-extremes unit) (assigned-extremes unit))) ends))))

(defanalysis assigned-extremes (unit)
  "The identities of the variables that UNIT's own assignments may make extreme, or that are `extreme-tables` in it."
  (spread-extremes unit (when-let (nest (unit-nest unit)) (nest-extremes nest))))

(defun extreme-tables (unit loop)
  "The identities of the arrays of integers in LOOP that may hold an extreme. No test before it shows that they do not."
  (filter (lambda (identity) (member identity (if (unit-nest unit) (assigned-extremes unit) (all-extremes unit))))
          (unique (map (partial designator-identity unit)
                       (filter (partial scalar-integer? unit) (collect-nodes '(element component) loop))))))

(defun running-conditions (unit loop)
  "A list of the condition that LOOP has iterations, if it may have none and a count that overflows; else nil."
  (and (may-span-extremes? unit loop)
       (let* ((`(,from ,to ,step) (loop-control loop))
              (stride (constant-value unit step))
              (condition (if stride `(,(if (positive? stride) '<= '>=) ,from ,to) `(eqv (<= ,from ,to) (> ,step 0)))))
         (and (not (proves? unit loop condition)) (list condition)))))
