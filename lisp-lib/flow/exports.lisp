(defexports flow "Control flow, effects and data flow."
  :public (available-copies available-expressions basic-blocks block-graph call-graph connected-components
           constant-variables control-dependences def-use-chains dominance-frontiers dominates? dominators fact-after
           fact-before flow-graph immediate-dominators irreducible-regions live-variables may-read may-write
           must-overwrite natural-loop natural-loops node-statement order-obstacle postdominators reaching-definitions
           solve-flow strong-components use-def-chains very-busy-expressions written-names)
  :shared ())
