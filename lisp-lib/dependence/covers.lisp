;;; Whether filled regions hold all that an access touches. A filled region with gaps, such as every other element or
;;; the columns of a packed matrix, has arbitrary unknowns, and holds the elements of every value of them. So any value
;;; may be tried, and a bad guess only proves less.

(define +few-covers+ 6 "So many filled regions are not worth sifting and merging.")

(defun access-covered? (unit access written)
  "Whether all that ACCESS touches lies in the regions WRITTEN."
  (and written
       (or (and (not (varies? +arbitrary-depth+ (region-constraints (access-region access))))
                (member (plain-region (access-region access)) written))
           (when-let (systems (must-write-systems (access-region access) written))
             (or (member nil systems)
                 (covered? (defined-for (bounded-access-system unit access) (access-region access) systems) systems))))
       t))

(defun uncovered-pieces (system written)
  "Systems that hold all of SYSTEM that is outside the systems WRITTEN. Subtraction gives up when the
pieces grow many, so a cover that holds it all is looked for first."
  (and (not (any (lambda (filled) (covered? system (list filled))) written))
       (subtract-systems system written)))

(defun uncovered-accesses (unit `(,access . ,written))
  "ACCESS, cut down to the pieces that WRITTEN have not filled."
  (if-let (systems (must-write-systems (access-region access) written))
      (map (lambda (piece) (access-with access :facts piece))
           (uncovered-pieces (defined-for (bounded-access-system unit access) (access-region access) systems) systems))
      (list access)))

(defun defined-for (system region systems)
  "SYSTEM with the definitions, and the facts about products, that may matter when REGION is compared with SYSTEMS."
  (let ((defined (with-definitions system
                                   (list (region-constraints region) systems (remove flag-constraint? system)))))
    (append (filter-map (partial product-fact defined) (unique (append-map system-products systems))) defined)))

(defun system-products (system)
  "The lists of atoms that SYSTEM multiplies."
  (append-map (lambda (`(,_ ,poly)) (filter rest (map rest (poly-terms poly)))) system))

(defun product-fact (system atoms)
  "What the least values of ATOMS in SYSTEM say of their product, or nil."
  (let ((excesses (map (lambda (atom)
                         (when-let (least (first (poly-range (poly-atom atom) system)))
                           (and (< (abs least) 1000) (poly- (poly-atom atom) least))))
                       atoms)))
    (and (every identity excesses) (<= (length atoms) 4) (at-least (apply poly* excesses) 0))))

(defun must-write-systems (region written)
  "Systems, with no arbitrary unknowns of their own, for what the regions WRITTEN hold of REGION."
  (append-map (lambda (filled)
                (let ((system (region-system filled)))
                  (if (varies? +arbitrary-depth+ system)
                      (placed-covers system (hidden-atoms system) (first-subscripts region))
                      (list system))))
              (covers-near region written)))

(defun covers-near (region written)
  "Those of the regions WRITTEN that hold whole components of REGION. If they are many, those that may meet it, merged."
  (let ((covers (filter (lambda (filled) (path-prefix? (region-path filled) (region-path region))) written)))
    (if (> (length covers) +few-covers+)
        (let ((system (region-constraints region)))
          (merged-regions (filter (lambda (filled) (feasible? (region-system filled) system)) covers)))
        covers)))

(defun first-subscripts (region)
  "(DIM VALUE) for each atom DIM of REGION that is one value or starts at one."
  (let ((system (region-constraints region)))
    (filter-map (lambda (dim) (when-let (start (any (partial dimension-end dim 1) system)) (list dim start)))
                (system-dimensions system))))

(defun placed-covers (system hidden subscripts)
  "SYSTEM for each choice of values for the atoms HIDDEN that is likely to reach the element with SUBSCRIPTS."
  (if hidden
      (let ((placed (substitute-system (filter (lambda (constraint)
                                                 (or (eq? (first constraint) '=) (contains-node? '(dim) constraint)))
                                               system)
                                       subscripts)))
        (append-map (lambda (`(,atom ,value))
                      (placed-covers (substitute-system system `((,atom ,value))) (without atom hidden) subscripts))
                    (likely-values (remove (partial contains-node? '(dim)) placed) hidden)))
      (list system)))

(defun likely-values (system hidden)
  "Each (ATOM VALUE) to try in SYSTEM, for the one of the atoms HIDDEN that takes the longest steps."
  (when-let* ((steps (append-map (lambda (constraint) (filter-map (partial step-of constraint hidden) hidden)) system))
              (`(,_ ,atom ,stride (,relation ,poly)) (max-by first steps))
              (distance (poly- (poly* stride (poly-atom atom)) poly))
              (count (whole-steps distance stride)))
    (map (partial list atom)
         (cond ((any (lambda (other) (occurs? other count)) hidden) nil)
               ((and (eq? relation '=) (= 1 (length (intersection hidden (poly-atoms poly)))))
                (and (equal? (product-value count stride) distance) (list count)))
               (else (list count (poly- count 1) (poly+ count 1)))))))

(defun step-of (constraint hidden atom)
  "(RANK ATOM STRIDE CONSTRAINT) if CONSTRAINT moves by STRIDE with ATOM, one of the atoms HIDDEN. An equation that
settles ATOM ranks first, and then the longer stride."
  (let* ((`(,relation ,poly) constraint)
         (stride (poly-coefficient poly atom)))
    (and (not (eq? stride 0)) (not (intersection hidden (poly-atoms stride))) (< (poly-magnitude poly) 1e9)
         (let ((`(,factor . ,atoms) (leading-term stride))
               (settles? (and (eq? relation '=) (= 1 (length (intersection hidden (poly-atoms poly)))))))
           (list (list (if settles? 1 0) (length atoms) (abs factor)) atom stride constraint)))))

(defun leading-term (poly)
  "The (COEFFICIENT ATOM...) of POLY with the most atoms."
  (if (integer? poly) (list poly) (max-by length (poly-terms poly))))

(defun whole-steps (distance stride)
  "About how many times the value STRIDE goes into the value DISTANCE; exactly, if it divides it."
  (if (integer? stride)
      (let ((`(,steps ,left) (poly-divide distance stride)))
        (poly+ steps (quotient (poly-constant left) stride)))
      (first (poly-divide distance `(poly 0 ,(leading-term stride))))))

(defun hidden-atoms (system)
  "The arbitrary unknowns of SYSTEM."
  (filter (partial varies? +arbitrary-depth+) (system-atoms system)))

(defun filled-forms (system)
  "Systems for the filled elements SYSTEM: one with as few arbitrary unknowns as can be, and one with none if the
columns that those count leave no gaps."
  (let ((packed (fold (lambda (system atom) (match (project system (list atom)) (`(,projected t) projected) (_ system)))
                      system (hidden-atoms system))))
    (cons packed (and (varies? +arbitrary-depth+ packed) (gapless-forms packed)))))

(defun gapless-forms (system)
  "A list of SYSTEM without its arbitrary unknowns, if each in turn counts columns that leave no gaps; else nil."
  (match (hidden-atoms system)
    (nil (list system))
    (hidden (when-let (joined (any (partial joined-columns system) hidden)) (gapless-forms joined)))))

(defun joined-columns (system counter)
  "If SYSTEM holds a column for each value of the atom COUNTER, and each reaches the next: a system for all from the
start of the first to the end of the last. Else nil."
  (when-let* ((`(,own ,others) (partition (partial occurs? counter) system))
              (`((,a ,b) ,(and limits `(,_ ,_))) (partition (partial contains-node? '(dim)) own))
              (from (any (partial dimension-end counter 1) limits))
              (to (any (partial dimension-end counter -1) limits))
              (plain? (and (not (assoc '= own)) (not (occurs? counter (list from to)))))
              (`(,start ,end) (sort-by (lambda (poly) (first (leading-term (poly-coefficient poly counter))))
                                       (map second (list a b))))
              (pitch (poly-coefficient end counter))
              (overlap (poly- (poly+ start end 1) pitch)))
    (and (integer? overlap) (>= overlap 0) (= (poly-degree end counter) 1)
         `((>= ,(poly-substitute start `((,counter ,from)))) (>= ,(poly-substitute end `((,counter ,to))))
           ,(greater pitch 0) ,(at-most from to) ,@others))))
