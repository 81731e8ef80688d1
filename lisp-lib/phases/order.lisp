;;; The order of the phases. Each definition says whether its phase is on.

(defparameter *phase-order*
  '(threadprivate inline inductions interchange restructure thread vectorize save-arrays)
  "The names of the phases, in the order in which they run.")
