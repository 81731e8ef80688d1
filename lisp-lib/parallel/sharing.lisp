;;; How threads can share each variable that a loop writes.

(defrecord sharing "KIND is `shared`, `private`, `firstprivate`, `lastprivate` (which is first too),
`threadprivate`, or `reduction` with its OPERATOR. With a REFUSAL, that holds only if none of some systems does.
(RISKS F) calls F on each of them until it returns true. Without RISKS it never holds. A shared variable may have
ATOMIC updates, each an `update` of its own or under a `lock`."
  (variable kind operator refusal risks atomic))

(defun own-copy? (sharing)
  "Whether SHARING gives each thread its own copy."
  (not (eq? (sharing-kind sharing) 'shared)))

(defun sharing-entry (sharing)
  "SHARING as (NAME KIND OPERATOR), which can be kept with a unit."
  (list (variable-name (sharing-variable sharing)) (sharing-kind sharing) (sharing-operator sharing)))

(defun named-sharing (unit `(,name ,kind ,operator))
  "The sharing that this `sharing-entry` stands for in UNIT."
  (make-sharing :variable (find-variable unit name) :kind kind :operator operator))

(defun conflict-refusal (unit conflict)
  "CONFLICT as a refusal that names both accesses."
  (let* ((earlier (conflict-earlier conflict)) (later (conflict-later conflict))
         (variable (access-variable earlier))
         (verb (lambda (access) (if (write-access? access) "written" "read"))))
    (refuse unit (access-statement earlier) 'dependence
            (format "~a dependence: ~a is ~a on line ~a, and ~a may be ~a on line ~a in a later iteration"
                    (dependence-kind-of earlier later) (access-text earlier) (verb earlier)
                    (statement-line unit (access-statement earlier))
                    (access-text later) (verb later) (statement-line unit (access-statement later)))
            :variable variable :other (access-statement later)
            :call-path (any (lambda (access)
                              (when-let (call (reference-call (access-reference access))) (passing-path call)))
                            (list earlier later)))))

(defun alias-refusal (unit loop variable alias)
  "The refusal for VARIABLE, which LOOP writes and which may overlap ALIAS."
  (let ((use (first (variable-uses unit loop alias))))
    (refuse unit (first (find write-use? (variable-uses unit loop variable))) 'alias
            (format "~a is written, and may share storage with ~a" (variable-label variable) (use-text (second use)))
            :variable variable :other (first use)
            :call-path (when-let (call (reference-call (second use))) (passing-path call)))))

(defun any-case (map-conflicts f)
  "Whether F is true of a case of one of the conflicts that MAP-CONFLICTS goes through."
  (map-conflicts (lambda (conflict) (any f (conflict-cases conflict)))))

(defun shared-sharing (unit loop variable accesses)
  "The sharing that leaves VARIABLE, with its ACCESSES, shared."
  (let ((conflict (first-carried-conflict unit loop accesses)))
    (make-sharing :variable variable :kind 'shared
                  :refusal (and conflict (conflict-refusal unit conflict))
                  :risks (partial any-case (partial map-carried-conflicts unit loop accesses)))))

(defun private-sharing (unit loop variable)
  "The sharing that gives each thread its own VARIABLE, with first and last values as needed."
  (let* ((inflow (map-inflows unit loop variable identity))
         (needed? (delay (needed-after? unit loop variable)))
         (lost (delay (and (force needed?) (lost-stores unit loop variable))))
         (obstacle (copy-obstacle unit loop variable)))
    (make-sharing :variable variable
                  :kind (cond ((force needed?) 'lastprivate)
                              ((exposed-reads unit loop variable) 'firstprivate)
                              (else 'private))
                  :refusal (cond (inflow (conflict-refusal unit inflow))
                                 (obstacle)
                                 ((force lost) (lost-store-refusal unit loop variable (first (first (force lost)))))
                                 (else nil))
                  :risks (and (not obstacle) (variable-shape variable)
                              (lambda (f) (or (too-many-inflows? unit loop variable)
                                              (any-case (partial map-inflows unit loop variable) f)
                                              (any f (append-map cdr (force lost)))))))))

(define +pairs-per-statement+ 8 "The pairs of a read and a write that are searched for a run-time test.")

(defun too-many-inflows? (unit loop variable)
  "Whether going through all that `map-inflows` compares would take more than linear time, and not little."
  (> (* (length (exposed-reads unit loop variable)) (count write-access? (variable-accesses unit loop variable)))
     (* +pairs-per-statement+ (+ 100 (length (statements-inside loop))))))

(defun accumulating-operator (unit loop variable)
  "The operator with which LOOP only accumulates into VARIABLE, by the user's word or by its text; or nil."
  (or (and (has-assertions? unit) (asserted-operator unit loop variable)) (reduction-operator unit loop variable)))

(defun asserted-operator (unit loop variable)
  "The operator of the `reduction` assertion for LOOP that names VARIABLE, or nil."
  (any (lambda (assertion)
         (and (intersection (asserted-names (list assertion) 'reduction)
                            (list (variable-name variable) (stood-for unit variable)))
              (or (written-operator assertion) (reduction-operator unit loop variable) '+)))
       (loop-assertions unit loop)))

(defun written-operator (assertion)
  "The operator that is written in the `reduction` ASSERTION, or nil."
  (match assertion
    (`(assertion ,_ reduction (text ,text) . ,_) (string->symbol (join (split text ".") "")))
    (_ nil)))

(defun reduction-sharing (unit loop variable)
  "The sharing of VARIABLE as a reduction, or nil if LOOP does not only accumulate into it."
  (when-let (operator (accumulating-operator unit loop variable))
    (make-sharing :variable variable :kind 'reduction :operator operator
                  :refusal (reduction-obstacle unit loop variable operator))))

(defun scratch-of? (unit loop variable)
  "Whether VARIABLE is an array that a pass allocates and frees within an iteration of LOOP."
  (and (variable-has? variable 'new)
       (any (lambda (use) (statement-is? (first use) 'allocation)) (variable-uses unit loop variable))))

(defun local-to? (unit loop variable)
  "Whether VARIABLE stands for one that is LOCAL to the DO CONCURRENT which LOOP was."
  (and (variable-has? variable 'new)
       (eq? (symbol-ref (find-symbol unit (variable-name variable)) :local-to) (statement-id loop))))

(defun asserted-sharing (unit loop variable)
  "The sharing of VARIABLE that the user has asserted or an earlier phase has proved, or nil."
  (let ((asserted? (partial asserted-of? unit loop variable)))
    (cond ((or (scratch-of? unit loop variable) (cursor-of? unit loop variable))
           (make-sharing :variable variable :kind 'private))
          ((per-thread? unit variable) (make-sharing :variable variable :kind 'threadprivate))
          ((proved-sharing unit loop variable))
          ((local-to? unit loop variable) (make-sharing :variable variable :kind 'private))
          ((atomic-sharing unit loop variable))
          ((not (has-assertions? unit)) nil)
          ((asserted? 'independent) (make-sharing :variable variable :kind 'shared))
          ((asserted? 'private)
           (if (member (variable-name (whole-variable variable)) (asserted-names (loop-assertions unit loop) 'private))
               (make-sharing :variable (whole-variable variable) :kind 'private
                             :refusal (record-copy-obstacle unit loop (whole-variable variable)))
               (make-sharing :variable variable :kind 'private :refusal (copy-obstacle unit loop variable))))
          ((and (asserted-operator unit loop variable) (not (other-names unit loop variable)))
           (reduction-sharing unit loop variable))
          (else nil))))

(defun aliased-sharing (unit loop variable aliases)
  "Arguments that a caller binds to the same element are analysed as one array."
  (let* ((how (lambda (alias) (and (variable-shape alias) (argument-overlap unit variable alias))))
         (accesses (delay (append-map (partial variable-accesses unit loop) (cons variable aliases))))
         (flat (delay (map (partial flattened-access unit) (force accesses))))
         (alias (or (find (lambda (alias) (not (member (how alias) '(same aligned)))) aliases)
                    (find (lambda (alias) (and (eq? (how alias) 'aligned) (member nil (force flat)))) aliases))))
    (if alias
        (make-sharing :variable variable :kind 'shared :refusal (alias-refusal unit loop variable alias))
        (shared-sharing unit loop variable (force (if (member 'aligned (map how aliases)) flat accesses))))))

(defun other-names (unit loop variable)
  "The `used-aliases` of VARIABLE, but for the cursors of LOOP, whose targets stand for them."
  (remove (partial cursor-of? unit loop) (used-aliases unit loop variable)))

(defanalysis sharing-options (unit loop variable)
  "The ways to share VARIABLE that were tried for LOOP: the one that works, or all that fail."
  (cond ((when-let (given (asserted-sharing unit loop variable)) (list given)))
        ((when-let (aliases (other-names unit loop variable)) (list (aliased-sharing unit loop variable aliases))))
        (else (let try-next ((ways (sharing-ways unit variable)) (failed nil))
                (match (and ways (list ((first ways) unit loop variable)))
                  (nil (reverse failed))
                  (`(nil) (try-next (rest ways) failed))
                  (`(,sharing)
                   (if (sharing-refusal sharing) (try-next (rest ways) (cons sharing failed)) (list sharing))))))))

(defun sharing-ways (unit variable)
  "A scalar that is written is never shared: a compiler may store it where the program does not. A search
comes first, since all its variables must be shared alike."
  (cond ((plain-scalar? variable) (list search-sharing reduction-sharing (copying-way unit variable)))
        ((record-parts unit (whole-variable variable))
         (list search-sharing array-sharing reduction-sharing record-sharing))
        ((uncopyable-because unit variable) (list search-sharing array-sharing))
        (else (list search-sharing array-sharing reduction-sharing work-space-sharing))))

(defun copying-way (unit variable)
  "The function that tries to give each thread its own VARIABLE."
  (if (record-parts unit (whole-variable variable)) record-sharing private-sharing))

(defun work-space-sharing (unit loop variable)
  "The `private-sharing` of VARIABLE, unless that plainly loses results."
  (and (not (holds-results? unit loop variable)) (private-sharing unit loop variable)))

(defun array-sharing (unit loop variable)
  "The sharing that leaves VARIABLE, which has no alias in LOOP, shared."
  (shared-sharing unit loop variable (variable-accesses unit loop variable)))

(defun best-first (unit loop variable options)
  "The failed OPTIONS for VARIABLE, with the one that LOOP is after first."
  (if (rest options) (sort-by (partial refusal-rank (work-space? unit loop variable)) options) options))

(defun refusal-rank (work-space? sharing)
  "The way that a loop is after says best why it is serial: copies for WORK-SPACE?, and else one shared variable."
  (cond ((eq? (refusal-kind (sharing-refusal sharing)) 'rounding) 0)
        ((not (own-copy? sharing)) (if work-space? 3 1))
        (else 2)))

(defun moves-along? (unit loop store)
  "Whether the iterations of LOOP make the access STORE at places of their own: the index decides a subscript,
or both of its ends."
  (let* ((span (loop-span unit loop))
         (system (append (region-constraints (access-region store))
                         (append-map span-bounds (spans-below unit (span-depth span) (access-statement store)))))
         (follows? (lambda (atom side)
                     (any (lambda (`(,relation ,poly))
                            (and (occurs? (span-atom span) poly)
                                 (member (poly-coefficient poly atom) (if (eq? relation '=) '(1 -1) (list side)))))
                          system))))
    (or (any (lambda (atom) (and (follows? atom 1) (follows? atom -1)))
             (without (span-atom span)
                      (unique (collect-nodes '(dim unknown) (region-constraints (access-region store))))))
        (and (reference-call (access-reference store))
             (mentions? (remove (lambda (subscript) (matches? subscript `(range . ,_)))
                                (append-map cdr (reference-parts (access-reference store))))
                        (loop-index loop))))))

(defun follows-counter? (unit loop store)
  "Whether a subscript of the access STORE is a scalar that one iteration of LOOP may hand on to the next."
  (any (match-lambda (`(var ,name) (and (not (eq? name (loop-index loop)))
                                        (set-member? (first (scalar-exposure unit loop)) name)
                                        (set-member? (written-names unit loop) name)))
                     (_ nil))
       (append-map cdr (reference-parts (access-reference store)))))

(defun work-space? (unit loop variable)
  "Whether the iterations of LOOP seem to use the same elements of VARIABLE over again, and not each its own."
  (let ((read? (not (every write-use? (variable-uses unit loop variable)))))
    (any (lambda (store)
           (and (not (moves-along? unit loop store)) (not (follows-counter? unit loop store))
                (or read? (not (varies? (loop-depth unit loop) (region-points (access-region store)))))))
         (filter write-access? (variable-accesses unit loop variable)))))

(defun variable-sharing (unit loop variable)
  "The way to share VARIABLE in LOOP that works, or else one that does not."
  (first (sharing-options unit loop variable)))

(defun nearest-sharing (unit loop variable)
  "As `variable-sharing`, with the failed way that best explains why none works. Those that could never work count too."
  (let ((options (sharing-options unit loop variable)))
    (first (best-first unit loop variable
                       (if (and (sharing-refusal (first options)) (not (plain-scalar? variable))
                                (not (asserted-sharing unit loop variable)) (not (other-names unit loop variable)))
                           (filter sharing-refusal
                                   (filter-map (lambda (way) (way unit loop variable))
                                               (list array-sharing reduction-sharing (copying-way unit variable))))
                           options)))))

(defanalysis variables-to-share (unit loop)
  "The variables that LOOP writes and that exist outside it, scalars first."
  (let ((inner (append-map (match-lambda (`(,(or 'block 'associate) ,_ ,_ ,locals ,_) (map second locals)) (_ nil))
                           (statements-inside loop))))
    (sort-by (lambda (variable) (if (plain-scalar? variable) 0 1))
             (remove (lambda (variable)
                       (if (cursor-of? unit loop variable)
                           (or (variable-whole variable) (member (variable-name variable) inner))
                           (and (member (variable-name (whole-variable variable)) inner)
                                (not (variable-has? variable 'saved))
                                (not (variable-has? (whole-variable variable) 'pointer)))))
                     (written-variables unit loop)))))

(defun reduction-obstacle (unit loop variable operator)
  "Why VARIABLE, which LOOP accumulates with OPERATOR, cannot stand in a REDUCTION clause, or nil."
  (or (when-let (refusal (copy-obstacle unit loop variable))
        (if (and (assumed-size? variable) (not (any (compose reference-indirect second)
                                                    (variable-uses unit loop variable))))
            (refusal-with refusal :hint "declare its last extent, so that it can be a reduction")
            refusal))
      (regrouping-obstacle unit loop variable)
      (and (member operator '(max min iand ior ieor)) (not (intrinsic-available? unit operator))
           (reduction-refusal unit loop variable 'reduction
                              "the intrinsic that would reduce ~a is hidden by a name of this unit"))))

(defun regrouping-obstacle (unit loop variable)
  "Why LOOP must accumulate into VARIABLE in its own order, or nil."
  (let ((refusal (partial reduction-refusal unit loop variable)))
    (cond ((and *strict-fp* (floating-type? (variable-type variable)))
           (refusal 'rounding "combining ~a in another order may change its bits" "leave out --strict-fp"))
          ((and (floating-type? (variable-type variable)) (environment-obstacle unit loop)))
          ((and (floating-type? (variable-type variable)) (variable-shape variable) (unit-has? unit 'traps-undefined))
           (refusal 'ieee "combining copies of ~a would trap on any element that was never set"
                    "leave out -finit-real, or `invalid` in -ffpe-trap"))
          ((member (variable-name variable) (reshaped-names-within unit loop))
           (refusal 'allocation "an assignment may allocate ~a again"))
          (else nil))))

(defun reduction-refusal (unit loop variable kind message &optional hint)
  "The refusal of KIND to reduce VARIABLE in LOOP. MESSAGE is a template for its name."
  (refuse unit (first (find write-use? (variable-uses unit loop variable))) kind
          (format message (variable-label variable)) :variable variable :other loop :hint hint))

(defrecord parallel-loop "A LOOP whose iterations are shared out, in no directive's terms. SHARINGS has one for each
variable that it writes, and DEPTH loops of its nest count as one. SCHEDULE is nil, or (KIND CHUNK) with the KIND
`static` or `dynamic` and perhaps no CHUNK."
  (loop sharings (depth 1) schedule))
