;;; Which reads in an iteration, or in a call, may see a value from before it.

(defrecord exposure "READS lists each (ACCESS REGION...) that may see an older value, with the regions
that are certainly filled before it. MUST-WRITES are those that are filled by the end." (reads must-writes))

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
                                         :restart (lambda (owner start) start) :grows t))))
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
                                           :restart (lambda (owner start) start) :grows t
                                           :relevant (holding-table unit
                                                                    (map first (variable-uses unit loop variable)))))))
      (make-exposure :reads (reverse *exposed-reads*) :must-writes (if (unreached? end) nil (merged-regions end))))))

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
  "WRITTEN with REGIONS added. They are not merged here, so that paths which meet find what they have in common."
  (append (remove (lambda (region) (member region written)) (unique (map plain-region regions))) written))

(defun merged-must-writes (unit construct states)
  "The regions filled on all paths and, after an IF, those filled on one, under its condition."
  (let* ((earlier (fold shared-tail (first states) (rest states)))
         (added (map (lambda (written) (take written (- (length written) (length earlier)))) states))
         (everywhere (fold intersection (first added) (rest added))))
    (with-must-writes (append everywhere earlier)
                      (and construct (statement-is? construct 'if) (not (jump-into-block unit))
                           (append-map (lambda (own truth)
                                         (map (partial conditional-region
                                                       (condition-system (branch-condition unit construct) truth))
                                              (merged-regions (difference own everywhere))))
                                       added '(t nil))))))

(defun shared-tail (a b)
  "The longest end that the lists A and B share as cells."
  (let ((size (min (length a) (length b))))
    (let next ((a (drop a (- (length a) size))) (b (drop b (- (length b) size))))
      (if (eq? a b) a (next (rest a) (rest b))))))

(defun conditional-region (condition region)
  "REGION where the system CONDITION holds."
  (region-with region :system (append condition (region-system region))))

(defun must-writes-after-loop (unit loop before end)
  "The regions filled BEFORE LOOP, and those that its iterations fill by their END."
  (let* ((span (and (do-loop? loop) (not (unreached? end)) (difference end before) (loop-span unit loop)))
         (regions (and span (span-bounds span) (iterations-done span)
                       (merged-regions (filter (partial same-in-every-iteration? span) (difference end before))))))
    (when regions
      (cover-by-earlier-iterations! unit loop span regions))
    (if (and regions (not (early-exit unit loop)))
        (with-must-writes before (append-map (lambda (region) (swept-regions region span nil)) regions))
        before)))

(defun same-in-every-iteration? (span region)
  "Whether REGION changes between the iterations of SPAN with nothing but the index."
  (every (lambda (atom)
           (or (equal? atom (span-atom span))
               (matches? atom `(unknown ,(? (partial eq? +arbitrary-depth+)) . ,_))
               (not (varies? (span-depth span) atom))))
         (system-atoms (region-system region))))

(defun swept-regions (region span earlier?)
  "What REGION fills over all iterations of SPAN, or over those EARLIER? than the current one."
  (let* ((hidden (arbitrary-value))
         (renaming `((,(span-atom span) ,hidden)))
         (done (iterations-done span))
         (system (append (substitute-system (append (region-system region) (span-bounds span)) renaming)
                         (and earlier? (list (greater done (poly-substitute done renaming)))))))
    (map (lambda (form) (region-with region :system form)) (filled-forms system))))

(defun cover-by-earlier-iterations! (unit loop span regions)
  "Drop the exposed reads in LOOP that the REGIONS of its earlier iterations cover."
  (let ((earlier (delay (append-map (lambda (region) (swept-regions region span t)) regions))))
    (set! *exposed-reads*
          (filter-map (lambda (read)
                        (let ((`(,access . ,written) read))
                          (if (inside? unit (access-statement access) loop)
                              (let ((written (append (force earlier) written)))
                                (and (not (access-covered? unit access written)) (cons access written)))
                              read)))
                      *exposed-reads*))))
