;;; Print the kinds of node, attribute and storage that the model does not list, and then why a parallel loop stays
;;; serial once it holds a statement, an expression, an attribute or a storage of a kind that is new.

(use-internal unlisted-kinds)

(define unit (read-unit "examples/kernels.f90" 'multiply))

(defun reason-in (changed)
  "The kind of the first reason against the outer loop of the unit CHANGED."
  (refusal-kind (first (loop-refusals changed 'i))))

(defun with-body (. statements)
  "The unit with STATEMENTS as the body of its innermost loop."
  (let ((inner (find-loop unit 'k)))
    (replace-statement unit inner (list (loop-with inner :body statements)))))

(defun with-field (key value)
  "The unit with VALUE under KEY in the symbol of a."
  (unit-with unit :symbols (map (match-lambda (`(symbol a . ,fields) `(symbol a ,@(putf fields key value)))
                                              (other other))
                                (unit-symbols unit))))

(println (unlisted-kinds))
(println (map reason-in (list (with-body (new-statement 'teleport))
                              (with-body (new-assignment '(element c (var i) (var j)) '(oracle 1)))
                              (with-field :attributes '(entangled))
                              (with-field :storage '(elsewhere)))))
