;;; MATMUL, split along the last dimension of its result. Each part is still a call of the intrinsic, whose library
;;; routine is tuned; it is slow only on a transposed operand, which is therefore stored first.

(define +product-columns+ 64 "The columns of a matrix product that one call computes.")
(define +product-rows+ 256 "The same for the elements of the product of a matrix and a vector.")

(defun product-view (unit call a b)
  "The view of the CALL of MATMUL on A and B."
  (when *strict-fp* (give-up "--strict-fp keeps the order of its terms"))
  (let* ((`(,left ,right) (map (lambda (operand) (without-trace (lambda () (ranked-view unit operand)))) (list a b)))
         (extents (append (butlast (array-view-extents left)) (rest (array-view-extents right))))
         (result (scratch-array! unit "matrix_product" call extents))
         (by-rows? (= (view-rank right) 1))
         (whole (stored-operand! unit (if by-rows? b a) (if by-rows? right left)))
         (part (operand-parts unit (if by-rows? a b) (if by-rows? 0 1)))
         (width (if by-rows? +product-rows+ +product-columns+))
         (from (new-temporary "first" 'index))
         (to `(intrinsic min ,(plus from (1- width)) (index-valued ,(last extents)))))
    (for-each add-trait! '(reorders product))
    (unless *min-work* (add-condition! `(> ,(last extents) ,width)))
    (add-depth! (first (array-view-extents right)))
    (add-step! (new-loop (second from) 1 (last extents) width
                         (element-code
                          (lambda ()
                            (list (new-assignment (last-range result extents from to)
                                                  (if by-rows?
                                                      `(intrinsic matmul ,(part from to) ,whole)
                                                      `(intrinsic matmul ,whole ,(part from to)))))))))
    (scratch-view result extents)))

(defun last-range (array extents from to)
  "The section of ARRAY, of EXTENTS, whose last subscript runs from FROM to TO."
  (with-subscripts array `(,@(map (constantly '(range nil nil nil)) (rest extents)) (range ,from ,to nil))))

(defun plain-section? (unit expression)
  "Whether EXPRESSION is a designator without a vector subscript."
  (and (designator? expression) (not (definition-of (designator-name expression)))
       (every (lambda (subscript) (or (matches? subscript `(range . ,_)) (scalar-expression? unit subscript)))
              (append-map cdr (designator-parts expression)))))

(defun stored-operand! (unit operand view)
  "A designator for the values of OPERAND, which has VIEW."
  (if (plain-section? unit operand)
      operand
      (let ((array (scratch-array! unit "operand" operand (array-view-extents view))))
        (add-step! (new-assignment (last-range array (array-view-extents view) nil nil) operand))
        array)))

(defun operand-parts (unit operand k)
  "A function from two subscripts, counted from 1, to that part of the matrix OPERAND along its dimension K."
  (let* ((view (ranked-view unit operand)) (extents (array-view-extents view)))
    (if (plain-section? unit operand)
        (partial section-between view k)
        (let ((stored (scratch-view (scratch-array! unit "operand" operand extents) extents)))
          (lambda (from to)
            (before-element! (list (copying-loops view stored k from to)))
            (section-between stored k from to))))))

(defun copying-loops (view stored k from to)
  "The nest that copies the matrix VIEW into the view STORED, from FROM to TO along its dimension K."
  (let* ((index (new-temporary "k" 'index))
         (copy (lambda (across)
                 (let ((positions (inserted-at k (minus index 1) (list across))))
                   (list (new-assignment (element-at stored positions) (element-at view positions)))))))
    (loop-over "k" (nth (- 1 k) (array-view-extents view))
               (lambda (across) (list (new-loop (second index) from to 1 (element-code (partial copy across))))))))

(defun section-between (view k from to)
  "The section of the matrix VIEW, whose elements are designators, from FROM to TO along its dimension K."
  (let* ((positions (positions-for (array-view-extents view)))
         (ends (map-indexed (lambda (i extent) (if (= i k) (list from to) (list 1 extent))) (array-view-extents view)))
         (ranged (lambda (subscript)
                   (if-let (`(,position) (positions-in subscript))
                       `(range ,@(map (lambda (end) (simplify-integer (substitute `((,position (- ,end 1))) subscript)))
                                      (nth (index-of position positions) ends))
                               ,(match (index-coefficient subscript (second position)) (1 nil) (stride stride)))
                       subscript))))
    (rewrite (match-lambda (`(element ,name . ,subscripts) `(element ,name ,@(map ranged subscripts)))
                           (`(component ,base ,name . ,subscripts) `(component ,base ,name ,@(map ranged subscripts)))
                           (other other))
             (element-at view positions))))
