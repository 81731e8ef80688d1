;;; For each file or folder given: no statement is opaque, each body prints as text that parses to the
;;; same tree, and, after the argument `analyses`, every flow analysis runs.

(defun without-ids (body)
  "BODY with every id zero, and without what does not run."
  (rewrite-statements (match-lambda
                       (`(,(or 'declaration 'boundary 'directive 'assertion 'note) . ,_) nil)
                       (`(,(and kind (or 'select 'select-type 'select-rank)) ,_ ,name ,selector ,cases)
                        `((,kind 0 ,name ,selector ,(map (lambda (`(case ,_ . ,fields)) `(case 0 ,@fields)) cases))))
                       (`(,kind ,_ . ,fields) `((,kind 0 ,@fields))))
                      body))

(defun unnumbered (tree)
  "TREE without the numbers that keep the names of constructs apart."
  (rewrite (lambda (node) (map (lambda (item) (if (symbol? item) (display-name item) item)) node)) tree))

(defun self-contained? (unit)
  "Whether the body of UNIT can be parsed alone. Text alone cannot name a type, a namelist or the locals of a
construct, and cannot tell which procedure a generic name stands for."
  (not (or (contains-node? '(structure block associate select-type select-rank namelist do-concurrent forall) (unit-body unit))
           (contains-node? '(defined-assign defined-operation bound-call bound-function) (unit-body unit)))))

(define analyses nil)
(define units 0)
(dolist (path *arguments*)
  (if (equal? path "analyses")
      (set! analyses (list block-graph dominance-frontiers postdominators natural-loops irreducible-regions control-dependences
                           live-variables def-use-chains available-expressions very-busy-expressions available-copies constant-variables))
      (dolist (unit (fortran_front_end path))
        (inc! units)
        (assert (not (contains-node? '(opaque) (list (unit-body unit) (unit-ref unit :declarations)))) "~a has an opaque statement" (unit-key unit))
        (assert (not (unit-problem unit)) "~a: ~a" (unit-key unit) (unit-problem unit))
        (when-let (again (and (self-contained? unit)
                              (try (parse-statements unit (fortran-text (unit-body unit))) (catch fault (error "~a: ~a" path (error-message fault))))))
          (for-each (lambda (before after) (assert (equal? before after) "~a: ~s reads back as ~s" path before after))
                    (append (unnumbered (without-ids (unit-body unit))) '(end)) (append (unnumbered (without-ids again)) '(end))))
        (dolist (analysis analyses) (analysis unit)))))
(println units " units")
