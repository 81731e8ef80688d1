;;; Two rows of an array that take turns, as under `now = mod(j, 2)` or a swap of two subscripts. The scalars are
;;; followed through a few rows, until they repeat.

(defun parity-value (unit rows row state expression)
  "The integer that EXPRESSION has in the iteration ROW of the loop ROWS, going by STATE, which has (VARIABLE VALUE) for
what is known; or nil. It may depend on ROW only by whether that is even."
  (constant-value unit
                  (rewrite (lambda (node)
                             (match node
                               ((or `(intrinsic ,(or 'mod 'modulo) ,operand 2) `(intrinsic iand ,operand 1))
                                (let ((value (if-let (offset (offset-from operand rows))
                                                 (+ row offset)
                                                 (constant-value unit operand))))
                                  (if (and value (>= value 0)) (mod value 2) node)))
                               (_ node)))
                           (substitute state expression))))

(defun state-after (unit rows row state statements)
  "The STATE, as in `parity-value`, after STATEMENTS of the iteration ROW of ROWS."
  (fold (lambda (state statement)
          (let ((kept (remove (lambda (`((var ,name) ,_)) (set-member? (written-names unit statement) name)) state)))
            (match statement
              (`(assign ,_ ,(and target `(var ,_)) ,value)
               (if-let (known (and (scalar-integer? unit target) (parity-value unit rows row state value)))
                   (sort (cons (list target known) kept))
                   kept))
              (_ kept))))
        state statements))

(defun state-before (unit rows)
  "The state, as in `parity-value`, of the scalars that the loop ROWS names, before it starts."
  (let ((context (statement-context unit rows)))
    (sort (filter-map (lambda (name)
                        (let ((value (and context (find-variable unit name) (scalar-integer? unit `(var ,name))
                                          (value-of unit context `(var ,name)))))
                          (and (integer? value) (list `(var ,name) value))))
                      (without (loop-index rows) (mentioned-names (loop-body rows)))))))

(defun first-turn (unit rows cells now earlier)
  "The value of the subscript EARLIER in the first iteration of ROWS, if in each its loop CELLS finds that to differ
from NOW, and to be what NOW was in the iteration before; else nil."
  (when-let* ((start (constant-value unit (loop-first rows)))
              (steady? (and (invariant-in? unit cells (list now earlier)) (not (calls-procedure? (list now earlier))))))
    (let* ((before (take-while (complement (partial same-statement? cells)) (loop-body rows)))
           (states (reverse (fold (lambda (states row)
                                    (cons (state-after unit rows row (first states) (loop-body rows)) states))
                                  (list (state-before unit rows)) (map (partial + start) (range 4)))))
           (turns (map-indexed (lambda (k state)
                                 (let ((row (+ start k)))
                                   (map (partial parity-value unit rows row (state-after unit rows row state before))
                                        (list now earlier))))
                               states)))
      (and (equal? (nth 2 states) (nth 4 states))
           (matches? turns `((,(? integer? a) ,(? integer? b)) (,b ,a) (,a ,b) (,b ,a) (,a ,b)))
           (apply /= (first turns))
           (second (first turns))))))
