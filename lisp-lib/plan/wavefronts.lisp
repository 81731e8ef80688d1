;;; The phase that pipelines a loop over planes whose sweeps are in its callees. It changes the caller, the callees and
;;; the main program together.

(define +least-planes+ 4 "With fewer planes, or fewer rows in them, a pipeline is mostly filling up and running dry.")
(define +farthest-row+ 500000000 "Bands of rows up to this one, on either side of 0, are counted without overflow.")

(defrecord pipelined "The UNIT, as prepared for them, whose loops are to run as the wavefronts FRONTS." (unit fronts))

(defun may-carry-rows? (loop)
  "False if the text of LOOP shows that no iteration waits for its neighbour."
  (let* ((along? (lambda (tree) (mentions? tree (loop-index loop))))
         (rows (lambda (`(element ,name . ,subscripts)) (cons name (filter along? subscripts))))
         (stored (unique (map rows (filter along? (stored-elements loop))))))
    (or (any along? (collect-nodes '(call) loop))
        (any (lambda (element) (and (assoc (second element) stored) (not (member (rows element) stored))))
             (filter along? (collect-nodes '(element) loop))))))

(defun reaches-recurrence? (program index)
  "Whether the unit INDEX of PROGRAM, or one that it may call, has an outermost loop that `may-carry-rows?`."
  (first-reached program index 'reaches-recurrence
                 (lambda (index)
                   (and (positive? (getf (outline-of program index) :loops))
                        (any may-carry-rows?
                             (filter do-loop? (outer-loops (unit-body (unit-as-read program index)))))
                        t))))

(defun may-be-planes? (unit loop)
  "Whether LOOP is counted and has calls, and a recurrence may lie directly below it."
  (and (do-loop? loop) (contains-node? '(call) loop)
       (or (any may-carry-rows? (filter do-loop? (inner-loops loop)))
           (any (partial reaches-recurrence? (unit-program unit))
                (called-units unit (first (replace-statements (map (lambda (inner) (list inner nil)) (inner-loops loop))
                                                              (list loop))))))))

(defun plane-work-test (unit loop)
  "The `work-test` for one iteration of LOOP, since each takes a fork."
  (work-test unit (loop-with loop :to (loop-first loop))))

(defun may-pay-as-wavefront? (unit loop)
  "Whether LOOP has enough planes and work for a wavefront, and no setting or hazard forbids one."
  (and (not (order-obstacle unit loop)) (long-enough? unit loop +least-planes+) (plane-work-test unit loop)
       (with-nest-settings unit loop (lambda () (and *restructuring* *threading* (not (eq? *time-block* 0)))))))

(defun chosen-wavefront (unit loop)
  "The wavefront for LOOP, if it can have one and that is the best use of the threads; or nil."
  (match (loop-wavefront unit loop)
    ((? refusal? refusal) (when *trace-plans* (warn "~a" (refusal-text unit 'pipeline refusal))) nil)
    (front (let ((tests (wavefront-tests unit front)))
             (and (not (member 'never tests)) (not (test-obstacle unit loop tests)) (light-frame? unit front)
                  (not (starves-others? unit loop))
                  (not (any (lambda (around) (apply loop-threading (as-unblocked unit around)))
                            (cons loop (counted-loops-around unit loop))))
                  front)))))

(defun light-frame? (unit front)
  "Whether what the wavefront FRONT repeats for each band is little."
  (every (lambda (statement)
           (or (any (lambda (sweep) (member (row-sweep-statement sweep) (all-statements (list statement))))
                    (wavefront-sweeps front))
               (< (usual-work (statement-work unit statement)) +restructure-work+)))
         (loop-body (wavefront-loop front))))

(defun wavefront-tests (unit front)
  "The conditions under which the wavefront FRONT is to run, or `never` for one that cannot hold. It needs a plane and a
row, and more of them to pay."
  (let* ((loop (wavefront-loop front))
         (least (if (eq? *min-work* 0) 1 +least-planes+))
         (work (plane-work-test unit loop)))
    (append (filter-map (lambda (`(,low ,high))
                          (let ((count (plus (minus high low) 1)))
                            (cond ((proves? unit loop `(>= ,count ,least)) nil)
                                  ((proves? unit loop `(< ,count ,least)) 'never)
                                  (else (constraint->condition (at-least (expression->poly count) least))))))
                        (list (list (loop-low loop) (loop-high loop)) (wavefront-span front)))
            (and (pair? work) (list work))
            (span-limits unit front))))

(defun span-limits (unit front)
  "Conditions under which the rows of all the sweeps of FRONT can be counted together. One that does not run may have
any bounds."
  (and (rest (unique (map (lambda (ends) (map mentioned-names (map list ends))) (wavefront-ends front))))
       (let ((`(,origin ,end) (wavefront-span front)))
         (remove (partial proves? unit (wavefront-loop front))
                 `((>= ,origin (neg ,+farthest-row+)) (<= ,end ,+farthest-row+))))))

(defun unit-pipelined (unit)
  "UNIT as a pipelined, with the wavefronts of its outermost loops that have one."
  (let within ((found (make-pipelined :unit unit)) (loops (outer-loops (unit-body unit))))
    (fold (lambda (found loop)
            (or (and (may-be-planes? unit loop) (with-wavefront found loop)) (within found (inner-loops loop))))
          found loops)))

(defun with-wavefront (found loop)
  "The pipelined FOUND with a wavefront for LOOP, or for the version of it in which flags are off; or nil."
  (when-let* ((`(,quiet ,version) (as-unblocked (pipelined-unit found) loop))
              (unit (and (may-pay-as-wavefront? quiet version) (with-row-names quiet version)))
              (front (chosen-wavefront unit version)))
    (make-pipelined :unit unit :fronts (cons front (pipelined-fronts found)))))

(defun pipelined-loops (found)
  "The (UNIT-INDEX ID) of the sweeps in other units that the pipelined FOUND cuts into bands."
  (let ((unit (pipelined-unit found)))
    (remove (lambda (`(,index ,_)) (= index (unit-ref unit :index)))
            (swept-loops unit (append-map wavefront-sweeps (pipelined-fronts found))))))

(defun pipelined-callees (found &optional others?)
  "All the units that the pipelined FOUND runs on threads; with OTHERS?, those that it does not call for their sweeps."
  (let ((unit (pipelined-unit found)))
    (all-callees (unit-program unit)
                 (append-map (lambda (front)
                               (if others?
                                   (other-callees unit (loop-body (wavefront-loop front)) (wavefront-sweeps front))
                                   (called-units unit (wavefront-loop front))))
                             (pipelined-fronts found)))))

(defun can-take-band? (program index)
  "Whether the unit INDEX of PROGRAM is as it was analysed, can be changed, and runs on no other threads."
  (let ((unit (program-current-unit program index)))
    (and (member index (own-units program)) (not (called-in-parallel? unit))
         (equal? (unit-body unit) (unit-body (program-unit program index))))))

(defun compatible-pipelines (program candidates)
  "Those of the pipelined CANDIDATES that lie under no other, and whose sweeps no thread can reach with a band that is
not meant for them."
  (let ((below (append-map pipelined-callees candidates))
        (others (append-map (lambda (found) (pipelined-callees found t)) candidates)))
    (filter (lambda (found)
              (and (not (member (unit-ref (pipelined-unit found) :index) below))
                   (every (lambda (`(,index ,_)) (and (not (member index others)) (can-take-band? program index)))
                          (pipelined-loops found))))
            candidates)))

(defun pipeline-candidates (program)
  "A pipelined for each unit of PROGRAM that has a wavefront."
  (filter-map (lambda (index)
                (let ((outline (outline-of program index)))
                  (when-let* ((calls? (and (positive? (getf outline :loops)) (getf outline :callees)
                                           (not (getf outline :recursive)) (reaches-recurrence? program index)))
                              (unit (viewed (program-current-unit program index)))
                              (found (and (can-hold-band? unit) (unit-pipelined unit))))
                    (and (pipelined-fronts found) (not (called-in-parallel? unit)) found))))
              (own-units program)))

(defun wavefront-text (unit front)
  "What the comment and the report say of the wavefront FRONT."
  (let ((callees (unique (filter-map (lambda (sweep) (and (row-sweep-callee sweep) (third (row-sweep-statement sweep))))
                                     (wavefront-sweeps front)))))
    (format "~a pipelined over bands of rows~a" (display-name (loop-index (wavefront-loop front)))
            (if callees (str " of " (join (map display-name callees) ", ")) ""))))

(defun wavefront-edit (unit band front)
  "The edit that runs the loop of FRONT as that wavefront where it pays, within `edit-unit`."
  (let* ((loop (wavefront-loop front))
         (tests (wavefront-tests unit front))
         (statements (cons (new-note 'rewritten (wavefront-text unit front)) (wavefront-statements unit front band))))
    (list loop (if tests
                   (with-safe-test unit loop tests
                                   (lambda (test)
                                     (list (new-if test statements
                                                   (list (new-note 'serial "the same loop, for small sizes") loop)))))
                   statements))))

(defun starting-statement (unit)
  "The first statement that the main program UNIT runs, if a new one can go before it in every build; or nil."
  (let ((start (find (lambda (statement) (not (statement-is? statement 'declaration 'assertion))) (unit-body unit))))
    (and start (not (remark? start)) (not (statement-is? start 'boundary 'entry)) (null? (remarks-above unit start))
         (null? (statement-flags unit start)) start)))

(defun with-leading (edits statement leading)
  "EDITS, and one that puts the statements LEADING before what they make of STATEMENT."
  `(,@edits (,statement (,@leading ,@(replace-statements edits (list statement))))))

(defun banded-unit (unit block fronts ids)
  "UNIT with the band that BLOCK holds: for its wavefronts FRONTS, for its sweeps with IDS and, in a main program, to be
cleared. It is nil if something could not stand where it must."
  (let* ((loops (map (partial find-statement unit) ids))
         (start (and (eq? (unit-kind unit) 'program) (starting-statement unit)))
         (changed (with-band unit block
                             (lambda (band)
                               (let ((edits (append (map (partial wavefront-edit unit band) fronts)
                                                    (and loops (banded-callee-edits unit loops band)))))
                                 (if start
                                     (with-leading edits start (map (lambda (part) (new-assignment part 0)) band))
                                     edits))))))
    (and (or start (not (eq? (unit-kind unit) 'program))) (not (edit-obstacle unit changed))
         (fold (lambda (changed `(,loop ,text)) (record-action changed loop text :threaded t))
               (public-form (with-matched-kinds unit changed))
               (append (map (lambda (front) (list (wavefront-loop front) (wavefront-text unit front))) fronts)
                       (map (lambda (loop) (list loop "cut into bands for a caller's pipeline")) loops))))))

(defun band-block (program units)
  "A name for a new COMMON block of the UNITS of PROGRAM."
  (let next ((number 1))
    (let ((name (if (= number 1) 'telaio_band (symbol-append 'telaio_band number))))
      (if (or (program-definitions program name) (any (lambda (unit) (name-taken? unit name)) units)
              (any (lambda (index) (let ((outline (outline-of program index)))
                                     (member name (cons (getf outline :name) (getf outline :commons)))))
                   (range (program-size program))))
          (next (1+ number))
          name))))

(defun banded-units (program chosen main)
  "The changed units for the pipelined CHOSEN of PROGRAM, whose main program is MAIN; nil if one cannot be changed."
  (let* ((owners (map (lambda (found) (list (unit-ref (pipelined-unit found) :index) found)) chosen))
         (sweeps (group-by first (unique (append-map pipelined-loops chosen))))
         (indices (unique (append (map first owners) (map first sweeps) (list main))))
         (units (map (lambda (index) (if-let (found (lookup index owners))
                                         (pipelined-unit found)
                                         (viewed (program-current-unit program index))))
                     indices))
         (block (band-block program units))
         (changed (map (lambda (index unit)
                         (banded-unit unit block (when-let (found (lookup index owners)) (pipelined-fronts found))
                                      (map second (cdr (assoc index sweeps)))))
                       indices units)))
    (and (every identity changed) changed)))

(defun kept-in-parallel (unit)
  "UNIT knowing that a pipeline runs it on threads."
  (unit-with unit :per-thread (per-thread-data-with (or (unit-ref unit :per-thread) (make-per-thread-data))
                                                    :in-parallel t)))

(defphase wavefronts (program)
  "Pipeline the loops over planes that call sweeps over rows, where each row waits for the one before."
  (when-let* ((whole? (and (phase-enabled? 'thread) (program-complete? program)))
              (main (find (lambda (index) (eq? (getf (outline-of program index) :kind) 'program)) (own-units program)))
              (chosen (compatible-pipelines program (pipeline-candidates program)))
              (open? (not (intersection '(varies-with-openmp opaque-declarations)
                                        (getf (outline-of program main) :attributes))))
              (changed (banded-units program chosen main)))
    (for-each program-store-unit! changed)
    (let ((banded (unique (map first (append-map pipelined-loops chosen))))
          (callees (intersection (unique (append-map pipelined-callees chosen)) (own-units program))))
      (dolist (index (union callees (map (lambda (found) (unit-ref (pipelined-unit found) :index)) chosen)))
        (let ((unit (with-changed-callees (program-current-unit program index) banded)))
          (program-store-unit! (if (member index callees) (kept-in-parallel unit) unit)))))))
