;;; Whether a loop, as written, can legally be an OpenMP parallel loop.

(defanalysis header-obstacle (unit loop)
  "Why the DO statement of LOOP cannot be evaluated by every thread, or nil."
  (let* ((index (find-variable unit (loop-index loop)))
         (refusal (lambda (message &optional variable) (refuse unit loop 'loop-control message :variable variable)))
         (written (names-written-in unit (loop-body loop)))
         (changed (remove (partial divided? unit)
                          (set->list (set-intersection (may-read unit loop) (set-add written (loop-index loop)))))))
    (cond ((not (and index (integer-index? unit loop) (every (partial scalar-integer? unit) (loop-control loop))))
           (refusal "the index, bounds and step are not all known to be integers" (loop-index loop)))
          ((matches? (symbol-ref (find-symbol unit (loop-index loop)) :storage) `(associate . ,_))
           (refusal "the index is another name for a variable" index))
          ((variable-has? index 'allocatable) (refusal "the index is allocatable" index))
          ((any (compose (partial per-thread? unit) reference-variable) (statement-references unit loop))
           (refusal "the index or a bound is THREADPRIVATE"))
          ((set-member? written (variable-name index)) (refusal "the index may be changed in the loop" index))
          ((< 1 (count write-reference? (statement-references unit loop)))
           (refusal "evaluating the bounds has side effects"))
          (changed (refusal (format "the bounds depend on ~a, which the loop changes" (display-name (first changed)))
                            (display-name (first changed))))
          ((not (invariant-in? unit loop (without-steady-inquiries unit loop (loop-control loop))))
           (refusal "the bounds read what the loop changes"))
          ((used-aliases unit loop index) (refusal "the index may be read under another name" index))
          (else (copy-obstacle unit loop index)))))

(defun assertion-obstacle (unit loop)
  "A refusal for a `serial` assertion on LOOP, or nil."
  (when-let (assertion (find (lambda (assertion) (eq? (third assertion) 'serial))
                             (and (has-assertions? unit) (loop-assertions unit loop))))
    (refuse unit assertion 'assertion "!$telaio serial asks for it" :other loop)))

(defun place-obstacle (unit loop)
  "Why no directive is allowed where LOOP stands, or nil."
  (cond ((or (unit-has? unit 'pure) (unit-has? unit 'elemental))
         (refuse unit loop 'pure "OpenMP allows no parallel loop in a PURE or ELEMENTAL procedure"))
        ((any (lambda (around) (statement-is? around 'do-concurrent)) (statement-ancestors unit loop))
         (refuse unit loop 'pure "OpenMP allows no parallel loop inside DO CONCURRENT"))
        (else (when-let (line (find (partial redefines-macros? unit) (statements-inside loop)))
                (refuse unit line 'preprocessor "macros may change within the loop, between its #if lines")))))

(defun redefines-macros? (unit statement)
  "Whether STATEMENT stands for # lines that define or undefine a macro."
  (and (statement-is? statement 'boundary)
       (equal? (statement-file unit statement) (unit-ref unit :file))
       (let next ((line (statement-line unit statement)))
         (when-let (text (source-line unit line))
           (and (string-prefix? "#" text)
                (or (string-contains? text "define ") (string-contains? text "undef") (next (1+ line))))))))

(defanalysis loop-obstacle (unit loop)
  "Why LOOP must stay serial, whatever is done with its variables; or nil."
  (if (do-loop? loop)
      (or (assertion-obstacle unit loop) (thread-order-obstacle unit loop) (place-obstacle unit loop)
          (per-thread-obstacle unit loop) (header-obstacle unit loop) (floating-point-obstacle unit loop)
          (compiler-obstacle unit loop))
      (refuse unit loop 'loop-control "the number of iterations is not known when the loop starts")))

(defun loop-sharings (unit loop)
  "The `variable-sharing` of each variable that LOOP writes."
  (distinct-sharings (map (partial variable-sharing unit loop) (variables-to-share unit loop))))

(defun variable-refusal (unit loop variable)
  "Why the threads of LOOP can neither share VARIABLE nor have copies of it, or nil."
  (let ((sharing (nearest-sharing unit loop variable)))
    (or (sharing-refusal sharing) (clause-obstacle unit loop sharing))))

(defun loop-refusals (unit address)
  "Every reason why the loop of UNIT at ADDRESS must stay serial.

(define unit (first (fortran_front_end \"examples/relax.f90\")))
(map refusal-kind (loop-refusals unit 'sweep)) => (dependence)"
  (let* ((unit (viewed unit)) (loop (find-loop unit address)))
    (if-let (obstacle (loop-obstacle unit loop))
        (list obstacle)
        (unique (filter-map (partial variable-refusal unit loop) (variables-to-share unit loop))))))

(defun loop-parallel? (unit address)
  "Whether the loop of UNIT at ADDRESS can legally be an OpenMP parallel loop as it stands.

(define unit (first (fortran_front_end \"examples/relax.f90\")))
(list (loop-parallel? unit 'sweep) (loop-parallel? unit 'i)) => (nil t)"
  (let ((unit (viewed unit))) (parallel-as-it-is? unit (find-loop unit address))))

(defun parallel-as-it-is? (unit loop)
  "Whether LOOP is parallel with the `loop-sharings` that it has in UNIT, be that a view or not."
  (and (not (loop-obstacle unit loop))
       (every (lambda (variable)
                (when-let (sharing (sound-sharing unit loop variable)) (not (clause-obstacle unit loop sharing))))
              (variables-to-share unit loop))))

(defun open-to-directives? (unit loop)
  "Whether LOOP is telaio's to thread."
  (not (or (governed? unit loop) (closed? unit loop)
           (intersection '(conditional unreachable) (statement-flags unit loop))
           (orphaned-directive unit))))

(defun live-index? (unit loop)
  "Whether the value that LOOP leaves in its index may be read."
  (needed-after? unit loop (find-variable unit (loop-index loop))))

(defun sound-sharing (unit loop variable)
  "How the iterations of LOOP can share VARIABLE with no condition and in any order, or nil."
  (let ((sharing (variable-sharing unit loop variable)))
    (and (not (sharing-refusal sharing)) (not (located? sharing)) sharing)))
