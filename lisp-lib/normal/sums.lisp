;;; Sums that a test or a MATMUL hides from the loops around them.

(defun without-skipped-sums (form)
  "FORM with loops below and above the index that an inner loop skips, if that has sums of its own which the loops
around it could sink into."
  (let ((root (normal-form-loop form)))
    (fold (lambda (form loop)
            (let* ((unit (normal-form-unit form)) (own (find-loop unit loop)))
              (if (index-test-obstacle unit own)
                  form
                  (with-loop-replaced form own (lambda () (as-if-written (untested-loops unit own)))))))
          form
          (and (contains-node? '(if) root) (structured? root)
               (take (filter (partial skips-sums? (normal-form-unit form) root) (inner-loops root)) 1)))))

(defun skips-sums? (unit root loop)
  "Whether LOOP leaves out the iteration at the index of ROOT, and is not itself fit to be the vector loop."
  (when-let* ((`(,test ,comparison) (and (inner-loops loop) (index-test loop)))
              (sums (filter do-loop? (statements-inside test))))
    (and (equal? (tested-point loop comparison) (loop-variable root)) (parallel-as-it-is? unit root)
         (or (not (any (partial short-values unit) sums))
             (not (or (parallel-as-it-is? unit loop) (adds-to-elements? test)))
             (any located? (loop-sharings unit loop))))))

(defun adds-to-elements? (construct)
  "Whether CONSTRUCT accumulates into an element, which scalars can hold once its short loops are written out."
  (any (match-lambda (`(assign ,_ ,(and target `(element . ,_)) ,value) (accumulation-operator target value)) (_ nil))
       (statements-inside construct)))

(defun with-tested-sums-named (form)
  "FORM with an assignment of its own for each reduction of an array in the test of an IF."
  (let ((unit (normal-form-unit form)) (root (normal-form-loop form)))
    (if (and (any (partial tested-sum unit root) (collect-nodes '(if) root)) (structured? root)
             (not (unit-has? unit 'promoted-kinds)))
        (with-normal-statements form
                                (lambda (statement)
                                  (if-let (call (tested-sum unit root statement))
                                      (let ((value `(var ,(declare-variable! unit (str (second call) "_tested")
                                                                             :type (expression-type unit call)))))
                                        (append (as-if-written (list (new-assignment value call)))
                                                (list (with-reads (partial substitute `((,call ,value))) statement))))
                                      (list statement))))
        form)))

(defun tested-sum (unit root statement)
  "A sum or an extreme that STATEMENT is sure to work out, if it is an IF in a parallel loop of ROOT; or nil."
  (and (statement-is? statement 'if) (not (calls-procedure? (fourth statement)))
       (find (match-lambda ((and call `(intrinsic ,(or 'sum 'dot_product 'maxval 'minval 'count) . ,_))
                            (and (scalar-expression? unit call) (type-bytes (expression-type unit call))
                                 (in-parallel-loop? unit root (find-statement unit (statement-id statement)))))
                           (_ nil))
             (statement-parts statement))))

(defun with-products-as-sums (form)
  "FORM `without-sections`, in which a MATMUL of a matrix and a vector is a SUM if that then becomes loops."
  (let* ((unit (normal-form-unit form))
         (summed (if (and (not *strict-fp*) (member 'matmul (called-intrinsics (normal-form-loop form)))
                          (every (partial intrinsic-available? unit) '(sum spread size)))
                     (with-normal-statements form (lambda (statement)
                                                    (list (if (long-array-statement? unit statement)
                                                              (rewrite (partial product-as-sum unit) statement)
                                                              statement))))
                     form))
         (lowered (without-sections summed))
         (spreads (lambda (form) (count (lambda (node) (eq? (second node) 'spread))
                                        (collect-nodes '(intrinsic) (normal-form-loop form))))))
    (if (and (not (eq? summed form)) (positive? (spreads lowered))) (without-sections form) lowered)))

(defun product-as-sum (unit node)
  "NODE as a SUM if it is a MATMUL of a large matrix and a vector of numbers that are stored; else NODE."
  (let ((stored? (match-lambda (`(intrinsic transpose ,matrix) (designator? matrix)) (other (designator? other))))
        (extent (lambda (matrix k)
                  (match matrix
                    (`(intrinsic transpose ,inner) `(intrinsic size ,inner ,(- 3 k)))
                    (_ `(intrinsic size ,matrix ,k)))))
        (large? (lambda (extents) (> (or (element-count extents) +large-matrix+) (1- +large-matrix+)))))
    (match node
      (`(intrinsic matmul ,(? stored? a) ,(? stored? b))
       :when (and (floating-type? (expression-type unit node)) (not (calls-procedure? node)))
       (match (map (partial expression-extents unit) (list a b))
         (`(,(and `(,_ ,_) (? large?)) (,_)) `(intrinsic sum (* ,a (intrinsic spread ,b 1 ,(extent a 1))) 2))
         (`((,_) ,(and `(,_ ,_) (? large?))) `(intrinsic sum (* (intrinsic spread ,a 2 ,(extent b 2)) ,b) 1))
         (_ node)))
      (_ node))))

(define +large-matrix+ 64 "A product with a matrix of fewer elements is better written out.")
