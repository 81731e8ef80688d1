;;; The stack that a thread needs for a loop: its private copies, its temporaries and its callees.

(defun on-stack? (sharing)
  "Whether SHARING puts a copy of more than one number on each thread's stack."
  (let ((variable (sharing-variable sharing)))
    (and (own-copy? sharing) (not (eq? (sharing-kind sharing) 'threadprivate)) (not (plain-scalar? variable))
         (not (deferred-shape? variable)))))

(defun copy-bytes (unit loop variable)
  "The most that a copy of VARIABLE can take, or nil if that is not known before the program runs."
  (or (known-bytes unit variable)
      (let ((context (statement-context unit loop)))
        (when-let (count (element-count
                          (cons (element-size unit variable)
                                (map (lambda (bounds)
                                       (when-let (extent (extent-value bounds))
                                         (second (poly-range extent
                                                             (with-definitions (context-facts context) extent)))))
                                     (array-bounds unit context variable)))))
          (round (max 0 (min 1e15 count)))))))

(defun stack-demand (unit loop sharings)
  "(BYTES UNSIZED): the stack that a thread running LOOP is known to need, and the private variables
whose size comes on top of that."
  (let ((`(,sized ,unsized)
         (partition (partial copy-bytes unit loop) (map sharing-variable (filter on-stack? sharings)))))
    (list (+ (sum (map (partial copy-bytes unit loop) sized))
             (apply max 0 (map (partial procedure-stack (unit-program unit)) (called-units unit loop)))
             (locals-bytes unit (filter (partial declared-within? unit loop) (stack-locals unit)))
             (round (temporary-bytes unit (statements-inside loop))))
          unsized)))

(defun size-conditions (unit `(,bytes ,unsized))
  "Logical expressions that keep the variables UNSIZED within what BYTES leave of the budget."
  (map (lambda (variable)
         (let* ((named `(var ,(variable-name variable)))
                (room (/ (- *stack-budget* bytes) (length unsized)))
                (factors (append (and (variable-shape variable) `((intrinsic size ,named)))
                                 (and (not (element-size unit variable)) `((intrinsic storage_size ,named))))))
           `(<= ,(if (rest factors) `(* (* (literal (real 8) "1d0" nil) ,(first factors)) ,(second factors))
                     (first factors))
                ,(round-number (if-let (size (element-size unit variable)) (/ room (max size 1)) (* 8 room))))))
       unsized))
