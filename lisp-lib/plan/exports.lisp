(defexports plan "What to do with each loop."
  :public (*trace-plans* tune-nest)
  :shared (*nest-settings* can-save-locals? check-recipe chosen-threadings savable? threading))
