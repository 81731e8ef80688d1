;;; A sum along an anti-diagonal, as of beta(i,k-i) in a convolution, counts by columns instead: beta(k-j,j). The loop
;;; over k around it then walks each column, and the terms keep their order.

(defun with-diagonals-by-columns (form)
  "FORM with each loop along anti-diagonals counting their columns."
  (let ((unit (normal-form-unit form)))
    (if (and (structured? (normal-form-loop form))
             (any (partial diagonal-sum unit) (rest (nest-loops (normal-form-loop form)))))
        (with-normal-statements form (lambda (statement)
                                       (list (if-let (total (and (do-loop? statement) (diagonal-sum unit statement)))
                                                 (counted-from unit statement total)
                                                 statement))))
        form)))

(defun diagonal-sum (unit loop)
  "What the subscripts of each matrix in the innermost LOOP add up to, if it only reads those, and that is the index of
the loop around it plus a constant; else nil."
  (when-let* ((open? (and (eq? (loop-step loop) 1) (innermost? loop) (find-statement unit (statement-id loop))))
              (matrices (filter (lambda (element) (and (rest (cddr element)) (mentions? element (loop-index loop))))
                                (collect-nodes '(element) (loop-body loop))))
              (`(,total) (unique (map (lambda (`(element ,_ ,row ,column . ,_))
                                        (and (equal? row (loop-variable loop)) (affine-in? nil column)
                                             (plus row column)))
                                      matrices)))
              (around (last (counted-loops-around unit loop))))
    (and total (integer? (minus total (loop-variable around)))
         (not (any (lambda (statement) (member (third statement) matrices)) (statements-inside loop)))
         (can-recount? unit loop) total)))

(defun counted-from (unit loop total)
  "LOOP counting down, with TOTAL less its index for a new index."
  (loop-with loop :from (minus total (loop-first loop)) :to (minus total (loop-last loop)) :step -1
             :body (with-integers-replaced unit `((,(loop-variable loop) ,(minus total (loop-variable loop))))
                                           (loop-body loop))))
