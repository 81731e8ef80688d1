;;; From a designator to the storage that it uses, through association and pointers.

(defun note-use! (unit designator mode &key sure anywhere call)
  "Note that DESIGNATOR is used in MODE, and that its subscripts are read.
ANYWHERE says that the use may run on past the part that it names."
  (let ((parts (designator-parts designator)))
    (dolist (part parts) (note-reads! unit (cdr part)))
    (note-parts! unit parts
                 (make-reference :mode mode :designator designator :sure sure :call call
                                 :early *within-expression*)
                 anywhere)))

(defun note-parts! (unit parts reference anywhere?)
  "Note REFERENCE as a use of the designator with PARTS."
  (let* ((name (car (first parts)))
         (variable (find-variable unit name)))
    (cond ((null? variable) nil)
          ((eq? (car (variable-area variable)) 'construct) (note-construct-name! unit parts reference anywhere?))
          (else (note-oddities! unit variable)
                (if-let (split (and (rest parts) (last-pointer-component unit parts)))
                    (note-pointee! unit variable parts split reference anywhere?)
                    (note-reference! reference variable (and (not anywhere?) parts)
                                     (not (eq? name (variable-name variable)))))))))

(defun note-reference! (reference variable parts indirect?)
  "Record REFERENCE as a use of PARTS of VARIABLE."
  (push! (reference-with reference :variable variable :parts parts
                         :sure (and parts (reference-sure reference) (not (reference-early reference)))
                         :indirect (or indirect? (reference-indirect reference)))
         *references*))

(defun note-oddities! (unit variable)
  "Note the hazard of using VARIABLE at all, if it has one."
  (match (variable-area variable)
    (`(unknown . ,modules)
     (let ((name (variable-label variable)))
       (note-unknown! 'unknown-module
                      (format "~a may come from module ~a, which was not given" name (join modules " or "))
                      :variable name
                      :hint (format "add the file that defines module ~a" (join modules " and ")))))
    (_ (dolist (attribute (variable-attributes variable))
         (case attribute
           ((volatile threadprivate cray) (note-odd-attribute! attribute (variable-label variable)))
           (else nil))))))

(defun note-odd-attribute! (attribute name)
  "Note the hazard of using the variable NAME, which has ATTRIBUTE."
  (case attribute
    ((volatile) (note-hazard! 'volatile (format "~a is volatile" name) :variable name))
    ((threadprivate) (note-hazard! 'directive (format "~a is already THREADPRIVATE" name) :variable name))
    (else (note-unknown! 'alias (format "the Cray pointer ~a may point anywhere" name) :variable name))))

(defun last-pointer-component (unit parts)
  "The position in PARTS of the last component that is a pointer, or nil."
  (last (filter (lambda (i) (symbol-has? (find-symbol unit (car (nth i parts))) 'pointer))
                (range 1 (length parts)))))

(defun note-pointee! (unit base parts split reference anywhere?)
  "Note a use through the pointer component at SPLIT. Its target counts as a variable of its own,
whose subscripts mean something only if the way to the pointer has none."
  (let* ((leading (take parts split))
         (entry (find-symbol unit (car (nth split parts))))
         (name (string->symbol (join (map component-label (take parts (1+ split))) "%")))
         (pointee (make-variable :name name :type (symbol-ref entry :type) :shape (symbol-ref entry :shape)
                                 :attributes '(pointer) :area `(pointee ,name) :foreign t)))
    (note-parts! unit (append leading `((,(symbol-append (second entry) "@address"))))
                 (reference-with reference :mode 'read :sure nil :call nil) nil)
    (when (and anywhere? (write-reference? reference))
      (note-reference! reference base nil nil))
    (note-reference! (reference-with reference :sure nil) pointee
                     (and (not anywhere?) (every (lambda (part) (null? (cdr part))) leading)
                          (drop parts split))
                     t)))

(defun component-label (part)
  "The name of the component PART without its type."
  (last (split (symbol->string (car part)) "%")))

(defun note-construct-name! (unit parts reference anywhere?)
  "Note a use of a name that a construct gives: of its selector, if that is a variable."
  (match (symbol-ref (find-symbol unit (car (first parts))) :storage)
    (`(associate ,(? designator? selector))
     (let ((through (associated-parts unit (car (first parts)) (designator-parts selector) parts)))
       (note-parts! unit (or through (designator-parts selector))
                    (reference-with reference :indirect t :sure nil
                                    :call (and through (reference-call reference)))
                    (or anywhere? (not through)))
       (when (and (not through) (rest parts) (last-pointer-component unit parts))
         (note-anywhere! +any-target+ (reference-mode reference)))))
    (`(associate ,_)
     (note-reference! reference (find-variable unit (car (first parts))) nil t)
     (when (and (rest parts) (last-pointer-component unit parts))
       (note-anywhere! +any-target+ (reference-mode reference))))
    (_ nil)))

(defun associated-parts (unit name selector parts)
  "The parts of the designator PARTS, whose base NAME stands for SELECTOR; nil if not known."
  (and (fixed-selector? unit name selector)
       (cond ((null? (cdr (first parts))) (append selector (rest parts)))
             ((and (null? (cdr (last selector)))
                   (every (lambda (part) (whole-or-single? unit part)) (butlast selector)))
              (append (butlast selector) (list (cons (car (last selector)) (cdr (first parts))))
                      (rest parts)))
             (else nil))))

(defun whole-or-single? (unit `(,name . ,subscripts))
  "Whether this part of a designator is a scalar or one element."
  (if subscripts
      (every (partial scalar-expression? unit) subscripts)
      (null? (symbol-ref (find-symbol unit name) :shape))))

(defun fixed-selector? (unit name selector)
  "Whether the subscripts of SELECTOR keep their values wherever NAME stands for it:
they are made of constants and of the indices of the loops around the construct."
  (let ((names (remove (lambda (name) (constant-value unit `(var ,name)))
                       (mentioned-names (map cdr selector)))))
    (and (not (calls-procedure? (map cdr selector)))
         (or (null? names)
             (when-let (construct (find (lambda (statement)
                                          (and (statement-is? statement 'associate)
                                               (member name (map second (fourth statement)))))
                                        (unit-statements unit)))
               (subset? names (map loop-index (filter do-loop? (statement-ancestors unit construct)))))))))
