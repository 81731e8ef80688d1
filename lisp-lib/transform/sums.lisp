;;; An element that a loop adds to under a test gets a scalar for its sum. It is not read unless something was added,
;;; since it need not exist otherwise.

(defun conditional-sums (unit loop)
  "The elements that LOOP only adds to, in a branch and always at the same place."
  (let ((updated (lambda (body)
                   (filter-map (lambda (statement)
                                 (match statement
                                   (`(assign ,_ ,(and target `(element . ,_)) ,_)
                                    (and (not (mentions? target (loop-index loop))) (update-parts unit statement)
                                         target))
                                   (_ nil)))
                               body))))
    (filter (lambda (element) (summed-apart? unit loop element))
            (unique (updated (append-map statements-inside (loop-body loop)))))))

(defun summed-apart? (unit loop element)
  "Whether LOOP does nothing with ELEMENT but to add to it, and may do that in any order."
  (let ((variable (find-variable unit (second element))))
    (and variable (innermost? loop) (invariant-in? unit loop (cddr element)) (not (calls-procedure? (loop-body loop)))
         (every (lambda (statement)
                  (or (not (occurs? element (statement-header statement)))
                      (matches? (update-parts unit statement)
                                `(,(? (partial equal? element)) ,_ ,(? (complement (partial occurs? element)))))))
                (statements-inside loop))
         (only-plain-uses? unit loop variable) (not (used-aliases unit loop variable))
         (not (regrouping-obstacle unit loop variable))
         (stands-apart? unit loop element (loop-depth unit loop)))))

(defreordering sum-apart (unit loop)
  "Add up the `conditional-sums` of the innermost LOOP in scalars."
  :obstacle (lambda (unit loop)
              (if (conditional-sums unit loop)
                  (innermost-obstacle unit loop)
                  (refuse unit loop 'shape "it adds to no element under a test")))
  :rewrite (lambda (unit loop)
             (let ((sums (scalars-for unit (conditional-sums unit loop) "_sum")))
               `(,@(map (lambda (`(,_ ,scalar)) (new-assignment scalar 0)) sums)
                 ,(substitute sums loop)
                 ,@(map (lambda (`(,element ,scalar))
                          (new-if `(/= ,scalar 0) (list (new-assignment element `(+ ,element ,scalar)))))
                        sums)))))
