;;; Which variables may share storage.

(defhook caller-overlaps (unit)
  "Each (HOW A B) for two variables of UNIT that a call provably binds to common storage. HOW is `same`; `aligned` for
arrays of other shapes that start together; or `partly`.")

(defun storage-overlaps? (a b)
  "Whether the variables A and B may have bytes of one area in common."
  (and (equal? (variable-area a) (variable-area b))
       (not (ends-before? a b))
       (not (ends-before? b a))))

(defun ends-before? (a b)
  "Whether the variable A certainly ends before B starts."
  (and (variable-offset a) (variable-bytes a) (variable-offset b)
       (<= (+ (variable-offset a) (variable-bytes a)) (variable-offset b))))

(defun may-point-to? (a b)
  "Whether A is a pointer or a TARGET dummy that may be associated with B."
  (and (or (variable-has? b 'pointer) (variable-has? b 'target))
       (or (variable-has? a 'pointer)
           (and (variable-has? a 'target)
                (or (variable-has? a 'dummy) (variable-has? a 'hosted))
                (or (variable-has? b 'dummy) (global-variable? b))))
       (not (disjoint-types? (variable-type a) (variable-type b)))))

(defun disjoint-types? (a b)
  "Whether no pointer of type A can point into a variable of type B."
  (and (type-bytes a) (type-bytes b)
       (not (eq? (type-class a) (type-class b)))
       (not (and (floating-type? a) (floating-type? b)))))

(defun within-unknown-reach? (unit variable)
  "Whether a procedure that was not given can reach VARIABLE."
  (or (global-variable? variable)
      (intersection '(captured target pointer coarray) (variable-attributes variable))
      (and (variable-has? variable 'saved) (unit-has? unit 'recursive))))

(defun may-be-argument? (variable)
  "Whether a caller can make VARIABLE overlap an argument."
  (or (variable-has? variable 'dummy) (global-variable? variable)))

(defun argument-overlap (unit a b)
  "`same`, `aligned` or `partly` when a caller of UNIT binds A and B to common storage, else nil."
  (when-let* ((overlaps (and (overlapped? unit a) (overlapped? unit b) (caller-overlaps unit)))
              (`(,x ,y) (map (compose variable-identity whole-variable) (list a b)))
              (how (find (lambda (how) (or (member (list how x y) overlaps) (member (list how y x) overlaps)))
                         '(partly aligned same))))
    (if (or (variable-whole a) (variable-whole b)) 'partly how)))

(defun stands-for? (unit global variable)
  "Whether GLOBAL stands for global data that may hold VARIABLE."
  (and (equal? (variable-area global) '(anything))
       (if-let (members (variable-members global))
           (or (set-member? members (variable-area variable)) (eq? (car (variable-area variable)) 'unknown))
           (within-unknown-reach? unit variable))))

(defun may-alias? (unit a b)
  "Whether the different variables A and B may share storage in UNIT."
  (if (or (variable-whole a) (variable-whole b)) (parts-may-alias? unit a b) (wholes-may-alias? unit a b)))

(defun parts-may-alias? (unit a b)
  "As `may-alias?`, where A or B is a part. The parts of one record are apart from each other and from the rest of it."
  (let ((x (whole-variable a)) (y (whole-variable b)))
    (if (eq? (variable-name x) (variable-name y))
        (and (variable-twin a) (not (eq? (variable-name a) (variable-name b))) (equal? (part-path a) (part-path b)))
        (and (wholes-may-alias? unit x y)
             (or (not (and (through-pointer? x y) (disjoint-types? (variable-type a) (variable-type b))))
                 (storage-overlaps? x y) (argument-overlap unit x y))
             t))))

(defun wholes-may-alias? (unit a b)
  "As `may-alias?`, without regard to the records that A and B may be parts of."
  (and (not (eq? (variable-name a) (variable-name b)))
       (or (storage-overlaps? a b)
           (may-point-to? a b)
           (may-point-to? b a)
           (stands-for? unit a b)
           (stands-for? unit b a)
           (and (eq? (car (variable-area a)) 'unknown) (global-variable? b))
           (and (eq? (car (variable-area b)) 'unknown) (global-variable? a))
           (argument-overlap unit a b))
       t))

(defun unaliased? (unit variable)
  "Whether VARIABLE plainly overlaps no other variable that UNIT names."
  (and (member (car (variable-area variable)) '(local construct))
       (not (intersection '(pointer target equivalenced) (variable-attributes variable)))
       (not (unit-has? unit 'has-entries))
       (or (not (variable-whole variable))
           (and (not (variable-twin variable)) (unaliased? unit (variable-whole variable))))
       (not (overlapped? unit variable))))

(defanalysis variable-aliases (unit variable)
  "The other variables of UNIT that may overlap VARIABLE."
  :scope statement
  (and (not (unaliased? unit variable))
       (indexed-aliases unit (declared-index unit) variable)))

(defanalysis declared-index (unit)
  "The alias-index of UNIT's declared variables."
  :scope statement
  (index-aliases unit (declared-variables unit)))

(defrecord alias-index "VARIABLES, arranged for finding those that overlap. ROAMING are those of which `roams?` is true.
AREAS is a table from each area to (APART? VARIABLE...) for the others, with APART? true if they follow each other.
NAMES is the set of all their names." (variables roaming areas names))

(defun index-aliases (unit variables)
  "The alias-index of VARIABLES."
  (let ((`(,roaming ,fixed) (partition (partial roams? unit) variables))
        (apart? (lambda (sorted) (every ends-before? sorted (rest sorted)))))
    (make-alias-index :variables variables :roaming roaming :names (list->set (map variable-name variables))
                      :areas (list->table (map (lambda (`(,area . ,members))
                                                 `(,area (,(apart? (sort-by variable-offset members)) ,@members)))
                                               (group-by variable-area fixed))))))

(defun indexed-aliases (unit index variable)
  "The variables of the alias-index INDEX that may overlap VARIABLE."
  (filter (partial may-alias? unit variable)
          (if (roams? unit variable)
              (alias-index-variables index)
              (let ((neighbours (table-ref (alias-index-areas index) (variable-area variable))))
                (append (and (not (and (first neighbours)
                                       (set-member? (alias-index-names index) (variable-name variable))))
                             (rest neighbours))
                        (alias-index-roaming index))))))

(defun roams? (unit variable)
  "Whether VARIABLE may overlap a variable of another area."
  (or (variable-has? variable 'pointer) (member (car (variable-area variable)) '(unknown anything))
      (and (variable-whole variable) (or (variable-twin variable) (roams? unit (variable-whole variable))))
      (and (variable-has? variable 'target) (or (variable-has? variable 'dummy) (variable-has? variable 'hosted)))
      (overlapped? unit variable)))

(defanalysis overlapped-arguments (unit)
  "The identities of the variables that some caller of UNIT makes overlap."
  :scope statement
  (unique (append-map cdr (caller-overlaps unit))))

(defun overlapped? (unit variable)
  "Whether some caller of UNIT makes VARIABLE overlap another."
  (and (may-be-argument? variable)
       (when-let (identities (overlapped-arguments unit))
         (member (variable-identity (whole-variable variable)) identities))))

(defanalysis overlapping-names (unit variable)
  "The set of the names of VARIABLE and of what may overlap it."
  :scope statement
  (list->set (map variable-name (cons variable (variable-aliases unit variable)))))
