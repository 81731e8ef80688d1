(defexports openmp "The directives, and the statements that go with them."
  :shared (can-ask-team? conditional-line declared-per-thread directed-loop new-directive simd-edit team-count
           team-size! wave-directive waves-in-region with-atomic-statements with-band with-guarded-checks
           with-joined-regions with-overlap-test with-plain-control with-private with-queries-declared with-team-test))
