;;; DO CONCURRENT as counted loops, which OpenMP 4.5 can thread.

(defun control-index (`(control (var ,index) . ,_))
  "The name of the index of this control."
  index)

(defun local-specifiers (loop)
  "Each (keyword local X) or (keyword local_init X) of the DO CONCURRENT LOOP. Its other specifiers change nothing."
  (filter (lambda (specifier) (member (second specifier) '(local local_init))) (nth 5 loop)))

(defun concurrent-obstacle (unit loop)
  "Why the DO CONCURRENT LOOP cannot be written as counted loops, or nil."
  (let ((controls (fourth loop))
        (refusal (lambda (message . values) (refuse unit loop 'loop-control (apply format message values)))))
    (cond ((text-obstacle unit (first (rewrite-statements without-block (list loop)))))
          ((find (partial statement-flags unit) (statements-inside loop))
           (refusal "the loop holds a statement that is included, behind !$ or made by a macro"))
          ((calls-procedure? controls) (refusal "the bounds call a procedure"))
          ((when-let (control (find (partial may-step-out-of-kind? unit loop) controls))
             (refusal "a step past the last value of ~a may overflow" (display-name (control-index control)))))
          ((and (rest controls) (not (invariant-in? unit loop (append-map control-range controls))))
           (refusal "the bounds read what the loop changes"))
          ((when-let (`(keyword ,_ ,local) (find (complement (partial replaceable-local? unit loop))
                                                 (local-specifiers loop)))
             (refusal "no new variable can stand for the local ~a" (fortran-text local))))
          ((when-let (name (find (partial named-unseen? unit loop) (map control-index controls)))
             (refusal "a statement function or a declaration in the loop may read ~a" (display-name name))))
          (else nil))))

(defun control-range (control)
  "The first value, last value and step of CONTROL."
  (take (cddr control) 3))

(defun may-step-out-of-kind? (unit loop control)
  "Whether the index of CONTROL, in LOOP, may overflow if it takes a step past its end, as that of a DO loop does."
  (let* ((`(,from ,to ,step) (control-range control))
         (past `(+ ,to ,(or step 1))))
    (match (symbol-type unit (control-index control))
      (`(integer ,(and kind (or 1 2)))
       (let ((largest (if (= kind 1) 127 32767)))
         (not (and (statement-context unit loop)
                   (proves? unit loop `(<= ,past ,largest)) (proves? unit loop `(>= ,past ,(- largest)))))))
      (_ (and (not (member (constant-value unit from) '(0 1))) (extreme? unit (assigned-extremes unit) to))))))

(defun without-block (statement)
  "What STATEMENT runs. A BLOCK can stay where it is while the loop around it changes."
  (if (statement-is? statement 'block)
      (remove (lambda (inner) (statement-is? inner 'declaration)) (last statement))
      (list statement)))

(defun replaceable-local? (unit loop `(keyword ,_ ,local))
  "Whether a new variable can stand for LOCAL in LOOP."
  (when-let* ((`(var ,name) local) (variable (find-variable unit name)))
    (and (eq? (variable-name variable) name)
         (member (type-class (variable-type variable)) '(integer real complex logical))
         (variable-bytes variable)
         (every (partial constant-value unit) (append-map cdr (symbol-ref (find-symbol unit name) :shape)))
         (not (intersection '(pointer target allocatable volatile asynchronous) (variable-attributes variable)))
         (not (mentions? (nth 4 loop) name))
         (not (mentions? (map statement-header (filter scoping-construct? (statements-inside loop))) name))
         (not (named-unseen? unit loop name)))))

(defun named-unseen? (unit loop name)
  "Whether LOOP may hold NAME in text that is not written anew."
  (or (member (display-name name) (hidden-names unit loop))
      (any (lambda (`(declaration ,_ ,_ ,text . ,_)) (member (str (display-name name)) (text-pieces text)))
           (collect-nodes '(declaration) loop))))

(defun hidden-names (unit tree)
  "The names that the statement functions in TREE read besides their arguments. gfortran lets these mean the index
of a DO CONCURRENT."
  (append-map (lambda (`(statement-function ,name . ,_))
                (let* ((entry (find-symbol unit name)) (value (symbol-ref entry :value)))
                  (append (map display-name (difference (mentioned-names value) (symbol-ref entry :formals)))
                          (hidden-names unit value))))
              (collect-nodes '(statement-function) tree)))

(defun spare-namesake? (unit loop index)
  "Whether the variable of UNIT that is written as the INDEX of the DO CONCURRENT LOOP is, can count in its place."
  (when-let* ((name (display-name index)) (variable (find-variable unit name)))
    (and (equal? (variable-type variable) (symbol-type unit index))
         (plain-scalar? variable)
         (subset? (variable-attributes variable) '(implicit))
         (unaliased? unit variable) (not (outlives-call? unit variable)) (not (used-by-declarations? unit variable))
         (name-visible? unit loop name)
         (not (mentions? loop name))
         (not (any (lambda (around) (and (do-loop? around) (eq? (loop-index around) name)))
                   (statement-ancestors unit loop)))
         (or (not (mentions? (unit-body unit) name)) (not (set-member? (live-before unit (statement-id loop)) name))))))

(defun stand-in! (unit name keys . options)
  "A new variable for NAME, which is declared with OPTIONS and has the further KEYS in its symbol."
  (let ((new (apply declare-variable! unit (str (display-name name) "_") options)))
    (add-symbol! `(,@(pop! *new-symbols*) :stands-for ,(display-name name) ,@keys))
    `(var ,new)))

(defun ordinary-variables! (unit loop)
  "The ((var OLD) (var NEW)) that give each index and each local of the DO CONCURRENT LOOP an ordinary variable."
  (append (map (lambda (index)
                 `((var ,index) ,(if (spare-namesake? unit loop index)
                                     `(var ,(display-name index))
                                     (stand-in! unit index nil :type (symbol-type unit index)))))
               (map control-index (fourth loop)))
          (map (lambda (`(keyword ,_ (var ,name)))
                 `((var ,name) ,(stand-in! unit name (list :local-to (statement-id loop))
                                           :like name :shape (constant-shape unit name))))
               (local-specifiers loop))))

(defun constant-shape (unit name)
  "The shape of the variable NAME, with its constant bounds as numbers."
  (map (lambda (`(bounds . ,ends)) (cons 'bounds (map (partial constant-value unit) ends)))
       (symbol-ref (find-symbol unit name) :shape)))

(defun with-variables (renaming tree)
  "TREE with the variables of RENAMING replaced, in their elements too."
  (rewrite (match-lambda
            (`(,(and head (or 'var 'element)) ,name . ,subscripts)
             :when (assoc `(var ,name) renaming)
             `(,head ,(second (lookup `(var ,name) renaming)) ,@subscripts))
            (other other))
           tree))

(defun dimension-numbers (index tree)
  "For each subscript in TREE that holds INDEX, how many dimensions vary faster."
  (append-map (lambda (node)
                (let ((subscripts (if (eq? (car node) 'element) (cddr node) (drop node 3))))
                  (filter (lambda (k) (mentions? (list (nth k subscripts)) index)) (range (length subscripts)))))
              (collect-nodes '(element component) tree)))

(defun controls-by-stride (loop)
  "The controls of the DO CONCURRENT LOOP, from the one that takes the shortest steps through memory."
  (sort-by (lambda (control)
             (let ((numbers (dimension-numbers (control-index control) (last loop))))
               (if numbers (/ (* 1.0 (sum numbers)) (length numbers)) 0.5)))
           (fourth loop)))

(defun counted-form (loop renaming)
  "The loops that the DO CONCURRENT LOOP stands for, with the variables of RENAMING replaced."
  (let* ((`(do-concurrent ,id ,name ,_ ,mask ,_ ,body) loop)
         (starts (filter-map (match-lambda (`(keyword local_init ,local) (new-assignment (lookup local renaming) local))
                                           (_ nil))
                             (nth 5 loop)))
         (work (append starts (with-variables renaming body)))
         (around (lambda (name body control)
                   (list `(do ,(fresh-id) ,name ,(lookup (second control) renaming) ,@(control-range control) ,body))))
         (`(,innermost . ,others) (controls-by-stride loop))
         (nest (fold (partial around nil)
                     (around name (if mask (list (new-if (with-variables renaming mask) work)) work) innermost)
                     others)))
    `((do ,id ,@(cddr (first nest))))))

(defun mask-kept? (unit loop judged counted)
  "Whether COUNTED, a loop of JUDGED, may test the mask of LOOP as it goes, and not before any iteration."
  (or (null? (nth 4 loop))
      (set-empty? (set-intersection (written-names unit loop) (may-read unit loop)))
      (every (lambda (level)
               (and (loop-parallel? judged level) (not (has-assertions? judged))
                    (not (any sharing-operator (loop-sharings judged level)))))
             (take (perfect-nest counted) (length (fourth loop))))))

(defun as-counted-loop (unit loop)
  "(UNIT LOOP) with LOOP as a counted loop, if it is a DO CONCURRENT that can be one."
  (or (and (statement-is? loop 'do-concurrent) (not (concurrent-obstacle unit loop))
           (let* ((renaming nil)
                  (edited (edit-unit unit (lambda ()
                                            (set! renaming (ordinary-variables! unit loop))
                                            `((,loop ,(counted-form loop renaming))))))
                  ;; The symbol of an ASSOCIATE name holds its selector.
                  (changed (unit-with edited :symbols (substitute (take renaming (length (fourth loop)))
                                                                  (unit-symbols edited))))
                  (counted (find-loop changed loop)))
             (and (mask-kept? unit loop changed counted) (list changed counted))))
      (list unit loop)))

(defun concurrent-refusal (unit loop)
  "Why `as-counted-loop` leaves the DO CONCURRENT LOOP as it is."
  (or (concurrent-obstacle unit loop)
      (refuse unit loop 'loop-control "the mask may read what another iteration stores")))
