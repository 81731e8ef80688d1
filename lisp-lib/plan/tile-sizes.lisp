;;; Strips, tiles and jams that fit loops whose lengths are known.

(define +least-jammed-trips+ 3 "A shorter loop is not jammed.")
(define +least-vector-trips+ 8 "A shorter loop is not made the vector loop.")
(define +longest-whole-jam+ 8 "A loop that is known to have no more iterations has all of them jammed.")

(defun most-trips (unit loop)
  "The most iterations that LOOP is known to have, or nil."
  (let ((trips (estimated-trips unit loop)))
    (and (or (integer? trips) (testable-trips? unit trips)) (second (trips-range unit loop trips)))))

(defun fitted-factor (unit loop factor most)
  "How many copies of LOOP to jam: FACTOR, or up to MOST if it is known to be short and that saves many passes."
  (let* ((trips (most-trips unit loop))
         (passes (lambda (copies) (+ (quotient trips copies) (mod trips copies)))))
    (cond ((or (not trips) (> trips (* 4 factor)) (< factor 2) *jam* *outer-jam*) factor)
          ((<= trips most) (max 2 trips))
          (else (let ((best (min-by passes (range (max 2 (1- factor)) (1+ most)))))
                  (if (< (* 1.3 (passes best)) (passes factor)) best factor))))))

(defun leads-threads? (unit loop &optional beside)
  "Whether no parallel loop is around LOOP, but for the loop BESIDE."
  (not (any (lambda (around) (eq? (loop-nature unit around) 'parallel))
            (without beside (counted-loops-around unit loop)))))

(defun shared-size (unit loop size multiple parts &optional beside)
  "SIZE for the strips of LOOP; or a smaller MULTIPLE, if it is known to have too few of those to make PARTS even ones.
PARTS allows for the strips of the loop BESIDE."
  (let ((trips (most-trips unit loop)))
    (if (and trips (> parts 1) (< trips (* size parts)) (eq? (loop-nature unit loop) 'parallel)
             (leads-threads? unit loop beside))
        (min size (* multiple (max 2 (ceiling (/ trips (* 1.0 parts multiple))))))
        size)))

(defun several-strips (unit loop size)
  "SIZE for the strips of LOOP, or less if it is known to have just one of those, which threads could not share."
  (if (= (strip-count unit loop size) 1) (shared-size unit loop size (* 2 (vector-width)) *cores*) size))

(defun strip-count (unit loop size)
  "How many strips of SIZE LOOP has; one for each core if that is not known."
  (if-let (trips (most-trips unit loop)) (max 1 (ceiling (/ trips (* 1.0 size)))) *cores*))

(defun much-left-over? (unit loop)
  "Whether the iterations that jamming leaves of the outer LOOP are known to be a twentieth of them or more."
  (when-let (trips (most-trips unit loop))
    (>= (* 20 (mod trips (fitted-factor unit loop (outer-jam-factor) (outer-jam-factor)))) (max 1 trips))))
