;;; The plan for a loop whose arithmetic would vectorize but for a scatter, a call or a recurrence: strips of it run
;;; in stages, vector and serial by turns.

(define +least-stage-work+ 10 "The operations that repay a loop of their own, with its buffers.")
(define +least-named-work+ 5 "Those that repay one more buffer.")
(define +stage-strip+ 128 "The iterations in a strip. Its buffers stay in the first-level cache.")

(defun may-gain-by-fission? (unit loop)
  "Whether LOOP has much arithmetic, and at a glance something that holds it up."
  (and (or (contains-node? '(function) (loop-body loop))
           (>= (* (written-arithmetic (loop-body loop)) (if (or (inner-loops loop) (only-small-arrays? unit loop)) 3 1))
               +least-stage-work+))
       (or (vector-obstacle? unit loop) (calls-procedure? (loop-body loop)) (hazard-within unit loop)
           (let ((written (written-names unit loop)) (exposed (first (scalar-exposure unit loop))))
             (any (match-lambda
                   (`(assign ,_ (var ,name) ,_)
                    (and (set-member? exposed name) (not (reduction-operator unit loop (find-variable unit name)))))
                   (`(assign ,_ ,(and target `(element ,_ . ,subscripts)) ,_)
                    (or (contains-node? '(element) subscripts)
                        (and (member (substitute-variable (loop-index loop) (minus (loop-variable loop) 1) target)
                                     (loop-elements unit loop))
                             (mentions? target (loop-index loop)) (costly-operation? (loop-body loop)))
                        (any (partial set-member? written)
                             (difference (mentioned-names subscripts) (map loop-index (nest-loops loop))))))
                   (_ nil))
                  (statements-inside loop))))))

(defun written-arithmetic (body)
  "The operations that the statements BODY spell out, without subscripts and the arguments of subroutines."
  (sum (map operation-cost
            (collect-nodes '(+ - * / ** intrinsic)
                           (rewrite (match-lambda (`(,(or 'element 'call) . ,_) 0) (other other)) body)))))

(defanalysis ordered-names (unit loop)
  "The names of the variables that keep the iterations of LOOP in order, or that it scatters into."
  (map variable-name
       (remove (lambda (variable)
                 (when-let (sharing (sound-sharing unit loop variable))
                   (or (plain-scalar? variable) (member (sharing-kind sharing) '(shared private)))))
               (variables-to-share unit loop))))

(defun stores-in-order? (unit loop statement)
  "Whether STATEMENT of LOOP, or one within it, draws random numbers or stores into one of the `ordered-names`."
  (or (hazard-within unit statement)
      (any (partial set-member? (written-names unit statement)) (ordered-names unit loop))))

(defun serial-statement? (unit loop statement)
  "Whether STATEMENT, which lies in LOOP, has to be run for one iteration at a time."
  (or (stores-in-order? unit loop statement)
      (any (lambda (inner) (not (vector-statement? unit inner))) (all-statements (list statement)))
      (any (lambda (node) (occurs? node statement)) (scalar-operations unit loop))
      (any (partial unmaskable? unit loop)
           (filter (lambda (part) (any (partial same-statement? part) (all-statements (list statement))))
                   (conditional-parts loop)))))

(defun outermost-parts (wanted? statement)
  "The largest parts of STATEMENT for which WANTED? is true."
  (let ((all (filter wanted? (unique (statement-parts statement)))))
    (remove (lambda (part) (any (lambda (other) (and (not (eq? other part)) (occurs? part other))) all)) all)))

(defun parts-to-separate (unit loop statement)
  "The parts of STATEMENT of LOOP that belong in another stage than the rest: the arithmetic of an assignment that
stores in order, or else what holds its arithmetic up."
  (let* ((ordered? (lambda (part) (matches? part `(,(or 'var 'element)
                                                   ,(? (lambda (name) (member name (ordered-names unit loop)))) . ,_))))
         (waits? (lambda (part) (or (ordered? part) (matches? part `(function . ,_)))))
         (serial? (lambda (part) (or (waits? part) (member part (scalar-operations unit loop)))))
         (rest-of (lambda (part holes) (substitute (map (lambda (hole) (list hole (loop-variable loop))) holes) part)))
         (heavy? (lambda (least part) (and (pair? part) (>= (own-cost part) least)))))
    (match statement
      (`(assign ,_ ,(? ordered? target) ,_)
       (or (filter waits? (operands-of-functions statement (designator-name target)))
           (outermost-parts (lambda (part)
                              (let ((plain (rest-of part (scalar-operations unit loop))))
                                (and (heavy? +least-named-work+ plain) (costly-operation? plain)
                                     (not (invariant-in? unit loop part))
                                     (not (any waits? (collect-nodes '(var element function) part))))))
                            statement)))
      (`(assign ,_ ,_ ,value)
       (let ((parts (and (or (serial-statement? unit loop statement)
                             (any ordered? (collect-nodes '(var element) statement)))
                         (outermost-parts serial? statement))))
         (and parts (heavy? +least-stage-work+ (rest-of value parts)) parts)))
      (_ nil))))

(defun operands-of-functions (statement name)
  "The variables and calls within those elementary functions of STATEMENT that do not need the variable NAME."
  (collect-nodes '(var element function)
                 (filter (lambda (node) (and (>= (operation-cost node) +elementary-function-cost+)
                                             (not (mentions? node name))))
                         (collect-nodes '(intrinsic) statement))))

(defun costly-operation? (expression)
  "Whether EXPRESSION holds a division, a root or an elementary function."
  (any (lambda (node) (> (operation-cost node) 2)) (collect-nodes '(/ ** intrinsic) expression)))

(defun vector-start (unit loop statement)
  "How many statements of the branch of the IF STATEMENT come before its first serial one; nil if it has none, or if its
test is serial itself."
  (and (not (any (partial mentions? (without-inquired (fourth statement))) (ordered-names unit loop)))
       (not (invariant-in? unit loop (fourth statement)))
       (position (partial serial-statement? unit loop) (nth 4 statement))))

(defun serially-set (unit loop)
  "The names of the variables that the serial statements of LOOP mention."
  (mentioned-names (filter (partial serial-statement? unit loop) (loop-body loop))))

(defun statement-stages (unit loop serial?)
  "The stage of each statement of LOOP: even for a SERIAL? one, odd for one in vectors. Each is as early as it can be,
but for serial ones that no vector waits for."
  (let* ((body (loop-body loop))
         (edges (statement-edges unit loop))
         (groups (graph-components (make-graph (range (length body)) edges)))
         (stages (make-table))
         (linked (lambda (group near far)
                   (filter-map (lambda (edge) (and (member (near edge) group) (not (member (far edge) group))
                                                   (table-ref stages (far edge))))
                               edges)))
         (settle! (lambda (group stage) (dolist (k group) (table-set! stages k stage)))))
    (dolist (group groups)
      (let ((parity (if (any (lambda (k) (serial? (nth k body))) group) 0 1))
            (earliest (apply max 0 (linked group second first))))
        (settle! group (+ earliest (mod (- earliest parity) 2)))))
    (let ((final (apply max (table-values stages))))
      (dolist (group (reverse groups))
        (when (and (even? final) (even? (table-ref stages (first group)))
                   (every (partial = final) (linked group first second)))
          (settle! group final))))
    (map (partial table-ref stages) (range (length body)))))

(defun stage-work (unit loop stages)
  "The operations of the statements of LOOP whose STAGES are in vectors."
  (sum (map (lambda (statement stage)
              (if (odd? stage)
                  (- (usual-work (statement-work unit statement)) (length (collect-nodes '(element) statement)))
                  0))
            (loop-body loop) stages)))

(defun staged-loop (nest old)
  "NEST with its loop OLD in strips and in stages."
  (let* ((now (lambda (nest) (find-loop nest old)))
         (separated (lambda (nest) (tried nest 'name-parts old (partial parts-to-separate nest (now nest)))))
         (nest (separated (separated (tried nest 'name-bounds old))))
         (nest (tried nest 'rename-temporaries old (serially-set nest (now nest))))
         (nest (tried nest 'cut-branches old (partial vector-start nest (now nest))))
         (loop (now nest))
         (stages (and (innermost? loop) (not (fission-shape-obstacle nest loop))
                      (statement-stages nest loop (partial serial-statement? nest loop)))))
    (unless (and (rest (unique stages)) (>= (stage-work nest loop stages) +least-stage-work+))
      (*on-refusal* (refuse nest loop 'shape "too little of it can go to a vector loop")))
    (let* ((stripped (run-step (with-proved nest (list loop)) 'strip-mine loop (list (or *strip* +stage-strip+))))
           (strips (first (statement-ancestors stripped (now stripped))))
           (split (run-step stripped 'fission (now stripped) (list stages))))
      (fold (lambda (nest `(,piece ,stage)) (if (even? stage) (with-serial-stage-eased nest piece) nest))
            split (zip (inner-loops (find-loop split strips)) (sort (unique stages)))))))

(defun with-serial-stage-eased (nest piece)
  "NEST with its serial stage PIECE compacted if that is under a flag."
  (match (loop-body piece)
    (`((if ,_ ,_ ,(or `(element . ,_) `(/= (element . ,_) 0)) ,_ nil)) (tried nest 'compact piece))
    (_ nest)))

(defun in-stages (nest)
  "NEST once `straightened`, with each loop for its root in stages."
  (let ((nest (straightened nest))) (fold staged-loop nest (root-loops nest))))
