;;; SIMD directives. In a parallel region a compiler no longer knows that arrays are apart, and it
;;; never reorders a sum of reals unless it is told that it may.

(defun vectorizable-body? (unit loop)
  "Whether a compiler can turn the body of the innermost LOOP into vector instructions that pay.
It needs no help with a plain copy."
  (and (member (literal-step loop) '(1 -1))
       (every (lambda (statement) (and (statement-is? statement 'assign 'if 'continue)
                                       (or (not (statement-is? statement 'assign))
                                           (scalar-expression? unit (third statement)))))
              (statements-inside loop))
       (not (contains-node? '(substring component array implied-do bound-function defined-operation) loop))
       (every (partial inlinable-function? unit) (map second (collect-nodes '(function) loop)))
       (or (rest (loop-body loop)) (contains-node? '(+ - * / intrinsic function) (map last (loop-body loop))))
       (or (streams? unit loop) (sunk-lanes? unit loop))
       (long-enough? unit loop (* 2 (vector-lanes)))))

(defun sunk-lanes? (unit loop)
  "Whether LOOP runs over one strip of a loop around it."
  (any (lambda (around) (and (strip-loop? unit around) (mentions? (loop-first loop) (loop-index around))))
       (statement-ancestors unit loop)))

(defun inlinable-function? (unit name)
  "Whether the function NAME has no loop and is in the file of UNIT."
  (let ((program (unit-program unit)) (definitions (procedure-definitions unit name)))
    (and definitions
         (every (lambda (index) (and (equal? (getf (outline-of program index) :file) (unit-ref unit :file))
                                     (not (reaches-loops? program index))))
                definitions))))

(defun simd-sharings (unit loop)
  "(SHARINGS) if the innermost LOOP can and should be a SIMD loop, else nil."
  (and (vectorizable-body? unit loop)
       (not (intersection '(conditional unreachable) (statement-flags unit loop)))
       (loop-parallel? unit loop)
       (not (live-index? unit loop))
       (null? (counting-conditions unit loop))
       (let ((sharings (filter own-copy? (loop-sharings unit loop))))
         (and (every (lambda (sharing) (and (plain-scalar? (sharing-variable sharing))
                                            (member (sharing-kind sharing) '(private reduction))
                                            (safe-clause? unit loop sharing)))
                     sharings)
              (list sharings)))))

(defun own-region? (unit statement)
  "Whether STATEMENT lies in a loop that this run has threaded, or in a nest that it has rewritten."
  (and (not (closed? unit statement))
       (or (any (partial loop-directive unit) (cons statement (statement-ancestors unit statement)))
           (within-rewritten? unit statement))))

(defun within-rewritten? (unit statement)
  "Whether STATEMENT lies in a nest that this run has rewritten."
  (any (lambda (around) (assoc (statement-id around) (unit-ref unit :known-work)))
       (cons statement (statement-ancestors unit statement))))

(defun simd-edit (unit loop)
  "The edit that makes the innermost LOOP a SIMD loop, or nil."
  (when-let (`(,sharings) (and (own-region? unit loop) (simd-sharings unit loop)))
    (match (loop-directive unit loop)
      (nil (and (not (any directive? (remarks-above unit loop)))
                (not (any collapses?
                          (filter-map (partial loop-directive unit) (take (statement-ancestors unit loop) 1))))
                `(,loop (,(apply new-directive 'simd (sharing-clauses sharings)) ,loop))))
      ((and directive `(omp ,id parallel do . ,clauses))
       (and (not (member 'simd clauses)) `(,directive ((omp ,id parallel do simd ,@clauses)))))
      (_ nil))))

(defphase vectorize (unit)
  "Put a SIMD directive on the innermost loops of threaded and rewritten nests."
  (let ((edits (and (or (unit-ref unit :known-work) (contains-node? '(omp) (unit-body unit)))
                    (filter-map (partial simd-edit unit) (filter innermost? (unit-loops unit))))))
    (fold (lambda (unit `(,statement ,_)) (if (do-loop? statement) (record-action unit statement "vectorized") unit))
          (edit-unit unit (constantly edits))
          edits)))
