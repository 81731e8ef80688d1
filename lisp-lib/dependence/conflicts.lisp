;;; Whether two iterations of a loop can touch the same element.

(defrecord conflict "The access EARLIER and, in a later iteration, the access LATER meet only where one
of CASES holds. In those, the later iteration's unknowns are `other`." (earlier later cases))

(defun later-iteration-cases (span)
  "Systems of which one holds when the `other` iteration of SPAN comes after the current one."
  (let* ((step (span-step span))
         (advance (poly- (other-instance (span-depth span) (span-index span)) (span-index span))))
    (cond ((not (integer? step)) (list (list (greater step 0) (at-least advance step))
                                       (list (greater 0 step) (at-most advance step))))
          ((positive? step) `((,(at-least advance (max step 1)))))
          (else `((,(at-most advance (min step -1))))))))

(defun separating-value? (unit loop span value)
  "Whether VALUE is different in each iteration of LOOP."
  (match (filter (lambda (term) (varies? (span-depth span) term)) (poly-terms value))
    (`((,_ ,atom))
     (match atom
       (_ :when (equal? atom (span-atom span)) t)
       (`(term load ,version (part ,name ,subscript))
        (and (member name (asserted-names (assertions-in-force unit loop) 'permutation))
             (not (varies? (span-depth span) version))
             (separating-value? unit loop span subscript)))
       (_ (block-direction unit loop nil atom))))
    (_ nil)))

(defun plainly-apart? (unit loop accesses)
  "Whether ACCESSES all have one subscript in common that is different in each iteration of LOOP."
  (let ((span (loop-span unit loop)))
    (or (any (lambda (point)
               (and (every (lambda (access) (member point (region-points (access-region access)))) (rest accesses))
                    (separating-value? unit loop span (second point))))
             (region-points (access-region (first accesses))))
        (shifted-round? unit loop accesses))))

(defun interleaved? (span a b)
  "Whether some subscript of the accesses A and B steps along with SPAN, so that those of different iterations
never fall together, as with 4*i and 4*i + 1."
  (any (lambda (`(,dim ,value))
         (when-let* ((other (lookup dim (region-points (access-region b))))
                     (gap (poly- value other)))
           (and (integer? gap)
                (match (filter (partial varies? (span-depth span)) (poly-terms value))
                  (`((,stride ,atom)) (and (equal? atom (span-atom span)) (or (zero? gap) (/= (mod gap stride) 0))))
                  (_ nil)))))
       (region-points (access-region a))))

(defun meeting-system (a b depth)
  "The system for A and B touching one element, with the unknowns of B from DEPTH on taken as `other`."
  (append (access-system a) (other-instance depth (access-system b))))

(defun own-system (access shared)
  "The `access-system` of ACCESS without the facts SHARED, which it has inherited."
  (append (region-constraints (access-region access))
          (take-while (lambda (fact) (not (eq? fact (first shared)))) (access-facts access))))

(defanalysis numeric-facts (unit statement)
  "What is known when STATEMENT starts, without the outcomes of tests that say nothing of integers."
  (remove truth-constraint? (context-facts (statement-context unit statement))))

(defun meeting-within (unit around a b depth)
  "A shorter `meeting-system` for accesses within the statement AROUND. What is known before that is said once,
and the outcome of an earlier test only if it may be tested again."
  (let* ((shared (context-facts (statement-context unit around)))
         (own (append (own-system a shared) (other-instance depth (own-system b shared)))))
    (append own (if (any truth-constraint? own) shared (numeric-facts unit around)))))

(defun meeting-subscripts (a b depth)
  "The part of `meeting-system` that comes from the subscripts."
  (append (region-constraints (access-region a)) (other-instance depth (region-constraints (access-region b)))))

(defun regions-may-meet? (a b depth)
  "False when the accesses A and B are in different components or differ in a fixed subscript."
  (and (paths-meet? (access-region a) (access-region b))
       (not (any (lambda (`(,dim ,value))
                   (when-let* ((other (lookup dim (region-points (access-region b))))
                               (gap (poly- value other)))
                     (and (integer? gap) (/= gap 0) (not (varies? depth value)))))
                 (region-points (access-region a))))))

(defanalysis carried-conflict (unit loop earlier later)
  "The conflict between the access EARLIER and the access LATER in a later iteration of LOOP, or nil."
  (let* ((span (loop-span unit loop))
         (depth (span-depth span))
         (meeting (meeting-within unit loop earlier later depth))
         (system (append (packed-facts (access-region earlier) (access-region later) depth meeting) meeting))
         (subscripts (meeting-subscripts earlier later depth))
         (cases (append-map (lambda (order)
                              (possible-cases (append order (block-number-facts unit loop order subscripts) system)
                                              subscripts))
                            (later-iteration-cases span))))
    (and cases (make-conflict :earlier earlier :later later :cases cases))))

(defun distinct-accesses (accesses)
  "One of each group of ACCESSES that touch the same region in the same way."
  (let ((seen (make-table)))
    (filter (lambda (access)
              (let ((key (list (write-access? access) (access-region access))))
                (and (not (member (access-facts access) (table-ref seen key)))
                     (table-push! seen key (access-facts access)))))
            accesses)))

(defun map-carried-conflicts (unit loop accesses f)
  "Call F on each conflict that LOOP carries among ACCESSES, until it returns something true; return that."
  (and accesses
       (not (plainly-apart? unit loop accesses))
       (any (lambda (class) (map-class-conflicts unit loop class f)) (residue-classes (loop-span unit loop) accesses))))

(defun residue-classes (span accesses)
  "ACCESSES in groups that cannot meet each other. Where one subscript of them all is the same multiple of SPAN's
counter plus a constant, as in a loop unrolled by hand, they go by that constant's remainder."
  (or (any (lambda (`(,dim ,value))
             (when-let* ((`((,stride ,atom)) (filter (partial varies? (span-depth span)) (poly-terms value)))
                         (strided? (and (equal? atom (span-atom span)) (> (abs stride) 1)))
                         (gaps (map (lambda (access)
                                      (when-let (other (lookup dim (region-points (access-region access))))
                                        (poly- other value)))
                                    accesses)))
               (and (every integer? gaps)
                    (map (lambda (`(,_ . ,pairs)) (map second pairs))
                         (group-by (lambda (`(,gap ,_)) (mod gap stride)) (zip gaps accesses))))))
           (region-points (access-region (first accesses))))
      (list accesses)))

(defun map-class-conflicts (unit loop accesses f)
  "As `map-carried-conflicts`, by trying each pair of ACCESSES."
  (let* ((span (loop-span unit loop))
         (depth (span-depth span))
         (`(,writes ,reads) (partition write-access? (distinct-accesses accesses)))
         (try-pair (lambda (a b)
                     (and (regions-may-meet? a b depth)
                          (not (interleaved? span a b))
                          (not (and (has-assertions? unit) (plainly-apart? unit loop (list a b))))
                          (when-let (conflict (carried-conflict unit loop a b)) (f conflict))))))
    (or (any (lambda (write) (any (partial try-pair write) reads)) writes)
        (any (lambda (write) (any (partial try-pair write) writes)) writes)
        (any (lambda (read) (any (partial try-pair read) writes)) reads))))

(defun first-carried-conflict (unit loop accesses)
  "A conflict that LOOP carries among ACCESSES, a flow of values if there is one; or nil."
  (map-carried-conflicts unit loop accesses identity))

(defun dependence-kind-of (source sink)
  "`flow`, `anti` or `output`, from the access SOURCE to the access SINK."
  (cond ((not (write-access? source)) 'anti)
        ((write-access? sink) 'output)
        (else 'flow)))
