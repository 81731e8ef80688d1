;;; Writing one name in place of another, in just the scopes where it means one entity.

(defrecord renaming "OLD becomes NEW among UNITS. OWNER? takes a unit, and the BLOCK or interface body in it if the name
is declared there, and tells whether OLD, where no USE or host gives it, is the entity. REACHED holds the answers for
whole units."
  (units old new owner? reached))

(defun new-renaming (units old new owner?)
  "The renaming with these fields."
  (make-renaming :units units :old old :new new :owner? owner? :reached (make-table)))

(defun source-reaches? (renaming `(,module ,remote))
  "Whether a name that USE takes from REMOTE in MODULE is the entity of RENAMING, under its own name."
  (and module (eq? remote (renaming-old renaming)) (renaming-reaches? renaming module)))

(defun scope-reaches? (renaming statements own? owner? outer?)
  "Whether the old name of RENAMING is its entity in a scope with the declarations STATEMENTS. OWN? says that the scope
declares the name, and then the function OWNER? decides; OUTER? does if no USE gives it."
  (match (name-sources (renaming-units renaming) statements (renaming-old renaming))
    (nil (if own? (owner?) (outer?)))
    (sources (any (partial source-reaches? renaming) sources))))

(defun renaming-reaches? (renaming unit)
  "Whether the old name of RENAMING is its entity in UNIT, outside any construct."
  (let* ((units (renaming-units renaming))
         (owner? (lambda () ((renaming-owner? renaming) unit nil)))
         (outer? (lambda ()
                   (or (when-let (parent (parent-among units unit)) (renaming-reaches? renaming parent)) (owner?)))))
    (table-ensure! (renaming-reached renaming) (unit-ref unit :index)
                   (lambda ()
                     (scope-reaches? renaming (unit-declarations unit) (own-name? units unit (renaming-old renaming))
                                     owner? outer?)))))

(defun respelled-unit (renaming unit)
  "UNIT after RENAMING."
  (let* ((ours? (renaming-reaches? renaming unit)) (old (renaming-old renaming)) (new (renaming-new renaming))
         (name (lambda (name) (if (eq? name old) new name)))
         (edited (with-statements unit (partial respelled-block renaming unit ours?))))
    (with-respelled-symbols
     renaming unit
     (if ours?
         (with-same-implicit-type
          unit old new
          (with-header-type (unit-with edited :dummies (map name (unit-ref unit :dummies))
                                       :result (name (unit-ref unit :result)))
                            (partial respelled-node old new)))
         edited))))

(defun with-same-implicit-type (before old new unit)
  "UNIT, in which OLD of BEFORE has become NEW, with a declaration if NEW would not get the type that OLD did."
  (let ((entry (find-symbol before old)))
    (if (and (symbol-has? entry 'implicit) (symbol-ref entry :type)
             (not (equal? (unit-implicit-type before old) (unit-implicit-type before new))))
        (with-name-typed unit new (respelled-node old new (unit-implicit-type before old)))
        unit)))

(defun with-respelled-symbols (renaming before unit)
  "UNIT, which RENAMING has made of BEFORE, with the new names in its symbol table."
  (let* ((old (renaming-old renaming)) (new (renaming-new renaming))
         (left (used-names (unit-body unit)))
         (moved (filter (lambda (name)
                          (and (eq? (display-name name) old)
                               (if (eq? name old) (renaming-reaches? renaming before) (not (member name left)))))
                        (map second (unit-symbols before))))
         (name (lambda (name) (if (member name moved) (respelled-name old new name) name)))
         (node (match-lambda (`(,(and head (or 'var 'element 'function 'statement-function)) ,used . ,parts)
                              `(,head ,(name used) ,@parts))
                             (other other))))
    (if (null? moved)
        unit
        (unit-with unit :dormant (map name (unit-ref unit :dormant))
                   :symbols (map (lambda (entry)
                                   (let ((`(symbol ,own . ,fields) (rewrite node entry)))
                                     (fold (lambda (entry key)
                                             (if-let (value (symbol-ref entry key))
                                                 (symbol-with entry key
                                                              (if (pair? value) (map name value) (name value)))
                                                 entry))
                                           `(symbol ,(name own) ,@fields) '(:like :formals))))
                                 (unit-symbols unit))))))

(defun respelled-block (renaming unit ours? statements)
  "STATEMENTS of UNIT after RENAMING. OURS? says whether the old name is the entity there."
  (append-map (lambda (item)
                (if (eq? (car item) 'nest)
                    (respelled-nest renaming unit ours? item)
                    (list (respelled-statement renaming unit ours? item))))
              (with-nests statements)))

(defun respelled-statement (renaming unit ours? statement)
  "As `respelled-block`, for one STATEMENT."
  (let ((old (renaming-old renaming)) (new (renaming-new renaming)))
    (match statement
      (`(declaration . ,_) (declaration-with statement (respelled-tree renaming ours? (declaration-tree statement))))
      (`(block ,id ,name ,locals ,body)
       (let ((inside? (scope-reaches? renaming body (member old (declared-names-of body))
                                      (lambda () ((renaming-owner? renaming) unit statement)) (constantly ours?))))
         `(block ,id ,name ,(if inside? (respelled-node old new locals) locals)
                 ,(respelled-block renaming unit inside? body))))
      (_ (let ((header (if ours? (respelled-header old new (statement-header statement)) statement))
               (inside? (and ours? (not (associates? statement old)))))
           (if-let (blocks (statement-blocks statement))
               (with-blocks header (map (partial respelled-block renaming unit inside?) blocks))
               header))))))

(defun associates? (statement name)
  "Whether the construct STATEMENT makes NAME stand for a selector of another name."
  (match statement
    (`(associate ,_ ,_ ,selectors ,_) (member name (map (compose display-name second) selectors)))
    (`(,(or 'select-type 'select-rank) ,_ ,_ (keyword ,given ,_) ,_) (eq? (display-name given) name))
    (_ nil)))

(defun respelled-tree (renaming ours? tree)
  "The TREE of a declaration after RENAMING. A USE may name the entity even where the scope calls it otherwise."
  (let ((old (renaming-old renaming)) (new (renaming-new renaming)))
    (match tree
      (`(use ,module ,options . ,renames)
       :when (source-reaches? renaming (list (module-among (renaming-units renaming) module) old))
       `(use ,module ,options ,@(map (lambda (`(rename ,local ,remote))
                                       (if (eq? remote old)
                                           `(rename ,(if (eq? local old) new local) ,new)
                                           `(rename ,local ,remote)))
                                     renames)))
      (_ (if ours? (respelled-node old new tree) tree)))))

(defun respelled-nest (renaming unit ours? `(nest ,opening . ,inner))
  "The statements of a type definition, an interface block or an interface body of UNIT after RENAMING."
  (let ((old (renaming-old renaming)) (new (renaming-new renaming)))
    (match (declaration-tree opening)
      (`(derived-type . ,_)
       (let ((components (take-while (lambda (statement) (not (matches? statement `(declaration ,_ contains . ,_))))
                                     inner)))
         (map (lambda (statement)
                (if (and ours? (declaration? statement))
                    (declaration-with statement
                                      (respelled-member old new (declaration-tree statement)
                                                        (member statement components)))
                    statement))
              (cons opening inner))))
      (`(subprogram . ,_) (respelled-body renaming unit ours? opening inner))
      (_ (cons (respelled-statement renaming unit ours? opening)
               (respelled-block renaming unit ours? (without-nests inner)))))))

(defun respelled-member (old new tree component?)
  "The TREE of a statement in a type definition with NEW for OLD. The names of components and bindings are their own."
  (let ((inner (lambda (`(entity ,name . ,parts)) `(entity ,name ,@(respelled-node old new parts)))))
    (match tree
      (`(procedure nil ,attributes . ,entities) :when (not component?)
       `(procedure nil ,attributes ,@(map (lambda (entity)
                                            (inner (if (equal? entity `(entity (var ,old)))
                                                       `(,@entity (points-to (var ,old)))
                                                       entity)))
                                          entities)))
      (`(,(and head (or 'declare 'procedure)) ,type ,attributes . ,entities)
       `(,head ,@(respelled-node old new (list type attributes)) ,@(map inner entities)))
      (`(generic . ,_) tree)
      (_ (respelled-node old new tree)))))

(defun respelled-body (renaming unit ours? opening inner)
  "The interface body of UNIT that starts with OPENING, after RENAMING. It sees only what it imports."
  (let* ((old (renaming-old renaming)) (new (renaming-new renaming))
         (`(subprogram ,word ,prefixes (var ,name) ,dummies . ,suffixes) (declaration-tree opening))
         (statements (without-nests (butlast inner)))
         (named? (and ours? (eq? name old)))
         (imports? (or (member '(attribute module) prefixes)
                       (any (lambda (tree)
                              (and (eq? (car tree) 'import) (or (null? (rest tree)) (member `(var ,old) tree))))
                            (map declaration-tree (plain-declarations statements)))))
         (inside? (or named?
                      (scope-reaches? renaming statements
                                      (or (member old (declared-names-of statements)) (member `(var ,old) dummies))
                                      (constantly nil) (lambda () (and ours? imports?))))))
    `(,(respelled-statement renaming unit inside? opening) ,@(respelled-block renaming unit inside? statements)
      ,(if (and named? (names-its-end? unit (last inner) word))
           (declaration-with (last inner) `(end ,word (var ,new)))
           (last inner)))))

(defun names-its-end? (unit statement word)
  "Whether the STATEMENT of UNIT that ends an interface body has a name after WORD. Its tree does not tell."
  (let* ((line (string-downcase (or (source-line unit (statement-line unit statement)) "")))
         (after (second (split (first (split line "!")) (str word)))))
    (and after (valid-name? (leading-name (string-trim after))))))

(defun respelled-name (old new name)
  "NAME, which is OLD or that of a construct, with NEW in its place; any other NAME as it is."
  (if (eq? (display-name name) old) (symbol-append new (substring (str name) (string-length (str old)))) name))

(defun respelled-node (old new tree)
  "The expressions or the declaration TREE with NEW wherever OLD names something."
  (let ((text (partial respelled-text old new)))
    (rewrite (match-lambda
              (`(,(and head (or 'var 'element 'function 'statement-function 'structure 'type-spec 'namelist))
                 ,(? symbol? name) . ,parts)
               `(,head ,(respelled-name old new name) ,@parts))
              (`(literal ,type ,written ,value) `(literal ,type ,(respelled-kind old new written) ,value))
              (`(array ,(? string? type) . ,items) `(array ,(text type) ,@items))
              (`(keyword type (text ,type)) `(keyword type (text ,(text type))))
              (other other))
             tree)))

(defun respelled-header (old new header)
  "The statement HEADER, which has no blocks, with NEW wherever OLD names something."
  (match (respelled-node old new header)
    (`(,(and kind (or 'call 'entry)) ,id ,name . ,arguments) `(,kind ,id ,(respelled-name old new name) ,@arguments))
    (`(directive ,id ,family ,text) `(directive ,id ,family ,(respelled-text old new text :enclosed t)))
    (`(select-type . ,fields)
     (cons 'select-type (rewrite (match-lambda (`(text ,guard) `(text ,(respelled-text old new guard :enclosed t)))
                                               (other other))
                                 fields)))
    (other other)))

(defun respelled-kind (old new literal)
  "The text of a LITERAL with NEW if its kind is the named constant OLD."
  (let ((size (string-length (str old))))
    (cond ((any (lambda (quote) (string-prefix? (str old "_" quote) literal)) '("'" "\""))
           (str new (substring literal size)))
          ((equal? (join (rest (split literal "_")) "_") (str old))
           (str (substring literal 0 (- (string-length literal) size)) new))
          (else literal))))

(define +clauses-with-words+ '("critical" "default" "proc_bind" "reduction" "schedule" "map" "depend" "if")
  "The directives and clauses whose parentheses may start with a word that names no variable.")

(defun respelled-text (old new text &key enclosed)
  "The type or directive TEXT with NEW for the name OLD; if ENCLOSED, only within parentheses."
  (let ((depth 0) (earlier nil) (tokens (fortran-tokens text)))
    (join (map-indexed
           (lambda (at token)
             (let* ((next (find not-blank? (drop tokens (1+ at))))
                    (word? (match earlier
                             (`(,(or "%" "(/") . ,_) t)
                             (`("(" ,(or "reduction" "map" "depend" "if") . ,_) (equal? next ":"))
                             (`("(" ,clause . ,_) (member clause +clauses-with-words+))
                             (_ nil))))
               (inc! depth (cond ((member token '("(" "(/")) 1) ((member token '(")" "/)")) -1) (else 0)))
               (when (not-blank? token) (push! token earlier))
               (if (and (equal? token (str old))
                        (not word?)
                        (not (equal? next "="))
                        (or (positive? depth) (not enclosed)))
                   (str new)
                   token)))
           tokens)
          "")))

(defun not-blank? (token)
  "Whether TOKEN is more than white space."
  (not (equal? (string-trim token) "")))
