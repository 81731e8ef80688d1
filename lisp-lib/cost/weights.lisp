;;; The weights of the cost model. Work is counted in simple operations, and the cost of an iteration in cycles.

(define +division-cost+ 4 "The operations that a division counts as.")
(define +integer-power-cost+ 2 "The same for a power whose exponent is written as an integer.")
(define +root-cost+ 6 "The same for a square root or a remainder.")
(define +elementary-function-cost+ 40 "The same for an exponential, a logarithm, a sine or any other power.")
(define +recursive-call-cost+ 20 "The same for each level of a recursive call.")
(define +most-work+ 1000000000000000 "No estimate goes past this, so that none overflows.")
(define +most-terms+ 4 "The terms of a procedure's estimate that its callers are told.")
(define +most-factors+ 6 "The factors of each of those terms that they are told.")

(define +near-cost+ 0.5 "The cost of an access that jumps by less than a cache line.")
(define +near-extent+ 8 "A dimension of so few elements fits in a cache line.")
(define +packed-cost+ 1.2 "The cost of a vector from a packed copy, with its share of the copying.")
(define +stream-cost+ 1 "The cost of a jumping access whose line is still cached from the step before.")
(define +copy-repaid+ 10 "A loop must do this many operations for each element that a thread copies.")
(define +heap-copy-repaid+ 150 "The same for each element of a scatter whose copies lie on the heap.")
(define +atomic-repaid+ 400 "The same for each atomic update: that hides it even if all threads want one element.")
(define +lock-repaid+ 2000 "The same for each time that a thread takes a lock.")
(define +locked-work-repaid+ 6 "The same for each operation that it does while it holds the lock.")
(define +write-repaid+ 1000 "A loop on threads must do this many operations for each internal WRITE.")
(define +uneven-chunk+ 8 "The iterations that a thread takes at a time where they differ in length.")
(define +pipeline-forks+ 4 "A pipeline must do the work that would repay this many forks.")

(define +unknown-trips+ 16 "The iterations assumed of a loop whose count cannot be had in advance.")

(define +usual-trips+ 200 "The iterations assumed of a loop with symbolic bounds when estimates are compared.")

(define +longest-matrix-side+ 5000 "A loop along one side of a matrix is taken to be shorter than this.")

(define +miss-cost+ 4 "The cost of an access that is to a new cache line in each iteration.")

(define +latency+ 4 "The cycles that a floating-point operation keeps the next one waiting.")

(define +least-gain+ 1.15 "A new order of loops must be estimated this many times as fast.")

(define +decisive-gain+ 6 "With a gain of so many times for a nest, the loops within it are not searched.")

(define +set-up-share+ 0.005 "A rewrite that saves less than this share of the time of another nest is not made.")

(define +part-share+ 0.3 "The same for the parts of one blocked nest, whose text is long as it is.")

(define +most-candidates+ 4 "So many plans for one loop are carried out and scored.")

(define +largest-guard+ 512 "A test of sizes asks for no more iterations than this.")

(define +least-trips+ 16 "A loop shorter than this is not worth restructuring.")

(define +restructure-work+ 8000 "A nest with less work than this runs as it was written.")

(define +vector-work+ 400 "The same for an innermost loop, which may only need a SIMD directive.")

(defparameter *largest-nest* 60 "A nest of more statements is not restructured: the diff would be unreadable.")

(define +largest-jammed-cost+ 14 "A body with more operations keeps the processor busy without being jammed.")

(define +largest-product-cost+ 4 "An update of no more operations is jammed as a matrix product is.")

(define +usual-row+ 1000 "The elements assumed along a dimension whose extent is not known.")

(define +wavefront-rows+ 8 "How many rows of a recurrence are run side by side.")

(define +largest-versioned-loop+ 40 "A longer loop that runs once is not copied just to spare small sizes a fork.")

(define +most-of-the-work+ 0.6 "The loops under a loop may take the threads from it if they do this share of its work.")

(define +slight-share+ 0.02 "A statement with this share of the work of its heaviest neighbour is not looked into.")

;;; What `predicted-cycles` knows of a core. benches/ranking.lisp compares its predictions with timings.

(define +operations-per-cycle+ 3.5 "The operations that a loop's body issues in a cycle, a multiply-add being two.")
(define +scalar-operations-per-cycle+ 2 "The same, with loads and stores, for statements outside innermost loops.")
(define +complex-weight+ 4 "The real operations that one on complex numbers takes.")
(define +loads-per-cycle+ 2 "The loads that a core issues in a cycle.")
(define +stores-per-cycle+ 1 "The stores.")
(define +divider-cycles+ 4 "The cycles from the start of one division, of numbers or of vectors, to that of the next.")
(define +issue-width+ 4 "The instructions of all kinds.")
(define +gather-cost+ 1.5 "The loads or stores that each lane of a vector costs if the lanes are not neighbours.")
(define +held-share+ 0.8 "The share of the registers that can hold what a loop does not change.")
(define +longest-latency+ 60 "The cycles that an elementary function keeps the next operation waiting.")
(define +quotient-latency+ 8 "The same for a quotient or remainder of integers, whose divisor is mostly a constant.")
(define +overlapped-trips+ 12 "A chain of this many iterations is half hidden behind its neighbours.")
(define +window-statements+ 200.0 "A core works on about so many assignments at once.")
(define +branch-cycles+ 1 "The cycles that an IF costs outside a vector loop.")
(define +guess-cycles+ 5 "The further cycles of one that goes by the data, and is often guessed wrongly.")
(define +loop-cycles+ 4 "The cycles that it takes to enter and leave a loop.")
(define +vector-loop-cycles+ 12 "The same for a vector loop.")
(define +most-written-out+ 6 "A compiler writes out a loop of up to so many iterations.")
(define +largest-written-out+ 100 "It does so until a body has about so many statements.")
(define +fork-cycles+ 5000 "The cycles that it takes to start threads and to wait for them.")

(define +vector-discount+ 4 "In vectors, the work that repays a fork may take up to so many times less time.")

(define +page-bytes+ 4096 "The size of a page of memory.")
(define +kept-pages+ 96 "How many pages a core finds at once.")
(define +page-cycles+ 3 "The cycles that it takes to find another.")
(define +fresh-memory-factor+ 3 "A copy takes so many times as long if the system must first map its pages.")
(define +fresh-element-work+ 200 "The operations on each element that hide what threads lose on untouched pages.")
(define +line-bytes+ 64 "The size of a cache line.")
(define +cache-ways+ 8 "How many lines of a cache an address can go to.")
(define +usable-cache+ 0.9 "The share of a cache that a loop's data can fill before they evict each other.")
(define +bandwidths+ '(48 18 6) "The bytes that come into each cache in a cycle.")
(define +write-back+ 1.5 "A line that is stored into costs this many that are only read.")
(define +run-bytes+ 64 "The start of a stretch of memory costs as much as this many bytes of it.")
(define +jump-bytes+ 16 "The new bytes that an access through a table of indices is taken to bring in.")
(define +shared-line-bytes+ 256 "Threads take twice as long where each stores into stretches of only so many bytes.")
(define +least-memory-share+ 0.6 "Threads cut the time of transfers from memory to no less than this share.")
(define +unhidden-share+ 0.3 "The share of arithmetic, or of transfers, that the longer of the two does not hide.")
(define +least-work-kept+ 0.8 "A rewritten nest does at least this share of the operations of the original.")
