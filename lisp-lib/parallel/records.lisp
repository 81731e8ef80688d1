;;; A part cannot stand in a clause, but its whole record can, if a copy of each piece would do.

(defun record-pieces (unit record)
  "RECORD, which stands for what is left of it, and its parts."
  (cons record (record-parts unit record)))

(defun record-copy-obstacle (unit loop record)
  "Why OpenMP cannot give each thread its own RECORD, with all its parts, in LOOP; or nil."
  (or (copy-obstacle unit loop record t)
      (any (lambda (part)
             (and (or (used-aliases unit loop part)
                      (any (lambda (`(,_ ,reference)) (reference-indirect (or (reference-origin reference) reference)))
                           (variable-uses unit loop part)))
                  (copy-obstacle unit loop part)))
           (record-parts unit record))))

(defun record-sharing (unit loop variable)
  "The sharing that gives each thread its own copy of the record that VARIABLE is, or is a part of."
  (whole-record-sharing unit loop (find-variable unit (variable-name (whole-variable variable)))))

(defanalysis whole-record-sharing (unit loop record)
  "The `record-sharing` of RECORD. A last value is one of all its pieces, so it needs their first values too."
  (let* ((pieces (record-pieces unit record))
         (written (filter (lambda (piece) (any write-use? (variable-uses unit loop piece))) pieces))
         (needed (filter (partial needed-after? unit loop) written)))
    (make-sharing :variable record
                  :kind (cond (needed 'lastprivate)
                              ((any (lambda (piece) (or (exposed-reads unit loop piece)
                                                        (set-member? (may-read unit loop) (variable-name piece))))
                                    pieces)
                               'firstprivate)
                              (else 'private))
                  :refusal (or (any (partial inflow-refusal unit loop) written)
                               (record-copy-obstacle unit loop record)
                               (any (partial last-value-refusal unit loop) needed)))))

(defun inflow-refusal (unit loop variable)
  "A refusal if a value of VARIABLE may pass between the iterations of LOOP, or nil."
  (when-let (inflow (map-inflows unit loop variable identity)) (conflict-refusal unit inflow)))

(defun last-value-refusal (unit loop variable)
  "A refusal if the last iteration of LOOP may not store all of VARIABLE that the others do, or nil."
  (when-let (`((,write . ,_) . ,_) (lost-stores unit loop variable)) (lost-store-refusal unit loop variable write)))

(defun distinct-sharings (sharings)
  "SHARINGS with one for each record that is copied as a whole, and then none for its parts."
  (let ((copied (filter (lambda (sharing)
                          (and (own-copy? sharing)
                               (eq? (type-class (variable-type (sharing-variable sharing))) 'derived)))
                        sharings))
        (record (compose variable-name whole-variable sharing-variable)))
    (if copied
        (unique (map (lambda (sharing) (or (find (lambda (copy) (eq? (record copy) (record sharing))) copied) sharing))
                     sharings))
        sharings)))

(defun asserted-of? (unit loop variable kind)
  "Whether an assertion of KIND for LOOP names VARIABLE, a record that it is a part of, or what it stands in for."
  (when-let (names (and (has-assertions? unit) (asserted-names (loop-assertions unit loop) kind)))
    (let ((steps (variable-steps variable)))
      (intersection names
                    (list* (variable-name variable) (stood-for unit variable)
                           (map (lambda (count) (path-name (spelled-part (take steps count) nil)))
                                (range 1 (length steps))))))))
