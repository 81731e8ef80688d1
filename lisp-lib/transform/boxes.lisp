;;; The elements that a plain nest or a section assignment stores into, as a box: (LOW HIGH) for each subscript, with
;;; nil for an end that is the array's own.

(defun filled-box (unit statement variable)
  "The box of the elements of the array VARIABLE that STATEMENT stores into, if it stores into all of them and reads
none before; else nil. A nest does so only if no side of the box is empty."
  (match statement
    (`(assign ,_ ,target ,_)
     (and (eq? (second target) (variable-name variable)) (every write-use? (uses-of unit statement variable))
          (section-box unit target)))
    ((? do-loop?) (nest-filled-box unit statement (perfect-nest statement) variable))
    (_ nil)))

(defun nest-filled-box (unit statement loops variable)
  "The box of VARIABLE that the last of LOOPS fills, each of which is in the one before, over all of the nest
STATEMENT."
  (when-let (element (and (not (jump-obstacle unit statement)) (passing-element unit (last loops) variable)))
    (and (every (partial plain-range? unit (list statement)) loops)
         (not (any (compose reference-indirect second) (uses-of unit statement variable)))
         (nest-box loops element))))

(defun section-box (unit designator)
  "The box of DESIGNATOR, if that is a whole array or a section of its rank with no stride; else nil."
  (match designator
    (`(var ,name) (map (constantly '(nil nil)) (symbol-ref (find-symbol unit name) :shape)))
    (`(element ,_ . ,subscripts)
     (and (every (lambda (subscript) (matches? subscript `(range ,_ ,_ nil))) subscripts)
          (every (lambda (end) (or (null? end) (testable-trips? unit end))) (append-map cdr subscripts))
          (map (lambda (`(range ,low ,high ,_)) (list low high)) subscripts)))
    (_ nil)))

(defun nest-box (loops `(element ,_ . ,subscripts))
  "The box that these subscripts run over in the rectangular nest LOOPS, if each is one index plus a constant; or nil."
  (let ((sides (map (lambda (subscript)
                      (any (lambda (loop)
                             (let ((offset (minus subscript (loop-variable loop))))
                               (and (integer? offset)
                                    (list loop (plus (loop-first loop) offset) (plus (loop-last loop) offset)))))
                           loops))
                    subscripts)))
    (and (every identity sides) (= (length loops) (length sides) (length (unique (map first sides))))
         (map rest sides))))

(defun whole-box? (box)
  "Whether BOX is all of its array."
  (every null? (flatten-once box)))

(defun box-conditions (array box)
  "The conditions that no side of BOX, a box of the expression ARRAY, is empty."
  (flatten-once (map-indexed (lambda (k `(,low ,high))
                               (and (or low high) `((<= ,(or low `(intrinsic lbound ,array ,(1+ k)))
                                                        ,(or high `(intrinsic ubound ,array ,(1+ k)))))))
                             box)))
