;;; Exchanges of rows, as pivoting makes them. An elimination that treats all rows below its own alike gives the same
;;; values whether two of those rows are exchanged before it or after.

(defrecord exchange "The STATEMENTS swap the ROWS of the matrix NAME in the columns from LOW to HIGH. BUFFER
names the array that is left holding one of the rows, if there is one."
  (statements name rows low high buffer))

(defun swapped-pair (body)
  "(A B HELD) if BODY swaps A and B through HELD, else nil."
  (match body
    (`((assign ,_ ,held ,a) (assign ,_ ,a ,b) (assign ,_ ,b ,held))
     (and (not (mentions? (list a b) (second held))) (list a b held)))
    (_ nil)))

(defun loop-exchange (unit loop)
  "The exchange that LOOP makes, or nil."
  (match (and (do-loop? loop) (eq? (literal-step loop) 1) (swapped-pair (loop-body loop)))
    (`((element ,name ,(and a `(var ,_)) ,column) (element ,name ,(and b `(var ,_)) ,column) (var ,held))
     (and (equal? column (loop-variable loop)) (not (member column (list a b)))
          (equal? (symbol-type unit held) (symbol-type unit name))
          (temporary-of? unit loop (find-variable unit held))
          (make-exchange :statements (loop-body loop) :name name :rows (list a b)
                         :low (loop-first loop) :high (loop-last loop))))
    (_ nil)))

(defun section-exchange (unit body)
  "The exchange of sections that the statements BODY start with, or nil."
  (let ((of (lambda (statements name a b `(range ,low ,high ,step) buffer)
              (and (not step)
                   (make-exchange :statements statements :name name :rows (list a b) :low low :high high
                                  :buffer buffer)))))
    (match (or (swapped-pair (take body 3)) (first body))
      (`((element ,name ,(and a `(var ,_)) ,(and columns `(range . ,_))) (element ,name ,(and b `(var ,_)) ,columns)
         (,_ ,held . ,_))
       (and (equal? (symbol-type unit held) (symbol-type unit name)) (of (take body 3) name a b columns held)))
      (`(assign ,_ (element ,name (array ,_ ,(and a `(var ,_)) ,(and b `(var ,_))) ,(and columns `(range . ,_)))
                (element ,name (array ,_ ,b ,a) ,columns))
       (of (take body 1) name a b columns nil))
      (_ nil))))

(defun exchanges-in (unit body)
  "The exchanges that BODY makes outside any other loop."
  (and body
       (append (filter identity (list (loop-exchange unit (first body)) (section-exchange unit body)))
               (and (statement-is? (first body) 'if)
                    (append-map (partial exchanges-in unit) (statement-blocks (first body))))
               (exchanges-in unit (rest body)))))

(defun buffer-read? (unit root exchange)
  "Whether anything but an exchange may read the buffer of EXCHANGE, which would lack the updates that ROOT delays."
  (when-let (buffer (and (exchange-buffer exchange) (find-variable unit (exchange-buffer exchange))))
    (let ((swaps (append-map exchange-statements (exchanges-in unit (loop-body root)))))
      (or (needed-after? unit root buffer)
          (any (lambda (use) (not (or (write-use? use) (passed? swaps (first use)))))
               (variable-uses unit root buffer))))))

(defun row-within? (unit root statement row low high)
  "Whether the integer ROW at STATEMENT of ROOT is from LOW to HIGH, if there is one, going by all that each iteration
may give it."
  (let ((between? (lambda (at from to) (and (proves? unit at `(>= ,from ,low))
                                            (or (not high) (proves? unit at `(<= ,to ,high)))))))
    (or (between? statement row row)
        (and (member (second row) (passing-scalars unit root))
             (every (match-lambda
                     (`((assign ,id ,_ ,value) ,_)
                      (let ((at (find-statement unit id)))
                        (match (located-range value)
                          (`(,from ,to) (and (proves? unit at `(<= ,from ,to)) (between? at from to)))
                          (_ (and (roomy-integer? unit value) (between? at value value))))))
                     (_ nil))
                    (filter write-use? (variable-uses unit root (find-variable unit (second row)))))))))

(defun located-range (value)
  "(FROM TO) if VALUE is the subscript at which MAXLOC finds the largest of a section of a column from FROM to TO."
  (match (find (lambda (node) (eq? (second node) 'maxloc)) (collect-nodes '(intrinsic) value))
    ((and search `(intrinsic maxloc ,(or `(intrinsic ,(or 'abs 'dabs) ,section) section) ,(or 1 `(keyword dim 1))))
     (match section
       (`(element ,_ (range ,(? identity from) ,(? identity to) nil) (var ,_))
        (and (eq? (minus value (plus search from)) -1) (list from to)))
       (_ nil)))
    (_ nil)))

(defun steady-end? (unit root end)
  "Whether END, of a range of rows or columns, is the array's own or is the same in all steps of ROOT."
  (or (not end)
      (and (testable-trips? unit end) (invariant-in? unit root end) (not (occurs? (loop-variable root) end)))))

(defun at-step? (root bound)
  "Whether BOUND is the step of ROOT, or the next."
  (and bound (member (minus bound (loop-variable root)) '(0 1))))

(defun starts-at-step? (root exchange)
  "Whether EXCHANGE leaves alone the columns of the earlier steps of ROOT."
  (at-step? root (exchange-low exchange)))

(defun joint-exchanges (unit root exchange)
  "The exchanges of ROOT that swap the same rows whenever EXCHANGE does, itself among them."
  (let ((block (exchange-block unit exchange)))
    (filter (lambda (other)
              (or (equal? other exchange)
                  (and (equal? (exchange-block unit other) block)
                       (subset? (exchange-rows other) (exchange-rows exchange))
                       (subset? (exchange-rows exchange) (exchange-rows other))
                       (every (lambda (statement) (invariant-in? unit statement (exchange-rows exchange)))
                              (drop-while (complement (partial passed? (map (partial exchange-start unit)
                                                                            (list exchange other))))
                                          block)))))
            (exchanges-in unit (loop-body root)))))

(defun exchange-block (unit exchange)
  "The block of statements that has EXCHANGE, or its loop."
  (statement-block unit (exchange-start unit exchange)))

(defun exchange-start (unit exchange)
  "The loop that makes EXCHANGE, or the first of its array statements."
  (let* ((start (first (exchange-statements exchange))) (around (first (statement-ancestors unit start))))
    (if (and (do-loop? around) (loop-exchange unit around)) around start)))

(defun moving-elements (leaf rows)
  "The elements of the update LEAF that go by the index of its loop ROWS."
  (filter (lambda (element) (mentions? element (loop-index rows)))
          (unique (collect-nodes '(element) (leaf-statements leaf)))))

(defun unmoved-multiplier? (unit root `(element ,name ,_ . ,columns))
  "Whether this operand lies in the column of the step of ROOT, where no later exchange moves it."
  (and (equal? columns (list (loop-variable root)))
       (every (lambda (exchange) (or (not (eq? (exchange-name exchange) name)) (starts-at-step? root exchange)))
              (exchanges-in unit (loop-body root)))))

(defun moves-with? (unit root exchange leaf element)
  "Whether EXCHANGE swaps ELEMENT of the update LEAF, in each column where that may come after it."
  (let ((`(element ,name ,_ ,column) element) (`(,update) (leaf-statements leaf)))
    (and (eq? name (exchange-name exchange))
         (every (lambda (end relation)
                  (or (not end) (and (steady-end? unit root end) (proves? unit update (list relation column end)))
                      (and (eq? relation '>=) (starts-at-step? root exchange) (equal? element (third update))
                           (any (lambda (loop) (and (equal? (loop-variable loop) column)
                                                    (at-step? root (loop-low loop))))
                                (leaf-loops leaf)))))
                (list (exchange-low exchange) (exchange-high exchange)) '(>= <=)))))

(defun commutes-with? (unit root exchange leaf rows)
  "Whether EXCHANGE, in one iteration of ROOT, can go before the update LEAF of an earlier one, if that then takes each
`unmoved-multiplier?` from the row where it was. ROWS is the loop of LEAF over rows."
  (let* ((`(,update) (leaf-statements leaf))
         (`(,step ,row) (map loop-variable (list root rows)))
         (moving (moving-elements leaf rows))
         (joint (joint-exchanges unit root exchange))
         (exchanged (map exchange-name (exchanges-in unit (loop-body root))))
         (swap (first (exchange-statements exchange))))
    (and (eq? (literal-step root) 1) (eq? (minus (loop-low rows) step) 1) (steady-end? unit root (loop-high rows))
         (not (intersection (mentioned-names (loop-high rows)) (map loop-index (leaf-loops leaf))))
         (not (mentions? (map loop-control (leaf-loops leaf)) (loop-index rows)))
         (= (length joint) (length exchanged) (length (unique exchanged)))
         (every (lambda (each) (and (not (buffer-read? unit root each))
                                    (< (statement-rank unit (first (exchange-statements each)))
                                       (statement-rank unit update))))
                (filter (lambda (each) (mentions? update (exchange-name each))) joint))
         (member (third update) moving)
         (not (mentions? (substitute (map (lambda (element) (list element 0)) moving) update) (loop-index rows)))
         (every (lambda (element)
                  (and (matches? element `(element ,_ ,(? (partial equal? row)) ,_))
                       (not (mentions? (fourth element) (loop-index rows)))
                       (or (any (lambda (each) (moves-with? unit root each leaf element)) joint)
                           (and (not (equal? element (third update))) (unmoved-multiplier? unit root element)))))
                moving)
         (every (lambda (element) (or (not (member (second element) exchanged)) (equal? (third element) step)))
                (difference (unique (collect-nodes '(element) update)) moving))
         (not (intersection exchanged (map second (collect-nodes '(var) update))))
         (not (calls-procedure? update))
         (every (lambda (swapped) (row-within? unit root swap swapped step (loop-high rows)))
                (exchange-rows exchange)))))

(defun with-exchanges-apart (unit root)
  "UNIT with a loop of its own for an exchange that a loop of ROOT makes column by column, as it starts to update each."
  (if-let (loop (find (partial leading-swap unit) (inner-loops (find-loop unit root))))
      (distribute (edit-nest unit loop (lambda () `((,loop (,(with-plain-swap unit loop)))))) loop)
      unit))

(defun leading-swap (unit loop)
  "(HELD A B LATER) if LOOP swaps the elements A and B through HELD, unless they are one, and then runs LATER."
  (match (loop-body loop)
    ((or `((assign ,_ ,held ,a) (if ,_ ,_ (/= ,x ,y) ((assign ,_ ,a ,b) (assign ,_ ,b ,held)) nil) . ,later)
         `((assign ,_ ,held ,(and a `(element ,_ ,x ,_))) (assign ,_ ,a ,(and b `(element ,_ ,y ,_)))
           (assign ,_ ,b ,held) . ,later))
     (match (list held a b)
       (`((var ,scalar) (element ,name ,(and one `(var ,_)) ,column) (element ,name ,(and other `(var ,_)) ,column))
        (and (contains-node? '(do) later) (subset? (list one other) (list x y)) (not (equal? one other))
             (equal? column (loop-variable loop)) (equal? (symbol-type unit scalar) (symbol-type unit name))
             (not (used-aliases unit loop (find-variable unit scalar))) (list held a b later)))
       (_ nil)))
    (_ nil)))

(defun with-plain-swap (unit loop)
  "LOOP with a new scalar for its `leading-swap`, after which the old one is loaded again; within `edit-nest`."
  (let ((`(,held (element ,name ,a ,column) ,(and kept `(element ,_ ,b ,_)) ,later) (leading-swap unit loop)))
    (loop-with loop :body `(,@(swap-statements unit name name column a b) ,(new-assignment held kept) ,@later))))
