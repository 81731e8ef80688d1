;;; LU with pivoting in the orders that put updates off, as Crout's does. An exchange swaps two rows that lack the same
;;; updates, so it makes no difference if those run before it. They can then all follow their step at once.

(defrecord late-update "A LEAF that takes a product of a(ROW,STEP) and a(STEP,COLUMN) from a(ROW,COLUMN), for these of
its loops." (leaf step row column))

(defun leaf-as-late-update (unit root name leaf)
  "LEAF as a late-update of the matrix NAME, whose row or column goes by the loop ROOT; or nil."
  (when-let* ((`(,_ ,_ ,_) (leaf-loops leaf))
              (step (update-loop unit (leaf-loops leaf) (leaf-statements leaf)))
              (`((element ,(? (partial eq? name)) ,i ,j) ,_ (* . ,factors))
               (update-parts unit (first (leaf-statements leaf))))
              (`(,(? identity row) ,(? identity column))
               (map (lambda (index) (find (lambda (loop) (equal? (loop-variable loop) index)) (leaf-loops leaf)))
                    (list i j))))
    (let ((k (loop-variable step)))
      (and (not (eq? step root)) (not (equal? i j))
           (equal? (sort factors) (sort `((element ,name ,i ,k) (element ,name ,k ,j))))
           (make-late-update :leaf leaf :step step :row row :column column)))))

(defun late-statement (update)
  "The assignment of the late-update UPDATE."
  (first (leaf-statements (late-update-leaf update))))

(defun late-indices (update)
  "The indices of the step, the row and the column of UPDATE."
  (map loop-variable (list (late-update-step update) (late-update-row update) (late-update-column update))))

(define +late-roles+ '((late-step) (late-row) (late-column)) "What stands for the `late-indices` of any update.")

(defun late-domain (update)
  "The `leaf-domain` of UPDATE in terms of `+late-roles+`."
  (map (lambda (poly) (poly-substitute poly (zip (late-indices update) (map poly-atom +late-roles+))))
       (leaf-domain (late-update-leaf update))))

(defun covered-by? (constraints domains)
  "Whether each point of the polynomials CONSTRAINTS lies in one of DOMAINS."
  (if domains
      (every (lambda (poly) (covered-by? (cons (poly- -1 poly) constraints) (rest domains))) (first domains))
      (not (feasible? (domain-system constraints)))))

(defun fills-trailing-matrix? (root last-row updates)
  "Whether UPDATES are just those of all rows up to LAST-ROW and all columns of ROOT that lie beyond each of its steps."
  (let* ((`(,k ,i ,j) (map poly-atom +late-roles+))
         (whole (list (poly- k (expression->poly (loop-first root))) (poly- i k 1) (poly- j k 1)
                      (poly- (expression->poly last-row) i) (poly- (expression->poly (loop-last root)) j)))
         (domains (map late-domain updates)))
    (and (covered-by? whole domains) (every (lambda (domain) (covered-by? domain (list whole))) domains))))

(defun waits-by-columns? (unit root swap update)
  "Whether UPDATE, in the rows from a step of ROOT on, follows the statement SWAP of that step just in later columns."
  (let ((before? (< (statement-rank unit (late-statement update)) (statement-rank unit swap)))
        (`(,_ ,i ,j) (map poly-atom +late-roles+)))
    (if (eq? (late-update-column update) root)
        before?
        (and (not before?) (domain-implies? (late-domain update) (poly- j i 1))))))

(defun swaps-whole-rows? (unit root exchange last-row)
  "Whether EXCHANGE takes two rows from the step of ROOT to LAST-ROW, in all columns that have a step."
  (let ((swap (first (exchange-statements exchange))))
    (and (every (lambda (end relation limit)
                  (or (not end) (and (steady-end? unit root end) (proves? unit swap (list relation end limit)))))
                (list (exchange-low exchange) (exchange-high exchange)) '(<= >=) (butlast (loop-control root)))
         (not (buffer-read? unit root exchange))
         (every (lambda (row) (row-within? unit root swap row (loop-variable root) last-row))
                (exchange-rows exchange)))))

(defun hastening-reverses? (unit root exchange updates meeting)
  "Whether MEETING may be reversed once UPDATES end their steps, other than one that starts at EXCHANGE."
  (let* ((`(,from ,to) (map (lambda (leaf) (find (lambda (update) (eq? (late-update-leaf update) leaf)) updates))
                            (list (meeting-from meeting) (meeting-to meeting))))
         (time (lambda (update place) (list (symbolic-index unit (if update (late-update-step update) root))
                                            (if update place 0)))))
    (and (or from to) (not (passed? (exchange-statements exchange) (access-statement (meeting-source meeting))))
         ;; Within a step, updates come in no known order.
         (may-overtake? (meeting-case meeting) (time from 2) (other-instance (loop-depth unit root) (time to 1))))))

(defanalysis late-updates (unit root)
  "(LAST-ROW UPDATE...) if ROOT pivots, and its late-updates can end their own steps instead; else nil. The first of
them goes down a column to LAST-ROW."
  (when-let* ((open? (and (eq? (literal-step root) 1) (not (leaves-obstacle unit root))))
              (leaves (and (exchanges-in unit (loop-body root)) (elimination-leaves unit root)))
              (small? (<= (length leaves) +most-leaves+)))
    (any (lambda (exchange)
           (when-let* ((updates (filter-map (partial leaf-as-late-update unit root (exchange-name exchange)) leaves))
                       (main (find (lambda (update) (and (eq? (late-update-column update) root)
                                                         (steady-end? unit root (loop-high (late-update-row update)))))
                                   updates))
                       (last-row (loop-high (late-update-row main))))
             (and (null? (rest (unique (map (compose second (partial update-parts unit) late-statement) updates))))
                  (subset? (map second (butlast (late-indices main))) (passing-scalars unit root))
                  (fills-trailing-matrix? root last-row updates) (swaps-whole-rows? unit root exchange last-row)
                  (every (partial waits-by-columns? unit root (first (exchange-statements exchange))) updates)
                  (can-run-ahead? unit root (map late-update-leaf updates))
                  (not (any (partial hastening-reverses? unit root exchange updates)
                            (leaf-meetings unit root leaves (list (find-variable unit (exchange-name exchange))))))
                  (list* last-row main (without main updates)))))
         (exchanges-in unit (loop-body root)))))

(defun right-looking-loop (unit root)
  "ROOT with one nest at the end of each step in place of its `late-updates`, in a list."
  (let* ((`(,last-row . ,updates) (late-updates unit root))
         (`(,k ,i ,j) (late-indices (first updates)))
         (others (rewrite-statements (lambda (statement)
                                       (and (not (passed? (map late-statement updates) statement))
                                            (not (and (do-loop? statement) (null? (loop-body statement))))
                                            (list statement)))
                                     (loop-body root)))
         (update (substitute `((,k ,j) (,j ,k)) (late-statement (first updates))))
         (rows (loop-with (late-update-row (first updates)) :from (plus j 1) :to last-row :step 1)))
    (list (loop-with root :body (append others
                                        (list (new-loop (second k) (plus j 1) (loop-last root) 1
                                                        (list (loop-copy rows (list update))))))))))

(defun with-updates-hastened (unit address)
  "UNIT with the loop at ADDRESS right-looking, if it has `late-updates`; else nil."
  (let ((root (find-loop unit address)))
    (and (late-updates unit root) (edit-nest unit root (lambda () `((,root ,(right-looking-loop unit root))))))))
