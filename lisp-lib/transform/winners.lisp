;;; A search for the best of many choices, as in Viterbi's algorithm, stores where it found that, and so has no vector
;;; form. But only the winner counts. Each lane of a vector keeps its own, and the search runs for the best of those.

(defrecord contest "A loop that runs the assignments LEAD-UP, and then stores VALUE in BEST, among other things, if it
stands in RELATION to that." (lead-up value best relation))

(defun contest-of (unit loop)
  "The contest that the body of LOOP looks like, or nil."
  (when-let* ((`(if ,_ nil ,test ,(and stores `(,_ ,_ . ,_)) nil) (last (loop-body loop)))
              (plain? (every (lambda (statement) (statement-is? statement 'assign))
                             (append (butlast (loop-body loop)) stores))))
    (any (lambda (`(assign ,_ ,target ,value))
           (when-let (relation (kept-relation (strip-parentheses test) target value))
             (make-contest :lead-up (butlast (loop-body loop)) :value value :best target :relation relation)))
         stores)))

(defun only-stored? (unit loop target mentions)
  "Whether LOOP has the scalar or element TARGET just MENTIONS times, and reaches what that stands for in no other way."
  (when-let (variable (and (matches? target `(,(or 'var 'element) . ,_)) (find-variable unit (second target))))
    (and (scalar-expression? unit target) (used-in-the-open? unit loop variable)
         (not (variable-has? variable 'volatile))
         (= (count (partial equal? target) (collect-nodes '(var element) loop)) mentions)
         (or (eq? (car target) 'var)
             (and (not (mentions? target (loop-index loop))) (invariant-in? unit loop (cddr target))
                  (stands-apart? unit loop target (loop-depth unit loop)))))))

(defun winners-obstacle (unit loop size)
  "Why LOOP cannot run for only its winner, which SIZE lanes find; or nil."
  (or (innermost-obstacle unit loop) (step-obstacle unit loop '(1)) (count-obstacle unit loop size 2)
      (let* ((contest (contest-of unit loop)) (best (and contest (contest-best contest))))
        (and (not (and contest (not (calls-procedure? loop)) (safe-bounds? unit loop)
                       (invariant-in? unit loop (loop-control loop)) (intrinsic-available? unit 'merge)
                       (every (lambda (e) (equal? (expression-type unit e) +default-integer+))
                              (cons (loop-variable loop) (loop-control loop)))
                       (equal? (expression-type unit best) (expression-type unit (contest-value contest)))
                       (member (type-class (expression-type unit best)) '(integer real))
                       (every (lambda (target) (only-stored? unit loop target (if (equal? target best) 2 1)))
                              (stored-targets (last (loop-body loop))))
                       (every (match-lambda (`(var ,name) (let ((variable (find-variable unit name)))
                                                            (and (plain-scalar? variable)
                                                                 (temporary-of? unit loop variable))))
                                            (_ nil))
                              (stored-targets (contest-lead-up contest)))))
             (refuse unit loop 'shape "it does not only keep the best of its values, and where that was met")))))

(defun winners-statements (unit loop size)
  "The statements that find the winner of LOOP in SIZE lanes, and run LOOP for that and for what is left over."
  (let* ((contest (contest-of unit loop)) (best (contest-best contest)) (relation (contest-relation contest))
         (named (lambda (name suffix) (str (display-name name) "_" suffix)))
         (scalar (lambda (name suffix) `(var ,(declare-variable! unit (named name suffix) :like name))))
         (`(,leads ,places) (map (lambda (name) (declare-scratch! unit (named name 'by_lane) name `((1 ,size))))
                                 (list (second best) (loop-index loop))))
         (`(,group ,winner) (map (partial scalar (loop-index loop)) '(group winner)))
         (`(,value ,lead) (map (partial scalar (second best)) '(here lead)))
         (lane `(var ,(declare-variable! unit 'lane :like (loop-index loop))))
         (`(,own-lead ,own-place) (map (lambda (array) `(element ,array ,lane)) (list leads places)))
         (each-lane (lambda (. body) (new-loop (second lane) 1 size 1 body)))
         (better (lambda (target new)
                   (new-assignment target `(intrinsic merge ,new ,target (,relation ,value ,own-lead)))))
         (keeping (substitute-variable (loop-index loop) (plus group lane -1)
                                       `(,@(duplicate-statements unit (contest-lead-up contest))
                                         ,(new-assignment value (contest-value contest))
                                         ,(better own-place (loop-variable loop)) ,(better own-lead value))))
         (first? (member relation '(< >)))
         (none (if first? (plus (loop-last loop) 1) (plus (loop-first loop) -1)))
         (tied `(intrinsic merge ,own-place ,none (== ,own-lead ,lead)))
         (`(,groups . ,leftover) (unrolled-loops unit loop size nil)))
    (cons (new-if `(>= ,(trip-count unit loop) ,size)
                  (list (each-lane (new-assignment own-lead best) (new-assignment own-place none))
                        (loop-with (loop-copy groups (list (apply each-lane keeping))) :index (second group))
                        (new-assignment lead best)
                        (each-lane (new-assignment lead `(intrinsic ,(if (member relation '(< <=)) 'min 'max)
                                                                    ,lead ,own-lead)))
                        (new-assignment winner none)
                        (each-lane (new-assignment winner `(intrinsic ,(if first? 'min 'max) ,winner ,tied)))
                        (clipped-loop (loop-with loop :from winner :to winner)
                                      (and (not first?) (list (loop-first loop)))
                                      (and first? (list (loop-last loop))))))
          leftover)))

(defreordering by-winners (unit loop size)
  "Run the search LOOP only for the iteration that wins it, which SIZE lanes find."
  :obstacle winners-obstacle
  :rewrite (lambda (unit loop size)
             ;; Where the loop has no iteration, its best so far need not exist.
             (let ((statements (winners-statements unit loop size)) (best (contest-best (contest-of unit loop))))
               (if (and (matches? best `(var ,_)) (always-readable? (find-variable unit (second best))))
                   statements
                   (where-running unit loop loop statements)))))
