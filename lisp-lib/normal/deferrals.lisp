;;; Checks that end the run, as `if (pivot == 0) stop` does. The nest only notes that one has failed, and the run ends
;;; after it. Nothing sees what the nest did meanwhile, provided that it cannot go wrong in any other way.

(defun with-checks-deferred (form)
  "FORM with its checks made after its loop, if it is to have that and can; else FORM."
  (let ((unit (normal-form-unit form)) (root (normal-form-loop form)))
    (or (when-let* ((checks (and (normal-form-defers form) (deferrable-checks unit root)))
                    (`(,conditions) (running-on-conditions unit root checks)))
          (let ((noted (with-surroundings form (partial noting-statements unit root checks))))
            (with-own-scalars (with-conditions (normal-form-with noted :deferred t) conditions))))
        form)))

(defun without-stops (body)
  "BODY without the STOPs that end a branch and name nothing, and without their messages."
  (let ((constant? (lambda (part) (matches? part (or 'nil (? integer?) `(literal (character 1) . ,_))))))
    (map (lambda (statement)
           (map-blocks (lambda (inner)
                         (match (reverse inner)
                           (`((stop ,_ ,(or 'stop 'error-stop) ,(? constant?)) . ,earlier)
                            (without-stops (reverse (drop-while (partial plain-message? constant?) earlier))))
                           (_ (without-stops inner))))
                       statement))
         body)))

(defun plain-message? (constant? statement)
  "Whether STATEMENT prints only items that are CONSTANT?, and says how in itself."
  (when-let (`(io ,_ ,(or 'print 'write) ,controls . ,items) statement)
    (and (every constant? items)
         (every (match-lambda (`(keyword ,_ (text "*")) t)
                              (`(keyword ,key ,value) (and (member key '(unit fmt)) (constant? value)
                                                           (not (and (eq? key 'fmt) (integer? value)))))
                              (_ nil))
                controls))))

(defun check-tail (unit statement)
  "The first branch of STATEMENT, if it is an IF and that only prints and stops."
  (when-let (`(if ,_ nil ,_ ,tail ,_) statement)
    (and tail (statement-is? (last tail) 'stop)
         (every (lambda (message) (statement-is? message 'io)) (butlast tail))
         (equal? (failing-tail unit tail t) tail) (not (calls-procedure? tail))
         tail)))

(defun deferrable-checks (unit root)
  "The IFs with a `check-tail` in ROOT, if it does not matter which of them fails first, nor when; else nil. The first
failure may cause others, so all must say the same."
  (when-let* ((checks (and (structured? root) (not (flow-obstacle unit))
                           (filter (partial check-tail unit) (statements-inside root))))
              (tails (map (partial check-tail unit) checks))
              (`(,said) (match (unique (map (partial map cddr) tails)) ((and one `(,_)) one) (_ nil))))
    (and (invariant-in? unit root said) (not (mentions? said (loop-index root)))
         (not (any (partial statement-flags unit) (all-statements checks)))
         (not (any (partial statement-hazards unit) (difference (statements-inside root) (flatten-once tails))))
         (intrinsic-available? unit 'merge)
         checks)))

(defun running-on-conditions (unit root checks)
  "(CONDITION...) in a list, under which ROOT comes to its end whatever its CHECKS find; nil if there are none."
  (let* ((tails (map (partial check-tail unit) checks))
         (`(,nest) (replace-statements (map (lambda (statement) (list statement nil)) (flatten-once tails))
                                       (list root))))
    (and (cannot-trap? unit root (list nest)) (counts-alike? unit root)
         (every (partial always-defined? unit) (collect-nodes '(var intrinsic) (without-inquired nest)))
         (not (any (lambda (name) (when-let (variable (find-variable unit name))
                                    (intersection '(volatile asynchronous coarray) (variable-attributes variable))))
                   (mentioned-names nest)))
         (storage-conditions unit root nest))))

(defun counts-alike? (unit root)
  "Whether the loops of ROOT have the same iterations whatever it computes."
  (let ((loops (nest-loops root)))
    (and (every literal-step loops)
         (invariant-in? unit root (substitute (map (lambda (loop) (list (loop-variable loop) 1)) loops)
                                              (map loop-control loops))))))

(define +most-idle-trips+ 1000 "A longer loop that walks no array may be one that only a STOP is meant to end.")

(defun count-tests (unit root loop)
  "The comparisons before ROOT under which its LOOP is short, with nil for one that cannot be made. It needs none if
the bounds of an array limit it."
  (let ((index (loop-variable loop)))
    (and (not (any (partial first-degree? index) (moving-subscripts loop)))
         (map (lambda (span) (and span (fixed-integer? unit root span) `(< ,span ,+most-idle-trips+)))
              (outermost-values 'high (reverse (filter do-loop? (without loop (loops-within unit root loop))))
                                (minus (loop-high loop) (loop-low loop)))))))

(defun always-defined? (unit node)
  "Whether the variable or intrinsic NODE needs no check of a shape, a dimension or a count."
  (match node
    (`(var ,name) (let ((variable (find-variable unit name)))
                    (or (not variable) (null? (variable-shape variable)) (variable-bytes variable))))
    (`(intrinsic ,name . ,arguments)
     (or (eq? (intrinsic-family name) 'elemental)
         (and (or (eq? (intrinsic-family name) 'inquiry) (scalar-expression? unit node))
              (every (lambda (argument) (or (folds? unit argument) (not (scalar-integer? unit argument))))
                     (map argument-value arguments)))))))

(defun storage-conditions (unit root nest)
  "The `assuring-conditions` that all which NEST, in the place of ROOT, may name is there and may be stored into,
and that its loops are of modest length."
  (let ((tests (append (append-map (lambda (statement)
                                     (append-map (partial bounds-tests unit root statement)
                                                 (collect-nodes '(element) (statement-header statement))))
                                   (statements-inside nest))
                       (append-map (partial count-tests unit root) (nest-loops nest)))))
    (and (every identity tests) (every (partial definable? unit root) (written-variables unit root))
         (not (contains-node? '(range) nest))
         (in-bounds-conditions unit root (unique tests)))))

(defun bounds-tests (unit root statement `(element ,name . ,subscripts))
  "The comparisons before ROOT under which this element of its STATEMENT exists, with nil for one that cannot be made."
  (let ((loops (reverse (filter do-loop? (loops-within unit root statement)))))
    (if (find-variable unit name)
        (append-map (lambda (k subscript)
                      (append-map (lambda (side relation)
                                    (let ((limit (array-end unit root name side k)))
                                      (map (lambda (end) (and end limit (fixed-integer? unit root end)
                                                              (list relation end limit)))
                                           (outermost-values side loops subscript))))
                                  '(low high) '(>= <=)))
                    (range (length subscripts)) subscripts)
        '(nil))))

(defun outermost-values (side loops subscript)
  "Values of which one is the `low` or `high` end of SUBSCRIPT over LOOPS, innermost first; nil is one not known."
  (match loops
    (nil (list subscript))
    (`(,loop . ,outer)
     (append-map (lambda (end) (if end (outermost-values side outer end) '(nil)))
                 (cond ((when-let (end (extreme-over loop side subscript)) (list end)))
                       ((first-degree? (loop-variable loop) subscript)
                        (map (lambda (end) (tidy-bound (substitute-variable (loop-index loop) `(paren ,end) subscript)))
                             (list (loop-first loop) (loop-last loop))))
                       (else '(nil)))))))

(defun first-degree? (index expression)
  "Whether the integer EXPRESSION is a multiple of the variable INDEX, plus what does not name that."
  (every (lambda (`(,_ . ,atoms)) (member (filter (partial occurs? index) atoms) `(nil (,index))))
         (poly-terms (full-poly expression))))

(defun noting-statements (unit root checks)
  "(BEFORE LOOP AFTER) for ROOT with a flag for its CHECKS, within `edit-unit`. It counts them in a real
like those that they test, which takes the same lanes and cannot overflow."
  (let* ((types (map (partial expression-type unit) (collect-nodes '(var element) (map fourth checks))))
         (type (if (member '(real 4) types) '(real 4) '(real 8)))
         (flag `(var ,(declare-variable! unit 'failures :type type)))
         (noted (lambda (statement)
                  (if (any (partial same-statement? statement) checks)
                      (cons (new-assignment flag `(+ ,flag (intrinsic merge ,(whole-real type 1) ,(whole-real type 0)
                                                                      ,(fourth statement))))
                            (last statement))
                      (list statement)))))
    (list (list (new-assignment flag 0))
          (first (rewrite-statements noted (list root)))
          (list (new-if `(> ,flag 0) (as-nameless (check-tail unit (first checks))))))))
