;;; The tree of a declaration as a statement again.

(defun declaration-with (declaration tree)
  "The statement DECLARATION with TREE in place of its `declaration-tree`. Export keeps the text of what is the same.

(define old (second (unit-ref (read-unit \"examples/kernels.f90\" 'shift) :declarations)))
(fortran-text (declaration-with old (substitute '(((var n) (var m))) (declaration-tree old))))
=> \"integer, intent(in) :: m\""
  (if (equal? tree (declaration-tree declaration))
      declaration
      (tree-declaration (statement-id declaration) tree (string-contains? (fourth declaration) "::"))))

(defun new-declaration (tree)
  "A declaration with a fresh id, from a TREE like those of `declaration-tree`.

(fortran-text (new-declaration '(declare (type real 8) nil (entity (var a) (shape 3))))) => \"real(8) :: a(3)\""
  (tree-declaration (fresh-id) tree (eq? (car tree) 'declare)))

(defun tree-declaration (id tree colons)
  "The declaration with ID that TREE stands for. It has :: where it must, and with COLONS where it may."
  (let ((text (statement-text tree colons)))
    `(declaration ,id ,(tree-keyword tree text) ,text
                  ,@(and (eq? (car tree) 'common) (map (lambda (group) (or (second group) '//)) (rest tree))))))

(defun tree-keyword (tree text)
  "The keyword of the declaration that has TREE and TEXT."
  (match tree
    ((or `(declare (type ,word . ,_) . ,_) `(specify (attribute ,word . ,_) . ,_) `(subprogram ,word . ,_)) word)
    (`(other ,_) (string->symbol (leading-name text)))
    (`(,head . ,_) (lookup head '((module-procedure procedure) (namelists namelist) (cray-pointer pointer)
                                  (define-function statement-function))
                           head))))

(defun comma-list (nodes)
  "NODES as Fortran, with commas between them."
  (join (map part-text nodes) ", "))

(defun bracketed-list (nodes &optional (brackets '("(" ")")))
  "NODES as Fortran in BRACKETS; nothing if there are none."
  (if nodes (str (first brackets) (join (map part-text nodes) ",") (second brackets)) ""))

(defun statement-text (tree colons)
  "The text of the declaration TREE."
  (let ((then (lambda (attributes nodes)
                (str (join (map (lambda (attribute) (str ", " (part-text attribute))) attributes) "")
                     (if (and nodes (or colons attributes (contains-node? '(value points-to) nodes))) " :: " " ")
                     (comma-list nodes)))))
    (string-trim
     (match tree
       (`(declare ,type ,attributes . ,entities) (str (part-text type) (then attributes entities)))
       (`(specify ,attribute . ,entities) (str (part-text attribute) (then nil entities)))
       (`(parameter . ,entities) (str "parameter (" (comma-list entities) ")"))
       (`(,(and head (or 'enumerator 'final 'import)) . ,nodes) (str head (then nil nodes)))
       (`(module-procedure . ,entities) (str "module procedure" (then nil entities)))
       (`(procedure ,interface ,attributes . ,entities)
        (str "procedure" (bracketed-list (and interface (list interface))) (then attributes entities)))
       (`(,(and head (or 'implicit 'equivalence 'data 'cray-pointer)) . ,nodes)
        (str (tree-keyword tree "") " " (comma-list nodes)))
       (`(,(or 'common 'namelists) . ,groups)
        (str (tree-keyword tree "") " " (join (map-indexed group-text groups) " ")))
       (`(use ,module ,options . ,names)
        (str "use"
             (then (map (lambda (nature) `(text ,(substring (str nature) 1))) (without :only options)) `((var ,module)))
             (cond ((member :only options) ", only: ") (names ", ") (else "")) (comma-list names)))
       (`(interface ,name) (str "interface " (part-text name)))
       (`(generic ,attributes ,name . ,specifics)
        (str "generic" (then attributes (list name)) " => " (comma-list specifics)))
       (`(derived-type ,attributes ,name . ,parameters)
        (str "type" (then attributes (list name)) (bracketed-list parameters)))
       (`(subprogram ,word ,prefixes ,name ,dummies . ,suffixes)
        (join `(,@(map part-text prefixes) ,word ,(str (part-text name) "(" (comma-list dummies) ")")
                ,@(map part-text suffixes))
              " "))
       (`(define-function ,target ,value) (str (part-text target) " = " (part-text value)))
       (`(end ,word ,name) (str "end " word " " (if name (part-text name) "")))
       (`(other ,text) text)
       (_ (error "this is not the tree of a declaration: ~a" (pretty-string tree 60)))))))

(defun group-text (place `(group ,name . ,members))
  "The text of a COMMON block or a NAMELIST group, which is at PLACE in its statement."
  (str (cond ((pair? name) (str "/" (part-text name) "/ ")) (name (str "/" name "/ ")) ((zero? place) "") (else "// "))
       (comma-list members)))

(defun part-text (node)
  "The text of NODE, which is a part of a declaration."
  (match node
    (`(type ,word (star ,size)) (str word (part-text `(star ,size))))
    (`(type ,word . ,selector) (str (join (split (str word) "-") " ") (bracketed-list selector)))
    (`(attribute codimension . ,bounds) (str "codimension" (part-text (cons 'coshape bounds))))
    (`(attribute ,word . ,arguments) (str word (bracketed-list arguments)))
    (`(entity . ,parts) (join (map part-text parts) ""))
    ((or `(shape . ,items) `(group nil . ,items)) (bracketed-list items))
    (`(coshape . ,bounds) (bracketed-list bounds '("[" "]")))
    (`(star ,size) (str "*" (if (integer? size) size (bracketed-list (list size)))))
    (`(value ,value) (str " = " (part-text value)))
    (`(points-to ,target) (str " => " (part-text target)))
    (`(values . ,values) (str " /" (comma-list values) "/"))
    (`(repeat ,times ,value) (str (part-text times) "*" (part-text value)))
    (`(set ,objects . ,values) (str (comma-list objects) (part-text (cons 'values values))))
    (`(letters ,type . ,ranges) (str (part-text type) " (" (join ranges ", ") ")"))
    (`(rename ,name ,name) (str name))
    (`(rename ,local ,remote) (str local " => " remote))
    (_ (fortran-text node))))
