(defexports report "Explanations and pictures."
  :public (draw-graph measured-time)
  :shared (report-unit)
  :commands (graph-command page-details))
