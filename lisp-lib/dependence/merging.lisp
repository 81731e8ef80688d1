;;; Fewer regions for the same elements, or for a few more.

(defun plain-region (region)
  "REGION as one sorted system, so that equal regions compare equal."
  (make-region :path (region-path region) :system (sort-by identity (region-constraints region))))

(defun system-dimensions (system)
  "The atoms (dim PART K) of SYSTEM."
  (unique (collect-nodes '(dim) system)))

(defun dimension-end (dim side `(,relation ,poly))
  "The value at which this constraint ends the atom DIM: from below if SIDE is 1, from above if it is -1. Or nil."
  (let ((factor (poly-coefficient poly dim)))
    (and (or (eq? factor side) (and (eq? relation '=) (eq? factor (- side))))
         (poly- (poly-atom dim) (poly* factor poly)))))

(defun with-points (region)
  "REGION with each subscript that an equation of its system fixes listed among its points."
  (fold (lambda (region constraint)
          (or (when-let* ((`(,dim) (and (eq? (first constraint) '=) (system-dimensions constraint)))
                          (value (dimension-end dim 1 constraint)))
                (region-with region :points (cons (list (poly-atom dim) value) (region-points region))
                             :system (without constraint (region-system region))))
              region))
        region (region-system region)))

(defun merged-regions (regions)
  "Plain regions that hold just the elements of the plain REGIONS. Those that lie side by side become one."
  (if (rest regions)
      (fold merged-along regions (sort-by identity (system-dimensions (map region-system regions))))
      regions))

(defun merged-along (regions dim)
  "The `merged-regions` of REGIONS, where only those that differ in the atom DIM alone are merged."
  (append-map (match-lambda
               (`(,_ (,region . ,_)) (list region))
               (`(nil . ,runs) (map first runs))
               (`((,path ,others ,base) . ,runs)
                (map (lambda (`(,low ,high))
                       (plain-region (make-region :path path
                                                  :system (append (run-system dim base low high) others))))
                     (joined-intervals (map third runs)))))
              (group-by second (map (partial region-run dim) regions))))

(defun region-run (dim region)
  "(REGION (PATH OTHERS BASE) (LOW HIGH)) if REGION says of the atom DIM only that it lies from BASE plus the integer
LOW to BASE plus HIGH, and OTHERS is the rest of its system. Else (REGION nil)."
  (let* ((`(,own ,others) (partition (partial occurs? dim) (region-system region)))
         (low (any (partial dimension-end dim 1) own))
         (high (any (partial dimension-end dim -1) own))
         (width (and low high (poly- high low))))
    (if (and (integer? width) (= (length own) (if (assoc '= own) 1 2)))
        (let ((start (poly-constant low)))
          (list region (list (region-path region) others (poly- low start)) (list start (+ start width))))
        (list region nil))))

(defun run-system (dim base low high)
  "The system that keeps the atom DIM from BASE plus LOW to BASE plus HIGH."
  (if (= low high)
      (list (equated (poly-atom dim) (poly+ base low)))
      (range-system (poly-atom dim) (poly+ base low) (poly+ base high))))

(defun joined-intervals (intervals)
  "INTERVALS, each (LOW HIGH), with those that touch or overlap made one."
  (fold (lambda (joined `(,low ,high))
          (match joined
            (`((,start ,end) . ,earlier) :when (<= low (1+ end)) (cons (list start (max end high)) earlier))
            (_ (cons (list low high) joined))))
        nil (sort-by identity intervals)))

(defun widened-regions (regions bounds most)
  "Regions that hold all of the plain REGIONS, which lie within the system BOUNDS. While there are more than MOST,
those that differ by constants get one hull, and then those of one component."
  (fold (lambda (regions key)
          (if (> (length regions) most)
              (map (lambda (`(,_ . ,alike)) (enclosing-region alike bounds)) (group-by key regions))
              regions))
        (merged-regions regions)
        (list (lambda (region) (list (region-path region) (list->set (system-faces (region-system region)))))
              region-path)))

(defun system-faces (system)
  "The polynomials, with no constant, that SYSTEM bounds from below."
  (append-map (lambda (`(,relation ,poly))
                (let ((face (poly- poly (poly-constant poly))))
                  (if (eq? relation '=) (list face (poly- face)) (list face))))
              system))

(defun enclosing-region (regions bounds)
  "One region that holds all of REGIONS, which have one path. Each of their faces, each of those of the system BOUNDS
and each side of a box is moved out as far as they need."
  (if (rest regions)
      (let* ((systems (map region-system regions))
             (box (map (lambda (dim) `(= ,(poly-atom dim))) (system-dimensions systems)))
             (faces (unique (system-faces (append box bounds (flatten-once systems))))))
        (make-region :path (region-path (first regions))
                     :system (sort-by identity (simplify-system (filter-map (partial face-constraint systems) faces)))))
      (first regions)))

(defun face-constraint (systems face)
  "The tightest lower bound on the polynomial FACE that holds in all of SYSTEMS, or nil."
  (let next ((systems systems) (lows nil))
    (if systems
        (when-let (low (first (poly-range face (first systems)))) (next (rest systems) (cons low lows)))
        (at-least face (apply min lows)))))
