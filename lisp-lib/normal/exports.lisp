(defexports normal "The normal form of a nest, which the planner works on."
  :shared (call-with-helpers-names in-users-terms long-array-statement? normal-form normalised steady-test
           structured-form with-outcome
           without-grids))
