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
  "Whether the integer ROW at STATEMENT of ROOT is from LOW to HIGH, going by all that each iteration may give it."
  (let ((between? (lambda (at from to) (and (proves? unit at `(>= ,from ,low)) (proves? unit at `(<= ,to ,high))))))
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

(defun commutes-with? (unit root exchange leaf rows)
  "Whether EXCHANGE, in one iteration of ROOT, can go before the update LEAF of an earlier one. ROWS is the loop of LEAF
over rows."
  (let* ((`(,update) (leaf-statements leaf))
         (`(,step ,row) (map loop-variable (list root rows)))
         (`(,moving ,others) (partition (lambda (element) (mentions? element (loop-index rows)))
                                        (unique (collect-nodes '(element) update))))
         (swap (first (exchange-statements exchange)))
         (fixed? (lambda (bound) (and (testable-trips? unit bound) (invariant-in? unit root bound)
                                      (not (occurs? step bound)))))
         (covered? (lambda (column)
                     (every (lambda (end relation)
                              (or (not end) (and (fixed? end) (proves? unit update (list relation column end)))))
                            (list (exchange-low exchange) (exchange-high exchange)) '(>= <=)))))
    (and (eq? (literal-step root) 1) (eq? (minus (loop-low rows) step) 1) (fixed? (loop-high rows))
         (not (intersection (mentioned-names (loop-high rows)) (map loop-index (leaf-loops leaf))))
         (not (mentions? (map loop-control (leaf-loops leaf)) (loop-index rows)))
         (< (statement-rank unit swap) (statement-rank unit update))
         (member (third update) moving)
         (not (mentions? (substitute (map (lambda (element) (list element 0)) moving) update) (loop-index rows)))
         (every (lambda (element)
                  (match element
                    (`(element ,name ,subscript ,column)
                     (and (eq? name (exchange-name exchange)) (equal? subscript row)
                          (not (mentions? column (loop-index rows))) (covered? column)))
                    (_ nil)))
                moving)
         (every (lambda (element) (or (not (eq? (second element) (exchange-name exchange)))
                                      (equal? (third element) step)))
                others)
         (not (member `(var ,(exchange-name exchange)) (collect-nodes '(var) update)))
         (not (calls-procedure? update)) (not (buffer-read? unit root exchange))
         (every (lambda (swapped) (row-within? unit root swap swapped step (loop-high rows)))
                (exchange-rows exchange)))))
