(defexports scalar "Scalar optimizations."
  :public (substitute-inductions)
  :shared (counted-by-closed-forms editable? full-poly induction-obstacle induction-variables raised-unit))
