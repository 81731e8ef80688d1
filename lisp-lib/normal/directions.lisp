;;; Sweeps that run backwards, or either way as an argument says, and whose points wait for their neighbours. In the
;;; normal form they count up, and their subscripts run backwards.

(defun looks-along? (loop inner)
  "Whether the innermost loop INNER reads a neighbour, along LOOP, of an element that it stores."
  (let ((elements (collect-nodes '(element) inner)))
    (any (lambda (`(element ,name . ,stored))
           (any (lambda (`(element ,other . ,read))
                  (and (eq? other name)
                       (any (lambda (a b)
                              (and (eq? (index-coefficient a (loop-index loop)) 1)
                                   (let ((gap (minus a b)))
                                     (or (member gap '(1 -1)) (member (loop-step loop) (list gap (minus 0 gap)))))))
                            stored read)))
                elements))
         (remove (partial contains-node? '(range)) (stored-elements inner)))))

(defun turnable? (unit root loop)
  "Whether LOOP of the nest ROOT steps by -1 or by a variable, and its index can be replaced by an expression."
  (and (or (eq? (literal-step loop) -1)
           (and (matches? (loop-step loop) `(var ,_)) (fixed-integer? unit root (loop-step loop))))
       (equal? (symbol-type unit (loop-index loop)) +default-integer+)
       (every (partial fixed-integer? unit loop) (two-way-range loop))
       (not (control-obstacle unit loop)) (own-index? unit loop)
       (not (passed-to-be-defined? unit (loop-index loop) loop))))

(defun turned-loop (loop)
  "LOOP, whose step is 1 or -1, with an index that counts up: the product of that step and its own, or else one over its
`two-way-range`."
  (let* ((step (or (literal-step loop) (loop-step loop))) (turn (partial times step))
         (`(,from ,to ,origin) (match (two-way-range loop)
                                 (`(,low ,high) (list low high (times (divided (minus 1 step) 2) (plus low high))))
                                 (nil (list (turn (loop-first loop)) (turn (loop-last loop)) 0)))))
    (loop-with loop :from from :to to :step 1
               :body (substitute-variable (loop-index loop) (plus (turn (loop-variable loop)) origin)
                                          (loop-body loop)))))

(defun waiting-nest? (unit loops)
  "Whether the points of LOOPS, each of which is the only loop in the one before, wait for each other along them all.
Where one steps by a variable, they may do so through scalars and rows."
  (or (every (lambda (loop) (looks-along? loop (last loops))) loops)
      (and (= (length loops) 2) (not (every literal-step loops))
           (not (any (partial parallel-as-it-is? unit) loops)))))

(defun only-loops (loop)
  "LOOP and, as long as there is just one, the loop within."
  (cons loop (match (inner-loops loop) (`(,(? do-loop? inner)) (only-loops inner)) (_ nil))))

(defun with-sweeps-turned (form)
  "FORM with loops that count up, if it is a `waiting-nest?`."
  (let* ((unit (normal-form-unit form)) (root (normal-form-loop form)) (loops (only-loops root))
         (turned (and (rest loops) (innermost? (last loops))
                      (remove (lambda (loop) (eq? (literal-step loop) 1)) loops))))
    (if (and turned (waiting-nest? unit loops) (structured? root)
             (not (contains-node? '(io stop) root)) (every (partial turnable? unit root) turned)
             (intrinsic-available? unit 'abs))
        (with-unit-steps (with-normal-statements form (lambda (statement)
                                                        (list (if (any (partial same-statement? statement) turned)
                                                                  (turned-loop statement)
                                                                  statement))))
                         (unique (map loop-step (remove literal-step turned))))
        form)))

(defun with-unit-steps (form steps)
  "FORM for when each of the variables STEPS is 1 or -1."
  (let ((loop (normal-form-loop form))
        (facts (append-map (lambda (step) `((>= ,step -1) (<= ,step 1) (/= ,step 0))) steps)))
    (if steps
        (normal-form-with (with-conditions form (map unit-step-condition steps))
                          :unit (replace-statement (normal-form-unit form) loop
                                                   (list (new-if (conjunction facts) (list loop)))))
        form)))
