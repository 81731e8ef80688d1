;;; Macros that round out the special forms.
;;;
;;; An expansion holds a function itself, as in ,error, where a local variable
;;; might well have taken the function's name. It names an internal
;;; global as (internal NAME), since the user's code has names of its own.

(defmacro push! (value variable)
  "Put VALUE in front of the list in VARIABLE.

  (let ((stack '(b))) (push! 'a stack) stack) => (a b)"
  (let ((item (gensym)))
    `(let ((,item ,value))
       (set! ,variable (cons ,item ,variable)))))

(defmacro pop! (variable)
  "Remove the first element of the list in VARIABLE, and return it.

  (let ((stack '(a b))) (list (pop! stack) stack)) => (a (b))"
  (let ((item (gensym)))
    `(let ((,item (car ,variable)))
       (set! ,variable (cdr ,variable))
       ,item)))

(defmacro inc! (variable &optional (amount 1))
  "Add AMOUNT to VARIABLE, and return the sum.

  (let ((n 1)) (inc! n 2)) => 3"
  `(set! ,variable (+ ,variable ,amount)))

(defmacro dotimes (`(,name ,count) &rest body)
  "Evaluate BODY with NAME bound to each integer from 0 to below COUNT.

  (let ((n 0)) (dotimes (i 4) (inc! n i)) n) => 6"
  (let ((limit (gensym)) (next (gensym)) (index (gensym)))
    `(let ((,limit ,count))
       (let ,next ((,index 0))
         (when (< ,index ,limit)
           (let ((,name ,index)) ,@body)
           (,next (+ ,index 1)))))))

(defmacro match-lambda (&rest clauses)
  "Make a function that matches its one argument against CLAUSES.

  (map (match-lambda (`(,x) x) (_ 0)) '((1) 2)) => (1 0)"
  (let ((value (gensym)))
    `(lambda (,value) (match ,value ,@clauses))))

(defmacro assert (test &rest message)
  "Signal an error unless TEST is true. MESSAGE is a template and values, as for format.

  (try (assert (> 1 2)) (catch e (error-message e))) => \"assertion failed: (> 1 2)\""
  `(unless ,test
     (,error ,@(or message `("assertion failed: ~s" ',test)))))

(defmacro with-output-to-string (&rest body)
  "Evaluate BODY, and return what it prints.

  (with-output-to-string (print 1) (print 2)) => \"12\""
  `((internal call-with-output-string) (lambda () ,@body)))

(defrecord promise
  "A value that is computed when it is first forced. Make one with delay."
  (compute))

(defmacro delay (form)
  "Return a promise to evaluate FORM, once, when it is forced.

  (let* ((n 0) (p (delay (inc! n)))) (force p) (force p)) => 1"
  `((internal make-promise) :compute ((internal remember-value) (lambda () ,form))))

(defun remember-value (compute)
  "A function that calls COMPUTE the first time, and returns the same value ever after."
  (let ((value nil))
    (lambda ()
      (when compute
        (set! value (compute))
        (set! compute nil))
      value)))

(defun force (value)
  "Return the value of a promise, or VALUE itself if it is not one.

  (list (force (delay 1)) (force 2)) => (1 2)"
  (if (promise? value) ((promise-compute value)) value))
