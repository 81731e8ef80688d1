;;; What `explain` says of each array statement.

(defun array-statement-reports (unit actions)
  "The reports on the array statements of UNIT, with those of ACTIONS that concern them."
  (map (partial array-statement-report unit actions) (array-statements unit)))

(defun array-statement-report (unit actions statement)
  "As `loop-report`, for the array statement STATEMENT."
  (let* ((done (actions-on statement actions))
         (threaded? (and (any third done) t))
         (refusal (and (not threaded?) (array-statement-refusal unit statement))))
    (list :file (statement-file unit statement) :unit (unit-name unit) :line (statement-line unit statement)
          :statement (statement-id statement)
          :index nil :array-statement t :verdict (if refusal 'serial 'parallel) :private nil
          :reductions (and (not refusal) (array-reduction-reports unit statement))
          :reasons (and refusal (list (reason-report refusal)))
          :threaded threaded?
          :actions (if (or done refusal)
                       (unique (map second done))
                       (list (str "left as it is: " (why-not-lowered unit statement)))))))

(defun array-statement-refusal (unit statement)
  "Why the elements of the array statement STATEMENT cannot be shared among threads, or nil."
  (let ((lowering (statement-lowering unit statement)) (own (own-part statement)))
    (if (refusal? lowering) lowering (or (place-obstacle unit own) (floating-point-obstacle unit own)))))

(defun array-reduction-reports (unit statement)
  "As `reduction-report`, for each reduction of STATEMENT that would be a loop of its own."
  (map (lambda (`(assign ,_ ,_ ,(and call `(intrinsic ,name . ,_))))
         (list :operator (case name ((maxval maxloc) 'max) ((minval minloc) 'min) ((product) '*) ((any) 'or)
                           ((all) 'and)
                               (else '+))
               :variable (source-text unit call) :reorders (and (rounds? unit call) t)))
       (match (statement-lowering unit statement) ((? lowering? lowering) (lowering-plain lowering)) (_ nil))))
