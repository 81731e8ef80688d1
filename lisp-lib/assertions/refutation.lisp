;;; When `independent` and `private` are provably false. An assertion is taken to speak of a loop that repeats,
;;; and whose inner loops and sections are not empty.

(define +short-distance+ 4 "Elements of a loop's own statements that are this few iterations apart are taken to meet.")
(define +most-callers+ 4 "No more callers of a procedure than this are looked into.")
(defparameter *supposed* nil "A system on the values at entry that is taken to hold, such as what one call passes.")

(defun loop-premises (unit loop distance)
  "What is known at LOOP, and that it has two iterations, DISTANCE apart if it can; nil if it never has two."
  (let* ((span (loop-span unit loop))
         (apart (lambda (count)
                  (and (span-length span) (list (at-least (span-length span) (* count (abs (span-step span))))))))
         (facts (append *supposed* (context-facts (statement-context unit loop))))
         (known (append (apart 1) (list (at-least 0 0)) (with-definitions facts (list (span-length span) facts))))
         (wishes (append (apart distance)
                         (and *presuming* (remove (partial varies? (span-depth span)) (roomy-system unit loop))))))
    (and (feasible? known) (append (compatible-part wishes known) known))))

(defun inevitable? (unit loop system accesses &optional (distance 1))
  "Whether SYSTEM, which is about ACCESSES, has a solution whenever LOOP repeats and they touch anything."
  (let* ((span (loop-span unit loop))
         (depth (span-depth span))
         (own (cons (span-atom span) (counter-atoms unit depth accesses)))
         (hidden (append own (map (lambda (atom) (first (poly-atoms (other-instance depth (poly-atom atom))))) own)
                         (unique (collect-nodes '(dim) system))))
         (happens (lambda (access)
                    (without-atoms (append (span-bounds span) (exact-system access))
                                   (lambda (atom) (or (matches? atom `(dim . ,_)) (varies? depth atom)))))))
    (when-let* ((`(,needed) (exact-shadow system hidden depth))
                (premises (loop-premises unit loop distance))
                (known (with-definitions (append (append-map happens accesses) premises) needed)))
      (and (feasible? known) (every (partial implies? known) needed)))))

(defun repeated-store? (unit loop store)
  "Whether the access STORE is to the same elements in every iteration of LOOP."
  (let* ((depth (loop-depth unit loop))
         (inner (counter-atoms unit depth (list store)))
         (steady? (lambda (tree) (subset? (filter (partial varies? depth) (collect-nodes '(unknown) tree)) inner))))
    (if (access-region store)
        (let ((subscripts (region-constraints (access-region store))))
          (and (steady? subscripts)
               (or (steady? (access-facts store)) (and *presuming* (not (varies? depth subscripts))))))
        (and (or *presuming* (steady? (access-facts store)))
             (invariant-selection? unit loop (reference-parts (access-reference store)))))))

(defun invariant-selection? (unit loop parts)
  "Whether the subscripts of the designator PARTS, which may be vectors or have strides, stay the same in LOOP."
  (let ((subscripts (append-map cdr parts)))
    (and (not (calls-procedure? subscripts)) (plain-operands? unit (map (lambda (name) `(var ,name))
                                                                        (mentioned-names subscripts)))
         (not (contains-node? '(component) subscripts))
         (invariant-in? unit loop subscripts))))

(defun too-few-elements? (unit loop store)
  "Whether LOOP has more iterations than there are elements that the access STORE can be to."
  (when-let* ((region (and (null? (access-facts store)) (access-region store)))
              (points (and (null? (region-system region)) (region-points region)))
              (span (loop-span unit loop))
              (premises (and (span-length span) (loop-premises unit loop 1)))
              (known (with-definitions (append (bounded-access-system unit store) (span-bounds span) premises)))
              (counts (map (lambda (`(,_ ,value))
                             (match (if (varies? (span-depth span) value) (poly-range value known) '(0 0))
                               (`(,(? integer? low) ,(? integer? high)) (- high low -1.0))
                               (_ nil)))
                           points))
              (shortest (and (every identity counts) (first (poly-range (span-length span) premises)))))
    (>= (quotient shortest (abs (span-step span))) (product counts))))

(defun iterations-meet? (unit loop a b)
  "Whether the accesses A and B are certainly to one element in two iterations of LOOP, that of B being the later."
  (let* ((span (loop-span unit loop))
         (depth (span-depth span))
         (own? (lambda (access) (and (member (access-statement access) (loop-body loop))
                                     (not (reference-call (access-reference access)))
                                     (null? (region-system (access-region access)))))))
    (and (access-region a) (access-region b) (iterations-done span) (regions-may-meet? a b depth)
         (inevitable? unit loop
                      (append (first (later-iteration-cases span)) (span-bounds span) (exact-system a)
                              (other-instance depth (append (span-bounds span) (exact-system b))))
                      (list a b)
                      (if (and (own? a) (own? b)) +short-distance+ 1)))))

(defun trails? (unit loop a b)
  "Whether the access B, one iteration of LOOP later, is written just as the access A is, with subscripts of any form."
  (let ((own? (lambda (access) (and (member (access-statement access) (loop-body loop))
                                    (not (reference-call (access-reference access)))
                                    (scalar-expression? unit (access-designator access)))))
        (shifted (lambda (access by) (substitute-variable (loop-index loop) (plus (loop-variable loop) by)
                                                          (access-designator access)))))
    (and (literal-step loop) (own? a) (own? b)
         (equal? (shifted a 0) (shifted b (literal-step loop)))
         (invariant-selection? unit loop (designator-parts (substitute `((,(loop-variable loop) 0))
                                                                       (access-designator a)))))))

(defun positions-meet? (unit loop a b)
  "As `iterations-meet?`, where A and B look up a subscript in one array: they meet if they do so at one position."
  (let* ((points (lambda (access) (and (access-region access) (region-points (access-region access)))))
         (looked-up (filter-map (lambda (point)
                                  (when-let* ((`(,table ,_) (look-up point))
                                              (`(,other ,_) (look-up (assoc (first point) (points b)))))
                                    (and (equal? table other) (not (varies? (loop-depth unit loop) table))
                                         (first point))))
                                (points a)))
         (at-positions (lambda (access)
                         (access-with access :region
                                      (region-with (access-region access) :points
                                                   (map (lambda (point)
                                                          (if (member (first point) looked-up)
                                                              (list (first point) (second (look-up point)))
                                                              point))
                                                        (points access)))))))
    (and looked-up (iterations-meet? unit loop (at-positions a) (at-positions b)))))

(defun look-up (point)
  "((VERSION NAME) POSITION) if the subscript of POINT is one element of a vector; else nil."
  (match point
    (`(,_ (poly 0 (1 (term load ,version (part ,name ,position))))) `((,version ,name) ,position))
    (_ nil)))

(defun reads-all-of-store? (store read)
  "Whether each iteration makes the access STORE to one element, and READ is of the whole array."
  (and (not (write-access? read)) (reads-whole? read) (null? (access-facts store)) (null? (access-facts read))
       (not (reference-call (access-reference store)))
       (when-let (region (access-region store)) (and (region-points region) (null? (region-system region))))))

(defun shared-element (unit loop variable)
  "Why two iterations of LOOP certainly touch one element of VARIABLE, which one of them stores; or nil."
  (let* ((accesses (and (loop-premises unit loop 1) (sure-accesses unit (loop-body loop) variable)))
         (stores (filter write-access? accesses))
         (meet? (lambda (a b) (or (iterations-meet? unit loop a b) (trails? unit loop a b)
                                  (positions-meet? unit loop a b) (reads-all-of-store? a b)))))
    (or (when-let (store (find (partial repeated-store? unit loop) stores))
          (format "every iteration stores ~a" (access-place unit store)))
        (any (lambda (store)
               (when-let (other (find (lambda (other) (or (meet? store other) (meet? other store))) accesses))
                 (format "~a and ~a are the same element in different iterations"
                         (access-place unit store) (access-place unit other))))
             stores)
        (when-let (store (find (partial too-few-elements? unit loop) stores))
          (format "there are more iterations than elements that ~a can be" (access-place unit store))))))

(defun reads-unset-element? (unit loop read stores)
  "Whether, in some iteration of LOOP, the access READ is to an element that none of STORES can have set before."
  (let* ((span (loop-span unit loop))
         (depth (span-depth span))
         (earlier (filter (lambda (store)
                            (and (paths-meet? (access-region store) (access-region read))
                                 (or (stored-above? unit store read) (share-loop? unit depth store read)
                                     (same-statement? (access-statement store) (access-statement read)))))
                          stores))
         (inner? (lambda (atom) (and (varies? depth atom) (not (equal? atom (span-atom span))))))
         (reaches (map (lambda (store)
                         (without-atoms (own-system store (context-facts (statement-context unit loop))) inner?))
                       earlier)))
    (and (iterations-done span)
         (any (lambda (piece) (and (not (any (partial feasible? piece) reaches))
                                   (inevitable? unit loop piece (list read))))
              (subtract-systems (append (span-bounds span) (exact-system read)) reaches)))))

(defun read-before-set (unit loop variable)
  "Why an iteration of LOOP certainly reads some of VARIABLE that it has not set, or nil."
  (let ((body (loop-body loop)))
    (when-let (read (or (first (first-reads unit body variable))
                        (and (not (written-otherwise? unit body variable))
                             (let ((stores (stores-in unit body variable)))
                               (find (lambda (read) (and (access-region read) (not (write-access? read))
                                                         (reads-unset-element? unit loop read stores)))
                                     (sure-accesses unit body variable))))))
      (format "~a is read where the iteration has not set it" (access-place unit read)))))

(defun only-updates? (unit statement variable)
  "Whether each store of STATEMENT, or within it, to VARIABLE builds on the value that it replaces."
  (and (not (written-otherwise? unit (list statement) variable))
       (every (lambda (inner)
                (or (not (any write-reference? (references-to unit inner variable)))
                    (and (statement-is? inner 'assign) (null? (calls-in inner))
                         (member (third inner) (evaluated-by inner)))))
              (running-statements (list statement)))))

(defun reads-whole? (access)
  "Whether the read ACCESS is of all of its variable."
  (and (matches? (reference-parts (access-reference access))
                 `((,_ . ,(? (partial every (partial equal? '(range nil nil nil)))))))
       (or (not (reference-call (access-reference access)))
           (and (null? (variable-shape (access-variable access))) (null? (region-path (access-region access)))))))

(defun later-reader (unit statement variable needs?)
  "The first read of VARIABLE after STATEMENT that sees what that left, and of which NEEDS? is true.
`return` if the value certainly lasts to the end of UNIT; nil if it may be replaced."
  (let next ((later (rest (member statement (statement-block unit statement)))))
    (match later
      (nil (reader-beyond unit statement variable needs?))
      (`((return . ,_) . ,_) 'return)
      (`(,following . ,others)
       (let* ((kept? (only-updates? unit following variable))
              (reads (if kept?
                         (remove write-access? (sure-accesses unit (list following) variable))
                         (filter (lambda (read) (or *presuming* (null? (access-facts read)) (reads-whole? read)))
                                 (first-reads unit (list following) variable)))))
         (or (find needs? reads)
             (and kept? (or *presuming* (not (interrupts? unit following))) (next others))))))))

(defun reader-beyond (unit statement variable needs?)
  "The `later-reader` once the block that holds STATEMENT has ended."
  (if-let (around (first (statement-ancestors unit statement)))
      (and (or (not (any-loop? around)) *presuming*
               (and (do-loop? around) (not (early-exit unit around))
                    (every (lambda (other) (or (same-statement? other statement) (only-updates? unit other variable)))
                           (loop-body around))))
           (later-reader unit around variable needs?))
      'return))

(defun reader-in-callers (unit variable levels)
  "Where a caller of UNIT, up to LEVELS calls away, certainly reads all that UNIT leaves in VARIABLE; or nil."
  (and (positive? levels) (outlives-call? unit variable) (not (variable-has? variable 'pointer))
       (any-call (lambda (caller statement)
                   (when-let (actual (bound-variable caller statement unit variable))
                     (use-after caller statement actual (lambda (read) (or *presuming* (reads-whole? read)))
                                (1- levels))))
                 unit)))

(defun any-call (f unit)
  "The first true value of (F CALLER STATEMENT) for the CALL statements that run UNIT, in a few of its callers."
  (apart-from-caches
   (any (lambda (index)
          (let ((caller (unit-as-read (unit-program unit) index)))
            (and (not (flow-obstacle caller))
                 (any (lambda (statement)
                        (and (statement-is? statement 'call)
                             (equal? (procedure-definitions caller (third statement)) (list (unit-ref unit :index)))
                             (f caller statement)))
                      (unit-statements caller)))))
        (take (getf (unit-outline unit) :callers) +most-callers+))))

(defun bound-variable (caller statement callee variable)
  "The variable of CALLER that holds CALLEE's VARIABLE during the call STATEMENT, or nil."
  (if (variable-has? variable 'dummy)
      (let ((actual (lookup (variable-name variable) (bind-arguments (unit-ref callee :dummies) (drop statement 3)))))
        (and (designator? actual) (find-variable caller (designator-name actual))))
      (and (global-variable? variable) (adopt-variable caller variable))))

(defun use-after (unit statement variable needs? levels)
  "Where the value that STATEMENT leaves in VARIABLE is read, in UNIT or up to LEVELS calls away; or nil."
  (match (later-reader unit statement variable needs?)
    (nil nil)
    ('return (if (eq? (variable-name variable) (unit-ref unit :result))
                 (format "the result of ~a" (unit-name unit))
                 (reader-in-callers unit variable levels)))
    (read (format "~a of ~a" (access-place unit read) (unit-name unit)))))

(defun needed-afterwards (unit loop variable)
  "Why a value that LOOP stores in VARIABLE is certainly needed after it, or nil."
  (when-let* ((stores (filter write-access? (sure-accesses unit (loop-body loop) variable)))
              (meets? (lambda (read store)
                        (and (access-region read) (access-region store) (iterations-done (loop-span unit loop))
                             (paths-meet? (access-region read) (access-region store))
                             (inevitable? unit loop (append (span-bounds (loop-span unit loop)) (exact-system store)
                                                            (exact-system read))
                                          (list store read)))))
              (use (use-after unit loop variable
                              (lambda (read) (or *presuming* (reads-whole? read) (any (partial meets? read) stores)))
                              3)))
    (format "~a is needed after the loop, for ~a" (variable-label variable) use)))

(defun not-a-temporary (unit loop variable)
  "Why VARIABLE is certainly no mere work space of each iteration of LOOP, or nil."
  (and (loop-premises unit loop 1)
       (or (read-before-set unit loop variable) (needed-afterwards unit loop variable))))

(defun access-place (unit access)
  "ACCESS and its line, for a message."
  (format "~a on line ~a" (access-text access) (statement-line unit (access-statement access))))
