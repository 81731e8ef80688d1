;;; Array statements as bare loops, for a planner that goes on to fuse them with their neighbours.

(defrecord opening "The STATEMENTS that do the work of some others if the CONDITIONS hold before those."
  (statements conditions))

(defun opened-blocks (unit blocks)
  "(SYMBOLS OPENING...): an opening for each of BLOCKS, which are lists of statements of UNIT, and the new symbols."
  (parameterize ((*declared* (make-table)) (*edge-loops* nil) (*keeps-shapes* t))
    (let ((found nil))
      (edit-unit unit (lambda ()
                        (let ((openings (map (partial opened-block unit) blocks)))
                          (set! found (cons (reverse *new-symbols*) openings))
                          nil)))
      found)))

(defun opened-block (unit body)
  "The opening for the statements BODY, within `edit-unit`."
  (let ((runs (filter (lambda (run) (not (or (any lowering-test (array-run-lowerings run))
                                             (run-has? run 'follows) (run-has? run 'product))))
                      (append-map (partial block-runs unit) (stretches-by-direction body)))))
    (make-opening
     :statements (replace-statements
                  (append-map (lambda (run)
                                (let ((`(,start . ,others) (covered-statements run)))
                                  (cons (list start (bare-loops unit run)) (map (lambda (old) (list old nil)) others))))
                              runs)
                  body)
     :conditions (unique (append-map (lambda (run)
                                       (append (map (lambda (array) `(intrinsic allocated ,array))
                                                    (unproved-arrays unit run))
                                               (unproved-conditions unit run)))
                                     runs)))))

(defun stretches-by-direction (body)
  "BODY, cut between assignments to sections that run along different dimensions. One loop for a row and a column of a
square grid would keep both from the sweeps that they belong with."
  (let ((direction (match-lambda (`(assign ,_ (element ,_ . ,subscripts) ,_)
                                  (map (lambda (subscript) (matches? subscript `(range . ,_))) subscripts))
                                 (_ nil))))
    (fold (lambda (stretches statement)
            (let ((own (direction statement)) (next (and stretches (direction (first (first stretches))))))
              (if (and stretches (not (and (any identity own) (any identity next) (= (length own) (length next))
                                           (not (equal? own next)))))
                  (cons (cons statement (first stretches)) (rest stretches))
                  (cons (list statement) stretches))))
          nil (reverse body))))

(defun bare-loops (unit run)
  "The statements for RUN, with the inquiries themselves where `with-named-bounds` has put variables."
  (parameterize ((*wide* (any lowering-wide (array-run-lowerings run))))
    (let ((`(,named ,others)
           (partition (match-lambda (`(assign ,_ (var ,name) ,value)
                                     (eq? name (table-ref *declared* (list value *wide*))))
                                    (_ nil))
                      (with-temporaries-declared unit (run-loops unit run nil)))))
      (substitute (map cddr named) others))))

(defun with-inquiries-named (unit statements)
  "STATEMENTS as `with-named-bounds` gives them, within `edit-unit`. All the nests of an edit share the variables."
  (parameterize ((*wide* t) (*declared* (once-in-edit 'inquiries make-table)))
    (with-named-bounds unit statements)))

(defun with-likely-bounds (unit start opening)
  "OPENING, which stands at the statement START of UNIT, with the `likely-bounds` of allocatable arrays in its
subscripts and loops, and with the conditions that they have those. Sizes that must be equal go by one name."
  (let* ((given (opening-conditions opening))
         (guesses (filter-map (lambda (inquiry) (when-let (value (likely-answer unit inquiry)) (list inquiry value)))
                              (unique (filter bounds-inquiry?
                                              (collect-nodes '(intrinsic) (list (opening-statements opening) given))))))
         (guessed (map (lambda (`(,inquiry ,value))
                         `(== ,(if (eq? (second inquiry) 'lbound) (with-plain-inquiries inquiry) inquiry) ,value))
                       guesses))
         (known (append guesses (stated-sizes (append given guessed))))
         (conditions (remove (lambda (condition) (and (member (car condition) '(== > >=))
                                                      (eq? (plain-truth unit condition) 'true)))
                             (substitute known given)))
         (equals (filter-map (match-lambda (`(== ,(? bound-inquiry? size) ,model) (list size model)) (_ nil))
                             conditions)))
    (make-opening :statements (with-subscripts-replaced unit
                                                        (compose (partial substitute equals) (partial substitute known))
                                                        (opening-statements opening))
                  :conditions (unique (append (remove (partial proves? unit start) guessed) conditions)))))

(defun stated-sizes (conditions)
  "(INQUIRY EXTENT) for each dimension of an array that CONDITIONS give a lower bound of 1, and an upper bound."
  (filter-map (match-lambda (`(== (intrinsic ubound ,array ,k) ,upper)
                             (and (member `(== (intrinsic lbound ,array ,k) 1) conditions)
                                  (list (bound-inquiry 'size array k) upper)))
                            (_ nil))
              conditions))

(defun divides-by-zero? (unit tree)
  "Whether TREE has the constant 0 for a divisor or a stride, which a compiler refuses even where it is not reached."
  (any (match-lambda ((or `(/ ,_ ,divisor) `(intrinsic ,(or 'mod 'modulo) ,_ ,divisor) `(range ,_ ,_ ,divisor))
                      (and divisor (eq? (constant-value unit divisor) 0)))
                     (_ nil))
       (collect-nodes '(/ intrinsic range) (list tree))))

(defun with-subscripts-replaced (unit replaced statements)
  "STATEMENTS of UNIT with the function REPLACED applied to their subscripts and to the bounds of their loops."
  (let ((tidied (lambda (expression)
                  (let ((new (replaced expression)))
                    (cond ((or (equal? new expression) (divides-by-zero? unit new)) expression)
                          ((matches? new `(range . ,_)) new)
                          (else (simplify-integer new)))))))
    (rewrite (match-lambda (`(element ,name . ,subscripts) `(element ,name ,@(map tidied subscripts)))
                           (`(do ,id ,name ,index ,from ,to . ,more)
                            `(do ,id ,name ,index ,(tidied from) ,(tidied to) ,@more))
                           (other other))
             statements)))

(defun condensed-conditions (unit conditions)
  "CONDITIONS with one test of a whole array in place of those that say the same of each of its dimensions."
  (let ((subject (match-lambda (`(== (intrinsic ,name (var ,array) ,(? integer?) . ,_) ,_) (list name array))
                               (other other))))
    (append-map (lambda (`(,key . ,own))
                  (or (match key
                        (`(,(and name (or 'size 'lbound 'ubound)) ,array)
                         (and (rest own) (every (partial intrinsic-available? unit) '(all shape))
                              (whole-array-test unit name `(var ,array)
                                                (length (symbol-ref (find-symbol unit array) :shape)) own)))
                        (_ nil))
                      own))
                (group-by subject conditions))))

(defun whole-array-test (unit name array rank conditions)
  "A list of one test for CONDITIONS, if they compare the inquiry NAME about each of the RANK dimensions of ARRAY with
one value, or its sizes with those of one other array; else nil."
  (let* ((sorted (sort-by (compose fourth second) conditions))
         (values (map third sorted))
         (whole (lambda (array) `(intrinsic ,(if (eq? name 'size) 'shape name) ,array))))
    (and (equal? (map (compose fourth second) sorted) (range 1 (1+ rank)))
         (match (unique (map-indexed (lambda (k value)
                                       (match value
                                         (`(intrinsic size ,other ,(? (partial eq? (1+ k))) . ,_)
                                          :when (and (eq? name 'size) (= rank (length (expression-extents unit other))))
                                          (whole other))
                                         (_ value)))
                                     values))
           (`(,only) `((intrinsic all (== ,(whole array) ,only))))
           (_ nil)))))

(defun likely-answer (unit `(intrinsic ,name ,array . ,arguments))
  "The number that this inquiry is likely to give, going by `likely-bounds`; or nil."
  (when-let* ((`(var ,own) array)
              (k (and arguments (integer? (first arguments)) (first arguments)))
              (`(,lower ,upper) (nth (1- k) (likely-bounds unit (find-variable unit own)))))
    (case name ((lbound) lower) ((ubound) upper) ((size) (and lower upper (<= lower upper) (- upper lower -1)))
      (else nil))))
