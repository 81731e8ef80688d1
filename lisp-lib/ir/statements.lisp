;;; Walking and copying statements.

(defun statement-kind (statement)
  "The head of STATEMENT: `do`, `assign`...

(statement-kind '(goto 7 10)) => goto"
  (car statement))
(defun statement-id (statement)
  "The id of STATEMENT.

(statement-id '(goto 7 10)) => 7"
  (cadr statement))

(define +copy-stride+ 10000000 "An id is a copy number times this, plus the source statement's number.")
(define *last-copy* 0 "The copy number given out last.")

(defun source-id (id)
  "The id of the source statement that ID is a copy of; 0 if there is none."
  (mod id +copy-stride+))

(defun fresh-id (&optional (original 0))
  "An unused statement id, which leads to the same source as ORIGINAL."
  (inc! *last-copy*)
  (+ (* *last-copy* +copy-stride+) (source-id original)))

(defun reserve-ids! (unit)
  "Keep `fresh-id` from giving out an id of UNIT. Each thread counts for itself, and another may have changed UNIT."
  (dolist (statement (all-statements (append (unit-ref unit :declarations) (unit-body unit))))
    (set! *last-copy* (max *last-copy* (quotient (statement-id statement) +copy-stride+)))))

(defun new-statement (kind . fields)
  "A statement of KIND with a fresh id.

(fortran-text (new-statement 'continue)) => \"continue\""
  (list* kind (fresh-id) fields))

(defun new-statement? (statement)
  "Whether a pass made STATEMENT from nothing."
  (zero? (source-id (statement-id statement))))

(defun statement-blocks (statement)
  "The lists of statements directly inside STATEMENT.

(statement-blocks '(if 1 nil (var p) ((continue 2)) nil)) => (((continue 2)) nil)"
  (case (car statement)
    ((do while do-concurrent forall associate block) (list (last statement)))
    ((if where) (drop statement 4))
    ((select select-type select-rank) (map fourth (last statement)))
    (else nil)))

(defun map-blocks (f statement)
  "STATEMENT with F applied to each list of statements directly inside it; STATEMENT itself if none changes."
  (let* ((old (statement-blocks statement)) (new (map f old)))
    (if (every eq? old new) statement (with-blocks statement new))))

(defun with-blocks (statement blocks)
  "The construct STATEMENT with BLOCKS in place of its `statement-blocks`."
  (case (car statement)
    ((if where) (append (take statement 4) blocks))
    ((select select-type select-rank)
     (append (take statement 4)
             (list (map (lambda (`(case ,id ,values ,_) body) `(case ,id ,values ,body)) (last statement) blocks))))
    (else (append (butlast statement) blocks))))

(defun sharing-block (old new)
  "The list of statements OLD if NEW holds the very same, and else NEW. What is known of OLD is then found at once."
  (if (and (= (length old) (length new)) (every eq? old new)) old new))

(defun all-statements (body)
  "Every statement of the list BODY, at any depth, in source order.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(map statement-kind (all-statements (unit-body unit))) => (do assign assign)"
  (let ((found nil))
    (labels ((visit (statement)
               (push! statement found)
               (dolist (inner (statement-blocks statement)) (for-each visit inner))))
      (for-each visit body))
    (reverse found)))

(defun statements-inside (statement)
  "Every statement within STATEMENT, in source order."
  (cdr (all-statements (list statement))))

(defun statement-is? (statement . kinds)
  "Whether STATEMENT is of one of KINDS."
  (and (member (car statement) kinds) t))

(defun rewrite-statements (f body)
  "BODY with each statement replaced, bottom-up, by the list of statements that F returns for it.

(rewrite-statements (lambda (s) (list s s)) '((continue 1))) => ((continue 1) (continue 1))"
  (sharing-block body (append-map (lambda (statement) (f (map-blocks (partial rewrite-statements f) statement))) body)))

(defun replace-statements (edits body)
  "BODY with EDITS made: each is (STATEMENT REPLACEMENTS), and is not searched further."
  (let ((table (list->table (map (lambda (`(,old ,new)) (list (statement-id old) new)) edits))))
    (labels ((edit-block (statements) (sharing-block statements (append-map edit statements)))
             (edit (statement)
               (if (table-has? table (statement-id statement))
                   (table-ref table (statement-id statement))
                   (list (map-blocks edit-block statement)))))
      (edit-block body))))

(defun copy-statements (body)
  "BODY with fresh ids that lead to the same source. Labels and construct names are kept."
  (rewrite-statements
   (lambda (`(,kind ,id . ,fields))
     (let ((copy (list* kind (fresh-id id) fields)))
       (list (if (statement-is? copy 'select 'select-type 'select-rank) (renumber-cases copy) copy))))
   body))

(defun renumber-cases (statement)
  "The SELECT STATEMENT with fresh ids for its cases."
  (append (butlast statement)
          (list (map (lambda (`(case ,id . ,fields)) `(case ,(fresh-id id) ,@fields))
                     (last statement)))))

(defun construct-name (statement)
  "The construct name of STATEMENT, or nil."
  (and (statement-blocks statement) (third statement)))

(defun remark? (statement)
  "Whether STATEMENT is a comment to the compiler or to telaio rather than code."
  (statement-is? statement 'directive 'assertion 'note 'omp))

(defrecord place "Where a statement stands: its enclosing constructs, innermost first,
the remarks directly above it, and its rank in source order."
  (statement ancestors remarks rank))

(defanalysis place-table (unit)
  "A table from each statement id of UNIT to its place."
  (let ((table (make-table)))
    (labels ((visit (body ancestors)
               (let ((remarks nil))
                 (dolist (statement body)
                   (table-set! table (statement-id statement)
                               (make-place :statement statement :ancestors ancestors
                                           :remarks remarks :rank (table-count table)))
                   (set! remarks (cond ((remark? statement) (cons statement remarks))
                                       ((statement-is? statement 'label 'boundary) remarks)
                                       (else nil)))
                   (dolist (inner (statement-blocks statement))
                     (visit inner (cons statement ancestors)))))))
      (visit (unit-body unit) nil))
    table))

(defun statement-place (unit statement)
  "The place of STATEMENT, which must be in UNIT."
  (or (table-ref (place-table unit) (statement-id statement))
      (error "statement ~a is not in unit ~a" (statement-id statement) (unit-name unit))))

(defanalysis unit-statements (unit)
  "Every executable statement of UNIT, in source order.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(length (unit-statements unit)) => 3"
  (map place-statement (table-values (place-table unit))))

(defun find-statement (unit id)
  "The statement of UNIT that has ID, or nil.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(find-statement unit 0) => nil"
  (when-let (place (table-ref (place-table unit) id))
    (place-statement place)))

(defun statement-ancestors (unit statement)
  "The constructs around STATEMENT, innermost first.

(define unit (read-unit \"examples/kernels.f90\" 'wave))
(map loop-index (statement-ancestors unit (last (unit-statements unit)))) => (i j)"
  (place-ancestors (statement-place unit statement)))

(defun statement-rank (unit statement)
  "How many statements of UNIT come before STATEMENT in the source."
  (place-rank (statement-place unit statement)))

(defun remarks-above (unit statement)
  "The directives, assertions and notes that stand directly above STATEMENT."
  (place-remarks (statement-place unit statement)))

(defun same-statement? (a b)
  "Whether A and B are versions of one statement."
  (= (statement-id a) (statement-id b)))

(defun inside? (unit statement construct)
  "Whether STATEMENT lies within CONSTRUCT."
  (any (lambda (ancestor) (same-statement? ancestor construct)) (statement-ancestors unit statement)))

(defun statement-block (unit statement)
  "The list of statements that STATEMENT is directly in."
  (find (partial any (partial same-statement? statement))
        (if-let (parent (first (statement-ancestors unit statement))) (statement-blocks parent)
            (list (unit-body unit)))))

(defun next-statement (unit statement)
  "The statement that follows STATEMENT in its block, or nil."
  (second (drop-while (complement (partial same-statement? statement)) (statement-block unit statement))))

(defun statement-header (statement)
  "STATEMENT without the statements inside it."
  (map-blocks (lambda (_) nil) statement))

(defun running-statements (body)
  "The statements of BODY at any depth that have effects of their own."
  (reverse (with-running-statements nil body)))

(defun with-running-statements (found body)
  "FOUND with the `running-statements` of BODY pushed onto it."
  (dolist (statement body)
    (push! statement found)
    (case (car statement)
      ((assign call where forall) nil)
      (else (set! found (fold with-running-statements found (statement-blocks statement))))))
  found)

(defun earlier-statements (unit statement)
  "The statements that come before STATEMENT in its block and in those around it."
  (append-map (lambda (inner) (take-while (complement (partial same-statement? inner)) (statement-block unit inner)))
              (cons statement (statement-ancestors unit statement))))

(defun loops-within (unit loop statement)
  "The constructs from LOOP inwards that hold STATEMENT."
  (drop-while (complement (partial same-statement? loop)) (reverse (statement-ancestors unit statement))))

(defun owning-statement (unit loop statement)
  "The statement directly in LOOP that is STATEMENT or holds it."
  (or (second (loops-within unit loop statement)) statement))
