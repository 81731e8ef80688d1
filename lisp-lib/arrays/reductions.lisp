;;; SUM, MAXVAL and their like. One over a whole array is a pass of its own; one along a dimension is a loop within
;;; each element. Where the plain loop may have met only NaNs, an empty mask or an overflow, the intrinsic runs again.

(defrecord fold-rule "How a reduction goes. START gives the statements that set it up, UPDATE those for a value and its
position, and FINISH those that end it, given the call to fall back on. RESULT then holds its value. A search is
UNDECIDED under that condition. Positions come as a list."
  (start update finish result undecided))

(define +reductions+ '(sum product maxval minval count any all norm2 dot_product maxloc minloc)
  "The intrinsics that reduce.")

(define *likely-extents* nil "The extents that a reduction must seem to have to be a pass, or nil for any.")

(defun reduction-operands (unit call)
  "(ARRAY DIMENSION MASK) for the reduction CALL."
  (match (cons (second call) (ordered-arguments unit call))
    (`(dot_product ,a ,b)
     (list (case (type-class (expression-type unit a))
             ((integer real) `(* ,a ,b))
             ((complex) `(* (intrinsic conjg ,a) ,b))
             (else (give-up "the operands of DOT_PRODUCT are not plainly numbers")))
           nil nil))
    (`(count ,mask ,dimension nil) (list mask dimension nil))
    (`(,(or 'maxloc 'minloc) ,array ,dimension ,mask nil nil) (list array dimension mask))
    (`(,(or 'count 'maxloc 'minloc) . ,_) (give-up "KIND and BACK are not written as loops"))
    (`(,_ ,array ,dimension . ,mask) (list array dimension (first mask)))))

(defun reduction-view (unit call)
  "The view of the reduction CALL."
  (let ((`(,array ,dimension ,_) (reduction-operands unit call)))
    (cond ((and dimension (> (view-rank (without-trace (lambda () (ranked-view unit array)))) 1))
           (partial-reduction-view unit call))
          ((and (null? dimension) (member (second call) '(maxloc minloc)))
           (give-up "~a without DIM is not written as loops" (string-upcase (str (second call)))))
          (else (scalar-view (or (attempted (lambda () (reduction-pass! unit call)))
                                 (hoisted! unit call (reduction-type unit call))))))))

(defun reduction-type (unit call)
  "The type of the reduction CALL."
  (if (member (second call) '(count maxloc minloc))
      (if (unit-has? unit 'promoted-kinds) nil +default-integer+)
      (expression-type unit (first (reduction-operands unit call)))))

(defun masked-views (unit call)
  "(VALUES MASK): the views of the operands of the reduction CALL. MASK is nil if there is none."
  (let ((`(,array ,_ ,mask) (reduction-operands unit call)))
    (when mask (all-present! unit (list mask)))
    (list (ranked-view unit array) (and mask (expression-view unit mask)))))

(defun update-statements (rule values mask positions along)
  "The statements by which RULE takes in the element of the view VALUES at POSITIONS, if that of MASK allows. ALONG
are those of the dimensions that are reduced."
  (let ((update (lambda () ((fold-rule-update rule) (element-at values positions) along))))
    (if mask (list (new-if (element-at mask positions) (element-code update))) (update))))

(defun reduction-pass! (unit call)
  "Add the steps for the reduction CALL, whose value is a scalar, and return the variable that then holds it."
  (let* ((`(,values ,mask) (masked-views unit call))
         (extents (array-view-extents values))
         (rule (whole-rule unit call)))
    (when (and *strict-fp* (rounds? unit call)) (give-up "--strict-fp keeps the order of its terms"))
    (unless (or (null? *likely-extents*) (likely-conform? *lowered-unit* extents *likely-extents*))
      (give-up "it runs over another shape"))
    (unless *likely-extents* (set! *likely-extents* extents))
    (when (member (second call) '(any all)) (add-trait! 'follows))
    (add-fold! rule values mask)
    (for-each add-step! ((fold-rule-finish rule) call))
    (fold-rule-result rule)))

(defun add-fold! (rule values mask)
  "Add the steps by which RULE takes in all of the view VALUES that the view MASK, if any, allows."
  (let* ((extents (array-view-extents values)) (positions (positions-for extents)))
    (for-each add-step! (fold-rule-start rule))
    (add-step! (make-pass :extents extents
                          :body (element-code (lambda () (update-statements rule values mask positions positions)))))))

(defun rounds? (unit call)
  "Whether the value of the reduction CALL depends on the order of its terms."
  (and (member (second call) '(sum product dot_product norm2)) (floating-type? (reduction-type unit call))))

(defun partial-reduction-view (unit call)
  "The view of the reduction CALL along one of several dimensions."
  (let* ((`(,values ,mask) (masked-views unit call))
         (k (dimension-number unit (second (reduction-operands unit call)) (view-rank values)))
         (extent (nth k (array-view-extents values))))
    (when (and *strict-fp* (rounds? unit call)) (give-up "--strict-fp keeps the order of its terms"))
    (when (rounds? unit call) (add-trait! 'reorders))
    (when (member (second call) '(norm2 any all))
      (give-up "~a along a dimension is not written as loops" (string-upcase (str (second call)))))
    (when (extreme-relation (second call))
      (when mask (give-up "an extreme along a dimension is not written as loops if it has a mask"))
      (add-condition! `(> ,extent 0)))
    (add-depth! extent)
    (make-array-view :extents (removed-at k (array-view-extents values))
               :element (lambda (positions)
                          (let ((rule (if (extreme-relation (second call))
                                          (running-extreme-rule unit call)
                                          (whole-rule unit call))))
                            (before-element!
                             `(,@(fold-rule-start rule)
                               ,(loop-over "k" extent
                                           (lambda (along)
                                             ((if (and (= k 1) (= (view-rank values) 2)) as-the-statements-own identity)
                                              (update-statements rule values mask (inserted-at k along positions)
                                                                 (list along)))))))
                            (fold-rule-result rule))))))

(defun as-the-statements-own (body)
  "BODY, which runs along a row of a matrix, as copies of the statement being lowered. Its loop is then restructured
as the user's own would be."
  (map (match-lambda (`(assign ,_ . ,sides)
                      `(assign ,(fresh-id (statement-id (lowering-statement *lowering*))) ,@sides))
                     (other other))
       body))

(defun extreme-relation (name)
  "The relation in which a better value stands to a worse for the intrinsic NAME, or nil if it seeks no extreme."
  (case name ((maxval maxloc) '>) ((minval minloc) '<) (else nil)))

(defun whole-rule (unit call)
  "The fold-rule for the reduction CALL."
  (let* ((result (temporary-for unit (str (second call) "_value") call :type (reduction-type unit call)))
         (rule (lambda (start update)
                 (make-fold-rule :start (list (new-assignment result start)) :finish (constantly nil) :result result
                                 :update (lambda (value _) (list (update value))))))
         (by (lambda (operator) (lambda (value) (new-assignment result `(,operator ,result ,value))))))
    (when (rounds? unit call) (add-trait! 'reorders))
    (case (second call)
      ((sum dot_product) (rule 0 (by '+)))
      ((product) (rule 1 (by '*)))
      ((count) (rule 0 (lambda (value) (new-if value (list ((by '+) 1))))))
      ((any) (rule (logical-literal nil) (by 'or)))
      ((all) (rule (logical-literal t) (by 'and)))
      ((norm2) (when (unit-has? unit 'promoted-kinds) (give-up "the flags change the kinds of the constants it needs"))
               (norm-rule result (reduction-type unit call)))
      (else (extreme-rule unit call result)))))

(defun candidate-variable (unit call stem)
  "A variable, named after STEM, for the values among which CALL seeks an extreme."
  (let ((array (first (reduction-operands unit call))))
    (unless (member (type-class (expression-type unit array)) '(integer real))
      (give-up "the operand of ~a is not plainly a number" (string-upcase (str (second call)))))
    (temporary-for unit stem array)))

(defun extreme-rule (unit call result)
  "The fold-rule that gives RESULT the value of CALL, an extreme or its position. If no element wins, CALL decides."
  (let ((rule (if (member (second call) '(maxloc minloc))
                  (search-rule unit call (candidate-variable unit call "best") (list result))
                  (search-rule unit call result nil))))
    (fold-rule-with rule :result result
                    :finish (lambda (call)
                              (list (new-if (fold-rule-undecided rule) (list (new-assignment result call))))))))

(defun search-rule (unit call best places)
  "The fold-rule that gives BEST the extreme that CALL seeks, and the variables PLACES its first position. A NaN never
wins. With `*strict-fp*` a zero leaves it undecided too, since it has a sign."
  (let* ((relation (extreme-relation (second call)))
         (candidate (candidate-variable unit call "candidate"))
         (worst (if (eq? relation '>) `(neg (intrinsic huge ,best)) `(intrinsic huge ,best)))
         (unbeaten (list (if (eq? relation '>) '<= '>=) best worst)))
    (make-fold-rule
     :start (cons (new-assignment best worst) (map (lambda (place) (new-assignment place 0)) places))
     :update (lambda (value along)
               (list (new-assignment candidate value)
                     (new-if `(,relation ,candidate ,best)
                             (cons (new-assignment best candidate)
                                   (map (lambda (`(,place ,position))
                                          (new-assignment place `(index ,(plus position 1) 4)))
                                        (and places (zip places along)))))))
     :undecided (if *strict-fp* `(or ,unbeaten (== ,best 0)) unbeaten))))

(defun running-extreme-rule (unit call)
  "The fold-rule for CALL, an extreme of one value or more or its position, that needs nothing to fall back on."
  (let* ((best (candidate-variable unit call "best"))
         (candidate (candidate-variable unit call "candidate"))
         (position (and (member (second call) '(maxloc minloc))
                        (temporary-for unit "at" call :type (reduction-type unit call))))
         (better `(,(extreme-relation (second call)) ,candidate ,best))
         (real? (floating-type? (expression-type unit (first (reduction-operands unit call))))))
    (make-fold-rule
     :start (map (lambda (variable) (new-assignment variable 0)) (if position (list best position) (list best)))
     :update (lambda (value `(,along))
               (list (new-assignment candidate value)
                     (new-if (disjunction `((== (index ,(plus along 1) 8) 1) ,better
                                            ,@(and real? `((and (/= ,best ,best) (== ,candidate ,candidate))))))
                             (cons (new-assignment best candidate)
                                   (and position (list (new-assignment position `(index ,(plus along 1) 4))))))))
     :result (or position best))))

(defun norm-rule (result type)
  "The fold-rule for NORM2 into RESULT, of TYPE. Terms are capped so that no square overflows; if one was, or if they
were all so small that squares may have been lost, the intrinsic decides."
  (let* ((`(,least ,cap ,most)
          (map (lambda (text) `(literal ,type ,text nil))
               (match type
                 (`(real 4) '("1e-20" "1e12" "1e23"))
                 (`(real 8) '("1d-250" "1d140" "1d279"))
                 (_ (give-up "NORM2 of this kind is not written as loops")))))
         (term `(var (temporary ,(fresh-id) "term" ,@(drop (second result) 3)))))
    (make-fold-rule
     :start (list (new-assignment result 0))
     :update (lambda (value _)
               (list (new-assignment term `(intrinsic abs ,value))
                     (new-if `(> ,term ,cap) (list (new-assignment term cap)))
                     (new-assignment result `(+ ,result (* ,term ,term)))))
     :finish (lambda (call) (list (new-if `(and (> ,result ,least) (< ,result ,most))
                                          (list (new-assignment result `(intrinsic sqrt ,result)))
                                          (list (new-assignment result call)))))
     :result result)))
