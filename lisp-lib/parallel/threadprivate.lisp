;;; THREADPRIVATE: a COMMON block, or a module, saved or main program's variable, that callees use as work space gets
;;; a copy in each thread. That holds in every unit, so it needs the whole program. Serial code uses the main
;;; thread's copy, and the loops that are threaded use it only as a temporary.

(defparameter *work-plan* nil "(AREAS (INDEX ENTRIES)...): what this run has made THREADPRIVATE, and the `work-entries`
of the units. Each unit carries it, since the level to thread is chosen from callers and callees as they were read.")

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
  "The areas that LOOP writes and its callees use, and of whose variables each iteration reads only what it has stored."
  (filter (partial work-area? unit loop)
          (unique (map variable-area (filter (partial hidden-store? unit loop) (written-variables unit loop))))))

(defun hidden-store? (unit loop variable)
  "Whether a callee of LOOP uses the static VARIABLE, which LOOP writes, so that no clause can share it."
  (and (member (car (variable-area variable)) '(common module local)) (not (variable-whole variable))
       (any (compose reference-indirect second) (variable-uses unit loop variable))
       (not (sound-sharing unit loop variable))))

(defun used-in-area (unit loop area)
  "The variables of AREA that LOOP uses, in callees too."
  (filter (lambda (variable) (equal? (variable-area variable) area))
          (map (compose use-variable first) (table-values (uses-within unit loop)))))

(defun work-area? (unit loop area)
  "Whether each iteration of LOOP reads only what it has stored of AREA. A compiler may make the index of a loop in it
private, which callees would not see."
  (every (lambda (variable)
           (and (member variable (written-variables unit loop)) (not (used-aliases unit loop variable))
                (null? (exposed-reads unit loop variable)) (not (selected-around? unit loop variable))
                (not (index-within? unit loop variable))))
         (used-in-area unit loop area)))

(defun index-within? (unit loop variable)
  "Whether VARIABLE is one of the `counting-names` of LOOP."
  (member variable (map (partial find-variable unit) (counting-names loop))))

(defun counting-names (loop)
  "The indices of LOOP and of the loops in it, those of implied DOs too. A region makes them private unless told."
  (append (map loop-index (nest-loops loop))
          (map (compose second second) (collect-nodes '(implied-do) (collect-nodes '(io) loop)))))

(defun selected-around? (unit loop variable)
  "Whether a construct around LOOP may give VARIABLE another name, which would stand for the main thread's copy."
  (any (lambda (around)
         (and (statement-is? around 'associate 'select-type 'select-rank)
              (any (lambda (name) (equal? (find-variable unit name) variable)) (header-names around))))
       (statement-ancestors unit loop)))

(defun with-work-areas (unit candidates areas)
  "UNIT knowing that AREAS are THREADPRIVATE, and which of them the loops of CANDIDATES use as work space."
  (unit-with unit :per-thread (make-per-thread-data :areas areas :work-areas (work-entries candidates))))

(defun work-entries (candidates)
  "(LOOP-ID AREA) for each area of each (LOOP AREA...) of CANDIDATES."
  (append-map (lambda (`(,loop . ,areas)) (map (partial list (statement-id loop)) areas)) candidates))

(defun as-planned (unit)
  "UNIT, which is as it was read, knowing the `*work-plan*`."
  (match *work-plan*
    (nil unit)
    (`(,areas . ,entries)
     (unit-with unit :per-thread (make-per-thread-data :areas areas :plan *work-plan*
                                                       :work-areas (lookup (unit-ref unit :index) entries))))))

(defun planned-unit (program index)
  "The unit INDEX of PROGRAM as it was read, knowing what is THREADPRIVATE."
  (as-planned (unit-as-read program index)))

(defun has-work-areas? (unit loop)
  "Whether LOOP relies on THREADPRIVATE."
  (assoc (statement-id loop) (per-thread-field unit per-thread-data-work-areas)))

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

(defun area-obstacle (units area)
  "Why AREA cannot be made THREADPRIVATE in all of UNITS, as a text; or nil."
  (cond ((equal? area '(common //)) "blank COMMON cannot be")
        ((any (lambda (unit) (unit-area-obstacle unit (area-variables unit area))) units))
        ((not (any (lambda (unit) (declaration-place unit area)) units)) "its declaration is out of sight")
        (else nil)))

(defun unit-area-obstacle (unit variables)
  "As `area-obstacle`, for UNIT, which has VARIABLES in the area."
  (let ((about (lambda (text) (format text (unit-name unit)))))
    (cond ((unit-has? unit 'opaque-declarations) (about "a declaration of ~a is not understood"))
          ((contains-node? '(directive) (list (unit-body unit) (unit-ref unit :declarations)))
           (about "~a has directives already"))
          ((null? variables) nil)
          ((getf (unit-outline unit) :library) (about "~a, which uses it, is in a library"))
          ((and (closed-to-declarations? unit) (declaration-place unit (variable-area (first variables))))
           (about "the declarations of ~a end within an included file or a macro"))
          ((intersection '(varies-with-openmp pure has-entries) (unit-ref unit :attributes))
           (about "~a, which uses it, is PURE, has an ENTRY or depends on _OPENMP"))
          (else (any (partial variable-area-obstacle unit) variables)))))

(defun variable-area-obstacle (unit variable)
  "As `area-obstacle`, for the VARIABLE of UNIT."
  (when-let (why (cond ((or (block-local? variable) (not (static? unit variable))) "has no SAVE of its own")
                       ((intersection '(pointer target allocatable) (variable-attributes variable))
                        "is allocatable, a pointer or a target")
                       ((not (and (variable-bytes variable) (type-bytes (variable-type variable))))
                        "is not numbers or logical values of a known size")
                       ((intersection '(equivalenced bind-c volatile in-namelist maybe-shared)
                                      (variable-attributes variable))
                        "may be reached in other ways than by its name")
                       (else nil)))
    (format "~a in ~a ~a" (variable-label variable) (unit-name unit) why)))

(defun areas-fit? (units areas)
  "Whether each thread has room for AREAS. glibc takes them out of its stack, which is just 2 MB where `ulimit -s` is
unlimited, and private copies may take the other half."
  (<= (sum (map (lambda (area)
                  (apply max (map (lambda (unit) (sum (map variable-bytes (area-variables unit area)))) units)))
                areas))
      *stack-budget*))

(defun dead-area? (units unit loop area)
  "Whether nothing in UNITS reads what LOOP of UNIT leaves in AREA."
  (or (dead-after? units unit loop area) (every (partial dead-global? unit loop) (used-in-area unit loop area))))

(defun candidate-obstacle (units unit `(,loop . ,areas))
  "Why the AREAS that LOOP of UNIT works in cannot be THREADPRIVATE in all of UNITS, as a text; or nil."
  (cond ((any (partial area-obstacle units) areas))
        ((not (areas-fit? units areas))
         (format "the copies would take more than ~a of each thread's stack" (megabytes *stack-budget*)))
        ((not (every (partial dead-area? units unit loop) areas)) "what the loop leaves there may be read afterwards")
        (else nil)))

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
