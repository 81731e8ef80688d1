;;; Arrays as values.

(defrecord array-value "The ELEMENTS of an array with the EXTENTS, in Fortran's order. It may be given their TYPE, which
an empty one needs, and the LOWERS of the variable that it is all of."
  (extents elements type lowers))

(define *masked* nil "Whether a mask may hide the elements that are being computed.")

(defun value-type (value)
  "The type of VALUE or of its elements; nil for an empty array of which that is not known."
  (cond ((not (array-value? value)) (scalar-type value))
        ((array-value-type value))
        (else
         (when-let (element (find (complement fault-value?) (array-value-elements value))) (scalar-type element)))))

(defun value-elements (value)
  "The scalars in VALUE."
  (if (array-value? value) (array-value-elements value) (list value)))

(defun value-extents (value)
  "The extents of VALUE; nil for a scalar."
  (and (array-value? value) (array-value-extents value)))

(defun conforming (extents value)
  "The elements of VALUE, or the scalar VALUE for each element of an array with EXTENTS."
  (cond ((not (array-value? value)) (make-list (product extents) value))
        ((equal? (array-value-extents value) extents) (array-value-elements value))
        (else (error "an array of shape ~a stands where ~a is needed" (array-value-extents value) extents))))

(defun elementwise (f values &optional type)
  "F applied to VALUES, element by element if one of them is an array. If no TYPE is given for the results, F has no
effects."
  (if-let (extents (any value-extents values))
      (let ((elements (apply map (if *masked* (partial hiding-faults f) f) (map (partial conforming extents) values))))
        (make-array-value :extents extents :elements elements
                          :type (and (null? elements) (or type (empty-result-type f values)))))
      (apply f values)))

(defun hiding-faults (f . scalars)
  "F of SCALARS, or a fault-value."
  (or (find fault-value? scalars) (try (apply f scalars) (catch fault (make-fault-value :error fault)))))

(defun empty-result-type (f values)
  "The type that F would give for the elements of VALUES, if they had any; or nil."
  (let ((sample (lambda (value)
                  (match (and (array-value? value) (value-type value))
                    (nil value)
                    ((and type `(,(or 'logical 'string) ,_)) (blank-value type))
                    (type (converted type 1))))))
    (try (scalar-type (apply f (map sample values))) (catch _ nil))))

(defun as-vector (elements &optional type)
  "The array of rank 1 that holds ELEMENTS."
  (make-array-value :extents (list (length elements)) :elements elements :type type))

(defun as-numbers (value)
  "The elements of VALUE as Lisp numbers."
  (map as-number (value-elements value)))

(defun index-lists (extents)
  "The subscripts, from 0, of each element of an array with EXTENTS, in Fortran's order."
  (charge-steps! (quotient (product extents) 4))
  (fold (lambda (later extent) (append-map (lambda (others) (map (lambda (k) (cons k others)) (range extent))) later))
        '(nil) (reverse extents)))

(defun tabulated (type extents f)
  "The array of TYPE with EXTENTS that has F of each of its `index-lists`; a scalar if there are no EXTENTS."
  (if extents (make-array-value :extents extents :elements (map f (index-lists extents)) :type type) (f nil)))

(defun element-reader (value)
  "A function from one of the `index-lists` of VALUE to that element. A scalar is its own element everywhere."
  (let ((elements (list->vector (value-elements value))) (extents (reverse (value-extents value))))
    (lambda (indices)
      (vector-ref elements (fold (lambda (offset `(,extent ,index)) (+ (* offset extent) index))
                                 0 (and extents (zip extents (reverse indices))))))))

(defun plain-value (value)
  "VALUE as plain Lisp data. An array, a complex number and a record are lists."
  (match value
    ((? array-value?) (map plain-value (array-value-elements value)))
    ((? record-value?) (map plain-value (record-value-fields value)))
    ((or `(single ,number) `(integer ,_ ,number)) number)
    (`(complex . ,parts) (map plain-value parts))
    ((or (? view?) (? callable?)) 'pointer)
    (_ value)))
