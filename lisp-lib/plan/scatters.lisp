;;; Scatter-adds into arrays that a thread's stack may not hold: by atomic updates, or on copies on the heap.

(defun update-count (unit loop variable)
  "How often LOOP is likely to update VARIABLE."
  (usual-work (map (lambda (update)
                     (cons 1 (map (partial estimated-trips unit) (filter do-loop? (loops-within unit loop update)))))
                   (element-updates unit loop variable))))

(defun atomic-threading (unit loop)
  "The threading of LOOP with atomic updates of its `large-scatters`, if those are few for its work; or nil."
  (when-let (scatters (and (scatter-names unit loop) (open-to-directives? unit loop) (work-test unit loop)
                           (large-scatters unit loop)))
    (and (every (partial can-be-atomic? unit loop) scatters) (not (text-obstacle unit loop))
         (>= (usual-work (statement-work unit loop))
             (* +atomic-repaid+ (sum (map (partial update-count unit loop) scatters))))
         (call-with-atomics unit loop scatters (lambda () (threading-as-known unit loop))))))

(defun atomic-texts (threading)
  "What the report says of the atomic updates of THREADING."
  (map (lambda (variable) (str (variable-label variable) " updated atomically" (rounding-text variable)))
       (map sharing-variable (filter sharing-atomic (threading-sharings threading)))))

(defun rounding-text (variable)
  "What the report adds when VARIABLE is accumulated in another order."
  (if (floating-type? (variable-type variable)) ", in an order that may change its rounding" ""))

(defun with-scatters-on-heap (unit loop)
  "As `unblocking`, for a LOOP whose `large-scatters` are better copied than updated atomically."
  (when-let* ((variables (and (scatter-names unit loop) (open-to-versions? unit loop) (work-test unit loop)
                              (not (atomic-threading unit loop))
                              (remove (lambda (variable) (variable-has? variable 'allocatable))
                                      (large-scatters unit loop))))
              (scatters (sized-scatters unit loop (map (partial declared-scatter unit loop) variables)))
              (needs (map (partial copy-back-conditions unit loop) scatters))
              (can? (and (every identity needs)
                         (every identity (heap-conditions unit loop (remove endless? scatters))))))
    `(,@(with-heap-copies unit loop scatters
                          (lambda (sized) (append (append-map first needs)
                                                  (without t (heap-conditions unit loop sized)))))
      ,@(map (lambda (variable) (str (variable-label variable) " copied to the heap" (rounding-text variable)))
             variables))))

(defun copy-back-conditions (unit loop scatter)
  "(CONDITION...) in a list, under which SCATTER can be stored into after LOOP; or nil. A search finds no end unless
LOOP stores into it."
  (let ((variable (scatter-variable scatter)))
    (if (or (endless? scatter) (definable? unit loop variable))
        '(nil)
        (when-let (found (storing-conditions unit loop variable))
          (and (not (placement-obstacle unit loop found)) found)))))

(defun sized-scatters (unit loop scatters)
  "SCATTERS, if a cheap search can tell their sizes; else with the sizes that callers give them, or nil."
  (and (every identity scatters)
       (let* ((open (filter endless? scatters))
              (ends (map (lambda (scatter) (end-variables scatter (constantly '(var |the end|)))) open))
              (search (and open (end-search unit loop open ends))))
         (if (or (null? open) (and search (search-pays? unit (loop-body loop) search)))
             scatters
             (let ((sized (map (partial with-callers-end unit) scatters))) (and (every identity sized) sized))))))

(defun heap-conditions (unit loop scatters)
  "For each of SCATTERS, whether LOOP does the work that repays its copies: t, nil or a logical expression."
  (and (not (eq? *min-work* 0))
       (let ((`(,factor . ,trips) (testable-work unit loop)))
         (map (lambda (scatter)
                (let* ((`(,fixed ,open) (partition integer? (scatter-extents scatter)))
                       (cost (work-product (list* +heap-copy-repaid+ (length scatters) fixed))))
                  (if (or trips open) `(>= ,(real-product factor trips) ,(real-product cost open)) (>= factor cost))))
              scatters))))

(defun allocatable-conditions (unit loop sharings)
  "Conditions under which LOOP repays the copies that SHARINGS make of the user's allocatable arrays of unknown size
that it scatters into."
  (map (lambda (variable)
         (let ((`(,factor . ,trips) (testable-work unit loop)))
           `(>= ,(real-product factor trips)
                ,(real-product +heap-copy-repaid+ `((intrinsic size (var ,(variable-name variable))))))))
       (and (scatter-names unit loop) (not (eq? *min-work* 0))
            (filter (lambda (variable)
                      (and (member (variable-name variable) (scatter-names unit loop))
                           (variable-has? variable 'allocatable) (not (variable-has? variable 'new))
                           (not (copy-bytes unit loop variable))))
                    (map sharing-variable (filter sharing-operator sharings))))))
