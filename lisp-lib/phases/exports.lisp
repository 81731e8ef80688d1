(defexports phases "The phase directory and the pipeline."
  :public (*check-trees* *min-work* *phase-order* *phase-switches* *strict-fp* *transfer-limit* *working-stack* *zone*
           configure defphase disable-phase! enable-phase! enabled-phases phase-enabled? phase-names run-phases
           set-phases! transfer-control! zone-ref zone-set!)
  :shared ()
  :commands (call-command print-phases run-pipeline))
