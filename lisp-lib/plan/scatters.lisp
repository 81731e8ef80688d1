;;; Scatter-adds into arrays that a thread's stack may not hold: by atomic updates, or on copies on the heap.

(defun likely-runs (unit construct statement)
  "How often STATEMENT is likely to run in one run of CONSTRUCT, or of UNIT if that is nil."
  (usual-work (list (cons 1 (map (lambda (loop) (if (do-loop? loop) (estimated-trips unit loop) 'unknown))
                                 (filter any-loop? (if construct
                                                       (loops-within unit construct statement)
                                                       (statement-ancestors unit statement))))))))

(defun updates-per-call (program `(,index ,dummy))
  "The `update-count` of the DUMMY of the unit INDEX of PROGRAM."
  (callee-fact program index `(updates ,dummy) (lambda (unit) (update-count unit nil (find-variable unit dummy)))))

(defun update-count (unit construct variable)
  "How often CONSTRUCT, or UNIT if that is nil, is likely to update VARIABLE, which `can-be-atomic?`."
  (sum (map (lambda (use)
              (* (likely-runs unit construct (first use))
                 (if-let (adder (use-dummy use)) (updates-per-call (unit-program unit) adder) 1)))
            (filter write-use? (variable-uses unit construct variable)))))

(defun atomics-pay? (unit loop scatters)
  "Whether LOOP can update SCATTERS atomically, and has the work to hide that."
  (and (every (partial can-be-atomic? unit loop) scatters)
       (>= (usual-work (statement-work unit loop))
           (* +atomic-repaid+ (sum (map (partial update-count unit loop) scatters))))
       (every (partial may-turn-atomic? (unit-program unit)) (append-map (partial adders unit loop) scatters))))

(defun lock-pays? (unit loop scatters)
  "Whether the calls by which LOOP updates SCATTERS can run one at a time, and are a small part of its work."
  (and (intersection (map variable-name scatters) (passed-sums unit loop))
       (every (partial can-be-locked? unit loop) scatters)
       (>= (usual-work (statement-work unit loop))
           (sum (map (lambda (statement)
                       (* (likely-runs unit loop statement)
                          (+ +lock-repaid+ (* +locked-work-repaid+ (usual-work (statement-work unit statement))))))
                     (unique (append-map (partial using-statements unit loop) scatters)))))))

(defun atomic-threading (unit loop)
  "The threading of LOOP with its `large-scatters` updated atomically or under a lock, if that pays; or nil."
  (when-let* ((scatters (and (summed-names unit loop) (open-to-directives? unit loop) (work-test unit loop)
                             (large-scatters unit loop)))
              (how (and (not (text-obstacle unit loop))
                        (cond ((atomics-pay? unit loop scatters) 'update) ((lock-pays? unit loop scatters) 'lock))))
              (needed? (or (subset? (map variable-name scatters) (scatter-names unit loop))
                           (not (threading-as-known unit loop)))))
    (call-with-atomics unit loop scatters how (lambda () (threading-as-known unit loop)))))

(defun atomic-texts (threading)
  "What the report says of the atomic updates of THREADING."
  (map (lambda (sharing)
         (let ((variable (sharing-variable sharing)))
           (str (variable-label variable)
                (if (eq? (sharing-atomic sharing) 'lock) " updated by one thread at a time" " updated atomically")
                (rounding-text variable))))
       (filter sharing-atomic (threading-sharings threading))))

(defun rounding-text (variable)
  "What the report adds when VARIABLE is accumulated in another order."
  (if (floating-type? (variable-type variable)) ", in an order that may change its rounding" ""))

(defun with-scatters-on-heap (unit loop)
  "As `unblocking`, for a LOOP whose `large-scatters` are better copied than updated atomically."
  (when-let* ((variables (and (scatter-names unit loop) (open-to-versions? unit loop) (work-test unit loop)
                              (not (atomic-threading unit loop))
                              (filter (lambda (variable)
                                        (and (member (variable-name variable) (scatter-names unit loop))
                                             (not (variable-has? variable 'allocatable))))
                                      (large-scatters unit loop))))
              (`(,unit . ,scatters) (sized-scatters unit loop (map (partial declared-scatter unit loop) variables)))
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
  "(UNIT SCATTER...): SCATTERS if a cheap search can tell their sizes, else with the sizes that callers give them; and
UNIT with the names that those need. Nil if there are no such sizes."
  (and (every identity scatters)
       (let* ((open (filter endless? scatters))
              (ends (map (lambda (scatter) (end-variables scatter (constantly '(var |the end|)))) open))
              (search (and open (end-search unit loop open ends))))
         (if (or (null? open) (and search (search-pays? unit (loop-body loop) search)))
             (cons unit scatters)
             (fold (lambda (so-far scatter)
                     (when-let (`(,named ,sized) (and so-far (with-callers-end (first so-far) loop scatter)))
                       `(,named ,@(rest so-far) ,sized)))
                   (list unit) scatters)))))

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
