(defexports calls "What crosses procedures."
  :shared (+row+ accesses-footprint actual-regions actuals-in-order argument-ranges assumed-bounds call-bindings
           call-facts caller-facts caller-region caller-value callers-extent callers-in-sight? callers-size
           constant-ends entry-inputs facts-of-calls footprint library-call-sizes likely-bounds likely-facts
           likely-range mod-ref overlapping-calls overrun-excess own-business? passed-regions procedure-footprint
           procedure-summary settled-bounds short-extent-facts stores-before-reads? summary))
