;;; Pictures of a unit's graphs, labelled with source text.

(defun node-text (unit node)
  "The flow graph's NODE as source text."
  (match node
    ((? integer?) (let* ((statement (find-statement unit node)) (text (statement-heading statement)))
                    (format "~a: ~a" (statement-line unit statement) (if (> (string-length text) 56)
                                                                         (str (substring text 0 53) "...")
                                                                         text))))
    (`(next ,id) (str "next " (display-name (loop-index (find-statement unit id)))))
    (_ (str node))))

(defun branch-label (unit from to)
  "What makes the node FROM go on to TO, or an empty string."
  (let ((statement (find-statement unit (if (pair? from) (second from) from))))
    (match statement
      (_ :when (null? (rest (successors (flow-graph unit) from))) "")
      (`(if ,_ ,_ ,_ ,then ,otherwise)
       (if (if then
               (equal? to (statement-id (first then)))
               (not (equal? to (statement-id (first otherwise)))))
           "yes" "no"))
      ((? any-loop?) (if (equal? to (statement-id (first (loop-body statement)))) "" "done"))
      (_ ""))))

(defun flow-picture (unit)
  "(NODES EDGES) of the basic blocks of UNIT, with each node as (NAME LABEL) and each edge as (FROM TO LABEL)."
  (list (map (lambda (nodes) (list (first nodes) (join (map (partial node-text unit) nodes) "\n"))) (basic-blocks unit))
        (append-map (lambda (nodes)
                      (map (lambda (to) (list (first nodes) to (branch-label unit (last nodes) to)))
                           (successors (flow-graph unit) (last nodes))))
                    (basic-blocks unit))))

(defun edges-picture (label edges)
  "The picture of EDGES, each (FROM TO [LABEL]), whose nodes the function LABEL names."
  (list (map (lambda (node) (list node (label node))) (unique (append-map (lambda (edge) (take edge 2)) edges)))
        (map (lambda (`(,from ,to . ,text)) (list from to (or (first text) ""))) edges)))

(defun dependence-edges (unit loop)
  "(FROM TO LABEL) for the dependences between the statements of the nest LOOP."
  (map (lambda (`((,from ,to) . ,dependences))
         (list from to (join (unique (map dependence-label dependences)) "\n")))
       (group-by (lambda (dependence)
                   (map (compose statement-id access-statement)
                        (list (dependence-source dependence) (dependence-sink dependence))))
                 (loop-dependences unit loop))))

(defun dependence-label (dependence)
  "DEPENDENCE in few words: flow a (1,<). One on a scalar holds in every direction, so it has no vector."
  (let ((variable (dependence-variable dependence))
        (vector (map (lambda (distance direction) (or distance direction)) (dependence-distances dependence)
                     (dependence-directions dependence))))
    (str (dependence-kind dependence) " " (variable-label variable) (if (variable-shape variable)
                                                                        (str " (" (join vector ",") ")")
                                                                        ""))))

(defun data-picture (unit)
  "The dependences within each nest of UNIT, and the flow of scalars outside them."
  (let* ((nests (and (not (flow-obstacle unit)) (outer-loops (unit-body unit))))
         (nest-of (lambda (id) (find (lambda (loop) (or (= id (statement-id loop))
                                                        (inside? unit (find-statement unit id) loop)))
                                     nests)))
         (between (append-map (lambda (`((,name ,use) ,sources))
                                (filter-map (lambda (source)
                                              (and (integer? source)
                                                   (not (and (nest-of use) (eq? (nest-of use) (nest-of source))))
                                                   (list source use (display-name name))))
                                            sources))
                              (table->list (use-def-chains unit)))))
    (edges-picture (partial node-text unit)
                   (append (append-map (partial dependence-edges unit) nests)
                           (map (lambda (`(,ends . ,links)) `(,@ends ,(join (map third links) ", ")))
                                (group-by butlast between))))))

(defun calls-picture (unit root)
  "The call graph of UNIT's program, or the part that ROOT reaches."
  (let* ((graph (call-graph unit))
         (nodes (if root (reachable graph (list root)) (graph-nodes graph))))
    (list (map (lambda (node) (list node (str node))) nodes)
          (append-map (lambda (node) (map (lambda (callee) (list node callee "")) (successors graph node))) nodes))))

(defun picture-text (`(,nodes ,edges) file-format)
  "The picture as the text of a file."
  (let ((place (partial table-ref (list->table (map-indexed (lambda (k node) (list (first node) k)) nodes)))))
    (render-graph (map second nodes)
                  (map (lambda (`(,from ,to ,label)) `((,(place from) ,(place to)) ,label)) edges) file-format)))

(defun draw-graph (unit kind &key (as 'svg) file)
  "The graph of KIND for UNIT, AS `svg` or `dot`: its text, or nil once it is written to FILE. KIND is `cfg`,
`dom`, `postdom`, `cdg`, `ddg` or `calls`.

(string-contains? (draw-graph (read-unit \"examples/kernels.f90\" 'wave) 'ddg :as 'dot) \"flow a (0,1)\") => t"
  (let* ((tree (lambda (parents) (edges-picture (partial node-text unit) (map reverse (table->list parents)))))
         (text (picture-text (case kind
                               ((cfg) (flow-picture unit))
                               ((dom) (tree (dominators unit)))
                               ((postdom) (tree (postdominators unit)))
                               ((cdg) (edges-picture (partial node-text unit) (graph-edges (control-dependences unit))))
                               ((ddg) (data-picture unit))
                               ((calls) (calls-picture unit nil))
                               (else
                                (error "the kind of graph must be cfg, dom, postdom, cdg, ddg or calls, got ~a" kind)))
                             as)))
    (if file (write-file file text) text)))

(defun graph-command (program kind name file-format)
  "The text for `telaio graph`."
  (let* ((outlines (map (lambda (index) (cons index (program-outline program index))) (own-units program)))
         (named? (lambda (`(,_ . ,outline)) (member name (list (getf outline :key) (getf outline :name)))))
         (unit (cond (name (program-unit program (car (or (find named? outlines)
                                                           (user-error "no unit is called ~a; there are: ~a" name
                                                                       (join (map (lambda (entry)
                                                                                    (getf (cdr entry) :name))
                                                                                  outlines)
                                                                             ", "))))))
                     ((any (lambda (index) (let ((unit (program-unit program index))) (and (unit-body unit) unit)))
                           (own-units program)))
                     (else (user-error "no unit has any statement to draw")))))
    (blaming-user (if (and name (eq? kind 'calls))
                      (picture-text (calls-picture unit (unit-key unit)) file-format)
                      (draw-graph unit kind :as file-format)))))
