;;; What it takes to undo a nest that has run ahead of its checks: a copy of all that it may store.

(defrecord undo "The elements of the variable NAME within BOX, which has (LOW HIGH) for each dimension." (name box))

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
                                                               ,@(normal-form-after form)))))))
    (when-let (`(,conditions) (and (every (lambda (undo) (can-put-back? unit loop nest (undo-name undo))) undos)
                                   (assuring-conditions unit loop loop (append-map (partial inside-tests unit loop)
                                                                                   (joined-uses uses)))))
      (list undos conditions))))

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
          (unique (filter-map (match-lambda (`(,(or 'assign 'do) ,_ ,_ (var ,name) ,_ ,_ ,_ ,_) name)
                                            (`(assign ,_ (var ,name) ,_) name)
                                            (_ nil))
                              (all-statements body)))))

(defun can-keep? (variable)
  "Whether VARIABLE is of a plain type, and can be read and stored again unseen."
  (and (member (type-class (variable-type variable)) '(integer real complex logical))
       (not (intersection '(optional pointer volatile asynchronous) (variable-attributes variable)))
       (or (variable-shape variable) (always-readable? variable))))

(defun can-put-back? (unit loop nest name)
  "Whether the variable NAME is one that `can-keep?`, and no constant of a caller's: by what is known before LOOP, or
since the NEST for it stores into that whatever its tests give."
  (let ((variable (find-variable unit name)))
    (and (can-keep? variable) (or (definable? unit loop variable) (always-stores? name nest)))))

(defun always-stores? (name statement)
  "Whether STATEMENT stores into the variable NAME if its loops run."
  (match statement
    (`(assign ,_ (,_ ,target . ,_) ,_) (eq? target name))
    (`(do ,_ ,_ (var ,index) . ,_) (or (eq? index name) (any (partial always-stores? name) (loop-body statement))))
    (`(if ,_ ,_ ,_ . ,branches) (every (partial any (partial always-stores? name)) branches))
    (_ nil)))

(defun undo-statements (unit undos)
  "(KEEP RESTORE RELEASE), within `edit-unit`: the statements that copy what UNDOS name, put it back, and free the
copies."
  (let* ((copies (map (lambda (undo)
                        (declare-variable! unit (str (display-name (undo-name undo)) "_before") :like (undo-name undo)
                                           :attributes (and (undo-box undo) '(allocatable))
                                           :shape (map (constantly '(bounds nil nil)) (undo-box undo))))
                      undos))
         (arrays (filter second (map (lambda (copy undo) (list copy (undo-box undo) nil)) copies undos))))
    (list (append (allocation-statements arrays 'allocate) (map (partial keeping-statement unit) undos copies))
          (map (lambda (undo copy) (new-assignment (box-part (undo-name undo) (undo-box undo)) `(var ,copy)))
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
