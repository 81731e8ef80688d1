;;; Ways to spell the subscripts of a kernel.

(defun flat-subscript (shape subscripts)
  "The one subscript, from 1, for SUBSCRIPTS of an array of SHAPE."
  (labels ((distance (shape subscripts)
             (let ((own (minus (first subscripts) (first (first shape)))))
               (if (rest shape)
                   (plus own `(* ,(distance (rest shape) (rest subscripts)) ,(extent-of (first shape))))
                   own))))
    (match subscripts
      (`((range ,from ,to nil) . ,others) :when (not (contains-node? '(range) others))
       `(range ,(flat-subscript shape (cons (or from (first (first shape))) others))
               ,(flat-subscript shape (cons (or to (second (first shape))) others)) nil))
      (_ (plus (distance shape subscripts) 1)))))

(defun flattened (kernel)
  "KERNEL with one dimension for each array, but for those of which it names a row."
  (let ((flat? (lambda (item)
                 (and item (rest (item-shape item))
                      (not (any (lambda (`(element ,name ,_ . ,others))
                                  (and (eq? name (item-name item)) (contains-node? '(range) others)))
                                (collect-nodes '(element) (kernel-body kernel))))))))
    (kernel-with kernel
                 :body (rewrite (match-lambda
                                 (`(element ,name . ,subscripts) :when (flat? (find-item kernel name))
                                  `(element ,name ,(flat-subscript (item-shape (find-item kernel name)) subscripts)))
                                 (other other))
                                (kernel-body kernel))
                 :items (map (lambda (item)
                               (if (flat? item)
                                   (item-with item :shape `((1 ,(fold (partial list '*) 1
                                                                      (map extent-of (item-shape item))))))
                                   item))
                             (kernel-items kernel)))))

(defun with-offsets (kernel)
  "KERNEL flattened, with a variable for each product in a subscript, set as the last of its indices is."
  (with-loops (flattened kernel) (constantly t)
              (lambda (loop)
                (let* ((products (filter (lambda (node) (and (mentions? node (loop-index loop))
                                                             (not (integer? (second node)))))
                                         (unique (collect-nodes '(*) (map cddr (real-elements (loop-body loop)))))))
                       (ready (remove (lambda (node) (intersection (mentioned-names node) (assigned-names loop)))
                                      products))
                       (named (map (lambda (node) (list node (new-item! 'off +integer+))) ready)))
                  (list (loop-with loop :body (append (settings named) (substitute named (loop-body loop)))))))))

(defun assigned-names (loop)
  "The names that the statements within LOOP assign to or count with."
  (map (lambda (node) (second (if (do-loop? node) (fourth node) (third node))))
       (collect-nodes '(assign do) (loop-body loop))))

(defun with-counters (kernel)
  "KERNEL flattened, with a running counter for each subscript of an innermost loop that holds a product."
  (with-loops (flattened kernel) (lambda (loop) (and (inner? loop) (not (contains-node? '(cycle) loop))))
              (lambda (loop)
                (let* ((at (lambda (value subscript)
                             (substitute-variable (loop-index loop) value `(element a ,subscript))))
                       (subscripts (filter (lambda (subscript) (and (contains-node? '(*) subscript)
                                                                    (mentions? subscript (loop-index loop))))
                                           (unique (map third (real-elements loop)))))
                       (named (map (lambda (subscript) (list subscript (new-item! 'pos +integer+))) subscripts)))
                  `(,@(map (lambda (`(,subscript ,counter))
                             (new-assignment counter (third (at (loop-first loop) subscript))))
                           named)
                    ,(loop-with loop
                                :body (append (substitute named (loop-body loop))
                                              (map (lambda (`(,subscript ,counter))
                                                     (new-assignment counter (plus counter (stride-of loop subscript))))
                                                   named))))))))

(defun stride-of (loop subscript)
  "By how much SUBSCRIPT moves in an iteration of LOOP."
  (let* ((poly (let expand ((e subscript))
                 (match e
                   ((? integer?) e)
                   (`(,(and operator (or '+ '- '*)) ,a ,b)
                    ((case operator ((+) poly+) ((-) poly-) (else poly*)) (expand a) (expand b)))
                   (`(neg ,a) (poly- (expand a)))
                   (`(paren ,a) (expand a))
                   (_ (poly-atom e)))))
         (stride (poly-coefficient poly (index-of-loop loop))))
    `(* ,(loop-step loop) ,(apply plus (poly-constant stride)
                                  (map (lambda (term) (fold (partial list '*) (first term) (rest term)))
                                       (poly-terms stride))))))

(defun zero-based-loops (kernel)
  "KERNEL with each index one less."
  (with-loops kernel (constantly t)
              (lambda (loop)
                (list (loop-with loop :from (minus (loop-first loop) 1) :to (minus (loop-last loop) 1)
                                 :body (substitute-variable (loop-index loop) (plus (index-of-loop loop) 1)
                                                            (loop-body loop)))))))

(defun zero-based (kernel)
  "KERNEL with each index, and each bound of an array, one less."
  (let ((lower (lambda (subscript)
                 (match subscript
                   (`(range ,from ,to ,step) `(range ,(and from (minus from 1)) ,(and to (minus to 1)) ,step))
                   (_ (minus subscript 1))))))
    (kernel-with kernel
                 :body (rewrite (match-lambda (`(element ,name . ,subscripts) `(element ,name ,@(map lower subscripts)))
                                              (other other))
                                (kernel-body (zero-based-loops kernel)))
                 :items (map (lambda (item) (item-with item :shape (map (partial map lower) (item-shape item))))
                             (kernel-items kernel)))))
