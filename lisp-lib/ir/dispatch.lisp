;;; Calls through a polymorphic object, and the edges that they add to the call graph.

(defun dispatched? (entry)
  "Whether the symbol ENTRY is a binding or a procedure component that is chosen at run time."
  (and (symbol-has? entry 'indirect) (string-prefix? "class::" (str (second entry)))))

(defun dispatch-targets (unit entry)
  "All that the symbol ENTRY of UNIT may run, if it is dispatched and that is known; else nil."
  (and (dispatched? entry) (overriding-targets (unit-program unit) entry)))

(defun call-targets (unit name)
  "The targets that a call of NAME in UNIT may run. They are only interfaces unless `known-procedure?` is true."
  (let ((entry (find-symbol unit name))) (or (dispatch-targets unit entry) (symbol-ref entry :targets))))

(defun known-procedure? (unit name)
  "Whether a call of NAME in UNIT can run only its `call-targets`."
  (let ((entry (find-symbol unit name)))
    (or (not (symbol-has? entry 'indirect)) (and (dispatch-targets unit entry) t))))

(defun dispatch-edges (program)
  "Each (CALLER CALLEE) by which PROGRAM may call an overriding procedure, and that the outlines lack."
  (append-map (lambda (index)
                (let ((outline (program-outline program index)))
                  (and (or (getf outline :unresolved)
                           (any (lambda (callee) (getf (program-outline program callee) :escapes))
                                (getf outline :callees)))
                       (map (partial list index)
                            (difference (dispatched-units (program-unit program index)) (getf outline :callees))))))
              (and (program-hierarchy program) (range (program-size program)))))

(defun dispatched-units (unit)
  "The indices of the units that the dispatched calls of UNIT may run."
  (unique (append-map (partial target-definitions unit)
                      (append-map (partial dispatch-targets unit) (unit-symbols unit)))))

(defun outline-changes (program)
  "(INDEX KEY VALUE...) for each outline of PROGRAM that its `dispatch-edges` change."
  (when-let (added (dispatch-edges program))
    (let* ((indices (range (program-size program)))
           (given (lambda (index key) (getf (program-outline program index) key)))
           (graph (make-graph indices
                              (append (append-map (lambda (index) (map (partial list index) (given index :callees)))
                                                  indices)
                                      added)))
           (sorted (partial sort-by identity)))
      (append-map (lambda (component)
                    (filter-map (lambda (index)
                                  (let ((callees (sorted (successors graph index)))
                                        (callers (sorted (predecessors graph index))))
                                    (and (or (rest component) (not (equal? callees (given index :callees)))
                                             (not (equal? callers (given index :callers))))
                                         (list index :callees callees :callers callers :component (sorted component)
                                               :recursive (and (or (rest component) (member index callees)) t)))))
                                component))
                  (graph-components graph)))))

(defun outline-change-table (program _)
  "A table of the `outline-changes` of PROGRAM."
  (list->table (map (lambda (`(,index . ,changes)) (list index changes))
                    (shared-fact program 'outline-changes (lambda () (outline-changes program))))))

(defun dispatching-outline (program index)
  "The `program-outline` of the unit INDEX of PROGRAM, with the calls of overriding procedures."
  (let* ((index (written-index index)) (outline (program-outline program index)))
    (if-let (changes (table-ref (recent-fact outline-change-table program nil) index))
        (apply putf outline changes)
        outline)))
