;;; Rings for work arrays whose edges keep their values from step to step, as when a whole new level is copied though
;;; only its interior is computed. Only the box that the first sweep fills takes turns.

(defun producing-box (unit statements variable)
  "The box of VARIABLE that the first of STATEMENTS to use it fills before anything else does, if no side is empty."
  (when-let (producer (find (lambda (statement) (uses-of unit statement variable)) statements))
    (and (do-loop? producer)
         (nest-filled-box unit producer
                          (let within ((loop producer))
                            (let ((inner (find (lambda (statement) (mentions? statement (variable-name variable)))
                                               (loop-body loop))))
                              (cons loop (and inner (do-loop? inner) (within inner)))))
                          variable))))

(defun box-side (unit ring statement element)
  "`inside` or `outside` if ELEMENT is so for the box of RING wherever STATEMENT runs, whatever its row; else nil."
  (let* ((sides (without (nth (ring-dimension ring) (map-indexed list (ring-box ring)))
                         (map-indexed list (ring-box ring))))
         (holds? (lambda (condition)
                   (proves? unit statement
                            (disjunction (cons condition (map (lambda (`(,_ (,low ,high))) `(> ,low ,high))
                                                              sides))))))
         (subscript (lambda (k) (nth k (cddr element)))))
    (cond ((not (scalar-expression? unit element)) nil)
          ((every (lambda (`(,k (,low ,high)))
                    (and (holds? `(>= ,(subscript k) ,low)) (holds? `(<= ,(subscript k) ,high))))
                  sides)
           'inside)
          ((any (lambda (`(,k (,low ,high))) (or (holds? `(< ,(subscript k) ,low)) (holds? `(> ,(subscript k) ,high))))
                sides)
           'outside)
          (else nil))))

(defun straddling-statements (unit ring statement)
  "The statements within STATEMENT that name an element of RING which has no `box-side`."
  (filter (lambda (inner)
            (not (every (partial box-side unit ring inner)
                        (elements-named (statement-header inner) (ring-variable ring)))))
          (all-statements (list statement))))

(defun split-at-box (unit ring loop)
  "The statements for LOOP, which is within a row of RING. If it only copies elements that lie on both sides of its box,
its loops are cut at those."
  (let* ((loops (perfect-nest loop))
         (body (loop-body (last loops)))
         (elements (elements-named body (ring-variable ring))))
    (if (and elements (null? (rest elements)) (<= (length (all-statements body)) 4)
             (straddling-statements unit ring loop) (every (partial plain-range? unit (list loop)) loops))
        (let cut ((loops loops))
          (match (and loops (any (lambda (subscript `(,low ,high))
                                   (let ((offset (minus subscript (loop-variable (first loops)))))
                                     (and (integer? offset) (list (minus low offset) (minus high offset)))))
                                 (cddr (first elements)) (ring-box ring)))
            (nil (wrapped-in loops body))
            (`(,low ,high)
             (let ((edge (lambda (lows highs)
                           (duplicate-statements unit (list (clipped-loop (first loops) lows highs))))))
               `(,@(edge nil (list (plus low -1)))
                 ,(loop-with (clipped-loop (first loops) (list low) (list high)) :body (cut (rest loops)))
                 ,@(edge (list low (plus high 1)) nil))))))
        (list loop))))

(defun split-sweep (unit ring sweep)
  "The statement of SWEEP with the loops in its rows after `split-at-box`, within `edit-unit`."
  (let ((statement (sweep-statement sweep)))
    (if (sweep-row sweep)
        (if (do-loop? statement) (split-at-box unit ring statement) (list statement))
        (list (loop-with statement :body (append-map (lambda (inner)
                                                       (if (do-loop? inner)
                                                           (split-at-box unit ring inner) (list inner)))
                                                     (loop-body statement)))))))
