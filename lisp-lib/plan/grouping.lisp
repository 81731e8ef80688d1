;;; Which sweeps of a window go together, and which of their loops become one.

(define +most-fused-sweeps+ 20 "No more sweeps than this are fused, so that the text stays readable.")
(define +most-streams+ 16 "A joined innermost loop walks along no more rows than this, which prefetchers can follow.")

(defrecord sweep-group "SWEEPS whose rows, along DIMENSION, can take turns. The statements that stood between them go
BEFORE or AFTER them all. The rows go round in a circle of PERIOD, if that is not nil."
  (before sweeps after dimension period))

(defun row-dimension (loop)
  "The number, from 0, of the subscript that the index of LOOP moves in the first element of most subscripts; or nil."
  (when-let (moved (filter (lambda (element) (mentions? element (loop-index loop)))
                           (append (stored-elements loop) (collect-nodes '(element) (loop-body loop)))))
    (position (lambda (subscript) (mentions? subscript (loop-index loop))) (cddr (max-by length moved)))))

(defun grouped-statements (unit body)
  "The statements BODY with sweep-groups in place of stretches of sweeps over the whole grid, cut so as to save most."
  (let* ((spread (lambda (statement) (if (do-loop? statement) (loop-spread unit statement) 0)))
         (widest (apply max 1 (map spread body)))
         (heavy (filter (lambda (statement) (and (= (spread statement) widest) (long-enough? unit statement)
                                                 (passes-once? unit statement)))
                        body))
         (best (make-table)))
    (rest (let from ((left body))
            (table-ensure! best (length left)
                           (lambda ()
                             (if left
                                 (max-by first
                                         (map (lambda (`(,item . ,later))
                                                (let ((`(,saving . ,items) (from later)))
                                                  (list* (+ saving (if (sweep-group? item)
                                                                       (group-saving unit body item) 0))
                                                         item items)))
                                              (cons left (and (member (first left) heavy)
                                                              (longer-groups unit heavy (first-group unit (first left))
                                                                             (rest left))))))
                                 '(0))))))))

(defun group-saving (unit body group)
  "About how many passes over arrays GROUP spares the statements BODY. An array that only it uses may need none at all."
  (let* ((statements (map sweep-statement (sweep-group-sweeps group)))
         (arrays (append-map (lambda (statement) (unique (map second (collect-nodes '(element) statement))))
                             (filter (lambda (statement) (and (do-loop? statement)
                                                              (= (loop-spread unit statement)
                                                                 (loop-spread unit (first statements)))))
                                     statements)))
         (own? (lambda (name) (and (member name (map second (append-map stored-elements statements)))
                                   (not (mentions? (without-inquired (difference body statements)) name))))))
    (+ (* 0.1 (1- (length statements)))
       (sum (map (lambda (`(,name ,_ . ,others)) (if others (+ (length others) (if (own? name) 2 0)) 0))
                 (group-by identity arrays))))))

(defun first-group (unit loop)
  "The group of the sweep LOOP alone, or nil."
  (when-let* ((dimension (row-dimension loop)) (sweep (grid-sweep unit loop dimension)))
    (and (not (sweep-row sweep)) (make-sweep-group :sweeps (list sweep) :dimension dimension))))

(defun longer-groups (unit heavy group later)
  "Each (GROUP STATEMENT...): GROUP with those of the statements LATER up to one of HEAVY that it can take, and the
rest."
  (let* ((between (take-while (lambda (statement) (not (member statement heavy))) later))
         (`(,next . ,left) (or (drop later (length between)) '(nil))))
    (when-let (longer (and group next (< (length (sweep-group-sweeps group)) +most-fused-sweeps+)
                           (group-with-sweep unit (fold (partial group-with-statement unit) group between) next)))
      (cons (cons longer left) (longer-groups unit heavy longer left)))))

(defun group-with-sweep (unit group statement)
  "GROUP with STATEMENT as its last sweep, or nil. If it needs far rows, the length of a sweep may be a period."
  (when-let (sweep (and (every (partial can-swap? unit statement) (sweep-group-after group))
                        (grid-sweep unit statement (sweep-group-dimension group))))
    (let* ((sweeps (append (sweep-group-sweeps group) (list sweep)))
           (tied (lambda (pairs period)
                   (and (not (any (lambda (`(,a ,b)) (traced-refusal (tie-obstacle unit a b period))) pairs))
                        (sweep-group-with group :sweeps sweeps :period period)))))
      (or (tied (map (lambda (other) (list other sweep)) (sweep-group-sweeps group)) (sweep-group-period group))
          (and (not (sweep-group-period group))
               (any (partial tied (reverse (pairs-of sweeps)))
                    (unique (map (lambda (own) (trip-count unit (sweep-statement own)))
                                 (remove sweep-row sweeps)))))))))

(defun traced-refusal (refusal)
  "REFUSAL, which is shown if it is not nil and `*trace-plans*` is on."
  (when (and refusal *trace-plans*) (warn "refused: ~a" (refusal-message refusal)))
  refusal)

(defun may-transfer? (unit statement)
  "Whether STATEMENT may do input or output, itself or in a function."
  (or (contains-node? '(io) statement)
      (member 'io (map hazard-kind (append-map (partial statement-hazards unit)
                                               (running-statements (list statement)))))))

(defun group-with-statement (unit group statement)
  "GROUP with the light STATEMENT before it if that can be, or among its sweeps, or else after it."
  (cond ((and (not (may-transfer? unit statement))
              (every (partial can-swap? unit statement)
                     (append (map sweep-statement (sweep-group-sweeps group)) (sweep-group-after group))))
         (sweep-group-with group :before (append (sweep-group-before group) (list statement))))
        ((group-with-sweep unit group statement))
        (else (sweep-group-with group :after (append (sweep-group-after group) (list statement))))))

(defun joined-group (unit group)
  "The statements for the sweeps of GROUP, joined where that pays. Rows of different ranges share a loop only if all the
sweeps then do, or if the rows are planes."
  (let* ((sweeps (sweep-group-sweeps group))
         (joined (lambda (uneven?) (joined-sweeps unit sweeps (partial joins-well? unit uneven?))))
         (all (joined t)))
    (if (or (null? (rest all)) (> (loop-spread unit (sweep-statement (first sweeps))) 2)) all (joined nil))))

(defun joins-well? (unit uneven? strands strand)
  "Whether the first loop of STRAND gains from being one with those of STRANDS. Unless UNEVEN?, they have one range."
  (let* ((all (append strands (list strand)))
         (loops (map (compose first strand-loops) all))
         (even? (same-range? unit (first loops) (last loops))))
    (cond ((every innermost? loops)
           (and even? (null? (rest (unique (map strand-guards all)))) (vectorize-together? unit loops)))
          (else (or even? uneven?)))))

(defun vectorize-together? (unit loops)
  "Whether the innermost LOOPS make as good a loop together as they do apart. One that a compiler may not vectorize
would hold the others back."
  (let ((plain? (lambda (loop)
                  (and (member (loop-nature unit loop) '(parallel reduction)) (streams? unit loop)
                       (not (calls-procedure? loop)) (not (contains-node? '(range) loop))
                       (every (lambda (node) (< (operation-cost node) +elementary-function-cost+))
                              (collect-nodes '(** intrinsic) loop)))))
        (rows (lambda (loop)
                (let ((places (map-indexed (lambda (k around) (list (loop-variable around) k))
                                           (counted-loops-around unit loop))))
                  (map (lambda (`(element ,name ,_ . ,row)) (cons name (substitute places row)))
                       (loop-elements unit loop))))))
    (and (every plain? loops) (<= (length (unique (append-map rows loops))) +most-streams+))))
