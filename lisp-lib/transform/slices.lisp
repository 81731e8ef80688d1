;;; A slice of a loop: the assignments to scalars, and the constructs, that some of its statements depend on. It runs as
;;; a loop of its own before the whole, to find out ahead what those statements will meet.

(defun loop-slice (unit loop body edits unchanging)
  "The slice of BODY, the leading statements of LOOP, for EDITS, with those made. Each is (STATEMENT REPLACEMENTS). Nil
unless the loop UNCHANGING, which does all that LOOP will, leaves alone what the slice reads."
  (when-let (slice (and (not (header-obstacle unit loop)) (not (calls-procedure? (loop-control loop)))
                        (not (entered-by-jump? unit body)) (closed-slice unit body edits empty-set)))
    (let* ((statements (all-statements slice))
           (own (set-variables (difference statements (append-map second edits))))
           (read (substitute (map (lambda (variable) (list variable 0))
                                  (cons (loop-variable loop) (set-variables statements)))
                             (read-expressions statements))))
      (and (not (calls-procedure? read)) (invariant-in? unit unchanging read)
           (every (lambda (`(var ,name)) (slice-temporary? unit loop name)) own)
           slice))))

(defun set-variables (statements)
  "The variables that the assignments and loops among STATEMENTS set."
  (filter-map (match-lambda (`(assign ,_ ,target ,_) target) ((? do-loop? loop) (loop-variable loop)) (_ nil))
              statements))

(defun read-expressions (statements)
  "The expressions that the assignments, IFs and loops among STATEMENTS evaluate."
  (append-map (match-lambda (`(,(or 'assign 'if) ,_ ,_ ,expression . ,_) (list expression))
                            ((? do-loop? loop) (loop-control loop))
                            (_ nil))
              statements))

(defun closed-slice (unit body edits names)
  "The statements of BODY that EDITS and the set NAMES depend on, with EDITS made; nil if a slice cannot hold one."
  (when-let* ((slice (block slicing (sliced-block unit body edits names (lambda () (return-from slicing nil)))))
              (read (set-union names (list->set (mentioned-names (read-expressions (all-statements slice)))))))
    (if (equal? read names) slice (closed-slice unit body edits read))))

(defun sliced-block (unit body edits names fail)
  "The statements of BODY that are or hold one of EDITS, set one of NAMES, or jump. FAIL is called at one that a slice
cannot hold."
  (let ((edit-of (lambda (statement) (find (lambda (edit) (same-statement? (first edit) statement)) edits))))
    (append-map (lambda (statement)
                  (cond ((edit-of statement) (second (edit-of statement)))
                        ((and (not (any edit-of (statements-inside statement))) (passed-over? unit statement names))
                         nil)
                        ((not (fits-slice? unit statement)) (fail))
                        (else (list (map-blocks (lambda (inner) (sliced-block unit inner edits names fail))
                                                statement)))))
                body)))

(defun passed-over? (unit statement names)
  "Whether a slice can leave out STATEMENT: it always goes on to the next, and changes none of NAMES."
  (not (or (jump-targets unit statement) (early-exit unit statement)
           (any keeps-order? (append-map (partial statement-hazards unit) (running-statements (list statement))))
           (not (set-empty? (set-intersection names (written-names unit statement)))))))

(defun fits-slice? (unit statement)
  "Whether STATEMENT itself can run ahead of its loop."
  (and (matches? statement (or `(assign ,_ (var ,_) ,_) `(,(or 'if 'do 'cycle 'exit) . ,_)))
       (null? (statement-hazards unit statement))))

(defun slice-temporary? (unit loop name)
  "Whether a slice can store into the variable NAME ahead of LOOP, since each iteration sets it before it reads it."
  (when-let (variable (find-variable unit name))
    (and (eq? (variable-name variable) name) (plain-scalar? variable) (not (deferred-shape? variable))
         (not (variable-whole variable)) (member (car (variable-area variable)) '(local common module))
         (null? (variable-aliases unit variable)) (null? (used-aliases unit loop variable))
         (not (set-member? (first (scalar-exposure unit loop)) name)))))
