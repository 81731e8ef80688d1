;;; The arrays that a transformation adds, and where they are allocated.

(define *scratch-arrays* nil "The (NAME RANGES SOURCE) of the arrays that the edit in progress must allocate.")

(define +largest-stack-scratch+ 8192 "A new array of more bytes than this is allocatable.")

(defun declare-scratch! (unit stem like ranges &optional source)
  "Declare an array with RANGES, each (LOW HIGH), within `edit-nest`. LIKE is its type, or a variable of that.
The ranges can be evaluated only while the allocatable array SOURCE, if any, is allocated."
  (let* ((fixed (map (lambda (ends) (map (partial constant-value unit) ends)) ranges))
         (type (if (symbol? like) (symbol-type unit like) like))
         (declare (partial declare-variable! unit stem :like (and (symbol? like) like) :type type)))
    (if (and (every identity (flatten-once fixed))
             (let ((bytes (apply * 1.0 (type-bytes type) (map (lambda (`(,low ,high)) (max 0 (- high low -1))) fixed))))
               (and (<= bytes +largest-stack-scratch+) (not (new-local-static? unit (round bytes))))))
        (declare :shape (map (partial cons 'bounds) fixed))
        (let ((name (declare :attributes '(allocatable) :shape (make-list (length ranges) '(bounds nil nil)))))
          (push! (list name (map without-negative-extent ranges) source) *scratch-arrays*)
          name))))

(defun without-negative-extent (`(,low ,high))
  "The range LOW to HIGH with no end further below its start than by one. gfortran 12 would ask for a negative number of
bytes for a thread's copy."
  (list low (if (or (integer? (minus high low)) (matches? high `(intrinsic ,(or 'size 'ubound) . ,_)))
                high
                (maximum-of high (minus low 1)))))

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
