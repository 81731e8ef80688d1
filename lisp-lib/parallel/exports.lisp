(defexports parallel "Whether and how a loop can run on threads."
  :public (*compilers* *fork-work* loop-parallel? loop-refusals)
  :shared ())
