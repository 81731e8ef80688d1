(defexports link "The task builder."
  :commands (link-command))
