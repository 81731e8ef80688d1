(defexports edit "Changing declarations, procedures and calls."
  :public (add-argument add-declaration add-module add-procedure add-use change-kind change-type declaration-tree
           declaration-with inline-function new-declaration outline-loop outline-statements remove-argument
           rename-entity rename-procedure rename-variable replace-symbol reread rewrite-declarations symbol-with
           unit-declarations unit-problem)
  :shared (exportable-units names-in-texts own-problem settled-unit type-declaration without-entity)
  :commands (exportable-units))
