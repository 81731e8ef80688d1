;;; What follows from subscripts that divide an index into blocks, or that pack several indices into one.

(defun block-direction (unit loop known atom)
  "1 if ATOM is a quotient that rises in each iteration of LOOP, -1 if it falls, else nil. That is so when the dividend
moves by a multiple of the divisor, and truncation cannot round two of its values to 0. The system KNOWN holds."
  (let* ((span (loop-span unit loop)) (index (span-atom span)))
    (match atom
      (`(term ratio ,dividend ,divisor)
       (when-let* ((factor (and (not (integer? (span-step span))) (poly-coefficient dividend index)))
                   (steady? (and (integer? factor)
                                 (not (varies? (span-depth span)
                                               (list divisor (poly- dividend (poly* factor (span-index span))))))))
                   (move (poly* factor (span-step span)))
                   (blocks (whole-multiple move divisor))
                   (start (poly-substitute dividend `((,index ,(span-first span))))))
         (and (/= blocks 0)
              (or (whole-multiple start divisor)
                  (let ((facts (with-definitions (append known (numeric-facts unit loop)) (list start move))))
                    (and (implies? facts (at-least start 0)) (implies? facts (at-least move 0)))))
              (sign blocks))))
      (_ nil))))

(defun whole-multiple (value unit-value)
  "The integer that gives VALUE when it is multiplied by UNIT-VALUE, or nil."
  (when-let (times (and (not (eq? unit-value 0)) (whole-steps value unit-value)))
    (and (integer? times) (equal? (product-value times unit-value) value) times)))

(defun block-number-facts (unit loop order subscripts)
  "What holds between the quotients in SUBSCRIPTS and their values in a later iteration of LOOP, whose step is as
the system ORDER says."
  (let ((span (loop-span unit loop)))
    (and (not (integer? (span-step span)))
         (filter-map (lambda (atom)
                       (when-let (direction (block-direction unit loop order atom))
                         (let ((number (poly* direction (poly-atom atom))))
                           (greater (other-instance (span-depth span) number) number))))
                     (unique (collect-nodes '(term) subscripts))))))

(defun packed-facts (a b depth system)
  "Equations that follow from SYSTEM, in which the regions A and B meet, because a subscript packs several indices.
B's unknowns from DEPTH on are `other`."
  (append-map (lambda (`(,dim ,value))
                (when-let* ((packed? (pitch-of value depth))
                            (other (lookup dim (region-points b)))
                            (gap (poly- value (other-instance depth other))))
                  (digit-equations gap depth (with-definitions system (remove flag-constraint? system)))))
              (region-points a)))

(defun pitch-of (value depth)
  "The least factor other than a number, without its sign, by which VALUE multiplies an atom that varies at DEPTH."
  (when-let* ((products (system-products `((= ,value))))
              (factors (map (partial poly-coefficient value) (filter (partial varies? depth) (poly-atoms value))))
              (pitch (min-by (compose length leading-term)
                             (remove (lambda (factor) (or (integer? factor) (varies? depth factor))) factors))))
    (poly* (sign (first (leading-term pitch))) pitch)))

(defun digit-equations (gap depth system)
  "Equations that follow from SYSTEM if the value GAP is 0. It is some columns times a pitch, plus some rows, and if the
rows are fewer than the pitch then both are 0."
  (when-let* ((pitch (and (< (poly-magnitude gap) 1e9) (pitch-of gap depth)))
              (columns (whole-steps gap pitch))
              (rows (poly- gap (poly* pitch columns))))
    (and (implies? system (greater pitch rows)) (implies? system (greater pitch (poly- rows)))
         `((= ,rows) (= ,columns) ,@(digit-equations columns depth system)))))
