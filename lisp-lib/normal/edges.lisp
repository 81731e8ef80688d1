;;; The ends of a row apart from its interior, where neighbours wrap round, are clamped, or take another branch.

(define +widest-edge+ 3 "No more iterations than this are taken off each end of a loop.")

(defun with-edges-peeled (form)
  "FORM with loops of their own for the ends of each innermost loop whose other iterations are then plainer."
  (fold (lambda (form loop)
          (if-let (widest (with-interior form loop +widest-edge+))
              (any (lambda (width)
                     (let ((narrower (if (= width +widest-edge+) widest (with-interior form loop width))))
                       (and narrower (equal? (interior-body narrower loop) (interior-body widest loop)) narrower)))
                   (range 1 (1+ +widest-edge+)))
              form))
        form
        (let ((unit (normal-form-unit form)) (root (normal-form-loop form)))
          (and (contains-node? '(if intrinsic) root) (structured? root)
               (filter (lambda (loop) (and (innermost? loop) (minds-its-ends? unit loop) (can-peel? unit loop)))
                       (rest (nest-loops root)))))))

(defun interior-body (form loop)
  "The statements that FORM has in LOOP."
  (loop-body (find-loop (normal-form-unit form) loop)))

(defun minds-its-ends? (unit loop)
  "Whether LOOP compares an integer that it changes with one near an end of its range, or divides it by that."
  (let ((near-end? (lambda (operand)
                     (any (lambda (gap) (and (integer? gap) (<= (abs gap) +widest-edge+)))
                          (map (partial minus operand) (list (loop-first loop) (loop-last loop)))))))
    (any (match-lambda
          ((or `(intrinsic ,(or 'min 'max 'mod 'modulo) ,a ,b) `(,(or '== '/= '< '<= '> '>=) ,a ,b))
           (and (scalar-integer? unit a) (scalar-integer? unit b) (not (contains-node? '(element) (list a b)))
                (any (lambda (`(,moving ,fixed)) (and (not (invariant-in? unit loop moving)) (near-end? fixed)))
                     `((,a ,b) (,b ,a)))))
          (_ nil))
         (collect-nodes '(intrinsic == /= < <= > >=) (loop-body loop)))))

(defun can-peel? (unit loop)
  "Whether LOOP can be cut into three, and may be long and fit for vectors."
  (and (eq? (literal-step loop) 1) (not (control-obstacle unit loop)) (safe-bounds? unit loop)
       (invariant-in? unit loop (loop-control loop)) (>= (or (constant-value unit (trip-count unit loop)) 16) 16)
       (every (lambda (end) (equal? (wider-type (expression-type unit end) (index-type unit loop))
                                    (index-type unit loop)))
              (loop-control loop))
       (parallel-as-it-is? unit loop)))

(defun with-interior (form loop width)
  "FORM with WIDTH iterations cut off each end of LOOP, and with what that settles; nil if it is nothing in the rest."
  (when-let* ((unit (normal-form-unit form))
              (`(,from ,to) (list (plus (loop-first loop) width) (minus (loop-last loop) width)))
              (`(,conditions) (assuring-conditions unit (normal-form-loop form) (find-loop unit loop)
                                                   `((<= ,from ,to))))
              (edge (lambda (from to)
                      (as-if-written (duplicate-statements unit (list (loop-with loop :from from :to to))))))
              (cut (with-loop-replaced form loop (lambda ()
                                                   `(,@(edge (loop-first loop) (plus from -1))
                                                     ,(loop-with loop :from from :to to)
                                                     ,@(edge (plus to 1) (loop-last loop)))))))
    (let* ((unit (normal-form-unit cut))
           (interior (find-loop unit loop))
           (pieces (filter (lambda (piece) (= (source-id (statement-id piece)) (source-id (statement-id loop))))
                           (nest-loops (normal-form-loop cut))))
           (settled (lambda (piece) (loop-with piece :body (settled-body unit (loop-body piece))))))
      (and (not (equal? (settled interior) interior))
           (with-conditions (with-normal-statements cut (lambda (statement)
                                                          (list (if (member statement pieces)
                                                                    (settled statement)
                                                                    statement))))
                            conditions)))))

(defun with-loop-replaced (form loop make)
  "FORM with the statements that MAKE returns, within `edit-unit`, for its inner LOOP."
  (with-normal-loop form (lambda () (first (replace-statements `((,loop ,(make))) (list (normal-form-loop form)))))))

(defun settled-body (unit body)
  "The statements BODY of UNIT, without the choices among integers whose outcome is known there."
  (append-map (lambda (statement)
                (match statement
                  (`(if ,id nil ,test ,then ,otherwise)
                   :when (not (calls-procedure? test))
                   (match (settled-test unit statement test)
                     (t (settled-body unit then))
                     (nil (settled-body unit otherwise))
                     (open `((if ,id nil ,open ,(settled-body unit then) ,(settled-body unit otherwise))))))
                  (`(assign . ,_) (list (if (calls-procedure? statement)
                                            statement
                                            (rewrite (partial settled-choice unit statement) statement))))
                  ((? do-loop?) (list (loop-with statement :body (settled-body unit (loop-body statement)))))
                  (_ (list statement))))
              body))

(defun settled-test (unit statement test)
  "TEST at STATEMENT without the comparisons of integers whose outcome is known: t, nil or a condition."
  (match test
    (`(,(and head (or 'and 'or)) ,a ,b)
     (let ((`(,x ,y) (map (partial settled-test unit statement) (list a b))) (neutral (eq? head 'and)))
       (cond ((eq? x neutral) y) ((eq? y neutral) x) ((not (and (pair? x) (pair? y))) (not neutral))
             (else (list head x y)))))
    (`(,(and head (or 'paren 'not)) ,inner)
     (match (settled-test unit statement inner)
       ((? pair? open) (list head open))
       (known (if (eq? head 'not) (not known) known))))
    (_ (cond ((not (integer-comparison? unit test)) test)
             ((proves? unit statement test) t)
             ((proves? unit statement (negated unit test)) nil)
             (else test)))))

(defun settled-choice (unit statement node)
  "NODE of STATEMENT as the integer that it comes to there, if it is a choice or a remainder that is known."
  (let* ((holds? (lambda (. tests) (every (partial proves? unit statement) tests)))
         (chosen (match node
                   (`(intrinsic ,name ,a ,b . ,more)
                    :when (and (testable-trips? unit a) (testable-trips? unit b))
                    (match (cons name more)
                      (`(min) (cond ((holds? `(<= ,a ,b)) a) ((holds? `(<= ,b ,a)) b) (else nil)))
                      (`(max) (cond ((holds? `(>= ,a ,b)) a) ((holds? `(>= ,b ,a)) b) (else nil)))
                      (`(,(or 'mod 'modulo)) (find (lambda (left) (holds? `(>= ,left 0) `(< ,left ,b)))
                                                   `(,a ,(minus a b) ,@(and (eq? name 'modulo) (list (plus a b))))))
                      (`(merge ,test) (match (settled-test unit statement test) (t a) (nil b) (_ nil)))
                      (_ nil)))
                   (`(intrinsic abs ,a) (and (testable-trips? unit a) (holds? `(>= ,a 0)) a))
                   (_ nil))))
    (if (and chosen (equal? (expression-type unit chosen) (expression-type unit node))
             (not (folds? unit chosen)))
        (if (matches? chosen `(var ,_)) chosen `(paren ,chosen))
        node)))
