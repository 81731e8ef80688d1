;;; The cycles that a core spends on an innermost loop whose data are at hand: its arithmetic, loads and stores, in
;;; vectors if a compiler can use them, and the wait for what each iteration takes from the one before.

(defrecord visit "The ELEMENT at the sampled ADDRESS, and whether it is STORED?." (element address stored?))

(defrecord flat-body "An iteration with its short loops written out: its VISITS, and its ASSIGNMENTS, each (TARGET VALUE
PLACES) with the (ELEMENT PLACE) of its elements. A place is (NAME ADDRESS)." (visits assignments))

(defanalysis written-out-size (unit body most)
  "How many statements BODY has with its loops written out, or nil unless each has a constant MOST iterations or fewer."
  :scope statement
  (let ((sizes (map (lambda (statement)
                      (when-let* ((trips (if (any-loop? statement) (short-trips unit statement most) 1))
                                  (size (written-out-size unit (flatten-once (statement-blocks statement)) most)))
                        (* trips (max 1 size))))
                    body)))
    (and (every identity sizes) (sum sizes))))

(defun straight? (unit body &optional (most +most-written-out+))
  "Whether a compiler makes straight code of BODY, if it writes out loops of up to MOST iterations."
  (or (not (contains-node? '(do while do-concurrent) body))
      (when-let (size (written-out-size unit body most)) (<= size +largest-written-out+))))

(defun flat-body-of (scene unit body)
  "The flat-body of the `straight?` statements BODY."
  (let ((visits nil) (assignments nil))
    (let walk ((body body))
      (dolist (statement body)
        (let ((own (statement-visits scene unit statement)))
          (set! visits (append own visits))
          (match statement
            (`(assign ,_ ,target ,value)
             (set-sample! scene unit target value)
             (push! (list target value (map (lambda (visit) (list (visit-element visit) (visit-place visit))) own))
                    assignments))
            ((? do-loop?)
             (dotimes (k (short-trips unit statement +most-written-out+))
               (set-sample! scene unit (loop-variable statement)
                            `(+ ,(loop-first statement) (* ,k ,(loop-step statement))))
               (walk (loop-body statement))))
            (_ (for-each walk (statement-blocks statement)))))))
    (make-flat-body :assignments (reverse assignments)
                    :visits (map second (group-by (lambda (visit) (cons (visit-stored? visit) (visit-place visit)))
                                                   visits)))))

(defun visit-place (visit)
  "(NAME ADDRESS) for VISIT."
  (list (second (visit-element visit)) (visit-address visit)))

(defun statement-visits (scene unit statement)
  "The visits of STATEMENT itself."
  (let ((visit (lambda (element stored?)
                 (make-visit :element element :address (sampled-address scene unit element) :stored? stored?)))
        (reads (lambda (tree) (unique (collect-nodes '(element) tree)))))
    (match statement
      (`(assign ,_ ,(and target `(element ,_ . ,subscripts)) ,value)
       (cons (visit target t) (map (lambda (element) (visit element nil)) (reads (list subscripts value)))))
      (_ (map (lambda (element) (visit element nil)) (reads (statement-header statement)))))))

(defun visit-boxes (unit visits)
  "The boxes of VISITS."
  (joined-boxes (map (lambda (visit)
                       (element-box unit (second (visit-element visit)) (visit-address visit) (visit-stored? visit)))
                     visits)))

(defun carried-places (loop flat lanes)
  "The places that an iteration of LOOP, whose body is FLAT, reads within LANES iterations of a store into them. Each is
(READ STORED), with the two as that iteration names them."
  (let ((`(,stores ,loads) (partition visit-stored? (flat-body-visits flat))))
    (append-map (lambda (store)
                  (let ((stride (motion (visit-address store) loop)) (`(,name ,address) (visit-place store)))
                    (filter-map (lambda (load)
                                  (when-let* ((same? (eq? name (second (visit-element load))))
                                              (gap (poly- address (visit-address load))))
                                    (and (integer? gap) (integer? stride)
                                         (if (zero? stride)
                                             (zero? gap)
                                             (and (zero? (mod gap stride)) (< 0 (quotient gap stride) lanes)))
                                         (list (visit-place load) (visit-place store)))))
                                loads)))
                stores)))

(defanalysis carried-scalars (unit loop)
  "The scalars, but for counters, that an iteration of LOOP takes from the one before."
  :scope statement
  (let ((counters (filter-map (match-lambda (`(assign ,_ (var ,name) (,(or '+ '-) (var ,name) ,increment))
                                             (and (scalar-integer? unit `(var ,name))
                                                  (invariant-in? unit loop increment) name))
                                            (_ nil))
                              (loop-body loop))))
    (filter (lambda (name) (and (set-member? (first (scalar-exposure unit loop)) name) (not (member name counters))))
            (unique (filter-map (match-lambda (`(assign ,_ (var ,name) ,_) name) (_ nil)) (statements-inside loop))))))

(defun stored-times (unit flat carried times)
  "When an iteration FLAT has stored each (READ STORED) of CARRIED, if what it reads is there at TIMES."
  (let ((ready (list->table (map (lambda (`(,read ,_) time) (list read time)) carried times))))
    (dolist (`(,target ,value ,places) (flat-body-assignments flat))
      (table-set! ready (lookup target places target)
                  (ready-time ready places (floating-type? (expression-type unit target)) value)))
    (map (lambda (`(,_ ,stored)) (or (table-ref ready stored) 0)) carried)))

(defun chain-latency (unit flat carried)
  "The cycles from the start of an iteration FLAT until it has stored each (READ STORED) of CARRIED."
  (apply max 0 (stored-times unit flat carried (map (constantly 0) carried))))

(defun recurrence-latency (unit flat carried)
  "The cycles by which each iteration FLAT ends later than the one before, for the sake of CARRIED. A chain from one
recurrence into another delays only the first."
  (cond ((null? carried) 0)
        ((null? (rest carried)) (chain-latency unit flat carried))
        (else (let* ((next (partial stored-times unit flat carried)) (once (next (map (constantly 0) carried))))
                (/ (apply max 0 (map - (next (next once)) once)) 2)))))

(defun unhidden-latency (unit flat)
  "The part of the longest chain within an iteration FLAT that the next iterations are too far off to hide."
  (let* ((assignments (flat-body-assignments flat)) (share (/ (length assignments) +window-statements+)))
    (if (< share 0.1)
        0
        (let ((`(,target ,_ ,places) (last assignments)))
          (* (min 1 share)
             (chain-latency unit flat (map (lambda (visit) (list (visit-place visit) (lookup target places target)))
                                           (flat-body-visits flat))))))))

(defun ready-time (ready places floating? expression)
  "When EXPRESSION is there, given the table of when places are READY; nil if it waits for none of them."
  (match expression
    (`(var ,_) (table-ref ready expression))
    (`(element . ,_) (table-ref ready (lookup expression places)))
    ((or (? (complement pair?)) `(literal . ,_)) nil)
    (`(,head . ,operands)
     (when-let (times (filter-map (partial ready-time ready places floating?) operands))
       (+ (apply max times)
          (cond ((member head '(paren neg keyword)) 0)
                ((> (operation-cost expression) +integer-power-cost+)
                 (min (if floating? +longest-latency+ +quotient-latency+) (* +latency+ (operation-cost expression))))
                (floating? +latency+)
                (else 1)))))))

(defanalysis loop-arithmetic (unit loop)
  "The operations in an iteration of the `straight?` LOOP that a compiler cannot take out of it."
  :scope statement
  (varying-cost unit (loop-body loop)
                (append (map loop-index (nest-loops loop)) (carried-scalars unit loop))))

(defanalysis loop-divisions (unit loop)
  "How many divisions and square roots each iteration of LOOP makes. They wait for each other in one part of a core."
  :scope statement
  (let ((varying (written-names unit loop)))
    (count (lambda (node) (and (matches? node (or `(/ . ,_) `(intrinsic ,(or 'sqrt 'dsqrt) ,_)))
                               (floating-type? (expression-type unit node))
                               (any (partial set-member? varying) (mentioned-names node))))
           (unique (collect-nodes '(/ intrinsic) (loop-body loop))))))

(defun loop-lanes (unit flat)
  "How many iterations FLAT a vector holds, going by the widest of their numbers."
  (let ((names (append (map (compose second visit-element) (flat-body-visits flat))
                       (filter-map (match-lambda (`((var ,name) . ,_) name) (_ nil)) (flat-body-assignments flat)))))
    (max 1 (quotient *vector-bytes* (apply max 4 (map (partial bytes-of unit) (unique names)))))))

(defun real-operations (unit loop flat)
  "The real operations of the iteration FLAT of LOOP. If it sets a complex number, all count as complex but the
elementary functions of reals."
  (let ((all (loop-arithmetic unit loop)))
    (if (any (lambda (`(,target . ,_)) (eq? (type-class (expression-type unit target)) 'complex))
             (flat-body-assignments flat))
        (let ((real (sum (filter-map (lambda (call) (and (eq? (type-class (expression-type unit call)) 'real)
                                                         (>= (operation-cost call) +elementary-function-cost+)
                                                         (operation-cost call)))
                                     (unique (collect-nodes '(intrinsic) (loop-body loop)))))))
          (+ (min all real) (* +complex-weight+ (max 0 (- all real)))))
        all)))

(defun issue-cycles (unit loop flat lanes)
  "The cycles that it takes to issue LANES iterations FLAT of LOOP at once."
  (let ((loads 0) (stores 0) (held 0) (operations (real-operations unit loop flat)))
    (dolist (visit (flat-body-visits flat))
      (let* ((stride (motion (visit-address visit) loop))
             (spread (if (integer? stride) (/ (abs stride) (bytes-of unit (second (visit-element visit)))) 1e9))
             (cost (cond ((or (= lanes 1) (<= spread 1)) 1)
                         (else (* +gather-cost+ (min lanes spread))))))
        (cond ((eq? stride 0) (inc! held))
              ((visit-stored? visit) (set! stores (+ stores cost)))
              (else (set! loads (+ loads cost))))))
    (let ((loads (+ loads (max 0 (- held (* +held-share+ *registers*))))))
      (max (/ operations +operations-per-cycle+) (/ loads +loads-per-cycle+) (/ stores +stores-per-cycle+)
           (* (loop-divisions unit loop) +divider-cycles+) (/ (+ (* 0.5 operations) loads stores 1) +issue-width+)))))

(defun page-cycles (loop flat trips)
  "The cycles that an iteration FLAT of LOOP spends on finding pages, if its TRIPS go through more than a core keeps."
  (let ((walks (length (unique (filter-map (lambda (visit)
                                             (let ((stride (motion (visit-address visit) loop)))
                                               (and (integer? stride) (>= (abs stride) +page-bytes+)
                                                    (list (first (visit-place visit))
                                                          (quotient (poly-constant (visit-address visit))
                                                                    +page-bytes+)))))
                                           (flat-body-visits flat))))))
    (if (> (* walks trips) +kept-pages+) (* walks +page-cycles+) 0)))

(defun innermost-cycles (unit loop flat trips)
  "(PLAIN DIRECTED): the cycles of TRIPS iterations FLAT of LOOP, without a SIMD directive and with one."
  (let* ((lanes (loop-lanes unit flat))
         (scalars (carried-scalars unit loop))
         (places (carried-places loop flat lanes))
         (carried (append (map (lambda (name) (make-list 2 `(var ,name))) scalars) places))
         ;; A short chain overlaps with that of the next run of the loop.
         (wait (max (* (recurrence-latency unit flat carried) (/ trips (+ trips +overlapped-trips+)))
                    (unhidden-latency unit flat)))
         (paging (page-cycles loop flat trips))
         (branches (+ (* +branch-cycles+ (length (collect-nodes '(if) loop)))
                      (* +guess-cycles+ (length (guessed-branches unit loop)))))
         (alone (max wait paging (+ branches (issue-cycles unit loop flat 1))))
         (scalar (+ +loop-cycles+ (* trips alone)))
         (whole? (and (every integer? (loop-control loop)) (<= trips (* 4 lanes)) (zero? (mod (round trips) lanes))))
         (left-over (if whole? 0 (/ (1- lanes) 2)))
         (vector (lambda ()
                   (min scalar (+ (if whole? +loop-cycles+ +vector-loop-cycles+) (* alone (min trips left-over))
                                  (* (max 0 (/ (- trips left-over) lanes))
                                     (max wait (* lanes paging) (issue-cycles unit loop flat lanes))))))))
    (cond ((or places (vector-obstacle? unit loop) (minds-its-ends? unit loop) (masks-in-vain? unit loop)
               (scatters? loop flat) (sweeps-own-operand? loop flat trips)
               (not (only-sums? unit loop scalars))
               (any (lambda (name) (eq? (type-class (symbol-type unit name)) 'complex)) scalars))
           (list scalar scalar))
          ((any (lambda (name) (floating-type? (symbol-type unit name))) scalars)
           (list scalar (if *strict-fp* scalar (vector))))
          ((paired-cosines unit loop) (list scalar (vector)))
          (else (make-list 2 (vector))))))

(defun sweeps-own-operand? (loop flat trips)
  "Whether TRIPS iterations FLAT of LOOP store over an element that they all read."
  (let ((`(,stores ,loads) (partition visit-stored? (flat-body-visits flat))))
    (any (lambda (load)
           (and (eq? (motion (visit-address load) loop) 0)
                (any (lambda (store)
                       (let ((stride (motion (visit-address store) loop)))
                         (and (eq? (first (visit-place store)) (first (visit-place load))) (integer? stride)
                              (< (abs (poly-constant (poly- (visit-address store) (visit-address load))))
                                 (* (abs stride) (- (/ trips 2) 1))))))
                     stores)))
         loads)))

(defun scatters? (loop flat)
  "Whether the iterations FLAT of LOOP store at places that jump."
  (any (lambda (visit) (and (visit-stored? visit) (eq? (motion (visit-address visit) loop) 'jump)))
       (flat-body-visits flat)))

(defun only-sums? (unit loop names)
  "Whether LOOP only accumulates into the scalars NAMES."
  (every (lambda (name) (when-let (variable (find-variable unit name)) (reduction-operator unit loop variable))) names))
