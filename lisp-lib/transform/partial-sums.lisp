;;; A SIMD reduction as a short array of partial sums. gfortran 12 runs a copy that it has made of a loop with a
;;; REDUCTION clause one iteration at a time, and it copies loops to test a stride or to split an outer range.

(define +partial-bytes+ 128 "The partial sums fill two of the widest vectors, so that two chains of additions overlap.")

(defun partial-sums-obstacle (unit loop sums)
  "Why the scalars named SUMS, which the SIMD LOOP only adds to, cannot be kept in arrays of partial sums; or nil."
  (or (text-obstacle unit loop) (control-obstacle unit loop) (jump-obstacle unit loop) (step-obstacle unit loop '(1))
      (hidden-intrinsic-obstacle unit loop) (blanket-save-obstacle unit loop) (association-obstacle unit loop)
      (and (not (and (innermost? loop) (safe-bounds? unit loop) (invariant-in? unit loop (loop-control loop))
                     (intrinsic-available? unit 'sum) (not (shares-new-locals? unit))
                     (every (lambda (name)
                              (let ((variable (find-variable unit name)))
                                (and (eq? (scalar-reduction? unit loop variable) '+)
                                     (only-plain-uses? unit loop variable)
                                     (not (any (compose reference-call second) (variable-uses unit loop variable))))))
                            sums)))
           (refuse unit loop 'shape "its sums or its range are not plain"))))

(defun partial-sum-statements (unit loop sums directive)
  "LOOP in groups of iterations, each of which adds to its own element for each of SUMS under the SIMD DIRECTIVE."
  (let* ((lanes (quotient +partial-bytes+ (apply max (map (lambda (name) (type-bytes (symbol-type unit name))) sums))))
         (start `(var ,(declare-variable! unit (str (display-name (loop-index loop)) "_group"))))
         (arrays (map (lambda (name) (declare-scratch! unit (str (display-name name) "_parts") name `((1 ,lanes))))
                      sums))
         (parts (map (lambda (name array) `((var ,name) (element ,array ,(plus (minus (loop-variable loop) start) 1))))
                     sums arrays))
         (`(,groups . ,leftover) (unrolled-loops unit loop lanes nil t)))
    `(,@(map (lambda (array) (new-assignment `(var ,array) 0)) arrays)
      ,(loop-with (loop-copy groups nil) :index (second start)
                  :body (list directive (loop-with loop :from start :to (plus start (1- lanes))
                                                   :body (substitute parts (loop-body loop)))))
      ,@leftover
      ,@(map (lambda (name array) (new-assignment `(var ,name) `(+ (var ,name) (intrinsic sum (var ,array)))))
             sums arrays))))

(defun kept-from-later-runs (unit loop statements)
  "STATEMENTS, which replace LOOP, each under a note, unless a note or a directive around LOOP keeps a later run out."
  (if (any (lambda (around) (or (loop-directive unit around)
                                (member 'rewritten (map note-word (remarks-above unit around)))))
           (statement-ancestors unit loop))
      statements
      (append-map (lambda (statement) (list (new-note 'rewritten "partial sums") statement)) statements)))

(defun with-partial-sums (unit loop sums directive)
  "UNIT with partial sums for LOOP, in place of its SIMD directive, or as it is if that cannot be. DIRECTIVE is the same
without the REDUCTION clause for SUMS."
  (if (partial-sums-obstacle unit loop sums)
      unit
      (edit-nest unit loop (lambda () `((,(loop-directive unit loop) nil)
                                        (,loop ,(kept-from-later-runs
                                                 unit loop (partial-sum-statements unit loop sums directive))))))))
