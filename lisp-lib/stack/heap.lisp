;;; Moving large temporaries to the heap. A variable that holds zero is added to a bound of each array in the
;;; statement, so that the compiler no longer knows their sizes.

(defun with-run-time-sizes (unit zero statement)
  "STATEMENT with the expression ZERO added to the constant sizes in it."
  (let ((open (partial opened unit zero)))
    (match statement
      (`(assign ,id ,target ,value)
       (if (hands-on-bounds? unit target value) statement `(assign ,id ,(open target) ,(open value))))
      (`(,(and kind (or 'call 'bound-call)) ,id ,name . ,arguments)
       `(,kind ,id ,name ,@(opened-arguments unit zero name arguments)))
      (`(where ,id ,name ,mask . ,blocks)
       (map-blocks (partial map (partial with-run-time-sizes unit zero)) `(where ,id ,name ,(open mask) ,@blocks)))
      (`(forall ,id ,name ,controls . ,others)
       `(forall ,id ,name
                ,(map (lambda (`(control ,index ,from ,to . ,more)) `(control ,index ,from (+ ,to ,zero) ,@more))
                      controls)
                ,@others))
      (`(,(or 'if 'while 'select) ,id ,name ,expression . ,others)
       `(,(car statement) ,id ,name ,(open expression) ,@others))
      (`(associate ,id ,name ,selectors ,body) `(associate ,id ,name ,(opened-arguments unit zero nil selectors) ,body))
      (`(allocation ,id allocate ,options . ,objects)
       `(allocation ,id allocate ,(opened-arguments unit zero nil options) ,@objects))
      (`(io ,id ,(and verb (or 'print 'write)) ,specifiers . ,items) `(io ,id ,verb ,specifiers ,@(map open items)))
      (_ statement))))

(defun opened-arguments (unit zero name arguments)
  "ARGUMENTS of the procedure NAME with run-time sizes, but for the variables that are passed as they are."
  (let ((packed (and name (packed-actuals unit name arguments))))
    (map (lambda (argument)
           (if (and (designator? (argument-value argument)) (not (member (argument-value argument) packed)))
               argument
               (opened unit zero argument)))
         arguments)))

(defun opened (unit zero expression)
  "EXPRESSION with ZERO added to the constant sizes of its arrays."
  (let ((open (partial opened unit zero)) (size (partial opened-size unit zero)))
    (match expression
      (_ :when (may-need-constant-size? unit expression) expression)
      ;; There is no section of an absent argument.
      (`(var ,name) :when (symbol-has? (find-symbol unit name) 'optional) expression)
      ((? designator?) (if (any identity (expression-extents unit expression))
                           (opened-designator unit zero expression)
                           expression))
      (`(keyword ,name ,value) `(keyword ,name ,(open value)))
      (`(structure ,type . ,values) `(structure ,type ,@(opened-arguments unit zero nil values)))
      (`(array ,type . ,items) `(array ,type ,@(map open items)))
      (`(implied-do ,index ,from ,to ,step . ,items) `(implied-do ,index ,from ,(size to) ,step ,@(map open items)))
      (`(intrinsic reshape ,source (array ,type . ,extents) . ,others)
       `(intrinsic reshape ,(open source) (array ,type ,@(map size extents)) ,@others))
      (`(intrinsic spread ,source ,dimension ,copies) `(intrinsic spread ,(open source) ,dimension ,(size copies)))
      (`(intrinsic ,name . ,arguments)
       (if (member (intrinsic-family name) '(elemental transformational))
           `(intrinsic ,name ,@(map open arguments))
           expression))
      (`(,(and head (or 'function 'defined-operation)) ,name . ,arguments)
       `(,head ,name ,@(cond ((elemental-procedure? unit name) (map open arguments))
                             ((held-leaf? unit expression) (map (partial sizing-argument unit zero name) arguments))
                             (else (opened-arguments unit zero name arguments)))))
      ((? elementwise-operands) (cons (car expression) (map open (cdr expression))))
      (_ expression))))

(define +most-dimensions+ 15 "No array has a higher rank, and so no shape has more elements.")

(defun may-need-constant-size? (unit expression)
  "Whether EXPRESSION is a short list, such as a shape, or a constant scalar, such as a kind. Neither is large."
  (let ((extents (expression-extents unit expression)))
    (if (or (designator? expression) (matches? expression `(array . ,_)))
        (and extents (when-let (count (element-count extents)) (<= count +most-dimensions+)))
        (and (scalar-integer? unit expression) (not (calls-procedure? expression))
             (not (any (partial find-variable unit) (mentioned-names expression)))))))

(defun sizing-argument (unit zero name argument)
  "ARGUMENT of the function NAME, whose result may take its size from it, with ZERO added. A pointer dummy would see
that a section has other bounds than its array."
  (opened-size unit zero (if (and (designator? (argument-value argument))
                                  (occurs? 'pointer (symbol-ref (find-symbol unit name) :targets)))
                             argument
                             (opened unit zero argument))))

(defun opened-size (unit zero expression)
  "EXPRESSION plus ZERO, if it is a constant of ZERO's kind."
  (match expression
    (`(keyword ,name ,value) `(keyword ,name ,(opened-size unit zero value)))
    (_ (if (and (constant-value unit expression) (equal? (expression-type unit expression) +default-integer+))
           `(+ ,expression ,zero)
           expression))))

(defun opened-designator (unit zero designator)
  "The array DESIGNATOR as a section with ZERO added to an end of its last range."
  (let ((open (lambda (name subscripts)
                (opened-subscripts unit zero (symbol-ref (find-symbol unit name) :shape) subscripts))))
    (match designator
      (`(,(or 'var 'element) ,name . ,subscripts) `(element ,name ,@(open name subscripts)))
      (`(component ,base ,name . ,subscripts) :when (null? (expression-extents unit base))
       `(component ,base ,name ,@(open name subscripts)))
      (`(,head ,base . ,others) `(,head ,(opened-designator unit zero base) ,@others)))))

(defun opened-subscripts (unit zero shape subscripts)
  "The SUBSCRIPTS of an array with SHAPE, with ZERO added to an end of the last range or vector."
  (let* ((subscripts (or subscripts (map (constantly '(range nil nil nil)) shape)))
         (changed (map (lambda (subscript `(bounds ,lower ,_))
                         (match subscript
                           (`(range ,from ,(? identity to) ,step) `(range ,from (+ ,to ,zero) ,step))
                           (`(range ,from nil ,step)
                            (when-let (start (or from (constant-value unit lower)))
                              `(range (+ ,start ,zero) nil ,step)))
                           (_ (and (expression-extents unit subscript) (opened unit zero subscript)))))
                       subscripts shape))
         (k (last (filter (lambda (k) (nth k changed)) (range (length changed))))))
    (if k (append (take subscripts k) (list (nth k changed)) (drop subscripts (1+ k))) subscripts)))

(defun can-move-temporaries? (unit)
  "Whether UNIT can be given a variable that holds zero throughout."
  (not (or (intersection '(has-entries opaque-declarations varies-with-openmp) (unit-ref unit :attributes))
           (getf (unit-outline unit) :library) (closed-to-declarations? unit)
           (contains-node? '(directive) (unit-body unit))
           (statement-flags unit (find (complement remark?) (unit-body unit))))))

(defanalysis moved-temporaries (unit)
  "The statements of UNIT whose temporaries are to go to the heap."
  (and (> (sum (map second (array-temporaries unit))) *stack-budget*)
       (can-move-temporaries? unit)
       (filter-map (lambda (`(,statement ,bytes))
                     (and (> bytes (/ *stack-budget* 16))
                          (not (any (partial statement-flags unit)
                                    (all-statements (list (statement-header statement)))))
                          (< (temporaries-left unit statement) bytes)
                          statement))
                   (array-temporaries unit))))

(defun temporaries-left (unit statement)
  "The bytes of the temporaries that stay on the stack when STATEMENT is given run-time sizes."
  (statement-temporaries unit (with-run-time-sizes unit '(text "zero") statement)))

(defun temporary-bytes (unit statements)
  "The stack that the temporaries of STATEMENTS take once the phases have run."
  (sum (map (lambda (`(,statement ,bytes))
              (cond ((not (any (partial same-statement? statement) statements)) 0)
                    ((and (phase-enabled? 'heap-temporaries) (member statement (moved-temporaries unit)))
                     (temporaries-left unit statement))
                    (else bytes)))
            (array-temporaries unit))))

(defphase heap-temporaries (unit)
  "Keep the compiler's large array temporaries off the stack, where -fopenmp would move them."
  (if-let (moved (map statement-id (moved-temporaries unit)))
      (edit-unit unit (lambda () (heap-edits unit moved `(var ,(declare-variable! unit 'on_heap)))))
      unit))

(defun heap-edits (unit moved zero)
  "The edits that set ZERO, and add it to the sizes in the statements with the ids MOVED."
  (let ((start (zero-place unit moved)))
    (map (lambda (top)
           `(,top (,@(and (eq? top start)
                          (list (new-note 'stack "a bound that is not constant keeps large temporaries on the heap")
                                (new-assignment zero 0)))
                   ,@(rewrite-statements (lambda (statement)
                                           (list (if (member (statement-id statement) moved)
                                                     (with-run-time-sizes unit zero statement)
                                                     statement)))
                                         (list top)))))
         (unit-body unit))))

(defun zero-place (unit moved)
  "The statement directly in UNIT that every path to those with the ids MOVED passes, with the remarks on a loop."
  (let* ((holds-moved? (lambda (top) (intersection moved (map statement-id (all-statements (list top))))))
         (top (find (if (or (label-jumps unit) (any (partial statement-flags unit) (unit-body unit))
                            (contains-node? '(boundary) (unit-body unit)))
                        (complement remark?)
                        holds-moved?)
                    (unit-body unit))))
    (or (and (any-loop? top) (last (remarks-above unit top))) top)))
