;;; A statement that the phases have left alone, or only copied, has the effects that it had as it was read.

(defanalysis inherited-places (unit)
  "The `place-table` of UNIT as it was read, if UNIT is a later version in which statements mean the same."
  (when-let (original *as-read*)
    (and (not (same-program-text? unit original))
         (every (lambda (key) (eq? (unit-ref unit key) (unit-ref original key))) '(:program :index))
         (>= (length (unit-symbols unit)) (length (unit-symbols original)))
         (every eq? (unit-symbols original) (unit-symbols unit))
         (not (has-assertions? unit))
         (apart-from-caches (and (self-contained-statements? original) (place-table original))))))

(defanalysis self-contained-statements? (unit)
  "Whether what an assignment, a call or a test of UNIT does depends on no other statement."
  (not (or (has-assertions? unit) (contains-node? '(associate select-type select-rank) (unit-body unit)))))

(defun same-work? (a b)
  "Whether the statements A and B themselves, without what is inside them, are alike."
  (and (eq? (car a) (car b))
       (case (car a)
         ((assign call) (equal? (cddr a) (cddr b)))
         ((if) (equal? (fourth a) (fourth b)))
         ((do) (and (equal? (loop-variable a) (loop-variable b)) (equal? (loop-control a) (loop-control b))))
         (else nil))))

(defun inherited-effects (unit statement)
  "The effects of STATEMENT, if they are known from UNIT as it was read; else nil."
  (when-let* ((places (inherited-places unit))
              (place (table-ref places (source-id (statement-id statement)))))
    (and (same-work? statement (place-statement place))
         (statement-effects *as-read* (place-statement place)))))
