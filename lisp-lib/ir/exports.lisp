(defexports ir "Units, statements and variables, and how they are edited."
  :public (all-statements constant-value declare-variable! defanalysis describe-procedure directive-words directive?
           do-loop? duplicate-statements edit-unit expression-type find-loop find-statement find-symbol find-unit
           fortran-statements inner-loops loop-body loop-control loop-first loop-index loop-indices loop-last
           loop-path loop-step loop-with mentioned-names mentions? minus new-assignment new-if new-loop new-statement
           perfect-nest plus read-unit record-action refusal refuse replace-statement rewrite-statements rewrite-unit
           simplify-integer statement-ancestors statement-blocks statement-id statement-kind statement-line
           substitute-variable symbol-has? symbol-ref text-obstacle unit-body unit-key unit-kind unit-loops unit-name
           unit-problem unit-program unit-ref unit-statements unit-symbols unit-with unit?)
  :shared ()
  :commands (*cached-units* +body-keys+ +history-keys+))
