;;; Whether a construct leaves an expression as it is.

(defun invariant-in? (unit construct tree)
  "Whether CONSTRUCT changes no variable that the expression TREE reads.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(invariant-in? unit (find-loop unit 'i) '(var n)) => t"
  (let ((written (written-names unit construct))
        (variables (filter-map (partial find-variable unit) (mentioned-names tree))))
    (not (or (any (lambda (variable) (set-member? written (variable-name variable))) variables)
             (and (or (calls-procedure? tree) (contains-node? '(component) tree)
                      (any (lambda (variable) (eq? (car (variable-area variable)) 'construct)) variables))
                  (changes-hidden-read? unit construct tree))))))

(defun changes-hidden-read? (unit construct tree)
  "Whether CONSTRUCT may write what the expressions TREE read through calls, pointers and associate names."
  (let ((effects (collect-effects
                  (lambda () (note-reads! unit (collect-nodes (list* 'var 'element 'component +calling-heads+) tree))))))
    (any (lambda (statement)
           (any (lambda (write)
                  (any (lambda (read) (or (eq? (reference-name read) (reference-name write))
                                          (may-alias? unit (reference-variable read) (reference-variable write))))
                       (effects-references effects)))
                (filter write-reference? (statement-references unit statement))))
         (running-statements (list construct)))))

(defun without-steady-inquiries (unit construct tree)
  "TREE without the variables of which it only asks the bounds or the length, if CONSTRUCT leaves those as they are."
  (rewrite (match-lambda
            (`(intrinsic ,(and inquiry (or 'size 'lbound 'ubound 'len)) (var ,name) . ,others)
             :when (when-let (variable (find-variable unit name))
                     (not (and (deferred-shape? variable)
                               (any (lambda (`(,_ ,reshaped)) (same-descriptor? unit reshaped variable))
                                    (reshapings-within unit construct)))))
             `(intrinsic ,inquiry ,@others))
            (other other))
           tree))
