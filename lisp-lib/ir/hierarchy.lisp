;;; The types of a program's modules, with their bindings, from the text of their definitions. Only such a type can
;;; override a binding that is passed its object, since the procedure must be able to name the type.

(defrecord extension "A derived type: its global KEY, its NAME and that of its PARENT as they are written. BINDINGS has
(NAME TARGET), where TARGET is nil if it is deferred and `unknown` if it is not found or is passed no object. GENERICS
has (NAME BINDING...), POINTERS the names of its procedure components, and INTERFACES those in PROCEDURE(...)."
  (key name parent bindings generics pointers interfaces))

(defun squeezed-text (declaration)
  "The text of DECLARATION in lower case and without blanks."
  (join (split (string-downcase (fourth declaration)) " ") ""))

(defun parenthesized (text word)
  "The name in the parentheses that follow WORD in TEXT, or nil."
  (when-let (after (second (split text (str word "(")))) (string->symbol (first (split after ")")))))

(defun declaration-halves (declaration word)
  "(ATTRIBUTES ITEMS): the texts before and after the `::` of DECLARATION, which starts with WORD."
  (match (split (squeezed-text declaration) "::")
    (`(,whole) (let ((after (join (rest (split whole word)) word)))
                 (if (string-prefix? "(" after)
                     (list (str word (first (split after ")")) ")") (join (rest (split after ")")) ")"))
                     (list word after))))
    (`(,attributes . ,items) (list attributes (join items "::")))))

(defun module-types (unit)
  "An extension for each type that the module UNIT defines."
  (let next ((declarations (filter (lambda (statement) (statement-is? statement 'declaration))
                                   (unit-ref unit :declarations))))
    (when-let (from (drop-while (lambda (statement) (not (eq? (third statement) 'derived-type))) declarations))
      (let ((definition (take-while (lambda (statement) (not (eq? (third statement) 'end))) from)))
        (cons (defined-type unit (first definition) (rest definition)) (next (drop from (length definition))))))))

(defun defined-type (unit header declarations)
  "The extension that the TYPE statement HEADER of UNIT defines with DECLARATIONS."
  (let* ((`(,attributes ,item) (declaration-halves header "type"))
         (name (string->symbol (first (split item "("))))
         (components (take-while (lambda (statement) (not (eq? (third statement) 'contains))) declarations))
         (bound (drop declarations (length components)))
         (halves (lambda (word statements)
                   (map (lambda (statement) (declaration-halves statement (str word)))
                        (filter (lambda (statement) (eq? (third statement) word)) statements))))
         (names (lambda (text) (map (lambda (item) (string->symbol (first (split item "=>")))) (split text ",")))))
    (make-extension :key (symbol-append (unit-key unit) "::" name) :name name
                    :parent (parenthesized attributes "extends")
                    :bindings (append-map (partial declared-bindings unit) (halves 'procedure bound))
                    :generics (map (lambda (`(,_ ,items)) (append-map names (split items "=>")))
                                   (halves 'generic bound))
                    :pointers (append-map (compose names second) (halves 'procedure components))
                    :interfaces (filter-map (lambda (`(,attributes ,_)) (parenthesized attributes "procedure"))
                                            (halves 'procedure declarations)))))

(defun declared-bindings (unit `(,attributes ,items))
  "(NAME TARGET) for each binding that a PROCEDURE statement of UNIT with ATTRIBUTES and ITEMS declares."
  (let ((words (split attributes ",")))
    (map (lambda (item)
           (let ((names (map string->symbol (split item "=>"))))
             (list (first names)
                   (cond ((member "nopass" words) 'unknown)
                         ((member "deferred" words) nil)
                         (else (bound-target unit (last names) (parenthesized attributes ",pass")))))))
         (split items ","))))

(defun bound-target (unit name passed)
  "The target for the procedure NAME of UNIT, which gets the object as its dummy PASSED or else as its first."
  (match (and (not (symbol-has? (find-symbol unit name) 'indirect)) (symbol-ref (find-symbol unit name) :targets))
    (`((target ,key . ,fields))
     (if-let (at (if passed (index-of passed (map second (getf fields :dummies))) 0))
         `(target ,key ,@(putf fields :pass at))
         'unknown))
    (_ 'unknown)))

(defun module-renames (unit)
  "(LOCAL ORIGINAL) for each name that a USE statement of UNIT changes."
  (append-map (lambda (statement)
                (filter-map (lambda (item) (match (split (last (split item ":")) "=>")
                                             (`(,local ,original) (map string->symbol (list local original)))
                                             (_ nil)))
                            (split (squeezed-text statement) ",")))
              (filter (lambda (statement) (matches? statement `(declaration ,_ use . ,_)))
                      (unit-ref unit :declarations))))

(defun module-indices (program)
  "The indices of the modules and submodules of PROGRAM."
  (filter (lambda (index) (member (getf (program-outline program index) :kind) '(module submodule)))
          (range (program-size program))))

(defun program-hierarchy (program)
  "(TYPES RENAMES) for the modules of PROGRAM, if it has bindings and no type can be extended out of sight; else nil."
  (program-fact program 'hierarchy (lambda () (and (program-complete? program) (closed-hierarchy program)))))

(defun closed-hierarchy (program)
  "The `program-hierarchy` of the complete PROGRAM. A routine that was not given could bring a type of its own."
  (let* ((outlines (map (partial program-outline program) (range (program-size program))))
         (units (and (any (lambda (outline) (getf outline :escapes)) outlines)
                     (map (partial program-unit program) (module-indices program))))
         (types (append-map module-types units))
         (interfaces (list->set (append-map extension-interfaces types))))
    (and (any extension-bindings types)
         (not (any (lambda (unit) (intersection '(opaque-declarations varies-with-openmp truncated-lines)
                                                (unit-ref unit :attributes)))
                   units))
         (every (partial set-member? interfaces)
                (append-map (partial undescribed-keys program) (range (program-size program))))
         (list types (append-map module-renames units)))))

(defun possible-extensions (`(,types ,renames) type)
  "TYPE, and each of TYPES that may extend it, going by names and their RENAMES."
  (let grow ((names (list (extension-name type))))
    (let* ((children (filter (lambda (other) (member (extension-parent other) names)) types))
           (aliases (filter-map (lambda (`(,local ,original)) (and (member original names) local)) renames))
           (more (difference (append (map extension-name children) aliases) names)))
      (if more (grow (append more names)) (cons type children)))))

(defun overriding-targets (program entry)
  "All that the binding ENTRY of a polymorphic object may run in PROGRAM, or nil if that is not known."
  (program-fact program `(overriding ,(second entry))
                (lambda ()
                  (when-let* ((hierarchy (program-hierarchy program))
                              (`(,key ,name) (map string->symbol
                                                  (split (substring (str (second entry)) (string-length "class::"))
                                                         "%")))
                              (type (find (lambda (type) (eq? (extension-key type) key)) (first hierarchy)))
                              (bound? (not (member name (extension-pointers type)))))
                    (binding-targets hierarchy type name (symbol-ref entry :targets))))))

(defun binding-targets (hierarchy type name declared)
  "The targets of the binding NAME in TYPE and its extensions in HIERARCHY, or nil. DECLARED are those that it has for
TYPE itself, with the interfaces of deferred ones."
  (let* ((types (first hierarchy))
         (names (if (assoc name (extension-bindings type))
                    (list name)
                    (append-map rest (filter (lambda (generic) (eq? (first generic) name))
                                             (append-map extension-generics types)))))
         (targets-in (lambda (types) (filter-map (lambda (`(,own ,target)) (and (member own names) target))
                                                 (append-map extension-bindings types))))
         (bound (map second (filter pair? (map second (append-map extension-bindings types)))))
         (abstract (difference (append-map extension-interfaces types) bound))
         (found (append (remove (lambda (target) (member (second target) abstract)) declared)
                        (targets-in (possible-extensions hierarchy type)))))
    (and names declared
         (every (lambda (target) (getf (cddr target) :pass)) declared)
         (not (member 'unknown found))
         (map second (group-by (lambda (target) (list (second target) (getf (cddr target) :pass))) found)))))
