;;; DO CONCURRENT as counted loops, which OpenMP 4.5 can thread.

(defun concurrent-obstacle (unit loop)
  "Why the DO CONCURRENT LOOP cannot be written as counted loops, or nil."
  (or (text-obstacle unit loop)
      (and (or (nth 5 loop) (and (rest (fourth loop)) (third loop))
               (any (partial calls-procedure?) (fourth loop))
               (and (rest (fourth loop))
                    (not (set-empty? (set-intersection (written-names unit loop) (may-read unit loop))))))
           (refuse unit loop 'loop-control "this form of DO CONCURRENT is left as it is"))
      (when-let (index (find (lambda (name) (member name (hidden-names unit loop)))
                             (map (lambda (`(control (var ,index) . ,_)) (display-name index)) (fourth loop))))
        (refuse unit loop 'loop-control (format "a statement function in the loop may read ~a" index)))))

(defun hidden-names (unit tree)
  "The names that the statement functions in TREE read besides their arguments. gfortran lets these mean the index
of a DO CONCURRENT."
  (append-map (lambda (`(statement-function ,name . ,_))
                (let* ((entry (find-symbol unit name)) (value (symbol-ref entry :value)))
                  (append (map display-name (difference (mentioned-names value) (symbol-ref entry :formals)))
                          (hidden-names unit value))))
              (collect-nodes '(statement-function) tree)))

(defun new-indices! (unit controls)
  "The ((var OLD) (var NEW)) that give each of the CONTROLS of a DO CONCURRENT an ordinary variable for its index."
  (map (lambda (`(control (var ,index) . ,_))
         `((var ,index) (var ,(declare-variable! unit (str (display-name index) "_") :type (symbol-type unit index)))))
       controls))

(defun counted-form (`(do-concurrent ,id ,name ,controls ,mask ,_ ,body) indices)
  "The loops that the DO CONCURRENT stands for, last index outermost, with its INDICES replaced."
  (let ((nest (fold (lambda (inner `(control ,index . ,range))
                      (list (apply new-loop (second (lookup index indices)) (append range (list inner)))))
                    (substitute indices (if mask (list (new-if mask body)) body))
                    controls)))
    `((do ,id ,name ,@(drop (first nest) 3)))))

(defun as-counted-loop (unit loop)
  "(UNIT LOOP) with LOOP as a counted loop, if it is a DO CONCURRENT that can be one."
  (if (and (statement-is? loop 'do-concurrent) (not (concurrent-obstacle unit loop)))
      (let* ((indices nil)
             (edited (edit-unit unit (lambda ()
                                       (set! indices (new-indices! unit (fourth loop)))
                                       `((,loop ,(counted-form loop indices))))))
             ;; The symbol of an ASSOCIATE name holds its selector.
             (changed (unit-with edited :symbols (substitute indices (unit-symbols edited)))))
        (list changed (find-loop changed loop)))
      (list unit loop)))
