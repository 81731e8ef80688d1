;;; From a statement to its lowering.

(defun array-statement? (unit statement)
  "Whether STATEMENT is an array assignment, a WHERE, a FORALL or an elemental call on arrays, or reduces an array in
its value or its test."
  (match statement
    (`(,(or 'where 'forall) . ,_) t)
    (`(assign ,_ ,target ,value) (and (or (expression-extents unit target) (holds-reduction? value)) t))
    (`(call ,_ ,name . ,arguments) (and (elemental-procedure? unit name) (common-extents unit arguments) t))
    (`(if ,_ ,_ ,test . ,_) (holds-reduction? test))
    (_ nil)))

(defun holds-reduction? (expression)
  "Whether EXPRESSION calls one of the `+reductions+`."
  (any (lambda (node) (and (member (second node) +reductions+) t)) (collect-nodes '(intrinsic) expression)))

(defanalysis array-statements (unit)
  "The array statements of UNIT, but for those within a WHERE or a FORALL."
  (filter (partial array-statement? unit) (running-statements (unit-body unit))))

(defun own-part (statement)
  "The part of the array statement STATEMENT that is lowered."
  (if (statement-is? statement 'if) (statement-header statement) statement))

(defun statement-targets (unit statement)
  "What the array statement STATEMENT assigns, or passes to a dummy that may be changed."
  (match statement
    (`(call ,_ ,name . ,arguments)
     (unique (append-map (lambda (`(target ,_ . ,fields))
                           (let ((dummies (getf fields :dummies)))
                             (filter-map (lambda (`(,dummy ,actual))
                                           (let ((entry (find (lambda (entry) (eq? (second entry) dummy)) dummies)))
                                             (and (not (symbol-has? entry 'intent-in)) (not (symbol-has? entry 'value))
                                                  actual)))
                                         (bind-arguments (map second dummies) arguments))))
                         (symbol-ref (find-symbol unit name) :targets))))
    (_ (map third (collect-nodes '(assign) (own-part statement))))))

(defun lowering-obstacle (unit statement)
  "Why STATEMENT must stay as it is, whatever its expressions are; or nil."
  (or (flow-obstacle unit)
      (text-obstacle unit (own-part statement))
      (when-let (hazard (first (statement-hazards unit statement))) (hazard-refusal unit statement hazard))
      (when-let (effect (find (lambda (reference)
                                (and (write-reference? reference)
                                     (or (and (reference-call reference) (not (statement-is? statement 'call)))
                                         (not (member (reference-designator reference)
                                                      (statement-targets unit statement))))))
                              (statement-references unit statement)))
        (refuse unit statement 'call
                (format "a function in it may change ~a" (variable-label (reference-variable effect)))
                :variable (reference-variable effect)))
      (and (or (not (every (lambda (remark) (statement-is? remark 'note)) (remarks-above unit statement)))
               (governed? unit statement))
           (refuse unit statement 'directive "it is under a directive or an assertion"))
      (when-let (name (find (complement (partial intrinsic-available? unit)) (called-intrinsics (own-part statement))))
        (refuse unit statement 'scope (format "the name ~a may mean something else for single elements" name)
                :variable name))
      (and (static-locals? unit)
           (refuse unit statement 'statement "the variables that its loops need would be saved between calls"))
      (and (any (lambda (around) (and (statement-is? around 'do-concurrent) (nth 5 around)))
                (statement-ancestors unit statement))
           (refuse unit statement 'statement "the DO CONCURRENT around it lists its variables"))
      (when-let (assertion (find (lambda (assertion) (eq? (third assertion) 'serial))
                                 (assertions-in-force unit statement)))
        (refuse unit assertion 'assertion "!$telaio serial asks for it" :other statement))))

(defanalysis statement-lowering (unit statement)
  "The lowering of the array statement STATEMENT, or a refusal."
  (lowering-by unit statement nil (lambda () (lower-statement! unit statement))))

(defun lower-statement! (unit statement)
  "Add the steps for the array statement STATEMENT."
  (match statement
    (`(assign ,_ ,_ (intrinsic ,(or 'maxloc 'minloc) . ,_))
     :when (null? (second (reduction-operands unit (fourth statement))))
     (lower-location! unit statement))
    (`(assign ,_ ,target ,value) (lower-assignment! unit statement target value))
    (`(call . ,_) (lower-call! unit statement))
    (`(where . ,_) (lower-where! unit statement))
    (`(forall . ,_) (lower-forall! unit statement))
    (`(if ,_ ,_ ,test . ,_) (lower-test! unit test))))

(defun lowering-by (unit statement defined lower!)
  "The lowering of STATEMENT that LOWER! puts together, with DEFINED as `*defined*`; or a refusal."
  (or (lowering-obstacle unit statement)
      (block lower
        (parameterize ((*give-up* (lambda (why) (return-from lower (refuse unit statement 'statement why))))
                       (*lowering* (make-lowering :statement statement)) (*lowered-unit* unit) (*defined* defined)
                       (*stored* (statement-targets unit statement)) (*likely-extents* nil))
          (lower!)
          (finished-lowering unit *lowering*)))))

(defun finished-lowering (unit lowering)
  "LOWERING in order and checked."
  (let* ((steps (map (lambda (step) (if (pass? step) (with-early-values step) step))
                     (reverse (lowering-steps lowering))))
         (passes (filter pass? steps))
         (frame (unique (append (lowering-frame lowering) (append-map subscripts-of *stored*)))))
    (dolist (pass passes)
      (not-empty! unit (pass-extents pass))
      (when (eq? (buffered-stores unit (pass-extents pass) (passes-code (list pass))) 'conflict)
        (give-up "its assignments use each other's elements out of step")))
    (when (any (lambda (node) (inlined-name? (second node)))
               (collect-nodes '(var element function)
                              (list frame (lowering-conditions lowering) (lowering-needed lowering) (remove pass? steps)
                                    (passes-code passes) (map pass-extents passes))))
      (give-up "a function in it needs a variable or a procedure of its own"))
    (when (and (intersection '(inlines unrolled) (lowering-traits lowering))
               (let ((code (append (remove pass? steps) (passes-code passes))))
                 (may-not-fold? unit (lowering-statement lowering) (list code (first (row-interior code))))))
      (give-up "a compiler might reject the constants that would stand for its variables"))
    (when (places-meet? unit (append-map (partial designator-places unit) *stored*)
                        (value-places unit frame))
      (give-up "it may change its own subscripts"))
    (lowering-with lowering :steps steps :frame frame :extents (and passes (pass-extents (first passes)))
                   :conditions (unique (reverse (lowering-conditions lowering)))
                   :plain (reverse (lowering-plain lowering)))))

(defun with-early-values (pass)
  "PASS with its `former` nodes computed early, but for those that depend on a loop within the element."
  (let* ((early nil) (former nil) (known (make-table))
         (own (map (lambda (node) (if (do-loop? node) (loop-variable node) (third node)))
                   (collect-nodes '(do assign) (pass-body pass))))
         (body (rewrite (match-lambda
                         (`(former ,_ ,value) :when (intersection own (collect-nodes '(var) value))
                          (push! value former)
                          value)
                         (`(former ,variable ,value)
                          (table-ensure! known value (lambda ()
                                                       (push! (new-assignment variable (strip-parentheses value)) early)
                                                       variable)))
                         (other other))
                        (pass-body pass))))
    (pass-with pass :body body :early (reverse early) :former former)))

(defun subscripts-of (designator)
  "The subscripts of all the parts of DESIGNATOR."
  (append-map cdr (designator-parts designator)))

(defun plain-type? (type)
  "Whether the values of TYPE are numbers, logical values, or records that hold nothing apart from themselves."
  (or (type-bytes type) (matches? type (or `(derived ,_) `(derived ,_ sequence)))))

(defun target-view (unit target &key reallocated)
  "The view of the array TARGET of an assignment."
  (unless (and (designator? target) (plain-type? (expression-type unit target)))
    (give-up "it does not assign numbers, logical values or plain records of them"))
  (unless (plain-section? unit target) (give-up "it stores through a vector subscript"))
  (designator-view unit target :reallocated reallocated))

(defun whole-arrays (targets)
  "Those of TARGETS that are bare names."
  (filter (lambda (target) (eq? (car target) 'var)) targets))

(defun stored-element (statement target value positions)
  "The copy of the assignment STATEMENT for the elements of the views TARGET and VALUE at POSITIONS."
  (when (and (array-view-extents value) (/= (view-rank value) (view-rank target)))
    (give-up "the ranks of its sides are not plain to see"))
  `(assign ,(fresh-id (statement-id statement)) ,(element-at target positions) ,(element-at value positions)))

(defun lower-assignment! (unit statement target value)
  "Add the steps for the assignment STATEMENT."
  (when (and (matches? target `(var ,_)) (may-reallocate? unit target value)
             (matches? (symbol-ref (find-symbol unit (second target)) :storage) `(associate . ,_)))
    (give-up "compilers differ on whether it allocates the selector of SELECT RANK"))
  (if (expression-extents unit target)
      (let* ((reallocated (may-reallocate? unit target value))
             (left (target-view unit target :reallocated reallocated))
             (right (progn (set! *likely-extents* (array-view-extents left)) (expression-view unit value)))
             (extents (if (and reallocated (array-view-extents right))
                          (array-view-extents right)
                          (array-view-extents (combined-view list (list left right))))))
        (when (and reallocated (array-view-extents right))
          (set! *lowering* (lowering-with *lowering* :target target))
          (add-step! (list 'reallocate target extents)))
        (add-step! (make-pass :extents extents :whole (whole-arrays (list target))
                              :body (element-code
                                     (lambda ()
                                       (list (stored-element statement left right (positions-for extents))))))))
      (let ((reduced (progn (set! *stored* nil) (with-reductions-done! unit value))))
        (unless (designator? target) (give-up "its target is not a variable"))
        (add-step! `(assign ,(fresh-id (statement-id statement)) ,target ,reduced)))))

(defun lower-call! (unit `(call ,id ,name . ,arguments))
  "Add the steps for a call of an elemental subroutine. What it changes must be no other operand's element."
  (when (calls-procedure? arguments) (give-up "an argument calls a function"))
  (absent-arguments-excluded! unit name arguments)
  (for-each (partial target-view unit) *stored*)
  (let* ((views (parameterize ((*stored* nil)) (map (partial expression-view unit) arguments)))
         (call (combined-view (partial list 'call (fresh-id id) name) views))
         (extents (array-view-extents call))
         (body (element-code (lambda () (list (element-at call (positions-for extents)))))))
    (when (buffered-stores unit extents body) (give-up "it may change elements that it reads for others"))
    (add-trait! 'alone)
    (add-step! (make-pass :extents extents :body body))))

(defun lower-location! (unit `(assign ,id ,target ,call))
  "Add the steps for the assignment to TARGET of the CALL of MAXLOC or MINLOC, which has no DIM."
  (set! *stored* nil)
  (let* ((`(,values ,mask) (masked-views unit call))
         (extents (array-view-extents values))
         (places (map (lambda (_) (temporary-for unit "at" call :type (reduction-type unit call))) extents))
         (rule (search-rule unit call (candidate-variable unit call "best") places)))
    (unless (designator? target) (give-up "its target is not a variable"))
    (add-fold! rule values mask)
    (add-step! (new-if (fold-rule-undecided rule) (list (new-assignment target call))
                       `((assign ,(fresh-id id) ,target (array nil ,@places)))))))

(defun lower-test! (unit test)
  "Add the steps for the reductions in the TEST of an IF."
  (let ((reduced (with-reductions-done! unit test)))
    (set! *lowering* (lowering-with *lowering* :test reduced))))

(defun with-reductions-done! (unit expression)
  "The scalar EXPRESSION with variables for the reductions that become passes. One that a compiler may skip stays."
  (let* ((reason "its reductions are not evaluated in every case")
         (done (lambda (call)
                 (let ((before *lowering*) (extents *likely-extents*))
                   (block pass
                     (parameterize ((*give-up* (lambda (why)
                                                 (set! reason why) (set! *lowering* before)
                                                 (set! *likely-extents* extents)
                                                 (return-from pass call))))
                       (scalar-reduction! unit call))))))
         (reduced (let within ((node expression))
                    (match node
                      (`(intrinsic ,(? (lambda (name) (member name +reductions+))) . ,_) (done node))
                      ((or `(,(or 'and 'or) . ,_) `(intrinsic merge . ,_)) node)
                      (`(intrinsic ,name . ,arguments) :when (elementwise-operands node)
                       `(intrinsic ,name ,@(map-arguments within identity name arguments)))
                      ((? elementwise-operands) (cons (car node) (map within (cdr node))))
                      (_ node)))))
    (when (equal? reduced expression) (give-up "~a" reason))
    reduced))

(defun scalar-reduction! (unit call)
  "As `reduction-pass!`, once CALL has been seen to give a scalar."
  (let ((`(,array ,dimension ,_) (reduction-operands unit call)))
    (when (if dimension
              (> (view-rank (without-trace (lambda () (ranked-view unit array)))) 1)
              (member (second call) '(maxloc minloc)))
      (give-up "~a gives an array here" (string-upcase (str (second call)))))
    (let ((result (reduction-pass! unit call)))
      (set! *lowering*
            (lowering-with *lowering* :plain (cons (new-assignment result call) (lowering-plain *lowering*))))
      result)))

(defun lower-where! (unit statement)
  "Add the steps for the WHERE STATEMENT, all of which is one pass."
  (let* ((extents (array-view-extents (target-view unit (or (first *stored*) (give-up "it assigns nothing")))))
         (code (progn (set! *likely-extents* extents) (masked-code unit extents statement)))
         (steps (lowering-steps *lowering*)))
    (when (and (rest (statements-inside statement))
               (places-meet? unit (append-map (partial designator-places unit) *stored*)
                             (append-map (lambda (step) (first (step-places unit step))) steps)))
      (give-up "a function in it reads what it assigns"))
    (when (lowering-has? *lowering* 'product) (give-up "MATMUL under a mask is not written as loops"))
    (add-step! (make-pass :extents extents :whole (whole-arrays *stored*) :body (element-code code)))))

(defun masked-code (unit extents statement)
  "A function that returns the statements for one element of STATEMENT, which is a WHERE over EXTENTS or is in one."
  (let ((positions (positions-for extents))
        (block-code (lambda (body)
                      (let ((codes (map (partial masked-code unit extents) body)))
                        (lambda () (append-map element-code codes))))))
    (match statement
      (`(assign ,_ ,target ,value)
       (let ((left (target-view unit target)) (right (expression-view unit value)))
         (lambda () (list (stored-element statement left right positions)))))
      (`(where ,_ ,_ ,mask ,then ,otherwise)
       (let* ((test (ranked-view unit mask)) (chosen (block-code then)) (others (block-code otherwise)))
         (lambda () (list (new-if (element-at test positions) (chosen) (others))))))
      (_ (give-up "it holds more than intrinsic assignments")))))

(defun lower-forall! (unit `(forall ,_ ,_ ,controls ,mask ,body))
  "Add the pass for a FORALL. The index that runs fastest through its first target is innermost."
  (unless (and body (every (lambda (inner) (and (statement-is? inner 'assign) (designator? (third inner))
                                                (type-bytes (expression-type unit (third inner)))))
                           body))
    (give-up "it holds more than assignments of plain numbers"))
  (let* ((subscripts (append-map cdr (reverse (designator-parts (first *stored*)))))
         (ordered (sort-by (lambda (control) (or (position (partial occurs? (second control)) subscripts) 0)) controls))
         (views (map (partial control-view unit) ordered))
         (extents (append-map array-view-extents views))
         (indices (map (lambda (control view position) (list (second control) (element-at view (list position))))
                       ordered views (positions-for extents)))
         (statements (substitute indices (copy-statements body))))
    (when (any (lambda (name) (member name (map (compose display-name second second) controls)))
               (hidden-names unit body))
      (give-up "a statement function in it may read its index"))
    (when (contains-node? '(statement-function implied-do substring) (list mask body))
      (give-up "a statement function, an implied DO or a substring in a FORALL is not written as loops"))
    (add-trait! 'alone)
    (let ((code (if mask (list (new-if (substitute indices mask) statements)) statements)))
      (when (or (and (or mask (any (partial expression-extents unit) *stored*)) (buffered-stores unit extents code))
                (and mask (tests-shared-element? unit extents code)))
        (give-up "it reads elements that it assigns for other indices"))
      (add-step! (make-pass :extents extents :body code)))))

(defun tests-shared-element? (unit extents code)
  "Whether the mask of CODE, one IF over EXTENTS, reads a stored designator that several positions may name. Only the
positions that the mask picks are sure to differ in it."
  (let ((read (map touch-designator (expression-touches unit (fourth (first code))))))
    (any (lambda (target)
           (and (member target read)
                (not (same-iteration-only? extents (paired-subscripts unit target target)))))
         (map touch-designator (first-stores (code-touches unit code))))))

(defun control-view (unit `(control (var ,name) ,from ,to ,step . ,_))
  "The view of the values of the index NAME of a FORALL."
  (let ((stride (constant-value unit (or step 1))) (kind (second (symbol-type unit name))))
    (unless (and stride (< 0 (abs stride) 65536)) (give-up "a stride is not a constant"))
    (unless (and (member kind '(4 8)) (not (unit-has? unit 'promoted-kinds)))
      (give-up "an index is neither a default integer nor one of 64 bits"))
    (for-each (partial framed! unit) (list from to))
    (make-array-view :extents (list (divided (plus (minus to from) stride) stride))
               :element (lambda (`(,position)) `(index ,(plus from (times stride position)) ,kind)))))
