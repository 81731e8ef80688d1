(defexports stack "What takes stack space."
  :public (*main-stack*)
  :shared (*stack-budget* deepest-stack element-size known-bytes known-stack local-bytes locals-bytes procedure-stack
           scalarized-leaves stack-locals temporary-bytes))
