;;; What every operation does around its own rewrite: it starts from a program whose units agree with its text, says
;;; why it refuses, and reads and checks what it has made.

(defun refuse! (action unit statement template . values)
  "Signal that ACTION cannot be done, because of STATEMENT of UNIT or, given nil, of UNIT as a whole."
  (let ((statement (or statement '(continue 0))))
    (error "~a:~a: cannot ~a: ~a" (statement-file unit statement) (statement-line unit statement) action
           (apply format template values))))

(defun unit-as-parsed (unit)
  "UNIT as its program has read it."
  (program-unit (unit-program unit) (unit-ref unit :index)))

(define +heading-keys+ '(:kind :name :host :dummies :result :header-type :attributes :declarations)
  "The fields of a unit that export writes, other than its body and its symbols.")

(defun same-in? (keys one other)
  "Whether the units ONE and OTHER agree in KEYS."
  (every (lambda (key) (equal? (unit-ref one key) (unit-ref other key))) keys))

(defun unit-changed? (unit)
  "Whether UNIT differs from what was read."
  (not (same-in? `(:body :symbols :companions ,@+heading-keys+) unit (unit-as-parsed unit))))

(defun as-unit-list (units)
  "UNITS, which is a unit or a list of them, as a list."
  (let ((units (if (unit? units) (list units) units)))
    (unless (and (pair? units) (every unit? units))
      (error "expected a unit or a list of units, got ~a" (pretty-string units 60)))
    (unless (every (lambda (unit) (eq? (unit-program unit) (unit-program (first units)))) units)
      (error "the units belong to different programs; after an operation on a whole program, use only its result"))
    units))

(defun reread (units)
  "All the units of a new program: that of UNITS, read again with their changes. Analyses see other units as they were
read, so call this after a change that matters to callers or callees. No file is touched.

(define units (reread (add-declaration (read-unit \"examples/kernels.f90\" 'shift) \"real :: started\")))
(symbol-ref (find-symbol (find-unit units 'shift) 'started) :type) => (real 4)"
  (let ((units (as-unit-list units)))
    (checked-program "read the program again" (first units) (program-with-units (map declared-unit units)))))

(defun current-units (action units)
  "All the units of a program that has the changes in UNITS as its text, for ACTION."
  (let ((units (as-unit-list units)))
    (when *in-unit-phase*
      (refuse! action (first units) nil
               "it makes a new program, which a phase cannot; do it in a script or at the REPL"))
    (if (any unit-changed? units) (reread units) (program-units (unit-program (first units))))))

(defun revised-program (action units)
  "The program that ACTION has made by changing UNITS, read again and checked."
  (checked-program action (first units) (failing-as action (lambda () (program-with-units units)))))

(defun failing-as (action work)
  "The result of WORK, in which an error of a primitive means that ACTION cannot be done."
  (try (work)
       (catch fault (error "cannot ~a: ~a" action (join (rest (split (error-message fault) ": ")) ": ")))))

(defun checked-program (action old units)
  "UNITS, if they have no more problems than the program of the unit OLD had before ACTION."
  (let* ((earlier (program-units (unit-program old)))
         (keys (set-union (affected-keys units earlier) (affected-keys earlier units)))
         (problems (lambda (all) (program-problems (filter (lambda (unit) (set-member? keys (unit-key unit))) all)))))
    (when-let (problem (or (any (partial lost-callee (unit-program old)) units)
                           (new-problem (problems units) (lambda () (problems earlier)))))
      (refuse! action (first problem) (second problem) "~a" (third problem)))
    units))

(defun affected-keys (units others)
  "The set of the keys of those UNITS that have no like among OTHERS, and of their callers."
  (let ((known (list->table (map (lambda (other) (list (unit-key other) other)) others))))
    (list->set (append-map (lambda (unit)
                             (let ((other (table-ref known (unit-key unit))))
                               (and (not (and other (same-in? `(:body :symbols ,@+heading-keys+) unit other)))
                                    (cons (unit-key unit)
                                          (map (lambda (index) (getf (outline-of (unit-program unit) index) :key))
                                               (getf (unit-outline unit) :callers))))))
                           units))))

(defun lost-callee (program unit)
  "(UNIT nil MESSAGE) if UNIT calls a procedure that the earlier PROGRAM had, and its own does not."
  (when-let (key (find (partial program-definitions program) (getf (unit-outline unit) :unresolved)))
    (list unit nil (format "~a calls ~a, which is no longer defined" (unit-name unit) key))))

(defun checked-unit (action before after)
  "AFTER, which ACTION has made of the unit BEFORE, with a symbol table that agrees with its declarations."
  (let ((settled (settled-unit before after)))
    (when-let (problem (own-problem settled)) (refuse! action before nil "~a" problem))
    settled))

(defun unit-among (units address)
  "The one of UNITS that ADDRESS stands for: a name, a key, or an earlier version of it."
  (if (unit? address)
      (find-unit units (unit-key address))
      (let ((name (fortran-name address)))
        (match (filter (lambda (unit) (eq? (unit-name unit) name)) units)
          (`(,_ ,_ . ,_) :when (not (member name (map unit-key units)))
           (error "several units are called ~a; give one of ~a" name
                  (join (map unit-key (filter (lambda (unit) (eq? (unit-name unit) name)) units)) ", ")))
          (_ (or (find (lambda (unit) (eq? (unit-key unit) name)) units) (find-unit units name)))))))

(defun same-unit? (one other)
  "Whether ONE and OTHER are versions of one unit."
  (= (unit-ref one :index) (unit-ref other :index)))

(defun check-understood (action unit name)
  "Refuse ACTION if NAME may stand in text of UNIT that is not understood."
  (when (unit-has? unit 'truncated-lines) (refuse! action unit nil "a line of ~a may be cut short" (unit-name unit)))
  (dolist (statement (every-statement unit))
    (match (or (tree-if-declaration statement) statement)
      ((or `(opaque ,_ ,text . ,_) `(other ,text))
       :when (and (or (statement-is? statement 'opaque) (member (third statement) '(opaque data function import)))
                  (string-contains? (string-downcase text) (str name)))
       (refuse! action unit statement "this statement is not understood, and may name ~a" name))
      (`(entry . ,_) :when (subset? (list "result" (str name)) (line-tokens unit statement))
       (refuse! action unit statement "an ENTRY with RESULT cannot be changed"))
      (_ nil)))
  (when-let (line (unread-line unit (str name)))
    (error "~a:~a: cannot ~a: this line may name ~a, and the preprocessor leaves it out" (unit-ref unit :file) line
           action name)))

(defun line-tokens (unit statement)
  "The tokens, in lower case, of the line on which STATEMENT of UNIT starts."
  (filter not-blank? (fortran-tokens (string-downcase (or (source-line unit (statement-line unit statement)) "")))))

(defun unread-line (unit word)
  "A line of UNIT with WORD that is a # line, or is in a branch that was not taken; or nil."
  (let ((starts (list->set (map third (remove (lambda (origin) (nth 4 origin)) (unit-ref unit :origins))))))
    (any (lambda (boundary)
           (let next ((line (statement-line unit boundary)) (depth 0))
             (when-let (text (source-line unit line))
               (let ((tokens (filter not-blank? (fortran-tokens (string-downcase text)))))
                 (cond ((and (not (equal? (first tokens) "#")) (or (zero? depth)  (set-member? starts line))) nil)
                       ((and (member word tokens) (not (equal? (first tokens) "!"))) line)
                       (else (next (1+ line) (match tokens
                                               (`("#" ,(or "if" "ifdef" "ifndef") . ,_) (1+ depth))
                                               (`("#" ,(or "else" "elif") . ,_) (max depth 1))
                                               (`("#" "endif" . ,_) (max 0 (1- depth)))
                                               (_ depth)))))))))
         (filter (lambda (statement) (statement-is? statement 'boundary)) (every-statement unit)))))

(defun fortran-name (name)
  "NAME, which is a symbol or a string in any case, as the tree has it."
  (unless (and name (or (symbol? name) (string? name))) (error "expected a name, got ~a" (pretty-string name 60)))
  (string->symbol (string-downcase (str name))))
