;;; Ways to spell a kernel with the same arithmetic. Each takes a kernel and returns one.

(define *kernel* nil "The kernel that is being respelled, with the items and helpers that it has gained.")

(defun new-item! (stem type &optional given)
  "A new variable of `*kernel*`."
  (let ((name (symbol-append stem (length (kernel-items *kernel*)))))
    (set! *kernel* (kernel-with *kernel* :items (append (kernel-items *kernel*)
                                                        (list (make-item :name name :type type :given given)))))
    `(var ,name)))

(defun add-helper! (helper)
  "Give `*kernel*` the kernel HELPER, and return its name."
  (let ((name (symbol-append "helper" (length (kernel-helpers *kernel*)))))
    (set! *kernel* (kernel-with *kernel* :helpers (cons (kernel-with helper :name name) (kernel-helpers *kernel*))))
    name))

(defun with-body (kernel make)
  "KERNEL with the statements that MAKE returns for its own."
  (parameterize ((*kernel* kernel))
    (let ((body (make (kernel-body kernel)))) (kernel-with *kernel* :body body))))

(defun with-loops (kernel wanted? respell)
  "KERNEL with the statements that RESPELL returns for each DO loop of which WANTED? is true, innermost first."
  (with-body kernel (partial rewrite-statements (lambda (statement)
                                                  (if (and (do-loop? statement) (wanted? statement))
                                                      (respell statement)
                                                      (list statement))))))

(defun inner? (loop) "Whether LOOP holds no other." (not (contains-node? '(do while) (loop-body loop))))

(defun with-inner-bodies (kernel respell)
  "KERNEL with what RESPELL returns for the body of each innermost loop, given that loop."
  (with-loops kernel inner? (lambda (loop) (list (loop-with loop :body (respell loop))))))

(defun real-item? (name) "Whether NAME is a real of `*kernel*`."
  (when-let (item (find-item *kernel* name)) (equal? (item-type item) +real+)))

(defun real-assignment? (statement) "Whether STATEMENT assigns to a real of `*kernel*`."
  (and (matches? statement `(assign . ,_)) (real-item? (second (third statement)))
       (not (contains-node? '(range) statement))))

(defun update? (statement) "Whether STATEMENT adds to its target, or subtracts from it."
  (matches? statement `(assign ,_ ,target (,(or '+ '-) ,target ,_))))

(defun real-elements (tree) "The elements of real arrays in TREE."
  (filter (lambda (element) (and (real-item? (second element)) (not (contains-node? '(range) element))))
          (unique (collect-nodes '(element) tree))))

(defun settings (named) "The assignments that give each (VALUE VARIABLE) of NAMED its value."
  (map (lambda (`(,value ,variable)) (new-assignment variable value)) named))

(defun index-of-loop (loop) "The index of LOOP as an expression." `(var ,(loop-index loop)))
(defun extent-of (`(,lower ,upper)) "How many subscripts lie within these bounds." (plus (minus upper lower) 1))

;;; Outermost loops

(defun with-outer-loops (kernel respell)
  "KERNEL with the statements that RESPELL returns for the index, bounds and body of each outermost nest."
  (with-loops kernel (lambda (loop) (and (not (inner? loop)) (eq? (loop-step loop) 1)
                                         (any (lambda (outer) (= (statement-id outer) (statement-id loop)))
                                              (kernel-body kernel))))
              (lambda (loop) (respell (index-of-loop loop) (loop-first loop) (loop-last loop) (loop-body loop)))))

(defun stepping (index) "The statement that adds 1 to INDEX." (new-assignment index `(+ ,index 1)))

(defun while-loops (kernel)
  "KERNEL with DO WHILE for its outermost loops."
  (with-outer-loops kernel (lambda (index from to body)
                             (list (new-assignment index from)
                                   (new-statement 'while nil `(<= ,index ,to) `(,@body ,(stepping index)))))))

(defun while-loops-stepping-first (kernel)
  "KERNEL with DO WHILE for its outermost loops, which count as they start."
  (with-outer-loops kernel (lambda (index from to body)
                             (list (new-assignment index (minus from 1))
                                   (new-statement 'while nil `(< ,index ,to) (cons (stepping index) body))))))

(defun endless-loops (kernel)
  "KERNEL with DO and EXIT for its outermost loops."
  (with-outer-loops kernel (lambda (index from to body)
                             (list (new-assignment index (minus from 1))
                                   (new-statement 'while nil nil
                                                  `(,(stepping index)
                                                    ,(new-if `(> ,index ,to) (list (new-statement 'exit nil)))
                                                    ,@body))))))

(defun goto-loops (kernel)
  "KERNEL with GO TO for its outermost loops."
  (let ((label 0))
    (with-outer-loops kernel (lambda (index from to body)
                               (set! label (+ label 10))
                               `(,(new-assignment index from) ,(new-statement 'label label)
                                 ,(new-if `(> ,index ,to) (list (new-statement 'goto (1+ label))))
                                 ,@body ,(stepping index) ,(new-statement 'goto label)
                                 ,(new-statement 'label (1+ label)))))))

;;; Scalars

(defun accumulated (loop)
  "What the assignments directly in LOOP add to, and does not move with it."
  (filter-map (lambda (statement)
                (and (update? statement) (real-assignment? statement)
                     (not (mentions? (third statement) (loop-index loop))) (third statement)))
              (loop-body loop)))

(defun other-accumulators (kernel)
  "KERNEL with a scalar for each element that an innermost loop adds to, and the other way round."
  (with-body kernel
             (lambda (body)
               (let respell ((body body))
                 (match body
                   (nil nil)
                   (`((assign ,_ ,(and scalar `(var ,_)) ,(and element `(element . ,_))) ,(? do-loop? loop)
                      (assign ,id ,element ,value) . ,later)
                    :when (member scalar (accumulated loop))
                    (append (substitute `((,scalar ,element)) `(,loop (assign ,id ,element ,value))) (respell later)))
                   (`(,(? do-loop? loop) . ,later)
                    (let ((kept (map (lambda (element) (list element (new-item! 'acc +real+)))
                                     (and (inner? loop) (real-elements (accumulated loop))))))
                      `(,@(settings kept)
                        ,(loop-with loop :body (respell (substitute kept (loop-body loop))))
                        ,@(map (partial apply new-assignment) kept)
                        ,@(respell later))))
                   (`(,other . ,later) (cons other (respell later))))))))

(defun with-temporaries (kernel)
  "KERNEL with scalars for what the assignments of its innermost loops load and compute."
  (with-inner-bodies
   kernel
   (lambda (loop)
     (append-map (lambda (statement)
                   (if (real-assignment? statement)
                       (let* ((`(assign ,_ ,target ,value) statement)
                              (term (if (update? statement) (third value) value))
                              (loaded (map (lambda (element) (list element (new-item! 'got +real+)))
                                           (real-elements term)))
                              (result (new-item! 'tmp +real+)))
                         `(,@(settings loaded)
                           ,(new-assignment result (substitute loaded term))
                           ,(new-assignment target (if (update? statement) `(,(first value) ,target ,result) result))))
                       (list statement)))
                 (loop-body loop)))))

(defun with-hoisted-loads (kernel)
  "KERNEL with a scalar for each element that an innermost loop only reads, and that does not move with it."
  (with-loops kernel inner?
              (lambda (loop)
                (let ((loaded (map (lambda (element) (list element (new-item! 'kept +real+)))
                                   (remove (lambda (element) (or (assoc element (map cddr (loop-body loop)))
                                                                 (intersection (mentioned-names (cddr element))
                                                                               (cons (loop-index loop)
                                                                                     (assigned-names loop)))))
                                           (real-elements (loop-body loop))))))
                  `(,@(settings loaded)
                    ,(substitute loaded loop))))))

;;; Helpers

(defun with-functions (kernel)
  "KERNEL with a function of scalars for the arithmetic of each assignment to a real in its innermost loops."
  (with-inner-bodies
   kernel
   (lambda (loop)
     (map (lambda (statement)
            (let ((term (and (real-assignment? statement) (not (contains-node? '(function) statement))
                             (if (update? statement) (third (fourth statement)) (fourth statement)))))
              (if (matches? term `(,(or '+ '- '* '/ '**) . ,_))
                  (replace-nth 3 statement (if (update? statement)
                                               (replace-nth 2 (fourth statement) (function-for! term))
                                               (function-for! term)))
                  statement)))
          (loop-body loop)))))

(defun function-for! (term)
  "A call of a new function that computes TERM."
  (let* ((elements (real-elements term))
         (operands (append elements (unique (collect-nodes '(var) (substitute (map (lambda (e) (list e 0)) elements)
                                                                              term)))))
         (items (map-indexed (lambda (k operand)
                               (make-item :name (symbol-append "x" k) :given t
                                          :type (item-type (find-item *kernel* (second operand)))))
                             operands))
         (formula (substitute (zip operands (map (lambda (item) `(var ,(item-name item))) items)) term)))
    `(function ,(add-helper! (make-kernel :items (cons (make-item :name 'y :type +real+) items) :result 'y
                                          :body (list (new-assignment '(var y) formula))))
               ,@operands)))

(defun with-subroutines (kernel)
  "KERNEL with a subroutine for each innermost loop that is in another. Its arrays have the style of those of KERNEL."
  (with-loops kernel (lambda (loop) (and (inner? loop) (not (member loop (kernel-body kernel)))
                                         (not (contains-node? '(call) loop))))
              (lambda (loop)
                (let* ((named (map (partial find-item kernel) (mentioned-names loop)))
                       (style (if (eq? (kernel-style kernel) 'explicit) 'explicit 'assumed-shape))
                       (outside (rewrite-statements (lambda (other) (and (not (equal? other loop)) (list other)))
                                                    (kernel-body kernel)))
                       (items (map (lambda (item)
                                     (item-with item :given (and (not (eq? (item-name item) (loop-index loop)))
                                                                 (or (item-given item) (item-shape item)
                                                                     (mentions? outside (item-name item))))))
                                   (union named (map (partial find-item kernel)
                                                     (mentioned-names (map item-shape named))))))
                       (helper (make-kernel :items items :body (list loop) :style style)))
                  (list (apply new-statement 'call (add-helper! helper)
                               (map (lambda (item) `(var ,(item-name item))) (given-items helper))))))))

;;; Tests

(define +huge+ '(literal (real 8) "1d300" nil))

(defun with-flag (kernel)
  "KERNEL with the body of each innermost loop under a test of a flag that is set."
  (let ((flag (delay (new-item! 'active '(logical 4) t))))
    (with-inner-bodies kernel (lambda (loop) (list (new-if (force flag) (loop-body loop)))))))

(defun with-flagged-loops (kernel)
  "KERNEL with each innermost loop under a test of a flag that is set."
  (let ((flag (delay (new-item! 'active '(logical 4) t))))
    (with-loops kernel inner? (lambda (loop) (list (new-if (force flag) (list loop)))))))

(defun with-index-tests (kernel)
  "KERNEL with each innermost loop one longer, and a CYCLE that skips that iteration."
  (with-loops kernel (lambda (loop) (and (inner? loop) (eq? (loop-step loop) 1)
                                         (not (contains-node? '(element) (loop-control loop)))))
              (lambda (loop)
                (list (loop-with loop :from (minus (loop-first loop) 1)
                                 :body (cons (new-if `(< ,(index-of-loop loop) ,(loop-first loop))
                                                     (list (new-statement 'cycle nil)))
                                             (loop-body loop)))))))

(defun with-data-tests (kernel)
  "KERNEL with a limit that is never reached on the first real that each innermost loop computes afresh."
  (with-inner-bodies kernel
                     (lambda (loop)
                       (let ((limited (find (lambda (statement) (and (real-assignment? statement)
                                                                     (not (mentions? (fourth statement)
                                                                                     (second (third statement))))))
                                            (loop-body loop))))
                         (append-map (lambda (statement)
                                       (cons statement (and (eq? statement limited)
                                                            (list (new-if `(> ,(third limited) ,+huge+)
                                                                          (list (new-assignment (third limited)
                                                                                                +huge+)))))))
                                     (loop-body loop))))))

(defun with-late-cycles (kernel)
  "KERNEL with a leading CYCLE after the statement that follows it."
  (with-inner-bodies kernel (lambda (loop)
                              (match (loop-body loop)
                                (`(,(and test `(if ,_ ,_ ,_ ((cycle . ,_)) nil)) ,(and next `(assign ,_ (var ,_) ,_))
                                   . ,later)
                                 :when (matches? (fourth test) `(== . ,_))
                                 (list* next test later))
                                (body body)))))

(defun with-ifs-for-cycles (kernel)
  "KERNEL with an IF around what a CYCLE skips."
  (with-inner-bodies kernel (lambda (loop)
                              (let respell ((body (loop-body loop)))
                                (match body
                                  (nil nil)
                                  (`((if ,_ ,_ ,test ((cycle . ,_)) nil) . ,later)
                                   (list (new-if `(not (paren ,test)) (respell later))))
                                  (`(,other . ,later) (cons other (respell later))))))))

;;; Array syntax

(defun with-sections (kernel)
  "KERNEL with an array statement for each innermost loop of one assignment that can be one."
  (with-loops kernel (lambda (loop) (and (inner? loop) (eq? (loop-step loop) 1)))
              (lambda (loop) (list (or (array-statement-for loop) loop)))))

(defun array-statement-for (loop)
  "The array statement that does what LOOP does, or nil."
  (when-let* ((`((assign ,_ ,target ,value)) (loop-body loop))
              (sections (map (lambda (element) (list element (section-for loop element)))
                             (filter (lambda (element) (mentions? element (loop-index loop)))
                                     (real-elements (loop-body loop)))))
              (whole (and (every second sections) (partial substitute sections))))
    (cond ((or (mentions? (whole (list target value)) (loop-index loop)) (contains-node? '(function) value)) nil)
          ((mentions? target (loop-index loop)) (new-assignment (whole target) (whole value)))
          (else (match value
                  (`(,operator ,(? (partial equal? target)) ,term)
                   (new-assignment target
                                   (list operator target
                                         (match (whole term)
                                           (`(* ,a ,b) :when (every (partial contains-node? '(range)) (list a b))
                                            `(intrinsic dot_product ,a ,b))
                                           (terms `(intrinsic sum ,terms))))))
                  (_ nil))))))

(defun section-for (loop `(element ,name . ,subscripts))
  "The section that this element runs over in LOOP, or nil."
  (let ((moving (filter (lambda (subscript) (mentions? subscript (loop-index loop))) subscripts)))
    (when-let (offset (and (null? (rest moving)) (minus (first moving) (index-of-loop loop))))
      (and (not (mentions? offset (loop-index loop)))
           `(element ,name ,@(map (lambda (subscript)
                                    (if (member subscript moving)
                                        `(range ,(plus (loop-first loop) offset) ,(plus (loop-last loop) offset) nil)
                                        subscript))
                                  subscripts))))))

;;; Declarations

(defun with-inquiries (kernel)
  "KERNEL asking its arrays for the extents that bound its loops."
  (let ((sizes (append-map (lambda (item)
                             (filter identity
                                     (map-indexed (lambda (k bounds)
                                                    (and (matches? (extent-of bounds) `(var ,_))
                                                         `(,(extent-of bounds)
                                                           (intrinsic size (var ,(item-name item)) ,(1+ k)))))
                                                  (item-shape item))))
                           (given-items kernel))))
    (with-loops kernel (constantly t)
                (lambda (loop) (list (loop-with loop :from (substitute sizes (loop-first loop))
                                                :to (substitute sizes (loop-last loop))))))))

(defun assumed-shapes (kernel) "KERNEL with dummies of assumed shape."
  (kernel-with (with-inquiries kernel) :style 'assumed-shape))
(defun allocatables (kernel) "KERNEL with allocatable dummies."
  (kernel-with (with-inquiries kernel) :style 'allocatable))
(defun in-a-record (kernel) "KERNEL with one dummy of a derived type." (kernel-with kernel :style 'record))
