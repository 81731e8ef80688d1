;;; DO loops: their parts, their nesting and how they are addressed.

(defun do-loop? (statement)
  "Whether STATEMENT is a counted DO loop.

(do-loop? '(continue 1)) => nil"
  (eq? (car statement) 'do))

(defun any-loop? (statement)
  "Whether STATEMENT is a DO loop of any kind."
  (case (car statement) ((do while do-concurrent) t) (else nil)))

(defun loop-index (loop)
  "The name of LOOP's index.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(loop-index (find-loop unit 'i)) => i"
  (second (fourth loop)))
(defun loop-variable (loop) "LOOP's index as an expression." (fourth loop))
(defun loop-first (loop)
  "The first value of LOOP's index.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(loop-first (find-loop unit 'i)) => 2"
  (nth 4 loop))
(defun loop-last (loop)
  "The limit of LOOP's index.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(loop-last (find-loop unit 'i)) => (var n)"
  (nth 5 loop))
(defun loop-step (loop)
  "The step of LOOP.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(loop-step (find-loop unit 'i)) => 1"
  (nth 6 loop))
(defun loop-control (loop)
  "LOOP's first value, limit and step.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(loop-control (find-loop unit 'i)) => (2 (var n) 1)"
  (take (drop loop 4) 3))
(defun loop-body (loop)
  "The statements of LOOP.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(length (loop-body (find-loop unit 'i))) => 2"
  (last loop))

(defun loop-with (loop &key (index (loop-index loop)) (from (loop-first loop)) (to (loop-last loop))
                       (step (loop-step loop)) (body (loop-body loop)))
  "LOOP with some of its parts replaced.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(loop-last (loop-with (find-loop unit 'i) :to 9)) => 9"
  `(do ,(statement-id loop) ,(third loop) (var ,index) ,from ,to ,step ,body))

(defun new-loop (index from to step body)
  "A DO loop over the variable named INDEX.

(loop-control (new-loop 'i 1 5 1 nil)) => (1 5 1)"
  (new-statement 'do nil `(var ,index) from to step body))

(defun new-assignment (target value)
  "The statement TARGET = VALUE.

(cddr (new-assignment '(var x) 0)) => ((var x) 0)"
  (new-statement 'assign target value))

(defun new-if (condition then &optional otherwise)
  "An IF construct with the lists of statements THEN and OTHERWISE.

(statement-kind (new-if '(var p) nil)) => if"
  (new-statement 'if nil condition then otherwise))

(defanalysis unit-loops (unit)
  "Every counted DO loop of UNIT, in source order.

(define unit (read-unit \"examples/kernels.f90\" 'wave))
(length (unit-loops unit)) => 2"
  (filter do-loop? (unit-statements unit)))

(defun outer-loops (body)
  "The DO loops of the list BODY that no other DO loop of it encloses."
  (append-map (lambda (statement)
                (if (do-loop? statement)
                    (list statement)
                    (append-map outer-loops (statement-blocks statement))))
              body))

(defun inner-loops (loop)
  "The DO loops directly within LOOP.

(define unit (read-unit \"examples/kernels.f90\" 'wave))
(map loop-index (inner-loops (find-loop unit 'j))) => (i)"
  (outer-loops (loop-body loop)))

(defun nest-loops (loop)
  "LOOP and every DO loop within it, in source order."
  (filter do-loop? (all-statements (list loop))))

(defun enclosing-loops (unit statement)
  "The loops of any kind around STATEMENT, outermost first."
  (reverse (filter any-loop? (statement-ancestors unit statement))))

(defun loop-depth (unit loop)
  "1 for an outermost loop, 2 for one within it, and so on."
  (1+ (count any-loop? (statement-ancestors unit loop))))

(defun perfect-nest (loop)
  "LOOP and the loops that are each the only statement of the one before.

(define unit (read-unit \"examples/kernels.f90\" 'wave))
(map loop-index (perfect-nest (find-loop unit 'j))) => (j i)"
  (match (loop-body loop)
    (`(,(? do-loop? inner)) (cons loop (perfect-nest inner)))
    (_ (list loop))))

(defun loop-at-path (loops path)
  "The loop that PATH leads to from LOOPS, or nil."
  (when-let (loop (nth (1- (first path)) loops))
    (if (rest path) (loop-at-path (inner-loops loop) (rest path)) loop)))

(defun loop-path (unit loop)
  "LOOP's address: (2 1) is the first loop within UNIT's second outermost loop.

(define unit (read-unit \"examples/kernels.f90\" 'wave))
(loop-path unit (find-loop unit 'i)) => (1 1)"
  (let ((chain (append (filter do-loop? (enclosing-loops unit loop)) (list loop))))
    (map (lambda (member siblings) (1+ (position (partial same-statement? member) siblings)))
         chain
         (cons (outer-loops (unit-body unit)) (map inner-loops (butlast chain))))))

(defun find-loop (unit address)
  "The loop of UNIT at ADDRESS: a loop, perhaps from an earlier version of UNIT; a line;
a construct name, or else an index name; (label N); or a path such as (2 1).

(define unit (read-unit \"examples/kernels.f90\" 'wave))
(loop-index (find-loop unit '(1 1))) => i"
  (let ((loops (and (not (matches? address `(,(? symbol?) ,_ ,_ . ,_))) (filter any-loop? (unit-statements unit)))))
    (or (match address
          ((? integer?) (find (lambda (loop) (and (not (new-statement? loop))
                                                  (= (statement-line unit loop) address)))
                              loops))
          ((? symbol?) (or (find (lambda (loop) (eq? (third loop) address)) loops)
                           (find (lambda (loop) (eq? (loop-index loop) address)) (unit-loops unit))))
          (`(label ,label) (find (lambda (loop) (equal? (loop-end-label unit loop) label)) loops))
          (`(,(? integer?) . ,_) (loop-at-path (outer-loops (unit-body unit)) address))
          (`(,_ ,id . ,_) (find-statement unit id))
          (_ nil))
        (error "~a has no loop at ~a" (unit-name unit)
               (if (matches? address `(do . ,_)) (fortran-text (loop-with address :body nil)) address)))))

(defun loop-end-label (unit loop)
  "The label that LOOP's DO statement names in the source, or nil."
  (when-let* ((origin (statement-origin unit loop))
              (text (substring (source-line unit (third origin)) (1- (fourth origin)))))
    (let* ((squeezed (string-downcase (join (split text " ") "")))
           (after-do (string-characters (join (rest (split squeezed "do")) "do"))))
      (string->number (join (take-while string->number after-do) "")))))

(defun loop-indices (unit)
  "The index of each counted loop of UNIT, in source order.

(loop-indices (read-unit \"examples/kernels.f90\" 'multiply)) => (i j k)"
  (map loop-index (unit-loops unit)))

(defun innermost? (loop)
  "Whether LOOP holds no other loop."
  (not (any any-loop? (statements-inside loop))))

(defun counted-loops-around (unit statement)
  "The counted loops around STATEMENT, outermost first."
  (filter do-loop? (enclosing-loops unit statement)))

(defun wrapped-in (headers body)
  "A list of the nest of the loops HEADERS around BODY."
  (fold (lambda (inner header) (list (loop-with header :body inner))) body (reverse headers)))

(defun stored-elements (loop)
  "The array elements that the assignments in LOOP store into."
  (filter-map (match-lambda (`(assign ,_ ,(and target `(element . ,_)) ,_) target) (_ nil)) (statements-inside loop)))
