;;; The dependences of a nest, with direction and distance vectors.

(defrecord dependence "The access SINK must stay after the access SOURCE. KIND is `flow`, `anti` or
`output`. LOOPS are the counted loops around both, from the nest's outermost on; DIRECTIONS has `<`,
`=` or `>` for each, or `*` for any, and DISTANCES an integer or nil. Both compare values of the index, negated
where the step is negative. TEST says what decided: `exact`, or `budget` or `alias` when it is only assumed.

(dependence-kind (make-dependence :kind 'flow)) => flow"
  (kind variable source sink loops directions distances test))

(define +most-free-loops+ 4
  "A loop whose index is in no subscript triples the vectors. Past this many, such loops get the direction `*`.")

(defun dependence-level (dependence)
  "The position, from 0, of the loop that carries DEPENDENCE; nil when it stays within an iteration."
  (position (lambda (direction) (not (eq? direction '=))) (dependence-directions dependence)))

(defun common-loops (unit loop a b)
  "The counted loops from LOOP inwards that hold both of the statements A and B."
  (let ((inward (lambda (statement) (drop (enclosing-loops unit statement) (1- (loop-depth unit loop))))))
    (map first (take-while (lambda (`(,x ,y)) (and (do-loop? x) (same-statement? x y)))
                           (zip (inward a) (inward b))))))

(defun repeats-within? (unit loop a b loops)
  "Whether the statements A and B can run more than once in one iteration of their common LOOPS."
  (or (any (lambda (statement) (set-member? (backward-labels unit) (statement-id statement)))
           (and (label-jumps unit) (statements-inside loop)))
      (let ((around (lambda (statement) (append (enclosing-loops unit statement) (list statement))))
            (depth (+ (loop-depth unit loop) (length loops) -1)))
        (when-let* ((x (nth depth (around a))) (y (nth depth (around b))))
          (and (any-loop? x) (not (do-loop? x)) (same-statement? x y))))))

(defun index-advance (span depth)
  "How far the `other` iteration of SPAN, with all from DEPTH on renamed, is past the current one."
  (let ((advance (poly- (other-instance depth (span-index span)) (span-index span))))
    (cond ((not (integer? (span-step span))) (poly* advance (span-step span)))
          ((negative? (span-step span)) (poly- advance))
          (else advance))))

(defun access-vectors (unit loop a b loops aliased?)
  "Each (DIRECTIONS DISTANCES TEST) from an instance of the access A to one of B at the same element,
in one execution of LOOP. LOOPS are their common loops."
  (let* ((depth (loop-depth unit loop))
         (`(,a ,b) (if aliased? (map (lambda (x) (access-with x :region +whole-region+)) (list a b)) (list a b)))
         (subscripts (meeting-subscripts a b depth))
         (merged (drop (remove (lambda (common) (occurs? (span-atom (loop-span unit common)) subscripts)) loops)
                       +most-free-loops+))
         (advances (map (lambda (common) (index-advance (loop-span unit common) depth)) (difference loops merged))))
    (and (regions-may-meet? a b depth)
         (map (lambda (`(,directions . ,vectors))
                (list (with-merged loops merged directions '*)
                      (with-merged loops merged (common-distances (map second vectors)) nil)
                      (if aliased? 'alias (third (first vectors)))))
              (group-by first (append-map (lambda (system) (dependence-vectors system advances))
                                          (possible-cases (meeting-within unit loop a b depth) subscripts)))))))

(defun common-distances (vectors)
  "The distances on which all of VECTORS agree, with nil for the others."
  (apply map (lambda (. distances) (and (every (partial eq? (first distances)) distances) (first distances))) vectors))

(defun with-merged (loops merged components filler)
  "One component for each of LOOPS: FILLER for those MERGED, and the next of COMPONENTS for the others."
  (if merged (map (lambda (loop) (if (member loop merged) filler (pop! components))) loops) components))

(defun access-precedes? (unit a b)
  "Whether the access A comes before B when both are made in one iteration."
  (let ((x (statement-rank unit (access-statement a))) (y (statement-rank unit (access-statement b))))
    (or (< x y) (and (= x y) (not (write-access? a))))))

(defun pair-dependences (unit loop a b aliased?)
  "The dependences between the accesses A and B of the nest LOOP, either way."
  (let* ((loops (common-loops unit loop (access-statement a) (access-statement b)))
         (build (lambda (source sink directions distances test)
                  (make-dependence :kind (dependence-kind-of source sink) :variable (access-variable source)
                                   :source source :sink sink :loops loops :directions directions
                                   :distances distances :test test))))
    (append-map (lambda (`(,directions ,distances ,test))
                  (let ((forward (list (build a b directions distances test)))
                        (backward (list (build b a (map opposite-direction directions)
                                               (map (lambda (distance) (and distance (- distance))) distances) test))))
                    (match (find (lambda (direction) (not (eq? direction '=))) directions)
                      ('< forward)
                      ('* (append forward backward))
                      ('> (and (not (eq? a b)) backward))
                      (_ (cond ((eq? a b) nil)
                               ((repeats-within? unit loop (access-statement a) (access-statement b) loops)
                                (append forward backward))
                               ((access-precedes? unit a b) forward)
                               (else backward))))))
                (access-vectors unit loop a b loops aliased?))))

(defun opposite-direction (direction)
  "DIRECTION as seen from the other end."
  (case direction ((<) '>) ((>) '<) (else direction)))

(defanalysis written-variables (unit loop)
  "The variables that the body of LOOP may write."
  :scope statement
  (filter-map (lambda (uses) (and (any write-use? uses) (use-variable (first uses))))
              (table-values (uses-within unit loop))))

(defun used-aliases (unit loop variable)
  "The other variables used in the body of LOOP, or in UNIT if that is nil, that may overlap VARIABLE."
  (and (or (not (unaliased? unit variable))
           (intersection '(captured hosted saved coarray) (variable-attributes variable)))
       (remove (lambda (other) (and loop (apart-within? unit loop variable other)))
               (indexed-aliases unit (used-index unit loop) variable))))

(defanalysis used-index (unit loop)
  "The alias-index of the variables used in the body of LOOP, or in UNIT if that is nil."
  (index-aliases unit (map (lambda (uses) (use-variable (first uses))) (table-values (uses-within unit loop)))))

(defanalysis variable-dependences (unit loop variable)
  "The dependences in the nest LOOP in which VARIABLE is written."
  (let* ((`(,writes ,reads) (partition write-access? (variable-accesses unit loop variable)))
         (with-writes (lambda (others aliased?)
                        (append-map (lambda (write)
                                      (append-map (lambda (other)
                                                    (pair-dependences unit loop write other aliased?))
                                                  others))
                                    writes))))
    (append (with-writes reads nil)
            (append-map (lambda (write) (pair-dependences unit loop write write nil)) writes)
            (append-map (lambda (`(,a ,b)) (pair-dependences unit loop a b nil)) (pairs-of writes))
            (with-writes (append-map (partial variable-accesses unit loop) (used-aliases unit loop variable)) t))))

(defun loop-dependences (unit address &key ignoring)
  "The dependences among the statements of the loop of UNIT at ADDRESS, but for those on the indices of
its loops and on the variables named in IGNORING. Calls with side effects, input, output and jumps
are not dependences: `order-obstacle` finds those.

(define unit (read-unit \"examples/kernels.f90\" 'wave))
(map dependence-directions (loop-dependences unit 'j)) => ((= <) (< =))"
  (let ((loop (find-loop unit address)))
    (append-map (partial variable-dependences unit loop)
                (remove (lambda (variable)
                          (or (member (variable-name variable) ignoring) (only-an-index? unit loop variable)))
                        (written-variables unit loop)))))

(defun only-an-index? (unit loop variable)
  "Whether every use of VARIABLE in the nest LOOP is as the index of a loop that is running."
  (and (null? (used-aliases unit loop variable))
       (every (lambda (`(,statement ,reference))
                (any (lambda (around) (and (do-loop? around) (eq? (loop-index around) (variable-name variable))))
                     (if (write-reference? reference) (list statement) (statement-ancestors unit statement))))
              (variable-uses unit loop variable))))

(defun find-dependence (dependences pattern)
  "The first of DEPENDENCES whose directions start with PATTERN, in which `*` is any direction.

(define unit (read-unit \"examples/kernels.f90\" 'wave))
(find-dependence (loop-dependences unit 'j) '(< >)) => nil"
  (find (lambda (dependence)
          (and (>= (length (dependence-directions dependence)) (length pattern))
               (every (lambda (wanted direction) (or (eq? wanted '*) (member direction (list wanted '*))))
                      pattern (dependence-directions dependence))))
        dependences))

(defun dependence-text (unit dependence)
  "DEPENDENCE for a message: flow dependence a(i,j) -> a(i+1,j-1), line 14, distance (1,-1)."
  (let ((lines (unique (map (lambda (access) (statement-line unit (access-statement access)))
                            (list (dependence-source dependence) (dependence-sink dependence))))))
    (format "~a dependence ~a -> ~a, line~a ~a, ~a (~a)" (dependence-kind dependence)
            (access-text (dependence-source dependence)) (access-text (dependence-sink dependence))
            (if (rest lines) "s" "") (join lines " and ")
            (if (every identity (dependence-distances dependence)) "distance" "direction")
            (join (if (every identity (dependence-distances dependence))
                      (dependence-distances dependence)
                      (dependence-directions dependence))
                  ","))))

(defun dependence-refusal (unit dependence what)
  "A refusal to do something that would do WHAT, such as \"reverse\", to DEPENDENCE."
  (refuse unit (access-statement (dependence-source dependence)) 'dependence
          (format "would ~a the ~a" what (dependence-text unit dependence))
          :variable (dependence-variable dependence) :other (access-statement (dependence-sink dependence))))

(defun test-dependence (unit address)
  "The dependences of the loop of UNIT at ADDRESS, each as a property list with :kind, :variable,
:source, :sink, :lines, :directions, :distances and :test. It is nil when the statements are independent.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(map (lambda (d) (list (getf d :kind) (getf d :distances))) (test-dependence unit 'i)) => ((anti (0)) (flow (1)))"
  (map (lambda (dependence)
         (let ((ends (list (dependence-source dependence) (dependence-sink dependence))))
           (list :kind (dependence-kind dependence) :variable (variable-label (dependence-variable dependence))
                 :source (access-text (first ends)) :sink (access-text (second ends))
                 :lines (map (lambda (access) (statement-line unit (access-statement access))) ends)
                 :directions (dependence-directions dependence) :distances (dependence-distances dependence)
                 :test (dependence-test dependence))))
       (loop-dependences unit address)))

(defun test-dipendenza (unit address)
  "Another name for `test-dependence`.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(length (test-dipendenza unit 'i)) => 2"
  (test-dependence unit address))
