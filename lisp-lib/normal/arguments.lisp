;;; Small arrays that a call works out as its arguments get variables, on which the dummies of a helper can have lenses.

(defun computed-arrays (unit statement)
  "The small arrays that STATEMENT works out as arguments of helpers. The `short-row`s that it passes count too, if none
of its calls has an effect."
  (let ((pure? (delay (not (calls-with-effects? unit statement)))))
    (filter (lambda (value)
              (and (not (scalar-expression? unit value)) (type-bytes (expression-type unit value))
                   (plainly-shaped? unit value)
                   (if (designator? value) (and (short-row unit value) (force pure?)) t)
                   (when-let (count (element-count (expression-extents unit value))) (<= 1 count +longest-unrolled+))))
            (append-map (lambda (call)
                          (and (or (subroutine-call? statement) (force pure?)) (map argument-value (rest call))))
                        (calls-taking-copies unit statement)))))

(defun calls-taking-copies (unit statement)
  "The calls of helpers that STATEMENT makes, but for those that could tell an argument from a copy of it."
  (filter (lambda (`(,name . ,_))
            (when-let (callee (and (helper-reach unit name) (only-callee unit name)))
              (not (any (lambda (dummy) (any (partial symbol-has? (find-symbol callee dummy)) '(pointer target)))
                        (unit-ref callee :dummies)))))
          (and (statement-is? statement 'call 'assign) (liftable-calls statement))))

(defun plainly-shaped? (unit value)
  "Whether the `expression-extents` of VALUE are its shape. For most intrinsics they only estimate its size."
  (let ((plain? (partial every (partial plainly-shaped? unit))))
    (or (scalar-expression? unit value)
        (match value
          (`(,(or 'range 'type-spec) . ,_) t)
          ((? designator?) (and (expression-extents unit value) (plain? (append-map cdr (designator-parts value)))))
          (`(array ,_ . ,items) (plain? items))
          ((? elementwise-operands) (plain? (elementwise-operands value)))
          (`(intrinsic ,(or 'transpose 'matmul) . ,operands) (plain? operands))
          (`(intrinsic reshape ,_ (array . ,_)) t)
          (_ nil)))))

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
           (first (replace-statements `((,statement (,@setters ,(with-arguments-replaced unit named statement))))
                                      (list (normal-form-loop form))))))))))

(defun with-arguments-replaced (unit named statement)
  "STATEMENT with the VARIABLE of each (VALUE VARIABLE) of NAMED, where its `calls-taking-copies` pass that VALUE."
  (let* ((replaced (match-lambda (`(keyword ,name ,value) `(keyword ,name ,(or (lookup value named) value)))
                                 (value (or (lookup value named) value))))
         (calls (calls-taking-copies unit statement))
         (passing (lambda (call) (if (member call calls) (cons (first call) (map replaced (rest call))) call))))
    (rewrite (match-lambda (`(call ,id . ,call) `(call ,id ,@(passing call)))
                           (`(function . ,call) `(function ,@(passing call)))
                           (other other))
             statement)))
