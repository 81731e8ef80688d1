(defexports control "The phase directory and the options."
  :public (*min-work* *phase-order* *phase-switches* *strict-fp* *transfer-limit* *working-stack* *zone* configure
           defphase disable-phase! enable-phase! enabled-phases phase-enabled? phase-names set-phases!
           transfer-control! zone-ref zone-set!)
  :shared (*chosen-units* *comments-only* *dump-after* *dump-as* *explaining* *in-unit-phase* *strict-stop* *transfer*
           *unit-switches* *unit-zone* *valid-phases* *waiting-phases* +library-phases+ blaming-user call-phase
           find-phase follow-phases meet-needs! note-phase-done! own-units phase phase-name? program-phase?
           program-units user-error)
  :commands (call-command print-phases))
