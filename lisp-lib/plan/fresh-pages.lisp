;;; The system maps a page that is read before it is ever stored into to one of zeros, and replaces that at the first
;;; store. It must then interrupt every other thread, which takes longer than light work on the whole page.

(defun maps-fresh-pages? (unit loop)
  "Whether LOOP runs once in its program, and reads and then stores each element of a matrix that is still untouched."
  (let ((outermost (or (first (enclosing-loops unit loop)) loop)))
    (and (not *min-work*) (program-complete? (unit-program unit)) (do-loop? outermost)
         (not (runs-repeatedly? (unit-program unit) (unit-ref unit :index)))
         (any (lambda (name) (and (visited-once? unit outermost name) (untouched-before? unit outermost name)))
              (unique (map second (stored-elements loop)))))))

(defun visited-once? (unit nest name)
  "Whether the array NAME has as many dimensions as NEST has levels of light loops, and NEST reads it first."
  (when-let (variable (find-variable unit name))
    (and (> (variable-rank variable) 1) (not (may-call-within? nest))
         (every (lambda (inner) (and (<= (loop-depth unit inner) (+ (loop-depth unit nest) (variable-rank variable) -1))
                                     (not (and (innermost? inner)
                                               (> (arithmetic-cost unit inner) +fresh-element-work+)))))
                (nest-loops nest))
         (not (write-use? (first (variable-uses unit nest variable))))
         (exposed-reads unit nest variable))))

(defun untouched-before? (unit statement name)
  "Whether nothing has stored into the array NAME by the time of STATEMENT, in UNIT or in any caller."
  (when-let (variable (find-variable unit name))
    (and (not (any (lambda (use) (and (write-use? use) (not (only-allocates? use))
                                      (< (statement-rank unit (first use)) (statement-rank unit statement))))
                   (variable-uses unit nil variable)))
         (if (own-dummy? variable)
             (when-let (calls (caller-facts unit 'untouched-arguments untouched-arguments))
               (every (lambda (`(,dummies)) (member name dummies)) calls))
             (and (variable-has? variable 'allocatable) (not (global-variable? variable))
                  (not (intersection '(hosted saved) (variable-attributes variable))))))))

(defun untouched-arguments (unit)
  "(CALLEE (DUMMY...)) for each call in UNIT, with the dummies that it gives a whole array which is still untouched."
  (facts-of-calls unit (lambda (statement name callee arguments)
                         (filter-map (lambda (`(,dummy ,actual))
                                       (and (matches? actual `(var ,_)) (not (scalar-expression? unit actual))
                                            (untouched-before? unit statement (second actual)) dummy))
                                     (call-bindings unit name callee arguments)))))
