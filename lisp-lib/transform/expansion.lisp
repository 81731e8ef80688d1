;;; Expansion: a temporary gets a copy for each iteration of a loop, along a new dimension.

(defun plain-use? (unit `(,statement ,reference))
  "Whether this use of a variable is of one element, in a place where any other may stand."
  (and (not (reference-indirect reference))
       (matches? (reference-designator reference) `(,(or 'var 'element) . ,_))
       (scalar-expression? unit (reference-designator reference))
       (or (statement-is? statement 'assign 'if 'call 'do 'while)
           (matches? statement `(intrinsic-call ,_ random_number ,_)))
       (not (and (do-loop? statement) (write-reference? reference)))
       (not (passes-aggregate? reference))
       (reference-parts reference)))

(defun only-plain-uses? (unit loop variable &key inquired)
  "Whether each mention of VARIABLE in the body of LOOP is a plain use of a number or a logical value. If it may be
INQUIRED about, asking for its bounds does not count."
  (let* ((name (variable-name variable))
         (uses (variable-uses unit loop variable))
         (designators (map (compose reference-designator second) uses)))
    (and (type-bytes (variable-type variable))
         (not (variable-has? variable 'pointer))
         (every (partial plain-use? unit) uses)
         (not (contains-node? '(implied-do) loop))
         (every (lambda (node) (or (not (eq? (second node) name)) (member node designators)))
                (collect-nodes '(var element) ((if inquired without-inquired identity) (loop-body loop)))))))

(defun searches-whole? (name statement)
  "Whether STATEMENT gives a scalar an extreme of the whole array NAME, or its position."
  (match statement
    (`(assign ,_ (var ,_) (intrinsic ,(or 'minval 'maxval 'minloc 'maxloc) (var ,array) . ,options))
     (and (eq? array name) (= (mention-count name statement) 1)))
    (_ nil)))

(defun only-searched-whole? (unit loop variable)
  "Whether LOOP uses the array VARIABLE plainly, but for asking its bounds and for its extremes."
  (let* ((name (variable-name variable))
         (`(,searches ,others) (partition (compose (partial searches-whole? name) first)
                                          (variable-uses unit loop variable)))
         (designators (map (compose reference-designator second) others)))
    (and searches (= (variable-rank variable) 1) (type-bytes (variable-type variable))
         (not (variable-has? variable 'pointer)) (not (variable-has? variable 'new))
         (not (contains-node? '(implied-do) loop)) (every (partial plain-use? unit) others)
         (every (lambda (node) (or (not (eq? (second node) name)) (member node designators)))
                (collect-nodes '(var element)
                               (without-inquired (substitute (map (lambda (use) (list (first use) 0)) searches)
                                                             (loop-body loop))))))))

(defun expansion-obstacle (unit loop variable)
  "Why the temporary VARIABLE of LOOP cannot be given a further dimension, or nil."
  (let ((refusal (lambda (why)
                   (refuse unit loop 'not-private (format "~a cannot be expanded: ~a" (variable-label variable) why)
                           :variable variable))))
    (cond ((not (or (only-plain-uses? unit loop variable :inquired (deferred-shape? variable))
                    (only-searched-whole? unit loop variable)))
           (refusal "it is used as a whole, or passed on"))
          ((and (unsized? (find-symbol unit (variable-name variable)))
                (not (every (lambda (end) (and (testable-trips? unit end) (invariant-in? unit loop end)
                                               (not (mentions? end (loop-index loop)))))
                            (flatten-once (declared-ranges variable)))))
           (refusal "its size is not known before the loop"))
          ((>= (variable-rank variable) 7) (refusal "it has too many dimensions"))
          ((not (and (member (literal-step loop) '(1 -1)) (safe-bounds? unit loop)))
           (refusal "the loop has no plain range"))
          ((not (every (partial intrinsic-available? unit) '(lbound ubound allocated)))
           (refusal "an intrinsic is hidden"))
          (else nil))))

(defun declared-ranges (variable)
  "The (LOW HIGH) of each dimension of VARIABLE, as expressions that hold wherever it exists."
  (map-indexed (lambda (k `(bounds . ,ends))
                 (map (lambda (end inquiry)
                        (if (or (integer? end)
                                (and (pair? end) (not (assumed-size? variable)) (variable-has? variable 'new)))
                            end
                            `(intrinsic ,inquiry (var ,(variable-name variable)) ,(1+ k))))
                      ends '(lbound ubound)))
               (variable-shape variable)))

(defun expanded-body (unit loop variable leading? body)
  "BODY with VARIABLE replaced by an array with a dimension for LOOP, which is the first if LEADING?."
  (let* ((name (variable-name variable))
         (`(,origin ,extent) (range-frame (loop-low loop) (loop-high loop)))
         (place (lambda (new others) (if leading? (cons new others) (append others (list new)))))
         (array (declare-scratch! unit (str (first (split (str (variable-label variable)) "_by_")) "_by_"
                                            (display-name (loop-index loop)))
                                  name (place (list 1 extent) (declared-ranges variable))
                                  (and (variable-has? variable 'allocatable) name))))
    (rewrite (match-lambda
              (`(,(or 'var 'element) ,(? (partial eq? name)) . ,subscripts)
               `(element ,array ,@(place (plus (minus (loop-variable loop) origin) 1) subscripts)))
              (`(intrinsic ,(and search (or 'minval 'maxval 'minloc 'maxloc)) (element ,(? (partial eq? array)) ,own)
                           . ,options)
               `(intrinsic ,search (element ,array ,@(place own '((range nil nil nil)))) ,@options))
              ;; The array that was asked for its bounds still has them.
              (`(intrinsic ,(and inquiry (or 'size 'lbound 'ubound)) (element ,(? (partial eq? array)) ,_) . ,options)
               `(intrinsic ,inquiry (var ,name) ,@options))
              (other other))
             body)))

(defun named-expansion-obstacle (unit loop name)
  "Why the variable NAME cannot be expanded along LOOP, or nil."
  (or (shape-obstacle unit loop)
      (let ((variable (find-variable unit name)))
        (if (and variable (member variable (written-variables unit loop)) (temporary-of? unit loop variable))
            (expansion-obstacle unit loop variable)
            (refuse unit loop 'not-private (format "~a is not a temporary of each iteration" name) :variable name)))))

(deftransformation expand (unit loop name)
  "Give the scalar or work array NAME a copy for each iteration of LOOP, so that the loop can be distributed.

(define unit (expand (read-unit \"examples/kernels.f90\" 'apply) 'i 's))
(fortran-text (third (first (loop-body (find-loop unit 'i))))) => \"s_by_i(i)\""
  :obstacle named-expansion-obstacle
  :rewrite (lambda (unit loop name)
             (list (loop-with loop :body (expanded-body unit loop (find-variable unit name) nil (loop-body loop))))))
