;;; From a callee's footprint on a dummy to regions of the actual argument.

(define +dummy-part+ -1 "The part of the dummy's own subscripts while they are being mapped.")

(defanswer call-regions (unit statement reference kind)
  "The regions that the callee behind REFERENCE of STATEMENT may `read`, may `write` or must `fill`."
  (let ((call (reference-call reference)))
    (passed-regions unit statement reference
                    (or (passing-footprint call)
                        (procedure-footprint (unit-program unit) (passing-index call) (passing-variable call)))
                    kind)))

(defun passed-regions (unit statement reference footprint kind)
  "As `call-regions`, for a callee with FOOTPRINT, which is nil if that is not known."
  (let* ((call (reference-call reference))
         (bindings (and footprint (append (assumed-bounds footprint (passing-variable call)) (passing-bindings call))))
         (translate (lambda (value) (caller-value unit statement bindings (footprint-inputs footprint) value)))
         (regions (cond (footprint (filter-map (lambda (region) (caller-region region translate kind))
                                               (footprint-regions footprint kind)))
                        ((eq? kind 'fill) nil)
                        (else (list +whole-region+)))))
    (if (reference-designator reference)
        (let ((bounds (if footprint
                          (map (lambda (ends) (map translate ends)) (footprint-bounds footprint))
                          (make-list (variable-rank (passing-variable call)) '(nil nil))))
              (context (statement-context unit statement)))
          (filter-map (lambda (region)
                        (and (feasible? (region-constraints region) (context-facts context)) (with-points region)))
                      (append-map (lambda (region) (actual-regions unit context reference bounds region kind))
                                  regions)))
        regions)))

(defun footprint-regions (footprint kind)
  "The regions of FOOTPRINT of KIND: `read`, `write` or `fill`."
  ((case kind ((read) footprint-read) ((write) footprint-write) (else footprint-fill)) footprint))

(defun assumed-bounds (footprint dummy)
  "The (KEY LOWER) of each assumed upper bound of DUMMY whose lower bound is constant."
  (filter-map (lambda (k `(,lower ,_)) (and (integer? lower) (list (bound-key dummy 'upper k) lower)))
              (range 1 (1+ (variable-rank dummy))) (footprint-bounds footprint)))

(defun caller-region (region translate kind)
  "REGION in the caller's values. A constraint that has none is dropped, and with it a filled region."
  (let ((system (map (lambda (`(,relation ,value))
                       (when-let (translated (translate value)) (list relation translated)))
                     (region-constraints region))))
    (and (or (not (eq? kind 'fill)) (every identity system))
         (region-with region :points nil
                      :system (with-arbitrary (filter identity system) (unique (collect-nodes '(counter) system)))))))

(defun with-arbitrary (system atoms)
  "SYSTEM with a new arbitrary unknown for each of ATOMS."
  (if atoms (substitute-system system (map (lambda (atom) (list atom (arbitrary-value))) atoms)) system))

(defun renumber-dimensions (system offset)
  "SYSTEM with the dummy's own subscripts set apart, and those of its components moved on by OFFSET."
  (substitute (map (lambda (`(dim ,part ,k))
                     `((dim ,part ,k) (dim ,(if (zero? part) +dummy-part+ (+ part offset)) ,k)))
                   (unique (collect-nodes '(dim) system)))
              system))

(defun actual-regions (unit context reference bounds region kind)
  "The regions of the actual behind REFERENCE that REGION of its dummy, which has BOUNDS, stands for."
  (let* ((parts (reference-parts reference))
         (dummy (passing-variable (reference-call reference)))
         (part (1- (length parts)))
         (system (renumber-dimensions (region-system region) part))
         (`(,named ,exact?) (designated-region unit context reference parts))
         (`(,around ,_) (designated-region unit context reference (append (butlast parts) `((,(car (last parts)))))))
         (build (lambda (base constraints)
                  (map (lambda (known)
                         (region-with base :path (append (region-path base) (region-path region))
                                      :system (append known (region-system base))))
                       (without-dummy-dimensions (append constraints system) kind)))))
    (cond ((/= (length (region-path named)) part) (and (not (eq? kind 'fill)) (list named)))
          ((and (eq? kind 'fill) (not exact?)) nil)
          ((null? (variable-shape dummy)) (build named nil))
          ((passed-by-address? unit reference dummy)
           (append-map (partial build around) (sequence-mappings unit context reference bounds system kind)))
          ((when-let (mapping (section-mapping unit context reference bounds kind)) (build named mapping)))
          (else (and (not (eq? kind 'fill)) (list named))))))

(defun without-dummy-dimensions (system kind)
  "Systems for SYSTEM over the actual's subscripts. The dummy's become arbitrary unknowns where they are multiplied by a
pitch, or where a filled region would grow without them."
  (let* ((own (filter (lambda (atom) (matches? atom `(dim ,(? (partial eq? +dummy-part+)) ,_))) (system-atoms system)))
         (`(,projected ,exact?) (project system own)))
    (cond ((eq? kind 'fill) (filled-forms (if exact? projected (with-arbitrary system own))))
          ((and (not exact?) (intersection own (flatten-once (system-products system))))
           (list (with-arbitrary system own)))
          (else (list projected)))))

(defun passed-by-address? (unit reference dummy)
  "Whether DUMMY runs on through the storage from where the actual starts, with no copy made."
  (let ((parts (reference-parts reference)))
    (and (not (assumed-shape? dummy))
         (or (scalar-expression? unit (reference-designator reference))
             (and (null? (cdr (last parts)))
                  (every (partial whole-or-single? unit) (butlast parts))
                  (not (assumed-shape? (reference-variable reference))))))))

(defun last-part-bounds (unit context variable parts)
  "The bounds of the array that the last of PARTS, which start at VARIABLE, names."
  (if (rest parts)
      (map (lambda (`(bounds . ,ends)) (map (partial constant-value unit) ends))
           (symbol-ref (find-symbol unit (car (last parts))) :shape))
      (array-bounds unit context variable)))

(defun section-ranges (unit context actual)
  "The (FIRST LAST K) of each dimension K that the array section ACTUAL runs along with stride 1."
  (when-let* ((parts (and (designator? actual) (designator-parts actual)))
              (variable (find-variable unit (car (first parts))))
              (single? (every (partial whole-or-single? unit) (butlast parts)))
              (bounds (last-part-bounds unit context variable parts)))
    (let* ((end (lambda (written declared) (if written (value-of unit context written) declared)))
           (ranges (map (lambda (k subscript `(,lower ,upper))
                          (match subscript
                            (`(range ,from ,to ,(or 'nil 1)) (list (end from lower) (end to upper) k))
                            (_ (and (scalar-expression? unit subscript)
                                    (not (matches? subscript `(range . ,_))) 'fixed))))
                        (range (length bounds))
                        (or (cdr (last parts)) (make-list (length bounds) '(range nil nil nil)))
                        bounds)))
      (and (every identity ranges) (not (varies? +arbitrary-depth+ ranges)) (without 'fixed ranges)))))

(defun section-mapping (unit context reference bounds kind)
  "Constraints from the dummy's subscripts to those of the section that is passed, or nil.
Where a copy may be passed, all of the section is read and written back."
  (let* ((dummy (passing-variable (reference-call reference)))
         (part (1- (length (reference-parts reference))))
         (ranges (and (not (reference-indirect reference))
                      (section-ranges unit context (reference-designator reference))))
         (described? (and (assumed-shape? dummy) (not (variable-has? dummy 'contiguous)))))
    (and (= (length ranges) (length bounds))
         (or described? (and (not (eq? kind 'write)) (or (assumed-shape? dummy) (= (length ranges) 1))))
         (or described? (eq? kind 'fill) (not (variable-has? dummy 'value)))
         (every first ranges) (every first bounds)
         (map (lambda (m `(,from ,_ ,k) `(,lower ,_))
                (equated (dimension-value part k) (poly+ from (poly- (dimension-value +dummy-part+ m) lower))))
              (range (length ranges)) ranges bounds))))
