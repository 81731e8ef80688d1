;;; Constructors and products of small matrices as assignments to single elements. Other array statements become loops
;;; in the usual way.

(defun element-picker (unit expression)
  "The function from positions, counted from 0, to the element there of EXPRESSION; nil unless that is an array of
numbers, a section of one with no stride, or the transpose of such."
  (match expression
    (`(intrinsic transpose ,matrix)
     (when-let (pick (element-picker unit matrix)) (lambda (positions) (pick (reverse positions)))))
    (`(,(or 'var 'element) ,name . ,subscripts)
     (when-let* ((variable (find-variable unit name))
                 (ranges (and (type-bytes (variable-type variable)) (declared-ranges variable)))
                 (starts (map (lambda (subscript `(,low ,_))
                                (match subscript
                                  (`(range ,from ,_ nil) `(from ,(or from low)))
                                  (_ `(at ,subscript))))
                              (or subscripts (map (constantly '(range nil nil nil)) ranges)) ranges)))
       (and (assoc 'from starts) (every (compose (partial scalar-expression? unit) second) starts)
            (lambda (positions)
              `(element ,name ,@(map (lambda (`(,kind ,start)) (if (eq? kind 'at) start (plus start (pop! positions))))
                                     starts))))))
    (_ nil)))

(defun plain-assignment? (unit statement)
  "Whether STATEMENT is an assignment that calls nothing, and is under no mask."
  (and (statement-is? statement 'assign) (not (calls-procedure? statement))
       (not (contains-node? '(statement-function implied-do) statement)) (intrinsic-available? unit 'lbound)
       (not (any (lambda (around) (statement-is? around 'where 'forall)) (statement-ancestors unit statement)))))

(defun constructor-assignments (unit statement)
  "The assignments to single elements that STATEMENT comes to, if it gives a list of scalars to an array that those do
not read; else nil."
  (when-let* ((`(assign ,_ ,target (array nil . ,items)) statement)
              (pick (element-picker unit target)))
    (and (plain-assignment? unit statement) (every (partial scalar-expression? unit) items)
         (= (mention-count (second target) statement) 1)
         (not (used-aliases unit nil (find-variable unit (second target))))
         (null? (statement-shapes unit statement 'write))
         (map-indexed (lambda (k item) (new-assignment (pick (list k)) item)) items))))

(define +most-spelled-terms+ 216 "A product of matrices with more terms is left to the intrinsic.")

(defun small-product (unit statement)
  "A call of MATMUL in STATEMENT whose operands are small and have an `element-picker`, or nil."
  (find (match-lambda
         (`(intrinsic matmul ,a ,b)
          (and (not *strict-fp*) (plain-assignment? unit statement)
               (equal? (expression-type unit a) (expression-type unit b))
               (member (type-class (expression-type unit a)) '(integer real complex))
               (every (lambda (operand)
                        (and (element-picker unit operand)
                             (every (lambda (extent) (and extent (<= 1 extent +longest-unrolled+)))
                                    (expression-extents unit operand))))
                      (list a b))
               (<= (apply * (append (expression-extents unit a) (rest (expression-extents unit b))))
                   +most-spelled-terms+)))
         (_ nil))
        (collect-nodes '(intrinsic) (and (statement-is? statement 'assign) statement))))

(defun product-assignments (unit statement)
  "STATEMENT after assignments that work out its `small-product` in a new array; nil if it has none."
  (when-let (product (small-product unit statement))
    (let* ((`(,a ,b) (cddr product))
           (`(,left ,right) (map (partial expression-extents unit) (list a b)))
           (places (lambda (extents) (if extents (map list (range (first extents))) '(nil))))
           (result (declare-variable! unit 'matrix_product :type (expression-type unit a)
                                      :shape (map (partial list 'bounds 1) (append (butlast left) (rest right)))))
           (entry (lambda (column row)
                    (let ((terms (map (lambda (k) `(* ,((element-picker unit a) (append row (list k)))
                                                      ,((element-picker unit b) (cons k column))))
                                      (range (last left)))))
                      (new-assignment `(element ,result ,@(map 1+ (append row column)))
                                      (fold (partial list '+) (first terms) (rest terms)))))))
      `(,@(append-map (lambda (column) (map (partial entry column) (places (butlast left)))) (places (rest right)))
        ,(substitute `((,product (var ,result))) statement)))))

(defreordering spell-small-arrays (unit loop)
  "Write the constructors of LOOP, and a small product in each statement, by single elements."
  :obstacle (lambda (unit loop)
              (if (any (lambda (statement) (or (small-product unit statement) (constructor-assignments unit statement)))
                       (statements-inside loop))
                  (rewriting-obstacle unit loop)
                  (refuse unit loop 'shape "it has no constructor and no small product")))
  :rewrite (lambda (unit loop)
             (rewrite-statements (lambda (statement)
                                   (or (product-assignments unit statement) (constructor-assignments unit statement)
                                       (list statement)))
                                 (list loop))))
