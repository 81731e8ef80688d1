;;; From a designator to the storage that it uses, through pointers too.

(defun note-use! (unit designator mode &key sure anywhere call copy)
  "Note that DESIGNATOR is used in MODE, and that its subscripts are read.
ANYWHERE says that the use may run on past the part that it names."
  (let ((parts (designator-parts designator)))
    (dolist (part parts) (note-reads! unit (cdr part)))
    (note-parts! unit parts
                 (make-reference :mode mode :designator designator :sure sure :call call :copy copy
                                 :early *within-expression*)
                 anywhere)))

(defun note-subscripts! (unit designator)
  "Note that the subscripts of DESIGNATOR are read."
  (dolist (part (designator-parts designator)) (note-reads! unit (cdr part))))

(defun note-parts! (unit parts reference anywhere?)
  "Note REFERENCE as a use of the designator with PARTS."
  (let* ((name (car (first parts)))
         (variable (find-variable unit name)))
    (cond ((null? variable) nil)
          ((eq? (car (variable-area variable)) 'construct) (note-construct-name! unit parts reference anywhere?))
          (else (note-oddities! unit variable)
                (if-let (split (and (rest parts) (last-shared-pointer unit parts)))
                    (note-pointee! unit variable parts split reference anywhere?)
                    (note-reference! reference variable (and (not anywhere?) parts)
                                     (or (not (eq? name (variable-name variable)))
                                         (and (member name *hidden-names*) t))))))))

(defun note-reference! (reference variable parts indirect?)
  "Record REFERENCE as a use of PARTS of VARIABLE."
  (push! (reference-with reference :variable variable :parts parts
                         :sure (and parts (reference-sure reference) (not (reference-early reference)))
                         :indirect (or indirect? (reference-indirect reference)))
         *references*))

(defun module-trouble (unit modules)
  "What the user must do if one of MODULES, of which UNIT knows nothing, was given; else nil."
  (and (unit-program unit) (any (partial program-module-trouble (unit-program unit)) modules)))

(defun unknown-module-hint (unit modules)
  "What the user can do about MODULES, of which UNIT knows nothing."
  (or (module-trouble unit modules) (format "add the file that defines module ~a" (join modules " and "))))

(defun note-oddities! (unit variable)
  "Note the hazard of using VARIABLE at all, if it has one."
  (match (variable-area variable)
    (`(unknown . ,modules)
     (let ((name (variable-label variable)))
       (note-unknown! 'unknown-module
                      (format "~a may come from module ~a, whose source ~a" name (join modules " or ")
                              (if (module-trouble unit modules) "cannot be used" "was not given"))
                      :variable name
                      :hint (unknown-module-hint unit modules))))
    (_ (dolist (attribute (variable-attributes variable))
         (case (treatment :attributes attribute)
           ((ordered unknown) (note-odd-attribute! attribute (variable-label variable)))
           (else nil))))))

(defun note-odd-attribute! (attribute name)
  "Note the hazard of using the variable NAME, which has ATTRIBUTE."
  (case attribute
    ((volatile) (note-hazard! 'volatile (format "~a is volatile" name) :variable name))
    ((threadprivate) (note-hazard! 'directive (format "~a is already THREADPRIVATE" name) :variable name))
    ((cray) (note-unknown! 'alias (format "the Cray pointer ~a may point anywhere" name) :variable name))
    (else (note-unknown! 'alias (format "what the attribute ~a of ~a means is not known" attribute name)
                         :variable name))))

(defun last-component-where (wanted? unit parts)
  "The position in PARTS of the last component for whose symbol WANTED? is true, or nil."
  (last (filter (lambda (i) (wanted? (find-symbol unit (car (nth i parts))))) (range 1 (length parts)))))

(defun last-pointer-component (unit parts)
  "The position in PARTS of the last component that is a pointer, or nil."
  (last-component-where (lambda (entry) (symbol-has? entry 'pointer)) unit parts))

(defun last-shared-pointer (unit parts)
  "As `last-pointer-component`, but for an owning component."
  (last-component-where (lambda (entry)
                          (and (symbol-has? entry 'pointer) (not (owning-component? unit (second entry)))))
                        unit parts))

(defun pointee-variable (name type shape)
  "The variable that stands for the target of the pointer NAME, which is no variable itself."
  (make-variable :name name :type type :shape shape :attributes '(pointer) :area `(pointee ,name) :foreign t))

(defun note-pointee! (unit base parts split reference anywhere?)
  "Note a use through the pointer component at SPLIT. Its target counts as a variable of its own,
whose subscripts mean something only if the way to the pointer is the same in all iterations."
  (let* ((leading (take parts split))
         (entry (find-symbol unit (car (nth split parts))))
         (name (string->symbol (join (map component-label (take parts (1+ split))) "%"))))
    (note-parts! unit (append leading (list (address-part (second entry))))
                 (reference-with reference :mode 'read :sure nil :call nil :copy nil) nil)
    (when (and anywhere? (write-reference? reference))
      (note-reference! reference base nil nil))
    (note-reference! (reference-with reference :sure nil)
                     (pointee-variable name (symbol-ref entry :type) (symbol-ref entry :shape))
                     (and (not anywhere?) (not (block-local? base)) (every (lambda (part) (null? (cdr part))) leading)
                          (drop parts split))
                     t)))

(defun component-label (part)
  "The name of the component PART without its type."
  (last (split (symbol->string (car part)) "%")))
