;;; Blocking an elimination. A block of steps first does its own columns, the panel. Then each column beyond gets the
;;; steps for the block's own rows. What is left of each update, the trailing part, is then a matrix product.

(defrecord piece "The iterations of PLACED that run in PHASE of a block: `before` all blocks, or `panel`, `columns` or
`trailing`. SIDES has (LOOP SIDE) for each loop whose index must be `beyond` the block, `behind` it or `within` it."
  (placed phase sides))

(defun placed-pieces (direction delayed? placed)
  "The pieces of PLACED. Unless it is DELAYED?, it is all in the panel."
  (let* ((`(,column ,row) (list (placed-column placed) (placed-row placed)))
         (piece (lambda (phase . sides) (make-piece :placed placed :phase phase :sides (filter identity sides))))
         (cut? (lambda (loop) (ahead? direction placed loop))))
    (cond ((not (placed-step placed)) (list (piece 'before)))
          ((not (and column (delayed? placed))) (list (piece 'panel)))
          (else (let ((far (and (cut? column) (list column 'beyond))))
                  (append (and far (list (piece 'panel (list column 'within))))
                          (cond ((not (placed-update? placed)) (list (piece 'columns far)))
                                ((cut? row)
                                 (list (piece 'columns far (list row 'within))
                                       (piece 'trailing far (list row 'beyond))))
                                (else (list (piece (if far 'trailing 'columns) far))))))))))

(defun column-pieces (own-arrays placed)
  "The pieces of PLACED if each column goes through a block of steps whole, as it must where steps update finished rows
too. The panel needs its own columns of the OWN-ARRAYS."
  (let ((piece (lambda (phase . side) (make-piece :placed placed :phase phase
                                                  :sides (map (partial list (placed-column placed)) side)))))
    (cond ((not (placed-step placed)) (list (piece 'before)))
          ((not (walks-columns? placed)) (list (piece 'panel)))
          ((intersection own-arrays (map second (stored-in placed)))
           (list (piece 'panel 'within) (piece 'columns 'behind) (piece 'columns 'beyond)))
          (else (list (piece 'columns))))))

(defun walks-columns? (placed)
  "Whether PLACED has a loop over the columns of a matrix that it stores into."
  (and (placed-column placed) (any (lambda (target) (drop target 3)) (stored-in placed))))

(defun stored-in (placed)
  "What the assignments of PLACED store into."
  (map third (collect-nodes '(assign) (leaf-statements (placed-leaf placed)))))

(defun panel-arrays (placed)
  "The names in those of PLACED that stay in the panel."
  (mentioned-names (map (compose leaf-statements placed-leaf) (remove walks-columns? placed))))

(defun piece-constraints (direction index-of-loop `(,start ,end) piece)
  "The polynomials that are not negative where PIECE is in the block of steps from START to END. INDEX-OF-LOOP gives the
index of a loop."
  (let ((placed (piece-placed piece))
        (past (lambda (loop point) (poly* direction (poly- (index-of-loop loop) point)))))
    (append-map (lambda (`(,loop ,side))
                  (case side
                    ((beyond) (list (poly- (past loop end) 1)))
                    ((behind) (list (poly- -1 (past loop start))))
                    (else (cons (poly- (past loop end))
                                (and (or (eq? loop (placed-step placed)) (not (ahead? direction placed loop)))
                                     (list (past loop start)))))))
                (cons (list (placed-step placed) 'within) (piece-sides piece)))))

(defun own-header (placed loop)
  "A header for LOOP, the column or the row of PLACED. Those of an update count up, as tiles do, and so do the rows of
what precedes all steps."
  (loop-with (loop-copy loop nil)
             :step (if (or (placed-update? placed) (and (not (placed-step placed)) (eq? loop (placed-row placed))))
                       1
                       (literal-step loop))))

(defun piece-time (unit elimination piece)
  "When PIECE runs within its block."
  (let* ((placed (piece-placed piece))
         (rank (index-of placed (elimination-placed elimination)))
         (along (lambda (loop)
                  (if loop (poly* (literal-step (own-header placed loop)) (symbolic-index unit loop)) 0)))
         (step (last (step-time unit (elimination-direction elimination) placed)))
         (`(,column ,row) (list (placed-column placed) (placed-row placed))))
    (case (piece-phase piece)
      ((before) (list 0 rank (along column) (along row)))
      ((panel) (list 1 step rank (along column) (along row)))
      ((columns) (list 2 (symbolic-index unit column) step rank (along row)))
      (else (if row (list 3 rank (along column) step (along row)) (list 3 rank step (along column)))))))

(defun reverses? (unit elimination pieces meeting)
  "Whether the order of PIECES may put the sink of MEETING before its source."
  (let* ((depth (loop-depth unit (elimination-root elimination)))
         (of (lambda (leaf) (filter (lambda (piece) (eq? (placed-leaf (piece-placed piece)) leaf)) pieces)))
         (within (lambda (piece index-of-loop)
                   (and (placed-step (piece-placed piece))
                        (domain-system (piece-constraints (elimination-direction elimination) index-of-loop
                                                          (map poly-atom '((block-start) (block-end))) piece))))))
    (any (lambda (from)
           (any (lambda (to)
                  (may-overtake? (append (within from (partial symbolic-index unit))
                                         (within to (compose (partial other-instance depth)
                                                             (partial symbolic-index unit)))
                                         (meeting-case meeting))
                                 (piece-time unit elimination from)
                                 (other-instance depth (piece-time unit elimination to))))
                (of (meeting-to meeting))))
         (of (meeting-from meeting)))))

(defun overtaking-exchange? (unit elimination meeting)
  "Whether MEETING is from an update to a later exchange of rows that `commutes-with?` it."
  (let ((root (elimination-root elimination))
        (`(,from ,to) (map (partial placed-of (elimination-placed elimination))
                           (list (meeting-from meeting) (meeting-to meeting)))))
    (and (placed-update? from) (placed-row from) (every (compose (partial eq? root) placed-step) (list from to))
         (equal? (leaf-loops (meeting-to meeting)) (list root))
         (any (lambda (exchange)
                (and (passed? (exchange-statements exchange) (access-statement (meeting-sink meeting)))
                     (eq? (exchange-name exchange) (variable-name (access-variable (meeting-sink meeting))))
                     (commutes-with? unit root exchange (meeting-from meeting) (placed-row from))))
              (exchanges-in unit (leaf-statements (meeting-to meeting)))))))

(defun spares-finished-row? (unit elimination meeting)
  "Whether MEETING is from a row up to that of its step to a later exchange, which takes no such row."
  (let* ((root (elimination-root elimination))
         (source (meeting-source meeting))
         (sink (access-statement (meeting-sink meeting)))
         (step (loop-variable root)))
    (and (eq? (literal-step root) 1) (not (eq? (meeting-from meeting) (meeting-to meeting)))
         (equal? (leaf-loops (meeting-to meeting)) (list root))
         (> (statement-rank unit (access-statement source)) (statement-rank unit sink))
         (when-let* ((`(element ,name ,row ,_) (access-designator source))
                     (exchange (find (lambda (exchange) (and (passed? (exchange-statements exchange) sink)
                                                             (eq? (exchange-name exchange) name)))
                                     (exchanges-in unit (leaf-statements (meeting-to meeting))))))
           (and (eq? name (variable-name (access-variable (meeting-sink meeting)))) (scalar-integer? unit row)
                (proves? unit (access-statement source) `(<= ,row ,step))
                (every (lambda (swapped) (row-within? unit root sink swapped step nil)) (exchange-rows exchange)))))))

(defanalysis block-pieces (unit root)
  "The pieces of the elimination ROOT, with as much delayed as its dependences allow; or a refusal."
  (match (nest-elimination unit root)
    ((? refusal? refusal) refusal)
    (elimination
     (let* ((meetings (remove (lambda (meeting) (or (overtaking-exchange? unit elimination meeting)
                                                    (spares-finished-row? unit elimination meeting)))
                              (elimination-meetings elimination)))
            (direction (elimination-direction elimination))
            (placed (elimination-placed elimination)))
       (let try-next ((ways (cons (partial placed-pieces direction identity)
                                  (and (placed-row (main-update unit root))
                                       (list (partial placed-pieces direction placed-row)
                                             (partial column-pieces (panel-arrays placed)))))))
         (let* ((pieces (append-map (first ways) placed))
                (refusal (if-let (meeting (find (partial reverses? unit elimination pieces) meetings))
                             (meeting-refusal unit meeting)
                             (multipliers-obstacle unit elimination pieces))))
           (cond ((not refusal) pieces) ((rest ways) (try-next (rest ways))) (else refusal))))))))

(defun role-renaming (main placed)
  "(OLD NEW) for the indices of PLACED, so that its step, column and row have the names of those of the update MAIN. It
is nil if one of those names is in use."
  (let* ((pairs (filter first (map (lambda (role) (map (lambda (each) (and (role each) (loop-variable (role each))))
                                                       (list placed main)))
                                   (list placed-step placed-column placed-row))))
         (free (difference (map (partial list 'var) (mentioned-names (leaf-statements (placed-leaf placed))))
                           (map first pairs))))
    (and (every second pairs) (not (intersection free (map second pairs))) pairs)))

(defun panel-obstacle (unit root size)
  "Why the elimination ROOT cannot run in blocks of SIZE steps, or nil."
  (or (count-obstacle unit root size 2)
      (let ((pieces (block-pieces unit root)))
        (cond ((refusal? pieces) pieces)
              ((not (every (lambda (piece) (or (eq? (piece-phase piece) 'before)
                                               (role-renaming (main-update unit root) (piece-placed piece))))
                           pieces))
               (refuse unit root 'shape "its statements use the indices for too many things"))
              (else nil)))))

(defrecord part "A piece with the indices of the main update: its PHASE, the HEADERS of its column and row, the
CONSTRAINTS of its iterations, and its BODY." (phase headers constraints body))

(defun piece-part (unit main direction start size piece)
  "The part for PIECE in the block of SIZE steps from the variable START. MAIN is the main update."
  (let* ((placed (piece-placed piece))
         (renaming (role-renaming main placed))
         (atom (compose poly-atom loop-variable))
         (constraints (append (leaf-domain (placed-leaf placed))
                              (and start (piece-constraints direction atom
                                                            (list (poly-atom start)
                                                                  (poly+ (poly-atom start) (* direction (1- size))))
                                                            piece)))))
    (make-part :phase (piece-phase piece)
               :headers (map (lambda (loop) (substitute renaming (own-header placed loop)))
                             (filter identity (list (placed-column placed) (placed-row placed))))
               :constraints (map (lambda (poly)
                                   (poly-substitute poly (map (lambda (`(,old ,new)) (list old (poly-atom new)))
                                                              renaming)))
                                 constraints)
               :body (substitute renaming (duplicate-statements unit (leaf-statements (placed-leaf placed)))))))

(defun parts-within (shared parts enforced)
  "The statements for PARTS within loops like the headers SHARED, where ENFORCED hold."
  (let ((own (lambda (part) (remove (lambda (header) (member (loop-index header) (map loop-index shared)))
                                    (part-headers part)))))
    (and parts
         (let scan ((shared shared) (enforced enforced))
           (if shared
               (let ((header (shared-header (first shared)
                                            (map (lambda (part) (list (append (rest shared) (own part))
                                                                      (part-constraints part)))
                                                 parts)
                                            enforced)))
                 (list (loop-with header :body (scan (rest shared) (append (plain-constraints header) enforced)))))
               (with-sides-joined (append-map (lambda (part) (scanned-body (own part) (part-constraints part) enforced
                                                                           (part-body part)))
                                              parts)))))))

(defun with-sides-joined (body)
  "BODY with one IF for each two in a row that run one leaf, behind a block and beyond it."
  (let ((shape (partial rewrite-statements (lambda (`(,kind ,_ . ,fields)) `((,kind 0 ,@fields))))))
    (match body
      (`((if ,id nil ,(and behind `(>= . ,_)) ,then nil) (if ,_ nil ,(and beyond `(>= . ,_)) ,again nil) . ,later)
       :when (and (equal? (shape then) (shape again))
                  (not (feasible? (map (lambda (`(>= ,a ,b)) (at-least (expression->poly a) (expression->poly b)))
                                       (list behind beyond)))))
       (cons `(if ,id nil (or ,behind ,beyond) ,then nil) (with-sides-joined later)))
      (`(,one . ,later) (cons one (with-sides-joined later)))
      (nil nil))))

(defun blocked-elimination (unit root size)
  "The statements that do the elimination ROOT in blocks of SIZE steps."
  (let* ((main (main-update unit root))
         (direction (elimination-direction (nest-elimination unit root)))
         (`(,before ,pieces) (partition (lambda (piece) (eq? (piece-phase piece) 'before)) (block-pieces unit root)))
         (step (loop-with (placed-step main) :step direction))
         (start `(var ,(declare-index! unit (str (display-name (loop-index step)) "_block")
                                       (make-loop-role :kind 'blocks :subject (loop-index step)))))
         (blocks (shared-header step (map (lambda (piece) (let ((part (piece-part unit main direction nil size piece)))
                                                            (list (part-headers part) (part-constraints part))))
                                          pieces)
                                nil))
         (enforced (plain-constraints (loop-with blocks :index (second start))))
         (`(,own ,exchanges) (with-delayed-exchange unit root pieces start size))
         (parts (filter (lambda (part) (feasible? (domain-system (append enforced (part-constraints part)))))
                        (map (partial piece-part unit main direction start size) own)))
         (in (lambda (phase) (filter (lambda (part) (eq? (part-phase part) phase)) parts))))
    (append (append-map (lambda (piece) (leaf-alone unit (piece-placed piece))) before)
            (list (loop-with blocks :index (second start) :step (* direction size)
                             :body (append (parts-within (list step) (in 'panel) enforced)
                                           exchanges
                                           (and (placed-column main)
                                                (parts-within (list (loop-with (placed-column main) :step 1) step)
                                                              (in 'columns) enforced))
                                           (append-map (lambda (part)
                                                         (let ((`(,column . ,row) (part-headers part)))
                                                           (scanned-body (if row
                                                                             `(,column ,step ,@row)
                                                                             (list step column))
                                                                         (part-constraints part) enforced
                                                                         (part-body part))))
                                                       (in 'trailing))))))))

(defun leaf-alone (unit placed)
  "The leaf of PLACED, which has no step, in loops of its own."
  (scanned-body (map (partial own-header placed) (filter identity (list (placed-column placed) (placed-row placed))))
                (leaf-domain (placed-leaf placed)) nil
                (duplicate-statements unit (leaf-statements (placed-leaf placed)))))

(deftransformation block-steps (unit loop size)
  "Run the factorization or triangular solve LOOP in blocks of SIZE steps, each ending in a matrix product."
  :obstacle panel-obstacle :rewrite blocked-elimination)
