;;; How often each loop runs, and for how many iterations. This takes a run of its own, so that no time is distorted.

(defun wide (number)
  "NUMBER as a literal of 64 bits."
  `(literal (integer 8) ,(str number "_8") ,number))

(defun count-call (site runs trips)
  "The statement that adds the number RUNS, and the expression TRIPS, to the counts of SITE."
  (new-statement 'call 'telaio_count (wide (site-number site)) (wide runs) trips))

(defun can-count? (unit statement)
  "Whether calls can be put around STATEMENT, and first in it."
  (and (not (statement-is? statement 'if)) (not (governed? unit statement))
       (not (any (lambda (near) (and near (statement-flags unit near)))
                 (list (and (not (any-loop? statement)) statement)
                       (find (lambda (parent) (statement-is? parent 'if))
                             (take (statement-ancestors unit statement) 1)))))
       (not (any (lambda (near) (intersection '(conditional unreachable) (statement-flags unit near)))
                 (cons statement (and (any-loop? statement) (take (last statement) 1)))))))

(defun foreseen-trips (unit loop)
  "An expression for the iterations of LOOP that can be evaluated before it, or nil."
  (and (do-loop? loop) (not (early-exit unit loop)) (not (calls-procedure? (loop-control loop)))
       (every (lambda (part) (matches? (expression-type unit part) `(integer ,(or 1 2 4 8)))) (loop-control loop))
       (let ((`(,from ,to ,step) (map (partial list 'paren) (loop-control loop))))
         `(/ (paren (+ (- (+ ,(wide 0) ,to) ,from) ,step)) ,step))))

(defun walked-array (unit expression)
  "An array in EXPRESSION that has as many elements as evaluating that walks over, or nil."
  (cond ((designator? expression)
         (and (expression-extents unit expression) (not (calls-procedure? expression))
              (not (symbol-has? (find-symbol unit (car (first (designator-parts expression)))) 'optional))
              expression))
        (else (any (partial walked-array unit)
                   (match expression
                     (`(intrinsic ,name ,array . ,_) :when (member name +reductions+) (list array))
                     (_ (elementwise-operands expression)))))))

(defun walked-elements (unit statement)
  "An expression for the elements of the array STATEMENT that can be evaluated after it; 0 if there is none."
  (if-let (array (and (intrinsic-available? unit 'size)
                      (any (partial walked-array unit)
                           (match statement
                             (`(assign ,_ ,target ,value) (list target value))
                             (`(where ,_ ,_ ,mask . ,_) (list mask))
                             (`(call ,_ ,_ . ,arguments) arguments)
                             (_ nil)))))
      `(intrinsic size ,array (keyword kind 8))
      (wide 0)))

(defun counted-statements (site statement)
  "STATEMENT, which is that of SITE with the sites in it counted, among the calls that count it."
  (let ((unit (site-unit site)))
    (cond ((not (any-loop? statement)) (list statement (count-call site 1 (walked-elements unit statement))))
          ((when-let (trips (foreseen-trips unit (site-statement site))) (list (count-call site 1 trips) statement)))
          (else (list (count-call site 1 (wide 0))
                      (map-blocks (partial cons (count-call site 0 (wide 1))) statement))))))

(defun counting-unit (unit sites)
  "UNIT with calls that count SITES, which are its own. They are declared PURE, so that they may stand anywhere."
  (let* ((table (list->table (map (lambda (site) (list (statement-id (site-statement site)) site)) sites)))
         (counted (lambda (statement)
                    (if-let (site (table-ref table (statement-id statement)))
                        (counted-statements site statement)
                        (list statement)))))
    (if sites
        (with-interface (unit-with unit :body (rewrite-statements counted (unit-body unit)))
                        "pure subroutine telaio_count(site, runs, trips) bind(c)"
                        "integer(8), value :: site, runs, trips")
        unit)))

(defun site-counts (bench units sites limit)
  "A table from the number of each of SITES that can be counted to (RUNS TRIPS MOST), from a run of UNITS on BENCH for
at most LIMIT seconds."
  (let* ((countable (filter (lambda (site) (can-count? (site-unit site) (site-statement site))) sites))
         (by-unit (group-by (compose first site-place) countable))
         (counting (map (lambda (unit) (counting-unit unit (rest (assoc (unit-ref unit :index) by-unit)))) units))
         (counts (list->vector (outcome-counts (probed-run bench counting (counter-text (length sites)) limit)))))
    (list->table (map (lambda (site) (list (site-number site) (vector-ref counts (site-number site)))) countable))))
