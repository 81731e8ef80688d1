;;; Making a changed unit.

(defun edit-unit (unit make-edits)
  "UNIT with the edits that MAKE-EDITS returns, each (STATEMENT REPLACEMENTS), and with the
variables that it declares. With no edits, UNIT itself.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(unit-body (edit-unit unit (lambda () `((,(find-loop unit 'i) nil))))) => nil"
  (parameterize ((*new-symbols* nil) (*new-names* (make-table)))
    (if-let (edits (make-edits))
        (with-found-symbols (unit-with unit
                                       :body (replace-statements edits (unit-body unit))
                                       :symbols (if *new-symbols*
                                                    (append (unit-symbols unit) (reverse *new-symbols*))
                                                    (unit-symbols unit))))
        unit)))

(defun replace-statement (unit statement replacements)
  "UNIT with the list REPLACEMENTS in place of STATEMENT.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(loop-indices (replace-statement unit (find-loop unit 'i) nil)) => nil"
  (edit-unit unit (lambda () `((,statement ,replacements)))))

(defun duplicate-statements (unit body)
  "A copy of BODY that can stand beside it: its labels and construct names are new.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(equal? (duplicate-statements unit (unit-body unit)) (unit-body unit)) => nil"
  (let* ((statements (all-statements body))
         (labels-inside (filter-map (match-lambda (`(label ,_ ,label) label) (_ nil)) statements))
         (relabelled (zip labels-inside (fresh-labels! unit (length labels-inside))))
         (renamed (map (lambda (name) (list name (fresh-construct-name! unit name)))
                       (filter-map construct-name statements))))
    (rewrite-statements (lambda (statement) (list (rename-targets statement relabelled renamed)))
                        (copy-statements body))))

(defun rename-targets (statement labels names)
  "STATEMENT with its labels and construct names replaced as the lists LABELS and NAMES say."
  (let ((label (lambda (old) (lookup old labels old)))
        (name (lambda (old) (lookup old names old))))
    (match statement
      (`(,(and kind (or 'label 'goto)) ,id ,old) `(,kind ,id ,(label old)))
      (`(,(and kind (or 'computed-goto 'arithmetic-if)) ,id ,value . ,old)
       `(,kind ,id ,value ,@(map label old)))
      (`(,(and kind (or 'exit 'cycle)) ,id ,old) `(,kind ,id ,(name old)))
      (`(,kind ,id ,old . ,fields) :when (statement-blocks statement) `(,kind ,id ,(name old) ,@fields))
      (_ (rewrite (match-lambda (`(jump ,old) `(jump ,(label old))) (other other)) statement)))))

(defun later-branches (construct)
  "The ELSE IF or ELSEWHERE branches of CONSTRUCT. Each is a nameless construct, alone in the last block of another."
  (match construct
    (`(,(and kind (or 'if 'where)) ,_ ,_ ,_ ,_ (,(and branch `(,(? (partial eq? kind)) ,_ nil . ,_))))
     (cons branch (later-branches branch)))
    (_ nil)))

(defun branch-names (body)
  "(ID NAME) for each of the `later-branches` of each construct in BODY that has a NAME."
  (append-map (lambda (construct)
                (map (lambda (branch) (list (statement-id branch) (construct-name construct)))
                     (later-branches construct)))
              (filter construct-name (collect-nodes '(if where) body))))

(defun with-branches-renamed (before unit)
  "UNIT, which was BEFORE, with no way back to the text of a branch that has left its named construct. That text may
hold the name."
  (if-let (old (map (lambda (`(,id ,name)) (list (source-id id) name)) (branch-names (unit-body before))))
      (let* ((new (branch-names (unit-body unit)))
             (renewed (lambda (statement)
                        (let* ((id (statement-id statement))
                               (name (and (positive? (source-id id)) (lookup (source-id id) old))))
                          (list (if (and name (statement-is? statement 'if 'where) (not (eq? name (lookup id new))))
                                    (apply new-statement (car statement) (cddr statement))
                                    statement))))))
        (unit-with unit :body (rewrite-statements renewed (unit-body unit))))
      unit))

(defun record-action (unit loop text &key threaded)
  "UNIT with TEXT added to what the report says was done with LOOP.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(length (unit-ref (record-action unit (find-loop unit 'i) \"looked at\") :actions)) => 1"
  (unit-with unit :actions (cons (list (source-id (statement-id loop)) text threaded)
                                 (unit-ref unit :actions))))

(defun rewrite-unit (f unit)
  "UNIT with F applied to each node of its statements, innermost first.

(define shift (read-unit \"examples/kernels.f90\" 'shift))
(define unit (rewrite-unit (match-lambda (`(* 2 ,x) `(+ ,x ,x)) (other other)) shift))
(fortran-text (fourth (second (unit-statements unit)))) => \"a(i) + a(i)\""
  (let ((body (rewrite f (unit-body unit))))
    (if (eq? body (unit-body unit)) unit (with-found-symbols (unit-with unit :body body)))))

(define *found-symbols* (make-table)
  "For each (PROGRAM INDEX), a table of the symbols that `fortran-statements` has found outside that unit's own.")

(defun fortran-statements (unit text)
  "The statements written in TEXT, of any kind, with fresh ids and with their names resolved in UNIT. They may name what
its host or a module gives it, a new external procedure and, within `edit-unit`, the new variables.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(map statement-kind (fortran-statements unit \"a(1) = 0; print *, n; call tick(n)\")) => (assign io call)"
  (let* ((found (table-ensure! *found-symbols* (list (unit-program unit) (unit-ref unit :index)) make-table))
         ;; The names of an earlier text's constructs are not given out again.
         (taken (filter (lambda (entry) (not (eq? (second entry) (display-name (second entry))))) (table-values found)))
         (`(,statements ,symbols)
          (read-statements (unit-with unit :symbols (append (unit-symbols unit) *new-symbols* taken)) text)))
    (dolist (entry symbols) (table-set! found (second entry) entry))
    (copy-statements statements)))

(defun used-names (tree)
  "The names in TREE that a symbol table has: those of variables, constants, procedures and components."
  (unique (append (map second (collect-nodes '(var element function statement-function bound-function defined-operation)
                                             tree))
                  (map third (collect-nodes '(call bound-call defined-assign component) tree)))))

(defun with-found-symbols (unit)
  "UNIT with the symbols that `fortran-statements` has found for the names in its body."
  (if-let (found (and (positive? (table-count *found-symbols*))
                      (table-ref *found-symbols* (list (unit-program unit) (unit-ref unit :index)))))
      (match (filter-map (lambda (name) (and (not (find-symbol unit name)) (table-ref found name)))
                         (used-names (unit-body unit)))
        (nil unit)
        (entries (unit-with unit :symbols (append entries (unit-symbols unit)))))
      unit))
