;;; For each file or folder given: no statement is opaque, each body prints as text that parses to the
;;; same tree, and, after the argument `analyses`, every flow analysis runs.

(use-internal display-name remark? statement-flags statement-is?)

(defun without-ids (body)
  "BODY with every id zero, and without what does nothing: a label is printed on a CONTINUE."
  (rewrite-statements (match-lambda
                       (`(,(or 'declaration 'boundary 'directive 'assertion 'note 'continue) . ,_) nil)
                       (`(,(and kind (or 'select 'select-type 'select-rank)) ,_ ,name ,selector ,cases)
                        `((,kind 0 ,name ,selector ,(map (lambda (`(case ,_ . ,fields)) `(case 0 ,@fields)) cases))))
                       (`(,kind ,_ . ,fields) `((,kind 0 ,@fields))))
                      body))

(defun unnumbered (tree)
  "TREE without the numbers that keep the names of constructs apart."
  (rewrite (lambda (node) (map (lambda (item) (if (symbol? item) (display-name item) item)) node)) tree))

(defun reprinted (unit)
  "UNIT with statements that lead to no source, so that export prints each from the tree. Text that is
included, behind !$ or around # lines cannot be replaced."
  (if (any (lambda (statement) (or (statement-flags unit statement) (statement-is? statement 'boundary)))
           (unit-statements unit))
      unit
      (unit-with unit :body (rewrite-statements (lambda (statement)
                                                  (list (if (or (remark? statement)
                                                                (statement-is? statement 'declaration))
                                                            statement
                                                            (with-new-ids statement))))
                                                (unit-body unit)))))

(defun with-new-ids (statement)
  "STATEMENT, and its cases if it has any, as if a pass had made them."
  (match statement
    (`(,(and kind (or 'select 'select-type 'select-rank)) ,_ ,name ,selector ,cases)
     (new-statement kind name selector (map with-new-ids cases)))
    (`(,kind ,_ . ,fields) (apply new-statement kind fields))))

(define +analyses+
  (list block-graph dominance-frontiers postdominators natural-loops irreducible-regions control-dependences
        live-variables def-use-chains available-expressions very-busy-expressions available-copies constant-variables))

(define total 0)
(dolist (path (without "analyses" *arguments*))
  (let ((units (fortran_front_end path))
        (folder (format "printed/~a/" (join (split (join (split path "/") "_") ".") "_")))
        (tree (compose unnumbered without-ids unit-body)))
    (export-fortran (map reprinted units) folder)
    (for-each (lambda (unit again)
                (inc! total)
                (assert (not (contains-node? '(opaque) (list (unit-body unit) (unit-ref unit :declarations))))
                        "~a has an opaque statement" (unit-key unit))
                (assert (not (unit-problem unit)) "~a: ~a" (unit-key unit) (unit-problem unit))
                (for-each (lambda (before after)
                            (assert (equal? before after) "~a: ~s reads back as ~s" (unit-ref unit :file) before after))
                          (append (tree unit) '(end)) (append (tree again) '(end)))
                (when (member "analyses" *arguments*)
                  (dolist (analysis +analyses+) (analysis unit))))
              units (fortran_front_end folder))))
(println total " units")
