;;; What keeps a compiler from turning a loop into vector instructions, as found with gfortran 12 at -O3.

(define +rounding-intrinsics+ '(nint idnint anint dnint aint dint floor ceiling)
  "These have no vector form, but can be respelled.")

(define +scalar-intrinsics+
  '(gamma dgamma log_gamma bessel_j0 bessel_j1 bessel_y0 bessel_y1 erfc_scaled amod dmod fraction exponent scale
    index scan verify len_trim)
  "The other elemental intrinsics that have no vector form.")

(defun scalar-operation? (unit node)
  "Whether the expression NODE is computed for one iteration at a time, whatever its operands."
  (let ((class (lambda (operand) (type-class (expression-type unit operand))))
        (by-constant? (lambda (a b) (and (equal? (expression-type unit a) +default-integer+) (constant-value unit b)))))
    (match node
      (`(function ,name . ,_) (not (inlinable-function? unit name)))
      (`(intrinsic ,(or 'mod 'modulo) ,a ,b) (not (by-constant? a b)))
      (`(intrinsic ,name ,a . ,_)
       (or (member name +rounding-intrinsics+) (member name +scalar-intrinsics+) (not (intrinsic-family name))
           (and (eq? (class a) 'complex) (member name '(abs sqrt exp log sin cos)))))
      (`(/ ,a ,b) (and (eq? (class node) 'integer) (not (by-constant? a b))))
      (`(** ,a ,b) (and (eq? (class b) 'integer) (not (constant-value unit b)) (not (eq? a 2))))
      (_ nil))))

(defanalysis scalar-operations (unit loop)
  "The expressions that LOOP computes anew in each iteration, and for one at a time."
  :scope statement
  (filter (lambda (node) (and (scalar-operation? unit node)
                              (or (calls-procedure? node) (not (invariant-in? unit loop node)))))
          (unique (collect-nodes '(function intrinsic / **) (loop-body loop)))))

(defun paired-cosines (unit loop)
  "The cosines in LOOP of an angle that varies, and whose sine it takes too. gfortran joins the two into one call that
has no vector form, unless one angle is in parentheses."
  (let* ((calls (unique (collect-nodes '(intrinsic) (loop-body loop))))
         (angles (filter-map (match-lambda (`(intrinsic ,(or 'sin 'dsin) ,angle) angle) (_ nil)) calls)))
    (filter (match-lambda (`(intrinsic ,(or 'cos 'dcos) ,angle)
                           (and (member angle angles) (not (member (car angle) '(paren keyword)))
                                (not (invariant-in? unit loop angle))))
                          (_ nil))
            (and angles calls))))

(defun conditional-parts (loop)
  "The statements of LOOP that lie in a branch, without those inside them."
  (map statement-header (all-statements (append-map (compose flatten-once statement-blocks)
                                                    (filter (lambda (statement) (statement-is? statement 'if))
                                                            (statements-inside loop))))))

(defun real-parentheses (unit tree)
  "The parts of TREE that are real arithmetic in parentheses, outermost first."
  (filter (lambda (node) (and (eq? (type-class (expression-type unit node)) 'real) (mentioned-names node)))
          (append-map (lambda (node) (if (eq? (car node) 'paren) (list node) (enclosed-operands node)))
                      (collect-nodes '(paren + - * / **) tree))))

(defun enclosed-operands (`(,operator ,left ,right))
  "The operands that get parentheses when this operation is written, as one may that has taken a temporary's place."
  (let ((level (lambda (node) (match node (`(,(or '+ '-) . ,_) 1) (`(,(or '* '/) . ,_) 2) (_ 4))))
        (own (case operator ((+ -) 1) ((* /) 2) (else 3))))
    (append (and (< (level left) own) (list left)) (and (<= (level right) own) (list right)))))

(defun crosses-columns? (unit loop `(element ,name ,leading . ,others))
  "Whether this element goes from column to column, or from record to record, as LOOP steps."
  (mentions? (if (across-records? unit name) (cons leading others) others) (loop-index loop)))

(defun unmaskable? (unit loop statement)
  "Whether a compiler cannot run the STATEMENT of LOOP for only some lanes of a vector. It cannot if that walks an array
with a stride, or converts a number that varies to a real."
  (let ((varying-integer? (lambda (operand)
                            (and (scalar-integer? unit operand) (not (invariant-in? unit loop operand))))))
    (or (any (partial crosses-columns? unit loop) (collect-nodes '(element) statement))
        (any (match-lambda (`(intrinsic ,(or 'floor 'ceiling) . ,_) t)
                           (`(intrinsic ,(or 'real 'dble 'float) ,operand . ,_) (varying-integer? operand))
                           (`(intrinsic . ,_) nil)
                           ((and node `(,_ . ,operands))
                            (and (floating-type? (expression-type unit node)) (any varying-integer? operands))))
             (collect-nodes '(intrinsic + - * /) statement)))))

(defun masks-in-vain? (unit loop)
  "Whether a branch of LOOP has an element that a compiler cannot mask: one that runs backwards, or one that stays the
same under a test of the index."
  (when-let (elements (collect-nodes '(element) (conditional-parts loop)))
    (if (descending? loop)
        (mentions? elements (loop-index loop))
        (and (any (lambda (element) (not (mentions? element (loop-index loop)))) elements)
             (holds-threshold? unit loop)))))

(defun masks-function? (statement)
  "Whether STATEMENT is an IF around an elementary function, which a compiler cannot call for only some lanes."
  (and (statement-is? statement 'if)
       (any (lambda (node) (>= (operation-cost node) +elementary-function-cost+))
            (collect-nodes '(intrinsic) (statement-blocks statement)))))

(defun vector-statement? (unit statement)
  "Whether STATEMENT itself is of a kind that a vector loop may hold."
  (and (statement-is? statement 'assign 'if 'continue 'do 'omp 'note)
       (or (not (statement-is? statement 'assign)) (scalar-expression? unit (third statement)))
       (not (contains-node? '(bound-function defined-operation) (statement-header statement)))
       (every one-character? (collect-nodes '(substring) (statement-header statement)))))

(defun one-character? (`(substring ,_ ,from ,to))
  "Whether this substring plainly has one character."
  (and from (equal? from to)))

(defanalysis vector-obstacle? (unit loop)
  "Whether a statement of LOOP keeps a compiler from using vectors."
  :scope statement
  (or (not (every (partial vector-statement? unit) (statements-inside loop)))
      (and (scalar-operations unit loop) t)
      (any masks-function? (statements-inside loop))
      (any (partial enclosing-merge? unit) (collect-nodes '(intrinsic) (loop-body loop)))
      (any (partial draws? unit) (collect-nodes '(function) (loop-body loop)))
      (any (lambda (statement) (or (real-parentheses unit statement) (unmaskable? unit loop statement)))
           (conditional-parts loop))))

(defun guessed-branches (unit loop)
  "The IFs of LOOP that go by its data, and that a compiler cannot turn into a choice between two values."
  (filter (lambda (statement)
            (and (statement-is? statement 'if) (stored-elements statement)
                 (not (invariant-in? unit loop (fourth statement)))
                 (or (contains-node? '(element substring) (fourth statement))
                     (any (lambda (name) (not (eq? (type-class (symbol-type unit name)) 'integer)))
                          (mentioned-names (fourth statement))))))
          (statements-inside loop)))
