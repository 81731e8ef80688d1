;;; Sums over windows that are clamped, cut off or wrapped round at the ends of a row. Most of a row needs none of that.

(defun with-centred-windows (form)
  "FORM with each loop over the neighbours of an element of a row counting from that element."
  (let ((unit (normal-form-unit form)) (root (normal-form-loop form)))
    (if (and (any (partial window-centre unit root) (rest (nest-loops root))) (structured? root))
        (with-normal-statements form (lambda (statement)
                                       (list (if-let (centre (and (do-loop? statement)
                                                                  (window-centre unit root statement)))
                                                 (centred-on unit statement centre)
                                                 statement))))
        form)))

(defun window-centre (unit root loop)
  "The index of a parallel loop of the nest ROOT that stores a row, if LOOP reads a window of a row around it; or nil."
  (and (eq? (loop-step loop) 1) (intersection (mentioned-names (loop-first loop)) (mentioned-names (loop-last loop)))
       (not (mentions? (stored-elements loop) (loop-index loop)))
       (any (lambda (around)
              (and (do-loop? around) (not (same-statement? around loop)) (stores-a-row? around)
                   (window-ends? around (limits 'max (loop-first loop)))
                   (window-ends? around (limits 'min (loop-last loop)))
                   (null? (intersection (mentioned-names (map (compose cdr cddr) (collect-nodes '(element) loop)))
                                        (map loop-index (list loop around))))
                   (equal? (index-type unit around) (index-type unit loop)) (safe-bounds? unit loop)
                   (can-recount? unit loop) (parallel-as-it-is? unit around) (loop-variable around)))
            (loops-within unit root (find-loop unit loop)))))

(defun window-ends? (around ends)
  "Whether some of ENDS move with the index of the loop AROUND, and the others are near its own ends, and so not huge."
  (let ((`(,moving ,fixed) (partition (lambda (end) (eq? (index-coefficient end (loop-index around)) 1)) ends)))
    (and moving
         (every (lambda (end)
                  (any (lambda (own) (let ((gap (minus end own))) (and (integer? gap) (<= (abs gap) +widest-edge+))))
                       (take (loop-control around) 2)))
                fixed))))

(defun centred-on (unit loop centre)
  "LOOP with the integer CENTRE taken from its index."
  (let ((moved (lambda (side bound) (map (lambda (end) (minus end centre)) (limits side bound))))
        (index (loop-variable loop)))
    (loop-with loop :from (apply maximum-of (moved 'max (loop-first loop)))
               :to (apply minimum-of (moved 'min (loop-last loop)))
               :body (with-integers-replaced unit `((,index ,(plus index centre))) (loop-body loop)))))

(defun with-whole-windows (form loops)
  "FORM with loops of their own for the iterations of its LOOPS whose windows cross an end of the range."
  (let ((unit (normal-form-unit form)) (root (normal-form-loop form)))
    (fold (lambda (form loop) (or (with-window-interior form (find-loop (normal-form-unit form) loop)) form))
          form
          (and (inner-loops root) (contains-node? '(if intrinsic) root) (structured? root)
               (filter (lambda (loop)
                         (and (inner-loops loop) (stores-a-row? loop) (window-margins unit loop) (can-peel? unit loop)
                              (every (lambda (sharing) (member (sharing-kind sharing) '(shared private)))
                                     (loop-sharings unit loop))))
                       loops)))))

(defun stores-a-row? (loop)
  "Whether LOOP stores into neighbouring elements."
  (any (lambda (element) (eq? (index-coefficient (third element) (loop-index loop)) 1)) (stored-elements loop)))

(defun moving-part (loop expression)
  "The integer EXPRESSION as it is far from the ends of LOOP, going by the text: each scalar has the value that LOOP
first gives it, and each choice is for the operand that moves."
  (let ((index (loop-index loop)))
    (rewrite (match-lambda
              ((and node `(intrinsic ,(or 'min 'max 'abs) . ,operands))
               (match (filter (lambda (operand) (mentions? operand index)) operands)
                 (`(,only) `(paren ,only))
                 (_ node)))
              (other other))
             (fold (lambda (expression `(assign ,_ ,target ,value))
                     (if (and (matches? target `(var ,_)) (not (occurs? target value)) (mentions? value index))
                         (substitute `((,target (paren ,value))) expression)
                         expression))
                   expression (collect-nodes '(assign) loop)))))

(defun turning-gaps (node)
  "The integers that are zero where the choice or comparison NODE takes another turn."
  (match node
    (`(intrinsic ,(or 'mod 'modulo) ,a ,b) `(,a (- ,a (paren ,b)) (- ,a (* 2 (paren ,b)))))
    (`(intrinsic abs ,a) (list a))
    ((or `(intrinsic ,(or 'min 'max) ,a ,b) `(,(or '< '<= '> '>=) ,a ,b)) `((- ,a (paren ,b))))
    (_ nil)))

(defun turning-points (unit loop statement)
  "The values of the index of LOOP at which a choice among integers in its STATEMENT turns."
  (filter-map (lambda (gap)
                (when-let* ((plain (and (scalar-integer? unit gap) (moving-part loop gap)))
                            (factor (and (testable-trips? unit plain) (index-coefficient plain (loop-index loop)))))
                  (and (member factor '(1 -1)) (minus (loop-variable loop) (times factor `(paren ,plain))))))
              (append-map turning-gaps (collect-nodes '(intrinsic < <= > >=) (statement-header statement)))))

(defun window-margins (unit loop)
  "(FROM TO): the iterations of LOOP in which no choice within its inner loops is likely to turn; or nil."
  (let ((lows nil) (highs nil) (span (mentioned-names (minus (loop-last loop) (loop-first loop)))))
    (dolist (statement (filter (lambda (own) (statement-is? own 'assign 'if))
                               (append-map statements-inside (inner-loops loop))))
      (dolist (point (turning-points unit loop statement))
        (let* ((window (filter do-loop? (rest (loops-within unit loop statement))))
               (extreme (lambda (side)
                          (fold (lambda (point inner) (and point (literal-step inner) (extreme-over inner side point)))
                                point (reverse window))))
               (near? (lambda (point end other)
                        (let ((gaps (and point (list (minus point end) (minus point other)))))
                          (and gaps (fixed-integer? unit loop point)
                               (if (every integer? gaps)
                                   (< (* 8 (abs (first gaps))) (abs (second gaps)))
                                   (not (intersection span (mentioned-names (first gaps))))))))))
          (cond ((not (intersection (map loop-index window) (mentioned-names point))) nil)
                ((near? (extreme 'high) (loop-first loop) (loop-last loop)) (push! (plus (extreme 'high) 1) lows))
                ((near? (extreme 'low) (loop-last loop) (loop-first loop)) (push! (plus (extreme 'low) -1) highs))))))
    (and (or lows highs)
         (list (if lows (apply maximum-of (unique lows)) (loop-first loop))
               (if highs (apply minimum-of (unique highs)) (loop-last loop))))))

(defun with-window-interior (form loop)
  "FORM with LOOP cut to its `window-margins`, and with what that settles; nil if it is nothing."
  (when-let* ((unit (normal-form-unit form))
              (root (normal-form-loop form))
              (`(,from ,to) (window-margins unit loop))
              ;; Each margin is tested by itself too, since their sum may overflow.
              (`(,conditions) (assuring-conditions unit root loop
                                                   `((<= ,(loop-first loop) ,from) (<= ,from ,(loop-last loop))
                                                     (<= ,(loop-first loop) ,to) (<= ,to ,(loop-last loop))
                                                     (<= ,from ,to))))
              (cut (with-ends-cut form loop from to))
              (settled (with-settled-loop (with-settled-loop cut loop) loop)))
    (and (not (eq? settled cut)) (with-conditions settled conditions))))

(defun with-ends-cut (form loop from to)
  "FORM with LOOP running from FROM to TO, between loops over the rest of its range."
  (let* ((unit (normal-form-unit form))
         (end (lambda (from to)
                (and (not (eq? (minus to from) -1))
                     (rewrite-statements (match-lambda (`(assign ,_ . ,sides) (list (apply new-assignment sides)))
                                                       (other (list other)))
                                         (duplicate-statements unit (list (loop-with loop :from from :to to)))))))
         (ends nil)
         (interior (lambda ()
                     (set! ends (list (end (loop-first loop) (plus from -1)) (end (plus to 1) (loop-last loop))))
                     (loop-with loop :from from :to to))))
    (if (same-statement? loop (normal-form-loop form))
        (let ((cut (with-normal-loop form interior)))
          (normal-form-with cut :before (append (normal-form-before form) (first ends))
                            :after (append (second ends) (normal-form-after form))))
        (with-loop-replaced form loop (lambda () (let ((own (interior))) `(,@(first ends) ,own ,@(second ends))))))))

(defun with-settled-loop (form loop)
  "FORM with the `settled-body` in its version of LOOP."
  (let* ((unit (normal-form-unit form)) (own (find-loop unit loop)))
    (with-loop-replaced form own (lambda () (list (loop-with own :body (settled-body unit (loop-body own))))))))

(defun without-wraps (form)
  "FORM with two loops for each innermost sum along a row that wraps round once, where a loop around it says."
  (let ((root (normal-form-loop form)))
    (fold (lambda (form loop) (or (with-wrap-cut form (find-loop (normal-form-unit form) loop)) form))
          form
          (and (structured? root)
               (filter (lambda (loop) (and (innermost? loop) (intersection '(mod modulo) (called-intrinsics loop))))
                       (rest (nest-loops root)))))))

(defun with-wrap-cut (form loop)
  "FORM with LOOP in two parts in which its remainders are settled, or nil."
  (let* ((unit (normal-form-unit form))
         (around (map loop-index (counted-loops-around unit loop)))
         (inside? (lambda (point)
                    (and (intersection around (mentioned-names point)) (fixed-integer? unit loop point)
                         (proves? unit loop `(<= ,(loop-first loop) ,point))
                         (proves? unit loop `(<= ,point ,(plus (loop-last loop) 1)))))))
    (when-let* ((open? (and (eq? (literal-step loop) 1) (not (control-obstacle unit loop))
                            (every (partial fixed-integer? unit loop) (loop-control loop))))
                (points (unique (append-map (partial turning-points unit loop) (loop-body loop)))))
      (any (lambda (point)
             (let* ((later nil)
                    (cut (with-loop-replaced
                          form loop (lambda ()
                                      (set! later (first (as-if-written (duplicate-statements
                                                                         unit (list (loop-with loop :from point))))))
                                      (list (loop-with loop :to (plus point -1)) later))))
                    (settled (fold with-settled-loop cut (list loop later))))
               (and (every (lambda (part)
                             (not (intersection '(mod modulo)
                                                (called-intrinsics (find-loop (normal-form-unit settled) part)))))
                           (list loop later))
                    settled)))
           (filter inside? (unique (append points (map (lambda (point) (plus point 1)) points))))))))
