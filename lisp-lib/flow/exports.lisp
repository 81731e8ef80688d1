(defexports flow "Control flow, effects and data flow."
  :public (available-copies available-expressions basic-blocks block-graph call-graph connected-components
           constant-variables control-dependences def-use-chains dominance-frontiers dominates? dominators fact-after
           fact-before flow-graph immediate-dominators invariant-in? irreducible-regions live-variables may-read
           may-write must-overwrite natural-loop natural-loops node-statement order-obstacle postdominators
           reaching-definitions solve-flow strong-components use-def-chains very-busy-expressions written-names)
  :shared (*hazards* *noted-calls* *pure-names* *quiet-names* *references* *tested-apart* *within-expression*
           absence-obstacle absent-names aims-cursor? apart-within? argument-overlap associating-construct
           body-entry-node by-address called-intrinsics caller-overlaps collect-effects component-label
           computed-expressions copied-actuals cursor-of? declaration-effects disjoint-types? edit-obstacle effects
           effects-on-parts existence-conditions exists-before? exit-refusal finalizer-reads? find-part flow-obstacle
           folded followed-name given-within? hands-on-bounds? hazard hazard-refusal hazard-within holding-table
           holds-owners? in-parts index-aliases indexed-aliases inquired-names jump-into-block jump-obstacle
           keeps-order? last-component-where last-pointer-component live-after-loop? live-before loop-cursors
           loop-exit-node may-alias? may-be-absent? may-be-argument? may-point-to? may-reallocate? may-skip-blocks?
           naming-obstacle note-anywhere! note-changed! note-hazard! note-oddities! note-read! note-reads!
           note-reshaped! note-shape! note-shape-read! note-statement! note-subscripts! note-unknown! note-use!
           operations-in overlapping-names overwrites? own-expressions part-designator passed-as-copy? passing
           path-prefix? placement-obstacle plain-operands? plain-target? pointer-call? pointer-facts reference
           reference-name reference-paths referenced-names refreshed-view reshaped-names-within reshapings-within
           selector-may-move? simply-contiguous? solution statement-effects statement-hazards statement-references
           statement-shapes storage-overlaps? subscripted? takes-bounds? takes-only-values? test-obstacle tested-names
           text-effects through-pointer? unaliased? unknown-module-hint unmodelled-feature unreached?
           used-by-declarations? uses-shape? value-fate variable-aliases visible-after-return walk-forward walker
           whole-name with-parts-for with-safe-test within-unknown-reach? without-steady-inquiries write-reference?
           written-obstacle))
