;;; Assertions that are provably false are errors. One that may be true is never refused.

(define +most-sampled-elements+ 2000 "No more elements of an index array than this are worked out.")

(defun check-assertions! (unit)
  "Report each assertion of UNIT that cannot be true."
  (when (and (has-assertions? unit) (not (flow-obstacle unit)))
    (dolist (assertion (filter (lambda (statement) (statement-is? statement 'assertion))
                               (append (unit-ref unit :declarations) (unit-statements unit))))
      (when-let (why (assertion-contradiction unit assertion))
        (program-error! (unit-program unit) (unit-ref unit :index) (statement-line unit assertion)
                        (format "!$telaio ~a is false: ~a" (third assertion) why))))))

(defun assertion-contradiction (unit assertion)
  "Why ASSERTION, which stands in UNIT, cannot hold; or nil."
  (any (lambda (argument)
         (if (and (not (eq? (third assertion) 'assume)) (matches? argument `(component . ,_)))
             (missing-component unit argument)
             (contradiction unit assertion argument)))
       (drop assertion (if (written-operator assertion) 4 3))))

(defun missing-component (unit path)
  "Why the component PATH names nothing, or nil."
  (any (lambda (`(component ,base ,name . ,_))
         (and (expression-type unit base) (string-prefix? "unknown%" (str name))
              (not (type-has? (expression-type unit base) 'unknown))
              (format "~a has no component ~a" (source-text unit base) (last (split (str name) "%")))))
       (collect-nodes '(component) (list path))))

(defun contradiction (unit assertion argument)
  "Why ASSERTION cannot hold of its ARGUMENT, or nil."
  (let ((variable (match argument (`(var ,name) (find-variable unit name)) (_ nil)))
        (in-some-loop (lambda (check)
                        (any (lambda (`(,judged ,loop))
                               (and (do-loop? loop) (loop-span judged loop) (not (early-exit judged loop))
                                    (check judged loop (find-variable judged (second argument)))))
                             (map (partial as-counted-loop unit) (asserted-loops unit assertion argument))))))
    (case (third assertion)
      ((assume) (false-assumption unit assertion argument))
      ((pure) (visible-side-effect unit (second argument)))
      ((permutation) (or (not-an-index-array unit (second argument))
                         (repeated-initial-value unit (second argument))
                         (and variable (in-some-loop repeated-index))))
      (else (if variable
                (in-some-loop (case (third assertion)
                                ((private) not-a-temporary)
                                ((reduction) not-a-reduction)
                                (else shared-element)))
                (format "~a is not a variable" (source-text unit argument)))))))

(defun asserted-loops (unit assertion `(var ,name))
  "The loop that ASSERTION stands above. For one that holds throughout UNIT, the loops that would rely on what
it says of NAME."
  (or (filter (lambda (loop) (member assertion (remarks-above unit loop))) (filter any-loop? (unit-statements unit)))
      (and (member assertion (unit-assertions unit))
           (filter (lambda (loop)
                     (and (if (eq? (third assertion) 'permutation)
                              (member name (scattering-names unit loop))
                              (member (find-variable unit name) (variables-to-share unit loop)))
                          (loop-span unit loop) (guarded-sharings unit loop)))
                   (unit-loops unit)))))

(defun scattering-names (unit loop)
  "The arrays whose elements are subscripts in the stores of LOOP."
  (unique (append-map (partial index-arrays unit loop) (written-variables unit loop))))

(defun index-arrays (unit loop variable)
  "The arrays whose elements are subscripts where LOOP stores into VARIABLE."
  (unique (map second (collect-nodes '(part) (map (lambda (store) (region-points (access-region store)))
                                                  (stores-in unit (loop-body loop) variable))))))

(defun false-assumption (unit assertion condition)
  "Why the CONDITION of ASSERTION cannot hold, or nil."
  (let ((context (or (and (find-statement unit (statement-id assertion)) (statement-context unit assertion))
                     (entry-context unit))))
    (cond ((not (eq? (type-class (expression-type unit condition)) 'logical))
           (format "~a is not a condition" (source-text unit condition)))
          ((and (can-all-hold? unit context nil (context-facts context))
                (not (can-all-hold? unit context (list condition) (context-facts context))))
           (format "~a never holds here" (source-text unit condition)))
          (else nil))))

(defun not-an-index-array (unit name)
  "Why NAME cannot be a permutation whatever it holds, or nil."
  (and (not (and (symbol-ref (find-symbol unit name) :shape) (eq? (type-class (symbol-type unit name)) 'integer)))
       (format "~a is not an integer array" (display-name name))))

(defun repeated-initial-value (unit name)
  "Why the array NAME, if nothing changes it after its declaration, has two equal elements; or nil."
  (let ((variable (find-variable unit name)) (value (symbol-ref (find-symbol unit name) :value)))
    (and value
         (or (null? variable)
             (not (or (global-variable? variable) (intersection '(captured target) (variable-attributes variable))
                      (unit-has? unit 'has-entries) (any write-use? (variable-uses unit nil variable))
                      (variable-aliases unit variable))))
         (fills-with-repeats? unit +entry-context+ name value)
         (format "the declaration of ~a gives two elements the same value" (display-name name)))))

(defun repeated-index (unit loop variable)
  "Why the array VARIABLE has two equal elements when LOOP starts, or nil."
  (when-let (filler (and (invariant-in? unit loop `(var ,(variable-name variable))) (last-writer unit loop variable)))
    (and (stores-repeats? unit filler (variable-name variable))
         (format "line ~a gives two elements of ~a the same value" (statement-line unit filler)
                 (variable-label variable)))))

(defun last-writer (unit statement variable)
  "The statement that certainly runs before STATEMENT, and is the last that may write VARIABLE; or nil."
  (let* ((writes? (lambda (other) (set-member? (written-names unit other) (variable-name variable))))
         (block-above (take-while (complement (partial same-statement? statement)) (statement-block unit statement)))
         (found (find (lambda (other) (or (writes? other) (statement-is? other 'label 'entry))) (reverse block-above)))
         (around (first (statement-ancestors unit statement))))
    (cond (found (and (writes? found) (not (conditional-statement? unit found)) found))
          (around (and (not (writes? around)) (last-writer unit around variable)))
          (else nil))))

(defun stores-repeats? (unit statement name)
  "Whether STATEMENT certainly leaves one value in two elements of the array NAME."
  (when-let (context (statement-context unit statement))
    (match statement
      (`(assign ,_ ,(or `(var ,target) `(element ,target (range nil nil nil))) ,value)
       (and (eq? target name) (fills-with-repeats? unit context name value)))
      (`(do ,_ ,_ ,index ,from ,to ,step ,body)
       (match (filter (lambda (inner) (set-member? (written-names unit inner) name)) body)
         (`((assign ,_ (element ,(? (partial eq? name)) ,(? (partial equal? index))) ,value))
          (and (not (any (partial interrupts? unit) body)) (not (any (partial conditional-statement? unit) body))
               (every (lambda (inner) (invariant-in? unit inner value)) body)
               (plain-operands? unit value)
               (items-repeat? unit context `((implied-do ,index ,from ,to ,step ,value)))))
         (_ nil)))
      (_ nil))))

(defun fills-with-repeats? (unit context name value)
  "Whether giving all of the array NAME the expression VALUE, in CONTEXT, makes two elements equal."
  (match value
    (`(array ,_ . ,items) (items-repeat? unit context items))
    (_ (and (scalar-expression? unit value)
            (every (lambda (bounds) (not (member (constant-extent unit bounds) '(0 1))))
                   (symbol-ref (find-symbol unit name) :shape))))))

(defun item-values (unit context item)
  "Some of the values that ITEM of an array constructor gives in CONTEXT, as far as they are known."
  (match item
    (`(implied-do ,index ,from ,to ,step . ,items)
     (let* ((`(,from ,to ,step) (map (partial value-of unit context) (list from to (or step 1))))
            (trips (cond ((or (not (integer? step)) (zero? step)) 0)
                         ((integer? (poly- to from)) (quotient (+ (poly- to from) step) step))
                         (*presuming* (* +roomy-trips+ +roomy-trips+))
                         (else 2))))
       (append-map (lambda (k)
                     (let ((value (poly+ from (poly* k step))))
                       (append-map (partial item-values unit (with-value context (second index) value))
                                   (substitute (and (integer? value) `((,index ,value)))
                                               (remove (partial contains-node? '(implied-do)) items)))))
                   (range (max 0 (min trips +most-sampled-elements+))))))
    (_ (when-let (value (integer-value unit context item))
         (and (not (varies? +arbitrary-depth+ value)) (list value))))))

(defun items-repeat? (unit context items)
  "Whether the ITEMS of an array constructor certainly give some value twice in CONTEXT."
  (or (any (partial too-few-values? unit context) items)
      (let ((values (append-map (partial item-values unit context) items)))
        (< (set-size (list->set values)) (length values)))))

(defun too-few-values? (unit context item)
  "Whether ITEM is an implied DO with more iterations than its expression has values."
  (when-let* ((`(implied-do (var ,index) ,from ,to ,(or 'nil 1) ,expression) item)
              (`(,from ,to) (map (partial value-of unit context) (list from to)))
              (counter (new-unknown 0 index))
              (value (integer-value unit (with-value context index counter) expression))
              (known (append (list (at-least counter from) (at-most counter to)) (context-facts context)))
              (`(,(? integer? low) ,(? integer? high)) (poly-range value (with-definitions known value))))
    (implies? (context-facts context) (greater (poly- to from) (- high low)))))

(defun visible-side-effect (unit name)
  "A side effect that every call of the procedure NAME has, or nil."
  (let ((effects (map (partial sure-side-effect (unit-program unit)) (procedure-definitions unit name))))
    (or (and effects (every identity effects) (format "every call of ~a ~a" (display-name name) (first effects)))
        (any (lambda (index)
               (when-let (mod-ref (find (lambda (mod-ref) (and (mod-ref-sure mod-ref) (not (mod-ref-dummy mod-ref))))
                                      (summary-mod-refs (procedure-summary (unit-program unit) index))))
                 (format "every call of ~a changes ~a" (display-name name)
                         (variable-label (mod-ref-variable mod-ref)))))
             (and (null? (rest effects)) (procedure-definitions unit name))))))

(defun sure-side-effect (program index)
  "What every call of the unit INDEX of PROGRAM does besides setting its arguments and its result, or nil."
  (let ((recursive? (getf (outline-of program index) :recursive)))
    (program-fact program `(side-effect ,index)
                  (lambda ()
                    (let ((unit (without-callers (program-unit program index))))
                      (and (not (flow-obstacle unit)) (not (unit-has? unit 'has-entries))
                           (parameterize ((*presuming* nil))
                             (block-side-effect unit recursive? (unit-body unit)))))))))

(defun block-side-effect (unit recursive? body)
  "As `sure-side-effect`, for the statements BODY of UNIT. If that is RECURSIVE?, its callees are not looked into."
  (any (lambda (statement)
         (or (own-side-effect unit statement)
             (and (not recursive?) (callee-side-effect unit statement))
             (and (statement-is? statement 'if 'select) (not (may-skip-blocks? unit statement))
                  (match (unique (map (partial block-side-effect unit recursive?) (statement-blocks statement)))
                    (`(,same) same)
                    (_ nil)))))
       (sure-statements unit body)))

(defun own-side-effect (unit statement)
  "What STATEMENT itself certainly does that outlasts UNIT, other than through its arguments and result; or nil."
  (match statement
    (`(io ,_ ,(or 'print 'read 'write) ,specifiers . ,_)
     (and (every (match-lambda (`(keyword unit ,target) (or (matches? target `(text ,_)) (scalar-integer? unit target)))
                               (_ t))
                 specifiers)
          "does input or output"))
    (`(stop ,_ ,(or 'stop 'error-stop) . ,_) "stops the program")
    (`(intrinsic-call ,_ random_number . ,_) "advances the random numbers")
    (_ (any (lambda (reference)
              (let ((variable (reference-variable reference)))
                (and (write-reference? reference) (not (reference-call reference)) (surely-made? statement reference)
                     (or (global-variable? variable) (variable-has? variable 'saved))
                     (not (intersection '(pointer threadprivate) (variable-attributes variable)))
                     (format "changes ~a" (variable-label variable)))))
            (statement-references unit statement)))))

(defun callee-side-effect (unit statement)
  "The `sure-side-effect` of a procedure that STATEMENT certainly calls, or nil. What one that UNIT contains changes
may be UNIT's own."
  (any (lambda (`(,name . ,_))
         (match (procedure-definitions unit name)
           (`(,index) (and (not (symbol-has? (find-symbol unit name) 'indirect))
                           (not (string-prefix? (str (unit-key unit) "::")
                                                (str (getf (outline-of (unit-program unit) index) :key))))
                           (sure-side-effect (unit-program unit) index)))
           (_ nil)))
       (sure-calls statement)))
