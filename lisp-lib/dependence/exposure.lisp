;;; Which reads in an iteration, or in a call, may see a value from before it.

(defrecord exposure "READS lists each (ACCESS REGION...) that may see an older value, with the regions
that are certainly filled before it. MUST-WRITES are those that are filled by the end." (reads must-writes))

(define +most-must-writes+ 24 "No more filled regions than this are followed.")

(defanalysis scalar-exposure (unit loop)
  "(EXPOSED DEFINED): the sets of the variables that an iteration of LOOP may read before it has
overwritten them, and that it always overwrites. Conditions and subscripts are not looked at."
  :scope statement
  (let* ((exposed empty-set)
         (step (lambda (statement defined)
                 (let ((references (statement-references unit statement)))
                   (dolist (reference references)
                     (unless (or (write-reference? reference) (reference-copy reference)
                                 (set-member? defined (reference-name reference)))
                       (set! exposed (set-add exposed (reference-name reference)))))
                   (dolist (reference references)
                     (when (overwrites? reference) (set! defined (set-add defined (reference-name reference)))))
                   defined)))
         (end (walk-forward unit loop empty-set
                            (make-walker :step step
                                         :branch (lambda (construct position defined) defined)
                                         :join (lambda (construct sets) (apply set-intersection sets))
                                         :enter (lambda (inner defined) defined)
                                         :leave (lambda (inner before end) before)
                                         :restart (lambda (owner start) start)))))
    (list exposed (if (unreached? end) empty-set end))))

(define *exposed-reads* nil "The reads that the walk in progress has not found covered, latest first.")

(defanalysis variable-exposure (unit loop variable)
  "The exposure of VARIABLE in an iteration of LOOP, or in a call of UNIT if LOOP is nil."
  (parameterize ((*exposed-reads* nil))
    (let* ((uses (list->table (map (lambda (`(,id . ,uses)) (list id (map second uses)))
                                   (group-by (lambda (use) (statement-id (first use)))
                                             (value-uses unit loop variable)))))
           (end (walk-forward unit loop nil
                              (make-walker :step (lambda (statement written)
                                                   (if-let (references (table-ref uses (statement-id statement)))
                                                       (must-writes-after unit statement references written)
                                                       written))
                                           :branch (lambda (construct position written) written)
                                           :join (partial merged-must-writes unit)
                                           :enter (lambda (inner written) written)
                                           :leave (partial must-writes-after-loop unit)
                                           :restart (lambda (owner start) start)
                                           :relevant (holding-table unit
                                                                    (map first (variable-uses unit loop variable)))))))
      (make-exposure :reads (reverse *exposed-reads*) :must-writes (if (unreached? end) nil end)))))

(defun value-uses (unit loop variable)
  "The `variable-uses` of VARIABLE, without those by which LOOP only copies it there and back."
  (remove (lambda (`(,_ ,reference)) (and loop (reference-copy reference) (not (write-reference? reference))))
          (variable-uses unit loop variable)))

(defun must-writes-after (unit statement references written)
  "WRITTEN with what the REFERENCES of STATEMENT fill. Their uncovered reads are noted first."
  (let ((`(,writes ,reads) (partition write-reference? references)))
    (dolist (access (append-map (partial reference-accesses unit statement) reads))
      (unless (access-covered? unit access written)
        (push! (cons access written) *exposed-reads*)))
    (with-must-writes written (append-map (partial reference-must-writes unit statement) writes))))

(defun with-must-writes (written regions)
  "WRITTEN with REGIONS added, while there is room."
  (let ((added (difference (unique (map plain-region regions)) written)))
    (if (and added (< (length written) +most-must-writes+)) (append added written) written)))

(defun plain-region (region)
  "REGION as one sorted system, so that equal regions compare equal."
  (make-region :path (region-path region) :system (sort-by identity (region-constraints region))))

(defun access-covered? (unit access written)
  "Whether all that ACCESS touches lies in the regions WRITTEN."
  (let ((systems (must-write-systems (access-region access) written)))
    (and systems
         (or (member nil systems)
             (covered? (defined-for (bounded-access-system unit access) (access-region access) systems) systems))
         t)))

(defun defined-for (system region systems)
  "SYSTEM with the definitions that may matter when REGION is compared with SYSTEMS."
  (with-definitions system (list (region-constraints region) systems (remove flag-constraint? system))))

(defun must-write-systems (region written)
  "The systems of those of WRITTEN that hold whole components of REGION."
  (append-map (lambda (filled)
                (and (path-prefix? (region-path filled) (region-path region))
                     (solve-strides (region-system filled) (region-points region))))
              written))

(defun solve-strides (system points)
  "A list of SYSTEM, or an empty one. The arbitrary unknowns of a strided cover are given the values
that reach the subscripts POINTS, which must come out whole."
  (match (filter (partial varies? +arbitrary-depth+) (system-atoms system))
    (nil (list system))
    (`(,hidden . ,_)
     (let* ((placed (substitute-system system (map (lambda (`(,dim ,value)) (list (first (poly-atoms dim)) value))
                                                   (remove (partial varies? +arbitrary-depth+) points))))
            (solution (any (lambda (constraint) (solve-for hidden constraint)) placed)))
       (and solution (solve-strides (substitute-system placed `((,hidden ,solution))) nil))))))

(defun solve-for (atom constraint)
  "The value of ATOM by the equation CONSTRAINT, if that is a polynomial with integer coefficients."
  (match constraint
    (`(= ,poly)
     (let* ((coefficient (poly-coefficient poly atom))
            (others (poly- (poly* coefficient (poly-atom atom)) poly)))
       (and (integer? coefficient) (/= coefficient 0) (not (occurs? atom others))
            (match (poly-divide others coefficient) (`(,solution 0) solution) (_ nil)))))
    (_ nil)))

(defun merged-must-writes (unit construct states)
  "The regions filled on all paths and, after an IF, those filled on one, under its condition."
  (let ((common (fold intersection (first states) (rest states))))
    (if (and construct (statement-is? construct 'if) (not (jump-into-block unit)))
        (with-must-writes common
                     (append-map (lambda (written truth)
                                   (map (lambda (filled)
                                          (region-with filled
                                                       :system (append (condition-system (branch-condition unit
                                                                                                           construct)
                                                                                         truth)
                                                                       (region-system filled))))
                                        (difference written common)))
                                 states '(t nil)))
        common)))

(defun must-writes-after-loop (unit loop before end)
  "The regions filled BEFORE LOOP, and those that its iterations fill by their END."
  (let* ((span (and (do-loop? loop) (not (unreached? end)) (difference end before) (loop-span unit loop)))
         (regions (and span (span-bounds span) (iterations-done span)
                       (filter (partial same-in-every-iteration? span) (difference end before)))))
    (when regions
      (cover-by-earlier-iterations! unit loop span regions))
    (if (and regions (not (early-exit unit loop)))
        (with-must-writes before (map (lambda (region) (swept-region region span nil)) regions))
        before)))

(defun same-in-every-iteration? (span region)
  "Whether REGION changes between the iterations of SPAN with nothing but the index."
  (every (lambda (atom)
           (or (equal? atom (span-atom span))
               (matches? atom `(unknown ,(? (partial eq? +arbitrary-depth+)) . ,_))
               (not (varies? (span-depth span) atom))))
         (system-atoms (region-system region))))

(defun swept-region (region span earlier?)
  "What REGION fills over all iterations of SPAN, or over those EARLIER? than the current one."
  (let* ((hidden (arbitrary-value))
         (renaming `((,(span-atom span) ,hidden)))
         (done (iterations-done span))
         (system (append (substitute-system (append (region-system region) (span-bounds span)) renaming)
                         (and earlier? (list (greater done (poly-substitute done renaming)))))))
    (region-with region :system (match (project system (poly-atoms hidden))
                                  (`(,projected t) projected)
                                  (_ system)))))

(defun cover-by-earlier-iterations! (unit loop span regions)
  "Drop the exposed reads in LOOP that the REGIONS of its earlier iterations cover."
  (let ((earlier (delay (map (lambda (region) (swept-region region span t)) regions))))
    (set! *exposed-reads*
          (filter-map (lambda (read)
                        (let ((`(,access . ,written) read))
                          (if (inside? unit (access-statement access) loop)
                              (let ((written (append (force earlier) written)))
                                (and (not (access-covered? unit access written)) (cons access written)))
                              read)))
                      *exposed-reads*))))
