(defexports repl "Help and the REPL."
  :public (*1 *2 *3 *repl-lines* apropos diff help profile show undo)
  :commands (argument-checker reference-text repl-answer))
