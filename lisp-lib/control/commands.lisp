;;; How a command calls its entry point.

(defun call-command (name arguments)
  "(PROBLEM VALUE): the message of the `user-error` that the function NAME signals on ARGUMENTS, or its value."
  (try (list nil (apply (library-value name) arguments))
       (catch fault
         (match (error-value fault)
           (`(user-error ,message) (list message nil))
           (_ (list (error-report fault) nil))))))

(defun user-error (template . values)
  "Signal an error that the user's input is the cause of."
  (raise (list 'user-error (apply format template values))))

(defmacro blaming-user (&rest body)
  "Evaluate BODY, any error in which is the user's to mend."
  `(try ,@body (catch fault (match (error-value fault)
                              (`(user-error ,message) ((internal user-error) "~a" message))
                              (_ ((internal user-error) "~a" (error-message fault)))))))

(defun program-units (program)
  "The units of PROGRAM that are not from a library, as they were read."
  (map (partial program-unit program) (own-units program)))
