;;; Work arrays that a procedure allocates on each call go back to the system when it returns, and the next call pays a
;;; page fault for every page. The GNU C library keeps freed memory up to twice the size of the largest block that it
;;; has seen freed, if that is below 32 MiB. So one such block, never touched, is freed before the main loop.

(define +heap-block+ 8000000 "The elements, of four bytes, in that block.")
(define +heap-note+ "once a large block has been freed, the C library keeps the memory of work arrays"
  "What the note above that block says.")

(defun local-matrix? (unit entry)
  "Whether the symbol ENTRY is an allocatable matrix that lives for one call of UNIT."
  (and (symbol-has? entry 'allocatable) (rest (symbol-ref entry :shape))
       (not (symbol-has? entry 'new)) (private-array? unit `(var ,(second entry)))))

(defun allocates-result? (unit)
  "Whether UNIT is a function whose result is an allocatable array, or holds allocatables."
  (when-let (entry (and (unit-ref unit :result) (find-symbol unit (unit-ref unit :result))))
    (or (and (symbol-has? entry 'allocatable) (symbol-ref entry :shape))
        (type-has? (symbol-ref entry :type) 'allocatables))))

(defun allocates-work-arrays? (unit)
  "Whether each call of UNIT allocates a matrix or a result of its own, for array statements that may be large.
Once telaio has changed UNIT, the matrix may be one that it added, which must not make a second run differ."
  (and (or (any (partial local-matrix? unit) (unit-symbols unit)) (allocates-result? unit))
       (not (contains-node? '(note directive) (unit-body unit)))
       (has-array-work? unit)))

(defun churns-heap? (unit statement)
  "Whether STATEMENT is a loop that calls a procedure which `allocates-work-arrays?`."
  (let* ((program (unit-program unit))
         (allocates? (lambda (index) (callee-fact program index '(work-arrays) allocates-work-arrays?))))
    (and (any-loop? statement)
         (any (lambda (index) (first-reached program index 'work-arrays allocates?)) (called-units unit statement)))))

(defun can-precede? (unit loop)
  "Whether new statements can stand before LOOP, and those for the heap are not in UNIT yet."
  (and (null? (remarks-above unit loop)) (null? (statement-flags unit loop)) (not (flow-obstacle unit))
       (not (text-obstacle unit (statement-header loop))) (not (contains-node? '(label directive) (unit-body unit)))
       (not (any (lambda (note) (string-contains? (third note) (substring +heap-note+ 0 24)))
                 (collect-nodes '(note) (unit-body unit))))))

(defun heap-statements (unit)
  "The statements that allocate and free the block, within `edit-unit`. VOLATILE keeps a compiler from dropping them."
  (let ((array (declare-variable! unit 'heap_block :type '(integer 4) :shape '((bounds nil nil))
                                  :attributes '(allocatable volatile)))
        (status `(var ,(declare-variable! unit 'heap_status :type +default-integer+))))
    (list (new-note 'stack +heap-note+)
          (new-statement 'allocation 'allocate `((keyword stat ,status)) `(element ,array ,+heap-block+))
          (new-if `(== ,status 0) (list (new-statement 'allocation 'deallocate nil `(var ,array)))))))

(defun with-heap-kept (unit)
  "UNIT, with the block freed before its first loop that `churns-heap?` if it is a main program."
  (let ((loop (and (eq? (unit-kind unit) 'program) (find (partial churns-heap? unit) (unit-body unit)))))
    (if (and loop (can-precede? unit loop))
        (edit-unit unit (lambda () `((,loop (,@(heap-statements unit) ,loop)))))
        unit)))
