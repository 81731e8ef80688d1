;;; Finding, adding and changing the declarations of a unit.

(defun unit-declarations (unit)
  "The statements of UNIT that come before its body: its declarations, with the directives among them.

(map third (unit-declarations (read-unit \"examples/kernels.f90\" 'shift))) => (implicit integer real integer)"
  (unit-ref unit :declarations))

(defun declaration? (statement)
  "Whether STATEMENT is a declaration."
  (statement-is? statement 'declaration))

(defun tree-if-declaration (statement)
  "The `declaration-tree` of STATEMENT, or nil if it is not a declaration."
  (and (declaration? statement) (declaration-tree statement)))

(defun with-statements (unit change)
  "UNIT with what CHANGE makes of the list of its declarations, and of its body."
  (let ((declarations (change (unit-declarations unit))) (body (change (unit-body unit))))
    (if (and (equal? declarations (unit-declarations unit)) (equal? body (unit-body unit)))
        unit
        (unit-with unit :declarations declarations :body body))))

(defun with-header-type (unit change)
  "UNIT with what CHANGE makes of the node for the type in its FUNCTION statement, if there is one."
  (let* ((old (and (unit-ref unit :header-type) (type-tree (unit-ref unit :header-type)))) (new (and old (change old))))
    (if (equal? old new) unit (unit-with unit :header-type (part-text new)))))

(defun rewrite-declarations (f unit)
  "UNIT with F applied to each node of the tree of each declaration, innermost first. Those of BLOCKs, types and
interface bodies count too, and so does the type in a FUNCTION statement.

(define unit (rewrite-declarations (match-lambda ('(type real 8) '(type real 4)) (other other))
                                   (read-unit \"examples/kernels.f90\" 'shift)))
(fortran-text (third (unit-declarations unit))) => \"real(4), intent(inout) :: a(n), b(n)\""
  (let ((edited (lambda (statement)
                  (list (if-let (tree (tree-if-declaration statement))
                            (declaration-with statement (rewrite f tree))
                            statement)))))
    (with-header-type (with-statements unit (partial rewrite-statements edited)) (partial rewrite f))))

(defun with-nests (statements)
  "STATEMENTS with each type definition, interface block and interface body among them as one (nest STATEMENT...)."
  (let ((open nil) (current nil))
    (dolist (statement statements)
      (when (matches? statement `(declaration ,_ ,(or 'derived-type 'interface 'subroutine 'function) . ,_))
        (push! current open)
        (set! current nil))
      (push! statement current)
      (when (and open (matches? statement `(declaration ,_ end ,(? (complement (partial string-prefix? "end enum"))))))
        (set! current (cons (cons 'nest (reverse current)) (pop! open)))))
    (fold (lambda (later earlier) (append (reverse earlier) later)) (reverse current) open)))

(defun without-nests (items)
  "The statements of which `with-nests` has made ITEMS."
  (append-map (match-lambda (`(nest . ,inner) (without-nests inner)) (statement (list statement))) items))

(defun plain-declarations (statements)
  "The declarations among STATEMENTS that no type definition or interface block holds."
  (filter declaration? (with-nests statements)))

(defun interface-bodies (statements)
  "The nests of the interface bodies that STATEMENTS directly have."
  (append-map (match-lambda (`(nest (declaration ,_ interface . ,_) . ,inner) (parts-of 'nest inner)) (_ nil))
              (with-nests statements)))

(defun map-interface-bodies (f statements)
  "STATEMENTS with what F makes of the statements of each interface body among them, or in a BLOCK."
  (append-map (match-lambda
               (`(nest ,(and opening `(declaration ,_ interface . ,_)) . ,inner)
                (cons opening (append-map (match-lambda (`(nest . ,body) (f (without-nests body))) (other (list other)))
                                          inner)))
               (`(nest . ,inner) (without-nests inner))
               (statement (list (map-blocks (partial map-interface-bodies f) statement))))
              (with-nests statements)))

(defun entity-name (entity)
  "The name that the node ENTITY declares, or nil."
  (match entity (`(entity (var ,name) . ,_) name) (_ nil)))

(defun entity-named (tree name)
  "The node in TREE that declares NAME, or nil."
  (find (lambda (entity) (eq? (entity-name entity) name)) (collect-nodes '(entity) tree)))

(defun type-declaration (statements name)
  "The one of STATEMENTS that gives NAME a type, or nil."
  (find (lambda (statement)
          (let ((tree (tree-if-declaration statement))) (and (eq? (car tree) 'declare) (entity-named tree name))))
        (plain-declarations statements)))

(defun opens-declarations? (statement)
  "Whether STATEMENT has to come before the declarations of variables."
  (matches? statement `(declaration ,_ ,(or 'use 'import 'implicit) . ,_)))

(defun count-through (test statements)
  "How many of STATEMENTS there are up to the last that satisfies TEST and is in no nest."
  (length (without-nests (reverse (drop-while (complement test) (reverse (with-nests statements)))))))

(defun with-inserted (statements place new)
  "STATEMENTS with the statement NEW after the first PLACE of them, but not among those of an included file."
  (let ((included (take-while (lambda (statement) (not (statement-is? statement 'boundary))) (drop statements place)))
        (inside? (odd? (count (lambda (statement) (statement-is? statement 'boundary)) (take statements place)))))
    (let ((place (if (and inside? (< (+ place (length included)) (length statements)))
                     (+ place (length included) 1)
                     place)))
      `(,@(take statements place) ,new ,@(drop statements place)))))

(defun with-declaration (statements new)
  "The declarations STATEMENTS with NEW in its place: a USE or IMPLICIT with its like, and any other last, but before
what uses a name that it declares."
  (let* ((names (filter-map entity-name (collect-nodes '(entity) (tree-if-declaration new))))
         (late? (lambda (item)
                  (or (matches? item `(declaration ,_ ,(or 'statement-function 'data 'format) . ,_))
                      (intersection names (mentioned-names (map tree-if-declaration (without-nests (list item))))))))
         (keyword? (lambda (words) (lambda (item) (and (declaration? item) (member (third item) words))))))
    (with-inserted statements
              (case (third new)
                ((use) (count-through (keyword? '(use)) statements))
                ((implicit import) (count-through (keyword? '(use import)) statements))
                (else (max (count-through opens-declarations? statements)
                           (length (without-nests (take-while (complement late?) (with-nests statements)))))))
              new)))

(defun add-declaration (unit declaration)
  "UNIT with DECLARATION, which is a statement or the text of some, in its place among the others.

(define unit (add-declaration (read-unit \"examples/kernels.f90\" 'shift) \"real :: started\"))
(symbol-ref (find-symbol unit 'started) :type) => (real 4)"
  (let ((statements (if (string? declaration) (fortran-statements unit declaration) (list declaration))))
    (unless (every declaration? statements) (refuse! "add a declaration" unit nil "~s is not one" declaration))
    (checked-unit "add a declaration" unit (fold declared-with unit statements))))

(defun declared-with (unit declaration)
  "UNIT with the statement DECLARATION, unchecked."
  (unit-with unit :declarations (with-declaration (unit-declarations unit) declaration)))

(defun with-entity-apart (statements name change)
  "STATEMENTS with the type declaration of NAME on its own, and as CHANGE makes it from its tree."
  (let* ((old (type-declaration statements name))
         (`(declare ,type ,attributes . ,entities) (declaration-tree old))
         (at (index-of name (map entity-name entities)))
         (of (lambda (some) (and some `(declare ,type ,attributes ,@some))))
         (trees (without nil (list (of (take entities at)) (change (of (list (nth at entities))))
                                   (of (drop entities (1+ at))))))
         (colons (string-contains? (fourth old) "::")))
    (replace-statements `((,old (,(declaration-with old (first trees))
                                 ,@(map (lambda (tree) (tree-declaration (fresh-id) tree colons)) (rest trees)))))
                        statements)))

(defun with-name-typed (unit name type)
  "UNIT with its own NAME declared to have the node TYPE."
  (cond ((type-declaration (unit-declarations unit) name)
         (unit-with unit :declarations (with-type (unit-declarations unit) name type)))
        ((and (eq? name (unit-ref unit :result)) (unit-ref unit :header-type))
         (with-header-type unit (constantly type)))
        (else (unit-with unit :declarations (with-type (unit-declarations unit) name type)))))

(defun with-type (statements name type)
  "The declarations STATEMENTS with NAME declared to have the node TYPE."
  (if (type-declaration statements name)
      (with-entity-apart statements name
                  (lambda (`(declare ,_ ,attributes ,entity))
                    `(declare ,type ,attributes ,(difference entity (parts-of 'star entity)))))
      (with-declaration statements (new-declaration `(declare ,type nil (entity (var ,name)))))))

(defun without-entity (statements name)
  "The declarations STATEMENTS without what gives NAME a type or an attribute."
  (replace-statements
   (filter-map (lambda (statement)
                 (when-let* ((tree (declaration-tree statement))
                             (entity (and (member (car tree) '(declare specify parameter procedure))
                                          (entity-named tree name))))
                   (let ((left (without entity tree)))
                     (list statement (and (contains-node? '(entity) left) (list (declaration-with statement left)))))))
               (plain-declarations statements))
   statements))

(defun implicit-type (statements name outer)
  "The node for the type that the IMPLICIT statements among STATEMENTS give NAME, `none`, or else what OUTER returns."
  (let ((letter (substring (str name) 0 1)))
    (or (any (lambda (statement)
               (match (declaration-tree statement)
                 (`(implicit . ,rules)
                  (second (find (lambda (rule) (any (partial letter-within? letter) (cddr rule))) rules)))
                 (`(other ,text)
                  (and (string-prefix? "implicit none" text) (not (string-suffix? "(external)" text)) 'none))
                 (_ nil)))
             (filter opens-declarations? (plain-declarations statements)))
        (outer))))

(defun letter-within? (letter span)
  "Whether LETTER is in SPAN, which is like \"a-h\" or \"x\"."
  (let ((ends (split span "-"))) (and (<= (compare (first ends) letter) 0) (<= (compare letter (last ends)) 0))))

(defun default-type (name)
  "The node for the type that NAME has by Fortran's own rule."
  (if (letter-within? (substring (str name) 0 1) "i-n") '(type integer) '(type real)))

(defun unit-implicit-type (unit name)
  "The node for the implicit type of NAME in UNIT, or `none`."
  (implicit-type (unit-declarations unit) name
                 (lambda () (if (unit-ref unit :host) (unit-implicit-type (host-unit unit) name) (default-type name)))))

(defun written-type (unit name)
  "The node for the type of UNIT's own NAME, as the source spells it."
  (if-let (statement (type-declaration (unit-declarations unit) name))
      (let* ((tree (declaration-tree statement)) (size (parts-of 'star (entity-named tree name))))
        (if size `(type ,(second (second tree)) ,@size) (second tree)))
      (if (and (eq? name (unit-ref unit :result)) (unit-ref unit :header-type))
          (type-tree (unit-ref unit :header-type))
          (unit-implicit-type unit name))))
