;;; What every loop transformation does around its own rewrite: it checks first, gives new arrays
;;; their storage, and keeps the directives around the loop right.

(define *on-refusal* nil "A function that takes a transformation's refusal and does not return; nil for an error.")
(define *scratch-arrays* nil "The (NAME RANGES SOURCE) of the arrays that the edit in progress must allocate.")

(defparameter *largest-stack-scratch* 8192 "A new array of more bytes than this is allocatable.")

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

(defun unless-refused (unit action refusal)
  "Return only if there is no REFUSAL of ACTION."
  (when refusal
    (when *on-refusal* (*on-refusal* refusal))
    (error "~a" (refusal-text unit action refusal))))

(defun edit-nest (unit loop make-edits)
  "As `edit-unit`, for edits at LOOP whose new variables hold nothing before or after them."
  (parameterize ((*scratch-arrays* nil))
    (edit-unit unit (lambda ()
                      (let* ((edits (make-edits))
                             (allocated (with-allocations unit loop edits)))
                        (append allocated (privatizing-edits unit loop)))))))

(defun declare-scratch! (unit stem like ranges &optional source)
  "Declare an array of the type of LIKE with RANGES, each (LOW HIGH), within `edit-nest`.
The ranges can be evaluated only while the allocatable array SOURCE, if any, is allocated."
  (let ((fixed (map (lambda (ends) (map (partial constant-value unit) ends)) ranges)))
    (if (and (every identity (flatten-once fixed))
             (let ((bytes (apply * 1.0 (type-bytes (symbol-type unit like))
                                 (map (lambda (`(,low ,high)) (max 0 (- high low -1))) fixed))))
               (and (<= bytes *largest-stack-scratch*) (not (new-local-static? unit (round bytes))))))
        (declare-variable! unit stem :like like :shape (map (partial cons 'bounds) fixed))
        (let ((name (declare-variable! unit stem :like like :attributes '(allocatable)
                                       :shape (make-list (length ranges) '(bounds nil nil)))))
          (push! (list name ranges source) *scratch-arrays*)
          name))))

(defun with-allocations (unit loop edits)
  "EDITS, with the scratch arrays allocated around the outermost loop that keeps their sizes."
  (if *scratch-arrays*
      (let* ((arrays (reverse *scratch-arrays*))
             (owner (or (last (take-while (partial keeps-sizes? unit (map cdr arrays))
                                          (statement-ancestors unit loop)))
                        loop)))
        `((,owner (,@(allocation-statements arrays 'allocate)
                   ,@(replace-statements edits (list owner))
                   ,@(allocation-statements arrays 'deallocate)))))
      edits))

(defun keeps-sizes? (unit sizes construct)
  "Whether arrays of SIZES can be allocated before CONSTRUCT and freed after it."
  (and (do-loop? construct)
       (not (remarks-above unit construct))
       (not (early-exit unit construct))
       (not (text-obstacle unit construct))
       (not (any (lambda (node) (match node
                                  (`(intrinsic ,(or 'lbound 'ubound) (var ,name) ,_) (reshapes? unit construct name))
                                  (_ nil)))
                 (collect-nodes '(intrinsic) sizes)))
       (invariant-in? unit construct
                      (rewrite (match-lambda (`(intrinsic ,(or 'lbound 'ubound) . ,_) 1) (other other)) sizes))))

(defun reshapes? (unit loop name)
  "Whether LOOP may give the array NAME other bounds."
  (member (bound-key (find-variable unit name) 'upper 1) (changed-keys unit (list loop))))

(defun allocation-statements (arrays verb)
  "Statements that `allocate` or `deallocate` the scratch ARRAYS."
  (map (lambda (`(,source . ,alike))
         (let ((statement (apply new-statement 'allocation verb nil (map (partial allocation-object verb) alike))))
           (if source (new-if `(intrinsic allocated (var ,source)) (list statement)) statement)))
       (group-by third arrays)))

(defun allocation-object (verb `(,name ,ranges ,_))
  "How the statement VERB names a scratch array."
  (if (eq? verb 'allocate)
      `(element ,name ,@(map (lambda (`(,low ,high)) (if (eq? low 1) high `(range ,low ,high nil))) ranges))
      `(var ,name)))

(defun privatizing-edits (unit loop)
  "Edits that make the new variables private in the parallel loops around LOOP."
  (when-let (variables (filter-map (lambda (entry) (and (symbol-has? entry 'new) `(var ,(second entry))))
                                   (reverse *new-symbols*)))
    (map (lambda (directive) (list directive (list (with-private directive variables))))
         (filter-map (partial loop-directive unit) (statement-ancestors unit loop)))))

(defun with-private (directive variables)
  "DIRECTIVE with VARIABLES added to its PRIVATE clause."
  (let ((`(,private ,others) (partition (lambda (clause) (matches? clause `(clause private . ,_))) directive)))
    `(,@others (clause private nil ,@(drop (first private) 3) ,@variables))))
