(defexports normal "The normal form of a nest, which the planner works on."
  :shared (assuring-conditions call-with-helpers-names can-recount? doubts-stored-early folds? helper-reach
           in-users-terms long-array-statement? may-have-scan? minds-its-ends? normal-form normalised only-addresses?
           sets-walls? shifted-by speculative-form steady-test structured-form test-parts tests-in-users-terms
           undo-plan undo-statements whole-real with-conditions with-outcome with-plain-sweeps with-scans))
