;;; Tests of the team: whether a region is open already, and how many threads a new one would have. They stand behind
;;; !$, so the serial build needs no OpenMP library.

(define +team-queries+ '((omp_get_level (integer 4)) (omp_get_max_threads (integer 4)))
  "The functions of the OpenMP library that a test may call, with their types.")

(defun can-ask-team? (unit)
  "Whether UNIT can call the `+team-queries+`: each name means that function there, or can be declared so."
  (every (lambda (`(,name ,_))
           (and (null? (program-definitions (unit-program unit) name)) (not (member name (implicit-inner-names unit)))
                (not (any (lambda (block) (construct-declares? unit block name)) (scoping-constructs unit)))
                (if (name-declared? unit name) (library-function? unit name) (not (may-import? unit)))))
         +team-queries+))

(defun library-function? (unit name)
  "Whether NAME, which is visible in UNIT, is the library's: UNIT calls it as an external, or sees all of omp_lib."
  (if-let (entry (find-symbol unit name))
      (matches? (symbol-ref entry :targets) `((target ,(? (partial eq? name)) . ,_)))
      (name-declared? unit 'omp_get_ancestor_thread_num)))

(defun may-import? (unit)
  "Whether UNIT may see names that telaio does not. A module that was not given hides every intrinsic."
  (or (unit-has? unit 'opaque-declarations) (name-declared? unit 'selected_char_kind)))

(defun team-query! (unit name)
  "A call of the team query NAME, which is declared if need be; within `edit-unit`."
  (unless (or (name-declared? unit name) (find-symbol unit name))
    (once-in-edit name (lambda ()
                         (add-symbol! `(symbol ,name :class procedure :type ,(lookup name +team-queries+)
                                               :attributes (new))))))
  `(function ,name))

(defun with-queries-declared (unit)
  "UNIT with an interface for each team query that has been declared in it. Builds such as fpm's allow no implicit one."
  (let ((line (partial new-statement 'declaration 'interface))
        (written (map fourth (declarations-of unit 'interface))))
    (match (filter (lambda (name) (and (symbol-has? (find-symbol unit name) 'new)
                                       (not (member (first (query-interface name)) written))))
                   (map first +team-queries+))
      ('nil unit)
      (names (unit-with unit :declarations
                        (append (unit-ref unit :declarations)
                                (map line `("interface" ,@(append-map query-interface names) "end interface"))))))))

(defun query-interface (name)
  "The lines of the interface body for the team query NAME."
  (list (format "integer(4) function ~a()" name) "end function"))

(defun with-team-test (unit test alone? trips make)
  "The statements that MAKE returns for a flag, within `edit-unit`. The flag says that TEST is nil or holds, that no
region is open if ALONE?, and that TRIPS is nil or has an iteration for each thread. With neither, MAKE is given TEST."
  (if-let (conditions (append (and alone? `((== ,(team-query! unit 'omp_get_level) 0)))
                              (and trips `((>= ,trips ,(team-query! unit 'omp_get_max_threads))))))
      (let ((flag (team-flag! unit)))
        `(,(new-assignment flag (or test '(literal (logical 4) ".true." nil)))
          ,(new-directive `(clause narrow nil ,flag ,(conjunction conditions)))
          ,@(make flag)))
      (make test)))

(defun team-flag! (unit)
  "The one logical variable for the tests that an `edit-unit` writes. Each is used up at once, and outside any region of
UNIT."
  (once-in-edit 'team-flag (lambda () `(var ,(declare-variable! unit 'use_threads :type '(logical 4))))))

(defun team-size! (unit)
  "(VARIABLE STATEMENT...): statements that give a variable the number of threads that a region would have, within
`edit-unit`."
  (let ((size (once-in-edit 'team-size (lambda () `(var ,(declare-variable! unit 'bands :type +default-integer+))))))
    (list size (new-assignment size 1)
          (conditional-line (format "~a = ~a()" (second size) (second (team-query! unit 'omp_get_max_threads)))))))
