(defexports scalar "Scalar optimizations."
  :public (substitute-inductions)
  :shared (counted-by-closed-forms editable? induction-obstacle induction-variables raised-unit))
