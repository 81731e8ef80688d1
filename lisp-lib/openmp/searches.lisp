;;; The statements that merge the threads' results of a search.

(defun loop-searches (unit loop sharings)
  "The searches of LOOP whose variables have SHARINGS."
  (map second (group-by (compose statement-id search-statement)
                        (map (lambda (sharing) (search-for unit loop (sharing-variable sharing))) sharings))))

(defun beats-condition (search loop own whole at at-whole)
  "Whether the value OWN, met in the iteration AT of LOOP, is the one that SEARCH keeps and not WHOLE, met in AT-WHOLE."
  (let ((first-wins? (and (member (search-relation search) '(> <)) t)))
    `(or (,(if (eq? (search-operator search) 'maxloc) '> '<) ,own ,whole)
         (paren (and (== ,own ,whole) (,(if (eq? first-wins? (positive? (literal-step loop))) '< '>) ,at ,at-whole))))))

(defun search-merge (unit loop search)
  "The hand-merge for SEARCH in LOOP, within `edit-unit`."
  (let* ((stem (display-name (search-best search)))
         (new (lambda (suffix type) `(var ,(declare-variable! unit (str stem suffix) :type type))))
         (index-type (symbol-type unit (loop-index loop)))
         (owns (map (partial list 'var) (search-names search)))
         (values (map (partial copied-value unit) owns))
         (wholes (map (partial shared-twin! unit) owns))
         (`(,at ,at-whole) (list (new "_at" index-type) (new "_at_all" index-type)))
         (`(,met ,met-whole) (list (new "_met" '(logical 4)) (new "_met_all" '(logical 4))))
         (`(,yes ,no) '((literal (logical 4) ".true." nil) (literal (logical 4) ".false." nil)))
         (branch (search-statement search)))
    (make-hand-merge
     :private (list at met)
     :before (append (append-map (partial twin-start unit) owns wholes)
                     (map new-assignment (list at-whole met-whole) (list 0 no)))
     :start (map new-assignment `(,@owns ,met) `(,@wholes ,no))
     :additions `((,(last (nth 4 branch)) nil ,(map new-assignment (list at met) (list (loop-variable loop) yes))))
     :end (list (new-if met
                        (list (new-if `(or (not ,met-whole)
                                           ,(beats-condition search loop (first owns) (first wholes) at at-whole))
                                      (map new-assignment `(,@wholes ,at-whole ,met-whole) `(,@values ,at ,yes))))))
     :after (append-map (partial twin-end unit) owns wholes))))
