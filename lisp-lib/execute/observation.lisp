;;; `explain --observe`: what one run shows of the loops that analysis left serial.

(defrecord sighting "What has been seen of the serial LOOP of UNIT. WORST is a table from each variable
that keeps it serial to `none`, `reuse` or `flow`, and from :iterations to the most that it has run."
  (unit loop worst))

(defun assertable-variables (unit loop)
  "The names of the variables that keep LOOP serial, if assertions on them would free it."
  (let ((refusals (and (not (loop-obstacle unit loop))
                       (filter-map (partial variable-refusal unit loop) (variables-to-share unit loop)))))
    (and (every (lambda (refusal) (and (member (refusal-kind refusal) '(dependence last-value))
                                       (find-variable unit (refusal-variable refusal))))
                refusals)
         (map refusal-variable refusals))))

(defun named-areas (sighting name)
  "The numbers of the areas that the variable or part NAME of the unit of SIGHTING has now."
  (let ((`(,base . ,path) (map first (designator-parts (spelled-out (sighting-unit sighting) `(var ,name))))))
    (parameterize ((*access-watchers* nil))
      (unique (operand-areas (name-operand base) (map member-name path))))))

(defun operand-areas (operand path)
  "The numbers of the areas that hold OPERAND or, if there is a PATH of components, that part of it."
  (let ((view (pointee operand)))
    (cond ((not (view? view)) nil)
          ((eq? (first (view-type view)) 'derived)
           (append-map (lambda (element)
                         (append-map (lambda (`(,entry . ,_))
                                       (and (if path (eq? (second entry) (first path))
                                                (not (symbol-has? entry 'pointer)))
                                            (operand-areas (component-operand element (second entry)) (rest path))))
                                     (components-of element)))
                       (element-views view)))
          (else (map (compose storage-number view-storage) (if (view-locate view) (element-views view) (list view)))))))

(defun conflict-watcher (sighting iteration)
  "A watcher for one run of the loop of SIGHTING. The function ITERATION tells which is running."
  (let ((names (list->table (append-map (lambda (name)
                                          (map (lambda (area) (list area name)) (named-areas sighting name)))
                                        (remove keyword? (table-keys (sighting-worst sighting))))))
        (worst (sighting-worst sighting))
        (shadow (make-table)))
    (lambda (view offset write?)
      (when-let (name (table-ref names (storage-number (view-storage view))))
        (let ((`(,written ,read) (table-ref shadow (cell-key view offset) '(nil nil)))
              (other? (lambda (earlier) (and earlier (/= earlier (iteration))))))
          (cond ((and (not write?) (other? written)) (table-set! worst name 'flow))
                ((and write? (or (other? written) (other? read)) (not (eq? (table-ref worst name) 'flow)))
                 ;; A private copy would not hold the value from before the loop.
                 (table-set! worst name (if written 'reuse 'flow))))
          (table-set! shadow (cell-key view offset)
                      (if write? (list (iteration) read) (list written (or read (iteration))))))))))

(defun loop-observer (sightings)
  "A `*loop-observer*` that fills the table SIGHTINGS."
  (let ((running nil))
    (lambda (loop event)
      (let* ((unit (viewed (running-unit)))
             (loop (find-loop unit loop))
             (sighting (table-ensure! sightings (list (unit-ref unit :index) (statement-id loop))
                                      (lambda () (when-let (names (assertable-variables unit loop))
                                                   (make-sighting :unit unit :loop loop
                                                                  :worst (list->table (map (lambda (name)
                                                                                             (list name 'none))
                                                                                           names))))))))
        (when sighting
          (case event
            ((start) (let ((counter (list->vector '(0))))
                       (push! counter running)
                       (push! (conflict-watcher sighting (lambda () (vector-ref counter 0))) *access-watchers*)))
            ((next) (vector-set! (first running) 0 (1+ (vector-ref (first running) 0))))
            (else (pop! *access-watchers*)
                  (table-set! (sighting-worst sighting) :iterations
                              (max (vector-ref (pop! running) 0)
                                   (table-ref (sighting-worst sighting) :iterations 0))))))))))

(defun observed-loops (units)
  "Run the program UNITS, and return (FILE LINE ITERATIONS ASSERTION...) for each serial loop in which that
run met no conflict. This is evidence from one input, and no proof.

(map cddr (observed-loops (fortran_front_end \"examples/scatter.f90\"))) => ((50 \"independent(a)\"))"
  (let ((sightings (make-table)))
    (parameterize ((*loop-observer* (loop-observer sightings)) (*access-watchers* nil))
      (execute units))
    (filter-map (lambda (sighting)
                  (when-let* ((iterations (table-ref (sighting-worst sighting) :iterations))
                              (all (and (> iterations 1) (observed-advice sighting))))
                    (let ((unit (sighting-unit sighting)) (loop (sighting-loop sighting)))
                      `(,(statement-file unit loop) ,(statement-line unit loop) ,iterations
                        ,@(map (lambda (advice)
                                 (format "~a(~a)" (advice-kind advice) (fortran-text (advice-argument advice))))
                               all)))))
                (filter identity (table-values sightings)))))

(defun observed-advice (sighting)
  "The advice that the run bears out for the loop of SIGHTING, if it would be accepted and would free that loop."
  (let* ((unit (sighting-unit sighting))
         (loop (sighting-loop sighting))
         (seen (remove (compose keyword? first) (table->list (sighting-worst sighting))))
         (all (map (lambda (`(,name ,worst))
                     (make-advice :kind (if (and (eq? worst 'none) (variable-shape (find-variable unit name)))
                                            'independent
                                            'private)
                                  :argument `(var ,name)))
                   seen)))
    (and (not (member 'flow (map second seen)))
         (not (any (partial discards-result? unit loop) all))
         (apart-from-caches (frees? (advised-unit unit loop all) loop all))
         all)))

(defun observe-command (program)
  "Print the `observed-loops` of PROGRAM."
  (let ((units (program-units program)))
    (unless (any (lambda (unit) (eq? (unit-kind unit) 'program)) units)
      (user-error "--observe needs a main program to run"))
    (let ((found (blaming-user (observed-loops units))))
      (println (if found
                   "Evidence from one run, not proof. No assertion has been applied."
                   "The run bears out no assertion that would free a serial loop."))
      (dolist (`(,file ,line ,iterations . ,assertions) found)
        (println (format "~a:~a: no conflict in up to ~a iterations; if that holds for every input, consider ~a" file
                         line iterations
                         (join (map (partial str "!$telaio ") assertions) " and ")))))))
