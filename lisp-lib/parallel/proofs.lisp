;;; Proofs that loops are parallel, kept for later versions of a unit in which they would be harder to find. A proof is
;;; (LOOP-ID SHARINGS), with (NAME KIND OPERATOR) for each variable. Only legality makes one, and only a transformation
;;; carries one forward: any other change to the body voids them all.

(defun unit-proofs (unit)
  "The proofs that hold for UNIT."
  (table->list (body-table unit :proofs)))

(defun with-proofs (unit proofs)
  "UNIT with just PROOFS."
  (if (or proofs (unit-ref unit :proofs)) (unit-with unit :proofs (for-this-body unit proofs)) unit))

(defun has-proof? (unit loop)
  "Whether a proof that LOOP is parallel has been carried to UNIT."
  (table-has? (body-table unit :proofs) (statement-id loop)))

(defun loop-proof (unit loop)
  "The proof that LOOP is parallel, or nil if it is not, or only as it is written."
  (and (parallel-as-it-is? unit loop) (not (any located? (loop-sharings unit loop)))
       (list (statement-id loop) (map sharing-entry (loop-sharings unit loop)))))

(defun with-proved (unit loops)
  "UNIT with a proof for each of LOOPS that is parallel."
  (if-let (proofs (filter-map (partial loop-proof unit) (remove (partial has-proof? unit) loops)))
      (with-proofs unit (append proofs (unit-proofs unit)))
      unit))

(defun proved-sharing (unit loop variable)
  "How VARIABLE is shared by the proof for LOOP, or nil. What a transformation has added since is private."
  (and (has-proof? unit loop)
       (match (assoc (variable-name variable) (table-ref (body-table unit :proofs) (statement-id loop)))
         (`(,_ ,kind ,operator) (make-sharing :variable variable :kind kind :operator operator))
         (_ (and (variable-has? variable 'new) (make-sharing :variable variable :kind 'private))))))
