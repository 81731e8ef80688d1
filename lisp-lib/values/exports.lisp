(defexports values "Symbolic values, and what is known where."
  :public ()
  :shared ())
