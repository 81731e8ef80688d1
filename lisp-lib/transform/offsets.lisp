;;; How far a subscript is from the row in hand. It may be clamped, chosen by an IF, or wrapped around a periodic grid,
;;; and set in a scalar beforehand. With a PERIOD, which is a value, distances count up to its multiples.

(define +most-ways+ 8 "A subscript is followed through no more choices than make so many cases.")

(defun subscript-ways (unit root statement period expression)
  "Each (SYSTEM VALUE) such that EXPRESSION is VALUE at STATEMENT, within the statement ROOT, if SYSTEM holds. One of
the systems always does."
  (let* ((context (statement-context unit statement))
         (within (partial subscript-ways unit root statement period))
         (either (lambda (test then otherwise)
                   (chosen-ways (condition-of unit context test) (within then) (within otherwise))))
         (ways (match expression
                 (`(paren ,inner) (within inner))
                 (`(,(and sign (or '+ '-)) ,a ,b)
                  (append-map (lambda (`(,these ,x))
                                (map (lambda (`(,those ,y))
                                       (list (append these those) ((if (eq? sign '+) poly+ poly-) x y)))
                                     (within b)))
                              (within a)))
                 (`(intrinsic ,(or 'mod 'modulo) ,(? positional? a) ,(? positional? b))
                  (and period (equal? (value-of unit context b) period) (within a)))
                 (`(intrinsic ,(and name (or 'min 'min0 'max 'max0)) ,(? positional? a) ,(? positional? b))
                  (apply extreme-ways (if (member name '(min min0)) -1 1)
                         ;; Values that are right only up to a period do not tell which is the larger.
                         (map (partial subscript-ways unit root statement nil) (list a b))))
                 (`(intrinsic merge ,(? positional? a) ,(? positional? b) ,(? positional? test)) (either test a b))
                 (`(var ,name)
                  (and (set-member? (written-names unit root) name) (assigned-ways unit root statement period name)))
                 (_ nil))))
    (if (and ways (<= (length ways) +most-ways+) (scalar-integer? unit expression))
        ways
        `((nil ,(value-of unit context expression))))))

(defun positional? (argument) "Whether ARGUMENT has no keyword." (not (matches? argument `(keyword . ,_))))

(defun extreme-ways (sign these those)
  "The ways of the larger of two values that have the ways THESE and THOSE, or of the smaller if SIGN is -1."
  (append-map (lambda (`(,one ,x))
                (append-map (lambda (`(,other ,y))
                              (let ((lead (poly* sign (poly- x y))))
                                `(((,(at-least lead 0) ,@one ,@other) ,x) ((,(at-least -1 lead) ,@one ,@other) ,y))))
                            those))
              these))

(defun chosen-ways (condition then otherwise)
  "The ways THEN where CONDITION holds and OTHERWISE where it does not; nil if either are."
  (and then otherwise
       (append-map (lambda (truth ways)
                     (map (lambda (`(,system ,value)) (list (append (condition-system condition truth) system) value))
                          ways))
                   '(t nil) (list then otherwise))))

(defun assigned-ways (unit root statement period name)
  "The `subscript-ways` of the scalar NAME when STATEMENT starts, if plain statements before it in ROOT set it; or nil."
  (let ((sets? (lambda (other) (set-member? (written-names unit other) name)))
        (around (first (statement-ancestors unit statement))))
    (and (not (same-statement? statement root))
         (if-let (setter (find sets? (reverse (take-while (complement (partial same-statement? statement))
                                                          (statement-block unit statement)))))
             (ways-after unit root setter period name)
             (and (not (and (do-loop? around) (sets? around))) (assigned-ways unit root around period name))))))

(defun ways-after (unit root statement period name)
  "As `assigned-ways`, for when STATEMENT, which may set NAME, has run."
  (and (not (calls-procedure? statement))
       (match statement
         (`(assign ,_ (var ,(? (partial eq? name))) ,value) (subscript-ways unit root statement period value))
         (`(if ,_ ,_ ,test . ,blocks)
          (apply chosen-ways (condition-of unit (statement-context unit statement) test)
                 (map (lambda (block)
                        (if-let (setter (find (lambda (other) (set-member? (written-names unit other) name))
                                              (reverse block)))
                            (ways-after unit root setter period name)
                            (assigned-ways unit root statement period name)))
                      blocks)))
         (_ nil))))

(defanalysis access-offsets (unit root access dimension position period)
  "(LOW HIGH) for how far the subscript number DIMENSION, from 0, of ACCESS within the statement ROOT is past the value
POSITION; nil if that may be far."
  (when-let* ((`(element ,_ . ,subscripts) (access-designator access))
              (direct? (not (or (reference-indirect (access-reference access))
                                (reference-origin (access-reference access))
                                (passes-aggregate? (access-reference access)))))
              (subscript (nth dimension subscripts)))
    (let ((ends (append-map (lambda (`(,system ,value))
                              (small-range (poly- value position) (append system (access-system access)) period))
                            (if (scalar-expression? unit subscript)
                                (subscript-ways unit root (access-statement access) period subscript)
                                `((nil ,(dimension-value 0 dimension)))))))
      (and ends (every identity ends) (list (apply min ends) (apply max ends))))))

(defun small-range (value system period)
  "The ends of the range of VALUE where SYSTEM holds, which is nil if it never does, or (nil) if they are not small."
  (let ((small? (lambda (end) (and end (<= (abs end) +largest-lag+)))))
    (if (and (integer? value) (small? value))
        (list value)
        (let ((defined (with-definitions system (list value system))))
          (and (feasible? defined)
               (or (any (lambda (shifted) (let ((range (poly-range shifted defined))) (and (every small? range) range)))
                        (cons value (and period (list (poly- value period) (poly+ value period)))))
                   '(nil)))))))
