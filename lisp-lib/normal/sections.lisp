;;; Array statements within a nest, as the inner loops that they stand for.

(define +longest-narrow-array+ 1000000000 "Default integers can count along an array whose bounds stay within this.")

(defun without-sections (form)
  "FORM with loops for its array statements, but for those that are plainly small or would need a temporary array."
  (let* ((unit (normal-form-unit form))
         (wanted? (lambda (statement) (or (long-array-statement? unit statement) (on-components? unit statement)))))
    (if-let (apart (tested-names unit (normal-form-loop form)))
        (parameterize ((*tested-apart* (cons (unit-ref unit :index) apart))) (with-loops-for form wanted?))
        (with-loops-for form wanted?))))

(defun on-components? (unit statement)
  "Whether STATEMENT works on an array within one of many records, as p(i)%v. Only its elements are parts."
  (and (statement-is? statement 'assign) (contains-node? '(component) statement) (array-statement? unit statement)))

(defun with-loops-for (form wanted? . kinds)
  "FORM with loops for the runs of array assignments of which one is WANTED?. It may hold statements of KINDS too."
  (let ((unit (normal-form-unit form)) (loop (normal-form-loop form)))
    (fold with-run-as-loops form
          (and (any wanted? (statements-inside loop)) (apply structured? loop 'forall kinds)
               (append-map (lambda (body)
                             (and (any wanted? body)
                                  (filter (lambda (run)
                                            (and (every (lambda (covered) (statement-is? covered 'assign 'forall))
                                                        (covered-statements run))
                                                 (any wanted? (covered-statements run))))
                                          (block-runs unit body))))
                           (append-map statement-blocks
                                       (remove (lambda (statement) (statement-is? statement 'forall))
                                               (all-statements (list loop)))))))))

(defun long-array-statement? (unit statement)
  "Whether STATEMENT is an array assignment or a reduction that is not plainly short."
  (and (statement-is? statement 'assign 'forall) (array-statement? unit statement)
       (or (statement-is? statement 'forall)
           (any (lambda (designator)
                  (when-let (extents (expression-extents unit designator)) (>= (or (element-count extents) 16) 16)))
                (collect-nodes '(var element) statement)))))

(defun with-run-as-loops (form run)
  "FORM with loops for RUN, if those are plain, and tests before the nest can show that they do the same."
  (let* ((unit (normal-form-unit form))
         (root (normal-form-loop form))
         (`(,start . ,others) (covered-statements run))
         (declared (partial with-declared-bounds unit start))
         (wide? (member +wide-integer+ (map (partial expression-type unit)
                                            (declared (with-plain-inquiries (array-run-frame run))))))
         (loops nil)
         (changed (with-normal-loop (with-reshapings-in-view form (cons start others))
                                    (lambda ()
                                      (set! loops (as-if-written
                                                   (in-parts unit (declared (narrow-run-loops unit run wide?)))))
                                      (first (replace-statements (cons (list start loops)
                                                                       (map (lambda (old) (list old nil)) others))
                                                                 (list root)))))))
    (or (when-let* ((plain? (and (every (lambda (statement) (statement-is? statement 'assign 'do 'if))
                                        (all-statements loops))
                                 (not (any (partial array-statement? (normal-form-unit changed))
                                           (difference (all-statements loops)
                                                       (undecided-extremes unit root start loops))))
                                 (not (contains-node? '(component) loops))
                                 (every (lambda (array) (matches? array `(var ,_))) (array-run-needed run))))
                    (`(,conditions) (assuring-conditions unit root start
                                                         (append (declared (with-plain-inquiries
                                                                            (array-run-conditions run)))
                                                                 (narrow-limits loops)))))
          (with-conditions changed (append (map (lambda (array) `(intrinsic allocated ,array)) (array-run-needed run))
                                           conditions)))
        form)))

(defun in-parallel-loop? (unit root statement)
  "Whether a loop of the nest ROOT around STATEMENT is parallel."
  (any (lambda (around) (and (do-loop? around) (parallel-as-it-is? unit around))) (loops-within unit root statement)))

(defun undecided-extremes (unit root start loops)
  "The statements of LOOPS, which stand for START of the nest ROOT, that ask an intrinsic for an extreme after all, if
none has won. They seldom run. There are none outside parallel loops, where a search for a pivot must stay whole, nor
for the extreme of a plain array, which hides no arithmetic."
  (filter-map (match-lambda (`(if ,_ ,_ ,_ (,(and own `(assign ,_ (var ,_) (intrinsic ,name ,searched . ,_)))) nil)
                             (and (or (member name '(minloc maxloc))
                                      (and (member name '(minval maxval)) (not (designator? searched))))
                                  (in-parallel-loop? unit root start) own))
                            (_ nil))
              (all-statements loops)))

(defun with-declared-bounds (unit statement tree)
  "TREE with what the declarations say for its inquiries about bounds, where that holds at STATEMENT. A size is then
negative for an empty array, and so is kept where it is not known that this does no harm."
  (rewrite (match-lambda
            (`(do ,id ,name ,index ,from ,to ,step ,body)
             `(do ,id ,name ,index ,(tidy-bound from)
                  ,(tidy-bound (rewrite (lambda (node) (or (declared-size unit statement node) node)) to)) ,step ,body))
            (node (or (when-let (size (declared-size unit statement node))
                        (and (proves? unit statement `(>= ,size 0)) size))
                      node)))
           tree))

(defun declared-size (unit statement node)
  "The extent that NODE asks for, by the bounds that are declared; nil if it is no such inquiry or they do not tell."
  (when-let (`(intrinsic size (var ,name) ,(? integer? k)) node)
    (and (find-variable unit name)
         (let ((ends (map (lambda (side) (present-bound unit statement name side (1- k))) '(ubound lbound))))
           (and (not (mentions? ends name)) (plus (apply minus ends) 1))))))

(defun narrow-limits (loops)
  "The comparisons under which default integers hold what the statements LOOPS ask of the bounds of arrays."
  (append-map (lambda (`(intrinsic ,inquiry . ,arguments))
                (let ((wide `(intrinsic ,inquiry ,@arguments (keyword kind 8))))
                  (cons `(<= ,wide ,+longest-narrow-array+)
                        (and (eq? inquiry 'lbound) `((>= ,wide (neg ,+longest-narrow-array+)))))))
              (unique (filter (lambda (node) (matches? node `(intrinsic ,(or 'size 'lbound) ,_ ,(? integer?))))
                              (collect-nodes '(intrinsic) loops)))))

(defun with-sums-as-written (form)
  "FORM with the sums that the phase `arrays` has made loops of as statements that a plan can be for."
  (let ((unwritten? (match-lambda (`(do ,_ ,_ ,_ ,_ ,_ ,_ (,(and sum `(assign ,_ ,(and target `(var ,_)) ,value))))
                                   (and (new-statement? sum) (accumulation-operator target value)))
                                  (_ nil))))
    (if (any unwritten? (statements-inside (normal-form-loop form)))
        (with-normal-statements form (lambda (statement)
                                       (list (if (unwritten? statement)
                                                 (loop-with statement :body (as-if-written (loop-body statement)))
                                                 statement))))
        form)))
