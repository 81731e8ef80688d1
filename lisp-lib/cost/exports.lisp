(defexports cost "How much work a loop does, and how fast."
  :public (*band-rows* *cores* *depth-tile* *fork-work* *jam* *l1-bytes* *l2-bytes* *l3-bytes* *outer-jam* *outer-tile*
           *registers* *strip* *threads* *time-block* *vector-bytes*)
  :shared (*element-bytes* *largest-nest* *product-tile* +atomic-repaid+ +copy-repaid+ +decisive-gain+
           +elementary-function-cost+ +fresh-element-work+ +heap-copy-repaid+ +largest-guard+ +largest-jammed-cost+
           +largest-product-cost+ +largest-versioned-loop+ +latency+ +least-gain+ +least-trips+ +line-bytes+
           +lock-repaid+ +locked-work-repaid+ +longest-matrix-side+ +miss-cost+ +most-candidates+ +most-of-the-work+
           +packed-cost+ +part-share+ +pipeline-forks+ +restructure-work+ +rounding-intrinsics+ +set-up-share+
           +slight-share+ +stream-cost+ +uneven-chunk+ +unknown-trips+ +usual-row+ +usual-trips+ +vector-work+
           +wavefront-rows+ access-cost arithmetic-along arithmetic-cost array-trips block-work blocked-strip brief?
           call-work conditional-parts cost-as-written crosses-columns? depth-tile estimated-trips few-trips?
           filling-cycles inlinable-function? inner-jam-factor leftover-loop? long-enough? longest-trips loop-elements
           loop-nature loop-work masks-function? mostly-formats? one-character? operation-cost outer-jam-factor
           outer-tile own-cost paired-cosines panel-width predicted-cycles procedure-work real-parentheses real-product
           reused-along? scalar-operations statement-work straight? streams? stride-along strided-elements
           testable-work trips-range unmaskable? usual-work vector-obstacle? vector-statement? vector-width
           with-panel-tiles work-product work-range work-test work-threshold)
  :commands (use-machine!))
