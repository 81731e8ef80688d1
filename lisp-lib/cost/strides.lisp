;;; How the elements in an innermost loop move through memory, and what an iteration costs.

(defanalysis loop-elements (unit loop)
  "The different array elements that the body of LOOP names."
  :scope statement
  (unique (collect-nodes '(element) (loop-body loop))))

(defanalysis stride-along (unit inner index element)
  "`fixed`, `unit` or `strided`: how ELEMENT of the loop INNER moves as the variable INDEX steps."
  (let* ((element (with-offsets-spelled unit inner (without-common-counters unit inner index element)))
         (`(element ,_ ,leading . ,others) element))
    (cond ((not (invariant-in? unit inner (substitute `((,(loop-variable inner) 1)) (cddr element)))) 'strided)
          ((any (partial mentions? (cddr element)) (index-followers unit inner index)) 'strided)
          ((not (mentions? (cddr element) index)) 'fixed)
          ((and (not (mentions? others index)) (member (index-coefficient (window-start leading) index) '(1 -1))) 'unit)
          (else 'strided))))

(defun without-common-counters (unit inner index element)
  "ELEMENT with a number for each counter that all iterations of the loop over INDEX, around INNER, would share."
  (if-let (outer (and (intersection (mentioned-names (cddr element)) (index-followers unit inner index))
                      (find (lambda (loop) (eq? (loop-index loop) index)) (counted-loops-around unit inner))))
      (substitute (map (lambda (name) `((var ,name) 1)) (common-counters unit outer (sunk-through unit outer 'all)))
                  element)
      element))

(defun with-offsets-spelled (unit inner element)
  "ELEMENT with its value for each integer that the loop INNER assigns once, from other things."
  (fold (lambda (element statement)
          (match statement
            (`(assign ,_ ,(and offset `(var ,name)) ,value)
             :when (and (occurs? offset element) (not (occurs? offset value)) (scalar-integer? unit offset)
                        (= (count (lambda (node) (equal? (third node) offset)) (collect-nodes '(assign) inner)) 1))
             (substitute `((,offset (paren ,value))) element))
            (_ element)))
        element (reverse (loop-body inner))))

(defanalysis index-followers (unit inner index)
  "The scalars that the loop over INDEX around INNER computes from INDEX, or from their own last values."
  (when-let* ((outer (find (lambda (loop) (eq? (loop-index loop) index)) (counted-loops-around unit inner)))
              (assignments (filter-map (match-lambda (`(assign ,_ (var ,name) ,value) (list name value)) (_ nil))
                                       (statements-inside outer))))
    (let grow ((found nil))
      (if-let (more (difference (filter-map (lambda (`(,name ,value))
                                              (and (any (partial mentions? value) (list* index name found)) name))
                                            assignments)
                                found))
          (grow (append (unique more) found))
          found))))

(defun window-start (subscript)
  "The start of SUBSCRIPT if it is a range of up to three neighbours, such as i-1:i+1; else SUBSCRIPT."
  (match subscript
    (`(range ,(? identity from) ,(? identity to) nil) :when (member (minus to from) '(0 1 2)) from)
    (_ subscript)))

(defun strided-elements (unit inner index)
  "The elements of the loop INNER that jump through memory as INDEX steps."
  (filter (lambda (element) (eq? (stride-along unit inner index element) 'strided)) (loop-elements unit inner)))

(defun reused-along? (unit inner vector loop &optional (elements (loop-elements unit inner)))
  "Whether one of the ELEMENTS of INNER that move with the loop VECTOR stays put as LOOP steps."
  (any (lambda (element)
         (and (mentions? element (loop-index vector)) (eq? (stride-along unit inner (loop-index loop) element) 'fixed)))
       elements))

(defanalysis arithmetic-cost (unit loop)
  "The operations in an iteration of the innermost LOOP, without its loads and stores."
  :scope statement
  (max 1 (- (usual-work (block-work unit (loop-body loop))) (length (collect-nodes '(element) (loop-body loop))))))

(defanalysis loop-nature (unit loop)
  "`parallel`; `reduction` if LOOP only accumulates; `recurrence` if reals pass between its iterations; else `serial`."
  (let ((refused? (lambda (variable) (not (sound-sharing unit loop variable))))
        (`(,reals ,others) (partition (compose floating-type? variable-type) (variables-to-share unit loop))))
    (cond ((loop-obstacle unit loop) 'serial)
          ((any refused? reals) 'recurrence)
          ((or (any refused? others) (any located? (loop-sharings unit loop))) 'serial)
          ((any sharing-operator (loop-sharings unit loop)) 'reduction)
          (else 'parallel))))

(defun near? (unit element index)
  "Whether ELEMENT jumps by no more than a cache line as INDEX steps, its first dimension being that short."
  (match element
    (`(element ,name ,_ ,second-subscript . ,others)
     (and (member (index-coefficient second-subscript index) '(1 -1)) (not (mentions? others index))
          (when-let (stride (element-stride unit name 1)) (<= stride +near-extent+))))
    (_ nil)))

(defun access-cost (unit inner index strided-cost)
  "The cost of the accesses in INNER when INDEX is innermost. STRIDED-COST prices an element that jumps."
  (sum (map (lambda (element)
              (case (stride-along unit inner index element)
                ((fixed) 0)
                ((unit) (/ 1.0 (vector-width)))
                (else (if (near? unit element index) +near-cost+ (strided-cost element)))))
            (loop-elements unit inner))))

(defun sums-complex? (unit inner)
  "Whether the innermost loop INNER adds to one complex number. gfortran does that term by term, even in a SIMD loop."
  (any (match-lambda (`(assign ,_ ,target ,value)
                      (and (not (mentions? target (loop-index inner))) (accumulation-operator target value)
                           (eq? (type-class (expression-type unit target)) 'complex)
                           (eq? (loop-nature unit inner) 'reduction)))
                     (_ nil))
       (loop-body inner)))

(defun cost-as-written (unit inner)
  "The cost of an iteration of the innermost loop INNER."
  (let ((arithmetic (arithmetic-along unit inner inner)))
    (+ (access-cost unit inner (loop-index inner) (constantly +miss-cost+))
       (case (if (sums-complex? unit inner) 'serial (loop-nature unit inner))
         ((parallel) (/ arithmetic (vector-width)))
         ((reduction) (/ (+ arithmetic +latency+) (vector-width)))
         ((recurrence) (+ +latency+ (/ arithmetic 2)))
         (else arithmetic)))))

(defun long-enough? (unit loop &optional (least +least-trips+))
  "Whether LOOP may have LEAST iterations."
  (let ((trips (estimated-trips unit loop)))
    (or (not (or (integer? trips) (testable-trips? unit trips)))
        (>= (or (second (trips-range unit loop trips)) least) least))))

(defun streams? (unit inner)
  "Whether the loop INNER moves through memory in steps of one element, for each iteration of any loops in it."
  (let ((fixed (map (lambda (loop) (list (loop-variable loop) 1)) (rest (nest-loops inner)))))
    (every (lambda (element)
             (not (eq? (stride-along unit inner (loop-index inner) (substitute fixed element)) 'strided)))
           (loop-elements unit inner))))

(defun inlinable-function? (unit name)
  "Whether the function NAME has no loop and is in the file of UNIT."
  (let ((program (unit-program unit)) (definitions (procedure-definitions unit name)))
    (and definitions
         (every (lambda (index) (and (equal? (getf (outline-of program index) :file) (unit-ref unit :file))
                                     (not (reaches-loops? program index))))
                definitions))))

(defun few-trips? (unit loop)
  "Whether LOOP is known to be too short to share out well."
  (and (not (eq? *min-work* 0))
       (when-let (most (or (measured-trips unit loop) (second (trips-range unit loop (estimated-trips unit loop)))))
         (< most *threads*))))
