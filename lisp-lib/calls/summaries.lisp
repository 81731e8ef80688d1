;;; What a procedure may do, as its callers see it. Summaries are made bottom-up, on demand,
;;; from the program as it was read.

(defrecord mod-ref "A use of VARIABLE, which is global or the DUMMY of that name. A read counts only
if it may see the value from before the call. A SURE write always replaces the value. PATH leads to
the procedure that makes it. REDUCTION is the operator, if all its uses only accumulate. PATHS are the
`reference-paths` of all such uses."
  (variable dummy mode sure path reduction paths))

(defrecord summary "What a call may do. An OPAQUE procedure may change every argument. SHAPES has
(MODE VARIABLE) for the allocation status and bounds that it reads or may change."
  (name dummies mod-refs hazards shapes opaque))

(define *provisional-summaries* nil "The summaries of a recursive group while they are being solved.")

(defun procedure-summary (program index)
  "The summary of the unit INDEX of PROGRAM."
  (or (lookup index *provisional-summaries*)
      (let ((outline (outline-of program index)))
        (if (getf outline :recursive)
            (lookup index (program-fact program `(summaries ,(first (getf outline :component)))
                                        (lambda () (solve-recursive-group program (getf outline :component)))))
            (callee-fact program index '(summary) summarize)))))

(defun solve-recursive-group (program indices)
  "The summaries of the procedures INDICES, which call each other: the least fixed point."
  (let ((units (map (lambda (index) (without-callers (program-lean-unit program index))) indices)))
    (let iterate ((summaries (map empty-summary units)))
      (let ((next (parameterize ((*provisional-summaries* (zip indices summaries)))
                    (with-fresh-caches (map (lambda (unit) (summarize unit :recursive t)) units)))))
        (if (equal? (map summary-outline next) (map summary-outline summaries))
            (zip indices next)
            (iterate next))))))

(defun empty-summary (unit)
  "The summary of UNIT if it did nothing."
  (make-summary :name (unit-name unit) :dummies (unit-ref unit :dummies)))

(defun summary-outline (summary)
  "What must stop changing for SUMMARY to be final; its call paths need not."
  (list (list->set (map (lambda (mod-ref) (list (variable-name (mod-ref-variable mod-ref)) (mod-ref-mode mod-ref)))
                        (summary-mod-refs summary)))
        (list->set (map (lambda (`(,mode ,variable)) (list mode (variable-name variable))) (summary-shapes summary)))
        (list->set (map hazard-kind (summary-hazards summary)))))

(defun summarize (unit &key recursive)
  "The summary of UNIT."
  (if (or (unit-has? unit 'has-entries) (unit-has? unit 'opaque-declarations) (unit-has? unit 'varies-with-openmp)
          (unmodelled-feature unit))
      (opaque-summary unit)
      (let* ((effects (cons (declaration-effects unit)
                            (map (partial statement-effects unit) (running-statements (unit-body unit)))))
             (hazards (remove (partial own-business? unit) (append-map effects-hazards effects))))
        (summary-with (empty-summary unit)
                      :mod-refs (let ((all (visible-mod-refs unit (append-map effects-references effects)
                                                             (and (not recursive) (null? hazards)))))
                                  (if recursive all (fold (partial bundled unit) all '(read write))))
                      :hazards (map second (group-by hazard-kind hazards))
                      :shapes (filter (compose seen-by-callers? second)
                                      (unique (append-map effects-shapes effects)))))))

(define +most-passed-on+ 32
  "A procedure tells its callers apart no more of its callees' global variables than this, for each mode.")

(defun bundled (unit mod-refs mode)
  "MOD-REFS with one for all those in MODE that UNIT only passes on from its callees, if they are many. That keeps which
areas they are in, so summaries stay short along a chain of calls."
  (let ((`(,passed ,own) (partition (lambda (mod-ref) (and (eq? (mod-ref-mode mod-ref) mode)
                                                           (passed-on? (mod-ref-variable mod-ref))))
                                    mod-refs)))
    (if (> (length passed) +most-passed-on+)
        (let ((areas (map (lambda (variable) (or (variable-members variable) (set-of (variable-area variable))))
                          (map mod-ref-variable passed)))
              (name (symbol-append (variable-name +anything+) "@" mode (unit-ref unit :index)
                                   (if (unit-ref unit :quiet) "q" ""))))
          `(,@own ,(make-mod-ref :variable (variable-with +anything+ :name name :members (apply set-union areas))
                                 :mode mode :path (mod-ref-path (first passed)))))
        mod-refs)))

(defun passed-on? (variable)
  "Whether VARIABLE is a callee's global that only its area can overlap, or a bundle of such."
  (or (variable-members variable)
      (and (variable-foreign variable) (member (car (variable-area variable)) '(common module))
           (not (intersection '(pointer target bind-c maybe-shared) (variable-attributes variable))))))

(defun opaque-summary (unit)
  "The summary of UNIT if it may do anything."
  (let ((effects (collect-effects
                  (lambda () (note-unknown! 'call "it has ENTRY points or text that cannot be summarized")))))
    (summary-with (empty-summary unit) :opaque t :hazards (effects-hazards effects) :shapes (effects-shapes effects)
                  :mod-refs (visible-mod-refs unit (effects-references effects) nil))))

(defun own-business? (unit hazard)
  "Whether HAZARD is the allocation of a local that no other call shares."
  (and (eq? (hazard-kind hazard) 'allocation)
       (when-let (variable (and (hazard-variable hazard) (null? (hazard-call-path hazard))
                                (find-variable unit (hazard-variable hazard))))
         (not (or (global-variable? variable)
                  (intersection '(dummy saved pointer) (variable-attributes variable)))))))

(defun seen-by-callers? (variable)
  "Whether VARIABLE, or its target, is there before a call and after it."
  (or (global-variable? variable) (intersection '(saved pointer dummy) (variable-attributes variable))))

(defun visible-to-caller? (reference)
  "Whether a caller can tell that REFERENCE was made."
  (let ((variable (reference-variable reference)))
    (and (seen-by-callers? variable)
         (not (and (own-dummy? variable) (variable-has? variable 'value) (write-reference? reference))))))

(defun with-aliases (unit reference)
  "REFERENCE, and the same use of all that its variable may overlap."
  (let ((variable (reference-variable reference)))
    (cons reference
          (map (lambda (alias) (reference-with reference :variable alias :sure nil :parts nil))
               (cond ((variable-has? variable 'pointer) (cons +any-target+ (variable-aliases unit variable)))
                     ((variable-has? variable 'equivalenced) (variable-aliases unit variable))
                     ((eq? (car (variable-area variable)) 'anything)
                      (filter (lambda (alias) (variable-has? alias 'dummy)) (variable-aliases unit variable)))
                     (else nil))))))

(defun with-all-aliases (unit references)
  "REFERENCES `with-aliases`. Those of a variable are added once for each mode."
  (let ((seen (make-table)))
    (append-map (lambda (reference)
                  (let ((key (list (reference-name reference) (reference-mode reference))))
                    (if (table-has? seen key)
                        (list reference)
                        (progn (table-set! seen key t) (with-aliases unit reference)))))
                references)))

(defun visible-mod-refs (unit references precise?)
  "The mod-refs that REFERENCES of UNIT come to. Only when PRECISE? are reductions looked for."
  (let ((groups (group-by reference-name
                          (filter visible-to-caller? (with-all-aliases unit references)))))
    (append-map (lambda (`(,_ . ,uses)) (variable-mod-refs unit uses precise?))
                (remove (lambda (`(,_ ,use . ,_)) (private-pointer? (reference-variable use))) groups))))

(defun private-pointer? (variable)
  "Whether VARIABLE is a pointer that callers know only as some target."
  (and (variable-has? variable 'pointer)
       (not (eq? (variable-name variable) (variable-name +any-target+)))
       (or (eq? (car (variable-area variable)) 'pointee)
           (not (or (global-variable? variable) (intersection '(dummy saved) (variable-attributes variable)))))))

(defun variable-mod-refs (unit uses precise?)
  "The mod-refs that the USES of one variable in UNIT come to."
  (let* ((variable (reference-variable (first uses)))
         (`(,writes ,reads) (partition write-reference? uses))
         (defined? (and writes (any overwrites? writes) (defined-before-use? unit variable)))
         (mod-ref (lambda (use)
                  (make-mod-ref :variable variable :mode (reference-mode use)
                              :dummy (and (own-dummy? variable) (variable-name variable))
                              :sure (and defined? (write-reference? use) (null? (variable-shape variable)))
                              :path (when-let (call (reference-call use)) (take (passing-path call) 8))
                              :paths (used-paths unit (if (write-reference? use) writes reads))
                              :reduction (and precise? writes reads (not (used-by-declarations? unit variable))
                                              (reduction-operator unit nil variable))))))
    (map mod-ref (append (and reads (not (and defined? (null? (variable-shape variable))))
                              (not (and writes (scratch-scalar? unit variable))) (take reads 1))
                       (take writes 1)))))

(defun defined-before-use? (unit variable)
  "Whether UNIT gives VARIABLE a value on every path, before anything reads it."
  (and (not (eq? (unit-kind unit) 'program))
       (not (variable-foreign variable))
       (not (set-member? (live-before unit 'entry) (variable-name variable)))
       (not (used-by-declarations? unit variable))))

(defun scratch-scalar? (unit variable)
  "Whether UNIT reads the number VARIABLE only after it has set it, which it need not do on every path. A read under
another name is a mod-ref of its own."
  (let* ((name (variable-name variable))
         (reads? (lambda (reference) (and (not (write-reference? reference)) (eq? (reference-name reference) name)))))
    (and (plain-scalar? variable) (not (used-by-declarations? unit variable))
         (not (intersection '(pointer target allocatable equivalenced captured) (variable-attributes variable)))
         (not (eq? (value-fate unit '(entry) name
                               (lambda (statement) (any reads? (statement-references unit statement))))
                   'read)))))

(defun used-paths (unit uses)
  "The `reference-paths` of the USES of one variable in UNIT. Those of a recursive procedure might grow without end."
  (let ((paths (and (eq? (type-class (variable-type (reference-variable (first uses)))) 'derived)
                    (not (getf (unit-outline unit) :recursive))
                    (unique (append-map (partial reference-paths unit) uses)))))
    (if (and paths (not (member nil paths))) paths '(nil))))
