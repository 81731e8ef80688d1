;;; Local variables that rewriting has left without a use. A compiler would warn of them.

(defun all-text-seen? (unit)
  "Whether no name of UNIT can be used in a text that its statements do not show."
  (not (or (unit-has? unit 'has-contains) (unit-has? unit 'varies-with-openmp) (flow-obstacle unit)
           (contains-node? '(boundary opaque directive assertion block) (list (unit-ref unit :declarations)
                                                                              (unit-body unit))))))

(defun written-plainly? (unit declaration)
  "Whether DECLARATION stands on one line of the source as it was read, so that an edit would expand no macro."
  (when-let (`(,_ ,_ ,line ,column . ,_) (and declaration (statement-origin unit declaration)))
    (string-prefix? (squeezed-text declaration)
                    (string-downcase (join (split (substring (source-line unit line) (1- column)) " ") "")))))

(defun disused-names (unit)
  "The plain locals that the statements of UNIT named as it was read, and that only their declarations name now."
  (when-let* ((changed? (or (unit-ref unit :actions) (unit-ref unit :rewritten)))
              (before (unit-body (program-unit (unit-program unit) (unit-ref unit :index))))
              (gone (difference (mentioned-names before)
                                (map display-name (mentioned-names (unit-body (public-form unit))))))
              (seen? (all-text-seen? unit)))
    (let ((trees (map declaration-tree (filter (lambda (statement) (statement-is? statement 'declaration))
                                               (append (unit-ref unit :declarations) (unit-statements unit))))))
      (filter (lambda (name)
                (let ((entry (find-symbol unit name)))
                  (and (eq? (symbol-ref entry :class) 'variable) (type-bytes (symbol-ref entry :type))
                       (matches? (symbol-ref entry :storage) `(local ,(? (partial equal? (unit-key unit))) . ,_))
                       (subset? (symbol-ref entry :attributes) '(allocatable))
                       (not (eq? name (unit-ref unit :result)))
                       (not (calls-procedure? (symbol-ref entry :shape)))
                       (not (any (lambda (other) (mentions? (symbol-ref other :value) name)) (unit-symbols unit)))
                       (= (mention-count name trees) 1)
                       (written-plainly? unit (type-declaration (unit-ref unit :declarations) name)))))
              (and (every identity trees) (difference gone (names-in-texts (unit-body unit))))))))

(defphase drop-unused (unit)
  "Take out the declarations of local variables that rewriting has left without a use."
  (if-let (names (disused-names unit))
      (let ((plain (public-form unit)))
        (viewed (unit-with plain :declarations (fold without-entity (unit-ref plain :declarations) names)
                           :symbols (remove (lambda (entry) (member (second entry) names)) (unit-symbols plain)))))
      unit))
