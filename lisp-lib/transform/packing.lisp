;;; Packing: a nest reads a block of an array from a copy that is laid out in the order of its loops.
;;; Stores go to both, so nothing is copied back.

(defrecord packing "The elements that the ANCHOR names: for each subscript, BOX has its (LOW HIGH) or, if
it is fixed, nil. LOOPS run over them, outermost first. All are read whenever CONDITIONS hold."
  (anchor box loops conditions))

(defparameter *packed-first* nil "The index that is to be first in a packed copy, or nil for the innermost.")

(defun anchored-packing (unit loop statement anchor)
  "The packing of all that the element ANCHOR of STATEMENT names in LOOP, if that is a box; or nil."
  (let* ((around (loops-within unit loop statement))
         (`(,sweeping ,others)
          (partition (lambda (inner) (and (do-loop? inner) (member (loop-variable inner) (cddr anchor)))) around))
         (sweeping (apply append (reverse (partition (lambda (inner) (eq? (loop-index inner) *packed-first*))
                                                     sweeping))))
         (widened (and (every (lambda (inner) (and (do-loop? inner) (member (literal-step inner) '(1 -1))
                                                   (safe-bounds? unit inner)))
                              around)
                       (every (lambda (inner) (invariant-in? unit loop (loop-control inner))) others)
                       (map (partial widened-loop others) sweeping)))
         (box (map (lambda (subscript)
                     (when-let (inner (find (lambda (inner)
                                              (and inner (equal? (loop-variable inner) subscript)))
                                            widened))
                       (list (loop-low inner) (loop-high inner))))
                   (cddr anchor))))
    (and (rest widened) (every identity widened)
         (= (count identity box) (length widened))
         (< (count (lambda (inner) (not (invariant-in? unit loop (loop-control inner)))) sweeping) 2)
         (invariant-in? unit loop (map (lambda (subscript ends) (or ends subscript)) (cddr anchor) box))
         (every (lambda (subscript) (testable-trips? unit subscript)) (cddr anchor))
         (not (equal? (third anchor) (loop-variable (last sweeping))))
         (make-packing :anchor anchor :box box :loops widened :conditions (map runs-condition others)))))

(defun widened-loop (others loop)
  "LOOP over every value that it has for some iteration of the loops OTHERS, or nil if that is no range."
  (let ((moves? (lambda (bound) (intersection (mentioned-names bound) (map loop-index others))))
        (widest (lambda (side bound)
                  (fold (lambda (bound other) (and bound (extreme-over other side bound))) bound others))))
    (when-let* ((one-sided? (not (and (moves? (loop-low loop)) (moves? (loop-high loop)))))
                (low (widest 'low (loop-low loop)))
                (high (widest 'high (loop-high loop))))
      (loop-with loop :from low :to high :step 1))))

(defun possible-packings (unit loop variable)
  "A packing of VARIABLE for LOOP for each of its elements that names a box."
  (filter-map (lambda (`(,statement ,reference))
                (and (statement-is? statement 'assign) (plain-use? unit (list statement reference))
                     (anchored-packing unit loop statement (reference-designator reference))))
              (variable-uses unit loop variable)))

(defanalysis find-packing (unit loop variable)
  "The first of the `possible-packings` that each store into VARIABLE is known to be in or out of, or nil."
  (find (lambda (packing)
          (every (lambda (`(,statement ,reference))
                   (and (not (reference-call reference))
                        (invariant-subscripts? (variable-name variable) (reference-designator reference))
                        (any (lambda (known?) (known? unit packing statement (reference-designator reference)))
                             (list within-packing? outside-packing?))))
                 (filter write-use? (variable-uses unit loop variable))))
        (possible-packings unit loop variable)))

(defun within-packing? (unit packing statement element)
  "Whether ELEMENT, where STATEMENT names it, is certainly one of those in PACKING."
  (every (lambda (subscript anchored ends)
           (match ends
             (nil (equal? subscript anchored))
             (`(,low ,high)
              (and (every (lambda (limit) (proves? unit statement `(>= ,subscript ,limit))) (limits 'max low))
                   (every (lambda (limit) (proves? unit statement `(<= ,subscript ,limit))) (limits 'min high))))))
         (cddr element) (cddr (packing-anchor packing)) (packing-box packing)))

(defun outside-packing? (unit packing statement element)
  "Whether ELEMENT, where STATEMENT names it, is certainly none of those in PACKING."
  (any (lambda (subscript ends)
         (when-let (`(,low ,high) ends)
           (or (any (lambda (limit) (proves? unit statement `(< ,subscript ,limit))) (limits 'max low))
               (any (lambda (limit) (proves? unit statement `(> ,subscript ,limit))) (limits 'min high)))))
       (cddr element) (packing-box packing)))

(defun only-read? (unit loop variable)
  "Whether LOOP only reads the numbers VARIABLE, in assignments. Its sections can then go on reading the original."
  (and (type-bytes (variable-type variable)) (not (variable-has? variable 'pointer))
       (not (contains-node? '(implied-do) loop))
       (every (lambda (`(,statement ,reference))
                (and (statement-is? statement 'assign) (not (calls-procedure? statement))
                     (not (write-reference? reference)) (not (reference-indirect reference))))
              (variable-uses unit loop variable))))

(defun packing-obstacle (unit loop name)
  "Why the array NAME cannot be packed for LOOP, or nil."
  (or (nest-obstacle unit loop)
      (let* ((variable (find-variable unit name))
             (refusal (lambda (why)
                        (refuse unit loop 'shape (format "~a cannot be packed: ~a" name why) :variable name)))
             (plain? (and variable (variable-shape variable)
                          (or (only-plain-uses? unit loop variable :inquired t) (only-read? unit loop variable)))))
        (cond ((not (and plain? (possible-packings unit loop variable)))
               (refusal "the nest does not read a plain block of it across its layout"))
              ((used-aliases unit loop variable) (refusal "it may share storage"))
              ((not (find-packing unit loop variable)) (refusal "a store may fall inside the block or outside it"))
              (else nil)))))

(defun invariant-subscripts? (name element)
  "Whether storing into the array NAME leaves the subscripts of ELEMENT as they were."
  (not (or (mentions? (cddr element) name) (calls-procedure? element))))

(defun packed-statements (unit loop name)
  "LOOP, reading the array NAME from a packed copy, after the loops that make it."
  (let* ((packing (find-packing unit loop (find-variable unit name)))
         (anchor (packing-anchor packing))
         (frames (map (lambda (inner) (cons (index-of (loop-variable inner) (cddr anchor))
                                            (range-frame (loop-low inner) (loop-high inner))))
                      (reverse (packing-loops packing))))
         (copy (declare-scratch! unit (str (display-name name) "_packed") name
                                 (map (lambda (frame) (list 1 (third frame))) frames)))
         (packed (lambda (`(element ,_ . ,subscripts))
                   `(element ,copy
                             ,@(map (lambda (`(,k ,origin ,_)) (plus (minus (nth k subscripts) origin) 1)) frames))))
         (filling (wrapped-in (map (lambda (inner) (loop-copy inner nil)) (packing-loops packing))
                              (list (new-assignment (packed anchor) anchor))))
         (conditions (remove (partial proves? unit loop) (packing-conditions packing))))
    (append (if conditions (list (new-if (conjunction conditions) filling)) filling)
            (rewrite-statements (partial packed-statement unit packing packed) (list loop)))))

(defun packed-statement (unit packing packed statement)
  "STATEMENT with the function PACKED applied to the elements that are in PACKING."
  (let* ((name (second (packing-anchor packing)))
         (inside? (lambda (node) (and (eq? (second node) name) (invariant-subscripts? name node)
                                      (scalar-expression? unit node) (within-packing? unit packing statement node)))))
    (match statement
      (`(assign ,_ ,target ,_)
       (cons (substitute (map (lambda (node) (list node (packed node)))
                              (filter inside? (unique (collect-nodes '(element) statement))))
                         statement)
             (and (inside? target) (list (new-assignment target (packed target))))))
      (_ (list statement)))))

(defreordering pack-array (unit loop name)
  "Have the nest LOOP read the array NAME from a copy in which its innermost loop has unit stride.

(loop-indices (pack-array (read-unit \"examples/kernels.f90\" 'multiply) 'i 'a)) => (i k i j k)"
  :obstacle packing-obstacle :rewrite packed-statements)

(defun pack-along (unit loop name index)
  "As `pack-array`, with unit stride along the loop over INDEX, which is yet to be made innermost."
  (parameterize ((*packed-first* index)) (pack-array unit loop name)))
