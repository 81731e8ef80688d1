;;; Values that a SIMD loop reads only under an IF, and that do not change in it. gfortran gives up vectors for such a
;;; load if it goes through an address, as those of dummies do within a region, and for any such conversion to a real.

(defun loads-by-address? (variable)
  "Whether the scalar VARIABLE is a dummy, or a component of one, that can be read wherever it is in scope."
  (let ((whole (whole-variable variable)))
    (and (variable-has? whole 'dummy) (not (variable-has? whole 'value)) (always-readable? whole)
         (always-readable? variable) (not (variable-shape whole)) (<= (length (variable-steps variable)) 2))))

(defun readable-ahead? (unit loop region part)
  "Whether the scalar PART of LOOP has one value there and can be read before it, once its subscripts are known to be
within bounds. No thread of the loop REGION stores into it. Callers may pass too little for an array that no
branch comes to."
  (when-let* ((`(,(or 'var 'element) ,name . ,subscripts) part)
              (entry (find-symbol unit name)))
    (and (scalar-expression? unit part) (type-bytes (expression-type unit part)) (not (folds? unit part))
         (invariant-in? unit loop part)
         (or (member part (map loop-variable (counted-loops-around unit loop)))
             (invariant-in? unit region `(var ,name)))
         (if-let (variable (find-variable unit name))
             (if subscripts
                 (and (not (variable-whole variable))
                      (not (intersection '(dummy pointer volatile coarray) (variable-attributes variable))))
                 (and (always-readable? variable) (or (not (variable-whole variable)) (loads-by-address? variable))))
             (eq? (symbol-ref entry :class) 'constant))
         ;; A product of indices may overflow where the branch is not taken.
         (every (lambda (subscript)
                  (or (integer? subscript) (any (partial offset-from subscript) (counted-loops-around unit loop))))
                subscripts)
         (subset? (mentioned-names subscripts) (map loop-index (counted-loops-around unit loop)))
         (not (placement-obstacle unit loop (cons part (existence-tests unit loop part)))))))

(defun existence-tests (unit loop `(,_ ,name . ,subscripts))
  "The comparisons, not proved before LOOP, under which this variable or element exists."
  (remove (partial proves? unit loop)
          (flatten-once (map-indexed (lambda (k subscript)
                                       (map (lambda (relation side)
                                              (list relation subscript
                                                    (if (find-variable unit name)
                                                        (present-bound unit loop name side k)
                                                        `(intrinsic ,side (var ,name) ,(1+ k)))))
                                            '(>= <=) '(lbound ubound)))
                                     subscripts))))

(defun converted-operand (unit node)
  "The integer operand that the expression NODE converts to a real of a known kind, or nil."
  (and (matches? (expression-type unit node) `(real ,(? integer?)))
       (find (partial scalar-integer? unit)
             (match node
               (`(,(or '+ '- '* '/) . ,operands) operands)
               (`(intrinsic ,(or 'real 'dble 'float) ,operand . ,_) (list operand))
               (_ nil)))))

(defun branch-invariants (unit loop region)
  "(PART TYPE) for the values of the branches of LOOP, which lies in the threaded loop REGION, that keep it from vectors
and are `readable-ahead?`. TYPE is what the part is converted to, or its own."
  (let* ((branches (conditional-parts loop))
         (read (append-map statement-parts (filter (lambda (statement) (member (statement-header statement) branches))
                                                   (statements-inside loop))))
         (certain (append-map statement-parts (loop-body loop)))
         (loaded? (match-lambda (`(var ,name) (when-let (variable (find-variable unit name))
                                                (loads-by-address? variable)))
                                ((and element `(element . ,_)) (not (scalar-integer? unit element)))
                                (_ nil))))
    (filter (compose (partial readable-ahead? unit loop region) first)
            (unique (append (filter-map (lambda (node) (when-let (operand (converted-operand unit node))
                                                         (list operand (expression-type unit node))))
                                        (collect-nodes '(+ - * / intrinsic) branches))
                            (map (lambda (part) (list part (expression-type unit part)))
                                 (filter loaded? (difference read certain))))))))

(defun with-values-named (unit named tree)
  "TREE with the variables of NAMED, each ((PART TYPE) VARIABLE), for the parts that it reads as those types."
  (let ((converted (lambda (node)
                     (if-let (variable (and (matches? node `(,(or '+ '- '* '/ 'intrinsic) . ,_))
                                            (lookup (list (converted-operand unit node) (expression-type unit node))
                                                    named)))
                         (if (eq? (car node) 'intrinsic)
                             variable
                             (map (lambda (part) (if (equal? part (converted-operand unit node)) variable part)) node))
                         node))))
    (substitute (filter-map (lambda (`((,part ,type) ,variable))
                              (and (equal? type (expression-type unit part)) (list part variable)))
                            named)
                (let within ((tree tree))
                  (if (pair? tree) (map within (converted tree)) tree)))))

(defun reading-ahead-obstacle (unit loop)
  "Why no statement can be put before LOOP to read values for it, or nil."
  (or (text-obstacle unit loop) (jump-obstacle unit loop) (blanket-save-obstacle unit loop)
      (and (or (unit-has? unit 'promoted-kinds) (unit-has? unit 'has-entries) (shares-new-locals? unit)
               (not (can-have-new-locals? unit)) (not (innermost? loop))
               (not (every (partial intrinsic-available? unit) '(lbound ubound))))
           (refuse unit loop 'shape "its procedure can have no new variables for it"))))

(defun with-read-ahead (unit loop values)
  "UNIT with new variables for the `branch-invariants` VALUES of the SIMD LOOP, which are set before its directive."
  (let* ((first-remark (last (remarks-above unit loop)))
         (edits (lambda ()
                  (let* ((named (map (lambda (`(,part ,type))
                                       (let ((stem (str (display-name (second part)) "_value")))
                                         `((,part ,type) (var ,(declare-variable! unit stem :type type)))))
                                     values))
                         (setters (map (lambda (`((,part ,_) ,variable))
                                         (if-let (tests (existence-tests unit loop part))
                                             (new-if (conjunction tests) (list (new-assignment variable part)))
                                             (new-assignment variable part)))
                                       named)))
                    `((,first-remark (,@setters ,first-remark))
                      (,loop (,(loop-with loop :body (with-values-named unit named (loop-body loop))))))))))
    (if (matches? (loop-directive unit loop) `(omp ,_ parallel . ,_))
        (edit-unit unit edits)
        (edit-nest unit loop edits))))
