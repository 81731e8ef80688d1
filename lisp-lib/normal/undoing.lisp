;;; What it takes to undo a nest that has run ahead of its checks: a copy of all that it may store.

(defrecord undo "The elements of the variable NAME within BOX, which has (LOW HIGH) for each dimension. If it is
DOUBTFUL?, a caller may have bound it to a constant."
  (name box doubtful?))

(defun undo-plan (unit loop form)
  "(UNDOS CONDITIONS) for LOOP of UNIT, which runs as the normal FORM of a `speculative-form`; nil if it cannot be
undone. Under CONDITIONS every element that it names exists, even in iterations that a way out would have cut off."
  (when-let* ((nest (without-grids form (normal-form-loop form)))
              (plain? (and (every (lambda (statement) (statement-is? statement 'assign 'if 'do 'stop))
                                  (statements-inside nest))
                           (not (calls-procedure? nest))
                           (not (contains-node? '(component substring statement-function coindexed) nest))))
              (uses (boxed-uses unit loop nest nil))
              (known? (every (lambda (`(,_ ,box ,_)) (every identity (flatten-once box))) uses))
              (undos (append (array-undos unit loop uses)
                             (map (lambda (name) (make-undo :name name))
                                  (changed-scalars unit loop `(,@(normal-form-before form) ,nest
                                                               ,@(normal-form-after form))))))
              (kept? (every (lambda (undo) (can-keep? (find-variable unit (undo-name undo)))) undos))
              (doubts (map (lambda (undo) (not (definable? unit loop (find-variable unit (undo-name undo))))) undos))
              (tests (cons (in-bounds-conditions unit loop (append-map (partial inside-tests unit loop)
                                                                        (joined-uses uses)))
                           (map (lambda (undo doubt) (if doubt (first-step-conditions unit loop nest undo) '(nil)))
                                undos doubts))))
    (and (every identity tests)
         (list (map (lambda (undo doubt) (undo-with undo :doubtful? doubt)) undos doubts) (append-map first tests)))))

(defun boxed-uses (unit loop statement around)
  "(NAME BOX STORED?) for each use of an array of UNIT in STATEMENT, which the loops AROUND hold, innermost first. The
nest stands for LOOP. An end of BOX is nil if it is not known."
  (append (filter-map (lambda (`(,_ ,name . ,subscripts))
                        (when-let (variable (find-variable unit name))
                          (and (variable-shape variable)
                               (list name
                                     (map-indexed (lambda (k subscript) (reach unit loop around name k subscript))
                                                  (or subscripts (map (constantly '(range nil nil nil))
                                                                      (variable-shape variable))))
                                     (and (statement-is? statement 'assign) (eq? name (second (third statement))))))))
                      (collect-nodes '(element var) (without-inquired (statement-header statement))))
          (append-map (lambda (inner)
                        (boxed-uses unit loop inner (if (do-loop? statement) (cons statement around) around)))
                      (flatten-once (statement-blocks statement)))))

(defun reach (unit loop around name k subscript)
  "(LOW HIGH) for SUBSCRIPT of the dimension K of NAME, over the loops AROUND. One that the nest LOOP computes, as it
does a pivot's row, waits for the checks before it, and may be anywhere in the array."
  (let ((computed? (intersection (mentioned-names subscript)
                                 (map (compose second third) (collect-nodes '(assign) (last around))))))
    (map (lambda (side end)
           (or (and end (farthest unit loop around side end))
               (and (or computed? (not end)) (array-end unit loop name side k))))
         '(low high)
         (match subscript
           (`(range ,from ,to nil) (list from to))
           (_ (list subscript subscript))))))

(defun farthest (unit loop around side subscript)
  "The `low` or `high` end of SUBSCRIPT over the loops AROUND, if that can be had before LOOP; else nil."
  (when-let (end (fold (lambda (end inner)
                         (cond ((not (and end (mentions? end (loop-index inner)))) end)
                               ((literal-step inner) (extreme-over inner side end))
                               (else nil)))
                       subscript around))
    (and (every (partial find-symbol unit) (mentioned-names end)) (fixed-integer? unit loop end) end)))

(defun array-end (unit loop name side k)
  "The `low` or `high` bound of the dimension K of NAME before LOOP, or nil. Only its callers know that of an assumed
size."
  (let ((variable (find-variable unit name)) (low (present-bound unit loop name 'lbound k)))
    (cond ((eq? side 'low) low)
          ((not (and (assumed-size? variable) (= k (1- (variable-rank variable)))))
           (present-bound unit loop name 'ubound k))
          ((when-let (extent (or (callers-extent unit variable) (passed-extent unit loop variable)))
             (plus (plus low extent) -1)))
          (else nil))))

(defun passed-extent (unit loop variable)
  "The last extent of the assumed-size VARIABLE, if its callers allocate it with the others that UNIT declares."
  (when-let (`(,type ,extents) (callers-size unit variable))
    (and (equal? type (variable-type variable)) (not (contains-node? '(global) extents))
         (equal? (butlast extents)
                 (map (lambda (`(bounds ,low ,high)) (plus (minus high low) 1)) (butlast (variable-shape variable))))
         (fixed-integer? unit loop (last extents))
         (last extents))))

(defun joined-uses (uses)
  "An undo for each array among USES, with a box that holds all of theirs."
  (map (lambda (`(,name . ,alike))
         (make-undo :name name
                    :box (apply map (lambda (. sides) (list (apply minimum-of (unique (map first sides)))
                                                        (apply maximum-of (unique (map second sides)))))
                                (map second alike))))
       (group-by first uses)))

(defun inside-tests (unit loop undo)
  "The comparisons under which the box of UNDO lies within its array. One is false if a bound is not known."
  (flatten-once (map-indexed (lambda (k `(,low ,high))
                               (let ((end (lambda (side) (array-end unit loop (undo-name undo) side k))))
                                 `((>= ,low ,(end 'low)) ,(if (end 'high) `(<= ,high ,(end 'high)) '(< 1 0)))))
                             (undo-box undo))))

(defun needed-before? (unit loop name)
  "Whether the value that the variable NAME has before LOOP may be read, by any name."
  (any (partial set-member? (live-before unit (statement-id loop)))
       (set->list (overlapping-names unit (find-variable unit name)))))

(defun array-undos (unit loop uses)
  "The undos for the arrays that USES store into, and whose values before LOOP matter."
  (filter (lambda (undo) (needed-before? unit loop (undo-name undo))) (joined-uses (filter third uses))))

(defun changed-scalars (unit loop body)
  "The scalars of UNIT that BODY stores into, and whose values before LOOP matter."
  (filter (lambda (name) (when-let (variable (find-variable unit name))
                           (and (null? (variable-shape variable)) (needed-before? unit loop name))))
          (unique (stored-names body))))

(defun can-keep? (variable)
  "Whether VARIABLE is of a plain type, and can be read and stored again unseen."
  (and (member (type-class (variable-type variable)) '(integer real complex logical))
       (not (intersection '(optional pointer volatile asynchronous) (variable-attributes variable)))
       (or (variable-shape variable) (always-readable? variable))))

(defun first-step-conditions (unit loop nest undo)
  "The `assuring-conditions` that the NEST for LOOP stores into the variable of UNDO in its first step, unless a check
fails there."
  (any (partial assuring-conditions unit loop loop) (ways-to-store (undo-name undo) (list nest))))

(defun ways-to-store (name body)
  "Lists of comparisons, under each of which the statements BODY store into the variable NAME in the first iteration of
their loops, whatever their tests give."
  (append-map (match-lambda
                (`(assign ,_ (,_ ,target . ,_) ,_) (and (eq? target name) '(nil)))
                (`(do ,_ ,_ (var ,(? (partial eq? name))) . ,_) '(nil))
                ((and loop (? do-loop?) (? literal-step))
                 (map (lambda (tests)
                        (cons (runs-condition loop) (substitute-variable (loop-index loop) (loop-first loop) tests)))
                      (ways-to-store name (loop-body loop))))
                (`(if ,_ ,_ ,_ ,then ,otherwise)
                 (append-map (lambda (tests) (map (partial append tests) (take (ways-to-store name otherwise) 2)))
                             (take (ways-to-store name then) 2)))
                (_ nil))
              body))

(defun stored-names (body)
  "The names of the variables that the assignments and loops of BODY store into."
  (filter-map (match-lambda ((or `(assign ,_ (,_ ,name . ,_) ,_) `(do ,_ ,_ (var ,name) . ,_)) name) (_ nil))
              (all-statements body)))

(defun doubts-stored-early (undos body)
  "The names of the doubtful UNDOS that the statements BODY store into ahead of their first check."
  (intersection (map undo-name (filter undo-doubtful? undos))
                (append-map (lambda (statement) (stored-names (list (statement-header statement))))
                            (take-while (lambda (statement) (not (statement-is? statement 'stop)))
                                        (all-statements body)))))

(defun with-stores-flagged (name flag body)
  "BODY, which sets FLAG before it stores into the variable NAME. That is done outside the loops that hold no check."
  (let ((stores? (lambda (statement) (and statement (member name (stored-names (list statement))))))
        (next (find (complement remark?) body)))
    (cond ((null? body) nil)
          ((and (stores? next)
                (or (stores? (statement-header next))
                    (not (or (statement-is? next 'if) (contains-node? '(stop) next)))))
           (cons (new-assignment flag (logical-literal t)) body))
          (else (cons (map-blocks (partial with-stores-flagged name flag) (first body))
                      (with-stores-flagged name flag (rest body)))))))

(defun undo-statements (unit undos body)
  "(KEEP RUN RESTORE RELEASE), within `edit-unit`: the statements that copy what UNDOS name, do what BODY does, put the
copies back, and free them. What is doubtful is put back only if BODY has got as far as a store into it."
  (let* ((copies (map (lambda (undo)
                        (declare-variable! unit (str (display-name (undo-name undo)) "_before") :like (undo-name undo)
                                           :attributes (and (undo-box undo) '(allocatable))
                                           :shape (map (constantly '(bounds nil nil)) (undo-box undo))))
                      undos))
         (arrays (filter second (map (lambda (copy undo) (list copy (undo-box undo) nil)) copies undos)))
         (flags (map (lambda (name)
                       `(,name (var ,(declare-variable! unit (str (display-name name) "_changed") :type '(logical 4)))))
                     (map undo-name (filter undo-doubtful? undos)))))
    (list (append (allocation-statements arrays 'allocate) (map (partial keeping-statement unit) undos copies)
                  (map (lambda (`(,_ ,flag)) (new-assignment flag (logical-literal nil))) flags))
          (fold (lambda (body `(,name ,flag)) (with-stores-flagged name flag body)) body flags)
          (map (lambda (undo copy)
                 (let ((back (new-assignment (box-part (undo-name undo) (undo-box undo)) `(var ,copy))))
                   (if-let (flag (lookup (undo-name undo) flags)) (new-if flag (list back)) back)))
               undos copies)
          (allocation-statements arrays 'deallocate))))

(defun box-part (name box &optional last-subscripts)
  "The part of the variable NAME within BOX, followed by LAST-SUBSCRIPTS."
  (if box
      `(element ,name ,@(map (lambda (`(,low ,high)) `(range ,low ,high nil)) box) ,@last-subscripts)
      `(var ,name)))

(defun keeping-statement (unit undo copy)
  "The statement that fills COPY for UNDO. A matrix goes column by column, so that threads can share its new pages."
  (let ((name (undo-name undo)) (box (undo-box undo)))
    (if (rest box)
        (let ((column `((var ,(declare-variable! unit 'column)))))
          (new-loop (second (first column)) (first (last box)) (second (last box)) 1
                    (list (new-assignment (box-part copy (butlast box) column) (box-part name (butlast box) column)))))
        (new-assignment (box-part copy box) (box-part name box)))))
