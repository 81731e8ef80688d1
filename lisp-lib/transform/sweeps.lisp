;;; Sweeps over rows, in a loop and in the subroutines that it calls. Such code can run for one band of rows at a time:
;;; each sweep is cut down to the band, and the rest, its frame, runs again for every band.

(defrecord row-sweep "A loop over the rows from LOW to HIGH in DIRECTION, 1 or -1. It is STATEMENT, or else the sweep
NUMBER of the subroutine CALLEE that STATEMENT calls. LOW and HIGH are values, or nil."
  (statement callee number direction low high))

(defrecord sweeper "A subroutine that can run band by band. RANGES has (DIRECTION LOW HIGH) for each of its sweeps, in
terms of INPUTS, and LOOPS their (UNIT-INDEX ID). Every band reads the variables named FRAMED outside the sweeps, and
makes those named UNDEFINED undefined. OTHERS are the units that it calls and that are not sweepers. OUTSIDERS stand for
the global variables that its rows hang on."
  (ranges inputs loops framed undefined others outsiders))

(define +largest-table+ 8 "A loop that fills no more elements of a local belongs to the frame.")

(defun block-sweeps (unit body)
  "The row-sweeps of the statements BODY, in order."
  (append-map (lambda (statement)
                (case (statement-kind statement)
                  ((do) (and (sweeps-rows? unit statement) (list (loop-sweep unit statement))))
                  ((call) (call-sweeps unit statement))
                  ((if) (append-map (partial block-sweeps unit) (statement-blocks statement)))
                  (else nil)))
              body))

(defun sweeps-rows? (unit loop)
  "Whether LOOP can be cut down to a band, and does more than to fill a small local table."
  (and (member (literal-step loop) '(1 -1))
       (equal? (symbol-type unit (loop-index loop)) +default-integer+)
       (not (and (innermost? loop) (not (may-call-within? loop))
                 (when-let (trips (apply constant-trips unit (loop-control loop))) (<= trips +largest-table+))
                 (not (any (partial outlives-call? unit) (written-variables unit loop)))))
       (not (early-exit unit loop))
       (not (any (compose (partial reallocation-obstacle unit loop) second) (reshapings-within unit loop)))
       (not (rewriting-obstacle unit loop))))

(defun loop-sweep (unit loop)
  "LOOP as a row-sweep."
  (let ((end (partial value-of unit (statement-context unit loop))))
    (make-row-sweep :statement loop :direction (literal-step loop)
                    :low (end (loop-low loop)) :high (end (loop-high loop)))))

(defun call-sweeps (unit call)
  "The row-sweeps of the statement CALL. If it is known that the flags of the callee are off, that counts."
  (when-let* ((index (and (not (calls-procedure? (drop call 3))) (only-definition unit call)))
              (callee (any (lambda (reference) (when-let (made (reference-call reference)) (passing-index made)))
                           (statement-references unit call)))
              (sweeper (procedure-sweeper (unit-program unit) callee)))
    (let ((translate (partial caller-value unit call (shaped-bindings unit call index) (sweeper-inputs sweeper))))
      (map-indexed (lambda (number `(,direction ,low ,high))
                     (make-row-sweep :statement call :callee callee :number number :direction direction
                                     :low (translate low) :high (translate high)))
                   (sweeper-ranges sweeper)))))

(defun shaped-bindings (unit call index)
  "The bindings of the statement CALL, which runs the unit INDEX, and those for the bounds that its dummies assume."
  (append (callee-fact (unit-program unit) index '(assumed-bounds)
                       (lambda (callee)
                         (append-map (lambda (dummy)
                                       (assumed-bounds (make-footprint
                                                        :bounds (array-bounds callee +entry-context+ dummy))
                                                       dummy))
                                     (filter own-dummy? (unit-variables callee)))))
          (call-bindings unit (third call) index (drop call 3))))

(defun procedure-sweeper (program index)
  "The unit INDEX of PROGRAM as a sweeper, or nil."
  (and (not (getf (outline-of program index) :library)) (reaches-loops? program index)
       (callee-fact program index '(sweeper) unit-sweeper)))

(defun called-sweeper (unit sweep)
  "The sweeper that SWEEP of UNIT is in, or nil if it is a loop of UNIT's own."
  (and (row-sweep-callee sweep) (procedure-sweeper (unit-program unit) (row-sweep-callee sweep))))

(defanalysis unit-sweeps (unit)
  "The row-sweeps of UNIT."
  (block-sweeps unit (unit-body unit)))

(defun unit-sweeper (unit)
  "UNIT as a sweeper, or nil."
  (when-let* ((open? (can-hold-band? unit))
              (sweeps (unit-sweeps unit))
              (plain? (plain-frame? unit (unit-body unit) sweeps))
              (used (map (compose use-variable first) (table-values (uses-within unit nil))))
              (banded? (every (partial banded-within-call? unit sweeps) used)))
    (let ((names (lambda (test) (map variable-name (filter (lambda (variable) (test unit nil sweeps variable)) used))))
          (ranges (map (lambda (sweep) (list (row-sweep-direction sweep) (row-sweep-low sweep) (row-sweep-high sweep)))
                       sweeps)))
      (make-sweeper :ranges ranges :inputs (entry-inputs unit ranges) :loops (swept-loops unit sweeps)
                    :framed (append (map reference-name (effects-references (declaration-effects unit)))
                                    (names frame-uses))
                    :undefined (names undefined-by-bands?)
                    :others (other-callees unit (unit-body unit) sweeps)
                    :outsiders (append (filter-map (partial input-outsider unit) (entry-inputs unit ranges))
                                       (sweep-outsiders unit sweeps))))))

(defun input-outsider (unit `(,name ,variable ,_))
  "The outsider for this one of the `entry-inputs` of UNIT, if that is a global variable which UNIT names."
  (and (global-variable? variable) (not (variable-foreign variable))
       (make-outsider :entry (find-symbol unit name) :variable variable)))

(defun sweep-outsiders (unit sweeps)
  "The outsiders of the sweepers of SWEEPS."
  (unique (append-map sweeper-outsiders (filter-map (partial called-sweeper unit) sweeps))))

(defun with-row-names (unit loop)
  "UNIT with a symbol for each global variable that it could name, and that the rows of the sweeps of LOOP hang on."
  (with-outsiders unit (filter (lambda (outsider) (variable-foreign (adopt-variable unit (outsider-variable outsider))))
                               (sweep-outsiders unit (block-sweeps unit (loop-body loop))))))

(defun can-hold-band? (unit)
  "Whether UNIT can be given the variables that tell it its band, and has no directive that a band would upset."
  (and (not (intersection '(pure elemental has-entries varies-with-openmp) (unit-ref unit :attributes)))
       (not (flow-obstacle unit)) (can-have-new-locals? unit)
       (not (contains-node? '(directive) (unit-body unit)))
       (every (partial intrinsic-available? unit) '(min max))))

(defun swept-loops (unit sweeps)
  "The (UNIT-INDEX ID) of the DO loops behind the SWEEPS of UNIT."
  (unique (append-map (lambda (sweep)
                        (if-let (sweeper (called-sweeper unit sweep))
                            (sweeper-loops sweeper)
                            `((,(unit-ref unit :index) ,(statement-id (row-sweep-statement sweep))))))
                      sweeps)))

(defun other-callees (unit body sweeps)
  "The units that the statements BODY, or the sweepers of its SWEEPS, call other than for their sweeps."
  (unique (append (append-map (partial called-units unit)
                              (replace-statements (map (lambda (sweep) (list (row-sweep-statement sweep) nil))
                                                       (filter row-sweep-callee sweeps))
                                                  body))
                  (append-map sweeper-others (filter-map (partial called-sweeper unit) sweeps)))))

(defun plain-frame? (unit body sweeps)
  "Whether the statements BODY, outside their SWEEPS, run straight through and are the same in every build."
  (every (lambda (statement)
           (and (not (statement-flags unit statement))
                (or (any (lambda (sweep) (same-statement? statement (row-sweep-statement sweep))) sweeps)
                    (and (statement-is? statement 'assign 'call 'continue 'declaration 'do 'if 'return)
                         (every (lambda (inner) (plain-frame? unit inner sweeps)) (statement-blocks statement))))))
         body))

(defun in-sweep? (unit sweep `(,statement ,reference))
  "Whether this use belongs to the rows of SWEEP, or of another sweep of the same call."
  (if-let (sweeper (called-sweeper unit sweep))
      (and (same-statement? statement (row-sweep-statement sweep)) (reference-call reference)
           (reference-parts reference) (not (reference-copy reference))
           (not (member (passed-name reference) (sweeper-framed sweeper))))
      (if (same-statement? statement (row-sweep-statement sweep))
          (write-reference? reference)
          (inside? unit statement (row-sweep-statement sweep)))))

(defun passed-name (reference)
  "The callee's name for what it uses by REFERENCE."
  (variable-name (passing-variable (reference-call reference))))

(defun frame-uses (unit construct sweeps variable)
  "The uses of VARIABLE in CONSTRUCT, or in UNIT if that is nil, that belong to none of its SWEEPS."
  (remove (lambda (use) (any (lambda (sweep) (in-sweep? unit sweep use)) sweeps))
          (variable-uses unit construct variable)))

(defun swept-writes? (unit construct sweeps variable)
  "Whether one of the SWEEPS of CONSTRUCT may write VARIABLE."
  (> (count write-use? (variable-uses unit construct variable))
     (count write-use? (frame-uses unit construct sweeps variable))))

(defun undefined-by-bands? (unit construct sweeps variable)
  "Whether VARIABLE is INTENT(OUT), in a sweeper of SWEEPS or, if CONSTRUCT is nil, in UNIT."
  (or (and (not construct) (variable-has? variable 'intent-out))
      (any (lambda (`(,statement ,reference))
             (any (lambda (sweep)
                    (and (row-sweep-callee sweep) (same-statement? statement (row-sweep-statement sweep))
                         (reference-call reference)
                         (member (passed-name reference) (sweeper-undefined (called-sweeper unit sweep)))))
                  sweeps))
           (variable-uses unit construct variable))))

(defun banded-within-call? (unit sweeps variable)
  "Whether UNIT leaves it to its caller alone if VARIABLE lets the SWEEPS run band by band. Each band has its own
locals."
  (cond ((not (any write-use? (variable-uses unit nil variable))) t)
        ((or (used-aliases unit nil variable) (used-by-declarations? unit variable)) nil)
        ((or (outlives-call? unit variable) (variable-has? variable 'dummy))
         (and (not (variable-has? variable 'value)) (null? (frame-uses unit nil sweeps variable))))
        (else (or (not (swept-writes? unit nil sweeps variable)) (band-scratch unit nil sweeps variable)))))

(defun band-scratch (unit construct sweeps variable)
  "How a copy of VARIABLE can serve one band of the SWEEPS of CONSTRUCT: `row` if each row sets what it reads, `aligned`
if no two rows touch one element, or else nil. The frame may use it only ahead of the sweeps."
  (let ((start (statement-rank unit (row-sweep-statement (first sweeps))))
        (accesses (map (lambda (sweep) (sweep-accesses unit sweep variable)) sweeps)))
    (cond ((any (lambda (use) (>= (statement-rank unit (first use)) start)) (frame-uses unit construct sweeps variable))
           nil)
          ((every write-access? (flatten-once accesses)) 'row)
          ((rows-apart? (if construct (loop-depth unit construct) 0) (flatten-once accesses)) 'aligned)
          (else nil))))

(defun rows-apart? (depth accesses)
  "Whether no two rows meet by the `sweep-accesses` ACCESSES, in one iteration of the DEPTH loops around them."
  (member (row-lag depth 1 accesses accesses nil) '(nil 0)))

(defun row-lag (depth direction sources sinks order)
  "The `largest-lag` along DIRECTION from the `sweep-accesses` SOURCES to SINKS. They are in one iteration of the DEPTH
loops around them or, with the system ORDER, in two of the last."
  (let* ((row (new-unknown (1+ depth) 'row))
         (placed (lambda (facts access)
                   (access-with access :facts (append facts (access-facts access))
                                :region (make-region :path (region-path (access-region access))
                                                     :system (substitute-system
                                                              (region-constraints (access-region access))
                                                              `((,+row+ ,row))))))))
    (largest-lag (map (partial placed order) sources) (poly* direction row)
                 (map (partial placed nil) sinks) (poly* direction row) (if order depth (1+ depth)))))

(defanalysis sweep-accesses (unit sweep variable)
  "The accesses to VARIABLE by the row `+row+` of SWEEP, but for reads of what that row has stored."
  (let ((statement (row-sweep-statement sweep)))
    (cond ((row-sweep-callee sweep)
           (append-map (lambda (reference) (callee-row-accesses unit sweep reference identity))
                       (passing-references unit sweep variable)))
          ((eq? (variable-name variable) (loop-index statement)) nil)
          (else (let ((row (equated (poly-atom +row+) (span-index (loop-span unit statement)))))
                  (map (lambda (access)
                         (let ((region (access-region access)))
                           (access-with access :region (region-with region :system (cons row (region-system region))))))
                       (distinct-accesses (append (filter write-access? (variable-accesses unit statement variable))
                                                  (map first (exposed-reads unit statement variable))))))))))

(defun passing-references (unit sweep variable)
  "A reference for each name by which the callee of SWEEP uses VARIABLE."
  (map second
       (group-by (lambda (reference) (list (passed-name reference) (reference-designator reference)))
                 (filter (lambda (reference)
                           (and (reference-call reference) (eq? (reference-name reference) (variable-name variable))))
                         (statement-references unit (row-sweep-statement sweep))))))

(defun callee-row-accesses (unit sweep reference seen)
  "The `sweep-accesses` that the callee of SWEEP makes by REFERENCE. The function SEEN gives the reference to place them
by."
  (let ((statement (row-sweep-statement sweep))
        (footprint (row-footprint unit sweep reference)))
    (labels ((regions (reference mode)
               (cond ((reference-origin reference)
                      (part-regions (reference-variable reference) (regions (reference-origin reference) mode) nil))
                     ((reference-parts reference) (addressed-regions unit statement (seen reference) footprint mode))
                     (else (list +whole-region+)))))
      (append-map (lambda (mode)
                    (region-accesses unit statement (reference-with reference :mode mode) (regions reference mode)))
                  '(read write)))))

(defun addressed-regions (unit statement reference footprint mode)
  "As `passed-regions`, but a section that is passed with no copy is followed element by element."
  (match (list (reference-designator reference) (passing-variable (reference-call reference)))
    (`((element ,name . ,subscripts) ,dummy)
     :when (and (contains-node? '(range) subscripts) (not (assumed-shape? dummy))
                (simply-contiguous? unit (reference-designator reference)))
     (let* ((starts (map-indexed (lambda (k subscript)
                                   (match subscript
                                     (`(range ,from . ,_) (or from `(intrinsic lbound (var ,name) ,(1+ k))))
                                     (_ subscript)))
                                 subscripts))
            (`(,section ,_) (designated-region unit (statement-context unit statement) reference
                                               (reference-parts reference))))
       (map (lambda (region) (region-with region :system (append (region-constraints section) (region-system region))))
            (passed-regions unit statement
                            (reference-with reference :designator `(element ,name ,@starts) :parts `((,name ,@starts)))
                            footprint mode))))
    (_ (passed-regions unit statement reference footprint mode))))

(defun row-footprint (unit sweep reference)
  "The footprint of the row `+row+` of SWEEP on what its callee uses by REFERENCE, or nil."
  (let ((variable (passing-variable (reference-call reference))) (number (row-sweep-number sweep)))
    (callee-fact (unit-program unit) (row-sweep-callee sweep) `(row-footprint ,number ,(variable-name variable))
                 (lambda (callee)
                   (let ((`(,writes ,reads)
                          (partition write-access? (sweep-accesses callee (nth number (unit-sweeps callee)) variable))))
                     (accesses-footprint callee variable reads writes))))))
