;;; Giving a scalar a home. Where a value passes through a scalar from one statement of a loop's body to later ones,
;;; an array element can hold it instead, and the statements can then go into different loops.

(defrecord web "The STATEMENTS of the body of LOOP from one that sets the scalar NAME to the last that needs its value."
  (loop name statements))

(defun body-webs (loop)
  "The webs of more than one statement in the body of LOOP, or in a branch there that has their scalar to itself."
  (append (block-webs loop (loop-body loop))
          (append-map (lambda (branch)
                        (filter (lambda (web) (= (mention-count (web-name web) branch)
                                                 (mention-count (web-name web) loop)))
                                (block-webs loop branch)))
                      (append-map statement-blocks (filter (lambda (statement) (statement-is? statement 'if))
                                                           (loop-body loop))))))

(defun block-webs (loop body)
  "The webs in BODY, a block of LOOP."
  (let from ((body body))
    (match body
      (nil nil)
      (`((assign ,_ (var ,name) ,value) . ,later)
       :when (not (or (mentions? value name) (set-before-use? name later)))
       (cons (make-web :loop loop :name name :statements (cons (first body) (users-of name later))) (from later)))
      (_ (from (rest body))))))

(defun users-of (name body)
  "The first statements of BODY, up to the last that may read the value which NAME has before it."
  (and (not (set-before-use? name body)) (cons (first body) (users-of name (rest body)))))

(defun web-value (web)
  "The expression that WEB starts with."
  (fourth (first (web-statements web))))

(defun set-once? (unit web)
  "Whether only the first statement of WEB stores into its scalar."
  (= 1 (count write-use? (web-uses unit web (web-name web)))))

(defun web-uses (unit web name)
  "The uses of the variable NAME in WEB."
  (let ((statements (all-statements (web-statements web))))
    (filter (lambda (use) (passed? statements (first use)))
            (variable-uses unit (web-loop web) (find-variable unit name)))))

(defun fixed-in-web? (unit web expression)
  "Whether EXPRESSION is the same throughout WEB."
  (and (not (calls-procedure? expression))
       (every (lambda (statement) (invariant-in? unit statement expression)) (web-statements web))))

(defun web-rivals (unit web element holder)
  "The accesses in WEB that may touch the ELEMENT which its statement HOLDER names on every path."
  (let* ((loop (web-loop web))
         (within (lambda (body)
                   (filter (lambda (access) (passed? (all-statements body) (access-statement access)))
                           (variable-accesses unit loop (find-variable unit (second element))))))
         (own (filter (lambda (access) (equal? (access-designator access) element)) (within (list holder)))))
    (filter (lambda (other) (any (lambda (access) (may-coincide? unit loop access other (1+ (loop-depth unit loop))))
                                 own))
            (within (web-statements web)))))

(defun exists-from-start? (unit web element)
  "Whether ELEMENT, which WEB names, can be stored into as WEB starts: no STOP in WEB is there to protect it."
  (or (equal? element (web-value web))
      (every (partial fails-on-reals? unit (web-loop web)) (stops-in (web-statements web)))
      (within-bounds? unit (web-loop web) (first (web-statements web)) element)))

(defun can-house? (unit web element)
  "Whether ELEMENT is one element throughout WEB, of the type of its scalar, and has no other name."
  (when-let (variable (and (matches? element `(element . ,_)) (find-variable unit (second element))))
    (and (scalar-expression? unit element)
         (equal? (expression-type unit element) (symbol-type unit (web-name web)))
         (fixed-in-web? unit web (cddr element)) (exists-from-start? unit web element)
         (not (used-aliases unit (web-loop web) variable))
         (not (intersection '(volatile asynchronous) (variable-attributes variable))))))

(defun with-home (web home statements)
  "STATEMENTS with the expression HOME for the scalar of WEB, and without the assignments that then do nothing."
  (remove (lambda (statement) (matches? statement `(assign ,_ ,same ,same)))
          (substitute `(((var ,(web-name web)) ,home)) statements)))

(defun forwarded-integer (unit web)
  "The statements of WEB with its plain integer written out, or nil. A constant is not, as a compiler refuses some even
where they are never reached."
  (let ((value (web-value web)))
    (and (equal? (expression-type unit value) (symbol-type unit (web-name web)))
         (any (lambda (node) (and (find-variable unit (second node)) (scalar-integer? unit node)))
              (collect-nodes '(var element) (list value)))
         (roomy-integer? unit value) (testable-trips? unit value) (set-once? unit web) (fixed-in-web? unit web value)
         (substitute-variable (web-name web) `(paren ,value) (rest (web-statements web))))))

(defun copied-home (unit web)
  "The statements of WEB with the element that its scalar is loaded from, with either sign, or at once stored into, in
its place; or nil."
  (let ((`(,start . ,later) (web-statements web)))
    (when-let (`(,element ,store) (match (list (web-value web) (first later))
                                    (`(,(or (and element `(element . ,_)) `(neg ,(and element `(element . ,_)))) ,_)
                                     (list element nil))
                                    (`(,_ (assign ,_ ,element (var ,(? (partial eq? (web-name web))))))
                                     (list element (first later)))
                                    (_ nil)))
      (and (set-once? unit web) (can-house? unit web element)
           ;; An expression has no %RE.
           (or (not (equal? (web-value web) `(neg ,element)))
               (only-plain-uses? unit (web-loop web) (find-variable unit (web-name web))))
           (every (lambda (access) (or (not (write-access? access)) (equal? (access-statement access) store)))
                  (web-rivals unit web element (or store start)))
           (with-home web (if (equal? (web-value web) `(neg ,element)) `(paren (neg ,element)) element)
                      (if store (web-statements web) later))))))

(defun final-target (statement)
  "The element that STATEMENT certainly stores, and is all that it stores; or nil."
  (match statement
    (`(assign ,_ ,target ,_) target)
    (`(if ,_ ,_ ,_ (,then) (,otherwise))
     (and (equal? (final-target then) (final-target otherwise)) (final-target then)))
    (_ nil)))

(defun final-conflicts (unit web element store)
  "The accesses in WEB that could tell if its scalar were kept in ELEMENT, which its statement STORE stores."
  (remove (lambda (access) (if (write-access? access)
                               (passed? (all-statements (list store)) (access-statement access))
                               (same-statement? (access-statement access) (first (web-statements web)))))
          (web-rivals unit web element store)))

(defun final-store (unit web)
  "The statement of WEB that copies the last value of its scalar, if there is one; else its last statement."
  (let ((last-write (first (last (filter write-use? (web-uses unit web (web-name web)))))))
    (or (find (lambda (statement) (and (matches? statement `(assign ,_ ,_ (var ,(? (partial eq? (web-name web))))))
                                       (> (statement-rank unit statement) (statement-rank unit last-write))))
              (web-statements web))
        (last (web-statements web)))))

(defun final-home (unit web)
  "The statements of WEB with the element that its `final-store` stores in place of its scalar; or nil."
  (let* ((store (final-store unit web)) (element (final-target store)))
    (and (can-house? unit web element) (null? (final-conflicts unit web element store))
         (with-home web element (web-statements web)))))

(defun summed-home (unit web)
  "The `summed-in-place` statements of WEB, if only its last one reads the element that it stores; or nil."
  (match (last (web-statements web))
    ((and end `(assign ,_ ,element ,_))
     (and (not *strict-fp*) (floating-type? (symbol-type unit (web-name web))) (can-house? unit web element)
          (= 2 (count (partial equal? element) (collect-nodes '(element) end)))
          (every (lambda (access) (and (same-statement? (access-statement access) end)
                                       (equal? (access-designator access) element)))
                 (final-conflicts unit web element end))
          (summed-in-place unit web element)))
    (_ nil)))

(defun summed-in-place (unit web element)
  "The statements of WEB, which sums from zero and ends by taking the sum from ELEMENT or adding it, with each term
applied to ELEMENT itself; or nil."
  (let* ((scalar `(var ,(web-name web)))
         (`(,start . ,later) (web-statements web))
         (sums (filter (lambda (statement) (and (null? (statement-blocks statement)) (occurs? scalar statement)))
                       (all-statements (butlast later))))
         (use (find (lambda (node) (occurs? node (last later)))
                    `((- ,element ,scalar) (+ ,element ,scalar) (+ ,scalar ,element)))))
    (and use (zero-literal? (fourth start))
         (= (mention-count (web-name web) (last later)) 1)
         (= (mention-count (web-name web) (butlast later)) (* 2 (length sums)))
         (every (lambda (statement) (equal? (first (update-parts unit statement)) scalar)) sums)
         (append (replace-statements
                  (map (lambda (statement)
                         (let ((`(,_ ,operator ,term) (update-parts unit statement)))
                           `(,statement ((assign ,(statement-id statement) ,element
                                                 (,(if (eq? operator (first use)) '+ '-) ,element ,term))))))
                       sums)
                  (butlast later))
                 (with-home web element (substitute `(((paren ,use) ,element) (,use ,element)) (list (last later))))))))

(defun zero-literal? (expression)
  "Whether EXPRESSION is written as a zero."
  (match expression
    (`(literal (,(or 'integer 'real) ,_) ,text ,_)
     (every (lambda (digit) (member digit '("0" ".")))
            (take-while (lambda (letter) (not (member letter '("d" "e" "_"))))
                        (string-characters (string-downcase text)))))
    (_ (eq? expression 0))))

(defun new-home (unit root web)
  "The statements of WEB with an element of a new array for each iteration of the loops from ROOT in; or nil."
  (let* ((loops (remove (partial step-test unit root)
                        (append (loops-within unit root (web-loop web)) (list (web-loop web)))))
         (order (any (match-lambda (`(assign ,_ (element ,_ . ,subscripts) ,_) subscripts) (_ nil))
                     (all-statements (web-statements web))))
         (box (and (<= (length loops) 2) (every do-loop? loops) (enclosing-box loops)))
         (sides (sort-by (lambda (loop) (or (index-of (loop-variable loop) order) 2)) (reverse box))))
    (and box (type-bytes (symbol-type unit (web-name web))) (every identity (flatten-once (map loop-control box)))
         (every (partial invariant-in? unit root) (map loop-control box))
         (every (partial reached-by-reals? unit root) (stops-in (loop-body root)))
         (with-home web `(element ,(declare-scratch! unit (str (display-name (web-name web)) "_kept") (web-name web)
                                                     (map (lambda (loop) (list (loop-low loop) (loop-high loop)))
                                                          sides))
                                  ,@(map loop-variable sides))
                    (web-statements web)))))

(defun housed-web (unit root web)
  "UNIT with a home for the scalar of WEB, which lies in the nest ROOT; or nil if it can have none."
  (let* ((variable (find-variable unit (web-name web)))
         (`(,start . ,later) (web-statements web))
         (housed (lambda (way)
                   (let ((changed (edit-nest unit root
                                             (lambda ()
                                               (when-let (statements (way unit web))
                                                 `((,start ,statements) ,@(map (lambda (old) `(,old nil)) later)))))))
                     (and (not (eq? changed unit)) changed)))))
    (and variable (plain-scalar? variable) (temporary-of? unit (web-loop web) variable)
         (null? (intersection '(volatile in-namelist) (variable-attributes variable)))
         (not (any (lambda (`(,_ ,reference)) (or (reference-indirect reference) (reference-call reference)))
                   (web-uses unit web (web-name web))))
         (or (any housed (list forwarded-integer copied-home final-home))
             (when-let (changed (housed summed-home)) (with-sums-reordered changed))
             (housed (lambda (unit web) (new-home unit root web)))))))

(defun with-sums-reordered (unit)
  "UNIT with a step that says that the terms of a sum are now added in another order."
  (unit-with unit :steps (cons '(reorder-sums) (unit-ref unit :steps))))

(defun with-homes (unit address wanted?)
  "UNIT with homes for those scalars in the nest at ADDRESS whose webs are (WANTED? UNIT WEB). The nest has no jumps,
and its bounds are safe."
  (let ((root (find-loop unit address)))
    (if-let (changed (any (lambda (web) (and (wanted? unit web) (housed-web unit root web)))
                          (append-map body-webs (nest-loops root))))
        (with-homes changed root wanted?)
        unit)))
