;;; The executor's scalars. Each carries its type: an integer of the default kind, (integer KIND N), a float for a
;;; double, (single FLOAT), (complex RE IM), `true` or `false`, a string, or a record-value. A type is as in a symbol,
;;; but for (string LENGTH) and (derived KEY).

(defrecord record-value "A value of the derived type KEY, with the FIELDS for all its components in order. That of a
pointer is its target, and that of an allocatable its value; either may be nil."
  (key fields))

(defrecord fault-value "What stands for an element that could not be computed and that a mask may yet hide." (error))

(defun uncovered (what . values)
  "Signal that the executor cannot run WHAT, which is a template for VALUES."
  (error "the executor does not cover ~a" (apply format what values)))

(defun as-truth (flag) "The logical value for the Lisp FLAG." (if flag 'true 'false))
(defun true-value? (value) "Whether the logical VALUE is true." (eq? (converted '(logical 4) value) 'true))

(defun as-number (value)
  "The scalar VALUE, or its real part, as a Lisp number."
  (match value
    ((? number?) value)
    ((or `(single ,number) `(integer ,_ ,number)) number)
    (`(complex ,re ,_) (as-number re))
    (_ (uncovered "arithmetic on a value of the type ~a" (first (scalar-type value))))))

(defun scalar-type (value)
  "The type of the scalar VALUE."
  (match value
    ((? integer?) '(integer 4))
    ((? float?) '(real 8))
    (`(single ,_) '(real 4))
    (`(integer ,kind ,_) `(integer ,kind))
    (`(complex ,re ,_) `(complex ,(second (scalar-type re))))
    ((or 'true 'false) '(logical 4))
    ((? string?) `(string ,(string-length value)))
    ((? record-value?) `(derived ,(record-value-key value)))
    ((? fault-value?) (raise (fault-value-error value)))
    (_ (uncovered "this operand"))))

(defun truncated (number)
  "NUMBER rounded towards zero."
  (cond ((integer? number) number) ((negative? number) (ceiling number)) (else (floor number))))

(defun largest-integer (kind)
  "The largest integer of KIND."
  (if (= kind 4) 2147483647 (1+ (* 2 (1- (expt 2 (- (* 8 kind) 2)))))))

(defun converted (type value)
  "The scalar VALUE as it is stored in a variable of TYPE."
  (match type
    (`(real 8) (float (as-number value)))
    (`(integer ,(and kind (or 4 8 2 1)))
     (let ((whole (truncated (as-number value))))
       (unless (or (= kind 8) (<= (- -1 (largest-integer kind)) whole (largest-integer kind)))
         (error "integer overflow: ~a" whole))
       (if (= kind 4) whole `(integer ,kind ,whole))))
    (`(real 4) `(single ,(round-to-single (as-number value))))
    (`(complex ,kind) `(complex ,(converted `(real ,kind) value) ,(converted `(real ,kind) (imaginary-part value))))
    (`(,(and class (or 'logical 'string 'derived)) ,size)
     (cond ((not (eq? (first (scalar-type value)) class))
            (uncovered "storing a value of the type ~a as ~a" (first (scalar-type value)) class))
           ((eq? class 'string) (substring (padded value size) 0 size))
           (else value)))
    (_ (uncovered "the type ~a" type))))

(defun imaginary-part (value)
  "The imaginary part of the number VALUE."
  (match value (`(complex ,_ ,im) im) (_ 0)))

(defun blank-value (type)
  "What a variable of the intrinsic TYPE holds before it is set."
  (converted type (case (first type) ((logical) 'false) ((string) "") (else 0))))

(defun like-typed (model number)
  "NUMBER in the type of the scalar MODEL."
  (converted (scalar-type model) number))

(defun literal-value (type text value)
  "The constant of TYPE that is written TEXT; VALUE is the integer that it stands for, if any."
  (case (type-class type)
    ((logical) (as-truth (string-prefix? ".true" (string-downcase text))))
    ((character) (unquoted text))
    ((real) (converted type (real-literal-value text)))
    ((integer) (converted type (or value (uncovered "the constant ~a" text))))
    (else (or value (uncovered "the constant ~a" text)))))

(defun unquoted (text)
  "The characters of the constant TEXT."
  (let ((mark (substring text 0 1)))
    (unless (member mark '("'" "\"")) (uncovered "the constant ~a" text))
    (join (split (substring text 1 (1- (string-length text))) (str mark mark)) mark)))

(defun repeated-product (base exponent)
  "The real or complex BASE to the integer EXPONENT, by squaring, as compilers do it."
  (cond ((negative? exponent) (binary-value '/ 1 (repeated-product base (- exponent))))
        ((zero? exponent) (like-typed base 1))
        ((= exponent 1) base)
        (else (let ((half (repeated-product (binary-value '* base base) (quotient exponent 2))))
                (if (odd? exponent) (binary-value '* half base) half)))))

(defun integer-operation (operator a b)
  "The arithmetic OPERATOR on the integers A and B."
  (case operator
    ((+) (+ a b)) ((-) (- a b)) ((*) (* a b)) ((/) (quotient a b))
    (else (if (negative? b) (quotient 1 (expt a (min (- b) (+ 2 (mod b 2))))) (expt a b)))))

(defun real-operation (operator x y)
  "The arithmetic OPERATOR on the floats X and Y."
  (case operator ((+) (+ x y)) ((-) (- x y)) ((*) (* x y)) ((/) (/ x y)) (else (real-function '** x y))))

(defun binary-value (operator a b)
  "The intrinsic binary OPERATOR on the scalars A and B."
  (case operator
    ((+ - * / **) (cond ((and (float? a) (float? b)) (real-operation operator a b))
                        ((and (integer? a) (integer? b)) (integer-operation operator a b))
                        (else (mixed-operation operator a b))))
    ((and) (as-truth (and (true-value? a) (true-value? b))))
    ((or) (as-truth (or (true-value? a) (true-value? b))))
    ((eqv neqv) (as-truth (eq? (eq? (true-value? a) (true-value? b)) (eq? operator 'eqv))))
    ((//) (str (converted (scalar-type a) a) (converted (scalar-type b) b)))
    (else (as-truth ((case operator ((==) =) ((/=) /=) ((<) <) ((<=) <=) ((>) >) (else >=)) (scalar-order a b) 0)))))

(defun common-type (a b)
  "The type in which an operation on the numbers A and B is done."
  (or (wider-type (scalar-type a) (scalar-type b)) (uncovered "an operation on these types")))

(defun mixed-operation (operator a b)
  "The arithmetic OPERATOR on the numbers A and B, of any types."
  (let* ((type (common-type a b)) (x (converted type a)) (y (converted type b)))
    (cond ((eq? (first type) 'integer) (converted type (integer-operation operator (as-number x) (as-number y))))
          ((and (eq? operator '**) (eq? (first (scalar-type b)) 'integer)) (repeated-product a (as-number b)))
          ((eq? (first type) 'real) (converted type (real-operation operator (as-number x) (as-number y))))
          (else (converted type (complex-operation operator (converted '(complex 8) x) (converted '(complex 8) y)))))))

(defun scalar-order (a b)
  "-1, 0 or 1 as the scalar A is below, equal to or above B. The shorter of two strings is filled with blanks."
  (cond ((and (integer? a) (integer? b)) (compare a b))
        ((string? a) (compare (padded a (string-length b)) (padded b (string-length a))))
        ((symbol? a) (compare a b))
        (else (let* ((type (common-type a b))
                     (order (lambda (x y) (cond ((< (as-number x) (as-number y)) -1)
                                                ((> (as-number x) (as-number y)) 1)
                                                (else 0))))
                     (x (converted type a)) (y (converted type b)))
                (if (zero? (order x y)) (order (imaginary-part x) (imaginary-part y)) (order x y))))))

(defun complex-operation (operator `(complex ,a ,b) `(complex ,c ,d))
  "The arithmetic OPERATOR on two complex numbers of floats."
  (case operator
    ((+) `(complex ,(+ a c) ,(+ b d)))
    ((-) `(complex ,(- a c) ,(- b d)))
    ((*) `(complex ,(- (* a c) (* b d)) ,(+ (* a d) (* b c))))
    ((/) (if (< (abs c) (abs d))
             (complex-operation '/ `(complex ,b ,(- a)) `(complex ,d ,(- c)))
             (let* ((ratio (/ d c)) (divisor (+ c (* d ratio))))
               `(complex ,(/ (+ a (* b ratio)) divisor) ,(/ (- b (* a ratio)) divisor)))))
    (else (complex-function 'exp (complex-operation '* `(complex ,c ,d) (complex-function 'log `(complex ,a ,b)))))))

(defun complex-function (name `(complex ,x ,y))
  "The intrinsic NAME of a complex number of floats."
  (let ((f real-function) (polar (lambda (size angle)
                                   `(complex ,(* size (real-function 'cos angle))
                                             ,(* size (real-function 'sin angle))))))
    (case name
      ((exp) (polar (f 'exp x) y))
      ((log) `(complex ,(f 'log (f 'hypot x y)) ,(f 'atan2 y x)))
      ((sqrt) (let* ((larger (sqrt (/ (+ (f 'hypot x y) (abs x)) 2)))
                     (smaller (if (zero? larger) 0.0 (/ (abs y) (* 2 larger))))
                     (side (if (negative? (f 'atan2 y -1.0)) -1 1)))
                (if (negative? x) `(complex ,smaller ,(* side larger)) `(complex ,larger ,(* side smaller)))))
      ((sin) `(complex ,(* (f 'sin x) (f 'cosh y)) ,(* (f 'cos x) (f 'sinh y))))
      ((cos) `(complex ,(* (f 'cos x) (f 'cosh y)) ,(- (* (f 'sin x) (f 'sinh y)))))
      (else (uncovered "the intrinsic ~a of a complex number" name)))))
