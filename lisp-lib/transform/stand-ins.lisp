;;; A component cannot stand in a clause. A new local stands in for it throughout a loop: it gets the component's value
;;; before the loop, and gives it back afterwards.

(defrecord stand-in "A local is to take the place of DESIGNATOR, which is all that a loop uses of VARIABLE. It has the
SHAPE of that, and the CONDITIONS say that DESIGNATOR exists and can be stored into."
  (variable designator shape conditions))

(define +largest-plain-stand-in+ 64 "An array with no more elements than this is copied without a test.")

(defun loop-stand-ins (unit loop)
  "A stand-in for each component that the threads of LOOP cannot share, and may well be able to have copies of."
  (filter-map (lambda (variable)
                (and (component-variable? variable)
                     (sharing-refusal (variable-sharing unit loop variable))
                     (not (used-aliases unit loop variable))
                     (not (member (variable-name variable) (reshaped-names-within unit loop)))
                     (suits-copies? unit loop variable)
                     (variable-stand-in unit loop variable)))
              (and (not (loop-obstacle unit loop)) (variables-to-share unit loop))))

(defun component-variable? (variable)
  "Whether VARIABLE is a part, or the target of a pointer component, and holds numbers or logical values."
  (and (type-bytes (variable-type variable))
       (or (variable-whole variable) (eq? (car (variable-area variable)) 'pointee))))

(defun suits-copies? (unit loop variable)
  "Whether LOOP seems only to accumulate into VARIABLE, to count in it, or to use it as work space."
  (or (asserted-of? unit loop variable 'private)
      (if (variable-whole variable)
          (or (accumulating-operator unit loop variable) (search-for unit loop variable)
              (counts-in? unit loop variable) (not (map-inflows unit loop variable identity)))
          (every (match-lambda (`((assign ,_ ,target ,value) ,_) (accumulation-operator target value)) (_ nil))
                 (variable-uses unit loop variable)))))

(defun counts-in? (unit loop variable)
  "Whether VARIABLE is an integer scalar that LOOP changes only by adding to it."
  (and (plain-scalar? variable) (eq? (type-class (variable-type variable)) 'integer)
       (every (lambda (use) (eq? (use-operator unit use) '+)) (filter write-use? (variable-uses unit loop variable)))))

(defun variable-stand-in (unit loop variable)
  "The stand-in for the component VARIABLE in LOOP, or nil if there can be none."
  (when-let* ((references (map second (variable-uses unit loop variable)))
              (visible? (every (partial written-out? unit loop) references))
              (designator (copied-designator unit loop references))
              (`(,conditions) (copying-conditions unit loop variable designator)))
    (and (not (naming-obstacle unit loop designator unit))
         (or (variable-whole variable) (not (used-as-pointer? loop designator)))
         (make-stand-in :variable variable :designator designator :conditions conditions
                        :shape (and (not (scalar-expression? unit designator)) (variable-shape variable))))))

(defun used-as-pointer? (loop designator)
  "Whether LOOP may use the pointer DESIGNATOR where a variable with its value and bounds would not do."
  (any (lambda (node)
         (and (member designator (map argument-value (cddr node)))
              (not (bounds-inquiry? node)) (not (elementwise-operands node))))
       (collect-nodes '(intrinsic structure point call bound-call intrinsic-call function bound-function
                                  defined-operation defined-assign)
                      loop)))

(defun written-out? (unit loop reference)
  "Whether the designator of REFERENCE, in LOOP, spells out the way to its component, and that way stays the same."
  (if (variable-whole (reference-variable reference))
      (not (reference-indirect reference))
      (when-let* ((parts (and (not (reference-call reference)) (designator? (reference-designator reference))
                              (designator-parts (reference-designator reference))))
                  (record (find-variable unit (car (first parts)))))
        (and (rest parts) (eq? (last-pointer-component unit parts) (1- (length parts)))
             (not (last-pointer-component unit (butlast parts)))
             (every (lambda (part) (null? (cdr part))) (butlast parts))
             (member (car (variable-area record)) '(local module))
             (not (any (lambda (holder) (any write-use? (variable-uses unit loop holder)))
                       (cons record (used-aliases unit loop record))))))))

(defun copied-designator (unit loop references)
  "The one element that REFERENCES of LOOP name, or else the whole array that they all name parts of; or nil."
  (let ((designators (unique (map reference-designator references)))
        (variable (reference-variable (first references))))
    (cond ((and (null? (rest designators)) (fixed-element? unit loop (first designators) references))
           (and (not (and (variable-has? variable 'allocatable) (null? (variable-shape variable))))
                (first designators)))
          ((or (null? (variable-shape variable)) (under-array? (variable-steps variable))) nil)
          (else (match (unique (map without-subscripts designators)) (`(,array) array) (_ nil))))))

(defun fixed-element? (unit loop designator references)
  "Whether DESIGNATOR, which makes the REFERENCES, is the same number throughout LOOP."
  (let ((subscripts (append-map cdr (designator-parts designator))))
    (and (scalar-expression? unit designator)
         (or (null? subscripts)
             (and (not (any reference-call references)) (not (calls-procedure? subscripts))
                  (invariant-in? unit loop subscripts))))))

(defun without-subscripts (designator)
  "DESIGNATOR without the subscripts of its last part."
  (match designator
    (`(component ,base ,name . ,_) `(component ,base ,name))
    (`(,_ ,name . ,_) `(var ,name))))

(defun copying-conditions (unit loop variable designator)
  "(CONDITION...) in a list, under which DESIGNATOR, of VARIABLE, can be read before LOOP and stored into after it."
  (let ((whole? (matches? designator `(var ,_))))
    (cond ((and whole? (not (variable-has? variable 'optional)) (definable? unit loop variable))
           (if (variable-has? variable 'allocatable)
               (and (intrinsic-available? unit 'allocated) `(((intrinsic allocated ,designator))))
               '(nil)))
          ((and whole? (variable-shape variable) (not (variable-bytes variable))) nil)
          (else (any (partial assigning-conditions unit loop) (variable-uses unit loop variable))))))

(defun assigning-conditions (unit loop `(,statement ,reference))
  "(CONDITION...) in a list, which can be tested before LOOP, and under which STATEMENT certainly assigns to the one
element that REFERENCE names; or nil."
  (let ((around (loops-within unit loop statement)))
    (and (write-reference? reference) (statement-is? statement 'assign)
         (equal? (third statement) (reference-designator reference)) (scalar-expression? unit (third statement))
         (not (jump-obstacle unit loop))
         (every (lambda (outer) (and (do-loop? outer) (literal-step outer))) around)
         (every (lambda (inner) (and (safe-bounds? unit inner) (invariant-in? unit loop (loop-control inner))
                                     (not (placement-obstacle unit loop (loop-control inner)))))
                (rest around))
         (not (calls-procedure? (loop-control loop)))
         (list (remove (partial proves? unit loop) (map runs-condition around))))))

(defun large-stand-in? (unit stand-in)
  "Whether STAND-IN is an array whose copies take a time worth testing for."
  (and (stand-in-shape stand-in)
       (> (or (element-count (map (partial constant-extent unit) (stand-in-shape stand-in))) 1e9)
          +largest-plain-stand-in+)))

(defun declare-stand-in! (unit stand-in)
  "The local for STAND-IN, as an expression, within `edit-unit`."
  (let* ((variable (stand-in-variable stand-in))
         (large? (large-stand-in? unit stand-in))
         (name (declare-variable! unit (variable-label variable) :type (variable-type variable)
                                  :attributes (and large? '(allocatable))
                                  :shape (map (lambda (bounds) (if large? '(bounds nil nil) bounds))
                                              (stand-in-shape stand-in)))))
    (add-symbol! `(,@(pop! *new-symbols*) :stands-for ,(variable-label variable) :component ,(variable-name variable)))
    `(var ,name)))

(defun with-local (tree `(,stand-in ,local))
  "TREE with LOCAL in place of the designator of STAND-IN."
  (let ((designator (stand-in-designator stand-in)))
    (if (stand-in-shape stand-in)
        (rewrite (lambda (node)
                   (if (and (designator? node) (not (eq? (car node) 'substring))
                            (equal? (without-subscripts node) designator))
                       (if-let (subscripts (cdr (last (designator-parts node))))
                           `(element ,(second local) ,@subscripts)
                           local)
                       node))
                 tree)
        (substitute `((,designator ,local)) tree))))

(defun stood-in-statements (unit stand-ins statements)
  "STATEMENTS, a loop and the assertions above it, on STAND-INS and between their copies; within `edit-unit`."
  (let ((locals (map (lambda (stand-in) (list stand-in (declare-stand-in! unit stand-in))) stand-ins)))
    (append (map (lambda (`(,stand-in ,local)) (new-assignment local (stand-in-designator stand-in))) locals)
            (butlast statements)
            (list (fold with-local (last statements) locals))
            (map (lambda (`(,stand-in ,local)) (new-assignment (stand-in-designator stand-in) local)) locals)
            (filter-map (lambda (`(,stand-in ,local))
                          (and (large-stand-in? unit stand-in) (new-statement 'allocation 'deallocate nil local)))
                        locals))))
