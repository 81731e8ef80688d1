;;; The order of the folders. docs/architecture.md says what each is for.

(deflayers layers "Each folder uses only those before it."
  prelude control ir flow values dependence calls stack parallel openmp transform edit arrays scalar normal assertions
  cost plan report phases execute measure link repl)
