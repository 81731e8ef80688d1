;;; How neighbouring statements that sweep over one grid are tied to each other. A sweep is a loop whose rows can run in
;;; any order, or else a statement that works on one row.

(defanalysis whole-uses (unit statement)
  "(VARIABLE USE...) for each variable that STATEMENT, with its header and all within it, uses."
  :scope statement
  (map (lambda (`(,_ . ,uses)) (cons (use-variable (first uses)) uses))
       (group-by (compose reference-name second)
                 (append-map (lambda (inner) (map (partial list inner) (statement-references unit inner)))
                             (running-statements (list statement))))))

(defun uses-of (unit statement variable)
  "The uses of VARIABLE among the `whole-uses` of STATEMENT."
  (rest (find (lambda (entry) (eq? (variable-name (first entry)) (variable-name variable)))
              (whole-uses unit statement))))

(defun stored-variables (unit statement)
  "The variables that STATEMENT, with all within it, may write."
  (filter-map (lambda (`(,variable . ,uses)) (and (any write-use? uses) variable)) (whole-uses unit statement)))

(defun can-swap? (unit a b)
  "Whether the statements A and B do the same in either order, going by whole variables."
  (let ((disturbs? (lambda (one other)
                     (or (any (lambda (variable) (set-member? (written-names unit one) (variable-name variable)))
                              (map first (whole-uses unit other)))
                         (any (lambda (variable) (or (mentions? other (variable-name (whole-variable variable)))
                                                     (mentions? other (variable-name variable))
                                                     (calls-procedure? other) (variable-aliases unit variable)))
                              (append-map (lambda (inner) (statement-shapes unit inner 'write))
                                          (running-statements (list one))))))))
    (not (or (disturbs? a b) (disturbs? b a)))))

;;; Sweeps

(defun row-subscript (`(element ,_ . ,subscripts) dimension)
  "The subscript number DIMENSION, from 0, of this element; or its last."
  (or (nth dimension subscripts) (last subscripts)))

(defun stored-row (statement dimension)
  "The `row-subscript` of the first element that STATEMENT stores into, if none of its loops changes that; or nil."
  (when-let (`(assign ,_ ,target ,_)
             (find (lambda (inner) (matches? inner `(assign ,_ (element . ,_) ,_))) (all-statements (list statement))))
    (let ((row (row-subscript target dimension)))
      (and (not (intersection (mentioned-names row) (map loop-index (nest-loops statement)))) row))))

(defanalysis grid-sweep (unit statement dimension)
  "STATEMENT as a sweep over a grid whose rows are counted along DIMENSION; or nil."
  (and (every (lambda (inner) (and (statement-is? inner 'assign 'do 'if 'continue)
                                   (null? (statement-shapes unit inner 'write))))
              (all-statements (list statement)))
       (not (text-obstacle unit statement)) (not (hazard-within unit statement))
       (not (and (do-loop? statement) (or (nest-obstacle unit statement) (calls-loops? unit statement))))
       (if-let (row (stored-row statement dimension))
           (and (works-on-row? unit statement row) (make-sweep :statement statement :row row))
           (and (do-loop? statement) (independent-rows? unit statement) (make-sweep :statement statement)))))

(defun independent-rows? (unit loop)
  "Whether LOOP steps through rows that threads can take with plain clauses."
  (and (eq? (literal-step loop) 1) (safe-bounds? unit loop) (parallel-as-it-is? unit loop)
       (every (lambda (sharing)
                (and (case (sharing-kind sharing)
                       ((shared) (not (sharing-atomic sharing)))
                       ((private) (variable-bytes (sharing-variable sharing)))
                       ((reduction) (plain-scalar? (sharing-variable sharing)))
                       (else nil))
                     (safe-clause? unit loop sharing)))
              (loop-sharings unit loop))
       (not (region-fault unit loop)) (null? (counting-conditions unit loop))
       (< (first (stack-demand unit loop (loop-sharings unit loop))) *stack-budget*)))

(defun works-on-row? (unit statement row)
  "Whether any one thread could run STATEMENT when it gets to ROW. It sets no scalar but the indices of its loops."
  (and (testable-trips? unit row) (roomy-integer? unit row) (not (calls-procedure? statement))
       (not (contains-node? '(if) statement))
       (not (floating-point-obstacle unit statement))
       (not (and (do-loop? statement) (or (per-thread-obstacle unit statement) (compiler-obstacle unit statement))))
       (not (any (compose (partial per-thread? unit) first) (whole-uses unit statement)))
       (every (lambda (inner) (or (not (statement-is? inner 'assign)) (scalar-expression? unit (third inner))))
              (all-statements (list statement)))
       (every (lambda (variable)
                (or (variable-shape variable)
                    (and (member (variable-name variable) (map loop-index (nest-loops statement)))
                         (set-before-use? (variable-name variable) (list statement)))))
              (stored-variables unit statement))))

(defun sweep-sharings (unit sweep)
  "How threads share each variable that SWEEP writes, its index too."
  (let ((statement (sweep-statement sweep)))
    (if (sweep-row sweep)
        (map (lambda (variable) (make-sharing :variable variable :kind (if (variable-shape variable) 'shared 'private)))
             (stored-variables unit statement))
        (cons (make-sharing :variable (find-variable unit (loop-index statement)) :kind 'private)
              (loop-sharings unit statement)))))

(defun sweep-loops (sweep)
  "The perfect nest of SWEEP; none if it works on one row."
  (and (not (sweep-row sweep)) (perfect-nest (sweep-statement sweep))))

;;; Ties

(defanalysis tie-obstacle (unit a b period)
  "Why the rows of the sweep A and of the later sweep B cannot take turns, or nil. If the expression PERIOD is not nil,
the rows go round in a circle of so many."
  (or (sharing-clash unit a b) (sharing-clash unit b a)
      (and (or (not (every (lambda (sweep) (invariant-in? unit (sweep-statement sweep) period)) (list a b)))
               (eq? (sweep-lags unit a b 0 period) 'unbounded))
           (refuse unit (sweep-statement b) 'dependence "it may need rows that are far from those of an earlier sweep"
                   :other (sweep-statement a)))))

(defun period-value (unit sweep period)
  "The expression PERIOD as a value where SWEEP starts, or nil if it is nil."
  (and period (value-of unit (statement-context unit (sweep-statement sweep)) period)))

(defun sharing-clash (unit a b)
  "A refusal if the sweep B uses what the sweep A writes under another name, or would have to share it another way."
  (let ((other (sweep-statement b)) (entries (map sharing-entry (sweep-sharings unit b))))
    (any (lambda (sharing)
           (let* ((variable (sharing-variable sharing))
                  (name (variable-name variable))
                  (refusal (lambda (kind message)
                             (refuse unit other kind (format message (variable-label variable)) :variable variable))))
             (cond ((any (lambda (`(,used . ,_))
                           (and (not (eq? (variable-name used) name)) (may-alias? unit variable used)
                                (not (every (lambda (sweep)
                                              (and (do-loop? sweep) (apart-within? unit sweep variable used)))
                                            (list (sweep-statement a) other)))))
                         (whole-uses unit other))
                    (refusal 'alias "~a may share storage"))
                   ((mentions? (without-inquired (list (sweep-low b) (sweep-high b))) name)
                    (refusal 'loop-control "its rows depend on ~a"))
                   ((and (uses-of unit other variable)
                         (not (equal? (sharing-entry sharing) (or (assoc name entries) `(,name shared nil)))))
                    (refusal 'dependence "~a passes from sweep to sweep"))
                   (else nil))))
         (sweep-sharings unit a))))

(defun sweep-position (unit sweep level)
  "The value of the index of SWEEP's loop at LEVEL, from 0; or of its one row."
  (if (zero? level) (row-value unit sweep) (span-index (loop-span unit (nth level (sweep-loops sweep))))))

(defanalysis whole-accesses (unit statement variable)
  "The distinct accesses of STATEMENT, with all within it, to VARIABLE."
  (distinct-accesses (append-map (partial apply reference-accesses unit) (uses-of unit statement variable))))

(defun tying-arrays (unit a b)
  "The shared arrays that the sweeps A and B both use, and that one of them writes."
  (filter (lambda (variable) (every (lambda (sweep) (uses-of unit (sweep-statement sweep) variable)) (list a b)))
          (unique (filter-map (lambda (sharing) (and (not (own-copy? sharing)) (sharing-variable sharing)))
                              (append (sweep-sharings unit a) (sweep-sharings unit b))))))

(defanalysis sweep-lags (unit a b level period)
  "(LOW HIGH) for how far the sweep A is past the sweep B, at LEVEL of their loops, where the two touch one element and
one writes it. It is nil if they never do, and `unbounded` if that may be far. It counts up to multiples of PERIOD."
  (block search
    (let ((depth (loop-depth unit (sweep-statement a))) (lags nil)
          (p (sweep-position unit a level)) (q (sweep-position unit b level))
          (length (period-value unit a period)))
      (unless (equal? length (period-value unit b period)) (return-from search 'unbounded))
      (dolist (variable (tying-arrays unit a b))
        (dolist (x (whole-accesses unit (sweep-statement a) variable))
          (dolist (y (whole-accesses unit (sweep-statement b) variable))
            (when (and (or (write-access? x) (write-access? y)) (regions-may-meet? x y depth))
              (dolist (lag (or (plain-lags x p y q depth)
                               (offset-lags variable (partial access-offsets unit (sweep-statement a) x) p
                                            (partial access-offsets unit (sweep-statement b) y) q length)
                               (meeting-lags x p y q depth)))
                (unless (and lag (<= (abs lag) +largest-lag+)) (return-from search 'unbounded))
                (push! lag lags))))))
      (and lags (list (apply min lags) (apply max lags))))))

(defun plain-lags (x p y q depth)
  "A list of P less Q, if a subscript of the accesses X and Y shows that to be one small constant where they meet."
  (any (lambda (`(,dim ,value))
         (when-let* ((other (lookup dim (region-points (access-region y))))
                     (lag (poly- (poly- other q) (poly- value p))))
           (and (integer? lag) (<= (abs lag) +largest-lag+) (not (varies? depth (poly- value p))) (list lag))))
       (region-points (access-region x))))

(defun offset-lags (variable these p those q period)
  "The extremes of P less Q where two accesses to VARIABLE meet, if their `access-offsets` THESE and THOSE tell them."
  (any (lambda (dimension)
         (when-let* ((`(,x-low ,x-high) (these dimension p period)) (`(,y-low ,y-high) (those dimension q period)))
           (list (- y-low x-high) (- y-high x-low))))
       (reverse (range (variable-rank variable)))))

(defun meeting-lags (x p y q depth)
  "The extremes of P less Q where the accesses X and Y touch one element, with nil for one that is not known."
  (append-map (partial poly-range (poly- p (other-instance depth q)))
              (possible-cases (meeting-system x y depth) (meeting-subscripts x y depth))))
