;;; The effects of a call of BLAS, LAPACK or MPI.

(defun library-call (unit name target arguments)
  "(ROUTINE ACTUAL...) if the call of NAME with ARGUMENTS runs TARGET, and that is a library's; else nil."
  (when-let* ((direct? (and target (not (symbol-has? (find-symbol unit name) 'indirect))
                            (null? (target-definitions unit target)) (not (procedure-description (second target)))))
              (routine (find-library-routine (unit-program unit) (second target))))
    (match (library-arguments routine target arguments)
      ('misfit nil)
      (actuals (cons routine actuals)))))

(defun note-library-call! (unit name target `(,routine . ,actuals))
  "Note a call of NAME with ACTUALS, whose TARGET is the library's ROUTINE."
  (if (eq? (library-routine-library routine) 'mpi)
      (note-mpi-call! unit (display-name name) routine actuals)
      (let ((copied (copied-actuals unit target (filter identity actuals)))
            (only? (not (or (rest (call-targets unit name)) (symbol-has? (find-symbol unit name) 'maybe-intrinsic)))))
        (note-argument-check! (display-name name) routine)
        (for-each (lambda (k mode actual)
                    (when (designator? actual)
                      (let ((passing (extent-passing unit routine actuals (nth k (library-routine-extents routine))
                                                     only?)))
                        (dolist (use (mode-uses mode))
                          (note-numeric-argument! unit actual (if (and (eq? mode 's) (not only?)) 'w mode) use passing
                                                  (and (member actual copied) t))))))
                  (range (length actuals)) (library-routine-modes routine) actuals))))

(defun note-argument-check! (label routine)
  "Note that ROUTINE, which is called LABEL, may end the run in XERBLA, if it matters which iteration does so."
  (when (and *strict-stop* (not (member label *pure-names*)) (checks-arguments? routine))
    (note-hazard! 'stop (format "~a ends the run if an argument is wrong" label) :variable label
                  :hint "leave out --strict-stop")))

(defun checks-arguments? (routine)
  "Whether ROUTINE may call XERBLA, which those of BLAS on vectors alone do not."
  (or (eq? (library-routine-library routine) 'lapack)
      (not (named-with? routine '("axp" "copy" "dot" "rot" "scal" "swap" "asum" "nrm2" "amax" "abs1")))))

(defun named-with? (routine pieces)
  "Whether the name of ROUTINE holds one of the strings PIECES."
  (any (partial string-contains? (str (library-routine-name routine))) pieces))

(defun mode-uses (mode)
  "The uses, `read` or `write`, that the letter MODE stands for."
  (case mode ((r R o) '(read)) ((w W s) '(write)) (else '(read write))))

(defun array-mode? (mode)
  "Whether the letter MODE is that of an array."
  (member mode '(R W B L)))

(defun note-numeric-argument! (unit actual mode use passing copied?)
  "Note the USE of ACTUAL, which has MODE. PASSING says which elements, if that is known."
  (let ((typed? (and passing (equal? (expression-type unit actual) (variable-type (passing-variable passing)))))
        (element? (scalar-expression? unit actual)))
    (cond ((not (array-mode? mode))
           (note-use! unit actual use :copy copied?
                      :sure (and (eq? mode 's) element? (equal? (expression-type unit actual) +default-integer+))))
          ((and element? (not (subscripted? actual))) (note-run-on! unit actual use))
          (typed? (note-use! unit actual use :call passing :copy (and copied? (eq? use 'write)))
                  (when (and copied? (eq? mode 'R)) (note-use! unit actual 'read :copy t)))
          (else (note-use! unit actual use :anywhere element? :copy copied?)))))

(defun note-run-on! (unit actual use)
  "Note the USE of ACTUAL as the start of storage that may run on through its array, its record or its COMMON block."
  (let ((parts (designator-parts actual))
        (variable (find-variable unit (designator-name actual))))
    (note-use! unit actual use :anywhere t)
    (when (and variable (not (deferred-symbol? (find-symbol unit (car (last parts))))))
      (when (or (rest parts) (variable-whole variable))
        (note-anywhere! (or (variable-whole variable) variable) use))
      (when (eq? (car (variable-area variable)) 'common)
        (note-anywhere! (whole-block variable) use)))))

(defun whole-block (variable)
  "What stands for all of the COMMON block that holds VARIABLE."
  (variable-with +anything+ :name (symbol-append "the COMMON block of " (variable-label variable))
                            :members (set-of (variable-area variable))))

(defun extent-bindings (routine actuals)
  "The (NAME ACTUAL) of each of the ACTUALS that the extents of ROUTINE have a name for."
  (filter (lambda (`(,name ,_)) (and (symbol? name) (not (eq? name '_))))
          (zip (library-routine-extents routine) actuals)))

(defun extent-passing (unit routine actuals extent only?)
  "The passing of the array that has EXTENT in a call of ROUTINE with ACTUALS, or nil. ONLY? says that the call
can run nothing else."
  (when-let* ((array? (pair? extent))
              (bindings (extent-bindings routine actuals))
              (array (if (eq? (car extent) 'filled) (second extent) extent))
              (`(,bounds ,sizes ,dense?) (array-layout unit bindings array)))
    (let* ((system (append-map (lambda (k size)
                                 (list (at-least (dimension-value 0 k) 1) (at-most (dimension-value 0 k) size)))
                               (range (length sizes)) sizes))
           (regions (list (make-region :system system)))
           (fills? (and only? dense? (eq? (car extent) 'filled)))
           (inputs (map (lambda (`(,name ,_)) (list name (make-variable :name name :type +default-integer+) t))
                        bindings)))
      (make-passing :variable (make-variable :name 'array :attributes '(dummy) :area '(dummy)
                                             :type (if (eq? (car array) 'indices) +default-integer+ (data-type routine))
                                             :shape (make-list (length bounds) '(bounds 1 (text "?"))))
                    :bindings bindings :path (list (library-routine-name routine)) :certain fills?
                    :footprint (make-footprint :read regions :write regions :fill (and fills? regions) :bounds bounds
                                               :inputs inputs)))))

(defun data-type (routine)
  "The type of the arrays of ROUTINE, which the letters of its name tell."
  (let* ((name (str (library-routine-name routine)))
         (second? (any (lambda (start) (string-prefix? start name)) '("i" "scasum" "scnrm2" "dz"))))
    (lookup (nth (if second? 1 0) (letters-of name)) '((s (real 4)) (d (real 8)) (c (complex 4)) (z (complex 8))))))

(defun array-layout (unit bindings array)
  "(BOUNDS SIZES DENSE?) for the ARRAY of some extents: it is used from 1 to SIZES, and all of that if DENSE?. A vector
with gaps counts as a row of a matrix. Nil if an option that decides it is not known."
  (let ((value (partial extent-size bindings)))
    (match array
      (`(indices ,size) (array-layout unit bindings `(vector ,size 1)))
      (`(matrix ,rows ,columns ,leading)
       (and (value rows) (value columns)
            (list `((1 ,(value leading)) (1 ,(value columns))) (list (value rows) (value columns)) nil)))
      (`(vector ,size ,increment)
       (when-let (size (value size))
         (match (if (integer? increment) increment (constant-value unit (lookup increment bindings)))
           ((or 1 -1) (list `((1 ,size)) (list size) t))
           (0 '(((1 1)) (1) nil))
           ((? integer? step) (list `((1 ,(abs step)) (1 ,size)) (list 1 size) nil))
           (_ (list `((1 ,(value increment)) (1 nil)) (list 1 size) nil))))))))

(defun extent-size (bindings size)
  "SIZE, of some extents, in terms of the values on entry; nil if it hangs on an option that is no literal."
  (match size
    (`(min ,a ,b) (extreme-value 'min (extent-size bindings a) (extent-size bindings b)))
    (`(if ,option ,letter ,then ,otherwise)
     (match (lookup option bindings)
       (`(literal (character ,_) ,text . ,_) :when (member (substring text 0 1) '("'" "\""))
        (extent-size bindings (if (eq? (string-upcase (substring text 1 2)) letter) then otherwise)))
       (_ nil)))
    (name (poly-atom `(entry ,name)))))

(defun library-call-sizes (unit name arguments)
  "For a call of BLAS or LAPACK by NAME, the ARGUMENTS whose product tells its work, or (unknown); else nil."
  (when-let* ((`(,routine . ,actuals) (library-call unit name (first (call-targets unit name)) arguments))
              (numeric? (not (eq? (library-routine-library routine) 'mpi))))
    (let ((bindings (extent-bindings routine actuals)))
      (if (library-routine-extents routine)
          (take (filter-map (lambda (size) (lookup size bindings))
                            (if (named-with? routine '("trs")) '(m nrhs n n n) '(m k n n n)))
                (work-degree routine))
          '(unknown)))))

(defun work-degree (routine)
  "The power of the size with which the work of ROUTINE, whose extents are known, grows."
  (cond ((or (named-with? routine '("gtsv" "gbsv"))
             (not (contains-node? '(matrix) (library-routine-extents routine))))
         1)
        ((named-with? routine '("mv" "trsv" "ger" "lacpy" "laset")) 2)
        (else 3)))
