;;; Which of a caller and its callees has the threads.

(defanswer would-thread-calls? (unit loop)
  "Whether LOOP, which calls procedures with loops, is to be threaded in their place."
  (and (not (thread-order-obstacle unit loop))
       (or (eq? *min-work* 0) (not (or (few-trips? unit loop) (starves-others? unit loop))))
       (or (loop-threading unit loop) (apply loop-threading (as-stood-in unit loop)))))

(defun starves-others? (unit loop)
  "Whether threading LOOP would keep threads out of a heavy procedure that others call too."
  (let* ((program (unit-program unit))
         (called (called-units unit loop))
         (shared? (lambda (index) (and (rest (getf (outline-of program index) :callers))
                                       (>= (usual-work (procedure-work program index)) *fork-work*)))))
    (and (any (lambda (index) (first-reached program index 'shared-heavy-callee shared?)) called)
         (let* ((below (all-callees program called)) (inside (list->set (cons (unit-ref unit :index) below))))
           (any (lambda (index)
                  (and (not (every (partial set-member? inside) (getf (outline-of program index) :callers)))
                       (>= (usual-work (procedure-work program index)) *fork-work*)))
                below)))))
