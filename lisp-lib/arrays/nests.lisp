;;; Writing a fusion as a nest of DO loops.

(define *wide* nil "Whether the indices of the run in hand have 64 bits.")
(define *in-order* nil "Whether the loops of the run in hand are not meant for threads.")
(define *edge-loops* nil "The ids of the loops over the edges of rows that have been written so far.")
(define *declared* nil "A table from each temporary, and each inquiry or index that has a variable, to its name.")

(defun shared-variable! (unit key stem)
  "The integer variable for KEY, which all the nests of UNIT share, within `edit-unit`."
  `(var ,(table-ensure! *declared* (list key *wide*)
                        (lambda () (declare-variable! unit stem :type (if *wide* '(integer 8) +default-integer+))))))

(defun fusion-statements (unit run fusion may-move?)
  "The statements for FUSION of RUN. A buffer takes the place of its array if MAY-MOVE?, and is otherwise copied back."
  (let* ((extents (array-run-extents run))
         (passes (fusion-passes fusion))
         (body (with-inner-loops-fused unit (with-own-extents run (passes-code passes))))
         (origins (index-origins extents (passes-touches unit passes)))
         (buffers (map (lambda (target)
                         (new-buffer unit target extents origins
                                     (and may-move? (movable? unit run (append-map pass-whole passes) target))))
                       (buffered-targets unit extents (passes-touches unit passes))))
         (contracted (fold (lambda (body target)
                             (substitute `((,target ,(element-temporary unit target "_value"))) body))
                           body (contracted-stores unit run fusion)))
         (registered (fold (partial with-one-store unit) contracted
                           (difference (conditional-stores unit run fusion) (contracted-stores unit run fusion))))
         (copies (append-map buffer-copy buffers)))
    `(,@(fusion-before fusion)
      ,@(map buffer-allocation buffers)
      ,@(nest-statements unit extents origins (fold with-buffer registered buffers))
      ,@(and copies (nest-statements unit extents origins copies))
      ,@(map buffer-release buffers)
      ,@(fusion-after fusion))))

(defun buffered-targets (unit extents touches)
  "The `stores-to-buffer` among TOUCHES over EXTENTS, but for those that loops which run `*in-order*` can make at once."
  (remove (lambda (target) (and *in-order* (read-ahead-only? unit extents touches target)))
          (stores-to-buffer unit extents touches)))

(defrecord buffer "An array that takes the stores into TARGET at ELEMENT. The statement ALLOCATION makes it, those of
COPY store an element of it back, and RELEASE ends it." (target element allocation copy release))

(defun array-label (designator)
  "The last name in DESIGNATOR, as it is written."
  (last (split (str (display-name (car (last (designator-parts designator))))) "%")))

(defun element-temporary (unit target suffix &optional (rank 0))
  "A temporary for values of the designator TARGET, named after it with SUFFIX."
  (temporary-for unit (str (array-label target) suffix) (without-steps target) :rank rank))

(defun movable? (unit run whole target)
  "Whether TARGET runs over all of an allocatable, one of those WHOLE, whose address nothing can have kept."
  (let ((array `(var ,(second target))))
    (and (eq? (car target) 'element) (member array whole) (private-array? unit array)
         (symbol-has? (find-symbol unit (second target)) 'allocatable)
         (equal? (map (lambda (subscript) (take (linear-part (subscript-poly subscript)) 2)) (cddr target))
                 (map (lambda (position) (list position 1)) (positions-for (array-run-extents run))))
         (not (any (lambda (around) (statement-is? around 'associate 'select-type 'select-rank))
                   (statement-ancestors unit (first (covered-statements run)))))
         (intrinsic-available? unit 'move_alloc))))

(defun new-buffer (unit target extents origins moved?)
  "The buffer for TARGET in a nest over EXTENTS from ORIGINS. One that is MOVED? has the bounds of its array."
  (let* ((array (element-temporary unit target "_new" (length extents)))
         (positions (positions-for extents))
         (whole `(var ,(second target)))
         (element (with-subscripts array (if moved? (cddr target) (map plus positions origins)))))
    (make-buffer :target target :element element
                 :allocation (allocation-of array (if moved?
                                                      (zip (map minus (cddr target) positions)
                                                           (array-sizes whole extents))
                                                      (zip origins extents)))
                 :copy (and (not moved?) (list (new-assignment target element)))
                 :release (if moved?
                              (new-statement 'intrinsic-call 'move_alloc array whole)
                              (new-statement 'allocation 'deallocate nil array)))))

(defun with-stores-moved (body target other)
  "BODY with its stores into the designator TARGET, and the reads that follow them, going to OTHER."
  (let* ((stores? (lambda (statement) (member target (map third (collect-nodes '(assign) statement)))))
         (earlier (take-while (complement stores?) body))
         (`(,store . ,later) (drop body (length earlier)))
         (redirected (partial substitute `((,target ,other)))))
    (match store
      (`(assign ,id ,_ ,value) `(,@earlier (assign ,id ,other ,value) ,@(redirected later)))
      (_ `(,@earlier ,(new-assignment other target) ,@(redirected (cons store later)))))))

(defun with-buffer (body buffer)
  "BODY with BUFFER in place of its target."
  (with-stores-moved body (buffer-target buffer) (buffer-element buffer)))

(defun with-one-store (unit body target)
  "BODY with a scalar for TARGET, which is stored at the end. A compiler can then vectorize the tests in BODY."
  (let ((value (element-temporary unit target "_value")))
    (append (with-stores-moved body target value) (list (new-assignment target value)))))

(defun index-origins (extents touches)
  "The first value of each index of a nest over EXTENTS, such that it is a subscript of one of TOUCHES."
  (let ((parts (filter-map (compose linear-part subscript-poly)
                           (remove offset-from-index?
                                   (append-map subscripts-of
                                               (remove temporary?
                                                       (filter-map touch-designator
                                                                   (append (first-stores touches) touches))))))))
    (map (lambda (position)
           (match (find (lambda (part) (equal? (take part 2) (list position 1))) parts)
             (`(,_ ,_ ,start) :when (not (contains-node? '(range) start)) (poly->expression start))
             (_ 1)))
         (positions-for extents))))

(defun offset-from-index? (subscript)
  "Whether SUBSCRIPT adds more than a number to the index of a FORALL or an implied DO. Such a term is not in the frame:
it may change, and may have no value where no element needs it."
  (and (contains-node? '(index) subscript)
       (not (every (lambda (atom) (matches? atom `(index . ,_))) (poly-atoms (expression->poly subscript))))))

(defun nest-statements (unit extents origins body)
  "The loops over EXTENTS from ORIGINS around BODY, after the statements that ask for the bounds which they use."
  (let* ((indices (map (lambda (k) (shared-variable! unit k (str (if (< k 3) (nth k '(i j k)) "l") "_")))
                       (range (length extents))))
         (ends (map (lambda (origin extent) (plus origin extent -1)) origins extents))
         (places (map (lambda (position index origin) (list position `(paren ,(minus index origin))))
                      (positions-for extents) indices origins))
         (`(,shifts ,inner) (with-outer-shifts body))
         (row (append shifts (row-loops (first indices) (first origins) (first ends) inner)))
         (nest (fold (lambda (inner `(,index ,from ,to)) (list (new-loop (second index) from to 1 inner)))
                     row (rest (map list indices origins ends)))))
    (with-named-bounds unit (with-tidy-subscripts (substitute places (with-shifts-spelled nest))))))

(defun with-own-extents (run body)
  "BODY with the extents of RUN for the sizes that equal them, so that its shifts share their edges."
  (substitute (filter-map (match-lambda (`(== ,(? bound-inquiry? size) ,extent)
                                         (and (member extent (array-run-extents run))
                                              (not (member size (array-run-extents run)))
                                              (bound-inquiry? extent) (list size extent)))
                                        (_ nil))
                          (array-run-conditions run))
              body))

(defun with-inner-loops-fused (unit body)
  "BODY, the code for one element, with one loop for two that run as far and share nothing that either stores."
  (match (drop-while (complement do-loop?) body)
    (`(,loop . ,later)
     (let* ((between (take-while (complement do-loop?) later))
            (`(,starts ,ends)
             (partition (lambda (statement) (and (temporary? (third statement)) (integer? (fourth statement))
                                                 (steps-commute? unit statement loop)))
                        between))
            (other (nth (length between) later))
            (earlier (take-while (complement do-loop?) body)))
       (if (and other (equal? (loop-control loop) (loop-control other))
                (every (partial steps-commute? unit other) (cons loop ends))
                (every (lambda (start) (every (partial steps-commute? unit start) ends)) starts))
           (with-inner-loops-fused
            unit `(,@earlier ,@starts
                   ,(loop-with loop :body (append (loop-body loop)
                                                  (substitute `((,(loop-variable other) ,(loop-variable loop)))
                                                              (loop-body other))))
                   ,@ends ,@(drop later (1+ (length between)))))
           `(,@earlier ,loop ,@(with-inner-loops-fused unit later)))))
    (_ body)))

(defun with-outer-shifts (body)
  "(STATEMENTS BODY): BODY with variables, which STATEMENTS set, for the shifted positions of the outer loops."
  (let ((moved (map (lambda (node) (list node (new-temporary "shifted" 'index)))
                    (unique (filter (lambda (node) (and (positions-in node)
                                                        (not (member (first +positions+) (positions-in node)))
                                                        (not (contains-node? '(temporary) node))))
                                    (collect-nodes '(wrapped clamped) body))))))
    (list (map (lambda (`(,node ,variable)) (new-assignment variable node)) moved) (substitute moved body))))

(defun row-loops (index from to body)
  "The innermost loop over INDEX. If BODY shifts along it, the interior, which needs no test, is apart from the edges."
  (let* ((`(,interior ,lows ,highs) (row-interior body))
         (low (extreme-index maximum-of (cons from (map (partial plus from) lows))))
         (high (extreme-index minimum-of (cons to (map (partial plus from) highs))))
         (edge (lambda (from to)
                 (let ((loop (new-loop (second index) from to 1 (as-new-statements body))))
                   (push! (statement-id loop) *edge-loops*)
                   (with-plain-ends loop)))))
    `(,@(and (not (equal? low from)) (edge from (extreme-index minimum-of (list (plus low -1) to))))
      ,@(with-plain-ends (new-loop (second index) low high 1 interior))
      ,@(and (not (equal? high to)) (edge (extreme-index maximum-of (list (plus high 1) low)) to)))))

(defun with-plain-ends (`(do ,id ,name ,index ,from ,to . ,more))
  "The statements for a loop, with a variable for FROM or TO if it repeats a call. Under a directive, gfortran would
crash on that."
  (let* ((named (map (lambda (end) (list end (new-temporary "end" 'index))) (filter repeats-call? (list from to))))
         (plain (lambda (end) (or (lookup end named) end))))
    (append (map (lambda (`(,end ,variable)) (new-assignment variable end)) named)
            `((do ,id ,name ,index ,(plain from) ,(plain to) ,@more)))))

(defun row-interior (body)
  "(BODY LOWS HIGHS): BODY as it is where the innermost position is at least each of LOWS and at most each of HIGHS."
  (let* ((lows nil) (highs nil)
         (origin (lambda (moved)
                   (match (linear-part (expression->poly moved))
                     (`(,(? (partial equal? (first +positions+))) 1 ,shift) (poly->expression (poly- shift)))
                     (_ nil))))
         (within (lambda (start extent) (push! start lows) (push! (plus start extent -1) highs)))
         (interior (let visit ((node body))
                     (match node
                       ((? (complement pair?)) node)
                       (`(,(and head (or 'wrapped 'clamped 'inside 'at)) ,position . ,others)
                        (let* ((moved (visit position)) (start (origin moved)))
                          (match (and start (cons head others))
                            (nil `(,head ,moved ,@(map visit others)))
                            (`(at ,_ ,other) (if (and (integer? start) (< start +thickest-edge+))
                                                 (push! (1+ start) lows)
                                                 (push! (minus start 1) highs))
                                             (visit other))
                            (`(inside ,extent ,value ,_) (within start extent) `(paren ,(visit value)))
                            (`(,_ ,extent) (within start extent) `(paren ,moved)))))
                       (_ (map visit node))))))
    (list (if (or lows highs) interior body) lows highs)))

(define +thickest-edge+ 4 "A single position that is not among so many of the first is taken to be near the end.")

(defun as-new-statements (body)
  "A copy of BODY that leads to no source, and so repeats no comment."
  (rewrite-statements (lambda (`(,kind ,_ . ,fields)) (list (apply new-statement kind fields))) body))

(defun extreme-index (extreme expressions)
  "The EXTREME, `maximum-of` or `minimum-of`, of EXPRESSIONS, with all its arguments of the kind of the indices."
  (match (apply extreme (map simplify-integer expressions))
    (`(intrinsic ,(and name (or 'max 'min)) . ,choices) :when (not (member `(intrinsic ,name ,@choices) expressions))
     `(intrinsic ,name ,@(map index-valued choices)))
    (only only)))

(defun index-valued (expression)
  "The integer EXPRESSION in the kind of the indices."
  (cond ((not *wide*) expression)
        ((integer? expression)
         (let ((literal `(literal (integer 8) ,(str (abs expression) "_8") ,(abs expression))))
           (if (negative? expression) `(neg ,literal) literal)))
        ((any (lambda (atom) (or (bound-inquiry? atom) (member atom +positions+) (matches? atom `(intrinsic int ,_ 8))))
              (poly-atoms (expression->poly expression)))
         expression)
        (else `(intrinsic int ,expression 8))))

(defun with-shifts-spelled (tree)
  "TREE with Fortran for its shifted positions."
  (rewrite (match-lambda
            (`(wrapped ,moved ,extent) `(intrinsic modulo (whole ,(index-valued moved)) ,(index-valued extent)))
            (`(clamped ,moved ,extent)
             `(intrinsic min (intrinsic max (whole ,(index-valued moved)) ,(index-valued 0))
                         ,(index-valued (plus extent -1))))
            (`(inside ,moved ,extent ,value ,boundary)
             `(intrinsic merge ,value ,boundary (and (>= (whole ,moved) 0) (< (whole ,moved) ,extent))))
            (`(at ,moved ,value ,other) `(intrinsic merge ,value ,other (== (whole ,moved) 0)))
            (`(index-valued ,expression) (index-valued expression))
            (other other))
           tree))

(defun with-tidy-subscripts (tree)
  "TREE with the sums collected in the subscripts that use an index, and with the values of FORALL indices spelled."
  (let ((tidy (lambda (subscript)
                (let ((bare (poly->expression (expression->poly subscript)
                                              (match-lambda (`(index ,value ,_) `(paren ,value)) (other other)))))
                  (if (and (not (matches? subscript `(range . ,_)))
                           (contains-node? '(paren) (list bare subscript)))
                      (simplify-integer bare)
                      subscript)))))
    (rewrite (match-lambda (`(index ,value ,kind) (index-value (simplify-integer value) kind)) (other other))
             (rewrite (match-lambda
                       (`(element ,name . ,subscripts) `(element ,name ,@(map tidy subscripts)))
                       (`(component ,base ,name . ,subscripts) `(component ,base ,name ,@(map tidy subscripts)))
                       (`(whole ,expression) (simplify-integer expression))
                       (other other))
                      tree))))

(defun index-value (expression kind)
  "EXPRESSION, which is of the kind of the indices, as an integer of KIND."
  (cond ((/= kind (if *wide* 8 4)) `(intrinsic int ,expression ,@(and (= kind 8) '(8))))
        ((matches? expression `(var ,_)) expression)
        (else `(paren ,expression))))

(defun with-named-bounds (unit statements)
  "STATEMENTS with a variable for each `bound-inquiry` that is the same throughout, which is set before them."
  (let* ((varying (map (lambda (node) (if (do-loop? node) (loop-variable node) (third node)))
                       (collect-nodes '(do assign) statements)))
         (named (map (lambda (inquiry)
                       (let ((`(intrinsic ,what ,array ,k ,_) inquiry))
                         (list inquiry
                               (shared-variable! unit inquiry
                                                 (str (array-label array) (if (eq? what 'size) "_n" "_lo") k)))))
                     (unique (filter (lambda (node) (and *wide* (bound-inquiry? node)
                                                         (not (intersection varying (collect-nodes '(var) node)))))
                                     (collect-nodes '(intrinsic) statements))))))
    (append (map (lambda (`(,inquiry ,variable)) (new-assignment variable inquiry)) named)
            (substitute named statements))))
