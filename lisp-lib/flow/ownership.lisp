;;; Pointer components that serve as allocatable ones. If only ALLOCATE gives one a target, no pointer is taken of that
;;; and no record is copied, then each record's target is its own, and counts as a part of it.

(defun owning-component? (unit name)
  "Whether the pointer component NAME is among the `owning-components` of UNIT's program."
  (member name (owning-components (unit-program unit))))

(defun holds-owners? (unit variable)
  "Whether VARIABLE may have an owning component, whose target a copy would share."
  (and (pointer-holder? (variable-type variable)) (owning-components (unit-program unit))))

(defun pointer-holder? (type)
  "Whether a value of TYPE may have a pointer in it."
  (or (type-has? type 'pointers) (type-has? type 'polymorphic)))

(defun owning-components (program)
  "The pointer components of arrays of records in PROGRAM whose targets nothing else can name."
  (program-fact program 'owning-components
                (lambda ()
                  (let ((uses (and (closed-program? program)
                                   (unique (append-map (lambda (index) (pointer-uses (program-unit program index)))
                                                       (range (program-size program)))))))
                    (and (assoc 'indexed (filter pair? uses)) (not (member 'copied uses))
                         (not (any (lambda (index) (passes-record-twice? (program-unit program index)))
                                   (range (program-size program))))
                         (filter-map (lambda (`(,how ,name))
                                       (and (eq? how 'indexed) (not (member `(shared ,name) uses)) name))
                                     uses))))))

(defun pointer-uses (unit)
  "(indexed NAME) for each pointer component of numbers that UNIT uses in an array of records, (shared NAME) for each
that may get or give a target, and `copied` if it may make two records alike."
  (let ((text (list (unit-ref unit :declarations) (unit-body unit))))
    (if (or (intersection '(opaque-declarations varies-with-openmp truncated-lines) (unit-ref unit :attributes))
            (contains-node? '(opaque) text) (any (partial may-copy-records? unit) (collect-nodes '(directive) text))
            (any declares-initial-target? (collect-nodes '(declaration) text))
            (any (lambda (entry) (and (pointer-holder? (symbol-ref entry :type))
                                      (or (type-has? (symbol-ref entry :type) 'sequence) (symbol-has? entry 'value))))
                 (unit-symbols unit)))
        '(copied)
        (unique (uses-under unit nil (list (unit-body unit)
                                           (collect-nodes '(function defined-operation) (unit-symbols unit))))))))

(defun may-copy-records? (unit directive)
  "False if DIRECTIVE is of a kind that telaio writes, and names no variable of UNIT that may have a pointer."
  (let ((words (map (compose string-downcase str) (directive-words directive))))
    (or (not (member (first words) '("parallel" "do" "simd" "end" "atomic" "critical" "threadprivate")))
        (intersection '("default" "taskloop") words)
        (any (lambda (entry) (and (pointer-holder? (symbol-ref entry :type))
                                  (member (str (display-name (second entry))) words)))
             (unit-symbols unit)))))

(defun declares-initial-target? (`(declaration ,_ ,_ ,text . ,_))
  "Whether this declaration may be of something that a pointer starts out aimed at."
  (let ((text (string-downcase text)))
    (and (string-contains? text "target")
         (not (any (partial string-contains? (first (split text "::"))) '("allocatable" "intent"))))))

(defun uses-under (unit parent tree)
  "The `pointer-uses` of TREE, which stands in the node PARENT."
  (cond ((not (pair? tree)) nil)
        ((or (not (symbol? (car tree))) (eq? (car tree) 'keyword)) (append-map (partial uses-under unit parent) tree))
        (else (append (component-uses unit parent tree)
                      (and (holds-pointers? unit tree) (not (takes-record? unit parent tree)) '(copied))
                      (append-map (partial uses-under unit tree) (cdr tree))))))

(defun component-uses (unit parent node)
  "The `pointer-uses` of NODE itself as a component."
  (match node
    (`(component ,(? designator? base) ,name . ,_)
     :when (and (symbol-has? (find-symbol unit name) 'pointer) (type-bytes (symbol-type unit name)))
     (append (and (any cdr (designator-parts base)) `((indexed ,name)))
             (and (not (takes-only-data? unit parent)) `((shared ,name)))))
    (_ nil)))

(defun holds-pointers? (unit node)
  "Whether NODE is a variable, a function's result or a constructor that may have a pointer in it."
  (cond ((or (designator? node) (eq? (car node) 'structure))
         (or (pointer-holder? (expression-type unit node))
             (and (not (expression-type unit node))
                  (not (eq? (symbol-ref (find-symbol unit (second node)) :class) 'procedure)))))
        ((member (car node) +calling-heads+)
         (any (lambda (target) (pointer-holder? (symbol-ref (getf (cddr target) :result) :type)))
              (symbol-ref (find-symbol unit (second node)) :targets)))
        (else nil)))

(defun takes-record? (unit parent record)
  "Whether the node PARENT uses RECORD where it is."
  (match parent
    (`(,(or 'component 'point) . ,_) t)
    (`(allocation ,_ ,_ ,options . ,_) (not (member 'source (map second options))))
    (`(intrinsic ,name . ,_) (or (eq? (intrinsic-family name) 'inquiry) (eq? name 'null)))
    (`(intrinsic-call ,_ move_alloc . ,_) t)
    (`(,(or 'call 'bound-call 'function 'bound-function 'associate 'select-type) . ,_)
     (and (designator? record)
          (every (lambda (subscript) (or (matches? subscript `(range . ,_)) (scalar-expression? unit subscript)))
                 (append-map cdr (designator-parts record)))))
    (_ nil)))

(defun takes-only-data? (unit parent)
  "Whether the node PARENT can neither aim a pointer among its operands nor keep an address."
  (match parent
    (`(intrinsic ,name . ,_) (member (intrinsic-family name) '(elemental transformational inquiry)))
    (`(intrinsic-call ,_ ,name . ,_) (eq? name 'random_number))
    ((or `(call ,_ ,name . ,_) `(function ,name . ,_))
     (every (lambda (`(target ,_ . ,fields))
              (not (any (lambda (dummy) (intersection '(pointer target) (symbol-ref dummy :attributes)))
                        (getf fields :dummies))))
            (symbol-ref (find-symbol unit name) :targets)))
    (`(,head . ,_) (or (member head '(assign do while if where select io allocation element component array implied-do))
                       (eq? (treatment :expressions head) 'operands)))))

(defun passes-record-twice? (unit)
  "Whether a call in UNIT may give its callee two names for one record with pointers. The rule that keeps arguments
apart does not hold for what they point to."
  (any (lambda (`(,name . ,arguments))
         (let* ((program (unit-program unit))
                (roots (map (partial record-root unit)
                            (filter (lambda (actual) (and (designator? actual) (holds-pointers? unit actual)))
                                    (map argument-value arguments))))
                (seen (and roots (if (and (procedure-definitions unit name)
                                          (not (symbol-has? (find-symbol unit name) 'indirect)))
                                     (append-map (partial global-records program)
                                                 (all-callees program (procedure-definitions unit name)))
                                     '(any)))))
           (or (intersection roots seen) (< (length (unique roots)) (length roots))
               (and (member 'any roots) (or (rest roots) seen)) (member 'any seen))))
       (append-map calls-in (unit-statements unit))))

(defun record-root (unit designator)
  "The area of the variable that holds the record DESIGNATOR, or `any` if a pointer leads to it."
  (let ((entries (map (lambda (part) (find-symbol unit (car part))) (designator-parts designator))))
    (match (symbol-ref (first entries) :storage)
      (_ :when (any (lambda (entry) (symbol-has? entry 'pointer)) entries) 'any)
      (`(associate ,selector) (if (designator? selector) (record-root unit selector) 'any))
      (_ (if-let (variable (find-variable unit (designator-name designator))) (variable-area variable) 'any)))))

(defun global-records (program index)
  "The `record-root` of each record with pointers that the unit INDEX of PROGRAM names, and that others can name too."
  (program-fact program `(global-records ,index)
                (lambda ()
                  (let ((unit (program-unit program index)))
                    (unique (filter-map (lambda (node)
                                          (and (designator? node) (holds-pointers? unit node)
                                               (let ((root (record-root unit node))
                                                     (variable (find-variable unit (designator-name node))))
                                                 (and (or (eq? root 'any) (global-variable? variable)) root))))
                                        (designators-under (list (unit-body unit) (unit-symbols unit)))))))))

(defun designators-under (tree)
  "The variables, elements and components in TREE, with those that they are parts of."
  (and (pair? tree) (append (and (designator? tree) (list tree)) (append-map designators-under tree))))
