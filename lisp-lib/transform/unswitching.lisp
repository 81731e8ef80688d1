;;; A version of a loop for when the flags of its hazards are off, beside the loop as it was.

(defun without-formats (body)
  "The statements BODY without their FORMAT statements, which a copy can share with them."
  (rewrite-statements (lambda (statement) (if (matches? statement `(declaration ,_ format . ,_)) nil (list statement)))
                      body))

(defun own-assertions (unit loop)
  "The assertions above LOOP that speak of it alone, and so must go where it goes."
  (remove (lambda (remark) (or (member remark (unit-assertions unit)) (eq? (third remark) 'assume)))
          (reverse (remarks-above unit loop))))

(defun open-to-versions? (unit loop)
  "Whether LOOP, with the assertions above it, can be copied and moved."
  (and (open-to-directives? unit loop) (not (flow-obstacle unit))
       (not (text-obstacle unit (first (without-formats (list loop)))))
       (every (lambda (remark) (and (statement-is? remark 'assertion) (not (statement-flags unit remark))))
              (remarks-above unit loop))))

(defun with-versions (unit loop make)
  "(UNIT VERSION) with the statements that MAKE returns in place of LOOP, within `edit-unit`. MAKE returns VERSION
first. It is given a function that puts a copy of the assertions of LOOP before the statements that it is called on."
  (let* ((assertions (own-assertions unit loop))
         (version nil)
         (changed (edit-unit unit (lambda ()
                                    (let ((made (make (lambda (. body) (append (copy-statements assertions) body)))))
                                      (set! version (first made))
                                      (cons (list loop (rest made))
                                            (map (lambda (assertion) (list assertion nil)) assertions)))))))
    (list (with-quiet (with-work-areas-of changed loop version) version
                      (cdr (assoc (statement-id loop) (unit-ref unit :quiet))))
          version)))

(defun with-work-areas-of (unit loop version)
  "UNIT knowing that VERSION, which does a part of what LOOP did, has the THREADPRIVATE work space of LOOP."
  (if-let (data (unit-ref unit :per-thread))
      (let ((areas (per-thread-data-work-areas data)))
        (unit-with unit :per-thread
                   (per-thread-data-with data :work-areas
                                         (append (map (lambda (`(,_ . ,area)) (cons (statement-id version) area))
                                                      (filter (lambda (`(,id . ,_)) (= id (statement-id loop))) areas))
                                                 areas))))
      unit))

(defun loop-copy-with (unit loop body)
  "A copy of LOOP around BODY that can stand beside it, within `edit-unit`."
  (first (duplicate-statements unit (without-formats (list (loop-with loop :body body))))))

(defun with-quiet (unit construct names)
  "UNIT knowing that the flags of the procedures NAMES are off in the first block of CONSTRUCT."
  (if names (unit-with unit :quiet (cons (cons (statement-id construct) names) (unit-ref unit :quiet))) unit))

(defun unswitched (unit loop hushed)
  "(UNIT VERSION TESTS), where VERSION is LOOP with the body HUSHED, and runs in its place if TESTS hold; or nil."
  (let* ((named (with-outsiders unit (outsiders-in (hushed-needs hushed))))
         (needs (with-own-names named (hushed-needs hushed))))
    (if needs
        (when-let* ((tests (flag-tests named loop hushed needs)))
          (let ((`(,changed ,version) (with-versions named loop (partial flag-versions named loop hushed tests))))
            (list (with-quiet (with-uses changed tests) (first (statement-ancestors changed version))
                              (hushed-names hushed))
                  version tests)))
        (list (with-quiet unit loop (hushed-names hushed)) loop nil))))

(defun flag-versions (unit loop hushed tests asserted)
  "For `with-versions`: the choice by TESTS between LOOP with the body HUSHED and LOOP itself."
  (let ((version (loop-copy-with unit loop (without-idle-jumps (hushed-body hushed)))))
    (list version (new-if (conjunction tests) (asserted version)
                          (asserted (new-note 'flagged "the same loop, for when the test above fails") loop)))))

(defun flag-tests (unit loop hushed needs)
  "Conditions to test before LOOP, under which NEEDS are met all through it with the body HUSHED; or nil."
  (let* ((quiet (loop-with loop :body (hushed-body hushed)))
         (trial (with-quiet (replace-statement unit loop (list quiet)) quiet (hushed-names hushed)))
         (testable (map-flags (lambda (flag)
                                (and (null? (outsiders-in (list flag))) (plain-flag? unit flag)
                                     (not (placement-obstacle unit loop (list flag))) flag))
                              needs))
         (choices (unique (map (partial find identity) (steady-needs trial (list quiet) testable))))
         (tests (map (compose disjunction unique)
                     (remove (lambda (choice) (any (lambda (other) (and (subset? other choice)
                                                                        (not (subset? choice other))))
                                                   choices))
                             (filter identity choices)))))
    (and (every identity choices) (conditions-can-hold? unit loop tests) (unique (append-map conjuncts tests)))))

(defun conjuncts (condition)
  "The conditions that CONDITION joins by .and."
  (match condition
    (`(and . ,operands) (append-map conjuncts operands))
    (_ (list condition))))

(defun without-idle-jumps (body)
  "The loop body BODY without a GO TO the next statement or a last CYCLE, which the branches that have gone can leave."
  (match body
    (`((cycle ,_ nil)) nil)
    (`((goto ,_ ,label) (label ,_ ,label) . ,_) (without-idle-jumps (rest body)))
    (`(,statement . ,later) (cons statement (without-idle-jumps later)))
    (nil nil)))
