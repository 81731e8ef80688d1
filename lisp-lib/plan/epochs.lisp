;;; Which time loops are cut into epochs: those whose sweeps then form a pipeline, or whose members then go by strips.

(define +shortest-epoch+ 16 "Fewer steps make too few blocks to keep threads busy in a pipeline.")

(defun with-epochs (unit)
  "UNIT with epochs for the time loops that gain a pipeline by them."
  (fold (lambda (unit old)
          (or (when-let* ((loop (find-statement unit (statement-id old)))
                          (timetable (and (may-gain-epochs? unit loop) (loop-timetable unit loop))))
                (and (worth-epochs? unit timetable) (in-epochs unit timetable)))
              unit))
        unit
        (and *threading* (not (unit-ref unit :adds-atomically))
             (filter (lambda (statement) (and (statement-is? statement 'do 'while) (rest (last statement))))
                     (unit-statements unit)))))

(defun may-gain-epochs? (unit loop)
  "Whether the text of LOOP has sweeps over one grid, and something else that keeps them from a pipeline."
  (let ((body (last loop)))
    (and (or (not (do-loop? loop))
             (any (lambda (statement) (matches? statement (or `(if . ,_) `(assign ,_ (var ,_) ,_)))) body))
         (every (lambda (statement) (or (statement-is? statement 'if 'assign) (may-sweep? unit statement))) body)
         (any (partial may-sweep? unit) body) (not (static-locals? unit)))))

(defun worth-epochs? (unit timetable)
  "Whether the sweeps of TIMETABLE are like those of a pipeline, its events may be rare, and it has no pipeline yet."
  (let* ((loop (timetable-loop timetable))
         (sweeps (timetable-sweeps timetable)))
    (and (or (not (do-loop? loop))
             (and (not (equal? sweeps (loop-body loop))) (steps-in-time? unit (loop-with loop :body sweeps))
                  (long-enough? unit loop +shortest-epoch+)))
         (every (lambda (event) (>= (or (event-period unit event) +shortest-epoch+) +shortest-epoch+))
                (timetable-events timetable))
         (not (any (lambda (sweep) (matches? sweep `(assign ,_ (var ,_) ,(? (partial folds? unit))))) sweeps))
         (every (partial window-weight unit) sweeps)
         (open-to-fusion? unit loop) (not (closed? unit loop))
         (not (and (do-loop? loop) (or (left-to-members? unit loop) (becomes-pipeline? unit loop)))))))

(defun event-period (unit event)
  "About how many steps lie between two runs of the branch of EVENT, if its text tells; else nil."
  (let ((end (last (first (statement-blocks event)))))
    (if (and end (not (falls-through? unit end)) (not (statement-is? end 'cycle)))
        +longest-bare-epoch+
        (any (match-lambda (`(intrinsic ,(or 'mod 'modulo) ,_ ,period) (constant-value unit period)) (_ nil))
             (collect-nodes '(intrinsic) (fourth event))))))

(defun in-epochs (unit timetable)
  "UNIT with the loop of TIMETABLE in epochs, if their steps then get a plan; else nil. Where events may be frequent,
short epochs take a loop of their own."
  (let* ((loop (timetable-loop timetable))
         (steps nil)
         (run (lambda (inner)
                (set! steps inner)
                (list (if (every (partial event-period unit) (timetable-events timetable))
                          inner
                          (new-if `(>= ,(loop-last inner) ,+shortest-epoch+) (list inner)
                                  (duplicate-statements unit (list inner)))))))
         (changed (edit-unit unit (lambda () `((,loop ,(epoch-statements unit timetable run)))))))
    (and (not (edit-obstacle unit changed))
         (or (left-to-members? changed (find-loop changed steps)) (becomes-pipeline? changed (find-loop changed steps)))
         (record-action changed loop "steps counted ahead in epochs" :threaded t))))

(defun becomes-pipeline? (unit loop)
  "Whether the phase `fusion` or `restructure` will make a pipeline of the counted LOOP."
  (if-let (best (first (time-candidates unit loop)))
      (of-kinds (list best) 'pipeline 'plain-pipeline)
      (planned-pipeline unit loop)))
