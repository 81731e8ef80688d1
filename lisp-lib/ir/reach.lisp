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

(defun outer-scopes (scope name)
  "The host and the modules from which the unit SCOPE may get NAME, with nil for one that is not among the sources."
  (let ((program (unit-program scope)))
    (append (when-let (host (unit-ref scope :host))
              (list (let back ((index (1- (unit-ref scope :index))))
                      (and (>= index 0)
                           (if (eq? (getf (outline-of program index) :key) host)
                               (program-unit program index)
                               (back (1- index)))))))
            (append-map (lambda (use)
                          (let ((words (declaration-words use)))
                            (and (or (not (member "only" words)) (member (str name) words))
                                 (not (member "intrinsic" words))
                                 (list (keyed-module program (string->symbol (used-module-name words)))))))
                        (declarations-of scope 'use)))))

(defun used-module-name (words)
  "The module in the USE statement with the `declaration-words` WORDS."
  (first (difference (rest words) '("," ":" "non_intrinsic"))))

(defun public-component? (program name)
  "Whether the component NAME is of a type that a module of PROGRAM defines, and none of its types hides anything."
  (when-let (module (keyed-module program (string->symbol (first (split (str name) "::")))))
    (let next ((pending (filter (lambda (statement) (statement-is? statement 'declaration))
                                (unit-ref module :declarations)))
               (within-type? nil))
      (match pending
        (nil t)
        (`((declaration ,_ ,(and keyword (or 'derived-type 'end)) . ,_) . ,later) (next later (not (eq? keyword 'end))))
        (`(,declaration . ,later)
         (and (not (and within-type? (member "private" (declaration-words declaration))))
              (next later within-type?)))))))
