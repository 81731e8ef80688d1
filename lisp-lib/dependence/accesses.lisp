;;; Which elements a reference touches, as a system over the atoms (dim PART K).

(defrecord region "Some elements of a variable: those of the components PATH whose subscripts satisfy
SYSTEM. POINTS lists the (DIM VALUE) of each subscript that is one value."
  (path points system))

(define +whole-region+ (make-region) "All of a variable.")

(defrecord access "The REGION that REFERENCE of STATEMENT may touch, and the FACTS that hold then."
  (statement reference region facts))

(defun access-variable (access) "The variable that ACCESS touches." (reference-variable (access-reference access)))
(defun access-designator (access) "The expression that makes ACCESS, if any."
  (reference-designator (access-reference access)))
(defun write-access? (access) "Whether ACCESS may write." (write-reference? (access-reference access)))

(defun dimension-value (part k)
  "Subscript K of part PART of the element under discussion, as a value."
  (poly-atom `(dim ,part ,k)))

(defun region-constraints (region)
  "The system that the elements of REGION satisfy."
  (append (map (lambda (`(,dim ,value)) (equated dim value)) (region-points region)) (region-system region)))

(defun access-system (access)
  "The system that holds whenever ACCESS touches an element."
  (append (region-constraints (access-region access)) (access-facts access)))

(defun paths-meet? (a b)
  "Whether the regions A and B are not in different components."
  (or (path-prefix? (region-path a) (region-path b)) (path-prefix? (region-path b) (region-path a))))

(defun reference-accesses (unit statement reference)
  "The accesses that REFERENCE of STATEMENT comes to. A callee's reads count only where they may see
what was there before the call."
  (if (reference-parts reference)
      (numbered-accesses unit statement (index-of reference (statement-references unit statement)))
      (region-accesses unit statement reference (list +whole-region+))))

(defun region-accesses (unit statement reference regions)
  "An access by REFERENCE of STATEMENT for each of REGIONS."
  (let ((facts (context-facts (statement-context unit statement))))
    (map (lambda (region) (make-access :statement statement :reference reference :region region :facts facts))
         regions)))

(defhook call-regions (unit statement reference kind)
  "The regions that the callee behind REFERENCE of STATEMENT may `read`, may `write` or must `fill`, as KIND says.")

(defanalysis numbered-accesses (unit statement number)
  "The `reference-accesses` of the reference NUMBER of STATEMENT, counted from 0."
  (let ((reference (nth number (statement-references unit statement))))
    (region-accesses unit statement reference (touched-regions unit statement reference))))

(defun touched-regions (unit statement reference)
  "The regions that REFERENCE of STATEMENT, which has parts, may touch."
  (cond ((reference-origin reference)
         (part-regions (reference-variable reference)
                       (touched-regions unit statement (reference-origin reference)) nil))
        ((and (passes-aggregate? reference) (not (reference-copy reference)))
         (call-regions unit statement reference (reference-mode reference)))
        (else (take (designated-region unit (statement-context unit statement) reference (reference-parts reference))
                    1))))

(defun part-regions (part regions filled?)
  "What the REGIONS of a record hold of its PART. If they are FILLED?, a piece of an element does not count."
  (let* ((path (part-path part))
         (places (reverse (map-indexed (lambda (i `(,_ ,rank)) (map (lambda (k) `(dim ,i ,k)) (range rank)))
                                       (variable-steps part))))
         (renamed (partial substitute (map-indexed (lambda (k dim) `(,dim (dim 0 ,k))) (flatten-once places)))))
    (filter-map (lambda (region)
                  (and (or (path-prefix? (region-path region) path)
                           (and (not filled?) (path-prefix? path (region-path region))))
                       (region-with region :path nil :points (renamed (region-points region))
                                    :system (renamed (region-system region)))))
                regions)))

(defun reference-must-writes (unit statement reference)
  "The regions that the write REFERENCE of STATEMENT certainly fills."
  (cond ((or (null? (reference-parts reference)) (variable-has? (reference-variable reference) 'pointer)) nil)
        ((reference-origin reference)
         (part-regions (reference-variable reference)
                       (reference-must-writes unit statement (reference-origin reference)) t))
        ((reference-sure reference)
         (match (designated-region unit (statement-context unit statement) reference (reference-parts reference))
           (`(,region t) (list region))
           (_ nil)))
        ((and (passes-aggregate? reference) (passing-certain (reference-call reference))
              (statement-is? statement 'call) (not (reference-early reference))
              (not (conditional-statement? unit statement)))
         (call-regions unit statement reference 'fill))
        (else nil)))

(defun passes-aggregate? (reference)
  "Whether REFERENCE is a callee's use of an array or a structure."
  (when-let (call (reference-call reference))
    (or (variable-shape (passing-variable call))
        (eq? (type-class (variable-type (passing-variable call))) 'derived))))

(defun parent-component? (unit `(,name . ,_))
  "Whether the component NAME is a parent type, whose components can also be named without it."
  (symbol-has? (find-symbol unit name) 'parent))

(defun designated-region (unit context reference parts)
  "(REGION EXACT?) for PARTS of REFERENCE's variable. An inexact region is too large."
  (let* ((kept (cons (first parts) (take-while (complement (partial parent-component? unit)) (rest parts))))
         (exact? (= (length kept) (length parts)))
         (points nil)
         (system nil))
    (for-each (lambda (part `(,_ . ,subscripts))
                (for-each (lambda (k subscript)
                            (let ((dim (dimension-value part k)))
                              (match (subscript-extent unit context dim subscript)
                                (nil (set! exact? nil))
                                (`(point ,value) (push! (list dim value) points)
                                                 (when (varies? +arbitrary-depth+ value) (set! exact? nil)))
                                (`(range ,sure? . ,constraints) (set! system (append constraints system))
                                                                (unless sure? (set! exact? nil))))))
                          (range (length subscripts)) subscripts))
              (range (length kept)) kept)
    (list (make-region :path (map car (rest kept)) :points points :system system) exact?)))

(defun subscript-extent (unit context dim subscript)
  "(point VALUE), (range EXACT? CONSTRAINT...) or nil: what SUBSCRIPT says of DIM."
  (match subscript
    (`(range ,from ,to ,step)
     (let ((`(,from ,to) (map (lambda (end) (and end (value-of unit context end))) (list from to)))
           (step (if step (value-of unit context step) 1)))
       (and (integer? step)
            (let ((ends (append (and from (list ((if (positive? step) at-least at-most) dim from)))
                                (and to (list ((if (positive? step) at-most at-least) dim to))))))
              `(range ,(and (or (= step 1) (and (= step -1) from to t)) (not (varies? +arbitrary-depth+ ends)))
                      ,@ends
                      ,@(and from (< 1 (abs step) 65536)
                             (list (equated dim (poly+ from (poly* step (arbitrary-value)))))))))))
    (_ (if-let (value (integer-value unit context subscript)) `(point ,value) nil))))

(defun in-bounds-system (unit context variable)
  "The system that keeps VARIABLE's subscripts within its bounds."
  (bounds-system (array-bounds unit context variable)))

(defun bounds-system (bounds &optional (part 0))
  "The system that keeps the subscripts of PART within BOUNDS, as far as those are known."
  (flatten-once (map-indexed (lambda (k `(,lower ,upper)) (range-system (dimension-value part k) lower upper)) bounds)))

(defun bounded-access-system (unit access)
  "ACCESS's system, and that it stays within the bounds of its variable."
  (append (in-bounds-system unit (statement-context unit (access-statement access)) (access-variable access))
          (access-system access)))

(defun uses-within (unit construct)
  "A table from the name of each variable that is used within CONSTRUCT, or in all of UNIT if that is
nil, to its uses in source order, each (STATEMENT REFERENCE)."
  (if construct (construct-uses unit construct) (unit-uses unit)))

(defanalysis construct-uses (unit construct)
  "The `uses-within` CONSTRUCT."
  :scope statement
  (uses-table unit (flatten-once (statement-blocks construct)) (map second (reshapings-within unit construct))))

(defanalysis unit-uses (unit)
  "The `uses-within` all of UNIT."
  (uses-table unit (unit-body unit) nil))

(defun uses-table (unit body reshaped)
  "The `uses-within` the statements BODY, which may give other storage to the variables RESHAPED."
  (let ((table (make-table)))
    (dolist (statement (running-statements body))
      (dolist (reference (append (inquiry-references unit statement reshaped) (statement-references unit statement)))
        (table-push! table (variable-name (reference-variable reference)) (list statement reference))))
    (dolist (name (table-keys table))
      (table-set! table name (reverse (table-ref table name))))
    table))

(defun inquiry-references (unit statement reshaped)
  "A read for each of the variables RESHAPED whose allocation status or bounds STATEMENT, or a callee of it, takes."
  (and reshaped
       (map (lambda (variable)
              (make-reference :variable variable :mode 'read
                              :indirect (and (within-unknown-reach? unit variable)
                                             (or (statement-is? statement 'call 'bound-call 'defined-assign)
                                                 (calls-procedure? (statement-header statement))))))
            (filter (partial uses-shape? unit statement 'read) (unique reshaped)))))

(defun variable-uses (unit construct variable)
  "The (STATEMENT REFERENCE) of each use of VARIABLE within CONSTRUCT, or in UNIT if that is nil."
  (table-ref (uses-within unit construct) (variable-name variable)))

(defun use-variable (use)
  "The variable of a (STATEMENT REFERENCE)."
  (reference-variable (second use)))
(defun write-use? (use)
  "Whether a (STATEMENT REFERENCE) may write."
  (write-reference? (second use)))

(defanalysis variable-accesses (unit construct variable)
  "The accesses to VARIABLE within CONSTRUCT, or in all of UNIT if that is nil, in source order."
  (append-map (lambda (`(,statement ,reference)) (reference-accesses unit statement reference))
              (variable-uses unit construct variable)))

(defun access-text (access)
  "ACCESS as the user wrote it, for messages."
  (use-text (access-reference access)))

(defun use-text (reference)
  "REFERENCE for a message, with the callee that makes it."
  (let ((text (if (and (reference-designator reference)
                       (not (and (reference-origin reference) (reference-call reference))))
                  (designator-text (reference-variable reference) (reference-designator reference))
                  (str (variable-label (reference-variable reference))))))
    (if-let (call (reference-call reference))
        (format "~a in ~a" text (last (passing-path call)))
        text)))
