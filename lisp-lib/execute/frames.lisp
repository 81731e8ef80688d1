;;; Scopes at run time. Each call pushes a frame on the data stack. Its display lists the scopes whose
;;; variables it can name: its own, those of its hosts, and its BLOCKs that have been entered.

(defrecord frame "A call of UNIT. SLOTS is a table from names to slots, each a vector of one view or
`absent`. DISPLAY is a table from each scope around it to that scope's slots, and LOOPS one from each
running loop to its iterations left and its step."
  (unit slots display loops))

(define *data-stack* nil "The frames of the calls in progress, latest first.")
(define *statics* nil "A table from each area of COMMON, of a module or that is saved, to its slot or storage.")

(defun current-frame () "The frame of the running call." (first *data-stack*))
(defun running-unit () "The unit of the running call." (frame-unit (current-frame)))

(defun new-frame (unit)
  "A frame for a call of UNIT. An internal procedure sees the frame of its host that its caller sees."
  (let ((slots (make-table)) (display (make-table)))
    (when-let (host (and *data-stack* (table-ref (frame-display (current-frame)) (unit-ref unit :host))))
      (table-set! display (unit-ref unit :host) host))
    (table-set! display (unit-key unit) slots)
    (make-frame :unit unit :slots slots :display display :loops (make-table))))

(defun new-slot (view) "A slot that holds VIEW." (list->vector (list view)))
(defun slot-view (slot) "What SLOT holds." (vector-ref slot 0))

(defun name-slot (name)
  "The slot of the variable or constant NAME in the running call, which is made when it is first needed."
  (let* ((frame (current-frame))
         (scope (table-ref (block-scopes (frame-unit frame)) name)))
    (table-ensure! (if scope (table-ref (frame-display frame) scope) (frame-slots frame)) name
                   (lambda () (declared-slot (find-symbol (frame-unit frame) name))))))

(defun name-view (name)
  "The view of NAME in the running call."
  (let ((view (slot-view (name-slot name))))
    (if (view? view) view (error "~a is not allocated, or is absent" (display-name name)))))

(defun declared-ranges-now (entry)
  "The (LOWER UPPER) of each dimension of the symbol ENTRY, evaluated now."
  (map (lambda (`(bounds . ,ends)) (map evaluate ends)) (symbol-ref entry :shape)))

(defun declared-slot (entry)
  "A slot for the symbol ENTRY, in the storage that it is declared to have."
  (let* ((name (display-name (second entry)))
         (type (symbol-ref entry :type))
         (own (lambda () (new-slot (if (symbol-has? entry 'allocatable)
                                       'absent
                                       (new-view name type (declared-ranges-now entry))))))
         (overlaid (lambda (areas key offset)
                     (new-slot (make-view :name name :storage (table-ensure! areas key new-storage) :type type
                                          :base (or offset (uncovered "the layout around ~a" name))
                                          :axes (dense-axes type (declared-ranges-now entry)))))))
    (when-let (attribute (first (intersection '(pointer cray threadprivate) (symbol-ref entry :attributes))))
      (uncovered "~a variables" attribute))
    (match (list (symbol-ref entry :class) (symbol-ref entry :storage))
      (`(constant ,_) (let ((slot (own)))
                        (store! (slot-view slot)
                                (evaluate (or (symbol-ref entry :value) (uncovered "the constant ~a" name))))
                        slot))
      (`(variable (common ,block-name ,offset)) (overlaid *statics* `(common ,block-name) offset))
      (`(variable (,(and kind (or 'local 'module)) ,owner ,area ,offset))
       (let ((areas (if (or (eq? kind 'module) (symbol-has? entry 'saved) (symbol-has? entry 'equivalenced))
                        *statics*
                        (table-ref (frame-display (current-frame)) owner))))
         (cond ((symbol-has? entry 'equivalenced) (overlaid areas (list 'overlay owner area) offset))
               ((eq? areas *statics*) (table-ensure! areas (list owner area) own))
               ((eq? owner (unit-key (running-unit))) (own))
               (else (table-ref areas area)))))
      (`(variable (construct)) (own))
      (`(procedure ,_) (new-slot `(procedure ,(callee-of (second entry)))))
      (_ (uncovered "the name ~a" name)))))

(defun declare-locals! (entries)
  "Make the locals among the symbols ENTRIES now, while their bounds still have the values from the call."
  (dolist (entry entries)
    (when (and (eq? (symbol-ref entry :class) 'variable) (or (symbol-ref entry :shape) (symbol-has? entry 'captured))
               (matches? (symbol-ref entry :storage) `(local ,(? (partial eq? (unit-key (running-unit)))) . ,_)))
      (name-slot (second entry)))))

(defun enter-block! (`(block ,id ,_ ,locals ,_))
  "Give the BLOCK a new scope in the display."
  (table-set! (frame-display (current-frame)) id (make-table))
  (declare-locals! (map (lambda (local) (find-symbol (running-unit) (second local))) locals)))

(defun initialize-statics! (unit)
  "Store the values that the DATA statements and initializers of UNIT give."
  (when (any (lambda (entry) (symbol-has? entry 'initialized)) (unit-symbols unit))
    (parameterize ((*data-stack* (list (new-frame unit))))
      (dolist (statement (append (unit-ref unit :declarations) (unit-statements unit)))
        (set! *running-place* (list unit statement))
        (match statement
          (`(declaration ,_ data ,text . ,_)
           (initialize-data! unit (split-outside-parentheses (substring text (data-start text)) "/")))
          (`(declaration ,_ ,_ ,text . ,_) (for-each (partial initialize-entity! unit) (declared-entities text)))
          (_ nil))))))

(defun data-start (text)
  "Where what follows the word DATA starts in TEXT."
  (+ 4 (string-length (first (split (string-downcase text) "data")))))

(defun declared-entities (text)
  "The pieces of the declaration TEXT after its `::`."
  (match (split text "::")
    (`(,_ . ,after) :when after (split-outside-parentheses (join after "::") ","))
    (_ (and (rest (split-outside-parentheses text "/")) (not (member (leading-name text) '("common" "save" "namelist")))
            (uncovered "initial values between slashes in a declaration")))))

(defun initialize-entity! (unit text)
  "Store the initial value in the piece TEXT of a declaration, if it has one."
  (let ((name (string->symbol (leading-name text))) (sides (split-outside-parentheses text "=")))
    (when (and (rest sides) (symbol-has? (find-symbol unit name) 'initialized) (find-variable unit name))
      (store! (name-view name) (evaluate (parse-expression unit (join (rest sides) "=")))))))

(defun initialize-data! (unit pieces)
  "Store the values of a DATA statement, whose PIECES are lists of objects and of values in turn."
  (when-let (`(,objects ,values . ,more) pieces)
    (let* ((items (lambda (text) (without "" (split-outside-parentheses text ","))))
           (value (lambda (text) (evaluate (parse-expression unit text))))
           (places (append-map (lambda (text)
                                 (when (string-prefix? "(" text) (uncovered "implied DOs in DATA"))
                                 (let ((view (operand-of (parse-expression unit text))))
                                   (map (partial list view) (view-offsets view))))
                               (items objects))))
      (for-each (lambda (`(,view ,offset) scalar) (write-cell! view offset scalar))
                places
                (append-map (lambda (text) (match (split text "*")
                                             (`(,repeats ,constant) (make-list (value repeats) (value constant)))
                                             (_ (list (value text)))))
                            (items values))))
    (initialize-data! unit more)))
