;;; Values that an IF or a MERGE chooses between two others. Each way is (SYSTEM VALUE): the value, and what holds
;;; when it is the one chosen.

(define +most-choices+ 4 "The bounds and the step of a loop are followed through so many choices.")

(defun chosen-value (unit context arguments)
  "The value of MERGE on the integer ARGUMENTS, or nil if that may differ at each use."
  (when-let* ((given (bind-arguments '(tsource fsource mask) arguments))
              (steady? (not (varies? +arbitrary-depth+ (opaque-value unit context 'pure arguments))))
              (x (integer-value unit context (lookup 'tsource given)))
              (y (integer-value unit context (lookup 'fsource given))))
    (term-value 'choice (condition-of unit context (lookup 'mask given)) x y)))

(defun merge-ways (`(term choice (condition ,true ,false) ,x ,y) system)
  "The ways of this MERGE, where SYSTEM holds."
  `((,(append true system) ,x) (,(append false system) ,y)))

(defun chosen-range (self ways)
  "Constraints on the value SELF that hold whichever of two WAYS it is chosen."
  (let* ((`((,_ ,x) (,_ ,y)) ways)
         (gap (poly- x y)))
    (if (integer? gap)
        (range-system self (if (positive? gap) y x) (if (positive? gap) x y))
        (common-limits self ways (append-map (partial way-limits self) ways)))))

(defun common-limits (self ways limits)
  "Those of the constraints LIMITS on the value SELF that hold in each of WAYS."
  (filter (lambda (limit)
            (every (lambda (`(,system ,value))
                     (implies? system (first (substitute-system (list limit) `((,(first (poly-atoms self)) ,value))))))
                   ways))
          (unique limits)))

(defun way-limits (self `(,system ,value))
  "Constraints on SELF if it is VALUE: that it is, and what SYSTEM says of the atom of VALUE that changes most often."
  (let* ((atom (max-by atom-depth (poly-atoms value)))
         (factor (and atom (poly-coefficient value atom))))
    (append (range-system self value value)
            (and (member factor '(1 -1))
                 (filter-map (lambda (`(,relation ,poly))
                               (let ((times (poly-coefficient poly atom)))
                                 (and (eq? relation '>=) (member times '(1 -1))
                                      `(>= ,(poly+ poly (poly* times factor (poly- self value)))))))
                             system)))))

(defun atom-depth (atom)
  "The depth of the innermost loop in which ATOM, or a polynomial, may change."
  (apply max 0 (map second (collect-nodes '(unknown other) atom))))

(defun joined-range (a b merged key)
  "What holds of KEY in the context MERGED, given its values in the contexts A and B that meet there. Where facts are
many, only constants and values that move against each other, as `i` and `n + 1 - i` do, may push out older ones."
  (let ((x (current-value a key)) (y (current-value b key))
        (bounded? (lambda (atom)
                    (or (not (varies? 1 atom)) (occurs? atom (context-facts a)) (occurs? atom (context-facts b))))))
    (and (or (and (integer? x) (integer? y))
             (and (varies? 1 (list x y)) (not (contains-node? '(condition) (list x y)))
                  (not (contains-node? '(term) (current-value merged key)))
                  (every bounded? (append (poly-atoms x) (poly-atoms y)))
                  (or (< (length (context-facts merged)) (/ +most-facts+ 2))
                      (< (atom-depth (poly+ x y)) (atom-depth x)))))
         (chosen-range (current-value merged key) (joined-ways a b key)))))

(defun joined-ways (a b key)
  "The ways for the value of KEY where the contexts A and B meet."
  (map (lambda (context) (list (context-facts context) (current-value context key))) (list a b)))

(defun choice-ways (atom)
  "The ways of ATOM, if the walk in progress knows it to be chosen; else nil."
  (match atom
    (`(term choice . ,_) (merge-ways atom nil))
    (_ (when-let (`(,a ,b ,key) (table-ref *contexts* `(choice ,(poly-atom atom))))
         (let ((ways (joined-ways a b key))) (and (not (varies? +arbitrary-depth+ ways)) ways))))))

(defun settled-choices (system values most)
  "Each (SYSTEM VALUE...) that SYSTEM and VALUES can come to once the MOST first choices in VALUES are made."
  (if-let (atom (and (positive? most) (find choice-ways (append-map poly-atoms values))))
      (append-map (lambda (`(,known ,chosen))
                    (let* ((settled (map (partial replace-atoms
                                                  (lambda (own) (if (equal? own atom) chosen (poly-atom own))))
                                         values))
                           (system (append known system)))
                      (cond ((not (feasible? system)) nil)
                            ((every identity settled) (settled-choices system settled (1- most)))
                            (else (list (cons system values))))))
                  (choice-ways atom))
      (list (cons system values))))

(defun either-way-range (index from to step facts)
  "Constraints on the INDEX of a loop whose ends FROM and TO are chosen along with the sign of its STEP, where FACTS
hold."
  (when-let* ((chosen? (any choice-ways (append (poly-atoms from) (poly-atoms to))))
              (runs (append-map (lambda (`(,system ,from ,to ,step))
                                  (filter (compose feasible? first)
                                          `(((,(greater step 0) ,@system) ,(range-system index from to))
                                            ((,(greater 0 step) ,@system) ,(range-system index to from)))))
                                (settled-choices facts (list from to step) +most-choices+))))
    (filter (lambda (limit) (every (lambda (`(,system ,range)) (implies? (append range system) limit)) runs))
            (unique (append-map second runs)))))
