;;; The search for the best rewrite of each nest. Generators list plans, each plan is carried out on a copy by checked
;;; steps, and `predicted-cycles` scores what comes of it beside the nest as it is.

(defun hot-statement (loop)
  "The assignment that stands for the work of the innermost LOOP, or nil."
  (when-let (assignments (filter (lambda (statement)
                                   (and (statement-is? statement 'assign) (not (new-statement? statement))))
                                 (statements-inside loop)))
    (max-by (lambda (statement) (length (collect-nodes '(element) statement))) assignments)))

(defun hot-statements (unit root)
  "A statement for each of the deepest loops of ROOT that is long, heaviest first."
  (let* ((loops (filter (lambda (loop) (or (long-enough? unit loop) (short-sum? unit root loop)))
                        (filter innermost? (nest-loops root))))
         (deepest (apply max 0 (map (partial loop-depth unit) loops))))
    (filter-map hot-statement (sort-by (lambda (loop) (- (arithmetic-cost unit loop)))
                                       (filter (lambda (loop) (= (loop-depth unit loop) deepest)) loops)))))

(defun chain-from (unit root statement)
  "The counted loops around STATEMENT from ROOT inwards, if no other kind of loop is among them."
  (let ((loops (filter any-loop? (loops-within unit root statement))))
    (and (every do-loop? loops) loops)))

(defun worth-restructuring? (unit loop)
  "Whether LOOP may do enough work, over all its runs in UNIT, to repay a rewritten text."
  (let ((outermost (or (first (enclosing-loops unit loop)) loop)))
    (and (work-test unit loop (min (if (innermost? loop) +vector-work+ +restructure-work+) (work-threshold)))
         (or (not (do-loop? outermost)) (work-test unit outermost)))))

(defun open-to-plans? (unit loop)
  "Whether the nest LOOP may be rewritten, and can matter."
  (and *restructuring*
       (<= (length (statements-inside loop)) *largest-nest*)
       (or (inner-loops loop) (enclosing-loops unit loop))
       (not (closed? unit loop))
       (not (governed? unit loop))
       (not (rewriting-obstacle unit loop))
       (worth-restructuring? unit loop)))

(defun candidate-plans (unit loop)
  "The plans that rewrite LOOP itself, for the first of its hot statements that has any. The likeliest come first."
  (let ((open? (open-to-plans? unit loop)))
    (append (and open? (not *vector-loop*)
                 (let ((steps (elimination-plans unit loop)))
                   (append steps (column-block-plans unit loop) (and (not steps) (table-plans unit loop)))))
            (upwards-plans unit loop)
            (member-plans unit loop)
            (lane-plans unit loop)
            (column-plans unit loop)
            (and open? (diagonal-plans unit loop))
            (and open? (not (order-obstacle unit loop))
                 (any (lambda (hot) (with-numbers-of unit hot (lambda () (plans-rooted-at unit loop hot))))
                      (hot-statements unit loop))))))

(defun with-numbers-of (unit hot work)
  "Call WORK with the sizes of vectors and tiles that suit the type which the assignment HOT stores. Complex
numbers keep a core busy with half the copies."
  (let ((type (expression-type unit (third hot))))
    (parameterize ((*element-bytes* (max 4 (or (type-bytes type) 8)))
                   (*outer-jam* (or *outer-jam* (and (eq? (type-class type) 'complex) 2))))
      (work))))

(defun plans-rooted-at (unit loop hot)
  "What the generators list for HOT that starts at LOOP."
  (when-let (chain (chain-from unit loop hot))
    (let ((parent (and (null? (rest chain)) (filter do-loop? (take (statement-ancestors unit loop) 1)))))
      (filter (lambda (plan) (and plan (eq? (plan-root plan) loop)))
              (append (list (time-plan unit chain hot))
                      (cons (gathering-plan unit chain hot) (regrouping-plans unit chain hot))
                      (dense-plans unit (append parent chain) hot))))))

(defun carry-out (unit taken plan)
  "An isolated copy of the root of PLAN after its steps, and after those for the other hot statements; nil if a step
that it needs is refused. Its new variables have no name in the set TAKEN."
  (let ((root (plan-root plan)))
    (when-let (nest (attempt (lambda ()
                               (run-steps (unit-with (isolated-nest unit root taken) :steps nil)
                                          (plan-hot plan) (plan-steps plan)))))
      (and (any step-text (unit-ref nest :steps)) (not (overflows-untested? unit root (unit-ref nest :steps)))
           (with-named-ends (fold follow-up nest
                                  (and (not (plan-only-once? plan))
                                       (without (plan-hot plan) (hot-statements unit root)))))))))

(defun follow-up (nest hot)
  "NEST after a plan for its further statement HOT, if that has not been copied yet."
  (or (and (= (length (hot-copies nest hot)) 1)
           (with-numbers-of nest hot
                            (lambda ()
                              (any (lambda (plan) (attempt (lambda () (run-steps nest hot (plan-steps plan)))))
                                   (block-plans nest (main-chain nest hot) hot)))))
      nest))

(defun with-named-ends (nest)
  "NEST with a variable for the end of each strip."
  (fold (lambda (nest loop) (or (attempt (lambda () (name-strip-end nest loop))) nest))
        nest (filter (partial strip-loop? nest) (unit-loops nest))))

(defrecord proposal "The isolated NEST that PLAN gives. It takes CYCLES where the user's nest takes UNTOUCHED, and pays
where sizes that are not known are at least what LEAST promises. One for a normal form has its STATEMENTS ready, and
that form takes IN-FORM."
  (plan nest cycles untouched (least (delay nil)) statements in-form))

(defun proposal-saving (proposal)
  "The cycles that PROPOSAL saves."
  (- (proposal-untouched proposal) (proposal-cycles proposal)))

(defanalysis untouched-cycles (unit loop)
  "The `predicted-cycles` of LOOP as it is. One that a test at run time puts on threads will get SIMD directives."
  (predicted-cycles unit (list loop)
                    :nest (and (not (unit-nest unit)) (inner-loops loop) (eq? (loop-nature unit loop) 'recurrence)
                               (threading-as-known unit loop) (isolated-nest unit loop empty-set))))

(defun scored-proposal (unit taken plan)
  "The proposal for PLAN, or nil if it cannot be carried out."
  (let* ((root (list (plan-root plan))) (as-it-is (untouched-cycles unit (plan-root plan))))
    (apart-from-caches
     (when-let (nest (carry-out unit taken plan))
       (let* ((inlined (only-inlined unit (first root) nest))
              (untouched (if inlined (predicted-cycles unit root :nest inlined) as-it-is))
              (cycles (over-likely-sizes unit root nest inlined untouched)))
         (when *trace-plans*
           (warn "~a:~a: ~a: predicted gain ~a" (unit-name unit) (statement-line unit (first root)) (plan-text nest)
                 (/ (round (/ (* 100 untouched) (max 1 cycles))) 100.0)))
         (make-proposal :plan plan :nest nest :cycles cycles :untouched untouched
                         :least (delay (and (< (* +least-gain+ cycles) untouched) (not (unit-nest unit))
                                            (open-lengths unit plan +largest-guard+)
                                            (least-paying-size unit root nest inlined)))))))))

(define +column-size+ 100 "Many an unknown extent, such as the levels of a column, is about this.")
(define +near-tie+ '(0.95 1.5) "Between these predicted gains, a plan is also judged at the `+column-size+`.")

(defun over-likely-sizes (unit statements nest inlined untouched)
  "The cycles of NEST in the place of STATEMENTS of UNIT, which take UNTOUCHED as they are or as the nest INLINED.
A plan that does no harm at large sizes is credited with half of what more it gains at modest ones."
  (let* ((cycles (predicted-cycles unit statements :nest nest))
         (gain (/ untouched (max 1.0 cycles)))
         (modest (lambda (nest) (max 1.0 (predicted-cycles unit statements :nest nest :size +column-size+)))))
    (if (and (<= (first +near-tie+) gain (second +near-tie+)) (not (in-library? unit)))
        (/ cycles (sqrt (max 1 (/ (modest inlined) (modest nest) gain))))
        cycles)))

(defun least-paying-size (unit statements nest inlined)
  "The least size, to a factor of four, from which NEST is faster than STATEMENTS of UNIT, or than the nest INLINED.
One core decides, since the text that runs at smaller sizes gets no threads."
  (let ((pays? (lambda (size) (parameterize ((*cores* 1))
                                (< (predicted-cycles unit statements :nest nest :size size)
                                   (predicted-cycles unit statements :nest inlined :size size)))))
        (middle (* 4 +least-trips+)))
    (if (pays? middle)
        (if (pays? +least-trips+) +least-trips+ middle)
        (if (pays? (* 4 middle)) (* 4 middle) +largest-guard+))))

(defun faster-by? (proposal factor)
  "Whether PROPOSAL is predicted to be FACTOR times as fast as the user's nest."
  (< (* factor (proposal-cycles proposal)) (proposal-untouched proposal)))

(defun decisive? (proposal)
  "Whether PROPOSAL gains so much that no plan within its nest is sought. Those would gain from a normal form too."
  (< (* +decisive-gain+ (proposal-cycles proposal)) (or (proposal-in-form proposal) (proposal-untouched proposal))))

(define +statement-price+ 0.02 "Each statement that a rewrite adds must make its nest faster by this share.")
(define +library-statement-price+ 0.05 "The same in a library, most of whose procedures are never hot.")
(define +dearest-text+ 0.6 "In a program, this much more speed repays any text.")
(define +dearest-library-text+ 2.5 "The same in a library.")

(defun charged-cycles (proposal)
  "The cycles of PROPOSAL, with a charge for the text that it adds."
  (let* ((nest (proposal-nest proposal))
         (added (- (length (unit-statements nest)) 1
                   (length (statements-inside (plan-root (proposal-plan proposal)))))))
    (* (proposal-cycles proposal)
       (1+ (if (in-library? nest)
               (min +dearest-library-text+ (* +library-statement-price+ (max 0 added)))
               (min +dearest-text+ (* +statement-price+ (max 0 added))))))))

(defun clear-gain? (proposal)
  "Whether PROPOSAL is surely faster than the user's nest, and by enough to repay its text."
  (and (faster-by? proposal +least-gain+) (< (charged-cycles proposal) (proposal-untouched proposal))))

(defun first-results (function items count)
  "The first COUNT results of FUNCTION for ITEMS that are not nil. It is not called for later ones."
  (cond ((or (null? items) (zero? count)) nil)
        ((when-let (result (function (first items))) (cons result (first-results function (rest items) (1- count)))))
        (else (first-results function (rest items) count))))

(defun best-proposal (unit taken loop)
  "The best proposal that rewrites LOOP itself, if its gain is clear or the user has asked for one; else one that is
due, or nil."
  (let* ((plans (candidate-plans unit loop))
         (score (partial scored-proposal unit taken)))
    (if *vector-loop*
        (any score plans)
        (when-let* ((proposals (first-results score plans +most-candidates+))
                    (best (min-by charged-cycles proposals)))
          (if (or (clear-gain? best) (insisted-on? unit loop))
              best
              (find (compose plan-due? proposal-plan) proposals))))))

(defun best-proposals (unit taken loops)
  "The proposals for the nests LOOPS, and for those in them, that together save most. Their new variables have no name
in the set TAKEN, nor one of each other's."
  (append-map (lambda (loop)
                (let* ((own (with-nest-settings unit loop (partial own-proposal unit taken loop)))
                       (inner (and (not (and own (or (decisive? own) (insisted-on? unit loop))))
                                   (best-proposals unit taken (inner-loops loop))))
                       (chosen (if (and own (or (null? inner)
                                                (>= (proposal-saving own) (sum (map proposal-saving inner)))))
                                   (list own)
                                   inner)))
                  (set! taken (apply set-union taken (map (partial proposal-names unit) chosen)))
                  chosen))
              (remove (lambda (loop) (and (inner-loops loop) (negligible? unit loop))) loops)))

(defun own-proposal (unit taken loop)
  "The proposal that rewrites LOOP itself, or nil. An innermost loop is weighed only once it has one."
  (when-let (proposal (and (not (left-alone-in-library? unit loop)) (usable-proposal unit taken loop)))
    (and (not (and (innermost? loop) (negligible? unit loop))) proposal)))

(defun usable-proposal (unit taken loop)
  "The best proposal for LOOP in any form. The parts of an isolated nest get no test, so theirs must need none."
  (let ((usable (lambda (proposal)
                  (and proposal (not (and (unit-nest unit) (plan-needs (proposal-plan proposal)))) proposal))))
    (when-let (best (or (normal-proposal unit taken loop) (speculative-proposal unit taken loop)))
      (or (usable best) (usable (best-proposal unit taken loop))))))

(defun proposal-names (unit proposal)
  "The set of the names that PROPOSAL would add to UNIT."
  (list->set (map second (nest-symbols unit (proposal-nest proposal)))))

(defun insisted-on? (unit loop)
  "Whether a recipe has settings for the nest LOOP, or --min-work 0 asks for every rewrite."
  (or (eq? *min-work* 0) (nest-settings unit loop)))

(defun proposals-worth-reading (unit loops share)
  "The `best-proposals` for LOOPS, without those that save less than SHARE of what the longest of them still takes."
  (let* ((proposals (best-proposals unit empty-set loops))
         (least (* share (apply max 0 (map proposal-cycles (remove only-respells? proposals))))))
    (filter (lambda (proposal) (or (>= (proposal-saving proposal) least)
                                   (and (plan-due? (proposal-plan proposal)) (>= (proposal-cycles proposal) least))
                                   (insisted-on? unit (plan-root (proposal-plan proposal)))))
            proposals)))
