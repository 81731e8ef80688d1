;;; The text of a declaration as a tree. docs/tree.md lists the nodes.

(defun declaration-tree (declaration)
  "The statement DECLARATION as a tree, in which each name that it declares or uses is a (var NAME).

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(declaration-tree (first (unit-ref unit :declarations))) => (other \"implicit none\")
(declaration-tree (second (unit-ref unit :declarations)))
=> (declare (type integer) ((attribute intent (text \"in\"))) (entity (var n)))"
  (match declaration
    (`(declaration ,_ ,keyword ,text . ,_) (text-tree keyword text))
    (_ (error "declaration-tree takes a declaration, got ~a" (pretty-string declaration 60)))))

(define *text-trees* (make-table) "The tree of each (KEYWORD TEXT) that has been read.")

(defun text-tree (keyword text)
  "The tree for the TEXT of a declaration with KEYWORD."
  (table-ensure! *text-trees* (list keyword text)
                 (lambda ()
                   (or (match (cons keyword (and (eq? keyword 'end) (split text " ")))
                         (`(end ,_ ,word . ,name) `(end ,(string->symbol word) ,(and name (generic-node (first name)))))
                         (`(,(or 'format 'opaque)) nil)
                         (_ (statement-node (declaration-parts keyword text) text)))
                       `(other ,text)))))

(defun type-tree (text)
  "The node for the type written in TEXT."
  (type-node (or (declaration-parts 'type-spec text) (error "cannot read ~s as a type" text))))

(defun parts-of (rule parts)
  "Those of PARTS that the grammar's RULE has matched."
  (filter (lambda (part) (and (pair? part) (eq? (car part) rule))) parts))

(defun name-nodes (parts)
  "A (var NAME) for each name among PARTS."
  (map (partial list 'var) (filter symbol? parts)))

(defun statement-node (parsed text)
  "The tree for the `declaration-parts` PARSED of TEXT, or nil."
  (let* ((parts (rest parsed))
         (attributes (map attribute-node (parts-of 'attribute parts)))
         (entities (map entity-node (parts-of 'entity parts)))
         (generics (map (compose generic-node second) (parts-of 'generic-spec parts))))
    (match parsed
      (`(type-declaration ,type . ,_) `(declare ,(type-node type) ,attributes ,@entities))
      (`(,(and head (or 'parameter 'enumerator)) . ,_) (cons head entities))
      (`(procedure (module-word ,_) . ,_) (cons 'module-procedure entities))
      (`(procedure ,interface . ,_) `(procedure ,(interface-node interface text) ,attributes ,@entities))
      (`(attribute-statement (,_ ,word) . ,others)
       (let ((given (parts-of 'arguments others)))
         `(specify ,(attribute-node `(attribute ,(string->symbol word) ,@given))
                   ,@(map entity-node (difference others given)))))
      (`(access (,_ ,word) . ,_) `(specify (attribute ,(string->symbol word)) ,@(map (partial list 'entity) generics)))
      (`(implicit . ,items) (cons 'implicit (map letters-node items)))
      (`(common . ,_) (cons 'common (group-nodes parts)))
      (`(namelist . ,_)
       (cons 'namelists (map (lambda (`(group ,name . ,members)) `(group (var ,name) ,@members)) (group-nodes parts))))
      (`(,(and head (or 'equivalence 'cray-pointer)) . ,lists)
       (cons head (map (lambda (items) `(group nil ,@(rest items))) lists)))
      (`(data . ,_) (cons 'data (data-nodes parts)))
      (`(use-statement . ,_) (use-node parts))
      (`(import . ,_) (and (not (string-prefix? "import," text)) (cons 'import (name-nodes parts))))
      (`(interface . ,_) (and generics `(interface ,(first generics))))
      (`(generic . ,_) `(generic ,attributes ,(first generics) ,@(name-nodes parts)))
      (`(final-statement . ,_) (cons 'final (name-nodes parts)))
      (`(derived-type . ,_)
       `(derived-type ,attributes ,(first (name-nodes parts)) ,@(rest (first (parts-of 'arguments parts)))))
      (`(subprogram . ,_) (subprogram-node parts attributes))
      (`(assignment ,target ,value) `(define-function ,target ,value))
      (_ nil))))

(defun generic-node (text)
  "The node for TEXT, which is a name or is like operator(+)."
  (if (string-contains? text "(") `(text ,text) `(var ,(string->symbol text))))

(defun type-node (parsed)
  "The node for the parts PARSED of a type."
  (match (rest parsed)
    (`((type-keyword ,word) (star ,_)) `(type ,(string->symbol word) (text "*")))
    (`((type-keyword ,word) ,inner) `(type ,(string->symbol word) ,(type-node inner)))
    (`((intrinsic-type ,word) . ,selector)
     `(type ,(string->symbol (if (string-prefix? "double" word) (str "double-" (substring word 6)) word))
            ,@(match selector (`((arguments . ,items)) items) (_ (map entity-part selector)))))
    (`(,name) `(var ,name))
    (`(,name (arguments . ,items)) `(element ,name ,@items))))

(defun interface-node (part text)
  "The node for what stands in parentheses after PROCEDURE in TEXT, whose first part is PART."
  (match part
    ((? symbol?) `(var ,part))
    (`(type-spec . ,_) (type-node part))
    (_ (and (string-prefix? "procedure()" text) '(text "")))))

(defun attribute-node (`(attribute ,word . ,lists))
  "The node for an attribute. What is only a word in its parentheses becomes text."
  (match (cons word (rest (first lists)))
    (`(,(or 'intent 'bind 'pass) (var ,name) . ,others) `(attribute ,word (text ,(str name)) ,@others))
    (node (cons 'attribute node))))

(defun entity-node (parsed)
  "The node for the parts PARSED of a name that is declared, or of the name of a COMMON block."
  (match parsed
    (`(block-name ,name) `(text ,(str "/" name "/")))
    (`(,_ ,name . ,parts)
     `(entity (var ,name)
              ,@(match (reverse parts)
                  (`(,target (arrow ,_) . ,earlier) `(,@(map entity-part (reverse earlier)) (points-to ,target)))
                  (_ (map entity-part parts)))))))

(defun entity-part (part)
  "The node for a PART that follows the name of an entity."
  (match part
    (`(arguments . ,bounds) (cons 'shape bounds))
    (`(coshape . ,_) part)
    (`(length (label ,digits)) `(star ,(string->number digits)))
    (`(length (arguments ,size)) `(star ,size))
    (`(data-values . ,values) (cons 'values (map value-node values)))
    (value `(value ,value))))

(defun value-node (value)
  "The node for a VALUE of DATA, which was read as an expression."
  (match value (`(* ,times ,constant) `(repeat ,times ,constant)) (_ value)))

(defun letters-node (`(implicit-item . ,parts))
  "The node for one type of an IMPLICIT statement."
  `(letters ,(type-node (or (first (parts-of 'type-spec parts)) (list 'type-spec (first parts))))
            ,@(map second (parts-of 'letter-range parts))))

(defun group-nodes (parts)
  "A (group NAME ENTITY...) for each block among the PARTS of a COMMON or NAMELIST statement."
  (match parts
    (nil nil)
    (`((member . ,_) . ,_) (group-nodes (cons '(block-name "//") parts)))
    (`((block-name ,name) . ,later)
     (let ((members (take-while (lambda (part) (eq? (car part) 'member)) later)))
       (cons `(group ,(and (symbol? name) name) ,@(map entity-node members))
             (group-nodes (drop later (length members))))))))

(defun data-nodes (parts)
  "A (set (OBJECT...) VALUE...) for each list of values among the PARTS of a DATA statement."
  (when-let (at (position (lambda (part) (matches? part `(data-values . ,_))) parts))
    (cons `(set ,(take parts at) ,@(map value-node (rest (nth at parts)))) (data-nodes (drop parts (1+ at))))))

(defun use-node (parts)
  "The node for the PARTS of a USE statement."
  `(use ,(find symbol? parts)
        ,(map (lambda (part) (if (eq? (car part) 'only) :only (symbol-append ":" (second part))))
              (append (parts-of 'nature parts) (parts-of 'only parts)))
        ,@(map (lambda (`(rename . ,names))
                 `(rename ,(string->symbol (second (first names))) ,(string->symbol (second (last names)))))
               (parts-of 'rename parts))))

(defun subprogram-node (parts suffixes)
  "The node for the PARTS of the statement that starts an interface body; nil if it has a length after its name."
  (and (not (parts-of 'length parts))
       `(subprogram ,(if (parts-of 'function parts) 'function 'subroutine)
                    ,(filter-map (match-lambda (`(procedure-prefix ,word) `(attribute ,(string->symbol word)))
                                               ((and type `(type-spec . ,_)) (type-node type))
                                               (_ nil))
                                 parts)
                    ,(first (name-nodes parts))
                    ,(filter-map (match-lambda ((? symbol? name) `(var ,name)) (`(star ,_) '(text "*")) (_ nil))
                                 (rest (first (parts-of 'dummies parts))))
                    ,@suffixes)))
