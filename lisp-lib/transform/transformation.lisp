;;; What every loop transformation does around its own rewrite: it checks first, gives new arrays
;;; their storage, and keeps the directives around the loop right.

(define *on-refusal* nil "A function that takes a transformation's refusal and does not return; nil for an error.")

(defmacro deftransformation (name parameters doc &key obstacle rewrite)
  "Define NAME, a function from a unit, a loop's address and further required PARAMETERS to a unit.
OBSTACLE takes the same arguments and returns a refusal, which becomes an error, or nil.
REWRITE takes them too, and returns the statements that replace the loop.

(deftransformation twice (unit loop) \"Run LOOP two times.\"
  :obstacle text-obstacle :rewrite (lambda (unit loop) (cons loop (duplicate-statements unit (list loop)))))
(loop-indices (twice (read-unit \"examples/kernels.f90\" 'shift) 'i)) => (i i)"
  (let ((`(,unit ,loop . ,_) parameters))
    `(defun ,name ,parameters ,doc
       (let ((,loop (find-loop ,unit ,loop)))
         ((internal unless-refused) ,unit ',name (,obstacle ,@parameters))
         ((internal edit-nest) ,unit ,loop (lambda () (list (list ,loop (,rewrite ,@parameters)))))))))

(defmacro defreordering (name parameters doc &key obstacle rewrite (carries 'around))
  "As `deftransformation`, for one that leaves the nest touching what it did. It CARRIES the proofs for the loops
`around` it; with `strips` the loop's own too, to the first statement that replaces it; or `all` of them."
  (let ((`(,unit ,loop . ,_) parameters))
    `(defun ,name ,parameters ,doc
       (let ((,loop (find-loop ,unit ,loop)))
         (unless-refused ,unit ',name (,obstacle ,@parameters))
         (reordered-unit ,unit ,loop ',carries (lambda () (,rewrite ,@parameters)))))))

(defun reordered-unit (unit loop carries replacement)
  "UNIT with the statements that REPLACEMENT returns in place of LOOP, and with the proofs that CARRIES stands for."
  (let* ((heir nil)
         (changed (edit-nest unit loop (lambda () (let ((statements (replacement)))
                                                    (set! heir (first statements))
                                                    `((,loop ,statements))))))
         (rewritten (and (not (eq? carries 'all)) (unit-proofs unit) (map statement-id (nest-loops loop)))))
    (with-proofs changed (filter-map (lambda (`(,id ,sharings))
                                       (cond ((not (member id rewritten)) (list id sharings))
                                             ((and (eq? carries 'strips) (= id (statement-id loop)))
                                              (list (statement-id heir) sharings))
                                             (else nil)))
                                     (unit-proofs unit)))))

(defun unless-refused (unit action refusal)
  "Return only if there is no REFUSAL of ACTION."
  (when refusal
    (when *on-refusal* (*on-refusal* refusal))
    (error "~a" (refusal-text unit action refusal))))

(defun wide-index? (unit loop)
  "Whether the index of LOOP has 64 bits."
  (equal? (symbol-type unit (loop-index loop)) +wide-integer+))

(defun edit-nest (unit loop make-edits)
  "As `edit-unit`, for edits at LOOP whose new variables hold nothing before or after them."
  (parameterize ((*scratch-arrays* nil)
                 (*index-type* (if (and (do-loop? loop) (wide-index? unit loop)) +wide-integer+ +default-integer+)))
    (edit-unit unit (lambda ()
                      (let* ((edits (make-edits))
                             (allocated (with-allocations unit loop edits)))
                        (append allocated (privatizing-edits unit loop)))))))

(defun privatizing-edits (unit loop)
  "Edits that make the new variables private in the parallel loops around LOOP."
  (when-let (variables (filter-map (lambda (entry)
                                     (and (symbol-has? entry 'new) (eq? (symbol-ref entry :class) 'variable)
                                          `(var ,(second entry))))
                                   (reverse *new-symbols*)))
    (map (lambda (directive) (list directive (list (with-private directive variables))))
         (filter-map (partial loop-directive unit) (statement-ancestors unit loop)))))
