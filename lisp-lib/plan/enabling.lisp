;;; The phases that rewrite a loop only so that it can be threaded.

(defun only-when-useful? ()
  "Whether a scalar phase is to change the text only where a loop gains: it does so when `thread` is on."
  (phase-enabled? 'thread))

(defun gains-threads? (unit loop)
  "Whether LOOP, or a loop around it, can be threaded in UNIT."
  (any (lambda (around) (and (do-loop? around) (will-thread? unit around)))
       (cons (find-loop unit loop) (statement-ancestors unit loop))))

(defun gains-plan? (unit loop)
  "Whether LOOP is within a nest of UNIT that will be restructured, or bounds a loop that is."
  (or (within-plan? unit loop)
      (any (lambda (inner) (and (mentions? (loop-control inner) (loop-index loop)) (within-plan? unit inner)))
           (rest (nest-loops (find-loop unit loop))))))

(defphase raise-loops (unit)
  "Turn counted DO WHILE and GOTO loops into DO loops, where that lets them be threaded or restructured."
  (if (and (or (contains-node? '(while) (unit-body unit)) (not (set-empty? (backward-labels unit))))
           (not (flow-obstacle unit)) (not (unit-has? unit 'varies-with-openmp)))
      (let* ((`(,all ,raised) (raised-unit unit empty-set))
             (idle (and (only-when-useful?)
                        (remove (lambda (`(,id ,loop))
                                  (or (gains-threads? all loop) (gains-plan? all loop)
                                      (gains-fusion? all loop (statement-is? (find-statement unit id) 'while))))
                                raised)))
             (`(,final ,kept) (if idle (raised-unit unit (list->set (map first idle))) (list all raised))))
        (fold (lambda (unit `(,_ ,loop)) (record-action unit loop "raised to a DO loop")) final kept))
      unit))

(defun counted-text (loop counted)
  "What the report says of writing the DO CONCURRENT LOOP as the nest COUNTED."
  (str "written as DO loops over "
       (join (map (compose display-name loop-index) (take (perfect-nest counted) (length (fourth loop)))) ", ")))

(defun gains-stride? (unit loop counted)
  "Whether the nest COUNTED of UNIT has better strides than the DO CONCURRENT LOOP, whose first index a compiler may
make the innermost, and is proved to do the same in either order."
  (let* ((controls (controls-by-stride loop))
         (levels (reverse (take (perfect-nest counted) (length controls))))
         (written (map (lambda (control) (loop-index (nth (index-of control controls) levels))) (fourth loop))))
    (and *restructuring* (phase-enabled? 'interchange)
         (not (equal? (first controls) (first (fourth loop))))
         (worth-restructuring? unit counted)
         (long-enough? unit (first levels))
         (not (any (partial permutation-obstacle unit counted) (list written (reverse written)))))))

(defun frees-outer-loop? (unit changed counted)
  "Whether a loop around COUNTED will be threaded in CHANGED, and would not be in UNIT, where it is a DO CONCURRENT."
  (any (lambda (around)
         (and (do-loop? around) (will-thread? changed around) (not (will-thread? unit (find-loop unit around)))))
       (statement-ancestors changed counted)))

(defphase concurrent (unit)
  "Write as counted loops the DO CONCURRENT loops that can then be threaded, or have a better stride."
  (fold (lambda (unit loop)
          (let ((`(,changed ,counted) (if (and (open-to-directives? unit loop)
                                               (every (lambda (remark) (statement-is? remark 'assertion))
                                                      (remarks-above unit loop)))
                                          (as-counted-loop unit (find-loop unit loop))
                                          (list unit loop))))
            (cond ((not (do-loop? counted)) unit)
                  ((will-thread? changed counted)
                   (record-action changed counted (counted-text loop counted) :threaded (phase-enabled? 'thread)))
                  ((or (frees-outer-loop? unit changed counted) (gains-stride? changed loop counted))
                   (record-action changed counted (counted-text loop counted)))
                  (else unit))))
        unit
        (and (contains-node? '(do-concurrent) (unit-body unit))
             (filter (lambda (statement) (and (statement-is? statement 'do-concurrent)
                                              (not (contains-node? '(do-concurrent)
                                                                   (map statement-header
                                                                        (statement-ancestors unit statement))))))
                     (unit-statements unit)))))

(defun hiding-calls (unit loop)
  "The calls in LOOP that write, under a global name, an array that LOOP itself uses too."
  (unique (append-map (lambda (variable)
                        (let ((`(,hidden ,direct)
                               (partition (compose reference-indirect second) (variable-uses unit loop variable))))
                          (and direct (any write-use? hidden) (map first hidden))))
                      (written-variables unit loop))))

(defun with-inlining (unit loops)
  "UNIT with the calls inlined that keep one of LOOPS, or of the loops in them, from being threaded."
  (fold (lambda (unit old)
          (let* ((loop (find-loop unit old))
                 (calls (and (any global-variable? (unit-variables unit)) (open-to-directives? unit loop)
                             (not (order-obstacle unit loop))
                             (hiding-calls unit loop)))
                 (changed (and calls (not (any (partial inlining-obstacle unit) calls)) (work-test unit loop)
                               (not (loop-threading unit loop))
                               (fold inline-call unit calls))))
            (if (and changed (will-thread? changed (find-loop changed loop)))
                (record-action changed loop (str "inlined " (join (unique (map third calls)) ", ")))
                (with-inlining unit (inner-loops loop)))))
        unit (filter (partial contains-node? '(call)) loops)))

(defphase inline (unit)
  "Inline the small subroutines whose use of a global work array keeps a loop from being threaded, and the PURE
procedures whose own loops can then be."
  (if (flow-obstacle unit)
      unit
      (with-pure-inlining (with-inlining unit (outer-loops (unit-body unit))))))

(defun only-counters-refused? (unit loop)
  "Whether the scalars that keep LOOP serial are all counters."
  (every (lambda (variable)
           (or (not (plain-scalar? variable)) (member (variable-name variable) (induction-variables unit loop))
               (sound-sharing unit loop variable)))
         (variables-to-share unit loop)))

(defun worth-counting? (unit loop)
  "Whether LOOP has counters that can be put in closed form, and might then be threaded."
  (and (not (closed? unit loop)) (not (order-obstacle unit loop))
       (or (not (only-when-useful?)) (not (or (calls-loops? unit loop) (along-given-matrix? unit loop))))
       (not (induction-obstacle unit loop))
       (or (not (only-when-useful?)) (and (work-test unit loop) (only-counters-refused? unit loop)))))

(defun loops-to-count (unit loops)
  "Those of LOOPS, or of the loops in them, that can be threaded once their counters are in closed form."
  (when-let (advancing (filter advances-counter? loops))
    (let* ((candidates (filter (partial worth-counting? unit) advancing))
           (trial (and (only-when-useful?) (counted-by-closed-forms unit candidates)))
           (chosen (filter (lambda (loop) (or (not trial) (will-thread? trial (find-loop trial loop)))) candidates)))
      (append chosen (loops-to-count unit (append-map inner-loops (difference advancing chosen)))))))

(defun advances-counter? (loop)
  "Whether LOOP holds an assignment that adds to a scalar."
  (any (lambda (node)
         (matches? node `(assign ,_ (var ,name) (,(or '+ '-) . ,(? (lambda (terms) (mentions? terms name)))))))
       (collect-nodes '(assign) loop)))

(defphase inductions (unit)
  "Compute counters from the loop index, where that lets a loop be threaded."
  (let ((loops (and (not (flow-obstacle unit)) (loops-to-count unit (outer-loops (unit-body unit))))))
    (fold (lambda (changed loop) (record-action changed loop "counters computed from the index"))
          (counted-by-closed-forms unit loops)
          loops)))
