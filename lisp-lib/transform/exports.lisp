(defexports transform "Loop transformations."
  :public (collapse deftransformation distribute expand fuse inline-call interchange merge-updates normalize
           pack-array peel permute pipeline replace-scalars reverse-loop sink skew split-at-test split-loop strip-mine
           tile time-tile unimodular unroll unroll-and-jam unswitch)
  :shared (block-steps leaves-obstacle nest-elimination reverses-sums? set-once? web with-homes with-sums-reordered
           edit-nest inlined-statements
           *on-refusal* accumulators as-counted-loop association-obstacle banded-callee-edits can-hold-band?
           can-write-out? concurrent-refusal control-obstacle controls-by-stride crossing-temporaries declared-scatter
           repetition unsized?
           lattice lattice-of only-corner-needed? table-use
           +longest-unrolled+ conditional-sums constant-subscripts fission-shape-obstacle other-hazard short-values
           statement-edges statement-parts
           end-search end-variables endless? exit-search graft hidden-intrinsic-obstacle hidden-names index-test
           +largest-inlined+ argument-meaning constant-meaning moderate-point? only-plain-uses? rewording-obstacle
           roomy-integer? safe-condition? set-before-use? temporary-of? unknown-kinds? with-header with-known-kinds
           index-test-obstacle inlining-obstacle isolated-nest jam-obstacle large-stand-in? leaving-statements
           loop-stand-ins loop-wavefront name-strip-end nest-obstacle nest-symbols open-to-versions? other-callees
           passed? permutation-matrix permutation-obstacle pure-call pure-work? record-updates remark-obstacle
           replacement-obstacle rewriting-obstacle row-sweep safe-step? scatter-extents scatter-variable schedule
           sink-obstacle split-at-exit stand-in stand-in! statement-pure-call staying-body step-schedule
           stood-in-statements sunk-through swept-loops transformed-nest unswitched update-parts wavefront
           wavefront-span wavefront-statements with-callers-end with-grafts with-heap-copies with-leading
           with-record-updates with-row-names written-out unless-refused))
