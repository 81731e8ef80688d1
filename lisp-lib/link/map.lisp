;;; `telaio link`: the sources and their libraries as one task, and its map.

(defun link-command (program overlay? virtual-names package-file)
  "Print the map of PROGRAM and store the changes that are asked for. Return the (NAME TEXT) of each
file to be written beside the sources, or `failed`."
  (let* ((units (map (partial program-unit program) (range (program-size program))))
         (errors (append (duplicate-names units) (unresolved-names units))))
    (print-definitions units)
    (print-memory units)
    (print-section "Disagreements" (append (append-map call-disagreements units) (common-disagreements units)))
    (print-section "Errors" errors)
    (if errors
        'failed
        (let* ((`(,paged ,files) (with-virtual-arrays units virtual-names))
               (final (if overlay? (with-overlays paged) paged)))
          (for-each (lambda (before after) (unless (eq? before after) (program-store-unit! after))) units final)
          (append files (and package-file (package-files units package-file)))))))

(defun print-section (title lines)
  "Print LINES under TITLE, if there are any."
  (when lines
    (println title)
    (dolist (line lines) (println "  " line))
    (println)))

(defun unit-place (unit)
  "Where UNIT starts, for a message."
  (format "~a:~a" (unit-ref unit :file) (unit-ref unit :line)))

(defun size-text (bytes)
  "BYTES for a person to read."
  (cond ((>= bytes 1000000) (megabytes bytes))
        ((>= bytes 1000) (str (decimal (/ bytes 1000) 1) " kB"))
        (else (str bytes " B"))))

(defun global-units (units)
  "Those of UNITS whose names are global."
  (remove (lambda (unit) (unit-ref unit :host)) units))

(defun print-definitions (units)
  "Print where each global name of UNITS is defined."
  (print-section "Global names"
                 (append (map (lambda (unit)
                                (str (padded (unit-key unit) 23) " " (padded (unit-kind unit) 12) (unit-place unit)
                                     (if (getf (unit-outline unit) :library) "  (library)" "")))
                              (sort-by unit-key (global-units units)))
                         (map (lambda (`(,name . ,layouts))
                                (str (padded (common-text name) 23) " " (padded "common" 12)
                                     (size-text (common-bytes layouts))
                                     " in " (join (map (compose unit-name second) layouts) ", ")))
                              (common-layouts units)))))

(defun duplicate-names (units)
  "A message for each global name that UNITS define more than once."
  (filter-map (lambda (`(,name . ,alike))
                (and (rest alike)
                     (format "~a is defined more than once: ~a" name (join (map unit-place alike) " and "))))
              (group-by (lambda (unit) (if (eq? (unit-kind unit) 'program) "the main program" (unit-key unit)))
                        (remove (lambda (unit) (eq? (unit-kind unit) 'block-data)) (global-units units)))))

(defun unresolved-names (units)
  "A message for each procedure or module that UNITS need and that nothing defines."
  (map (lambda (`(,name . ,needs))
         (format "~a is not defined; it is needed at ~a" name (join (unique (map second needs)) ", ")))
       (group-by first (append-map (lambda (unit)
                                     (map (lambda (name) (list name (unit-place unit)))
                                          (append (remove procedure-description (missing-procedures unit))
                                                  (map (partial str "the module ")
                                                       (append-map (lambda (entry) (match (symbol-ref entry :storage)
                                                                                     (`(unknown . ,modules)
                                                                                      modules)
                                                                                     (_ nil)))
                                                                   (unit-symbols unit))))))
                                   units))))

(defun missing-procedures (unit)
  "The keys that UNIT calls or passes by name, and that no unit defines. The interface of a deferred binding, a
procedure pointer or a dummy is none."
  (when-let (unresolved (getf (unit-outline unit) :unresolved))
    (let ((text (list (unit-body unit) (map (lambda (entry) (symbol-ref entry :value)) (unit-symbols unit)))))
      (intersection unresolved
                    (append-map (lambda (entry)
                                  (and (symbol-ref entry :targets) (not (symbol-has? entry 'indirect))
                                       (occurs? (second entry) text) (map second (symbol-ref entry :targets))))
                                (unit-symbols unit))))))

(defun call-disagreements (unit)
  "A message for each call in UNIT, with no interface, that does not fit what it calls."
  (append-map (lambda (statement)
                (filter-map (lambda (`(,name . ,arguments))
                              (when-let* ((implicit? (not (any (lambda (target) (getf (cddr target) :interface))
                                                               (symbol-ref (find-symbol unit name) :targets))))
                                          (`(,index) (procedure-definitions unit name))
                                          (callee (program-unit (unit-program unit) index))
                                          (problem (and (eq? (unit-name callee) name)
                                                        (call-mismatch unit name arguments callee))))
                                (format "~a:~a: ~a, at ~a, ~a" (statement-file unit statement)
                                        (statement-line unit statement) name (unit-place callee) problem)))
                            (calls-in statement)))
              (unit-statements unit)))

(defun call-mismatch (unit name arguments callee)
  "How the call of NAME on ARGUMENTS in UNIT does not fit CALLEE, or nil."
  (let ((dummies (unit-ref callee :dummies))
        (differ? (lambda (a b) (and (type-bytes a) (type-bytes b) (not (equal? a b)))))
        (spelled (lambda (`(,class ,kind)) (format "~a(~a)" class kind))))
    (cond ((/= (length dummies) (length arguments))
           (format "takes ~a and is given ~a" (counted (length dummies) "argument") (length arguments)))
          ((differ? (symbol-type unit name) (symbol-type callee (unit-ref callee :result)))
           (format "returns ~a and is declared ~a" (spelled (symbol-type callee (unit-ref callee :result)))
                   (spelled (symbol-type unit name))))
          (else (any (lambda (dummy argument)
                       (and (differ? (symbol-type callee dummy) (expression-type unit argument))
                            (format "takes ~a as ~a and is given ~a" dummy (spelled (symbol-type callee dummy))
                                    (spelled (expression-type unit argument)))))
                     dummies arguments)))))

(defun common-text (name)
  "The COMMON block NAME as Fortran writes it."
  (if (eq? name '//) "//" (str "/" name "/")))

(defun common-layouts (units)
  "(BLOCK (BLOCK UNIT BYTES TYPES)...) for each COMMON block that UNITS declare."
  (group-by first (append-map (lambda (unit)
                                (map (lambda (name)
                                       (let ((members (sort-by variable-offset (area-variables unit `(common ,name)))))
                                         (list name unit
                                               (apply max 0
                                                      (map (lambda (v) (+ (or (variable-offset v) 0)
                                                                          (or (variable-bytes v) 0)))
                                                           members))
                                               (unique (map variable-type
                                                            (remove (lambda (v)
                                                                      (variable-has? v 'equivalenced))
                                                                    members))))))
                                     (getf (unit-outline unit) :commons)))
                              units)))

(defun common-bytes (layouts)
  "The size of the COMMON block with LAYOUTS."
  (apply max (map third layouts)))

(defun common-disagreements (units)
  "A message for each COMMON block that two of UNITS give different sizes or types."
  (filter-map (lambda (`(,name (,_ ,unit ,bytes ,types) . ,others))
                (any (lambda (`(,_ ,other ,other-bytes ,other-types))
                       (cond ((and (/= bytes other-bytes) (not (eq? name '//)))
                              (format "~a has ~a bytes at ~a and ~a at ~a" (common-text name) bytes (unit-place unit)
                                      other-bytes (unit-place other)))
                             ((and types other-types (not (equal? types other-types)))
                              (format "~a holds other types at ~a than at ~a" (common-text name) (unit-place unit)
                                      (unit-place other)))
                             (else nil)))
                     others))
              (common-layouts units)))

(defun static-bytes (unit)
  "The size of the variables that UNIT declares and that last the whole run, COMMON apart."
  (sum (map (lambda (group) (apply max (map (lambda (variable) (or (variable-bytes variable) 0)) (rest group))))
            (group-by variable-area
                      (filter (lambda (variable)
                                (and (eq? (second (variable-area variable)) (unit-key unit))
                                     (not (eq? (car (variable-area variable)) 'common))
                                     (or (member (unit-kind unit) '(program module submodule))
                                         (variable-has? variable 'saved))))
                              (unit-variables unit))))))

(defun deepest-calls (program index)
  "The names on the chain of calls from the unit INDEX of PROGRAM that takes the most stack."
  (let* ((outline (program-outline program index))
         (callees (filter (lambda (callee) (positive? (unit-stack program callee)))
                          (difference (getf outline :callees) (getf outline :component)))))
    (cons (getf outline :name) (and callees (deepest-calls program (max-by (partial unit-stack program) callees))))))

(defun unit-stack (program index)
  "The bytes of the local arrays of a call of the unit INDEX of PROGRAM, and of its callees."
  (let ((outline (program-outline program index)))
    (if (eq? (getf outline :kind) 'program)
        (apply max 0 (map (partial known-stack program) (getf outline :callees)))
        (known-stack program index))))

(defun thread-stack (unit)
  "The most stack that a thread needs in a loop of UNIT that would be threaded."
  (apply max 0 (map (lambda (threading)
                      (let ((`(,bytes ,unsized)
                             (stack-demand unit (threading-loop threading) (threading-sharings threading))))
                        (if unsized *stack-budget* bytes)))
                    (and (not (getf (unit-outline unit) :library)) (chosen-threadings unit (unit-body unit))))))

(defun stack-setting (bytes)
  "A value of OMP_STACKSIZE for BYTES of arrays, with a megabyte for all else."
  (str (1+ (ceiling-div bytes 1048576)) "M"))

(defun print-memory (units)
  "Print how much memory the program of UNITS takes."
  (let* ((program (unit-program (first units)))
         (running (filter (lambda (unit) (member (unit-kind unit) '(program subroutine function))) (map viewed units)))
         (root (and running
                    (unit-ref (max-by (lambda (unit) (list (unit-stack program (unit-ref unit :index))
                                                           (if (eq? (unit-kind unit) 'program) 1 0)))
                                      running)
                              :index))))
    (print-section "Memory"
                   `(,(str (padded "static" 16)
                           (size-text (+ (sum (map static-bytes units))
                                         (sum (map (compose common-bytes rest) (common-layouts units))))))
                     ,@(and root (list (str (padded "deepest stack" 16) (size-text (unit-stack program root)) "  "
                                            (join (deepest-calls program root) " -> ")
                                            (if (any (lambda (unit) (getf (unit-outline unit) :recursive)) units)
                                                "; recursion adds to it"
                                                ""))))
                     ,(str (padded "OMP_STACKSIZE" 16) (stack-setting (apply max 0 (map thread-stack running))))))))
