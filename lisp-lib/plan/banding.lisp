;;; The candidate that runs the groups of a window in bands of rows, and which of their arrays it keeps in rings.

(defun reads-within? (nest variable loops)
  "Whether each read of VARIABLE in NEST is in one of LOOPS."
  (every (lambda (use) (or (write-use? use) (statement-is? (first use) 'allocation)
                           (any (partial inside? nest (first use)) loops)))
         (variable-uses nest nil variable)))

(defun group-rings (draft joined loop stages period)
  "The rings for STAGES, the sweeps of the group LOOP of JOINED, in a circle of PERIOD. Those that have a box may still
have elements on both sides of it."
  (let ((nest (joined-window-nest joined)))
    (filter-map (lambda (variable)
                  (when-let (ring (and (member variable (written-variables nest loop))
                                       (null? (used-aliases nest nil variable))
                                       (stage-ring nest stages period variable)))
                    (if (reads-within? nest variable (remove (lambda (group) (exposed-reads nest group variable))
                                                             (group-loops joined)))
                        (if (grid-variable? nest variable)
                            ;; Nothing else tells which rows it has.
                            (when-let (box (producing-box nest (loop-body loop) variable)) (ring-with ring :box box))
                            ring)
                        (when-let (box (and (reads-within? nest variable (list loop))
                                            (producing-box nest (loop-body loop) variable)))
                          (and (steady-box? draft nest loop variable box) (ring-with ring :box box))))))
                (spare-arrays draft nest))))

(defun steady-box? (draft nest loop variable box)
  "Whether the group LOOP of NEST, which comes from DRAFT, fills the same BOX of VARIABLE whenever it runs, so that no
run reads what another has left in it."
  (and (member (variable-name variable) (draft-own draft)) (invariant-in? nest (nest-loop nest) box)
       (every (lambda (end)
                (or (constant-value nest end)
                    (and (closed-program? (unit-program nest))
                         (matches? (likely-range nest (statement-context nest loop) end) `(,(? integer? k) ,k)))
                    (and (draft-unsteady draft) (not (own-dummy? variable)) (not (contains-node? '(intrinsic) end))
                         (not (any (partial set-member? (draft-unsteady draft)) (mentioned-names end))))))
              (append (flatten-once box) (and (own-dummy? variable) (layout-bounds variable))))))

(defun layout-bounds (dummy)
  "The declared bounds that tell where in its actual an element of the array DUMMY lies."
  (filter identity (butlast (append-map rest (variable-shape dummy)))))

(defun group-bandings (draft joined)
  "(LOOP BANDING) for each group of JOINED that can run in bands."
  (let ((nest (joined-window-nest joined)))
    (filter-map (lambda (loop group)
                  (let ((dimension (sweep-group-dimension group))
                        (period (sweep-group-period group))
                        (strip (and (= (loop-spread nest loop) 1) (or *band-rows* (quotient *l1-bytes* +line-bytes+)))))
                    (and (not (traced-refusal (banding-obstacle nest (loop-body loop) dimension period strip)))
                         (let ((stages (band-stages nest (map (lambda (statement) (grid-sweep nest statement dimension))
                                                              (loop-body loop))
                                                    period)))
                           (list loop (make-banding :stages stages :period period :strip strip
                                                    :rings (and (not strip)
                                                                (group-rings draft joined loop stages period))))))))
                (group-loops joined) (map second (joined-window-groups joined)))))

(defun straddling-rings (nest `(,loop ,banding))
  "The rings of BANDING that the group LOOP of NEST may use on both sides of their boxes."
  (filter (lambda (ring) (and (ring-box ring) (straddling-statements nest ring loop))) (banding-rings banding)))

(defun with-sound-rings (nest bandings)
  "The `group-bandings` BANDINGS of NEST without their `straddling-rings`, and without those that are one plain nest."
  (filter-map (lambda (entry)
                (let* ((`(,loop ,banding) entry)
                       (rings (difference (banding-rings banding) (straddling-rings nest entry))))
                  (and (or rings (rest (banding-stages banding))) (list loop (banding-with banding :rings rings)))))
              bandings))

(defun edge-cuts (nest entry)
  "The edits that cut the loops of ENTRY, one of the `group-bandings` of NEST, at the boxes of its `straddling-rings`."
  (let ((rings (straddling-rings nest entry)))
    (filter-map (lambda (sweep)
                  (when-let (cut (find (lambda (statements) (not (equal? statements (list (sweep-statement sweep)))))
                                       (map (lambda (ring) (split-sweep nest ring sweep)) rings)))
                    (list (sweep-statement sweep) cut)))
                (map stage-sweep (banding-stages (second entry))))))

(defun with-edges-apart (draft joined)
  "(JOINED BANDING...): the sound `group-bandings`, after loops are cut at the boxes of rings if that gives more."
  (let* ((nest (joined-window-nest joined))
         (bandings (group-bandings draft joined))
         (cut (edit-unit nest (lambda () (append-map (partial edge-cuts nest) bandings))))
         (changed (joined-window-with joined :nest cut))
         (rings (lambda (found) (length (append-map (compose banding-rings second) found))))
         (whole (with-sound-rings nest bandings))
         (apart (and (not (eq? cut nest)) (with-sound-rings cut (group-bandings draft changed)))))
    (if (> (rings apart) (rings whole)) (cons changed apart) (cons joined whole))))

(defun banded-candidate (draft plain guard)
  "The candidate that runs the groups of the joined-window PLAIN in bands, under the conditions GUARD; or nil."
  (let* ((`(,joined . ,bandings) (with-edges-apart draft plain))
         (nest (joined-window-nest joined))
         (written (lambda (writer)
                    (with-groups joined (lambda (loop) (if-let (banding (lookup loop bandings))
                                                           (writer nest banding)
                                                           (loop-body loop))))))
         (needed (remove (partial proves? nest (nest-loop nest))
                         (unique (append-map (compose banding-conditions second) bandings)))))
    (and bandings (invariant-in? nest (nest-loop nest) needed)
         (make-fused-window :draft draft :kind 'banded :nest (written banded-statements) :guard (append guard needed)
                            :cycles (window-cycles draft (written banded-outline))
                            :texts (append (joined-texts joined " row by row in bands")
                                           (arrays-text nest "~a kept in a few rows"
                                                        (unique (map ring-variable
                                                                     (append-map (compose banding-rings second)
                                                                                 bandings)))))))))
