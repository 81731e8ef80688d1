(defexports stack "What takes stack space."
  :public (*main-stack*)
  :shared ())
