;;; An array that is never stored: each element is computed where it is read. It is a variable of an inlined function,
;;; or a local one that only the next few statements read.

(defrecord definition "The values of an array from the subscripts STARTS on, as a VIEW. If they are not its WHOLE, the
other elements cannot be read." (starts view whole))

(define *defined* nil "(NAME DEFINITION) for the arrays that the statement in hand does not find in memory.")

(define +most-recomputed+ 40 "The operations that may be done again for each element, to save storing it.")

(defhook expression-cost (expression)
  "The operations that EXPRESSION takes, counting equal parts once.")

(defun definition-of (name)
  "The definition of the array NAME, or nil if it is in memory."
  (and *defined* (lookup name *defined*)))

(defun definition-extents (definition)
  "The extents that DEFINITION covers."
  (array-view-extents (definition-view definition)))

(defun defined-element (definition subscripts)
  "The element of DEFINITION at SUBSCRIPTS."
  (element-at (definition-view definition) (map minus subscripts (definition-starts definition))))

(defun sparingly (view)
  "VIEW, which gives up once it has been asked for so many different elements that storing them would be cheaper."
  (let ((asked nil))
    (array-view-with view :element
                     (lambda (positions)
                       (let ((element (element-at view positions)))
                         (set! asked (union asked (list (rewrite (match-lambda (`(temporary ,_ ,stem . ,_) stem)
                                                                               (other other))
                                                                 positions))))
                         (when (> (* (length (rest asked)) (expression-cost element)) +most-recomputed+)
                           (give-up "too much would be computed again"))
                         element)))))

(defun within-definition! (definition views)
  "Use the loops only if the subscripts with VIEWS stay within what DEFINITION covers."
  (for-each (lambda (view start extent)
              (dolist (end (match (array-view-extents view)
                             (nil (list (element-at view nil)))
                             (`(,count)
                              (map (lambda (position) (element-at view (list position))) (list 0 (minus count 1))))))
                (dolist (condition `((>= ,end ,start) (> ,(plus start extent) ,end)))
                  (add-condition! condition)
                  (unless (plain-truth *lowered-unit* condition) (add-trait! 'strays)))))
            views (definition-starts definition) (definition-extents definition)))

(defun as-assigned (unit type expression)
  "EXPRESSION as an assignment to a variable of TYPE converts it."
  (let ((own (expression-type unit expression)))
    (cond ((not (and (type-bytes type) (type-bytes own))) (give-up "the type of a value is not plain to see"))
          ((equal? own type)
           (if (matches? expression (or (? integer?) (? designator?) `(literal . ,_))) expression `(paren ,expression)))
          ((unit-has? unit 'promoted-kinds) (give-up "a value would need a conversion"))
          (else (case (type-class type)
                  ((real) `(intrinsic real ,expression ,(second type)))
                  ((integer) `(intrinsic int ,expression ,@(and (not (equal? type +default-integer+)) (rest type))))
                  (else (give-up "a value would need a conversion")))))))

(defun with-piece (unit starts extents earlier subscripts value)
  "The definition of an array of EXTENTS from STARTS, once its section SUBSCRIPTS is assigned the view VALUE. EARLIER is
its definition until then, or nil."
  (let ((spans (map (partial piece-span unit) (or subscripts (map (constantly '(range nil nil nil)) extents))
                    starts extents)))
    (make-definition :starts starts :whole t
                     :view (sparingly (make-array-view :extents extents
                                                       :element (partial piece-element spans earlier value))))))

(defun piece-span (unit subscript start extent)
  "The positions that SUBSCRIPT picks from the EXTENT subscripts from START on: `all`, (FIRST), or (FIRST COUNT)."
  (let ((position (lambda (end) (minus (framed! unit (bound-as-asked unit end)) start))))
    (match subscript
      (`(range ,from ,to ,(or 'nil 1))
       (let* ((lowest (if from (position from) 0))
              (count (if to (plus (minus (position to) lowest) 1) (minus extent lowest))))
         (if (and (eq? lowest 0) (eq? (minus count extent) 0))
             'all
             (progn (add-condition! `(> ,count 0)) (list lowest count)))))
      ((? (partial scalar-expression? unit)) (list (position subscript)))
      (_ (give-up "a function assigns a section with a stride or a vector subscript")))))

(defun piece-element (spans earlier value positions)
  "The element at POSITIONS of an array that is the view VALUE within SPANS, and is as the definition EARLIER
elsewhere."
  (let ((own (element-at value (append-map (lambda (span position)
                                             (match span
                                               ('all (list position))
                                               (`(,_) nil)
                                               (`(,lowest ,count) `((clamped ,(minus position lowest) ,count)))))
                                           spans positions)))
        (other (delay (element-at (definition-view earlier) positions))))
    (fold (lambda (inner `(,span ,position))
            (match (if earlier span 'all)
              ('all inner)
              (`(,only) `(at ,(minus position only) ,inner ,(force other)))
              (`(,lowest ,count) `(inside ,(minus position lowest) ,count ,inner ,(force other)))))
          own (zip spans positions))))
