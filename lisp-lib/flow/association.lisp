;;; The storage behind the names that ASSOCIATE, SELECT TYPE and SELECT RANK give.

(defun note-construct-name! (unit parts reference anywhere?)
  "Note a use of a name that a construct gives: of its selector, if that is a variable."
  (let ((name (car (first parts)))
        (hidden (reference-with reference :indirect t :sure nil)))
    (match (symbol-ref (find-symbol unit name) :storage)
      (`(associate ,(? designator? selector))
       (if (selector-may-move? unit name)
           (note-former-target! unit parts hidden anywhere?)
           (note-selected! unit parts (designator-parts selector) hidden anywhere?)))
      (`(associate ,selector)
       (note-reference! reference (find-variable unit name) nil t)
       (when (or (pointer-call? unit selector) (last-pointer-component unit parts))
         (note-anywhere! +any-target+ (reference-mode reference))))
      (_ nil))))

(defun note-selected! (unit parts selector reference anywhere?)
  "Note REFERENCE as a use of the designator PARTS, whose base stands for the parts SELECTOR."
  (let ((fixed? (fixed-selector? unit (car (first parts)) selector)))
    (if-let (through (and fixed? (associated-parts unit selector parts)))
        (note-parts! unit through reference anywhere?)
        (progn (note-parts! unit selector (reference-with reference :call nil) (or anywhere? (not fixed?)))
               (when (last-pointer-component unit parts)
                 (note-anywhere! +any-target+ (reference-mode reference)))))))

(defun associated-parts (unit selector parts)
  "The parts of the designator PARTS, whose base stands for SELECTOR; nil if subscripts do not carry over."
  (cond ((eq? (car (last selector)) :text) nil)
        ((null? (cdr (first parts))) (append selector (rest parts)))
        ((and (null? (cdr (last selector))) (every (partial whole-or-single? unit) (butlast selector)))
         (append (butlast selector) (list (cons (car (last selector)) (cdr (first parts)))) (rest parts)))
        (else nil)))

(defanalysis associating-construct (unit name)
  "The construct of UNIT that gives the associate name NAME, or nil."
  (find (lambda (statement)
          (case (statement-kind statement)
            ((associate) (member name (map second (fourth statement))))
            ((select-type select-rank)
             (and (equal? (symbol-ref (find-symbol unit name) :storage)
                          `(associate ,(argument-value (fourth statement))))
                  (mentions? (last statement) name)))
            (else nil)))
        (unit-statements unit)))

(defun fixed-selector? (unit name selector)
  "Whether the subscripts of SELECTOR keep their values wherever NAME stands for it:
they are made of constants, of INTENT(IN) scalars and of the indices of the loops around the construct."
  (let ((names (remove (lambda (name) (or (constant-value unit `(var ,name)) (read-only-scalar? unit name)))
                       (mentioned-names (map cdr selector)))))
    (and (not (calls-procedure? (map cdr selector)))
         (or (null? names)
             (when-let (construct (associating-construct unit name))
               (subset? names (map loop-index (filter do-loop? (statement-ancestors unit construct)))))))))

(defun read-only-scalar? (unit name)
  "Whether NAME is an integer dummy of UNIT that nothing may change during a call."
  (let ((entry (find-symbol unit name)))
    (and (equal? (symbol-ref entry :storage) '(dummy)) (equal? (symbol-ref entry :attributes) '(intent-in))
         (null? (symbol-ref entry :shape)) (eq? (type-class (symbol-ref entry :type)) 'integer))))

(defun movable-designator? (unit designator)
  "Whether DESIGNATOR can come to name other storage while what it named still exists."
  (let ((entry (find-symbol unit (designator-name designator))))
    (or (any (lambda (`(,name . ,_)) (symbol-has? (find-symbol unit name) 'pointer)) (designator-parts designator))
        (and (symbol-has? entry 'target)
             (any (lambda (`(,name . ,_)) (deferred-symbol? (find-symbol unit name))) (designator-parts designator)))
        (match (symbol-ref entry :storage)
          (`(associate ,selector) (and (designator? selector) (movable-designator? unit selector)))
          (_ nil)))))

(defanalysis selector-may-move? (unit name)
  "Whether a pointer in the selector of NAME may be aimed elsewhere while NAME keeps the old target."
  (and (movable-designator? unit (second (symbol-ref (find-symbol unit name) :storage)))
       (if-let (construct (associating-construct unit name))
           (any (partial may-aim-pointer? unit) (statements-inside construct))
           t)))

(defun may-aim-pointer? (unit statement)
  "Whether STATEMENT itself, going by its text, may change where some pointer points."
  (match statement
    (`(assign ,_ ,target ,value)
     (or (calls-procedure? (list target value)) (type-has? (expression-type unit target) 'pointers)))
    (_ (or (not (statement-is? statement 'do 'while 'if 'select 'where 'associate 'continue 'cycle 'exit 'label 'goto))
           (calls-procedure? (statement-header statement))))))

(defun note-former-target! (unit parts reference anywhere?)
  "Note a use of an associate name whose selector may have moved. It counts as a pointer of its own, whose
subscripts mean something if it is associated only once."
  (let* ((named (find-variable unit (car (first parts))))
         (construct (associating-construct unit (variable-name named))))
    (if (and construct (null? (enclosing-loops unit construct)) (set-empty? (backward-labels unit))
             (not (last-pointer-component unit parts)))
        (note-reference! reference (pointee-variable (symbol-append (variable-name named) "@target")
                                                     (variable-type named) (variable-shape named))
                         (and (not anywhere?) parts) t)
        (note-anywhere! +any-target+ (reference-mode reference)))))
