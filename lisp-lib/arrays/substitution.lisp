;;; Forward substitution. A local array that the next statements read shifted, or along a dimension, cannot be a scalar
;;; in a fused loop. If nothing else reads it, its elements are computed where they are read, from the operands as they
;;; were.

(defun substituting-run (unit body)
  "The run with which the statements BODY start, if it can do without the arrays that the first of them assign."
  (when-let (sources (and (not *strict-fp*) (substitutable-statements unit body)))
    (let try ((count (length sources)))
      (and (positive? count)
           (or (and (read-out-of-step? unit (take sources count) (drop body count))
                    (run-without unit (take sources count) (drop body count)))
               (try (1- count)))))))

(defun substitutable-statements (unit body)
  "The leading statements of BODY that each assign a local array which neither they nor those before them mention."
  (let next ((body body) (names nil))
    (match (first body)
      (`(assign ,_ (,(or 'var 'element) ,name . ,subscripts) ,value)
       :when (and (symbol-ref (find-symbol unit name) :shape) (not (member name names))
                  (not (mentions? (list subscripts value) name))
                  (every (lambda (subscript) (matches? subscript `(range ,_ ,_ nil))) subscripts)
                  (private-array? unit `(var ,name)) (not (lowered-before? unit (first body))))
       (cons (first body) (next (rest body) (append (mentioned-names (first body)) names))))
      (_ nil))))

(defun assigned-name (statement)
  "The name of the variable that the assignment STATEMENT stores into."
  (designator-name (third statement)))

(defun read-out-of-step? (unit sources later)
  "Whether the assignments SOURCES store arrays that the statements LATER all read, and that plain fusion cannot do
without. That is so if one of those reads a shift, another section or a sum along a dimension of the last of them."
  (let ((readers (take-while (lambda (statement) (statement-is? statement 'assign 'where)) later))
        (target (third (last sources))))
    (and (every (lambda (source) (mentions? (list (map fourth sources) readers) (assigned-name source))) sources)
         (or (any (lambda (node) (and (eq? (second node) (second target)) (not (equal? node target))))
                  (collect-nodes '(var element) readers))
             (any (lambda (node) (and (mentions? node (second target)) (moves-elements? unit node)))
                  (collect-nodes '(intrinsic function) readers))))))

(defun moves-elements? (unit call)
  "Whether CALL gives an array and is not elemental."
  (and (not (elementwise-operands call)) (not (scalar-expression? unit call))
       (not (and (eq? (car call) 'function) (elemental-procedure? unit (second call))))))

(defun run-without (unit sources later)
  "The run of SOURCES and of some of the statements LATER in which the arrays that SOURCES assign are not stored, or
nil."
  (let* ((defined nil)
         (lowerings (map (lambda (source)
                           (lowering-by unit source defined
                                        (lambda () (push! (list (assigned-name source) (source-definition unit source))
                                                          defined))))
                         sources))
         (lowering-of (lambda (statement)
                        (if (any (partial mentions? (own-part statement)) (map first defined))
                            (reading-lowering unit defined statement)
                            (or (lowering-at unit statement) (scalar-lowering unit statement))))))
    (when-let* ((start (and (every lowering? lowerings) (lowering-of (first later))))
                (run (fold (lambda (run lowering)
                             (and run (can-follow? unit run lowering) (extended-run unit run lowering)))
                           (and (lowering-extents start)
                                (make-array-run :extents (sizes-substituted lowerings (lowering-extents start))
                                                :unstored (reverse (map first defined))))
                           (append lowerings (list start))))
                (longest (longest-run unit lowering-of run run (rest later))))
      (and (substitution-holds? unit longest) longest))))

(defun sizes-substituted (lowerings extents)
  "EXTENTS with the sizes that LOWERINGS give to the arrays which they allocate."
  (substitute (append-map (match-lambda (`(reallocate ,array ,own) (zip (array-sizes array own) own)) (_ nil))
                          (append-map lowering-steps lowerings))
              extents))

(defun source-definition (unit `(assign ,_ ,target ,value))
  "Add the steps that the assignment of VALUE to TARGET needs besides its stores, and return the definition it makes."
  (let* ((`(,_ ,name . ,subscripts) target)
         (reallocated? (may-reallocate? unit target value))
         (left (target-view unit target :reallocated reallocated?))
         (right (progn (set! *likely-extents* '(none))
                       (expression-view unit (as-assigned unit (symbol-type unit name) value))))
         (extents (array-view-extents (if reallocated? right left))))
    (when (or (lowering-depth *lowering*) (null? extents)) (give-up "its elements take loops of their own"))
    (when (places-meet? unit (designator-places unit target) (value-places unit (list value)))
      (give-up "it reads what it assigns"))
    (when reallocated?
      (for-each not-negative! extents)
      (set! *lowering* (lowering-with *lowering* :target target))
      (add-step! (list 'reallocate target extents)))
    (make-definition :starts (cddr (element-at left (map (constantly 0) extents))) :whole (null? subscripts)
                     :view (sparingly (make-array-view
                                       :extents extents
                                       :element (lambda (positions)
                                                  `(former ,(element-temporary unit target "_value")
                                                           ,(element-at right positions))))))))

(defun reading-lowering (unit defined statement)
  "The lowering of STATEMENT, which mentions one of the arrays DEFINED; or nil. It must not store into them."
  (and (statement-is? statement 'assign 'where) (array-statement? unit statement) (not (lowered-before? unit statement))
       (not (any (lambda (target) (and (designator? target) (assoc (designator-name target) defined)))
                 (statement-targets unit statement)))
       (let ((lowering (lowering-by unit statement defined (lambda () (lower-statement! unit statement)))))
         (and (lowering? lowering) (not (lowering-has? lowering 'product)) lowering))))

(defun substitution-holds? (unit run)
  "Whether nothing reads the arrays that RUN leaves unstored, and what stands for them sees their operands as they
were."
  (let* ((steps (array-run-steps run))
         (arrays (append-map (lambda (name) (designator-places unit `(var ,name))) (array-run-unstored run))))
    (and (every (partial can-go-unstored? unit run) (array-run-unstored run))
         (or (not (run-has? run 'strays)) (same-sections-each-time? unit run (map third (unstored-sources run))))
         (not (places-meet? unit arrays (append (append-map (lambda (step) (first (step-places unit step))) steps)
                                                (value-places unit
                                                              (append (array-run-frame run) (array-run-conditions run)
                                                                      (array-run-extents run))))))
         (not (places-meet? unit arrays (append-map (lambda (step) (second (step-places unit step)))
                                                    (remove (lambda (step) (matches? step `(reallocate . ,_))) steps))))
         (every (lambda (fusion) (every (partial sees-former-values? unit steps fusion) (fusion-passes fusion)))
                (fusions-of unit run)))))

(defun sees-former-values? (unit steps fusion pass)
  "Whether no step before PASS among STEPS changes what it needs as it was. Its early statements come before all the
passes of its FUSION."
  (let* ((before (take-while (complement (partial eq? pass)) steps))
         (stores (lambda (some) (remove pair? (append-map (lambda (step) (second (step-places unit step))) some)))))
    (not (or (places-meet? unit
                           (stores (if (rest (remove temporary? (map third (collect-nodes '(assign) (pass-body pass)))))
                                        (cons pass before)
                                        before))
                           (value-places unit (pass-former pass)))
             (places-meet? unit (stores (remove (lambda (step) (any (partial eq? step) (fusion-passes fusion))) before))
                           (value-places unit (map fourth (pass-early pass))))))))
