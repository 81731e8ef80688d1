;;; The bounds that an array is likely to have, going by the program's ALLOCATE statements and calls.

(defun likely-ends (unit name k)
  "(LOWER UPPER) that the program's ALLOCATE statements agree on for the dimension K of the array NAME, counted from 0,
with nil for an end that is no one constant."
  (if-let (steps (part-steps unit name))
      (let* ((program (unit-program unit))
             (all (program-fact program 'allocated-components (lambda () (allocated-components program))))
             (found (filter-map (lambda (`(,own . ,bounds)) (and (eq? own (car (last steps))) (nth k bounds))) all)))
        (map (lambda (end) (match (unique (map end found)) (`(,only) only) (_ nil))) (list first second)))
      (or (nth k (likely-bounds unit (find-variable unit name))) '(nil nil))))

(defun likely-lower-bound (unit name k)
  "The lower of the `likely-ends`, or else 1."
  (or (first (likely-ends unit name k)) 1))

(defun allocated-components (program)
  "(COMPONENT (LOWER UPPER)...) for each component that PROGRAM allocates, with nil for a bound that is no constant."
  (unique (append-map (lambda (unit)
                        (filter-map (match-lambda (`(component ,_ ,name . ,bounds)
                                                   (cons name (map (partial constant-ends unit) bounds)))
                                                  (_ nil))
                                    (append-map (lambda (statement) (drop statement 4))
                                                (collect-nodes '(allocation) (unit-body unit)))))
                      (map (partial program-unit program) (range (program-size program))))))

(defun with-short-extents (form)
  "FORM with numbers, under a test, for what it asks about dimensions that are likely to be short, as in r(:,j)."
  (let* ((unit (normal-form-unit form))
         (loop (normal-form-loop form))
         (answers (filter-map (lambda (inquiry)
                                (when-let (value (short-answer unit loop inquiry)) (list inquiry value)))
                              (unique (filter bounds-inquiry? (collect-nodes '(intrinsic) (loop-body loop)))))))
    (if answers
        (with-conditions (with-normal-loop form (lambda () (with-answers unit answers loop)))
                         (map (partial cons '==) answers))
        form)))

(defun short-answer (unit loop inquiry)
  "The number that INQUIRY is likely to give throughout LOOP, if it is about a short dimension; or nil."
  (when-let* ((`(intrinsic ,(and name (or 'size 'lbound)) (var ,array) ,(? integer? k)) inquiry)
              (open? (and (find-variable unit array) (testable-trips? unit inquiry) (invariant-in? unit loop inquiry)
                          (not (test-obstacle unit loop (list inquiry)))))
              (`(,low ,high) (match (likely-ends unit array (1- k))
                               (`(,(? integer?) ,(? integer?)) (likely-ends unit array (1- k)))
                               (_ (likely-declared-ends unit loop array k)))))
    (and (<= 0 (- high low) 14) (if (eq? name 'size) (- high low -1) low))))

(defun likely-declared-ends (unit loop array k)
  "The ends of the dimension K of the assumed-shape ARRAY, if the calls in sight agree on them; else nil."
  (and (assumed-shape? (find-variable unit array))
       (match (map (lambda (name) (likely-range unit (statement-context unit loop) `(intrinsic ,name (var ,array) ,k)))
                   '(lbound size))
         (`((,(? integer? low) ,low) (,(? integer? extent) ,extent)) (list low (+ low extent -1)))
         (_ nil))))

(defun with-answers (unit answers loop)
  "LOOP with ANSWERS for their inquiries in the subscripts and bounds within it."
  (loop-with loop :body (with-subscripts-replaced unit (partial substitute answers) (loop-body loop))))
