;;; Adding a USE, a procedure or a module.

(defun add-use (unit module &key only)
  "UNIT with a USE of MODULE, for all that it offers or for the names ONLY. If it has such a USE, UNIT itself.

(define unit (add-use (read-unit \"examples/kernels.f90\" 'shift) 'iso_fortran_env :only '(output_unit)))
(fortran-text (first (unit-declarations unit))) => \"use iso_fortran_env, only: output_unit\""
  (let* ((name (fortran-name module)) (action (format "use ~a" name)) (only (map fortran-name only))
         (modules (map (partial program-unit (unit-program unit)) (module-indices (unit-program unit))))
         (source (module-among modules name))
         (given? (lambda (wanted) (any (lambda (`(,from ,remote)) (and (eq? from source) (eq? remote wanted)))
                                       (name-sources modules (unit-declarations unit) wanted))))
         (wanted (remove given? only))
         (tree `(use ,name ,(and only '(:only)) ,@(map (lambda (name) `(rename ,name ,name)) wanted))))
    (if (or (member tree (use-trees (unit-declarations unit))) (and only (null? wanted)))
        unit
        (progn (when source (check-can-use action modules unit source only))
               (dolist (taken (or wanted (and source (remove given? (offered-names modules source)))))
                 (check-free-for-use action unit taken))
               (checked-unit action unit (declared-with unit (new-declaration tree)))))))

(defun offered-names (modules module)
  "The names that MODULE, which is one of MODULES, offers."
  (let* ((program (unit-program module)) (inner (map (partial program-unit program) (contained-units module))))
    (filter (partial public-in? module)
            (unique (append (unit-declared-names module) (map unit-name inner)
                            (append-map (lambda (`(use ,used ,options . ,renames))
                                          (append (map second renames)
                                                  (when-let (other (and (not (member :only options))
                                                                        (module-among modules used)))
                                                    (offered-names modules other))))
                                        (use-trees (unit-declarations module))))))))

(defun check-can-use (action modules unit module only)
  "Refuse ACTION unless UNIT can be compiled after MODULE, which is one of MODULES, and that offers the names ONLY."
  (let ((outermost (string->symbol (first (split (str (unit-key unit)) "::")))))
    (when (depends-on? modules module outermost)
      (refuse! action unit nil "the module ~a would then use itself" outermost))
    (when (and (equal? (unit-ref module :file) (unit-ref unit :file)) (> (unit-ref module :line) (unit-ref unit :line)))
      (refuse! action unit nil "it comes later in this file"))
    (when-let (missing (first (difference only (offered-names modules module))))
      (refuse! action unit nil "it offers no ~a" missing))))

(defun depends-on? (modules module name)
  "Whether MODULE, which is one of MODULES, is the module NAME or uses it."
  (or (eq? (unit-key module) name)
      (any (lambda (`(use ,used . ,_)) (when-let (other (module-among modules used)) (depends-on? modules other name)))
           (append-map (compose use-trees unit-declarations)
                       (cons module (map (partial program-unit (unit-program module)) (contained-units module)))))))

(defun check-free-for-use (action unit name)
  "Refuse ACTION if a USE that gives UNIT the NAME would clash with one of its own, or change what it means."
  (when (or (find-symbol unit name) (member name (cons (unit-name unit) (unit-declared-names unit)))
            (member name (implicit-inner-names unit))
            (member name (map second (collect-nodes '(intrinsic) (unit-body unit)))))
    (refuse! action unit nil "the name ~a is already used in ~a" name (unit-name unit))))

(defun add-procedure (units text &key in after)
  "Add the subroutine or function written in the free-form TEXT to the program of UNITS: as the last one that the unit
IN contains, or next to the unit AFTER, or else at the end. Return all the units of the changed program.

(unit-name (last (add-procedure (fortran_front_end \"examples/relax.f90\") \"subroutine tick\\nend\"))) => tick"
  (let* ((action "add a procedure") (units (current-units action units))
         (neighbour (if (or in after)
                        (unit-among units (or in after))
                        (last (remove (lambda (unit) (unit-ref unit :host)) units))))
         (host (if in neighbour (and (unit-ref neighbour :host) (parent-among units neighbour)))))
    (when (and in (not (can-contain? units host)))
      (refuse! action host nil "~a cannot contain procedures" (unit-name host)))
    (with-new-units action units neighbour host '(subroutine function) `((,(if in 'inside 'after) ,text)))))

(defun add-module (units text &key before)
  "Add the module written in the free-form TEXT to the program of UNITS, at the start of the file of the unit BEFORE, or
else of the first file. Return all the units of the changed program.

(map unit-name (add-module (fortran_front_end \"examples/relax.f90\") \"module timers\\nend\")) => (timers relax)"
  (let* ((action "add a module") (units (current-units action units))
         (file (unit-ref (if before (unit-among units before) (first units)) :file)))
    (with-new-units action units (find (lambda (unit) (equal? (unit-ref unit :file) file)) units) nil '(module)
                    `((before ,text)))))

(defun can-contain? (units unit)
  "Whether UNIT, which is one of UNITS, can have procedures after a CONTAINS."
  (and (not (eq? (unit-kind unit) 'block-data))
       (or (not (unit-ref unit :host)) (member (unit-kind (parent-among units unit)) '(module submodule)))))

(defun with-new-units (action units neighbour host kinds grafts)
  "The program of UNITS with GRAFTS made at NEIGHBOUR, which must add units of KINDS that HOST, if any, contains."
  (let* ((grafted (failing-as action (lambda () (program-with-text neighbour grafts))))
         (added (remove (lambda (unit) (member (unit-key unit) (map unit-key units))) grafted))
         (outermost (filter (lambda (unit) (eq? (unit-ref unit :host) (and host (unit-key host)))) added)))
    (unless (= (length grafted) (+ (length units) (length added)))
      (refuse! action neighbour nil "the program already has a unit of that name"))
    (unless (and outermost (subset? (map unit-kind outermost) kinds))
      (refuse! action neighbour nil "the text is not that of a ~a" (join kinds " or a ")))
    (dolist (name (map unit-name outermost))
      (cond (host (check-contained-name action units host name))
            ((not (any (lambda (unit) (member name (getf (unit-outline unit) :unresolved))) units))
             (check-global-name action units neighbour name))))
    (checked-program action neighbour grafted)))

(defun check-contained-name (action units host name)
  "Refuse ACTION if a new procedure NAME in HOST would clash with a name among UNITS, or change what one means."
  (when-let (problem (name-problem-in host name)) (refuse! action host nil "~a" problem))
  (dolist (unit units)
    (when (and (or (and (eq? (unit-ref unit :host) (unit-key host)) (not (member name (unit-declared-names unit))))
                   (any (match-lambda (`(use ,used nil . ,_)
                                       (when-let (module (module-among units used))
                                         (depends-on? units module (unit-key host))))
                                      (_ nil))
                        (use-trees (unit-declarations unit))))
               (or (find-symbol unit name) (member name (map second (collect-nodes '(intrinsic) (unit-body unit))))))
      (refuse! action unit nil "the name ~a is already used in ~a" name (unit-name unit)))))
