;;; The names of the release: those with an example in its reference, and those that its records and other docs add.

(define with-examples
  '(* *1 *2 *3 *arguments* *band-rows* *check-trees* *depth-tile* *fork-work* *jam* *l1-bytes* *l2-bytes* *min-work*
    *outer-jam* *outer-tile* *registers* *repl-lines* *strict-fp* *strip* *threads* *time-block* *trace-plans*
    *vector-bytes* *working-stack* + - / /= 1+ 1- < <= = > >= abs all-statements and any append append-map apply
    apropos assert assoc available-copies available-expressions banerjee-test basic-blocks begin block block-graph
    bound? butlast cadr call-graph call-with-stack-mark car case cddr cdr ceiling ceiling-div clock collapse
    collect-nodes compare complement compose cond configure connected-components cons constant-value
    constant-variables constantly contains-node? control-dependences count covered? decide-dependence
    declare-variable! def-use-chains defanalysis define defmacro defparameter defphase defrecord deftransformation
    defun delay dependence-vectors describe-procedure diff difference diophantine disable-phase! distribute do-loop?
    dolist dominance-frontiers dominates? dominators dotimes draw-graph drop drop-while duplicate-statements echelon
    edit-unit empty-set enable-phase! enabled-phases eq? equal? error error-message error-report error-value error?
    eval even? every execute exit expand export-fortran expression-type expt fact-after fact-before feasible? filter
    filter-map find find-dependence find-loop find-statement find-symbol find-unit first flatten-once float float?
    floor floor-div flow-graph fold for-each force force-parallel format fortran-front-end fortran-statements
    fortran-text fortran_front_end fourth fuse gcd gcd-test gensym getf graph-components graph-connected-components
    graph-edges graph-immediate-dominators graph-node? graph-nodes graph-reverse graph? group-by help identity
    identity-matrix if if-let immediate-dominators implies? inc! index-of inline-call inner-loops integer? interchange
    intersection invariant-in? irreducible-regions join keyword? labels lambda last lcm length let let*
    library-definitions list list* list->set list->table list->vector list? live-variables load log lookup loop-body
    loop-control loop-dependences loop-first loop-index loop-indices loop-last loop-parallel? loop-path loop-refusals
    loop-step loop-with macroexpand make-dependence make-graph make-list make-natural-loop make-refusal make-table
    make-vector map map-indexed match match-lambda matches? matrix-determinant matrix-multiply max max-by may-read
    may-write measure measured-time member mentioned-names mentions? merge-updates min min-by minus mod must-overwrite
    natural-loops negative? new-assignment new-if new-loop new-statement node-statement normalize not nth null?
    number? observed-loops occurs? odd? or order-obstacle pack-array page-create! page-status page-step pair? pairs-of
    parameterize parse-expression partial partition peel perfect-nest permutations permute phase-enabled? phase-names
    pin-read pipeline plus poly* poly+ poly- poly-atom poly-atoms poly-coefficient poly-constant poly-content
    poly-degree poly-divide poly-range poly-substitute poly-terms pop! position positive? postdominators postfix pp
    predecessors print println procedure? product profile progn project push! putf quasiquote quote quotient raise
    range reachable reaching-definitions read-file read-from-string read-unit record->list record-action
    record-resolve record? refuse remainder remove replace-nth replace-scalars replace-statement rest return-from
    reverse reverse-loop reverse-postorder rewrite rewrite-statements rewrite-unit round run-phases same-behaviour?
    second set! set->list set-add set-difference set-empty? set-intersection set-member? set-of set-phases! set-remove
    set-size set-subset? set-union set? show sign simplify-integer simplify-system sink skew solve-flow sort sort-by
    source-line split split-at-test split-loop sqrt stack-ref start-trial statement-ancestors statement-blocks
    statement-id statement-kind statement-line store-counters str string->number string->symbol string-contains?
    string-downcase string-length string-prefix? string-suffix? string-trim string-upcase string? strip-mine
    strong-components subset? substitute substitute-inductions substitute-system substitute-variable substring
    subtract-systems successors sum symbol->string symbol-append symbol-has? symbol-ref symbol? system-atoms
    table->list table-copy table-count table-ensure! table-has? table-keys table-push! table-ref table-remove!
    table-set! table-values table? take take-while test-dependence test-dipendenza text-obstacle third three-address
    tile time-tile topological-order transfer-control! transpose tree-problem try tune-nest undo unimodular
    unimodular-inverse union unique unit-body unit-key unit-kind unit-loops unit-name unit-problem unit-program
    unit-ref unit-statements unit-symbols unit-with unit? unless unquote unquote-splicing unroll unroll-and-jam
    unswitch unwind-protect use-def-chains vector->list vector-length vector-ref vector-set! vector?
    very-busy-expressions warn when when-let when-let* while with-output-to-string without write write-file
    written-names zero? zip zone-ref zone-set!))

(define others
  '(*phase-order* *phase-switches* *transfer-limit* *zone* dependence-directions dependence-distances dependence-kind
    dependence-loops dependence-sink dependence-source dependence-test dependence-variable dependence-with dependence?
    dictionary-put! dictionary-ref directive-words directive? example-problems library-problems make-store
    make-working-stack natural-loop-header natural-loop-nodes natural-loop-parent natural-loop-with natural-loop?
    page-resolve page-set-status! page-write! program-current-unit program-map program-store-unit! record-create!
    record-pin refusal-call-path refusal-hint refusal-kind refusal-line refusal-message refusal-other-line
    refusal-variable refusal-with refusal? stack-depth stack-mark! stack-push! stack-release! store-set-policy! unpin!))
