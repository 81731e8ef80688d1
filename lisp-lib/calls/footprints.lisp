;;; The footprint of a procedure on one variable: the regions that it may read from before the call,
;;; may write and certainly fills, in terms of the values on entry.

(defrecord footprint "READ, WRITE and FILL are lists of regions. BOUNDS are the variable's, and
INPUTS holds (NAME VARIABLE DUMMY?) for each name whose value on entry they mention."
  (read write fill bounds inputs))

(define +most-regions+ 10 "A footprint that may touch more regions, once they are merged, has hulls in their place.")

(define +most-fills+ 64 "Callers are told of no more filled regions, once those are merged.")

(define +most-pieces+ 4 "A read that stores have cut into more pieces counts whole.")

(define +row+ '(entry |the row|) "The atom for the row, in the footprint of one row of a sweep.")

(defun procedure-footprint (program index variable)
  "The footprint of the unit INDEX of PROGRAM on its VARIABLE; nil for a recursive procedure."
  (and (not (getf (outline-of program index) :recursive))
       (if (variable-foreign variable)
           (lookup (variable-name variable) (callee-fact program index '(foreign-footprints) foreign-footprints))
           (callee-fact program index `(footprint ,(variable-name variable))
                        (lambda (unit) (unit-footprint unit variable))))))

(defun foreign-footprints (unit)
  "(NAME FOOTPRINT) for the arrays and structures that only UNIT's callees name. Each takes a visit to all the units
down to the one that names it, so they are found together."
  (filter-map (lambda (uses)
                (let ((variable (use-variable (first uses))))
                  (and (variable-foreign variable)
                       (or (variable-shape variable) (eq? (type-class (variable-type variable)) 'derived))
                       (list (variable-name variable) (unit-footprint unit variable)))))
              (table-values (uses-within unit nil))))

(defun unit-footprint (unit variable)
  "The footprint of UNIT on VARIABLE, or nil if regions cannot describe it."
  (and (not (flow-obstacle unit))
       (not (deferred-dummy? variable))
       (not (used-by-declarations? unit variable))
       (null? (indexed-aliases unit (used-index unit nil) variable))
       (let* ((exposure (variable-exposure unit nil variable))
              (bounds (array-bounds unit +entry-context+ variable))
              (regions (list (outward-regions unit (append-map (partial exposed-parts unit) (exposure-reads exposure))
                                              bounds)
                             (outward-regions unit (filter write-access? (variable-accesses unit nil variable)) bounds)
                             (filled-regions variable bounds (exposure-must-writes exposure)))))
         (make-footprint :read (first regions) :write (second regions) :fill (third regions) :bounds bounds
                         :inputs (entry-inputs unit (cons bounds (map region-constraints (flatten-once regions))))))))

(defun filled-regions (variable bounds regions)
  "The `filled-region` of each of REGIONS. If they are too many, those with the most conditions are left out."
  (take (sort-by (lambda (region) (count (complement (partial contains-node? '(dim))) (region-system region)))
                 (filter-map (partial filled-region variable bounds) regions))
        +most-fills+))

(defun accesses-footprint (unit variable reads writes)
  "The footprint on VARIABLE of just the accesses READS and WRITES of UNIT, or nil if regions cannot describe it."
  (and (not (deferred-dummy? variable)) (null? (indexed-aliases unit (used-index unit nil) variable))
       (let* ((bounds (array-bounds unit +entry-context+ variable))
              (regions (map (lambda (accesses) (outward-regions unit accesses bounds)) (list reads writes))))
         (make-footprint :read (first regions) :write (second regions) :bounds bounds
                         :inputs (entry-inputs unit (cons bounds (map region-constraints (flatten-once regions))))))))

(defun filled-region (variable bounds region)
  "The REGION of VARIABLE, which has BOUNDS, that a procedure fills; nil if its callers cannot know it. A store to
all of a dimension ends with the dummy, which may be smaller than its actual."
  (let* ((system (with-counters (region-system region) (hidden-atoms (region-system region))))
         (ends (and (own-dummy? variable) (not (assumed-shape? variable)) (open-ends system bounds))))
    (and (every identity ends) (not (varies? 0 system))
         (region-with region :system (append ends system)))))

(defun open-ends (system bounds)
  "For each end of a dimension that SYSTEM leaves open, the constraint from BOUNDS, or nil if that is not known."
  (append-map (lambda (k `(,lower ,upper))
                (let* ((dim (dimension-value 0 k))
                       (closed? (lambda (direction)
                                  (any (lambda (`(,relation ,poly))
                                         (let ((factor (poly-coefficient poly (first (poly-atoms dim)))))
                                           (and (integer? factor) (/= factor 0)
                                                (or (eq? relation '=) (= (sign factor) direction)))))
                                       system))))
                  (append (and (not (closed? 1)) (list (and lower (at-least dim lower))))
                          (and (not (closed? -1)) (list (and upper (at-most dim upper)))))))
              (range (length bounds)) bounds))

(defun deferred-dummy? (variable)
  "Whether VARIABLE is an allocatable or pointer dummy."
  (and (variable-has? variable 'dummy) (deferred-shape? variable)))

(defun entry-inputs (unit tree)
  "The (NAME VARIABLE DUMMY?) of each variable of UNIT whose value on entry TREE mentions."
  (filter-map (lambda (`(entry ,name))
                (when-let (variable (or (find-variable unit name)
                                        (when-let (uses (table-ref (uses-within unit nil) name))
                                          (use-variable (first uses)))))
                  (list name variable (own-dummy? variable))))
              (unique (collect-nodes '(entry) tree))))

(defun outward-regions (unit accesses bounds)
  "Regions that hold all that ACCESSES touch of a variable with BOUNDS, without the values that only UNIT knows."
  (widened-regions (unique (filter-map (partial outward-region unit) (distinct-accesses accesses)))
                   (bounds-system bounds) +most-regions+))

(defun outward-region (unit access)
  "The region of ACCESS in terms of the values on entry, or nil if it cannot happen."
  (let* ((region (access-region access))
         (kept (packed-indices region))
         (outward (without-atoms (with-definitions (bounded-access-system unit access) (region-constraints region))
                                 (lambda (atom)
                                   (or (and (varies? 0 atom) (not (member atom kept)))
                                       (matches? atom `(term ,(or 'truth 'pure 'choice 'overrun 'modulo) . ,_)))))))
    (and (feasible? outward)
         (make-region :path (region-path region)
                      :system (sort-by identity (simplify-system (with-counters outward kept)))))))

(defun packed-indices (region)
  "The unknowns of a subscript of REGION that packs rows and columns with a pitch. Without them its gaps would be lost."
  (any (lambda (`(,relation ,poly))
         (let ((indices (and (pitch-of poly 0)
                             (filter (lambda (atom) (matches? atom `(unknown . ,_))) (poly-atoms poly)))))
           (and (or (rest indices) (eq? relation '>=)) indices)))
       (region-constraints region)))

(defun with-counters (system atoms)
  "SYSTEM with an atom (counter K) for each of the unknowns ATOMS. It stands for any value, and means the same in all
units."
  (substitute-system system (map-indexed (lambda (k atom) (list atom (poly-atom `(counter ,k)))) atoms)))

(defun exposed-parts (unit read)
  "Accesses for what the exposed READ, an (ACCESS REGION...), may see from before the call."
  (let ((pieces (uncovered-accesses unit read)))
    (if (> (length pieces) +most-pieces+) (take read 1) pieces)))

(defun caller-value (unit statement bindings inputs value)
  "The callee's VALUE as UNIT sees it at the call STATEMENT with BINDINGS; nil if it cannot."
  (let ((translate (partial caller-value unit statement bindings inputs)))
    (and value
         (replace-atoms (match-lambda
                         ((and (or `(dim . ,_) `(counter ,_) (? (partial equal? +row+))) same) (poly-atom same))
                         (`(entry ,name) (input-value unit statement bindings inputs name))
                         (`(term load (poly 0 (1 (entry ,name))) . ,parts)
                          (caller-load unit statement bindings (assoc name inputs) parts translate))
                         (`(term ,kind . ,operands)
                          :when (member kind '(max min quotient ratio remainder product zero))
                          (let ((operands (map translate operands)))
                            (and (every identity operands) (rebuilt-term kind operands))))
                         (_ nil))
                        value))))

(defun rebuilt-term (kind operands)
  "The term of KIND on OPERANDS, simplified afresh."
  (apply (case kind
           ((max min) (partial extreme-value kind))
           ((quotient ratio) quotient-value)
           ((remainder) remainder-value)
           ((product) product-value)
           (else zero-test-value))
         operands))

(defun input-value (unit statement bindings inputs name)
  "What the callee's NAME holds on entry, as a value of the caller; or nil."
  (match (assoc name inputs)
    (`(,_ ,variable ,dummy?)
     (cond ((not dummy?) (and (global-variable? variable) (global-value unit statement (adopt-variable unit variable))))
           (else (when-let (actual (lookup name bindings))
                   (and (equal? (expression-type unit actual) (variable-type variable))
                        (when-let (value (integer-value unit (statement-context unit statement) actual))
                          (and (not (varies? +arbitrary-depth+ value)) value)))))))
    (_ (assumed-bound-value unit statement bindings name))))

(defun assumed-bound-value (unit statement bindings key)
  "The extent of the actual whose dummy has the assumed upper bound KEY; bound to a dummy that starts
at 1, it is that bound. `assumed-bounds` tells the other dummies apart."
  (match (split (symbol->string key) "@")
    (`(,dummy "upper" ,k)
     (when-let* ((lower (lookup key bindings))
                 (actual (lookup (string->symbol dummy) bindings))
                 (`(,from ,to ,_) (nth (1- (string->number k))
                                       (section-ranges unit (statement-context unit statement) actual))))
       (and from to
            (poly+ lower (if (implies? (context-facts (statement-context unit statement)) (at-least to (poly- from 1)))
                             (poly- to from)
                             (extreme-value 'max (poly- to from) -1))))))
    (_ nil)))

(defun global-value (unit statement variable)
  "The value of the global VARIABLE when STATEMENT starts, or nil. One that UNIT has no name for is
followed only where nothing can change it."
  (let ((unchanged? (lambda (construct)
                      (not (any (lambda (uses)
                                  (and (any write-use? uses)
                                       (or (eq? (variable-name (use-variable (first uses))) (variable-name variable))
                                           (may-alias? unit variable (use-variable (first uses))))))
                                (table-values (uses-within unit construct))))))
        (outermost (first (enclosing-loops unit statement))))
    (cond ((not (variable-foreign variable))
           (let ((value (variable-value (statement-context unit statement) variable)))
             (and (not (varies? +arbitrary-depth+ value)) (not (matches? value `(condition . ,_))) value)))
          ((unchanged? nil) (poly-atom `(entry ,(variable-name variable))))
          ((and outermost (unchanged? outermost))
           (poly-atom `(unknown 0 ,(statement-id outermost) ,(variable-name variable))))
          (else nil))))

(defun caller-load (unit statement bindings input parts translate)
  "A callee's load from a global array or from a component of a scalar dummy, as the caller sees it."
  (let ((parts (map (lambda (`(part ,name . ,subscripts)) `(part ,name ,@(map translate subscripts))) parts)))
    (when-let* ((known? (every (lambda (part) (every identity part)) parts))
                (`(,name ,variable ,dummy?) input)
                (own (if dummy?
                         (match (lookup name bindings)
                           (`(var ,actual)
                            (and (null? (variable-shape variable)) (scalar-expression? unit `(var ,actual))
                                 (find-variable unit actual)))
                           (_ nil))
                         (and (global-variable? variable) (adopt-variable unit variable))))
                (part (or (find-part unit own (map second (rest parts))) own))
                (version (global-value unit statement part)))
      (cond ((not (variable-whole part))
             (apply term-value 'load version `(part ,(variable-name own) ,@(cddr (first parts))) (rest parts)))
            ((variable-shape part)
             (term-value 'load version `(part ,(variable-name part) ,@(append-map cddr (reverse parts)))))
            (else version)))))
