;;; Tests before a nest on subscripts that it reads from a table, as a solver does its pivots' rows.

(defun tabled-margin (unit root statement margin)
  "As `hoisted-margin`, for a MARGIN that falls by one element of an integer vector. The test asks for the largest of
those that the nest ROOT reads."
  (when-let* ((`(,reader ,element) (table-read unit root statement margin))
              (`(element ,table ,subscript) element)
              (limit (plus (with-table-value margin reader element) element))
              (loops (loops-within unit root reader))
              (certain? (and (every (lambda (loop) (and (do-loop? loop) (member (literal-step loop) '(1 -1))
                                                        (every (partial fixed-integer? unit root) (loop-control loop))))
                                    loops)
                             (not (jump-obstacle unit root)) (fixed-integer? unit root limit)
                             (invariant-in? unit root `(var ,table))
                             (every (partial intrinsic-available? unit) '(maxval merge))))
              (walker (find (lambda (loop) (and (affine-in? nil subscript)
                                                (member (index-coefficient subscript (loop-index loop)) '(1 -1))))
                            loops))
              (`(,low ,high) (map (lambda (side) (extreme-over walker side subscript)) '(low high)))
              (fixed? (every (partial fixed-integer? unit root) (list low high))))
    (let ((doubts (remove (partial proves? unit root) (map runs-condition (without walker loops)))))
      `(<= (intrinsic maxval (element ,table (range ,low ,(if doubts
                                                              `(intrinsic merge ,high ,(plus low -1)
                                                                          ,(conjunction doubts))
                                                              high)
                                                    nil)))
           ,limit))))

(defun table-read (unit root statement margin)
  "(READER ELEMENT) for the one ELEMENT of a default integer vector in MARGIN at STATEMENT, or for the one that a scalar
of MARGIN gets before that in ROOT; or nil. READER is the assignment that always reads it."
  (let ((setters (filter (match-lambda (`(assign ,_ (var ,name) (element . ,_))
                                        (and (mentions? margin name) (set-only-there? unit root name)))
                                       (_ nil))
                         (filter (lambda (earlier) (inside? unit earlier root)) (earlier-statements unit statement)))))
    (when-let (found (match (list (unique (collect-nodes '(element) (list margin))) setters)
                       (`((,element) nil) (list statement element))
                       (`(nil (,setter)) (list setter (fourth setter)))
                       (_ nil)))
      (and (statement-is? (first found) 'assign) (member (second found) (statement-parts (first found)))
           (equal? (expression-type unit (second found)) +default-integer+)
           (not (symbol-has? (find-symbol unit (second (second found))) 'optional))
           found))))

(defun set-only-there? (unit root name)
  "Whether NAME is a default integer that just one statement of ROOT stores into."
  (when-let (variable (find-variable unit name))
    (and (equal? (variable-type variable) +default-integer+) (own-scalar? unit root variable)
         (= 1 (count write-use? (variable-uses unit root variable))))))

(defun with-table-value (margin reader element)
  "MARGIN with ELEMENT for the scalar that READER copies it into, if it does."
  (if (equal? (fourth reader) element) (substitute `((,(third reader) ,element)) margin) margin))
