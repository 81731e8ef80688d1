(defexports execute "The executor."
  :public (execute force-parallel observed-loops postfix same-behaviour? three-address)
  :commands (observe-command))
