;;; What `explain` says of each loop.

(defun report-unit (original final)
  "Record the verdict on each loop of the unit ORIGINAL, and what the phases did to give FINAL."
  (program-report! (unit-program original) (unit-ref original :index)
                   (map (partial loop-report original (reverse (unit-ref final :actions)))
                        (filter any-loop? (unit-statements original)))))

(defun loop-report (unit actions loop)
  "The report on LOOP, with those of ACTIONS that concern it."
  (let* ((`(,judged ,counted) (as-counted-loop unit loop))
         (refusals (loop-refusals judged counted))
         (sharings (and (null? refusals) (loop-sharings judged counted)))
         (done (filter (lambda (action) (= (first action) (statement-id loop))) actions)))
    (list :file (statement-file unit loop) :unit (unit-name unit) :line (statement-line unit loop)
          :index (and (do-loop? counted) (display-name (loop-index counted)))
          :verdict (if refusals 'serial 'parallel)
          :private (map (compose variable-label sharing-variable) (remove sharing-operator (filter own-copy? sharings)))
          :reductions (map reduction-report (filter sharing-operator sharings))
          :reasons (map reason-report (with-hints judged counted refusals))
          :threaded (and (any third done) t)
          :actions (unique (map second done)))))

(defun reduction-report (sharing)
  "The report on the reduction SHARING."
  (list :operator (sharing-operator sharing) :variable (variable-label (sharing-variable sharing))
        :reorders (reorders-rounding? (sharing-variable sharing) (sharing-operator sharing))))

(defun reason-report (refusal)
  "REFUSAL as the report holds it."
  (list :kind (refusal-kind refusal) :variable (refusal-variable refusal) :line (refusal-line refusal)
        :message (refusal-message refusal) :other-line (refusal-other-line refusal)
        :call-path (refusal-call-path refusal) :hint (refusal-hint refusal)))
