;;; A time loop around loops over independent members, such as particles or columns. Each member can go through all the
;;; steps before the next one starts.

(defun member-loops (members body)
  "The outermost loops of BODY that have the range of the loop MEMBERS."
  (append-map (lambda (loop)
                (if (equal? (loop-control loop) (loop-control members))
                    (list loop)
                    (member-loops members (loop-body loop))))
              (outer-loops body)))

(defun holds-members? (members statement)
  "Whether STATEMENT is or holds a loop with the range of the loop MEMBERS."
  (and (member-loops members (list statement)) t))

(defun as-one-member (members body)
  "BODY with the statements of its `member-loops` in their place, and in terms of the index of MEMBERS."
  (replace-statements (map (lambda (loop)
                             (list loop (substitute `((,(loop-variable loop) ,(loop-variable members)))
                                                    (loop-body loop))))
                           (member-loops members body))
                      body))

(defun offset-from? (index subscript)
  "Whether SUBSCRIPT is INDEX plus a constant."
  (and (affine-in? nil subscript) (integer? (minus subscript `(var ,index)))))

(defun member-place (index elements)
  "The position, from 0, at which all ELEMENTS have one subscript that is INDEX plus a constant; or nil."
  (find (lambda (k)
          (match (unique (map (lambda (element) (nth k (cddr element))) elements))
            (`(,subscript) (offset-from? index subscript))
            (_ nil)))
        (range (length (cddr (first elements))))))

(defun kept-by-members? (unit loop members variable)
  "Whether each element of the array VARIABLE that the time LOOP uses belongs to one iteration of MEMBERS."
  (let ((loops (member-loops members (loop-body loop)))
        (name (variable-name variable)))
    (and (every (lambda (`(,statement ,reference))
                  (and (any (partial inside? unit statement) loops) (not (reference-indirect reference))
                       (matches? (reference-designator reference) `(element ,(? (partial eq? name)) . ,_))
                       (not (passes-aggregate? reference))))
                (variable-uses unit loop variable))
         (member-place (loop-index members) (elements-of name (as-one-member members (loop-body loop)))))))

(defun private-to? (unit loop variable)
  "Whether no value of VARIABLE goes into or comes out of an iteration of LOOP."
  (if (eq? (variable-name variable) (loop-index loop))
      (not (live-index? unit loop))
      (temporary-of? unit loop variable)))

(defun leaves-members-free? (unit loop members variable)
  "Whether VARIABLE, which the time LOOP writes, passes nothing from one iteration of MEMBERS to another."
  (let ((writers (filter (lambda (inner) (set-member? (written-names unit inner) (variable-name variable)))
                         (member-loops members (loop-body loop)))))
    (and (not (used-aliases unit loop variable))
         (or (and (variable-shape variable) (kept-by-members? unit loop members variable))
             (and (every (lambda (inner) (private-to? unit inner variable)) writers)
                  (private-to? unit loop variable))
             (and (reduction-operator unit loop variable) (not (regrouping-obstacle unit loop variable))
                  (every (lambda (use) (any (partial inside? unit (first use)) writers))
                         (variable-uses unit loop variable)))))))

(defun member-range-obstacle (unit loop members)
  "Why one loop around the time LOOP cannot stand for its `member-loops`, or nil."
  (let* ((loops (member-loops members (loop-body loop)))
         (index (loop-index members))
         (others (replace-statements (filter-map (lambda (inner) (and (eq? (loop-index inner) index) (list inner nil)))
                                                 loops)
                                     (list loop))))
    (or (step-obstacle unit members '(1)) (kind-obstacle unit loops)
        (and (not (and (safe-bounds? unit loop) (safe-bounds? unit members) (literal-step loop)
                       (invariant-in? unit loop (loop-control members))
                       (not (mentions? (loop-control members) (loop-index loop)))))
             (refuse unit members 'loop-control "its range cannot be worked out before the time loop"))
        (and (or (mentions? others index)
                 (not (every (lambda (inner)
                               (let ((variable (find-variable unit (loop-index inner))))
                                 (and (only-an-index? unit loop variable)
                                      (not (any (compose reference-indirect second)
                                                (variable-uses unit loop variable))))))
                             loops)))
             (refuse unit members 'loop-control "its index has other uses in the time loop")))))

(defun members-obstacle (unit loop members)
  "Why the iterations of the loop MEMBERS cannot each go through all those of the time LOOP by themselves, or nil."
  (or (nest-obstacle unit loop) (member-range-obstacle unit loop members)
      (when-let (variable (find (complement (partial leaves-members-free? unit loop members))
                                (written-variables unit loop)))
        (refuse unit loop 'dependence (format "~a passes between the members" (variable-label variable))
                :variable variable))))

(defreordering lift-members (unit loop members)
  "Put one loop around the time LOOP for all those in it that have the range of the loop MEMBERS."
  :obstacle members-obstacle
  :rewrite (lambda (unit loop members)
             (wrapped-in (list members loop) (as-one-member members (loop-body loop)))))

(defun peer-loops (members body)
  "The loops of BODY that walk an array as the loop MEMBERS does, though their range is spelled otherwise."
  (let* ((places (lambda (loop)
                   (append-map (lambda (`(element ,name . ,subscripts))
                                 (when-let (k (index-of (loop-variable loop) subscripts)) `((,name ,k))))
                               (collect-nodes '(element) (loop-body loop)))))
         (own (delay (append-map places (member-loops members body)))))
    (let within ((loops (remove (partial holds-members? members) (filter do-loop? body))))
      (append-map (lambda (loop)
                    (if (and (eq? (loop-step loop) 1) (intersection (places loop) (force own)))
                        (list loop)
                        (within (filter do-loop? (loop-body loop)))))
                  loops))))

(defun range-conditions (unit members peer)
  "The conditions, not known to hold, under which the loop PEER has the range of MEMBERS."
  (remove (partial proves? unit peer)
          (filter-map (lambda (own other) (and (not (equal? own other)) `(== ,own ,other)))
                      (loop-control peer) (loop-control members))))

(defun with-one-range (members body)
  "BODY with the range of MEMBERS for its `peer-loops`."
  (replace-statements (map (lambda (peer)
                             `(,peer (,(loop-with peer :from (loop-first members) :to (loop-last members)))))
                           (peer-loops members body))
                      body))

(defreordering align-ranges (unit loop members given)
  "Spell the range of the `peer-loops` in the time LOOP as that of MEMBERS, if the conditions GIVEN hold before LOOP."
  :obstacle (lambda (unit loop members given)
              (or (shape-obstacle unit loop)
                  (when-let (peer (find (lambda (peer)
                                          (not (and (invariant-in? unit loop (list (loop-control members) given))
                                                    (safe-bounds? unit members)
                                                    (subset? (range-conditions unit members peer) given))))
                                        (peer-loops members (loop-body loop))))
                    (refuse unit peer 'loop-control "it may have other members"))))
  :rewrite (lambda (unit loop members _) (list (loop-with loop :body (with-one-range members (loop-body loop))))))
