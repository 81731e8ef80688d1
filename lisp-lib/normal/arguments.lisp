;;; Small arrays that a call works out as its arguments get variables, on which the dummies of a helper can have lenses.

(defun computed-arrays (unit statement)
  "The small arrays that STATEMENT works out as arguments of helpers. The `short-row`s that it passes count too, if none
of its calls has an effect."
  (let ((pure? (delay (not (calls-with-effects? unit statement)))))
    (filter (lambda (value)
              (and (not (scalar-expression? unit value)) (type-bytes (expression-type unit value))
                   (if (designator? value) (and (short-row unit value) (force pure?)) t)
                   (when-let (count (element-count (expression-extents unit value))) (<= 1 count +longest-unrolled+))))
            (append-map (lambda (`(,name . ,arguments))
                          (and (helper-reach unit name) (or (subroutine-call? statement) (force pure?))
                               (map argument-value arguments)))
                        (and (statement-is? statement 'call 'assign) (liftable-calls statement))))))

(defun with-arguments-named (form statement)
  "FORM with variables for the `computed-arrays` of STATEMENT, so that there can be lenses on them; nil if it has none."
  (let ((unit (normal-form-unit form)))
    (when-let (values (unique (computed-arrays unit statement)))
      (with-normal-loop
       form
       (lambda ()
         (let* ((named (map (lambda (value)
                              (let ((shape (map (partial list 'bounds 1) (expression-extents unit value))))
                                `(,value (var ,(declare-variable! unit 'argument :type (expression-type unit value)
                                                                  :shape shape)))))
                            values))
                (setters (as-if-written (map (lambda (`(,value ,own)) (new-assignment own value)) named))))
           (first (replace-statements `((,statement (,@setters ,(with-arguments-replaced named statement))))
                                      (list (normal-form-loop form))))))))))

(defun with-arguments-replaced (named statement)
  "STATEMENT with the VARIABLE of each (VALUE VARIABLE) of NAMED, wherever it passes that VALUE to a procedure."
  (let ((replaced (match-lambda (`(keyword ,name ,value) `(keyword ,name ,(or (lookup value named) value)))
                                (value (or (lookup value named) value))))
        (calls (liftable-calls statement)))
    (rewrite (match-lambda (`(call ,id ,name . ,arguments) `(call ,id ,name ,@(map replaced arguments)))
                           (`(function . ,(and call `(,name . ,arguments))) :when (member call calls)
                            `(function ,name ,@(map replaced arguments)))
                           (other other))
             statement)))
