;;; DO CONCURRENT as counted loops, which OpenMP 4.5 can thread.

(defun concurrent-obstacle (unit loop)
  "Why the DO CONCURRENT LOOP cannot be written as counted loops, or nil."
  (or (text-obstacle unit loop)
      (and (or (nth 5 loop) (and (rest (fourth loop)) (third loop))
               (any (partial calls-procedure?) (fourth loop))
               (and (rest (fourth loop))
                    (any (partial set-member? (written-names unit loop))
                         (mentioned-names (list (fourth loop) (nth 4 loop))))))
           (refuse unit loop 'loop-control "this form of DO CONCURRENT is left as it is"))))

(defun counted-form (unit `(do-concurrent ,id ,name ,controls ,mask ,_ ,body))
  "The loops that the DO CONCURRENT stands for, last index outermost, with indices of their own."
  (let* ((indices (map (lambda (`(control (var ,index) . ,_))
                         (list index
                               (declare-variable! unit (str (display-name index) "_") :type (symbol-type unit index))))
                       controls))
         (renamed (lambda (tree) (substitute (map (lambda (`(,old ,new)) `((var ,old) (var ,new))) indices) tree)))
         (nest (fold (lambda (inner `(control ,index . ,range))
                       (list (apply new-loop (second (renamed index)) (append range (list inner)))))
                     (renamed (if mask (list (new-if mask body)) body))
                     controls)))
    `((do ,id ,name ,@(drop (first nest) 3)))))

(defun as-counted-loop (unit loop)
  "(UNIT LOOP) with LOOP as a counted loop, if it is a DO CONCURRENT that can be one."
  (if (and (statement-is? loop 'do-concurrent) (not (concurrent-obstacle unit loop)))
      (let ((changed (edit-unit unit (lambda () `((,loop ,(counted-form unit loop)))))))
        (list changed (find-loop changed loop)))
      (list unit loop)))

(defphase concurrent (unit)
  "Write as counted loops the DO CONCURRENT loops that can then be threaded."
  (fold (lambda (unit loop)
          (let ((`(,changed ,counted) (if (and (open-to-directives? unit loop)
                                               (every (lambda (remark) (statement-is? remark 'assertion))
                                                      (remarks-above unit loop)))
                                          (as-counted-loop unit (find-loop unit loop))
                                          (list unit loop))))
            (if (and (do-loop? counted) (will-thread? changed counted)) changed unit)))
        unit
        (and (contains-node? '(do-concurrent) (unit-body unit))
             (filter (lambda (statement) (and (statement-is? statement 'do-concurrent)
                                              (not (contains-node? '(do-concurrent)
                                                                   (map statement-header
                                                                        (statement-ancestors unit statement))))))
                     (unit-statements unit)))))
