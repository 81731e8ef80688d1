;;; When a search is a reduction. Each thread searches its own iterations in order, from the value that came in, and the
;;; winners are compared: by value, and then by the iteration that they were met in.

(defun located? (sharing)
  "Whether SHARING is of an extreme with its position. Unlike other reductions, it needs its iterations in order."
  (member (sharing-operator sharing) '(maxloc minloc)))

(defun mergeable? (unit loop name)
  "Whether each thread of LOOP can have a copy of the variable NAME, and one of those be assigned to it."
  (let ((variable (find-variable unit name)))
    (and (member (type-class (variable-type variable)) '(integer real complex logical))
         (variable-bytes variable)
         (not (variable-has? variable 'allocatable))
         (not (asserted-sharing unit loop variable)) (not (other-names unit loop variable))
         (not (copy-obstacle unit loop variable)))))

(defun search-sharing (unit loop variable)
  "The sharing of VARIABLE as part of a search, or nil if it is none that LOOP can share out."
  (when-let (search (search-for unit loop variable))
    (and (literal-step loop)
         (plain-scalar? (find-variable unit (search-best search)))
         (every (partial mergeable? unit loop) (search-names search))
         (name-visible? unit (search-statement search) (loop-index loop))
         (not (text-obstacle unit (search-statement search)))
         (not (any (lambda (around) (statement-is? around 'do-concurrent))
                   (loops-within unit loop (search-statement search))))
         (make-sharing :variable variable :kind 'reduction :operator (search-operator search)
                       :refusal (environment-obstacle unit loop)))))
