(defexports cost "How much work a loop does, and how fast."
  :public (*band-rows* *cores* *depth-tile* *fork-work* *jam* *l1-bytes* *l2-bytes* *l3-bytes* *outer-jam*
           *outer-tile* *registers* *strip* *threads* *time-block* *vector-bytes*)
  :shared (*element-bytes* *product-tile* +largest-product-cost+ panel-width
           +decisive-gain+ +largest-guard+ +most-candidates+ predicted-cycles
           *largest-nest* +atomic-repaid+ +copy-repaid+ +elementary-function-cost+ +heap-copy-repaid+
           +rounding-intrinsics+ conditional-parts one-character? real-parentheses scalar-operations unmaskable? vector-obstacle?
           vector-statement?
           +largest-jammed-cost+ +largest-versioned-loop+ +latency+ +least-gain+ +least-trips+ +lock-repaid+
           +locked-work-repaid+ +longest-matrix-side+ +miss-cost+ +most-of-the-work+ +packed-cost+ +pipeline-forks+
           +restructure-work+ +slight-share+ +stream-cost+ +uneven-chunk+ +usual-row+ +usual-trips+ +wavefront-rows+
           access-cost arithmetic-along arithmetic-cost array-trips block-work blocked-strip call-work cost-as-written
           depth-tile estimated-trips few-trips? inlinable-function? inner-jam-factor leftover-loop? long-enough?
           longest-trips loop-elements loop-nature loop-work mostly-formats? operation-cost outer-jam-factor
           outer-tile own-cost procedure-work real-product reused-along? statement-work stored-elements streams?
           stride-along strided-elements testable-work trips-range usual-work vector-width work-product work-range
           work-test work-threshold))
