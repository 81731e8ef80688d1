;;; Finding one's way at the REPL.

(defmacro help (&optional name)
  "Print how NAME is called, what it does and where it is defined."
  (match name
    (nil '(print-introduction))
    ((or `(quote ,name) name) `(print-help ',name))))

(defun print-introduction ()
  (println "(help NAME)        how NAME is called and what it does")
  (println "(apropos \"word\")   the documented names that mention a word")
  (println "*1 *2 *3           the last three values; (pp *1) prints one in full")
  (println "Tab completes, Ctrl-C stops an evaluation, Ctrl-D leaves."))

(defun print-help (name)
  (match (documentation (symbol-append name))
    (nil (error "~a is not defined; try (apropos \"~a\")" name name))
    (`(,usage ,doc ,origin)
     (println usage)
     (dolist (line (when doc (split doc "\n")))
       (println (if (equal? line "") "" "  ") line))
     (println "  [" origin "]"))))

(defun apropos (word)
  "Print the documented names whose name or summary contains WORD, in any case."
  (let ((word (string-downcase (str word))))
    (dolist (name (global-names))
      (when-let (`(,_ ,(? string? doc) ,_) (documentation name))
        (let ((line (str name "  " (doc-summary doc))))
          (when (string-contains? (string-downcase line) word)
            (println line)))))))

(defun doc-summary (doc)
  ;; The first sentence, on one line.
  (let* ((paragraph (join (split (first (split doc "\n\n")) "\n") " "))
         (sentences (split paragraph ". ")))
    (if (rest sentences) (str (first sentences) ".") paragraph)))

(defmacro profile (&rest body)
  "Evaluate BODY, print the time spent in each Lisp function, and return the value."
  `(report-profile (call-with-profile (lambda () ,@body))))

(defun report-profile (`(,value ,table))
  (print table)
  value)

(defparameter *repl-limit* 2000
  "How many characters of a value the REPL shows, or nil for all.")

(defun repl-show (value)
  "Print VALUE as the REPL's answer. Redefine this to show values another way."
  (println (pretty-string value *repl-limit*)))

(define *1 nil "The last value shown by the REPL.")
(define *2 nil "The value that the REPL showed before *1.")
(define *3 nil "The value that the REPL showed before *2.")
