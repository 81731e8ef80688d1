;;; Keeping array elements in scalars within an innermost loop. A compiler does this itself only
;;; while it knows which arrays are apart, and it forgets that in a parallel region.

(defun accesses-of (unit loop element)
  "(OWN OTHERS): the accesses in LOOP that are written as ELEMENT, and the others to its array."
  (partition (lambda (access) (equal? (access-designator access) element))
             (variable-accesses unit loop (find-variable unit (second element)))))

(defun may-coincide? (unit loop a b depth)
  "Whether the accesses A and B of LOOP may touch one element, in any two iterations of the loops from DEPTH on."
  (and (regions-may-meet? a b depth)
       (possible-cases (meeting-within unit loop a b depth) (meeting-subscripts a b depth))
       t))

(defun stands-apart? (unit loop element depth)
  "Whether no other access of LOOP meets ELEMENT where either of them writes; DEPTH is as in `may-coincide?`."
  (let ((`(,own ,others) (accesses-of unit loop element)))
    (not (any (lambda (a) (any (lambda (b) (may-coincide? unit loop a b depth))
                               (distinct-accesses (if (any write-access? own) others (filter write-access? others)))))
              (distinct-accesses own)))))

(defun plain-elements (unit loop)
  "The elements that the assignments directly in LOOP name, if their subscripts change only with its index."
  (let ((plain? (memoized (lambda (name)
                            (when-let (variable (find-variable unit name))
                              (and (only-plain-uses? unit loop variable :inquired t)
                                   (not (used-aliases unit loop variable))
                                   (not (any (compose reference-call second) (variable-uses unit loop variable)))))))))
    (filter (lambda (element)
              (and (plain? (second element))
                   (not (calls-procedure? element))
                   (invariant-in? unit loop (substitute `((,(loop-variable loop) 1)) (cddr element)))))
            (unique (collect-nodes '(element)
                                   (filter (lambda (statement) (statement-is? statement 'assign)) (loop-body loop)))))))

(defun accumulators (unit loop)
  "The elements that every iteration of LOOP stores into, and that a scalar can stand for throughout."
  (let ((targets (filter-map (match-lambda (`(assign ,_ ,target ,_) target) (_ nil)) (loop-body loop))))
    (filter (lambda (element)
              (and (member element targets) (not (mentions? element (loop-index loop)))
                   (stands-apart? unit loop element (loop-depth unit loop))))
            (and (any (lambda (target)
                        (and (matches? target `(element . ,_)) (not (mentions? target (loop-index loop)))))
                      targets)
                 (plain-elements unit loop)))))

(defun repeated-loads (unit loop)
  "The elements that several statements of an iteration of LOOP read, and that it does not change."
  (filter (lambda (element)
            (and (mentions? element (loop-index loop))
                 (> (count (partial occurs? element) (loop-body loop)) 1)
                 (or (not (any write-use? (variable-uses unit loop (find-variable unit (second element)))))
                     (and (not (any write-access? (first (accesses-of unit loop element))))
                          (stands-apart? unit loop element (1+ (loop-depth unit loop)))))))
          (plain-elements unit loop)))

(defun innermost-obstacle (unit loop)
  "A refusal unless LOOP is an innermost loop whose statements can be reordered."
  (or (nest-obstacle unit loop)
      (and (any any-loop? (statements-inside loop)) (refuse unit loop 'shape "it is not an innermost loop"))))

(defun replacement-obstacle (unit loop)
  "Why no element of LOOP can be replaced by a scalar, or nil."
  (or (innermost-obstacle unit loop)
      (and (not (and (literal-step loop) (or (accumulators unit loop) (repeated-loads unit loop))))
           (refuse unit loop 'shape "no element is used again and provably apart from the stores"))))

(defun scalars-for (unit elements suffix)
  "(ELEMENT SCALAR) for each of ELEMENTS, with a new variable named after its array and SUFFIX."
  (map (lambda (element)
         (list element
               `(var ,(declare-variable! unit (str (first (split (str (display-name (second element))) "_")) suffix)
                                         :like (second element)))))
       elements))

(defun replaced-statements (unit loop)
  "LOOP with scalars for its accumulators and its repeated loads."
  (let* ((kept (scalars-for unit (accumulators unit loop) "_acc"))
         (loaded (scalars-for unit (repeated-loads unit loop) (str "_" (display-name (loop-index loop)))))
         (fetch (partial map (lambda (`(,element ,scalar)) (new-assignment scalar element))))
         (statements `(,@(fetch kept)
                       ,(loop-with loop
                                   :body (append (fetch loaded) (substitute (append kept loaded) (loop-body loop))))
                       ,@(map (partial apply new-assignment) kept))))
    ;; The elements need not exist when the loop has no iteration.
    (if (and kept (not (proves? unit loop (runs-condition loop))))
        (list (new-if (runs-condition loop) statements))
        statements)))

(defreordering replace-scalars (unit loop)
  "Keep in scalars the elements that the innermost LOOP accumulates into or loads more than once.

(define unit (replace-scalars (read-unit \"examples/kernels.f90\" 'multiply) 'k))
(third (first (loop-body (find-loop unit 'k)))) => (var c_acc)"
  :obstacle replacement-obstacle :rewrite replaced-statements)

(defun update-parts (unit statement)
  "(TARGET OPERATOR TERM) if STATEMENT adds or subtracts a term of its target's own type, else nil."
  (when-let (parts (match statement
                     (`(assign ,_ ,target (,(and operator (or '+ '-)) ,target ,term)) (list target operator term))
                     (`(assign ,_ ,target (+ ,term ,target)) (list target '+ term))
                     (_ nil)))
    (and (type-bytes (expression-type unit (first parts)))
         (equal? (expression-type unit (first parts)) (expression-type unit (third parts)))
         parts)))

(defun merged-update (unit loop earlier later)
  "One statement for the assignment EARLIER and the update LATER of the same target, or nil."
  (when-let* ((`(,target ,operator ,term) (update-parts unit later))
              (same? (matches? earlier `(assign ,_ ,(? (partial equal? target)) ,_)))
              (variable (and (matches? target `(,(or 'var 'element) . ,_)) (find-variable unit (second target)))))
    (and (equal? (expression-type unit target) (expression-type unit (fourth earlier)))
         (scalar-expression? unit target)
         (not (or (occurs? target term) (calls-procedure? (list earlier later))
                  (used-aliases unit loop variable)
                  (any (compose reference-indirect second) (variable-uses unit loop variable))))
         (invariant-in? unit earlier (cddr target))
         (or (not (mentions? term (second target))) (stands-apart? unit loop target (1+ (loop-depth unit loop))))
         `(assign ,(statement-id earlier) ,target (,operator ,(fourth earlier) ,term)))))

(defun merged-body (unit loop)
  "The body of LOOP with neighbouring updates of one target merged."
  (reverse (fold (lambda (done statement)
                   (if-let (merged (and done (merged-update unit loop (first done) statement)))
                       (cons merged (rest done))
                       (cons statement done)))
                 nil (loop-body loop))))

(defreordering merge-updates (unit loop)
  "Make one statement of neighbouring updates of one target in the innermost LOOP. The sum keeps its order.

(define unit (unroll (read-unit \"examples/kernels.f90\" 'multiply) 'k 2))
(length (loop-body (find-loop (merge-updates unit 'k) 'k))) => 1"
  :obstacle (lambda (unit loop)
              (or (innermost-obstacle unit loop)
                  (and (equal? (merged-body unit loop) (loop-body loop))
                       (refuse unit loop 'shape "no two updates can be merged"))))
  :rewrite (lambda (unit loop) (list (loop-with loop :body (merged-body unit loop)))))
