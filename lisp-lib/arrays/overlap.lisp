;;; When passes can be one loop. All of a statement's operands are read before any of its elements is stored, and a
;;; statement ends before the next starts. One loop keeps that if whatever is stored is touched in one iteration only.
;;; Failing that, stores that come after all the other iterations' reads can go to a buffer.

(defrecord touch "A use in MODE of PLACES, each a reference or the name of a temporary. DESIGNATOR is what is named, or
nil if that does not tell which elements. It is GUARDED if it lies in a construct. The MODE `shape` uses only bounds."
  (mode designator places guarded))

(defun designator-places (unit designator)
  "The places that DESIGNATOR stands for."
  (if (temporary? designator)
      (list (second designator))
      (filter write-reference?
              (effects-references
               (noted-effects unit (lambda () (note-use! unit (without-steps designator) 'write)))))))

(defun noted-effects (unit note!)
  "The effects that the function NOTE! notes."
  (effects-on-parts unit (collect-effects note!)))

(defun without-steps (tree)
  "TREE with the nodes that only a lowering has replaced by an unknown integer."
  (rewrite (match-lambda ((or `(,(or 'wrapped 'clamped 'inside 'at 'former 'index 'index-valued) . ,_) (? temporary?))
                          (first +positions+))
                         (other other))
           tree))

(defun places-meet? (unit these those)
  "Whether one of the places THESE may overlap one of THOSE."
  (any (lambda (a) (any (partial place-meets? unit a) those)) these))

(defun place-meets? (unit a b)
  "Whether the places A and B may overlap."
  (cond ((or (pair? a) (pair? b)) (equal? a b))
        ((eq? (reference-name a) (reference-name b))
         (not (other-components? unit (rest (reference-parts a)) (rest (reference-parts b)))))
        (else (and (may-alias? unit (reference-variable a) (reference-variable b))
                   (not (and (eq? (first *tested-apart*) (unit-ref unit :index))
                             (member (set-of (reference-name a) (reference-name b)) (rest *tested-apart*))))))))

(defun other-components? (unit these those)
  "Whether the parts THESE and THOSE of one variable lead to different components."
  (and these those
       (let ((names (list (car (first these)) (car (first those)))))
         (if (apply eq? names)
             (other-components? unit (rest these) (rest those))
             (not (any (lambda (name) (symbol-has? (find-symbol unit name) 'parent)) names))))))

(defun designators-overlap? (unit a b)
  "Whether the designators A and B may overlap, whatever their subscripts."
  (places-meet? unit (designator-places unit a) (designator-places unit b)))

(defun expression-touches (unit expression)
  "The touches of evaluating EXPRESSION."
  (let ((within (lambda (operands) (append-map (partial expression-touches unit) operands))))
    (match expression
      ((? (complement pair?)) nil)
      (`(,(or 'literal 'text) . ,_) nil)
      ((? designator?) (cons (make-touch :mode 'read :designator expression :places (designator-places unit expression))
                             (within (subscripts-of expression))))
      (`(intrinsic ,name ,(? designator? subject) . ,others) :when (eq? (intrinsic-family name) 'inquiry)
       (cons (make-touch :mode 'shape :places (designator-places unit subject))
             (within (append (subscripts-of subject) others))))
      (`(,(? (lambda (head) (member head +calling-heads+))) . ,_)
       (append (call-touches unit expression) (within (cdr expression))))
      (_ (within (cdr expression))))))

(defun call-touches (unit call)
  "The touches of CALL itself. Of an argument that holds no pointer, an elemental procedure sees just that value."
  (let* ((hidden (lambda (value)
                   (if (and (not (temporary? value)) (type-has? (expression-type unit value) 'pointers)) value 0)))
         (seen (match call
                 (`(function ,name . ,arguments) :when (elemental-procedure? unit name)
                  `(function ,name ,@(map (match-lambda (`(keyword ,key ,value) `(keyword ,key ,(hidden value)))
                                                        (value (hidden value)))
                                          arguments)))
                 (_ call)))
         (effects (noted-effects unit (lambda () (note-read! unit (without-steps seen))))))
    (list (make-touch :mode 'read :places (effects-references effects))
          (make-touch :mode 'shape :places (map (lambda (`(,mode ,variable))
                                                  (make-reference :variable variable :mode mode))
                                                (effects-shapes effects))))))

(defun code-touches (unit body &optional guarded?)
  "The touches of the statements BODY, in order."
  (let ((reads (lambda (expressions) (append-map (partial expression-touches unit) expressions)))
        (store (lambda (target) (make-touch :mode 'write :designator target :places (designator-places unit target)
                                            :guarded guarded?))))
    (append-map (match-lambda
                 (`(assign ,_ ,target ,value) `(,@(reads (cons value (subscripts-of target))) ,(store target)))
                 ((and call `(call ,_ ,name . ,arguments))
                  (append (reads `((function ,name ,@arguments))) (map store (statement-targets unit call))))
                 (`(if ,_ ,_ ,test ,then ,otherwise)
                  (append (reads (list test)) (code-touches unit (append then otherwise) t)))
                 (`(do ,_ ,_ ,_ ,from ,to ,_ ,inner) (append (reads (list from to)) (code-touches unit inner t)))
                 (`(allocation ,_ ,_ ,_ ,object) `(,@(reads (subscripts-of object)) ,(store object)))
                 (`(reallocate ,target ,extents) `(,@(reads (append extents (subscripts-of target))) ,(store target))))
                body)))

(defun places-of (mode touches)
  "The places of those of TOUCHES that have MODE."
  (append-map touch-places (filter (lambda (touch) (eq? (touch-mode touch) mode)) touches)))

(defun value-places (unit expressions)
  "The places whose values EXPRESSIONS read."
  (places-of 'read (append-map (partial expression-touches unit) expressions)))

(defanalysis step-touches (unit step)
  "The touches of the pass or statement STEP."
  (code-touches unit (if (pass? step) (passes-code (list step)) (list step))))

(defun passes-code (passes)
  "The statements for one element of PASSES as one loop."
  (append (append-map pass-early passes) (append-map pass-body passes)))

(defun step-places (unit step)
  "(READ WRITTEN): the places whose values the pass or statement STEP uses."
  (map (lambda (mode) (places-of mode (step-touches unit step))) '(read write)))

(defun steps-commute? (unit a b)
  "Whether the steps A and B can run in either order."
  (let ((`(,a-read ,a-written) (step-places unit a)) (`(,b-read ,b-written) (step-places unit b)))
    (not (or (places-meet? unit a-written (append b-read b-written)) (places-meet? unit b-written a-read)
             (reshapes-for? unit a b) (reshapes-for? unit b a)))))

(defun reshapes-for? (unit step other)
  "Whether STEP may allocate an array whose bounds the step OTHER may use."
  (and (matches? step `(reallocate . ,_))
       (or (places-meet? unit (second (step-places unit step)) (places-of 'shape (step-touches unit other)))
           (and (not (private-array? unit (second step)))
                (calls-procedure? (if (pass? other) (passes-code (list other)) other))))))

(defun paired-subscripts (unit a b)
  "The pairs of the subscripts of the designators A and B, as polynomials, if they name the same array; else nil."
  (and a b (equal? (map car (designator-parts a)) (map car (designator-parts b)))
       (equal? (map length (designator-parts a)) (map length (designator-parts b))) (through-one-pointer? unit a b)
       (remove (partial contains-node? '(range))
               (zip (map subscript-poly (subscripts-of a)) (map subscript-poly (subscripts-of b))))))

(defun through-one-pointer? (unit a b)
  "Whether the designators A and B, which have the same names, follow no pointer component or always the same one.
Those of different records may have one target."
  (if-let (at (last-pointer-component unit (designator-parts a)))
      (let ((holder (take (designator-parts a) at)))
        (and (equal? holder (take (designator-parts b) at)) (null? (positions-in (map cdr holder)))
             (not (contains-node? '(temporary range) (map cdr holder)))))
      t))

(defun subscript-poly (subscript)
  "SUBSCRIPT as a polynomial."
  (expression->poly (rewrite (match-lambda (`(index ,value ,_) `(paren ,value)) (other other)) subscript)))

(defun linear-part (poly)
  "(POSITION STRIDE START) if POLY is START plus STRIDE times a position, or (nil 0 POLY) if it is the same for all."
  (let ((varying (filter (lambda (atom) (or (positions-in atom) (contains-node? '(temporary function) atom)))
                         (poly-atoms poly))))
    (match varying
      (nil (list nil 0 poly))
      (`(,position) :when (member position +positions+)
       (let ((stride (poly-coefficient poly position)))
         (list position stride (poly- poly (poly* stride (poly-atom position))))))
      (_ nil))))

(defun same-iteration-only? (extents pairs)
  "Whether designators with the PAIRS of subscripts can meet only at one and the same position within EXTENTS."
  (subset? (positions-for extents)
           (filter-map (lambda (`(,a ,b)) (and (equal? a b) (first (linear-part a)))) pairs)))

(defun never-meet? (unit extents pairs)
  "Whether designators with the PAIRS of subscripts differ at all positions within EXTENTS."
  (let* ((number (lambda (poly) (constant-value unit (poly->expression poly))))
         (ends (lambda (`(,position ,stride ,start))
                 (let ((end (if position
                                (poly+ start (poly* stride (poly- (expression->poly
                                                                   (nth (index-of position +positions+) extents))
                                                                  1)))
                                start)))
                   (if (negative? stride) (list end start) (list start end)))))
         (below? (lambda (a b) (negative? (or (number (poly- (second (ends a)) (first (ends b)))) 0)))))
    (any (lambda (pair)
           (when-let* ((a (linear-part (first pair))) (b (linear-part (second pair))))
             (or (below? a b) (below? b a)
                 (when-let (gap (number (poly- (third a) (third b))))
                   (let ((period (gcd (second a) (second b)))) (and (> period 1) (/= (mod gap period) 0)))))))
         pairs)))

(defun rivals (unit extents store touches)
  "Those of TOUCHES that may meet the touch STORE, in any iterations, under another designator."
  (filter (lambda (touch)
            (and (not (eq? (touch-mode touch) 'shape))
                 (not (equal? (touch-designator touch) (touch-designator store)))
                 (places-meet? unit (touch-places store) (touch-places touch))
                 (not (never-meet? unit extents
                                   (paired-subscripts unit (touch-designator store) (touch-designator touch))))))
          touches))

(defun first-stores (touches)
  "The first of TOUCHES that stores into each designator of the user's."
  (map second (group-by touch-designator
                        (filter (lambda (touch) (and (eq? (touch-mode touch) 'write)
                                                     (not (temporary? (touch-designator touch)))))
                                touches))))

(defun buffered-stores (unit extents body)
  "The designators whose stores must go to a buffer if BODY is one loop over EXTENTS; `conflict` if that will not do."
  (stores-to-buffer unit extents (code-touches unit body)))

(defun stores-to-buffer (unit extents touches)
  "As `buffered-stores`, for a body with TOUCHES."
  (let ((verdicts (map (partial store-verdict unit extents touches) (first-stores touches))))
    (if (member 'conflict verdicts) 'conflict (filter identity verdicts))))

(defun read-ahead-only? (unit extents touches target)
  "Whether each element of the designator TARGET, which `stores-to-buffer` names among TOUCHES, is read no later than
it is stored if the loops over EXTENTS run in order."
  (let ((store (find (lambda (touch) (equal? (touch-designator touch) target)) (first-stores touches))))
    (every (lambda (other)
             (let* ((pairs (paired-subscripts unit target (touch-designator other)))
                    (leads (map (partial lead-along unit pairs) (reverse (positions-for extents)))))
               (and (every identity leads) (>= (or (find (complement zero?) leads) 0) 0))))
           (rivals unit extents store touches))))

(defun lead-along (unit pairs position)
  "By how many steps of POSITION the second of two designators with the PAIRS of subscripts is ahead, or nil."
  (any (lambda (`(,stored ,read))
         (and (equal? (take (linear-part stored) 2) (list position 1))
              (constant-value unit (poly->expression (poly- read stored)))))
       pairs))

(defun stores-number? (unit store)
  "Whether the touch STORE is of a type that a new variable can have."
  (and (type-bytes (expression-type unit (touch-designator store))) t))

(defun can-always-store? (unit touches target)
  "Whether every iteration may store into the designator TARGET, though TOUCHES may do so only under a mask."
  (or (any (lambda (touch) (and (eq? (touch-mode touch) 'write) (not (touch-guarded touch))
                                (equal? (touch-designator touch) target)))
           touches)
      (can-store-unchanged? unit target)))

(defun store-verdict (unit extents touches store)
  "The designator of the touch STORE if it needs a buffer among TOUCHES; nil if it needs none; or `conflict`."
  (let ((others (rivals unit extents store touches)))
    (cond ((every (lambda (other)
                    (same-iteration-only? extents
                                          (paired-subscripts unit (touch-designator store) (touch-designator other))))
                  others)
           nil)
          ((or (any (lambda (other) (eq? (touch-mode other) 'write)) others) (not (stores-number? unit store))
               (rivals unit extents store (drop-while (complement (partial eq? store)) touches))
               (not (can-always-store? unit touches (touch-designator store))))
           'conflict)
          (else (touch-designator store)))))
