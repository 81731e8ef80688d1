;;; What statements certainly touch, provided that the counted loops among them run. The other analyses say
;;; what may be touched, which can prove an assertion needless but never false.

(defparameter *presuming* nil
  "Whether every branch is taken to run, and every loop to be long. What follows then is likely, and not proved.")

(define +most-sure-accesses+ 24 "No more accesses to one variable than this are compared.")

(defun interrupts? (unit statement)
  "Whether the statement after STATEMENT may be skipped."
  (or (jump-targets unit statement) (early-exit unit statement)))

(defun sure-statements (unit body)
  "The statements of BODY, at any depth, that run whenever BODY and the counted loops around them do."
  (if *presuming*
      (running-statements body)
      (append-map (lambda (statement)
                    (cond ((conditional-statement? unit statement) nil)
                          ((and (statement-is? statement 'do 'associate 'block) (not (early-exit unit statement)))
                           (cons statement (sure-statements unit (last statement))))
                          (else (list statement))))
                  (take body (1+ (or (position (partial interrupts? unit) body) (length body)))))))

(defun evaluated-parts (expression)
  "EXPRESSION and those of its parts whose whole values are needed for its own."
  (cons expression
        (append-map evaluated-parts
                    (match expression
                      (`(,(or 'and 'or) . ,_) nil)
                      (`(,(or (? binary-operator?) 'paren 'neg 'pos 'not) . ,operands) operands)
                      (`(element ,_ . ,subscripts) subscripts)
                      (`(intrinsic ,(or 'sum 'product 'maxval 'minval 'norm2 'transpose) ,only) (list only))
                      (`(intrinsic ,(or 'matmul 'dot_product) . ,operands) operands)
                      (`(intrinsic ,name . ,operands)
                       (and (eq? (intrinsic-family name) 'elemental) (not (eq? name 'merge)) operands))
                      (`(implied-do ,_ ,_ ,_ ,_ . ,items) (and *presuming* items))
                      (_ nil)))))

(defun evaluated-by (statement)
  "The expressions whose whole values STATEMENT itself needs."
  (append-map evaluated-parts
              (match statement
                (`(assign ,_ (element ,_ . ,subscripts) ,value) (cons value subscripts))
                ((or `(assign ,_ ,_ ,value) `(,(or 'if 'select 'where) ,_ ,_ ,value . ,_)) (list value))
                (`(io ,_ ,(or 'print 'write) ,_ . ,items) items)
                (`(call ,_ ,_ . ,arguments) (remove designator? arguments))
                ((? do-loop?) (loop-control statement))
                (_ nil))))

(defun sure-calls (statement)
  "The (PROCEDURE ARGUMENT...) of each call that STATEMENT itself certainly makes."
  (append (and (statement-is? statement 'call) (list (cddr statement)))
          (filter-map (match-lambda (`(function . ,call) call) (_ nil)) (evaluated-by statement))))

(defun surely-made? (statement reference)
  "Whether STATEMENT makes REFERENCE, or the call behind it, whenever it runs."
  (let ((designator (reference-designator reference)))
    (cond ((null? (reference-parts reference)) nil)
          (*presuming* t)
          ((reference-call reference)
           (and (passing-certain (reference-call reference))
                (= (length (sure-calls statement)) (length (calls-in statement)))
                (not (contains-node? '(statement-function) (statement-header statement)))))
          ((write-reference? reference)
           (matches? statement (or `(assign ,_ ,(? (partial equal? designator)) ,_)
                                   `(do ,_ ,_ ,(? (partial equal? designator)) . ,_))))
          (else (member designator (evaluated-by statement))))))

(defun body-depth (unit body)
  "How many loops stand around the statements BODY."
  (if body (length (enclosing-loops unit (first body))) 0))

(defun plain-bounds (span)
  "The bounds of SPAN, with one for each operand where it starts at a MAX or ends at a MIN."
  (append-map without-extremes (span-bounds span)))

(defun without-extremes (constraint)
  "A system that says the same as CONSTRAINT, with no MAX that it bounds from above and no MIN from below."
  (match (and (eq? (first constraint) '>=)
              (find (lambda (term) (matches? term (or `(-1 (term max ,_ ,_)) `(1 (term min ,_ ,_)))))
                    (poly-terms (second constraint))))
    (`(,_ ,(and atom `(term ,_ . ,operands)))
     (append-map (lambda (operand) (without-extremes `(>= ,(poly-substitute (second constraint) `((,atom ,operand))))))
                 operands))
    (_ (list constraint))))

(defun references-to (unit statement variable)
  "The references of STATEMENT itself to VARIABLE."
  (filter (lambda (reference) (eq? (reference-name reference) (variable-name variable)))
          (statement-references unit statement)))

(defun sure-accesses (unit body variable)
  "The accesses to VARIABLE that BODY certainly makes. Each touches all of its region, which is nil if that is not
known. Its facts are the bounds of the loops around it in BODY."
  (let ((depth (body-depth unit body)))
    (take (append-map (partial own-sure-accesses unit depth variable)
                      (filter (partial plainly-nested? unit depth) (sure-statements unit body)))
          +most-sure-accesses+)))

(defun own-sure-accesses (unit depth variable statement)
  "The `sure-accesses` of STATEMENT itself, within DEPTH loops, but for those that never touch anything."
  (let ((bounds (delay (append-map plain-bounds (spans-below unit depth statement)))))
    (filter (lambda (access)
              (feasible? (with-definitions (append (or (exact-system access) (access-facts access))
                                                   (context-facts (statement-context unit statement))))))
            (append-map (lambda (reference)
                          (map (lambda (region) (make-access :statement statement :reference reference :region region
                                                             :facts (force bounds)))
                               (append (sure-regions unit statement reference)
                                       (and *presuming* (presumed-regions unit depth statement reference))
                                       (and *presuming* (end-regions unit statement reference)))))
                        (filter (partial surely-made? statement) (references-to unit statement variable))))))

(defun plainly-nested? (unit depth statement)
  "Whether STATEMENT can run, and the bounds of the loops around it below DEPTH say just when it does."
  (and (statement-context unit statement)
       (or *presuming*
           (every (lambda (span) (and (span-bounds span) (iterations-done span))) (spans-below unit depth statement)))))

(defun sure-regions (unit statement reference)
  "The regions that REFERENCE of STATEMENT touches all of, with nil for one that is not known."
  (let ((context (statement-context unit statement)))
    (if (reference-call reference)
        (sure-call-regions unit statement reference)
        (match (designated-region unit context reference (reference-parts reference))
          (`(,region t) (list (closed-region region (in-bounds-system unit context (reference-variable reference)))))
          (_ (list nil))))))

(defun presumed-regions (unit depth statement reference)
  "In a list, all that REFERENCE may select, if one subscript follows the loop at DEPTH and just what it touches is not
known. That is so of a section with a stride or a vector, and of one that is passed to a procedure."
  (when-let* ((designator (and (positive? depth) (reference-designator reference)))
              (`(,region ,exact?) (designated-region unit (statement-context unit statement) reference
                                                     (reference-parts reference)))
              (follows? (any (lambda (point) (and (varies? depth point) (not (varies? (1+ depth) point))))
                             (region-points region))))
    (let* ((counters (map span-atom (spans-below unit depth statement)))
           (known (partial remove (lambda (part)
                                    (varies? (1+ depth) (difference (collect-nodes '(unknown) part) counters)))))
           (wider (region-with region :points (known (region-points region)) :system (known (region-system region)))))
      (and (if-let (call (reference-call reference))
               (or (not (scalar-expression? unit designator)) (null? (variable-shape (passing-variable call))))
               (not (and exact? (equal? wider region))))
           (list wider)))))

(defun end-regions (unit statement reference)
  "The regions of REFERENCE for the first and for the last values of the indices in it that belong to an implied DO or a
FORALL in STATEMENT, or to a DO CONCURRENT around it."
  (let ((controls (filter (lambda (`(,_ (var ,index) . ,_)) (mentions? (map cdr (reference-parts reference)) index))
                          (collect-nodes '(control implied-do)
                                         (cons (if (statement-is? statement 'where 'forall)
                                                   statement
                                                   (statement-header statement))
                                               (map statement-header (statement-ancestors unit statement)))))))
    (and controls (not (reference-call reference))
         (map (lambda (end)
                (first (designated-region unit (statement-context unit statement) reference
                                          (fold (lambda (parts control)
                                                  (substitute `((,(second control) (paren ,(end control)))) parts))
                                                (reference-parts reference) controls))))
              (list third fourth)))))

(defun closed-region (region bounds)
  "REGION with those of the constraints BOUNDS that close a dimension on a side where it is open."
  (let ((closed? (lambda (`(,_ ,bound))
                   (let ((dim (first (collect-nodes '(dim) bound))))
                     (any (lambda (`(,relation ,poly))
                            (and (occurs? dim poly)
                                 (or (eq? relation '=)
                                     (equal? (poly-coefficient poly dim) (poly-coefficient bound dim)))))
                          (region-constraints region))))))
    (region-with region :system (append (remove closed? bounds) (region-system region)))))

(defun exact-system (access)
  "The system that holds just when ACCESS touches an element, or nil if it is not known."
  (and (access-region access) (cons (at-least 0 0) (access-system access))))

(defun counter-atoms (unit depth accesses)
  "The atoms that count the iterations of the loops around ACCESSES, but for the outermost DEPTH loops."
  (append-map (lambda (access) (map span-atom (spans-below unit depth (access-statement access)))) accesses))

(defun exact-shadow (system counters depth)
  "(SYSTEM2): just what SYSTEM says once the atoms COUNTERS are eliminated; nil if that is not plain, or if
anything else in it changes in the loop at DEPTH."
  (and (every (lambda (`(,_ ,poly))
                (every (lambda (`(,_ . ,atoms))
                         (or (not (varies? depth atoms)) (and (null? (rest atoms)) (member (first atoms) counters))))
                       (poly-terms poly)))
              system)
       (match (project system (intersection counters (system-atoms system)))
         (`(,shadow t) (list shadow))
         (_ nil))))

(defun sure-footprint (program index variable mode)
  "A footprint whose FILL holds the regions of VARIABLE that every call of the unit INDEX touches in MODE.
The reads are those that come before any store."
  (program-fact program `(sure-footprint ,index ,(variable-name variable) ,mode)
                (lambda ()
                  (let* ((unit (without-callers (program-unit program (written-index index))))
                         (regions (filter-map (partial sure-outward-region unit)
                                              (if (eq? mode 'write)
                                                  (filter write-access? (sure-accesses unit (unit-body unit) variable))
                                                  (first-reads unit (unit-body unit) variable))))
                         (bounds (array-bounds unit +entry-context+ variable)))
                    (make-footprint :fill regions :bounds bounds
                                    :inputs (entry-inputs unit (cons bounds (map region-system regions))))))))

(defun sure-outward-region (unit access)
  "All that ACCESS touches in one call of UNIT, in terms of the values on entry; or nil."
  (when-let* ((system (exact-system access))
              (`(,shadow) (exact-shadow system (counter-atoms unit 0 (list access)) 0)))
    (make-region :path (region-path (access-region access)) :system shadow)))

(defun sure-call-regions (unit statement reference)
  "As `sure-regions`, for what the callee behind REFERENCE of STATEMENT touches."
  (let ((call (reference-call reference)) (program (unit-program unit)))
    (and (passing-index call) (procedure-footprint program (passing-index call) (passing-variable call))
         (not (variable-has? (passing-variable call) 'value))
         (let* ((footprint (sure-footprint program (passing-index call) (passing-variable call)
                                           (reference-mode reference)))
                (bindings (append (assumed-bounds footprint (passing-variable call)) (passing-bindings call)))
                (translate (partial caller-value unit statement bindings (footprint-inputs footprint)))
                (regions (filter-map (lambda (region) (caller-region region translate 'fill))
                                     (footprint-fill footprint)))
                (bounds (map (partial map translate) (footprint-bounds footprint))))
           (cond ((not (reference-designator reference)) regions)
                 ((append-map (lambda (region)
                                (actual-regions unit (statement-context unit statement) reference bounds region 'fill))
                              regions))
                 (else (and *presuming* regions (not (write-reference? reference))
                            (contains-node? '(range) (reference-designator reference)) '(nil))))))))

(defun stores-in (unit body variable)
  "The accesses by which BODY may write VARIABLE."
  (append-map (lambda (statement)
                (append-map (partial reference-accesses unit statement)
                            (filter write-reference? (references-to unit statement variable))))
              (filter (partial statement-context unit) (running-statements body))))

(defun written-otherwise? (unit body variable)
  "Whether BODY may write VARIABLE under another name."
  (any (lambda (statement)
         (any (lambda (reference)
                (and (write-reference? reference) (may-alias? unit variable (reference-variable reference))))
              (statement-references unit statement)))
       (running-statements body)))

(defun stored-above? (unit store read)
  "Whether the access STORE stands before the access READ, or may be made before it in their one statement."
  (let ((above (statement-rank unit (access-statement store))) (own (statement-rank unit (access-statement read)))
        (call (reference-call (access-reference store))) (reading (reference-call (access-reference read))))
    (or (< above own)
        (and (= above own)
             (if call
                 (not (and reading (eq? (passing-bindings call) (passing-bindings reading))
                           (eq? (variable-name (passing-variable call)) (variable-name (passing-variable reading)))))
                 (and (reference-early (access-reference store)) (not (in-mask? read))))))))

(defun in-mask? (read)
  "Whether the access READ is made by the mask of a WHERE, and so before any of its stores."
  (and (statement-is? (access-statement read) 'where)
       (member (access-designator read) (evaluated-by (access-statement read)))))

(defun share-loop? (unit depth a b)
  "Whether the accesses A and B are in one loop, other than the outermost DEPTH."
  (when-let (loop (nth depth (enclosing-loops unit (access-statement a))))
    (inside? unit (access-statement b) loop)))

(defun starts-with-loops? (unit depth read)
  "Whether the access READ is made in the first iteration of the loops around it below DEPTH, if it is ever."
  (let ((spans (spans-below unit depth (access-statement read))))
    (and (access-region read)
         (not (varies? (1+ depth) (list (map span-first spans) (map span-last spans)
                                        (region-system (access-region read))))))))

(defun first-reads (unit body variable)
  "The `sure-accesses` by which BODY reads some of VARIABLE before it can have stored there."
  (let ((depth (body-depth unit body))
        (stores (delay (stores-in unit body variable))))
    (and (not (written-otherwise? unit body variable))
         (filter (lambda (read)
                   (every (lambda (store)
                            (cond ((stored-above? unit store read)
                                   (and (access-region read) (not (regions-may-meet? store read (1+ depth)))))
                                  ((share-loop? unit depth store read)
                                   (and (starts-with-loops? unit depth read)
                                        (not (branches-around unit body (access-statement read)))))
                                  (else t)))
                          (force stores)))
                 (remove write-access? (sure-accesses unit body variable))))))

(defun branches-around (unit body statement)
  "The IF and SELECT constructs in BODY that stand around STATEMENT."
  (filter (lambda (around) (statement-is? around 'if 'select))
          (drop (reverse (statement-ancestors unit statement)) (length (statement-ancestors unit (first body))))))
