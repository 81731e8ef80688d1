;;; Which neighbouring loops share a region. A fork and a join cost about one barrier more than a loop in an open one.

(define +joined-forks+ 5 "A loop that could repay this many forks gains too little from being spared one.")

(defun short-and-repeated? (unit loop)
  "Whether the threaded LOOP is known to do little work, and may run many times."
  (and (or (enclosing-loops unit loop) (runs-repeatedly? (unit-program unit) (unit-ref unit :index)))
       (when-let (most (second (work-range unit loop (statement-work unit loop))))
         (< most (* +joined-forks+ *fork-work*)))))

(defphase join-short-regions (unit)
  "As `join-regions`, for the loops that are so short that their forks count."
  (if (or (eq? *min-work* 0) (phase-enabled? 'join-regions))
      unit
      (with-joined-regions unit (partial short-and-repeated? unit))))
