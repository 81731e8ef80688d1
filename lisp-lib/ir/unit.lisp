;;; Units and their symbol tables.

(defun unit-ref (unit key)
  "The field KEY of UNIT.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(unit-ref unit :dummies) => (n a b)"
  (getf (cdr unit) key))

(defun unit-with (unit . changes)
  "UNIT with the fields in the property list CHANGES replaced.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(unit-body (unit-with unit :body nil)) => nil"
  (cons 'unit (apply putf (cdr unit) changes)))

(defun unit? (value)
  "Whether VALUE is a unit.

(unit? '(var a)) => nil"
  (matches? value `(unit ,(? keyword?) . ,_)))

(defun unit-name (unit)
  "The name of UNIT.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(unit-name unit) => shift"
  (unit-ref unit :name))
(defun unit-key (unit)
  "The global name of UNIT.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(unit-key unit) => shift"
  (unit-ref unit :key))
(defun unit-kind (unit)
  "Whether UNIT is a program, subroutine, function, module...

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(unit-kind unit) => subroutine"
  (unit-ref unit :kind))
(defun unit-body (unit)
  "The executable statements of UNIT.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(map statement-kind (unit-body unit)) => (do)"
  (unit-ref unit :body))
(defun unit-symbols (unit)
  "The symbol table of UNIT, as a list.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(length (unit-symbols unit)) => 4"
  (unit-ref unit :symbols))

(defun added-symbol? (entry)
  "Whether a pass added the symbol ENTRY, as a variable or to reserve a name."
  (symbol-has? entry 'new))

(defanalysis added-symbols (unit)
  "The symbols that passes have put at the end of UNIT's table."
  (reverse (take-while added-symbol? (reverse (unit-symbols unit)))))

(defun declared-symbols (unit)
  "The symbols of UNIT but the `added-symbols`."
  (let ((symbols (unit-symbols unit)) (added (added-symbols unit)))
    (if added (take symbols (- (length symbols) (length added))) symbols)))

(defanalysis dormant-names (unit)
  "The many COMMON variables that UNIT declares and never uses. Analysis takes them for variables that only callees
name, until a pass mentions one."
  (when-let (names (unit-ref unit :dormant))
    (and (not (intersection (mentioned-names (unit-body unit)) names)) names)))

(defun awake (unit)
  "UNIT with a variable for each of its `dormant-names` too."
  (if (unit-ref unit :dormant) (unit-with unit :dormant nil) unit))

(defanalysis active-symbols (unit)
  "The `declared-symbols` of UNIT but the dormant ones."
  :scope statement
  (if-let (dormant (and (dormant-names unit) (list->set (dormant-names unit))))
      (remove (lambda (entry) (set-member? dormant (second entry))) (declared-symbols unit))
      (declared-symbols unit)))

(defun unit-program (unit)
  "The program that UNIT belongs to.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(integer? (unit-program unit)) => t"
  (unit-ref unit :program))

(defun unit-has? (unit attribute)
  "Whether UNIT has ATTRIBUTE, such as `pure` or `recursive`."
  (and (member attribute (unit-ref unit :attributes)) t))

(defun find-unit (units name)
  "The unit called NAME among UNITS.

(unit-name (find-unit (fortran_front_end \"examples/kernels.f90\") 'wave)) => wave"
  (or (find (lambda (unit) (or (eq? (unit-key unit) name) (eq? (unit-name unit) name))) units)
      (error "no unit is called ~a; there are: ~a" name (join (map unit-name units) ", "))))

(defun symbol-ref (entry key)
  "The field KEY of the symbol table ENTRY.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(symbol-ref (find-symbol unit 'a) :type) => (real 8)"
  (getf (cddr entry) key))

(defun symbol-has? (entry attribute)
  "Whether the symbol table ENTRY has ATTRIBUTE.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(symbol-has? (find-symbol unit 'n) 'intent-in) => t"
  (and (member attribute (symbol-ref entry :attributes)) t))

(defun deferred-symbol? (entry)
  "Whether the symbol ENTRY is allocatable or a pointer."
  (or (symbol-has? entry 'allocatable) (symbol-has? entry 'pointer)))

(defanalysis declared-table (unit)
  "A table from the name of each of UNIT's `declared-symbols` to its entry."
  :scope statement
  (list->table (map (lambda (entry) (list (second entry) entry)) (declared-symbols unit))))

(defanalysis added-table (unit)
  "The same for its `added-symbols`."
  (list->table (map (lambda (entry) (list (second entry) entry)) (added-symbols unit))))

(defun find-symbol (unit name)
  "UNIT's symbol table entry for NAME, or nil.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(find-symbol unit 'z) => nil"
  (or (table-ref (declared-table unit) name) (table-ref (added-table unit) name)))

(defun display-name (name)
  "NAME as the user wrote it, without the suffix that keeps scopes apart."
  (let ((text (symbol->string name)))
    (if (string-contains? text "@") (string->symbol (first (split text "@"))) name)))

(defanalysis origin-table (unit)
  "A table from the id of each source statement of UNIT to its origin."
  :scope statement
  (list->table (map (lambda (origin) (list (second origin) origin)) (unit-ref unit :origins))))

(defun statement-origin (unit statement)
  "The (origin ID LINE COLUMN FILE FLAG...) of what STATEMENT was copied from, or nil."
  (table-ref (origin-table unit) (source-id (statement-id statement))))

(defun statement-line (unit statement)
  "The source line of STATEMENT; that of UNIT itself if a pass made it.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(- (statement-line unit (find-loop unit 'i)) (unit-ref unit :line)) => 5"
  (or (third (statement-origin unit statement)) (unit-ref unit :line)))

(defun statement-file (unit statement)
  "The file that holds STATEMENT."
  (or (nth 4 (statement-origin unit statement)) (unit-ref unit :file)))

(defun statement-flags (unit statement)
  "Which of `conditional`, `frozen` and `unreachable` hold for STATEMENT."
  (drop (statement-origin unit statement) 5))

(defun conditional-statement? (unit statement)
  "Whether STATEMENT runs only in the OpenMP build."
  (and (member 'conditional (statement-flags unit statement)) t))

(defun read-unit (path name)
  "The unit called NAME in the Fortran file or folder PATH.

(unit-kind (read-unit \"examples/kernels.f90\" 'multiply)) => subroutine"
  (find-unit (fortran_front_end path) name))

(defanalysis has-conditional? (unit origins)
  "Whether one of the statements with ORIGINS is behind !$."
  :scope tree
  (occurs? 'conditional origins))

(defun statement-scope (unit)
  "(DECLARED ADDED): the symbols that UNIT's source has and those that passes added, if what a statement of UNIT does
depends on no other statement. Versions of a unit with the same DECLARED then share what is known of statements."
  (and (not (contains-node? '(associate select-type select-rank point assertion directive)
                            (list (unit-body unit) (unit-ref unit :declarations))))
       (not (has-conditional? unit (unit-ref unit :origins)))
       (list (cons (null? (dormant-names unit)) (declared-symbols unit)) (added-symbols unit))))
