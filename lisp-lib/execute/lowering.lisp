;;; Lowering an expression to postfix, and from there to three-address code.

(defun postfix (expression)
  "EXPRESSION as a list of operands and operators. An operator is (HEAD COUNT [NAME]), after its COUNT operands.

(postfix '(+ (var a) (* 2 (element b (var i))))) => ((var a) 2 (var i) (element 1 b) (* 2) (+ 2))"
  (match expression
    ((or 'nil (? integer?) `(,(or 'var 'literal 'text 'implied-do) . ,_)) (list expression))
    (`(component ,base ,name . ,subscripts)
     `(,@(append-map postfix (cons base subscripts)) (component ,(1+ (length subscripts)) ,name)))
    (`(,(and head (or 'element 'function 'intrinsic 'statement-function 'keyword 'array 'structure 'type-spec
                      'bound-function 'defined-operation))
       ,name . ,operands)
     `(,@(append-map postfix operands) (,head ,(length operands) ,name)))
    (`(,(and head (or (? binary-operator?) 'neg 'pos 'not 'paren 'range 'substring 'complex)) . ,operands)
     `(,@(append-map postfix operands) (,head ,(length operands))))
    (`(,head . ,_) (uncovered "~a" (lookup head '((jump "alternate returns") (coindexed "coarrays")) head)))))

(defun operator-token? (token)
  "Whether the TOKEN of a postfix list is an operator."
  (and (pair? token) (integer? (second token))))

(defun three-address (expression)
  "(INSTRUCTIONS RESULT) for EXPRESSION. An instruction is ((temp N) OPERATOR OPERAND...). Its result takes
the lowest-numbered temporary among its operands, or else the next one that is free.

(three-address '(* (+ 1 2) (- 3 4)))
  => ((((temp 1) (+) 1 2) ((temp 2) (-) 3 4) ((temp 1) (*) (temp 1) (temp 2))) (temp 1))"
  (let ((stack nil) (code nil) (temporary? (lambda (operand) (matches? operand `(temp ,_)))))
    (dolist (token (postfix expression))
      (if (operator-token? token)
          (let* ((`(,head ,arity . ,name) token)
                 (operands (reverse (take stack arity)))
                 (below (drop stack arity))
                 (result (or (find temporary? operands) `(temp ,(1+ (count temporary? below))))))
            (push! `(,result (,head ,@name) ,@operands) code)
            (set! stack (cons result below)))
          (push! token stack)))
    (list (reverse code) (first stack))))
