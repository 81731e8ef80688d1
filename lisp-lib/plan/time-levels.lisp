;;; Which copies of time levels give way to a swap of storage.

(defun copying-stretches (unit body)
  "Each (STATEMENTS COPIES) for the neighbouring statements of BODY that only copy allocatable arrays."
  (let split ((found (map (lambda (statement)
                            (list statement
                                  (and (statement-is? statement 'assign 'do) (not (remarks-above unit statement))
                                       (statement-copies unit statement))))
                          body)))
    (when-let (start (drop-while (complement second) found))
      (let ((own (take-while second start)))
        (cons (list (map first own) (append-map second own)) (split (drop start (length own))))))))

(defun copy-costs? (unit loop statements copy)
  "Whether COPY, one of STATEMENTS in LOOP, may be large, and cannot simply be done by the sweep that computes it."
  (let* ((name (variable-name (level-copy-target copy)))
         (others (difference (loop-body loop) statements)))
    (and (if (do-loop? (level-copy-statement copy))
             (work-test unit (level-copy-statement copy) (min +restructure-work+ (work-threshold)))
             (may-be-large? unit (level-copy-statement copy)))
         (or (rest (unique (filter (lambda (element) (eq? (second element) name)) (collect-nodes '(element) others))))
             (any (lambda (node) (mentions? node name)) (collect-nodes '(call function intrinsic) others))
             (contains-node? '(call) others)))))

(defun as-counted (unit loop)
  "(UNIT LOOP) with a counted loop of unknown length for LOOP, if that is a DO WHILE whose test only reads scalars."
  (if (do-loop? loop)
      (list unit loop)
      (let ((counted (edit-unit unit (lambda ()
                                       `((,loop
                                          ((do ,(statement-id loop) ,(third loop) (var ,(declare-variable! unit 'step))
                                               1 (var ,(declare-variable! unit 'steps)) 1 ,(last loop)))))))))
        (list counted (find-loop counted loop)))))

(defanalysis loop-rotations (unit loop)
  "Each (STATEMENTS ROTATIONS) for copies in the body of the time LOOP that can and should give way to swaps."
  (when-let (stretches (filter (lambda (`(,statements ,copies)) (any (partial copy-costs? unit loop statements) copies))
                               (copying-stretches unit (last loop))))
    (and (open-to-fusion? unit loop) (not (remarks-above unit loop)) (not (closed? unit loop))
         (not (statement-flags unit loop)) (not (contains-node? '(boundary) loop))
         (every (partial intrinsic-available? unit) '(move_alloc all lbound ubound))
         (if (do-loop? loop)
             (and (long-enough? unit loop 4) (not (will-thread? unit loop)))
             (every (lambda (reference)
                      (and (plain-scalar? (reference-variable reference)) (not (write-reference? reference))))
                    (statement-references unit loop)))
         (let ((`(,counted ,own) (as-counted unit loop)))
           (with-arrays-apart
            (filter-map (lambda (`(,statements ,copies))
                          (let ((rotations (map (partial chain-rotation counted own statements) (copy-chains copies))))
                            (and rotations (not (traced-refusal (find refusal? rotations)))
                                 (list statements rotations))))
                        stretches))))))

(defun with-arrays-apart (found)
  "Those (STATEMENTS ROTATIONS) of FOUND that have no array of an earlier one. Each relies on what the storage of its
arrays holds from the step before, which another swap would change."
  (let ((arrays (lambda (`(,_ ,rotations)) (append-map (compose chain-arrays rotation-chain) rotations))))
    (fold (lambda (kept entry)
            (if (intersection (arrays entry) (append-map arrays kept)) kept (append kept (list entry))))
          nil found)))

(defun rotation-text (rotations)
  "What ROTATIONS do."
  (str (join (map (lambda (rotation) (join (map variable-label (chain-arrays (rotation-chain rotation))) " and "))
                  rotations)
             ", ")
       " trade places"))

(defun with-rotated-loop (unit loop)
  "UNIT with the `loop-rotations` of LOOP carried out, if they can stand there."
  (let* ((loop (find-statement unit (statement-id loop)))
         (found (and loop (loop-rotations unit loop)))
         (changed (edit-unit unit (lambda () (rotation-edits unit loop found)))))
    (if (and found (not (traced-refusal (edit-obstacle unit changed))))
        (fold (lambda (changed `(,statements ,rotations))
                (fold (lambda (changed statement) (record-action changed statement (rotation-text rotations)))
                      changed statements))
              changed found)
        unit)))

(defun rotation-edits (unit loop found)
  "The edits of LOOP for its `loop-rotations` FOUND, within `edit-unit`."
  (let* ((counts (map (lambda (_) `(var ,(declare-variable! unit 'copies_left))) found))
         (edits (append-map (lambda (`(,statements ,rotations) count)
                              (window-edits (make-sweep-window :statements statements)
                                            (cons (new-note 'rewritten (rotation-text rotations))
                                                  (rotated-statements unit loop statements rotations count))))
                            found counts)))
    (and found
         `((,loop (,@(map (lambda (`(,_ ,rotations) count)
                            (new-assignment count (apply max (map (compose length rotation-chain) rotations))))
                          found counts)
                   ,@(replace-statements edits (list loop))))))))
