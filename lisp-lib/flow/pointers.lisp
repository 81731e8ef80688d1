;;; Which pointers are certainly apart. The fact that flows is a set: it holds the name of each pointer that may point
;;; anywhere, and (POINTER OTHER) where OTHER is a pointer or a target that POINTER may overlap. Since it relates
;;; pointers to each other, time levels stay apart however often they are swapped.

(defanalysis followed-pointers (unit)
  "The set of the pointers of UNIT that can be aimed under no other name. A pointer of a module is one only if it cannot
also be an argument, and no final procedure runs at the end of a BLOCK."
  (let* ((pointers (filter (lambda (variable) (variable-has? variable 'pointer)) (declared-variables unit)))
         (passed? (lambda (variable) (intersection '(dummy hosted) (variable-attributes variable))))
         (finalized? (lambda (variable) (and (block-local? variable) (type-has? (variable-type variable) 'procedures))))
         (areas (if (or (any passed? pointers) (any finalized? (declared-variables unit))) '(local) '(local module)))
         (directed (and pointers (named-variables unit (filter directive? (unit-statements unit))))))
    (list->set (map variable-name
                    (filter (lambda (variable)
                              (and (member (car (variable-area variable)) areas) (not (passed? variable))
                                   (not (member variable directed))
                                   (not (intersection '(volatile threadprivate) (variable-attributes variable)))))
                            pointers)))))

(defun followed-name (unit designator)
  "The name of the followed pointer that DESIGNATOR is, with or without bounds; or nil."
  (match designator
    (`(,(or 'var 'element) ,name . ,_)
     (when-let (variable (find-variable unit name))
       (and (set-member? (followed-pointers unit) (variable-name variable)) (variable-name variable))))
    (_ nil)))

(defun plain-target? (variable)
  "Whether VARIABLE is a target with storage of its own, or an argument that is one."
  (and (variable-has? variable 'target) (not (variable-has? variable 'pointer))
       (member (car (variable-area variable)) '(local module common))))

(defun aim-source (unit target)
  "What a pointer lies within once it is aimed at TARGET: a followed pointer or a plain target, by name; :nothing; or
:anywhere."
  (let* ((parts (and (designator? target) (designator-parts (spelled-out unit target))))
         (base (and parts (not (last-component-where deferred-symbol? unit parts))
                    (find-variable unit (car (first parts))))))
    (cond ((matches? target `(intrinsic null . ,_)) :nothing)
          ((and base (or (plain-target? base) (set-member? (followed-pointers unit) (variable-name base))))
           (variable-name base))
          (else :anywhere))))

;;; What a statement does to pointers is a list of moves (NAME SOURCE), all made at once. SOURCE is an `aim-source`.
;;; New storage is :nothing too, as no other name reaches it. A target that has the source :anywhere has given its
;;; storage away, as MOVE_ALLOC does.

(defanalysis pointer-moves (unit statement)
  "The moves that STATEMENT itself makes."
  (and (statement-shapes unit statement 'write)
       (or (and (not (conditional-statement? unit statement)) (exact-moves unit statement))
           (map (lambda (variable) (list (variable-name variable) :anywhere)) (moved-variables unit statement)))))

(defun exact-moves (unit statement)
  "The moves of STATEMENT if its text, or that of its subroutine, shows them all; else nil."
  (and (not (calls-procedure? (if (statement-is? statement 'point 'allocation 'call) (cddr statement) nil)))
       (match statement
         (`(point ,_ ,pointer ,target)
          (when-let (name (followed-name unit pointer)) `((,name ,(aim-source unit target)))))
         (`(allocation ,_ ,_ ,options . ,objects)
          (and (not (member 'stat (map second options)))
               (not (member +anything+ (statement-shapes unit statement 'write)))
               (map (lambda (name) (list name :nothing)) (filter-map (partial followed-name unit) objects))))
         (`(call . ,_) (moves-by-call unit statement))
         (_ nil))))

(defhook moves-by-call (unit call)
  "The moves of the statement CALL, if its subroutine only exchanges pointers; else nil.")

(defun moved-variables (unit statement)
  "The followed pointers that STATEMENT may aim elsewhere, and the targets whose storage it may give away."
  (let* ((reshaped (statement-shapes unit statement 'write))
         (gives? (or (not (statement-is? statement 'assign 'allocation)) (member +anything+ reshaped)
                     (calls-procedure? (cddr statement)))))
    (filter (lambda (variable)
              (any (lambda (used)
                     (if (or (eq? (car (variable-area used)) 'anything) (variable-has? used 'hosted))
                         (or (not (variable-has? variable 'pointer)) (global-variable? variable)
                             (intersection '(captured saved) (variable-attributes variable)))
                         (same-descriptor? unit used variable)))
                   reshaped))
            (append (map (partial find-variable unit) (set->list (followed-pointers unit)))
                    (and gives? (movable-targets unit))))))

(defanalysis movable-targets (unit)
  "The allocatable targets of UNIT."
  :scope statement
  (filter (lambda (variable) (and (plain-target? variable) (variable-has? variable 'allocatable)
                                  (not (variable-whole variable))))
          (declared-variables unit)))

(defun facts-after-moves (unit moves facts)
  "What holds after MOVES, given the set FACTS before them."
  (let* ((pointer? (partial set-member? (followed-pointers unit)))
         (`(,pairs ,loose) (partition pair? (set->list facts)))
         (source (lambda (name) (lookup name moves name)))
         (aimed (filter pointer? (map first moves)))
         (given (remove pointer? (map first moves)))
         (kept (remove (lambda (pair) (intersection pair aimed)) pairs))
         (candidates (unique (append aimed (map first pairs) (map second moves))))
         (added (append-map (partial overlaps-of-aimed unit facts pairs source
                                     (filter (lambda (name) (and (pointer? name) (not (member (source name) loose))))
                                             candidates))
                            (remove (lambda (name) (or (keyword? (source name)) (member (source name) loose))) aimed))))
    (list->set (append kept added (difference loose aimed)
                       (filter (lambda (name) (or (eq? (source name) :anywhere) (member (source name) loose))) aimed)
                       (filter-map (lambda (`(,pointer ,other)) (and (member other given) pointer)) pairs)))))

(defun overlaps-of-aimed (unit facts pairs source pointers name)
  "The pairs for the pointer NAME once each pointer lies within its SOURCE. FACTS, with their PAIRS, held before, and
only POINTERS can be among the others."
  (let ((own (source name)) (pointer? (partial set-member? (followed-pointers unit))))
    (append (map (partial list name) (if (pointer? own) (remove pointer? (partners pairs own)) (list own)))
            (append-map (lambda (other)
                          (and (not (eq? other name)) (not (keyword? (source other)))
                               (may-meet? unit facts (find-variable unit own) (find-variable unit (source other)))
                               `((,name ,other) (,other ,name))))
                        pointers))))

(defun partners (facts name)
  "What the list FACTS pairs the pointer NAME with."
  (filter-map (lambda (fact) (and (pair? fact) (eq? (first fact) name) (second fact))) facts))

(defun may-meet? (unit facts a b)
  "Whether the variables A and B may share storage, for all that the set FACTS says."
  (let* ((followed? (lambda (variable) (and (not (variable-foreign variable))
                                            (set-member? (followed-pointers unit) (variable-name variable)))))
         (x (variable-name a)) (y (variable-name b)))
    (cond ((or (eq? x y) (set-member? facts x) (set-member? facts y)) t)
          ((and (followed? a) (followed? b)) (set-member? facts (list x y)))
          ((followed? b) (may-meet? unit facts b a))
          ((not (followed? a)) (may-alias? unit a b))
          (else (or (not (plain-target? b))
                    (any (lambda (name) (let ((target (find-variable unit name)))
                                          (and (plain-target? target) (may-meet? unit facts target b))))
                         (partners (set->list facts) x)))))))

(defanalysis pointer-flow (unit)
  "Map each node of UNIT's flow graph to what is known of pointers there."
  (solve-flow (flow-graph unit)
              :boundary (or (and (unit-nest unit) (nest-pointers (unit-nest unit))) (followed-pointers unit))
              :initial empty-set
              :join set-union
              :transfer (lambda (node facts)
                          (if-let (moves (and (integer? node) (pointer-moves unit (find-statement unit node))))
                              (facts-after-moves unit moves facts)
                              facts))))

(defanalysis pointer-facts (unit construct)
  "The set of what is known of pointers all through CONSTRUCT, or nil. What it moves may be anywhere, since one
iteration can reach under one name what another did under another."
  (and (not (set-empty? (followed-pointers unit))) (not (flow-obstacle unit))
       (set-union (or (fact-before (pointer-flow unit) (statement-id construct)) (followed-pointers unit))
                  (list->set (append-map (partial moved-names unit) (running-statements (list construct)))))))

(defun moved-names (unit statement)
  "The names that the moves of STATEMENT give other storage, and the pointers whose targets may then have other names."
  (let ((names (map first (pointer-moves unit statement))) (pointers (followed-pointers unit)))
    (if (every (partial set-member? pointers) names) names (append names (set->list pointers)))))

(defparameter *tested-apart* nil
  "(UNIT-INDEX PAIR...): the pairs of names that a run-time test shows to be apart in the loop under study.")

(defun through-pointer? (a b)
  "Whether the variables A and B may overlap because one of them may be associated with the other."
  (let ((x (whole-variable a)) (y (whole-variable b))) (or (may-point-to? x y) (may-point-to? y x))))

(defun tested-names (unit construct)
  "The sets of two names that a run-time test shows to be apart in CONSTRUCT. Under :apart, UNIT has (ID SETS) for
each IF whose first block runs only after such a test."
  (append (and (eq? (first *tested-apart*) (unit-ref unit :index)) (not (unit-ref unit :isolated))
               (rest *tested-apart*))
          (cond ((unit-nest unit) (nest-apart (unit-nest unit)))
                ((and (unit-ref unit :apart) (find-statement unit (statement-id construct)))
                 (let ((ancestors (statement-ancestors unit construct)))
                   (flatten-once (map (lambda (inner around)
                                        (when-let (names (lookup (statement-id around) (unit-ref unit :apart)))
                                          (and (any (partial same-statement? inner) (first (statement-blocks around)))
                                               names)))
                                      (cons construct ancestors) ancestors))))
                (else nil))))

(defun apart-within? (unit construct a b)
  "Whether the variables A and B, of which `may-alias?` is true, have no storage in common while CONSTRUCT runs."
  (and (through-pointer? a b)
       (or (when-let (facts (pointer-facts unit construct))
             (not (may-meet? unit facts (whole-variable a) (whole-variable b))))
           (member (set-of (variable-name a) (variable-name b)) (tested-names unit construct)))))
