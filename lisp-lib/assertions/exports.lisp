(defexports assertions "Checking the user's assertions, and offering them."
  :shared (check-assertions! with-hints))
