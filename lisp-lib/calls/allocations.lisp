;;; The bounds that an allocatable array has whenever it is allocated, if the whole program agrees on them.

(defun settled-bounds (unit variable bounds)
  "BOUNDS, the values of those of VARIABLE at some place in UNIT, with the constants that it is always allocated with."
  (if-let (fixed (and (own-allocatable? variable) (not (every integer? (flatten-once (butlast bounds))))
                      (or (eq? (car (variable-area variable)) 'local) (closed-program? (unit-program unit)))
                      (lookup (variable-area variable) (fixed-bounds (unit-program unit)))))
      (map (partial map (lambda (constant value) (or constant value))) fixed bounds)
      bounds))

(defun own-allocatable? (variable)
  "Whether VARIABLE is an allocatable array of the source that has one home, in a module or a procedure."
  (and variable (variable-has? variable 'allocatable) (variable-shape variable) (not (variable-whole variable))
       (member (car (variable-area variable)) '(local module))
       (not (intersection '(dummy new coarray) (variable-attributes variable)))))

(defun fixed-bounds (program)
  "(AREA BOUNDS) for the allocatable arrays of PROGRAM, with nil for each bound that is not always one constant."
  (program-fact program 'fixed-bounds
                (lambda ()
                  (let ((givings (append-map (lambda (index) (bound-givings (program-unit program index)))
                                             (range (program-size program)))))
                    (and (not (member 'unseen givings))
                         (let ((table (list->table (map (lambda (`(,area . ,own)) (list area (map second own)))
                                                        (group-by first (unique givings))))))
                           (map (lambda (area) (list area (agreed-bounds table area))) (table-keys table))))))))

(defun agreed-bounds (table area)
  "The bounds that all the sources of AREA agree on, or nil. TABLE has the sources of each area's `bound-givings`."
  (let next ((open (list area)) (seen nil) (found nil))
    (match open
      (nil (and found (fold (partial map (partial map (lambda (a b) (and (eq? a b) a)))) (first found) (rest found))))
      (`(,own . ,others) :when (member own seen) (next others seen found))
      (`(,own . ,others)
       (let* ((sources (table-ref table own))
              (of-kind (lambda (kind) (map second (filter (lambda (source) (eq? (first source) kind)) sources)))))
         (and sources (not (member nil sources))
              (next (append (of-kind 'like) others) (cons own seen) (append (of-kind 'bounds) found))))))))

(defun likely-bounds (unit variable)
  "The (LOWER UPPER) that the ALLOCATE statements of the whole program agree on for VARIABLE, or for the arrays that it
is assigned, with nil for what is not one constant. It may have others all the same."
  (and (own-allocatable? variable)
       (agreed-bounds (stated-givings (unit-program unit)) (variable-area variable))))

(defun stated-givings (program)
  "A table from the area of each allocatable array of PROGRAM to those of its sources in `bound-givings` that are
known."
  (list->table (program-fact program 'stated-givings
                             (lambda ()
                               (map (lambda (`(,area . ,own)) (list area (map second own)))
                                    (group-by first (filter (lambda (giving) (and (pair? giving) (second giving)))
                                                            (unique (append-map (compose bound-givings
                                                                                         (partial program-unit program))
                                                                                (range (program-size program)))))))))))

(defun bound-givings (unit)
  "(AREA SOURCE) for each place where UNIT may allocate an array. SOURCE is (bounds BOUNDS), (like AREA), or nil if it
is not known. The list holds `unseen` if UNIT has code that could allocate anything."
  (let ((text (list (unit-ref unit :declarations) (unit-body unit))))
    (if (or (intersection '(opaque-declarations varies-with-openmp truncated-lines) (unit-ref unit :attributes))
            (contains-node? '(opaque) text))
        '(unseen)
        (filter-map (lambda (`(,name ,source))
                      (let ((variable (find-variable unit name)))
                        (and (own-allocatable? variable) (list (variable-area variable) source))))
                    (append-map (partial node-givings unit)
                                (collect-nodes `(allocation assign call bound-call defined-assign intrinsic-call
                                                            ,@+calling-heads+)
                                               text))))))

(defun node-givings (unit node)
  "(NAME SOURCE) for each variable that the statement or function reference NODE may allocate."
  (match node
    (`(allocation ,_ allocate ,_ . ,objects)
     (filter-map (match-lambda (`(element ,name . ,ends) `(,name (bounds ,(map (partial constant-ends unit) ends))))
                               (`(var ,name) (list name nil))
                               (_ nil))
                 objects))
    (`(assign ,_ ,(and target `(var ,name)) ,value)
     (and (may-reallocate? unit target value)
          (let ((other (match value (`(var ,other) (find-variable unit other)) (_ nil))))
            `((,name ,(and (own-allocatable? other) `(like ,(variable-area other))))))))
    (`(,(or 'allocation 'assign) . ,_) nil)
    ((or `(call ,_ ,name . ,_) `(function ,name . ,_)) :when (not (takes-allocatables? unit name)) nil)
    (_ (filter-map (match-lambda ((or `(var ,name) `(keyword ,_ (var ,name))) (list name nil)) (_ nil)) (rest node)))))

(defun constant-ends (unit dimension)
  "(LOWER UPPER) for a DIMENSION in an ALLOCATE, with nil for one that is not constant."
  (map (partial constant-value unit)
       (match dimension (`(range ,lower ,upper ,_) (list lower upper)) (upper (list 1 upper)))))

(defun takes-allocatables? (unit name)
  "Whether the procedure NAME may have an allocatable dummy."
  (let ((targets (symbol-ref (find-symbol unit name) :targets)))
    (or (null? targets)
        (any (lambda (target)
               (if-let (dummies (getf (cddr target) :dummies))
                   (any (lambda (dummy) (member 'allocatable (symbol-ref dummy :attributes))) dummies)
                   (not (defined-without-allocatables? unit name target))))
             targets))))

(defun defined-without-allocatables? (unit name target)
  "Whether TARGET, which a call of NAME runs, has its source in sight and no allocatable dummy there."
  (when-let (indices (and (known-procedure? unit name) (not (symbol-has? (find-symbol unit name) 'indirect))
                          (target-definitions unit target)))
    (every (lambda (index)
             (callee-fact (unit-program unit) index '(no-allocatable-dummy)
                          (lambda (callee)
                            (not (or (unit-has? callee 'has-entries) (unit-has? callee 'opaque-declarations)
                                     (any (lambda (dummy) (symbol-has? (find-symbol callee dummy) 'allocatable))
                                          (unit-ref callee :dummies)))))))
           indices)))
