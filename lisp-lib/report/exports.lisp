(defexports report "Explanations and pictures."
  :public (draw-graph measured-time)
  :shared ()
  :commands (graph-command page-details))
