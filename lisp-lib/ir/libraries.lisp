;;; The routines of BLAS, LAPACK and MPI, whose effects are known without their source.

(defrecord library-routine "A routine of LIBRARY, which is `blas`, `lapack` or `mpi`. MODES has a letter for each
argument, a capital for an array: r is read, w may be written, b both, s is always set, l is lent to the library for
later calls to use, and o is a handle that may stand for a procedure. EXTENTS are its `+argument-extents+`."
  (name library modes extents))

(defun routine-names (name)
  "The names that NAME stands for, which may be LETTERS:STEM."
  (match (split (str name) ":")
    (`(,letters ,stem) (map (lambda (letter) (symbol-append letter stem)) (letters-of letters)))
    (_ (list name))))

(defun letters-of (text)
  "The letters of TEXT, as symbols."
  (map (lambda (k) (string->symbol (substring text k (1+ k)))) (range (string-length text))))

(define +library-modes+
  (let ((table (make-table)))
    (dolist (`(,library ,rows) `((blas ,+blas+) (lapack ,+lapack+) (mpi ,+mpi+)))
      (dolist (`(,modes . ,names) rows)
        (dolist (name (append-map routine-names names))
          (table-set! table (if (eq? library 'mpi) (symbol-append "mpi_" name) name) (list library modes)))))
    table)
  "(LIBRARY MODES) by the name of each routine.")

(define +library-extents+
  (list->table (append-map (lambda (`(,names . ,extents))
                             (map (lambda (name) (list name extents)) (append-map routine-names names)))
                           +argument-extents+))
  "The `+argument-extents+` by the name of each routine.")

(defun mpi-name (key)
  "The name in the standard of the MPI procedure KEY, which may be a specific one of mpi_f08; nil if it is none."
  (let ((name (last (split (str key) "::"))))
    (and (string-prefix? "mpi_" name)
         (or (eq? name (str key)) (string-contains? name "_f08"))
         (string->symbol (first (split name "_f08"))))))

(defun find-library-routine (program key)
  "The library-routine that the procedure KEY is, which PROGRAM does not define; or nil."
  (when-let* ((name (or (mpi-name key) key))
              (`(,library ,modes) (table-ref +library-modes+ name))
              (whole? (not (member library (replaced-libraries program)))))
    (make-library-routine :name name :library library :modes (letters-of modes)
                          :extents (table-ref +library-extents+ name))))

(defun replaced-libraries (program)
  "The libraries whose routines may call one that PROGRAM defines in place of their own, as they may XERBLA."
  (program-fact program 'replaced-libraries
                (lambda ()
                  (let ((keys (map (lambda (index) (getf (program-outline program index) :key))
                                   (range (program-size program)))))
                    (cond ((intersection '(xerbla lsame scabs1 dcabs1) keys) '(blas lapack))
                          ((any called-by-lapack? keys) '(lapack))
                          (else nil))))))

(defun called-by-lapack? (key)
  "Whether LAPACK may have a routine named KEY, going by how it names those that are not described."
  (let ((name (str key)))
    (or (matches? (table-ref +library-modes+ key) `(,(or 'blas 'lapack) ,_))
        (and (<= 5 (string-length name)) (not (string-contains? name "::"))
             (or (any (lambda (start) (string-prefix? start name)) '("sla" "dla" "cla" "zla" "ila" "iparm" "lsamen"))
                 (and (member (substring name 0 1) '("s" "d" "c" "z")) (string-contains? name "2")
                      (member (substring name 1 3) '("ge" "gb" "po" "pb" "sy" "he" "or" "un" "tr" "tg" "tp"))))))))

(defun library-arguments (routine target arguments)
  "The ARGUMENTS of a call of TARGET in the order of ROUTINE's, with nil for an absent one; `misfit` if it takes another
number of them, and so is some other procedure."
  (let ((dummies (map second (getf (cddr target) :dummies)))
        (wanted (length (library-routine-modes routine))))
    (cond ((/= wanted (length (if (getf (cddr target) :interface) dummies arguments))) 'misfit)
          (dummies (let ((bindings (bind-arguments dummies arguments)))
                     (map (lambda (dummy) (lookup dummy bindings)) dummies)))
          (else arguments))))

(defun undescribed-keys (program index)
  "The keys that the unit INDEX of PROGRAM calls, and that have no definition, in Fortran or C, and no description."
  (let ((`(,known ,others) (partition (partial find-library-routine program)
                                      (remove (lambda (key) (or (procedure-description key) (c-routine? program key)))
                                              (getf (program-outline program index) :unresolved)))))
    (append others (and known (intersection known (misfit-keys (program-unit program index)))))))

(defun c-routine? (program key)
  "Whether a C file beside the sources of the complete PROGRAM defines KEY, and can name nothing of PROGRAM."
  (and (program-complete? program)
       (member key (program-fact program 'c-routines (lambda () (program-c-routines program))))))

(defun misfit-keys (unit)
  "The keys of library routines that UNIT calls with another number of arguments than they take."
  (append-map (lambda (`(,name . ,arguments))
                (filter-map (lambda (target)
                              (when-let (routine (find-library-routine (unit-program unit) (second target)))
                                (and (eq? (library-arguments routine target arguments) 'misfit) (second target))))
                            (symbol-ref (find-symbol unit name) :targets)))
              (append-map calls-in (unit-statements unit))))
