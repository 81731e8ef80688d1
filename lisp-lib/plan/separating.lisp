;;; A nest that could be rewritten if only its arrays were apart gets a copy under a test of their addresses.

(defun separating-test (unit loop gains?)
  "The overlap-test under which (GAINS? LOOP), which is false without it, is true; or nil."
  (when-let* ((open? (and (inner-loops loop) (open-to-directives? unit loop) (not (order-obstacle unit loop))
                          (not (text-obstacle unit loop)) (not (place-obstacle unit loop))
                          (null? (remarks-above unit loop)) (worth-restructuring? unit loop)))
              (test (loop-overlap-test unit loop)))
    (and (overlap-test-pairs test) (not (gains? loop))
         (not (test-obstacle unit loop (separating-conditions unit loop)))
         (not (any (partial loop-threading unit) (counted-loops-around unit loop)))
         (call-with-test-passed unit test (lambda () (gains? loop)))
         test)))

(defun separating-conditions (unit loop)
  "The conditions under which LOOP has enough work to repay a test of addresses."
  (filter pair? (list (work-test unit loop (min +restructure-work+ (work-threshold))))))

(defun separations (unit loops gains?)
  "(LOOP TEST) for the outermost of LOOPS, and of the loops in them, that have a `separating-test`."
  (append-map (lambda (loop)
                (if-let (test (separating-test unit loop gains?))
                    `((,loop ,test))
                    (separations unit (inner-loops loop) gains?)))
              loops))

(defun with-separated-nests (unit gains? &optional (loops (outer-loops (unit-body unit))))
  "UNIT with two versions of each nest in LOOPS of which GAINS? is true once a test has shown its arrays to be apart."
  (let* ((found (and *restructuring* (has-targets? unit) (not (flow-obstacle unit))
                     (separations unit loops gains?)))
         (tested nil)
         (versions (lambda (loop test flag)
                     (let ((choice (new-if flag
                                           (cons (new-note 'apart "the nest, for arrays that do not overlap")
                                                 (duplicate-statements unit (list loop)))
                                           (list (new-note 'serial "the same nest, for when the test above fails")
                                                 loop))))
                       (push! (list (statement-id choice) (overlap-test-names test)) tested)
                       (list choice))))
         (edit (lambda (`(,loop ,test))
                 (list loop (with-overlap-test unit loop (separating-conditions unit loop) (overlap-test-pairs test)
                                               (partial versions loop test))))))
    (if (and found (not (kept-off-threads? unit)))
        (let ((changed (edit-unit unit (lambda () (map edit found)))))
          (fold (lambda (changed `(,loop ,test)) (record-action changed loop (overlap-text (overlap-test-pairs test))))
                (unit-with changed :apart (append tested (unit-ref unit :apart)))
                found))
        unit)))

(defun overlap-text (pairs)
  "What the report says of a test of the addresses of PAIRS."
  (str "overlap of " (join (map fortran-text (unique (flatten-once pairs))) ", ") " tested at run time"))
