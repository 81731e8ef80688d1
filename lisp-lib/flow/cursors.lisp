;;; A cursor of a loop is a pointer that each iteration aims before it uses it. Each thread has its own, and what is
;;; done through it counts as done by the pointer assignment, to all of its target.

(defun aimed-name (unit statement)
  "The followed pointer that STATEMENT certainly aims at a variable, or nil."
  (match statement
    (`(point ,_ ,pointer ,(? designator?))
     (and (not (conditional-statement? unit statement)) (followed-name unit pointer)))
    (_ nil)))

(defun note-aimed-stores! (unit statement)
  "Note what the loops around the pointer assignment STATEMENT may store through its pointer."
  (when-let* ((name (aimed-name unit statement))
              (loop (and (find-statement unit (statement-id statement))
                         (last (filter do-loop? (statement-ancestors unit statement))))))
    (when (set-member? (stored-through unit loop) name)
      (note-parts! unit (designator-parts (fourth statement))
                   (make-reference :mode 'write :designator (fourth statement) :indirect t) nil))))

(defanalysis stored-through (unit loop)
  "A set that holds the pointers through which LOOP may store, or at which it aims another."
  (list->set (append-map (lambda (statement)
                           (if (aimed-name unit statement)
                               (variable-names unit (if (calls-procedure? (cddr statement))
                                                        (cddr statement)
                                                        `(var ,(designator-name (fourth statement)))))
                               (set->list (changed-records (statement-references unit statement)))))
                         (running-statements (list loop)))))

(defun variable-names (unit tree)
  "The names of the variables that TREE mentions."
  (map whole-name (filter-map (partial find-variable unit) (mentioned-names tree))))

(defun whole-name (variable)
  "The name of VARIABLE, or of the record that it is a part of."
  (variable-name (whole-variable variable)))

(defun pointers-used (unit statement)
  "The set of the followed pointers whose association STATEMENT itself may use."
  (set-intersection (followed-pointers unit)
                    (list->set (if (and (aimed-name unit statement) (not (calls-procedure? (cddr statement))))
                                   (variable-names unit (list (cddr (third statement)) (fourth statement)))
                                   (map whole-name
                                        (append (map reference-variable (statement-references unit statement))
                                                (statement-shapes unit statement 'read)))))))

(defun only-nullifies? (statement)
  "Whether STATEMENT does nothing but disassociate pointers that are variables."
  (match statement
    (`(allocation ,_ nullify ,_ . ,objects) (every (lambda (object) (matches? object `(var ,_))) objects))
    (_ (matches? statement `(point ,_ (var ,_) (intrinsic null))))))

(defanalysis live-pointers (unit)
  "Map each node of UNIT's flow graph to the set of the followed pointers whose association UNIT may still use."
  (solve-flow (flow-graph unit)
              :direction 'backward
              :boundary empty-set
              :initial empty-set
              :join set-union
              :transfer (lambda (node live)
                          (match (node-statement unit node)
                            (nil live)
                            ((? only-nullifies?) live)
                            (statement (set-union (pointers-used unit statement)
                                                  (set-difference live (set-of (aimed-name unit statement)))))))))

(defun cursor? (unit loop name)
  "Whether the followed pointer NAME carries no association into an iteration of LOOP, or out of LOOP."
  (let ((variable (find-variable unit name))
        (dead? (lambda (node) (not (set-member? (fact-before (live-pointers unit) node) name)))))
    (and (not (global-variable? variable))
         (not (eq? name (unit-ref unit :result)))
         (not (intersection '(captured in-namelist in-statement-function) (variable-attributes variable)))
         (or (type-bytes (variable-type variable))
             (and (eq? (type-class (variable-type variable)) 'derived)
                  (not (any (partial type-has? (variable-type variable)) '(pointers procedures polymorphic)))))
         (or (not (variable-has? variable 'saved))
             (and (dead? 'entry) (not (unit-has? unit 'recursive)) (not (declared-within? unit loop variable))))
         (or (declared-within? unit loop variable) (name-visible? unit loop name))
         (dead? (body-entry-node loop))
         (dead? (loop-exit-node unit loop)))))

(defanalysis loop-cursors (unit loop)
  "The names of the cursors of LOOP."
  (and (contains-node? '(point) loop) (do-loop? loop) (not (unit-nest unit)) (not (unit-has? unit 'has-entries))
       (filter (partial cursor? unit loop) (unique (filter-map (partial aimed-name unit) (statements-inside loop))))))

(defun cursor-of? (unit loop variable)
  "Whether VARIABLE is a cursor of LOOP, or a part of one."
  (and (variable-has? (whole-variable variable) 'pointer) (member (whole-name variable) (loop-cursors unit loop)) t))

(defun aims-cursor? (unit loop statement hazard)
  "Whether HAZARD of STATEMENT is only that a cursor of LOOP gets a new target."
  (and (eq? (hazard-kind hazard) 'pointer) (null? (hazard-call-path hazard))
       (member (aimed-name unit statement) (loop-cursors unit loop))))
