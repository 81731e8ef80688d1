(defexports scalar "Scalar optimizations."
  :public (substitute-inductions)
  :shared ())
