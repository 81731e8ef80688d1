;;; What one statement may read, write and otherwise do. A construct counts only for its header,
;;; except WHERE and FORALL, which count as a whole.

(defrecord reference "One use of a variable. MODE is `read` or `write`. PARTS are those of its
designator, or nil when it may touch any part. A SURE write always happens. An EARLY one happens
while the statement's expressions are evaluated. An INDIRECT use does not go through the
variable's own name here, so it would not see a private copy. CALL is the passing that makes it.
With COPY, all of the designator may be copied for a call and stored back. A use of a part may have one of its
record for its ORIGIN."
  (variable mode designator parts sure early indirect call copy origin))

(defrecord hazard "Something other than a read or write that keeps iterations in order."
  (kind message variable call-path hint))

(defrecord effects "The references and hazards of a statement. SHAPES has (MODE VARIABLE) for each
allocation status or bounds that it reads alone, or may change." (references hazards shapes))

(define *references* nil "The references found so far in the statement being examined.")
(define *hazards* nil "Its hazards.")
(define *shapes* nil "Its uses of allocation status and bounds.")
(define *hidden-names* nil "The names whose uses now are indirect, as those in a statement function's body are.")
(define *within-expression* nil "Whether a write found now is an early one.")
(define *pure-names* nil "The procedures that the user asserts to be pure at this statement.")
(define *quiet-names* nil "The procedures whose flags are known to be off at this statement.")

(defun collect-effects (thunk)
  "The effects that THUNK notes."
  (parameterize ((*references* nil) (*hazards* nil) (*shapes* nil) (*hidden-names* nil) (*within-expression* nil)
                 (*noted-calls* nil))
    (thunk)
    (make-effects :references (reverse *references*) :hazards (reverse *hazards*) :shapes *shapes*)))

(defanalysis statement-effects (unit statement)
  "The effects of STATEMENT itself."
  :scope statement
  (let ((effects (text-effects unit (if (statement-is? statement 'assign 'call)
                                        (list* (car statement) 0 (cddr statement))
                                        statement)
                               (and (has-assertions? unit)
                                    (asserted-names (assertions-in-force unit statement) 'pure))
                               (quiet-names unit statement))))
    (if (conditional-statement? unit statement)
        (effects-with effects :references (map (partial in-both-builds unit) (effects-references effects)))
        effects)))

(defanalysis text-effects (unit statement pure-names quiet-names)
  "The effects that the text of STATEMENT has, and so those of its copies, given the procedures PURE-NAMES and
QUIET-NAMES."
  :scope statement
  (parameterize ((*pure-names* pure-names) (*quiet-names* quiet-names))
    (effects-on-parts unit (collect-effects (lambda () (note-statement! unit statement))))))

(defun in-both-builds (unit reference)
  "REFERENCE of a statement behind !$, which the serial build does not make. A store stays sure only if that
build never uses the variable."
  (let ((variable (reference-variable reference)))
    (if (and (reference-sure reference) (unaliased? unit variable) (not (outlives-call? unit variable))
             (not (intersection '(captured in-statement-function) (variable-attributes variable)))
             (not (set-member? (serial-build-names unit) (variable-name variable))))
        reference
        (reference-with reference :sure nil))))

(defanalysis serial-build-names (unit)
  "The set of the names that UNIT mentions outside statements behind !$."
  (list->set (mentioned-names (cons (unit-symbols unit)
                                    (map statement-header
                                         (remove (partial conditional-statement? unit) (unit-statements unit)))))))

(defun statement-references (unit statement)
  "The references that STATEMENT itself makes."
  (effects-references (statement-effects unit statement)))

(defun write-reference? (reference) "Whether REFERENCE may write." (eq? (reference-mode reference) 'write))
(defun reference-name (reference) "The name of REFERENCE's variable." (variable-name (reference-variable reference)))

(defun overwrites? (reference)
  "Whether REFERENCE certainly gives the whole of its variable a new value."
  (and (reference-sure reference)
       (matches? (reference-parts reference) `((,_)))
       (not (variable-has? (reference-variable reference) 'pointer))))

(defun note-hazard! (kind message &key variable call-path hint)
  "Note a hazard of KIND in the statement being examined."
  (push! (make-hazard :kind kind :message message :variable variable :call-path call-path :hint hint)
         *hazards*))

(defun note-anywhere! (variable mode &optional call)
  "Note a use of any part of VARIABLE that does not go through its name."
  (push! (make-reference :variable variable :mode mode :indirect t :early *within-expression* :call call)
         *references*))

(defun note-unknown! (kind message &key variable hint)
  "Note something that may read and write all global data."
  (note-hazard! kind message :variable variable :hint hint)
  (note-anywhere! +anything+ 'read)
  (note-anywhere! +anything+ 'write)
  (note-shape! +anything+ 'write))

(defun note-unmodelled! (unit message)
  "Note something that may do anything to any variable of UNIT, and to all global data."
  (note-unknown! 'opaque message)
  (dolist (variable (unit-variables unit))
    (note-anywhere! variable 'read)
    (note-anywhere! variable 'write)
    (when (deferred-shape? variable) (note-shape! variable 'write))))

(define *noted-calls* nil
  "The calls within the arguments of the call in hand. To note them again for each of its targets would take
exponential time.")

(defun note-reads! (unit expressions)
  "Note what evaluating each of EXPRESSIONS does."
  (dolist (expression expressions) (note-read! unit expression)))

(defun note-read! (unit expression)
  "Note what evaluating EXPRESSION does."
  (when (pair? expression)
    (case (car expression)
      ((var element) (note-use! unit expression 'read))
      ((component substring) (if (designator? expression)
                                 (note-use! unit expression 'read)
                                 (note-reads! unit (filter pair? (cdr expression)))))
      ((intrinsic) (note-intrinsic! unit (second expression) (cddr expression)))
      ((function defined-operation bound-function)
       (unless (any (partial eq? expression) *noted-calls*)
         (parameterize ((*within-expression* t))
           (note-call! unit (second expression) (cddr expression))
           (when (pointer-call? unit expression) (note-anywhere! +any-target+ 'read)))))
      ((statement-function) (note-statement-function! unit (second expression) (cddr expression)))
      ((keyword structure array namelist type-spec) (note-reads! unit (cddr expression)))
      ((implied-do) (note-implied-do! unit expression note-read!))
      ((coindexed) (note-hazard! 'coarray "a coindex reaches into another image")
                   (note-changed! unit (second expression))
                   (note-reads! unit (cddr expression)))
      (else (case (treatment :expressions (car expression))
              ((operands) (note-reads! unit (cdr expression)))
              ((inert) nil)
              (else (note-unmodelled! unit (format "the effects of ~a are not known" (car expression)))))))))

(defun note-statement-function! (unit name arguments)
  "Note a reference to the statement function NAME. What its body uses is not written in the statement."
  (note-reads! unit arguments)
  (parameterize ((*hidden-names* (append (mentioned-names (symbol-ref (find-symbol unit name) :value)) *hidden-names*)))
    (note-read! unit (expand-statement-function unit name arguments))))

(defun pointer-call? (unit expression)
  "Whether EXPRESSION calls a function that may give a pointer, and so stands for some target."
  (match expression
    (`(,(or 'function 'bound-function 'defined-operation) ,name . ,_)
     (any (lambda (target) (symbol-has? (getf (cddr target) :result) 'pointer))
          (symbol-ref (find-symbol unit name) :targets)))
    (_ nil)))

(defun note-implied-do! (unit `(implied-do ,index ,from ,to ,step . ,items) note-item!)
  "Note the control of an implied DO, and each of its items with NOTE-ITEM!."
  (note-reads! unit (list from to step))
  (parameterize ((*within-expression* t))
    (note-use! unit index 'write))
  (dolist (item items) (note-item! unit item)))

(defun note-intrinsic! (unit name arguments)
  "Note a call of the intrinsic NAME."
  (case (intrinsic-family name)
    ((inquiry) (note-inquired! unit (first arguments))
               (if (eq? name 'associated)
                   (dolist (target (rest arguments)) (by-address unit target (lambda () (note-read! unit target))))
                   (note-reads! unit (rest arguments))))
    ((elemental transformational) (note-reads! unit arguments))
    (else (note-hazard! 'state (format (if (member name +address-intrinsics+)
                                           "the intrinsic ~a deals in addresses, which differ in a private copy"
                                           "the intrinsic ~a keeps state or has side effects")
                                       name)
                        :variable name)
          (when (member name +calling-intrinsics+) (note-unknown! 'call (format "~a runs a procedure" name)))
          (parameterize ((*within-expression* t))
            (dolist (argument arguments) (note-changed! unit argument (subscripted? argument)))))))

(defun subscripted? (expression)
  "Whether EXPRESSION is a designator that ends in subscripts, and so is neither allocatable nor a pointer."
  (and (designator? expression) (cdr (last (designator-parts expression)))))

(defun by-address (unit argument note!)
  "Call NOTE! for a use of ARGUMENT that may tell where it is, and so would not do with a private copy."
  (let ((name (and (designator? (argument-value argument)) (designator-name (argument-value argument)))))
    (parameterize ((*hidden-names* (if (symbol-has? (find-symbol unit name) 'target)
                                       (cons name *hidden-names*)
                                       *hidden-names*)))
      (note!))))

(defun note-changed! (unit expression &optional in-place?)
  "Note that any part of the variable in EXPRESSION may be read and written; and moved, unless IN-PLACE?."
  (match expression
    (`(keyword ,_ ,value) (note-changed! unit value))
    (`(namelist ,_ . ,members) (dolist (member members) (note-changed! unit member)))
    (`(implied-do . ,_) (note-implied-do! unit expression note-changed!))
    ((? designator?) (note-use! unit expression 'read :anywhere t)
                     (note-use! unit expression 'write :anywhere t)
                     (unless in-place? (note-reshaped! unit expression))
                     (when (type-has? (expression-type unit expression) 'pointers)
                       (note-anywhere! +any-target+ 'read)
                       (note-anywhere! +any-target+ 'write)))
    (_ (note-read! unit expression)
       (when (pointer-call? unit expression) (note-anywhere! +any-target+ 'write)))))

(defanalysis written-names (unit statement)
  "The set of the variables that STATEMENT or anything within it may write, aliases too.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(set->list (written-names unit (find-loop unit 'i))) => (a b i)"
  :scope statement
  (apply set-union
         (may-write unit statement)
         (map (partial written-names unit) (flatten-once (statement-blocks statement)))))

(defun referenced-names (unit references)
  "The set of the variables that REFERENCES use, and of all that may overlap them. Writing a part changes its record."
  (apply set-union (if (unit-view unit) (changed-records references) empty-set)
         (map (lambda (reference) (overlapping-names unit (reference-variable reference))) references)))

(defanalysis may-read (unit statement)
  "The set of the variables that STATEMENT itself may read.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(set->list (may-read unit (last (unit-statements unit)))) => (a i)"
  :scope statement
  (referenced-names unit (remove write-reference? (statement-references unit statement))))

(defanalysis may-write (unit statement)
  "The set of the variables that STATEMENT itself may write.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(set->list (may-write unit (last (unit-statements unit)))) => (b)"
  :scope statement
  (referenced-names unit (filter write-reference? (statement-references unit statement))))

(defanalysis must-overwrite (unit statement)
  "The set of the variables that STATEMENT itself certainly gives a whole new value.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(set-size (must-overwrite unit (last (unit-statements unit)))) => 0"
  :scope statement
  (list->set (map reference-name (filter overwrites? (statement-references unit statement)))))

(defrecord passing "How a reference comes from a call to the unit INDEX: the callee's own view
of the variable, its DUMMY or a global; what each dummy is bound to; and the procedures on the way.
It is CERTAIN when the call can run nothing else. PATHS are the callee's `reference-paths`. A library's
routine has no INDEX, and brings its FOOTPRINT."
  (index variable bindings path reduction certain (paths '(nil)) footprint))

(defhook note-call! (unit name arguments)
  "Note the effects of calling the procedure NAME on ARGUMENTS.")
