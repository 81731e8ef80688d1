;;; One operand of a MIN or MAX in a loop's bounds may be huge(0), for no limit. Rewritten bounds add to each operand,
;;; so a rewritten nest stands under a test that none is so large. A loop that has no iteration may likewise end at
;;; -huge(0), as MAXVAL of nothing is.

(define +largest-limit+ 1000000000 "New bounds do not overflow with terms up to this.")

(defun limit-terms (indices side bound skewed?)
  "Each (TERM SIGN) for the terms but INDICES in the operands of BOUND, a `max` or `min` as SIDE says. A TERM may be
huge, with that SIGN. A bound that holds none of INDICES is left as it is, unless the nest is SKEWED?."
  (let ((operands (map expression->poly (limits side bound))) (outward (if (eq? side 'max) -1 1)))
    (and (rest operands)
         (or skewed? (any (partial mentions? bound) (map second indices)))
         (append-map (lambda (poly)
                       (map (lambda (term) (list term (* outward (sign (poly-coefficient poly term)))))
                            (difference (poly-atoms poly) indices)))
                     operands))))

(defun unchecked-terms (indices skewed? loop)
  "The `limit-terms` of LOOP. One that both bounds hold, as the width of a band, cannot be huge."
  (let ((lows (limit-terms indices 'max (loop-low loop) skewed?))
        (highs (limit-terms indices 'min (loop-high loop) skewed?)))
    (difference (append lows highs) (intersection lows highs))))

(defun empty-ends (unit loop &optional (extremes all-extremes))
  "Each (TERM SIGN) for the terms in the bounds of LOOP that are seen to be given huge values, with the SIGN of those
that would leave it no iteration."
  (append-map (lambda (side bound inward)
                (append-map (lambda (poly)
                              (filter-map (lambda (term)
                                            (and (extreme? unit (extremes unit) term)
                                                 (list term (* inward (sign (poly-coefficient poly term))))))
                                          (poly-atoms poly)))
                            (map expression->poly (limits side bound))))
              '(max min) (list (loop-low loop) (loop-high loop)) '(1 -1)))

(defun term-limits (unit place terms)
  "The conditions before the statement PLACE that TERMS, each (TERM SIGN), are not huge."
  (let ((around (map loop-variable (counted-loops-around unit place))))
    (remove (partial proves? unit place)
            (filter-map (lambda (`(,term ,sign))
                          (and (not (member term around)) (testable-trips? unit term) (invariant-in? unit place term)
                               (if (positive? sign) `(<= ,term ,+largest-limit+) `(>= ,term (neg ,+largest-limit+)))))
                        (unique terms)))))

(defun range-limits (unit statements)
  "The `term-limits` for the `empty-ends` of the loops in the neighbouring STATEMENTS."
  (filter (lambda (test) (every (lambda (statement) (invariant-in? unit statement test)) (rest statements)))
          (term-limits unit (first statements)
                       (append-map (partial empty-ends unit) (filter do-loop? (all-statements statements))))))

(defun overflows-untested? (unit root steps)
  "Whether STEPS add to one of the `empty-ends` of the nest ROOT that no test can read, as an element of a table. The
parts of an isolated nest get no test of their own."
  (and (intersection '(skew by-diagonals pipeline time-tile blocked-nest blocked-columns) (map first steps))
       (any (lambda (`(,term ,_))
              (and (invariant-in? unit root term) (or (unit-nest unit) (not (testable-trips? unit term)))))
            (append-map (lambda (loop) (empty-ends unit loop (if (unit-nest unit) assigned-extremes all-extremes)))
                        (nest-loops root)))))

(defun with-limits (sizes limits)
  "The conditions SIZES, and those of LIMITS that they do not plainly imply."
  (append sizes (remove (lambda (`(,relation ,term ,_))
                          (any (lambda (size) (matches? size `(,(? (partial eq? relation)) ,(? (partial equal? term))
                                                               ,(? integer?))))
                               sizes))
                        (unique limits))))

(defun limit-guard (unit root steps)
  "The conditions under which the bounds that STEPS have made for the nest ROOT do not overflow."
  (let* ((skewed? (or (assoc 'skew steps) (assoc 'by-diagonals steps)))
         (terms (and (or skewed? (intersection '(blocked-nest blocked-columns sink unroll-and-jam) (map first steps)))
                     (append-map (partial unchecked-terms (map loop-variable (nest-loops root)) skewed?)
                                 (nest-loops root)))))
    (append (term-limits unit root terms) (range-limits unit (list root)))))
