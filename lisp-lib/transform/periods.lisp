;;; What a time loop does only every so many steps, such as writing its state, moves out to a loop over those periods.

(defun period-of (unit loop test)
  "(PERIOD STEP) if TEST can hold only where the index of LOOP is STEP plus a multiple of PERIOD, or at the loop's
first or last step; else nil."
  (let ((within (partial period-of unit loop)))
    (match test
      (`(paren ,inner) (within inner))
      (`(and ,a ,b) (or (within a) (within b)))
      (`(or ,a ,b) (cond ((tested-end loop a) (within b)) ((tested-end loop b) (within a)) (else nil)))
      ((or `(== (intrinsic ,(or 'mod 'modulo) ,count ,period) ,(? integer? left))
           `(== ,(? integer? left) (intrinsic ,(or 'mod 'modulo) ,count ,period)))
       (and (equal? (expression-type unit count) (symbol-type unit (loop-index loop))) (affine-in? nil count)
            (equal? (expression-type unit period) (symbol-type unit (loop-index loop)))
            (let ((step (plus (minus (loop-variable loop) count) left)))
              (and (every (lambda (part) (and (testable-trips? unit part) (invariant-in? unit loop part)
                                              (not (mentions? part (loop-index loop)))))
                          (list period step))
                   (list period step)))))
      (_ nil))))

(defun tested-end (loop test)
  "`first` or `last` if TEST holds just at that step of LOOP, else nil."
  (match (strip-parentheses test)
    (`(== ,a ,b)
     (let ((is? (lambda (end) (member (list a b) `((,(loop-variable loop) ,end) (,end ,(loop-variable loop)))))))
       (cond ((is? (loop-first loop)) 'first) ((is? (loop-last loop)) 'last) (else nil))))
    (_ nil)))

(defun statement-period (unit loop statement)
  "The `period-of` STATEMENT of LOOP, if that is an IF with one branch."
  (when-let (`(if ,_ ,_ ,test ,_ nil) statement)
    (and (not (calls-procedure? test)) (period-of unit loop test))))

(defun period-parts (unit loop pause)
  "(SIDE PAUSES EDGE CORE) for the periodic statement PAUSE of LOOP. PAUSES has those of its period. They all lie in
EDGE, the statements at the `first` or `last` SIDE of the body, and CORE has the others."
  (let* ((body (loop-body loop))
         (pauses (filter (lambda (other) (equal? (statement-period unit loop other) (statement-period unit loop pause)))
                         body))
         (from-first (drop-while (complement (partial passed? pauses)) body))
         (up-to-last (reverse (drop-while (complement (partial passed? pauses)) (reverse body))))
         (weight (lambda (edge) (+ (length (all-statements (difference edge pauses)))
                                   (* 100 (count (lambda (other) (or (any-loop? other) (calls-loops? unit other)))
                                                 (difference edge pauses))))))
         (side (if (< (weight up-to-last) (weight from-first)) 'first 'last))
         (edge (if (eq? side 'first) up-to-last from-first)))
    (list side pauses edge (difference body edge))))

(defun odd-end? (loop side pauses)
  "Whether one of PAUSES may also run at the end of LOOP at which no period has its SIDE."
  (any (lambda (test) (not (member (tested-end loop test) (list nil side))))
       (collect-nodes '(==) (map fourth pauses))))

(defun period-obstacle (unit loop pause)
  "Why the statement PAUSE cannot move out of LOOP to a loop over its periods, if those are positive; or nil."
  (or (shape-obstacle unit loop) (step-obstacle unit loop '(1))
      (and (not (and (statement-period unit loop pause) (safe-bounds? unit loop) (intrinsic-available? unit 'modulo)
                     (equal? (unique (map (partial expression-type unit) (loop-control loop)))
                             (list (symbol-type unit (loop-index loop))))))
           (refuse unit pause 'shape "it does not run at a fixed period"))))

(defun period-bounds (loop side odd? start period origin)
  "(FIRST LAST): the steps of LOOP in the PERIOD from START. The first starts at ORIGIN. If ODD?, the step at the end
opposite SIDE is a period by itself, for which START goes one further."
  (let ((`(,from ,to ,_) (loop-control loop)) (end (plus (plus start period) -1)))
    (cond ((not odd?) (list (if (equal? origin from) start (maximum-of start from)) (minimum-of end to)))
          ((eq? side 'last)
           (list (maximum-of start (plus from (minimum-of 1 (plus (minus start origin) period))))
                 (minimum-of (maximum-of end from) to)))
          (else (list (maximum-of (minimum-of start to) from)
                      (minimum-of end (plus to (minimum-of 0 (maximum-of -1 (minus (minus start to) 1))))))))))

(defun period-statements (unit loop pause)
  "A loop over the periods of the statement PAUSE, around LOOP without it."
  (let* ((`(,side ,pauses ,edge ,core) (period-parts unit loop pause))
         (`(,period ,step) (statement-period unit loop pause))
         (odd? (odd-end? loop side pauses))
         (`(,start ,from ,to) (map (lambda (suffix)
                                     `(var ,(declare-variable! unit (str (display-name (loop-index loop)) suffix))))
                                   '("_period" "_from" "_to")))
         (lead (minus (loop-first loop) (if (eq? side 'last) (plus step 1) step)))
         (origin (if (eq? lead 0) (loop-first loop) (minus (loop-first loop) `(intrinsic modulo ,lead ,period))))
         (index (loop-variable loop))
         (others (when-let (others (difference edge pauses))
                   (list (new-if (if (eq? side 'last) `(< ,index ,to) `(> ,index ,from))
                                 (duplicate-statements unit others)))))
         (steps (loop-with loop :from from :to to
                           :body (if (eq? side 'last) (append core others) (append others core))))
         (body (if (eq? side 'last)
                   `(,steps ,(new-assignment index to) ,@edge)
                   `(,(new-assignment index from) ,@edge ,steps)))
         (runs (runs-condition loop))
         (periods (loop-with (loop-copy loop (append (map new-assignment (list from to)
                                                          (period-bounds loop side odd? start period origin))
                                                     (if odd? (list (new-if `(<= ,from ,to) body)) body)))
                             :index (second start) :step period
                             :from (if (and odd? (eq? side 'last)) (minus origin period) origin)
                             :to (if (and odd? (eq? side 'first)) (plus (loop-last loop) period) (loop-last loop)))))
    (list (if (or odd? (eq? lead 0) (proves? unit loop runs)) periods (new-if runs (list periods))))))

(defreordering split-periods (unit loop pause)
  "Move the periodic statement PAUSE out of LOOP, to a loop over its periods. Those must be positive."
  :obstacle period-obstacle :rewrite period-statements)
