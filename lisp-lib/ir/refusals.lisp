;;; Why something was not done.

(defrecord refusal "Why something was not done. LINE and OTHER-LINE are the two places at odds,
CALL-PATH the procedures through which the cause is reached, and HINT the way out.

(refusal-kind (make-refusal :kind 'shape)) => shape"
  (kind variable line other-line message call-path hint))

(defun refuse (unit statement kind message &key variable other call-path hint)
  "A refusal of KIND at STATEMENT, and at the statement OTHER.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(refusal-message (refuse unit (find-loop unit 'i) 'shape \"too plain\")) => \"too plain\""
  (make-refusal :kind kind :message message :call-path call-path :hint hint
                :variable (if (variable? variable) (variable-label variable) variable)
                :line (statement-line unit statement)
                :other-line (and other (statement-line unit other))))

(defun refusal-text (unit action refusal)
  "REFUSAL of ACTION in UNIT as a message."
  (format "~a:~a: cannot ~a: ~a" (unit-ref unit :file) (refusal-line refusal) action
          (refusal-message refusal)))

(defanalysis closed-to-declarations? (unit)
  "Whether no line can be added where the declarations of UNIT end, since that is within an included file or a macro."
  (let* ((hidden? (lambda (statement) (member 'unreachable (statement-flags unit statement))))
         (declarations (reverse (unit-ref unit :declarations)))
         (boundaries (take-while (lambda (statement) (statement-is? statement 'boundary)) declarations)))
    (if (unit-body unit)
        (every hidden? (cons (first (unit-body unit)) boundaries))
        (and declarations (every hidden? (if boundaries declarations (take declarations 1)))))))

(defun end-hidden? (unit loop)
  "Whether LOOP may end within an included file or a macro, so that no statement can be added after it."
  (when-let (following (next-statement unit loop)) (member 'unreachable (statement-flags unit following))))

(defun text-obstacle (unit statement)
  "Why the text of STATEMENT cannot be moved, copied or rewritten, or nil.

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(text-obstacle unit (find-loop unit 'i)) => nil"
  (or (and (unit-has? unit 'varies-with-openmp)
           (refuse unit statement 'preprocessor "the text of this unit depends on _OPENMP"))
      (any (lambda (inner)
             (cond ((statement-flags unit inner)
                    (refuse unit inner 'preprocessor
                            "this statement is included, behind !$ or made by a macro"))
                   ((statement-is? inner 'boundary)
                    (refuse unit inner 'preprocessor "the nest holds an INCLUDE or # line"))
                   ((statement-is? inner 'opaque 'declaration 'entry 'assign-label 'assigned-goto
                                   'directive 'block)
                    (refuse unit inner 'statement "this statement cannot be moved or copied"))
                   ((and (eq? (note-word inner) 'rewritten) (not (new-statement? inner)))
                    (refuse unit inner 'statement "it holds a nest that an earlier run has rewritten"))
                   (else nil)))
           (all-statements (list statement)))))
