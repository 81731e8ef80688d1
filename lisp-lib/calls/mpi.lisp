;;; The effects of a call of MPI. A buffer that one call is lent, as by MPI_Irecv, may be used by any later one.

(defun note-mpi-call! (unit label routine actuals)
  "Note a call of MPI's ROUTINE, which is called LABEL, with ACTUALS."
  (let ((program (unit-program unit)))
    (unless (member label *pure-names*)
      (note-hazard! 'communication (format "~a is a call of MPI, and those stay in order" label) :variable label))
    (for-each (lambda (mode actual)
                (when (designator? actual)
                  (dolist (use (mode-uses mode))
                    (if (array-mode? mode) (note-run-on! unit actual use) (note-use! unit actual use)))))
              (library-routine-modes routine) actuals)
    (dolist (`(,variable . ,paths) (lent-globals program)) (note-loan! label (adopt-variable unit variable) paths))
    (when (or (extends-mpi? program) (and (resumes? unit routine actuals) (not (closed-program? program))))
      (note-lent! +anything+)
      (note-shape! +anything+ 'write))))

(defun note-lent! (variable)
  "Note that MPI may read and write any part of VARIABLE."
  (note-anywhere! variable 'read)
  (note-anywhere! variable 'write))

(defun note-loan! (label variable paths)
  "Note that the call of LABEL may read and write what the lists of components PATHS lead to in VARIABLE."
  (if (member nil paths)
      (note-lent! variable)
      (let* ((regions (map (lambda (path) (make-region :path path)) paths))
             (passing (make-passing :variable variable :path (list label) :paths paths
                                    :footprint (make-footprint :read regions :write regions))))
        (dolist (mode '(read write))
          (push! (make-reference :variable variable :mode mode :indirect t :call passing :early *within-expression*
                                 :parts `((,(variable-name variable))))
                 *references*)))))

(defun extends-mpi? (program)
  "Whether PROGRAM makes a call of MPI that is not described, which may leave it a procedure to run or memory to use."
  (program-fact program 'extends-mpi
                (lambda ()
                  (any (lambda (index)
                         (any (lambda (key) (or (mpi-name key) (string-prefix? "pmpi_" (str key))))
                              (undescribed-keys program index)))
                       (range (program-size program))))))

(defun resumes? (unit routine actuals)
  "Whether a call of ROUTINE with ACTUALS may use a buffer, or run a procedure, that code out of sight gave MPI."
  (or (any (lambda (start) (string-prefix? (str "mpi_" start) (str (library-routine-name routine))))
           +resuming-mpi-calls+)
      (member '(var mpi_bottom) actuals)
      (any (lambda (mode actual)
             (and (eq? mode 'o)
                  (not (match actual
                         (`(var ,name) (eq? (symbol-ref (find-symbol unit name) :class) 'constant))
                         (_ nil)))))
           (library-routine-modes routine) actuals)))

(defun note-own-loans! (unit name)
  "Note a use of the variables of UNIT that it or its callees lend to MPI, by a call of NAME that may reach MPI."
  (dolist (`(,variable ,path) (lookup (unit-ref unit :index) (loans (unit-program unit))))
    (when-let (own (and (not (global-variable? variable)) (find-variable unit (variable-name variable))))
      (note-loan! (display-name name) own (list path)))))

(defun lent-globals (program)
  "(VARIABLE PATH...) for what PROGRAM lends to MPI, and other procedures or later calls can reach."
  (program-fact program 'lent-globals
                (lambda ()
                  (filter-map (lambda (`(,variable . ,alike))
                                (and (or (global-variable? variable)
                                         (intersection '(saved captured) (variable-attributes variable)))
                                     (cons variable (unique (map second alike)))))
                              (group-by first (append-map second (loans program)))))))

(defun loans (program)
  "(INDEX LOANS) for each unit of PROGRAM that lends storage to MPI, itself or through its callees."
  (program-fact program 'loans
                (lambda ()
                  (let ((lent (make-table)))
                    (let visit ((pending (filter (lambda (index)
                                                   (any mpi-name (getf (program-outline program index) :unresolved)))
                                                 (range (program-size program)))))
                      (when-let (`(,index . ,others) pending)
                        (let* ((own (unit-loans (program-unit program index) lent))
                               (grown? (> (length own) (length (table-ref lent index)))))
                          (when grown? (table-set! lent index own))
                          (visit (if grown? (union others (getf (outline-of program index) :callers)) others)))))
                    (table->list lent)))))

(defun unit-loans (unit lent)
  "The `lent-storage` of all that UNIT lends to MPI, given the table LENT of the same for other units."
  (unique (append-map (partial lent-storage unit)
                      (append-map (lambda (`(,name . ,arguments))
                                    (append-map (partial lent-actuals unit lent name arguments)
                                                (call-targets unit name)))
                                  (append-map calls-in (unit-statements unit))))))

(defun lent-actuals (unit lent name arguments target)
  "Those ARGUMENTS of a call of NAME that its TARGET lends to MPI, given the table LENT."
  (if-let (`(,routine . ,actuals) (library-call unit name target arguments))
      (filter-map (lambda (mode actual) (and (member mode '(l L)) actual)) (library-routine-modes routine) actuals)
      (append-map (lambda (index)
                    (when-let (dummies (map variable-name (filter own-dummy? (map first (table-ref lent index)))))
                      (let ((defined (unit-ref (program-unit (unit-program unit) index) :dummies)))
                        (filter-map (lambda (`(,dummy ,actual))
                                      (and (or (member dummy dummies) (not (member dummy defined))) actual))
                                    (bind-arguments defined (place-passed-object unit target name arguments))))))
                  (target-definitions unit target))))

(defun lent-storage (unit actual)
  "Each (VARIABLE PATH) that holds something which MPI may reach from the buffer ACTUAL. It stays within an allocatable
component."
  (when-let* ((parts (and (designator? actual) (designator-parts actual)))
              (variable (find-variable unit (car (first parts)))))
    (let* ((entries (map (lambda (part) (find-symbol unit (car part))) parts))
           (pointer? (any (lambda (entry) (symbol-has? entry 'pointer)) entries))
           (within? (and (not pointer?) (symbol-has? (last entries) 'allocatable)
                         (not (any (lambda (entry) (symbol-has? entry 'parent)) entries)))))
      (append (match (symbol-ref (first entries) :storage)
                (`(associate ,selector) (lent-storage unit selector))
                (`(common . ,_) `((,(whole-block variable) nil)))
                (_ `((,variable ,(and within? (map car (rest parts)))))))
              (and pointer? `((,+any-target+ nil)))))))
