;;; Array statements that use a virtual array, as loops over its elements.

(defun uses-array? (names statement)
  "Whether STATEMENT itself uses an array with one of NAMES."
  (and (intersection names (mentioned-names (statement-header statement))) t))

(defun with-element-loops (unit variables)
  "(UNIT RARE): UNIT with loops for the array statements that use one of the arrays VARIABLES. RARE has the ids of the
statements that stay as they were written, for when the test of their loops fails."
  (let ((names (append-map (partial names-for unit) variables)))
    (if (any (partial needs-elements? unit names) (unit-statements unit))
        (let* ((view (viewed (with-plain-statements unit names)))
               (runs (filter-map (lambda (statement)
                                   (when-let* ((needed? (and (needs-elements? view names statement)
                                                             (not (member 'matmul (called-intrinsics statement)))))
                                               (lowering (statement-lowering view statement)))
                                     (and (lowering? lowering) (run-alone view lowering))))
                                 (array-statements view)))
               (`(,lowered . ,written)
                (if runs (with-runs-lowered view (map (lambda (run) (make-run-choice :run run :serial t)) runs))
                    `(,view))))
          (list (public-form (with-matched-kinds view lowered)) (append-map rare-ids written)))
        (list unit nil))))

(defun needs-elements? (unit names statement)
  "Whether STATEMENT uses an array with one of NAMES in a way that cannot be paged, in a place that can be."
  (and (if (statement-is? statement 'where 'forall)
           (intersection names (mentioned-names statement))
           (and (uses-array? names statement) (not (pageable-use? unit names statement))))
       (not (unpageable-place? unit statement))))

(defun rare-ids (statements)
  "The ids of those of STATEMENTS, which a lowering has written, that stand in a branch with no loop."
  (append-map (lambda (construct)
                (append-map (lambda (branch) (and (not (contains-node? '(do) branch)) (map statement-id branch)))
                            (statement-blocks construct)))
              (collect-nodes '(if) statements)))

(defun with-plain-statements (unit names)
  "UNIT with plain array statements for the work on an array with one of NAMES that others do in passing: filling what
they allocate, or reducing what they print."
  (edit-unit unit (lambda ()
                    (filter-map (lambda (statement)
                                  (when-let* ((needed? (needs-elements? unit names statement))
                                              (apart (plain-statements unit names statement)))
                                    (list statement apart)))
                                (unit-statements unit)))))

(defun plain-statements (unit names statement)
  "The `with-plain-statements` of STATEMENT, or nil."
  (let* ((rank (lambda (name) (length (symbol-ref (find-symbol unit name) :shape))))
         (all-of (lambda (name) `(element ,name ,@(make-list (rank name) '(range nil nil nil))))))
    (match statement
      (`(allocation ,id allocate ,(and options `((keyword source ,value))) . ,objects)
       :when (and (scalar-expression? unit value) (not (calls-procedure? value)))
       (let ((`(,own ,others) (partition (lambda (object) (and (array-node? names object) (cddr object))) objects)))
         (and own
              `(,@(and others `((allocation ,id allocate ,options ,@others)))
                ,@(append-map (lambda (object) (list (new-statement 'allocation 'allocate nil object)
                                                     (new-assignment (all-of (second object)) value)))
                              own)))))
      (`(assign ,id (var ,target) (var ,source))
       :when (and (symbol-has? (find-symbol unit target) 'allocatable) (= (rank target) (rank source))
                  (type-bytes (symbol-type unit target))
                  (every (partial intrinsic-available? unit) '(allocated size lbound ubound)))
       `(,@(allocation-like target source (rank target)) (assign ,id ,(all-of target) ,(all-of source))))
      (`(io ,id ,(and verb (or 'print 'write)) ,specifiers . ,items)
       :when (not (or (calls-procedure? items) (contains-node? '(implied-do) items)))
       (let ((saved (filter-map (partial saved-reduction unit names) (unique (collect-nodes '(intrinsic) items)))))
         (and saved
              `(,@(map (lambda (`(,call ,variable)) (new-assignment variable call)) saved)
                (io ,id ,verb ,specifiers ,@(substitute saved items))))))
      (_ nil))))

(defun saved-reduction (unit names call)
  "(CALL VARIABLE) with a new variable, within `edit-unit`, if the intrinsic CALL reduces an array with one of NAMES to
a scalar; else nil."
  (let ((type (expression-type unit call)))
    (and (eq? (intrinsic-family (second call)) 'transformational) (scalar-expression? unit call) (type-bytes type)
         (intersection names (mentioned-names call)) (not (static-locals? unit))
         (list call `(var ,(declare-variable! unit (str (second call) "_printed") :type type))))))

(defun allocation-like (target source rank)
  "Statements that allocate TARGET as the assignment of SOURCE, which has its RANK, would."
  (let ((asked (lambda (inquiry name) (map (partial bound-inquiry inquiry `(var ,name)) (range 1 (1+ rank)))))
        (allocated `(intrinsic allocated (var ,target))))
    (list (new-if allocated
                  (list (new-if (disjunction (map (partial list '/=) (asked 'size target) (asked 'size source)))
                                (list (new-statement 'allocation 'deallocate nil `(var ,target))))))
          (new-if `(not ,allocated)
                  (list (new-statement 'allocation 'allocate nil
                                       `(element ,target ,@(map (lambda (lower upper) `(range ,lower ,upper nil))
                                                                (asked 'lbound source) (asked 'ubound source)))))))))
