(defexports arrays "Array statements as loops."
  :shared (+reductions+ array-run array-statement? array-statements block-runs bound-inquiry condensed-conditions
           covered-statements fusions-of likely-extent loop-term lowered-before? lowering lowering-has?
           narrow-run-loops only-callee opened-blocks opening own-part pass passes-code plain-run positions-in
           private-array? reachable-components real-literal-value rounds? row-interior run-alone run-choice
           run-contractions run-has? run-text statement-lowering with-inquiries-named with-likely-bounds
           with-plain-inquiries with-runs-lowered with-subscripts-replaced without-steps))
