;;; The dependences of random affine nests equal those found by running through their iterations.

(use-internal folded)

(load "tests/lisp/support.lisp")

(defun affine (indices)
  "A random affine expression in INDICES."
  (join (cons (between -2 2) (map (lambda (index) (format "(~a)*~a" (pick 0 0 1 1 -1 2 3) index)) indices)) " + "))

(defun random-body (indices)
  "Assignments and loops within the loops INDICES."
  (let ((element (lambda () (format "a(~a, ~a)" (affine indices) (if (zero? (below 2)) 0 (affine indices))))))
    (lines (several (between 1 2)
                    (lambda () (if (and (< (length indices) 3) (zero? (below 2)))
                                   (random-loop indices)
                                   (format "~a = ~a" (element) (element))))))))

(defun random-loop (indices)
  "A loop within the loops INDICES."
  (let ((index (nth (length indices) '(i j k))) (low (between -1 1)) (step (pick 1 1 1 2 -1 -2)))
    (let ((ends (list low (if (and indices (zero? (below 4))) (last indices) (+ low (between 0 4))))))
      (lines (format "do ~a = ~a, ~a" index (join (if (positive? step) ends (reverse ends)) ", ") step)
             (random-body (append indices (list index)))
             "end do"))))

(defun value-at (unit values expression)
  "EXPRESSION when the indices have VALUES."
  (folded unit values expression))

(defun instances (unit body values iterations)
  "Each access that BODY makes, in order, as (ELEMENT WRITE? LINE ITERATIONS)."
  (append-map (lambda (statement)
                (if (do-loop? statement)
                    (let ((`(,from ,to ,step) (map (partial value-at unit values) (loop-control statement))))
                      (append-map (lambda (index)
                                    (instances unit (loop-body statement)
                                               (cons (list (loop-index statement) index) values)
                                               (append iterations
                                                       `((,(statement-id statement) ,(* (sign step) index))))))
                                  (map (lambda (k) (+ from (* k step)))
                                       (range (max 0 (quotient (+ (- to from) step) step))))))
                    (map (lambda (element write?) (list (map (partial value-at unit values) (cddr element)) write?
                                                        (statement-line unit statement) iterations))
                         (list (fourth statement) (third statement)) '(nil t))))
              body))

(defun enumerated (unit)
  "The (KIND LINES DIRECTIONS) of the dependences of UNIT, from each pair of accesses to one element."
  (list->set
   (append-map (lambda (`(,_ . ,accesses))
                 (filter-map (lambda (`((,_ ,wrote? ,from ,before) (,_ ,writes? ,to ,after)))
                               (and (or wrote? writes?)
                                    (list (cond ((not wrote?) 'anti) (writes? 'output) (else 'flow)) (list from to)
                                          (map (lambda (`((,_ ,x) (,_ ,y))) (cond ((< x y) '<) ((> x y) '>) (else '=)))
                                               (take-while (lambda (`((,a ,_) (,b ,_))) (= a b)) (zip before after))))))
                             (pairs-of accesses)))
               (group-by first (instances unit (unit-body unit) nil nil)))))

(define found 0)
(in-batches 100 (lambda (size)
                  (dolist (unit (load-text (lines (map (lambda (k)
                                                         (lines (format "subroutine s~a(a)" k) "real a(-99:99,-99:99)"
                                                                (random-loop nil) "end"))
                                                       (range size)))))
                    (let ((analysed (list->set (map (lambda (d) (map (partial getf d) '(:kind :lines :directions)))
                                                    (test-dependence unit '(1))))))
                      (inc! found (set-size analysed))
                      (expect-equal "dependences" (enumerated unit) analysed unit)))))
(assert (> found *count*))
(println *count* " nests, " found " dependences")
