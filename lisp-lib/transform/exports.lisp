(defexports transform "Loop transformations."
  :public (collapse deftransformation distribute expand fuse inline-call interchange merge-updates normalize
           pack-array peel permute pipeline replace-scalars reverse-loop sink skew split-at-test split-loop strip-mine
           tile time-tile unimodular unroll unroll-and-jam unswitch)
  :shared (*on-refusal* accumulators as-counted-loop association-obstacle can-write-out? concurrent-refusal
           control-obstacle controls-by-stride crossing-temporaries declared-scatter end-search endless? exit-search
           graft hidden-intrinsic-obstacle hidden-names index-test index-test-obstacle inlining-obstacle isolated-nest
           jam-obstacle large-stand-in? leaving-statements loop-stand-ins name-strip-end nest-obstacle nest-symbols
           open-to-versions? passed? permutation-matrix permutation-obstacle pure-call pure-work? record-updates
           remark-obstacle replacement-obstacle rewriting-obstacle safe-step? scatter-extents scatter-variable
           schedule sink-obstacle split-at-exit stand-in stand-in! statement-pure-call staying-body step-schedule
           stood-in-statements sunk-through transformed-nest unswitched update-parts with-callers-end with-grafts
           with-heap-copies with-record-updates written-out))
