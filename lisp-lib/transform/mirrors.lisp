;;; A table over intervals is read along a row and down a column at once, as in m(i,k) + m(k+1,j). A transposed copy,
;;; its mirror, gets every store too, and serves the reads along rows.

(defun reads-along-rows (root name along)
  "(LOOP ELEMENT) for each element of the matrix NAME that an innermost LOOP of ROOT reads, if its second subscript
alone moves with the index ALONG, or else with that of LOOP."
  (append-map (lambda (loop)
                (filter-map (match-lambda
                             ((and element `(element ,_ ,row ,column))
                              (and (not (mentions? row (or along (loop-index loop))))
                                   (member (index-coefficient column (or along (loop-index loop))) '(1 -1))
                                   (not (member element (stored-elements loop))) (list loop element)))
                             (_ nil))
                            (elements-of name (loop-body loop))))
              (filter innermost? (nest-loops root))))

(defun subscript-end (unit root statement side subscript)
  "The `low` or `high` end, as SIDE says, of SUBSCRIPT over the runs of STATEMENT in ROOT; nil if it is not plain."
  (when-let (end (fold (lambda (end loop)
                         (cond ((not (and end (do-loop? loop) (mentions? end (loop-index loop)))) end)
                               ((literal-step loop) (extreme-over loop side end))
                               (else nil)))
                       subscript (reverse (loops-within unit root statement))))
    (and (testable-trips? unit end) (invariant-in? unit root end)
         (equal? (expression-type unit end) +default-integer+) end)))

(defun mirrored-ranges (unit root name along)
  "The (LOW HIGH) of each subscript of the matrix NAME within which ROOT reads it along rows, or stores it."
  (let ((uses (append (map (lambda (`(,loop ,element)) (list (first (loop-body loop)) element))
                           (reads-along-rows root name along))
                      (filter-map (match-lambda ((and statement `(assign ,_ (element ,(? (partial eq? name)) . ,_) ,_))
                                                 (list statement (third statement)))
                                                (_ nil))
                                  (statements-inside root)))))
    (map-indexed (lambda (k declared)
                   (map (lambda (side own outermost innermost)
                          (let ((ends (map (lambda (`(,statement ,element))
                                             (subscript-end unit root statement side (nth (+ 2 k) element)))
                                           uses)))
                            (if (every identity ends) (innermost own (apply outermost ends)) own)))
                        '(low high) declared (list minimum-of maximum-of) (list maximum-of minimum-of)))
                 (declared-ranges (find-variable unit name)))))

(defun mirror-obstacle (unit root name along)
  "Why the matrix NAME cannot have a mirror in the nest ROOT, or nil."
  (or (shape-obstacle unit root)
      (let ((variable (find-variable unit name)))
        (and (not (and variable (= (variable-rank variable) 2) (type-bytes (variable-type variable))
                       (not (assumed-size? variable)) (not (variable-whole variable))
                       (not (intersection '(optional volatile) (variable-attributes variable)))
                       (every (partial intrinsic-available? unit) '(lbound ubound))
                       (reads-along-rows root name along) (used-in-the-open? unit root variable)
                       (not (invariant-test unit root))
                       (every (lambda (statement) (statement-is? statement 'assign 'do 'if 'continue))
                              (statements-inside root))
                       (not (occurs? `(var ,name) (without-inquired root)))
                       (every (lambda (element)
                                (and (scalar-expression? unit element) (not (calls-procedure? element))
                                     (not (mentions? (cddr element) name))))
                              (elements-of name root))))
             (refuse unit root 'shape (format "~a is not only read and stored element by element" (display-name name))
                     :variable name)))))

(defun mirrored-statements (unit root name along)
  "The nest ROOT, after one that fills a mirror of the matrix NAME, with that kept up to date and read along rows."
  (let* ((ranges (mirrored-ranges unit root name along))
         (mirror (declare-scratch! unit (str (variable-label (find-variable unit name)) "_across") name
                                   (reverse ranges)))
         (across (lambda (`(element ,_ ,row ,column)) `(element ,mirror ,column ,row)))
         (indices (map (partial declare-variable! unit) '(row column)))
         (element `(element ,name ,@(map (partial list 'var) indices)))
         (reads (reads-along-rows root name along)))
    (append (wrapped-in (map (lambda (index `(,low ,high)) (new-loop index low high 1 nil)) indices ranges)
                        (list (new-assignment (across element) element)))
            (rewrite-statements
             (lambda (statement)
               (match statement
                 (`(assign ,_ ,(and target `(element ,(? (partial eq? name)) . ,_)) ,_)
                  (list statement (new-assignment (across target) target)))
                 ((? do-loop?)
                  (list (loop-with statement :body
                                   (substitute (filter-map (lambda (`(,loop ,read))
                                                             (and (same-statement? loop statement)
                                                                  (list read (across read))))
                                                           reads)
                                               (loop-body statement)))))
                 (_ (list statement))))
             (list root)))))

(defun mirror-array (unit root name along)
  "UNIT with a mirror of the matrix NAME in the nest ROOT, for its `reads-along-rows`. A loop that was proved parallel
with the matrix shared still is, and shares the mirror too."
  (let ((root (find-loop unit root)))
    (unless-refused unit 'mirror-array (mirror-obstacle unit root name along))
    (let* ((changed (edit-nest unit root (lambda () `((,root ,(mirrored-statements unit root name along))))))
           (mirror (second (find (lambda (entry) (symbol-ref entry :shape)) (nest-symbols unit changed)))))
      (with-proofs changed (filter-map (lambda (`(,id ,sharings))
                                         (match (assoc name sharings)
                                           (nil (list id sharings))
                                           (`(,_ shared ,_) (list id (cons `(,mirror shared nil) sharings)))
                                           (_ nil)))
                                       (filter (lambda (`(,id ,_)) (member id (map statement-id (nest-loops root))))
                                               (unit-proofs unit)))))))
