;;; The executor's values. A scalar is an integer, a float for a double, (single FLOAT), `true` or
;;; `false`; a string can only be printed. An array holds scalars.

(defrecord array-value "The ELEMENTS of an array with the EXTENTS, in Fortran's order." (extents elements))

(defun uncovered (what . values)
  "Signal that the executor cannot run WHAT, which is a template for VALUES."
  (error "the executor does not cover ~a" (apply format what values)))

(defun as-truth (flag) "The logical value for the Lisp FLAG." (if flag 'true 'false))

(defun as-number (value)
  "The scalar VALUE as a Lisp number."
  (match value
    ((? number?) value)
    (`(single ,number) number)
    (_ (uncovered "arithmetic on ~a" (if (string? value) "characters" value)))))

(defun in-precision-of (values number)
  "NUMBER as a real of the widest kind among VALUES."
  (if (any float? values) (float number) `(single ,(round-to-single number))))

(defun truncated (number)
  "NUMBER rounded towards zero."
  (if (negative? number) (ceiling number) (floor number)))

(defun converted (type value)
  "The scalar VALUE as it is stored in a variable of TYPE."
  (match type
    (`(integer ,kind) (let ((whole (truncated (as-number value))))
                        (if (or (>= kind 8) (< (abs whole) (expt 2 (1- (* 8 kind)))))
                            whole
                            (error "integer overflow: ~a" whole))))
    (`(real 8) (float (as-number value)))
    (`(real 4) (in-precision-of nil (as-number value)))
    (`(logical ,_) (if (symbol? value) value (uncovered "numbers as logical values")))
    (_ (uncovered "~a variables" (if (eq? (type-class type) 'derived) "derived-type" (type-class type))))))

(defun literal-value (type text value)
  "The constant of TYPE that is written TEXT; VALUE is the integer that it stands for, if any."
  (let ((plain (first (split (string-downcase text) "_"))))
    (case (type-class type)
      ((logical) (as-truth (string-prefix? ".true" plain)))
      ((character) (substring text 1 (1- (string-length text))))
      ((real) (converted type (real-literal-value text)))
      (else (or value (uncovered "the constant ~a" text))))))

(defun real-power (base exponent)
  "The real BASE to the integer EXPONENT, by squaring, as compilers do it."
  (cond ((negative? exponent) (binary-value '/ 1 (real-power base (- exponent))))
        ((zero? exponent) (in-precision-of (list base) 1))
        (else (let ((half (if (= exponent 1) 1 (real-power (binary-value '* base base) (quotient exponent 2)))))
                (if (odd? exponent) (binary-value '* half base) half)))))

(defun integer-operation (operator a b)
  "The arithmetic OPERATOR on the integers A and B."
  (case operator
    ((+) (+ a b)) ((-) (- a b)) ((*) (* a b)) ((/) (quotient a b))
    (else (if (negative? b) (quotient 1 (expt a (min (- b) (+ 2 (mod b 2))))) (expt a b)))))

(defun binary-value (operator a b)
  "The intrinsic binary OPERATOR on the scalars A and B."
  (case operator
    ((and) (as-truth (and (eq? a 'true) (eq? b 'true))))
    ((or) (as-truth (or (eq? a 'true) (eq? b 'true))))
    ((eqv neqv) (as-truth (eq? (eq? a b) (eq? operator 'eqv))))
    (else (let* ((whole? (and (integer? a) (integer? b)))
                 (promoted (lambda (value) (as-number (if (and (integer? value) (not whole?))
                                                          (in-precision-of (list a b) value)
                                                          value))))
                 (x (promoted a)) (y (promoted b)))
            (case operator
              ((==) (as-truth (= x y))) ((/=) (as-truth (/= x y)))
              ((<) (as-truth (< x y))) ((<=) (as-truth (<= x y))) ((>) (as-truth (> x y))) ((>=) (as-truth (>= x y)))
              (else (cond (whole? (integer-operation operator x y))
                          ((and (eq? operator '**) (integer? b)) (real-power a b))
                          (else (in-precision-of (list a b) (case operator
                                                              ((+) (+ x y)) ((-) (- x y)) ((*) (* x y)) ((/) (/ x y))
                                                              (else (real-function '** x y))))))))))))

(defun value-elements (value)
  "The scalars in VALUE."
  (if (array-value? value) (array-value-elements value) (list value)))

(defun conforming (extents value)
  "The elements of VALUE, or the scalar VALUE for each element of an array with EXTENTS."
  (cond ((not (array-value? value)) (make-list (product extents) value))
        ((equal? (array-value-extents value) extents) (array-value-elements value))
        (else (error "an array of shape ~a stands where ~a is needed" (array-value-extents value) extents))))

(defun elementwise (f values)
  "F applied to VALUES, element by element if one of them is an array."
  (if-let (model (find array-value? values))
      (array-value-with model :elements (apply map f (map (partial conforming (array-value-extents model)) values)))
      (apply f values)))

(defun as-vector (elements)
  "The array of rank 1 that holds ELEMENTS."
  (make-array-value :extents (list (length elements)) :elements elements))
