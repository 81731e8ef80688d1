(defexports phases "Running the phases on a program."
  :public (*check-trees* run-phases)
  :commands (run-pipeline))
