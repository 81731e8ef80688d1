;;; Reaching definitions, and the chains between definitions and uses.
;;; A definition is (NAME NODE), where NODE is `entry` for the value that NAME has on entry.

(defanalysis definition-sets (unit)
  "A table from each variable's name to the set of its definitions in UNIT."
  (list->table (map (lambda (`(,name . ,definitions)) (list name (list->set definitions)))
                    (group-by first (append (map (lambda (variable) (list (variable-name variable) 'entry))
                                                 (unit-variables unit))
                                            (append-map (partial definitions-made unit)
                                                        (running-statements (unit-body unit))))))))

(defun definitions-made (unit statement)
  "The definitions that STATEMENT may make."
  (map (lambda (name) (list name (statement-id statement))) (set->list (may-write unit statement))))

(defun node-definitions (unit node)
  "(MADE KILLED): the sets of the definitions that the flow graph's NODE makes and ends."
  (let ((of-names (lambda (names) (apply set-union empty-set (map (partial table-ref (definition-sets unit)) names)))))
    (match node
      ((? integer?) (let ((statement (find-statement unit node)))
                      (list (list->set (definitions-made unit statement))
                            (of-names (set->list (must-overwrite unit statement))))))
      (`(next ,id) (let ((name (variable-name (find-variable unit (loop-index (find-statement unit id))))))
                     (list (set-of (list name id)) (of-names (list name)))))
      (_ (list empty-set empty-set)))))

(defanalysis reaching-definitions (unit)
  "The solution that gives, at each node of UNIT, the set of the (NAME NODE) whose value NAME may hold.
The steps of a DO loop count as definitions by its DO statement.

(define unit (read-unit \"examples/scalars.f90\" 'constants))
(define reaching (set->list (fact-before (reaching-definitions unit) 'exit)))
(count (lambda (definition) (eq? (first definition) 'k)) reaching) => 2"
  (let ((effects (memoized (partial node-definitions unit))))
    (solve-flow (flow-graph unit)
                :boundary (list->set (map (lambda (variable) (list (variable-name variable) 'entry))
                                          (unit-variables unit)))
                :initial empty-set
                :join set-union
                :transfer (lambda (node reaching)
                            (let ((`(,made ,killed) (effects node)))
                              (set-union (set-difference reaching killed) made))))))

(defanalysis use-def-chains (unit)
  "A table from each use (NAME NODE) in UNIT to the nodes whose definitions of NAME reach it.

(define unit (read-unit \"examples/scalars.f90\" 'constants))
(length (table-ref (use-def-chains unit) (list 'k (statement-id (last (unit-statements unit)))))) => 2"
  (list->table
   (append-map (lambda (statement)
                 (let ((reaching (fact-before (reaching-definitions unit) (statement-id statement))))
                   (map (lambda (name)
                          (list (list name (statement-id statement))
                                (map second
                                     (set->list (set-intersection reaching
                                                                  (table-ref (definition-sets unit) name empty-set))))))
                        (set->list (may-read unit statement)))))
               (running-statements (unit-body unit)))))

(defanalysis def-use-chains (unit)
  "A table from each definition (NAME NODE) in UNIT to the nodes that may read it.

(length (table-ref (def-use-chains (read-unit \"examples/kernels.f90\" 'wave)) '(n entry))) => 2"
  (list->table (map (lambda (`(,definition . ,links)) (list definition (map second links)))
                    (group-by first (append-map (lambda (`((,name ,use) ,sources))
                                                  (map (lambda (source) `((,name ,source) ,use)) sources))
                                                (table->list (use-def-chains unit)))))))
