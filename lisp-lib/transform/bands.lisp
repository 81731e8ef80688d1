;;; Sweeps that read each other's neighbouring rows, as one loop over rows on threads. Each sweep trails those before it
;;; by its shift, so that no dependence leads to an earlier row. The rows are cut into a band for each thread. At the
;;; start of a band, a sweep leaves out the rows that need those of the band before; a second pass does these seams. On
;;; a periodic grid the first band comes after the last.

(defrecord stage "A SWEEP that trails by SHIFT rows, and leaves the first SEAM rows of a band for the second pass. It
runs BODY for each." (sweep shift seam body))

(defrecord banding "STAGES in bands, with the arrays of RINGS in a few rows. The rows go round in a circle of PERIOD,
and go STRIP at a time, unless those are nil."
  (stages rings period strip))

(defun banding-obstacle (unit statements dimension period strip)
  "Why the neighbouring STATEMENTS of UNIT cannot run in bands of rows along DIMENSION, with PERIOD and STRIP; or nil."
  (let ((refusal (partial refuse unit (first statements)))
        (sweeps (map (lambda (statement) (grid-sweep unit statement dimension)) statements)))
    (cond ((member nil sweeps) (refusal 'shape "they are not all sweeps"))
          ((or (called-in-parallel? unit) (orphaned-directive unit) (not (can-ask-team? unit)) (static-locals? unit))
           (refusal 'directive "they may run inside a parallel region, or cannot ask for the number of threads"))
          ((not (intrinsic-available? unit 'modulo)) (refusal 'intrinsic "a name of this unit hides modulo"))
          ((and period strip (not (every (partial within-circle? (sweep-low (first sweeps)) period) sweeps)))
           (refusal 'loop-control "their ranges may be far apart"))
          (else (any (lambda (`(,a ,b)) (tie-obstacle unit a b period)) (pairs-of sweeps))))))

(defun within-circle? (origin period sweep)
  "Whether both ends of SWEEP are plainly near an end of the PERIOD rows from ORIGIN."
  (every (lambda (end)
           (any (lambda (gap) (and (integer? gap) (<= (abs gap) +largest-lag+)))
                (list (minus end origin) (minus end (plus origin period)))))
         (list (sweep-low sweep) (sweep-high sweep))))

(defun band-stages (unit sweeps period)
  "The stages for SWEEPS, which have no `banding-obstacle` with PERIOD."
  (fold (lambda (earlier sweep)
          (let* ((ties (filter-map (lambda (stage)
                                     (when-let (lags (sweep-lags unit (stage-sweep stage) sweep 0 period))
                                       (cons stage lags)))
                                   earlier))
                 (shift (apply max 0 (map (lambda (`(,stage ,_ ,high)) (+ (stage-shift stage) high)) ties)))
                 (seam (apply max 0
                              (map (lambda (`(,stage ,low ,_)) (+ (stage-seam stage) (- shift (stage-shift stage) low)))
                                   ties))))
            (append earlier (list (make-stage :sweep sweep :shift shift :seam seam :body (row-body sweep))))))
        nil sweeps))

(defun widest-seam (banding)
  "The most rows that a stage of BANDING leaves for the second pass."
  (apply max (map stage-seam (banding-stages banding))))

(defun banding-conditions (banding)
  "The conditions under which BANDING is right: a circle holds a band, a strip goes round it at most once, and the boxes
of its rings are not empty."
  (append (when-let (period (banding-period banding))
            `((>= ,period ,(if (banding-strip banding)
                               (+ +largest-lag+ 1 (widest-seam banding)
                                  (apply max (map stage-shift (banding-stages banding))))
                               (max 1 (widest-seam banding))))))
          (append-map (lambda (ring) (box-conditions nil (ring-box ring))) (banding-rings banding))))

(defrecord band-names "What a nest in bands works with: the PASS, the first row of the BAND, the ROWS that it has, its
END in this pass, and the ROW in hand, which runs from FROM to TO. (DECLARE STEM) gives a further variable."
  (pass band rows end row from to declare))

(defun band-names! (unit banding)
  "The band-names for BANDING, with its variables declared within `edit-unit`. All the nests of an edit share them."
  (let* ((stages (banding-stages banding))
         (sweeps (map stage-sweep stages))
         (period (banding-period banding))
         (type (if (any (lambda (expression) (equal? (expression-type unit expression) +wide-integer+))
                        (append-map (lambda (sweep) (list* (sweep-low sweep) (sweep-high sweep)
                                                           (map loop-variable (take (sweep-loops sweep) 1))))
                                    sweeps))
                   +wide-integer+
                   +default-integer+))
         (declare (lambda (stem)
                    (once-in-edit (list stem type) (lambda () `(var ,(declare-variable! unit stem :type type))))))
         (from (apply minimum-of (map (compose tidy-bound sweep-low) (if period (take sweeps 1) sweeps)))))
    (make-band-names :pass (and (positive? (widest-seam banding)) (declare 'seams)) :band (declare 'band)
                     :rows (declare 'band_rows) :end (declare 'band_end) :row (declare 'row) :declare declare :from from
                     :to (if period
                             (plus from period -1)
                             (apply maximum-of (map (lambda (stage)
                                                      (plus (tidy-bound (sweep-high (stage-sweep stage)))
                                                            (stage-shift stage)))
                                                    stages))))))

(defun pass-tests (names stage)
  "The conditions that the row of NAMES belongs to this pass for STAGE."
  (when-let (pass (band-names-pass names))
    (if (zero? (stage-seam stage))
        `((== ,pass 0))
        `((paren (eqv (== ,pass 1) (< ,(band-names-row names) ,(plus (band-names-band names) (stage-seam stage)))))))))

(defun stage-at-row (names period stage)
  "The statements for the rows of STAGE that are due at the row of NAMES in this pass: one, or those a PERIOD apart."
  (let* ((sweep (stage-sweep stage))
         (own (minus (band-names-row names) (stage-shift stage)))
         (turned `(intrinsic modulo ,(minus own (sweep-low sweep)) ,period))
         (loop (and (not (sweep-row sweep)) (loop-with (sweep-statement sweep) :body (stage-body stage))))
         (`(,tests . ,body)
          (cond ((not loop) (cons (list (if period `(== ,turned 0) `(== ,own ,(sweep-row sweep)))) (stage-body stage)))
                (period (list nil (loop-with loop :from (plus (sweep-low sweep) turned) :step period)))
                ((innermost? loop) (list `((>= ,own ,(sweep-low sweep)) (<= ,own ,(sweep-high sweep)))
                                         (loop-with loop :from own :to own)))
                ;; gfortran 12 may not vectorize the loops within one that plainly runs once.
                (else (list nil (clipped-loop loop (list own) (list own)))))))
    (if-let (test (conjunction (append tests (pass-tests names stage))))
        (list (new-if (strip-parentheses test) body))
        body)))

(defun stage-in-strip (names banding stage)
  "The statements that do the part of STAGE of BANDING in the strip from the row of NAMES that belongs to this pass."
  (let* ((sweep (stage-sweep stage))
         (`(,row ,band ,pass) (list (band-names-row names) (band-names-band names) (band-names-pass names)))
         (turn (and (banding-period banding) ((band-names-declare names) 'turn)))
         (shift (minus (stage-shift stage) (if turn (times turn `(paren ,(banding-period banding))) 0)))
         (seam-end (plus band (stage-seam stage)))
         (shifted (partial map (lambda (end) (minus end shift))))
         (lows (shifted (cons row (and (positive? (stage-seam stage))
                                       (list (minus seam-end (times (stage-seam stage) pass)))))))
         (highs (shifted (list* (plus row (1- (banding-strip banding))) (band-names-end names)
                                (and (< (stage-seam stage) (widest-seam banding))
                                     (list (plus seam-end -1 `(* (paren (- 1 ,pass))
                                                                 ,(minus (band-names-end names) (minus band 1)))))))))
         (statement (if-let (only (sweep-row sweep))
                        (new-if `(and (>= ,only ,(apply maximum-of lows)) (<= ,only ,(apply minimum-of highs)))
                                (list (sweep-statement sweep)))
                        (clipped-loop (sweep-statement sweep) lows highs))))
    (list (if turn (new-loop (second turn) -1 1 1 (list statement)) statement))))

(defun band-ends (names banding)
  "The statements that find the last row of the band of NAMES in this pass. In a circle, the last band of BANDING takes
the rows that are left over, since each must hold its seam."
  (let* ((`(,band ,rows ,end ,to) (map (lambda (field) (field names))
                                       (list band-names-band band-names-rows band-names-end band-names-to)))
         (after (lambda (count) (new-assignment end (if (banding-period banding)
                                                        (plus band count -1)
                                                        (minimum-of (plus band count -1) to))))))
    `(,(after rows)
      ,@(and (banding-period banding) (list (new-if `(> ,(plus end rows) ,to) (list (new-assignment end to)))))
      ,@(when-let (pass (band-names-pass names)) (list (new-if `(== ,pass 1) (list (after (widest-seam banding)))))))))

(defun band-loop (unit names banding)
  "The loop over the bands of BANDING, with the variables NAMES."
  (let ((`(,band ,rows) (list (band-names-band names) (band-names-rows names)))
        (`(,period ,strip) (list (banding-period banding) (banding-strip banding))))
    (new-loop (second band) (band-names-from names)
              (if period (minus (band-names-to names) (minus rows 1)) (band-names-to names)) rows
              `(,@(band-ends names banding)
                ,@(ring-ends unit names (banding-rings banding))
                ,(new-loop (second (band-names-row names)) band (band-names-end names) (or strip 1)
                           (append-map (if strip
                                           (partial stage-in-strip names banding)
                                           (compose (partial stage-at-row names period)
                                                    (partial stage-with-slots unit names (banding-rings banding))))
                                       (banding-stages banding)))))))

(defun banded-statements (unit banding)
  "The statements that run BANDING on threads, within `edit-unit`."
  (let* ((names (band-names! unit banding))
         (rows (band-names-rows names))
         (bands (band-loop unit names banding))
         (sharings (map second (group-by (compose variable-name sharing-variable)
                                         (append-map (compose (partial sweep-sharings unit) stage-sweep)
                                                     (banding-stages banding)))))
         (own (filter-map (match-lambda ((or `(assign ,_ (var ,name) ,_) `(do ,_ ,_ (var ,name) . ,_))
                                         (and (not (find-symbol unit name)) `(var ,name)))
                                        (_ nil))
                          (statements-inside bands)))
         (threaded (with-plain-control unit bands (partial list (wave-directive sharings (unique own)))))
         (`(,team . ,counting) (team-size! unit))
         (least (max 1 (widest-seam banding))))
    `(,@counting
      ,(new-assignment rows (maximum-of (if-let (period (banding-period banding))
                                            (divided period team)
                                            (plus (divided (minus (band-names-to names) (band-names-from names)) team)
                                                  1))
                                        least))
      ,@(if-let (pass (band-names-pass names)) (list (new-loop (second pass) 0 1 1 threaded)) threaded))))

(defun banded-outline (unit banding)
  "Statements that take about as long as the `banded-statements`, and whose sizes are plain to see: one threaded loop
over all rows, and one over a few for the seams. They are for estimates alone."
  (let* ((names (band-names-with (band-names! unit (banding-with banding :period nil)) :pass nil))
         (`(,row ,from ,strip) (list (band-names-row names) (band-names-from names) (banding-strip banding)))
         (body (append-map (lambda (stage)
                             (if strip
                                 (list (loop-with (sweep-statement (stage-sweep stage)) :from row
                                                  :to (plus row strip -1)))
                                 (stage-at-row names nil (stage-in-first-rows unit (banding-rings banding) stage))))
                           (remove (compose sweep-row stage-sweep) (banding-stages banding))))
         (over (lambda (to)
                 (list (wave-directive nil nil) (new-loop (second row) from to (or strip 1) (copy-statements body))))))
    (append (over (band-names-to names))
            (and (positive? (widest-seam banding))
                 (over (if strip from (plus from (* 2 (widest-seam banding)) -1)))))))
