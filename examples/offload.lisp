;;; telaio parallelize examples/offload.f90 --script examples/offload.lisp
;;; A phase that sends the outermost parallel loops to a device, with the sections that they use.

(defun clause (word modifier expression) `(clause ,word ,modifier ,expression))

(defun contiguous (section)
  "SECTION with whole dimensions but for the last, as a MAP clause needs."
  (match section
    (`(element ,array . ,ranges)
     `(element ,array ,@(map (constantly '(range nil nil nil)) (rest ranges)) ,(last ranges)))
    (_ section)))

(defun data-clause (sections sharing)
  "The clause for one variable, `none` if it needs none, or nil if the loop must stay on the host."
  (let ((own (filter (lambda (section) (eq? (first section) (first sharing))) sections)))
    (match (list sharing (map rest own))
      (`((,_ index) ,_) 'none)
      (`((,name reduction ,operator) ((,_ (var ,_)) . ,_)) (clause 'reduction operator `(var ,name)))
      (`((,name ,(and kind (or 'private 'firstprivate))) ((,_ (var ,_)) . ,_)) (clause kind nil `(var ,name)))
      (`((,name shared) ((read (var ,_)))) (clause 'map 'to `(var ,name)))
      (`((,_ shared) ((read ,(and section `(element . ,_))))) (clause 'map 'to (contiguous section)))
      ((or `((,_ shared) ((write ,(and section `(element . ,_)))))
           `((,_ shared) ((read ,section) (write ,(and section `(element . ,_))))))
       (clause 'map 'tofrom (contiguous section)))
      (`((,name shared) ((read (element . ,_)) (write ,_))) (clause 'map 'tofrom `(var ,name)))
      (_ nil))))

(defun offloaded (unit statement)
  "The edits that put a directive on STATEMENT, or else on the outermost loops in it that can have one."
  (let ((clauses (and (do-loop? statement) (loop-parallel? unit statement)
                      (not (contains-node? '(call function bound-call bound-function component io stop) statement))
                      (map (partial data-clause (loop-sections unit statement)) (loop-data-sharing unit statement)))))
    (if (and clauses (every identity clauses))
        `((,statement (,(apply new-statement 'omp 'target 'teams 'distribute 'parallel 'do (without 'none clauses))
                       ,statement)))
        (append-map (partial offloaded unit) (flatten-once (statement-blocks statement))))))

(defphase offload (unit)
  "Put `omp target` on the outermost parallel loops."
  (if (any directive? (unit-statements unit))
      unit
      (edit-unit unit (lambda () (append-map (partial offloaded unit) (unit-body unit))))))

(set-phases! '(offload))
