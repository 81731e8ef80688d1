;;; Other ways to count the same iterations: normalization and collapsing.

(defun counted-index (loop done)
  "The index of LOOP after the expression DONE iterations."
  (plus (loop-first loop) (times (or (literal-step loop) `(paren ,(loop-step loop))) `(paren ,done))))

(deftransformation normalize (unit loop)
  "Have LOOP count from 1 in steps of 1.

(loop-control (find-loop (normalize (read-unit \"examples/kernels.f90\" 'shift) 'i) 'i)) => (1 (- (var n) 1) 1)"
  :obstacle shape-obstacle
  :rewrite (lambda (unit loop)
             (list (loop-with loop :from 1 :to (trip-count unit loop) :step 1
                              :body (substitute-variable (loop-index loop)
                                                         (counted-index loop (minus (loop-variable loop) 1))
                                                         (loop-body loop))))))

(defun collapse-obstacle (unit loop)
  "Why LOOP and the loop in it cannot become one, or nil."
  (or (shape-obstacle unit loop)
      (band-obstacle unit loop '((1 0) (0 1)))
      (shape-obstacle unit (first (loop-body loop)))
      (and (not (and (rectangular? (take (perfect-nest loop) 2)) (literal-step (first (loop-body loop)))))
           (refuse unit loop 'shape "the inner bounds depend on the outer index, or the inner step is not a number"))
      (and (not (intrinsic-available? unit 'int))
           (refuse unit loop 'intrinsic "a name of this unit hides the intrinsic int"))))

(defun collapsed-loop (unit loop)
  "One loop over the iterations of LOOP and of the loop in it. It counts in 64 bits."
  (let* ((inner (first (loop-body loop)))
         (wide (lambda (loop least)
                 `(intrinsic int ,(maximum-of (or (constant-value unit (trip-count unit loop))
                                                  (trip-count unit loop))
                                              least)
                             8)))
         (counter `(var ,(declare-variable! unit 'point :type '(integer 8))))
         (recover (lambda (loop done)
                    (new-assignment (loop-variable loop)
                                    (counted-index loop (if (wide-index? unit loop) done `(intrinsic int ,done)))))))
    (list (loop-with loop :index (second counter) :from 0 :to `(- (* ,(wide loop 0) ,(wide inner 0)) 1) :step 1
                     :body `(,(recover loop `(/ ,counter ,(wide inner 1)))
                             ,(recover inner `(intrinsic mod ,counter ,(wide inner 1)))
                             ,@(loop-body inner))))))

(deftransformation collapse (unit loop)
  "Make one loop of LOOP and the one loop that it holds.

(loop-indices (collapse (read-unit \"examples/kernels.f90\" 'wave) 'j)) => (point)"
  :obstacle collapse-obstacle :rewrite collapsed-loop)
