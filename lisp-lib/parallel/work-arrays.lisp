;;; Arrays whose values only one loop ever reads, wherever they are declared and however they reach it.

(defun only-read-in? (unit loop variable)
  "Whether nothing in the program but LOOP of UNIT reads a value that is stored in the array VARIABLE."
  (let ((own? (lambda (`(,statement ,_)) (inside? unit statement loop))))
    (reads-are? unit variable own? (local-record? unit (variable-whole variable)))))

(defun local-record? (unit record)
  "Whether RECORD is a variable that only the statements of UNIT can reach."
  (and record (subset? (variable-attributes record) '(implicit)) (not (outlives-call? unit record))
       (null? (variable-shape record)) (not (used-by-declarations? unit record))
       (not (effects-hazards (declaration-effects unit)))))

(defun reads-are? (unit variable own? &optional part?)
  "Whether OWN? is true of each use that reads VARIABLE in UNIT, and no caller of UNIT reads it. It may be a PART?."
  (and (subset? (variable-attributes variable)
                '(implicit new allocatable saved initialized hosted captured dummy intent-in intent-out intent-inout
                           contiguous))
       (type-bytes (variable-type variable)) (or part? (not (variable-whole variable)))
       (not (or (flow-obstacle unit) (unit-has? unit 'varies-with-openmp) (unit-has? unit 'has-entries)
                (contains-node? '(opaque directive) (unit-body unit))))
       (null? (used-aliases unit nil variable)) (not (used-by-declarations? unit variable))
       (every (lambda (use) (or (write-use? use) (own? use) (reads-nothing? unit use)))
              (variable-uses unit nil variable))
       (cond ((own-dummy? variable) (and (callers-in-sight? unit variable) (unread-by-callers? unit variable)))
             ((eq? (unit-kind unit) 'program)
              (or (not (or (global-variable? variable) (variable-has? variable 'captured)))
                  (followable? unit variable)))
             (else (not (or (outlives-call? unit variable) (variable-has? variable 'captured)))))))

(defun reads-nothing? (unit `(,statement ,reference))
  "Whether this read of an array only allocates or frees it, or is a callee's that stores all that it reads."
  (match statement
    (`(allocation ,_ ,_ ,options . ,objects)
     (let ((own (or (reference-origin reference) reference)))
       (not (or (reference-indirect own) (reference-call own)
                (mentions? (cons options (append-map (compose (partial map cdr) designator-parts) objects))
                           (reference-name own))))))
    (_ (and (reference-call reference) (not (reference-copy reference))
            (null? (reference-accesses unit statement reference))))))

(defun unread-by-callers? (unit dummy)
  "Whether each caller of UNIT passes for its DUMMY a whole array that is read in no other way."
  (let ((program (unit-program unit)) (index (unit-ref unit :index)) (name (variable-name dummy)))
    (every (lambda (caller)
             (program-fact program `(passes-work-array ,caller ,index ,name)
                           (lambda () (passes-work-array? (unit-as-read program caller) index name))))
           (getf (unit-outline unit) :callers))))

(defun passes-work-array? (unit callee dummy)
  "As `unread-by-callers?`, for the calls in UNIT of the unit number CALLEE, which has the name DUMMY."
  (let* ((calls (filter (partial runs-unit? unit callee) (running-statements (unit-body unit))))
         (actual (match-lambda (`(call ,_ ,name . ,arguments)
                                (and (equal? (procedure-definitions unit name) (list callee))
                                     (not (calls-procedure? arguments))
                                     (match (lookup dummy (call-bindings unit name callee arguments))
                                       (`(var ,array)
                                        (and (= (mention-count array arguments) 1) (find-variable unit array)))
                                       (_ nil))))
                               (_ nil))))
    (and calls
         (every (lambda (array)
                  (and array
                       (reads-are? unit array (lambda (`(,statement ,reference))
                                                (and (member statement calls) (not (reference-indirect reference))
                                                     (equal? (actual statement) array))))))
                (unique (map actual calls))))))

(defun runs-only-once? (unit loop)
  "Whether LOOP starts at most once in each run of UNIT."
  (and (null? (enclosing-loops unit loop)) (set-empty? (backward-labels unit))))

(defun last-read-in? (unit loop variable)
  "Whether nothing outside LOOP reads what it leaves in the array VARIABLE, which does not outlast a run of UNIT."
  (reads-are? unit variable (lambda (`(,statement ,_))
                              (or (inside? unit statement loop)
                                  (and (runs-only-once? unit loop)
                                       (< (statement-rank unit statement) (statement-rank unit loop)))))))

(defun address-unknown? (unit array)
  "Whether nothing can hold the address of the allocatable ARRAY between the statements of UNIT."
  (and (not (variable-whole array)) (subset? (variable-attributes array) '(implicit allocatable saved captured))
       (or (eq? (unit-kind unit) 'program) (not (outlives-call? unit array)))
       (or (not (global-variable? array)) (followable? unit array))
       (null? (used-aliases unit nil array)) (not (contains-node? '(directive) (unit-body unit)))
       (when-let (`(,handed) (names-let-out unit)) (not (member (variable-label array) handed)))
       (not (any (lambda (use) (member 'communication (map hazard-kind (statement-hazards unit (first use)))))
                 (variable-uses unit nil array)))))
