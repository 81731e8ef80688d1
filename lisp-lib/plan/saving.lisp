;;; Keeping the main thread's stack within its default size: large locals are saved, and a program that would
;;; still outgrow it is left as it is.

(defphase save-arrays (unit)
  "Keep large local arrays off the stack, where -fopenmp would move them."
  (let* ((saved (and (locals-to-save unit) (can-save-locals? unit) (locals-to-save unit)))
         (left (unsaved-bytes unit saved)))
    (when (> left *main-stack*)
      (program-warn! (unit-program unit) (unit-ref unit :index) (unit-ref unit :line)
                     (format "the local arrays of ~a take ~a of stack; raise the limit with ulimit -s and OMP_STACKSIZE"
                             (unit-name unit) (megabytes left))))
    (fold (lambda (result `(,construct . ,own)) (with-saved result construct own))
          unit (group-by (partial declaring-block unit) saved))))

(defun locals-to-save (unit)
  "As many of UNIT's locals that could be saved, largest first, as leave the others well within the budget."
  (and (member (unit-kind unit) '(subroutine function program))
       (> (locals-bytes unit (stack-locals unit)) *stack-budget*)
       (let next ((left (sort-by (lambda (local) (- (local-bytes unit local)))
                                 (filter (partial savable-in? unit) (stack-locals unit)))))
         (and (> (locals-bytes unit left) (/ *stack-budget* 4))
              (cons (first left) (next (rest left)))))))

(defun unsaved-bytes (unit saved)
  "The stack that UNIT is known to take once its locals SAVED are static."
  (+ (sum (filter-map (partial known-bytes unit) (difference (stack-locals unit) saved)))
     (round (temporary-bytes unit (unit-statements unit)))))

(defun allows-save? (unit)
  "Whether the text of UNIT lets its locals be saved."
  (not (or (intersection '(recursive pure elemental opaque-declarations varies-with-openmp) (unit-ref unit :attributes))
           (getf (unit-outline unit) :recursive) (getf (unit-outline unit) :library) (closed-to-declarations? unit)
           (and *comments-only* (not (has-line-for-save? (program-unit (unit-program unit) (unit-ref unit :index))))))))

(defun has-line-for-save? (unit)
  "Whether a SAVE can follow the declarations of UNIT, which is as it was read, with no change to another line."
  (only-comments? (unit-with unit :declarations (append (unit-ref unit :declarations) (list (save-statement nil))))))

(defun can-save-locals? (unit)
  "Whether only one call of UNIT can be active at a time, as far as the program shows. telaio itself threads no loop
that reaches so large a frame by name."
  (and (allows-save? unit) (not (called-in-parallel? unit)) (not (called-back-on-threads? unit))))

(defun called-back-on-threads? (unit)
  "Whether a call that is chosen at run time may bring threads to UNIT."
  (let ((program (unit-program unit)))
    (and (member (unit-ref unit :index) (reached-indirectly program))
         (program-fact program 'threads-indirect-calls
                       (lambda ()
                         (any (compose may-thread-callbacks? (partial program-unit program))
                              (range (program-size program))))))))

(defun may-thread-callbacks? (unit)
  "Whether UNIT has a directive or a `pure` assertion. Nothing else puts on threads a call that may save its locals."
  (any (lambda (node) (or (statement-is? node 'directive) (eq? (third node) 'pure)))
       (collect-nodes '(directive assertion) (list (unit-ref unit :declarations) (unit-body unit)))))

(defun savable? (variable)
  "Whether VARIABLE is one of the user's locals, and would behave the same if it were saved."
  (not (or (variable-has? variable 'new) (variable-has? variable 'dummy)
           (any (partial type-has? (variable-type variable)) '(initialized allocatables procedures)))))

(defun savable-in? (unit variable)
  "Whether VARIABLE can be saved, and no threads of UNIT each need their own. A main program runs only once."
  (if-let (construct (declaring-block unit variable))
      (and (savable? variable) (not *comments-only*)
           (not (or (governed? unit construct) (statement-flags unit construct)
                    (any (lambda (around) (statement-is? around 'do-concurrent))
                         (statement-ancestors unit construct)))))
      (and (not (block-local? variable))
           (if (eq? (unit-kind unit) 'program) (not (variable-has? variable 'new)) (savable? variable)))))

(defun save-statement (variables)
  "A SAVE statement for VARIABLES. Only the OpenMP build needs it, so under --comments-only it stands behind !$."
  (let ((text (str "save " (join (map variable-label variables) ", "))))
    (if *comments-only* (conditional-line text) (new-statement 'declaration 'save text))))

(defun with-saved (unit construct arrays)
  "UNIT with a SAVE statement for ARRAYS, in the BLOCK CONSTRUCT or, if that is nil, among its own declarations."
  (let ((saving (list (new-note 'stack "-fopenmp would move these large arrays to the stack")
                      (save-statement arrays)))
        (marked (unit-with unit :symbols (map (partial marked-saved (map variable-name arrays)) (unit-symbols unit)))))
    (if construct
        (let ((declaration
               (last (take-while (lambda (statement) (statement-is? statement 'declaration)) (last construct)))))
          (replace-statement marked declaration (cons declaration saving)))
        (unit-with marked :declarations (append (unit-ref unit :declarations) saving)))))

(defun marked-saved (names entry)
  "The symbol ENTRY with the attribute `saved`, if it is one of NAMES."
  (if (member (second entry) names)
      `(symbol ,(second entry) ,@(putf (cddr entry) :attributes (cons 'saved (symbol-ref entry :attributes))))
      entry))

(defun moved-frame-bytes (unit)
  "The bytes that -fopenmp newly puts on the stack for a call of UNIT, once the phases have run. A RECURSIVE
procedure has its locals there anyway."
  (- (unsaved-bytes unit (and (phase-enabled? 'save-arrays) (locals-to-save unit) (allows-save? unit)
                              (not (called-back-on-threads? unit)) (locals-to-save unit)))
     (if (unit-has? unit 'recursive) (sum (filter-map (partial known-bytes unit) (stack-locals unit))) 0)))

(defun moved-stack (program index)
  "The most that `moved-frame-bytes` adds up to along the calls from the unit INDEX of PROGRAM."
  (deepest-stack program index 'moved-stack moved-frame-bytes))

(defun heaviest-unit (program index)
  "The unit with the largest frame on the deepest calls from the unit INDEX of PROGRAM."
  (let* ((outline (outline-of program index))
         (callee (when-let (callees (difference (getf outline :callees) (getf outline :component)))
                   (max-by (partial moved-stack program) callees))))
    (if (and callee (> (* 2 (moved-stack program callee)) (moved-stack program index)))
        (heaviest-unit program callee)
        index)))

(defun has-openmp-directives? (program)
  "Whether PROGRAM has OpenMP directives already, and so is built for them."
  (any (lambda (index) (any (lambda (node) (eq? (third node) 'omp))
                            (collect-nodes '(directive) (unit-body (program-unit program index)))))
       (range (program-size program))))

(defun overflowing-root (program)
  "The unit of PROGRAM below which -fopenmp would put more on the main stack than that holds, or nil."
  (when-let* ((mains (filter (lambda (index) (eq? (getf (program-outline program index) :kind) 'program))
                             (own-units program)))
              (root (max-by (partial moved-stack program) (append mains (reached-indirectly program)))))
    (and (> (moved-stack program root) *main-stack*) (not (has-openmp-directives? program)) root)))

(defphase check-stack (program)
  "Leave a program as it is if -fopenmp would put more on its stack than that holds."
  (when-let* ((root (overflowing-root program))
              (heaviest (heaviest-unit program root)))
    (program-warn! program heaviest (getf (outline-of program heaviest) :line)
                   (format (str "nothing is changed: -fopenmp would move ~a to the stack, most of it in ~a; make its "
                                "large arrays allocatable, or raise ulimit -s and (set! *main-stack* BYTES) "
                                "in a script")
                           (megabytes (moved-stack program root)) (getf (outline-of program heaviest) :name)))
    (for-each disable-phase! (enabled-phases))))
