;;; The form that an array statement has on its way to being loops: a list of passes over its elements, and of plain
;;; statements between them. Their code is a tree with these further nodes, which `nests.lisp` spells out:
;;;
;;;   (var #K)                       the position along dimension K of the pass, counted from 0
;;;   (var (temporary ID STEM ...))  a variable that is not declared yet
;;;   (wrapped P N), (clamped P N)   the position P, brought within N elements as CSHIFT and EOSHIFT do
;;;   (inside P N VALUE BOUNDARY)    VALUE if P lies within N elements, and else BOUNDARY
;;;   (at P VALUE OTHER)             VALUE if P is 0, and else OTHER
;;;   (former VARIABLE VALUE)        the VALUE that an earlier statement did not store, and a VARIABLE that can hold it
;;;   (index VALUE KIND)             the VALUE, in positions, of a FORALL's index

(defrecord pass "BODY runs for each position within EXTENTS. The WHOLE arrays are assigned under their bare names.
The statements EARLY, and the expressions FORMER in BODY, compute values that must not see the stores of other passes."
  (extents body whole early former))

(defrecord lowering "What STATEMENT comes to. STEPS are passes and statements, which do its work over EXTENTS if the
CONDITIONS hold and the allocatables NEEDED are allocated. FRAME has the expressions that must keep their values
meanwhile, and WIDE says that default integers may not hold them. TARGET is what it may allocate. An IF is to have the
new TEST, for which the statements PLAIN do without loops what STEPS do. DEPTH has the extents of the loops within an
element. TRAITS may hold `saves` (a temporary array), `follows` (it may end early as written), `alone`, `reorders`,
`unrolled`, `inlines`, `strays` (as written, it may read an unstored array outside the section that was assigned)."
  (statement extents steps conditions needed frame wide target test plain depth traits))

(define *lowering* nil "The lowering that is being put together; its lists are in reverse order.")
(define *lowered-unit* nil "The unit that it is for, without the symbols of inlined functions.")
(define *give-up* nil "A function that takes the reason why a statement cannot be lowered, and does not return.")
(define *element-statements* nil "The statements that the element in hand needs before it, latest first.")

(defun give-up (message . arguments)
  "Leave the statement that is being lowered as it is, for the reason MESSAGE."
  (*give-up* (apply format message arguments)))

(defun attempted (work)
  "What WORK returns; or nil, with the lowering as it was, if it gives up."
  (let ((before *lowering*))
    (block attempt
      (parameterize ((*give-up* (lambda (_) (set! *lowering* before) (return-from attempt nil)))) (work)))))

(defun without-trace (work)
  "What WORK returns. The steps and the loops that it adds are dropped."
  (let* ((before *lowering*) (result (work)))
    (set! *lowering* (lowering-with *lowering* :steps (lowering-steps before) :depth (lowering-depth before)))
    result))

(defun add-step! (step)
  "Add the pass or statement STEP to the lowering."
  (set! *lowering* (lowering-with *lowering* :steps (cons step (lowering-steps *lowering*)))))

(defun add-condition! (condition)
  "Use the loops only if CONDITION holds."
  (set! *lowering* (lowering-with *lowering* :conditions (cons condition (lowering-conditions *lowering*)))))

(defun add-needed! (designator)
  "Use the loops only if DESIGNATOR is allocated."
  (set! *lowering* (lowering-with *lowering* :needed (cons designator (lowering-needed *lowering*)))))

(defun add-trait! (trait)
  "Note that the lowering has TRAIT."
  (set! *lowering* (lowering-with *lowering* :traits (cons trait (lowering-traits *lowering*)))))

(defun add-depth! (extent)
  "Note that each element takes a loop over EXTENT."
  (set! *lowering* (lowering-with *lowering* :depth (cons extent (lowering-depth *lowering*)))))

(defun lowering-has? (lowering trait)
  "Whether LOWERING has TRAIT."
  (and (member trait (lowering-traits lowering)) t))

(defun framed! (unit expression)
  "The integer EXPRESSION, which becomes part of the frame: it may be evaluated ahead of its statement, and again."
  (let ((type (expression-type unit expression)))
    (when (or (calls-procedure? expression) (contains-node? '(array) expression)
              (any (lambda (node) (eq? (intrinsic-family (second node)) 'transformational))
                   (collect-nodes '(intrinsic) expression)))
      (give-up "a subscript or a bound calls a function"))
    (unless (matches? type (or 'nil `(integer ,(or 4 8 'nil))))
      (give-up "a subscript or a bound is neither a default integer nor one of 64 bits"))
    (unless (integer? expression)
      (set! *lowering* (lowering-with *lowering* :frame (cons expression (lowering-frame *lowering*))
                                      :wide (or (lowering-wide *lowering*) (not (equal? type +default-integer+))))))
    expression))

(define +positions+ (map (lambda (k) `(var ,(symbol-append "#" k))) (range 1 16)) "The positions of a pass.")

(defun positions-for (extents)
  "The positions of a pass over EXTENTS."
  (take +positions+ (length extents)))

(defun positions-in (tree)
  "The positions that TREE mentions."
  (intersection +positions+ (collect-nodes '(var) tree)))

(defun new-temporary (stem type &key like (rank 0))
  "A variable to be named after STEM, of TYPE, which is that of the variable LIKE; `index` is the type of the indices.
With a RANK it is allocatable."
  `(var (temporary ,(fresh-id) ,(str stem) ,type ,like ,rank)))

(defun temporary? (designator)
  "Whether DESIGNATOR is a `new-temporary`, or part of one."
  (matches? designator `(,(or 'var 'element) (temporary . ,_) . ,_)))

(defun temporary-for (unit stem expression &key (type (expression-type unit expression)) (rank 0))
  "A `new-temporary` for values of EXPRESSION, which is the user's."
  (unless (type-bytes type) (give-up "the type of ~a is not plain to see" (source-text unit expression)))
  (new-temporary stem type :rank rank
                 :like (find (lambda (name) (and (equal? (symbol-type unit name) type) (eq? name (display-name name))
                                                 (find-variable unit name) (not (part-steps unit name))))
                             (mentioned-names expression))))

(defun hoisted! (unit expression &optional (type (expression-type unit expression)))
  "A variable that is given the value of the scalar EXPRESSION before the pass."
  (let ((value (temporary-for unit "scalar" expression :type type)))
    (add-step! (new-assignment value expression))
    value))

(defun element-code (make)
  "The statements that MAKE returns, after those that its elements need."
  (parameterize ((*element-statements* nil))
    (let ((last-ones (make))) (append (reverse *element-statements*) last-ones))))

(defun before-element! (statements)
  "Have STATEMENTS run before the element in hand is used."
  (set! *element-statements* (append (reverse statements) *element-statements*)))

(defun loop-over (stem extent make-body)
  "A loop over EXTENT positions, around the statements that MAKE-BODY returns for a position."
  (let ((index (new-temporary stem 'index)))
    (new-loop (second index) 1 extent 1 (element-code (lambda () (make-body (minus index 1)))))))

(defun allocation-of (array ranges)
  "The statement that allocates the designator ARRAY with RANGES, each (FIRST EXTENT)."
  (new-statement 'allocation 'allocate nil
                 (with-subscripts array (map (lambda (`(,from ,extent))
                                           (if (eq? from 1) extent `(range ,from ,(plus from extent -1) nil)))
                                         ranges))))

(defun with-subscripts (array subscripts)
  "The designator ARRAY, which ends in a bare name, with SUBSCRIPTS."
  (match array
    (`(var ,name) `(element ,name ,@subscripts))
    (_ (append array subscripts))))

(defun scratch-array! (unit stem expression extents)
  "A new array of EXTENTS for the values of EXPRESSION, which is allocated here and freed after the last step."
  (let ((array (temporary-for unit stem expression :rank (length extents))))
    (for-each not-negative! extents)
    (add-step! (allocation-of array (map (partial list 1) extents)))
    array))

(defun not-empty! (unit extents)
  "Give up if one of EXTENTS is a constant below 1, by which a compiler would refuse to divide."
  (when (any (lambda (extent) (< (or (constant-value unit extent) 1) 1)) extents) (give-up "an array in it is empty")))

(defun not-negative! (extent)
  "Use the loops only if EXTENT is not below zero."
  (unless (bound-inquiry? extent) (add-condition! `(>= ,extent 0))))

(defun bound-inquiry (name array k)
  "The inquiry NAME, `size` or `lbound`, about dimension K of ARRAY, in a kind that holds any answer."
  `(intrinsic ,name ,array ,k (keyword kind 8)))

(defun bound-inquiry? (expression)
  "Whether EXPRESSION is a `bound-inquiry`."
  (matches? expression `(intrinsic ,(or 'size 'lbound) ,(? designator?) ,(? integer?) (keyword kind 8))))

(defun with-plain-inquiries (tree)
  "TREE with the kind left out of each `bound-inquiry`, for reasoning about values."
  (rewrite (lambda (node) (if (bound-inquiry? node) (butlast node) node)) tree))
