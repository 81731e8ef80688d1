;;; Which variables may share storage.

(defhook caller-overlaps (unit)
  "Each (same A B) or (partly A B) for two variables of UNIT that a call provably binds to common storage.")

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
  "`same` or `partly` when a caller of UNIT binds A and B to common storage, else nil."
  (when-let (overlaps (and (may-be-argument? a) (may-be-argument? b) (caller-overlaps unit)))
    (let ((x (variable-identity (whole-variable a))) (y (variable-identity (whole-variable b))))
      (or (and (or (member `(partly ,x ,y) overlaps) (member `(partly ,y ,x) overlaps)) 'partly)
          (and (or (member `(same ,x ,y) overlaps) (member `(same ,y ,x) overlaps))
               (if (or (variable-whole a) (variable-whole b)) 'partly 'same))))))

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
           (and (equal? (variable-area a) '(anything)) (within-unknown-reach? unit b))
           (and (equal? (variable-area b) '(anything)) (within-unknown-reach? unit a))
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
       (not (and (may-be-argument? variable) (caller-overlaps unit)))))

(defanalysis variable-aliases (unit variable)
  "The other variables of UNIT that may overlap VARIABLE."
  :scope statement
  (and (not (unaliased? unit variable))
       (filter (partial may-alias? unit variable)
               (if (overlaps-only-its-area? unit variable)
                   (append (area-neighbours unit variable) (roaming-variables unit))
                   (declared-variables unit)))))

(defun overlaps-only-its-area? (unit variable)
  "Whether only its neighbours in its area, and the `roaming-variables`, can overlap VARIABLE."
  (and (member (car (variable-area variable)) '(local common module)) (not (roams? unit variable))))

(defun roams? (unit variable)
  "Whether VARIABLE may overlap a variable of another area."
  (or (variable-has? variable 'pointer) (member (car (variable-area variable)) '(unknown anything))
      (and (variable-whole variable) (or (variable-twin variable) (roams? unit (variable-whole variable))))
      (and (variable-has? variable 'target) (or (variable-has? variable 'dummy) (variable-has? variable 'hosted)))
      (and (may-be-argument? variable) (set-member? (overlapped-arguments unit) (variable-identity variable)))))

(defanalysis overlapped-arguments (unit)
  "The set of the identities of the variables that some caller of UNIT makes overlap."
  :scope statement
  (list->set (append-map cdr (caller-overlaps unit))))

(defanalysis roaming-variables (unit)
  "The variables of UNIT of which `roams?` is true."
  :scope statement
  (filter (partial roams? unit) (declared-variables unit)))

(defanalysis crowded-variables (unit area)
  "The variables of UNIT in AREA, unless they are laid out one after the other."
  :scope statement
  (let ((variables (sort-by variable-offset (area-variables unit area))))
    (and (not (every ends-before? variables (rest variables))) (area-variables unit area))))

(defun area-neighbours (unit variable)
  "The variables of UNIT that do not roam, among which are those that overlap VARIABLE within its area."
  (remove (partial roams? unit)
          (if (variable-foreign variable)
              (area-variables unit (variable-area variable))
              (crowded-variables unit (variable-area variable)))))

(defanalysis overlapping-names (unit variable)
  "The set of the names of VARIABLE and of what may overlap it."
  :scope statement
  (list->set (map variable-name (cons variable (variable-aliases unit variable)))))
