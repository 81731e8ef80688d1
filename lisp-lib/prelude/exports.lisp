(defexports prelude "The language, with the public primitives."
  :public (* *arguments* + - / /= 1+ 1- < <= = > >= abs any append append-map apply assert assoc banerjee-test bound?
           butlast cadr call-with-stack-mark car cddr cdr ceiling ceiling-div clock collect-nodes compare complement
           compose cons constantly contains-node? count covered? decide-dependence delay dependence-vectors
           dictionary-put! dictionary-ref difference diophantine dotimes drop drop-while echelon empty-set eq? equal?
           error error-message error-report error-value error? eval even? every example-problems exit export-fortran
           expt feasible? filter filter-map find first flatten-once float float? floor floor-div fold for-each force
           format fortran-front-end fortran-text fortran_front_end fourth gcd gcd-test gensym getf graph-components
           graph-connected-components graph-edges graph-immediate-dominators graph-node? graph-nodes graph-reverse
           graph? group-by identity identity-matrix implies? inc! index-of integer? intersection join keyword? last
           lcm length library-definitions library-problems list list* list->set list->table list->vector list? load
           log lookup macroexpand make-graph make-list make-store make-table make-vector make-working-stack map
           map-indexed match-lambda matrix-determinant matrix-multiply max max-by member min min-by mod negative? not
           nth null? number? occurs? odd? page-create! page-resolve page-set-status! page-status page-step page-write!
           pair? pairs-of parse-expression partial partition permutations pin-read poly* poly+ poly- poly-atom
           poly-atoms poly-coefficient poly-constant poly-content poly-degree poly-divide poly-range poly-substitute
           poly-terms pop! position positive? pp predecessors print println procedure? product program-current-unit
           program-map program-size program-store-unit! program-unit project push! putf quotient raise range reachable
           read-file read-from-string record->list record-create! record-pin record-resolve record? remainder remove
           replace-nth rest reverse reverse-postorder rewrite round second set->list set-add set-difference set-empty?
           set-intersection set-member? set-of set-remove set-size set-subset? set-union set? sign simplify-system
           sort sort-by source-line split sqrt stack-depth stack-mark! stack-push! stack-ref stack-release!
           store-counters store-set-policy! str string->number string->symbol string-contains? string-downcase
           string-length string-prefix? string-suffix? string-trim string-upcase string? subset? substitute
           substitute-system substring subtract-systems successors sum symbol->string symbol-append symbol?
           system-atoms table->list table-copy table-count table-ensure! table-has? table-keys table-push! table-ref
           table-remove! table-set! table-values table? take take-while third topological-order transpose tree-problem
           unimodular-inverse union unique unpin! vector->list vector-length vector-ref vector-set! vector? warn
           with-output-to-string without write write-file zero? zip)
  :shared (doc-summary megabytes memoized padded padding round-number string-characters with-entry))
