;;; Unrolling, and unrolling with the copies of the inner loops jammed into one.

(defun unroll-obstacle (unit loop factor)
  "Why LOOP cannot be unrolled FACTOR times, or nil."
  (or (shape-obstacle unit loop) (step-obstacle unit loop '(1 -1)) (count-obstacle unit loop factor 2)))

(defun unrolled-loops (unit loop factor body &optional (far? (extreme? unit (assigned-extremes unit) (loop-last loop))))
  "A loop that does FACTOR iterations of LOOP at a time with BODY, and one for those left over. If LOOP may end FAR?
before its start, the first ends with its last group. That cannot overflow, but tells later analyses less."
  (let* ((step (literal-step loop))
         (trips (trip-count unit loop))
         (left (if-let (known (constant-value unit trips)) (remainder known factor) `(intrinsic mod ,trips ,factor))))
    (cons (loop-with loop :to (minus (loop-last loop) (times step (if far? left (1- factor)))) :step (* step factor)
                     :body body)
          (and (not (eq? left 0))
               (list (loop-with (loop-copy loop (duplicate-statements unit (loop-body loop)))
                                :from (plus (loop-last loop) (times step (minus 1 left)))))))))

(defun iteration-copy (unit loop offset body)
  "BODY as it runs OFFSET iterations of LOOP later."
  (if (zero? offset)
      body
      (substitute-variable (loop-index loop) (plus (loop-variable loop) (* offset (literal-step loop)))
                           (duplicate-statements unit body))))

(defreordering unroll (unit loop factor)
  "Do FACTOR iterations of LOOP in each, and the rest in a second loop.

(map loop-step (unit-loops (unroll (read-unit \"examples/kernels.f90\" 'shift) 'i 4))) => (4 1)"
  :obstacle unroll-obstacle
  :rewrite (lambda (unit loop factor)
             (unrolled-loops unit loop factor
                             (append-map (lambda (offset) (iteration-copy unit loop offset (loop-body loop)))
                                         (range factor)))))

(defun jammed-through (unit loop)
  "The inner loops of LOOP whose copies can be jammed."
  (passed-loops loop (lambda (inner)
                       (and (inner-bounds-fixed? unit loop inner)
                            (or (eq? (literal-step inner) 1)
                                (not (mentions? (loop-control inner) (loop-index loop))))))))

(defun jam-obstacle (unit loop factor)
  "Why LOOP cannot be unrolled FACTOR times and jammed, or nil."
  (or (unroll-obstacle unit loop factor)
      (nest-obstacle unit loop)
      (let ((passed (jammed-through unit loop)))
        (or (inward-obstacle unit loop passed)
            (when-let (variable (find (lambda (variable)
                                        (not (and (plain-scalar? variable) (only-plain-uses? unit loop variable))))
                                      (crossing-temporaries unit loop passed)))
              (refuse unit loop 'not-private (format "each copy would need its own ~a" (variable-label variable))
                      :variable variable))))))

(defrecord jam "LOOP being jammed into the loops PASSED. RENAMINGS has, for each copy, the (OLD NEW) of its
scalars, among them the partial SUMS. COUNTER promises a variable that runs over the copies."
  (unit loop passed renamings sums counter))

(defun jam-copies (jam body)
  "A list of each copy of the statements BODY."
  (map-indexed (lambda (offset renaming)
                 (substitute renaming (iteration-copy (jam-unit jam) (jam-loop jam) offset body)))
               (jam-renamings jam)))

(defun jammed-body (jam body)
  "BODY for all the copies of JAM."
  (append-map (match-lambda (`(run . ,run) (flatten-once (jam-copies jam run)))
                            (`(through ,inner) (jammed-inner-loop jam inner)))
              (body-segments (jam-passed jam) body)))

(defun jammed-inner-loop (jam inner)
  "One loop over the range that all copies of INNER have, between loops over what only some have."
  (let* ((index (loop-index (jam-loop jam)))
         (everywhere (lambda (extreme bound)
                       (if (mentions? bound index)
                           (apply extreme (map (lambda (offset)
                                                 (bound-at bound index (plus `(var ,index)
                                                                             (* offset (literal-step (jam-loop jam))))))
                                               (range (length (jam-renamings jam)))))
                           bound)))
         (from (everywhere maximum-of (loop-first inner)))
         (to (everywhere minimum-of (loop-last inner))))
    `(,@(and (mentions? (loop-first inner) index) (edge-loops jam inner nil (list (shifted-bound from -1))))
      ,(loop-with inner :from from :to to :body (jammed-body jam (loop-body inner)))
      ,@(and (mentions? (loop-last inner) index) (edge-loops jam inner (list from (shifted-bound to 1)) nil)))))

(defun edge-loops (jam inner lows highs)
  "Each copy of the loop INNER in turn, kept within LOWS and HIGHS."
  (let* ((loop (jam-loop jam))
         (copy (duplicate-statements (jam-unit jam) (list inner)))
         (clip (lambda (`(,edge)) (clipped-loop edge lows highs))))
    (if (any (lambda (`(,old ,_)) (and (occurs? old inner) (not (member (second old) (jam-sums jam)))))
             (last (jam-renamings jam)))
        (map clip (jam-copies jam copy))
        (let ((counter (force (jam-counter jam))) (step (literal-step loop)))
          (list (new-loop counter (loop-variable loop)
                          (plus (loop-variable loop) (* step (1- (length (jam-renamings jam))))) step
                          (list (clip (substitute `((,(loop-variable loop) (var ,counter))) copy)))))))))

(defun real-sums (unit loop)
  "The names of the reals that LOOP only adds to, in any order. In one variable, each copy would wait for the last."
  (filter-map (lambda (variable)
                (and (floating-type? (variable-type variable)) (eq? (scalar-reduction? unit loop variable) '+)
                     (only-plain-uses? unit loop variable) (definable? unit loop variable) (always-readable? variable)
                     (variable-name variable)))
              (variables-to-share unit loop)))

(defun jammed-statements (unit loop factor)
  "LOOP unrolled FACTOR times and jammed."
  (let* ((passed (jammed-through unit loop))
         (sums (real-sums unit loop))
         (scalars (append (map variable-name (crossing-temporaries unit loop passed)) sums))
         (rename (lambda (name) `((var ,name) (var ,(declare-variable! unit (display-name name) :like name)))))
         (renamings (map (lambda (_) (map rename scalars)) (range (1- factor))))
         (parts (lambda (name) (map (lambda (renaming) (lookup `(var ,name) renaming)) renamings)))
         (jam (make-jam :unit unit :loop loop :passed passed :renamings (cons nil renamings) :sums sums
                        :counter (delay (declare-variable! unit (str (display-name (loop-index loop)) "_edge"))))))
    (unrolled-loops unit loop factor
                    `(,@(map (lambda (part) (new-assignment part 0)) (append-map parts sums))
                      ,@(jammed-body jam (loop-body loop))
                      ,@(map (lambda (name) (new-assignment `(var ,name) (fold (partial list '+) `(var ,name)
                                                                               (parts name))))
                             sums)))))

(defun with-body-as-before (unit loop body)
  "UNIT with a copy of BODY in LOOP, whose present body transformations have made of BODY."
  (reordered-unit unit loop 'around (lambda () (list (loop-with loop :body (duplicate-statements unit body))))))

(defreordering unroll-and-jam (unit loop factor)
  "Unroll LOOP FACTOR times, and fuse the copies of the loops in it, so that they share what they load.

(loop-indices (unroll-and-jam (read-unit \"examples/kernels.f90\" 'apply) 'i 4)) => (i k i k)"
  :obstacle jam-obstacle :rewrite jammed-statements)
