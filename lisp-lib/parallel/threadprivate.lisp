;;; THREADPRIVATE: a COMMON block, or a module, saved or main program's variable, that callees use as work space gets
;;; a copy in each thread. That holds in every unit, so it needs the whole program. Serial code uses the main
;;; thread's copy, and the loops that are threaded use it only as a temporary.

(defun per-thread? (unit variable)
  "Whether this run has made VARIABLE THREADPRIVATE."
  (and (member (variable-area variable) (per-thread-field unit per-thread-data-areas)) t))

(defun per-thread-obstacle (unit loop)
  "A refusal if LOOP may read what a variable that is now THREADPRIVATE held before it, or nil."
  (when-let (data (unit-ref unit :per-thread))
    (any (lambda (uses)
           (let ((variable (use-variable (first uses))))
             (and (or (per-thread? unit variable) (equal? (variable-area variable) '(anything)))
                  (not (and (any write-use? uses) (member (list (statement-id loop) (variable-area variable))
                                                          (per-thread-data-work-areas data))))
                  (refuse unit (first (first uses)) 'directive
                          (format "~a may be THREADPRIVATE" (variable-label variable)) :variable variable))))
         (table-values (uses-within unit loop)))))

(defun hidden-work-areas (unit loop)
  "The areas that callees of LOOP write, and of whose variables each iteration reads only what it has stored."
  (let* ((used (map (lambda (uses) (use-variable (first uses))) (table-values (uses-within unit loop))))
         (hidden? (lambda (variable)
                    (and (member (car (variable-area variable)) '(common module local))
                         (any (lambda (use) (and (write-use? use) (reference-indirect (second use))))
                              (variable-uses unit loop variable))
                         (not (sound-sharing unit loop variable)))))
         (temporary? (lambda (variable)
                       (and (member variable (written-variables unit loop)) (not (used-aliases unit loop variable))
                            (null? (exposed-reads unit loop variable)) (not (selected-around? unit loop variable))))))
    (filter (lambda (area) (every temporary? (filter (lambda (variable) (equal? (variable-area variable) area)) used)))
            (unique (map variable-area (filter hidden? (written-variables unit loop)))))))

(defun selected-around? (unit loop variable)
  "Whether a construct around LOOP may give VARIABLE another name, which would stand for the main thread's copy."
  (any (lambda (around)
         (and (statement-is? around 'associate 'select-type 'select-rank)
              (any (lambda (name) (equal? (find-variable unit name) variable)) (header-names around))))
       (statement-ancestors unit loop)))

(defun with-work-areas (unit candidates areas &optional in-parallel?)
  "UNIT knowing that AREAS are THREADPRIVATE, and which of them the loops of CANDIDATES use as work space."
  (unit-with unit :per-thread (make-per-thread-data
                               :areas areas :in-parallel in-parallel?
                               :work-areas (append-map (lambda (`(,loop . ,own))
                                                         (map (partial list (statement-id loop)) own))
                                                       candidates))))

(defun declaration-place (unit area)
  "The last declaration of UNIT that says what is in AREA, if UNIT is to name it THREADPRIVATE; else nil."
  (match area
    (`(common ,block-name)
     (last (filter (lambda (statement)
                     (and (matches? statement `(declaration ,_ common . ,_)) (member block-name (drop statement 4))))
                   (unit-ref unit :declarations))))
    (`(,(or 'module 'local) ,owner ,_) (and (eq? (unit-key unit) owner) (last (unit-ref unit :declarations))))))

(defun static? (unit variable)
  "Whether VARIABLE is not UNIT's own, or has one place for the whole run by its declaration or once it is given a SAVE.
One that only a compiler flag saves does not count."
  (cond ((global-variable? variable) t)
        ((variable-has? variable 'saved)
         (or (variable-has? variable 'initialized) (any (partial saves? variable) (unit-ref unit :declarations))))
        (else (eq? (unit-kind unit) 'program))))

(defun saves? (variable statement)
  "Whether STATEMENT is a declaration that gives VARIABLE the SAVE attribute."
  (let ((items (lambda (text) (map leading-name (split-outside-parentheses text ","))))
        (name (str (variable-name variable))))
    (match (and (statement-is? statement 'declaration) (list (third statement) (split (squeezed-text statement) "::")))
      (`(save ("save")) t)
      (`(save (,text)) (member name (items (substring text (string-length "save")))))
      (`(,_ (,attributes ,entities)) (and (member "save" (items attributes)) (member name (items entities))))
      (_ nil))))

(defun area-obstacle? (units area)
  "Whether AREA cannot be made THREADPRIVATE in all of UNITS."
  (or (equal? area '(common //))
      (any (lambda (unit)
             (let ((variables (area-variables unit area)))
               (or (unit-has? unit 'opaque-declarations)
                   (contains-node? '(directive) (list (unit-body unit) (unit-ref unit :declarations)))
                   (and variables (or (getf (unit-outline unit) :library) (unit-has? unit 'varies-with-openmp)
                                      (unit-has? unit 'pure) (unit-has? unit 'has-entries)
                                      (any block-local? variables)
                                      (not (every (partial static? unit) variables))))
                   (not (every variable-bytes variables))
                   (> (sum (map variable-bytes variables)) (/ *stack-budget* 2))
                   (any (lambda (variable)
                          (or (not (type-bytes (variable-type variable)))
                              (intersection '(equivalenced pointer target allocatable bind-c volatile in-namelist
                                              maybe-shared)
                                            (variable-attributes variable))))
                        variables))))
           units)
      (not (any (lambda (unit) (declaration-place unit area)) units))))

(defun direct-reads (unit area)
  "The uses by which UNIT itself may read AREA, or pass it to a callee that may."
  (append-map (lambda (variable)
                (filter (lambda (use) (and (not (write-use? use)) (or (reference-designator (second use))
                                                                      (not (reference-call (second use))))))
                        (variable-uses unit nil variable)))
              (area-variables unit area)))

(defun dead-after? (units unit loop area)
  "Whether nothing reads what LOOP of UNIT leaves in AREA. Each reader in UNITS is within such a loop,
or is called only from one, or reads only what it stored since it was called and cannot be running."
  (let* ((program (unit-program unit))
         (index (unit-ref unit :index))
         (below (all-callees program (called-units unit loop)))
         (outside (all-callees program (called-outside unit loop below))))
    (every (lambda (other)
             (let ((reads (direct-reads other area)) (own (unit-ref other :index)))
               (cond ((any (lambda (reference) (equal? (variable-area (reference-variable reference)) area))
                           (effects-references (declaration-effects other)))
                      (and (member own below) (not (member own outside))))
                     ((null? reads) t)
                     ((= own index)
                      (and (not (member index below)) (every (lambda (use) (inside? unit (first use) loop)) reads)))
                     ((and (member own below) (not (member own outside))) t)
                     (else (and (not (member index (all-callees program (list own)))) (not (flow-obstacle other))
                                (not (variable-uses other nil +anything+))
                                (every (lambda (variable) (and (not (variable-aliases other variable))
                                                               (null? (exposure-reads (variable-exposure other nil
                                                                                                         variable)))))
                                       (unique (map use-variable reads))))))))
           units)))

(defun called-outside (unit loop below)
  "Those of the units BELOW, which LOOP of UNIT reaches, that may be called other than from LOOP or from each other."
  (let ((elsewhere (called-units unit (new-if t (replace-statements `((,loop nil)) (unit-body unit))))))
    (filter (lambda (index)
              (let ((outline (outline-of (unit-program unit) index)))
                (or (getf outline :escapes) (member index elsewhere)
                    (difference (getf outline :callers) (cons (unit-ref unit :index) below)))))
            below)))

(defun safe-candidate? (units unit `(,loop . ,areas))
  "Whether the AREAS that LOOP of UNIT works in can be THREADPRIVATE in all of UNITS."
  (every (lambda (area)
           (and (not (area-obstacle? units area))
                (or (dead-after? units unit loop area)
                    (every (lambda (variable)
                             (or (not (equal? (variable-area variable) area)) (dead-global? unit loop variable)))
                           (written-variables unit loop)))))
         areas))
