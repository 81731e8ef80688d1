;;; One test of sizes for neighbouring loops that each have a serial version. The diff then shows the loops on threads
;;; together, and the user's loops together.

(define +joined-thresholds+ 4 "Loops share a test if none asks for more than this many times the work of another.")

(defun size-tested (unit statement)
  "(WORK LEAST) if STATEMENT is a new test that WORK is at least LEAST, between a loop on threads and the loop that this
is a plain copy of."
  (match statement
    (`(if ,_ nil (>= ,work ,(? integer? least)) ((omp . ,_) ,(? do-loop? copy)) ((note . ,_) ,(? do-loop? loop)))
     (and (new-statement? statement) (= (source-id (statement-id copy)) (source-id (statement-id loop)))
          (not (within-rewritten? unit copy)) (list work least)))
    (_ nil)))

(defun work-shape (work)
  "The product WORK without the constants that are added to its factors."
  (match work
    (`(* ,left ,right) (append (work-shape left) (work-shape right)))
    (`(literal . ,_) nil)
    (_ (list (poly-terms (expression->poly work))))))

(defun tests-only-size? (unit statement)
  "Whether the loop of the `size-tested` STATEMENT would be right on threads where its test fails, too."
  (parallel-as-it-is? unit (last (second (statement-blocks statement)))))

(defun can-share-test? (unit run statement)
  "Whether the test of any of the statements RUN, or that of the STATEMENT after them, can stand for all."
  (when-let (`(,work ,least) (size-tested unit statement))
    (and (null? (remarks-above unit statement))
         (every (lambda (earlier)
                  (let ((`(,other ,fewest) (size-tested unit earlier)))
                    (and (equal? (sort (work-shape work)) (sort (work-shape other)))
                         (<= (max least fewest) (* +joined-thresholds+ (min least fewest)))
                         (invariant-in? unit earlier (list work other))
                         (or (equal? work other) (every (partial tests-only-size? unit) (list earlier statement))))))
                run)
         (not (test-obstacle unit (first run) (list (fourth statement)))))))

(defun tested-runs (unit body)
  "The runs of several statements in BODY, and in the blocks within it, that can share a test."
  (match body
    (nil nil)
    (`(,(? (partial size-tested unit) start) . ,later)
     (let ((run (let grow ((run (list start)) (later later))
                  (if (and later (can-share-test? unit run (first later)))
                      (grow (append run (take later 1)) (rest later))
                      run))))
       (append (and (rest run) (list run)) (tested-runs unit (drop body (length run))))))
    (`(,other . ,later)
     (append (append-map (partial tested-runs unit) (statement-blocks other)) (tested-runs unit later)))))

(defun shared-test-edits (unit run)
  "The edits that put the statements RUN under the strictest of their tests."
  (let ((blocks (map statement-blocks run)))
    `((,(first run) (,(new-if (fourth (max-by (compose second (partial size-tested unit)) run))
                              (append-map first blocks)
                              (cons (new-note 'serial +failed-tests-note+) (map (compose second second) blocks)))))
      ,@(map (lambda (statement) (list statement nil)) (rest run)))))

(defphase join-tests (unit)
  "Test the sizes once for neighbouring loops that each have a serial version."
  (edit-unit unit (lambda () (append-map (partial shared-test-edits unit) (tested-runs unit (unit-body unit))))))
