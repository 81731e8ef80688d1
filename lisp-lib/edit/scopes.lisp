;;; Where a name gets its meaning, going by declarations alone: a symbol table has only the names that are used.

(defun declared-names-of (statements)
  "The names to which the declarations among STATEMENTS give a meaning of their own."
  (append (append-map (lambda (item)
                        (match (tree-if-declaration (if (eq? (car item) 'nest) (second item) item))
                          (`(specify (attribute ,(or 'public 'private 'volatile 'asynchronous)) . ,_) nil)
                          (`(namelists . ,groups) (map (compose second second) groups))
                          (`(cray-pointer . ,pairs) (append-map (lambda (pair) (map second (cddr pair))) pairs))
                          ((or `(derived-type ,_ (var ,name) . ,_) `(interface (var ,name))
                               `(generic ,_ (var ,name) . ,_) `(define-function (element ,name . ,_) ,_))
                           (list name))
                          (tree (filter-map entity-name (collect-nodes '(entity) tree)))))
                      (with-nests statements))
          (filter-map body-name (interface-bodies statements))))

(defun body-name (body)
  "The name of the procedure that the nest BODY is the interface of."
  (match (declaration-tree (second body)) (`(subprogram ,_ ,_ (var ,name) . ,_) name) (_ nil)))

(defun declared-procedure? (statements name)
  "Whether the declarations STATEMENTS say that NAME is a procedure."
  (or (member name (filter-map body-name (interface-bodies statements)))
      (any (lambda (tree)
             (and (or (eq? (car tree) 'procedure) (occurs? '(attribute external) tree)) (entity-named tree name)))
           (map declaration-tree (plain-declarations statements)))))

(defun abstract-name? (unit name)
  "Whether NAME is that of an abstract interface of UNIT."
  (any (match-lambda (`(nest (declaration ,_ interface ,text) . ,inner)
                      (and (string-prefix? "abstract" text) (member name (map body-name (parts-of 'nest inner)))))
                     (_ nil))
       (with-nests (unit-declarations unit))))

(defun contained-in (unit units)
  "Those of UNITS that UNIT contains."
  (and (unit-has? unit 'has-contains) (filter (lambda (other) (eq? (unit-ref other :host) (unit-key unit))) units)))

(defun entry-names (unit)
  "The names of the entries of UNIT."
  (and (unit-has? unit 'has-entries)
       (map third (collect-nodes '(entry) (list (unit-declarations unit) (unit-body unit))))))

(defun own-symbol? (unit entry)
  "Whether the symbol ENTRY of UNIT stands for a variable, constant or statement function that UNIT itself has."
  (match (symbol-ref entry :storage)
    ('(dummy) t)
    (`(,(or 'local 'module) ,owner . ,_) (eq? owner (unit-key unit)))
    (_ (and entry (not (eq? (symbol-ref entry :class) 'procedure))
            (or (symbol-has? entry 'implicit) (member (second entry) (unit-declared-names unit)))
            t))))

(defanalysis unit-declared-names (unit)
  "The `declared-names-of` UNIT."
  (declared-names-of (unit-declarations unit)))

(defun own-name? (units unit name)
  "Whether UNIT, which is one of UNITS, itself gives NAME a meaning."
  (or (member name (unit-declared-names unit)) (own-symbol? unit (find-symbol unit name))
      (any (lambda (inner) (member name (cons (unit-name inner) (entry-names inner)))) (contained-in unit units))))

(defun module-among (units name)
  "The module NAME among UNITS, or nil."
  (find (lambda (unit) (and (eq? (unit-key unit) name) (eq? (unit-kind unit) 'module))) units))

(defun parent-among (units unit)
  "The one of UNITS whose names UNIT sees as those of a host, or nil."
  (cond ((unit-ref unit :host) (find (lambda (other) (eq? (unit-key other) (unit-ref unit :host))) units))
        ((eq? (unit-kind unit) 'submodule)
         (module-among units (string->symbol (first (split (str (unit-key unit)) ":")))))
        (else nil)))

(defun use-trees (statements)
  "The trees of the USE statements that STATEMENTS directly have."
  (map declaration-tree (filter (lambda (statement) (eq? (third statement) 'use)) (plain-declarations statements))))

(defun public-in? (module name)
  "Whether NAME, if it means something in MODULE, is public there."
  (let* ((trees (map (lambda (item) (tree-if-declaration (if (eq? (car item) 'nest) (second item) item)))
                     (with-nests (unit-declarations module))))
         (has? (lambda (word)
                 (any (lambda (tree)
                        (and (occurs? `(attribute ,word) tree)
                             (or (entity-named tree name) (member `(var ,name) tree))))
                      trees))))
    (or (has? 'public) (not (or (has? 'private) (member '(specify (attribute private)) trees))))))

(defun module-offers? (units module name)
  "Whether a USE of MODULE, which is one of UNITS, can give NAME."
  (and (or (own-name? units module name) (name-sources units (unit-declarations module) name))
       (public-in? module name)))

(defun name-sources (units statements name)
  "The (MODULE REMOTE) for each USE among STATEMENTS that gives NAME. MODULE is one of UNITS, or nil."
  (let ((uses (use-trees statements)))
    (filter-map (lambda (`(use ,used ,options . ,renames))
                  (let ((module (module-among units used))
                        (hides? (lambda (`(use ,other ,_ . ,renames))
                                  (and (eq? other used) (member name (map third renames))))))
                    (if-let (listed (find (lambda (rename) (eq? (second rename) name)) renames))
                        (list module (third listed))
                        (and module
                             (not (member :only options))
                             (not (any hides? uses))
                             (module-offers? units module name)
                             (list module name)))))
                uses)))

(defun name-problem-in (unit name)
  "Why UNIT cannot give NAME a new meaning, or nil."
  (let ((renamed-away? (lambda ()
                         (and (not (own-name? nil unit name))
                              (own-symbol? unit (find-symbol (unit-as-parsed unit) name))))))
    (cond ((not (valid-name? name)) (format "~a is not a Fortran name" name))
          ((or (any (lambda (entry) (eq? (display-name (second entry)) name)) (unit-symbols unit))
               (member name (append (unit-declared-names unit) (map construct-name (unit-statements unit))))
               (any (lambda (construct) (construct-declares? unit construct name)) (scoping-constructs unit))
               (and (name-declared? unit name) (not (renamed-away?))))
           (format "the name ~a is already used in ~a" name (unit-name unit)))
          ((or (member name (map second (collect-nodes '(intrinsic) (unit-body unit))))
               (member name (map third (collect-nodes '(intrinsic-call) (unit-body unit))))
               (member name (map second (collect-nodes '(element) (map tree-if-declaration (every-statement unit))))))
           (format "~a would hide the intrinsic that ~a calls" name (unit-name unit)))
          (else nil))))

(defun valid-name? (name)
  "Whether NAME can be that of something in Fortran."
  (let ((text (str name)))
    (and (<= 1 (string-length text) 63) (equal? (leading-name text) text) (letter-within? (substring text 0 1) "a-z"))))

(defun every-statement (unit)
  "The declarations of UNIT and all its statements."
  (append (unit-declarations unit) (unit-statements unit)))
