;;; How the REPL shows values and changes.

(define *1 nil
  "The last value, other than nil, that the REPL showed.

  (parameterize ((*1 20)) (+ *1 1)) => 21")

(define *2 nil
  "The value that the REPL showed before *1.

  (parameterize ((*1 1) (*2 2)) (list *2 *1)) => (2 1)")

(define *3 nil
  "The value that the REPL showed before *2.

  (parameterize ((*3 3)) *3) => 3")

(defparameter *repl-lines* 40
  "How many lines of a value the REPL shows, or nil for all.

  *repl-lines* => 40")

(define +line-width+ 100 "How many characters the REPL counts as a line when it cuts a value short.")

(defun repl-answer (value)
  "Print VALUE as the REPL's answer, cut short, and remember it as *1."
  (when value
    (set! *3 *2)
    (set! *2 *1)
    (set! *1 value))
  (let* ((limit (and *repl-lines* (* *repl-lines* +line-width+)))
         (text (value-text value (and limit (1+ limit))))
         (shown (if limit (leading-text text *repl-lines* limit) text)))
    (println shown)
    (unless (equal? shown text)
      (println "... (show *1) prints the rest"))))

(defun leading-text (text lines characters)
  "The start of TEXT, up to so many LINES and CHARACTERS."
  (join (take (split (substring text 0 (min characters (string-length text))) "\n") lines) "\n"))

(defun show (value &optional unit)
  "Print the whole of VALUE, as Fortran if it is a unit, a statement, an expression or a list of them. A table, a graph,
a data-flow solution, dependences and refusals take a line for each entry. The nodes of a flow graph are shown as the
statements of UNIT, which is by default the last unit that a function was given.

  (with-output-to-string (show '(+ (var i) 1))) => \"i + 1\\n\""
  (when unit (vector-set! +unit-in-hand+ 0 unit))
  (println (value-text value nil)))

(defun value-text (value limit)
  "VALUE as Fortran if it is that, or as a listing, or else as about LIMIT characters of Lisp data."
  (or (try (or (fortran-view value) (listing (vector-ref +unit-in-hand+ 0) value)) (catch _ nil))
      (pretty-string value limit)))

(defun fortran-view (value)
  "VALUE as Fortran. It is nil or an error if VALUE is not Fortran."
  (match value
    (`(,(? unit?) ,_ . ,_) (join (map unit-heading value) "\n"))
    (`(,(? pair?) . ,_) (let ((texts (map fortran-view value)))
                          (and (every identity texts) (join texts "\n"))))
    ((? looks-like-fortran?) (string-trim (fortran-text value)))
    (_ nil)))

(defun looks-like-fortran? (value)
  "Whether VALUE, should it be a well-formed node, is meant as one. (+ 1 2) is taken for Lisp."
  (or (unit? value)
      (matches? value `(,(or 'call 'goto 'return 'exit 'cycle 'continue 'if) ,(? integer?) . ,_))
      (and (pair? value) (contains-node? '(var element) value))))

(defun unit-heading (unit)
  "One line that tells UNIT from others."
  (format "~a ~a  ! ~a:~a" (unit-kind unit) (unit-name unit) (unit-ref unit :file) (unit-ref unit :line)))

(defun diff (&rest versions)
  "Print what differs between two VERSIONS of a value. Units, or lists of them, are compared as
  export-fortran would write them. With no arguments, show the last change to a global at the REPL.

  (with-output-to-string (diff '(var a) '(var b))) => \"@@ -1 +1 @@\\n-a\\n+b\\n\""
  (match versions
    (`(,before ,after) (print-diff before after))
    (nil (unless (last-changes)
           (println "The last change replaced no value."))
         (dolist (`(,name ,before ,after) (last-changes))
           (println name ":")
           (print-diff before after)))
    (_ (error "diff: takes two values or none, got ~a" (length versions)))))

(defun print-diff (before after)
  "Print the lines that differ between the values BEFORE and AFTER."
  (match (text-diff (comparable-text before) (comparable-text after))
    ("" (println "No difference."))
    (changes (print changes))))

(defun comparable-text (value)
  "The text by which VALUE is compared with another version of it."
  (match value
    ((? string?) value)
    ((or (? unit?) `(,(? unit?) . ,_)) (export-fortran value))
    (_ (value-text value nil))))

(defun undo ()
  "Take back the last REPL input that defined or assigned globals. Call it again to go further back.

  (with-output-to-string (undo)) => \"Nothing to undo.\\n\""
  (let ((names (undo-changes!)))
    (println (if names (str "Undid the change to " (join names ", ") ".") "Nothing to undo."))))

(defmacro profile (&rest body)
  "Evaluate BODY, print the time spent in each Lisp function, and return the value.

  (profile (length (permutations '(a b c)))) => 6"
  `((internal report-profile) ((internal call-with-profile) (lambda () ,@body))))

(defun report-profile (`(,value ,table))
  "Print TABLE and return VALUE."
  (print table)
  value)
