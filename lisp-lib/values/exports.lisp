(defexports values "Symbolic values, and what is known where."
  :shared (+arbitrary-depth+ +entry-context+ +largest-default-integer+ +long-step+ +wide-integer+ arbitrary-value
           array-bounds as-respelled at-least at-most bound-key branch-condition condition-of condition-system context
           current-value entry-context equated extent-value extreme-value flag-constraint? greater integer-index?
           integer-operation? integer-value iterations-done keeps-sizes? largest-step legal-literal loop-span negations
           new-unknown operation-leaves poly-magnitude possible-cases product-value proved-ranges proves?
           quotient-value range-system rebased-dummy? remainder-value replace-atoms safe-as-written? sharpen-nonzeros
           span span-length spans-below statement-context term-value truth-constraint? value-of variable-value
           wide-literal widened widened-within with-definitions with-kinds-answered with-matched-kinds with-value
           without-atoms zero-test-value))
