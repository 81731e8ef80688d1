;;; Accesses to arrays of different shapes that start at one element, compared by their distance from it.

(defun flattened-access (unit access)
  "ACCESS with the distance from the start of its array for its only subscript, or nil if the bounds are not known."
  (let* ((region (access-region access))
         (bounds (array-bounds unit (statement-context unit (access-statement access)) (access-variable access)))
         (dims (map (partial dimension-value 0) (range (length bounds))))
         (values (map (lambda (dim) (or (lookup dim (region-points region)) (arbitrary-value))) dims))
         (within (append-map (lambda (dim `(,lower ,upper))
                               (and (not (assoc dim (region-points region))) (range-system dim lower upper)))
                             dims bounds)))
    (and (null? (region-path region)) (every first bounds) (every second (butlast bounds))
         (access-with access
                      :region (make-region :points `((,(first dims) ,(distance-from-start values bounds)))
                                           :system (substitute-system (append within (region-system region))
                                                                      (zip (append-map poly-atoms dims) values)))))))

(defun distance-from-start (subscripts bounds)
  "How many elements come before the one with the values SUBSCRIPTS in an array with BOUNDS."
  (poly+ (poly- (first subscripts) (first (first bounds)))
         (if (rest subscripts)
             (product-value (extent-value (first bounds)) (distance-from-start (rest subscripts) (rest bounds)))
             0)))
