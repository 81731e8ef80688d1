;;; Moving a loop inwards, as `sink` and `unroll-and-jam` do. The inner loops that it passes stay where
;;; they are. The statements between them form runs, and each run is done for all of its iterations.

(defun inner-bounds-fixed? (unit loop inner)
  "Whether the bounds of INNER are safe, and change in LOOP with nothing but the indices around INNER."
  (let ((indices (map loop-index (filter do-loop? (statement-ancestors unit inner)))))
    (and (safe-bounds? unit inner)
         (literal-step inner)
         (invariant-in? unit loop (substitute (map (lambda (index) `((var ,index) 1)) indices) (loop-control inner))))))

(defun passed-loops (loop passable?)
  "The loops that LOOP can move into: those in its body for which PASSABLE? is true, and so on inwards."
  (append-map (lambda (statement)
                (and (do-loop? statement) (passable? statement) (cons statement (passed-loops statement passable?))))
              (loop-body loop)))

(defun passed? (passed statement)
  "Whether STATEMENT is one of the loops PASSED."
  (any (partial same-statement? statement) passed))

(defun body-segments (passed body)
  "BODY as a list of (through LOOP), for each of the loops PASSED, and of (run STATEMENT...)."
  (match (take-while (complement (partial passed? passed)) body)
    (nil (and body (cons `(through ,(first body)) (body-segments passed (rest body)))))
    (run (cons `(run ,@run) (body-segments passed (drop body (length run)))))))

(defun nest-runs (passed loop)
  "The runs of LOOP, in source order, each a list of statements."
  (append-map (match-lambda (`(through ,inner) (nest-runs passed inner)) (`(run . ,run) (list run)))
              (body-segments passed (loop-body loop))))

(defun surely-sets? (target body)
  "Whether every way through BODY stores TARGET before it reads that."
  (match (drop-while (lambda (statement) (not (occurs? target statement))) body)
    (`((assign ,_ ,(? (partial equal? target)) ,value) . ,_) (not (occurs? target value)))
    (`((if ,_ ,_ ,test ,then ,otherwise) . ,_)
     (and (not (occurs? target test)) (surely-sets? target then) (surely-sets? target otherwise)))
    (_ nil)))

(defun set-before-use? (name body)
  "Whether the statements BODY plainly read the scalar NAME only after they have set it."
  (match (drop-while (lambda (statement) (not (mentions? statement name))) body)
    (nil t)
    (`((assign ,_ (var ,target) ,value) . ,_) :when (eq? target name) (not (mentions? value name)))
    (later :when (surely-sets? `(var ,name) later) t)
    (`(,statement . ,later)
     (and (statement-is? statement 'do 'if)
          (if (and (do-loop? statement) (eq? (loop-index statement) name))
              (not (mentions? (loop-control statement) name))
              (and (not (mentions? (statement-header statement) name))
                   (every (partial set-before-use? name) (statement-blocks statement))))
          (set-before-use? name later)))))

(defun crosses-runs? (unit loop passed variable)
  "Whether a value of the temporary VARIABLE of LOOP may pass from one run to another."
  (let* ((name (variable-name variable))
         (runs (filter (lambda (run) (mentions? run name)) (nest-runs passed loop))))
    (not (or (only-an-index? unit loop variable)
             (and (plain-scalar? variable) (every (partial set-before-use? name) runs))
             (and (null? (rest runs)) (any (partial same-statement? (first (first runs))) (loop-body loop)))))))

(defanalysis iteration-temporaries (unit loop)
  "The variables that each iteration of LOOP has to itself, unless their elements keep them apart."
  (filter (lambda (variable)
            (and (or (null? (variable-shape variable))
                     (first-carried-conflict unit loop (variable-accesses unit loop variable)))
                 (temporary-of? unit loop variable)))
          (variables-to-share unit loop)))

(defun crossing-temporaries (unit loop passed)
  "The temporaries of LOOP that need a copy for each iteration once it has moved into the loops PASSED."
  (filter (partial crosses-runs? unit loop passed) (iteration-temporaries unit loop)))

(defun overtakes? (passed run-number dependence)
  "Whether DEPENDENCE is reversed when its outermost loop moves into the loops PASSED."
  (match (dependence-directions dependence)
    (`(,(or '< '*) . ,inner)
     (match (find (lambda (direction) (not (eq? direction '=)))
                  (take inner (length (take-while (partial passed? passed) (rest (dependence-loops dependence))))))
       (nil (> (run-number (dependence-source dependence)) (run-number (dependence-sink dependence))))
       (direction (member direction '(> *)))))
    (_ nil)))

(defun leaves-iterations-free? (unit loop variable)
  "Whether VARIABLE lets the iterations of LOOP be interleaved in any way, once its temporaries are expanded."
  (or (member variable (iteration-temporaries unit loop))
      (only-an-index? unit loop variable)
      (scalar-reduction? unit loop variable)
      (and (not (used-aliases unit loop variable))
           (not (first-carried-conflict unit loop (variable-accesses unit loop variable))))))

(defun inward-obstacle (unit loop passed)
  "A dependence that keeps LOOP from moving into the loops PASSED, as a refusal; or nil."
  (let* ((runs (map all-statements (nest-runs passed loop)))
         (run-number (lambda (access) (or (position (lambda (run) (passed? run (access-statement access))) runs) 0)))
         (free? (partial leaves-iterations-free? unit loop)))
    (if passed
        (any (lambda (variable)
               (when-let (dependence (find (partial overtakes? passed run-number)
                                           (variable-dependences unit loop variable)))
                 (dependence-refusal unit dependence "reverse")))
             (remove free? (variables-to-share unit loop)))
        (refuse unit loop 'shape "it holds no loop that it can move into"))))
