;;; Short loops of constant length within a long one are written out, and the small arrays that they walk become
;;; scalars. Only then can each lane of a vector keep them in registers.

(define +longest-unrolled+ 27 "A loop of more iterations is not written out.")
(define +longest-unrolled-body+ 220 "Nor is a body that would then have more statements.")

(defun short-trips (unit loop most)
  "The iterations of LOOP if they are a constant of no more than MOST, else nil."
  (when-let (trips (and (do-loop? loop) (apply constant-trips unit (loop-control loop))))
    (and (<= trips most) trips)))

(defun short-values (unit loop)
  "(VALUE...) in a list, for the index of LOOP if that has a few constant ones; else nil."
  (when-let (trips (short-trips unit loop +longest-unrolled+))
    (let ((`(,from ,_ ,step) (map (partial constant-value unit) (loop-control loop))))
      (list (map (lambda (k) (+ from (* k step))) (range trips))))))

(defun constant-truth (unit condition)
  "`true` or `false` if CONDITION compares constant integers, else nil."
  (let ((both (lambda (a b) (list (constant-truth unit a) (constant-truth unit b)))))
    (match condition
      (`(paren ,inner) (constant-truth unit inner))
      (`(and ,a ,b) (match (both a b) ('(true true) 'true) (`(,(? identity) ,(? identity)) 'false) (_ nil)))
      (`(or ,a ,b) (match (both a b) ('(false false) 'false) (`(,(? identity) ,(? identity)) 'true) (_ nil)))
      (`(,(and relation (or '== '/= '< '<= '> '>=)) ,a ,b)
       (when-let* ((a (constant-value unit a)) (b (constant-value unit b)))
         (if (member relation (case (sign (- a b)) ((-1) '(< <= /=)) ((0) '(== <= >=)) (else '(> >= /=))))
             'true
             'false)))
      (_ nil))))

(defun table-entry (unit node)
  "The integer that NODE stands for, if it is an element of a named list of constants at a constant place; else nil."
  (when-let* ((`(element ,name ,subscript) node)
              (place (constant-value unit subscript))
              (entry (find-symbol unit name))
              (`(constant ((bounds ,low ,_)) (array ,_ . ,items))
               (map (partial symbol-ref entry) '(:class :shape :value)))
              (start (constant-value unit (or low 1)))
              (values (map (partial constant-value unit) items)))
    (and (equal? (symbol-ref entry :type) +default-integer+) (every identity values) (>= place start)
         (nth (- place start) values))))

(defun with-tables-read (unit tree)
  "TREE with numbers for each `table-entry` in a subscript or in the value of an integer, as in m(next(1), i)."
  (let ((read (partial rewrite (lambda (node) (or (table-entry unit node) node)))))
    (rewrite (match-lambda
              (`(element ,name . ,subscripts) :when (contains-node? '(element) subscripts)
               `(element ,name ,@(map read subscripts)))
              (`(assign ,id ,target ,value) :when (scalar-integer? unit target) `(assign ,id ,target ,(read value)))
              (other other))
             tree)))

(defun takes-literal? (unit indices index value body)
  "Whether VALUE can stand for INDEX throughout BODY. INDICES are those of all short loops."
  (and (equal? (symbol-type unit index) +default-integer+)
       (not (any (lambda (call) (mentions? (remove (partial contains-node? '(element)) (rest call)) index))
                 (append-map calls-in (all-statements body))))
       (not (may-refuse-constant? unit index value body indices))))

(defun taken-branches (unit values body)
  "BODY with only the branch that is taken of each IF whose test is constant, given the (VARIABLE VALUE) in VALUES."
  (rewrite-statements (lambda (statement)
                        (case (and (statement-is? statement 'if)
                                   (constant-truth unit (substitute values (fourth statement))))
                          ((true) (nth 4 statement))
                          ((false) (nth 5 statement))
                          (else (list statement))))
                      body))

(defun iteration-at (unit indices loop value)
  "The statements of the short LOOP for when its index has VALUE."
  (let* ((index (loop-index loop))
         (body (taken-branches unit `(((var ,index) ,value)) (duplicate-statements unit (loop-body loop))))
         (plain (lambda (e) (if (and (mentions? e index) (affine-in? nil e)) (bound-at e index value) e))))
    (if (takes-literal? unit indices index value body)
        (with-tables-read unit (substitute-variable index value body))
        (let ((copy (rewrite (match-lambda
                              (`(element ,(? (partial find-variable unit) name) . ,subscripts)
                               `(element ,name ,@(map plain subscripts)))
                              (`(do ,id ,label ,inner ,from ,to ,step ,body)
                               `(do ,id ,label ,inner ,(plain from) ,(plain to) ,step ,body))
                              (other other))
                             body)))
          (if (mentions? copy index) (cons (new-assignment (loop-variable loop) value) copy) copy)))))

(defun unrolled-body (unit body)
  "BODY with its short loops written out, but for its `rolled-loops`, and without the branches that are never taken."
  (let ((indices (map loop-index (filter do-loop? (all-statements body)))) (rolled (rolled-loops unit body)))
    (let within ((body body))
      (append-map (lambda (statement)
                    (if-let (`(,values) (and (not (passed? rolled statement)) (short-values unit statement)))
                        (within (append-map (partial iteration-at unit indices statement) values))
                        (list (map-blocks within statement))))
                  body))))

(defun unrolled-length (unit body &optional rolled)
  "About how many statements BODY has with its short loops written out, other than those ROLLED."
  (sum (map (lambda (statement)
              (let ((inside (unrolled-length unit (flatten-once (statement-blocks statement)) rolled)))
                (if-let (`(,values) (and (not (passed? rolled statement)) (short-values unit statement)))
                    (* (length values) inside)
                    (1+ inside))))
            body)))

(defun rolled-loops (unit body)
  "The short loops of BODY that stay loops, since it would be too long with all written out: the longest ones."
  (and (> (unrolled-length unit body) +longest-unrolled-body+)
       (let ((loops (filter (partial short-values unit) (all-statements body))))
         (let fewer ((longest (quotient +longest-unrolled-body+ 4)))
           (let ((rolled (filter (lambda (loop) (> (unrolled-length unit (list loop)) longest)) loops)))
             (if (and (> longest 4) (> (unrolled-length unit body rolled) +longest-unrolled-body+))
                 (fewer (quotient longest 2))
                 rolled))))))

(defun stray-element (unit tree)
  "An element in TREE with a constant subscript outside the bounds of its array, or nil."
  (find (lambda (`(element ,name . ,subscripts))
          (any (lambda (subscript `(bounds ,low ,high))
                 (when-let (value (constant-value unit subscript))
                   (or (< value (or (constant-value unit low) value)) (> value (or (constant-value unit high) value)))))
               subscripts (symbol-ref (find-symbol unit name) :shape)))
        (collect-nodes '(element) tree)))

(defun short-loops-obstacle (unit loop)
  "Why the short loops within LOOP cannot be written out, or nil."
  (let ((refusal (partial refuse unit loop 'shape)) (body (loop-body loop)))
    (cond ((not (any (partial short-values unit) (statements-inside loop))) (refusal "it holds no short loop"))
          ((> (unrolled-length unit body (rolled-loops unit body)) +longest-unrolled-body+)
           (refusal "its body would be too long"))
          ((rewriting-obstacle unit loop))
          ((any (lambda (inner)
                  (and (short-values unit inner)
                       (or (any (partial control-obstacle unit) (nest-loops inner)) (jump-obstacle unit inner))))
                (rest (nest-loops loop))))
          (else (when-let (element (stray-element unit (unrolled-trial unit body)))
                  (refusal (format "~a would be out of bounds" (fortran-text element))))))))

(defun unrolled-trial (unit body)
  "The `unrolled-body`, only to be looked at."
  (let ((trial nil)) (edit-unit unit (lambda () (set! trial (unrolled-body unit body)) nil)) trial))

(defreordering unroll-short-loops (unit loop)
  "Write out the loops of a few constant iterations within LOOP."
  :obstacle short-loops-obstacle
  :rewrite (lambda (unit loop) (list (loop-with loop :body (unrolled-body unit (loop-body loop))))))

(defun elements-of (name tree)
  "The different elements of the array NAME in TREE."
  (unique (filter (lambda (element) (eq? (second element) name)) (collect-nodes '(element) tree))))

(defun constant-subscripts (unit element)
  "The values of the subscripts of ELEMENT if they are all constant, else nil."
  (let ((values (map (partial constant-value unit) (cddr element)))) (and (every identity values) values)))

(defun small-temporaries (unit loop)
  "The arrays that each iteration of LOOP has to itself, and names only by constant subscripts."
  (filter (lambda (variable)
            (and (variable-shape variable)
                 (every (partial constant-subscripts unit) (elements-of (variable-name variable) loop))
                 (only-plain-uses? unit loop variable) (temporary-of? unit loop variable)))
          (written-variables unit loop)))

(defun element-scalars (unit loop variable)
  "(ELEMENT SCALAR) for each element of VARIABLE that LOOP names, with new variables such as d_1."
  (append-map (lambda (`(,values . ,elements))
                (let* ((suffixes (map (lambda (value) (if (negative? value) (str "m" (- value)) (str value))) values))
                       (scalar (declare-variable! unit (join (cons (str (variable-label variable)) suffixes) "_")
                                                  :like (variable-name variable))))
                  (map (lambda (element) `(,element (var ,scalar))) elements)))
              (group-by (partial constant-subscripts unit) (elements-of (variable-name variable) loop))))

(defreordering scalarize-arrays (unit loop)
  "Give each element of the `small-temporaries` of LOOP a scalar of its own."
  :obstacle (lambda (unit loop)
              (or (rewriting-obstacle unit loop)
                  (and (null? (small-temporaries unit loop)) (refuse unit loop 'shape "it has no small work array"))))
  :rewrite (lambda (unit loop)
             (list (substitute (append-map (partial element-scalars unit loop) (small-temporaries unit loop)) loop))))
