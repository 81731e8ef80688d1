;;; SIZE, LBOUND and their like read an array's bounds, which only some statements change.

(defun note-inquired! (unit argument)
  "Note an inquiry about ARGUMENT, which depends on its value only where assignment can allocate it."
  (if (and (designator? argument) (not (reallocatable? unit argument)))
      (dolist (part (designator-parts argument)) (note-reads! unit (cdr part)))
      (note-read! unit argument)))

(defun reallocatable? (unit designator)
  "Whether DESIGNATOR's shape may change when a variable is given a value."
  (let ((parts (designator-parts designator)))
    (or (rest parts)
        (not (eq? (symbol-ref (find-symbol unit (car (first parts))) :class) 'variable))
        (and (member (car (first parts)) (reshaped-names unit)) t))))

(defanalysis reshaped-names (unit)
  "The allocatable and pointer variables whose bounds may change after UNIT has allocated them:
by an assignment, or in a callee."
  (let* ((deferred? (lambda (name) (let ((entry (find-symbol unit name)))
                                     (or (symbol-has? entry 'allocatable) (symbol-has? entry 'pointer)))))
         (names (filter deferred? (map second (unit-symbols unit)))))
    (and names
         (append (filter (lambda (name) (when-let (variable (find-variable unit name))
                                          (and (global-variable? variable)
                                               (contains-node? '(call function bound-call bound-function)
                                                               (unit-body unit)))))
                         names)
                 (filter deferred? (append-map (partial reshaped-by unit) (unit-statements unit)))))))

(defun reshaped-by (unit statement)
  "The names of the variables that STATEMENT may give other bounds."
  (match statement
    (`(assign ,_ (var ,name) ,value)
     (and (not (and (symbol-ref (find-symbol unit name) :shape) (scalar-expression? unit value)))
          (list name)))
    (`(intrinsic-call ,_ move_alloc . ,arguments) (mentioned-names arguments))
    (`(opaque . ,_) (map second (unit-symbols unit)))
    (_ :when (statement-blocks statement) nil)
    (_ (append-map (lambda (`(,_ ,procedure . ,arguments))
                     (and (takes-descriptor? unit procedure) (mentioned-names arguments)))
                   (append (collect-nodes '(function bound-function defined-operation) statement)
                           (and (statement-is? statement 'call 'bound-call 'defined-assign)
                                (list (cdr statement))))))))

(defun takes-descriptor? (unit procedure)
  "Whether PROCEDURE has an allocatable or pointer dummy."
  (any (lambda (`(target ,_ . ,fields))
         (any (lambda (dummy) (or (symbol-has? dummy 'allocatable) (symbol-has? dummy 'pointer)))
              (getf fields :dummies)))
       (symbol-ref (find-symbol unit procedure) :targets)))
