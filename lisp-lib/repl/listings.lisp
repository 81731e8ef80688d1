;;; The results of analyses, with a line for each entry.

(define +unit-in-hand+ (make-vector 1)
  "Holds the unit that a public function was last given. A table of nodes does not know whose they are.")

(defun listing (unit value)
  "VALUE with a line for each entry, or nil if it has no such form. UNIT is that of its nodes, if it has any."
  (cond ((table? value) (table-listing unit value))
        ((graph? value) (graph-listing unit value))
        ((solution? value) (solution-listing unit value))
        ((vector? value) (str "vector " (pretty-string (vector->list value))))
        ((entry-line unit value))
        ((pair? value) (let ((lines (map (partial entry-line unit) value)))
                         (and (every identity lines) (join lines "\n"))))
        (else nil)))

(defun entry-line (unit value)
  "A line for VALUE, if it is a dependence, a refusal or a natural loop of UNIT; else nil."
  (cond ((dependence? value) (dependence-line unit value))
        ((refusal? value) (format "line ~a: ~a~a" (refusal-line value) (refusal-message value)
                                  (if (refusal-hint value) (str "; " (refusal-hint value)) "")))
        ((and (natural-loop? value) (flow-nodes? unit (set->list (natural-loop-nodes value))))
         (format "loop at ~a: ~a" (node-name unit (natural-loop-header value))
                 (nodes-text unit (natural-loop-nodes value))))
        (else nil)))

(defun dependence-line (unit dependence)
  "DEPENDENCE, which may be one of UNIT, as in `flow a(i) [line 4] -> a(i-1) [line 5]  over (i): (<), distance (1)`."
  (let ((end (lambda (access)
               (let* ((statement (access-statement access)) (id (statement-id statement))
                      (own? (and unit
                                 (member statement (list (find-statement unit id) (find-statement (viewed unit) id))))))
                 (str (access-text access) (if own? (str " [" (node-name unit id) "]") ""))))))
    (format "~a ~a -> ~a  over ~a: ~a, distance ~a~a" (padded (str (dependence-kind dependence)) 6)
            (end (dependence-source dependence)) (end (dependence-sink dependence))
            (map (compose display-name loop-index) (dependence-loops dependence)) (dependence-directions dependence)
            (map (lambda (distance) (or distance '?)) (dependence-distances dependence))
            (if (eq? (dependence-test dependence) 'exact) "" (str ", assumed: " (dependence-test dependence))))))

(defun flow-nodes? (unit nodes)
  "Whether NODES are all of the flow graph of UNIT, which may be nil."
  (and unit (every (partial graph-node? (flow-graph unit)) nodes)))

(defun node-name (unit node)
  "A short name for NODE of the flow graph of UNIT."
  (match node
    ((? integer?) (let ((statement (find-statement unit node)))
                    (if (new-statement? statement) (str "new " node) (str "line " (statement-line unit statement)))))
    (`(next ,id) (str "next of " (node-name unit id)))
    (_ (str node))))

(defun node-heading (unit node)
  "NODE of the flow graph of UNIT, with its statement."
  (if (integer? node)
      (format "~a: ~a" (node-name unit node) (statement-heading (find-statement unit node)))
      (node-name unit node)))

(defun nodes-text (unit value)
  "VALUE, which is a node of the flow graph of UNIT or a list or a set of them; or else as Lisp data."
  (let ((nodes (cond ((set? value) (set->list value)) ((flow-nodes? unit (list value)) (list value)) (else value))))
    (if (and (pair? nodes) (flow-nodes? unit nodes))
        (join (map (partial node-name unit) nodes) ", ")
        (cell-text value))))

(defun cell-text (value)
  "VALUE on one line, with Fortran for its expressions."
  (cond ((set? value) (str "{" (join (map cell-text (set->list value)) ", ") "}"))
        ((unit? value) (unit-heading value))
        ((try (and (looks-like-fortran? value) (first (split (string-trim (fortran-text value)) "\n"))) (catch _ nil)))
        (else (format "~s" value))))

(defun columns (heading rows)
  "HEADING above ROWS, each (LEFT RIGHT), with the right sides aligned."
  (let ((width (min 48 (apply max 0 (map (compose string-length first) rows)))))
    (join (cons heading (map (lambda (`(,left ,right)) (format "  ~a  ~a" (padded left width) right)) rows)) "\n")))

(defun table-listing (unit table)
  "The entries of TABLE. Its keys may be nodes of UNIT, or (NAME NODE)."
  (let* ((keys (table-keys table))
         (values (table-values table))
         ;; A table of plain numbers is not taken for one of statements that happen to have those ids.
         (flow? (mentions-flow-end? (list keys values)))
         (`(,key-text ,entry-text)
          (cond ((and flow? (flow-nodes? unit keys)) (list (partial node-heading unit) (partial nodes-text unit)))
                ((and flow? (named-nodes? unit keys))
                 (list (lambda (`(,name ,node)) (format "~a at ~a" (display-name name) (node-heading unit node)))
                       (partial nodes-text unit)))
                (else (list cell-text cell-text)))))
    (columns (format "table of ~a" (length keys))
             (map (lambda (key value) (list (key-text key) (str "=> " (entry-text value)))) keys values))))

(defun mentions-flow-end? (tree)
  "Whether TREE holds a node of a flow graph that is no statement."
  (or (occurs? 'entry tree) (occurs? 'exit tree) (contains-node? '(next) tree)))

(defun graph-listing (unit graph)
  "Each node of GRAPH with its successors. The nodes may be those of UNIT."
  (let* ((nodes (graph-nodes graph))
         (own? (and (member 'entry nodes) (flow-nodes? unit nodes))))
    (columns (format "graph of ~a nodes and ~a edges" (length nodes) (length (graph-edges graph)))
             (map (lambda (node)
                    (list (if own? (node-heading unit node) (cell-text node))
                          (str "-> " (join (map (if own? (partial node-name unit) cell-text) (successors graph node))
                                           ", "))))
                  nodes))))

(defun solution-listing (unit solution)
  "The fact before each node of the data-flow SOLUTION, in the order of the statements if they are those of UNIT."
  (let* ((before (solution-before solution))
         (own? (flow-nodes? unit (table-keys before))))
    (columns "the facts before each node; see fact-after too"
             (map (lambda (node)
                    (if own?
                        (list (node-heading unit node) (fact-text unit (table-ref before node)))
                        (list (cell-text node) (cell-text (table-ref before node)))))
                  (if own? (graph-nodes (flow-graph unit)) (table-keys before))))))

(defun fact-text (unit fact)
  "FACT on one line. It may be a set of definitions in UNIT, each (NAME NODE)."
  (let ((members (and (set? fact) (set->list fact))))
    (if (and (mentions-flow-end? members) (named-nodes? unit members))
        (str "{"
             (join (map (lambda (`(,name ,node)) (format "~a at ~a" (display-name name) (node-name unit node))) members)
                   ", ")
             "}")
        (cell-text fact))))

(defun named-nodes? (unit items)
  "Whether ITEMS are all (NAME NODE), with nodes of UNIT."
  (and (every (lambda (item) (matches? item `(,(? symbol?) ,_))) items) (flow-nodes? unit (map second items))))
