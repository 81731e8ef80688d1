(defexports transform "Loop transformations."
  :public (collapse deftransformation distribute expand fuse inline-call interchange merge-updates normalize pack-array
           peel permute pipeline replace-scalars reverse-loop sink skew split-at-test split-loop strip-mine tile
           time-tile unimodular unroll unroll-and-jam unswitch)
  :shared (*on-refusal* +largest-inlined+ +longest-unrolled+ accumulators argument-meaning as-counted-loop
           association-obstacle banded-callee-edits block-steps can-hold-band? can-write-out? concurrent-refusal
           conditional-sums constant-meaning constant-subscripts control-obstacle controls-by-stride
           crossing-temporaries declared-scatter edit-nest end-search end-variables endless? exit-search
           fission-shape-obstacle graft hidden-intrinsic-obstacle hidden-names index-test index-test-obstacle
           inlined-statements inlining-obstacle isolated-nest jam-obstacle large-stand-in? lattice lattice-of
           leaves-obstacle leaving-statements loop-stand-ins loop-wavefront moderate-point? name-strip-end
           nest-elimination nest-obstacle nest-symbols only-corner-needed? only-plain-uses? open-to-versions?
           other-callees other-hazard passed? permutation-matrix permutation-obstacle pure-call pure-work?
           record-updates remark-obstacle repetition replacement-obstacle reverses-sums? rewording-obstacle
           rewriting-obstacle roomy-integer? row-sweep safe-condition? safe-step? scatter-extents scatter-variable
           schedule set-before-use? set-once? short-values sink-obstacle split-at-exit stand-in stand-in!
           statement-edges statement-parts statement-pure-call staying-body step-schedule stood-in-statements
           sunk-through swept-loops table-use temporary-of? transformed-nest unknown-kinds? unless-refused unsized?
           unswitched update-parts wavefront wavefront-span wavefront-statements web with-body-as-before
           with-callers-end with-grafts with-header with-heap-copies with-homes with-known-kinds with-leading
           with-record-updates with-row-names with-sums-reordered written-out))
