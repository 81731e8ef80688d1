(defexports link "The task builder."
  :public ()
  :shared ()
  :commands (link-command))
