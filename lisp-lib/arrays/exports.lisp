(defexports arrays "Array statements as loops."
  :shared (+reductions+ array-statement? narrow-run-loops only-callee
           array-run array-statements block-runs covered-statements fusions-of likely-extent loop-term lowered-before?
           lowering lowering-has? own-part pass passes-code plain-run positions-in private-array? reachable-components
           real-literal-value rounds? row-interior run-choice run-contractions run-has? run-text statement-lowering
           with-plain-inquiries with-runs-lowered without-steps bound-inquiry run-alone))
