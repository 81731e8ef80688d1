;;; Joining sweeps that keep in step into one nest, and keeping in scalars what they then hand each other.

(defrecord strand "What is left to write of SWEEP: its LOOPS around its BODY, under the conditions GUARDS."
  (sweep loops body guards))

(defun same-range? (unit a b)
  "Whether the loops A and B have the same bounds."
  (every (lambda (x y) (or (eq? (minus x y) 0) (proves? unit b `(== ,x ,y))))
         (butlast (loop-control a)) (butlast (loop-control b))))

(defun join-obstacle (unit a b level)
  "Why the loops at LEVEL of the sweep A and of the later sweep B cannot be one, if those further out are; or nil."
  (let* ((both (list a b))
         (`(,x ,y) (map (lambda (sweep) (nth level (sweep-loops sweep))) both))
         (refusal (lambda (kind message) (refuse unit (sweep-statement b) kind message :other (sweep-statement a)))))
    (cond ((not (and x y)) (refusal 'shape "the nests are not that deep"))
          ((not (every (lambda (loop) (plain-range? unit (map sweep-statement both) loop)) (list x y)))
           (refusal 'loop-control "the bounds cannot be evaluated for both"))
          ((not (or (eq? (loop-index x) (loop-index y))
                    (not (or (mentions? (sweep-statement b) (loop-index x))
                             (mentions? (sweep-statement a) (loop-index y))
                             (uses-of unit (sweep-statement b) (find-variable unit (loop-index x)))
                             (index-used-unseen? unit y)))))
           (refusal 'loop-control "one nest uses the index of the other"))
          ((and (kind-obstacle unit (list x y)) (not (and (same-range? unit x y) (only-in-subscripts? y))))
           (refusal 'loop-control "the indices are of different kinds"))
          ((not (member (sweep-lags unit a b level nil) '(nil (0 0)))) (refusal 'dependence "they do not keep in step"))
          ((and (positive? level) (not (temporaries-apart? unit a b x y)))
           (refusal 'dependence "a temporary of both lasts from one iteration to the next"))
          (else nil))))

(defun plain-range? (unit statements loop)
  "Whether LOOP has a step of 1, and bounds that can be evaluated anywhere among STATEMENTS."
  (and (eq? (literal-step loop) 1) (safe-bounds? unit loop)
       (every (lambda (statement) (invariant-in? unit statement (loop-control loop))) statements)))

(defun index-used-unseen? (unit loop)
  "Whether the index of LOOP is read where its name does not stand, as in a statement function."
  (or (contains-node? '(statement-function) loop)
      (any (compose reference-indirect second) (uses-of unit loop (find-variable unit (loop-index loop))))))

(defun only-in-subscripts? (loop)
  "Whether the body of LOOP uses its index only in sums that are subscripts, where its kind makes no difference."
  (not (mentions? (rewrite (match-lambda
                            (`(element ,name . ,subscripts)
                             `(element ,name ,@(remove (partial affine-in? nil) subscripts)))
                            (other other))
                           (loop-body loop))
                  (loop-index loop))))

(defun temporaries-apart? (unit a b x y)
  "Whether what is private to both the sweeps A and B is set before it is read in each iteration of their loops X and
Y."
  (let ((privates (lambda (sweep) (filter-map (lambda (sharing) (and (eq? (sharing-kind sharing) 'private)
                                                                     (sharing-variable sharing)))
                                              (sweep-sharings unit sweep))))
        (around (lambda (loop) (map loop-index (cons loop (counted-loops-around unit loop))))))
    (every (lambda (variable)
             (or (member (variable-name variable) (intersection (around x) (around y)))
                 (every (lambda (loop) (null? (exposed-reads unit loop variable))) (list x y))))
           (intersection (privates a) (privates b)))))

(defun joined-strands (unit strands level joins?)
  "The statements for STRANDS, whose loops up to LEVEL are written. Neighbours share the next if that is legal and
JOINS?, given the strands before and one more, says so."
  (append-map (lambda (cluster)
                (let* ((common (fold intersection (strand-guards (first cluster)) (map strand-guards (rest cluster))))
                       (statements (if (rest cluster)
                                       (list (joined-loop unit cluster common level joins?))
                                       (wrapped-in (strand-loops (first cluster)) (strand-body (first cluster))))))
                  (if common (list (new-if (conjunction common) statements)) statements)))
              (strand-clusters unit strands level joins?)))

(defun strand-clusters (unit strands level joins?)
  "STRANDS in runs that share their loop at LEVEL."
  (reverse (fold (lambda (clusters strand)
                   (let ((open (first clusters)))
                     (if (and open (strand-loops strand) (strand-loops (first open)) (joins? open strand)
                              (not (any (lambda (other)
                                          (join-obstacle unit (strand-sweep other) (strand-sweep strand) level))
                                        open)))
                         (cons (append open (list strand)) (rest clusters))
                         (cons (list strand) clusters))))
                 nil strands)))

(defun joined-loop (unit cluster common level joins?)
  "One loop for the first loops of the strands CLUSTER, which stands under their COMMON guards."
  (let* ((loops (map (compose first strand-loops) cluster))
         (index (loop-variable (first loops)))
         (ranged (map (lambda (loop) (if (same-range? unit (first loops) loop) (first loops) loop)) loops))
         (hull (lambda (extreme end) (apply extreme (map (compose tidy-bound end) (unique ranged)))))
         (`(,from ,to) (if (rest (unique ranged))
                           (list (hull minimum-of loop-first) (hull maximum-of loop-last))
                           (butlast (loop-control (first loops)))))
         (inner (lambda (strand loop range)
                  (make-strand :sweep (strand-sweep strand) :loops (rest (strand-loops strand))
                               :body (substitute `((,(loop-variable loop) ,index)) (strand-body strand))
                               :guards (append (difference (strand-guards strand) common)
                                               (range-tests index (loop-first range) (loop-last range) from to))))))
    (loop-with (first loops) :from from :to to
               :body (joined-strands unit (map inner cluster loops ranged) (1+ level) joins?))))

(defun range-tests (value low high from to)
  "The conditions that VALUE, which runs from FROM to TO, is from LOW to HIGH."
  (let ((implied? (lambda (gap) (and (integer? gap) (>= gap 0)))))
    (append (and (not (implied? (minus from low))) `((>= ,value ,low)))
            (and (not (implied? (minus high to))) `((<= ,value ,high))))))

(defun joined-sweeps (unit sweeps joins?)
  "The statements that do the work of the neighbouring SWEEPS, among which there is no `tie-obstacle`, with their loops
joined as `joined-strands` does it."
  (joined-strands unit
                  (map (lambda (sweep)
                         (let ((loops (take-while (partial plain-range? unit (list (sweep-statement sweep)))
                                                  (sweep-loops sweep))))
                           (make-strand :sweep sweep :loops loops
                                        :body (if loops (loop-body (last loops)) (list (sweep-statement sweep))))))
                       sweeps)
                  0 joins?))

;;; Contraction

(defun passing-element (unit loop variable)
  "The one element of the array VARIABLE that an iteration of the innermost LOOP stores and then reads; or nil."
  (let* ((name (variable-name variable)) (body (loop-body loop)))
    (match (find (lambda (statement) (mentions? statement name)) body)
      (`(assign ,_ ,(and element `(element ,(? (partial eq? name)) . ,subscripts)) ,value)
       (and (not (mentions? value name)) (scalar-expression? unit element)
            (not (mentions? (substitute `((,element 0)) body) name))
            (not (calls-procedure? subscripts))
            (every (lambda (statement) (invariant-in? unit statement subscripts)) body)
            (every (lambda (`(,_ ,reference)) (not (or (reference-indirect reference) (reference-call reference))))
                   (variable-uses unit loop variable))
            (not (contains-node? '(statement-function implied-do) body))
            element))
      (_ nil))))

(defun contracting-loops (unit variable)
  "(LOOP ELEMENT) for the innermost loops that read the array VARIABLE, if each reads only its `passing-element` and
nothing else in UNIT reads it; else nil."
  (let ((found (map (lambda (loop) (list loop (and loop (do-loop? loop) (innermost? loop)
                                                   (passing-element unit loop variable))))
                    (unique (map (lambda (use) (last (enclosing-loops unit (first use))))
                                 (remove write-use? (variable-uses unit nil variable)))))))
    (and (member (type-class (variable-type variable)) '(integer real complex logical))
         (null? (used-aliases unit nil variable))
         (every second found) found)))

(defun contracted-unit (unit variables)
  "UNIT with a scalar for each of the arrays VARIABLES in its `contracting-loops`. No later statement may read them."
  (edit-unit unit
             (lambda ()
               (let ((places (append-map (lambda (variable)
                                           (let ((scalar `(var ,(declare-variable!
                                                                 unit
                                                                 (str (display-name (variable-label variable)) "_value")
                                                                 :like (variable-name variable)))))
                                             (map (lambda (`(,loop ,element)) (list loop (list element scalar)))
                                                  (contracting-loops unit variable))))
                                         variables)))
                 (map (lambda (`(,loop . ,own)) (list loop (list (substitute (map second own) loop))))
                      (group-by first places))))))
