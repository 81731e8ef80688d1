;;; The extents that callers give assumed-shape arrays. They only guide estimates, which would otherwise take the few
;;; coordinates of many points for a long loop; no proof rests on them.

(define +short-extent+ 512 "Estimates do as well with their usual sizes as with a known extent longer than this.")
(define +large-array+ 4096 "Where all the arrays have fewer elements than this, the calls are taken for mere trials.")

(defanalysis given-extents (unit)
  "(VARIABLE EXTENT...) for the assumed-shape dummies of UNIT, with nil for an extent on which calls do not agree."
  (when-let* ((dummies (filter (lambda (variable) (and variable (assumed-shape? variable) (rebased-dummy? variable)))
                               (map (partial find-variable unit) (unit-ref unit :dummies))))
              (in-sight? (and (any (lambda (variable) (> (variable-rank variable) 1)) dummies)
                              (program-complete? (unit-program unit)) (not (unit-ref unit :isolated))
                              (not (getf (unit-outline unit) :recursive))))
              (calls (map first (caller-facts unit 'argument-extents argument-extents))))
    (map (lambda (variable)
           (cons variable (map (lambda (k)
                                 (match (unique (map (lambda (call) (nth k (lookup (variable-name variable) call)))
                                                     calls))
                                   (`(,only) only)
                                   (_ nil)))
                               (range (variable-rank variable)))))
         dummies)))

(defun argument-extents (unit)
  "(CALLEE ((DUMMY EXTENTS)...)) for each call in UNIT, with nil for an extent that is not one known number."
  (facts-of-calls unit (lambda (statement name callee arguments)
                         (when-let (context (statement-context unit statement))
                           (filter-map (lambda (`(,dummy ,actual))
                                         (and (designator? actual) (list dummy (likely-extents unit context actual))))
                                       (call-bindings unit name callee arguments))))))

(defun likely-extents (unit context designator)
  "The extents of DESIGNATOR in CONTEXT, each a number or nil."
  (let ((known (context-with context :facts (append (extent-facts unit (constantly t)) (context-facts context)))))
    (map (lambda (extent) (match (and extent (likely-range unit known extent)) (`(,only ,only) only) (_ nil)))
         (match designator
           (`(,(or 'var 'element) ,name . ,subscripts)
            (filter-map identity (map-indexed (partial section-extent name)
                                              (or subscripts (map (constantly '(range nil nil nil))
                                                                  (expression-extents unit designator))))))
           (_ nil)))))

(defun section-extent (name k subscript)
  "An expression for the extent that SUBSCRIPT takes of the dimension K, from 0, of the array NAME; nil for a scalar."
  (match subscript
    (`(range nil nil nil) `(intrinsic size (var ,name) ,(1+ k)))
    (`(range ,(? identity from) ,(? identity to) nil) `(+ (- ,to (paren ,from)) 1))
    (`(range . ,_) `(intrinsic size (var ,name)))
    (_ nil)))

(defun extent-facts (unit wanted?)
  "The system that gives the dummies of UNIT those of their `given-extents` that are WANTED?."
  (append-map (lambda (`(,variable . ,extents))
                (append-map (lambda (extent `(,lower ,upper))
                              (and extent lower upper (wanted? extent)
                                   (range-system (poly+ (poly- upper lower) 1) extent extent)))
                            extents (array-bounds unit (entry-context unit) variable)))
              (given-extents unit)))

(defanalysis short-extent-facts (unit)
  "The `extent-facts` of UNIT for the short extents, if it is also given a large array."
  (and (any (lambda (`(,_ . ,extents))
              (>= (apply * 1.0 (map (lambda (own) (or own +large-array+)) extents)) +large-array+))
            (given-extents unit))
       (extent-facts unit (lambda (extent) (<= extent +short-extent+)))))
