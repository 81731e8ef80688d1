(defexports transform "Loop transformations."
  :public (collapse deftransformation distribute expand fuse inline-call interchange merge-updates normalize pack-array
           peel permute pipeline replace-scalars reverse-loop sink skew split-at-test split-loop strip-mine tile
           time-tile unimodular unroll unroll-and-jam unswitch)
  :shared (*on-refusal* *whole-columns* +added-check+ +largest-inlined+ +largest-stack-scratch+ +longest-bare-epoch+
           +longest-unrolled+ absent-bounds-obstacle accumulators allocation-statements argument-meaning
           as-counted-loop as-one-member association-obstacle band-stages banded-callee-edits banded-outline
           banded-statements banding banding-conditions banding-obstacle blanket-save-obstacle block-steps buffered?
           can-hold-band? can-swap? can-write-out? cannot-trap? chain-arrays chain-rotation common-counters
           concurrent-refusal conditional-sums constant-meaning constant-subscripts constant-table
           constructor-assignments contest-of contracted-unit contracting-loops control-obstacle controls-by-stride
           copy-chains counted-callee crossing-temporaries cut-obstacle declare-table! declared-scatter defreordering
           distributed-loops distribution-obstacle domain-system earlier-columns? earlier-conditions earlier-reads
           edit-nest element-axes elements-of enclosing-merge? end-search end-variables endless? epoch-statements
           exchange-statements exchanges-in exit-search expanded-body expansion-obstacle find-holding
           fission-shape-obstacle graft grid-sweep hidden-intrinsic-obstacle hidden-names holds-members?
           holds-threshold? in-loop-order index-test index-test-obstacle inlined-statements inlining-obstacle
           innermost-obstacle invariant-test isolated-nest iteration-temporaries jam-obstacle joined-sweeps
           large-stand-in? lattice lattice-of least-pipelined leaves-obstacle leaving-statements level-copy loop-piece
           loop-stand-ins loop-timetable loop-wavefront member-loops member-place mirror-obstacle moderate-point?
           name-strip-end needed-constraints nest-elimination nest-obstacle nest-symbols offset-from
           only-plain-callees? only-plain-uses? only-searched-whole? open-to-versions? other-callees other-hazard
           partner-row passed? patch-home patch-shifts peer-loops permutation-matrix permutation-obstacle producing-box
           pure-call pure-work? range-conditions record-updates recorded-elements remark-obstacle reordered-unit
           repetition replacement-obstacle reverses-sums? rewording-obstacle rewriting-obstacle ring risky-argument?
           roomy-integer? rotated-statements rotation row-sweep row-within? running-bests safe-condition? safe-step?
           same-range? scatter-extents scatter-variable schedule set-before-use? set-once? short-and-plain? short-trips
           short-values sink-obstacle split-at-exit split-sweep stage stage-ring stand-in stand-in! stands-alone?
           statement-copies statement-edges statement-parts statement-period statement-pure-call staying-body
           steady-end? step-schedule stood-in-statements straddling-statements strand sums-a-column? sunk-through sweep
           sweep-call sweeping-callee sweeps-written-out swept-loops tally-start temporary-of? tested-point
           threshold-test tie-obstacle timetable transformed-nest unit-step-condition unknown-kinds? unless-refused
           unsized? unstored-table unswitched untested-loops update-parts upwards-obstacle used-as-pointer? wavefront
           wavefront-span wavefront-statements web whole-uses with-blocks-borrowed with-body-as-before
           with-borrowed-declared with-callees-globals with-callers-end with-changed-callees with-exchanges-apart
           with-grafts with-header with-heap-copies with-homes with-known-kinds with-local with-one-range
           with-partial-sums with-reads with-record-updates with-row-names with-sums-reordered with-tight-bounds
           with-updates-hastened within-batch? without-subscripts writers-of written-out written-out? zero-literal?))
