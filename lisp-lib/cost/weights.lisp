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

(define +least-trips+ 16 "A loop shorter than this is not worth restructuring.")

(define +restructure-work+ 8000 "A nest with less work than this runs as it was written.")

(defparameter *largest-nest* 60 "A nest of more statements is not restructured: the diff would be unreadable.")

(define +largest-jammed-cost+ 14 "A body with more operations keeps the processor busy without being jammed.")

(define +usual-row+ 1000 "The elements assumed along a dimension whose extent is not known.")

(define +wavefront-rows+ 8 "How many rows of a recurrence are run side by side.")

(define +largest-versioned-loop+ 40 "A longer loop that runs once is not copied just to spare small sizes a fork.")

(define +most-of-the-work+ 0.6 "The loops under a loop may take the threads from it if they do this share of its work.")

(define +slight-share+ 0.02 "A statement with this share of the work of its heaviest neighbour is not looked into.")
