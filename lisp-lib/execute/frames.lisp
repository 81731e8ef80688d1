;;; Scopes at run time. Each call pushes a frame on the data stack. Its display lists the scopes whose
;;; variables it can name: its own and those of its hosts.

(defrecord frame "A call of UNIT with the (DUMMY OPERAND) in ACTUALS. SLOTS is a table from names to what they stand
for: a view, a holder, a callable or `absent`. DISPLAY has (KEY SLOTS) for each scope, and LOOPS is a table from each
running loop to what is left of it."
  (unit actuals slots display loops))

(define *data-stack* nil "The frames of the calls in progress, latest first.")
(define *statics* nil "A table of what outlives calls: COMMON blocks, saved and module variables, and constants.")

(defun current-frame () "The frame of the running call." (first *data-stack*))
(defun running-unit () "The unit of the running call." (frame-unit (current-frame)))

(defun new-frame (unit display &optional actuals)
  "A frame for a call of UNIT, whose hosts are in DISPLAY."
  (let ((slots (make-table)))
    (make-frame :unit unit :actuals actuals :slots slots :display (cons (list (unit-key unit) slots) display)
                :loops (make-table))))

(defun name-operand (name)
  "What NAME stands for in the running call. A variable is made when it is first needed."
  (let ((frame (current-frame)))
    (or (table-ref (frame-slots frame) name)
        (bind-name! name
                    (declared-operand (or (find-symbol (frame-unit frame) name) (uncovered "the name ~a" name)))))))

(defun bind-name! (name operand)
  "Have NAME stand for OPERAND in the running call, and return that."
  (table-set! (frame-slots (current-frame)) name operand)
  operand)

(defun name-view (name)
  "The view of NAME in the running call."
  (let ((operand (name-operand name)))
    (if (eq? operand 'absent) (error "the argument ~a is absent" (display-name name)) (target-of operand))))

(defun bind-index! (name value)
  "Give the construct's own variable NAME new storage, which holds VALUE."
  (bind-name! name (holding (display-name name) (declared-type (find-symbol (running-unit) name)) value)))

(defun declared-ranges-now (entry)
  "The (LOWER UPPER) of each dimension of the symbol ENTRY, evaluated now."
  (map (lambda (`(bounds . ,ends)) (map evaluate-integer ends)) (symbol-ref entry :shape)))

(defun new-variable (name entry)
  "A view or a holder called NAME, in storage of its own, for the symbol ENTRY."
  (let ((type (declared-type entry)))
    (cond ((or (deferred-symbol? entry) (equal? type '(procedure))) (new-holder name entry type))
          ((equal? type '(string nil)) (uncovered "the length of ~a" name))
          (else (new-view name type (declared-ranges-now entry))))))

(defun declared-operand (entry)
  "What the symbol ENTRY stands for, in the storage that it is declared to have."
  (let* ((name (display-name (second entry)))
         (own (lambda () (new-variable name entry)))
         (overlaid (lambda (key offset)
                     (when (deferred-symbol? entry) (uncovered "pointers in COMMON"))
                     (make-view :name name :storage (table-ensure! *statics* key new-storage)
                                :type (declared-type entry)
                                :base (or offset (uncovered "the layout around ~a" name))
                                :axes (dense-axes (declared-type entry) (declared-ranges-now entry))))))
    (when-let (attribute (first (intersection '(cray threadprivate coarray assumed-rank)
                                              (symbol-ref entry :attributes))))
      (uncovered "~a variables" attribute))
    (match (list (symbol-ref entry :class) (symbol-ref entry :storage))
      (`(constant ,_) (constant-view entry))
      (`(,_ (dummy)) (dummy-operand entry (lookup (second entry) (frame-actuals (current-frame)) 'absent)))
      (`(variable (common ,block-name ,offset)) (overlaid `(common ,block-name) offset))
      (`(,_ (,(and kind (or 'local 'module)) ,owner ,area ,offset))
       (cond ((symbol-has? entry 'equivalenced) (overlaid (list 'overlay owner area) offset))
             ((or (eq? kind 'module) (symbol-has? entry 'saved)) (table-ensure! *statics* (list owner area) own))
             ((eq? owner (unit-key (running-unit))) (own))
             (else (hosts-operand owner area))))
      (`(variable (construct)) (own))
      (`(procedure ,_) (if (symbol-has? entry 'pointer) (procedure-pointer entry) (named-callable entry)))
      (_ (uncovered "the name ~a" name)))))

(defun hosts-operand (host name)
  "What NAME stands for in the call of HOST that the running call is within."
  (or (when-let (slots (lookup host (frame-display (current-frame)))) (table-ref slots name))
      (uncovered "this use of the host's ~a" (display-name name))))

(defun procedure-pointer (entry)
  "The holder of the procedure pointer ENTRY, whose symbol does not say whose it is."
  (let* ((name (second entry))
         (declares? (lambda (key) (member name (defined-in key :procedure-pointers))))
         (module? (lambda (key) (member (unit-kind (defined-in key :unit)) '(module submodule))))
         (own (lambda () (new-variable name entry))))
    (match (or (take (filter declares? (map first (frame-display (current-frame)))) 1)
               (filter module? (filter declares? (table-keys (force *definitions*)))))
      (`(,owner) (cond ((or (module? owner) (symbol-has? entry 'saved)) (table-ensure! *statics* (list owner name) own))
                       ((eq? owner (unit-key (running-unit))) (own))
                       (else (hosts-operand owner name))))
      (_ (uncovered "the procedure pointer ~a" name)))))

(defanalysis names-made-first (unit)
  "The dummies of UNIT, and the locals that must be made as it starts: their bounds may not keep their values, or what
it contains may name them."
  (append (unit-ref unit :dummies)
          (filter-map (lambda (entry)
                        (and (or (and (eq? (symbol-ref entry :class) 'variable)
                                      (or (symbol-ref entry :shape) (symbol-ref entry :value)
                                          (symbol-has? entry 'captured))
                                      (matches? (symbol-ref entry :storage)
                                                `(local ,(? (partial eq? (unit-key unit))) . ,_)))
                                 (and (eq? (symbol-ref entry :class) 'procedure) (symbol-has? entry 'pointer)
                                      (unit-has? unit 'has-contains)))
                             (not (table-has? (block-scopes unit) (second entry)))
                             (second entry)))
                      (unit-symbols unit))))

(defun enter-block! (`(block ,_ ,_ ,locals ,_))
  "Give the BLOCK new variables."
  (dolist (`(var ,name) locals) (table-remove! (frame-slots (current-frame)) name))
  (dolist (`(var ,name) locals) (name-operand name)))

(defun associate! (name operand)
  "Have the associate NAME stand for OPERAND, in the type that it is declared with."
  (let ((view (as-view (display-name name) operand)) (entry (find-symbol (running-unit) name)))
    (bind-name! name (match (symbol-ref entry :type)
                       (`(derived ,key . ,_) :when (view-declared view) (view-with view :declared `(derived ,key)))
                       (_ view)))))
