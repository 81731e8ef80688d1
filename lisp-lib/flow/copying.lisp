;;; Copy-in and copy-out. An array that is not contiguous goes to most dummies as a copy, and all of that is
;;; stored back afterwards, even if the callee only reads it.

(defun passed-as-copy? (unit actual dummy)
  "Whether a copy of the designator ACTUAL may be made for the interface's DUMMY, which is nil where there is none."
  (and (not (scalar-expression? unit actual))
       (not (deferred-symbol? dummy))
       (match (list dummy (last (symbol-ref dummy :shape)))
         (_ :when (and (type-has? (expression-type unit actual) 'polymorphic)
                       (not (type-has? (symbol-ref dummy :type) 'polymorphic))
                       (or (not dummy) (symbol-ref dummy :shape) (symbol-has? dummy 'assumed-rank)))
            t)
         (`(,(? pair?) nil) (and (symbol-has? dummy 'assumed-rank) (not (simply-contiguous? unit actual))))
         (`(,_ (bounds ,_ nil)) :when (not (symbol-has? dummy 'contiguous)) (part-of-each-element? unit actual))
         (_ (not (simply-contiguous? unit actual))))))

(defun designator-selector (unit designator)
  "The designator that the base of DESIGNATOR is an associate name for, or nil."
  (match (symbol-ref (find-symbol unit (designator-name designator)) :storage)
    (`(associate ,(? designator? selector)) selector)
    (_ nil)))

(defun part-of-each-element? (unit designator)
  "Whether DESIGNATOR may be a component or a substring of the elements of an array."
  (or (names-parts? unit designator)
      (if-let (selector (designator-selector unit designator))
          (part-of-each-element? unit selector)
          (and (symbol-has? (find-symbol unit (designator-name designator)) 'pointer)
               (aims-at-parts? (unit-program unit))))))

(defun names-parts? (unit designator)
  "Whether DESIGNATOR, or the selector that it stands for, is written as a part of each element of an array."
  (or (not (every (partial whole-or-single? unit) (butlast (designator-parts designator))))
      (when-let (selector (designator-selector unit designator)) (names-parts? unit selector))))

(defun aims-at-parts? (program)
  "Whether PROGRAM aims some pointer at a part of each element of an array. Other pointers may get it from that one."
  (program-fact program 'aims-at-parts
                (lambda ()
                  (any (lambda (index)
                         (let ((unit (program-lean-unit program index)))
                           (any (lambda (target) (and (designator? target) (names-parts? unit target) t))
                                (map fourth (collect-nodes '(point) (unit-body unit))))))
                       (range (program-size program))))))

(defun simply-contiguous? (unit designator)
  "Whether the elements of the array DESIGNATOR plainly follow each other in memory."
  (let* ((parts (designator-parts designator))
         (entry (find-symbol unit (car (last parts)))))
    (and entry
         (every (partial whole-or-single? unit) (butlast parts))
         (contiguous-subscripts? unit (cdr (last parts)))
         (if-let (selector (and (null? (rest parts)) (designator-selector unit designator)))
             (simply-contiguous? unit selector)
             (or (symbol-has? entry 'contiguous) (symbol-has? entry 'allocatable)
                 (third (last (symbol-ref entry :shape))))))))

(defun contiguous-subscripts? (unit subscripts)
  "Whether SUBSCRIPTS are whole dimensions, then at most one range with no stride, then scalars."
  (match (drop-while (partial equal? '(range nil nil nil)) subscripts)
    (`((range ,_ ,_ ,(or 'nil 1)) . ,others) (every (partial scalar-expression? unit) others))
    (others (every (partial scalar-expression? unit) others))))

(defun copied-actuals (unit target arguments &optional one-way?)
  "The designators among the ARGUMENTS of a call of TARGET that may be copied in and out; if ONE-WAY?, or only in."
  (let ((dummies (getf (cddr target) :dummies)))
    (filter-map (lambda (`(,name ,actual))
                  (let ((dummy (find (lambda (dummy) (eq? (second dummy) name)) dummies)))
                    (and (designator? actual) (or one-way? (not (symbol-has? dummy 'intent-in)))
                         (passed-as-copy? unit actual dummy)
                         actual)))
                (bind-arguments (map second dummies) arguments))))
