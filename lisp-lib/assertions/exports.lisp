(defexports assertions "Checking the user's assertions, and offering them."
  :shared (advice advised-unit check-assertions! discards-result? frees? with-hints))
