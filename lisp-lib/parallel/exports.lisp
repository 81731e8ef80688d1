(defexports parallel "Whether and how a loop can legally run on threads."
  :public (*compilers* loop-parallel? loop-refusals)
  :shared (*any-stop* *guarding* *work-plan* +few-trips-note+ +roomy-trips+ accumulating-operator adders
           address-unknown? all-extremes along-calls? announced? any-stop-fails? areas-fit? as-planned as-unblocked
           asserted-of? asserted-operator assigned-extremes call-with-atomics call-with-test-passed called-checkers
           called-in-parallel? can-add-atomically? can-all-hold? can-be-atomic? can-be-locked? can-have-new-locals?
           can-store-unchanged? candidate-obstacle clause-conditions clause-obstacle collapsed-count-fits?
           compatible-part compiler-obstacle conditions-can-hold? control-repeats-call? copy-bytes copy-obstacle
           copying-back-conditions counting-conditions counting-names dead-area? declaration-place definable?
           element-update? element-updates ends-in-failure? environment-users exposed-reads extreme-tables extreme?
           failing-tail failing-tails fault-refusal faults-met fit-atom floating-point-obstacle followable? gives-way?
           guard-comparisons guard-conditions guard-satisfiable? guarded-sharings has-proof? has-targets?
           has-work-areas? header-obstacle hidden-work-areas hush hushed kept-by-comparison? large-scatters
           last-read-in? live-index? located? loop-obstacle loop-overlap-test loop-proof loop-sharings lost-stores
           make-outsider map-flags map-inflows may-fail? merged-by-hand? moves-along? named-sharing nearest-sharing
           needed-after? only-allocates? only-read-in? open-to-directives? outsider-variable outsiders-in overlap-test
           own-copy? parallel-as-it-is? parallel-loop passed-sums passes-cells? per-thread-obstacle per-thread?
           place-obstacle plain-flag? reads-are? reads-nothing? real-extreme? reallocation-obstacle region-fault
           regrouping-obstacle repeats-call? roomy-system runs-only-once? runs-outside-regions? safe-clause?
           scatter-names serial-calls-told? shares-new-locals? sharing sharing-entry size-conditions sound-sharing
           stack-demand starts-finite? static-locals? steady-needs storing-conditions summed-names tails-on-threads
           tails-within tell-callees! thread-order-obstacle unchecked-hazards unit-proofs unnamed-extents updated-by
           use-dummy used-in-area using-statements value-expression variable-refusal variable-sharing
           variables-to-share warn-of-faults! with-outsiders with-own-names with-proofs with-proved with-uses
           with-work-areas work-area? work-entries work-space? would-thread-calls? written-operator))
