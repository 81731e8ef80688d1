;;; Directives, notes and assertions, and the statements that they apply to.

(defun directive-words (statement)
  "The words of the directive STATEMENT, the user's or a pass's, as symbols; nil for others."
  (match statement
    (`(directive ,_ ,_ ,text)
     (map string->symbol
          (remove (partial equal? "")
                  (fold (lambda (words separator) (append-map (lambda (w) (split w separator)) words))
                        (list text)
                        '(" " "\t" "(" ")" "," ":" "+" "-" "*" "/" "<" ">" "=" ".")))))
    (`(omp ,_ . ,clauses) (map (match-lambda (`(clause ,word . ,_) word) (word word)) clauses))
    (_ nil)))

(defun directive? (statement)
  "Whether STATEMENT is a directive, the user's or a pass's."
  (statement-is? statement 'directive 'omp))

(defun region-change (statement)
  "1 when the directive STATEMENT opens a region that must be closed, -1 when it closes one, else 0."
  (let ((words (directive-words statement)))
    (cond ((intersection (take words 4) '(do loop paralleldo enddo simd update enter exit)) 0)
          ((member (first words) '(parallel kernels target teams data task serial)) 1)
          ((and (eq? (first words) 'end)
                (member (second words) '(parallel kernels target teams data task serial)))
           -1)
          ((member (first words) '(endparallel endkernels endtarget endtask)) -1)
          (else 0))))

(defun governs-next-loop? (statement)
  "Whether STATEMENT is a directive that applies to a loop below it."
  (and (directive? statement)
       (not (string-prefix? "end" (str (first (directive-words statement)))))
       (not (member (first (directive-words statement)) '(barrier flush taskwait)))))

(defanalysis governed-statements (unit)
  "The set of the ids of UNIT's statements that lie in a region or a loop with a directive."
  (let ((found nil))
    (labels ((visit (body)
               (let ((open 0))
                 (dolist (statement body)
                   (cond ((directive? statement) (set! open (max 0 (+ open (region-change statement)))))
                         ((or (positive? open)
                              (and (any-loop? statement)
                                   (any governs-next-loop? (remarks-above unit statement))))
                          (push! (all-statements (list statement)) found))
                         (else (for-each visit (statement-blocks statement))))))))
      (visit (unit-body unit)))
    (list->set (map statement-id (flatten-once found)))))

(defun governed? (unit statement)
  "Whether a directive already applies to STATEMENT."
  (set-member? (governed-statements unit) (statement-id statement)))

(defanalysis orphaned-directive (unit)
  "A directive of UNIT that binds to a caller's parallel region, or nil."
  (let ((open 0))
    (find (lambda (statement)
            (set! open (+ open (region-change statement)))
            (and (<= open 0)
                 (not (governed? unit statement))
                 (member (first (directive-words statement))
                         '(do sections single master critical barrier atomic workshare ordered routine))))
          (filter directive? (append (unit-ref unit :declarations) (unit-statements unit))))))

(defun note-word (statement)
  "The word before the colon of the note STATEMENT, or nil."
  (match statement
    (`(note ,_ ,text) (string->symbol (string-trim (first (split text ":")))))
    (_ nil)))

(defun new-note (word text)
  "The comment `!$telaio WORD: TEXT`."
  (new-statement 'note (format "~a: ~a" word text)))

(defun closing-note? (statement)
  "Whether the note STATEMENT keeps later phases and later runs out of the statement below it.
A nest that this run has rewritten is still open to be threaded."
  (and (statement-is? statement 'note)
       (or (not (new-statement? statement)) (eq? (note-word statement) 'serial))))

(defparameter *untouched* nil
  "The (UNIT-INDEX ID) of the loops that the phases are to leave alone while a fault is looked for.")

(define +failed-tests-note+ "the same loops, for when the test above fails"
  "The serial note that closes all the statements of an ELSE block.")

(defun block-closing-note (unit statement)
  "The `+failed-tests-note+` at the start of the ELSE block that holds STATEMENT, or nil."
  (match (first (statement-ancestors unit statement))
    (`(if ,_ ,_ ,_ ,_ (,(and note `(note ,_ ,text)) . ,closed))
     (and (string-suffix? +failed-tests-note+ text) (any (partial same-statement? statement) closed) note))
    (_ nil)))

(defun left-behind? (program index)
  "Whether the unit INDEX is a procedure that PROGRAM never calls, once an earlier run has rewritten nests. That run may
have inlined the last call, and what callers told it is then no longer to be had."
  (let ((outline (and program index (program-complete? program) (outline-of program index))))
    (and (member (getf outline :kind) '(subroutine function)) (not (getf outline :escapes))
         (not (getf outline :recursive))
         (every (partial left-behind? program) (getf outline :callers))
         (closed-program? program)
         (program-fact program 'rewritten-before
                       (lambda ()
                         (any (lambda (each)
                                (any (lambda (note) (eq? (note-word note) 'rewritten))
                                     (collect-nodes '(note) (unit-body (unit-as-read program each)))))
                              (range (program-size program))))))))

(defun closed? (unit statement)
  "Whether STATEMENT is cold, or lies under a note that closes it. An assertion below the note reopens a
rewritten nest: telaio writes its notes below the assertions that it has seen."
  (let ((chain (cons statement (statement-ancestors unit statement))))
    (or (member (list (unit-ref unit :index) (source-id (statement-id statement))) *untouched*)
        (cold? unit statement) (left-behind? (unit-program unit) (unit-ref unit :index))
        (any (lambda (enclosing)
               (when-let (note (or (find closing-note? (remarks-above unit enclosing))
                                   (block-closing-note unit enclosing)))
                 (or (eq? (note-word note) 'serial)
                     (not (any (lambda (loop) (asserted-after? unit loop note)) chain)))))
             chain))))

(defun asserted-after? (unit statement note)
  "Whether STATEMENT has an assertion above it that comes after NOTE."
  (any (lambda (remark)
         (and (statement-is? remark 'assertion)
              (> (statement-rank unit remark) (statement-rank unit note))))
       (remarks-above unit statement)))

(defanalysis unit-assertions (unit)
  "The assertions that hold throughout UNIT: those in its declaration part, or after it and not
above a loop."
  (let* ((leading (take-while remark? (unit-body unit)))
         (above-loop? (starts-with-loop? (drop (unit-body unit) (length leading))))
         (assertion? (lambda (statement) (statement-is? statement 'assertion))))
    (append (filter assertion? (unit-ref unit :declarations))
            (filter (lambda (statement)
                      (and (assertion? statement)
                           (or (not above-loop?) (member (third statement) '(pure permutation)))))
                    leading))))

(defun starts-with-loop? (body)
  "Whether BODY starts with a loop, or with what telaio has written in place of one: a test, and two versions."
  (match body
    (`(,(? any-loop?) . ,_) t)
    (`((if ,_ ,_ ,_ ,_ (,note . ,_)) . ,_) :when (eq? (note-word note) 'serial) t)
    (`((if ,_ ,_ ,_ ((assign ,_ ,flag ,_)) ((assign ,_ ,flag ,_))) ,next . ,later)
     (and (occurs? flag (statement-header next)) (starts-with-loop? (cons next later))))
    (`((assign ,_ ,flag (literal (logical ,_) . ,_)) . ,later)
     (any (lambda (next) (and (statement-is? next 'if) (equal? (fourth next) flag) (starts-with-loop? (list next))))
          (take later 5)))
    (_ nil)))

(defun loop-assertions (unit loop)
  "The assertions above LOOP and those of the whole UNIT."
  (append (filter (lambda (remark) (statement-is? remark 'assertion)) (remarks-above unit loop))
          (unit-assertions unit)))

(defun asserted-names (assertions kind)
  "The names that those of ASSERTIONS which are of KIND list."
  (append-map (match-lambda (`(assertion ,_ ,(? (partial eq? kind)) . ,arguments) (map path-name arguments))
                            (_ nil))
              assertions))

(defun assertions-in-force (unit statement)
  "The assertions above STATEMENT or a construct around it, and those of the whole UNIT."
  (cond ((not (has-assertions? unit)) nil)
        ((not (find-statement unit (statement-id statement))) (unit-assertions unit))
        (else (unique (append-map (partial loop-assertions unit)
                                  (cons statement (statement-ancestors unit statement)))))))

(defanalysis has-assertions? (unit)
  "Whether UNIT has any assertion."
  (any (lambda (statement) (statement-is? statement 'assertion))
       (append (unit-ref unit :declarations) (unit-statements unit))))

(defun loop-directive (unit loop)
  "The `do` or `simd` directive that a pass has put on LOOP, or nil."
  (find (lambda (remark) (and (statement-is? remark 'omp) (intersection '(do simd) (directive-words remark))))
        (remarks-above unit loop)))

(defun collapses? (directive)
  "Whether DIRECTIVE applies to more than one loop."
  (intersection '(collapse ordered) (directive-words directive)))

(defun only-comments? (unit)
  "Whether writing UNIT would only add !$ lines to its file."
  (adds-only-comments? (public-form unit)))
