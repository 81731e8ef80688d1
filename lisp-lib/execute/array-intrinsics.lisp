;;; The transformational intrinsics that the executor covers.

(defun transformational-value (name arguments)
  "The intrinsic NAME, which takes whole arrays, on ARGUMENTS."
  (match (cons name arguments)
    (`(,(or 'sum 'product 'maxval 'minval 'iall 'iany 'iparity) ,array ,dim ,mask)
     (let ((type (or (value-type array) +default-integer+)))
       (reduced type array dim mask (lambda (line) (folded-line name type (map second line))))))
    (`(norm2 ,array ,dim)
     (intrinsic-result 'sqrt (list (transformational-value 'sum (list (multiplied array array) dim nil)))))
    (`(count ,mask ,dim ,kind)
     (reduced (scalar-type (of-kind 'integer kind 0)) mask dim mask (compose (partial of-kind 'integer kind) length)))
    (`(any ,mask ,dim) (reduced '(logical 4) mask dim mask as-truth))
    (`(parity ,mask ,dim) (reduced '(logical 4) mask dim mask (compose as-truth odd? length)))
    (`(all ,mask ,dim) (reduced '(logical 4) mask dim (intrinsic-operation 'not (list mask)) (compose as-truth null?)))
    (`(,(or 'maxloc 'minloc) ,array . ,options) (apply located-value array (partial extreme-entry name) options))
    (`(findloc ,array ,value . ,options)
     (apply located-value array (partial find (lambda (entry) (zero? (scalar-order (second entry) value)))) options))
    (`(dot_product ,a ,b)
     (dot-product (if (eq? (first (value-type a)) 'complex) (intrinsic-result 'conjg (list a)) a) b))
    (`(matmul ,a ,b) (matrix-product a b))
    (`(transpose ,array) (rearranged array (reverse (value-extents array)) reverse))
    (`(spread ,source ,dim ,copies)
     (let ((k (1- (as-number dim))))
       (rearranged source (inserted (value-extents source) k (max 0 (as-number copies))) (partial left-out k))))
    (`(cshift ,array ,shift ,dim) (shifted-array array shift dim nil))
    (`(eoshift ,array ,shift ,boundary ,dim)
     (shifted-array array shift dim (or boundary (blank-value (value-type array)))))
    (`(reshape . ,_) (apply reshaped-array arguments))
    (`(pack ,array ,mask ,vector)
     (let ((kept (map second (masked-entries array mask))))
       (as-vector (append kept (and vector (drop (value-elements vector) (length kept)))) (value-type array))))
    (`(unpack ,vector ,mask ,field)
     (let ((left (value-elements vector)))
       (elementwise (lambda (flag other) (if (true-value? flag) (pop! left) other)) (list mask field)
                    (value-type vector))))
    (`(transfer ,(and address `(integer 8 ,_)) ,(or `(integer 8 ,_) `(text ,_))) address)
    (`(trim ,text) (substring text 0 (trimmed-length text)))
    (`(repeat ,text ,copies) (join (make-list (as-number copies) text) ""))
    (`(,(or 'command_argument_count 'iargc)) 0)
    (`(selected_int_kind ,digits) :when (<= (as-number digits) 18)
     (second (find (lambda (limit) (<= (as-number digits) (first limit))) '((2 1) (4 2) (9 4) (18 8)))))
    (`(selected_real_kind ,p ,r) :when (and (<= (as-number (or p 0)) 15) (<= (as-number (or r 0)) 307))
     (if (and (<= (as-number (or p 0)) 6) (<= (as-number (or r 0)) 37)) 4 8))
    (_ (uncovered "the intrinsic ~a" name))))

(defun inserted (items k item) "ITEMS with ITEM at the place K, from 0." `(,@(take items k) ,item ,@(drop items k)))
(defun left-out (k items) "ITEMS without the one at the place K, from 0." (append (take items k) (drop items (1+ k))))

(defun rearranged (source extents place)
  "The array with EXTENTS whose elements are those of SOURCE at the subscripts that PLACE makes of their own."
  (tabulated (value-type source) extents (compose (element-reader source) place)))

(defun masked-entries (array mask)
  "(SUBSCRIPTS ELEMENT) for each element of ARRAY where MASK is nil or true. The subscripts are from 0."
  (filter-map (lambda (indices element flag) (and (true-value? flag) (list indices element)))
              (index-lists (value-extents array)) (value-elements array)
              (conforming (value-extents array) (or mask 'true))))

(defun reduced (type array dim mask f)
  "F of the `masked-entries` of ARRAY or, with DIM, the array of TYPE that has F of those in each line along it."
  (let ((entries (masked-entries array mask)))
    (if dim
        (let ((k (1- (as-number dim))) (lines (make-table)))
          (dolist (entry (reverse entries)) (table-push! lines (left-out k (first entry)) entry))
          (tabulated type (left-out k (value-extents array)) (lambda (others) (f (table-ref lines others)))))
        (f entries))))

(defun folded-line (name type elements)
  "The reduction NAME of ELEMENTS, which are of TYPE."
  (let ((from (lambda (start f) (fold f (converted type start) elements))))
    (case name
      ((sum) (from 0 (partial binary-value '+)))
      ((product) (from 1 (partial binary-value '*)))
      ((iall) (from -1 (partial elemental-value 'iand)))
      ((iany) (from 0 (partial elemental-value 'ior)))
      ((iparity) (from 0 (partial elemental-value 'ieor)))
      (else (cond (elements (apply elemental-value (if (eq? name 'maxval) 'max 'min) elements))
                  ((eq? name 'minval) (type-inquiry 'huge type))
                  (else (binary-value '- (negated-value (type-inquiry 'huge type))
                                      (converted type (if (eq? (first type) 'integer) 1 0)))))))))

(defun extreme-entry (name entries)
  "The first of ENTRIES with the element that `maxloc` or `minloc`, as NAME says, looks for; or nil."
  (fold (lambda (best entry)
          (if (= (scalar-order (second entry) (second best)) (if (eq? name 'maxloc) 1 -1)) entry best))
        (first entries) (rest entries)))

(defun located-value (array choose dim mask kind back)
  "The position of the one of the `masked-entries` of ARRAY that CHOOSE takes, as MAXLOC gives it."
  (let ((typed (partial of-kind 'integer kind)))
    (reduced (scalar-type (typed 0)) array dim mask
             (lambda (entries)
               (let ((place (map (compose typed 1+) (or (first (choose (if (eq? back 'true) (reverse entries) entries)))
                                                        (map (constantly -1) (value-extents array))))))
                 (if dim (nth (1- (as-number dim)) place) (as-vector place)))))))

(defun multiplied (a b)
  "The products, or the conjunctions, of the elements of A and B."
  (intrinsic-operation (if (eq? (first (value-type a)) 'logical) 'and '*) (list a b)))

(defun dot-product (a b)
  "The sum of the products of the vectors A and B, or whether both are true somewhere."
  (if (eq? (first (value-type a)) 'logical)
      (transformational-value 'any (list (multiplied a b) nil))
      (let ((products (multiplied a b)))
        (folded-line 'sum (or (value-type products) +default-integer+) (value-elements products)))))

(defun matrix-product (a b)
  "MATMUL of A and B, either of which may be a vector."
  (let* ((`(,rows ,columns) (list (butlast (value-extents a)) (rest (value-extents b))))
         (lines (lambda (array dim extents)
                  (let ((vector-of (lambda (line) (as-vector (map second line) (value-type array)))))
                    (element-reader (if extents (reduced nil array dim nil vector-of) (as-vector (list array)))))))
         (row (lines a 2 rows))
         (column (lines b 1 columns)))
    (tabulated (or (wider-type (value-type a) (value-type b)) (value-type a)) (append rows columns)
               (lambda (indices) (dot-product (row (if rows (take indices 1) '(0)))
                                              (column (if columns (list (last indices)) '(0))))))))

(defun shifted-array (array shift dim boundary)
  "ARRAY moved by SHIFT along DIM. What comes in is BOUNDARY or, if that is nil, what goes out at the other end."
  (let* ((k (1- (as-number (or dim 1)))) (extent (nth k (value-extents array)))
         (`(,element ,distance ,edge) (map element-reader (list array shift boundary))))
    (tabulated (value-type array) (value-extents array)
               (lambda (indices)
                 (let ((from (+ (nth k indices) (as-number (distance (left-out k indices))))))
                   (if (and boundary (not (< -1 from extent)))
                       (edge (left-out k indices))
                       (element (replace-nth k indices (mod from extent)))))))))

(defun reshaped-array (source shape pad order)
  "RESHAPE on these arguments."
  (let* ((extents (as-numbers shape))
         (size (product extents))
         (filling (and pad (value-elements pad)))
         (elements (append (value-elements source)
                           (and filling (flatten-once (make-list (ceiling-div size (length filling)) filling)))))
         (ordered (lambda (items) (if order (map (lambda (k) (nth (1- k) items)) (as-numbers order)) items))))
    (when (< (length elements) size) (error "RESHAPE has too few elements"))
    (rearranged (make-array-value :extents (ordered extents) :elements (take elements size) :type (value-type source))
                extents ordered)))
