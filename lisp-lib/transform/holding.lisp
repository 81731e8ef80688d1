;;; A strip of members that goes over its data again and again keeps them in small arrays in which the members are
;;; neighbours. x(3,n) becomes x_held(64,3), and p(n)%mass becomes p_mass_held(64).

(defrecord holding "What a strip uses of the array VARIABLE: its ELEMENTS, which have the member at PLACE. HULL has the
(LOW HIGH) of each subscript, and SAFE the part of that which is known to be within bounds. The array is known to be
there if it is REACHED?."
  (variable elements place hull safe reached?))

(defun time-loop (unit loop)
  "The loop that is all the body of the strip LOOP, if it has the same range for each member; else nil."
  (match (loop-body loop)
    (`(,(? do-loop? inner))
     (and (inner-bounds-fixed? unit loop inner) (not (mentions? (loop-control inner) (loop-index loop))) inner))
    (_ nil)))

(defun element-uses (unit loop name)
  "(STATEMENT ELEMENT) for each element of the array NAME that LOOP names with its index."
  (append-map (lambda (statement)
                (filter-map (lambda (element) (and (mentions? element (loop-index loop)) (list statement element)))
                            (elements-of name (statement-header statement))))
              (statements-inside loop)))

(defun subscript-range (unit loop statement subscript)
  "(LOW HIGH) for SUBSCRIPT at STATEMENT over the loops within LOOP, or nil if that is not known before LOOP."
  (let ((ends (map (lambda (side)
                     (fold (lambda (end inner)
                             (cond ((not (and end (do-loop? inner) (mentions? end (loop-index inner)))) end)
                                   ((literal-step inner) (extreme-over inner side end))
                                   (else nil)))
                           (or (constant-value unit subscript) subscript)
                           (reverse (rest (loops-within unit loop statement)))))
                   '(low high))))
    (and (every (lambda (end) (and end (testable-trips? unit end) (invariant-in? unit loop end)
                                   (not (mentions? end (loop-index loop)))))
                ends)
         (map (lambda (end) (or (constant-value unit end) end)) ends))))

(defun surely-entered? (unit construct)
  "Whether CONSTRUCT is a DO WHILE over a flag that the statement before it has raised."
  (when-let (`(while ,_ ,_ (/= ,flag 0) ,_) construct)
    (matches? (last (take-while (complement (partial same-statement? construct)) (statement-block unit construct)))
              `(assign ,_ ,(? (partial equal? flag)) 1))))

(defun reached-in-each-step? (unit loop `(,statement ,element) &optional (optional? (constantly nil)))
  "Whether ELEMENT of STATEMENT is used, for each value of the indices around it, by each member of LOOP in each
step of its `time-loop`, if it has one. The loops around it must have an iteration, but for those that are OPTIONAL?."
  (and (or (equal? element (third statement)) (member element (statement-parts statement)))
       (every (lambda (around)
                (or (surely-entered? unit around)
                    (and (do-loop? around) (member (literal-step around) '(1 -1))
                         (not (mentions? (loop-control around) (loop-index loop)))
                         (or (optional? around) (proves? unit around (runs-condition around))))))
              (take-while (lambda (around) (not (or (same-statement? around loop)
                                                    (equal? around (time-loop unit loop)))))
                          (statement-ancestors unit statement)))))

(defun dimension-ranges (unit loop uses k)
  "(HULL REACHED): the (LOW HIGH) of the subscripts of USES in dimension K, and the same for those that are
`reached-in-each-step?`; or nil. The member's own subscript stands for itself."
  (let* ((range-of (lambda (`(,statement ,element))
                     (let ((subscript (nth k (cddr element))))
                       (if (offset-from? (loop-index loop) subscript)
                           (list subscript subscript)
                           (subscript-range unit loop statement subscript)))))
         (ranges (map range-of uses))
         (widest (lambda (ranges)
                   (and ranges (list (apply minimum-of (unique (map first ranges)))
                                     (apply maximum-of (unique (map second ranges))))))))
    (and (every identity ranges)
         (list (widest ranges) (widest (map range-of (filter (partial reached-in-each-step? unit loop) uses)))))))

(defun walks-all? (unit loop hull use)
  "Whether each member of LOOP goes over all of HULL by this one USE, so that HULL is empty unless it is within bounds."
  (let ((walks? (lambda (inner)
                  (and (invariant-in? unit loop (loop-control inner))
                       (any (lambda (subscript) (offset-from? (loop-index inner) subscript)) (cddr (second use)))))))
    (and (reached-in-each-step? unit loop use walks?)
         (equal? hull (map (lambda (k) (first (dimension-ranges unit loop (list use) k))) (range (length hull)))))))

(defun within-bounds (variable `(,hull ,reached) declared)
  "The part of HULL that lies within the DECLARED bounds of VARIABLE, as all that is REACHED does; nil if they cannot be
asked for."
  (let ((ends (map (lambda (end sure bound limit)
                     (cond ((equal? end sure) end)
                           ((or (integer? bound) (not (or (variable-whole variable) (assumed-size? variable))))
                            (limit end bound))
                           (else nil)))
                   hull (or reached '(nil nil)) declared (list maximum-of minimum-of))))
    (and (every identity ends) ends)))

(defun can-hold? (unit loop variable)
  "Whether LOOP uses the array VARIABLE only in ways that a copy would serve as well."
  (let ((stored? (any write-use? (variable-uses unit loop variable))))
    (and (only-plain-uses? unit loop variable :inquired t) (not (used-aliases unit loop variable))
         (not (intersection '(optional volatile) (variable-attributes (whole-variable variable))))
         (or (not stored?)
             (and (every (lambda (element) (mentions? element (loop-index loop)))
                         (elements-of (variable-name variable) loop))
                  ;; Elements between those that it stores into go back too, and might be another thread's.
                  (not (called-in-parallel? unit))
                  (or (can-store-unchanged? unit `(var ,(variable-name variable)))
                      (any (lambda (`(,statement ,element))
                             (and (equal? element (third statement))
                                  (reached-in-each-step? unit loop (list statement element))))
                           (element-uses unit loop (variable-name variable)))))))))

(defun record-reached? (unit loop part elements)
  "Whether ELEMENTS are one scalar PART of a record of a vector, another part of which is `reached-in-each-step?`."
  (let* ((fixed? (lambda (name) (not (deferred-symbol? (find-symbol unit name)))))
         (plain? (lambda (part) (matches? (part-path part) `(,(? fixed?))))))
    (when-let* ((whole (variable-whole part)) (`((element ,_ ,member)) elements))
      (and (plain? part) (= (variable-rank whole) 1) (offset-from? (loop-index loop) member)
           (any (lambda (other)
                  (any (lambda (use) (and (equal? (last (second use)) member) (reached-in-each-step? unit loop use)))
                       (element-uses unit loop (variable-name other))))
                (filter plain? (record-parts unit whole)))))))

(defun find-holding (unit loop name)
  "The holding of the array NAME for the members LOOP, or nil."
  (when-let* ((variable (find-variable unit name))
              (uses (element-uses unit loop name))
              (elements (unique (map second uses)))
              (place (and (can-hold? unit loop variable) (member-place (loop-index loop) elements)))
              (alone? (every (lambda (element) (= (mention-count (loop-index loop) element) 1)) elements))
              (ranges (map (partial dimension-ranges unit loop uses) (range (variable-rank variable))))
              (hull (and (every identity ranges) (map first ranges))))
    (let* ((walked? (or (any (partial walks-all? unit loop hull) uses) (record-reached? unit loop variable elements)))
           (safe (if walked? hull (map (partial within-bounds variable) ranges (settled-ranges unit loop variable))))
           (reached? (and (or walked? (second (first ranges))) t)))
      (and (every identity safe) (or reached? (not (variable-whole variable)))
           (make-holding :variable variable :elements elements :place place :hull hull :safe safe
                         :reached? reached?)))))

(defun walked-places (holding)
  "The positions of the subscripts of HOLDING that have several values for one member."
  (remove (lambda (k) (apply equal? (nth k (holding-hull holding)))) (range (length (holding-hull holding)))))

(defun held-element! (unit loop holding)
  "The function from an element of HOLDING to that of a new array, within `edit-nest`."
  (let* ((variable (holding-variable holding))
         (`(,origin ,extent) (range-frame (loop-first loop) (loop-last loop)))
         (walked (walked-places holding))
         (ranges (map (lambda (k) (let ((hull (nth k (holding-hull holding))))
                                    (if (every integer? hull) hull (nth k (holding-safe holding)))))
                      walked))
         (copy (declare-scratch! unit (str (variable-label variable) "_held") (variable-name variable)
                                 (cons (list 1 extent) ranges)
                                 (and (variable-has? variable 'allocatable) (inquired-names ranges)
                                      (variable-name variable)))))
    (lambda (`(element ,_ . ,subscripts))
      `(element ,copy ,(plus (minus (loop-variable loop) origin) 1) ,@(map (lambda (k) (nth k subscripts)) walked)))))

(defun holding-copy (unit holding assign)
  "The statements that do what ASSIGN returns for each element of HOLDING that one member has, within `edit-nest`."
  (let* ((name (variable-name (holding-variable holding)))
         (walked (walked-places holding))
         (index (lambda (k) (once-in-edit `(held ,(index-of k walked)) (lambda () (declare-variable! unit 'place)))))
         (places (range (length (holding-hull holding))))
         (subscript (lambda (k) (if (member k walked) `(var ,(index k)) (first (nth k (holding-hull holding))))))
         (tests (filter-map (lambda (k hull safe) (and (not (member k walked)) (not (equal? safe hull)) `(<= ,@safe)))
                            places (holding-hull holding) (holding-safe holding)))
         (under (lambda (tests body) (if tests (list (new-if (conjunction tests) body)) body))))
    (under (and (not (holding-reached? holding)) (variable-has? (holding-variable holding) 'allocatable)
                `((intrinsic allocated (var ,name))))
           (under tests
                  (fold (lambda (body k) (list (apply new-loop (index k) (append (nth k (holding-safe holding))
                                                                                 (list 1 body)))))
                        (list (assign `(element ,name ,@(map subscript places)))) walked)))))

(defun holding-obstacle (unit loop names)
  "Why the strip LOOP cannot work on copies of the arrays NAMES, or nil."
  (or (nest-obstacle unit loop) (step-obstacle unit loop '(1))
      (and (not (and (integer? (second (range-frame (loop-first loop) (loop-last loop)))) (safe-bounds? unit loop)
                     (every (partial intrinsic-available? unit) '(lbound ubound allocated))))
           (refuse unit loop 'shape "it is not a strip"))
      (when-let (name (find (complement (partial find-holding unit loop)) names))
        (refuse unit loop 'shape (format "~a cannot be held in a copy" name) :variable name))))

(defun where-running (unit loop time statements)
  "STATEMENTS, under a test that the loop TIME, if any, within the strip LOOP has a step, unless that is known."
  (if (or (not time) (within-batch? unit time) (proves? unit loop (runs-condition time)))
      statements
      (list (new-if (runs-condition time) statements))))

(defun filled-first? (unit loop holding)
  "Whether each member of LOOP stores all the elements of HOLDING, and reads none before it has stored that."
  (let* ((variable (holding-variable holding))
         (stores (filter (lambda (`(,statement ,element))
                           (and (equal? element (third statement))
                                (reached-in-each-step? unit loop (list statement element))))
                         (element-uses unit loop (variable-name variable))))
         (walked (walked-places holding))
         (ranges (map (lambda (k) (nth k (holding-hull holding))) walked))
         (own (lambda (element) (map (lambda (k) (nth k (cddr element))) walked))))
    (and (or (any (lambda (`(,statement ,element))
                    (and (equal? (own element) (unique (own element)))
                         (subset? (own element) (map loop-variable (counted-loops-around unit statement)))
                         (every (partial plain-inner-loop? unit loop) (rest (loops-within unit loop statement)))
                         (equal? ranges (map (partial subscript-range unit loop statement) (own element)))))
                  stores)
             (when-let (places (table-places (map (partial cons 'bounds) ranges)))
               (subset? places (map (compose own second) stores))))
         (null? (exposed-reads unit loop variable)))))

(defun work-space-of? (unit loop variable)
  "Whether the array VARIABLE has no values to bring into the `time-loop` of LOOP, and none to keep. One that is
`unsized?` was a callee's own."
  (when-let (time (time-loop unit loop))
    (or (unsized? (find-symbol unit (variable-name variable)))
        (and (any write-use? (variable-uses unit loop variable)) (temporary-of? unit time variable)))))

(defun along-members? (unit holding)
  "Whether the members of HOLDING are neighbours in its array already, and are known to be within its bounds."
  (and (zero? (holding-place holding)) (walked-places holding)
       (not (across-records? unit (variable-name (holding-variable holding))))
       (equal? (first (holding-safe holding)) (first (holding-hull holding)))))

(defun copying-statements (unit loop pairs order)
  "The statements that copy for the strip LOOP, which walk each array as it lies. PAIRS has each holding with its
`held-element!`, and ORDER makes (TARGET SOURCE) of (COPY ELEMENT)."
  (let* ((`(,along ,across) (partition (compose (partial along-members? unit) first) pairs))
         (copies (lambda (wrap `(,holding ,copied))
                   (holding-copy unit holding
                                 (lambda (element)
                                   (wrap (apply new-assignment (order (list (copied element) element)))))))))
    (when-let (statements (append (and across (list (loop-copy loop (append-map (partial copies identity) across))))
                                  (append-map (partial copies (lambda (copy) (loop-copy loop (list copy)))) along)))
      (where-running unit loop (time-loop unit loop) statements))))

(defun held-statements (unit loop names)
  "LOOP on copies of the arrays NAMES, between the loops that fill them and that store them back."
  (let* ((pairs (map (lambda (name) (let ((holding (find-holding unit loop name)))
                                      (list holding (held-element! unit loop holding))))
                     names))
         (kept (remove (compose (partial work-space-of? unit loop) holding-variable first) pairs))
         (stored (filter (lambda (`(,holding ,_)) (any write-use? (variable-uses unit loop (holding-variable holding))))
                         kept)))
    `(,@(copying-statements unit loop (remove (compose (partial filled-first? unit loop) first) kept) identity)
      ,(substitute (append-map (lambda (`(,holding ,copied))
                                 (map (lambda (element) (list element (copied element))) (holding-elements holding)))
                               pairs)
                   loop)
      ,@(copying-statements unit loop stored reverse))))

(defreordering hold-members (unit loop names)
  "Have the strip LOOP work on copies of the arrays NAMES in which its members are neighbours."
  :obstacle holding-obstacle :rewrite held-statements)

(defun stored-back-across? (nest around)
  "Whether NEST may store back from a copy what another iteration of the loop AROUND it has: the copy has all elements
between those that it uses."
  (any (lambda (name)
         (let ((elements (elements-of name (unit-body nest))))
           (or (null? elements)
               (and (any (lambda (node) (member (third node) elements)) (collect-nodes '(assign) (unit-body nest)))
                    (not (member-place (loop-index around) elements))))))
       (append-map third (filter (lambda (step) (eq? (first step) 'hold-members)) (unit-ref nest :steps)))))
