;;; Tests of data that only spare work, as `if (b(k,j) /= 0)` does in a product. A scan of those data before the nest
;;; shows that the test always passes, and the nest then runs without it. The scan is a condition (scan TEST LOOP...).

(defun with-test-scanned (form)
  "FORM without one such test and under its scan, if it is to have one and does; else FORM."
  (let ((unit (normal-form-unit form)) (root (normal-form-loop form)))
    (or (and (normal-form-scans form) (structured? root) (not (order-obstacle unit root))
             (any (lambda (statement)
                    (any (lambda (test)
                           (when-let (conditions (scan-conditions unit root statement test))
                             (with-conditions (with-branches-chosen (beside-itself form +unknown-test+)
                                                                    (partial without-part unit statement test))
                                              conditions)))
                         (sparing-tests unit statement)))
                  (statements-inside root)))
        form)))

(defun without-part (unit tested test statement)
  "What is left of the test of the IF STATEMENT without its part TEST, if it is the IF TESTED."
  (if (same-statement? statement tested)
      (or (conjunction (without test (test-parts unit (fourth statement)))) t)
      (fourth statement)))

(defun may-have-scan? (form)
  "Whether the `structured-form` FORM has, at a glance, a test that a scan may replace."
  (let ((unit (normal-form-unit form)) (root (normal-form-loop form)))
    (and (inner-loops root)
         (any (lambda (statement) (any (partial invariant-in? unit root)
                                       (map with-whole-operands (sparing-tests unit statement))))
              (statements-inside root)))))

(defun with-whole-operands (test)
  "TEST with the name of its array for each element."
  (rewrite (match-lambda (`(element ,name . ,_) `(var ,name)) (other other)) test))

(defun sparing-tests (unit statement)
  "The parts of the test of STATEMENT, if it is an IF with one branch, that ask whether a real element is more than
nothing. Its other parts must not be what keeps a subscript in bounds."
  (when-let (`(if ,_ nil ,test ,_ nil) statement)
    (let ((`(,sparing ,others)
           (partition (match-lambda
                       ((or `(,(or '/= '> '>=) ,value ,(? zero-literal?))
                            `(not (,(or '<= '<) ,value ,(? zero-literal?))))
                        (match value
                          ((or `(element ,name . ,_) `(intrinsic abs (element ,name . ,_)))
                           (and (floating-type? (symbol-type unit name)) (scalar-expression? unit value)))
                          (_ nil)))
                       (_ nil))
                      (test-parts unit test))))
      (and (not (calls-procedure? test)) (every (lambda (other) (eq? (car other) '/=)) others) sparing))))

(defun scan-conditions (unit root statement test)
  "The conditions, with a scan among them, under which TEST holds whenever the nest ROOT gets to its IF STATEMENT; nil
if there are none, or if the scan would take about as long as the nest."
  (let* ((around (loops-within unit root statement))
         (scanned (fold (lambda (inner loop)
                          (if (mentions? (cons test (map loop-control inner)) (loop-index loop))
                              (cons loop inner)
                              inner))
                        nil (reverse (filter do-loop? around))))
         (indices (map (lambda (loop) (list (loop-variable loop) 1)) scanned)))
    (and (every do-loop? around) scanned
         (or (difference around (cons root scanned)) (contains-node? '(do) statement)
             (and (not (member root scanned)) (mentions? (stored-elements root) (loop-index root))))
         (every (lambda (loop) (and (literal-step loop) (safe-bounds? unit loop))) around)
         (invariant-in? unit root (substitute indices (cons test (map loop-control scanned))))
         (not (any (lambda (name) (symbol-has? (find-symbol unit name) 'volatile)) (mentioned-names test)))
         (not (any (lambda (name) (symbol-has? (find-symbol unit name) 'new))
                   (mentioned-names (cons test (map statement-header scanned)))))
         (when-let (`(,runs) (every-run-conditions unit root (difference around scanned)))
           `(,@runs (scan ,test ,@(map statement-header scanned)))))))

(defun every-run-conditions (unit root loops)
  "The `assuring-conditions` that each of LOOPS of the nest ROOT has an iteration whenever it is reached."
  (let ((found (map (lambda (loop) (assuring-conditions unit root loop (list (runs-condition loop)))) loops)))
    (and (every identity found) (list (append-map first found)))))

(defun with-scans (unit statement conditions make)
  "As `with-safe-test`, for CONDITIONS that may have scans among them. Those run only if all the others hold."
  (match (partition (lambda (condition) (eq? (car condition) 'scan)) conditions)
    (`(nil ,_) (with-safe-test unit statement conditions make))
    (`(,scans ,others)
     (let* ((flag `(var ,(declare-variable! unit 'always_passes :type '(logical 4))))
            (set-to (lambda (text) (new-assignment flag `(literal (logical 4) ,text nil))))
            (scanning (cons (set-to ".true.")
                            (append-map (partial scan-statements unit (set-to ".false.")) scans))))
       (append (if others
                   (cons (set-to ".false.")
                         (with-safe-test unit statement others (lambda (test) (list (new-if test scanning)))))
                   scanning)
               (make flag))))))

(defun scan-statements (unit failing `(scan ,test . ,loops))
  "The nest for this scan, with indices of its own, which runs the statement FAILING where its test fails."
  (list (new-note 'serial "whether the nest needs its test of the data")
        (with-renamed (map (lambda (loop)
                             (list (loop-index loop)
                                   (declare-variable! unit (str (display-name (loop-index loop)) "_scan")
                                                      :type (index-type unit loop))))
                           loops)
                      (fold (lambda (inner loop) (apply new-loop (loop-index loop) `(,@(loop-control loop) (,inner))))
                            (new-if (negated unit test) (copy-statements (list failing))) (reverse loops)))))
