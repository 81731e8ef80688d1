;;; Plans that find parallel loops where one row or column ties the iterations together, or where a serial loop is
;;; around the parallel one.

(defun crossing-point (unit loop)
  "The integer at which LOOP stores into a row or a column that all its iterations read, as in Floyd and Warshall's
algorithm; or nil."
  (let ((index (loop-variable loop)))
    (any (lambda (`(element ,name . ,stored))
           (when-let (place (index-of index stored))
             (any (lambda (`(element ,other . ,read))
                    (let ((point (nth place read)))
                      (and (eq? other name) (not (mentions? read (loop-index loop)))
                           (member point (map loop-variable (counted-loops-around unit loop)))
                           (not (proves? unit loop `(< ,point ,(loop-low loop))))
                           (not (proves? unit loop `(> ,point ,(loop-high loop))))
                           point)))
                  (loop-elements unit loop))))
         (stored-elements loop))))

(defun crossing-plan (unit chain hot)
  "The plan that splits the last two loops of CHAIN at their crossing points, or nil if the innermost has none."
  (when-let* ((`(,inner ,outer . ,_) (reverse chain))
              (point (and (eq? (literal-step inner) 1) (streams? unit inner) (crossing-point unit inner))))
    (make-plan :root outer :hot hot :long (list inner outer) :only-once? t
               :steps `((split-around innermost ,point)
                        ,@(when-let (point (crossing-point unit outer))
                            `((maybe (split-around ,(loop-variable outer) ,point))))))))

(defun outward-strips-plan (unit chain hot)
  "The plan that takes strips of the parallel innermost loop of CHAIN through the recurrence around it, so that threads
start once and keep their own rows; or nil."
  (when-let (`(,inner ,outer . ,_) (reverse chain))
    (and (equal? (loop-body outer) (list inner)) (eq? (literal-step inner) 1) (streams? unit inner)
         *threading* (phase-enabled? 'thread) (not (within-strips unit chain)) (rectangular? (list outer inner))
         (mentions? (stored-elements inner) (loop-index outer))
         (eq? (loop-nature unit outer) 'recurrence) (eq? (loop-nature unit inner) 'parallel)
         (not (any (partial loop-threading unit) (counted-loops-around unit outer)))
         (make-plan :root outer :hot hot :long (list inner) :only-once? t
                    :steps `((strip-mine innermost ,(blocked-strip)) (sink ,(loop-variable outer) strips)
                             (prove-strips))))))
