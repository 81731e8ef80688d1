(defexports measure "Verifying and tuning by running."
  :public (measure start-trial)
  :shared (counted decimal)
  :commands (reads-standard-input? tune-command verify-command))
