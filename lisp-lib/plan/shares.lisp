;;; How much a loop matters beside the statements that run with it, their callees included. A slight one is not worth
;;; a rewritten text, or a second copy.

(define +modest-size+ 16 "The sizes at which an IF clause must still cost little.")
(define +clause-repaid+ 20000 "The operations beside which a false IF clause, a third of a microsecond, is lost.")
(define +other-size+ 4 "What the other sizes are taken to be where one is known to be in the thousands.")
(define +weighed-terms+ 8 "The terms of an estimate that are weighed against a loop.")

(defun in-library? (unit)
  "Whether UNIT was given without a main program, so that nothing tells which procedures are hot."
  (not (program-complete? (unit-program unit))))

(defun sized-work (work sizes)
  "The estimate WORK as a number, with what the function SIZES gives for each count that is not one."
  (sum (map (lambda (`(,cost . ,trips))
              (work-product (cons cost (map (lambda (count) (if (integer? count) (max count 0) (sizes count))) trips))))
            work)))

(defanalysis sure-work (unit statement)
  "The estimate for the loops and calls of STATEMENT, with the lightest branch of an IF."
  :scope statement
  (cond ((statement-is? statement 'if 'select)
         (and (every identity (statement-blocks statement))
              (min-by usual-work (map (partial heaviest-terms unit) (statement-blocks statement)))))
        ((or (any-loop? statement) (may-call? statement)) (statement-work unit statement))
        (else nil)))

(defun heaviest-terms (unit body)
  "The largest terms of the `sure-work` of the statements BODY."
  (take (sort-by (lambda (term) (- (usual-work (list term))))
                 (map (lambda (`(,trips . ,terms)) (cons (sum (map first terms)) trips))
                      (group-by rest (append-map (partial sure-work unit) body))))
        +weighed-terms+))

(defun breaks-sequence? (statement)
  "Whether the statements on either side of STATEMENT may run a different number of times."
  (statement-is? statement 'label 'entry 'goto 'computed-goto 'assigned-goto 'arithmetic-if 'return 'stop 'exit 'cycle))

(defanalysis stretch-table (unit parent)
  "A table for the statements directly in PARENT, or in UNIT if that is nil. It has (WHOLE? STRETCH) for each id: the
statements that run together with that one, and whether they are all of their block."
  (let ((table (make-table)))
    (dolist (body (if parent (statement-blocks parent) (list (unit-body unit))))
      (let ((whole? (not (any breaks-sequence? body))))
        (while body
          (let ((stretch (take-while (complement breaks-sequence?) body)))
            (dolist (statement stretch) (table-set! table (statement-id statement) (list whole? stretch)))
            (set! body (drop body (1+ (length stretch))))))))
    table))

(defanalysis stretch-work (unit stretch)
  "The `heaviest-terms` of the statements STRETCH."
  (heaviest-terms unit stretch))

(defun work-beside (unit statement sizes &optional (runs +usual-trips+))
  "The `sized-work` that other statements of UNIT surely do for each run of STATEMENT. A loop around that has at least
RUNS iterations, unless their number is known."
  (let* ((parent (first (statement-ancestors unit statement)))
         (`(,whole? ,stretch) (table-ref (stretch-table unit parent) (statement-id statement))))
    (+ (if (any (lambda (other) (and (not (same-statement? other statement)) (sure-work unit other))) stretch)
           (max 0 (- (sized-work (stretch-work unit stretch) sizes) (sized-work (sure-work unit statement) sizes)))
           0)
       (if (and parent whole?) (/ (work-beside unit parent sizes runs) (assumed-runs unit parent sizes runs)) 0))))

(defun assumed-runs (unit construct sizes least)
  "How often a block of CONSTRUCT is taken to run: at LEAST so often, if it is a loop of unknown length."
  (let ((trips (and (do-loop? construct) (estimated-trips unit construct))))
    (cond ((not (any-loop? construct)) 1)
          ((integer? trips) (max trips 1))
          (else (max least (sizes (or trips 'unknown)))))))

(defun likely-size (unit loop size trips)
  "SIZE, or the nearest that TRIPS can be at LOOP."
  (let ((`(,low ,high) (trips-range unit loop trips))) (max low (min size (or high size)))))

(define +largest-gain+ 30 "A rewritten matrix product is about so many times as fast.")

(defun slight? (unit loop)
  "Whether LOOP does next to nothing beside the statements that run with it, at usual sizes. In a whole program that
must still be so once those are rewritten. In a library, most procedures are never hot."
  (let ((work (statement-work unit loop))
        (share (if (in-library? unit) +set-up-share+ (/ +set-up-share+ +largest-gain+)))
        (usual (lambda (trips) (if (eq? trips 'unknown) +unknown-trips+ +usual-trips+)))
        (likely (partial likely-size unit loop +usual-trips+)))
    (and (not (longest-time unit loop))
         (< (sized-work work usual) (* share (work-beside unit loop usual)))
         (< (sized-work work (lambda (trips) (max (usual trips) (likely trips))))
            (* share (work-beside unit loop likely))))))

(defun hides-clause? (unit loop)
  "Whether so much else runs with LOOP, even at modest sizes, that a false IF clause on it would not be noticed."
  (let ((beside (work-beside unit loop (partial likely-size unit loop +modest-size+))))
    (and (>= beside +clause-repaid+)
         (>= (work-beside unit loop (partial likely-size unit loop +usual-trips+))
             (/ (usual-work (statement-work unit loop)) +slight-share+)))))

;;; A single loop repays threads only at a length of thousands.

(defanalysis powers-of-sizes (unit)
  "The names of which the work of UNIT grows with the square, or faster."
  (unique (append-map (lambda (`(,_ . ,trips))
                        (append-map (lambda (`(,a ,b)) (intersection (mentioned-names a) (mentioned-names b)))
                                    (pairs-of (filter pair? trips))))
                      (block-work unit (append (unit-body unit) (unit-loops unit))))))

(defun widest-trips (unit loop arounds)
  "The most iterations of LOOP over those of the counted loops AROUNDS, outermost first, that hold it."
  (fold (lambda (trips around) (if (mentions? trips (loop-index around)) (longest-trips unit around trips) trips))
        (estimated-trips unit loop) (reverse arounds)))

(defanalysis side-arrays (unit)
  "The names of the vectors that a loop of UNIT walks for no more than one of its `powers-of-sizes`."
  (unique (append-map (lambda (loop) (and (squared-length? unit loop) (walked-vectors loop))) (unit-loops unit))))

(defun squared-length? (unit loop)
  "Whether the length of LOOP is at most a sum of the `powers-of-sizes` of UNIT."
  (let ((trips (widest-trips unit loop (counted-loops-around unit loop))))
    (and (pair? trips) (not (contains-node? '(*) (without-factors trips)))
         (subset? (mentioned-names trips) (powers-of-sizes unit)))))

(defun without-factors (trips)
  "TRIPS without the numbers that its parts are multiplied by."
  (rewrite (match-lambda (`(* ,(? integer?) ,part) part) (other other)) trips))

(defun walked-vectors (loop)
  "The arrays of one dimension that have the index of LOOP for their subscript."
  (filter-map (match-lambda (`(element ,name ,(? (partial equal? (loop-variable loop)))) name) (_ nil))
              (collect-nodes '(element) (loop-body loop))))

(defun along-side? (unit loop)
  "Whether the work of UNIT grows with the square of the length of LOOP."
  (and (powers-of-sizes unit)
       (or (squared-length? unit loop) (intersection (walked-vectors loop) (side-arrays unit)))))

(defun sweeps-matrix? (unit loop)
  "Whether LOOP goes through a part of a matrix: of one that is declared so, or that is flattened or packed."
  (let ((moving (set-difference (written-names unit (first (enclosing-loops unit loop)))
                                (list->set (map loop-index (cons loop (counted-loops-around unit loop)))))))
    (any (match-lambda (`(element ,_ ,only) (or (contains-node? '(*) (without-factors only))
                                                (any (partial set-member? moving) (mentioned-names only))))
                       (`(element ,_ . ,subscripts) (mentions? subscripts (loop-index loop))))
         (collect-nodes '(element) (first (enclosing-loops unit loop))))))

(define +clear-forks+ 4 "Threads clearly gain on a loop with the work that would repay so many forks.")

(defanalysis takes-matrix? (unit)
  "Whether UNIT is a procedure of a library that is given a matrix, and both its extents."
  :scope statement
  (and (in-library? unit)
       (any (lambda (variable)
              (and (= (variable-rank variable) 2) (not (assumed-shape? variable)) (not (deferred-shape? variable))
                   (not (any (partial constant-extent unit) (variable-shape variable)))))
            (filter-map (partial find-variable unit) (unit-ref unit :dummies)))))

(defun along-given-matrix? (unit loop)
  "Whether LOOP is a light one in a procedure that `takes-matrix?`, whose vectors are then no longer than its sides."
  (and (not *min-work*) (innermost? loop) (takes-matrix? unit) (not (within-rewritten? unit loop))
       (match (statement-work unit loop)
         (`((,cost ,(? pair? trips)))
          (and (<= (* cost +longest-matrix-side+) (* +clear-forks+ (work-threshold)))
               (not (contains-node? '(*) (without-factors trips)))))
         (_ nil))))

(defun outgrown? (unit loop)
  "Whether LOOP has work for threads only when some size is thousands, and UNIT then does that size squared: beside
LOOP, or on a matrix that would hardly fit."
  (match (and (not *min-work*) (innermost? loop) (along-side? unit loop) (work-test unit loop))
    (`(>= ,size ,(? integer? needed))
     (and (> (* needed +slight-share+) +least-trips+) (not (contains-node? '(*) (without-factors size)))
          (or (null? (enclosing-loops unit loop))
              (and (>= needed +longest-matrix-side+) (sweeps-matrix? unit loop))
              (< (work-threshold)
                 (* +slight-share+ (work-beside unit loop (partial size-at-length unit needed) needed))))))
    (_ nil)))

(defun size-at-length (unit length trips)
  "What TRIPS is taken to be when the `powers-of-sizes` of UNIT are LENGTH."
  (if (intersection (mentioned-names trips) (powers-of-sizes unit)) length +other-size+))

;;; What the planner need not search.

(defun negligible? (unit loop)
  "Whether no rewrite of LOOP, or of a loop in it, could matter. The parts of an isolated nest are weighed afterwards."
  (and (not (unit-nest unit)) (do-loop? loop) (not (insisted-on? unit loop))
       (or (slight? unit loop) (outgrown? unit loop))))

(defun left-alone-in-library? (unit loop)
  "Whether LOOP, in a library, goes once along a matrix or has its work done in another file. A program may well be
linked with a tuned version of that, as with BLAS; only a factorization gains enough by taking it in."
  (and (in-library? unit) (not (insisted-on? unit loop))
       (or (and (null? (enclosing-loops unit loop)) (along-given-matrix? unit loop))
           (and (calls-other-files? unit loop) (not (may-factorize-by-helpers? unit loop))))))

(defun calls-other-files? (unit loop)
  "Whether LOOP calls a procedure with loops that is not in the file of UNIT."
  (let ((program (unit-program unit)))
    (any (lambda (index) (and (reaches-loops? program index)
                              (not (equal? (getf (outline-of program index) :file) (unit-ref unit :file)))))
         (and (may-call-within? loop) (called-units unit loop)))))

(defun may-factorize-by-helpers? (unit loop)
  "Whether LOOP calls only helpers, and one of them in a loop whose bounds follow its index."
  (and (any (lambda (inner)
              (and (contains-node? '(call) inner)
                   (mentions? (substitute (plain-integers loop) (loop-control inner)) (loop-index loop))))
            (inner-loops loop))
       (every (lambda (call) (helper-reach unit (third call))) (collect-nodes '(call) loop))))
