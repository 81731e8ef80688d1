(defexports normal "The normal form of a nest, which the planner works on."
  :shared (assuring-conditions call-with-helpers-names folds? helper-reach in-users-terms long-array-statement?
           minds-its-ends? normal-form normalised speculative-form steady-test structured-form undo-plan
           undo-statements with-conditions with-outcome with-plain-sweeps without-grids))
