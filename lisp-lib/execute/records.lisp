;;; Variables of derived types. The cell of one holds a table from the names of its components to their views and
;;; holders, each of which is made, with its default value, when it is first needed.

(defun member-name (name)
  "The name of the component or binding NAME without that of its type."
  (string->symbol (last (split (symbol->string name) "%"))))

(defun components-of (view)
  "The (ENTRY DEFAULT OWNER) of each component of the type of VIEW."
  (run-type-components (run-type-of (second (view-type view)))))

(defun component-named (view name)
  "The one of the `components-of` VIEW that is called NAME, or nil."
  (find (lambda (component) (eq? (second (first component)) name)) (components-of view)))

(defun component-operand (view name)
  "The view or the holder of the component NAME of the scalar VIEW."
  (check-offset view (view-base view))
  (let ((parts (table-ensure! (storage-cells (view-storage view)) (view-base view) make-table)))
    (unless (table? parts) (uncovered "reading ~a as another type than was stored" (view-name view)))
    (table-ensure! parts name
                   (lambda ()
                     (let* ((component (or (component-named view name) (uncovered "the component ~a" name)))
                            (operand (new-variable (symbol-append (view-name view) "%" name) (first component))))
                       (parameterize ((*access-watchers* nil)) (give-default! operand component))
                       operand)))))

(defun give-default! (operand `(,_ ,default ,owner))
  "Give OPERAND the default value of this component, if it has one."
  (when default
    (initialize! operand (call-among-definitions owner (lambda () (operand-of default))))))

(defun selected (view entry subscripts)
  "The component ENTRY, with SUBSCRIPTS, of VIEW or of each of its elements."
  (let* ((name (member-name (second entry)))
         (type (view-type view))
         (part (lambda (element)
                 (let ((operand (component-operand element name)))
                   (if subscripts (subscripted (target-of operand) subscripts) operand)))))
    (match (list (first type) name)
      (_ :when (symbol-has? entry 'parent) (seen-as view (declared-type entry) nil))
      (`(derived ,_) (projected view (declared-type entry) part))
      (`(complex ,(or 're 'im))
       (projected view `(real ,(second type))
                  (lambda (element) (view-with element :type `(real ,(second type))
                                               :base (+ (view-base element) (if (eq? name 'im) (second type) 0))))))
      (_ (inquiry-result name view nil)))))

(defun loaded-record (view)
  "The record-value in the scalar VIEW."
  (make-record-value :key (second (view-type view))
                     :fields (map (lambda (`(,entry . ,_))
                                    (let ((operand (component-operand view (second entry))))
                                      (cond ((not (holder? operand)) (loaded operand))
                                            ((holder-pointer? operand) (held operand))
                                            (else (and (held operand) (loaded operand))))))
                                  (components-of view))))

(defun store-record! (view value)
  "Store the record-value VALUE, which may be of an extension of its type, in the scalar VIEW."
  (for-each (lambda (`(,entry . ,_) field)
              (let ((operand (component-operand view (second entry))))
                (when (holder? operand) (hold! operand (and (holder-pointer? operand) field)))
                (when (and field (not (and (holder? operand) (holder-pointer? operand)))) (assign! operand field))))
            (components-of view) (take (record-value-fields value) (length (components-of view)))))

(defun check-plain-assignment (type &optional seen)
  "Refuse an intrinsic assignment of TYPE that would call a procedure for one of its components."
  (when (and (eq? (first type) 'derived) (not (eq? (second type) '*)) (not (member type seen)))
    (dolist (`(,entry . ,_) (run-type-components (run-type-of (second type))))
      (when (and (eq? (type-class (symbol-ref entry :type)) 'derived) (type-has? (symbol-ref entry :type) 'procedures)
                 (not (symbol-has? entry 'pointer)))
        (let ((inner (declared-type entry)))
          (when (and (not (eq? (second inner) '*))
                     (assoc 'assignment= (run-type-generics (run-type-of (second inner)))))
            (uncovered "components with a defined assignment"))
          (check-plain-assignment inner (cons type seen)))))))

(defun undefine! (operand)
  "Do to OPERAND what INTENT(OUT) does: free what is allocatable, and give components their default values."
  (cond ((holder? operand) (unless (holder-pointer? operand) (hold! operand nil)))
        ((eq? (first (view-type operand)) 'derived)
         (dolist (element (element-views operand))
           (dolist (component (components-of element))
             (let ((part (component-operand element (second (first component)))))
               (undefine! part)
               (give-default! part component)))))
        (else nil)))

(defun constructed (type operands)
  "The value of TYPE that a structure constructor makes of OPERANDS."
  (let ((view (new-view '|a constructor| type nil)))
    (dolist (`(,name ,operand) (bind-arguments (map (compose second first) (components-of view)) operands))
      (initialize! (if (component-named view name)
                       (component-operand view name)
                       (seen-as view (value-type (loaded operand)) nil))
                   operand))
    (loaded view)))

(defun blank-copy (operand)
  "A variable like OPERAND with no value. What is allocated in OPERAND is allocated in it, as OpenMP has it."
  (if (holder? operand)
      (let ((copy (holder-with operand :cell (view-with (holder-cell operand) :storage (new-storage)))))
        (when (and (not (holder-pointer? operand)) (held operand)) (hold! copy (blank-copy (held operand))))
        copy)
      (let ((copy (view-with (new-view (view-name operand) (view-type operand) (view-ranges operand))
                             :declared (view-declared operand))))
        (when (eq? (first (view-type operand)) 'derived)
          (for-each allocate-like! (element-views copy) (element-views operand)))
        copy)))

(defun allocate-like! (copy original)
  "Give the new record COPY a `blank-copy` of each allocatable component, at any depth, of the record ORIGINAL."
  (dolist (`(,entry . ,_) (components-of original))
    (let ((own (component-operand copy (second entry))) (model (component-operand original (second entry))))
      (cond ((holder? model)
             (when (and (not (holder-pointer? model)) (held model)) (hold! own (blank-copy (held model)))))
            ((eq? (first (view-type model)) 'derived)
             (for-each allocate-like! (element-views own) (element-views model)))
            (else nil)))))
