;;; Names that a unit could use, although its text does not, and so its symbol table lacks them.

(defun keyed-module (program key)
  "The module of PROGRAM that has KEY, or nil."
  (when-let (index (find (lambda (index) (eq? (getf (outline-of program index) :key) key))
                         (program-fact program 'module-indices (lambda () (module-indices program)))))
    (program-unit program index)))

(defun declarations-of (unit . keywords)
  "The declarations of UNIT that start with one of KEYWORDS."
  (filter (lambda (statement) (and (statement-is? statement 'declaration) (member (third statement) keywords)))
          (unit-ref unit :declarations)))

(defun declaration-words (declaration)
  "The words and marks of DECLARATION, in lower case."
  (without " " (text-pieces (string-downcase (fourth declaration)))))

(defun name-reaches? (unit name variable)
  "Whether NAME, written in UNIT outside any construct, would mean VARIABLE of a host or a module."
  (and (name-declared? unit name) (not (member name (map construct-name (unit-statements unit))))
       (let ((seen (make-table)))
         (let means-only? ((scope unit))
           (or (table-has? seen (unit-key scope))
               (and (table-set! seen (unit-key scope) t) (not (other-meaning? scope name variable))
                    (every (lambda (outer) (and outer (means-only? outer))) (outer-scopes scope name))))))))

(defun other-meaning? (scope name variable)
  "Whether the unit SCOPE may itself give NAME another meaning than VARIABLE."
  (or (eq? (unit-name scope) name) (eq? (unit-kind scope) 'submodule)
      (unit-has? scope 'opaque-declarations) (unit-has? scope 'has-entries)
      (if (find-symbol scope name)
          (not (equal? (when-let (own (find-variable (awake scope) name)) (variable-identity own))
                       (variable-identity variable)))
          (any (lambda (declaration)
                 (and (statement-is? declaration 'declaration) (member (str name) (declaration-words declaration))
                      (or (not (member (third declaration) '(use public)))
                          (string-contains? (fourth declaration) "=>"))))
               (unit-ref scope :declarations)))))

(defun host-unit (unit)
  "The unit that contains UNIT, and so comes before it; or nil."
  (let back ((index (1- (unit-ref unit :index))))
    (and (>= index 0)
         (if (eq? (getf (outline-of (unit-program unit) index) :key) (unit-ref unit :host))
             (program-unit (unit-program unit) index)
             (back (1- index))))))

(defun outer-scopes (scope name)
  "The host and the modules from which the unit SCOPE may get NAME, with nil for one that is not among the sources."
  (append (and (unit-ref scope :host) (list (host-unit scope)))
          (append-map (lambda (use)
                        (let ((words (declaration-words use)))
                          (and (or (not (member "only" words)) (member (str name) words))
                               (not (member "intrinsic" words))
                               (list (keyed-module (unit-program scope) (string->symbol (used-module-name words)))))))
                      (declarations-of scope 'use))))

(defun used-module-name (words)
  "The module in the USE statement with the `declaration-words` WORDS."
  (first (difference (rest words) '("," ":" "non_intrinsic"))))

(defun use-item (local name)
  "The text by which a USE statement gives NAME the name LOCAL."
  (if (eq? local name) name (format "~a => ~a" local name)))

(defun can-use? (unit variable)
  "Whether a new USE statement of UNIT could give it the module VARIABLE, and would change nothing else. The module is
one that UNIT needs already, so the order in which files are compiled stays right."
  (match (variable-area variable)
    (`(module ,key ,name)
     (and (not (variable-has? variable 'equivalenced)) (not (name-declared? unit name)) (not (find-symbol unit key))
          (not (unit-has? unit 'opaque-declarations)) (not (unit-has? unit 'varies-with-openmp))
          (not (contains-node? '(boundary) (unit-ref unit :declarations)))
          (means-module? unit key)
          (needs-module? unit key) (public-variable? (keyed-module (unit-program unit) key) name)))
    (_ nil)))

(defun means-module? (unit key)
  "Whether the name of the module KEY has no other meaning in UNIT."
  (or (member key (used-modules unit)) (not (name-declared? unit key))
      (and (unit-ref unit :host) (not (member key (map construct-name (unit-statements unit))))
           (not (any (lambda (statement) (and (statement-is? statement 'declaration)
                                              (member (str key) (declaration-words statement))))
                     (unit-ref unit :declarations)))
           (when-let (host (host-unit unit)) (member key (used-modules host))))))

(defun used-modules (unit)
  "The modules that UNIT uses in every build."
  (map (compose string->symbol used-module-name declaration-words)
       (remove (partial conditional-statement? unit) (declarations-of unit 'use))))

(defun needs-module? (unit key)
  "Whether UNIT or its host uses the module KEY, itself or through others."
  (let ((seen (make-table)))
    (let reaches? ((scope unit))
      (and scope (not (table-has? seen (unit-key scope))) (table-set! seen (unit-key scope) t)
           (or (member key (used-modules scope))
               (any (lambda (module) (reaches? (keyed-module (unit-program unit) module))) (used-modules scope))
               (and (unit-ref scope :host) (reaches? (host-unit scope))))))))

(defun public-variable? (module name)
  "Whether the variable NAME of MODULE is plainly public."
  (and module (not (unit-has? module 'opaque-declarations))
       (let* ((all (map declaration-words (first (split-at-types module))))
              (says? (lambda (word) (any (lambda (words) (and (member word words) (member (str name) words))) all))))
         (and (not (says? "private"))
              (or (not (member '("private") all))
                  (any (lambda (words) (and (member "public" words) (declares-word? words (str name)))) all))))))

(defun declares-word? (words word)
  "Whether WORD stands in the declaration with WORDS as a whole item, or first in one, outside all parentheses."
  (any (lambda (item) (equal? (first (text-pieces item)) word))
       (split-outside-parentheses (last (split (join (if (member ":" words) words (rest words)) "") "::")) ",")))

(defun split-at-types (module)
  "(OUTSIDE INSIDE): the declarations of MODULE that are outside its type definitions, and those within."
  (let ((within-type? nil))
    (reverse (partition (lambda (`(declaration ,_ ,keyword . ,_))
                          (when (member keyword '(derived-type end)) (set! within-type? (eq? keyword 'derived-type)))
                          within-type?)
                        (filter (lambda (statement) (statement-is? statement 'declaration))
                                (unit-ref module :declarations))))))

(defun component-reaches? (unit entry)
  "Whether UNIT may name the component with the symbol ENTRY: it does, it is in the same module, or that is public."
  (let ((owner (lambda (name) (first (split (str name) "::")))))
    (or (find-symbol unit (second entry)) (equal? (owner (second entry)) (owner (unit-key unit)))
        (public-component? (unit-program unit) (second entry)))))

(defun public-component? (program name)
  "Whether the component NAME is of a type that a module of PROGRAM defines, and none of its types hides anything."
  (when-let (module (keyed-module program (string->symbol (first (split (str name) "::")))))
    (not (any (lambda (declaration) (member "private" (declaration-words declaration)))
              (second (split-at-types module))))))
