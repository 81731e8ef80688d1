;;; Wavefronts across calls. Each iteration of a loop, a plane, sweeps over rows. A band of the rows of one plane can
;;; run once the bands before it have, in that plane and in the one before, if no dependence leads to an earlier band.

(defrecord wavefront "How the planes of LOOP run in bands. Its SWEEPS go along DIRECTION, and the threads have SHARINGS.
SHIFTS has the rows by which each statement of LOOP trails the first, and SKEW those by which a plane trails the one
before. ENDS has the expressions (FIRST LAST) for each sweep, along DIRECTION and with its shift."
  (loop sweeps direction sharings shifts skew ends))

(defun loop-wavefront (unit loop)
  "The wavefront for LOOP, or a refusal."
  (block search
    (let* ((check (lambda (result) (if (refusal? result) (return-from search result) result)))
           (sweeps (or (check (plane-obstacle unit loop)) (block-sweeps unit (loop-body loop))))
           (sharings (or (check (frame-obstacle unit loop sweeps))
                         (map (lambda (variable) (check (band-sharing unit loop sweeps variable)))
                              (variables-to-share unit loop))))
           (shared (map sharing-variable (remove own-copy? sharings)))
           (rows (map (lambda (sweep) (map (partial shared-accesses unit loop sweeps sweep) shared)) sweeps))
           (direction (check (band-direction unit loop sweeps rows)))
           (lag (lambda (order sources sinks) (check (plane-lag unit loop direction order sources sinks))))
           (shifts (check (statement-shifts unit loop sweeps rows (partial lag nil))))
           (trails (map (lambda (sweep) (nth (statement-number unit loop sweep) shifts)) sweeps))
           (front (make-wavefront :loop loop :sweeps sweeps :direction direction :shifts shifts
                                  :sharings (cons (make-sharing :variable (find-variable unit (loop-index loop))
                                                                :kind 'private)
                                                  sharings)
                                  :skew (plane-skew (zip rows trails)
                                                    (partial lag (first (later-iteration-cases (loop-span unit loop)))))
                                  :ends (map (lambda (sweep trail) (check (sweep-ends unit loop direction sweep trail)))
                                             sweeps trails))))
      (or (copies-obstacle unit front) front))))

(defun plane-obstacle (unit loop)
  "Why the planes of LOOP cannot be cut up and put on threads, whatever they read and write; or nil."
  (or (nest-obstacle unit loop) (step-obstacle unit loop '(1 -1)) (place-obstacle unit loop)
      (per-thread-obstacle unit loop) (compiler-obstacle unit loop)
      (when-let (fault (region-fault unit loop)) (fault-refusal unit loop fault))
      (and (not (and (open-to-directives? unit loop) (equal? (symbol-type unit (loop-index loop)) +default-integer+)
                     (not (unit-has? unit 'has-entries))))
           (refuse unit loop 'directive "it is not a plain loop that is open to directives"))))

(defun frame-obstacle (unit loop sweeps)
  "A refusal unless LOOP has SWEEPS, and plain statements around them."
  (and (not (and sweeps (plain-frame? unit (loop-body loop) sweeps)))
       (refuse unit loop 'shape "it does not consist of sweeps over rows")))

(defun band-sharing (unit loop sweeps variable)
  "How the bands of the SWEEPS of LOOP can share VARIABLE, or a refusal."
  (let ((swept? (swept-writes? unit loop sweeps variable))
        (framed? (or (frame-uses unit loop sweeps variable) (undefined-by-bands? unit loop sweeps variable))))
    (cond ((used-aliases unit loop variable) (band-refusal unit loop variable "~a has another name"))
          ((and (not framed?) (scalar-reduction? unit loop variable)) (variable-sharing unit loop variable))
          ((and (not framed?) (variable-shape variable) (not (row-buffer? unit loop sweeps variable)))
           (make-sharing :variable variable :kind 'shared))
          ((and (temporary-of? unit loop variable) (or (not swept?) (band-scratch unit loop sweeps variable)))
           (make-sharing :variable variable :kind 'private))
          (else (band-refusal unit loop variable "bands of rows can neither share ~a nor have copies of it")))))

(defun band-refusal (unit loop variable message)
  "The refusal to run LOOP in bands, with a MESSAGE that has a place for VARIABLE."
  (refuse unit loop 'dependence (format message (variable-label variable)) :variable variable))

(defun row-buffer? (unit loop sweeps variable)
  "Whether rows of one of the SWEEPS of LOOP store the same element of VARIABLE, however far apart they are."
  (any (lambda (sweep)
         (let ((writes (filter write-access? (shared-accesses unit loop sweeps sweep variable))))
           (pair? (row-lag (loop-depth unit loop) 1 writes writes nil))))
       sweeps))

(defanalysis shared-accesses (unit loop sweeps sweep variable)
  "The `sweep-accesses` of SWEEP, one of the SWEEPS of LOOP. If all callees lay the same shape over VARIABLE, they are
in terms of that shape."
  (if (and (row-sweep-callee sweep) (one-layout? unit loop sweeps variable))
      (append-map (lambda (reference)
                    (callee-row-accesses unit sweep reference (lambda (whole) (reference-with whole :designator nil))))
                  (passing-references unit sweep variable))
      (sweep-accesses unit sweep variable)))

(defun one-layout? (unit loop sweeps variable)
  "Whether LOOP only passes all of VARIABLE to its SWEEPS, for dummies whose subscripts agree and never change meaning."
  (let ((views (unique (map (lambda (`(,statement ,reference))
                              (when-let (sweep (find (lambda (sweep)
                                                       (and (row-sweep-callee sweep)
                                                            (in-sweep? unit sweep (list statement reference))))
                                                     sweeps))
                                (dummy-layout unit sweep reference)))
                            (variable-uses unit loop variable)))))
    (and (first views) (null? (rest views)) (not (varies? (loop-depth unit loop) views)))))

(defun dummy-layout (unit sweep reference)
  "The bounds that place the elements of the dummy which SWEEP binds to the whole array REFERENCE, as values; or nil."
  (when-let* ((whole? (and (matches? (reference-designator reference) `(var ,_)) (not (reference-origin reference))
                           (not (assumed-shape? (passing-variable (reference-call reference))))))
              (footprint (row-footprint unit sweep reference))
              (ends (map (partial caller-value unit (row-sweep-statement sweep)
                                  (passing-bindings (reference-call reference)) (footprint-inputs footprint))
                         (butlast (flatten-once (footprint-bounds footprint))))))
    (and (every identity ends) ends)))

(defun band-direction (unit loop sweeps rows)
  "The direction of those SWEEPS of LOOP whose rows depend on each other, or a refusal. ROWS has, for each sweep, the
accesses to each shared variable."
  (match (unique (filter-map (lambda (sweep accesses)
                               (and (not (every (partial rows-apart? (loop-depth unit loop)) accesses))
                                    (row-sweep-direction sweep)))
                             sweeps rows))
    (`(,direction) direction)
    (nil (refuse unit loop 'shape "no row waits for another of its plane"))
    (_ (refuse unit loop 'dependence "its sweeps run in both directions"))))

(defun plane-lag (unit loop direction order sources sinks)
  "The largest `row-lag` in LOOP from SOURCES to SINKS, which have the accesses to each variable; nil or a refusal."
  (let ((lags (filter-map (lambda (from to) (row-lag (loop-depth unit loop) direction from to order)) sources sinks)))
    (cond ((find pair? lags) (lag-refusal unit (find pair? lags)))
          (else (and lags (apply max lags))))))

(defun statement-number (unit loop sweep)
  "The position, from 0, of the statement of LOOP that holds SWEEP."
  (position (partial same-statement? (owning-statement unit loop (row-sweep-statement sweep))) (loop-body loop)))

(defun statement-shifts (unit loop sweeps rows lag)
  "By how many rows each statement of LOOP must trail the first, or a refusal. The function LAG takes two of ROWS, which
stand for the SWEEPS."
  (block search
    (fold (lambda (shifts `((,from ,sources) (,to ,sinks)))
            (let ((needed (+ (nth from shifts) (or (lag sources sinks) (- (nth from shifts))))))
              (cond ((<= needed (nth to shifts)) shifts)
                    ((= from to) (return-from search (refuse unit (nth to (loop-body loop)) 'dependence
                                                             "a row waits for a later row of an earlier sweep")))
                    (else `(,@(take shifts to) ,needed ,@(drop shifts (1+ to)))))))
          (make-list (length (loop-body loop)) 0)
          (sort-by (lambda (`((,from ,_) (,to ,_))) (list to from))
                   (pairs-of (zip (map (partial statement-number unit loop) sweeps) rows))))))

(defun plane-skew (shifted lag)
  "By how many rows a plane must trail the one before. SHIFTED has (ROWS SHIFT) for each sweep, and LAG takes two ROWS."
  (apply max 0 (append-map (lambda (`(,sources ,from))
                             (filter-map (lambda (`(,sinks ,to))
                                           (when-let (rows (lag sources sinks)) (- (+ rows from) to)))
                                         shifted))
                           shifted)))

(defun sweep-ends (unit loop direction sweep shift)
  "(FIRST LAST), the rows of SWEEP along DIRECTION and plus SHIFT, as expressions that can stand before LOOP; or a
refusal."
  (let ((ends (map (lambda (row) (and row (bound-expression unit loop (poly+ (poly* direction row) shift))))
                   ((if (positive? direction) identity reverse) (list (row-sweep-low sweep) (row-sweep-high sweep))))))
    (if (and (every identity ends) (same-on-threads? unit loop ends) (not (test-obstacle unit loop ends)))
        ends
        (refuse unit (row-sweep-statement sweep) 'loop-control "its rows are not known before the first plane"))))

(defun same-on-threads? (unit loop expressions)
  "Whether EXPRESSIONS have, on each thread and all through LOOP, the values that they had before it."
  (and (invariant-in? unit loop (without-steady-inquiries unit loop expressions))
       (not (any (lambda (variable) (or (per-thread? unit variable) (variable-has? variable 'threadprivate)))
                 (filter-map (partial find-variable unit) (mentioned-names expressions))))))

(defun bound-expression (unit loop value)
  "An expression that has VALUE before LOOP, or nil."
  (let ((spell (lambda (atom)
                 (match atom
                   ((or `(term max ,(? integer? least) ,other) `(term max ,other ,(? integer? least)))
                    :when (/= least 0)
                    (when-let (excess (bound-expression unit loop (extreme-value 'max (poly- other least) 0)))
                      (plus excess least)))
                   (`(term ,(and kind (or 'max 'min)) . ,operands)
                    (let ((parts (map (partial bound-expression unit loop) operands)))
                      (and (every identity parts) `(intrinsic ,kind ,@parts))))
                   (_ (near-expression unit loop (poly-atom atom)))))))
    (or (value-expression unit (statement-context unit loop) value)
        (near-expression unit loop value)
        (and (every spell (poly-atoms value)) (poly->expression value spell)))))

(defun near-expression (unit loop value)
  "An expression that has VALUE before LOOP: a number plus or minus one of its `known-integers`; or nil."
  (any (lambda (`(,expression ,known))
         (any (lambda (sign)
                (let ((gap (poly- value (poly* sign known)))) (and (integer? gap) (plus (times sign expression) gap))))
              '(1 -1)))
       (known-integers unit loop)))

(defanalysis known-integers (unit loop)
  "(EXPRESSION VALUE) before LOOP for the integer scalars that it uses, and for the bounds of its arrays."
  (let ((context (statement-context unit loop)))
    (append-map (lambda (variable)
                  (let* ((named `(var ,(variable-name variable)))
                         (expressions (if (variable-shape variable)
                                          (bound-inquiries named (array-bounds unit context variable))
                                          (list named))))
                    (filter-map (lambda (expression)
                                  (when-let (value (and (testable-trips? unit expression)
                                                        (integer-value unit context expression)))
                                    (and (not (varies? +arbitrary-depth+ value)) (list expression value))))
                                expressions)))
                (remove variable-foreign (map (compose use-variable first) (table-values (uses-within unit loop)))))))

(defun bound-inquiries (array bounds)
  "The calls of SIZE, LBOUND and UBOUND on ARRAY for each dimension whose BOUNDS are known."
  (append-map (lambda (k ends)
                (and (every identity ends) (map (lambda (name) `(intrinsic ,name ,array ,k)) '(size lbound ubound))))
              (range 1 (1+ (length bounds))) bounds))

(defun copies-obstacle (unit front)
  "Why the threads of the wavefront FRONT cannot have the copies that it gives them, or nil."
  (let* ((loop (wavefront-loop front))
         (copied (filter own-copy? (wavefront-sharings front)))
         (`(,bytes ,unsized) (stack-demand unit loop copied)))
    (or (any (partial pipeline-clause-obstacle unit loop) copied)
        (and (or unsized (>= bytes *stack-budget*)) (refuse unit loop 'stack "a thread might need too much stack"))
        (and (any positive? (wavefront-shifts front))
             (any (lambda (variable)
                    (and (swept-writes? unit loop (wavefront-sweeps front) variable)
                         (eq? (band-scratch unit loop (wavefront-sweeps front) variable) 'aligned)
                         (band-refusal unit loop variable "sweeps that trail each other would need one copy of ~a")))
                  (map sharing-variable (remove sharing-operator copied)))))))

(defun wavefront-span (front)
  "(FIRST LAST): the `wavefront-ends` of all the sweeps of FRONT together."
  (list (apply minimum-of (map first (wavefront-ends front))) (apply maximum-of (map second (wavefront-ends front)))))

(defun wavefront-statements (unit front band)
  "The statements that run the wavefront FRONT, within `edit-unit`. Each thread gets a band's worth of rows, and tells
its callees which by the variables BAND."
  (let* ((loop (wavefront-loop front))
         (`(,threads ,rows ,wave ,number)
          (map (lambda (stem) (once-in-edit stem (lambda () `(var ,(declare-variable! unit stem)))))
               '(team_size rows_each wave band)))
         (`(,origin ,end) (wavefront-span front))
         (last-plane (minus (loop-high loop) (loop-low loop)))
         (last-band (divided (plus (minus end origin) (times (wavefront-skew front) last-plane)) rows))
         (plane (minus wave number))
         (start (minus (plus origin (times rows number)) (times (wavefront-skew front) plane))))
    `(,@(team-count threads)
      ,(new-assignment rows (plus (divided (minus end origin) threads) 1))
      ,(new-loop (second wave) 0 (plus last-plane last-band) 1
                 (with-plain-control
                  unit
                  (new-loop (second number) (maximum-of 0 (minus wave last-plane)) (minimum-of wave last-band) 1
                            `(,(new-assignment (loop-variable loop)
                                               (plus (loop-first loop) (times (literal-step loop) plane)))
                              ,@(banded-plane unit front band start rows)))
                  (partial list (wave-directive (wavefront-sharings front) nil '(static 1))))))))

(defun banded-plane (unit front `(,first-row ,row-count) start rows)
  "The body of the loop of FRONT for ROWS rows from START, which are counted along its direction."
  (let* ((loop (wavefront-loop front))
         (own (map row-sweep-statement (remove row-sweep-callee (wavefront-sweeps front))))
         (numbers (map (partial statement-number unit loop) (wavefront-sweeps front)))
         (told nil))
    `(,(new-assignment row-count rows)
      ,@(append-map (lambda (number statement shift)
                      (let ((low (if (positive? (wavefront-direction front))
                                     (minus start shift)
                                     (minus (1+ shift) (plus start rows)))))
                        (append (and (member number numbers) (not (equal? told low))
                                     (progn (set! told low) (list (new-assignment first-row low))))
                                (duplicate-statements
                                 unit (replace-statements (clipping-edits own first-row (plus first-row row-count -1))
                                                          (list statement))))))
                    (range (length (loop-body loop))) (loop-body loop) (wavefront-shifts front))
      ,(new-assignment row-count 0))))

(defun clipping-edits (loops low high)
  "The edits that keep LOOPS between the rows LOW and HIGH."
  (map (lambda (loop) `(,loop (,(clipped-loop loop (list low) (list high))))) loops))

(defun banded-callee-edits (unit loops band)
  "The edits that keep the sweeps LOOPS of UNIT to the BAND that a caller has set, if any; within `edit-unit`."
  (let ((rows (map (lambda (stem) `(var ,(declare-variable! unit stem))) '(first_row last_row))))
    (map (lambda (`(,loop (,cut)))
           `(,loop (,@(and (not (follows-same-rows? unit loops loop)) (list (rows-choice loop band rows)))
                    ,(new-note 'rewritten "a pipeline may ask for just some rows") ,cut)))
         (apply clipping-edits loops rows))))

(defun rows-choice (loop `(,first-row ,row-count) rows)
  "The statement that sets the two variables ROWS to the ends of the band, or with none to those of the sweep LOOP. With
huge(0) for no end, bounds that later phases work out would overflow."
  (new-if `(> ,row-count 0)
          (map new-assignment rows (list first-row (plus first-row row-count -1)))
          (map new-assignment rows (list (loop-low loop) (loop-high loop)))))

(defun follows-same-rows? (unit loops loop)
  "Whether the sweep LOOP comes straight after another of LOOPS that has the same bounds."
  (any (lambda (other)
         (and (equal? (next-statement unit other) loop)
              (equal? (list (loop-low other) (loop-high other)) (list (loop-low loop) (loop-high loop)))))
       loops))
