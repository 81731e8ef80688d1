;;; Arrays that may overlap only through pointers or TARGET arguments, and whose addresses a run-time test can compare.
;;; An extent is a designator without subscripts that holds all that a loop uses of some variable.

(defrecord overlap-test "A test that each of the PAIRS of extents is apart. It then holds of NAMES, which are
sets of the names of two variables." (pairs names))

(define +most-tested-pairs+ 48 "A loop that needs more comparisons of addresses stays serial.")

(define +address-test-intrinsics+
  '(transfer lbound ubound merge size storage_size minval maxval associated allocated)
  "The intrinsics that a test of addresses calls. It gets C_LOC by a USE of its own.")

(defun call-with-test-passed (unit test work)
  "Call WORK with the analyses of UNIT taking the overlap-test TEST, if there is one, as passed."
  (if test
      (parameterize ((*tested-apart* (cons (unit-ref unit :index) (overlap-test-names test)))) (work))
      (work)))

(defun overlapping-pairs (unit loop)
  "Each (WRITTEN OTHER) for two variables of LOOP that may overlap through a pointer."
  (map second
       (group-by (lambda (pair) (list->set (map variable-name pair)))
                 (append-map (lambda (variable)
                               (and (not (asserted-sharing unit loop variable))
                                    (map (partial list variable)
                                         (filter (partial through-pointer? variable)
                                                 (other-names unit loop variable)))))
                             (variables-to-share unit loop)))))

(defanalysis loop-overlap-test (unit loop)
  "The overlap-test that rules out the `overlapping-pairs` of LOOP; nil if there are none, or there is no such test."
  (when-let* ((pairs (and (has-targets? unit) (overlapping-pairs unit loop)))
              (few? (<= (length pairs) +most-tested-pairs+)))
    (let* ((found (map (lambda (`(,a ,b)) (extent-pairs unit loop a b)) pairs))
           (tested (unique (append-map first found))))
      (and (every identity found)
           (or (null? tested) (every (partial intrinsic-available? unit) +address-test-intrinsics+))
           (make-overlap-test :pairs tested :names (map (lambda (pair) (list->set (map variable-name pair))) pairs))))))

(defanalysis has-targets? (unit)
  "Whether UNIT names a pointer or a target."
  :scope statement
  (any (lambda (entry) (intersection '(pointer target) (symbol-ref entry :attributes))) (active-symbols unit)))

(defun extent-pairs (unit loop a b)
  "In a list, the pairs of extents whose being apart shows that the variables A and B are in LOOP; nil if a test could
not tell, or would fail."
  (when-let* ((open? (not (aimed-into? unit loop a b)))
              (`(,these) (used-extents unit loop a b))
              (`(,those) (used-extents unit loop b a)))
    (and (not (intersection these those))
         (list (append-map (lambda (x) (map (partial list x) those)) these)))))

(defun used-extents (unit loop variable other)
  "In a list, the extents for the uses of VARIABLE in LOOP that may meet the variable OTHER; nil if one has none."
  (let ((extents (map (lambda (use) (reference-extent unit loop (second use)))
                      (remove (lambda (use) (other-type? unit (second use) other))
                              (variable-uses unit loop variable)))))
    (and (every identity extents) (list (unique extents)))))

(defun other-type? (unit reference other)
  "Whether REFERENCE is to a component, or to its address, that no variable of the type of OTHER can overlap."
  (when-let (name (and (rest (reference-parts reference)) (type-bytes (variable-type other))
                       (car (last (reference-parts reference)))))
    (or (string-contains? (str name) "@address") (disjoint-types? (symbol-type unit name) (variable-type other)))))

(defun reference-extent (unit loop reference)
  "The extent that holds what REFERENCE touches all through LOOP, or nil."
  (when-let* ((designator (reference-designator reference))
              (named? (not (member (reference-variable reference) (list +any-target+ +anything+))))
              (extent (designator-extent unit loop (designator-parts (spelled-out unit designator)))))
    (and (addressable? unit extent) (stays-put? unit loop extent) extent)))

(defun designator-extent (unit loop parts)
  "The extent for the designator with PARTS, in names that are visible at LOOP; or nil."
  (let* ((name (car (first parts)))
         (kept (take parts (1+ (or (last-component-where deferred-symbol? unit parts) 0)))))
    (cond ((name-visible? unit loop name)
           (and (every (lambda (part) (and (null? (cdr part)) (whole-or-single? unit part))) (butlast kept))
                (fold (lambda (base part) `(component ,base ,(car part))) `(var ,name) (rest kept))))
          ((not (selected-designator unit name)) nil)
          ((or (selector-may-move? unit name) (and (rest kept) (cdr (first parts)))) nil)
          (else
           (designator-extent unit loop (append (designator-parts (selected-designator unit name)) (rest kept)))))))

(defun selected-designator (unit name)
  "The variable that an ASSOCIATE gives the name NAME, if it has no vector subscript; else nil."
  (match (symbol-ref (find-symbol unit name) :storage)
    (`(associate ,(? designator? selector))
     (and (statement-is? (associating-construct unit name) 'associate)
          (every (lambda (subscript) (or (matches? subscript `(range . ,_)) (scalar-expression? unit subscript)))
                 (append-map cdr (designator-parts selector)))
          (spelled-out unit selector)))
    (_ nil)))

(defun extent-symbols (unit extent)
  "The symbols of the parts of EXTENT, base first."
  (map (lambda (part) (find-symbol unit (car part))) (designator-parts extent)))

(defun has-target? (unit designator)
  "Whether C_LOC may be asked for the address of DESIGNATOR."
  (any (lambda (entry)
         (match (symbol-ref entry :storage)
           (`(associate ,_) (when-let (selector (selected-designator unit (second entry))) (has-target? unit selector)))
           (_ (intersection '(pointer target) (symbol-ref entry :attributes)))))
       (remove null? (extent-symbols unit designator))))

(defun addressable? (unit extent)
  "Whether EXTENT has bounds and an address that can be asked for, and holds all its data between its corners."
  (let* ((entries (extent-symbols unit extent))
         (type (symbol-ref (last entries) :type))
         (base (find-variable unit (designator-name extent))))
    (and base (has-target? unit extent)
         (or (type-bytes type)
             (and (eq? (type-class type) 'derived)
                  (not (any (partial type-has? type) '(pointers allocatables procedures polymorphic)))))
         (not (assumed-size? base))
         (not (and (variable-has? base 'dummy) (unit-has? unit 'has-entries)))
         (not (any (lambda (entry) (intersection '(optional coarray assumed-rank) (symbol-ref entry :attributes)))
                   entries)))))

(defun stays-put? (unit loop extent)
  "Whether LOOP leaves the base of EXTENT, and its parts, where they are. Any other change to the address of a
component is a dependence."
  (not (member (whole-name (find-variable unit (designator-name extent)))
               (map (compose whole-name second) (reshapings-within unit loop)))))

(defun aimed-into? (unit loop a b)
  "Whether one of the variables A and B is a pointer that is seen to be aimed into the other, before LOOP."
  (when-let (facts (pointer-facts unit loop))
    (any (lambda (`(,pointer ,target))
           (and (plain-target? target) (set-member? facts (list (variable-name pointer) (variable-name target)))))
         (map (partial map whole-variable) (list (list a b) (list b a))))))
