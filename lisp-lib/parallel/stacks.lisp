;;; Keeping what OpenMP puts on stacks within their default sizes.

(defparameter *stack-budget* 1000000 "The bytes that private copies, or the local arrays of callees, may take.")
(defparameter *main-stack* 8000000 "The size of the main thread's stack by default.")

(defun on-stack? (sharing)
  "Whether SHARING puts a copy of more than one number on each thread's stack."
  (let ((variable (sharing-variable sharing)))
    (and (own-copy? sharing) (not (eq? (sharing-kind sharing) 'threadprivate)) (not (plain-scalar? variable))
         (not (variable-has? variable 'allocatable)))))

(defun copy-bytes (unit loop variable)
  "The most that a copy of VARIABLE can take, or nil if that is not known before the program runs."
  (or (variable-bytes variable)
      (let* ((context (statement-context unit loop))
             (extents (map (lambda (bounds)
                             (when-let (extent (extent-value bounds))
                               (second (poly-range extent (with-definitions (context-facts context) extent)))))
                           (array-bounds unit context variable))))
        (and (every identity extents)
             (round (min 1e15 (apply * 1.0 (element-size unit variable) extents)))))))

(defun element-size (unit variable)
  "The bytes of one element of VARIABLE; a generous guess for a derived type."
  (or (element-bytes unit (find-symbol unit (variable-name variable))) 256))

(defun called-units (unit statement)
  "The indices of the units that STATEMENT, or a statement in it, calls."
  (unique (append-map (lambda (inner)
                        (append-map (lambda (`(,name . ,_)) (procedure-definitions unit name))
                                    (append (calls-in inner) (statement-function-calls unit inner))))
                      (all-statements (list statement)))))

(defun statement-function-calls (unit statement)
  "The calls that a statement function in STATEMENT may make."
  (and (contains-node? '(statement-function) statement)
       (map cdr (collect-nodes '(function) (unit-symbols unit)))))

(defun stack-demand (unit loop sharings)
  "(BYTES UNSIZED): the stack that a thread running LOOP is known to need, and the private arrays
whose size comes on top of that."
  (let* ((copies (map sharing-variable (filter on-stack? sharings)))
         (`(,sized ,unsized) (partition (partial copy-bytes unit loop) copies))
         (callees (map (lambda (index) (summary-stack (procedure-summary (unit-program unit) index)))
                       (called-units unit loop))))
    (list (+ (sum (map (partial copy-bytes unit loop) sized)) (apply max 0 callees)
             (sum (map variable-bytes (filter (partial declared-within? unit loop) (stack-arrays unit)))))
          unsized)))

(defun declaring-block (unit variable)
  "The BLOCK of UNIT that declares VARIABLE, or nil."
  (when-let (id (and (block-local? variable) (table-ref (block-scopes unit) (variable-name variable))))
    (find-statement unit id)))

(defun declared-within? (unit loop variable)
  "Whether a BLOCK in LOOP declares VARIABLE."
  (when-let (construct (declaring-block unit variable)) (inside? unit construct loop)))

(defun size-conditions (unit `(,bytes ,unsized))
  "Logical expressions that keep the arrays UNSIZED within what BYTES leave of the budget."
  (map (lambda (variable)
         `(<= (intrinsic size (var ,(variable-name variable)))
              ,(round-number (/ (- *stack-budget* bytes) (* (length unsized) (element-size unit variable))))))
       unsized))

(defun megabytes (bytes)
  "BYTES as megabytes, for a message."
  (format "~a MB" (/ (round (/ bytes 100000)) 10.0)))

(defphase save-arrays (unit)
  "Keep large local arrays off the stack, where -fopenmp would move them."
  (let* ((large? (and (member (unit-kind unit) '(subroutine function program))
                      (> (local-array-bytes unit) *stack-budget*)))
         (arrays (and large? (can-save-locals? unit)
                      (largest-arrays (filter (partial savable-in? unit) (stack-arrays unit)))))
         (left (if large? (- (local-array-bytes unit) (sum (map variable-bytes arrays))) 0)))
    (when (> left *main-stack*)
      (program-warn! (unit-program unit) (unit-ref unit :index) (unit-ref unit :line)
                     (format "the local arrays of ~a take ~a of stack; raise the limit with ulimit -s and OMP_STACKSIZE"
                             (unit-name unit) (megabytes left))))
    (fold (lambda (result `(,construct . ,own)) (with-saved result construct own))
          unit (group-by (partial declaring-block unit) arrays))))

(defun can-save-locals? (unit)
  "Whether only one call of UNIT can be active at a time, as far as the program shows."
  (not (or (intersection '(recursive pure elemental opaque-declarations varies-with-openmp) (unit-ref unit :attributes))
           (getf (unit-outline unit) :recursive)
           (called-in-parallel? unit))))

(defun largest-arrays (arrays)
  "As many of ARRAYS, largest first, as leave the others within the budget."
  (let next ((left (sort-by (lambda (array) (- (variable-bytes array))) arrays)))
    (and (> (sum (map variable-bytes left)) (/ *stack-budget* 4))
         (cons (first left) (next (rest left))))))

(defun savable? (variable)
  "Whether VARIABLE is one of the user's locals, and would behave the same if it were saved."
  (not (or (variable-has? variable 'new) (variable-has? variable 'dummy)
           (type-has? (variable-type variable) 'initialized))))

(defun savable-in? (unit variable)
  "Whether VARIABLE is `savable?`, and no threads of UNIT each need their own."
  (and (savable? variable)
       (if-let (construct (declaring-block unit variable))
           (not (or (governed? unit construct) (statement-flags unit construct)
                    (any (lambda (around) (statement-is? around 'do-concurrent)) (statement-ancestors unit construct))))
           (not (block-local? variable)))))

(defun with-saved (unit construct arrays)
  "UNIT with a SAVE statement for ARRAYS, in the BLOCK CONSTRUCT or, if that is nil, among its own declarations."
  (let* ((names (map variable-name arrays))
         (saving (list (new-note 'stack "-fopenmp would move these large arrays to the stack")
                       (new-statement 'declaration 'save (str "save " (join (map variable-label arrays) ", ")))))
         (marked (unit-with unit :symbols (map (lambda (`(symbol ,name . ,fields))
                                                 `(symbol ,name ,@(if (member name names)
                                                                      (putf fields
                                                                            :attributes (cons 'saved
                                                                                              (getf fields
                                                                                                    :attributes)))
                                                                      fields)))
                                               (unit-symbols unit)))))
    (if construct
        (let ((declaration
               (last (take-while (lambda (statement) (statement-is? statement 'declaration)) (last construct)))))
          (replace-statement marked declaration (cons declaration saving)))
        (unit-with marked :declarations (append (unit-ref unit :declarations) saving)))))
