(defexports plan "What to do with each loop."
  :public (*trace-plans* loop-data-sharing loop-sections thread-loop tune-nest)
  :shared (*nest-settings* +fewest-samples+ actions-on as-stood-in can-save-locals? check-recipe chosen-threadings
           numbered-statements savable? site-name threading why-not-lowered why-not-threaded with-own-work-space
           with-work-space-hint)
  :commands (site-places use-profile!))
