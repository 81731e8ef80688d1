;;; The statements of a run-time test that arrays are apart. All the elements of an array lie between the lowest and the
;;; highest address of its corners, whatever its strides.

(define +address-type+ '(integer 8) "The type of the variables that hold addresses.")

(defun with-overlap-test (unit loop conditions pairs make)
  "As `with-safe-test`, for a test that also asks that the two extents of each of PAIRS are there, are not empty and are
apart. Each step is taken only if those before have made it safe."
  (if pairs
      (let* ((flag `(var ,(declare-variable! unit 'apart :type '(logical 4))))
             (extents (unique (flatten-once pairs)))
             (steps (append (presence-steps unit extents) (list (filter-map (partial filled-condition unit) extents))))
             (comparing (fold (lambda (inner step) (list (new-if (conjunction step) inner)))
                              (address-statements unit extents pairs flag)
                              (reverse (filter identity steps)))))
        `(,(new-assignment flag '(literal (logical 4) ".false." nil))
          ,@(if conditions
                (with-safe-test unit loop conditions (lambda (test) (list (new-if test comparing))))
                comparing)
          ,@(make flag)))
      (with-safe-test unit loop conditions make)))

(defun leading-designators (extent)
  "The designators that lead EXTENT, from its base to itself."
  (match extent
    (`(component ,base ,_) (append (leading-designators base) (list extent)))
    (_ (list extent))))

(defun extent-symbol (unit extent)
  "The symbol of the last part of EXTENT."
  (find-symbol unit (last extent)))

(defun presence-steps (unit extents)
  "Lists of conditions that EXTENTS are there. Those of one list can be tested when those before have held."
  (let ((chains (map (lambda (extent) (filter-map (partial presence-condition unit) (leading-designators extent)))
                     extents)))
    (map (lambda (depth) (unique (filter-map (partial nth depth) chains))) (range (apply max (map length chains))))))

(defun presence-condition (unit designator)
  "The condition that the last part of DESIGNATOR has storage, or nil if it always has."
  (let ((entry (extent-symbol unit designator)))
    (cond ((symbol-has? entry 'pointer) `(intrinsic associated ,designator))
          ((symbol-has? entry 'allocatable) `(intrinsic allocated ,designator))
          (else nil))))

(defun extent-rank (unit extent)
  "The number of dimensions of EXTENT."
  (length (symbol-ref (extent-symbol unit extent) :shape)))

(defun filled-condition (unit extent)
  "The condition that EXTENT has an element, or nil for a scalar."
  (and (positive? (extent-rank unit extent)) `(> (intrinsic size ,extent (keyword kind 8)) 0)))

(defun address-statements (unit extents pairs flag)
  "Statements that set FLAG to whether PAIRS of EXTENTS are apart."
  (let* ((ends (map (lambda (_) `(var ,(declare-variable! unit 'side)))
                    (range (apply max (map (partial extent-rank unit) extents)))))
         (corners (map (lambda (extent) (list extent (declare-corners! unit extent))) extents))
         (below (lambda (a b)
                  `(<= (+ (intrinsic maxval ,(lookup a corners)) (/ (intrinsic storage_size ,a) 8))
                       (intrinsic minval ,(lookup b corners)))))
         (locate (fresh-name unit 'c_loc))
         (kind (fresh-name unit 'c_intptr_t)))
    (list (new-statement 'block nil nil
                         (cons (new-statement 'declaration 'use
                                              (format "use, intrinsic :: iso_c_binding, only: ~a, ~a"
                                                      (use-item locate 'c_loc) (use-item kind 'c_intptr_t)))
                               (map (lambda (`(,extent ,variable))
                                      (new-assignment variable
                                                      (corner-addresses extent (take ends (extent-rank unit extent))
                                                                        locate kind)))
                                    corners)))
          (new-assignment flag (conjunction (map (lambda (`(,a ,b)) `(or ,(below a b) ,(below b a))) pairs))))))

(defun declare-corners! (unit extent)
  "Declare, within `edit-unit`, an array for the addresses of the corners of EXTENT."
  `(var ,(declare-variable! unit (str (display-name (string->symbol (last (split (str (last extent)) "%")))) "_corners")
                            :type +address-type+ :shape `((bounds 1 ,(expt 2 (extent-rank unit extent)))))))

(defun corner-addresses (extent ends locate kind)
  "The addresses of the corners of EXTENT. ENDS has an index for each dimension, and LOCATE and KIND are the names for
C_LOC and C_INTPTR_T."
  (let* ((subscripts (map-indexed (lambda (k end)
                                    `(intrinsic merge (intrinsic lbound ,extent ,(1+ k) 8)
                                                (intrinsic ubound ,extent ,(1+ k) 8) (== ,end 0)))
                                  ends))
         (corner (match extent
                   (`(var ,name) :when subscripts `(element ,name ,@subscripts))
                   (_ (append extent subscripts)))))
    `(array nil ,(fold (lambda (inner end) `(implied-do ,end 0 1 1 ,inner))
                       `(intrinsic transfer (intrinsic ,locate ,corner) (text ,(format "0_~a" kind)))
                       ends))))
