;;; Subroutines that only exchange pointers, as those that swap time levels do.

(defun exchange-steps (callee)
  "(POINTER SOURCE) as variables for each statement of CALLEE that aims a pointer, if all aim one whole pointer at
another and run once, in order; else nil."
  (let* ((body (unit-body callee))
         (pointer (match-lambda (`(var ,name) (when-let (variable (find-variable callee name))
                                                (and (variable-has? variable 'pointer) variable)))
                                (_ nil)))
         (steps (map (match-lambda (`(point ,_ ,to ,from) (list (pointer to) (pointer from))) (_ '(nil)))
                     (remove (lambda (statement) (statement-is? statement 'declaration 'continue))
                             (if (matches? (last body) `(return ,_ nil)) (butlast body) body)))))
    (and (every (partial every identity) steps) (not (flow-obstacle callee))
         (not (unit-has? callee 'varies-with-openmp)) (not (any (partial statement-flags callee) body))
         (null? (effects-hazards (declaration-effects callee)))
         steps)))

(defanswer moves-by-call (unit call)
  "The moves of the statement CALL, if its subroutine only exchanges pointers; else nil."
  (let ((entry (find-symbol unit (third call))))
    (when-let* ((`(,index) (and (null? (rest (symbol-ref entry :targets))) (not (symbol-has? entry 'indirect))
                                (procedure-definitions unit (third call))))
                (steps (callee-fact (unit-program unit) index '(exchange-steps) exchange-steps)))
      (let ((bindings (call-bindings unit (third call) index (drop call 3))))
        (composed-moves (map (partial map (partial exchanged-name unit index bindings)) steps))))))

(defun exchanged-name (unit index bindings variable)
  "What the pointer VARIABLE of the subroutine INDEX is in a call with BINDINGS: the name of a followed pointer of UNIT,
(own NAME) for a local of the subroutine, or nil."
  (cond ((own-dummy? variable)
         (let ((actual (lookup (variable-name variable) bindings)))
           (and (matches? actual `(var ,_)) (followed-name unit actual))))
        ((global-variable? variable) (followed-name unit `(var ,(variable-name (adopt-variable unit variable)))))
        (else (and (/= index (unit-ref unit :index)) `(own ,(variable-name variable))))))

(defun composed-moves (steps)
  "The moves that come to the same as the STEPS (POINTER SOURCE) one after the other; nil if a name is missing."
  (and (every (partial every identity) steps)
       (remove (compose pair? first)
               (fold (lambda (moves `(,pointer ,source))
                       (cons (list pointer (lookup source moves (if (pair? source) :anywhere source)))
                             (remove (lambda (move) (equal? (first move) pointer)) moves)))
                     nil steps))))
