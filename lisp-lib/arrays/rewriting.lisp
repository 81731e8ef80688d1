;;; Replacing runs of array statements by their loops, with the user's statements as the other branch of a test.

(defrecord run-choice "RUN is to be loops if the conditions WORTH hold too. The condition LARGE, if any, is then
given to a variable. It is MOVING if a buffer may replace its array, and SERIAL if it is not meant for threads."
  (run worth large moving serial))

(defun with-runs-lowered (unit choices)
  "(UNIT STATEMENTS...): UNIT with the run of each of CHOICES as loops, and the statements that are new for each. The
loops over edges are noted as having no work."
  (parameterize ((*declared* (make-table)) (*edge-loops* nil))
    (let* ((written nil)
           (tests (make-table))
           (start (first (unit-body unit)))
           (declared (edit-unit unit (lambda ()
                                       (set! written (map (partial run-replacement unit tests) choices))
                                       `((,start (,start)))))))
      (cons (unit-with declared :body (with-runs-replaced (map run-choice-run choices) written tests (unit-body unit))
                       :rewritten (append (map (lambda (id) (list id nil)) *edge-loops*) (unit-ref unit :rewritten)))
            written))))

(defun with-runs-replaced (runs written tests body)
  "BODY with the lists of statements WRITTEN in place of RUNS. The table TESTS has the new test of each IF among them."
  (let ((edits (list->table (append-map (lambda (run statements)
                                          (map-indexed (lambda (k old)
                                                         (list (statement-id old) (and (zero? k) statements)))
                                                       (covered-statements run)))
                                        runs written))))
    (rewrite-statements (lambda (statement)
                          (let ((id (statement-id statement)))
                            (cond ((table-has? tests id)
                                   (append (table-ref edits id) (list (replace-nth 3 statement (table-ref tests id)))))
                                  ((table-has? edits id) (table-ref edits id))
                                  (else (list statement)))))
                        body)))

(defun run-replacement (unit tests choice)
  "The statements for the run of CHOICE, within `edit-unit`. The new test of an IF that ends it goes into TESTS."
  (let* ((run (run-choice-run choice))
         (final (last (array-run-lowerings run)))
         (conditions (append (run-choice-worth choice) (unproved-conditions unit run)))
         (needed (unproved-arrays unit run)))
    (parameterize ((*wide* (any lowering-wide (array-run-lowerings run))) (*in-order* (run-choice-serial choice)))
      (let ((loops (append (when-let (large (run-choice-large choice))
                             (list (new-assignment (flag! unit 'is_large) large)))
                           (with-temporaries-declared unit (run-loops unit run (run-choice-moving choice)))))
            (note (lambda () (new-note 'rewritten (run-text unit run)))))
        (when (lowering-test final)
          (table-set! tests (statement-id (lowering-statement final))
                      (with-temporaries-declared unit (lowering-test final))))
        (if (or conditions needed)
            (tested-statements unit needed conditions note loops
                               (append (remove (lambda (statement) (statement-is? statement 'if))
                                               (covered-statements run))
                                       (and (lowering-test final)
                                            (with-temporaries-declared unit (lowering-plain final)))))
            (under-notes note loops))))))

(defun unproved-conditions (unit run)
  "The conditions of RUN that must be tested."
  (remove (lambda (condition) (proves? unit (first (covered-statements run)) (with-plain-inquiries condition)))
          (array-run-conditions run)))

(defun unproved-arrays (unit run)
  "The arrays that RUN needs, and that may not be allocated."
  (remove (lambda (array) (matches? array `(var ,(? (partial exists-before? unit (first (covered-statements run)))))))
          (array-run-needed run)))

(defun under-notes (note statements)
  "STATEMENTS, with a comment above each that a later run might take up. NOTE makes the first."
  (append-map (lambda (statement)
                (if (or (do-loop? statement) (contains-node? '(range) statement) (holds-reduction? statement))
                    (let ((own (note)))
                      (set! note (lambda () (new-note 'rewritten "part of the same")))
                      (list own statement))
                    (list statement)))
              statements))

(defun flag! (unit stem)
  "The logical variable named after STEM, which all the runs of UNIT share, within `edit-unit`."
  `(var ,(table-ensure! *declared* stem (lambda () (declare-variable! unit stem :type '(logical 4))))))

(defun tested-statements (unit needed conditions note loops originals)
  "LOOPS if the arrays NEEDED are allocated and CONDITIONS hold, and else ORIGINALS; under the comment that NOTE makes."
  (let* ((allocated (map (lambda (array) `(intrinsic allocated ,array)) needed))
         (flag (and needed conditions (flag! unit 'as_loops))))
    `(,@(and flag (list (new-if (conjunction allocated) (list (new-assignment flag (conjunction conditions)))
                                (list (new-assignment flag (logical-literal nil))))))
      ,(note)
      ,(new-if (or flag (conjunction (append allocated conditions))) loops
               (cons (new-note 'serial "as it was, for when the test above fails") originals)))))

(defun fusions-of (unit run)
  "The fusions of RUN."
  (run-fusions unit (array-run-steps run) (array-run-extents run)))

(defun run-loops (unit run moving?)
  "The statements that do the work of RUN, in which temporaries are not declared yet."
  (append (append-map (lambda (fusion)
                        (append-map (partial spelled-step unit) (fusion-statements unit run fusion moving?)))
                      (fusions-of unit run))
          (filter-map (match-lambda (`(allocation ,_ allocate nil (element ,name . ,_))
                                     (new-statement 'allocation 'deallocate nil `(var ,name)))
                                    (_ nil))
                      (array-run-steps run))))

(defun narrow-run-loops (unit run wide?)
  "The serial loops for RUN with default integers for their inquiries, and unless WIDE? for their indices; within
`edit-unit`."
  (parameterize ((*declared* (make-table)) (*edge-loops* nil) (*wide* wide?) (*in-order* t))
    (with-plain-inquiries (with-temporaries-declared unit (run-loops unit run nil)))))

(defun spelled-step (unit step)
  "The statements for STEP, which is no pass."
  (match step
    (`(reallocate ,target ,extents)
     (let ((allocated `(intrinsic allocated ,target)))
       (list (new-if allocated
                     (list (new-if (disjunction (map (partial list '/=) (array-sizes target extents) extents))
                                   (list (new-statement 'allocation 'deallocate nil target)))))
             (new-if `(not ,allocated) (list (allocation-of target (map (partial list 1) extents)))))))
    (`(do ,_ ,_ ,(? temporary?) . ,_) (with-named-bounds unit (with-tidy-subscripts (with-shifts-spelled (list step)))))
    (_ (list step))))

(defun with-temporaries-declared (unit tree)
  "TREE with a declared variable for each temporary, within `edit-unit`."
  (rewrite (match-lambda
            (`(temporary ,id ,stem ,type ,like ,rank)
             (table-ensure! *declared* (list 'temporary id)
                            (lambda ()
                              (declare-variable! unit (if (eq? type 'index) (str stem "_") stem) :like like
                                                 :type (if (eq? type 'index) `(integer ,(if *wide* 8 4)) type)
                                                 :shape (make-list rank '(bounds nil nil))
                                                 :attributes (and (positive? rank) '(allocatable))))))
            (other other))
           tree))

(defun run-contractions (unit run)
  "The names of the arrays that RUN no longer stores into."
  (append (array-run-unstored run)
          (append-map (lambda (fusion) (map second (contracted-stores unit run fusion))) (fusions-of unit run))))

(defun run-text (unit run)
  "What is done with RUN."
  (let ((statements (+ (length (array-run-unstored run)) (count lowering-extents (array-run-lowerings run))))
        (nests (length (fusions-of unit run))))
    (str (cond ((= statements 1) "array statement as loops")
               ((< nests statements) (format "~a array statements fused into ~a" statements
                                             (if (= nests 1) "one nest" (format "~a nests" nests))))
               (else (format "~a array statements as loops" statements)))
         (if-let (names (run-contractions unit run))
             (format ", without storing ~a" (join (map display-name names) ", "))
             ""))))
