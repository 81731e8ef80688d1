(defexports transform "Loop transformations."
  :public (collapse deftransformation distribute expand fuse inline-call interchange invariant-in? merge-updates
           normalize pack-array peel permute pipeline replace-scalars reverse-loop sink skew split-at-test split-loop
           strip-mine tile time-tile unimodular unroll unroll-and-jam unswitch)
  :shared ())
