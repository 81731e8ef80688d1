;;; Plans for a parallel loop whose iterations each wait for themselves: a tridiagonal solve, a filter, the steps of a
;;; differential equation, the rounds of Newton's method. Strips of them run together.

(defun may-be-columns? (unit loop)
  "Whether LOOP holds, at a glance, a repetition or a recurrence that the plans for dense nests cannot see."
  (and (eq? (literal-step loop) 1)
       (or (repetition loop) (calls-loops? unit loop)
           (and (not (short-within? unit loop))
                (or (contains-node? '(call) loop) (array-statements-in unit loop)
                    (any (partial short-values unit) (statements-inside loop)))
                (any (lambda (inner)
                       (and (not (short-values unit inner)) (short-within? unit inner)
                            (member (loop-nature unit inner) '(recurrence serial))))
                     (inner-loops loop))))))

(defun column-plans (unit loop)
  "The plan that runs strips of the iterations of LOOP together, in a list."
  (and (may-be-columns? unit loop) (open-to-lanes? unit loop) (member (loop-nature unit loop) '(parallel reduction))
       (list (make-plan :root loop :long (list loop) :only-once? t :light? t :steps '((throughout side-by-side))))))

(defun side-by-side (nest)
  "NEST with strips of its root innermost, once all that would stand in their way is written out."
  (let* ((root (first (root-loops nest)))
         (plain (with-scalars-only nest root))
         (plain (if (repetition (find-loop plain root)) (run-step plain 'flag-repetition (find-loop plain root) nil) plain))
         (loop (find-loop plain root))
         (walks-columns? (any (lambda (inner) (strided-elements plain inner (loop-index loop)))
                              (filter innermost? (rest (nest-loops loop)))))
         (size (or *strip* (* (vector-width) (if walks-columns? 4 8))))
         (stripped (run-step (with-proved plain (list loop)) 'strip-mine loop (list size)))
         (done (if (repetition loop)
                   (with-vector-forms (run-step stripped 'lockstep (find-loop stripped root) nil) root)
                   (let ((sunk (run-step stripped 'sink (find-loop stripped root) '(all))))
                     (fold with-columns-buffered sunk (root-lanes sunk))))))
    (when (or (holds-unsized? done) (and (repetition loop) (vector-obstacle? done (find-loop done root))))
      (*on-refusal* (refuse nest root 'shape "its strips cannot run in vectors")))
    done))

(defun holds-unsized? (nest)
  "Whether NEST still names an array that is `unsized?`."
  (any (lambda (name) (unsized? (find-symbol nest name))) (mentioned-names (unit-body nest))))

(defun root-lanes (nest)
  "The loops of NEST over a strip of its root, but for those that run once for each strip."
  (filter (lambda (loop) (and (eq? (loop-index loop) (nest-root (unit-nest nest))) (> (loop-depth nest loop) 2)))
          (unit-loops nest)))

(defun with-columns-buffered (nest old)
  "NEST with loops of their own for the loads and stores that cross the columns of its loop OLD, if that has the
arithmetic to repay them. gfortran gives up vectors for such a stride when it is constant."
  (let* ((loop (find-loop nest old))
         (jumping (strided-elements nest loop (loop-index loop)))
         (jumps? (lambda (tree) (any (lambda (element) (occurs? element tree)) jumping)))
         (choose (match-lambda
                  (`(assign ,_ ,target ,value)
                   (cond ((designator? value) nil)
                         (else (append (and (jumps? target) (list value))
                                       (filter (lambda (element) (occurs? element value)) jumping)))))
                  (_ nil))))
    (or (and jumping (innermost? loop) (>= (arithmetic-cost nest loop) (* +work-per-buffer+ (length jumping)))
             (attempt (lambda ()
                        (let* ((named (tried nest 'name-parts loop choose)) (loop (find-loop named old))
                               (named (tried named 'rename-temporaries loop
                                             (mentioned-names (filter jumps? (loop-body loop)))))
                               (loop (find-loop named old)))
                          (and (not (fission-shape-obstacle named loop))
                               (run-step named 'fission loop (list (statement-stages named loop jumps?))))))))
        nest)))

(define +work-per-buffer+ 6 "The operations for each element that jumps with which a buffer for it pays.")
