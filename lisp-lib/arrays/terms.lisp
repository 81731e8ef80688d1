;;; A short DO loop that takes one term after another into an array, as a convolution does. Its iterations are the
;;; passes of one lowering, which fusion then makes a single sweep over the array.

(define +most-unrolled+ 12 "A loop of more iterations is not unrolled.")

(defun loop-term (statement)
  "The only statement of the loop STATEMENT, if it is an assignment that reads its target, which is always the same."
  (match statement
    (`(do ,_ ,_ (var ,index) ,_ ,_ ,_ (,(and term `(assign ,_ ,target ,value))))
     (and (occurs? target value) (not (mentions? target index)) term))
    (_ nil)))

(defun unrolled-values (unit `(do ,_ ,_ ,index ,from ,to ,step ,_))
  "The values that a loop gives its INDEX, the one after its end too, if they are a few small constants."
  (when-let* ((start (constant-value unit from)) (end (constant-value unit to))
              (stride (constant-value unit (or step 1))))
    (and (< 0 (abs stride) 1000) (< (abs start) 1000) (equal? (expression-type unit index) +default-integer+)
         (let ((trips (quotient (+ (- end start) stride) stride)))
           (and (<= 2 trips +most-unrolled+) (map (lambda (k) (+ start (* k stride))) (range (1+ trips))))))))

(defun unrolled-lowering (unit loop)
  "The lowering of LOOP, if it has a `loop-term` that assigns an array; else nil."
  (when-let (term (loop-term loop))
    (and (expression-extents unit (third term)) (not *strict-fp*) (unrolled-values unit loop)
         (can-unroll? unit loop term)
         (let ((lowering (lowering-by unit term nil (lambda () (lower-terms! unit loop term)))))
           (and (lowering? lowering) (lowering-with lowering :statement loop))))))

(defun can-unroll? (unit loop term)
  "Whether constants can stand for the index of LOOP in its TERM, and no compiler would then refuse to fold them."
  (let ((index (loop-index loop)))
    (and (not (lowered-before? unit loop)) (not (lowered-before? unit term)) (not (text-obstacle unit loop))
         (not (governed? unit loop)) (null? (remarks-above unit loop)) (not (unit-has? unit 'promoted-kinds))
         (private-array? unit (loop-variable loop))
         (not (calls-procedure? term)) (not (contains-node? '(array) term)) (not (holds-reduction? term))
         (not (any (lambda (node) (mentions? node index)) (folded-operands (fourth term)))))))

(defun folded-operands (expression)
  "The operands in EXPRESSION for which some constants are errors."
  (append (map third (collect-nodes '(/) expression)) (collect-nodes '(**) expression)
          (remove (lambda (node) (member (second node) '(cshift eoshift abs max min)))
                  (collect-nodes '(intrinsic) expression))))

(defun lower-terms! (unit loop term)
  "Add the steps of TERM for each iteration of LOOP, and the one that gives the index its last value."
  (let ((values (unrolled-values unit loop))
        (constant (lambda (value) (if (negative? value) `(paren (neg ,(- value))) value))))
    (dolist (value (butlast values))
      (let ((own (substitute `((,(loop-variable loop) ,(constant value))) (fourth term))))
        (unless (every (partial within-constant-bounds? unit) (collect-nodes '(element component) own))
          (give-up "a subscript would be out of bounds"))
        (lower-assignment! unit term (third term) own)))
    (when (or (lowering-has? *lowering* 'product) (lowering-depth *lowering*)
              (any (lambda (step) (matches? step `(allocation . ,_))) (lowering-steps *lowering*)))
      (give-up "its terms take loops of their own"))
    (add-step! (new-assignment (loop-variable loop) (last values)))
    (add-trait! 'alone)
    (add-trait! 'unrolled)))

(defun within-constant-bounds? (unit designator)
  "Whether no constant subscript of the last part of DESIGNATOR lies outside constant bounds."
  (let ((`(,name . ,subscripts) (last (designator-parts designator)))
        (ordered? (lambda (a b) (let ((low (constant-value unit a)) (high (constant-value unit b)))
                                  (or (not low) (not high) (<= low high))))))
    (every (lambda (`(,subscript (bounds ,lower ,upper))) (and (ordered? lower subscript) (ordered? subscript upper)))
           (zip subscripts (symbol-ref (find-symbol unit name) :shape)))))
