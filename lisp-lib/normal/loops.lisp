;;; Loops that stand for others: one index over a whole matrix, steps that take turns at two sets of sweeps, and one
;;; loop for several walls of a grid.

(defun uncollapsed (form)
  "FORM with two loops for each that runs over the product of two extents, and divides its index by the first."
  (let ((unit (normal-form-unit form)))
    (fold (lambda (form loop)
            (or (when-let* ((`(,rows ,columns) (collapsed-extents unit loop))
                            (`(,conditions) (assuring-conditions unit (normal-form-loop form) loop `((>= ,rows 1)))))
                  (with-conditions (with-normal-statements form
                                                           (lambda (statement)
                                                             (list (if (same-statement? statement loop)
                                                                       (two-loops unit statement rows columns)
                                                                       statement))))
                                   conditions))
                form))
          form
          (and (contains-node? '(/) (normal-form-loop form)) (structured? (normal-form-loop form))
               (take (filter (partial collapsed-extents unit) (nest-loops (normal-form-loop form))) 1)))))

(defun from-start? (loop expression)
  "Whether EXPRESSION counts the iterations of LOOP from 0."
  (and (affine-in? nil expression) (eq? (minus expression (minus (loop-variable loop) (loop-first loop))) 0)))

(defun collapsed-extents (unit loop)
  "(ROWS COLUMNS) if LOOP has ROWS times COLUMNS iterations, and divides their number by ROWS; else nil."
  (any (match-lambda
        (`(/ ,(? (partial from-start? loop)) ,rows)
         (when-let* ((plain? (and (eq? (literal-step loop) 1) (equal? (index-type unit loop) +default-integer+)
                                  (every (partial fixed-integer? unit loop) (cons rows (loop-control loop)))
                                  (not (control-obstacle unit loop)) (own-index? unit loop)))
                     (trips (full-poly (plus (minus (loop-last loop) (loop-first loop)) 1)))
                     (columns (whole-steps trips (full-poly rows))))
           (and (equal? trips (poly* columns (full-poly rows))) (not (member (constant-value unit rows) '(0 1 2 3 4)))
                (list rows (poly->expression columns)))))
        (_ nil))
       (and (contains-node? '(*) (loop-last loop)) (collect-nodes '(/) (loop-body loop)))))

(defun two-loops (unit loop rows columns)
  "LOOP as one over its COLUMNS around one over its ROWS, within `edit-unit`."
  (let* ((`(,row ,column) (map (lambda (suffix)
                                 `(var ,(declare-variable! unit (str (display-name (loop-index loop)) suffix))))
                               '("_row" "_column")))
         (body (rewrite (match-lambda
                         (`(/ ,(? (partial from-start? loop)) ,(? (partial equal? rows))) column)
                         (`(intrinsic ,(or 'mod 'modulo) ,(? (partial from-start? loop)) ,(? (partial equal? rows)))
                          row)
                         (other other))
                        (loop-body loop)))
         (index `(paren ,(plus (loop-first loop) row (times column rows)))))
    (loop-with loop :index (second column) :from 0 :to (plus columns -1)
               :body (list (new-loop (second row) 0 (plus rows -1) 1
                                     (with-integers-replaced (with-new-symbols unit) `((,(loop-variable loop) ,index))
                                                             body))))))

(defun with-turns-in-rows (form)
  "FORM, if it is a time loop, with each IF that chooses its sweeps by the number of the step inside their rows."
  (let ((unit (normal-form-unit form)) (root (normal-form-loop form)))
    (if (and (any (partial takes-turns? unit root) (loop-body root))
             (not (mentions? (stored-elements root) (loop-index root))))
        (with-normal-loop form
                          (lambda ()
                            (loop-with root :body (append-map (lambda (statement)
                                                                (if (takes-turns? unit root statement)
                                                                    (turns-in-rows unit statement)
                                                                    (list statement)))
                                                              (loop-body root)))))
        form)))

(defun takes-turns? (unit root statement)
  "Whether STATEMENT of ROOT is an IF that only the index of ROOT decides, and that holds nests of fixed rows."
  (when-let (`(if ,_ nil ,test ,(? pair? then) ,(? pair? otherwise)) statement)
    (and (mentions? test (loop-index root)) (safe-condition? unit test) (invariant-in? unit statement test)
         (every (lambda (loop)
                  (and (do-loop? loop) (inner-loops loop) (literal-step loop) (safe-bounds? unit loop)
                       (not (control-obstacle unit loop)) (invariant-in? unit root (loop-control loop))
                       (definable? unit root (find-variable unit (loop-index loop)))
                       (own-index? unit statement (loop-index loop))
                       (set-before-use? (loop-index loop) (list statement))
                       (not (placement-obstacle unit statement (loop-control loop)))))
                (append then otherwise))
         (structured? root))))

(defun turns-in-rows (unit `(if ,_ ,_ ,test ,then ,otherwise))
  "The nests of both branches of this IF, each with its test around the body of its outermost loop."
  (append-map (lambda (loops holds)
                (map (lambda (loop) (loop-with loop :body (list (new-if holds (loop-body loop))))) loops))
              (list then otherwise) (list test (negated unit test))))

(defun with-walls-apart (form)
  "FORM, if it is a time loop, with a loop for each wall of the grid where one sets several. Those lie in far rows."
  (let ((unit (normal-form-unit form)) (root (normal-form-loop form)))
    (if (and (any sets-walls? (loop-body root)) (any inner-loops (inner-loops root))
             (not (mentions? (map stored-elements (remove innermost? (inner-loops root))) (loop-index root))))
        (with-normal-loop form
                          (lambda ()
                            (loop-with root :body (append-map (lambda (loop)
                                                                (if (and (sets-walls? loop)
                                                                         (not (distribution-obstacle unit loop)))
                                                                    (distributed-loops unit loop)
                                                                    (list loop)))
                                                              (loop-body root)))))
        form)))

(defun sets-walls? (statement)
  "Whether STATEMENT is a loop of assignments to elements of matrices, along one row and also elsewhere."
  (and (do-loop? statement) (rest (loop-body statement))
       (every (lambda (inner) (matches? inner `(assign ,_ (element ,_ ,_ ,_ . ,_) ,_))) (loop-body statement))
       (let ((rows (unique (map last (stored-elements statement)))))
         (and (rest rows) (not (every (lambda (row) (mentions? row (loop-index statement))) rows))))))
