;;; Where statements can jump to.

(defanalysis label-table (unit)
  "A table from each label of UNIT to its `label` statement."
  (list->table (filter-map (lambda (statement)
                             (and (statement-is? statement 'label) (list (third statement) statement)))
                           (unit-statements unit))))

(defun jump-labels (statement)
  "The labels that STATEMENT may jump to."
  (case (car statement)
    ((goto) (cddr statement))
    ((computed-goto assigned-goto arithmetic-if opaque) (drop statement 3))
    ((call bound-call intrinsic-call) (filter-map (match-lambda (`(jump ,label) label) (_ nil))
                                                  (drop statement 3)))
    ((io) (map second (collect-nodes '(jump) (fourth statement))))
    (else nil)))

(defun named-construct (unit statement name)
  "The construct that the EXIT or CYCLE STATEMENT refers to by NAME, or by none."
  (find (lambda (ancestor) (if name (eq? (third ancestor) name) (any-loop? ancestor)))
        (statement-ancestors unit statement)))

(defun jump-targets (unit statement)
  "Where STATEMENT may go, other than on: a list of (to LABEL-STATEMENT), (exit CONSTRUCT),
(cycle LOOP), (return) and (stop)."
  (match statement
    (`(,(and kind (or 'exit 'cycle)) ,_ ,name) `((,kind ,(named-construct unit statement name))))
    (`(return . ,_) '((return)))
    (`(stop ,_ ,verb . ,_) (if (eq? verb 'pause) nil '((stop))))
    (_ (append (filter-map (lambda (label)
                             (when-let (target (table-ref (label-table unit) label)) `(to ,target)))
                           (jump-labels statement))
               (and (statement-is? statement 'opaque) '((return)))))))

(defun falls-through? (unit statement)
  "Whether the statement after STATEMENT may run next, in the build with OpenMP or without."
  (case (car statement)
    ((goto assigned-goto arithmetic-if exit cycle return) (conditional-statement? unit statement))
    ((stop) (or (eq? (third statement) 'pause) (conditional-statement? unit statement)))
    (else t)))

(defanalysis label-jumps (unit)
  "Every jump to a label in UNIT, as (STATEMENT LABEL-STATEMENT)."
  (and (positive? (table-count (label-table unit)))
       (append-map (lambda (statement)
                     (filter-map (match-lambda (`(to ,target) (list statement target)) (_ nil))
                                 (jump-targets unit statement)))
                   (unit-statements unit))))

(defanalysis jumps-by-label (unit)
  "A table from the id of each label of UNIT to the statements that jump to it."
  (list->table (map (lambda (`(,id . ,jumps)) (list id (map first jumps)))
                    (group-by (compose statement-id second) (label-jumps unit)))))

(defun entered-by-jump? (unit body)
  "Whether a statement outside BODY may jump to one within it."
  (let* ((inside (and (label-jumps unit) (map statement-id (all-statements body))))
         (ids (list->set inside)))
    (any (lambda (id)
           (not (every (compose (partial set-member? ids) statement-id) (table-ref (jumps-by-label unit) id))))
         inside)))

(defanalysis backward-labels (unit)
  "The ids of the labels of UNIT that a later statement jumps to."
  (list->set (filter-map (lambda (`(,from ,to))
                           (and (> (statement-rank unit from) (statement-rank unit to))
                                (statement-id to)))
                         (label-jumps unit))))

(defanalysis jump-into-loop (unit)
  "A statement of UNIT that jumps into a loop from outside it, or nil."
  (any (lambda (`(,from ,to))
         (when-let (loop (find any-loop? (statement-ancestors unit to)))
           (and (not (inside? unit from loop)) from)))
       (label-jumps unit)))

(defun leaves? (unit target construct)
  "Whether the jump TARGET of a statement within CONSTRUCT lies outside it."
  (match target
    (`(cycle ,loop) (not (or (same-statement? loop construct) (inside? unit loop construct))))
    (`(,_ ,statement) (not (inside? unit statement construct)))
    (_ t)))

(defanalysis early-exit (unit construct)
  "The first statement within CONSTRUCT that may leave it early, or nil."
  (find (lambda (statement)
          (any (lambda (target) (leaves? unit target construct)) (jump-targets unit statement)))
        (statements-inside construct)))
