;;; Indices of 8 or 16 bits have no room for new bounds. A nest that is to be rewritten gets default ones first.

(defun narrow-loops (unit loop)
  "The loops of the nest LOOP whose index has fewer than 32 bits."
  (filter (lambda (inner) (matches? (symbol-type unit (loop-index inner)) `(integer ,(or 1 2)))) (nest-loops loop)))

(defun can-widen? (unit nest)
  "Whether NEST has narrow indices, which are used only within their loops and only as values."
  (when-let (loops (narrow-loops unit nest))
    (and (intrinsic-available? unit 'int)
         (not (or (flow-obstacle unit) (text-obstacle unit nest) (remark-obstacle unit nest) (closed? unit nest)
                  (association-obstacle unit nest) (order-obstacle unit nest)
                  (calls-procedure? nest) (contains-node? '(call bound-call defined-assign statement-function) nest)))
         (every (lambda (loop)
                  (and (not (header-obstacle unit loop)) (not (live-index? unit loop))
                       (only-an-index? unit nest (find-variable unit (loop-index loop)))))
                loops))))

(defun with-default-index (unit loop)
  "LOOP counting with a new default integer, which is converted wherever its kind can matter."
  (let* ((old (loop-variable loop))
         (new (stand-in! unit (loop-index loop) nil))
         (converted `(intrinsic int ,new ,(second (symbol-type unit (loop-index loop)))))
         (roomy (lambda (bound)
                  (if (matches? (expression-type unit bound) `(integer ,(or 1 2))) `(intrinsic int ,bound) bound)))
         (bare (lambda (part) (if (affine-in? converted part) (substitute `((,converted ,new)) part) part))))
    (loop-with loop :index (second new) :from (roomy (loop-first loop)) :to (roomy (loop-last loop))
               :body (rewrite (match-lambda
                               (`(intrinsic int ,(? (partial equal? converted))) new)
                               (`(element ,name . ,subscripts) `(element ,name ,@(map bare subscripts)))
                               (`(do ,id ,name ,index ,from ,to ,step ,body)
                                `(do ,id ,name ,index ,(bare from) ,(bare to) ,step ,body))
                               (other other))
                              (substitute `((,old ,converted)) (loop-body loop))))))

(defun widened-nests (unit nests)
  "UNIT with default indices in NESTS."
  (let ((widen (lambda (statement)
                 (list (if (and (do-loop? statement) (member statement (narrow-loops unit statement)))
                           (with-default-index unit statement)
                           statement)))))
    (edit-unit unit (lambda () (map (lambda (nest) (list nest (rewrite-statements widen (list nest)))) nests)))))

(defun with-room (rewrite-nests unit)
  "What the function REWRITE-NESTS makes of UNIT, after the nests that it would then change have default indices."
  (rewrite-nests
   (if-let (nests (filter (partial can-widen? unit) (outer-loops (unit-body unit))))
       (let* ((wide (widened-nests unit nests)) (trial (rewrite-nests wide)))
         (widened-nests unit (remove (lambda (nest) (member (find-loop wide nest) (outer-loops (unit-body trial))))
                                     nests)))
       unit)))
