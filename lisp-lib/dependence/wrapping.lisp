;;; Subscripts that wrap around, as in f(q, modulo(j + ey(q) - 1, ny) + 1). Two iterations that are less than ny apart
;;; do not meet there, as long as they agree on q.

(defun wrapped-value (value)
  "(INNER PERIOD) if VALUE and INNER differ by a multiple of PERIOD, by way of one MOD or MODULO; else nil."
  (match (filter (lambda (`(,_ . ,atoms)) (matches? atoms `((term ,(or 'modulo 'remainder 'quotient) ,_ ,_))))
                 (poly-terms value))
    (`((,coefficient ,(and atom `(term ,kind ,dividend ,period))))
     (let ((others (poly- value (poly* coefficient (poly-atom atom)))))
       (if (eq? kind 'quotient)
           (and (= (abs coefficient) period) (list others period))
           (and (= (abs coefficient) 1) (list (poly+ others (poly* coefficient dividend)) period)))))
    (_ nil)))

(defun lone-atom (value)
  "The one atom that VALUE is a multiple of, but for a constant; or nil."
  (match (poly-terms value) (`((,_ ,atom)) atom) (_ nil)))

(defun wraps-apart? (unit loop points value)
  "Whether two iterations of LOOP that agree on all the subscripts POINTS have different ones for VALUE."
  (when-let* ((`(,inner ,period) (wrapped-value value))
              (span (loop-span unit loop))
              (reach (and (member (span-step span) '(1 -1)) (span-length span)))
              (shift (find (lambda (shift) (not (occurs? (span-atom span) shift)))
                           (list (poly- inner (span-index span)) (poly+ inner (span-index span))))))
    (let ((pinned (map (lambda (atom) (list atom '(term pinned))) (filter-map (compose lone-atom second) points)))
          (room (poly- period reach))
          (facts (context-facts (statement-context unit loop))))
      (and (not (varies? (span-depth span) (list period (substitute pinned shift))))
           (>= (or (first (poly-range room (with-definitions facts room))) 0) 1)))))

(defun shifted-round? (unit loop accesses)
  "Whether each two of ACCESSES either have different numbers for a subscript, or the same subscripts, of which one
`wraps-apart?` for LOOP."
  (and (contains-node? '(intrinsic) (loop-body loop)) (intersection '(mod modulo) (called-intrinsics (loop-body loop)))
       (let ((kinds (unique (map (compose region-points access-region) accesses))))
         (and (<= (length kinds) +most-wrapped-subscripts+)
              (every (lambda (points) (any (compose (partial wraps-apart? unit loop points) second) points)) kinds)
              (every (lambda (`(,a ,b))
                       (any (lambda (`(,dimension ,value))
                              (and (integer? value) (integer? (lookup dimension b)) (/= value (lookup dimension b))))
                            a))
                     (pairs-of kinds))))))

(define +most-wrapped-subscripts+ 27 "More different elements than this are not compared in pairs.")
