;;; An allocatable array in place of one that a loop scatters into. The threads' copies of it lie on the heap, and its
;;; size is known.

(defrecord scatter "The BOUNDS of the part of VARIABLE that a loop may update, each (LOW HIGH). If the last HIGH is nil,
a search finds it from the statements UPDATES. The array may then end within its last column, at the row TOP."
  (variable bounds updates top))

(defun declared-scatter (unit loop variable)
  "The scatter for VARIABLE in LOOP by its own bounds, or nil if another array cannot take its place."
  (let* ((name (variable-name variable))
         (bounds (map-indexed (partial written-bounds variable) (variable-shape variable)))
         (updates (element-updates unit loop variable)))
    (and (not (variable-whole variable))
         (subset? (variable-attributes variable)
                  '(dummy hosted saved initialized captured implicit intent-inout intent-out contiguous pointer target))
         (or updates (not (intersection '(pointer target) (variable-attributes variable))))
         (not (any (lambda (use) (reference-indirect (second use))) (variable-uses unit loop variable)))
         (not (any (lambda (`(intrinsic ,inquiry . ,operands))
                     (and (eq? (intrinsic-family inquiry) 'inquiry) (mentions? operands name)))
                   (collect-nodes '(intrinsic) loop)))
         (not (placement-obstacle unit loop (list `(var ,name) (remove (partial member nil) bounds))))
         (make-scatter :variable variable :bounds bounds :updates updates))))

(defun written-bounds (variable k `(bounds ,low ,high))
  "(LOW HIGH) for the dimension K of VARIABLE, from 0, as expressions. The inquiries give 1 and 0 for an empty one."
  (let ((inquiry (lambda (name) `(intrinsic ,name (var ,(variable-name variable)) ,(1+ k)))))
    (cond ((equal? high '(text "*")) (list low nil))
          ((and (integer? low) (integer? high)) (if (< high low) '(1 0) (list low high)))
          ((and (member low '(nil 1)) (not (deferred-shape? variable))) (list 1 (inquiry 'ubound)))
          (else (map inquiry '(lbound ubound))))))

(defun endless? (scatter)
  "Whether the last upper bound of SCATTER is not known."
  (null? (second (last (scatter-bounds scatter)))))

(defun last-start (scatter)
  "The last lower bound of SCATTER if it is a number, else nil."
  (let ((low (first (last (scatter-bounds scatter))))) (and (integer? low) low)))

(defun with-end (scatter high)
  "SCATTER with HIGH for its last upper bound."
  (scatter-with scatter :bounds `(,@(butlast (scatter-bounds scatter)) (,(last-start scatter) ,high))))

(defun with-callers-end (unit loop scatter)
  "(UNIT SCATTER), with the upper bound that the callers of UNIT give SCATTER at LOOP if it has none; or nil."
  (if (endless? scatter)
      (when-let* ((low (last-start scatter))
                  (`(,named ,extent) (if-let (constant (callers-extent unit (scatter-variable scatter)))
                                         (list unit constant)
                                         (allocated-length unit loop (scatter-variable scatter)))))
        (list named (with-end scatter (plus extent (1- low)))))
      (list unit scatter)))

(defun allocated-length (unit loop variable)
  "(UNIT LENGTH): the `callers-size` of the vector VARIABLE as an expression that can stand before LOOP, and UNIT with
the names for it; or nil."
  (when-let (`(,type ,extents) (and (= (variable-rank variable) 1) (callers-size unit variable)))
    (let* ((foreign (substitute (map (lambda (`(global ,own ,entry))
                                       `((global ,own ,entry) (var ,(make-outsider :variable own :entry entry))))
                                     (collect-nodes '(global) extents))
                                extents))
           (named (with-outsiders unit (outsiders-in foreign)))
           (own (with-own-names named foreign))
           (factors (map (lambda (extent) `(intrinsic max 0 ,extent)) own))
           (length (fold (partial list '*) (if (rest own) `(intrinsic int ,(first factors) 8) (first factors))
                         (rest factors))))
      (and (equal? type (variable-type variable)) (null? (outsiders-in own))
           (not (placement-obstacle (with-uses named own) loop (list length)))
           (list (with-uses named own) length)))))

(defun end-variables (scatter make)
  "(END TOP) as MAKE gives them for a suffix: the last column of SCATTER that is updated, and the last row of that. With
one dimension TOP is nil."
  (list (make "_end") (and (rest (scatter-bounds scatter)) (make "_top"))))

(defun searchable? (unit scatter)
  "Whether a search can find the last element that is updated of the open-ended SCATTER."
  (and (last-start scatter) (end-type unit scatter)
       (match (scatter-bounds scatter)
         (`(,_) t)
         (`(,_ ,_) (and (intrinsic-available? unit 'merge) (end-type unit scatter first)
                        (not (eq? (type-class (variable-type (scatter-variable scatter))) 'logical))))
         (_ nil))))

(defun end-search (unit loop scatters ends)
  "The body of a loop that raises the `end-variables` ENDS to the last subscripts at which LOOP updates their one of the
open-ended SCATTERS; or nil."
  (and (intrinsic-available? unit 'max) (every (partial searchable? unit) scatters)
       (loop-slice unit loop (loop-body loop) (append-map end-edits scatters ends) loop)))

(defun end-edits (scatter `(,end ,top))
  "The edits that put, in place of each update of SCATTER, those of its `end-variables` END and TOP."
  (map (lambda (update)
         (let* ((row (third (third update)))
                (column (last (third update)))
                (later `(or (> ,column ,end) (paren (and (== ,column ,end) (> ,row ,top))))))
           `(,update (,@(and top (list (new-assignment top `(intrinsic merge ,row ,top ,later))))
                      ,(new-assignment end `(intrinsic max ,end ,column))))))
       (scatter-updates scatter)))

(defun end-type (unit scatter &optional (which last))
  "The one type of the last subscripts in the updates of SCATTER, or of those that WHICH selects; or nil."
  (match (unique (map (lambda (update) (expression-type unit (which (cddr (third update))))) (scatter-updates scatter)))
    (`(,(and type `(integer ,(or 4 8)))) type)
    (_ nil)))

(defun scatter-extents (scatter)
  "The extents of SCATTER."
  (map (lambda (`(,low ,high)) (plus (minus high low) 1)) (scatter-bounds scatter)))

(defun with-heap-copies (unit loop scatters test)
  "(UNIT VERSION), where VERSION is LOOP on allocatable copies of SCATTERS, and runs in its place if the conditions that
TEST gives for them hold. Those that are open-ended must have an `end-search`."
  (with-versions unit loop
                 (lambda (asserted)
                   (let* ((`(,open ,closed) (partition endless? scatters))
                          (ends (map (partial declare-end! unit) open))
                          (found (lambda (scatter `(,end ,top)) (scatter-with (with-end scatter end) :top top)))
                          (sized (append (map found open ends) closed))
                          (`(,version . ,statements) (on-heap-copies unit loop sized asserted)))
                     `(,version
                       ,@(and open (search-statements unit loop open ends))
                       ,@(if-let (conditions (test sized))
                             (list (new-if (conjunction conditions) statements
                                           (list (new-note 'serial "the same loop, for when the test above fails")
                                                 loop)))
                             statements))))))

(defun declare-end! (unit scatter)
  "The `end-variables` of SCATTER, declared within `edit-unit`."
  (end-variables scatter
                 (lambda (suffix)
                   `(var ,(declare-variable! unit (str (variable-label (scatter-variable scatter)) suffix)
                                             :type (end-type unit scatter (if (equal? suffix "_top") first last)))))))

(defun search-statements (unit loop scatters ends)
  "The statements that set ENDS by the `end-search` for SCATTERS, within `edit-unit`."
  `(,@(append-map (lambda (scatter `(,end ,top))
                    (cons (new-assignment end (1- (last-start scatter))) (and top (list (new-assignment top 0)))))
                  scatters ends)
    ,(new-note 'serial "finds how much of the array the loop updates")
    ,(loop-copy-with unit loop (end-search unit loop scatters ends))))

(defun on-heap-copies (unit loop scatters asserted)
  "(VERSION STATEMENT...): LOOP on new arrays for SCATTERS, and the statements that run it; within `with-versions`."
  (let* ((names (map (compose variable-name scatter-variable) scatters))
         (copies (map (lambda (name scatter)
                        (declare-variable! unit (str (display-name name) "_sum") :like name :attributes '(allocatable)
                                           :shape (map (constantly '(bounds nil nil)) (scatter-bounds scatter))))
                      names scatters))
         (renamed (partial rewrite (match-lambda (`(,(and head (or 'var 'element)) ,name . ,subscripts)
                                                  `(,head ,(lookup name (zip names copies) name) ,@subscripts))
                                                 (other other))))
         (parts (lambda (arrays) (append-map existing-sections scatters arrays)))
         (version (renamed (loop-copy-with unit loop (loop-body loop)))))
    `(,version
      ,(apply new-statement 'allocation 'allocate nil (map scatter-section scatters copies))
      ,@(append-map last-column-cleared scatters copies)
      ,@(map new-assignment (parts copies) (parts names))
      ,@(renamed (asserted)) ,version
      ,@(map new-assignment (parts names) (parts copies))
      ,(apply new-statement 'allocation 'deallocate nil (map (partial list 'var) copies)))))

(defun scatter-section (scatter array)
  "The section of ARRAY with the bounds of SCATTER."
  `(element ,array ,@(map (lambda (`(,low ,high)) `(range ,low ,high nil)) (scatter-bounds scatter))))

(defun last-column (scatter array top)
  "The section of ARRAY for the last column of SCATTER, down to the row TOP. It is empty if there is no column."
  (let ((`((,low ,_) (,start ,end)) (scatter-bounds scatter)))
    `(element ,array (range ,low ,top nil) (range ,(maximum-of start end) ,end nil))))

(defun existing-sections (scatter array)
  "Sections of ARRAY that hold all that is updated of SCATTER, and nothing past the end of the user's array."
  (if-let (top (scatter-top scatter))
      (list (scatter-section (with-end scatter (minus (second (last (scatter-bounds scatter))) 1)) array)
            (last-column scatter array top))
      (list (scatter-section scatter array))))

(defun last-column-cleared (scatter copy)
  "The statements that define what the `existing-sections` of SCATTER leave out of its COPY."
  (and (scatter-top scatter)
       (list (new-assignment (last-column scatter copy (second (first (scatter-bounds scatter)))) 0))))
