(defexports measure "Verifying and tuning by running."
  :public (measure start-trial)
  :shared ()
  :commands (reads-standard-input? tune-command verify-command))
