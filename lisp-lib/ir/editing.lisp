;;; Making a changed unit: edits, new variables, refusals and transformations.

(defrecord refusal "Why something was not done. LINE and OTHER-LINE are the two places at odds,
CALL-PATH the procedures through which the cause is reached, and HINT the way out.

(refusal-kind (make-refusal :kind 'shape)) => shape"
  (kind variable line other-line message call-path hint))

(defun refuse (unit statement kind message &key variable other call-path hint)
  "A refusal of KIND at STATEMENT, and at the statement OTHER.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(refusal-message (refuse unit (find-loop unit 'i) 'shape \"too plain\")) => \"too plain\""
  (make-refusal :kind kind :message message :call-path call-path :hint hint
                :variable (if (variable? variable) (variable-label variable) variable)
                :line (statement-line unit statement)
                :other-line (and other (statement-line unit other))))

(defun refusal-text (unit action refusal)
  "REFUSAL of ACTION in UNIT as a message."
  (format "~a:~a: cannot ~a: ~a" (unit-ref unit :file) (refusal-line refusal) action
          (refusal-message refusal)))

(define *new-symbols* nil "The symbols that the edit in progress has declared.")

(defun name-in-use? (unit name)
  "Whether a new variable of UNIT cannot be called NAME."
  (or (find-symbol unit name)
      (any (lambda (entry) (eq? (second entry) name)) *new-symbols*)
      (name-taken? unit name)))

(define +longest-stem+ 56 "A name has at most 63 characters, and a number may have to follow its stem.")

(defun fresh-name (unit stem)
  "A name like STEM that UNIT does not use. A long one loses its middle, since its end says what it is for."
  (let* ((stem (str stem))
         (excess (- (string-length stem) +longest-stem+))
         (stem (if (positive? excess) (str (substring stem 0 40) (substring stem (+ 40 excess))) stem)))
    (let next ((number 1))
      (let ((name (if (= number 1) (string->symbol stem) (symbol-append stem number))))
        (if (name-in-use? unit name) (next (1+ number)) name)))))

(defun declare-variable! (unit stem &key like (type +default-integer+) shape attributes)
  "Declare a variable named after STEM within `edit-unit`, and return its name. It has the type of
the variable LIKE, or TYPE. SHAPE is a list of (bounds LOWER UPPER).

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(define edited (edit-unit unit (lambda () (declare-variable! unit 'a :like 'a) `((,(find-loop unit 'i) nil)))))
(symbol-ref (find-symbol edited 'a2) :type) => (real 8)"
  (let* ((name (fresh-name unit stem))
         (model (and like (or (find-symbol unit like)
                              (find (lambda (entry) (eq? (second entry) like)) *new-symbols*)))))
    (push! `(symbol ,name :class variable :type ,(if model (symbol-ref model :type) type)
                    :shape ,shape :attributes (new ,@attributes)
                    :storage (local ,(unit-key unit) ,name 0)
                    :like ,(if (symbol-has? model 'new) (symbol-ref model :like) like))
           *new-symbols*)
    name))

(defun edit-unit (unit make-edits)
  "UNIT with the edits that MAKE-EDITS returns, each (STATEMENT REPLACEMENTS), and with the
variables that it declares. With no edits, UNIT itself.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(unit-body (edit-unit unit (lambda () `((,(find-loop unit 'i) nil))))) => nil"
  (parameterize ((*new-symbols* nil))
    (if-let (edits (make-edits))
        (unit-with unit
                   :body (replace-statements edits (unit-body unit))
                   :symbols (if *new-symbols*
                                (append (unit-symbols unit) (reverse *new-symbols*))
                                (unit-symbols unit)))
        unit)))

(defun replace-statement (unit statement replacements)
  "UNIT with the list REPLACEMENTS in place of STATEMENT.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(loop-indices (replace-statement unit (find-loop unit 'i) nil)) => nil"
  (edit-unit unit (lambda () `((,statement ,replacements)))))

(defun drop-unused-symbols (unit)
  "UNIT without the variables that a pass declared and nothing mentions any more."
  (let ((used (list->set (mentioned-names (unit-body unit)))))
    (unit-with unit :symbols (remove (lambda (entry)
                                       (and (symbol-has? entry 'new)
                                            (eq? (symbol-ref entry :class) 'variable)
                                            (not (set-member? used (second entry)))))
                                     (unit-symbols unit)))))

(defun duplicate-statements (unit body)
  "A copy of BODY that can stand beside it: its labels and construct names are new.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(equal? (duplicate-statements unit (unit-body unit)) (unit-body unit)) => nil"
  (let* ((statements (all-statements body))
         (labels-inside (filter-map (match-lambda (`(label ,_ ,label) label) (_ nil)) statements))
         (relabelled (zip labels-inside (fresh-labels! unit (length labels-inside))))
         (renamed (map (lambda (name) (list name (fresh-construct-name! unit name)))
                       (filter-map construct-name statements))))
    (rewrite-statements (lambda (statement) (list (rename-targets statement relabelled renamed)))
                        (copy-statements body))))

(defun rename-targets (statement labels names)
  "STATEMENT with its labels and construct names replaced as the lists LABELS and NAMES say."
  (let ((label (lambda (old) (lookup old labels old)))
        (name (lambda (old) (lookup old names old))))
    (match statement
      (`(,(and kind (or 'label 'goto)) ,id ,old) `(,kind ,id ,(label old)))
      (`(,(and kind (or 'computed-goto 'arithmetic-if)) ,id ,value . ,old)
       `(,kind ,id ,value ,@(map label old)))
      (`(,(and kind (or 'exit 'cycle)) ,id ,old) `(,kind ,id ,(name old)))
      (`(,kind ,id ,old . ,fields) :when (statement-blocks statement) `(,kind ,id ,(name old) ,@fields))
      (_ (rewrite (match-lambda (`(jump ,old) `(jump ,(label old))) (other other)) statement)))))

(defun fresh-construct-name! (unit stem)
  "A construct name like STEM that is reserved in the symbol table."
  (let ((name (fresh-name unit stem)))
    (push! `(symbol ,name :class component) *new-symbols*)
    name))

(defun fresh-labels! (unit count)
  "COUNT labels that neither UNIT's source nor an edit uses; they are reserved in the symbol table."
  (let next ((label 9001) (found nil))
    (let ((reservation (symbol-append "label%" label)))
      (cond ((= (length found) count) (reverse found))
            ((or (label-taken? unit label) (name-in-use? unit reservation)) (next (1+ label) found))
            (else (push! `(symbol ,reservation :class component) *new-symbols*)
                  (next (1+ label) (cons label found)))))))

(defun text-obstacle (unit statement)
  "Why the text of STATEMENT cannot be moved, copied or rewritten, or nil.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(text-obstacle unit (find-loop unit 'i)) => nil"
  (or (and (unit-has? unit 'varies-with-openmp)
           (refuse unit statement 'preprocessor "the text of this unit depends on _OPENMP"))
      (any (lambda (inner)
             (cond ((statement-flags unit inner)
                    (refuse unit inner 'preprocessor
                            "this statement is included, behind !$ or made by a macro"))
                   ((statement-is? inner 'boundary)
                    (refuse unit inner 'preprocessor "the nest holds an INCLUDE or # line"))
                   ((statement-is? inner 'opaque 'declaration 'entry 'assign-label 'assigned-goto
                                   'directive 'block)
                    (refuse unit inner 'statement "this statement cannot be moved or copied"))
                   (else nil)))
           (all-statements (list statement)))))

(defun record-action (unit loop text &key threaded)
  "UNIT with TEXT added to what the report says was done with LOOP.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(length (unit-ref (record-action unit (find-loop unit 'i) \"looked at\") :actions)) => 1"
  (unit-with unit :actions (cons (list (source-id (statement-id loop)) text threaded)
                                 (unit-ref unit :actions))))

(defun rewrite-unit (f unit)
  "UNIT with F applied to each node of its statements, innermost first.

(define shift (read-unit \"examples/kernels.f90\" 'shift))
(define unit (rewrite-unit (match-lambda (`(* 2 ,x) `(+ ,x ,x)) (other other)) shift))
(fortran-text (fourth (second (unit-statements unit)))) => \"a(i) + a(i)\""
  (let ((body (rewrite f (unit-body unit))))
    (if (eq? body (unit-body unit)) unit (unit-with unit :body body))))

(defun fortran-statements (unit text)
  "The statements written in TEXT, with fresh ids and with their names resolved in UNIT. Within `edit-unit`
they may name the new variables.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(map statement-kind (fortran-statements unit \"a(1) = 0; print *, n\")) => (assign io)"
  (copy-statements (parse-statements (unit-with unit :symbols (append (unit-symbols unit) *new-symbols*)) text)))
