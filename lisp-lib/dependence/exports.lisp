(defexports dependence "Accesses and the dependences between them."
  :public (dependence find-dependence loop-dependences test-dependence test-dipendenza)
  :shared (+whole-region+ access access-designator access-system access-text access-variable accumulation-operator
           bounded-access-system bounds-system carried-conflict conflict defined-for dependence-kind-of
           dependence-level dependence-refusal designated-region dimension-end dimension-value distinct-accesses
           exposure filled-forms first-carried-conflict flattened-access hidden-atoms in-bounds-system kept-relation
           later-iteration-cases leading-term map-carried-conflicts meeting-subscripts meeting-system meeting-within
           must-write-systems numeric-facts only-an-index? own-system part-regions passes-aggregate? paths-meet?
           pitch-of reduction-operator reference-accesses region region-accesses region-constraints regions-may-meet?
           reorders-rounding? scalar-exposure search search-for search-names search-operator separating-value?
           system-products tests-in uncovered-accesses uncovered-pieces use-operator use-text use-variable used-aliases
           used-index uses-within variable-accesses variable-dependences variable-exposure variable-uses whole-steps
           widened-regions with-points write-access? write-use? written-variables))
