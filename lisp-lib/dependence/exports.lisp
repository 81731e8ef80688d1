(defexports dependence "Accesses and the dependences between them."
  :public (dependence find-dependence loop-dependences test-dependence test-dipendenza)
  :shared ())
