;;; What `explain` says of each loop.

(defun report-unit (original final)
  "Record the verdict on each loop of the unit ORIGINAL, and what the phases did to give FINAL."
  (program-report! (unit-program original) (unit-ref original :index)
                   (append (map (partial loop-report original final (final-actions final))
                                (filter any-loop? (unit-statements original)))
                           (array-statement-reports original (final-actions final)))))

(defun final-actions (unit)
  "What the phases did to give UNIT, in order and in the user's names."
  (in-user-names (and (unit-ref unit :actions) (stand-in-names unit)) (reverse (unit-ref unit :actions))))

(defun loop-report (unit final actions loop)
  "The report on LOOP, with those of ACTIONS that concern it. They have made FINAL of UNIT."
  (let* ((`(,judged ,counted) (apply as-stood-in (as-counted-loop (with-own-work-space unit loop) loop)))
         (named (partial in-user-names (stand-in-names judged)))
         (refusals (if (statement-is? counted 'do-concurrent)
                       (list (concurrent-refusal unit loop))
                       (loop-refusals judged counted)))
         (sharings (and (null? refusals) (loop-sharings judged counted)))
         (done (actions-on loop actions)))
    (list :file (statement-file unit loop) :unit (unit-name unit) :line (statement-line unit loop)
          :statement (statement-id loop)
          :index (and (do-loop? counted) (named (display-name (loop-index counted))))
          :verdict (if refusals 'serial 'parallel)
          :private (map (compose named variable-label sharing-variable)
                        (remove sharing-operator (filter own-copy? sharings)))
          :reductions (named (map reduction-report (filter sharing-operator sharings)))
          :reasons (named (map reason-report (with-work-space-hint
                                              judged counted
                                              (append (with-hints judged counted refusals)
                                                      (and (not (any third done)) (further-reasons judged counted))))))
          :threaded (and (any third done) t)
          :actions (append (unique (map second done))
                           (and (null? refusals) (not (any third done))
                                (list (str "not threaded: " (why-not-threaded judged counted final actions))))))))

(defun further-reasons (unit loop)
  "The refusals, with their hints, that would remain if the flags of LOOP were off and its exit were known."
  (let ((`(,unblocked ,version) (as-unblocked unit loop)))
    (and (not (eq? unblocked unit)) (thread-order-obstacle unit loop)
         (let ((`(,judged ,version) (as-stood-in unblocked version)))
           (with-hints judged version (loop-refusals judged version))))))

(defun reduction-report (sharing)
  "The report on the reduction SHARING."
  (list :operator (sharing-operator sharing) :variable (variable-label (sharing-variable sharing))
        :reorders (reorders-rounding? (sharing-variable sharing) (sharing-operator sharing))))

(defun reason-report (refusal)
  "REFUSAL as the report holds it."
  (list :kind (refusal-kind refusal) :variable (refusal-variable refusal) :line (refusal-line refusal)
        :message (refusal-message refusal) :other-line (refusal-other-line refusal)
        :call-path (refusal-call-path refusal) :hint (refusal-hint refusal)))
