;;; Plans for dynamic programming whose cells take from far away: knapsacks, searches over all states, and tables over
;;; intervals.

(define +contest-lanes+ 16 "The lanes that each keep a winner of a search.")
(define +least-contest+ 64 "The iterations of a search that repay comparing those winners.")
(define +many-states+ 128 "With fewer states a step is too short for threads, and even for a test of that.")
(define +upwards-strip+ 256 "The iterations that count up together in a loop that counts down.")
(define +most-row-splits+ 4 "So many tests are taken out of the row of a table.")

(defun table-plans (unit loop)
  "The plans of these kinds for LOOP."
  (and (phase-enabled? 'vectorize) (not *vector-loop*)
       (if (innermost? loop)
           (and (contains-node? '(if) loop) (long-enough? unit loop (* 4 (vector-width)))
                (filter identity (list (or (contest-plan unit loop) (row-plan unit loop)))))
           (mirror-plans unit loop))))

(defun light-plan (loop . steps)
  "The plan with STEPS for the innermost LOOP, which sets nothing up."
  (make-plan :root loop :long (list loop) :only-once? t :light? t :steps steps))

(defun contest-plan (unit loop)
  "The plan that runs the search LOOP for its winners, or nil."
  (and (contest-of unit loop) (streams? unit loop) (not (vector-obstacle? unit loop))
       (long-enough? unit loop +least-contest+)
       (not (match (reverse (counted-loops-around unit loop))
              (`(,states ,root . ,_) (and (not (many-states? unit root states)) (open-to-plans? unit root)
                                          (transition-plans unit root states loop)))
              (_ nil)))
       (plan-with (light-plan loop `(throughout on-root by-winners ,+contest-lanes+)) :least +least-contest+)))

(defun row-plan (unit loop)
  "The plan that takes out of LOOP the tests which keep it from vectors, or nil."
  (and (holds-threshold? unit loop)
       (streams? unit loop) (stored-elements loop)
       (light-plan loop '(throughout without-row-tests))))

(defun without-row-tests (nest &optional (left +most-row-splits+))
  "NEST, whose root is innermost, after up to LEFT steps that each take a test out of one of its loops."
  (or (and (positive? left)
           (any (lambda (loop)
                  (when-let (name (and (long-enough? nest loop)
                                       (cond ((threshold-test nest loop) 'split-at-threshold)
                                             ((index-test loop) 'split-at-test)
                                             ((member (invariant-test nest loop) (loop-body loop)) 'unswitch)
                                             (else nil))))
                    (when-let (changed (attempt (lambda () (run-step nest name loop nil))))
                      (without-row-tests changed (1- left)))))
                (reverse (unit-loops nest))))
      nest))

(defun upwards-plans (unit loop)
  "The plan, in a list, for an innermost LOOP that counts down so as to update a row in place, and has tests. Its length
often follows the data, and is then taken to be that of its start."
  (and (descending? loop) (innermost? loop) (contains-node? '(if) loop) (enclosing-loops unit loop)
       (phase-enabled? 'vectorize) (not *vector-loop*) (earlier-reads unit loop)
       *restructuring* (not (closed? unit loop)) (not (governed? unit loop))
       (long-enough? unit (loop-with loop :to 0) +upwards-strip+) (streams? unit loop)
       (not (vector-obstacle? unit loop)) (not (upwards-obstacle unit loop 1))
       (conditions-can-hold? unit loop (earlier-conditions unit loop))
       (list (plan-with (light-plan loop `(throughout on-root strips-upwards ,(or *strip* +upwards-strip+)))
                        :needs (remove (partial proves? unit loop) (earlier-conditions unit loop))))))

(defun choosing-loop? (unit loop)
  "Whether the innermost LOOP is long, and only keeps the best or the sum of its values."
  (and (long-enough? unit loop (* 4 (vector-width))) (eq? (literal-step loop) 1)
       (not (mentions? (stored-elements loop) (loop-index loop))) (not (scalar-operations unit loop))))

(defun crossed-matrices (unit loop along)
  "The elements of LOOP that lie along a row of a matrix as the loop ALONG steps."
  (filter (match-lambda (`(element ,_ ,row ,column) (and (not (mentions? row (loop-index along)))
                                                         (mentions? column (loop-index along))))
                        (_ nil))
          (loop-elements unit loop)))

(defun mirror-plans (unit root)
  "The plans that give a mirror to the matrices which the nest ROOT reads along rows again and again."
  (any (lambda (loop)
         (match (reverse (without loop (loops-within unit root loop)))
           (`(,(? do-loop? around) ,_ . ,_)
            (or (interval-plans unit root loop) (transition-plans unit root around loop)))
           (_ nil)))
       (filter innermost? (nest-loops root))))

(defun interval-plans (unit root loop)
  "The plan, in a list, if the innermost LOOP chooses along a row of a matrix that ROOT fills, and down a column."
  (when-let (names (intersection (map second (crossed-matrices unit loop loop)) (map second (stored-elements root))))
    (and (any (lambda (element) (mentions? (third element) (loop-index loop))) (loop-elements unit loop))
         (choosing-loop? unit loop)
         (plans-with-mirrors unit root (unique names) nil '(throughout with-vector-choices)))))

(defun many-states? (unit root states)
  "Whether the loop STATES of the nest ROOT is known to be long."
  (proves? unit root `(>= ,(trip-count unit states) ,+many-states+)))

(defun transition-plans (unit root states loop)
  "The plan, in a list, if the search LOOP goes down a column of a matrix for each iteration of the loop STATES, and
ROOT repeats that. In a mirror, the states are neighbours, and can each have a lane."
  (when-let* ((elements (and (contest-of unit loop) (crossed-matrices unit loop states)))
              (hot (hot-statement loop)))
    (and (not (mentions? elements (loop-index root))) (long-enough? unit root) (long-enough? unit states)
         (not (intersection (map second elements) (map second (stored-elements root))))
         (eq? (loop-nature unit states) 'parallel)
         (let ((steps `((throughout with-states-in-lanes ,hot)
                        ,@(and (not (many-states? unit root states)) '((throughout with-proofs nil))))))
           (map (lambda (plan) (plan-with plan :long (list root states) :steps (append (plan-steps plan) steps)))
                (plans-with-mirrors unit root (unique (map second elements)) (loop-index states)))))))

(defun plans-with-mirrors (unit root names along . steps)
  "The plan, in a list, that takes STEPS and then gives the matrices NAMES mirrors in ROOT, for the index ALONG."
  (and (not (any (lambda (name) (mirror-obstacle unit root name along)) names))
       (list (make-plan :root root :long (list root) :only-once? t
                        :needs (filter-map (lambda (name) (and (symbol-has? (find-symbol unit name) 'allocatable)
                                                               (not (exists-before? unit root name))
                                                               `(intrinsic allocated (var ,name))))
                                           names)
                        :steps `(,@steps (throughout with-mirrors ,names ,along))))))

(defun with-vector-choices (nest)
  "NEST with each `choosing-loop?` made fit for vectors."
  (fold (lambda (nest loop)
          (cond ((contest-of nest loop) (tried nest 'by-winners loop +contest-lanes+))
                ((accumulators nest (find-loop nest loop)) (tried nest 'replace-scalars loop))
                ((running-bests nest (find-loop nest loop)) (tried nest 'hold-bests loop))
                (else nest)))
        (with-proved nest (remove innermost? (unit-loops nest)))
        (filter (lambda (loop) (and (innermost? loop) (choosing-loop? nest loop))) (unit-loops nest))))

(defun with-mirrors (nest names along)
  "NEST with mirrors of the matrices NAMES, for the index ALONG."
  (let ((root (first (unit-loops nest))))
    (fold (lambda (nest name) (run-step nest 'mirror-array (find-loop nest root) (list name along))) nest names)))

(defun with-states-in-lanes (nest hot)
  "NEST after the first plan for the two loops around its copy of the statement HOT."
  (with-numbers-of nest hot
                   (lambda ()
                     (or (any (lambda (plan) (attempt (lambda () (run-steps nest hot (plan-steps plan)))))
                              (block-plans nest (reverse (take (reverse (main-chain nest hot)) 2)) hot))
                         (*on-refusal* (make-refusal :kind 'shape :message "its states cannot go innermost"))))))

(defun table-part? (nest statement)
  "Whether STATEMENT of NEST holds loops that one of these plans has made, or a sweep of tiles."
  (and (contains-node? '(do) statement) (not (governed? nest statement))
       (or (any table-step-text (unit-ref nest :steps))
           (> (count (partial diagonals-loop? nest) (filter do-loop? (all-statements (list statement)))) 1))))

(defun table-step-text (step)
  "The `step-text` of a STEP of these plans."
  (match step
    (`(by-winners ,index ,_) (format "the best ~a found by vectors" index))
    (`(mirror-array ,_ ,name ,_) (format "~a kept transposed too" (display-name name)))
    (`(split-at-threshold ,index) (format "~a split at its test" index))
    (`(strips-upwards ,index ,size) (format "~a in strips of ~a that count up" index size))
    (_ nil)))
