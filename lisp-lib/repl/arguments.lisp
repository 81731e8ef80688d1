;;; The arguments that the user's code gives to public functions. What one must be follows from the name of its
;;; parameter, so a new function is checked with no further word. The library's own calls are not checked.

(defrecord argument-kind "What an argument must be: EXPECTED says so, and FITS? tests it after CONVERT."
  (expected fits? (convert identity)))

(defun as-name (value)
  "The symbol for the Fortran name VALUE, if that is a string; else VALUE."
  (if (string? value) (string->symbol (string-downcase value)) value))

(defun as-names (value)
  "VALUE with `as-name` applied to it or, if it is a list, to its elements."
  (if (pair? value) (map as-name value) (as-name value)))

(defun as-word (value)
  "The symbol for VALUE, in the same case, if that is a string; else VALUE."
  (if (string? value) (string->symbol value) value))

(defun list-of? (fits? value)
  "Whether VALUE is a list of things for which FITS? is true."
  (and (list? value) (every fits? value)))

(define +expression-heads+ (list->set (getf (tree-kinds) :expressions)) "What an expression can start with.")

(defun statement-form? (value)
  "Whether VALUE looks like a statement, be it of a kind that a pass has for its own use."
  (match value
    (`(,(? symbol? head) ,(? integer?) . ,_) (not (set-member? +expression-heads+ head)))
    (_ nil)))

(defun loop-address? (value)
  "Whether VALUE can be the address of a loop."
  (or (symbol? value) (integer? value) (statement-form? value) (matches? value `(label ,_))
      (and value (list-of? integer? value))))

(define +argument-kinds+
  (let ((kind (lambda (expected fits? &optional (convert identity))
                (make-argument-kind :expected expected :fits? fits? :convert convert))))
    `((unit ,(kind "a unit" unit?))
      (units ,(kind "a unit or a list of units" (lambda (value) (or (unit? value) (list-of? unit? value)))))
      (unit-list ,(kind "a list of units" (partial list-of? unit?)))
      (address ,(kind "a loop, or its index, name, line or path" loop-address? as-name))
      (statement ,(kind "a statement" statement-form?))
      (statement-or-nil ,(kind "a statement" (lambda (value) (or (null? value) (statement-form? value)))))
      (statements ,(kind "a list of statements" (partial list-of? statement-form?)))
      (loop ,(kind "a loop, as find-loop gives it" (lambda (value) (and (statement-form? value) (any-loop? value)))))
      (entry ,(kind "a symbol table entry, as find-symbol gives it"
                    (lambda (value) (matches? value (or 'nil `(symbol . ,_))))))
      (name ,(kind "a name, as a symbol or a string" (lambda (value) (or (null? value) (symbol? value))) as-name))
      (names ,(kind "anything" (constantly t) as-names))
      (phase ,(kind "the name of a phase" symbol? as-word))
      (phases ,(kind "a list of the names of phases" (partial list-of? symbol?)
                     (lambda (value) (if (list? value) (map as-word value) value))))
      (integer ,(kind "an integer" integer?))
      (integers ,(kind "a list of integers" (partial list-of? integer?)))
      (function ,(kind "a function" procedure?))
      (text ,(kind "a string" string?))))
  "Each kind of argument, by its name.")

(define +parameter-kinds+
  '((unit unit) (units units) (address address) (statement statement) (construct statement) (loop loop)
    (body statements) (replacements statements) (then statements) (otherwise statements) (entry entry) (name name)
    (index name) (attribute name) (stem names) (old names) (new names) (like names) (names names) (order names)
    (through names) (indices names) (private names) (ignoring names) (end names) (schedule names) (kind names)
    (size integer) (factor integer) (steps integer) (rows integer) (sizes integers) (make-edits function)
    (f function))
  "The kind of argument that each name of a parameter stands for.")

(define +unusual-parameters+
  '(((tune-nest unit) name) ((unit-problem unit) nil) ((find-unit units) unit-list) ((inline-call call) names)
    ((same-behaviour? before) units) ((same-behaviour? after) units) ((fortran-statements text) text)
    ((enable-phase! name) phase) ((disable-phase! name) phase) ((phase-enabled? name) phase)
    ((transfer-control! name) phase) ((set-phases! names) phases) ((run-phases names) phases)
    ((measured-time unit) name) ((zone-ref name) nil) ((zone-set! name) nil) ((expression-type unit) nil)
    ((constant-value unit) nil))
  "The kind of argument, or nil for any, for each (FUNCTION PARAMETER) that the parameter's name does not tell.")

(defun parameter-kind (function parameters parameter)
  "The argument-kind of PARAMETER, which is among the PARAMETERS of FUNCTION; or nil if it takes anything."
  (lookup (match (list (assoc (list function parameter) +unusual-parameters+) parameter (first parameters))
            (`((,_ ,kind) ,_ ,_) kind)
            (`(nil loop unit) 'address)
            (`(nil statement statement) 'statement-or-nil)
            (_ (lookup parameter +parameter-kinds+)))
          +argument-kinds+))

(defun argument-checker (function parameters)
  "A function that returns a list of arguments for the public FUNCTION, which has PARAMETERS, with strings as names,
or signals which of them is wrong. Nil if there is nothing to check."
  (let* ((bare (map (lambda (parameter) (if (pair? parameter) (first parameter) parameter))
                    (without '&optional parameters)))
         (placed (take-while (lambda (parameter) (not (member parameter '(&rest &key |.|)))) bare))
         (check (lambda (parameter label)
                  (if-let (kind (parameter-kind function bare parameter))
                      (partial checked-argument function label kind)
                      identity)))
         (leading (map-indexed (lambda (k parameter) (check parameter (format "argument ~a (~a)" (1+ k) parameter)))
                               placed))
         (trailing (match (drop bare (length placed))
                     (`(&key . ,keys)
                      (partial checked-keywords
                               (map (lambda (key) (list (symbol-append ":" key) (check key (str ":" key)))) keys)))
                     (`(,_ ,others) (check others (str others)))
                     (_ identity))))
    (and (not (string-contains? (third (documentation function)) "/prelude/"))
         (any (partial parameter-kind function bare) bare)
         (lambda (arguments)
           (append (map (lambda (checked argument) (checked argument)) (take leading (length arguments))
                        (take arguments (length leading)))
                   (trailing (drop arguments (length leading))))))))

(defun checked-keywords (checks arguments)
  "The keyword ARGUMENTS, with the function that CHECKS has for each applied to a value that is not nil."
  (match arguments
    (`(,key ,value . ,more) `(,key ,(and value ((lookup key checks identity) value)) ,@(checked-keywords checks more)))
    (_ arguments)))

(defun checked-argument (function label kind value)
  "VALUE, converted, if it is of KIND; or else an error about the argument LABEL of FUNCTION."
  (let ((converted ((argument-kind-convert kind) value)))
    (when (unit? value) (vector-set! +unit-in-hand+ 0 value))
    (if ((argument-kind-fits? kind) converted)
        converted
        (error "~a: ~a must be ~a, got ~a" function label (argument-kind-expected kind) (value-in-brief value)))))

(defun value-in-brief (value)
  "A few words for VALUE, on one line."
  (cond ((unit? value) (format "the unit ~a" (unit-name value)))
        ((and value (list-of? unit? value)) (format "a list of ~a; find-unit takes one" (counted-units value)))
        (else (let ((text (format "~s" value)))
                (if (> (string-length text) 60) (str (substring text 0 60) " ...") text)))))

(defun counted-units (units)
  "How many UNITS there are, in words."
  (format "~a unit~a" (length units) (if (rest units) "s" "")))
