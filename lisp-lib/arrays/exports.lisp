(defexports arrays "Array statements as loops."
  :shared (array-run array-statements block-runs covered-statements likely-extent lowered-before? lowering
           lowering-has? own-part pass passes-code plain-run positions-in rounds? row-interior run-choice
           run-contractions run-has? run-text statement-lowering with-plain-inquiries with-runs-lowered without-steps))
