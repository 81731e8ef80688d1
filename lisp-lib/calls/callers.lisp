;;; What a procedure's callers tell about it: which arguments overlap, and what values they have.

(defun call-facts (program index alone? kind compute)
  "What COMPUTE says of the calls in the unit INDEX of PROGRAM, with nothing assumed of its callers if ALONE?."
  (program-fact program (list kind index alone?)
                (lambda ()
                  (let ((caller (unit-as-read program index)))
                    (compute (if alone? (without-callers caller) caller))))))

(defun caller-facts (unit kind compute)
  "What each caller of UNIT says of its calls to it. (COMPUTE CALLER) lists (CALLEE FACT) for all of
the caller's calls, and is remembered under KIND. Callers in UNIT's own recursive group are taken alone."
  (let ((program (unit-program unit)) (outline (unit-outline unit)) (own (unit-ref unit :index)))
    (append-map (lambda (index)
                  (let ((alone? (and (getf outline :recursive) (member index (getf outline :component)) t)))
                    (filter-map (lambda (`(,callee ,fact)) (and (= callee own) (list fact)))
                                (call-facts program index alone? kind compute))))
                (getf outline :callers))))

(defanswer caller-overlaps (unit)
  "The `overlaps-by-callers` of UNIT."
  (overlaps-by-callers unit))

(defanalysis overlaps-by-callers (unit)
  "The `caller-overlaps` of UNIT."
  (and (not (unit-ref unit :isolated))
       (program-fact (unit-program unit) `(overlaps ,(unit-ref unit :index))
                     (lambda () (unique (append (map first (caller-facts unit 'overlapping-calls overlapping-calls))
                                                (host-overlaps unit)))))))

(defun host-overlaps (unit)
  "The `caller-overlaps` of the procedure that contains UNIT, whose dummies UNIT can see."
  (and (unit-ref unit :host) (not (getf (unit-outline unit) :recursive))
       (any (lambda (variable) (variable-has? variable 'hosted)) (unit-variables unit))
       (append-map (lambda (index) (caller-overlaps (unit-as-read (unit-program unit) index)))
                   (program-definitions (unit-program unit) (unit-ref unit :host)))))

(defun overlapping-calls (unit)
  "(CALLEE (HOW X Y)) for each pair of arguments of a call in UNIT that provably meet."
  (unique (append-map (partial overlaps-in-statement unit)
                      (filter (partial may-pass-overlapping? unit) (running-statements (unit-body unit))))))

(defun may-pass-overlapping? (unit statement)
  "False if the text of STATEMENT shows that no two variables of a callee with loops provably meet."
  (and (may-call? statement)
       (or (statement-is? statement 'bound-call 'defined-assign 'where 'forall)
           (contains-node? '(bound-function defined-operation statement-function) (statement-header statement))
           (any (lambda (`(,name . ,arguments))
                  (and (any (partial reaches-loops? (unit-program unit)) (procedure-definitions unit name))
                       (suspect-actuals? unit name (filter designator? (map argument-value arguments)) arguments)))
                (calls-in statement)))))

(defun suspect-actuals? (unit name actuals arguments)
  "Whether one of the variables ACTUALS, among the ARGUMENTS of NAME, has other names too, or is passed twice at a
distance that may be fixed and for a callee that may write it."
  (or (any (lambda (actual) (when-let (variable (find-variable unit (designator-name actual)))
                              (or (not (unaliased? unit variable)) (eq? (car (variable-area variable)) 'construct)
                                  (within-unknown-reach? unit variable) (variable-has? variable 'saved))))
           actuals)
      (any (lambda (`(,base . ,alike))
             (and (rest alike) (find-variable unit base)
                  (any (lambda (`(,a ,b)) (may-be-near? unit a b)) (pairs-of alike))
                  (may-write-actual? unit name arguments alike)))
           (group-by designator-name actuals))))

(defun may-be-near? (unit a b)
  "False if the elements A and B are plainly no `fixed-distance?` apart."
  (or (program-complete? (unit-program unit))
      (not (matches? (list a b) `((element . ,_) (element . ,_))))
      (contains-node? '(range) (list a b))
      (every (lambda (p q) (integer? (minus p q))) (cddr a) (cddr b))))

(defun may-write-actual? (unit name arguments actuals)
  "Whether a call of NAME with ARGUMENTS may write one of ACTUALS."
  (any (lambda (index)
         (let ((bindings (call-bindings unit name index arguments)))
           (any (lambda (mod-ref) (and (eq? (mod-ref-mode mod-ref) 'write)
                                       (member (lookup (mod-ref-dummy mod-ref) bindings) actuals)))
                (summary-mod-refs (procedure-summary (unit-program unit) index)))))
       (procedure-definitions unit name)))

(defun overlaps-in-statement (unit statement)
  "The `overlapping-calls` of STATEMENT itself."
  (let ((passed (filter reference-call (statement-references unit statement))))
    (append-map (lambda (write)
                  (let* ((variable (reference-variable write))
                         (alone? (unaliased? unit variable)))
                    (filter-map (lambda (other)
                                  (and (not (eq? other write))
                                       (or (not alone?) (eq? (reference-name other) (variable-name variable))
                                           (variable-foreign (reference-variable other)))
                                       (overlap-in-call unit statement write other)))
                                passed)))
                (filter write-reference? passed))))

(defun overlap-in-call (unit statement a b)
  "(CALLEE (HOW X Y)) if the references A and B of one call provably meet."
  (let* ((x (reference-call a)) (y (reference-call b)))
    (and (passing-index x) (eq? (passing-bindings x) (passing-bindings y))
         (= (passing-index x) (passing-index y))
         (not (eq? (variable-name (passing-variable x)) (variable-name (passing-variable y))))
         (or (reference-designator a) (reference-designator b))
         (when-let (how (argument-meeting unit statement a b))
           (list (passing-index x)
                 (list (if (eq? how 'same) (common-start (passing-variable x) (passing-variable y)) 'partly)
                       (variable-identity (passing-variable x)) (variable-identity (passing-variable y))))))))

(defun common-start (a b)
  "How a callee's variables A and B overlap when they start at one element: `same`, `aligned` or `partly`."
  (cond ((same-view? a b) 'same)
        ((and (equal? (variable-type a) (variable-type b)) (type-bytes (variable-type a))
              (every (lambda (array)
                       (and (variable-shape array) (not (assumed-shape? array)) (not (deferred-shape? array))))
                     (list a b)))
         'aligned)
        (else 'partly)))

(defun same-view? (a b)
  "Whether equal subscripts of the arrays A and B are equally far from their starts."
  (and (equal? (variable-type a) (variable-type b))
       (equal? (butlast (variable-shape a)) (butlast (variable-shape b)))
       (equal? (second (last (variable-shape a))) (second (last (variable-shape b))))))

(defun argument-meeting (unit statement a b)
  "`same` when the actuals A and B start at one element, `partly` when they overlap otherwise, else nil."
  (let ((x (reference-variable a)) (y (reference-variable b)))
    (cond ((eq? (variable-name x) (variable-name y))
           (cond ((equal? (reference-parts a) (reference-parts b)) 'same)
                 ((fixed-distance? unit statement a b) (and (accesses-may-meet? unit statement a b) 'partly))
                 (else nil)))
          ((or (storage-overlaps? x y) (in-bundle? x y) (in-bundle? y x)) 'partly)
          (else (when-let (how (argument-overlap unit x y))
                  (if (and (eq? how 'same) (equal? (map cdr (reference-parts a)) (map cdr (reference-parts b))))
                      'same
                      'partly))))))

(defun in-bundle? (variable bundle)
  "Whether VARIABLE is provably among those that BUNDLE stands for. Of a COMMON block, a bundle may hold another part."
  (and (variable-members bundle) (eq? (car (variable-area variable)) 'module)
       (set-member? (variable-members bundle) (variable-area variable))))

(defun fixed-distance? (unit statement a b)
  "Whether the actuals A and B start a known number of elements apart."
  (let* ((context (and (program-complete? (unit-program unit)) (not (flow-obstacle unit))
                       (statement-context unit statement)))
         (start (match-lambda (`(range ,from . ,_) (or from 1)) (subscript subscript)))
         (starts (lambda (reference) (map start (append-map cdr (reference-parts reference)))))
         (fixed? (lambda (p q)
                   (integer? (if context (poly- (value-of unit context p) (value-of unit context q)) (minus p q))))))
    (every fixed? (or (starts a) (make-list 15 1)) (or (starts b) (make-list 15 1)))))

(defun accesses-may-meet? (unit statement a b)
  "Whether the references A and B of STATEMENT may touch one element."
  (or (flow-obstacle unit)
      (any (lambda (p)
             (any (lambda (q) (and (paths-meet? (access-region p) (access-region q))
                                   (possible-cases (meeting-within unit statement p q +arbitrary-depth+))))
                  (reference-accesses unit statement b)))
           (reference-accesses unit statement a))))

(defanalysis likely-ranges (unit)
  "(NAME LOW HIGH) for the integer dummies of UNIT, going by the calls that are in sight."
  (and (not (unit-ref unit :isolated))
       (program-complete? (unit-program unit))
       (not (getf (unit-outline unit) :recursive))
       (not (unit-has? unit 'has-entries))
       (let ((calls (map first (caller-facts unit 'argument-ranges argument-ranges))))
         (filter-map (lambda (name)
                       (let ((ranges (map (lambda (call) (cdr (assoc name call))) calls))
                             (extreme (lambda (pick ends) (and ends (every identity ends) (apply pick ends)))))
                         (and (any identity ranges)
                              (let ((variable (find-variable unit name)))
                                (and variable (null? (variable-shape variable))
                                     (equal? (variable-type variable) +default-integer+)))
                              (list name (extreme min (map first ranges)) (extreme max (map second ranges))))))
                     (unit-ref unit :dummies)))))

(defanswer proved-ranges (unit)
  "The `likely-ranges` of UNIT, if no call can be out of sight."
  (and (not (unit-ref unit :isolated))
       (closed-program? (unit-program unit))
       (not (getf (unit-outline unit) :escapes))
       (filter (lambda (`(,_ ,low ,high)) (or low high)) (likely-ranges unit))))

(defun argument-ranges (unit)
  "(CALLEE ((DUMMY LOW HIGH)...)) for each call in UNIT. A call that is not plain to see has no ranges."
  (facts-of-calls unit (partial call-ranges unit)))

(defun facts-of-calls (unit tell)
  "(CALLEE FACTS) for each call in UNIT, with what (TELL STATEMENT NAME CALLEE ARGUMENTS) says if it is plain to see."
  (let* ((program (unit-program unit))
         (plain? (not (or (flow-obstacle unit) (unit-has? unit 'varies-with-openmp)
                          (contains-node? '(opaque) (unit-body unit)))))
         (calls (append-map (lambda (statement) (map (partial list statement) (calls-in statement)))
                            (unit-statements unit)))
         (ranges (append-map (lambda (`(,statement (,name . ,arguments)))
                               (map (lambda (callee)
                                      (list callee (and plain? (not (string-contains? (str name) "%"))
                                                        (tell statement name callee arguments))))
                                    (procedure-definitions unit name)))
                             calls))
         (hidden (append-map (lambda (node) (procedure-definitions unit (second node)))
                             (collect-nodes '(function defined-operation) (unit-symbols unit)))))
    (append ranges
            (map (lambda (callee) (list callee nil))
                 (union hidden (difference (getf (unit-outline unit) :callees) (map first ranges)))))))

(defun call-ranges (unit statement name callee arguments)
  "(DUMMY LOW HIGH) for each integer among the ARGUMENTS that STATEMENT gives CALLEE by a call of NAME."
  (when-let (context (statement-context unit statement))
    (filter-map (lambda (`(,dummy ,actual))
                  (and (equal? (expression-type unit actual) +default-integer+)
                       (when-let (range (likely-range unit context actual)) (cons dummy range))))
                (call-bindings unit name callee arguments))))

(defun likely-range (unit context expression)
  "(LOW HIGH) for the integer EXPRESSION in CONTEXT, with nil for an end that is not known. In a closed
program it is proved; in another it leans on the calls that are in sight."
  (match (integer-value unit context expression)
    (nil nil)
    ((? integer? value) (list value value))
    (value (poly-range value (with-definitions (append (likely-facts unit) (context-facts context)) value)))))

(defanalysis likely-facts (unit)
  "The `likely-ranges` of UNIT as a system, where they are not already facts."
  (and (not (closed-program? (unit-program unit)))
       (append-map (lambda (`(,name ,low ,high)) (range-system (poly-atom `(entry ,name)) low high))
                   (likely-ranges unit))))
