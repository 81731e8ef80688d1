(defexports normal "The normal form of a nest, which the planner works on."
  :shared (*unwritten* as-if-written as-unwritten assuring-conditions call-with-helpers-names can-recount?
           doubts-stored-early folds? has-automatic-helper? helper-reach in-users-terms index-limits
           long-array-statement? may-have-scan? minds-its-ends? negated normal-form normalised only-addresses?
           present-bound respellable? sets-walls? shifted-by speculative-form steady-test structured-form test-parts
           tests-in-users-terms undo-plan undo-statements whole-real with-conditions with-outcome with-plain-sweeps
           with-scans))
