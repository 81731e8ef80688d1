;;; The order of the phases. Each definition says whether its phase is on.

(defparameter *phase-order*
  '(threadprivate atomic-callees check-stack wavefronts heap-temporaries
    unreachable-code constants copies common-subexpressions hoist-invariants dead-code
    raise-loops concurrent unblock fusion inline arrays components inductions interchange restructure thread vectorize
    keep-scratch join-tests join-short-regions save-arrays join-regions drop-unused)
  "The names of the phases, in the order in which they run.")
