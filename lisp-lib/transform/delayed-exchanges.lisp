;;; A panel that exchanges whole rows walks across the matrix, on one thread. It need exchange only its own columns, and
;;; note the rows; each other column can then catch up while it is in the cache.

(defun delayable-exchange (unit elimination pieces)
  "The one exchange in the matrix of ELIMINATION, if those of its PIECES in the panel use no column beyond; else nil."
  (let* ((root (elimination-root elimination)) (step (loop-variable root)))
    (when-let* ((`(,exchange) (filter (lambda (exchange) (eq? (exchange-name exchange) (updated-matrix unit root)))
                                      (exchanges-in unit (loop-body root))))
                (home (find (lambda (placed) (passed? (all-statements (leaf-statements (placed-leaf placed)))
                                                      (first (exchange-statements exchange))))
                            (elimination-placed elimination))))
      (and (not *whole-columns*) (= 1 (elimination-direction elimination) (literal-step root))
           (eq? (placed-step home) root) (equal? (leaf-loops (placed-leaf home)) (list root))
           (equal? step (loop-variable (placed-step (main-update unit root))))
           (partner-row root exchange) (roomy-integer? unit (partner-row root exchange))
           (or (starts-at-step? root exchange) (steady-end? unit root (exchange-low exchange)))
           (steady-end? unit root (exchange-high exchange)) (not (buffer-read? unit root exchange))
           (every (partial intrinsic-available? unit) '(lbound ubound))
           (every (partial keeps-to-panel? exchange) (filter (lambda (piece) (eq? (piece-phase piece) 'panel)) pieces))
           exchange))))

(defun updated-matrix (unit root)
  "The name of the array that the main update of the elimination ROOT stores into."
  (second (third (first (leaf-statements (placed-leaf (main-update unit root)))))))

(defun partner-row (root exchange)
  "The row that EXCHANGE swaps with that of the step of ROOT, or nil."
  (match (without (loop-variable root) (exchange-rows exchange)) (`(,other) other) (_ nil)))

(defun keeps-to-panel? (exchange piece)
  "Whether PIECE, apart from EXCHANGE, names the matrix only in the columns of its block."
  (let* ((placed (piece-placed piece))
         (body (replace-statements (map (lambda (statement) (list statement nil)) (exchange-statements exchange))
                                   (leaf-statements (placed-leaf placed))))
         (own (cons (loop-variable (placed-step placed)) (map (compose loop-variable first) (piece-sides piece)))))
    (and (not (calls-procedure? body))
         (every (match-lambda (`(,_ ,(? (partial eq? (exchange-name exchange))) . ,subscripts)
                               (member (last subscripts) own))
                              (_ t))
                (collect-nodes '(var element) (without-inquired body))))))

(defun delayed-exchange-statements (unit root exchange start size)
  "(NOTE SWAP CATCH-UP PARTNER) for EXCHANGE in the block of SIZE steps of ROOT from START, within `edit-nest`: the
statement with which each step begins, those that replace the exchange, and the loop that follows the panel. PARTNER is
the element that holds the other row of a step."
  (let* ((name (exchange-name exchange))
         (step (loop-variable root))
         (other (partner-row root exchange))
         (partner `(element ,(declare-variable! unit 'partner :like (second other) :shape `((bounds 0 ,(1- size))))
                            ,(minus step start)))
         (column `(var ,(declare-variable! unit 'column)))
         (`(,low ,high) (map (lambda (end inquiry) (or end `(intrinsic ,inquiry (var ,name) 2)))
                             (list (exchange-low exchange) (exchange-high exchange)) '(lbound ubound)))
         (end (plus start (1- size)))
         (later (list (later-swaps unit root name name column partner (maximum-of (loop-first root) start) end))))
    (list (new-assignment partner step)
          (list (new-assignment partner other)
                (new-loop (second column) (if (starts-at-step? root exchange) low (maximum-of low start))
                          (minimum-of high end) 1
                          (swap-statements unit name name column step other)))
          (if (starts-at-step? root exchange)
              (new-loop (second column) (plus end 1) high 1 later)
              (new-loop (second column) low high 1
                        (list (new-if `(or (< ,column ,start) (> ,column ,end)) later))))
          partner)))

(defun swap-statements (unit name like column a b)
  "Statements that swap the rows A and B in COLUMN of NAME, which has the type of LIKE; within `edit-nest`."
  (let ((held `(var ,(once-in-edit `(held ,(symbol-type unit like))
                                   (lambda () (declare-variable! unit 'held :like like))))))
    (map new-assignment
         `(,held (element ,name ,a ,column) (element ,name ,b ,column))
         `((element ,name ,a ,column) (element ,name ,b ,column) ,held))))

(defun later-swaps (unit root name like column partner from end)
  "The loop that makes in COLUMN of NAME the exchanges of the steps of ROOT from FROM to END, whose rows PARTNER has."
  (new-loop (loop-index root) from (minimum-of (loop-last root) end) 1
            (list (new-if `(/= ,partner ,(loop-variable root))
                          (swap-statements unit name like column (loop-variable root) partner)))))

(defun multiplier-copy (unit root rows operand partner start size)
  "(ELEMENT STATEMENT), within `edit-nest`: what stands for OPERAND, a multiplier for each of ROWS that no exchange
moves, in the updates that a block of SIZE steps from START delays; and the loop that fills it in their new order."
  (let* ((`(element ,name ,row ,step) operand)
         (copy (declare-scratch! unit (str (display-name name) "_moved") name
                                 `((,(plus (loop-first root) 1) ,(loop-high rows)) (0 ,(1- size)))))
         (column `(var ,(declare-variable! unit 'column)))
         (end (plus start (1- size)))
         (own (minus column start)))
    (list `(element ,copy ,row ,(minus step start))
          (new-loop (second column) (maximum-of (loop-first root) start) (minimum-of (loop-last root) end) 1
                    (list (new-loop (second row) (plus column 1) (loop-high rows) 1
                                    (list (new-assignment `(element ,copy ,row ,own) `(element ,name ,row ,column))))
                          (later-swaps unit root copy name own partner (plus column 1) end))))))

(defun unmoved-multipliers (unit elimination)
  "(PLACED OPERAND) for each `unmoved-multiplier?` of an update of ELIMINATION that an exchange overtakes."
  (let ((root (elimination-root elimination)))
    (append-map (lambda (placed)
                  (filter-map (lambda (element) (and (unmoved-multiplier? unit root element) (list placed element)))
                              (moving-elements (placed-leaf placed) (placed-row placed))))
                (filter placed-column
                        (unique (map (compose (partial placed-of (elimination-placed elimination)) meeting-from)
                                     (filter (partial overtaking-exchange? unit elimination)
                                             (elimination-meetings elimination))))))))

(defun multipliers-obstacle (unit elimination pieces)
  "A refusal unless the `unmoved-multipliers` of ELIMINATION, if any, are one that can be copied after each panel of
PIECES, for updates that all have the same rows."
  (let ((root (elimination-root elimination)) (found (unmoved-multipliers unit elimination)))
    (and found
         (not (and (delayable-exchange unit elimination pieces)
                   (null? (rest (unique (map (lambda (`(,placed ,operand))
                                               (list operand (loop-control (placed-row placed))))
                                             found))))
                   (assoc (main-update unit root) found) (every (partial plain-columns? unit root) (map first found))
                   (every (lambda (piece) (or (eq? (piece-phase piece) 'panel)
                                              (not (stores-multiplier? piece (second (first found))))))
                          pieces)))
         (refuse unit root 'shape "its exchanges leave behind multipliers that cannot be moved"))))

(defun plain-columns? (unit root placed)
  "Whether the update PLACED of ROOT has the same delayed columns in all steps of a block."
  (let ((columns (placed-column placed)))
    (and (null? (leaf-tests (placed-leaf placed)))
         (or (at-step? root (loop-low columns))
             (and (steady-end? unit root (loop-low columns)) (not (ahead? 1 placed columns))))
         (steady-end? unit root (loop-high columns)))))

(defun has-delayed-columns (root end placed)
  "The condition that the update PLACED of ROOT has work after the panel of a block whose last step is END."
  (let ((columns (placed-column placed)))
    (if (at-step? root (loop-low columns)) `(< ,end ,(loop-high columns)) (runs-condition columns))))

(defun stores-multiplier? (piece `(element ,name . ,_))
  "Whether PIECE, which is not in the panel, may store into the array of this operand in a column of its block."
  (let ((placed (piece-placed piece)))
    (any (lambda (`(assign ,_ (,_ ,stored . ,subscripts) ,_))
           (and (eq? stored name)
                (not (and (placed-column placed) (member (list (placed-column placed) 'beyond) (piece-sides piece))
                          (equal? (last subscripts) (loop-variable (placed-column placed)))))))
         (collect-nodes '(assign) (leaf-statements (placed-leaf placed))))))

(defun with-delayed-exchange (unit root pieces start size)
  "(PIECES STATEMENTS), within `edit-nest`: the PIECES of ROOT for a block of SIZE steps from START with its
`delayable-exchange` kept to the panel, and what must then follow the panel."
  (let ((elimination (nest-elimination unit root)))
    (if-let (exchange (delayable-exchange unit elimination pieces))
        (let* ((`(,note ,swap ,catch-up ,partner) (delayed-exchange-statements unit root exchange start size))
               (main (main-update unit root))
               (found (unmoved-multipliers unit elimination))
               (`(,moved ,copying) (if found
                                       (multiplier-copy unit root (placed-row main) (second (first found)) partner
                                                        start size)
                                       '(nil nil))))
          (list (map (lambda (piece)
                       (with-piece-statements
                        piece (lambda (body)
                                (cond ((passed? (all-statements body) (exchange-start unit exchange))
                                       (cons note (replace-statements (exchange-edits unit exchange swap) body)))
                                      ((and (assoc (piece-placed piece) found) (not (eq? (piece-phase piece) 'panel)))
                                       (substitute `((,(second (first found)) ,moved)) body))
                                      (else body)))))
                     pieces)
                (append (and found (list (new-if (disjunction (map (partial has-delayed-columns root
                                                                            (plus start (1- size)))
                                                                   (map first found)))
                                                 (list copying))))
                        (list catch-up))))
        (list pieces nil))))

(defun exchange-edits (unit exchange statements)
  "The edits that put STATEMENTS in the place of EXCHANGE."
  (let ((start (exchange-start unit exchange)))
    (cons (list start statements)
          (and (not (do-loop? start)) (map (lambda (other) (list other nil)) (rest (exchange-statements exchange)))))))

(defun with-piece-statements (piece change)
  "PIECE with what CHANGE returns for the statements of its leaf."
  (let* ((placed (piece-placed piece)) (leaf (placed-leaf placed)))
    (piece-with piece :placed (placed-with placed :leaf (leaf-with leaf :statements (change (leaf-statements leaf)))))))
