;;; The faults of the compilers that the output must suit. Each has a program of its name in tests/cases/compilers.

(defrecord compiler-fault "What the COMPILER does wrong in its VERSIONS, in a SENTENCE, and the REMEDY:

  remedy      DETECT takes         and returns             telaio then
  `serial`    unit, loop           the statement at fault  leaves the loop serial
  `no-copy`   unit, loop, sharing  true                    leaves the loop serial
  `test`      unit, loop, sharing  true                    threads the loop when CONDITION holds of the variable
  `merge`     unit, loop, sharing  true                    merges the threads' copies itself, with no REDUCTION clause
  `split`     unit, loop           true                    writes PARALLEL and DO as two directives
  `list`      unit, loop           true                    does so too, and lists all that the threads are to share
  `no-chunks` unit, loop           true                    gives the loop no static schedule with a chunk size
  `warn`      unit, loop           what the sentence needs  gives the sentence as a warning
  `avoided`   is for another module to call, if any        never writes or assumes such a thing"
  (name compiler versions sentence remedy detect condition))

(defparameter *compilers* '(gfortran flang) "The compilers whose faults the output must avoid.

*compilers* => (gfortran flang)")

(define +compiler-faults+
  (list
   (make-compiler-fault
    :name 'static-result-length :compiler 'gfortran :versions "12 to 16" :remedy 'serial :detect deferred-length-call
    :sentence "keeps the length of a deferred-length function result in one static variable for all threads")
   (make-compiler-fault
    :name 'shared-block-bounds :compiler 'gfortran :versions "12 to 16" :remedy 'serial :detect varying-block
    :sentence "shares among threads the bounds and the length of an array in a BLOCK")
   (make-compiler-fault
    :name 'shared-string-copy :compiler 'gfortran :versions "12 to 16" :remedy 'serial :detect local-string-use
    :sentence "copies a shared local allocatable string for each thread before it knows the length, unless it is saved")
   (make-compiler-fault
    :name 'shared-strings-temporary :compiler 'gfortran :versions "12 to 16" :remedy 'serial
    :detect computed-strings-assignment
    :sentence "computes the new value of a deferred-length array of strings in a temporary that all threads share")
   (make-compiler-fault
    :name 'static-temporaries :compiler 'gfortran :versions "12 to 16" :remedy 'serial :detect static-temporary-use
    :sentence (str "keeps associate names and the optimizer's temporaries in static variables under -fno-automatic or "
                   "-fmax-stack-var-size, unless their procedure is RECURSIVE"))
   (make-compiler-fault
    :name 'static-recursion-check :compiler 'gfortran :versions "12 to 16" :remedy 'serial :detect checked-call
    :sentence (str "takes two threads in one procedure for recursion under -fcheck=all with -fno-automatic or "
                   "-fmax-stack-var-size; add -fcheck=no-recursion"))
   (make-compiler-fault
    :name 'shared-assigned-label :compiler 'gfortran :versions "12 to 16" :remedy 'serial :detect assigned-label-use
    :sentence "keeps an ASSIGNed label in a hidden variable that all threads share")
   (make-compiler-fault
    :name 'shared-alternate-return :compiler 'gfortran :versions "12 to 16" :remedy 'list
    :detect takes-alternate-returns?
    :sentence "keeps which alternate return a CALL took in a hidden variable that all threads share")
   (make-compiler-fault
    :name 'static-alternate-return :compiler 'gfortran :versions "12 to 16" :remedy 'serial
    :detect static-alternate-return-call
    :sentence "keeps which alternate return a callee took in one variable for all threads, under SAVE or in a host")
   (make-compiler-fault
    :name 'result-in-constructs :compiler 'gfortran :versions "12 to 16" :remedy 'no-copy :detect buried-result-copy?
    :sentence "refuses a function's name in a clause two scopes below the function; a RESULT name would do")
   (make-compiler-fault
    :name 'trips-overflow-index :compiler 'gfortran :versions "12 to 16" :remedy 'avoided :detect counting-conditions
    :sentence "counts the iterations of a parallel loop in the kind of its index, where they may not fit")
   (make-compiler-fault
    :name 'collapsed-trips-overflow :compiler 'gfortran :versions "12 to 16" :remedy 'avoided
    :detect collapsed-count-fits?
    :sentence "counts the iterations of collapsed loops together in the kind of their indices, where they may not fit")
   (make-compiler-fault
    :name 'wide-index :compiler 'gfortran :versions "12 to 16" :remedy 'serial :detect wide-index-loop
    :sentence "deals out the iterations of a loop with a 128-bit index as if that were an unsigned one of 64 bits")
   (make-compiler-fault
    :name 'repeated-call-in-bound :compiler 'gfortran :versions "12 to 16" :remedy 'avoided
    :detect control-repeats-call?
    :sentence "crashes when it optimizes a loop under a directive with the same call twice in one bound")
   (make-compiler-fault
    :name 'host-variable-copy :compiler 'gfortran :versions "12" :remedy 'no-copy :detect host-sized-copy?
    :sentence "miscompiles a clause on a host's assumed-shape or allocatable variable, or on its automatic result")
   (make-compiler-fault
    :name 'host-length-copy :compiler 'gfortran :versions "12 to 16" :remedy 'no-copy :detect host-length-copy?
    :sentence "miscompiles a clause on a host's character variable whose length is not constant")
   (make-compiler-fault
    :name 'negative-stride-copy :compiler 'gfortran :versions "12" :remedy 'test :detect strided-copy?
    :condition (lambda (array) `(intrinsic is_contiguous ,array))
    :sentence "copies an assumed-shape array wrongly when its stride is negative")
   (make-compiler-fault
    :name 'negative-extent-copy :compiler 'gfortran :versions "12 to 16" :remedy 'test :detect inverted-copy?
    :condition (lambda (array) `(> (intrinsic size ,array) 0))
    :sentence "fails to copy an array that was allocated with a negative extent")
   (make-compiler-fault
    :name 'common-on-stack :compiler 'gfortran :versions "12 to 16" :remedy 'warn :detect common-on-stack
    :sentence (str "sets aside ~a of each thread's stack at -O0 for the COMMON or EQUIVALENCE arrays that this loop "
                   "names; build with -Og or more, or raise ulimit -s and OMP_STACKSIZE"))
   (make-compiler-fault
    :name 'host-constructor-index :compiler 'gfortran :versions "12" :remedy 'avoided
    :sentence "shares with inner procedures an implicit name that their host uses only as a constructor's index")
   (make-compiler-fault
    :name 'inquired-array-hides-type :compiler 'gfortran :versions "12 to 16" :remedy 'avoided
    :sentence "takes a local array that only inquiries mention for its host's type or generic procedure of that name")
   (make-compiler-fault
    :name 'result-assigned-whole :compiler 'gfortran :versions "12" :remedy 'avoided
    :sentence "crashes when a function's own name, as an array, is assigned to an allocatable")
   (make-compiler-fault
    :name 'unsaved-threadprivate :compiler 'gfortran :versions "12 to 16" :remedy 'avoided
    :sentence "lets threads share a main program's THREADPRIVATE variable that has no SAVE")
   (make-compiler-fault
    :name 'deprecated-depend :compiler 'gfortran :versions "16" :remedy 'avoided
    :sentence "warns that depend(sink) and depend(source) are deprecated")
   (make-compiler-fault
    :name 'no-doacross :compiler 'flang :versions "19" :remedy 'avoided
    :sentence "does not compile ordered(2)")
   (make-compiler-fault
    :name 'rebased-reduction :compiler 'flang :versions "19" :remedy 'merge :detect rebased-reduction?
    :sentence "combines the wrong elements in the reduction of an array whose lower bound is not 1")
   (make-compiler-fault
    :name 'finite-identity :compiler 'flang :versions "19" :remedy 'merge :detect infinite-extreme?
    :sentence "starts a maximum at -HUGE and a minimum at HUGE, so that an infinity is lost")
   (make-compiler-fault
    :name 'wide-integer-identity :compiler 'flang :versions "19" :remedy 'merge :detect wide-extreme?
    :sentence "starts a maximum or minimum of 128-bit integers at the wrong value")
   (make-compiler-fault
    :name 'mixed-logical-reductions :compiler 'flang :versions "19" :remedy 'merge :detect odd-logical-reduction?
    :sentence "combines all the logical reductions of a file as if they had the kind and rank of the first")
   (make-compiler-fault
    :name 'rebased-dummy-copy :compiler 'flang :versions "19" :remedy 'no-copy :detect rebased-dummy-copy?
    :sentence "gives the wrong bounds to the copy of an assumed-shape array whose lower bound is not 1")
   (make-compiler-fault
    :name 'nameless-select-type :compiler 'flang :versions "19" :remedy 'serial :detect nameless-select-type
    :sentence "forgets in a parallel loop the type that a SELECT TYPE selects, unless it names the selector with =>")
   (make-compiler-fault
    :name 'joined-strings :compiler 'flang :versions "19" :remedy 'warn :detect concatenation-text
    :sentence "may fail to compile ~a in a parallel loop; if it does, write !$telaio serial above the loop")
   (make-compiler-fault
    :name 'construct-index :compiler 'flang :versions "19" :remedy 'split :detect counts-with-construct-name?
    :sentence "crashes on a PARALLEL DO that holds a DO CONCURRENT, or a loop whose index a BLOCK in it declares")
   (make-compiler-fault
    :name 'empty-chunks :compiler 'flang :versions "19" :remedy 'no-chunks :detect may-be-empty?
    :sentence "divides by zero where a loop with no iteration has a static schedule with a chunk size"))
  "Every fault that is known.")

(defun faults-with (remedy)
  "The faults of `*compilers*` that have REMEDY."
  (filter (lambda (fault) (and (eq? (compiler-fault-remedy fault) remedy)
                               (member (compiler-fault-compiler fault) *compilers*)))
          +compiler-faults+))

(defun faults-met (remedy . subject)
  "The faults with REMEDY that SUBJECT meets."
  (filter (lambda (fault) (apply (compiler-fault-detect fault) subject)) (faults-with remedy)))

(defun fault-text (fault)
  "FAULT as a sentence."
  (format "~a ~a ~a" (compiler-fault-compiler fault) (compiler-fault-versions fault) (compiler-fault-sentence fault)))

(defun fault-refusal (unit statement fault &optional variable)
  "The refusal for FAULT at STATEMENT, where it concerns VARIABLE."
  (refuse unit statement 'compiler
          (str (if variable (format "~a needs a copy for each thread, and " (variable-label variable)) "")
               (fault-text fault))
          :variable variable
          :hint (format "if ~a will not build the program, leave it out of *compilers* in a --script"
                        (compiler-fault-compiler fault))))

(defun compiler-obstacle (unit loop)
  "A refusal if some compiler would get LOOP wrong on threads, whatever its clauses; else nil."
  (or (any (lambda (fault)
             (when-let (statement ((compiler-fault-detect fault) unit loop)) (fault-refusal unit statement fault)))
           (faults-with 'serial))
      (when-let (fault (region-fault unit loop))
        (and (not (room-for-region? unit loop)) (fault-refusal unit loop fault)))
      (when-let (fault (first (faults-met 'list unit loop)))
        (and (not (variables-can-be-listed? unit loop)) (fault-refusal unit loop fault)))))

(defun region-fault (unit loop)
  "A fault for which LOOP needs a PARALLEL directive apart from its DO directive, or nil."
  (first (append (faults-met 'split unit loop) (faults-met 'list unit loop))))

(defun variables-can-be-listed? (unit loop)
  "Whether each variable that LOOP uses has its name in LOOP, and that name can stand in a clause above it."
  (not (or (contains-node? '(statement-function) loop)
           (any scoping-construct? (append (statement-ancestors unit loop) (statements-inside loop)))
           (and (unit-ref unit :result) (mentions? loop (unit-ref unit :result)))
           (unit-has? unit 'has-entries)
           (any (lambda (name) (when-let (variable (find-variable unit name)) (host-procedure unit variable)))
                (mentioned-names loop)))))

(defun clause-obstacle (unit loop sharing)
  "A refusal if SHARING cannot be written for LOOP so that every compiler gets it right; else nil."
  (let ((variable (sharing-variable sharing)))
    (cond ((not (in-clause? sharing)) nil)
          ((when-let (fault (first (faults-met 'no-copy unit loop sharing))) (fault-refusal unit loop fault variable)))
          ((and (merged-by-hand? unit loop sharing) (not (room-for-region? unit loop)))
           (refuse unit loop 'preprocessor
                   (format "the statements that would merge the copies of ~a cannot be added among these lines"
                           (variable-label variable))
                   :variable variable))
          (else nil))))

(defun fault-conditions (unit loop sharing)
  "The conditions under which the compilers get the clause for SHARING right at LOOP."
  (map (lambda (fault) ((compiler-fault-condition fault) `(var ,(variable-name (sharing-variable sharing)))))
       (and (in-clause? sharing) (faults-met 'test unit loop sharing))))

(defun warn-of-faults! (unit loops)
  "Warn of each fault that has no other remedy, at the first of the threaded LOOPS of UNIT that meets it."
  (dolist (fault (faults-with 'warn))
    (any (lambda (loop)
           (when-let (detail ((compiler-fault-detect fault) unit loop))
             (program-warn! (unit-program unit) (unit-ref unit :index) (statement-line unit loop)
                            (format (fault-text fault) detail))
             t))
         loops)))
