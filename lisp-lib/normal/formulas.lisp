;;; The lengths and phases of pair interactions, in terms that have a vector form.

(define +most-components+ 6 "A loop that is likely to have no more iterations runs over the components of a vector.")

(defun with-counted-components (form)
  "FORM with a number, under a test, for the last value of each innermost loop that callers make short."
  (let* ((unit (normal-form-unit form))
         (root (normal-form-loop form))
         (counts (filter-map (lambda (end) (when-let (value (likely-count unit root end)) (list end value)))
                             (unique (map loop-last (filter from-one? (rest (nest-loops root))))))))
    (if counts
        (with-conditions (with-normal-statements form (compose list (partial counted-to counts)))
                         (map (partial cons '==) counts))
        form)))

(defun counted-to (counts statement)
  "STATEMENT with the number that COUNTS has for its last value, if it is such a loop."
  (if-let (value (and (do-loop? statement) (from-one? statement) (lookup (loop-last statement) counts)))
      (loop-with statement :to value)
      statement))

(defun from-one? (loop)
  "Whether LOOP is innermost, and counts from 1 in steps of 1."
  (and (innermost? loop) (eq? (loop-first loop) 1) (eq? (loop-step loop) 1)))

(defun likely-count (unit root end)
  "The few that the variable integer END is likely to be throughout the nest ROOT, or nil."
  (when-let* ((open? (and (not (constant-value unit end)) (fixed-integer? unit root end)))
              (context (statement-context unit root))
              (`(,only ,only) (likely-range unit (context-with context :facts (append (short-extent-facts unit)
                                                                                      (context-facts context)))
                                            end)))
    (and only (<= 2 only +most-components+) (not (test-obstacle unit root (list end))) only)))

(defun with-plain-formulas (form)
  "FORM with sums for NORM2, and with a sine and a cosine for the exponential of an imaginary number."
  (let ((unit (normal-form-unit form)) (root (normal-form-loop form)))
    (if (and (any (partial respellable? unit) (collect-nodes '(intrinsic) root))
             (not *strict-fp*) (structured? root) (not (unit-has? unit 'promoted-kinds))
             (every (partial intrinsic-available? unit) '(sum abs sqrt merge cmplx aimag sin cos)))
        (with-normal-statements form (partial respelled-formulas unit))
        form)))

(defun respellable? (unit node)
  "Whether the call NODE of an intrinsic is one that `with-plain-formulas` writes out."
  (match node
    (`(intrinsic norm2 ,vector)
     (and (norm-limits (expression-type unit node)) (not (matches? vector `(keyword . ,_)))
          (= (length (expression-extents unit vector)) 1)))
    (`(intrinsic exp ,z)
     (when-let* ((`(complex ,(? integer? kind)) (expression-type unit node)) (angle (sole-imaginary unit z)))
       (and (scalar-expression? unit node) (equal? (expression-type unit angle) `(real ,kind)))))
    (_ nil)))

(defun respelled-formulas (unit statement)
  "STATEMENT without its `respellable?` calls, after the assignments that this needs; within `edit-unit`."
  (if-let (call (and (statement-is? statement 'assign 'if) (not (calls-procedure? (statement-header statement)))
                     (find (lambda (part) (and (respellable? unit part)
                                               (not (any (partial respellable? unit)
                                                         (collect-nodes '(intrinsic) (third part))))))
                           (statement-parts statement))))
      (let ((`(,value . ,before) ((if (eq? (second call) 'exp) turned-unit scaled-norm) unit call)))
        (append (as-if-written before)
                (respelled-formulas unit (with-reads (partial substitute `((,call ,value))) statement))))
      (list statement)))

(defun norm-limits (type)
  "(SHARE SMALL LARGE UP ONE DOWN) for reals of TYPE. If that SHARE of the magnitudes in a vector adds up to less than
SMALL or more than LARGE, they can be squared once they are multiplied by UP or by DOWN."
  (map (lambda (text) `(literal ,type ,text nil))
       (match type
         (`(real 4) '("1e-5" "1e-17" "1e7" "1e27" "1e0" "1e-27"))
         (`(real 8) '("1d-5" "1d-90" "1d90" "1d180" "1d0" "1d-180"))
         (_ nil))))

(defun scaled-norm (unit call)
  "(VALUE ASSIGNMENT...) for this CALL of NORM2. As there, no square overflows or is lost."
  (let* ((type (expression-type unit call))
         (vector (third call))
         (`(,share ,small ,large ,up ,one ,down) (norm-limits type))
         (scale `(var ,(declare-variable! unit 'norm_scale :type type)))
         (norm `(var ,(declare-variable! unit 'norm :type type))))
    (list norm
          (new-assignment norm `(intrinsic sum (* ,share (intrinsic abs ,vector))))
          (new-assignment scale `(intrinsic merge ,down (intrinsic merge ,up ,one (< ,norm ,small)) (> ,norm ,large)))
          (new-assignment norm `(intrinsic sum (** (paren (* ,scale (paren ,vector))) 2)))
          (new-assignment norm `(/ (intrinsic sqrt ,norm) ,scale)))))

(defun sole-imaginary (unit z)
  "A real expression for the imaginary part of Z, if it plainly has no other; else nil."
  (let ((within (partial sole-imaginary unit))
        (real? (lambda (operand) (member (type-class (expression-type unit operand)) '(integer real)))))
    (match z
      (`(complex ,(? zero-literal?) ,_) `(intrinsic aimag ,z))
      (`(intrinsic ,(or 'cmplx 'dcmplx) ,(? zero-literal?) ,angle . ,_)
       (and (not (matches? angle `(keyword . ,_)))
            (if (equal? (rest (expression-type unit angle)) (rest (expression-type unit z)))
                (and (floating-type? (expression-type unit angle)) `(paren ,angle))
                `(intrinsic aimag ,z))))
      (`(var ,name) (when-let (value (and (not (find-variable unit name)) (symbol-ref (find-symbol unit name) :value)))
                      (and (matches? value (or `(complex ,(? zero-literal?) ,_)
                                               `(intrinsic ,(or 'cmplx 'dcmplx) ,(? zero-literal?) . ,_)))
                           `(intrinsic aimag ,z))))
      (`(,(and head (or 'neg 'paren)) ,inner) (when-let (part (within inner)) (list head part)))
      (`(,(and head (or '* '/)) ,a ,(? real? b)) (when-let (part (within a)) (list head part b)))
      (`(* ,(? real? a) ,b) (when-let (part (within b)) `(* ,a ,part)))
      (_ nil))))

(defun turned-unit (unit call)
  "(VALUE ASSIGNMENT) for this CALL of EXP on an imaginary number."
  (let* ((kind (second (expression-type unit call)))
         (angle `(var ,(declare-variable! unit 'angle :type `(real ,kind)))))
    (list `(intrinsic cmplx (intrinsic cos ,angle) (intrinsic sin ,angle) ,kind)
          (new-assignment angle (strip-parentheses (sole-imaginary unit (third call)))))))

(defun whole-real (type number)
  "The literal for the natural NUMBER as a real of TYPE, which has 4 or 8 bytes."
  `(literal ,type ,(str number (if (eq? (second type) 8) "d0" ".0")) nil))
