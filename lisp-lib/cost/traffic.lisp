;;; The memory that statements touch, and what of it has to come into each cache. A loop uses again what its last
;;; iteration left in a cache if one iteration fits there.

(defrecord box "Elements of the array NAME around the sampled address CENTRE. SIDES has (PITCH COUNT) for each
direction, in bytes and from the nearest on. WRITTEN? says that some are stored into."
  (name centre sides written?))

(defun element-box (unit name address written?)
  "The box of the one element of NAME at ADDRESS."
  (make-box :name (if (under-array? (part-steps unit name)) (record-name unit name) name) :centre address
            :sides `((,(bytes-of unit name) 1.0)) :written? written?))

(defun swept-box (box loop trips)
  "All that BOX covers in TRIPS iterations of LOOP."
  (let ((stride (match (motion (box-centre box) loop) ('jump +jump-bytes+) (bytes (abs bytes))))
        (id (statement-id loop)))
    (if (zero? stride)
        box
        (box-with box :centre (poly-substitute (box-centre box) `(((step ,id) 0) ((jump ,id) 0)))
                  :sides (swept-sides (box-sides box) stride trips)))))

(defun swept-sides (sides stride trips)
  "SIDES after TRIPS steps of STRIDE bytes, which lengthen a side that they overlap or else make a new one."
  (match sides
    (`(,side ,(and next `(,pitch ,_)) . ,others)
     :when (<= pitch stride) (cons side (swept-sides (cons next others) stride trips)))
    (`((,pitch ,number) . ,others)
     (if (<= stride (+ (* pitch number) +line-bytes+))
         `((,pitch ,(+ number (/ (* stride (- trips 1.0)) pitch))) ,@others)
         `((,pitch ,number) (,stride ,(* 1.0 trips)) ,@others)))))

(defun box-runs (box)
  "How many separate stretches of memory BOX has."
  (work-product (map second (rest (box-sides box)))))

(defun box-bytes (box)
  "The bytes of the cache lines of BOX."
  (let ((`(,pitch ,number) (first (box-sides box))))
    (* (box-runs box) (+ (* pitch (1- number)) +line-bytes+))))

(defun joined-box (host box)
  "HOST grown to hold BOX, which is no larger and moves as it does, if the two overlap; else nil."
  (let next ((sides (reverse (box-sides host))) (grown nil)
             (gap (poly-constant (poly- (box-centre box) (box-centre host)))) (shift 0))
    (let* ((`((,pitch ,number) . ,nearer) sides)
           (steps (round (/ gap pitch)))
           (beyond (if (< (* 2 (box-bytes box)) (box-bytes host)) 0 (abs steps)))
           (grown (cons (list pitch (+ number beyond)) grown))
           (shift (+ shift (* pitch (sign steps) (quotient beyond 2)))))
      (cond ((> (abs steps) (if nearer number (+ number (/ +line-bytes+ pitch)))) nil)
            (nearer (next nearer grown (- gap (* steps pitch)) shift))
            (else (box-with host :sides grown :centre (poly+ (box-centre host) shift)
                            :written? (or (box-written? host) (box-written? box))))))))

(defun joined-boxes (boxes)
  "BOXES, with one for those that overlap."
  (append-map (lambda (`(,_ . ,alike))
                (if (rest alike) (fold with-box nil (sort-by (compose - box-bytes) alike)) alike))
              (group-by (lambda (box) (cons (box-name box) (poly-terms (box-centre box)))) boxes)))

(defun with-box (boxes box)
  "BOXES with the smaller BOX, joined to the first that it overlaps."
  (cond ((null? boxes) (list box))
        ((when-let (joined (joined-box (first boxes) box)) (cons joined (rest boxes))))
        (else (cons (first boxes) (with-box (rest boxes) box)))))

(defun fits-cache? (boxes capacity)
  "Whether BOXES stay in a cache of CAPACITY bytes."
  (<= (sum (map (lambda (box) (occupied-bytes box capacity)) boxes)) (* +usable-cache+ capacity)))

(defun occupied-bytes (box capacity)
  "The room that BOX takes in a cache of CAPACITY bytes. Stretches a large power of two apart compete for a few sets."
  (match (box-sides box)
    (`(,_ (,pitch ,_) . ,_) (max (box-bytes box) (* (box-runs box) (gcd pitch (quotient capacity +cache-ways+)))))
    (_ (box-bytes box))))

(defun fetched-bytes (boxes)
  "What it takes to bring BOXES into a cache and to write them back, as bytes of a long stream."
  (sum (map (lambda (box)
              (* (if (box-written? box) +write-back+ 1) (+ (box-bytes box) (* +run-bytes+ (box-runs box)))))
            boxes)))

(defun repeated-traffic (traffic each all times)
  "For each cache, the bytes that come into it in TIMES runs of statements that touch the boxes EACH and need TRAFFIC
alone, and that touch the boxes ALL together."
  (let ((once (fetched-bytes all)))
    (map (lambda (capacity bytes) (if (fits-cache? each capacity) once (max once (* times bytes))))
         (cache-sizes) traffic)))

(defun transfer-cycles (traffic boxes)
  "The cycles that TRAFFIC takes at each level, for statements that touch BOXES and may find them left from a last run."
  (map (lambda (capacity bandwidth bytes) (if (fits-cache? boxes capacity) 0 (/ bytes bandwidth)))
       (cache-sizes) +bandwidths+ traffic))
