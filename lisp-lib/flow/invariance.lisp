;;; Whether a construct leaves an expression as it is.

(defun invariant-in? (unit construct tree)
  "Whether CONSTRUCT changes no variable that the expression TREE reads.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(invariant-in? unit (find-loop unit 'i) '(var n)) => t"
  (let ((inquiries (filter bounds-inquiry? (collect-nodes '(intrinsic) tree))))
    (if (and inquiries (not (changes-bounds? unit construct (map third inquiries))))
        (values-invariant-in? unit construct (without-inquired tree))
        (values-invariant-in? unit construct tree))))

(defun changes-bounds? (unit construct designators)
  "Whether CONSTRUCT may give one of DESIGNATORS other storage, or declares it."
  (let ((effects (effects-on-parts unit
                                   (collect-effects (lambda () (for-each (partial note-inquired! unit) designators)))))
        (statements (running-statements (list construct))))
    (or (any (lambda (designator) (given-within? unit construct (record-name unit (designator-name designator))))
             designators)
        (any (lambda (`(,_ ,variable))
               (any (lambda (statement) (uses-shape? unit statement 'write variable)) statements))
             (effects-shapes effects))
        (writes-one-of? unit statements
                        (remove (lambda (read) (type-bytes (variable-type (reference-variable read))))
                                (effects-references effects))))))

(defun given-within? (unit construct name)
  "Whether NAME belongs to CONSTRUCT or to a construct in it."
  (and (not (eq? name (display-name name)))
       (any (lambda (inner) (construct-declares? unit inner (display-name name))) (all-statements (list construct)))))

(defun values-invariant-in? (unit construct tree)
  "As `invariant-in?`, taking each mention of a variable for a read of its value."
  (let ((written (written-names unit construct))
        (variables (filter-map (partial find-variable unit) (mentioned-names tree))))
    (not (or (any (lambda (variable) (set-member? written (variable-name variable))) variables)
             (and (or (calls-procedure? tree) (contains-node? '(component) tree)
                      (any (lambda (variable) (eq? (car (variable-area variable)) 'construct)) variables))
                  (changes-hidden-read? unit construct tree))))))

(defun changes-hidden-read? (unit construct tree)
  "Whether CONSTRUCT may write what the expressions TREE read through calls, pointers and associate names."
  (let ((effects (collect-effects
                  (lambda ()
                    (note-reads! unit (collect-nodes (list* 'var 'element 'component +calling-heads+) tree))))))
    (writes-one-of? unit (running-statements (list construct)) (effects-references (effects-on-parts unit effects)))))

(defun writes-one-of? (unit statements reads)
  "Whether one of STATEMENTS may write the variable of one of the references READS."
  (and reads
       (any (lambda (statement)
              (any (lambda (write)
                     (any (lambda (read) (or (eq? (reference-name read) (reference-name write))
                                             (may-alias? unit (reference-variable read) (reference-variable write))))
                          reads))
                   (filter write-reference? (statement-references unit statement))))
            statements)))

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
