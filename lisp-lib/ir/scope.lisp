;;; What a name means at a place. The tree keeps the names of different scopes apart by a suffix, but the text
;;; does not, so a name can be written only where no construct hides it.

(defun scoping-construct? (statement)
  "Whether STATEMENT can give names of its own."
  (statement-is? statement 'block 'associate 'select-type 'select-rank 'do-concurrent 'forall))

(defanalysis scoping-constructs (unit)
  "The constructs of UNIT that can give names of their own."
  (filter scoping-construct? (unit-statements unit)))

(defun construct-declares? (unit construct name)
  "Whether NAME, as it is written, has a meaning of its own within CONSTRUCT."
  (match construct
    (`(block ,id . ,_) (block-declares? unit (source-id id) name))
    (`(associate ,_ ,_ ,selectors ,_) (member name (map selector-name selectors)))
    (`(,(or 'select-type 'select-rank) ,_ ,_ ,selector ,_) (eq? (selector-name selector) name))
    (`(,(or 'do-concurrent 'forall) ,_ ,_ ,controls . ,_) (member name (map (compose selector-name second) controls)))
    (_ nil)))

(defun declaring-construct (unit statement name)
  "The innermost construct around STATEMENT that declares a name which is written as NAME is, or nil."
  (find (lambda (around) (construct-declares? unit around (display-name name))) (statement-ancestors unit statement)))

(defun header-names (statement)
  "The variables and constants that STATEMENT itself names, as the scope around it knows them."
  (and (not (statement-is? statement 'block)) (mentioned-names (statement-header statement))))

(defanalysis name-owner (unit name)
  "The source id of the construct of UNIT that NAME belongs to, or nil if it belongs to all of UNIT."
  (and (not (eq? name (display-name name)))
       (when-let (id (or (table-ref (block-scopes unit) name)
                         (any (lambda (statement)
                                (and (member name (header-names (spelled-out unit (statement-header statement))))
                                     (statement-id (declaring-construct unit statement name))))
                              (unit-statements unit))))
         (source-id id))))

(defun name-visible? (unit statement name &optional (original unit))
  "Whether NAME, written at STATEMENT, means what it does in the ORIGINAL of UNIT. An index of a constructor or
a FORALL goes wherever its statement does, and the constructs around an isolated nest are those that it came from."
  (or (unit-nest unit) (symbol-ref (find-symbol unit name) :grid)
      (and (part-steps unit name) (name-visible? unit statement (record-name unit name) original))
      (equal? (symbol-ref (find-symbol unit name) :storage) '(construct))
      (let ((owner (when-let (construct (and (scoping-constructs unit) (declaring-construct unit statement name)))
                     (source-id (statement-id construct)))))
        (and (or owner (eq? name (display-name name))) (not (part-steps unit name))
             (eq? owner (name-owner original name))))))

(defun constructor-indices (unit tree)
  "The names of the indices of the array constructors in TREE."
  (filter (lambda (name) (equal? (symbol-ref (find-symbol unit name) :storage) '(construct)))
          (map (lambda (`(implied-do (var ,index) . ,_)) index) (collect-nodes '(implied-do) tree))))

(defun captured-name (tree)
  "A name in TREE that, written out, would mean the index of an implied DO around it; or nil."
  (any (lambda (`(implied-do (var ,index) ,_ ,_ ,_ . ,items))
         (find (lambda (name) (and (not (eq? name index)) (eq? (display-name name) (display-name index))))
               (mentioned-names items)))
       (collect-nodes '(implied-do) tree)))

(defanalysis intrinsic-available? (unit name)
  "Whether new code in UNIT can call the intrinsic NAME: nothing of the user's has that name, in any construct of
UNIT or as an implicit variable of a procedure that it contains."
  (not (or (find-symbol unit name) (name-declared? unit name)
           (any (lambda (construct) (construct-declares? unit construct name)) (scoping-constructs unit))
           (member name (implicit-inner-names unit)))))

(defun implicit-inner-names (unit)
  "The names of the variables that the procedures contained in UNIT declare by using them."
  (let ((program (unit-program unit)))
    (and (unit-has? unit 'has-contains)
         (program-fact program `(implicit-inner-names ,(unit-ref unit :index))
                       (lambda ()
                         (append-map (lambda (index)
                                       (filter-map (lambda (entry) (and (symbol-has? entry 'implicit) (second entry)))
                                                   (unit-symbols (program-unit program index))))
                                     (contained-units unit)))))))

(defun contained-units (unit)
  "The indices of the procedures that UNIT contains. They follow it."
  (let ((program (unit-program unit)))
    (let next ((index (1+ (unit-ref unit :index))))
      (and (< index (program-size program))
           (eq? (getf (outline-of program index) :host) (unit-key unit))
           (cons index (next (1+ index)))))))
