(defexports ir "Units, statements and variables, and how they are edited."
  :public (all-statements constant-value declare-variable! defanalysis describe-procedure directive-words directive?
           do-loop? duplicate-statements edit-unit expression-type find-loop find-statement find-symbol find-unit
           fortran-statements inner-loops loop-body loop-control loop-first loop-index loop-indices loop-last loop-path
           loop-step loop-with mentioned-names mentions? minus new-assignment new-if new-loop new-statement
           perfect-nest plus read-unit record-action refusal refuse replace-statement rewrite-statements rewrite-unit
           simplify-integer statement-ancestors statement-blocks statement-id statement-kind statement-line
           substitute-variable symbol-has? symbol-ref text-obstacle unit-body unit-key unit-kind unit-loops unit-name
           unit-program unit-ref unit-statements unit-symbols unit-with unit?)
  :shared (*as-read* *cached-units* *described-procedures* *index-type* *new-symbols* *untouched* +address-intrinsics+
           +any-target+ +anything+ +calling-heads+ +calling-intrinsics+ +default-integer+ +failed-tests-note+
           +reduction-intrinsics+ +resuming-mpi-calls+ +treatments+ across-records? active-symbols add-symbol!
           added-symbols added-variables adopt-variable affine-in? all-callees always-readable? any-loop?
           apart-from-caches area-variables argument-value array-work-in? asserted-names assertions-in-force
           assumed-shape? assumed-size? avoid-names! awake backward-labels binary-operator? bind-arguments block-local?
           block-scopes body-problem body-table bound-at bound-constraints bounds-inquiry? c-routine? call-targets
           call-with-unit-as-read called-units callee-fact calls-in calls-loops? calls-procedure? can-use?
           captured-name character-length clause-variables clipped-loop closed-program? closed-to-declarations? closed?
           closing-note? cold? collapses? common-extents component-reaches? conditional-statement? conjunction
           constant-extent constant-trips constraint->condition construct-declares? construct-name constructor-indices
           contained-units copy-statements counted-loops-around declarations-of declare-index! declared-variables
           declared-within? declaring-block deferred-shape? deferred-symbol? descending? designator-name
           designator-parts designator-text designator? diagonals-loop? disjunction dispatched? display-name divided
           divided? dormant-names drop-unused-symbols earlier-statements early-exit element-bytes element-count
           element-stride elemental-procedure? elementwise-operands enclosing-loops end-hidden? entered-by-jump?
           expand-statement-function expression->poly expression-extents extreme-over falls-through?
           find-library-routine find-variable first-reached floating-type? fold-integers folded-shape for-this-body
           fresh-id fresh-name global-variable? governed? group-callees has-array-work? has-assertions?
           has-conditional? header-names host-unit implicit-inner-names index-coefficient innermost? inquiry-arguments
           inside? intrinsic-available? intrinsic-family jump-into-loop jump-labels jump-targets jumps-by-label
           keep-measurements! keyed-module known-procedure? label-jumps label-table leading-name leaves? left-behind?
           letters-of library-arguments library-routine limits listed-subject literal-step logical-literal
           longest-seconds longest-time loop-assertions loop-between loop-copy loop-depth loop-directive loop-high
           loop-low loop-role loop-variable loops-within map-blocks maximum-of may-call-within? may-call? may-define?
           measured-trips measurement mention-count message-text minimum-of module-indices module-intrinsic?
           module-renames monotony mpi-name name-character? name-reaches? name-visible? names-in-complex? names-role?
           nest nest-lists? nest-loops new-note new-statement? next-statement note-word once-in-edit only-comments?
           orphaned-directive outer-loops outline-of outlives-call? own-dummy? own-strips owning-statement
           parsed-directive part-extents part-holder part-path part-steps path-name per-thread-data per-thread-field
           plain-scalar? poly->expression procedure-definitions procedure-description program-fact program-hierarchy
           public-form quiet-index quiet-names quiet-unit range-frame reached-indirectly reaches-loops? record-name
           record-parts rectangular? refusal-text region-change remark? remarks-above replace-statements reserve-ids!
           result-symbol rewritten-table role-of running-statements runs-condition safe-bounds? same-statement?
           saves-everything? scalar-expression? scalar-integer? scalar-intrinsic? scoping-construct? scoping-constructs
           shifted-bound solved-bounds source-id source-text spelled-out spelled-part split-outside-parentheses
           squeezed-text statement-block statement-file statement-flags statement-function-calls statement-header
           statement-heading statement-is? statement-origin statement-rank statements-inside stood-for stored-elements
           strip-loop? strip-parentheses strip-subject symbol->variable symbol-type target-definitions testable-trips?
           testable-variable? text-pieces tidy-bound times treatment trip-count two-way-range type-bytes type-class
           type-has? type-parameter? under-array? undescribed-keys unit-as-read unit-assertions unit-has? unit-nest
           unit-outline unit-variables unit-view use-item used-names variable variable-has? variable-identity
           variable-label variable-rank viewed viewing whole-or-single? whole-variable wider-type with-blocks
           with-branches-renamed with-found-symbols with-fresh-caches within-rewritten? without-callers
           without-inquired wrapped-in written-index)
  :commands (*cached-units* +body-keys+ +history-keys+ statement-scope unlisted-kinds))
