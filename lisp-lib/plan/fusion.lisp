;;; The candidates for a window are its sweeps joined where they keep in step,
;;; those in bands of rows, and those in a pipeline of time steps. `predicted-cycles` chooses among them.

(defrecord fused-window "A candidate for DRAFT: the body of NEST takes its place if the conditions GUARD hold. It takes
CYCLES. TEXTS say what was done. Its KIND is `joined`, `banded` or `pipeline`; or else it stands for what is done in
another way, as a `plain-pipeline` of the user's own loops or as `rotated` time levels."
  (draft kind nest guard cycles texts))

(defrecord joined-window "The NEST of a draft with each group of sweeps as the body of a loop that runs once. GROUPS
has (LOOP SWEEP-GROUP) for those, and SCALARS the arrays that scalars now stand for." (nest groups scalars))

(defun joined-draft (draft)
  "The joined-window for DRAFT, or nil if it has no two sweeps that go together."
  (let* ((nest (draft-nest draft))
         (items (grouped-statements nest (loop-body (nest-loop nest))))
         (groups nil)
         (statements (lambda (item)
                       (if (sweep-group? item)
                           (let ((loop (once-loop! nest 'group (joined-group nest item))))
                             (push! (list loop item) groups)
                             `(,@(sweep-group-before item) ,loop ,@(sweep-group-after item)))
                           (list item)))))
    (and (any sweep-group? items)
         (let ((joined (edit-unit nest (lambda ()
                                         `((,(nest-loop nest)
                                            (,(loop-with (nest-loop nest) :body (append-map statements items)))))))))
           (make-joined-window :nest joined :groups (reverse groups))))))

(defun grid-variable? (nest variable)
  "Whether VARIABLE of NEST stands for a flattened array."
  (symbol-ref (find-symbol nest (variable-name variable)) :grid))

(defun own-buffer? (nest variable)
  "Whether the array VARIABLE of NEST is one that telaio has added."
  (and (variable-has? variable 'new) (not (grid-variable? nest variable))))

(defun spare-arrays (draft nest)
  "The arrays that NEST, which comes from DRAFT, writes and that nothing else reads."
  (filter (lambda (variable)
            (and (variable-shape variable)
                 (or (own-buffer? nest variable) (member (variable-name variable) (draft-spare draft)))))
          (written-variables nest (nest-loop nest))))

(defun with-scalars (unit draft joined guarded?)
  "JOINED with scalars for the arrays that only pass from statement to statement. Unless the window is GUARDED?, so that
its text stays, UNIT must name them elsewhere: none is to be left unused."
  (let* ((nest (joined-window-nest joined))
         (stays? (lambda (variable)
                   (or guarded? (own-buffer? nest variable) (global-variable? variable)
                       (> (mention-count (variable-name variable) (unit-body unit))
                          (mention-count (variable-name variable) (sweep-window-statements (draft-window draft)))))))
         (arrays (filter (lambda (variable) (and (contracting-loops nest variable) (stays? variable)))
                         (spare-arrays draft nest))))
    (joined-window-with joined :nest (contracted-unit nest arrays) :scalars arrays)))

(defun group-loops (joined)
  "The loops that hold the groups of JOINED, as they now are."
  (map (compose (partial find-loop (joined-window-nest joined)) first) (joined-window-groups joined)))

(defun with-groups (joined &optional (replacement loop-body))
  "The nest of JOINED with what REPLACEMENT returns for the loop of each group, within `edit-unit`."
  (edit-unit (joined-window-nest joined)
             (lambda () (map (lambda (loop) (list loop (replacement loop))) (group-loops joined)))))

(defun window-cycles (draft nest)
  "The `predicted-cycles` of NEST, which comes from DRAFT. Its loop is serial, and runs several times."
  (let* ((repeated (lambda (nest)
                     (let* ((body (substitute (draft-sizes draft) (unit-body nest))) (loop (last body)))
                       (unit-with nest :body `(,@(butlast body)
                                               ,(loop-with loop :body (cons (new-directive 'flush) (loop-body loop))
                                                           :to (if (sweep-window-loop (draft-window draft))
                                                                   (loop-last loop)
                                                                   +unknown-trips+)))))))
         (base (repeated (draft-nest draft))))
    (predicted-cycles base (unit-body base) :nest (repeated nest))))

(defun fusion-guard (joined)
  "(CONDITION...) in a list, under which the heaviest sweep of JOINED has work for threads; or nil if it has not."
  (let* ((nest (joined-window-nest joined))
         (work (work-test nest (max-by (lambda (loop) (usual-work (statement-work nest loop)))
                                       (filter do-loop? (append-map loop-body (group-loops joined)))))))
    (cond ((eq? work t) '(nil))
          (else (and work (invariant-in? nest (nest-loop nest) work) `((,work)))))))

(defun joined-texts (joined how)
  "What was done to make JOINED, whose sweeps are fused HOW."
  (cons (format "~a sweeps fused~a"
                (length (append-map (compose sweep-group-sweeps second) (joined-window-groups joined))) how)
        (arrays-text (joined-window-nest joined) "without storing ~a" (joined-window-scalars joined))))

(defun arrays-text (nest template variables)
  "A list of TEMPLATE filled with the user's names for VARIABLES of NEST; nil if there are none."
  (when-let (names (filter-map (lambda (variable)
                                 (and (not (own-buffer? nest variable)) (display-name (variable-label variable))))
                               variables))
    (list (format template (join names ", ")))))

(defun joined-candidate (draft joined guard)
  "The candidate that only joins the sweeps of DRAFT that keep in step, or nil if none do."
  (let ((nest (with-groups joined)))
    (and (joins-any? joined)
         (make-fused-window :draft draft :kind 'joined :nest nest :guard guard :cycles (window-cycles draft nest)
                            :texts (joined-texts joined "")))))

(defun with-own-statements (nest)
  "NEST `as-if-written`, if all its sweeps come from callees. A plan needs one of the user's statements to be for."
  (if (hot-statements nest (nest-loop nest))
      nest
      (parameterize ((*unwritten* 0)) (unit-with nest :body (as-if-written (unit-body nest))))))

(defun pipelined-candidate (draft joined)
  "The candidate that takes the steps of the time loop of DRAFT through the sweeps of JOINED, if any, as a pipeline."
  (let* ((nest (with-own-statements (if joined (with-groups joined) (draft-nest draft))))
         (loop (nest-loop nest)))
    (when-let* ((plan (any (lambda (hot) (when-let (chain (chain-from nest loop hot)) (time-plan nest chain hot)))
                           (take (hot-statements nest loop) 1)))
                (proposal (scored-proposal nest empty-set plan)))
      (make-fused-window :draft draft :guard (size-guard nest proposal)
                         :nest (unit-with (proposal-nest proposal)
                                          :body (as-unwritten (unit-body (proposal-nest proposal))))
                         :kind (if (or (draft-opened? draft) (and joined (joins-any? joined)))
                                   'pipeline 'plain-pipeline)
                         :cycles (window-cycles draft (proposal-nest proposal))
                         :texts (append (and joined (joins-any? joined) (joined-texts joined ""))
                                        (list (plan-text (proposal-nest proposal))))))))

(defun joins-any? (joined)
  "Whether some sweeps of JOINED have become one."
  (any (lambda (loop `(,_ ,group)) (< (length (loop-body loop)) (length (sweep-group-sweeps group))))
       (group-loops joined) (joined-window-groups joined)))

(defun rotated-candidate (unit draft joined)
  "A stand-in for what DRAFT comes to if time levels that it copies trade places, and JOINED, if any, is fused; or nil."
  (when-let* ((window (draft-window draft))
              (loop (first (statement-ancestors unit (first (sweep-window-statements window)))))
              (found (and (statement-is? loop 'do 'while)
                          (filter (lambda (`(,statements ,_))
                                    (intersection statements (sweep-window-statements window)))
                                  (loop-rotations unit loop))))
              (copies (map (lambda (copy) (map variable-name (list (level-copy-target copy) (level-copy-source copy))))
                           (append-map rotation-chain (append-map second found))))
              (nest (if joined (with-groups joined) (draft-nest draft))))
    (let ((kept (rewrite-statements (match-lambda
                                     (`(assign ,_ (element ,a . ,_) (element ,b . ,_)) :when (member (list a b) copies)
                                      nil)
                                     (`(do ,_ ,_ ,_ ,_ ,_ ,_ nil) nil)
                                     (other (list other)))
                                    (loop-body (nest-loop nest)))))
      (make-fused-window :draft draft :kind 'rotated :cycles (window-cycles draft (with-loop-body nest kept))
                         :texts (map (compose rotation-text second) found)))))

(defun window-candidates (unit draft)
  "The candidates for DRAFT, a window of UNIT, from the boldest. A time loop has none unless it can be a pipeline."
  (let* ((plain (joined-draft draft))
         (guard (and plain (fusion-guard plain)))
         (joined (and guard (with-scalars unit draft plain (or (first guard) (draft-conditions draft)))))
         (pipelined (and (sweep-window-loop (draft-window draft)) (pipelined-candidate draft joined))))
    (and (if (sweep-window-loop (draft-window draft)) pipelined joined)
         (filter identity (list pipelined (rotated-candidate unit draft joined)
                                (and joined *threading* (phase-enabled? 'thread)
                                     (banded-candidate draft joined (first guard)))
                                (and joined (joined-candidate draft joined (first guard))))))))

(defun weighted-cycles (candidate)
  "The cycles of CANDIDATE, with a handicap for those that take more text, and that gain only where no cache holds the
grid. That counts twice if its size is not known."
  (* (fused-window-cycles candidate)
     (expt +least-gain+ (case (fused-window-kind candidate)
                          ((rotated plain-pipeline) 0)
                          ((joined) 1)
                          ((banded) (if (fused-window-guard candidate) 2 1))
                          (else (if (fused-window-guard candidate) 3 1))))))

(defun window-gain (candidate)
  "How many times as fast as its draft CANDIDATE is predicted to be."
  (let ((draft (fused-window-draft candidate)))
    (/ (window-cycles draft (draft-nest draft)) (max 1.0 (fused-window-cycles candidate)))))

(defun best-fusion (unit draft)
  "The fastest candidate for DRAFT, if its gain is clear; with --min-work 0, the boldest."
  (when-let (candidates (window-candidates unit draft))
    (let ((unfused (window-cycles draft (draft-nest draft))) (best (min-by weighted-cycles candidates)))
      (when *trace-plans*
        (dolist (candidate candidates)
          (warn "~a:~a: ~a: predicted gain ~a" (unit-name unit)
                (statement-line unit (first (sweep-window-statements (draft-window draft))))
                (join (fused-window-texts candidate) ", ")
                (/ (round (* 100 (window-gain candidate))) 100.0))))
      (cond ((eq? *min-work* 0) (first candidates))
            ((< (* +least-gain+ (fused-window-cycles best)) unfused) best)
            (else nil)))))
