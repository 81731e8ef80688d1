;;; Time levels that trade places. Where a time loop copies the new level into the old and then computes the new one
;;; afresh, two allocatable arrays can swap their storage instead. The first steps still copy, and compare the bounds.

(defrecord level-copy "STATEMENT copies the BOX of the array SOURCE into that of TARGET." (statement target source box))

(defun statement-copies (unit statement)
  "The level-copies that STATEMENT comes to, if it does nothing else; or nil."
  (let* ((loops (and (do-loop? statement) (perfect-nest statement)))
         (copies (map (match-lambda
                       (`(assign ,_ (,head ,target . ,subscripts) (,head ,source . ,subscripts))
                        :when (member head '(var element))
                        (when-let* ((a (find-variable unit target)) (b (find-variable unit source))
                                    (box (and (variable-has? a 'allocatable) (variable-has? b 'allocatable)
                                              (if loops
                                                  (nest-box loops `(element ,target ,@subscripts))
                                                  (section-box unit `(,head ,target ,@subscripts))))))
                          (make-level-copy :statement statement :target a :source b :box box)))
                       (_ nil))
                      (if loops (loop-body (last loops)) (list statement)))))
    (and (every identity copies) (not (text-obstacle unit statement))
         (or (null? loops) (and (not (nest-obstacle unit statement))
                                (every (partial plain-range? unit (list statement)) loops)))
         copies)))

(defun copy-chains (copies)
  "COPIES in chains, in each of which one array takes the values of the next and is then copied into no more; nil if
they are not such."
  (let ((chains (fold (lambda (chains copy)
                        (let ((`(,own ,others)
                               (partition (lambda (chain)
                                            (equal? (level-copy-source (last chain)) (level-copy-target copy)))
                                          chains)))
                          (append others (list (append (first own) (list copy))))))
                      nil copies)))
    (let ((arrays (append-map chain-arrays chains)))
      (and (= (length arrays) (length (unique arrays)) (+ (length copies) (length chains)))
           (every (lambda (chain) (null? (rest (unique (map level-copy-box chain))))) chains)
           chains))))

(defun chain-arrays (chain)
  "The arrays of CHAIN, from the oldest level to the newest."
  (cons (level-copy-target (first chain)) (map level-copy-source chain)))

(defrecord rotation "How the arrays of CHAIN can trade places. Outside the box EDGED, if any, their elements must be
copied at every step. If it MIRRORS, the newest level must once be given the other's." (chain edged mirrors))

(defun chain-rotation (unit loop statements chain)
  "The rotation for CHAIN, whose copies are among STATEMENTS in the body of the counted LOOP; or a refusal."
  (let* ((arrays (chain-arrays chain))
         (newest (last arrays))
         (`(,earlier ,later) (around-statements (loop-body loop) statements))
         (refusal (lambda (kind message)
                    (refuse unit (first statements) kind (format message (variable-label newest)) :variable newest))))
    (cond ((not (and (every (partial can-trade? unit loop statements arrays) arrays)
                     (invariant-in? unit loop (level-copy-box (first chain)))))
           (refusal 'allocation "~a cannot hand its storage over"))
          ((any (lambda (other) (statement-is? other 'label)) (append earlier (butlast later)))
           (refusal 'jump "a jump may lead past the statements that set ~a"))
          ((any (lambda (other) (uses-of unit other newest)) later)
           (or (refilled-rotation unit loop chain earlier later) (refusal 'dependence "~a is read after it is copied")))
          ((not (last-read-in? unit loop newest)) (refusal 'last-value "~a is read after the loop"))
          (else (or (spent-rotation unit loop chain earlier (append earlier later))
                    (refusal 'dependence "~a keeps values from step to step"))))))

(defun writers-of (unit statements array)
  "Those of STATEMENTS that may write ARRAY."
  (filter (lambda (statement) (any write-use? (uses-of unit statement array))) statements))

(defun only-copied-into? (unit statements chain)
  "Whether STATEMENTS write no array of CHAIN but the newest."
  (not (any (partial writers-of unit statements) (map level-copy-target chain))))

(defun first-filled (unit loop statements array)
  "The `filled-box` of the first of STATEMENTS that uses ARRAY, if that is the same in all of LOOP; or nil."
  (when-let* ((producer (find (lambda (statement) (uses-of unit statement array)) statements))
              (box (filled-box unit producer array)))
    (and (invariant-in? unit loop box) box)))

(defun refilled-rotation (unit loop chain earlier later)
  "The rotation for CHAIN, if the statements LATER in LOOP fill its newest level again before they read it or leave.
EARLIER are those before its copies."
  (let* ((newest (last (chain-arrays chain)))
         (others (append earlier later))
         (before (take-while (lambda (statement) (not (uses-of unit statement newest))) later)))
    (when-let (box (and (whole-box? (level-copy-box (first chain)))
                        (not (any (partial jump-targets unit) (all-statements before)))
                        (first-filled unit loop later newest)))
      (make-rotation :chain chain
                     :edged (and (not (and (only-copied-into? unit others chain)
                                           (null? (rest (writers-of unit others newest)))))
                                 box)))))

(defun spent-rotation (unit loop chain earlier others)
  "The rotation for CHAIN, if LOOP needs nothing but unchanging edges of its newest level after the copies. EARLIER are
the statements before those, and OTHERS all but those."
  (let* ((newest (last (chain-arrays chain)))
         (box (level-copy-box (first chain)))
         (only-copied? (only-copied-into? unit others chain))
         (filled (first-filled unit loop earlier newest)))
    (cond ((null? (exposed-reads unit loop newest))
           (cond ((whole-box? box) (make-rotation :chain chain))
                 ((and only-copied? (null? (rest chain)) (equal? filled box)
                       (null? (rest (writers-of unit others newest))))
                  (make-rotation :chain chain :mirrors t))
                 (else (make-rotation :chain chain :edged box))))
          ((not (and (whole-box? box) (runs-only-once? unit loop))) nil)
          ((and only-copied? (not (map-inflows unit loop newest identity))) (make-rotation :chain chain))
          (else (and filled (make-rotation :chain chain :edged filled))))))

(defun around-statements (body statements)
  "(EARLIER LATER): the statements of BODY before and after its neighbouring STATEMENTS."
  (let ((earlier (take-while (complement (partial same-statement? (first statements))) body)))
    (list earlier (drop body (+ (length earlier) (length statements))))))

(defun can-trade? (unit loop statements arrays array)
  "Whether ARRAY can swap its storage with the other ARRAYS in LOOP, where the copies STATEMENTS may allocate it, and
nothing else once all have one shape."
  (and (equal? (variable-type array) (variable-type (first arrays)))
       (= (variable-rank array) (variable-rank (first arrays)))
       (member (type-class (variable-type array)) '(integer real complex logical))
       (address-unknown? unit array)
       (every (lambda (statement)
                (or (member statement statements) (not (uses-shape? unit statement 'write array))
                    (and (statement-is? statement 'assign) (not (calls-procedure? statement))
                         (shaped-like? (map variable-name arrays) (fourth statement)))))
              (running-statements (loop-body loop)))
       (not (any (lambda (around) (statement-is? around 'associate 'select-type 'select-rank 'block))
                 (statement-ancestors unit loop)))))

(defun shaped-like? (names expression)
  "Whether EXPRESSION certainly has the shape of one of the arrays NAMES."
  (match expression
    (`(var ,name) (member name names))
    (`(intrinsic ,(or 'cshift 'eoshift) ,array . ,_) (shaped-like? names array))
    (_ (any (partial shaped-like? names) (elementwise-operands expression)))))

(defun edge-copies (target source box)
  "The statements that copy all but BOX, which is not empty, from the array SOURCE into TARGET."
  (flatten-once
   (map-indexed (lambda (k `(,low ,high))
                  (map (lambda (side)
                         (let ((subscripts (replace-nth k (map (constantly '(range nil nil nil)) box) side)))
                           (new-assignment `(element ,(variable-name target) ,@subscripts)
                                           `(element ,(variable-name source) ,@subscripts))))
                       (append (and low `((range nil ,(plus low -1) nil)))
                               (and high `((range ,(plus high 1) nil nil))))))
                box)))

(defun rotating-statements (unit rotation)
  "The statements that do what the copies of ROTATION do to all but its newest level, within `edit-unit`."
  (let* ((chain (rotation-chain rotation))
         (arrays (chain-arrays chain))
         (newest (last arrays))
         (spare `(var ,(once-in-edit (list 'spare (variable-type newest) (variable-rank newest))
                                     (lambda () (declare-variable! unit 'spare_level :like (variable-name newest)
                                                                   :attributes '(allocatable)
                                                                   :shape (map (constantly '(bounds nil nil))
                                                                               (variable-shape newest)))))))
         (names (map (lambda (array) `(var ,(variable-name array))) arrays)))
    (append (when-let (box (rotation-edged rotation))
              (if (whole-box? (level-copy-box (first chain)))
                  nil
                  (append-map (lambda (copy) (edge-copies (level-copy-source copy) (level-copy-target copy) box))
                              (reverse chain))))
            (map (partial new-statement 'intrinsic-call 'move_alloc) (append names (list spare)) (cons spare names))
            (when-let (box (and (whole-box? (level-copy-box (first chain))) (rotation-edged rotation)))
              (edge-copies newest (last (butlast arrays)) box)))))

(defun rotation-conditions (unit loop rotation)
  "The conditions under which the arrays of ROTATION can trade places in LOOP, once they have been copied."
  (let ((`(,oldest . ,others) (map (lambda (array) `(var ,(variable-name array)))
                                   (chain-arrays (rotation-chain rotation)))))
    (append (append-map (lambda (other)
                          (map (lambda (bound)
                                 `(intrinsic all (== (intrinsic ,bound ,oldest) (intrinsic ,bound ,other))))
                               '(lbound ubound)))
                        others)
            (remove (partial proves? unit loop) (box-conditions oldest (rotation-edged rotation))))))

(defun rotated-statements (unit loop statements rotations count)
  "What replaces the copies STATEMENTS of LOOP for their ROTATIONS, within `edit-unit`. The variable COUNT has the
number of steps that are still to copy."
  (let ((mirrors (filter-map (lambda (rotation)
                               (and (rotation-mirrors rotation)
                                    (apply new-assignment (map (lambda (array) `(var ,(variable-name array)))
                                                               (reverse (chain-arrays (rotation-chain rotation)))))))
                             rotations)))
    (list (new-if `(== ,count 0)
                  (append-map (partial rotating-statements unit) rotations)
                  (append (append-map (lambda (statement)
                                        (list (new-note 'serial "as it was, for the first step") statement))
                                      statements)
                          (with-safe-test unit (last statements)
                                          (append-map (partial rotation-conditions unit loop) rotations)
                                          (lambda (test)
                                            (list (new-if test
                                                          (cons (new-assignment count (minus count 1)) mirrors))))))))))
