(defexports measure "Verifying and tuning by running."
  :public (measure start-trial)
  :shared (counted decimal)
  :commands (profile-command reads-standard-input? tune-command verify-command))
